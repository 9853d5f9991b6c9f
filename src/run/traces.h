/* Builds a warp trace from spans as they come. */
#pragma once

#include "run/recording.h"

/* Starts as zeros, with an empty trace. */
typedef struct {
    uint32_t latest[WS_TRACED_SLOTS]; /* each slot's last span, counted from 1 */
    bool is_full;
} ws_trace_builder;

/* Spans that do not follow on those before start the trace afresh. A live trace that has grown too
 * long forgets its older half, and any other ends there. `offset` is added to every cycle. */
void ws_trace_add(ws_trace_builder *builder, ws_warp_trace *trace, ws_trace_use use,
                  const ws_spans_event *event, const ws_warp_span *spans, size_t count,
                  uint64_t offset);

/* Whether the span names a slot and a state that exist, and lies from `start` to `end`. */
bool ws_span_fits(const ws_warp_span *span, uint64_t start, uint64_t end);

/* The list of the trace to which such a span belongs. */
static inline ws_span_list *ws_trace_list_for(ws_warp_trace *trace, const ws_warp_span *span)
{
    return span->slot < WS_MAX_SM_WARPS ? &trace->spans : &trace->unit_spans;
}

void ws_trace_clear(ws_warp_trace *trace);
