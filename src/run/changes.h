/* How a launch and its GPU differ from those of a baseline. */
#pragma once

#include "core/base/gpu_keys.h"
#include "run/number.h"
#include "run/recording.h"

ws_number ws_format_change(double now, double before);       /* +12%, ×40, new, or ±0 */
ws_number ws_format_share_change(double now, double before); /* −12 pt, or ±0 */

typedef struct {
    const ws_stat_info *stat;
    uint64_t before, now;
} ws_counter_change;

/* Fills in those that changed by a twentieth or more, the weightiest first; gives their count. */
size_t ws_changed_counters(const ws_stats *now, const ws_stats *before,
                           ws_counter_change changes[WS_STAT_COUNT]);

/* "NAME: SETTING = VALUE, …", to be freed. */
char *ws_plugin_title(const ws_named_plugin *plugin);

/* "KEY: BEFORE → NOW" for each setting that differs. Free it with g_ptr_array_unref. */
GPtrArray *ws_changed_settings(const ws_recording *now, const ws_recording *before);
