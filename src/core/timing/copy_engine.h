/* An SM's engine for bulk copies. It works through them in order, a line at a time, and shares the
 * crossbar ports of L1 but not its cache. */
#pragma once

#include "core/timing/l1.h"

enum { WS_ASYNC_GROUPS = 16 };

/* Items of a slab, each of which begins with the number of the next. */
typedef struct {
    uint32_t first, last;
} ws_chain;

/* What a warp slot has under way. */
typedef struct {
    uint32_t group;                   /* the open one */
    uint32_t unfinished;              /* copies that still need the CTA's shared memory */
    uint16_t unread[WS_ASYNC_GROUPS]; /* stores */
    uint64_t read_at;                 /* the latest of them */
} ws_warp_copies;

typedef struct {
    ws_l1 *l1;
    ws_slab lines, landings;
    ws_chain unsent, landing;
    uint64_t free_at;      /* ticks */
    uint64_t next_landing; /* or WS_NEVER */
    uint32_t under_way;
    uint64_t counted_until; /* its busy cycles; it may lie ahead */
    ws_warp_copies warps[WS_MAX_SM_WARPS];
} ws_copy_engine;

/* The news for an mbarrier, which the SM passes on. */
typedef struct {
    uint32_t next;
    uint8_t warp;
    uint64_t due;
    const ws_op *op;
    ws_report report;
} ws_landing;

void ws_copy_engine_init(ws_copy_engine *engine, ws_l1 *l1);
void ws_copy_engine_destroy(ws_copy_engine *engine);

static inline bool ws_copy_engine_is_busy(const ws_copy_engine *engine)
{
    return engine->under_way || engine->landing.first;
}

void ws_copy_engine_add(ws_copy_engine *engine, ws_l1_account *account, const ws_timed_op *op,
                        const ws_footprint *footprint, unsigned warp, uint64_t now);
/* Hands L1 the lines that can go in this window. Gives the warps whose copies have been read. */
uint64_t ws_copy_engine_feed(ws_copy_engine *engine, uint64_t now);
/* For the ticket of a copy whose lines have all been answered. */
void ws_copy_engine_complete(ws_copy_engine *engine, const ws_ticket *ticket, uint64_t now);
/* Takes the landing that is due next. */
ws_landing ws_copy_engine_land(ws_copy_engine *engine);
