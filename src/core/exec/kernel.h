/* A lowered kernel made ready to run, and one launch of it. */
#pragma once

#include "core/base/sample.h"
#include "core/exec/exec.h"
#include "core/exec/heap.h"

enum { WS_MAX_BLOCK_Z = 64, WS_MAX_GRID_X = INT32_MAX, WS_MAX_GRID_YZ = 65535 };
typedef struct ws_kernel ws_kernel;

/* Binds each operation to its lane function and its cost, and names one that is not built.
 * `program` and `gpu` must outlive the result. Null on failure. */
ws_kernel *ws_kernel_create(const ws_program *program, const ws_gpu *gpu, ws_level level,
                            ws_error *error);
void ws_kernel_free(ws_kernel *kernel);
/* Whether it or a child of it may. */
bool ws_kernel_uses_heap(const ws_kernel *kernel);
bool ws_kernel_calls_runtime(const ws_kernel *kernel);
/* Whether its CTAs may reach each other's shared memory, which is not checked for races. */
bool ws_kernel_spans_ctas(const ws_kernel *kernel);
/* That a cluster of it may have; 0 on a GPU without clusters. */
uint32_t ws_most_cluster_ctas(const ws_kernel *kernel);
/* From now on its launches are checked for races and unwritten memory, and need their `checks`. */
void ws_kernel_check_races(ws_kernel *kernel);

typedef struct {
    const ws_kernel *kernel;
    uint64_t number; /* from 0, in the order in which launches start */
    int priority;    /* the CTAs of the lowest go first */
    bool is_untimed; /* in timing mode, it runs as in functional mode */
    ws_dim3 grid, block;
    ws_dim3 cluster; /* zeros, unless the launch itself asks for clusters */
    uint32_t dynamic_shared_bytes;
    uint32_t registers;       /* of a thread, for occupancy: the cubin's or the program's */
    const uint8_t *params;    /* the kernel's param_bytes */
    uint64_t workspace;       /* of a cooperative launch: the address of its barrier. Else 0 */
    ws_heap *heap;            /* open, if the kernel uses it */
    struct ws_checks *checks; /* null unless races are checked or overruns allowed */
    struct ws_device_runtime *runtime; /* if the kernel calls one; see service.h */
} ws_launch;

/* Whether its CTAs go before those of a launch that started earlier. None passes a cooperative one,
 * whose resident CTAs may hold the room that it would wait for until the rest have come. */
static inline bool ws_launch_passes(const ws_launch *launch, const ws_launch *earlier)
{
    return launch->priority < earlier->priority && !earlier->workspace;
}

/* Checks the shape and the resources against the GPU and the kernel's directives. */
bool ws_launch_check(const ws_launch *launch, ws_occupancy *occupancy, ws_error *error);

/* The CTAs of a cluster: as the launch or else the kernel asks, or one alone. */
ws_dim3 ws_launch_cluster(const ws_launch *launch);
bool ws_launch_has_clusters(const ws_launch *launch);
/* Whether it has clusters, of a size that its kernel allows whatever the grid. */
bool ws_launch_check_cluster_size(const ws_launch *launch, ws_error *error);

/* Of a CTA, static and dynamic together. */
uint64_t ws_launch_shared_bytes(const ws_launch *launch);
