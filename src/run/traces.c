#include "run/traces.h"

#include "core/base/span.h"
#include "run/list.h"

static void crop_list(ws_trace_builder *builder, ws_span_list *spans, uint64_t start, uint64_t end)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < spans->count; i++) {
        ws_warp_span span = spans->items[i];
        uint64_t span_end = ws_min(span.start + span.cycles, end);

        span.start = ws_max(span.start, start);
        if (span.start >= span_end)
            continue;
        span.cycles = span_end - span.start;
        spans->items[kept++] = span;
        builder->latest[span.slot] = kept;
    }
    spans->count = kept;
}

/* Keeps what lies from `start` to `end`. */
static void crop(ws_trace_builder *builder, ws_warp_trace *trace, uint64_t start, uint64_t end)
{
    *builder = (ws_trace_builder){ 0 };
    crop_list(builder, &trace->spans, start, end);
    crop_list(builder, &trace->unit_spans, start, end);
    trace->start = start;
    trace->end = end;
}

void ws_trace_add(ws_trace_builder *builder, ws_warp_trace *trace, ws_trace_use use,
                  const ws_spans_event *event, const ws_warp_span *spans, size_t count,
                  uint64_t offset)
{
    uint32_t most = ws_most_spans(use);

    if (builder->is_full)
        return;
    if (trace->sm != event->sm || trace->end != event->start + offset)
        crop(builder, trace, event->start + offset, event->start + offset);
    trace->sm = event->sm;
    trace->end = event->end + offset;
    for (size_t i = 0; i < count; i++) {
        ws_warp_span span = spans[i];
        ws_span_list *list = ws_trace_list_for(trace, &span);
        uint32_t *latest = &builder->latest[span.slot];

        span.start += offset;
        if (*latest && ws_span_absorb(&list->items[*latest - 1], &span))
            continue;
        *WS_APPEND(list) = span;
        *latest = list->count;
    }
    if (trace->spans.count < most)
        return;
    if (use == WS_TRACE_LIVE) {
        crop(builder, trace, trace->spans.items[trace->spans.count - most / 2].start, trace->end);
    } else {
        crop(builder, trace, trace->start, trace->spans.items[most - 1].start);
        builder->is_full = true;
    }
}

bool ws_span_fits(const ws_warp_span *span, uint64_t start, uint64_t end)
{
    return span->slot < WS_TRACED_SLOTS && span->state < WS_STATE_COUNT && span->cycles &&
           start <= span->start && span->start <= end && span->cycles <= end - span->start;
}

void ws_trace_clear(ws_warp_trace *trace)
{
    g_free(trace->spans.items);
    g_free(trace->unit_spans.items);
    *trace = (ws_warp_trace){ 0 };
}
