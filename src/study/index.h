/* The list of a study's points in its folder of results, which lets the window show them without
 * the programs, and while they run. */
#pragma once

#include "study/study.h"

enum { WS_INDEX_FORMAT = 1 };

bool ws_index_write(const ws_study *study, ws_error *error);
/* The study as it was last started, with empty orders and no results yet. Null on failure. */
ws_study *ws_index_read(const char *results, ws_error *error);
/* Reads the results that have appeared or changed since; gives whether there were any. */
bool ws_index_refresh(ws_study *study);
