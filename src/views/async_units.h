/* When the copy engine and the tensor cores are busy. */
#pragma once

#include "views/detail.h"
#include "views/series.h"

extern const ws_term ws_async_unit_terms[WS_ASYNC_UNITS];

/* A bit for each ws_async_unit that the launch uses, if the recording tells when. */
unsigned ws_async_units_of(const ws_gpu *gpu, const ws_recorded_launch *launch);
unsigned ws_async_units_of_any(const ws_gpu *gpu, ws_launches launches);

static inline ws_async_unit ws_async_unit_in(uint32_t slot)
{
    return slot == WS_COPY_SLOT ? WS_ASYNC_COPY : WS_ASYNC_TENSOR;
}

/* The share of the time in which each unit of an SM is busy or, for WS_ANY_SM, the mean of all. */
ws_counters ws_async_counters(uint32_t sm);

/* The same as a series, to the cycle where there is a trace. */
ws_series ws_async_series(const ws_timeline *timeline, uint32_t sm, ws_span span, uint32_t columns);
