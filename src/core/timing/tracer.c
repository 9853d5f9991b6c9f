#include "core/timing/tracer.h"

#include <stdlib.h>

#include "core/base/span.h"
#include "core/timing/crossbar.h"

struct ws_tracer {
    uint64_t cycle; /* all before it are traced */
    ws_mailbox spans;
    uint32_t latest[WS_TRACED_SLOTS]; /* each slot's span that may still grow, counted from 1 */
    uint32_t lanes[WS_MAX_SM_WARPS];  /* of each slot's instruction */
};

ws_tracer *ws_tracer_create(uint64_t cycle)
{
    ws_tracer *tracer = calloc(1, sizeof *tracer);

    if (tracer)
        tracer->cycle = cycle;
    return tracer;
}

void ws_tracer_free(ws_tracer *tracer)
{
    if (tracer)
        free(tracer->spans.items);
    free(tracer);
}

/* A host that is out of memory loses the span, which changes no result. */
static void keep_span(ws_tracer *tracer, ws_warp_span span, uint64_t end)
{
    ws_mailbox *spans = &tracer->spans;
    uint32_t *latest = &tracer->latest[span.slot];

    span.start = tracer->cycle;
    span.cycles = ws_min(end - tracer->cycle, UINT32_MAX);
    if (*latest && ws_span_absorb((ws_warp_span *)spans->items + *latest - 1, &span))
        return;
    if (spans->count == spans->room && !ws_mailbox_reserve(spans, spans->count + 1, sizeof span))
        return;
    ((ws_warp_span *)spans->items)[spans->count++] = span;
    *latest = spans->count;
}

static void add_span(ws_tracer *tracer, const ws_sm *sm, unsigned slot, ws_warp_state state,
                     const ws_timed_op *op, uint64_t end)
{
    keep_span(tracer,
              (ws_warp_span){ .ptx_line = op->op->origin->line,
                              .lanes = tracer->lanes[slot],
                              .slot = slot,
                              .state = state,
                              .grid = sm->warps[slot].tenant->grid->id },
              end);
}

/* Of launches that share the SM, the newest that has used the unit gets the span. */
static void add_work(ws_tracer *tracer, const ws_sm *sm, unsigned slot, uint64_t end)
{
    for (const ws_tenant *tenant = sm->tenants; tenant && end > tracer->cycle;
         tenant = tenant->next) {
        if (tenant->unretired && (slot == WS_COPY_SLOT ? tenant->l1.stats->bulk_copies
                                                       : tenant->l1.stats->tensor_operations)) {
            keep_span(tracer, (ws_warp_span){ .slot = slot, .grid = tenant->grid->id }, end);
            return;
        }
    }
}

static void add_units(ws_tracer *tracer, const ws_sm *sm, uint64_t end)
{
    add_work(tracer, sm, WS_COPY_SLOT,
             sm->copier.under_way ? end : ws_min(sm->copier.counted_until, end));
    for (unsigned i = 0; i < sm->gpu->sm_subcores; i++) {
        const ws_subcore *subcore = &sm->subcores[i];

        add_work(tracer, sm, WS_FIRST_TENSOR_SLOT + i,
                 ws_min(ws_max(ws_product_end(&sm->products[i], 0),
                               subcore->units[WS_UNIT_TENSOR].free_at),
                        end));
    }
}

/* A warp at a barrier has no running lanes, and one with fillers has already moved on. */
static void note_lanes(ws_tracer *tracer, const ws_sm *sm, unsigned slot)
{
    const ws_warp *warp = &sm->core->warps[slot];

    if (warp->active && !sm->warps[slot].fillers)
        tracer->lanes[slot] = warp->active;
    else if (!tracer->lanes[slot])
        tracer->lanes[slot] = warp->live;
}

static void add_wait(ws_tracer *tracer, const ws_sm *sm, unsigned slot, uint64_t end)
{
    note_lanes(tracer, sm, slot);
    add_span(tracer, sm, slot, ws_sm_warp_state(sm, slot, end), sm->warps[slot].next, end);
}

void ws_tracer_rest_until(ws_tracer *tracer, const ws_sm *sm, uint64_t cycle)
{
    if (cycle <= tracer->cycle)
        return;
    WS_EACH_BIT (slot, sm->unretired)
        add_wait(tracer, sm, slot, cycle);
    add_units(tracer, sm, cycle);
    tracer->cycle = cycle;
}

static void trace_cycle(ws_tracer *tracer, ws_sm *sm)
{
    const ws_timed_op *issuing[WS_MAX_SM_WARPS];
    uint64_t before = sm->unretired, end = tracer->cycle + 1;

    WS_EACH_BIT (slot, before) {
        const ws_timed_warp *warp = &sm->warps[slot];

        note_lanes(tracer, sm, slot);
        issuing[slot] = warp->fillers ? warp->next : &warp->tenant->ops[sm->core->warps[slot].pc];
    }
    ws_sm_run_until(sm, end);
    WS_EACH_BIT (slot, before | sm->unretired) {
        const ws_timed_warp *warp = &sm->warps[slot];

        if (warp->since == end)
            add_span(tracer, sm, slot, WS_STATE_ISSUE,
                     before & ws_bit(slot) ? issuing[slot]
                                           : &warp->tenant->ops[warp->tenant->grid->program->entry],
                     end);
        else if (sm->unretired & ws_bit(slot))
            add_wait(tracer, sm, slot, end);
    }
    add_units(tracer, sm, end);
    tracer->cycle = end;
}

void ws_tracer_run_until(ws_tracer *tracer, ws_sm *sm, uint64_t cycle)
{
    while (tracer->cycle < cycle)
        trace_cycle(tracer, sm);
}

const ws_warp_span *ws_tracer_take(ws_tracer *tracer, size_t *count)
{
    *count = tracer->spans.count;
    tracer->spans.count = 0;
    memset(tracer->latest, 0, sizeof tracer->latest);
    return tracer->spans.items;
}
