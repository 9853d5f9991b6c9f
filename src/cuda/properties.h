/* What a CUDA program is told about the GPU. A feature that is not simulated reads as absent. */
#pragma once

#include "cuda/textures/sizes.h"

enum { WS_CUDA_DEFAULT_SHARED_BYTES = 48 << 10, WS_CUDA_PITCH_ALIGNMENT = 512 };

/* Laid out as CUDA 13's cudaDeviceProp. The members that are always 0 are lumped together. */
typedef struct {
    char name[256];
    char uuid[16], for_windows[12];
    size_t memory_bytes, cta_shared_bytes;
    int cta_registers, warp_size;
    size_t max_pitch;
    int cta_threads, block_size[3], grid_size[3];
    size_t constant_bytes;
    int major, minor;
    size_t texture_alignment, texture_pitch_alignment;
    int sm_count, integrated, maps_host_memory;
    ws_cuda_texture_limits texture_limits;
    size_t surface_alignment;
    int concurrent_kernels, ecc_pci_and_tcc[5], copy_engines;
    int unified_addressing, bus_bits, l2_bytes, persisting_l2_bytes, sm_threads;
    int stream_priorities, l1_caches_global, l1_caches_local;
    size_t sm_shared_bytes;
    int sm_registers, managed_memory;
    int board_and_host_access[4];
    int concurrent_managed_access, preemption, same_registered_pointers, cooperative_launch;
    size_t cta_shared_bytes_on_request;
    int page_tables[2];
    int sm_ctas, access_policy_window;
    size_t reserved_shared_bytes;
    int registers_host_memory, sparse_read_only_and_semaphores[3], memory_pools;
    int rdma_and_handles[6], cluster_launch;
    int later_features[64];
} ws_cuda_properties;

_Static_assert(sizeof(ws_cuda_properties) == 1008, "the size of cudaDeviceProp");

void ws_cuda_get_properties(warpscope_device *device, ws_cuda_properties *properties);
/* The runtime and the driver number attributes alike. */
ws_cuda_result ws_cuda_get_attribute(warpscope_device *device, int attribute, int *value);
unsigned ws_cuda_capability(warpscope_device *device);
bool ws_cuda_has_clusters(warpscope_device *device);
/* A key that the GPU description is known to have. */
double ws_cuda_setting(warpscope_device *device, const char *key);
