#include "device/debug/report.h"

#include <stdlib.h>

#include "core/exec/barrier.h"
#include "core/exec/collective.h"
#include "core/ir/locate.h"
#include "core/timing/sm.h"
#include "device/debug/registers.h"

static uint64_t resident_warps(const ws_scene *scene, uint32_t sm, bool only_live)
{
    const ws_core *core = ws_engine_core(scene->engine, sm);
    uint64_t warps = 0;

    WS_EACH_BIT (slot, core->resident_ctas)
        if (core->ctas[slot].grid == scene->grid)
            warps |= only_live ? core->ctas[slot].live_warps : core->ctas[slot].warps;
    return warps;
}

bool ws_has_live_warp(const ws_scene *scene, const ws_focus *focus)
{
    return focus->has_warp && resident_warps(scene, focus->sm, true) & ws_bit(focus->slot);
}

void ws_choose_warp(const ws_scene *scene, ws_focus *focus, bool anywhere)
{
    uint32_t sms = scene->grid->gpu->sm_count;

    focus->has_warp = false;
    for (uint32_t i = 0; i < (anywhere ? sms : 1) && !focus->has_warp; i++) {
        uint32_t sm = (focus->sm + i) % sms;
        uint64_t warps = resident_warps(scene, sm, true);

        if (warps) {
            focus->has_warp = true;
            focus->sm = sm;
            focus->slot = __builtin_ctzll(warps);
        }
    }
}

static bool has_faulted(const ws_core *core, const ws_warp *warp)
{
    return core->attention == WS_ATTEND_FAULT && core->fault.warp == warp && core->fault.op &&
           core->fault.cause != WS_CAUSE_DEADLOCK;
}

/* Lanes that faulted have moved on without writing a register, and are shown where they were. */
static uint32_t list_splits(const ws_tracker *tracker, const ws_core *core, const ws_warp *warp,
                            ws_split splits[WS_WARP_SIZE])
{
    const ws_sm_notes *notes = &tracker->sms[core->index];
    uint32_t count = 0,
             faulted = tracker->is_attached && has_faulted(core, warp) ? notes->fault_lanes : 0;

    if (faulted)
        splits[count++] = (ws_split){ notes->fault_pc, WS_SPLIT_READY, faulted };
    if (warp->active & ~faulted)
        splits[count++] = (ws_split){ warp->pc, WS_SPLIT_READY, warp->active & ~faulted };
    for (unsigned i = 0; i < warp->split_count; i++) {
        ws_split split = warp->splits[i];

        split.lanes &= ~faulted;
        if (split.lanes)
            splits[count++] = split;
    }
    return count;
}

static ws_split_report describe_split(const ws_warp *warp, const ws_split *split)
{
    const ws_op *op = ws_instruction_at(warp->grid->program, split->pc);
    ws_split_report report = {
        .lanes = split->lanes,
        .state = split->lanes & warp->active ? WS_LANES_ACTIVE : WS_LANES_READY,
        .place = ws_code_place_of(warp->grid, op->origin),
    };

    if (split->state == WS_SPLIT_AT_COLLECTIVE) {
        report.state = WS_LANES_AT_COLLECTIVE;
        report.missing_lanes = ws_collective_members(warp, split) & ~split->lanes;
    } else if (split->state == WS_SPLIT_AT_BARRIER) {
        const ws_cta *cta = warp->cta;

        report.barrier = ws_barrier_number(warp, split);
        report.state = report.barrier < WS_NAMED_BARRIERS     ? WS_LANES_AT_BARRIER
                       : report.barrier == WS_CLUSTER_BARRIER ? WS_LANES_AWAIT_CLUSTER
                                                              : WS_LANES_AWAIT_WARPGROUP;
        report.needed = cta->live_count;
        if (report.barrier < WS_BARRIERS && cta->barriers_in_use & ws_bit(report.barrier)) {
            const ws_barrier *barrier = &cta->barriers[report.barrier];

            report.arrived = barrier->arrived;
            report.needed = barrier->needed ? barrier->needed : report.needed;
        }
    }
    return report;
}

static void report_wait(const ws_scene *scene, const ws_sm *sm, unsigned slot,
                        ws_warp_report *report)
{
    const ws_timed_warp *warp = &sm->warps[slot];
    uint64_t cycle = ws_engine_cycle(scene->engine);
    bool waits = sm->unretired & ws_bit(slot) && warp->wake > cycle;

    report->state = waits ? warp->state : ws_sm_warp_state(sm, slot, cycle);
    report->until = warp->wake == WS_NEVER ? WS_UNKNOWN_MOMENT : warp->wake + scene->offset;
}

