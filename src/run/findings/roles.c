/* Tells what the warps of a kernel with bulk copies or wgmma do by design from what holds it up. */
#include "run/findings/inquiry.h"
#include "run/text_index.h"

/* Warps that wait for bulk copies for this share of their own time depend on those. */
#define MUCH 0.2

typedef enum {
    NEITHER,
    FILLS_STAGE,
    USES_STAGE,
    MULTIPLIES,
    AWAITS_PRODUCTS,
    AWAITS_STORES
} stage_work;

static stage_work work_at(const ws_lines *lines, ws_text_index *index, const ws_line_row *row)
{
    static const struct {
        const char *prefix;
        stage_work work;
    } kinds[] = {
        { "cp.async.bulk.wait_group", AWAITS_STORES },
        { "cp.async", FILLS_STAGE },
        { "wgmma.mma_async", MULTIPLIES },
        { "wgmma.wait_group", AWAITS_PRODUCTS },
        { "ldmatrix", USES_STAGE },
        { "ld.shared", USES_STAGE },
    };
    g_autofree char *text = ws_text_line_compact(index, lines->module->text, row->ptx_line);
    const char *opcode = row->stats.executions ? ws_cut_opcode(text) : NULL;

    /* A copy to global memory drains a stage. */
    if (opcode && strstr(opcode, ".bulk_group"))
        return USES_STAGE;
    for (size_t i = 0; opcode && i < WS_COUNT(kinds); i++)
        if (g_str_has_prefix(opcode, kinds[i].prefix))
            return kinds[i].work;
    return NEITHER;
}

/* The table of lines may be the sum of several launches, of which this one has `share`. */
typedef struct {
    ws_inquiry *q;
    ws_stats *stats;
    double share;
} ledger;

/* Gives the launch's part of the cycles. */
static uint64_t take_cycles(const ledger *books, ws_line_stats *line, ws_warp_state state)
{
    uint64_t own = ws_min((uint64_t)(books->share * (double)line->state_cycles[state]),
                          books->stats->state_cycles[state]);

    books->stats->state_cycles[state] -= own;
    line->state_cycles[state] = 0;
    return own;
}

static void strike_out(const ledger *books, ws_line_stats *line, ws_warp_state state)
{
    books->q->lines.cycles -= line->state_cycles[state];
    books->stats->warp_cycles -= take_cycles(books, line, state);
}

/* A full queue is a wait for products too. Only after the last of them is a tensor core idle. */
static void weigh_products(const ledger *books, ws_line_stats *line, stage_work work)
{
    uint64_t exposed =
        work == AWAITS_PRODUCTS ? line->executions * books->q->gpu->wgmma_latency : 0;
    uint64_t *waited = &line->state_cycles[WS_STATE_TENSOR];

    *waited += line->state_cycles[WS_STATE_UNIT_BUSY];
    books->stats->state_cycles[WS_STATE_TENSOR] += take_cycles(books, line, WS_STATE_UNIT_BUSY);
    books->q->useful_waits += books->share * (double)(*waited - ws_min(exposed, *waited));
}

static void fill_lanes(const ledger *books, ws_line_stats *line)
{
    uint64_t idle = line->warp_instructions * (WS_WARP_SIZE - 1);

    line->thread_instructions += idle;
    books->stats->thread_instructions += (uint64_t)(books->share * (double)idle);
}

/* Where all warps wait, and one of them then asks for the next stage, they are consumers. */
static bool is_one_warps(const ledger *books, const ws_line_stats *line)
{
    double waited = books->share * (double)line->state_cycles[WS_STATE_MBARRIER];

    return books->q->launch->occupancy.warps_per_cta > 1 &&
           waited <=
               (double)books->stats->sm_active_cycles_sum * books->q->launch->occupancy.ctas_per_sm;
}

/* A warp that has no part to play spends most of its CTA's time at one barrier. */
static bool holds_unused_warps(const ws_stats *stats, const ws_line_stats *line)
{
    return stats->ctas && ws_ratio(line->state_cycles[WS_STATE_BARRIER], line->executions) >
                              0.5 * ws_ratio(stats->cta_cycles, stats->ctas);
}

void ws_excuse_roles(ws_inquiry *q, ws_stats *stats)
{
    if (!ws_works_ahead(stats))
        return;

    const ledger books = { q, stats, ws_ratio(stats->warp_cycles, q->lines.cycles) };
    g_auto(ws_text_index) index = { 0 };
    stage_work next = NEITHER;
    double store_waits = 0;

    /* A wait at an mbarrier is a producer's if what follows it is a copy. */
    for (uint32_t i = q->lines.ptx.count; i-- > 0;) {
        ws_line_stats *line = &q->lines.ptx.items[i].stats;
        stage_work work = work_at(&q->lines, &index, &q->lines.ptx.items[i]);

        if (work == AWAITS_STORES)
            store_waits += books.share * (double)line->state_cycles[WS_STATE_MEMORY];
        else if (work != NEITHER)
            next = work;
        if (work == MULTIPLIES || work == AWAITS_PRODUCTS)
            weigh_products(&books, line, work);
        if (next == FILLS_STAGE && is_one_warps(&books, line))
            strike_out(&books, line, WS_STATE_MBARRIER);
        if (holds_unused_warps(stats, line))
            strike_out(&books, line, WS_STATE_BARRIER);
        if (stats->bulk_copies && line->thread_instructions == line->warp_instructions)
            fill_lanes(&books, line);
    }
    q->has_idle_roles = stats->warp_cycles < 0.99 * q->launch->stats.warp_cycles;
    q->is_pipelined = stats->state_cycles[WS_STATE_TENSOR] ||
                      stats->state_cycles[WS_STATE_MBARRIER] + store_waits >
                          MUCH * (stats->warp_cycles - stats->state_cycles[WS_STATE_BARRIER]);
}
