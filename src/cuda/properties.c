#include "cuda/properties.h"

#include <assert.h>
#include <limits.h>
#include <stdio.h>

enum { LAST_ATTRIBUTE = 147 }; /* in CUDA 13.0 */

double ws_cuda_setting(warpscope_device *device, const char *key)
{
    double value = 0;
    warpscope_status status = warpscope_device_number(device, key, &value);

    assert(status == WARPSCOPE_OK);
    (void)status;
    return value;
}

/* As much of it as an int holds. */
static int scaled(warpscope_device *device, const char *key, unsigned factor)
{
    return (int)ws_min((uint64_t)(ws_cuda_setting(device, key) * factor), INT_MAX);
}

static int whole(warpscope_device *device, const char *key)
{
    return scaled(device, key, 1);
}

unsigned ws_cuda_capability(warpscope_device *device)
{
    return (unsigned)whole(device, "compute_capability");
}

bool ws_cuda_has_clusters(warpscope_device *device)
{
    return ws_cuda_capability(device) >= 90;
}

void ws_cuda_get_properties(warpscope_device *device, ws_cuda_properties *properties)
{
    size_t shared = (size_t)scaled(device, "shared.max_kib", 1024);
    size_t reserved = (size_t)whole(device, "shared.reserved_bytes");
    size_t for_one_cta = shared - ws_min(reserved, shared);
    int sm_threads = scaled(device, "sm.max_warps", WS_WARP_SIZE);
    const char *product = "";

    *properties = (ws_cuda_properties){
        .uuid = "warpscope GPU 0",
        .memory_bytes = (size_t)whole(device, "dram.size_mib") << 20,
        .cta_shared_bytes = ws_min(WS_CUDA_DEFAULT_SHARED_BYTES, for_one_cta),
        .cta_registers = whole(device, "sm.registers"),
        .warp_size = WS_WARP_SIZE,
        .max_pitch = INT_MAX,
        .cta_threads = sm_threads < 1024 ? sm_threads : 1024,
        .block_size = { 1024, 1024, 64 },
        .grid_size = { INT_MAX, 65535, 65535 },
        .constant_bytes = 64 << 10,
        .major = (int)ws_cuda_capability(device) / 10,
        .minor = (int)ws_cuda_capability(device) % 10,
        .texture_alignment = WS_CUDA_PITCH_ALIGNMENT,
        .texture_pitch_alignment = WS_SECTOR_BYTES,
        .sm_count = whole(device, "sm.count"),
        .maps_host_memory = 1,
        .texture_limits = ws_cuda_greatest,
        .surface_alignment = WS_CUDA_PITCH_ALIGNMENT,
        .concurrent_kernels = whole(device, "launch.concurrent") > 1,
        .copy_engines = 2, /* the host link carries a copy in each direction */
        .unified_addressing = 1,
        .bus_bits = whole(device, "dram.bus_bits"),
        .l2_bytes = scaled(device, "l2.size_kib", 1024),
        .persisting_l2_bytes = scaled(device, "l2.size_kib", 640),
        .sm_threads = sm_threads,
        .stream_priorities = 1,
        .l1_caches_global = 1,
        .l1_caches_local = 1,
        .sm_shared_bytes = shared,
        .sm_registers = whole(device, "sm.registers"),
        .managed_memory = 1,
        .concurrent_managed_access = 1,
        .same_registered_pointers = 1,
        .cooperative_launch = 1,
        .cta_shared_bytes_on_request = for_one_cta,
        .sm_ctas = whole(device, "sm.max_ctas"),
        .access_policy_window = 128 << 20,
        .reserved_shared_bytes = reserved,
        .registers_host_memory = 1,
        .memory_pools = 1,
        .cluster_launch = ws_cuda_has_clusters(device),
    };
    warpscope_device_text(device, "product", &product);
    snprintf(properties->name, sizeof properties->name, "%s", product);
}

ws_cuda_result ws_cuda_get_attribute(warpscope_device *device, int attribute, int *value)
{
    ws_cuda_properties gpu;

    if (attribute < 1 || attribute > LAST_ATTRIBUTE)
        return ws_cuda_refuse(WS_CUDA_INVALID_VALUE, _("there is no device attribute %d"),
                              attribute);
    ws_cuda_get_properties(device, &gpu);

    const int values[LAST_ATTRIBUTE + 1] = {
        [1] = gpu.cta_threads,
        [2] = gpu.block_size[0],
        [3] = gpu.block_size[1],
        [4] = gpu.block_size[2],
        [5] = gpu.grid_size[0],
        [6] = gpu.grid_size[1],
        [7] = gpu.grid_size[2],
        [8] = (int)gpu.cta_shared_bytes,
        [9] = (int)gpu.constant_bytes,
        [10] = gpu.warp_size,
        [11] = (int)gpu.max_pitch,
        [12] = gpu.cta_registers,
        [13] = scaled(device, "clock_mhz", 1000),
        [14] = (int)gpu.texture_alignment,
        [15] = gpu.copy_engines > 0,
        [16] = gpu.sm_count,
        [19] = gpu.maps_host_memory,
        [30] = (int)gpu.surface_alignment,
        [31] = gpu.concurrent_kernels,
        [36] = scaled(device, "dram.clock_mhz", 1000),
        [37] = gpu.bus_bits,
        [38] = gpu.l2_bytes,
        [39] = gpu.sm_threads,
        [40] = gpu.copy_engines,
        [41] = gpu.unified_addressing,
        [51] = (int)gpu.texture_pitch_alignment,
        [75] = gpu.major,
        [76] = gpu.minor,
        [78] = gpu.stream_priorities,
        [79] = gpu.l1_caches_global,
        [80] = gpu.l1_caches_local,
        [81] = (int)gpu.sm_shared_bytes,
        [82] = gpu.sm_registers,
        [83] = gpu.managed_memory,
        [89] = gpu.concurrent_managed_access,
        [91] = gpu.same_registered_pointers,
        [95] = gpu.cooperative_launch,
        [97] = (int)gpu.cta_shared_bytes_on_request,
        [99] = gpu.registers_host_memory,
        [102] = 1, /* virtual memory */
        [106] = gpu.sm_ctas,
        [108] = gpu.persisting_l2_bytes,
        [109] = gpu.access_policy_window,
        [111] = (int)gpu.reserved_shared_bytes,
        [115] = gpu.memory_pools,
        [120] = gpu.cluster_launch,
        [127] = gpu.cluster_launch, /* tensor maps */
    };

    *value = values[attribute] ? values[attribute] : ws_cuda_texture_attribute(attribute);
    return WS_CUDA_OK;
}
