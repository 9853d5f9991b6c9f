/* The study that --sweep makes of a request's target. */
#pragma once

#include "cli/request.h"

/* Checks the keys, and the GPU of every point. Null on failure. */
ws_study *ws_study_of_sweep(const ws_request *request, ws_error *error);
