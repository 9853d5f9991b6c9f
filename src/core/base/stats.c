#include "core/base/line_stats.h"

#include <string.h>

#define BOTH_MODES(key, unit, help) { #key, unit, help, offsetof(ws_stats, key), false },
#define TIMING(key, unit, help) { #key, unit, help, offsetof(ws_stats, key), true },
#define STATE(NAME, key, label, help) \
    { #key, "cycles", help, offsetof(ws_stats, state_cycles[WS_STATE_##NAME]), true },
#define LABEL(NAME, key, label, help) label,

const ws_stat_info ws_stat_table[] = { WS_FUNCTIONAL_STATS(BOTH_MODES) WS_TIMING_STATS(TIMING)
                                           WS_WARP_STATES(STATE) };

#define LINE(key, unit, help) { #key, unit, help, offsetof(ws_line_stats, key), true },
#define LINE_STATE(NAME, key, label, help) \
    { #key, "cycles", help, offsetof(ws_line_stats, state_cycles[WS_STATE_##NAME]), true },

const ws_stat_info ws_line_stat_table[] = { WS_LINE_STATS(LINE) WS_WARP_STATES(LINE_STATE) };

const char *const ws_state_labels[] = { WS_WARP_STATES(LABEL) };

static uint64_t counter_at(const void *counters, const ws_stat_info *info)
{
    uint64_t value;

    memcpy(&value, (const char *)counters + info->offset, sizeof value);
    return value;
}

static void add_counters(uint64_t *sum, const uint64_t *part, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum[i] += part[i];
}

uint64_t ws_stat_value(const ws_stats *stats, const ws_stat_info *info)
{
    return counter_at(stats, info);
}

uint64_t ws_line_stat_value(const ws_line_stats *stats, const ws_stat_info *info)
{
    return counter_at(stats, info);
}

void ws_stats_add(ws_stats *sum, const ws_stats *part)
{
    add_counters((uint64_t *)sum, (const uint64_t *)part, sizeof *sum / sizeof(uint64_t));
}

void ws_line_stats_add(ws_line_stats *sum, const ws_line_stats *part)
{
    add_counters((uint64_t *)sum, (const uint64_t *)part, WS_LINE_STAT_COUNT);
}

uint64_t ws_line_cycles(const ws_line_stats *stats)
{
    uint64_t cycles = 0;

    for (unsigned state = 0; state < WS_STATE_COUNT; state++)
        cycles += stats->state_cycles[state];
    return cycles;
}
