/* The file of --stats, for a single run. */
#pragma once

#include "cli/request.h"
#include "run/output.h"

enum { WS_STATISTICS_FORMAT = 1 };

bool ws_statistics_check_path(const char *path, ws_error *error);

/* Does nothing if the request asks for no statistics. */
bool ws_write_statistics(const ws_request *request, const ws_recording *recording, ws_error *error);

/* The members that say how the run was made, but for "host", as one JSON object. To be freed. */
char *ws_statistics_origin(const ws_recording *recording);
