/* What a program has set for a kernel. */
#pragma once

#include "cuda/calls/module.h"

enum { WS_CUDA_MOST_PARAMETER_BYTES = 4096 }; /* that the driver's oldest way of launching has */

typedef struct {
    ws_cuda_function *handle; /* if a module has given one */
    bool has_shared_limit, has_carveout;
    int shared_limit, carveout;
    unsigned cluster[3];
    int cluster_scheduling;
    bool allows_large_clusters;
    /* For cuLaunchGrid. */
    warpscope_dim3 block;
    unsigned shared_bytes;
    size_t parameter_bytes;
    char parameters[WS_CUDA_MOST_PARAMETER_BYTES];
} ws_cuda_settings;

ws_cuda_result ws_cuda_settings_of(warpscope_kernel *kernel, ws_cuda_settings **settings);
ws_cuda_result ws_cuda_find_settings(const void *function, ws_cuda_settings **settings);

/* The dynamic shared memory that a launch may have: now, and if the program asks for it. */
typedef struct {
    size_t allowed, most;
} ws_cuda_shared_room;

ws_cuda_result ws_cuda_room_of(warpscope_kernel *kernel, ws_cuda_shared_room *room);
