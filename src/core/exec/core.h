/* What an SM holds, timed or not: its CTAs and warps, and its pending writes. */
#pragma once

#include "core/exec/footprint.h"
#include "core/exec/grid.h"
#include "core/exec/write_log.h"

typedef enum {
    WS_SPLIT_READY,
    WS_SPLIT_YIELDED, /* was spinning, and runs again when no other split is ready */
    WS_SPLIT_AT_COLLECTIVE,
    WS_SPLIT_AT_BARRIER,
} ws_split_state;

/* Lanes of a warp that are at the same pc and are not running. */
typedef struct {
    uint32_t pc : 30, state : 2;
    uint32_t lanes;
} ws_split;

/* Local memory is zeroed as it is reached: a stretch from its start, and one further up for what
 * lies beyond a large array that is mostly unused. */
typedef struct {
    uint32_t low_end, high_start, high_end;
} ws_zeroed_rows;

static inline bool ws_is_zeroed(const ws_zeroed_rows *zeroed, size_t row)
{
    return row < zeroed->low_end || (row >= zeroed->high_start && row < zeroed->high_end);
}

typedef struct ws_warp {
    _Alignas(WS_HOST_LINE_BYTES) uint32_t *registers;
    struct ws_cta *cta;
    const ws_grid *grid;
    ws_stats *stats;     /* of its launch on this SM */
    uint32_t pc, active; /* the running lanes; none while the warp is blocked */
    uint32_t rejoin_pc;  /* the lowest pc of a ready split, or UINT32_MAX */
    uint32_t live;       /* the lanes that have not exited */
    uint32_t spins;      /* how long the running lanes have looped while others wait */
    uint8_t active_count, split_count;
    uint8_t slot, index; /* in the SM, and in the CTA */
    ws_split splits[WS_WARP_SIZE];
    uint32_t round_hash; /* see nothing_changed */
    uint32_t *local;
    ws_zeroed_rows local_zeroed;
    uint32_t replay_lanes; /* of a load or a service that is done when the window has ended */
    const ws_step *replay;
    uint64_t watched_state, watched_slice; /* see watch.h */
    const struct ws_waiting_loop *waits_in;
    uint32_t watched_loops;
    bool repeats, released, has_read_clock;
    uint8_t clock_leaps; /* see untimed_tick */
    uint32_t cluster_arrivals;
} ws_warp;

/* After the barriers that programs name come those of the warpgroups, and the cluster's. */
enum {
    WS_NAMED_BARRIERS = 16,
    WS_WARPGROUP_WARPS = 4,
    WS_BARRIERS = WS_NAMED_BARRIERS + WS_MAX_CTA_THREADS / WS_WARP_SIZE / WS_WARPGROUP_WARPS,
    WS_CLUSTER_BARRIER = WS_BARRIERS,
};

typedef struct {
    uint64_t waiting;         /* warp slots */
    uint32_t arrived, needed; /* warps; `needed` is 0 for all that have not exited */
    uint32_t voters, ayes;    /* threads, for bar.red */
} ws_barrier;

typedef struct ws_cta {
    const ws_grid *grid;
    uint8_t *shared;
    struct ws_ledger *ledger;                  /* see checks/race.h; usually null */
    uint64_t warps, live_warps, blocked_warps; /* slots */
    uint64_t index;
    ws_dim3 id;
    uint32_t slot; /* among its launch's on this SM */
    uint32_t live_count, barriers_in_use;
    ws_barrier barriers[WS_BARRIERS];
    uint64_t cluster;
    uint32_t rank;
    uint32_t cluster_phases;           /* of the cluster's barrier, that are known to be complete */
    bool awaits_cluster;               /* a warp has arrived for a later one */
    uint64_t cluster_waiting;          /* warp slots */
    uint64_t arrived_at, completed_at; /* the cycles of the last arrival here, and in the cluster */
} ws_cta;

/* Why whoever steps the warps has to look up, in rising order. */
typedef enum {
    WS_ATTEND_NOTHING,
    WS_ATTEND_DEFERRED, /* the warp's results arrive when the window is committed */
    WS_ATTEND_REPLAY,   /* the warp must rest until its `replay` has been done, between windows */
    WS_ATTEND_FAULT,
} ws_attention;

typedef struct {
    ws_cause cause;
    uint64_t cycle;
    const ws_warp *warp;
    const ws_op *op;
    unsigned lane, bytes;
    uint64_t address;
    ws_space space;
    const char *reason; /* translated; null for a plain bad address */
} ws_fault;

/* See cluster.h. */
typedef struct {
    uint32_t (*rows)[WS_WARP_SIZE];
    uint32_t count, room;
} ws_outbox;

typedef struct ws_core {
    _Alignas(WS_HOST_LINE_BYTES) struct ws_probe *probe; /* see warp.h; usually null */
    uint64_t cycle;
    ws_attention attention;
    bool timed;
    bool serves_cluster;       /* it is doing what another CTA has posted */
    bool watching, progressed; /* see watch.h */
    uint32_t index;
    uint64_t released;           /* warps that a barrier has let go; whoever steps them clears it */
    uint64_t signalled;          /* likewise, those in whose CTA an mbarrier has ended a phase */
    uint64_t replaying, calling; /* warps */
    uint64_t resident_warps;     /* slots */
    uint64_t resident_ctas;      /* the first warp slot of each, which is its place in `ctas` */
    uint64_t clustered;          /* those of them that cluster.h has to look after */
    const ws_buffer *last_buffer;
    ws_line_watcher *line_watcher; /* usually null */
    uint32_t kept_lines;           /* by it, in this window */
    ws_write_log log;
    ws_outbox outbox;
    ws_fault fault;
    uint64_t watched_shared;
    ws_footprint footprint; /* filled only when timed, or for the watcher */
    ws_warp warps[WS_MAX_SM_WARPS];
    ws_cta ctas[WS_MAX_SM_WARPS];
} ws_core;

/* A core starts as zeros with its `index`, `timed` and `log.group_count`. */
void ws_core_destroy(ws_core *core);

/* For when memory may have changed. */
void ws_core_resume(ws_core *core);

/* Forgets the committed writes, and does the loads that had to wait for them. */
void ws_core_begin_window(ws_core *core);

/* Sets up CTA number `index` in one of the grid's free slots, and in the free warp slots `warps`.
 */
ws_cta *ws_core_start_cta(ws_core *core, const ws_grid *grid, uint64_t index, unsigned slot,
                          uint64_t warps);
void ws_core_end_cta(ws_core *core, ws_cta *cta);

static inline void ws_core_attend(ws_core *core, ws_attention reason)
{
    if (reason > core->attention)
        core->attention = reason;
}

/* Keeps the first fault. */
void ws_core_fault(ws_core *core, ws_fault fault);

static inline ws_exec ws_exec_of(ws_core *core, ws_warp *warp)
{
    return (ws_exec){ { warp->registers, warp->grid->constants }, warp, core };
}

static inline uint64_t ws_bit(unsigned index)
{
    return UINT64_C(1) << index;
}
