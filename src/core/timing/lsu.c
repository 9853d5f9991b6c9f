/* The load/store, constant and texture units. Each works through its instructions in order, behind
 * a queue. */
#include "core/timing/warp_time.h"

enum { CONSTANT_LINE_BYTES = 64, CONSTANT_BLOCK_BYTES = 1024 };

/* A swap reads, compares and writes, which holds the banks for this many eighths of a cycle. */
enum { SWAP_EIGHTHS = 19, SWAP_INSTRUCTIONS = 5 /* of a round */ };

/* Further rounds would only cost the host time: the warp waits in any case. */
enum { MOST_ROUNDS = 64 };

/* Counts for the launch and for the instruction's line. */
#define COUNT(warp, op, key, amount) \
    (ws_stats_of(warp)->key += (amount), ws_line_of(warp, op)->key += (amount))

static ws_port *shared_port(ws_sm *sm, unsigned port)
{
    return &sm->shared_ports[port - WS_FIRST_SM_PORT];
}

/* When a queue that is worked off at `free_at` has room again. */
static uint64_t room_at(const ws_sm *sm, uint64_t free_at)
{
    return ws_max(free_at, sm->gpu->sm_memory_queue) - sm->gpu->sm_memory_queue;
}

static uint64_t room_in(const ws_sm *sm, const ws_unit_queue *queue)
{
    return ws_min(room_at(sm, queue->free_at), queue->ends[queue->oldest]);
}

/* Gives the cycle at which the unit starts on it. */
static uint64_t enqueue(const ws_sm *sm, ws_unit_queue *queue, uint64_t now, uint64_t cycles)
{
    uint64_t start = ws_max(queue->free_at, now);

    queue->ends[queue->oldest] = queue->free_at = start + cycles;
    queue->oldest = queue->oldest + 1 < sm->gpu->sm_memory_slots ? queue->oldest + 1 : 0;
    return start;
}

void ws_update_memory_ports(ws_sm *sm, uint64_t cycle)
{
    uint64_t room = room_in(sm, &sm->lsu), stores = ws_max(room, ws_l1_room_at(&sm->l1));
    uint64_t mshrs = ws_l1_has_mshr(&sm->l1) ? 0 : WS_NEVER;

    ws_port_close(shared_port(sm, WS_UNIT_LSU), cycle, room);
    ws_port_close(shared_port(sm, WS_PORT_STORE), cycle, stores);
    ws_port_close(shared_port(sm, WS_PORT_LOAD), cycle, ws_max(stores, mshrs));
    ws_port_close(&sm->mshrs, cycle, mshrs);
}

static uint64_t occupy_lsu(ws_sm *sm, const ws_timed_warp *warp, uint64_t now, uint64_t cycles)
{
    ws_stats_of(warp)->lsu_busy_cycles += cycles;
    return enqueue(sm, &sm->lsu, now, cycles);
}

ws_due ws_issue_shuffle(ws_sm *sm, unsigned slot, const ws_timed_op *op, uint64_t now)
{
    uint64_t start = occupy_lsu(sm, &sm->warps[slot], now, op->interval);

    ws_write_results(&sm->warps[slot], op, ws_due_at(start + op->latency, WS_STATE_SHARED));
    ws_update_memory_ports(sm, now);
    return ws_due_at(now + 1, WS_STATE_SHARED);
}

static ws_due read_constants(ws_sm *sm, ws_stats *stats, const ws_footprint *footprint,
                             uint64_t now)
{
    const ws_gpu *gpu = sm->gpu;
    uint64_t cycles = ws_max(footprint->constant_count, 1) * gpu->constant_address_cycles;
    uint64_t at = enqueue(sm, &sm->constant_unit, now, cycles), ready = at;

    for (uint32_t i = 0; i < footprint->constant_count; i++, at += gpu->constant_interval) {
        uint32_t address = footprint->constants[i];
        uint64_t block = ws_bit(address / CONSTANT_BLOCK_BYTES % 64);
        uint64_t fetched = at + gpu->constant_miss_latency +
                           (sm->constant_blocks & block ? 0 : gpu->constant_fill_latency);

        sm->constant_blocks |= block;
        fetched = ws_direct_cache_read(&sm->constants, address / CONSTANT_LINE_BYTES, fetched,
                                       &stats->constant_misses);
        ready = ws_max(ready, ws_max(at, fetched));
    }
    stats->constant_requests += footprint->constant_count;
    stats->constant_busy_cycles += cycles;
    ws_port_close(shared_port(sm, WS_UNIT_CONSTANT), now, room_in(sm, &sm->constant_unit));
    return ws_due_at(ready + gpu->constant_latency, WS_STATE_SHARED);
}

