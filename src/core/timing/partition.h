/* A memory partition: a DRAM channel, its slice in each half of L2, and its share of the link
 * between the halves. A line has its home in one half, which takes its writes and atomics; SMs that
 * read it from the other half keep a copy there. */
#pragma once

#include "core/exec/grid.h"
#include "core/timing/atomic_unit.h"
#include "core/timing/cache.h"
#include "core/timing/crossbar.h"
#include "core/timing/dram.h"
#include "core/timing/read_merger.h"

typedef struct {
    ws_cache cache;
    uint32_t *words;       /* by line: those written so far of its sectors that are not valid */
    uint64_t free_at;      /* ticks */
    uint64_t link_free_at; /* of the link toward this half */
    ws_atomic_unit *atomics;
} ws_slice;

/* What one launch has had of a partition. */
typedef struct {
    _Alignas(WS_HOST_LINE_BYTES) struct {
        uint64_t busy_ticks, free_at; /* the latter as of its latest request */
    } slices[2];
    ws_stats stats;
    struct {
        uint64_t l2_sectors, dram_read_bytes;
    } tallies[WS_TALLIES];
} ws_partition_account;

typedef struct ws_partition {
    _Alignas(WS_HOST_LINE_BYTES) const ws_gpu *gpu;
    struct ws_partition_hooks *hooks; /* null without plugins */
    const ws_crossbar *crossbar;
    uint32_t index;
    uint32_t first_far_sm; /* the SMs from this one on are near the second half */
    bool holds_lines, has_updated;
    ws_slice slices[2];
    ws_dram dram;
    ws_slab waiters;
    ws_mailbox inbox;
    uint64_t request_ticks, read_ticks, write_ticks, link_ticks;
    ws_partition_account *accounts[WS_MAX_GRIDS]; /* by the id of a running launch */
    ws_read_merger merger;
} ws_partition;

/* A partition starts as zeros. */
bool ws_partition_init(ws_partition *partition, ws_pages *pages, const ws_gpu *gpu,
                       const ws_crossbar *crossbar, uint32_t index);
void ws_partition_destroy(ws_partition *partition);

void ws_partition_begin_launch(ws_partition *partition, uint8_t grid,
                               ws_partition_account *account);
/* For a launch that starts at `cycle` while no other runs. `cold` empties L2 and closes the rows.
 */
void ws_partition_wake(ws_partition *partition, uint64_t cycle, bool cold);

/* Serves the requests sent in `window`, and posts the replies that are settled by its end. */
void ws_partition_run(ws_partition *partition, ws_window window, ws_post *post);

/* The latest SM whose request waits for a DRAM job, or -1. */
int32_t ws_partition_waiting_sm(const ws_partition *partition, const ws_dram_job *job);

/* For how many cycles a launch has kept a slice busy, as seen from the SMs at `cycle`. */
uint64_t ws_partition_busy_cycles(const ws_gpu *gpu, const ws_partition_account *account,
                                  unsigned half, uint64_t cycle);

/* Finishes the write-backs that are left when no launch is. */
void ws_partition_drain(ws_partition *partition, ws_post *post);
/* Counts the bytes of those that a launch leaves to be written while others go on. */
void ws_partition_end_launch(ws_partition *partition, uint8_t grid);

/* Leaves a line in L2 as a copy does: clean, since the time of the copy includes DRAM. */
void ws_partition_install(ws_partition *partition, uint32_t line);

/* Takes a window's requests from the warmers into L2's tags. */
void ws_partition_warm(ws_partition *partition, ws_post *post);
