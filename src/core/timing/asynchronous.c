/* Work that goes on after its instruction, and the waits for it: the products of wgmma, bulk
 * copies, and try_wait. */
#include "core/exec/mbarrier.h"
#include "core/timing/warp_time.h"

enum { COLUMN_STEP = 8, OVERLAPPED_STEPS = 4, FACTOR_LINE_BYTES = 32, BANK_BYTES = 4 };

/* The four tensor cores read B from shared memory together, and each its own part of A. */
static uint64_t cycles_of_reading(const ws_gpu *gpu, const ws_op *op)
{
    const ws_form *form = &op->form;
    bool is_sparse = form->flags & WS_FLAG_SPARSE;
    unsigned a_slots = op->src_count - op->dst_count - WS_WGMMA_METADATA - (is_sparse ? 2U : 0);
    uint64_t lines = (form->n << is_sparse) + (a_slots == WS_WGMMA_A_SLOTS ? 0 : form->m);

    return lines * FACTOR_LINE_BYTES / BANK_BYTES / gpu->shared_banks;
}

/* The tensor core takes a product in at 8 columns a cycle. */
static void start_product(ws_sm *sm, unsigned slot, const ws_op *op, uint64_t now)
{
    const ws_gpu *gpu = sm->gpu;
    const ws_timed_warp *warp = &sm->warps[slot];
    ws_product_queue *queue = &sm->products[warp->subcore];
    uint64_t steps = op->form.n / COLUMN_STEP, arithmetic = steps * gpu->wgmma_interval;
    uint64_t cycles =
        ws_max(ws_max(arithmetic, gpu->wgmma_least_cycles), cycles_of_reading(gpu, op));
    uint64_t start = ws_max(ws_product_end(queue, 0), now);

    queue->ends[queue->count++ % WS_MAX_QUEUED_PRODUCTS] = start + cycles;
    ws_port_close(&sm->subcores[warp->subcore].units[WS_UNIT_TENSOR], now + 1,
                  ws_max(now + ws_max(steps, OVERLAPPED_STEPS + 1) - OVERLAPPED_STEPS,
                         ws_product_end(queue, gpu->wgmma_queue - 1)));
    sm->async_warps[slot].product_ends = start + arithmetic + gpu->wgmma_latency;
    ws_stats_of(warp)->tensor_busy_cycles += cycles;
    ws_stats_of(warp)->tensor_operations +=
        UINT64_C(2) * op->form.m / WS_WARPGROUP_WARPS * op->form.n * op->form.k;
}

static void await_products(ws_async_warp *warp, uint32_t allowed)
{
    warp->until = allowed < WS_ASYNC_GROUPS
                      ? warp->product_groups[(warp->product_group - 1 - allowed) % WS_ASYNC_GROUPS]
                      : 0;
}

static void start_copy(ws_sm *sm, unsigned slot, const ws_timed_op *op, uint64_t now)
{
    const ws_footprint *footprint = &sm->core->footprint;
    ws_l1_account *account = &sm->warps[slot].tenant->l1;

    account->stats->bulk_copies++;
    account->stats->bulk_bytes += footprint->bulk_bytes;
    account->stats->cluster_bytes += footprint->remote_bytes;
    ws_copy_engine_add(&sm->copier, account, op, footprint, slot, now);
    /* Other warps' lines would have gone already, if they could. */
    ws_copy_engine_feed(&sm->copier, now);
    sm->next_call = ws_min(sm->next_call, sm->copier.next_landing);
    ws_update_memory_ports(sm, now);
}

static bool has_passed(const ws_exec *exec, const ws_op *op, uint32_t lanes)
{
    return *ws_row(exec, op->dst[0]) & lanes;
}

static ws_due try_to_pass(ws_sm *sm, unsigned slot, const ws_timed_op *op, uint32_t lanes,
                          uint64_t now)
{
    ws_exec exec = ws_exec_of(sm->core, &sm->core->warps[slot]);

    if (lanes && sm->gpu->mbarrier_patience && !sm->core->attention &&
        !has_passed(&exec, op->op, lanes)) {
        sm->warps[slot].hold = WS_HOLD_MBARRIER;
        sm->async_warps[slot].lanes = lanes;
        sm->async_warps[slot].until = now + sm->gpu->mbarrier_patience;
        sm->suspended |= ws_bit(slot);
    }
    return ws_issue_memory(sm, slot, op, now);
}

