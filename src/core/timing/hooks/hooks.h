/* What plugins have of one unit: an SM, a memory partition or the dispatcher. */
#pragma once

#include "core/base/gpu.h"
#include "core/base/pages.h"
#include "core/base/plugin_code.h"
#include "core/timing/clock.h"

typedef struct {
    const warpscope_plugin *code;
    const warpscope_unit_hooks *own; /* for this kind of unit */
    warpscope_unit unit;
    uint32_t first_counter;
    uint64_t next_tick;
} ws_hooked;

typedef struct {
    _Alignas(WS_HOST_LINE_BYTES) ws_hooked each[WS_MAX_PLUGINS];
    uint32_t count;
    bool has_started;
    /* Whoever calls hooks first says when it is and whose counters they are. */
    uint64_t cycle, *counters;
    uint64_t lost_counters[WARPSCOPE_MOST_COUNTERS]; /* of what no launch caused */
    struct {
        ws_cause cause;
        const char *plugin, *hook;
        uint64_t cycle;
    } fault; /* the first */
} ws_hooks;

#define WS_EACH_HOOKED(hooked, hooks) \
    for (ws_hooked *hooked = (hooks)->each; hooked < (hooks)->each + (hooks)->count; hooked++)

/* `own` is the place of the unit's kind in a warpscope_plugin. */
bool ws_hooks_init(ws_hooks *hooks, ws_pages *pages, const ws_gpu *gpu, const ws_plugins *plugins,
                   size_t own, uint32_t index);
void ws_hooks_start(ws_hooks *hooks);
void ws_hooks_stop(ws_hooks *hooks);

/* `stats` is null for what counts for no launch. */
static inline void ws_hooks_at(ws_hooks *hooks, uint64_t cycle, ws_stats *stats)
{
    hooks->cycle = cycle;
    hooks->counters = stats ? stats->plugin_counters : hooks->lost_counters;
}

/* The first argument of a hook. */
static inline const warpscope_unit *ws_unit_of(const ws_hooks *hooks, ws_hooked *hooked)
{
    hooked->unit.cycle = hooks->cycle;
    hooked->unit.counters = hooks->counters + hooked->first_counter;
    return &hooked->unit;
}

/* Leaves out the ticks before `cycle`. */
void ws_hooks_wake(ws_hooks *hooks, uint64_t cycle);
/* Like ws_hooks_at, but first gives the ticks up to `cycle`. */
void ws_hooks_reach(ws_hooks *hooks, uint64_t cycle, ws_stats *stats);

/* A hook gave an answer that cannot be followed (bad input), or holds all warps back (deadlock).
 * The unit finishes its window. */
void ws_hooks_fail(ws_hooks *hooks, const ws_hooked *hooked, const char *hook, ws_cause cause);
bool ws_hooks_check(const ws_hooks *hooks, ws_error *error);