/* A swap undoes the round of every other lane that is after its word, so they all take turns. Gives
 * the end of the last turn. */
static uint64_t take_turns(ws_sm *sm, const ws_warp *warp, uint64_t now)
{
    const ws_footprint *footprint = &sm->core->footprint;
    uint64_t cta = warp->cta - sm->core->ctas, end = now;

    WS_EACH_BIT (lane, footprint->swapping) {
        uint64_t word = footprint->swapped[lane] | cta << 32;
        __auto_type held =
            &sm->swaps[(word * UINT64_C(0x9e3779b97f4a7c15) >> 32) % WS_SWAPPED_WORDS];

        held->until =
            ws_max(held->word == word ? held->until : 0, now) + sm->gpu->shared_swap_cycles;
        held->word = word;
        end = ws_max(end, held->until);
    }
    return end;
}

/* An atomic that the banks cannot do is a loop, in each round of which the lanes that are left read
 * their words and one lane of each bank swaps. The instructions of the later rounds are issued at
 * the end; this gives the cycle of the first of them. */
static uint64_t loop_of_swaps(ws_sm *sm, ws_timed_warp *warp, const ws_timed_op *op, uint64_t now)
{
    const ws_footprint *footprint = &sm->core->footprint;
    const ws_warp *lanes = &sm->core->warps[warp - sm->warps];
    uint64_t round = 2 * (uint64_t)sm->gpu->shared_swap_cycles,
             turns_end = take_turns(sm, lanes, now);
    uint64_t least = footprint->wavefronts, words = footprint->bank_words;
    uint64_t cycles = ws_div_up(least * (SWAP_EIGHTHS + 4 * (words + 1)) - 4, 8);
    uint64_t start = occupy_lsu(sm, warp, now, cycles);
    uint64_t end = ws_max(
        turns_end, start + ws_max(cycles, least * round + (least - 1) * sm->gpu->sm_split_latency));
    uint32_t later =
        (ws_max(least, ws_min((turns_end - now) / round, MOST_ROUNDS)) - 1) * SWAP_INSTRUCTIONS;

    /* Half of the lanes are left in a round, on average. */
    ws_add_detour(warp, op, later, ws_div_up(lanes->active_count, 2));
    return ws_max(end - ws_min(later, end), now + 1);
}

/* A loop of swaps raises `*onward`, the cycle at which the warp may go on. */
static ws_due pass_banks(ws_sm *sm, ws_timed_warp *warp, const ws_timed_op *op, uint64_t now,
                         ws_due *onward)
{
    const ws_footprint *footprint = &sm->core->footprint;
    const ws_gpu *gpu = sm->gpu;
    uint64_t wavefronts = footprint->wavefronts;
    bool is_atomic = op->action == WS_ACTION_ATOMIC;

    COUNT(warp, op, shared_requests, 1);
    COUNT(warp, op, shared_atomic_requests, is_atomic);
    COUNT(warp, op, shared_wavefronts, wavefronts);
    COUNT(warp, op, shared_bank_conflicts, wavefronts - footprint->least_wavefronts);
    if (WS_UNLIKELY(op->op->swaps))
        return *onward = ws_due_at(loop_of_swaps(sm, warp, op, now), WS_STATE_SHARED);
    return ws_due_at(occupy_lsu(sm, warp, now, wavefronts) + gpu->shared_latency +
                         (wavefronts - 1) * gpu->shared_conflict_latency +
                         (is_atomic ? gpu->shared_atomic_latency : 0),
                     WS_STATE_SHARED);
}

/* What is loaded arrives between windows, so it cannot be used before this one has ended. */
static ws_due reach_cluster(ws_sm *sm, const ws_timed_warp *warp, const ws_op *op, uint64_t now)
{
    uint32_t bytes = sm->core->footprint.remote_bytes;
    uint64_t cycles = ws_div_up(ws_ticks_of(bytes / sm->gpu->cluster_bytes), WS_TICKS);
    uint64_t end = occupy_lsu(sm, warp, now, cycles) + cycles;

    ws_stats_of(warp)->cluster_bytes += bytes;
    /* An arrival elsewhere has no result to wait for. */
    if (op->form.opcode > WS_OP_ATOM)
        return ws_due_at(end, WS_STATE_SHARED);
    return ws_due_at(ws_max(end + sm->gpu->cluster_latency, sm->window.end), WS_STATE_SHARED);
}

