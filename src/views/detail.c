#include "views/detail.h"

#include <math.h>

#include "run/metrics.h"

/* A stage of a pipeline alone takes about a thousand. */
enum { WORKING_STRETCH_CYCLES = 1000, PIPELINE_STRETCH_CYCLES = 10000 };

/* How many of the samples lie before `cycle`. */
static uint32_t count_before(const ws_sample *samples, uint32_t count, uint64_t cycle)
{
    uint32_t low = 0, high = count;

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;

        if (samples[middle].cycle < cycle)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const ws_sample *first_from(const ws_sample *samples, uint32_t count, uint64_t cycle,
                                   ws_sample_kind kind)
{
    for (uint32_t i = count_before(samples, count, cycle); i < count; i++) {
        if (kind == WS_ANY_SAMPLE || !samples[i].within_window)
            return &samples[i];
    }
    return NULL;
}

static const ws_sample *last_before(const ws_sample *samples, uint32_t count, uint64_t cycle,
                                    ws_sample_kind kind)
{
    for (uint32_t i = count_before(samples, count, cycle); i-- > 0;) {
        if (kind == WS_ANY_SAMPLE || !samples[i].within_window)
            return &samples[i];
    }
    return NULL;
}

const ws_sample *ws_sample_from(const ws_recorded_launch *launch, uint64_t cycle,
                                ws_sample_kind kind)
{
    const ws_close_up *close_up = &launch->close_up;
    const ws_sample *own = first_from(launch->samples.items, launch->samples.count, cycle, kind);
    const ws_sample *fine =
        first_from(close_up->samples.items, close_up->samples.count, cycle, kind);

    return !own || (fine && fine->cycle < own->cycle) ? fine : own;
}

const ws_sample *ws_sample_before(const ws_recorded_launch *launch, uint64_t cycle,
                                  ws_sample_kind kind)
{
    const ws_close_up *close_up = &launch->close_up;
    const ws_sample *own = last_before(launch->samples.items, launch->samples.count, cycle, kind);
    const ws_sample *fine =
        last_before(close_up->samples.items, close_up->samples.count, cycle, kind);

    return !own || (fine && fine->cycle > own->cycle) ? fine : own;
}

ws_cta_rows ws_ctas_between(const ws_recorded_launch *launch, uint64_t start, uint64_t end)
{
    if (ws_close_up_covers(launch, start, end) && launch->close_up.ctas.count)
        return (ws_cta_rows){ launch->close_up.ctas.items, launch->close_up.ctas.count };
    return (ws_cta_rows){ launch->ctas.items, launch->ctas.count };
}

static const ws_cta_row *row_of(const ws_cta_row *rows, uint32_t count, uint64_t index)
{
    for (uint32_t i = 0; i < count; i++) {
        if (rows[i].index == index)
            return &rows[i];
    }
    return NULL;
}

/* A close-up's row comes second, since it may end before its CTA does. */
static const ws_cta_row *better_row(const ws_cta_row *own, const ws_cta_row *fine)
{
    return (own && own->count == 1) || !fine ? own : fine;
}

const ws_cta_row *ws_find_cta(const ws_recorded_launch *launch, uint64_t index)
{
    return better_row(row_of(launch->ctas.items, launch->ctas.count, index),
                      row_of(launch->close_up.ctas.items, launch->close_up.ctas.count, index));
}

static const ws_cta_row *row_at(const ws_cta_row *rows, uint32_t count, uint32_t sm, uint32_t slot,
                                uint64_t cycle)
{
    for (uint32_t i = count; i-- > 0;) {
        const ws_cta_row *row = &rows[i];

        if (row->sm == sm && row->warps >> slot & 1 && row->start <= cycle)
            return cycle < row->end ? row : NULL;
    }
    return NULL;
}

const ws_cta_row *ws_cta_at(const ws_recorded_launch *launch, uint32_t sm, uint32_t slot,
                            uint64_t cycle)
{
    const ws_close_up *close_up = &launch->close_up;

    return better_row(row_at(launch->ctas.items, launch->ctas.count, sm, slot, cycle),
                      row_at(close_up->ctas.items, close_up->ctas.count, sm, slot, cycle));
}

static uint64_t slots_of(const ws_cta_row *rows, uint32_t count, uint32_t sm)
{
    uint64_t slots = 0;

    for (uint32_t i = 0; i < count; i++)
        slots |= sm == WS_ANY_SM || rows[i].sm == sm ? rows[i].warps : 0;
    return slots;
}

uint64_t ws_warp_slots_used(const ws_recorded_launch *launch, uint32_t sm)
{
    return slots_of(launch->ctas.items, launch->ctas.count, sm) |
           slots_of(launch->close_up.ctas.items, launch->close_up.ctas.count, sm);
}

ws_piece ws_piece_from(const ws_recorded_launch *launch, uint32_t sm, uint64_t start, uint64_t end)
{
    const ws_warp_trace *traces[] = { &launch->close_up.trace, &launch->live_trace,
                                      &launch->trace };

    for (size_t i = 0; i < WS_COUNT(traces); i++) {
        const ws_warp_trace *trace = traces[i];

        if (trace->sm != sm || trace->end <= MAX(start, trace->start))
            continue;
        if (trace->start <= start)
            return (ws_piece){ start, MIN(end, trace->end), trace };
        end = MIN(end, trace->start);
    }
    return (ws_piece){ start, end, NULL };
}

ws_pieces ws_pieces_in(const ws_timeline *timeline, ws_span range, uint32_t sm)
{
    return (ws_pieces){ .timeline = timeline,
                        .range = range,
                        .sm = sm,
                        .later = ws_timeline_launches(timeline, range) };
}

bool ws_next_piece(ws_pieces *at)
{
    const ws_timeline *timeline = at->timeline;
    uint64_t start = at->piece.end;

    while (start >= at->end) {
        if (!at->later.count)
            return false;
        at->later.count--;
        at->launch = *at->later.items++;
        start = at->launch->start + (uint64_t)ws_launch_cost(&timeline->recording->gpu, at->launch);
        start = ws_max(start, ws_timeline_cycle(timeline, at->launch, floor(at->range.start)));
        at->end = ws_timeline_cycle(timeline, at->launch, fmin(at->range.end, timeline->length));
    }
    at->piece = ws_piece_from(at->launch, at->sm, start, at->end);
    return true;
}

ws_span ws_piece_span(const ws_pieces *at, const ws_warp_span *span)
{
    return (ws_span){
        ws_timeline_time(at->timeline, at->launch, MAX(span->start, at->piece.start)),
        ws_timeline_time(at->timeline, at->launch, MIN(span->start + span->cycles, at->piece.end)),
    };
}

const ws_warp_span *ws_warp_span_at(const ws_recorded_launch *launch, uint32_t sm, uint32_t slot,
                                    uint64_t cycle)
{
    const ws_warp_trace *trace = ws_piece_from(launch, sm, cycle, cycle + 1).trace;

    for (uint32_t i = 0; trace && i < trace->spans.count; i++) {
        const ws_warp_span *span = &trace->spans.items[i];

        if (span->slot == slot && span->start + span->cycles > cycle)
            return span->start <= cycle ? span : NULL;
    }
    return NULL;
}

/* The launch's own records alone decide this, so that a close-up of the stretch does not move it.
 */
static uint64_t first_work(const ws_gpu *gpu, const ws_recorded_launch *launch, uint32_t sm)
{
    uint64_t first = UINT64_MAX;

    for (uint32_t i = 0; i < launch->ctas.count; i++) {
        if (launch->ctas.items[i].sm == sm)
            first = MIN(first, launch->ctas.items[i].start);
    }
    return first < launch->end ? first : launch->start + (uint64_t)ws_launch_cost(gpu, launch);
}

ws_span ws_working_stretch(const ws_timeline *timeline, const ws_recorded_launch *launch,
                           const ws_frame *frame)
{
    const ws_gpu *gpu = &timeline->recording->gpu;
    ws_span whole = ws_timeline_span(timeline, launch);
    uint32_t sm = ws_frame_sm(frame, gpu);
    double start = ws_timeline_time(timeline, launch, first_work(gpu, launch, sm));
    double length =
        ws_works_ahead(&launch->stats) ? PIPELINE_STRETCH_CYCLES : WORKING_STRETCH_CYCLES;

    if (frame->has_cursor)
        start = floor(frame->cursor) - length / 2;
    start = start < whole.end ? fmax(start, whole.start) : whole.start;

    double end = fmin(start + length, whole.end);
    if (!frame->has_cursor && launch->trace.sm == sm && launch->trace.end) {
        double traced = ws_timeline_time(timeline, launch, launch->trace.end);

        end = traced > start + length / 10 ? fmin(end, traced) : end;
    }
    return (ws_span){ start, fmax(end, start + 1) };
}
