/* The counters of a launch, each declared once. Names are stable keys; help is translated. */
#pragma once

#include "core/base/i18n.h"
#include "core/base/util.h"
#include "core/base/warpscope_plugin.h"

/* What a resident warp does in a cycle: it issues, or waits for exactly one reason.
 * X(NAME, statistics key, short label, meaning) */
#define WS_WARP_STATES(X) \
    X(ISSUE, issue_cycles, N_("issuing"), N_("Issued an instruction")) \
    X(NOT_SELECTED, stall_not_selected, N_("not selected"), \
      N_("Was ready, but the scheduler chose another warp")) \
    X(DEPENDENCY, stall_dependency, N_("dependency"), N_("Waited for an arithmetic result")) \
    X(UNIT_BUSY, stall_unit_busy, N_("unit busy"), N_("Waited for a busy arithmetic unit")) \
    X(MEMORY, stall_memory, N_("memory"), N_("Waited for global or local memory")) \
    X(SHARED, stall_shared, N_("shared memory"), \
      N_("Waited for shared memory, a shuffle or a constant")) \
    X(MEMORY_QUEUE, stall_memory_queue, N_("memory queue"), \
      N_("Waited for room in the load/store unit, or for a crossbar credit")) \
    X(MSHR, stall_mshr, N_("MSHRs full"), N_("Waited because L1 had no room for another miss")) \
    X(BARRIER, stall_barrier, N_("barrier"), N_("Waited for other warps, or slept")) \
    X(FENCE, stall_fence, N_("fence"), N_("Waited for earlier accesses at a fence or at exit")) \
    X(BRANCH, stall_branch, N_("branch"), N_("Waited after a taken branch")) \
    X(FETCH, stall_fetch, N_("fetch"), N_("Waited for its CTA's set-up or an instruction")) \
    X(MBARRIER, stall_mbarrier, N_("mbarrier"), N_("Waited for an mbarrier to end a phase")) \
    X(TENSOR, stall_tensor, N_("tensor core"), N_("Waited for the products of its warpgroup"))

typedef enum {
#define X(NAME, ...) WS_STATE_##NAME,
    WS_WARP_STATES(X)
#undef X
        WS_STATE_COUNT,
    WS_STATE_EMPTY = WS_STATE_COUNT, /* a slot with no warp */
} ws_warp_state;

/* X(key, unit, meaning). Both modes count these. */
#define WS_FUNCTIONAL_STATS(X) \
    X(ctas, "CTAs", N_("CTAs that finished")) \
    X(ptx_warp_instructions, "instructions", N_("PTX instructions as written, once a warp")) \
    X(warp_instructions, "instructions", N_("Lowered instructions issued")) \
    X(thread_instructions, "instructions", N_("Active lanes of the lowered instructions")) \
    X(branches, "instructions", N_("Branches executed")) \
    X(divergent_branches, "instructions", N_("Branches that split a warp"))

