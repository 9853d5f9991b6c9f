/* An SM in timing mode: sub-cores that issue from their warps, a scoreboard, and pipelined units.
 * Nothing is polled. A warp sleeps until the cycle at which its next instruction can go, and its
 * time is put down to a state by intervals. */
#pragma once

#include "core/base/line_stats.h"
#include "core/exec/core.h"
#include "core/timing/copy_engine.h"
#include "core/timing/direct_cache.h"
#include "core/timing/scheduler.h"

enum { WS_SWAPPED_WORDS = 256 };

/* Something that takes no instruction until `free_at`, and knows for how long it has been so. */
typedef struct {
    uint64_t free_at, busy_from, busy_before;
} ws_port;

/* A unit that works in order, and when it ends each of the latest instructions. */
typedef struct {
    uint64_t free_at;
    uint32_t oldest;
    uint64_t ends[WS_MAX_MEMORY_SLOTS];
} ws_unit_queue;

typedef enum {
    WS_HOLD_NONE,
    WS_HOLD_LOADS,  /* an acquire */
    WS_HOLD_FENCE,  /* all accesses, and then a round trip to L2 */
    WS_HOLD_COPIES, /* the older groups of cp.async */
    WS_HOLD_EXIT,
    WS_HOLD_BULK,     /* the older groups of bulk copies */
    WS_HOLD_MBARRIER, /* a try_wait that has failed so far */
} ws_hold;

/* What one launch has of an SM. */
typedef struct ws_tenant {
    _Alignas(WS_HOST_LINE_BYTES) const ws_timed_op *ops;
    ws_line_stats *lines; /* by pc: those of the worker that runs the SM; see lines.h */
    const ws_timed_program *program;
    const ws_grid *grid;
    struct ws_tenant *next; /* among those that have warps or requests here */
    bool is_listed, has_begun, has_textured;
    uint64_t unretired, active_since;
    uint64_t code_arrives; /* the cycle before which none of its warps can issue; 0 at first */
    ws_l1_account l1;      /* unset until it has begun */
} ws_tenant;

typedef struct {
    _Alignas(WS_HOST_LINE_BYTES) ws_due *scoreboard;
    ws_tenant *tenant;
    uint64_t since;                /* its cycles before this one are accounted for */
    uint64_t wake;                 /* until which it is in `state`; from then on it is ready */
    uint32_t busy_mark, mshr_mark; /* the low bits of its port's busy cycles when it woke */
    const ws_timed_op *next;       /* or, with `fillers`, the instruction under way */
    uint32_t fillers, fetch_line;
    uint16_t loads; /* tickets */
    uint8_t state, port, subcore, hold;
    ws_due earliest; /* kept while it waits for a reply */
    uint64_t start, loaded;
    uint32_t last_ticket;           /* unless it is complete */
    uint32_t group, groups_allowed; /* of cp.async: the open one, and how many may stay pending */
    uint16_t copies[WS_ASYNC_GROUPS];
} ws_timed_warp;

/* What few warps need, kept out of the way of the rest. */
typedef struct {
    uint64_t product_ends;                    /* its latest wgmma */
    uint64_t product_groups[WS_ASYNC_GROUPS]; /* the same at each commit, in a ring */
    uint32_t product_group;
    uint32_t lanes; /* of a try_wait */
    uint64_t until; /* when that gives up, or when the awaited products are done */
} ws_async_warp;

/* When a tensor core ends each of its latest products. */
typedef struct {
    uint64_t ends[WS_MAX_QUEUED_PRODUCTS];
    uint32_t count;
} ws_product_queue;

static inline uint64_t ws_product_end(const ws_product_queue *queue, uint32_t age)
{
    return queue->ends[(queue->count - 1 - age) % WS_MAX_QUEUED_PRODUCTS];
}

