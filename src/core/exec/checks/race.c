/* The life of a ledger, and what it is told of each step and access. */
#include <stdlib.h>

#include "core/exec/checks/ledger.h"
#include "core/exec/checks/state.h"

void ws_ledger_free(ws_ledger *ledger)
{
    if (!ledger)
        return;
    for (unsigned i = 0; i < ledger->warp_count; i++)
        free(ledger->warps[i].taints);
    free(ledger->words);
    free(ledger->bytes);
    free(ledger->copies);
    free(ledger->reads);
    free(ledger);
}

/* The checks own the ledgers, since a fault leaves CTAs that never end. */
static ws_ledger **home_of(const ws_core *core, const ws_cta *cta, const ws_grid *grid)
{
    return &grid->launch->checks->sms[core->index].ledgers[cta - core->ctas];
}

void ws_race_start_cta(ws_core *core, ws_cta *cta)
{
    const ws_grid *grid = cta->grid;
    uint32_t warps = grid->occupancy.warps_per_cta;

    cta->ledger = NULL;
    if (!grid->launch->kernel->checks_races)
        return;

    ws_ledger *ledger = *home_of(core, cta, grid) =
        calloc(1, sizeof *ledger + warps * sizeof *ledger->warps);

    if (ledger) {
        ledger->grid = grid;
        ledger->now = 1;
        ledger->warp_count = warps;
    }
    if (ledger && race_open_cells(ledger))
        cta->ledger = ledger;
    else
        race_out_of_memory(core);
}

static void end_cta(ws_exec *exec)
{
    ws_cta *cta = exec->warp->cta;

    if (cta->ledger->used)
        race_report_use(exec);
    *home_of(exec->core, cta, cta->ledger->grid) = NULL;
    ws_ledger_free(cta->ledger);
    cta->ledger = NULL;
}

/* The steps that order memory with no access and no other lane. */
static void note_order(const ws_exec *exec, const ws_op *op, uint32_t mask)
{
    ws_ledger *ledger = exec->warp->cta->ledger;
    race_warp *known = race_warp_of(exec->warp);

    switch (op->form.opcode) {
    case WS_OP_FENCE:
        race_tick(ledger);
        WS_EACH_BIT (lane, mask)
            known->fenced.of[lane] = ledger->now;
        break;
    case WS_OP_CP_ASYNC:
    case WS_OP_BULK_COPY:
        memset(ledger->copied, 0, sizeof ledger->copied);
        break;
    case WS_OP_CP_ASYNC_COMMIT:
        WS_EACH_BIT (lane, mask)
            known->groups[lane]++;
        break;
    case WS_OP_CP_ASYNC_WAIT_GROUP:
        race_await_copies(exec->warp, mask, *ws_row(exec, op->src[0]) + UINT64_C(1));
        break;
    case WS_OP_CP_ASYNC_WAIT_ALL:
        race_await_copies(exec->warp, mask, 0);
        break;
    default:
        break;
    }
}

ws_flow ws_race_step(ws_exec *exec, const ws_step *step, uint32_t mask)
{
    const ws_warp *warp = exec->warp;

    if (race_warp_of(warp)->taints)
        race_follow_taints(exec, step, mask);
    note_order(exec, &step->op, mask);

    bool is_aligned = step->kind == WS_KIND_ALIGNED && mask == warp->live;
    ws_flow flow = ws_warp_execute(exec, step, mask);

    /* Any lane may have moved any part of a matrix. */
    if (is_aligned)
        race_join_lanes(warp, mask);
    if (!warp->cta->live_warps)
        end_cta(exec);
    return flow;
}

/* A bit for each byte of the access that this SM's pending writes cover. */
static uint32_t pending_bytes(const ws_write_log *log, const uint8_t *at, unsigned bytes)
{
    unsigned first = (uintptr_t)at % WS_LINE_BYTES;
    const ws_log_entry *entry = log->count ? ws_log_find(log, at - first) : NULL;
    uint32_t covered = 0;

    if (entry && entry->follows_atomic)
        return UINT32_MAX;
    for (unsigned i = 0; entry && i < bytes; i++)
        covered |= (entry->written.planes[(first + i) % 4] >> (first + i) / 4 & 1) << i;
    return covered;
}

