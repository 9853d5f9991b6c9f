/* How many CTAs of a launch fit an SM, and why no more do. */
#pragma once

#include "core/base/gpu.h"
#include "core/base/sample.h"

enum { WS_MAX_CTA_THREADS = 1024 };

/* `shared_bytes` is static and dynamic together. ctas_per_sm is 0 if not even one fits. */
ws_occupancy ws_occupancy_of(const ws_gpu *gpu, uint32_t threads, uint32_t registers,
                             uint64_t shared_bytes);

/* What CTAs take of an SM. */
typedef struct {
    uint32_t ctas, warps, registers, shared_bytes;
} ws_sm_use;

/* Of one CTA that fits an empty SM. */
ws_sm_use ws_cta_needs(const ws_gpu *gpu, uint32_t threads, uint32_t registers,
                       uint64_t shared_bytes);

/* A negative count takes them away. */
static inline void ws_use_add(ws_sm_use *use, const ws_sm_use *needs, int count)
{
    use->ctas += count * needs->ctas;
    use->warps += count * needs->warps;
    use->registers += count * needs->registers;
    use->shared_bytes += count * needs->shared_bytes;
}

static inline bool ws_use_has_room(const ws_gpu *gpu, const ws_sm_use *use, const ws_sm_use *needs)
{
    return use->ctas + needs->ctas <= gpu->sm_max_ctas &&
           use->warps + needs->warps <= gpu->sm_max_warps &&
           use->registers + needs->registers <= gpu->sm_registers &&
           use->shared_bytes + needs->shared_bytes <= gpu->shared_max_kib * 1024;
}

/* How many CTAs with these needs still fit, up to `most`. */
static inline uint32_t ws_use_room(const ws_gpu *gpu, ws_sm_use use, const ws_sm_use *needs,
                                   uint32_t most)
{
    uint32_t count = 0;

    for (; count < most && ws_use_has_room(gpu, &use, needs); count++)
        ws_use_add(&use, needs, 1);
    return count;
}

/* The lowest `count` of the warp slots in `free`, which has that many. */
static inline uint64_t ws_lowest_slots(uint64_t free, uint32_t count)
{
    uint64_t left = free;

    while (count--)
        left &= left - 1;
    return free & ~left;
}
