/* What plugins see and choose in an SM. */
#pragma once

#include "core/timing/hooks/cache_hooks.h"
#include "core/timing/scheduler.h"
#include "core/timing/timed_op.h"

struct ws_sm;

typedef struct {
    uint32_t pc;
    uint8_t warp;
    bool is_prefetch;
} ws_request_origin;

typedef struct ws_sm_hooks {
    ws_hooks hooks;
    bool schedules;
    uint64_t held_since; /* from which warps were ready and none has issued, or WS_NEVER */
    warpscope_instruction next[WS_MAX_SM_WARPS];
    ws_hooked_cache l1;
    warpscope_access access;    /* the one that L1 is at */
    ws_request_origin *origins; /* by the id of a request; the partitions read them */
} ws_sm_hooks;

/* L1 has made a request for its access. */
static inline void ws_sm_hooks_note_request(ws_sm_hooks *own, uint32_t id)
{
    own->origins[id] = (ws_request_origin){ own->access.pc, own->access.warp,
                                            own->access.kind == WARPSCOPE_PREFETCH };
}

static inline warpscope_kind ws_kind_of_access(const ws_timed_op *op)
{
    return op->action == WS_ACTION_LOAD    ? WARPSCOPE_LOAD
           : op->action == WS_ACTION_STORE ? WARPSCOPE_STORE
                                           : WARPSCOPE_ATOMIC;
}

/* The copy engine is about to make a request. */
static inline void ws_sm_hooks_begin_copy(ws_sm_hooks *own, const ws_timed_op *op, unsigned warp)
{
    own->access.pc = op->last_pc;
    own->access.warp = warp;
    own->access.kind = ws_kind_of_access(op);
}

/* Null if the host is out of memory. */
ws_sm_hooks *ws_sm_hooks_attach(struct ws_sm *sm, ws_pages *pages, const ws_plugins *plugins);

/* Before each cycle in which anything happens. */
void ws_sm_hooks_reach(struct ws_sm *sm, uint64_t now);
/* For a warp that has started or ended. */
void ws_sm_hooks_tell_warp(struct ws_sm *sm, unsigned slot, bool started, uint64_t now);
/* Chooses in place of the SM's scheduler, and tells of the instruction that is to issue. */
int ws_sm_hooks_pick(struct ws_sm *sm, unsigned subcore, ws_ready_set set, uint64_t now);
