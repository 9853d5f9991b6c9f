#include "core/exec/functional.h"

#include "core/exec/cluster.h"
#include "core/exec/warp.h"

/* A warp's budget is in instructions. Pending writes and watched lines cost more, which bounds
 * their memory, and so does polling, which seldom sees anything new before the next window. */
enum { BUDGET = 1024, WRITE_COST = 16, LINE_COST = 8, SPIN_COST = 64 };

void ws_functional_begin_batch(const ws_core *core, ws_cta_batch *batch)
{
    batch->use = (ws_sm_use){ 0 };
    batch->count = 0;
    WS_EACH_BIT (slot, core->resident_ctas)
        ws_use_add(&batch->use, &core->ctas[slot].grid->cta_needs, 1);
}

/* How many more CTAs of the grid fit beside those of the batch. */
static uint32_t room_beside(const ws_core *core, const ws_grid *grid, const ws_cta_batch *batch)
{
    uint32_t resident = __builtin_popcountll(ws_grid_part_on(grid, core->index)->slots);

    return ws_use_room(grid->gpu, batch->use, &grid->cta_needs,
                       grid->occupancy.ctas_per_sm - resident);
}

static void add_run(ws_cta_batch *batch, const ws_grid *grid, uint64_t *next, uint32_t count)
{
    batch->runs[batch->count].grid = grid;
    batch->runs[batch->count].first = *next;
    batch->runs[batch->count++].count = count;
    ws_use_add(&batch->use, &grid->cta_needs, (int)count);
    *next += count;
}

static void share_clusters(const ws_core *cores, const ws_grid *grid, uint64_t *next,
                           ws_cta_batch *batches)
{
    uint8_t rooms[WS_MAX_SMS];
    uint16_t sms[WS_MAX_CLUSTER_CTAS];

    for (uint32_t sm = 0; sm < grid->gpu->sm_count; sm++)
        rooms[sm] = room_beside(&cores[sm], grid, &batches[sm]);
    for (uint32_t turn = 0; *next < grid->cta_count &&
                            ws_cluster_place(grid->gpu, rooms, grid->cluster_ctas, &turn, sms);)
        for (uint32_t rank = 0; rank < grid->cluster_ctas; rank++)
            add_run(&batches[sms[rank]], grid, next, 1);
}

void ws_functional_share(const ws_core *cores, const ws_grid *grid, uint64_t *next,
                         ws_cta_batch *batches)
{
    uint32_t sms = grid->gpu->sm_count;

    if (grid->cluster_ctas > 1) {
        share_clusters(cores, grid, next, batches);
        return;
    }
    for (uint32_t sm = 0; sm < sms && *next < grid->cta_count; sm++) {
        uint32_t count = ws_min(room_beside(&cores[sm], grid, &batches[sm]),
                                ws_div_up(grid->cta_count - *next, sms - sm));

        if (count)
            add_run(&batches[sm], grid, next, count);
    }
}

static uint32_t memory_cost(const ws_core *core)
{
    return WRITE_COST * core->log.count + LINE_COST * core->kept_lines;
}

/* Gives what is left of the budget. */
static int take_turn(ws_core *core, ws_warp *warp, int budget)
{
    ws_exec exec = ws_exec_of(core, warp);
    const ws_step *steps = warp->grid->steps;
    ws_probe *probe = core->probe;
    uint32_t paid = memory_cost(core);

    while (budget > 0) {
        const ws_step *step = &steps[warp->pc];
        ws_flow flow = ws_warp_step_probed(probe, &exec, step);

        budget--;
        if (WS_LIKELY(step->kind == WS_KIND_COMPUTE && flow == WS_FLOW_NEXT))
            continue;
        if (core->attention) {
            if (core->attention != WS_ATTEND_FAULT)
                core->attention = WS_ATTEND_NOTHING;
            return 0;
        }
        budget -= (int)(memory_cost(core) - paid);
        paid = memory_cost(core);
        if (flow >= WS_FLOW_SPIN)
            return flow == WS_FLOW_SPIN ? budget - SPIN_COST : budget;
    }
    return 0;
}

static void run_cta(ws_core *core, ws_cta *cta)
{
    int budgets[WS_MAX_SM_WARPS];
    uint64_t spent = 0, runnable;

    WS_EACH_BIT (slot, cta->live_warps)
        budgets[slot] = BUDGET;
    while ((runnable = cta->live_warps & ~cta->blocked_warps & ~spent)) {
        WS_EACH_BIT (slot, runnable) {
            budgets[slot] = take_turn(core, &core->warps[slot], budgets[slot]);
            if (core->attention)
                return;
            if (budgets[slot] <= 0)
                spent |= ws_bit(slot);
        }
    }
    if (!cta->live_warps)
        ws_core_end_cta(core, cta);
}

static ws_cta *start_cta(ws_core *core, const ws_grid *grid, uint64_t turn)
{
    return ws_core_start_cta(core, grid, ws_grid_cta_at_turn(grid, turn),
                             __builtin_ctzll(~ws_grid_part_on(grid, core->index)->slots),
                             ws_lowest_slots(~core->resident_warps, grid->cta_needs.warps));
}

void ws_functional_window(ws_core *core, const ws_cta_batch *batch, uint64_t cycle)
{
    core->cycle = ws_max(core->cycle, cycle);
    core->kept_lines = 0;
    ws_core_begin_window(core);
    WS_EACH_BIT (slot, core->resident_ctas)
        if (!core->attention)
            run_cta(core, &core->ctas[slot]);
    for (uint32_t run = 0; run < batch->count; run++)
        for (uint32_t i = 0; i < batch->runs[run].count && !core->attention; i++)
            run_cta(core, start_cta(core, batch->runs[run].grid, batch->runs[run].first + i));
}
