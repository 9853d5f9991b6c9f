#include "core/exec/cluster.h"

#include <stdlib.h>

#include "core/base/match.h"
#include "core/exec/barrier.h"
#include "core/exec/checks/race.h"
#include "core/exec/lanes/access.h"

/* The widest are an atom.cas of 128 bits, and a vector of 256. */
enum { MOST_SOURCES = 12, MOST_RESULTS = 8 };

typedef uint32_t row[WS_WARP_SIZE];

/* It fills a row of the outbox, and its sources follow. */
typedef struct {
    ws_remote_work work;
    ws_warp *sender;
    const ws_grid *grid;
    uint64_t cluster;
} letter;

_Static_assert(sizeof(letter) <= sizeof(row), "a letter's head fills one row");

static bool make_room(ws_outbox *outbox, uint32_t rows)
{
    if (outbox->count + rows <= outbox->room)
        return true;

    uint32_t room = 2 * (outbox->room + rows);
    row *grown = reallocarray(outbox->rows, room, sizeof *grown);

    if (grown)
        *outbox = (ws_outbox){ grown, outbox->count, room };
    return grown;
}

bool ws_cluster_post(ws_exec *exec, ws_remote_work work, const uint32_t *const *rows,
                     uint32_t bytes)
{
    ws_outbox *outbox = &exec->core->outbox;
    ws_warp *warp = exec->warp;

    if (work.rank >= warp->grid->cluster_ctas) {
        ws_trap(exec, work.op, __builtin_ctz(work.lanes),
                _("it reaches for a CTA that its cluster does not have"));
        return false;
    }
    if (!make_room(outbox, 1 + work.row_count)) {
        ws_core_fault(exec->core, (ws_fault){ .cause = WS_CAUSE_NO_MEMORY });
        return false;
    }
    memcpy(outbox->rows[outbox->count++], &(letter){ work, warp, warp->grid, warp->cta->cluster },
           sizeof(letter));
    for (uint32_t i = 0; i < work.row_count; i++)
        memcpy(outbox->rows[outbox->count++], rows[i], sizeof(row));
    exec->core->footprint.remote_bytes += bytes;
    return true;
}

/* Posts the lanes of `mask` that go where the first does, and gives them. */
static uint32_t post_access(ws_exec *exec, const ws_op *op, const ws_addresses *at, uint32_t mask)
{
    const uint32_t *rows[MOST_SOURCES];
    row tops, offsets;

    for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++) {
        tops[lane] = at->low[lane] >> WS_RANK_SHIFT;
        offsets[lane] = ws_offset_at(at->low[lane]);
    }
    rows[0] = offsets;
    for (unsigned i = 1; i < op->src_count; i++)
        rows[i] = ws_row(exec, op->src[i]);

    uint32_t top = tops[__builtin_ctz(mask)],
             lanes = mask & ws_match_words(tops, WS_WARP_SIZE, top);
    uint32_t bytes = ws_popcount(lanes) * ws_type_bits(op->form.types[0]) / 8 * op->form.lanes;
    ws_remote_work work = { ws_step_of(op)->run_here, op, top - 1, lanes,
                            .row_count = op->src_count };

    return ws_cluster_post(exec, work, rows, bytes) ? lanes : mask;
}

void ws_cluster_access(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    bool is_generic = op->form.space == WS_SPACE_GENERIC;
    uint32_t remote = 0;
    ws_addresses at;

    ws_read_addresses(exec, op, 0, op->offsets[0], &at);
    for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
        remote |= (uint32_t)((at.low[lane] >> WS_RANK_SHIFT) - 1 < WS_MAX_CLUSTER_CTAS + 1 &&
                             (!is_generic || at.high[lane] == WS_SHARED_WINDOW >> 32))
                  << lane;
    for (uint32_t left = mask & remote; left;)
        left &= ~post_access(exec, op, &at, left);
    if (mask & remote && op->dst_count && op->form.opcode <= WS_OP_ATOM) {
        ws_core_attend(exec->core, WS_ATTEND_DEFERRED);
        if (exec->warp->cta->ledger &&
            (op->form.opcode == WS_OP_ATOM || op->form.order != WS_ORDER_WEAK))
            ws_race_hear_from_cluster(exec->warp);
    }
    if (mask & ~remote)
        ws_step_of(op)->run_here(exec, op, mask & ~remote);
}

