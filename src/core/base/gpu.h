/* The GPU description: every number of the model, each declared once. */
#pragma once

#include "core/base/cost.h"
#include "core/base/plugin_list.h"
#include "core/base/stats.h"

enum {
    WS_GPU_TEXT_BYTES = 64,
    WS_MAX_SMS = 4096,
    WS_MAX_QUEUED_PRODUCTS = 32,
    WS_MAX_MERGED_STORES = 32,
    WS_MAX_MEMORY_SLOTS = 128,
    WS_MAX_PSEUDO_CHANNELS = 8
};

/* INT and REAL(member, key, least, greatest, unit, meaning);
 * TEXT(member, key, choices separated by '|' or null, meaning). Cycles are SM cycles. */
#define WS_GPU_KEYS(INT, REAL, TEXT) \
    TEXT(name, "name", NULL, N_("Short name, for reports and statistics")) \
    TEXT(product, "product", NULL, N_("Name that programs are told")) \
    TEXT(validated, "validated", "yes|no", N_("'no' has reports say that no card was compared")) \
    INT(capability, "compute_capability", 50, 129, "", N_("Compute capability, as in sm_90")) \
    REAL(clock_mhz, "clock_mhz", 1, 100000, "MHz", N_("SM clock")) \
    INT(gpc_count, "gpc.count", 1, 256, "", N_("GPCs; the first half are near the first L2 half")) \
    INT(sm_count, "sm.count", 1, WS_MAX_SMS, "", N_("SMs")) \
    INT(sm_subcores, "sm.subcores", 1, 8, "", N_("Sub-cores of an SM, each issuing once a cycle")) \
    INT(sm_max_warps, "sm.max_warps", 1, WS_MAX_SM_WARPS, "", N_("Resident warps of an SM")) \
    INT(sm_max_ctas, "sm.max_ctas", 1, WS_MAX_SM_WARPS, "", N_("Resident CTAs of an SM")) \
    INT(sm_registers, "sm.registers", 512, 1 << 22, "", N_("32-bit registers of an SM")) \
    INT(sm_register_step, "sm.register_step", 1, 64, "", \
        N_("A thread's registers are allocated in multiples of this")) \
    INT(sm_thread_registers, "sm.thread_registers", 16, 1024, "", \
        N_("Most registers that a thread may use")) \
    TEXT(sm_scheduler, "sm.scheduler", "lrr|gto|two_level", N_("Warp scheduling policy")) \
    INT(sm_active_warps, "sm.active_warps", 1, WS_MAX_SM_WARPS, "", \
        N_("Size of a sub-core's active set under two_level")) \
    INT(sm_branch_latency, "sm.branch_latency", 1, 1000, "cycles", \
        N_("From a taken branch to the next instruction")) \
    INT(sm_untaken_latency, "sm.untaken_latency", 1, 1000, "cycles", \
        N_("The same from a branch that is not taken")) \
    INT(sm_split_latency, "sm.split_latency", 0, 1000, "cycles", \
        N_("Latency that a branch adds if it splits the warp")) \
    INT(sm_rejoin_latency, "sm.rejoin_latency", 0, 100, "cycles", \
        N_("Wait where lanes that may have split meet again")) \
    INT(sm_guard_latency, "sm.guard_latency", 0, 100, "cycles", \
        N_("Latency that a predicate has besides when it guards an instruction")) \
    INT(sm_forward_latency, "sm.forward_latency", 0, 100, "cycles", \
        N_("Latency that an arithmetic result has besides when another unit reads it")) \
    REAL( \
        sm_slow_division, "sm.slow_division", 0, 100, "", \
        N_("A division whose result is zero or not normal adds this many times its instructions")) \
    REAL(sm_slow_root, "sm.slow_root", 0, 100, "", \
         N_("The same for a square root or a reciprocal")) \
    INT(sm_barrier_latency, "sm.barrier_latency", 1, 1000, "cycles", \
        N_("From the last arrival at a barrier to the first release")) \
    INT(sm_barrier_interval, "sm.barrier_interval", 0, 100, "cycles", \
        N_("Between the releases of two warps from a barrier")) \
    INT(sm_memory_queue, "sm.memory_queue", 1, 10000, "cycles", \
        N_("Work that may wait in front of the load/store unit")) \
    INT(sm_memory_slots, "sm.memory_slots", 1, WS_MAX_MEMORY_SLOTS, "", \
        N_("Instructions that may wait there, however long they take")) \
    INT(sm_memory_interval, "sm.memory_interval", 1, 100, "cycles", \
        N_("Between two accesses to memory by one warp")) \
    INT(shared_max_kib, "shared.max_kib", 1, 4096, "KiB", N_("Shared memory of an SM, at most")) \
    INT(shared_reserved, "shared.reserved_bytes", 0, 65536, "bytes", \
        N_("Shared memory that the system takes from each CTA's SM")) \
    INT(shared_step_kib, "shared.step_kib", 1, 4096, "KiB", \
        N_("Shared memory is carved out of L1 in multiples of this")) \
    INT(shared_headroom, "shared.headroom", 1, 64, "", \
        N_("The carve-out is for this many times the CTAs that fit, up to half of L1")) \
    INT(shared_banks, "shared.banks", 1, 64, "", N_("Banks of 4 bytes; a power of two")) \
    INT(shared_latency, "shared.latency", 1, 1000, "cycles", N_("Load without conflicts")) \
    INT(shared_conflict_latency, "shared.conflict_latency", 1, 100, "cycles", \
        N_("Latency that each further wavefront adds")) \
    INT(shared_atomic_latency, "shared.atomic_latency", 0, 1000, "cycles", \
        N_("Latency that an atomic adds")) \
    INT(shared_swap_cycles, "shared.swap_cycles", 0, 1000, "cycles", \
        N_("Read, add and swap of a float or 64-bit atomic; 0 if the banks do those themselves")) \
    INT(l1_kib, "l1.size_kib", 2, 8192, "KiB", N_("L1 and shared memory together")) \
    INT(l1_ways, "l1.ways", 1, 16, "", N_("Associativity")) \
    INT(l1_latency, "l1.latency", 1, 1000, "cycles", N_("Load that hits")) \
    INT(l1_tags, "l1.tags_per_cycle", 1, 32, "", N_("Lines looked up in a cycle")) \
    INT(l1_mshrs, "l1.mshrs", 1, 8192, "", N_("Misses in flight")) \
    TEXT(l1_stores, "l1.stores", "allocate|no_allocate", N_("Whether L1 keeps global stores")) \
    INT(l1_merged_stores, "l1.merged_stores", 0, WS_MAX_MERGED_STORES, "", \
        N_("Newest stores into which another to their sectors merges while they wait")) \
    INT(texture_sample_latency, "texture.sample_latency", 1, 10000, "cycles", \
        N_("Lookup at float coordinates that hits, after its time in the unit")) \
    INT(texture_fetch_latency, "texture.fetch_latency", 1, 10000, "cycles", \
        N_("The same at integer coordinates, or in a surface")) \
    INT(texture_samples, "texture.samples_per_cycle", 1, 32, "", \
        N_("Lanes that an SM filters in a cycle, for 2-D texels of up to 4 bytes")) \
    INT(texture_fetches, "texture.fetches_per_cycle", 1, 32, "", \
        N_("The same at integer coordinates, or in a surface")) \
    INT(wgmma_interval, "wgmma.interval", 1, 1000, "cycles", \
        N_("Time of a sub-core's tensor core for each 8 columns of a product")) \
    INT(wgmma_latency, "wgmma.latency", 1, 10000, "cycles", \
        N_("From the end of its arithmetic to the end of a wait for it")) \
    INT(wgmma_least_cycles, "wgmma.least_cycles", 1, 1000, "cycles", \
        N_("Least time that it spends on a product")) \
    INT(wgmma_queue, "wgmma.queue", 1, WS_MAX_QUEUED_PRODUCTS, "", \
        N_("Products that a tensor core holds, the running one included")) \
    REAL(copy_bytes, "copy.bytes", 1, 4096, "bytes/cycle", N_("Rate of an SM's copy engine")) \
    INT(copy_interval, "copy.interval", 1, 10000, "cycles", \
        N_("Least time that it spends on a bulk copy")) \
    INT(copy_latency, "copy.latency", 1, 10000, "cycles", \
        N_("Latency that a bulk copy has beyond that of a load")) \
    INT(copy_store_latency, "copy.store_latency", 1, 10000, "cycles", \
        N_("From the last line of a bulk store to the end of a wait for it")) \
    INT(copy_requests, "copy.requests", 1, 8192, "", N_("Lines that it has in flight")) \
    INT(mbarrier_patience, "mbarrier.patience", 0, 1000000, "cycles", \
        N_("Longest time for which a try_wait suspends its warp")) \
    INT(cluster_latency, "cluster.latency", 1, 10000, "cycles", \
        N_("Load from the shared memory of another CTA")) \
    REAL(cluster_bytes, "cluster.bytes", 1, 4096, "bytes/cycle", \
         N_("An SM's accesses to such memory")) \
    INT(cluster_barrier_latency, "cluster.barrier_latency", 1, 10000, "cycles", \
        N_("From the last arrival at a cluster's barrier to its release")) \
    INT(cluster_release_latency, "cluster.release_latency", 1, 10000, "cycles", \
        N_("Latency that an arrival there adds unless it is relaxed")) \
    INT(cluster_lone_sms, "cluster.lone_sms", 0, WS_MAX_SMS, "", \
        N_("SMs of the first GPC that take no cluster of over two CTAs, if under half of it")) \
    INT(constant_kib, "constant.size_kib", 1, 1024, "KiB", N_("Constant cache of an SM")) \
    INT(constant_latency, "constant.latency", 1, 1000, "cycles", N_("Load that hits")) \
    INT(constant_miss_latency, "constant.miss_latency", 1, 10000, "cycles", \
        N_("Latency that a miss adds")) \
    INT(constant_interval, "constant.interval", 1, 100, "cycles", \
        N_("Latency that each further address in a warp adds")) \
    INT(constant_address_cycles, "constant.address_cycles", 1, 100, "cycles", \
        N_("Time that the unit spends on an address")) \
    INT(constant_fill_latency, "constant.fill_latency", 0, 10000, "cycles", \
        N_("Latency that a launch's first miss in each KiB adds")) \
    INT(icache_kib, "icache.size_kib", 1, 4096, "KiB", N_("Instruction cache of an SM")) \
    INT(icache_miss_latency, "icache.miss_latency", 1, 10000, "cycles", \
        N_("Wait for a line of 8 instructions that follows the last")) \
    INT(icache_jump_latency, "icache.jump_latency", 0, 10000, "cycles", \
        N_("Latency that a miss adds at the target of a branch")) \
    INT(icache_start_latency, "icache.start_latency", 0, 100000, "cycles", \
        N_("Wait for a launch's first instructions and parameters, if L2 has them")) \
    INT(icache_second_kib, "icache.second_kib", 1, 1 << 20, "KiB", \
        N_("The cache behind it, which is filled at a launch")) \
    INT(icache_far_latency, "icache.far_latency", 0, 10000, "cycles", \
        N_("Latency that a miss adds in a kernel too long for that cache")) \
    INT(tlb_page_mib, "tlb.page_mib", 2, 1 << 16, "MiB", \
        N_("Memory that one translation covers; a power of two")) \
    INT(tlb_miss_latency, "tlb.miss_latency", 0, 100000, "cycles", \
        N_("Latency that the first access to it adds")) \
    INT(crossbar_latency, "crossbar.latency", 1, 10000, "cycles", \
        N_("One way between an SM and the near half of L2")) \
    INT(crossbar_credits, "crossbar.credits", 1, 8192, "", N_("Requests in flight from an SM")) \
    INT(crossbar_write_credits, "crossbar.write_credits", 1, 8192, "", \
        N_("Stores and atomics among them")) \
    INT(crossbar_queue, "crossbar.queue", 1, 8192, "", \
        N_("Requests that may wait in an SM for its port or for a credit")) \
    REAL(crossbar_request_bytes, "crossbar.request_bytes", 1, 4096, "bytes/cycle", \
         N_("Port from an SM")) \
    REAL(crossbar_reply_bytes, "crossbar.reply_bytes", 1, 4096, "bytes/cycle", \
         N_("Port to an SM")) \
    INT(crossbar_sector_latency, "crossbar.sector_latency", 0, 1000, "cycles", \
        N_("Latency that each further sector of a reply adds")) \
    INT(l2_kib, "l2.size_kib", 1, 1 << 22, "KiB", N_("Both halves of L2")) \
    INT(l2_halves, "l2.halves", 1, 2, "", N_("Halves; each has a slice for every DRAM channel")) \
    INT(l2_ways, "l2.ways", 1, 16, "", N_("Associativity")) \
    INT(l2_interleave, "l2.interleave_bytes", 128, 1 << 20, "bytes", \
        N_("Consecutive bytes that go to one channel; a power of two")) \
    TEXT(l2_woven, "l2.woven", "yes|no", \
         N_("Whether the halves of two such neighbours lie in turn")) \
    INT(l2_latency, "l2.latency", 1, 10000, "cycles", N_("A hit, within the slice")) \
    INT(l2_latency_spread, "l2.latency_spread", 0, 10000, "cycles", \
        N_("By how much a slice may be further from a GPC than the nearest")) \
    INT(l2_merged_reads, "l2.merged_reads", 1, 4, "", \
        N_("SMs of one GPC whose reads of the same sectors a single reply can serve")) \
    REAL(l2_request_cycles, "l2.request_cycles", 0.01, 1000, "cycles", \
         N_("Least time that a slice spends on a request")) \
    REAL(l2_read_bytes, "l2.read_bytes", 1, 4096, "bytes/cycle", N_("Reads from a slice")) \
    REAL(l2_write_bytes, "l2.write_bytes", 1, 4096, "bytes/cycle", N_("Writes to a slice")) \
    REAL(l2_atomic_cycles, "l2.atomic_cycles", 0.01, 1000, "cycles", \
         N_("Between two atomic updates of one integer")) \
    REAL(l2_float_atomic_cycles, "l2.float_atomic_cycles", 0.01, 1000, "cycles", \
         N_("The same for a floating-point number")) \
    REAL(l2_atomic_sector_cycles, "l2.atomic_sector_cycles", 0.01, 1000, "cycles", \
         N_("Time that a slice spends on updating all words of a sector again")) \
    REAL(l2_atomic_move_cycles, "l2.atomic_move_cycles", 0, 1000, "cycles", \
         N_("Time for a sector that was not updated lately")) \
    INT(l2_link_latency, "l2.link_latency", 0, 10000, "cycles", N_("One way between the halves")) \
    REAL(l2_link_bytes, "l2.link_bytes", 1, 1 << 20, "bytes/cycle", \
         N_("Link between the halves, each way")) \
    INT(dram_mib, "dram.size_mib", 1, 1 << 20, "MiB", N_("Device memory")) \
    INT(dram_channels, "dram.channels", 1, 512, "", N_("Channels, each with its own partition")) \
    INT(dram_bus_bits, "dram.bus_bits", 8, 1 << 20, "bits", N_("Width of all channels together")) \
    REAL(dram_clock_mhz, "dram.clock_mhz", 1, 100000, "MHz", N_("Clock; two transfers a tick")) \
    INT(dram_pseudo_channels, "dram.pseudo_channels", 1, WS_MAX_PSEUDO_CHANNELS, "", \
        N_("Parts of a channel's bus, each of which carries its own rows")) \
    INT(dram_banks, "dram.banks", 1, 256, "", N_("Banks of a channel")) \
    INT(dram_row_bytes, "dram.row_bytes", 128, 1 << 20, "bytes", N_("Row; a power of two")) \
    INT(dram_burst_bytes, "dram.burst_bytes", 32, 128, "bytes", \
        N_("Least transfer; a power of two")) \
    INT(dram_queue, "dram.queue", 1, 256, "", \
        N_("Oldest reads among which a channel looks for an open row")) \
    INT(dram_write_batch, "dram.write_batch", 1, 4096, "lines", \
        N_("Writes that a channel gathers before it turns to them")) \
    REAL(dram_latency_ns, "dram.latency_ns", 1, 10000, "ns", N_("Read from an open row")) \
    REAL(dram_activate_ns, "dram.activate_ns", 0, 10000, "ns", N_("Closing and opening a row")) \
    REAL(dram_row_interval_ns, "dram.row_interval_ns", 0, 10000, "ns", \
         N_("Between the opening of two rows in a channel")) \
    REAL(dram_turnaround_ns, "dram.turnaround_ns", 0, 10000, "ns", \
         N_("Bus time lost between reading and writing")) \
    REAL(dram_refresh_share, "dram.refresh_share", 0, 0.9, "", N_("Time lost to refresh")) \
    REAL(dram_refresh_ns, "dram.refresh_ns", 0, 1e6, "ns", \
         N_("Time for which one refresh stops a channel; 0 spreads the loss evenly")) \
    TEXT(cta_placement, "cta.placement", "gpc|spread|pack", N_("CTA placement policy")) \
    INT(cta_first_sms, "cta.first_sms", 0, 4096, "", \
        N_("So many of the first SMs have their turns before the GPCs do")) \
    REAL(cta_interval, "cta.interval", 0.01, 100000, "cycles", N_("Between two CTAs handed out")) \
    INT(cta_latency, "cta.latency", 1, 100000, "cycles", \
        N_("From the end of a CTA to the start of the next in its place")) \
    INT(cta_setup, "cta.setup", 0, 100000, "cycles", \
        N_("From the start of a CTA to its first instruction")) \
    INT(launch_cycles, "launch.cycles", 0, 10000000, "cycles", N_("Fixed cost of a launch")) \
    INT(launch_concurrent, "launch.concurrent", 1, WS_MAX_GRIDS, "", \
        N_("Launches that may run at once")) \
    REAL(host_gb_per_s, "host.gb_per_s", 0.001, 100000, "GB/s", N_("Host link, each way")) \
    REAL(host_latency_ns, "host.latency_ns", 0, 1e9, "ns", N_("Fixed cost of a copy"))

