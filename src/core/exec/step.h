/* The inside of a ws_kernel: a step for each lowered operation. */
#pragma once

#include "core/exec/kernel.h"

typedef enum {
    /* These only run their lane function. */
    WS_KIND_COMPUTE,
    WS_KIND_MEMORY,
    /* These first wait for other lanes: those of a member mask, or all. */
    WS_KIND_COLLECTIVE,
    WS_KIND_ALIGNED,
    /* These have no lane function, unless it is to tell a trace of them. */
    WS_KIND_BRANCH,
    WS_KIND_TABLE_BRANCH,
    WS_KIND_EXIT,
    WS_KIND_TRAP,
    WS_KIND_ASSERT_FAIL,
    WS_KIND_SERVICE, /* see service.h */
    WS_KIND_BARRIER,
    WS_KIND_FENCE,
    WS_KIND_WAIT, /* only takes time: nanosleep, and the groups of asynchronous work */
} ws_step_kind;

typedef struct {
    ws_lane_fn *run;
    ws_lane_fn *run_here;  /* what `run` does for lanes that stay in their CTA, if some may not */
    uint32_t instructions; /* of the machine; 0 for a step that joins the next */
    ws_step_kind kind : 8;
    bool is_plain; /* its lane function is all there is to run */
    ws_op op;
} ws_step;

/* For a lane function. */
static inline const ws_step *ws_step_of(const ws_op *op)
{
    return (const ws_step *)((const char *)op - offsetof(ws_step, op));
}

struct ws_kernel {
    const ws_program *program;
    const ws_gpu *gpu;
    struct ws_waiting_loop *waiting_loops; /* by rising `last` */
    bool uses_heap, calls_runtime, checks_races, spans_ctas;
    bool polls;       /* it has an operation by which a thread could wait for another */
    bool reads_flags; /* known only if it checks races */
    struct ws_thread_trace *trace; /* only in the copy that --trace-thread runs */
    ws_step steps[];               /* indexed by pc */
};
