#include "core/exec/special.h"

#include "core/exec/core.h"
#include "core/exec/lanes/level.h"

static uint32_t component(ws_dim3 vector, unsigned axis)
{
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

uint32_t ws_launch_special(const ws_launch *launch, ws_special special)
{
    switch (special) {
    case WS_SPECIAL_NTID_X ... WS_SPECIAL_NTID_Z:
        return component(launch->block, special - WS_SPECIAL_NTID_X);
    case WS_SPECIAL_NCTAID_X ... WS_SPECIAL_NCTAID_Z:
        return component(launch->grid, special - WS_SPECIAL_NCTAID_X);
    case WS_SPECIAL_NCLUSTERID_X ... WS_SPECIAL_NCLUSTERID_Z:
        return component(launch->grid, special - WS_SPECIAL_NCLUSTERID_X) /
               component(ws_launch_cluster(launch), special - WS_SPECIAL_NCLUSTERID_X);
    case WS_SPECIAL_CLUSTER_NCTAID_X ... WS_SPECIAL_CLUSTER_NCTAID_Z:
        return component(ws_launch_cluster(launch), special - WS_SPECIAL_CLUSTER_NCTAID_X);
    case WS_SPECIAL_CLUSTER_NCTARANK:
        return ws_volume(ws_launch_cluster(launch));
    case WS_SPECIAL_IS_EXPLICIT_CLUSTER:
        return ws_launch_has_clusters(launch);
    case WS_SPECIAL_NWARPID:
        return launch->kernel->gpu->sm_max_warps;
    case WS_SPECIAL_NSMID:
        return launch->kernel->gpu->sm_count;
    case WS_SPECIAL_GRIDID:
        return launch->number + 1;
    case WS_SPECIAL_DYNAMIC_SMEM_SIZE:
        return launch->dynamic_shared_bytes;
    case WS_SPECIAL_RESERVED_SMEM:
        return ws_round_up(ws_launch_shared_bytes(launch), WS_LINE_BYTES);
    case WS_SPECIAL_WORKSPACE_LO:
        return (uint32_t)launch->workspace;
    case WS_SPECIAL_WORKSPACE_HI:
        return launch->workspace >> 32;
    default:
        return ws_launch_shared_bytes(launch);
    }
}

/* Untimed, the clock still has to move between two readings. It leaps ever further, so that a loop
 * that only passes time is soon over; but not where the time may limit a wait for another warp. */
static uint64_t untimed_tick(ws_warp *warp)
{
    enum { MOST_LEAPS = 16 };

    if (warp->grid->launch->kernel->polls)
        return 1;
    warp->clock_leaps += warp->clock_leaps < MOST_LEAPS;
    return ws_bit(warp->clock_leaps);
}

static uint64_t read_clock(const ws_exec *exec, ws_special special)
{
    ws_core *core = exec->core;

    if (!core->timed)
        core->cycle += untimed_tick(exec->warp);

    uint64_t time = core->cycle;

    exec->warp->has_read_clock = true;
    if (special >= WS_SPECIAL_GLOBALTIMER)
        time = (uint64_t)((double)time * 1000 / exec->warp->grid->gpu->clock_mhz);
    return special == WS_SPECIAL_CLOCK_HI || special == WS_SPECIAL_GLOBALTIMER_HI ? time >> 32
                                                                                  : time;
}

static uint64_t uniform_value(const ws_exec *exec, ws_special special)
{
    const ws_cta *cta = exec->warp->cta;

    switch (special) {
    case WS_SPECIAL_CTAID_X ... WS_SPECIAL_CTAID_Z:
        return component(cta->id, special - WS_SPECIAL_CTAID_X);
    case WS_SPECIAL_CLUSTERID_X ... WS_SPECIAL_CLUSTERID_Z:
        return component(ws_place_in(cta->grid->clusters, cta->cluster),
                         special - WS_SPECIAL_CLUSTERID_X);
    case WS_SPECIAL_CLUSTER_CTAID_X ... WS_SPECIAL_CLUSTER_CTAID_Z:
        return component(ws_place_in(cta->grid->cluster, cta->rank),
                         special - WS_SPECIAL_CLUSTER_CTAID_X);
    case WS_SPECIAL_CLUSTER_CTARANK:
        return cta->rank;
    case WS_SPECIAL_WARPID:
        return exec->warp->slot;
    case WS_SPECIAL_SMID:
        return exec->core->index;
    case WS_SPECIAL_CLOCK ... WS_SPECIAL_GLOBALTIMER_HI:
        return read_clock(exec, special);
    default:
        return ws_launch_special(exec->warp->grid->launch, special);
    }
}

static uint32_t lane_value(ws_special special, unsigned lane)
{
    uint32_t self = UINT32_C(1) << lane, below = self - 1;

    switch (special) {
    case WS_SPECIAL_LANEMASK_EQ:
        return self;
    case WS_SPECIAL_LANEMASK_LE:
        return below | self;
    case WS_SPECIAL_LANEMASK_LT:
        return below;
    case WS_SPECIAL_LANEMASK_GE:
        return ~below;
    case WS_SPECIAL_LANEMASK_GT:
        return ~(below | self);
    default:
        return lane;
    }
}

void ws_read_special(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    ws_special special = op->special;
    uint32_t values[WS_WARP_SIZE];
    const uint32_t *low = values;
    uint64_t uniform = 0;

    if (special <= WS_SPECIAL_TID_Z) {
        low = exec->warp->grid->thread_ids[exec->warp->index][special - WS_SPECIAL_TID_X];
    } else if (special == WS_SPECIAL_LANEID ||
               (special >= WS_SPECIAL_LANEMASK_EQ && special <= WS_SPECIAL_LANEMASK_GT)) {
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
            values[lane] = lane_value(special, lane);
    } else {
        uniform = uniform_value(exec, special);
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
            values[lane] = uniform;
    }
    ws_write_lanes(ws_row(exec, op->dst[0]), low, mask);
    if (op->dst_count > 1) {
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
            values[lane] = uniform >> 32;
        ws_write_row(ws_row(exec, op->dst[1]), values, mask);
    }
}
