/* A DRAM channel: banks with open rows, one data bus, and a scheduler that prefers open rows for
 * reads and gathers writes into batches. */
#pragma once

#include "core/base/gpu.h"
#include "core/base/pages.h"
#include "core/timing/clock.h"
#include "core/timing/slab.h"

/* A line to read or write. Until it is served, its owner may add sectors and waiters. */
typedef struct {
    uint32_t next;
    uint32_t line;
    uint64_t arrival; /* cycle */
    uint32_t waiters;
    uint32_t cached[2]; /* the line's index in each half of L2, plus 1; or 0 */
    uint8_t sectors, tally;
    uint8_t grid; /* the id of the launch that it counts for */
    bool writes;
} ws_dram_job;

typedef struct {
    uint64_t arrival; /* ticks */
    uint32_t job, row;
    uint16_t bank;
} ws_dram_candidate;

typedef struct {
    uint64_t free_at;  /* ticks */
    uint32_t open_row; /* plus 1 */
} ws_dram_bank;

typedef struct {
    uint32_t first, last, count;
} ws_dram_list;

/* Gives the index of the candidate that goes at the tick `now`. */
typedef struct {
    uint32_t (*choose)(void *context, uint64_t now);
    void *context;
} ws_dram_chooser;

typedef struct {
    ws_slab jobs;
    ws_dram_chooser chooser;       /* a plugin's, or none */
    ws_dram_candidate *candidates; /* reads, oldest first */
    uint32_t candidate_count, queue, passed_over;
    ws_dram_list later_reads, writes;
    uint32_t batch;
    uint32_t turn; /* jobs that the bus may still serve before it gives way to the others */
    uint32_t urgent_writes; /* the first so many go even if they fill no batch */
    ws_dram_bank *banks;
    uint32_t bank_count, row_shift, burst_sectors;
    uint64_t bus_free_at;
    uint64_t pseudo_free_at[WS_MAX_PSEUDO_CHANNELS];
    uint32_t pseudo_count;
    bool writing;
    uint64_t sector_ticks, latency_ticks, activate_ticks, turnaround_ticks, row_ticks;
    uint64_t refresh_ticks, refresh_period,
        next_refresh; /* the last is UINT64_MAX if it never stops */
} ws_dram;

bool ws_dram_init(ws_dram *dram, ws_pages *pages, const ws_gpu *gpu);

/* Starts the round of refreshes, the first of them after `share` of their period. */
void ws_dram_wake(ws_dram *dram, uint64_t cycle, double share);

/* `sectors` widened to whole bursts. */
uint8_t ws_dram_bursts(const ws_dram *dram, uint8_t sectors);

/* Room must have been reserved in `jobs`. */
uint32_t ws_dram_add(ws_dram *dram, ws_dram_job job);

/* Whether writes come faster than the channel takes them. */
static inline bool ws_dram_is_behind(const ws_dram *dram)
{
    return dram->writes.count > 2 * dram->batch;
}

/* Has the writes so far go without waiting for more. */
static inline void ws_dram_hurry(ws_dram *dram)
{
    dram->urgent_writes = dram->writes.count;
}

/* Serves the next job that reaches the bus before `horizon` and gives it, or 0. `*done` is the
 * cycle at which its data has moved. The caller gives the job back to `jobs`. */
uint32_t ws_dram_serve(ws_dram *dram, uint64_t horizon, uint64_t *done, bool *was_row_hit);

static inline ws_dram_job *ws_dram_job_at(const ws_dram *dram, uint32_t job)
{
    return (ws_dram_job *)dram->jobs.items + job;
}
