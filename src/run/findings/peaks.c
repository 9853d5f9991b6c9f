#include "run/findings/peaks.h"

const ws_peak_info ws_peak_table[] = {
#define X(NAME, key, label, noun) { #key, label, noun },
    WS_SM_PEAKS(X) WS_GPU_PEAKS(X)
#undef X
};

uint64_t ws_working_cycles(const ws_gpu *gpu, const ws_recorded_launch *launch)
{
    uint64_t cycles = launch->end - launch->start;

    return cycles - ws_min(gpu->launch_cycles + gpu->icache_start_latency, cycles);
}

/* Shuffles take the rest of the load/store unit's time. A sector takes a cycle at most. */
static uint64_t l1_cycles(const ws_stats *stats)
{
    return ws_min(stats->lsu_busy_cycles - ws_min(stats->shared_wavefronts, stats->lsu_busy_cycles),
                  stats->l1_load_sectors + stats->l1_store_sectors + stats->l2_atomic_sectors);
}

/* Far less than the time with a copy under way, most of which the engine waits for replies. */
static uint64_t copy_cycles(const ws_gpu *gpu, const ws_stats *stats)
{
    return ws_max((uint64_t)((double)stats->bulk_bytes / gpu->copy_bytes),
                  stats->bulk_copies * gpu->copy_interval);
}

double ws_peak_share(ws_peak peak, const ws_gpu *gpu, const ws_recorded_launch *launch)
{
    const ws_stats *stats = &launch->stats;
    double sms = gpu->sm_count, subcores = sms * gpu->sm_subcores;
    const struct {
        uint64_t used;
        double per_cycle;
    } parts[WS_PEAK_COUNT] = {
        [WS_PEAK_ISSUE] = { stats->state_cycles[WS_STATE_ISSUE], subcores },
        [WS_PEAK_ALU] = { stats->alu_busy_cycles, subcores },
        [WS_PEAK_FMA] = { stats->fma_busy_cycles, subcores },
        [WS_PEAK_IMAD] = { stats->imad_busy_cycles, subcores },
        [WS_PEAK_FP64] = { stats->fp64_busy_cycles, subcores },
        [WS_PEAK_SFU] = { stats->sfu_busy_cycles, subcores },
        [WS_PEAK_TENSOR] = { stats->tensor_busy_cycles, subcores },
        [WS_PEAK_CONSTANT] = { stats->constant_busy_cycles, sms },
        [WS_PEAK_TEXTURE] = { stats->texture_busy_cycles, sms },
        [WS_PEAK_LSU] = { stats->lsu_busy_cycles, sms },
        [WS_PEAK_SHARED] = { stats->shared_wavefronts, sms },
        [WS_PEAK_L1] = { l1_cycles(stats), sms },
        [WS_PEAK_COPY] = { copy_cycles(gpu, stats), sms },
        [WS_PEAK_CROSSBAR_OUT] = { stats->crossbar_out_busy_cycles, sms },
        [WS_PEAK_CROSSBAR_IN] = { stats->crossbar_in_busy_cycles, sms },
        [WS_PEAK_L2] = { stats->l2_busy_cycles, gpu->dram_channels * gpu->l2_halves },
        [WS_PEAK_L2_LINK] = { stats->l2_link_sectors * WS_SECTOR_BYTES, 2 * gpu->l2_link_bytes },
        [WS_PEAK_DRAM] = { stats->dram_read_bytes + stats->dram_write_bytes,
                           ws_gpu_dram_bytes_per_cycle(gpu) },
    };
    uint64_t cycles = ws_working_cycles(gpu, launch);

    /* Work is counted when it joins a queue, and DRAM's last writes may end after the launch. */
    return cycles ? MIN(1, parts[peak].used / parts[peak].per_cycle / cycles) : 0;
}
