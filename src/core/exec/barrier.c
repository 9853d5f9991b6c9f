#include "core/exec/barrier.h"

#include "core/exec/checks/race.h"
#include "core/exec/lanes/access.h"

static uint32_t source(const ws_warp *warp, const ws_split *split, unsigned index)
{
    const ws_exec exec = { .banks = { warp->registers, warp->grid->constants } };

    return ws_row(&exec, warp->grid->steps[split->pc].op.src[index])[__builtin_ctz(split->lanes)];
}

uint32_t ws_barrier_number(const ws_warp *warp, const ws_split *split)
{
    switch (warp->grid->steps[split->pc].op.form.opcode) {
    case WS_OP_CLUSTER_WAIT:
        return WS_CLUSTER_BARRIER;
    case WS_OP_WGMMA_WAIT:
        return WS_NAMED_BARRIERS + warp->index / WS_WARPGROUP_WARPS;
    default:
        return source(warp, split, 0);
    }
}

static void write_vote(const ws_exec *exec, const ws_op *op, uint32_t lanes,
                       const ws_barrier *barrier)
{
    if (op->form.combine == WS_COMBINE_POPC) {
        WS_EACH_BIT (lane, lanes)
            ws_row(exec, op->dst[0])[lane] = barrier->ayes;
        return;
    }

    bool holds =
        op->form.combine == WS_COMBINE_AND ? barrier->ayes == barrier->voters : barrier->ayes > 0;

    ws_write_predicate(exec, op->dst[0], holds ? WS_ALL_LANES : 0, lanes);
}

static void let_go(ws_core *core, ws_warp *warp, const ws_barrier *barrier)
{
    ws_exec exec = ws_exec_of(core, warp);

    for (ws_split *split = warp->splits; split < warp->splits + warp->split_count; split++) {
        const ws_op *op = &warp->grid->steps[split->pc].op;

        if (op->form.opcode == WS_OP_BAR_RED)
            write_vote(&exec, op, split->lanes, barrier);
        split->pc++;
        split->state = WS_SPLIT_READY;
    }
    ws_warp_resume(warp);
    if (core->watching)
        warp->released = true;
}

static void release_if_complete(ws_core *core, ws_cta *cta, unsigned number)
{
    ws_barrier *barrier = &cta->barriers[number];

    if (barrier->arrived < (barrier->needed ? barrier->needed : cta->live_count))
        return;
    if (WS_UNLIKELY(cta->ledger))
        ws_race_release(core, cta, number);
    WS_EACH_BIT (slot, barrier->waiting)
        let_go(core, &core->warps[slot], barrier);
    core->released |= barrier->waiting;
    cta->blocked_warps &= ~barrier->waiting;
    cta->barriers_in_use &= ~ws_bit(number);
}

/* Whether all live lanes wait at one barrier. */
static bool has_arrived(const ws_warp *warp)
{
    for (const ws_split *split = warp->splits; split < warp->splits + warp->split_count; split++)
        if (split->state != WS_SPLIT_AT_BARRIER ||
            ws_barrier_number(warp, split) != ws_barrier_number(warp, warp->splits))
            return false;
    return true;
}

static void count_votes(const ws_exec *exec, ws_barrier *barrier)
{
    const ws_warp *warp = exec->warp;

    for (const ws_split *split = warp->splits; split < warp->splits + warp->split_count; split++) {
        const ws_op *op = &exec->warp->grid->steps[split->pc].op;

        if (op->form.opcode == WS_OP_BAR_RED) {
            barrier->voters += ws_popcount(split->lanes);
            barrier->ayes +=
                ws_popcount(split->lanes & ws_source_predicate(exec, op, op->src_count - 1));
        }
    }
}

