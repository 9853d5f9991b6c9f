/* Runs a study or a sweep with no window. */
#pragma once

#include "cli/request.h"

/* `request` has passed its check. Each gives the exit status. */
int ws_run_study(const ws_request *request);
/* For a study that was made otherwise than from the request's target. Unless the request names a
 * folder, its results are kept only until it is complete, like those of a sweep. */
int ws_run_given_study(const ws_request *request, ws_study *study);
