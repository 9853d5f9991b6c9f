/* Runs a study's points on this host, each in a process of its own. */
#pragma once

#include "study/store.h"

/* Runs the main context until every job is over, or until those that were running at a signal are.
 * It fails, and starts no more, if results cannot be kept. */
bool ws_run_here(const ws_sitting *sitting, ws_error *error);
