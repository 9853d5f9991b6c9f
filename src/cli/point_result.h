/* Sums up the run of a study's point. */
#pragma once

#include "study/result.h"

/* Of a run that has left its files in `folder`. The caller sets `arguments`. */
ws_result *ws_result_of_run(const char *folder, int exit_status, const ws_gpu *gpu);