static void count_request(const ws_timed_warp *warp, const ws_timed_op *op,
                          const ws_footprint *footprint)
{
    if (!footprint->global_sectors) {
        COUNT(warp, op, local_requests, 1);
        return;
    }
    COUNT(warp, op, global_requests, 1);
    COUNT(warp, op, global_sectors, footprint->global_sectors);
    COUNT(warp, op, global_excess_sectors,
          footprint->global_sectors - ws_min(footprint->global_sectors,
                                             ws_div_up(footprint->global_bytes, WS_SECTOR_BYTES)));
    if (op->action == WS_ACTION_LOAD)
        ws_stats_of(warp)->global_load_requests++;
    else if (op->action == WS_ACTION_STORE)
        COUNT(warp, op, global_store_requests, 1);
    else
        COUNT(warp, op, global_atomic_requests, 1);
}

static bool is_async_copy(const ws_timed_op *op)
{
    return op->op->form.opcode == WS_OP_CP_ASYNC;
}

/* A warp's misses come back in order, and its lookups wait for them even if they hit. */
static uint32_t keep_in_order(ws_sm *sm, unsigned slot, const ws_timed_op *op, uint32_t number)
{
    ws_timed_warp *warp = &sm->warps[slot];

    if (!number && op->texture_lanes && op->write_count && warp->last_ticket &&
        !sm->l1.post->out_of_memory) {
        number = ws_slab_take(&sm->l1.tickets);
        *ws_l1_ticket(&sm->l1, number) = (ws_ticket){ .op = op, .warp = slot };
    }
    if (number && warp->last_ticket) {
        ws_l1_ticket(&sm->l1, warp->last_ticket)->follower = number;
        ws_l1_ticket(&sm->l1, number)->missing++;
    }
    return number;
}

/* `others` is when the lanes that went elsewhere are done. */
WS_INLINE ws_due pass_l1(ws_sm *sm, unsigned slot, const ws_timed_op *op, uint64_t now,
                         ws_due others)
{
    const ws_footprint *footprint = &sm->core->footprint;
    ws_timed_warp *warp = &sm->warps[slot];
    /* A copy that L1 does not keep needs only its tags. */
    uint32_t cycles = op->bypasses_l1 && is_async_copy(op)
                          ? ws_div_up(footprint->line_count, sm->gpu->l1_tags)
                          : ws_l1_cycles(&sm->l1, footprint);
    uint64_t start = occupy_lsu(sm, warp, now, cycles);
    uint64_t ready = ws_max(start + cycles - 1 + sm->gpu->l1_latency, others >> 4);
    uint32_t number = ws_l1_access(&sm->l1, &warp->tenant->l1, op, footprint, slot, start);

    number = keep_in_order(sm, slot, op, number);
    if (op->acquires || is_async_copy(op))
        warp->loaded = ws_max(warp->loaded, ready);
    if (!number)
        return ws_due_at(ready, WS_STATE_MEMORY);

    ws_ticket *ticket = ws_l1_ticket(&sm->l1, number);

    ticket->ready = ready;
    warp->loads++;
    warp->last_ticket = number;
    if (is_async_copy(op)) {
        ticket->group = warp->group % WS_ASYNC_GROUPS;
        warp->copies[ticket->group]++;
    }
    return ws_due_at(WS_NEVER, WS_STATE_MEMORY);
}

/* The texels of a lookup were gathered one after another, and most share their lines. */
static uint32_t merge_lines(ws_footprint *footprint)
{
    ws_line_use *lines = footprint->lines;
    uint32_t count = 0, sectors = 0;

    for (uint32_t i = 0; i < footprint->line_count; i++) {
        uint32_t same = 0;

        while (same < count && lines[same].line != lines[i].line)
            same++;
        if (same == count) {
            lines[count++] = lines[i];
            continue;
        }
        lines[same].updates += lines[i].updates;
        lines[same].sectors |= lines[i].sectors;
        lines[same].words |= lines[i].words;
    }
    footprint->line_count = count;
    for (uint32_t i = 0; i < count; i++)
        sectors += ws_sector_count(lines[i].sectors);
    return sectors;
}

/* The texture unit shares L1 with the load/store unit. A warp waits while the unit's queue is full.
 */
