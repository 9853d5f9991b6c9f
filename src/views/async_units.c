#include "views/async_units.h"

#include <math.h>

const ws_term ws_async_unit_terms[] = {
    [WS_ASYNC_COPY] = { "copy", N_("copy engine") },
    [WS_ASYNC_TENSOR] = { "tensor", N_("tensor cores") },
};

/* Recordings of earlier releases have the total of the tensor cores, but not their SMs' parts. */
static bool lacks_products(const ws_gpu *gpu, const ws_recorded_launch *launch)
{
    const ws_sample *last = ws_launch_sample_at(launch, launch->end);

    for (uint32_t sm = 0; last && sm < gpu->sm_count; sm++)
        if (last->sms[sm].busy_cycles[WS_ASYNC_TENSOR])
            return false;
    return last;
}

unsigned ws_async_units_of(const ws_gpu *gpu, const ws_recorded_launch *launch)
{
    bool multiplies = launch->stats.tensor_busy_cycles && !lacks_products(gpu, launch);

    return (launch->stats.bulk_copies ? 1U << WS_ASYNC_COPY : 0) |
           (multiplies ? 1U << WS_ASYNC_TENSOR : 0);
}

unsigned ws_async_units_of_any(const ws_gpu *gpu, ws_launches launches)
{
    unsigned units = 0;

    for (uint32_t i = 0; i < launches.count; i++)
        units |= ws_async_units_of(gpu, launches.items[i]);
    return units;
}

static double copies_in_sm(const ws_gpu *gpu, ws_async_unit unit)
{
    return unit == WS_ASYNC_TENSOR ? gpu->sm_subcores : 1;
}

static void read_sm(const ws_gpu *gpu, const ws_sample *sample, double *values)
{
    for (ws_async_unit unit = 0; unit < WS_ASYNC_UNITS; unit++)
        values[unit] = (double)sample->sms->busy_cycles[unit] / copies_in_sm(gpu, unit);
}

/* The totals count work when it is taken on, so the SMs' own figures are the better ones. */
static void read_mean(const ws_gpu *gpu, const ws_sample *sample, double *values)
{
    const uint64_t totals[] = { [WS_ASYNC_COPY] = sample->stats.copy_busy_cycles,
                                [WS_ASYNC_TENSOR] = sample->stats.tensor_busy_cycles };

    for (ws_async_unit unit = 0; unit < WS_ASYNC_UNITS; unit++) {
        uint64_t sum = sample->sms ? 0 : totals[unit];

        for (uint32_t sm = 0; sample->sms && sm < gpu->sm_count; sm++)
            sum += sample->sms[sm].busy_cycles[unit];
        values[unit] = (double)sum / copies_in_sm(gpu, unit) / gpu->sm_count;
    }
}

ws_counters ws_async_counters(uint32_t sm)
{
    if (sm == WS_ANY_SM)
        return (ws_counters){ .count = WS_ASYNC_UNITS, .read = read_mean };
    return (
        ws_counters){ .count = WS_ASYNC_UNITS, .read = read_sm, .per_unit = true, .first_sm = sm };
}

/* Adds `weight` for each whole column that `part` of `span` covers. */
static void spread(ws_series *series, uint32_t row, ws_span span, ws_span part, double weight)
{
    double scale = series->columns / ws_span_length(span);
    double from = fmax((part.start - span.start) * scale, 0);
    double to = fmin((part.end - span.start) * scale, series->columns);

    for (uint32_t column = (uint32_t)from; column < to; column++)
        ws_series_column(series, column)[row] +=
            weight * (fmin(to, column + 1) - fmax(from, column));
}

enum { COVERED = WS_ASYNC_UNITS, TRACED_ROWS };

static void add_trace(ws_series *traced, const ws_pieces *at)
{
    const ws_span_list *spans = &at->piece.trace->unit_spans;

    spread(traced, COVERED, at->range,
           (ws_span){ ws_timeline_time(at->timeline, at->launch, at->piece.start),
                      ws_timeline_time(at->timeline, at->launch, at->piece.end) },
           1);
    for (uint32_t i = 0; i < spans->count; i++) {
        const ws_warp_span *span = &spans->items[i];
        ws_async_unit unit = ws_async_unit_in(span->slot);

        if (ws_piece_has(at->piece, span))
            spread(traced, unit, at->range, ws_piece_span(at, span),
                   1 / copies_in_sm(&at->timeline->recording->gpu, unit));
    }
}

ws_series ws_async_series(const ws_timeline *timeline, uint32_t sm, ws_span span, uint32_t columns)
{
    const ws_counters counters = ws_async_counters(sm);
    ws_series series = ws_series_of(timeline, &counters, span, columns, WS_ASYNC_UNITS);
    g_auto(ws_series)
        traced = { columns, TRACED_ROWS, g_new0(double, (size_t)columns *TRACED_ROWS), NULL };

    for (ws_pieces at = ws_pieces_in(timeline, span, sm); ws_next_piece(&at);)
        if (at.piece.trace)
            add_trace(&traced, &at);
    for (uint32_t column = 0; column < columns; column++) {
        const double *exact = ws_series_column(&traced, column);
        double *shares = ws_series_column(&series, column);

        for (ws_async_unit unit = 0; unit < WS_ASYNC_UNITS; unit++)
            shares[unit] = fmin(exact[COVERED] > 0.999 ? exact[unit] : shares[unit], 1);
    }
    return series;
}
