#include "core/timing/hooks/hooks.h"

#include <inttypes.h>

bool ws_hooks_init(ws_hooks *hooks, ws_pages *pages, const ws_gpu *gpu, const ws_plugins *plugins,
                   size_t own, uint32_t index)
{
    hooks->count = plugins->count;
    WS_EACH_HOOKED (hooked, hooks) {
        const ws_plugin *plugin = &plugins->enabled[hooked - hooks->each];

        hooked->code = plugin->hooks;
        hooked->own = (const warpscope_unit_hooks *)((const char *)plugin->hooks + own);
        hooked->first_counter = plugin->first_counter;
        hooked->unit = (warpscope_unit){
            .state = ws_pages_take(pages, 1, ws_max(hooked->own->state_bytes, 1)),
            .settings = plugin->settings,
            .index = index,
            .sm_count = gpu->sm_count,
            .channel_count = gpu->dram_channels,
        };
        if (!hooked->unit.state)
            return false;
    }
    return true;
}

void ws_hooks_start(ws_hooks *hooks)
{
    hooks->has_started = true;
    ws_hooks_at(hooks, 0, NULL);
    WS_EACH_HOOKED (hooked, hooks)
        if (hooked->own->start)
            hooked->own->start(ws_unit_of(hooks, hooked));
}

void ws_hooks_stop(ws_hooks *hooks)
{
    ws_hooks_at(hooks, hooks->cycle, NULL);
    WS_EACH_HOOKED (hooked, hooks)
        if (hooks->has_started && hooked->own->stop)
            hooked->own->stop(ws_unit_of(hooks, hooked));
}

void ws_hooks_wake(ws_hooks *hooks, uint64_t cycle)
{
    WS_EACH_HOOKED (hooked, hooks)
        if (hooked->own->tick)
            hooked->next_tick =
                ws_max(hooked->next_tick, ws_round_up(cycle, hooked->own->tick_cycles));
}

void ws_hooks_reach(ws_hooks *hooks, uint64_t cycle, ws_stats *stats)
{
    WS_EACH_HOOKED (hooked, hooks) {
        while (hooked->own->tick && hooked->next_tick <= cycle) {
            ws_hooks_at(hooks, hooked->next_tick, stats);
            hooked->own->tick(ws_unit_of(hooks, hooked));
            hooked->next_tick += hooked->own->tick_cycles;
        }
    }
    ws_hooks_at(hooks, cycle, stats);
}

void ws_hooks_fail(ws_hooks *hooks, const ws_hooked *hooked, const char *hook, ws_cause cause)
{
    if (!hooks->fault.cause)
        hooks->fault = (__typeof__(hooks->fault)){ cause, hooked->code->name, hook, hooks->cycle };
}

bool ws_hooks_check(const ws_hooks *hooks, ws_error *error)
{
    if (!hooks->fault.cause)
        return true;
    if (hooks->fault.cause == WS_CAUSE_DEADLOCK)
        return ws_fail_as(error, WS_CAUSE_DEADLOCK, WS_NOWHERE,
                          _("deadlock: %s of the plugin '%s' lets no warp of SM %u issue"),
                          hooks->fault.hook, hooks->fault.plugin, hooks->each->unit.index);
    return ws_fail(error, WS_NOWHERE,
                   _("%s of the plugin '%s' chose what was not on offer, in cycle %" PRIu64),
                   hooks->fault.hook, hooks->fault.plugin, hooks->fault.cycle);
}
