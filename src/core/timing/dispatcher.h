/* Hands CTAs to SMs, in order and at a finite rate. It runs between windows, which is exact because
 * an SM's room takes at least a window to become known.
 *
 * It serves one launch at a time: of those that have CTAs left, the one of the lowest priority
 * number, and of several such the earliest. While that one's next CTA fits nowhere, all wait.
 * The CTAs of a cluster start together, in one GPC, whatever the policy. */
#pragma once

#include "core/exec/grid.h"
#include "core/timing/clock.h"
#include "core/timing/hooks/hooks.h"
#include "core/timing/placement.h"

/* A CTA whose room comes free: the cycle above its SM above its first warp slot, so that these
 * sort. */
typedef uint64_t ws_vacancy;

/* A launch, as far as the dispatcher knows it. */
typedef struct {
    const ws_grid *grid;
    uint64_t serial; /* tells it from earlier launches that had its id */
    uint64_t ready;  /* the cycle from which its CTAs may start */
    uint64_t next_cta;
    uint64_t *free_slots; /* for each SM */
    ws_stats *stats;      /* for what plugins count */
} ws_claim;

typedef struct ws_dispatcher {
    const ws_gpu *gpu;
    ws_hooks *hooks; /* null without plugins */
    const ws_placement *policy;
    uint32_t policy_state;
    uint32_t *turns, *ranks;
    struct ws_sm_books *sms;
    ws_vacancy *vacancies;
    uint32_t first_vacancy, vacancy_count;
    uint64_t free_at, interval; /* ticks */
    uint64_t cycle;             /* up to which it has seen vacancies and launches come */

    ws_claim claims[WS_MAX_GRIDS];   /* by id */
    ws_claim *waiting[WS_MAX_GRIDS]; /* those with CTAs left, in the order of their service */
    uint32_t waiting_count;
    uint64_t serial, next_ready;
    ws_claim *served; /* or null */
    bool *has_room;   /* for its next CTA, on each SM */
    uint32_t rooms;
    bool lacks_gpc; /* with room for a whole cluster */
    uint32_t gpc_turn;
    uint16_t cluster_sms[WS_MAX_CLUSTER_CTAS]; /* of the cluster that is being handed out */
    uint64_t cluster_start;
} ws_dispatcher;

bool ws_dispatcher_init(ws_dispatcher *dispatcher, ws_pages *pages, const ws_gpu *gpu);

/* For a chip on which nothing runs: all room is free at once. */
void ws_dispatcher_rest(ws_dispatcher *dispatcher);
void ws_dispatcher_add(ws_dispatcher *dispatcher, const ws_grid *grid, uint64_t ready,
                       ws_stats *stats);

void ws_dispatcher_cta_ended(ws_dispatcher *dispatcher, const ws_cta_record *cta);

/* The first cycle at which another CTA might start, or WS_NEVER. */
uint64_t ws_dispatcher_next_chance(const ws_dispatcher *dispatcher);

/* Places the next CTA, if one starts before the cycle `end`. */
bool ws_dispatcher_place(ws_dispatcher *dispatcher, uint64_t end, ws_cta_record *cta);