static ws_due issue_texturing(ws_sm *sm, unsigned slot, const ws_timed_op *op, uint64_t now)
{
    ws_footprint *footprint = &sm->core->footprint;
    ws_stats *stats = ws_stats_of(&sm->warps[slot]);
    ws_opcode opcode = op->op->form.opcode;
    uint64_t cycles = ws_div_up(UINT64_C(4) * footprint->texture_quads, op->texture_lanes);

    ws_tenant *tenant = sm->warps[slot].tenant;

    /* A launch's first lookup waits for the texture's description, as it did for its code. */
    sm->texture_free_at = ws_max(sm->texture_free_at, now) + cycles +
                          (tenant->has_textured ? 0 : tenant->program->start_latency);
    tenant->has_textured = true;
    stats->texture_busy_cycles += cycles;
    stats->texture_requests += opcode <= WS_OP_TLD4;
    stats->surface_requests += opcode >= WS_OP_SULD;
    stats->texture_sectors += merge_lines(footprint);

    /* The passes are made twice, one stage after the other: to find texels, and to give values. */
    ws_due result = ws_due_at(sm->texture_free_at + cycles + sm->gpu->l1_latency, WS_STATE_MEMORY);

    if (footprint->line_count)
        result = pass_l1(sm, slot, op, now, result);
    if (result >> 4 != WS_NEVER)
        result = ws_due_at((result >> 4) + op->latency, WS_STATE_MEMORY);
    ws_write_results(&sm->warps[slot], op, result);
    ws_update_memory_ports(sm, now);
    return ws_due_at(ws_max(now + 1, room_at(sm, sm->texture_free_at)), WS_STATE_MEMORY_QUEUE);
}

ws_due ws_issue_memory(ws_sm *sm, unsigned slot, const ws_timed_op *op, uint64_t now)
{
    ws_footprint *footprint = &sm->core->footprint;
    ws_timed_warp *warp = &sm->warps[slot];
    ws_due result = ws_due_at(now + 1, WS_STATE_SHARED);
    ws_due onward = ws_due_at(now + 1, WS_STATE_MEMORY_QUEUE);

    if (WS_UNLIKELY(op->texture_lanes))
        return issue_texturing(sm, slot, op, now);
    if (footprint->constant_count || op->port == WS_UNIT_CONSTANT)
        result = read_constants(sm, ws_stats_of(warp), footprint, now);
    if (footprint->wavefronts)
        result = ws_max(result, pass_banks(sm, warp, op, now, &onward));
    if (WS_UNLIKELY(footprint->remote_bytes))
        result = ws_max(result, reach_cluster(sm, warp, op->op, now));
    if (footprint->line_count) {
        count_request(warp, op, footprint);
        result = pass_l1(sm, slot, op, now, result);
    }
    /* An access whose guard passes no lane goes through the unit all the same. */
    if (!footprint->constant_count && !footprint->wavefronts && !footprint->line_count &&
        !footprint->remote_bytes && op->port != WS_UNIT_CONSTANT)
        result = ws_due_at(occupy_lsu(sm, warp, now, 1) + sm->gpu->shared_latency, WS_STATE_SHARED);
    if (op->acquires && footprint->line_count) {
        warp->hold = WS_HOLD_LOADS;
        ws_cache_clear(&sm->l1.cache);
    }
    ws_write_results(warp, op, result);
    ws_update_memory_ports(sm, now);
    return onward;
}

static void complete_load(ws_timed_warp *warp, const ws_ticket *ticket)
{
    ws_write_results(warp, ticket->op,
                     ws_due_at(ticket->ready + ticket->op->latency, WS_STATE_MEMORY));
    warp->loaded = ws_max(warp->loaded, ticket->ready);
    warp->loads--;
    if (!ticket->op->write_count && is_async_copy(ticket->op))
        warp->copies[ticket->group]--;
}

uint64_t ws_complete_loads(ws_sm *sm, uint64_t now)
{
    ws_l1 *l1 = &sm->l1;
    uint64_t warps = 0;

    while (l1->complete) {
        uint32_t number = l1->complete;
        const ws_ticket *ticket = ws_l1_ticket(l1, number);

        if (WS_UNLIKELY(ticket->account)) {
            ws_copy_engine_complete(&sm->copier, ticket, now);
            sm->next_call = ws_min(sm->next_call, sm->copier.next_landing);
        } else {
            complete_load(&sm->warps[ticket->warp], ticket);
        }
        warps |= ws_bit(ticket->warp);
        l1->complete = ticket->next;
        if (ticket->follower)
            ws_l1_answer(l1, ticket->follower, ticket->ready);
        else if (sm->warps[ticket->warp].last_ticket == number)
            sm->warps[ticket->warp].last_ticket = 0;
        ws_slab_give(&l1->tickets, number);
    }
    return warps;
}
