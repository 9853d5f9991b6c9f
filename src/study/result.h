/* What a point that has ended leaves beside its statistics: how it ended, and its totals. */
#pragma once

#include "core/base/arena.h"
#include "run/list.h"
#include "study/fingerprint.h"

enum { WS_RESULT_FORMAT = 1 };

typedef struct {
    const char *key; /* interned */
    double value;
} ws_total;

typedef struct {
    int exit_status;
    /* False if the host may be why it ended so, as after a signal or on a full disk. */
    bool is_final;
    bool has_statistics;
    GStrv arguments; /* for each word of the command, the hash of its file if that was an input */
    GPtrArray *keys; /* of its launches, interned */
    WS_LIST(ws_total) totals; /* of all its launches together */
} ws_result;

ws_result *ws_result_new(int exit_status);
void ws_result_free(ws_result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ws_result, ws_result_free)

bool ws_result_write(const ws_result *result, const char *folder, ws_error *error);
/* Null if the folder holds no whole result. */
ws_result *ws_result_read(const char *folder);

/* Whether its inputs are as they were, and its outputs are still there. */
bool ws_result_is_current(const ws_result *result, ws_hasher *hasher, const ws_order *order);
/* NAN if it has none of this key, if it failed, and if `result` is null. */
double ws_result_total(const ws_result *result, const char *key);
