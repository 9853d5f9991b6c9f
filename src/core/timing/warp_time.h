/* Putting an SM's warps to sleep, waking them, and accounting for their time. */
#pragma once

#include "core/timing/sm.h"

static inline uint64_t ws_port_busy_cycles(const ws_port *port, uint64_t cycle)
{
    return port->busy_before + ws_max(ws_min(port->free_at, cycle), port->busy_from) -
           port->busy_from;
}

/* From `cycle` on, the port is busy until `free_at`. */
static inline void ws_port_close(ws_port *port, uint64_t cycle, uint64_t free_at)
{
    port->busy_before = ws_port_busy_cycles(port, cycle);
    port->busy_from = cycle;
    port->free_at = free_at;
}

static inline const ws_port *ws_port_of(const ws_sm *sm, const ws_timed_warp *warp)
{
    return sm->subcores[warp->subcore].ports[warp->port];
}

static inline ws_warp_state ws_port_reason(unsigned port)
{
    return port < WS_FIRST_SM_PORT ? WS_STATE_UNIT_BUSY : WS_STATE_MEMORY_QUEUE;
}

/* The counters of the instruction that a warp is at. */
static inline ws_line_stats *ws_line_of(const ws_timed_warp *warp, const ws_timed_op *op)
{
    return &warp->tenant->lines[op->last_pc];
}

/* The counters of the warp's launch on its SM. */
static inline ws_stats *ws_stats_of(const ws_timed_warp *warp)
{
    return warp->tenant->l1.stats;
}

WS_INLINE void ws_add_state(uint64_t *state_cycles, ws_line_stats *line, ws_warp_state state,
                            uint64_t cycles)
{
    state_cycles[state] += cycles;
    if (line)
        line->state_cycles[state] += cycles;
}

/* Adds the cycles of `warp` from its `since` up to `cycle`; to `line` too, unless that is null. */
WS_INLINE void ws_add_interval(const ws_sm *sm, const ws_timed_warp *warp, uint64_t cycle,
                               uint64_t *state_cycles, ws_line_stats *line)
{
    ws_add_state(state_cycles, line, warp->state, ws_min(warp->wake, cycle) - warp->since);
    if (cycle <= warp->wake)
        return;

    uint32_t busy = ws_port_busy_cycles(ws_port_of(sm, warp), cycle) - warp->busy_mark;
    uint32_t no_mshr =
        warp->port == WS_PORT_LOAD ? ws_port_busy_cycles(&sm->mshrs, cycle) - warp->mshr_mark : 0;

    ws_add_state(state_cycles, line, WS_STATE_MSHR, no_mshr);
    ws_add_state(state_cycles, line, ws_port_reason(warp->port), busy - no_mshr);
    ws_add_state(state_cycles, line, WS_STATE_NOT_SELECTED, cycle - warp->wake - busy);
}

/* For instructions that the values of `lanes` make the machine issue besides. */
static inline void ws_add_detour(ws_timed_warp *warp, const ws_timed_op *op, uint32_t instructions,
                                 uint64_t lanes)
{
    warp->fillers += instructions;
    ws_stats_of(warp)->warp_instructions += instructions;
    ws_stats_of(warp)->thread_instructions += instructions * lanes;
    ws_line_of(warp, op)->warp_instructions += instructions;
    ws_line_of(warp, op)->branches += instructions * lanes;
}

/* Closes the interval of a warp that is neither ready nor asleep. */
static inline void ws_close_wait(ws_timed_warp *warp, uint64_t cycle)
{
    if (cycle > warp->since) {
        ws_add_state(ws_stats_of(warp)->state_cycles, ws_line_of(warp, warp->next), warp->state,
                     cycle - warp->since);
        warp->since = cycle;
    }
}

/* Until something else calls for the warp. */
static inline void ws_suspend(ws_sm *sm, unsigned slot, ws_warp_state reason)
{
    sm->warps[slot].state = reason;
    sm->warps[slot].wake = WS_NEVER;
    sm->running &= ~ws_bit(slot);
}

WS_INLINE void ws_sleep(ws_sm *sm, unsigned slot, ws_due due, unsigned port)
{
    ws_timed_warp *warp = &sm->warps[slot];

    warp->wake = due >> 4;
    warp->state = due & 15;
    warp->port = port;
    sm->running |= ws_bit(slot);
    if (WS_LIKELY(warp->wake < sm->window.end))
        sm->wheel[warp->wake - sm->window.start] |= ws_bit(slot);
    else
        sm->sleeping |= ws_bit(slot);
}

/* What an instruction does beyond taking its unit, in lsu.c, control.c and asynchronous.c. Each
 * gives the earliest that the warp may go on. */
void ws_take_slow_path(ws_sm *sm, unsigned slot, const ws_timed_op *timed, uint32_t lanes);
ws_due ws_issue_shuffle(ws_sm *sm, unsigned slot, const ws_timed_op *op, uint64_t now);
ws_due ws_issue_memory(ws_sm *sm, unsigned slot, const ws_timed_op *op, uint64_t now);
ws_due ws_issue_control(ws_sm *sm, unsigned slot, const ws_timed_op *timed, uint32_t lanes,
                        uint64_t now);
ws_due ws_issue_asynchronous(ws_sm *sm, unsigned slot, const ws_timed_op *op, uint32_t lanes,
                             uint64_t now);

/* Opens or closes the ways to memory from `cycle` on, as the queues behind them stand. The cycle in
 * which a queue fills counts as closed: it is the queue that keeps the other warps back. */
void ws_update_memory_ports(ws_sm *sm, uint64_t cycle);

/* Writes the results of the loads that L1 has completed. Gives the warps that they were for. */
uint64_t ws_complete_loads(ws_sm *sm, uint64_t now);
/* For an idle SM. */
void ws_forget_async_times(ws_sm *sm);
/* Tells the mbarriers of the bulk copies that have landed. Gives the warps that issued them. */
uint64_t ws_land_copies(ws_sm *sm, uint64_t now);

/* Whether the warp's `hold` is over; if so, raises `*earliest` to its end. */
bool ws_hold_is_over(ws_sm *sm, unsigned slot, uint64_t now, ws_due *earliest);
/* The same for the holds after WS_HOLD_EXIT. */
bool ws_async_hold_is_over(ws_sm *sm, unsigned slot, uint64_t now, ws_due *earliest);

/* Whether the groups before the open one, but for the `allowed` newest, have nothing pending. */
static inline bool ws_older_groups_done(const uint16_t *pending, uint32_t open, uint32_t allowed)
{
    for (uint64_t age = allowed + UINT64_C(1); age < WS_ASYNC_GROUPS; age++)
        if (pending[(open - age) % WS_ASYNC_GROUPS])
            return false;
    return true;
}

static inline uint32_t ws_first_source(ws_sm *sm, unsigned slot, const ws_op *op, uint32_t lanes)
{
    ws_exec exec = ws_exec_of(sm->core, &sm->core->warps[slot]);

    return ws_row(&exec, op->src[0])[__builtin_ctz(lanes)];
}

WS_INLINE void ws_write_results(const ws_timed_warp *warp, const ws_timed_op *op, ws_due due)
{
    for (unsigned i = 0; i < op->write_count; i++)
        warp->scoreboard[op->writes[i].entry] = due;
}
