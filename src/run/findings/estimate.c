#include "run/findings/estimate.h"

#include <math.h>

ws_loads ws_loads_of(const ws_gpu *gpu, const ws_recorded_launch *launch)
{
    const ws_stats *stats = &launch->stats;
    double cycles = (double)ws_working_cycles(gpu, launch);
    double evenness =
        ws_ratio(stats->sm_active_cycles_sum, (double)stats->busiest_sm_cycles * gpu->sm_count);
    double unrefreshed = 1 - gpu->dram_refresh_share;
    double channel_peak = ws_gpu_dram_bytes_per_cycle(gpu) / gpu->dram_channels * unrefreshed;
    ws_loads loads = {
        .hot_slice = fmin(1, ws_ratio(stats->busiest_slice_cycles, cycles)),
        .hot_channel = fmin(1, ws_ratio(stats->busiest_channel_bytes, cycles * channel_peak)),
        .dispatch = fmin(1, ws_ratio(stats->ctas * gpu->cta_interval, cycles)),
    };

    for (ws_peak peak = 0; peak < WS_PEAK_COUNT; peak++) {
        double available = peak < WS_FIRST_GPU_PEAK ? evenness
                           : peak == WS_PEAK_DRAM   ? unrefreshed
                                                    : 1;

        loads.parts[peak] = fmin(1, ws_ratio(ws_peak_share(peak, gpu, launch), available));
    }
    loads.waiting = sqrt(1 - pow(ws_heaviest_load(&loads), 2));
    return loads;
}

double ws_heaviest_load(const ws_loads *loads)
{
    double most = fmax(loads->dispatch, fmax(loads->hot_slice, loads->hot_channel));

    for (ws_peak peak = 0; peak < WS_PEAK_COUNT; peak++)
        most = fmax(most, loads->parts[peak]);
    return most;
}

double ws_memory_load(const ws_loads *loads)
{
    double most = fmax(loads->hot_slice, loads->hot_channel);

    for (ws_peak peak = WS_PEAK_L1; peak <= WS_PEAK_DRAM; peak++)
        most = fmax(most, loads->parts[peak]);
    return most;
}

/* Work and waiting overlap, but not fully: the time lies between the larger and their sum. */
double ws_loads_time(const ws_loads *loads)
{
    return hypot(ws_heaviest_load(loads), loads->waiting);
}

void ws_scale_loads(ws_loads *loads, ws_peak first, ws_peak last, double factor)
{
    for (ws_peak peak = first; peak <= last; peak++) {
        loads->parts[peak] *= factor;
        if (peak == WS_PEAK_L2)
            loads->hot_slice *= factor;
        if (peak == WS_PEAK_DRAM)
            loads->hot_channel *= factor;
    }
}

void ws_relieve_lsu(ws_loads *loads, ws_peak part, double share)
{
    double relief = loads->parts[part] * share;

    loads->parts[part] -= relief;
    loads->parts[WS_PEAK_LSU] = fmax(0, loads->parts[WS_PEAK_LSU] - relief);
}