/* Each class of cost.h adds the keys cost.CLASS.instructions, .latency and .interval. */
typedef struct {
#define INT(member, ...) uint32_t member;
#define REAL(member, ...) double member;
#define TEXT(member, ...) char member[WS_GPU_TEXT_BYTES];
    WS_GPU_KEYS(INT, REAL, TEXT)
#undef INT
#undef REAL
#undef TEXT
    ws_cost costs[WS_COST_COUNT];
    ws_plugin_list plugins;
} ws_gpu;

typedef enum { WS_KEY_INT, WS_KEY_REAL, WS_KEY_TEXT } ws_key_type;

typedef struct {
    const char *key;
    ws_key_type type;
    size_t offset; /* in ws_gpu */
    double least, greatest;
    const char *choices, *unit, *help;
} ws_gpu_key;

extern const ws_gpu_key ws_gpu_keys[];
extern const size_t ws_gpu_key_count;

/* Loads a shipped description by name, or a file by path. */
bool ws_gpu_load(ws_gpu *gpu, const char *name_or_path, ws_error *error);
/* Applies "KEY=VALUE". */
bool ws_gpu_set(ws_gpu *gpu, const char *assignment, ws_error *error);
/* Checks the keys against each other; call it after the last ws_gpu_set. */
bool ws_gpu_validate(const ws_gpu *gpu, ws_error *error);

