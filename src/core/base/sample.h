/* What the model tells an observer while a launch runs. Cycles count from the start of the run,
 * and counters from the start of the launch, so that samples merge by dropping some. */
#pragma once

#include "core/base/stats.h"

/* The units of an SM that work on while its warps do other things. */
typedef enum { WS_ASYNC_COPY, WS_ASYNC_TENSOR, WS_ASYNC_UNITS } ws_async_unit;

typedef struct {
    uint64_t state_cycles[WS_STATE_COUNT]; /* their sum is the resident warp cycles */
    uint64_t active_cycles;
    uint64_t shared_wavefronts, l1_load_sectors, l1_load_hit_sectors, l1_store_sectors;
    uint64_t busy_cycles[WS_ASYNC_UNITS]; /* those of the tensor cores are summed */
    uint8_t slots[WS_MAX_SM_WARPS];       /* the ws_warp_state of each warp slot at this cycle */
} ws_sm_sample;

/* One DRAM channel, and its slice in each half of L2. */
typedef struct {
    uint64_t slice_busy_cycles[2];
    uint64_t l2_read_sectors, l2_read_hit_sectors, l2_write_sectors;
    uint64_t dram_read_bytes, dram_write_bytes;
} ws_partition_sample;

/* In functional mode only `stats` is filled. */
typedef struct {
    uint64_t cycle;
    /* L2 and DRAM advance a window at a time. Within one, their counters are those of its start. */
    bool within_window;
    ws_stats stats;
    ws_sm_sample *sms;               /* sm.count of them, owned by the caller */
    ws_partition_sample *partitions; /* dram.channels of them, likewise */
} ws_sample;

typedef struct {
    uint64_t index;      /* in the grid, x fastest */
    uint64_t start, end; /* end is 0 while the CTA runs */
    uint64_t warps;      /* its warp slots */
    uint32_t sm;
    uint8_t slot; /* below the launch's CTAs per SM */
    uint8_t grid; /* the id that its launch has while it runs */
} ws_cta_record;

/* Cycles in which a warp slot stayed in one state at one instruction. A slot that is empty has
 * none.
 */
typedef struct {
    uint64_t start;
    uint32_t cycles;
    uint32_t ptx_line; /* of the instruction that it issues or waits to issue */
    uint32_t lanes;    /* the active ones */
    uint8_t slot, state;
    uint8_t grid; /* as in ws_cta_record */
} ws_warp_span;

/* A span with a slot beyond those of the warps tells that a unit was busy, and has no state, line
 * or lanes. The copy engine comes first, and then the tensor core of each sub-core. */
enum {
    WS_COPY_SLOT = WS_MAX_SM_WARPS,
    WS_FIRST_TENSOR_SLOT,
    WS_TRACED_SLOTS = WS_FIRST_TENSOR_SLOT + WS_MAX_SUBCORES,
};

/* What one launch moved to and from one buffer. */
typedef struct {
    const char *name;
    uint64_t address, size;               /* both 0 for the row that stands for all other memory */
    uint64_t load_sectors, store_sectors; /* asked of L1; atomics count as stores */
    uint64_t l2_sectors, dram_read_bytes;
} ws_buffer_traffic;

typedef enum {
    WS_LIMIT_WARPS,
    WS_LIMIT_CTAS,
    WS_LIMIT_REGISTERS,
    WS_LIMIT_SHARED,
} ws_occupancy_limit;

typedef struct {
    uint32_t ctas_per_sm, warps_per_cta;
    uint32_t carveout_bytes; /* of L1, set aside as shared memory */
    ws_occupancy_limit limit;
} ws_occupancy;
