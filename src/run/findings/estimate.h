/* What a launch would take if something about it were different. */
#pragma once

#include "run/findings/peaks.h"

/* Each is a share of the launch's working cycles as they were measured. */
typedef struct {
    double parts[WS_PEAK_COUNT]; /* those of an SM are of the busiest SM */
    double hot_slice, hot_channel;
    double dispatch;
    double waiting; /* what the launch would take if no part were ever busy */
} ws_loads;

static inline double ws_ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

ws_loads ws_loads_of(const ws_gpu *gpu, const ws_recorded_launch *launch);
double ws_heaviest_load(const ws_loads *loads);
/* The heaviest load on the way to global memory. About that share of a wait is spent in queues. */
double ws_memory_load(const ws_loads *loads);

/* The working cycles that the loads come to, as a share of those measured. */
double ws_loads_time(const ws_loads *loads);

/* Multiplies the loads of the parts from `first` to `last`, and of their hottest copies. */
void ws_scale_loads(ws_loads *loads, ws_peak first, ws_peak last, double factor);
/* Takes a share of its work off shared memory or L1, and so off the load/store unit. */
void ws_relieve_lsu(ws_loads *loads, ws_peak part, double share);