/* Timing mode alone counts these. */
#define WS_TIMING_STATS(X) \
    X(cycles, "cycles", N_("Duration, with the fixed cost of a launch")) \
    X(sm_active_cycles_sum, "cycles", N_("Cycles with a warp resident, summed over the SMs")) \
    X(warp_cycles, "cycles", N_("Resident warps, summed over cycles: issue and all stalls")) \
    X(busiest_sm_cycles, "cycles", N_("Cycles with a warp resident, on the SM that had most")) \
    X(cta_cycles, "cycles", N_("Durations of the finished CTAs, summed")) \
    X(longest_cta_cycles, "cycles", N_("Duration of the longest finished CTA")) \
    X(tail_cycles, "cycles", N_("From the start of the last CTA to the end")) \
    X(alu_busy_cycles, "cycles", N_("Use of the logic unit, summed over the sub-cores")) \
    X(fma_busy_cycles, "cycles", N_("Use of the FMA unit, likewise")) \
    X(imad_busy_cycles, "cycles", N_("Use of the integer multiplier, likewise")) \
    X(fp64_busy_cycles, "cycles", N_("Use of the double-precision unit, likewise")) \
    X(sfu_busy_cycles, "cycles", N_("Use of the special-function unit, likewise")) \
    X(tensor_busy_cycles, "cycles", N_("Use of the tensor core, likewise")) \
    X(lsu_busy_cycles, "cycles", N_("Use of the load/store unit, summed over the SMs")) \
    X(crossbar_out_busy_cycles, "cycles", N_("Use of the SMs' ports toward L2, summed")) \
    X(crossbar_in_busy_cycles, "cycles", N_("Use of the SMs' ports from L2, summed")) \
    X(constant_busy_cycles, "cycles", N_("Use of the constant unit, summed over the SMs")) \
    X(texture_busy_cycles, "cycles", N_("Use of the texture unit, summed over the SMs")) \
    X(fp16_operations, "operations", N_("Half-precision adds and multiplies; an fma is two")) \
    X(fp32_operations, "operations", N_("The same in single precision")) \
    X(fp64_operations, "operations", N_("The same in double precision")) \
    X(tensor_operations, "operations", N_("Adds and multiplies of matrix products, of any type")) \
    X(shared_requests, "instructions", N_("Shared-memory accesses by a warp")) \
    X(shared_atomic_requests, "instructions", N_("The atomics and reductions among them")) \
    X(shared_wavefronts, "wavefronts", N_("Passes through the shared-memory banks")) \
    X(shared_bank_conflicts, "wavefronts", N_("Passes beyond the fewest that the data needs")) \
    X(global_requests, "instructions", N_("Global loads, stores and atomics by a warp")) \
    X(global_sectors, "sectors", N_("Sectors that they touched")) \
    X(global_excess_sectors, "sectors", N_("Those beyond the fewest that could hold their bytes")) \
    X(global_load_requests, "instructions", N_("Global loads by a warp")) \
    X(global_store_requests, "instructions", N_("Global stores by a warp")) \
    X(global_atomic_requests, "instructions", N_("Global atomics and reductions by a warp")) \
    X(local_requests, "instructions", N_("Local loads and stores by a warp, spills included")) \
    X(texture_requests, "instructions", N_("Texture lookups by a warp")) \
    X(surface_requests, "instructions", N_("Surface loads, stores and reductions by a warp")) \
    X(texture_sectors, "sectors", N_("Sectors that those two touched")) \
    X(l1_load_sectors, "sectors", N_("Sectors that loads and texture lookups asked of L1")) \
    X(l1_load_hit_sectors, "sectors", N_("Those of them that L1 held or had already asked for")) \
    X(l1_merged_sectors, "sectors", N_("Those of the hits that joined a miss in flight")) \
    X(l1_global_load_sectors, "sectors", N_("Sectors that global loads alone asked of L1")) \
    X(l1_global_load_hit_sectors, "sectors", N_("The hits among those")) \
    X(l1_store_sectors, "sectors", N_("Sectors of global, local and surface stores")) \
    X(l1_store_hit_sectors, "sectors", N_("Those of them that L1 held, if it keeps stores")) \
    X(constant_requests, "addresses", N_("Addresses looked up in the constant cache")) \
    X(constant_misses, "addresses", N_("Those of them that missed")) \
    X(icache_misses, "lines", N_("Lines fetched into the instruction caches")) \
    X(l2_read_sectors, "sectors", N_("Sectors that SMs read from L2")) \
    X(l2_read_hit_sectors, "sectors", N_("Those of them that L2 held or had been asked for")) \
    X(l2_merged_sectors, "sectors", N_("Further sectors that came with another SM's read")) \
    X(l2_write_sectors, "sectors", N_("Sectors that SMs wrote to L2")) \
    X(l2_write_hit_sectors, "sectors", N_("Those of them that L2 held, whole or in part")) \
    X(l2_atomic_sectors, "sectors", N_("Atomic updates of a sector")) \
    X(l2_link_sectors, "sectors", N_("Sectors that crossed between the halves of L2")) \
    X(l2_busy_cycles, "cycles", N_("Use of L2, summed over its slices")) \
    X(busiest_slice_cycles, "cycles", N_("Use of the slice of L2 that had most")) \
    X(busiest_channel_bytes, "bytes", N_("Read and written by the DRAM channel that moved most")) \
    X(dram_read_bytes, "bytes", N_("Read from DRAM")) \
    X(dram_write_bytes, "bytes", N_("Written to DRAM; what stays dirty in L2 is not counted")) \
    X(dram_row_hits, "requests", N_("DRAM requests that found their row open")) \
    X(dram_row_misses, "requests", N_("DRAM requests that had to open their row")) \
    X(bulk_copies, "instructions", N_("Bulk and tensor copies by a warp")) \
    X(bulk_bytes, "bytes", N_("Bytes that they moved; a multicast counts once")) \
    X(copy_busy_cycles, "cycles", N_("Time with a bulk copy under way, summed over the SMs")) \
    X(cluster_bytes, "bytes", N_("Moved to and from the shared memory of other CTAs"))

/* Nothing but uint64_t, so that it can be summed as an array. */
typedef struct {
#define X(key, ...) uint64_t key;
    WS_FUNCTIONAL_STATS(X)
    WS_TIMING_STATS(X)
#undef X
    uint64_t state_cycles[WS_STATE_COUNT];
    uint64_t plugin_counters[WARPSCOPE_MOST_COUNTERS]; /* the GPU's plugins name these */
} ws_stats;

typedef struct {
    const char *key, *unit, *help;
    size_t offset;
    bool timing_only;
} ws_stat_info;

enum { WS_STAT_COUNT = offsetof(ws_stats, plugin_counters) / sizeof(uint64_t) };

/* In the order of ws_stats. */
extern const ws_stat_info ws_stat_table[WS_STAT_COUNT];
/* Untranslated short labels. */
extern const char *const ws_state_labels[WS_STATE_COUNT];

uint64_t ws_stat_value(const ws_stats *stats, const ws_stat_info *info);
void ws_stats_add(ws_stats *sum, const ws_stats *part);
