/* A run as a statistics file or a recording tells it: how it was made, and what came out. */
#pragma once

#include "core/base/error.h"
#include "study/json.h"

typedef struct {
    /* The members of the JSON statistics that say how it was made, "host" among them. A table has
     * no "exit_status". Nothing within it has been checked but "format". */
    JsonObject *origin;
    GPtrArray *keys;     /* of a launch, as the columns of a table name them */
    GPtrArray *launches; /* each a GPtrArray of texts by key, which may end early or have nulls */

    GHashTable *places; /* in `keys`, from 1 */
    GStringChunk *strings;
} ws_stored_run;

/* Reads .json, .csv or .wsr. A table without rows has no origin. Clear `run` on failure too. */
bool ws_stored_run_read(ws_stored_run *run, const char *path, ws_error *error);
void ws_stored_run_clear(ws_stored_run *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ws_stored_run, ws_stored_run_clear)

/* Empty if the launch has no such value. */
const char *ws_stored_value(const ws_stored_run *run, guint launch, const char *key);