ws_due ws_issue_asynchronous(ws_sm *sm, unsigned slot, const ws_timed_op *op, uint32_t lanes,
                             uint64_t now)
{
    ws_async_warp *warp = &sm->async_warps[slot];

    sm->has_async_times = true;
    if (op->op->form.opcode == WS_OP_MBARRIER_WAIT)
        return try_to_pass(sm, slot, op, lanes, now);
    switch (lanes ? op->op->form.opcode : WS_OP_NOP) {
    case WS_OP_WGMMA:
        start_product(sm, slot, op->op, now);
        break;
    case WS_OP_WGMMA_COMMIT:
        warp->product_groups[warp->product_group++ % WS_ASYNC_GROUPS] = warp->product_ends;
        break;
    case WS_OP_WGMMA_WAIT:
        await_products(warp, ws_first_source(sm, slot, op->op, lanes));
        break;
    case WS_OP_BULK_COPY:
        start_copy(sm, slot, op, now);
        break;
    case WS_OP_BULK_COMMIT:
        sm->copier.warps[slot].group++;
        break;
    case WS_OP_BULK_WAIT:
        sm->warps[slot].groups_allowed = ws_first_source(sm, slot, op->op, lanes);
        sm->warps[slot].hold = WS_HOLD_BULK;
        break;
    default:
        break;
    }
    return ws_due_at(now + 1, WS_STATE_DEPENDENCY);
}

void ws_forget_async_times(ws_sm *sm)
{
    memset(sm->async_warps, 0, sizeof sm->async_warps);
    memset(sm->copier.warps, 0, sizeof sm->copier.warps);
    sm->copier.free_at = sm->copier.counted_until = 0;
    memset(sm->products, 0, sizeof sm->products);
    sm->has_async_times = false;
}

uint64_t ws_land_copies(ws_sm *sm, uint64_t now)
{
    uint64_t warps = 0;

    while (sm->copier.next_landing <= now) {
        ws_landing landed = ws_copy_engine_land(&sm->copier);
        ws_exec exec = ws_exec_of(sm->core, &sm->core->warps[landed.warp]);

        ws_mbarrier_report(&exec, landed.op, landed.report);
        warps |= ws_bit(landed.warp);
    }
    return warps;
}

/* With or without .read, the card waits only until the bytes have left. */
static bool stores_are_done(const ws_sm *sm, unsigned slot, ws_due *earliest)
{
    const ws_warp_copies *copies = &sm->copier.warps[slot];

    if (!ws_older_groups_done(copies->unread, copies->group, sm->warps[slot].groups_allowed))
        return false;
    if (!sm->warps[slot].groups_allowed)
        *earliest = ws_max(*earliest, ws_due_at(copies->read_at, WS_STATE_MEMORY));
    return true;
}

/* The instruction is done again, as if it had lasted until now. */
static bool wait_is_over(ws_sm *sm, unsigned slot, uint64_t now)
{
    const ws_async_warp *waiter = &sm->async_warps[slot];
    const ws_timed_op *op = sm->warps[slot].next;
    ws_exec exec = ws_exec_of(sm->core, &sm->core->warps[slot]);

    ws_find_mbarrier(op->op)(&exec, op->op, waiter->lanes);
    if (!has_passed(&exec, op->op, waiter->lanes) && now < waiter->until)
        return false;
    ws_write_results(&sm->warps[slot], op,
                     ws_due_at(now + sm->gpu->shared_latency, WS_STATE_MBARRIER));
    sm->suspended &= ~ws_bit(slot);
    return true;
}

bool ws_async_hold_is_over(ws_sm *sm, unsigned slot, uint64_t now, ws_due *earliest)
{
    return sm->warps[slot].hold == WS_HOLD_BULK ? stores_are_done(sm, slot, earliest)
                                                : wait_is_over(sm, slot, now);
}
