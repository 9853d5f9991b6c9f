/* Clusters. Their CTAs run on different SMs, so whatever one does to another is posted in a window
 * and delivered between windows, SM by SM. Their barrier completes there too. */
#pragma once

#include "core/exec/core.h"

/* The rank of the CTA whose shared memory `address` is in. It may be beyond the cluster. */
static inline uint32_t ws_rank_at(const ws_cta *cta, uint32_t address)
{
    return address >> WS_RANK_SHIFT ? (address >> WS_RANK_SHIFT) - 1 : cta->rank;
}

static inline uint32_t ws_offset_at(uint32_t address)
{
    return address & ((UINT32_C(1) << WS_RANK_SHIFT) - 1);
}

/* Something to do in another CTA: `run`, for `lanes`, with a copy of `op` whose sources are these
 * rows and whose second offset is `argument`. Its results go to the warp that sent it. */
typedef struct {
    ws_lane_fn *run;
    const ws_op *op;
    uint32_t rank, lanes, argument;
    uint32_t row_count;
} ws_remote_work;

/* `bytes` cross to the other SM. False after a fault. */
bool ws_cluster_post(ws_exec *exec, ws_remote_work work, const uint32_t *const *rows,
                     uint32_t bytes);

/* Stands in for the lane function of an access that may reach another CTA. */
void ws_cluster_access(ws_exec *exec, const ws_op *op, uint32_t mask);
/* Lane functions. */
void ws_cluster_map(ws_exec *exec, const ws_op *op, uint32_t mask);
void ws_cluster_arrive(ws_exec *exec, const ws_op *op, uint32_t mask);

/* Between windows, for each of `cores` that has `clustered` CTAs or posts: first all deliver, and
 * then all settle their barriers. */
void ws_cluster_deliver(ws_core *cores, uint32_t sm);
void ws_cluster_settle(ws_core *cores, uint32_t sm);

/* Finds an SM for each CTA of a cluster, all in the first GPC from `*turn` on that has room, and as
 * far apart as they can be. `rooms` says how many more CTAs each SM takes, and is lowered. */
bool ws_cluster_place(const ws_gpu *gpu, uint8_t *rooms, uint32_t size, uint32_t *turn,
                      uint16_t sms[WS_MAX_CLUSTER_CTAS]);
