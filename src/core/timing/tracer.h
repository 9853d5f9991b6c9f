/* What each warp and asynchronous unit of an SM does in each cycle. It looks at the SM from
 * outside, so that the SMs that are not traced pay nothing. */
#pragma once

#include "core/timing/sm.h"

typedef struct ws_tracer ws_tracer;

/* Traces from `cycle` on. Null if the host is out of memory. */
ws_tracer *ws_tracer_create(uint64_t cycle);
void ws_tracer_free(ws_tracer *tracer);

/* In place of ws_sm_run_until. */
void ws_tracer_run_until(ws_tracer *tracer, ws_sm *sm, uint64_t cycle);
/* For the cycles up to `cycle` in which the SM did not run, since it had nothing to do. */
void ws_tracer_rest_until(ws_tracer *tracer, const ws_sm *sm, uint64_t cycle);

/* The spans since the last call. They last until the next of any of these calls. */
const ws_warp_span *ws_tracer_take(ws_tracer *tracer, size_t *count);