/* The threads that a warp's barrier waits for; 0 for all. */
static uint32_t threads_awaited(const ws_warp *warp, const ws_op *op)
{
    uint32_t first = warp->index - warp->index % WS_WARPGROUP_WARPS;

    if (op->form.opcode == WS_OP_WGMMA_WAIT)
        return ws_min(warp->grid->occupancy.warps_per_cta - first, WS_WARPGROUP_WARPS) *
               WS_WARP_SIZE;
    return op->src_count > 1 + (op->form.opcode == WS_OP_BAR_RED) ? source(warp, warp->splits, 1)
                                                                  : 0;
}

void ws_barrier_release_cluster(ws_core *core, ws_cta *cta)
{
    WS_EACH_BIT (slot, cta->cluster_waiting) {
        if (core->warps[slot].cluster_arrivals <= cta->cluster_phases) {
            if (WS_UNLIKELY(cta->ledger))
                ws_race_hear_from_cluster(&core->warps[slot]);
            let_go(core, &core->warps[slot], &(ws_barrier){ 0 });
            core->released |= ws_bit(slot);
            cta->blocked_warps &= ~ws_bit(slot);
            cta->cluster_waiting &= ~ws_bit(slot);
        }
    }
}

/* Gives true if the warp goes straight on. */
static bool arrive(ws_exec *exec)
{
    ws_core *core = exec->core;
    ws_warp *warp = exec->warp;
    ws_cta *cta = warp->cta;
    const ws_op *op = &warp->grid->steps[warp->splits[0].pc].op;
    bool waits = op->form.opcode != WS_OP_BAR_ARRIVE;
    uint32_t number = ws_barrier_number(warp, warp->splits);
    uint32_t threads = threads_awaited(warp, op);

    if (op->form.opcode == WS_OP_CLUSTER_WAIT) {
        cta->cluster_waiting |= ws_bit(warp->slot);
        ws_barrier_release_cluster(core, cta);
        return false;
    }
    if ((number >= WS_NAMED_BARRIERS && op->form.opcode != WS_OP_WGMMA_WAIT) ||
        threads % WS_WARP_SIZE) {
        ws_trap(exec, op, __builtin_ctz(warp->splits[0].lanes),
                _("a barrier's number must be below 16, and its thread count a multiple of 32"));
        return false;
    }

    ws_barrier *barrier = &cta->barriers[number];

    if (!(cta->barriers_in_use & ws_bit(number)))
        *barrier = (ws_barrier){ 0 };
    cta->barriers_in_use |= ws_bit(number);
    barrier->arrived++;
    barrier->needed = threads / WS_WARP_SIZE;
    if (barrier->needed == warp->grid->occupancy.warps_per_cta)
        barrier->needed = 0;
    count_votes(exec, barrier);
    if (WS_UNLIKELY(cta->ledger))
        ws_race_arrive(warp, number);
    if (waits) {
        barrier->waiting |= ws_bit(warp->slot);
    } else {
        cta->blocked_warps &= ~ws_bit(warp->slot);
        let_go(core, warp, barrier);
    }
    release_if_complete(core, cta, number);
    return !waits;
}

static void check_for_deadlock(const ws_exec *exec)
{
    const ws_cta *cta = exec->warp->cta;

    if (cta->live_warps && cta->blocked_warps == cta->live_warps && !cta->cluster_waiting)
        ws_core_fault(exec->core, (ws_fault){ .cause = WS_CAUSE_DEADLOCK, .warp = exec->warp });
}

ws_flow ws_barrier_block(ws_exec *exec)
{
    exec->warp->cta->blocked_warps |= ws_bit(exec->warp->slot);
    if (has_arrived(exec->warp) && arrive(exec))
        return WS_FLOW_NEXT;
    check_for_deadlock(exec);
    return WS_FLOW_BLOCKED;
}

void ws_barrier_leave(ws_exec *exec)
{
    ws_cta *cta = exec->warp->cta;

    cta->live_warps &= ~ws_bit(exec->warp->slot);
    cta->live_count--;
    WS_EACH_BIT (number, cta->barriers_in_use)
        release_if_complete(exec->core, cta, number);
    check_for_deadlock(exec);
}