/* The counters of a launch: those of ws_stat_table, and then the plugins'. */
static inline size_t ws_gpu_stat_count(const ws_gpu *gpu)
{
    return WS_STAT_COUNT + gpu->plugins.counter_count;
}

ws_stat_info ws_gpu_stat(const ws_gpu *gpu, size_t index);

static inline uint32_t ws_gpu_gpcs(const ws_gpu *gpu)
{
    return (uint32_t)ws_min(gpu->gpc_count, gpu->sm_count);
}

/* SMs are numbered GPC by GPC. They are shared out as evenly as can be, in pairs if they pair up.
 */
static inline uint32_t ws_gpu_gpc_of(const ws_gpu *gpu, uint32_t sm)
{
    uint32_t step = gpu->sm_count % 2 || gpu->sm_count < 2 * gpu->gpc_count ? 1 : 2;

    return (sm - sm % step) * ws_gpu_gpcs(gpu) / gpu->sm_count;
}

/* The first SM of a GPC; after the last GPC, the number of SMs. */
static inline uint32_t ws_gpu_first_sm_of(const ws_gpu *gpu, uint32_t gpc)
{
    uint32_t sm = (uint32_t)ws_div_up((uint64_t)gpc * gpu->sm_count, ws_gpu_gpcs(gpu));

    return sm + (sm < gpu->sm_count && ws_gpu_gpc_of(gpu, sm) < gpc);
}

/* Clusters of `size` CTAs go to the SMs from this one on. An H100 makes up its number with pairs of
 * SMs that share no cluster with others. */
static inline uint32_t ws_first_sm_for_clusters(const ws_gpu *gpu, uint32_t size)
{
    uint32_t lone = gpu->cluster_lone_sms;

    return size > 2 && 2 * lone < ws_gpu_first_sm_of(gpu, 1) ? lone : 0;
}

/* The clusters of `size` CTAs that an empty GPU holds at once. */
static inline uint32_t ws_resident_clusters(const ws_gpu *gpu, uint32_t ctas_per_sm, uint32_t size)
{
    uint32_t count = 0, first = ws_first_sm_for_clusters(gpu, size);

    for (uint32_t gpc = 0; gpc < ws_gpu_gpcs(gpu); gpc++) {
        uint32_t end = ws_gpu_first_sm_of(gpu, gpc + 1);

        count += (end - first) * ctas_per_sm / size;
        first = end;
    }
    return count;
}

static inline double ws_gpu_dram_bytes_per_cycle(const ws_gpu *gpu)
{
    return gpu->dram_bus_bits / 8.0 * 2 * gpu->dram_clock_mhz / gpu->clock_mhz;
}
