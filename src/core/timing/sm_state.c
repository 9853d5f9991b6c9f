/* What an SM tells of itself, at any cycle up to which it has run. */
#include "core/timing/warp_time.h"

void ws_sm_count(const ws_sm *sm, const ws_tenant *tenant, uint64_t cycle, ws_stats *stats)
{
    if (!tenant->has_begun) {
        *stats = (ws_stats){ 0 };
        return;
    }
    *stats = *tenant->l1.stats;
    stats->crossbar_out_busy_cycles = tenant->l1.out_busy_ticks / WS_TICKS;
    stats->crossbar_in_busy_cycles = tenant->l1.in_busy_ticks / WS_TICKS;
    if (tenant->unretired)
        stats->sm_active_cycles_sum += cycle - tenant->active_since;
    WS_EACH_BIT (slot, tenant->unretired) {
        stats->warp_cycles += cycle - sm->warps[slot].start;
        ws_add_interval(sm, &sm->warps[slot], cycle, stats->state_cycles, NULL);
    }
}

static bool was_busy_before(const ws_port *port, uint64_t cycle)
{
    return port->busy_from < cycle && port->free_at >= cycle;
}

ws_warp_state ws_sm_warp_state(const ws_sm *sm, unsigned slot, uint64_t cycle)
{
    const ws_timed_warp *warp = &sm->warps[slot];

    if (!(sm->unretired & ws_bit(slot)))
        return WS_STATE_EMPTY;
    if (warp->since == cycle)
        return WS_STATE_ISSUE;
    if (warp->wake >= cycle)
        return warp->state;
    if (warp->port == WS_PORT_LOAD && was_busy_before(&sm->mshrs, cycle))
        return WS_STATE_MSHR;
    return was_busy_before(ws_port_of(sm, warp), cycle) ? ws_port_reason(warp->port)
                                                        : WS_STATE_NOT_SELECTED;
}
