/* The file of --stats. Runs are written as they come, so that a sweep need not keep them. */
#pragma once

#include "cli/request.h"
#include "run/output.h"

enum { WS_STATISTICS_FORMAT = 1 };

/* Start as { .request = request }. If that asks for no statistics, nothing is written. */
typedef struct {
    const ws_request *request;
    ws_output output;
    uint64_t runs, rows;

    /* For the end of a JSON file. */
    GString *points;
    GString *host_origin; /* the members of "host" that say what was run */
    int exit_status;
    unsigned threads;
    double simulation_seconds;
    ws_phase_times phases;
} ws_statistics;

bool ws_statistics_check_path(const char *path, ws_error *error);

bool ws_statistics_add(ws_statistics *statistics, const ws_recording *recording, ws_error *error);
/* Leaves the path alone if no run was added. */
bool ws_statistics_commit(ws_statistics *statistics, ws_error *error);
void ws_statistics_clear(ws_statistics *statistics);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ws_statistics, ws_statistics_clear)