static void report_warp(const ws_scene *scene, const ws_tracker *tracker, const ws_core *core,
                        const ws_warp *warp, ws_stop *stop)
{
    const ws_last_issue *issue = &tracker->sms[core->index].issues[warp->slot];
    ws_warp_report *report = &stop->warp;
    ws_split splits[WS_WARP_SIZE];

    stop->has_warp = true;
    report->identity = ws_identity_of(core, warp);
    report->live_lanes = warp->live;
    report->split_count = list_splits(tracker, core, warp, splits);
    for (uint32_t i = 0; i < report->split_count; i++)
        report->splits[i] = describe_split(warp, &splits[i]);
    if (tracker->is_attached && has_faulted(core, warp)) {
        report->splits[0].state = WS_LANES_FAULTED;
        report->culprit_lanes = ws_bit(core->fault.lane);
    }
    report->previous_moment = WS_UNKNOWN_MOMENT;
    if (tracker->is_attached && issue->cta_after == warp->cta->index + 1)
        report->previous_moment = issue->moment + (scene->functional ? 0 : scene->offset);
    if (!scene->functional)
        report_wait(scene, ws_engine_sm(scene->engine, core->index), warp->slot, report);
    stop->register_count =
        ws_report_registers(scene, core, warp, splits, report->split_count, stop->registers);
}

static void list_loads(const ws_l1 *l1, ws_queue_report *report)
{
    const ws_slab *tickets = &l1->tickets;
    bool *is_free = calloc(tickets->fresh + 1, sizeof *is_free);

    for (uint32_t item = tickets->first_free; is_free && item;) {
        is_free[item] = true;
        memcpy(&item, ws_slab_at(tickets, item), sizeof item);
    }
    for (uint32_t item = 1; is_free && item <= tickets->fresh; item++) {
        const ws_ticket *ticket = ws_l1_ticket(l1, item);

        if (!is_free[item] && report->load_count++ < WS_MAX_SHOWN_LOADS)
            report->loads[report->load_count - 1] =
                (ws_load_report){ ticket->warp, ticket->op->op->origin->line, ticket->missing };
    }
    free(is_free);
}

static void report_queues(const ws_sm *sm, uint64_t cycle, ws_queue_report *report)
{
    const ws_l1 *l1 = &sm->l1;

    report->mshrs = l1->reads;
    report->merged_loads = l1->waiters.in_use;
    report->credits = l1->in_flight;
    report->unsent_requests = l1->requests.in_use - l1->in_flight;
    for (unsigned slot = 0; slot < WS_MAX_SM_WARPS; slot++)
        report->unanswered_stores += l1->stores[slot];
    report->lsu_cycles = ws_max(sm->lsu.free_at, cycle) - cycle;
    report->constant_cycles = ws_max(sm->constant_unit.free_at, cycle) - cycle;
    list_loads(l1, report);
}

static void list_warps(const ws_core *core, uint64_t warps, ws_stop *stop)
{
    WS_EACH_BIT (slot, warps) {
        const ws_warp *warp = &core->warps[slot];
        ws_warp_summary *summary = &stop->warps[stop->warp_count++];
        uint32_t pc = warp->active ? warp->pc : warp->splits[0].pc;

        summary->identity = ws_identity_of(core, warp);
        if (warp->live)
            summary->ptx_line = ws_instruction_at(warp->grid->program, pc)->origin->line;
    }
}

static void list_buffers(const ws_memory *memory, ws_stop *stop)
{
    stop->buffer_count = ws_min(memory->count, WS_MAX_SHOWN_BUFFERS);
    for (uint32_t i = 0; i < stop->buffer_count; i++) {
        ws_buffer_summary *summary = &stop->buffers[i];

        summary->address = memory->buffers[i].address;
        summary->size = memory->buffers[i].size;
        snprintf(summary->name, sizeof summary->name, "%s", memory->buffers[i].name);
    }
}

void ws_report_scene(const ws_scene *scene, const ws_tracker *tracker, const ws_focus *focus,
                     ws_stop *stop)
{
    const ws_core *core = ws_engine_core(scene->engine, focus->sm);
    uint64_t warps = resident_warps(scene, focus->sm, false);
    bool has_warp = focus->has_warp && warps & ws_bit(focus->slot);
    const ws_warp *warp = has_warp ? &core->warps[focus->slot] : NULL;

    stop->sm = focus->sm;
    stop->shared_bytes = scene->grid->shared_bytes;
    list_warps(core, warps, stop);
    list_buffers(scene->grid->memory, stop);
    if (!scene->functional)
        report_queues(ws_engine_sm(scene->engine, focus->sm), ws_engine_cycle(scene->engine),
                      &stop->queues);
    if (focus->has_memory)
        ws_report_memory(scene, core, warp, &focus->memory, &stop->memory);
    if (warp)
        report_warp(scene, tracker, core, warp, stop);
}
