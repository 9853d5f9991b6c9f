/* What the files of the race check share: all that is known of one CTA.
 *
 * A CTA has one logical time, which ticks whenever threads synchronize. An access bears its thread
 * and its time. A thread's view says, for each lane of its own warp and for each warp of the CTA,
 * before which time their accesses are ordered before its own. Knowing other warps only as wholes
 * keeps a view small. That, and every other shortcut here, can hide a race but invent none. */
#pragma once

#include "core/exec/checks/race.h"

enum {
    RACE_MAX_WARPS = WS_MAX_CTA_THREADS / WS_WARP_SIZE,
    RACE_SIGNALS = 61,              /* flags and mbarriers share these, by their addresses */
    RACE_IN_FLIGHT = (1 << 29) - 1, /* the time of an asynchronous copy that nobody has awaited */
    RACE_LAST_TIME = RACE_IN_FLIGHT - 1, /* from then on everything counts as ordered */
    RACE_MAX_BYTES = 32,                 /* of a lane's access */
};

_Static_assert((int)RACE_MAX_WARPS == (int)WS_WARP_SIZE, "a clock serves for lanes and for warps");

typedef struct {
    uint32_t of[WS_WARP_SIZE];
} race_clock;

typedef struct {
    race_clock lanes, warps;
} race_view;

typedef struct {
    uint64_t time : 29; /* 0 for no access */
    uint64_t pc : 23, thread : 10;
    uint64_t writes : 1;
    uint64_t is_strong : 1; /* atomic, volatile or with a memory order */
} race_access;

/* A value that stems from unwritten memory bears the number of the read that brought it, from 1. */
typedef uint32_t race_taint;
#define RACE_UNWRITTEN ((race_taint)UINT32_MAX) /* of a byte that no read has numbered yet */

typedef struct {
    const ws_op *op;
    uint32_t thread;
    ws_space space;
    uint64_t address;
} race_read;

typedef struct {
    race_view common;            /* of the lanes that are not `apart` */
    race_view own[WS_WARP_SIZE]; /* of those that are */
    uint32_t apart;
    race_clock fenced;                  /* by lane: the time of its last fence */
    uint32_t groups[WS_WARP_SIZE];      /* by lane: how many groups of copies it has committed */
    race_taint (*taints)[WS_WARP_SIZE]; /* see taint.c; null until the warp meets one */
} race_warp;

typedef struct {
    race_clock arrived, completed;
} race_signal;

struct ws_ledger {
    const ws_grid *grid;
    uint32_t warp_count, now;
    race_clock barriers[WS_BARRIERS];
    race_signal signals[RACE_SIGNALS];

    struct race_cell *words, *bytes; /* shared memory; see cells.c */
    struct race_copy *copies;
    uint32_t copy_count, copy_room;

    race_read *reads;
    uint32_t read_count, read_room;
    race_taint copied[WS_WARP_SIZE]; /* by lane: of what the running cp.async has read */
    race_taint used;                 /* the first that was used, and where */
    const ws_op *use;

    race_warp warps[];
};

/* One lane's part in an access. */
typedef struct {
    ws_exec *exec;
    const ws_op *op;
    unsigned lane, bytes;
    uint32_t offset; /* in its region */
    ws_use use;
    const uint32_t *const *words;
} race_lane;

static inline uint32_t race_thread(const ws_warp *warp, unsigned lane)
{
    return warp->index * WS_WARP_SIZE + lane;
}

static inline race_warp *race_warp_of(const ws_warp *warp)
{
    return &warp->cta->ledger->warps[warp->index];
}

static inline bool race_is_strong(const race_lane *access)
{
    return access->use == WS_USE_ATOMIC || access->op->form.order != WS_ORDER_WEAK;
}

/* A bulk copy has landed when its thread goes on. */
static inline bool race_is_asynchronous(const ws_op *op)
{
    return op->form.opcode == WS_OP_CP_ASYNC;
}

/* Each lane of these writes to shared memory what it has just read. */
static inline bool race_copies_taints(const ws_op *op)
{
    return op->form.opcode == WS_OP_CP_ASYNC ||
           (op->form.opcode == WS_OP_BULK_COPY && op->form.mode == WS_MODE_LOAD && !op->form.rank);
}

static inline unsigned race_signal_at(uint64_t address)
{
    return address % RACE_SIGNALS;
}

/* order.c */
uint32_t race_tick(ws_ledger *ledger);
bool race_precedes(const ws_ledger *ledger, race_access access, uint32_t thread);
void race_join_lanes(const ws_warp *warp, uint32_t lanes);
void race_release_all(ws_ledger *ledger, race_clock *clock);
/* A strong access to a flag, in any space. */
void race_use_flag(const race_lane *access, uint64_t address);

/* cells.c. Each that gives false has recorded a fault. */
bool race_open_cells(ws_ledger *ledger);
/* Checks and notes an access by `thread`. A load or an atomic is given the taint of each byte. */
bool race_touch_shared(const race_lane *access, uint32_t thread, race_taint taints[RACE_MAX_BYTES]);
/* Another CTA has written these bytes, in an order with the rest that is not known. */
void race_forget(const ws_ledger *ledger, uint32_t offset, unsigned bytes);
bool race_begin_copy(ws_exec *exec, const ws_region *region, unsigned bytes);
/* The lanes' copies have landed, but for those of their newest `groups`, the open one included. */
void race_await_copies(const ws_warp *warp, uint32_t lanes, uint64_t groups);
/* A lane's copies will have landed when a signal is passed. */
void race_tie_copies(const ws_warp *warp, unsigned lane, unsigned signal);
void race_land_copies(ws_ledger *ledger, unsigned signal);

/* taint.c */
void race_follow_taints(ws_exec *exec, const ws_step *step, uint32_t mask);
/* Gives a load's results the taints of the bytes at `address`, or reports an atomic on them. */
void race_take_taints(const race_lane *access, ws_space space, uint64_t address,
                      const race_taint taints[RACE_MAX_BYTES]);
/* That of `bytes` of a store from its byte `first`, if all of them have one. */
race_taint race_stored_taint(const race_lane *access, unsigned first, unsigned bytes);
void race_touch_local(const race_lane *access);
void race_use_taint(ws_exec *exec, const ws_op *op, race_taint taint);

/* report.c */
void race_report_conflict(ws_exec *exec, uint32_t offset, race_access earlier, race_access later);
void race_report_use(ws_exec *exec);
bool race_out_of_memory(ws_core *core);
