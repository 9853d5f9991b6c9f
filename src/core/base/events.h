/* What passes between a launcher and a simulating process. Both are of one build on one host, so
 * the structs travel as they lie in memory.
 *
 * The process connects to the control socket in the run directory and takes orders up to
 * WS_DO_BEGIN, which names its log there. It then appends events to that log. It sends nothing
 * over the socket but, as an int, the errno of a write to the log that failed. */
#pragma once

#include "core/base/gpu.h"
#include "core/base/projection.h"
#include "core/base/sample.h"
#include "core/base/snapshot_file.h"

/* Through the run directory's descriptor, since its path may be too long for a socket address. */
#define WS_CONTROL_ADDRESS "/proc/self/fd/%d/control"
#define WS_LOG_NAME "%u.log"

enum { WS_EVENT_FORMAT = 1, WS_EVENT_ALIGNMENT = 8 };

typedef enum {
    WS_DETAIL_TOTALS,   /* launches, their PTX, statistics and lines; problems */
    WS_DETAIL_RECORDED, /* samples, CTAs and traces too */
    WS_DETAIL_WATCHED,  /* and the latest state, about 30 times a second and at each pause */
} ws_detail;

/* What to keep of a launch in full detail. */
typedef struct {
    uint64_t start, end; /* cycles since the launch's start */
    uint32_t sm;         /* whose warps are traced */
} ws_stretch;

typedef enum {
    WS_DO_BEGIN,
    WS_DO_RUN,
    WS_DO_PAUSE,
    WS_DO_STEP,
    WS_DO_PACE,
    WS_DO_STOP,
    WS_DO_WATCH,
    WS_DO_CLOSE_UP,
    WS_DO_DEBUG, /* the head of a ws_debug_order */
} ws_run_order_kind;

typedef struct {
    uint64_t cycles;    /* STEP: how many to run; BEGIN: those of earlier processes' launches */
    uint64_t launches;  /* BEGIN: of earlier processes */
    double pace;        /* PACE: cycles a second, or 0 */
    ws_stretch stretch; /* CLOSE_UP; WATCH has only its SM */
    ws_run_order_kind kind;
    ws_detail detail;     /* BEGIN */
    uint32_t log, format; /* BEGIN */
} ws_run_order;

/* A text ends with a zero byte. Cycles count from the start of the process's GPU. */
typedef enum {
    WS_EVENT_HELLO,    /* ws_hello_event */
    WS_EVENT_MODULE,   /* its name and its PTX; modules are numbered from 0 as they come */
    WS_EVENT_LAUNCH,   /* ws_launch_event, and the kernel's name */
    WS_EVENT_PROGRESS, /* ws_progress_event */
    WS_EVENT_SAMPLE,   /* ws_sample_event, each ws_sm_sample, each ws_partition_sample */
    WS_EVENT_CTAS,     /* ws_ctas_event, and each ws_cta_row */
    WS_EVENT_TRAFFIC,  /* a ws_buffer_traffic and its name, for each buffer */
    WS_EVENT_END,      /* ws_end_event */
    WS_EVENT_COPY,     /* ws_copy_event */
    WS_EVENT_PROBLEM,  /* ws_problem_event, its file, its message, and the line that it names */
    WS_EVENT_SOURCE,   /* ws_source_event, its path as written, and where it was found */
    WS_EVENT_LINES,    /* each ws_line_row */
    WS_EVENT_SPANS,    /* ws_spans_event, and each ws_warp_span by rising start */
    WS_EVENT_CLOSE_UP_SAMPLE, /* like WS_EVENT_SAMPLE, but with a ws_close_up_event */
    WS_EVENT_CLOSE_UP_CTA,    /* ws_cta_row */
    WS_EVENT_STOP,            /* ws_stop, of debug.h */
    /* ws_snapshot_note, in place of those of the launches since the GPU was last idle */
    WS_EVENT_SNAPSHOT,
    WS_EVENT_KIND_COUNT,
} ws_event_kind;

