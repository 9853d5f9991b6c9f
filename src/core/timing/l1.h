/* An SM's way to global and local memory: the L1 tags, the misses in flight, and its two crossbar
 * ports. L1 is write-through. */
#pragma once

#include "core/exec/footprint.h"
#include "core/timing/cache.h"
#include "core/timing/clock.h"
#include "core/timing/crossbar.h"
#include "core/timing/slab.h"
#include "core/timing/timed_op.h"

/* What one launch has had of an L1. */
typedef struct {
    ws_stats *stats;
    uint8_t grid;      /* its id */
    uint32_t requests; /* unanswered */
    uint64_t last_reply;
    uint64_t out_busy_ticks, in_busy_ticks;
    struct {
        uint64_t load_sectors, store_sectors;
    } tallies[WS_TALLIES];
} ws_l1_account;

/* An instruction that waits for replies. */
typedef struct {
    uint32_t next; /* among those that are complete */
    uint32_t missing;
    uint64_t ready;
    const ws_timed_op *op;
    ws_l1_account *account; /* of a bulk copy */
    uint32_t reports;       /* likewise */
    uint32_t follower;      /* the next ticket of its warp, which counts it as missing */
    uint8_t warp, group;
} ws_ticket;

typedef struct {
    const ws_gpu *gpu;
    const ws_crossbar *crossbar;
    ws_post *post;
    struct ws_sm_hooks *hooks; /* null without plugins */
    ws_window window;
    uint32_t sm;
    uint64_t next_event;
    ws_cache cache;
    uint32_t *stored; /* the words of each line that stores have left, if any sector is `dirty` */
    ws_slab requests, waiters, tickets;
    uint32_t first_unsent, last_unsent;
    uint32_t in_flight, reads, reads_in_flight; /* `reads` counts unsent ones too */
    uint32_t writes_in_flight;                  /* stores and atomics */
    uint32_t copied_lines;                      /* requests of the copy engine, sent or not */
    bool keeps_stores;
    ws_reply *replies; /* a heap */
    uint32_t reply_count;
    uint64_t out_free_at, in_free_at; /* ticks */
    uint64_t out_ticks, in_ticks;     /* for a sector */
    uint32_t complete;                /* tickets; the SM takes them and gives them back */
    uint64_t drained;                 /* warps whose last store was answered; the SM clears it */
    uint64_t sent;
    uint32_t stores[WS_MAX_SM_WARPS]; /* unanswered, by warp slot */
    /* The newest stores, in a ring. */
    uint32_t stored_lines[WS_MAX_MERGED_STORES], stored_ids[WS_MAX_MERGED_STORES], next_stored;
} ws_l1;

/* An L1 starts as zeros. */
bool ws_l1_init(ws_l1 *l1, ws_pages *pages, const ws_gpu *gpu, const ws_crossbar *crossbar,
                uint32_t sm);
void ws_l1_destroy(ws_l1 *l1);
/* Empties it, and leaves it what shared memory does not take. */
void ws_l1_carve(ws_l1 *l1, uint32_t carveout_bytes);
/* For one that has no requests: forgets how it has been used. */
void ws_l1_rest(ws_l1 *l1);

/* Takes in the replies that the partitions have posted. */
void ws_l1_begin_window(ws_l1 *l1, ws_window window, ws_post *post);

/* The cycles for which the lines of an access hold the load/store unit. */
uint32_t ws_l1_cycles(const ws_l1 *l1, const ws_footprint *footprint);

/* Looks up the lines of an access from cycle `start` on. Gives its ticket, or 0 if it waits for no
 * reply. The caller fills in the ticket's `ready` and `group`. */
uint32_t ws_l1_access(ws_l1 *l1, ws_l1_account *account, const ws_timed_op *op,
                      const ws_footprint *footprint, unsigned warp, uint64_t start);

/* Sends from `start` on a line of the bulk copy that has `ticket`, where it counts as missing. */
void ws_l1_copy_line(ws_l1 *l1, uint32_t ticket, ws_line_use use, uint64_t start);

/* Receives and sends what it can at `now`, which is at least `next_event`. */
void ws_l1_advance(ws_l1 *l1, uint64_t now);

static inline ws_ticket *ws_l1_ticket(const ws_l1 *l1, uint32_t ticket)
{
    return (ws_ticket *)l1->tickets.items + ticket;
}

/* One thing less is missing, from `ready` on. */
static inline void ws_l1_answer(ws_l1 *l1, uint32_t number, uint64_t ready)
{
    ws_ticket *ticket = ws_l1_ticket(l1, number);

    ticket->ready = ws_max(ticket->ready, ready);
    if (!--ticket->missing) {
        ticket->next = l1->complete;
        l1->complete = number;
    }
}

/* The cycle from which few enough requests wait to leave, or WS_NEVER if that takes a reply or the
 * next window. */
static inline uint64_t ws_l1_room_at(const ws_l1 *l1)
{
    uint32_t unsent = l1->requests.in_use - l1->in_flight, queue = l1->gpu->crossbar_queue;

    if (unsent >= queue)
        return WS_NEVER;
    return (l1->out_free_at - ws_min(l1->out_free_at, (queue - unsent) * l1->out_ticks)) / WS_TICKS;
}

/* Loads that merge into a miss need room too. */
static inline bool ws_l1_has_mshr(const ws_l1 *l1)
{
    const uint32_t waiters_per_mshr = 8;

    return l1->reads < l1->gpu->l1_mshrs &&
           l1->waiters.in_use < waiters_per_mshr * l1->gpu->l1_mshrs;
}
