/* The barriers of a CTA. A warp arrives when all of its live lanes have. */
#pragma once

#include "core/exec/warp.h"

/* For a warp none of whose lanes can run. Faults if that holds for its whole CTA. */
ws_flow ws_barrier_block(ws_exec *exec);

/* For a warp whose last lane has exited, which counts as arriving at every barrier of the CTA. */
void ws_barrier_leave(ws_exec *exec);

/* Lets go the warps that wait for a phase of the cluster's barrier that is complete. */
void ws_barrier_release_cluster(ws_core *core, ws_cta *cta);

/* The barrier at which a split waits. */
uint32_t ws_barrier_number(const ws_warp *warp, const ws_split *split);