/* A rank that no cluster has stays one. */
void ws_cluster_map(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    const uint32_t *addresses = ws_row(exec, op->src[0]), *ranks = ws_row(exec, op->src[1]);
    const uint32_t *own = ws_row(exec, op->src[2]);
    _Alignas(WS_HOST_LINE_BYTES) row mapped;

    for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++) {
        uint32_t top = ranks[lane] == own[lane] ? 0 : ws_min(ranks[lane], WS_MAX_CLUSTER_CTAS) + 1;

        mapped[lane] = top << WS_RANK_SHIFT | ws_offset_at(addresses[lane]);
    }
    ws_write_row(ws_row(exec, op->dst[0]), mapped, mask);
}

void ws_cluster_arrive(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    ws_cta *cta = exec->warp->cta;

    (void)op, (void)mask;
    exec->warp->cluster_arrivals++;
    cta->awaits_cluster = true;
    cta->arrived_at = ws_max(cta->arrived_at, exec->core->cycle);
    exec->core->clustered |= ws_bit(cta - exec->core->ctas);
}

typedef struct {
    uint32_t first, end;
} sm_range;

static sm_range gpc_around(const ws_gpu *gpu, uint32_t sm)
{
    uint32_t gpc = ws_gpu_gpc_of(gpu, sm);

    return (sm_range){ ws_gpu_first_sm_of(gpu, gpc), ws_gpu_first_sm_of(gpu, gpc + 1) };
}

/* The CTAs of a cluster that have not ended, by rank. */
typedef struct {
    const ws_grid *grid;
    uint64_t cluster;
    ws_core *cores[WS_MAX_CLUSTER_CTAS];
    ws_cta *ctas[WS_MAX_CLUSTER_CTAS];
} members;

static members members_of(ws_core *cores, uint32_t sm, const ws_grid *grid, uint64_t cluster)
{
    sm_range gpc = gpc_around(grid->gpu, sm);
    members found = { grid, cluster, { 0 }, { 0 } };

    for (ws_core *core = cores + gpc.first; core < cores + gpc.end; core++) {
        WS_EACH_BIT (place, core->clustered) {
            ws_cta *cta = &core->ctas[place];

            if (cta->grid == grid && cta->cluster == cluster) {
                found.cores[cta->rank] = core;
                found.ctas[cta->rank] = cta;
            }
        }
    }
    return found;
}

/* A copy of one of the CTA's own warps does the work, untimed, on rows of its own. */
static void carry_out(const letter *sent, const row *sources, ws_core *core, ws_cta *cta)
{
    const ws_remote_work *work = &sent->work;
    _Alignas(WS_HOST_LINE_BYTES) row rows[MOST_SOURCES + MOST_RESULTS];
    ws_slot slots[MOST_SOURCES + MOST_RESULTS];
    ws_exec exec = { { rows[0], sent->grid->constants }, &core->warps[cta - core->ctas], core };
    ws_op op = *work->op;
    bool was_timed = core->timed;

    for (size_t i = 0; i < WS_COUNT(slots); i++)
        slots[i] = i * WS_WARP_SIZE;
    memcpy(rows, sources, work->row_count * sizeof(row));
    op.src = slots;
    op.src_count = work->row_count;
    op.dst = slots + MOST_SOURCES;
    op.offsets[0] = 0;
    op.offsets[1] = work->argument;
    core->timed = false;
    core->serves_cluster = true;
    work->run(&exec, &op, work->lanes);
    core->serves_cluster = false;
    core->timed = was_timed;
    if (core->fault.op == &op) {
        core->fault.op = work->op;
        core->fault.warp = sent->sender;
        return;
    }
    for (unsigned i = 0; op.form.opcode <= WS_OP_ATOM && i < op.dst_count; i++)
        ws_write_row(sent->sender->registers + work->op->dst[i], rows[MOST_SOURCES + i],
                     work->lanes);
}