typedef struct {
    uint64_t next_try;
    uint64_t warps, spinning;
    uint32_t wanted;               /* ports */
    uint64_t wants[WS_PORT_COUNT]; /* ready warps, by the port of their next instruction */
    ws_port *ports[WS_PORT_COUNT];
    ws_port units[WS_FIRST_SM_PORT];
    ws_scheduler_state scheduler;
} ws_subcore;

typedef struct ws_sm {
    _Alignas(WS_HOST_LINE_BYTES) ws_core *core;
    const ws_gpu *gpu;
    const ws_scheduler *scheduler;
    struct ws_sm_hooks *hooks; /* null without plugins */
    ws_tenant *tenants;
    ws_window window;
    uint64_t now;        /* the next cycle of the window in which anything can happen */
    uint64_t next_event; /* after a window: the cycle from which it has work again */
    uint64_t sleeping;   /* warps that wake after this window */
    uint64_t waiting;    /* warps that a reply may wake */
    uint64_t running;    /* warps that wait for neither a reply nor a barrier */
    uint64_t suspended;  /* those of `waiting` that an mbarrier may wake */
    uint64_t unretired;
    uint64_t next_call; /* the next cycle in which a CTA starts or a bulk copy lands */
    uint64_t next_age;
    uint64_t texture_free_at;
    uint64_t constant_blocks; /* a bit for each KiB of constants that has been fetched */
    uint32_t first_subcore;   /* they take turns at being first to the units that they share */
    uint32_t arrival_count, arrived, ended_count;
    uint32_t carveout_bytes;
    bool has_async_times; /* in `copier`, `products` and `async_warps` */
    ws_port shared_ports[WS_PORT_COUNT - WS_FIRST_SM_PORT], mshrs;
    ws_subcore subcores[WS_MAX_SUBCORES];
    ws_timed_warp warps[WS_MAX_SM_WARPS];
    uint64_t ages[WS_MAX_SM_WARPS];
    uint64_t wheel[WS_MAX_WINDOW]; /* the warps that wake in each cycle of the window */

    ws_unit_queue lsu, constant_unit;
    ws_direct_cache instructions, constants;
    struct {
        uint64_t word, until;
    } swaps[WS_SWAPPED_WORDS]; /* the latest words that loops of swaps were after, hashed */
    ws_l1 l1;
    ws_copy_engine copier;
    ws_product_queue products[WS_MAX_SUBCORES];
    ws_async_warp async_warps[WS_MAX_SM_WARPS];
    /* A CTA goes by its first warp slot. */
    ws_cta_record ctas[WS_MAX_SM_WARPS];
    uint8_t arrivals[WS_MAX_SM_WARPS]; /* those that start in this window, in order */
    uint8_t ended[WS_MAX_SM_WARPS];    /* those that ended in it */
} ws_sm;

/* An SM starts as zeros. */
bool ws_sm_init(ws_sm *sm, ws_pages *pages, ws_core *core, const ws_gpu *gpu,
                const ws_crossbar *crossbar);
void ws_sm_destroy(ws_sm *sm);

/* Hands over a CTA that starts in the next window. `tenant` needs its grid and its program. */
void ws_sm_assign(ws_sm *sm, ws_tenant *tenant, const ws_cta_record *cta);

/* Each listed tenant needs its `lines`. */
void ws_sm_begin_window(ws_sm *sm, ws_window window, ws_post *post);
/* Runs the cycles before `cycle`. It makes no difference in how many pieces a window is run. */
void ws_sm_run_until(ws_sm *sm, uint64_t cycle);
void ws_sm_end_window(ws_sm *sm);

/* Between windows: stops listing the tenants that have nothing left here. */
void ws_sm_drop_idle_tenants(ws_sm *sm);

/* A tenant's counters as of `cycle`, up to which the SM has run, with the intervals that are still
 * open. */
void ws_sm_count(const ws_sm *sm, const ws_tenant *tenant, uint64_t cycle, ws_stats *stats);
/* What a warp slot did in the last cycle before `cycle`. */
ws_warp_state ws_sm_warp_state(const ws_sm *sm, unsigned slot, uint64_t cycle);
