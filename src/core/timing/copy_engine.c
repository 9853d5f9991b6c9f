#include "core/timing/copy_engine.h"

#include <stdlib.h>

typedef struct {
    uint32_t next, ticket;
    ws_line_use use;
    uint32_t ticks;
    bool is_last;
} unsent_line;

void ws_copy_engine_init(ws_copy_engine *engine, ws_l1 *l1)
{
    engine->l1 = l1;
    engine->lines.size = sizeof(unsent_line);
    engine->landings.size = sizeof(ws_landing);
    engine->next_landing = WS_NEVER;
}

void ws_copy_engine_destroy(ws_copy_engine *engine)
{
    free(engine->lines.items);
    free(engine->landings.items);
}

static void append(const ws_slab *slab, ws_chain *chain, uint32_t item)
{
    *(chain->first ? (uint32_t *)ws_slab_at(slab, chain->last) : &chain->first) = item;
    chain->last = item;
}

static ws_landing *landing_at(const ws_copy_engine *engine, uint32_t item)
{
    return ws_slab_at(&engine->landings, item);
}

/* Reports are made in the order in which their copies were complete. */
static void let_land(ws_copy_engine *engine, uint32_t first, uint64_t due)
{
    for (uint32_t item = first; item; item = landing_at(engine, item)->next) {
        landing_at(engine, item)->due = due;
        append(&engine->landings, &engine->landing, item);
        engine->next_landing = landing_at(engine, engine->landing.first)->due;
    }
}

static uint32_t keep_reports(ws_copy_engine *engine, const ws_op *op, const ws_footprint *footprint,
                             unsigned warp)
{
    uint32_t first = 0;

    for (uint32_t i = footprint->report_count; i-- > 0;) {
        uint32_t item = ws_slab_take(&engine->landings);

        *landing_at(engine, item) = (ws_landing){ first, warp, 0, op, footprint->reports[i] };
        first = item;
    }
    engine->warps[warp].unfinished += footprint->report_count;
    return first;
}

/* A store goes no faster than the port takes it. */
static uint64_t ticks_of_line(const ws_l1 *l1, const ws_timed_op *op, ws_line_use use)
{
    uint64_t ticks = ws_ticks_of(WS_LINE_BYTES / l1->gpu->copy_bytes);

    return op->action == WS_ACTION_LOAD
               ? ticks
               : ws_max(ticks, ws_sector_count(use.sectors) * l1->out_ticks);
}

static void queue_lines(ws_copy_engine *engine, const ws_timed_op *op,
                        const ws_footprint *footprint, uint32_t ticket)
{
    uint64_t least = (uint64_t)engine->l1->gpu->copy_interval * WS_TICKS / footprint->line_count;

    for (uint32_t i = 0; i < footprint->line_count; i++) {
        uint32_t item = ws_slab_take(&engine->lines);
        ws_line_use use = footprint->lines[i];

        *(unsent_line *)ws_slab_at(&engine->lines, item) =
            (unsent_line){ 0, ticket, use, ws_max(least, ticks_of_line(engine->l1, op, use)),
                           i + 1 == footprint->line_count };
        append(&engine->lines, &engine->unsent, item);
    }
}

static void count_until(ws_copy_engine *engine, ws_stats *stats, uint64_t due)
{
    due = ws_max(due, engine->counted_until);
    stats->copy_busy_cycles += due - engine->counted_until;
    engine->counted_until = due;
}

/* For one that needs nothing of global memory. */
static void copy_on_chip(ws_copy_engine *engine, ws_stats *stats, const ws_footprint *footprint,
                         uint32_t reports, uint64_t now)
{
    const ws_gpu *gpu = engine->l1->gpu;
    double rate = footprint->remote_bytes ? gpu->cluster_bytes : gpu->copy_bytes;

    ws_reserve(
        &engine->free_at, now,
        ws_max((uint64_t)gpu->copy_interval * WS_TICKS, ws_ticks_of(footprint->bulk_bytes / rate)));

    uint64_t due = engine->free_at / WS_TICKS + gpu->copy_latency;

    let_land(engine, reports, due);
    count_until(engine, stats, due);
}

void ws_copy_engine_add(ws_copy_engine *engine, ws_l1_account *account, const ws_timed_op *op,
                        const ws_footprint *footprint, unsigned warp, uint64_t now)
{
    ws_l1 *l1 = engine->l1;
    ws_warp_copies *copies = &engine->warps[warp];
    uint8_t group = copies->group % WS_ASYNC_GROUPS;

    if (!ws_slab_reserve(&engine->lines, footprint->line_count) ||
        !ws_slab_reserve(&engine->landings, footprint->report_count) ||
        !ws_slab_reserve(&l1->tickets, 1)) {
        l1->post->out_of_memory = true;
        return;
    }

    uint32_t reports = keep_reports(engine, op->op, footprint, warp);

    if (!engine->under_way)
        engine->counted_until = ws_max(engine->counted_until, now);
    if (!footprint->line_count) {
        copy_on_chip(engine, account->stats, footprint, reports, now);
        return;
    }

    uint32_t ticket = ws_slab_take(&l1->tickets);

    *ws_l1_ticket(l1, ticket) = (ws_ticket){ .missing = footprint->line_count,
                                             .op = op,
                                             .account = account,
                                             .reports = reports,
                                             .warp = warp,
                                             .group = group };
    queue_lines(engine, op, footprint, ticket);
    engine->under_way++;
    copies->unfinished++;
    copies->unread[group] += op->action != WS_ACTION_LOAD;
}

uint64_t ws_copy_engine_feed(ws_copy_engine *engine, uint64_t now)
{
    ws_l1 *l1 = engine->l1;
    uint64_t warps = 0;

    while (engine->unsent.first && l1->copied_lines < l1->gpu->copy_requests &&
           engine->free_at / WS_TICKS < l1->window.end) {
        unsent_line line = *(unsent_line *)ws_slab_at(&engine->lines, engine->unsent.first);
        const ws_ticket ticket = *ws_l1_ticket(l1, line.ticket);
        ws_warp_copies *copies = &engine->warps[ticket.warp];

        ws_slab_give(&engine->lines, engine->unsent.first);
        engine->unsent.first = line.next;
        ws_l1_copy_line(l1, line.ticket, line.use, ws_reserve(&engine->free_at, now, line.ticks));
        if (!line.is_last)
            continue;
        copies->unfinished--;
        copies->unread[ticket.group] -= ticket.op->action != WS_ACTION_LOAD;
        if (ticket.op->action != WS_ACTION_LOAD)
            copies->read_at = engine->free_at / WS_TICKS + l1->gpu->copy_store_latency;
        warps |= UINT64_C(1) << ticket.warp;
    }
    return warps;
}

void ws_copy_engine_complete(ws_copy_engine *engine, const ws_ticket *ticket, uint64_t now)
{
    uint64_t due = ticket->ready + engine->l1->gpu->copy_latency;

    let_land(engine, ticket->reports, due);
    engine->under_way--;
    count_until(engine, ticket->account->stats, ws_max(due, now));
}

ws_landing ws_copy_engine_land(ws_copy_engine *engine)
{
    ws_landing landed = *landing_at(engine, engine->landing.first);

    ws_slab_give(&engine->landings, engine->landing.first);
    engine->landing.first = landed.next;
    engine->next_landing = landed.next ? landing_at(engine, landed.next)->due : WS_NEVER;
    engine->warps[landed.warp].unfinished--;
    return landed;
}