void ws_cluster_deliver(ws_core *cores, uint32_t sm)
{
    ws_outbox *outbox = &cores[sm].outbox;
    members all = { 0 };
    letter sent;

    for (uint32_t at = 0; at < outbox->count; at += 1 + sent.work.row_count) {
        memcpy(&sent, outbox->rows[at], sizeof sent);
        if (!all.grid || sent.grid != all.grid || sent.cluster != all.cluster)
            all = members_of(cores, sm, sent.grid, sent.cluster);
        if (all.ctas[sent.work.rank])
            carry_out(&sent, (const row *)outbox->rows + at + 1, all.cores[sent.work.rank],
                      all.ctas[sent.work.rank]);
        else if (sent.work.op->dst_count && sent.work.op->form.opcode <= WS_OP_ATOM)
            ws_trap(&(ws_exec){ .warp = sent.sender, .core = &cores[sm] }, sent.work.op,
                    __builtin_ctz(sent.work.lanes),
                    _("it reads the shared memory of a CTA that has ended"));
    }
    outbox->count = 0;
}

/* Warps that have exited count as arrived. */
static uint32_t phases_complete(const members *all)
{
    uint32_t least = UINT32_MAX;

    for (unsigned rank = 0; rank < WS_MAX_CLUSTER_CTAS; rank++)
        WS_EACH_BIT (slot, all->ctas[rank] ? all->ctas[rank]->live_warps : 0)
            least = ws_min(least, all->cores[rank]->warps[slot].cluster_arrivals);
    return least;
}

void ws_cluster_settle(ws_core *cores, uint32_t sm)
{
    ws_core *core = &cores[sm];

    WS_EACH_BIT (place, core->clustered) {
        ws_cta *cta = &core->ctas[place];

        if (!cta->awaits_cluster)
            continue;

        members all = members_of(cores, sm, cta->grid, cta->cluster);

        cta->cluster_phases = phases_complete(&all);
        cta->completed_at = 0;
        for (unsigned rank = 0; rank < WS_MAX_CLUSTER_CTAS; rank++)
            if (all.ctas[rank])
                cta->completed_at = ws_max(cta->completed_at, all.ctas[rank]->arrived_at);
        cta->awaits_cluster = false;
        WS_EACH_BIT (slot, cta->live_warps)
            cta->awaits_cluster |= core->warps[slot].cluster_arrivals > cta->cluster_phases;
        ws_barrier_release_cluster(core, cta);
    }
}

static bool place_in(sm_range gpc, uint8_t *rooms, uint32_t size, uint16_t *sms)
{
    uint32_t room = 0;

    for (uint32_t sm = gpc.first; sm < gpc.end; sm++)
        room += rooms[sm];
    for (uint32_t rank = 0; room >= size && rank < size; rank++) {
        uint32_t emptiest = gpc.first;

        for (uint32_t sm = gpc.first; sm < gpc.end; sm++)
            emptiest = rooms[sm] > rooms[emptiest] ? sm : emptiest;
        rooms[emptiest]--;
        sms[rank] = emptiest;
    }
    return room >= size;
}

bool ws_cluster_place(const ws_gpu *gpu, uint8_t *rooms, uint32_t size, uint32_t *turn,
                      uint16_t sms[WS_MAX_CLUSTER_CTAS])
{
    for (uint32_t tries = ws_min(gpu->gpc_count, gpu->sm_count); tries; tries--) {
        sm_range gpc = gpc_around(gpu, *turn % gpu->sm_count);

        *turn = gpc.end;
        gpc.first = ws_max(gpc.first, ws_first_sm_for_clusters(gpu, size));
        if (place_in(gpc, rooms, size, sms))
            return true;
    }
    return false;
}
