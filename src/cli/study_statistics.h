/* The statistics of all points of a study or a sweep, in one file. */
#pragma once

#include "cli/request.h"

/* As CSV or JSON, by the name. It holds one point in memory at a time. */
bool ws_write_study_statistics(const ws_study *study, const ws_request *request, const char *path,
                               ws_error *error);
