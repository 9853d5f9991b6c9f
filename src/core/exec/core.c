#include "core/exec/core.h"

#include <stdlib.h>
#include <string.h>

#include "core/exec/checks/race.h"
#include "core/exec/lanes/access.h"

void ws_core_destroy(ws_core *core)
{
    ws_log_destroy(&core->log);
    free(core->outbox.rows);
}

void ws_core_resume(ws_core *core)
{
    core->last_buffer = NULL;
    core->watching = false;
}

void ws_core_begin_window(ws_core *core)
{
    ws_log_clear(&core->log);
    WS_EACH_BIT (slot, core->replaying) {
        ws_warp *warp = &core->warps[slot];
        ws_exec exec = ws_exec_of(core, warp);

        ws_footprint_clear(&core->footprint);
        warp->replay->run(&exec, &warp->replay->op, warp->replay_lanes);
    }
    core->replaying = 0;
}

static void start_warp(ws_warp *warp, const ws_grid *grid)
{
    uint32_t threads = ws_min(grid->threads - warp->index * WS_WARP_SIZE, WS_WARP_SIZE);

    warp->pc = grid->program->entry;
    warp->live = warp->active = WS_ALL_LANES >> (WS_WARP_SIZE - threads);
    warp->active_count = threads;
    warp->rejoin_pc = UINT32_MAX;
    warp->spins = warp->round_hash = warp->split_count = warp->clock_leaps = 0;
    warp->cluster_arrivals = 0;
}

static void join_cluster(ws_core *core, ws_cta *cta)
{
    const ws_grid *grid = cta->grid;
    ws_dim3 size = grid->cluster, id = cta->id;

    cta->cluster = cta->index;
    cta->rank = cta->cluster_phases = cta->cluster_waiting = cta->arrived_at = 0;
    cta->awaits_cluster = false;
    if (grid->cluster_ctas == 1)
        return;
    cta->cluster =
        ws_index_in(grid->clusters, (ws_dim3){ id.x / size.x, id.y / size.y, id.z / size.z });
    cta->rank = ws_index_in(size, (ws_dim3){ id.x % size.x, id.y % size.y, id.z % size.z });
    core->clustered |= ws_bit(cta - core->ctas);
}

ws_cta *ws_core_start_cta(ws_core *core, const ws_grid *grid, uint64_t index, unsigned slot,
                          uint64_t warps)
{
    ws_cta *cta = &core->ctas[__builtin_ctzll(warps)];
    ws_grid_part *part = ws_grid_part_on(grid, core->index);
    size_t register_bytes = (size_t)grid->program->rows * WS_LINE_BYTES, count = 0;
    /* By slot first, so that a launch that uses few slots touches few pages. */
    size_t place = (size_t)slot * grid->gpu->sm_count + core->index;
    uint8_t *on_chip = grid->on_chip.bytes + place * grid->on_chip_bytes;

    memset(on_chip, 0, grid->on_chip_bytes);
    WS_EACH_BIT (warp_slot, warps) {
        ws_warp *warp = &core->warps[warp_slot];

        warp->cta = cta;
        warp->grid = grid;
        warp->stats = &part->stats;
        warp->slot = warp_slot;
        warp->index = count;
        warp->registers = (uint32_t *)(on_chip + count * register_bytes);
        if (grid->local_rows) {
            warp->local = (uint32_t *)(grid->local.bytes + place * grid->local_bytes +
                                       count * grid->local_rows * WS_LINE_BYTES);
            warp->local_zeroed = (ws_zeroed_rows){ 0 };
        }
        start_warp(warp, grid);
        count++;
    }
    cta->grid = grid;
    cta->shared = on_chip + count * register_bytes;
    cta->index = index;
    cta->id = ws_place_in(grid->launch->grid, index);
    cta->slot = slot;
    cta->blocked_warps = cta->barriers_in_use = 0;
    cta->live_warps = cta->warps = warps;
    cta->live_count = count;
    part->slots |= ws_bit(slot);
    core->resident_warps |= warps;
    core->resident_ctas |= ws_bit(cta - core->ctas);
    join_cluster(core, cta);
    ws_race_start_cta(core, cta);
    core->progressed = true;
    return cta;
}

void ws_core_end_cta(ws_core *core, ws_cta *cta)
{
    ws_grid_part *part = ws_grid_part_on(cta->grid, core->index);

    core->resident_warps &= ~cta->warps;
    core->resident_ctas &= ~ws_bit(cta - core->ctas);
    core->clustered &= core->resident_ctas;
    part->slots &= ~ws_bit(cta->slot);
    part->stats.ctas++;
}

void ws_core_fault(ws_core *core, ws_fault fault)
{
    if (core->attention == WS_ATTEND_FAULT)
        return;
    core->attention = WS_ATTEND_FAULT;
    core->fault = fault;
    core->fault.cycle = core->cycle;
}

void ws_trap(ws_exec *exec, const ws_op *op, unsigned lane, const char *reason)
{
    ws_core_fault(
        exec->core,
        (ws_fault){
            .cause = WS_CAUSE_TRAP, .warp = exec->warp, .op = op, .lane = lane, .reason = reason });
}