static bool touch_global(const race_lane *access, const ws_region *region)
{
    ws_exec *exec = access->exec;
    const ws_ledger *ledger = exec->warp->cta->ledger;
    const ws_buffer *buffer = exec->core->last_buffer; /* the region's */
    size_t offset = region->start + access->offset - buffer->bytes;
    uint32_t *marks = buffer->written ? &buffer->written[offset / WS_MARKED_BYTES] : NULL;
    unsigned shift = offset % WS_MARKED_BYTES;
    uint32_t unwritten = marks ? ~*marks >> shift & (ws_bit(access->bytes) - 1) : 0;

    if (race_is_strong(access) && ledger->grid->shared_bytes)
        race_use_flag(access, buffer->address + offset);
    if (access->use == WS_USE_STORE)
        race_use_taint(exec, access->op, race_stored_taint(access, 0, access->bytes));
    if (!unwritten)
        return true;
    if (access->use != WS_USE_STORE) {
        uint32_t pending = pending_bytes(&exec->core->log, buffer->bytes + offset, access->bytes);
        race_taint taints[RACE_MAX_BYTES];

        for (unsigned i = 0; i < access->bytes; i++)
            taints[i] = (unwritten & ~pending) >> i & 1 ? RACE_UNWRITTEN : 0;
        race_take_taints(access, WS_SPACE_GLOBAL, buffer->address + offset, taints);
    }
    return access->use == WS_USE_LOAD || ws_log_mark(&exec->core->log, marks, unwritten << shift) ||
           race_out_of_memory(exec->core);
}

/* What another CTA does here is not checked. */
static void note_foreign(const race_lane *access)
{
    ws_ledger *ledger = access->exec->warp->cta->ledger;

    if (access->use == WS_USE_LOAD)
        return;
    race_forget(ledger, access->offset, access->bytes);
    if (race_is_strong(access))
        race_release_all(ledger, &ledger->signals[race_signal_at(access->offset)].completed);
}

static bool touch_shared(const race_lane *access)
{
    const ws_exec *exec = access->exec;
    const ws_warp *warp = exec->warp;
    /* The whole warp moves the bytes of one lane's bulk copy, or tensor map. */
    ws_opcode opcode = access->op->form.opcode;
    unsigned lane = opcode >= WS_OP_BULK_COPY && opcode <= WS_OP_TENSORMAP_COPY
                        ? (unsigned)__builtin_ctz(ws_guarded(exec, access->op, warp->active))
                        : access->lane;
    race_taint taints[RACE_MAX_BYTES];

    if (!race_touch_shared(access, race_thread(warp, lane), taints))
        return false;
    if (race_is_strong(access))
        race_use_flag(access, access->offset);
    /* The driver's own bytes, which lie last, start as zeros. */
    if (access->use != WS_USE_STORE &&
        access->offset < ws_launch_shared_bytes(warp->cta->ledger->grid->launch))
        race_take_taints(access, WS_SPACE_SHARED, access->offset, taints);
    return true;
}

bool ws_race_access(ws_exec *exec, const ws_op *op, const ws_region *region, unsigned bytes,
                    ws_use use, const uint32_t *const *words)
{
    ws_opcode opcode = op->form.opcode;
    bool only_reads = opcode == WS_OP_LDMATRIX || opcode == WS_OP_WMMA_LOAD;
    race_lane access = { exec, op, .bytes = bytes, .use = only_reads ? WS_USE_LOAD : use,
                         .words = words };

    if (opcode >= WS_OP_CP_ASYNC_ARRIVE && opcode <= WS_OP_MBARRIER_WAIT)
        return true;
    WS_EACH_BIT (lane, region->lanes) {
        access.lane = lane;
        access.offset = region->offsets[lane];
        if (region->space == WS_SPACE_LOCAL)
            race_touch_local(&access);
        if (region->space == WS_SPACE_GLOBAL && !touch_global(&access, region))
            return false;
        if (exec->core->serves_cluster)
            note_foreign(&access);
        else if (region->space == WS_SPACE_SHARED && !touch_shared(&access))
            return false;
    }
    if (region->space == WS_SPACE_SHARED && race_is_asynchronous(op))
        return race_begin_copy(exec, region, bytes);
    return true;
}

void ws_race_read(ws_exec *exec, const ws_op *op, uint32_t offset, unsigned bytes)
{
    const race_lane access = { exec, op, .bytes = bytes, .offset = offset, .use = WS_USE_LOAD };
    race_taint taints[RACE_MAX_BYTES];

    if (exec->core->attention != WS_ATTEND_FAULT)
        race_touch_shared(&access, race_thread(exec->warp, 0), taints);
}