/* The body follows. Each of its parts is padded to a multiple of WS_EVENT_ALIGNMENT. */
typedef struct {
    uint32_t kind;
    uint32_t grid; /* the id of the running launch that it is about, if it is about one */
    uint64_t size;
} ws_event_header;

typedef struct {
    ws_gpu gpu;
    bool functional;
} ws_hello_event;

typedef struct {
    uint64_t start, stream;
    uint64_t order; /* among the host's launches as they were submitted; a child has its parent's */
    uint64_t parent; /* the turn of the launch whose kernel made it, plus 1; or 0 */
    ws_dim3 grid, block;
    ws_dim3 cluster; /* zeros without clusters */
    uint32_t module, registers;
    uint32_t static_shared_bytes, dynamic_shared_bytes, local_bytes, spill_bytes;
    ws_occupancy occupancy;
    bool registers_from_cubin;
    bool joins; /* others are running */
    bool untimed, estimated;
    ws_snapshot_note snapshot;
} ws_launch_event;

typedef struct {
    uint64_t cycle;
    double seconds;        /* of wall time, spent simulating since the last such event */
    ws_phase_times phases; /* likewise, under --projection */
    ws_stats stats;
} ws_progress_event;

/* It belongs to the progress event before it. */
typedef struct {
    /* From now on the launch keeps one sample in each stretch of this many cycles. With 0 this is
     * only the latest state, which the next sample replaces. */
    uint64_t interval;
    bool within_window;
} ws_sample_event;

/* One CTA or, in a large launch, `count` CTAs that followed each other in one slot of an SM. */
typedef struct {
    uint64_t index;       /* of the first of them in the grid, x fastest */
    uint64_t start, end;  /* while one runs, `end` is the latest cycle known */
    uint64_t busy_cycles; /* their durations, summed */
    uint64_t warps;       /* the warp slots of the first, a bit for each */
    uint32_t count;
    uint16_t sm;
    uint8_t slot;
    bool running;
} ws_cta_row;

typedef struct {
    uint64_t closed; /* rows that are complete */
    uint64_t open;   /* rows after those, which the next such event replaces */
} ws_ctas_event;

/* Of the running launch's module. */
typedef struct {
    uint32_t number;
} ws_source_event;

typedef enum {
    WS_TRACE_KEPT,
    WS_TRACE_LIVE,
    WS_TRACE_CLOSE_UP,
    WS_TRACE_USE_COUNT,
} ws_trace_use;

static inline uint32_t ws_most_spans(ws_trace_use use)
{
    return use == WS_TRACE_KEPT ? 12000 : use == WS_TRACE_LIVE ? 1 << 16 : 1 << 21;
}

typedef struct {
    uint64_t start, end;
    uint32_t sm;
    uint32_t uses; /* a bit for each ws_trace_use */
} ws_spans_event;

typedef struct {
    uint64_t start; /* of the stretch */
    uint64_t cycle;
    bool within_window;
    ws_stats stats;
} ws_close_up_event;

typedef struct {
    ws_cause cause;
    bool detailed; /* whether the launch keeps its samples and CTAs */
} ws_end_event;

typedef enum {
    WS_COPY_TO_DEVICE,
    WS_COPY_TO_HOST,
    WS_COPY_ON_DEVICE,
    WS_COPY_FILL,
} ws_copy_kind;

typedef struct {
    ws_copy_kind kind;
    uint64_t bytes, start, end, stream;
} ws_copy_event;

typedef struct {
    ws_cause cause; /* WS_CAUSE_NONE for a note */
    unsigned line, column;
} ws_problem_event;

/* The bytes of a sample's SMs and partitions. */
static inline size_t ws_sample_bytes(const ws_gpu *gpu)
{
    return gpu->sm_count * sizeof(ws_sm_sample) + gpu->dram_channels * sizeof(ws_partition_sample);
}
