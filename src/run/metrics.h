/* Figures derived from a launch's counters, each declared once. */
#pragma once

#include "run/recording.h"

/* X(NAME, statistics key, unit, needs timing mode, meaning) */
#define WS_METRICS(X) \
    X(TIME_US, time_us, "µs", true, N_("Duration at the SM clock")) \
    X(SM_ACTIVE_CYCLES, sm_active_cycles, "cycles", true, \
      N_("Cycles with a warp resident, as a mean over all SMs")) \
    X(IPC, ipc, "instructions/cycle", true, \
      N_("Lowered warp instructions that an SM issues in an active cycle")) \
    X(ACHIEVED_OCCUPANCY, achieved_occupancy, "share", true, \
      N_("Warp slots in use, over the cycles in which their SM is active")) \
    X(THEORETICAL_OCCUPANCY, theoretical_occupancy, "share", false, \
      N_("Warp slots that the launch could fill")) \
    X(LANE_EFFICIENCY, lane_efficiency, "share", false, \
      N_("Lanes that are active in an issued instruction")) \
    X(L1_HIT_RATE, l1_hit_rate, "share", true, N_("Loaded sectors that hit in L1")) \
    X(L2_HIT_RATE, l2_hit_rate, "share", true, N_("Sectors read from L2 that hit there")) \
    X(DRAM_GB_PER_S, dram_gb_per_s, "GB/s", true, N_("DRAM reads and writes over the duration")) \
    X(DRAM_UTILIZATION, dram_utilization, "share", true, N_("The same, against DRAM's peak"))

typedef enum {
#define X(NAME, ...) WS_METRIC_##NAME,
    WS_METRICS(X)
#undef X
        WS_METRIC_COUNT,
} ws_metric;

typedef struct {
    const char *key, *unit, *help;
    bool timing_only;
} ws_metric_info;

extern const ws_metric_info ws_metric_table[WS_METRIC_COUNT];

/* A ratio with nothing to divide by is 0. */
double ws_metric_value(ws_metric metric, const ws_gpu *gpu, const ws_recorded_launch *launch);

/* The reason for which warps waited longest; WS_STATE_EMPTY if none ever waited. */
ws_warp_state ws_top_stall(const ws_stats *stats);

/* Whether it uses bulk copies or wgmma. */
static inline bool ws_works_ahead(const ws_stats *stats)
{
    return stats->bulk_copies || stats->state_cycles[WS_STATE_TENSOR];
}
