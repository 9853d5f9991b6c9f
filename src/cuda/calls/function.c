/* What a program can ask and set of a kernel, and its occupancy. */
#include "cuda/calls/function.h"

#include "cuda/calls/cluster.h"
#include "cuda/calls/context.h"

/* As the driver numbers them. The runtime can set some, under the same numbers. */
enum {
    MAX_THREADS,
    SHARED_BYTES,
    CONSTANT_BYTES,
    LOCAL_BYTES,
    REGISTERS,
    PTX_TARGET,
    MACHINE_TARGET,
    CACHES_ALL,
    SHARED_LIMIT,
    CARVEOUT,
    NEEDS_CLUSTERS,
    CLUSTER_WIDTH,
    CLUSTER_HEIGHT,
    CLUSTER_DEPTH,
    ALLOWS_LARGE_CLUSTERS,
    CLUSTER_SCHEDULING,
    ATTRIBUTE_COUNT,
};

ws_cuda_result ws_cuda_settings_of(warpscope_kernel *kernel, ws_cuda_settings **settings)
{
    void *bytes = NULL;

    WS_CUDA_CALL(warpscope_kernel_attachment(kernel, sizeof **settings, &bytes));
    *settings = bytes;
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_find_settings(const void *function, ws_cuda_settings **settings)
{
    warpscope_kernel *kernel;

    WS_CUDA_TRY(ws_cuda_find_kernel(function, &kernel));
    return ws_cuda_settings_of(kernel, settings);
}

ws_cuda_result ws_cuda_room_of(warpscope_kernel *kernel, ws_cuda_shared_room *room)
{
    ws_cuda_settings *settings;
    ws_cuda_properties gpu;
    uint64_t fixed;

    WS_CUDA_TRY(ws_cuda_settings_of(kernel, &settings));
    WS_CUDA_CALL(warpscope_kernel_get(kernel, WARPSCOPE_KERNEL_SHARED_BYTES, &fixed));
    ws_cuda_get_properties(ws_cuda_device(), &gpu);
    room->most = ws_max(gpu.cta_shared_bytes_on_request, fixed) - fixed;
    room->allowed = settings->has_shared_limit ? (size_t)settings->shared_limit
                                               : ws_max(gpu.cta_shared_bytes, fixed) - fixed;
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_get_function_attributes(ws_cuda_function_attributes *attributes,
                                               const void *function)
{
    uint64_t values[WARPSCOPE_KERNEL_NEEDS_CLUSTER + 1];
    ws_cuda_settings *settings;
    warpscope_kernel *kernel;
    ws_cuda_shared_room room;

    WS_CUDA_NEED(attributes);
    WS_CUDA_TRY(ws_cuda_find_kernel(function, &kernel));
    WS_CUDA_TRY(ws_cuda_settings_of(kernel, &settings));
    WS_CUDA_TRY(ws_cuda_room_of(kernel, &room));
    for (warpscope_kernel_property i = 0; i < WS_COUNT(values); i++)
        WS_CUDA_CALL(warpscope_kernel_get(kernel, i, &values[i]));
    *attributes = (ws_cuda_function_attributes){
        .shared_bytes = values[WARPSCOPE_KERNEL_SHARED_BYTES],
        .constant_bytes = values[WARPSCOPE_KERNEL_CONSTANT_BYTES],
        .local_bytes = values[WARPSCOPE_KERNEL_LOCAL_BYTES],
        .max_threads = (int)values[WARPSCOPE_KERNEL_MAX_THREADS],
        .registers = (int)values[WARPSCOPE_KERNEL_REGISTERS],
        .ptx_target = (int)values[WARPSCOPE_KERNEL_TARGET],
        .machine_target = (int)ws_cuda_capability(ws_cuda_device()),
        .dynamic_shared_limit = (int)room.allowed,
        .carveout = settings->has_carveout ? settings->carveout : -1,
        .needs_cluster = (int)values[WARPSCOPE_KERNEL_NEEDS_CLUSTER],
        .cluster_scheduling = settings->cluster_scheduling,
        .allows_large_clusters = settings->allows_large_clusters,
    };
    return ws_cuda_required_cluster(kernel, &attributes->cluster);
}

ws_cuda_result ws_cuda_get_function_attribute(int *value, int attribute, const void *function)
{
    ws_cuda_function_attributes all;

    WS_CUDA_NEED(value && attribute >= 0 && attribute < ATTRIBUTE_COUNT);
    WS_CUDA_TRY(ws_cuda_get_function_attributes(&all, function));

    const int values[ATTRIBUTE_COUNT] = {
        [MAX_THREADS] = all.max_threads,
        [SHARED_BYTES] = (int)all.shared_bytes,
        [CONSTANT_BYTES] = (int)all.constant_bytes,
        [LOCAL_BYTES] = (int)all.local_bytes,
        [REGISTERS] = all.registers,
        [PTX_TARGET] = all.ptx_target,
        [MACHINE_TARGET] = all.machine_target,
        [CACHES_ALL] = all.caches_all,
        [SHARED_LIMIT] = all.dynamic_shared_limit,
        [CARVEOUT] = all.carveout,
        [NEEDS_CLUSTERS] = all.needs_cluster,
        [CLUSTER_WIDTH] = (int)all.cluster.x,
        [CLUSTER_HEIGHT] = (int)all.cluster.y,
        [CLUSTER_DEPTH] = (int)all.cluster.z,
        [ALLOWS_LARGE_CLUSTERS] = all.allows_large_clusters,
        [CLUSTER_SCHEDULING] = all.cluster_scheduling,
    };

    *value = values[attribute];
    return WS_CUDA_OK;
}

static ws_cuda_result set_cluster_attribute(warpscope_kernel *kernel, ws_cuda_settings *settings,
                                            int attribute, int value)
{
    switch (attribute) {
    case NEEDS_CLUSTERS: /* only the compiler can demand them */
        WS_CUDA_NEED(!value);
        return WS_CUDA_OK;
    case ALLOWS_LARGE_CLUSTERS:
        settings->allows_large_clusters = value;
        return WS_CUDA_OK;
    case CLUSTER_SCHEDULING:
        WS_CUDA_NEED(value >= 0 && value <= WS_CUDA_LAST_CLUSTER_SCHEDULING);
        settings->cluster_scheduling = value;
        return WS_CUDA_OK;
    default:
        return ws_cuda_require_cluster(kernel, attribute - CLUSTER_WIDTH, value);
    }
}

ws_cuda_result ws_cuda_set_function_attribute(const void *function, int attribute, int value)
{
    ws_cuda_settings *settings;
    warpscope_kernel *kernel;
    ws_cuda_shared_room room;

    WS_CUDA_NEED(attribute >= SHARED_LIMIT && attribute < ATTRIBUTE_COUNT);
    WS_CUDA_TRY(ws_cuda_find_kernel(function, &kernel));
    WS_CUDA_TRY(ws_cuda_settings_of(kernel, &settings));
    if (attribute >= NEEDS_CLUSTERS)
        return set_cluster_attribute(kernel, settings, attribute, value);
    if (attribute == CARVEOUT) {
        WS_CUDA_NEED(value >= -1 && value <= 100);
        settings->has_carveout = true;
        settings->carveout = value;
        return ws_cuda_pass_over_split();
    }
    WS_CUDA_TRY(ws_cuda_room_of(kernel, &room));
    WS_CUDA_NEED(value >= 0 && (size_t)value <= room.most);
    settings->has_shared_limit = true;
    settings->shared_limit = value;
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_set_function_cache(const void *function, unsigned preference)
{
    warpscope_kernel *kernel;

    WS_CUDA_NEED(preference <= WS_CUDA_LAST_CACHE_PREFERENCE);
    WS_CUDA_TRY(ws_cuda_find_kernel(function, &kernel));
    return preference ? ws_cuda_pass_over_split() : WS_CUDA_OK;
}

ws_cuda_result ws_cuda_set_function_banks(const void *function, unsigned width)
{
    warpscope_kernel *kernel;

    WS_CUDA_TRY(ws_cuda_find_kernel(function, &kernel));
    return ws_cuda_set_bank_width(width);
}

ws_cuda_result ws_cuda_function_name(const char **name, const void *function)
{
    warpscope_kernel *kernel;

    WS_CUDA_NEED(name);
    WS_CUDA_TRY(ws_cuda_find_kernel(function, &kernel));
    *name = warpscope_kernel_name(kernel);
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_function_parameter(const void *function, size_t index, size_t *offset,
                                          size_t *size)
{
    warpscope_kernel *kernel;
    size_t unwanted;

    WS_CUDA_NEED(offset);
    WS_CUDA_TRY(ws_cuda_find_kernel(function, &kernel));
    /* Asking until it fails is the only way to count them, so the user is not told. */
    if (warpscope_kernel_parameter(kernel, index, offset, size ? size : &unwanted) != WARPSCOPE_OK)
        return WS_CUDA_INVALID_VALUE;
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_function_load(const void *function)
{
    ws_cuda_function_attributes attributes;

    return ws_cuda_get_function_attributes(&attributes, function);
}

/* A kernel loads itself whenever it is needed, which a program cannot tell from being loaded. */
ws_cuda_result ws_cuda_function_is_loaded(int *is_loaded, const void *function)
{
    WS_CUDA_NEED(is_loaded);
    WS_CUDA_TRY(ws_cuda_function_load(function));
    *is_loaded = true;
    return WS_CUDA_OK;
}

/* ---- The same of a library's kernel, which is asked for a device ---- */

ws_cuda_result ws_cuda_get_kernel_attribute(int *value, int attribute, const void *function,
                                            int ordinal)
{
    WS_CUDA_ORDINAL(ordinal);
    return ws_cuda_get_function_attribute(value, attribute, function);
}

ws_cuda_result ws_cuda_set_kernel_attribute(const void *function, int attribute, int value,
                                            int ordinal)
{
    WS_CUDA_ORDINAL(ordinal);
    return ws_cuda_set_function_attribute(function, attribute, value);
}

ws_cuda_result ws_cuda_set_attribute_of_kernel(int attribute, int value, const void *function,
                                               int ordinal)
{
    return ws_cuda_set_kernel_attribute(function, attribute, value, ordinal);
}

ws_cuda_result ws_cuda_set_kernel_cache(const void *function, unsigned preference, int ordinal)
{
    WS_CUDA_ORDINAL(ordinal);
    return ws_cuda_set_function_cache(function, preference);
}

/* ---- Occupancy. The one flag matters only on GPUs whose L1 may not cache global memory. ---- */

ws_cuda_result ws_cuda_occupancy_with_flags(int *ctas, const void *function, int threads,
                                            size_t shared_bytes, unsigned flags)
{
    warpscope_kernel *kernel;
    ws_cuda_shared_room room;
    unsigned count = 0;

    WS_CUDA_NEED(ctas && threads > 0 && flags <= 1);
    WS_CUDA_TRY(ws_cuda_find_kernel(function, &kernel));
    WS_CUDA_TRY(ws_cuda_room_of(kernel, &room));
    if (shared_bytes <= room.allowed)
        WS_CUDA_CALL(warpscope_kernel_occupancy(kernel, (unsigned)threads, shared_bytes, &count));
    *ctas = (int)count;
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_occupancy(int *ctas, const void *function, int threads, size_t shared_bytes)
{
    return ws_cuda_occupancy_with_flags(ctas, function, threads, shared_bytes, 0);
}

/* The largest of the blocks with which an SM holds the most threads. */
ws_cuda_result ws_cuda_best_block_with_flags(int *grid, int *block, const void *function,
                                             ws_cuda_shared_need *need, size_t shared_bytes,
                                             int limit, unsigned flags)
{
    int most, ctas, best = 0;

    WS_CUDA_NEED(grid && block && limit >= 0);
    WS_CUDA_TRY(ws_cuda_get_function_attribute(&most, MAX_THREADS, function));
    *grid = *block = 0;
    for (int threads = limit && limit < most ? limit : most; threads > 0;
         threads = (threads - 1) / WS_WARP_SIZE * WS_WARP_SIZE) {
        WS_CUDA_TRY(ws_cuda_occupancy_with_flags(&ctas, function, threads,
                                                 need ? need(threads) : shared_bytes, flags));
        if (ctas * threads > best) {
            best = ctas * threads;
            *grid = ctas * (int)ws_cuda_setting(ws_cuda_device(), "sm.count");
            *block = threads;
        }
    }
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_best_block(int *grid, int *block, const void *function,
                                  ws_cuda_shared_need *need, size_t shared_bytes, int limit)
{
    return ws_cuda_best_block_with_flags(grid, block, function, need, shared_bytes, limit, 0);
}

ws_cuda_result ws_cuda_spare_shared(size_t *bytes, const void *function, int ctas, int threads)
{
    warpscope_kernel *kernel;
    ws_cuda_shared_room room;
    size_t low = 0;
    int fit;

    WS_CUDA_TRY(ws_cuda_occupancy(&fit, function, threads, 0));
    WS_CUDA_NEED(bytes && ctas > 0 && ctas <= fit);
    WS_CUDA_TRY(ws_cuda_find_kernel(function, &kernel));
    WS_CUDA_TRY(ws_cuda_room_of(kernel, &room));
    for (size_t high = room.allowed; low < high;) {
        size_t middle = (low + high + 1) / 2;

        WS_CUDA_TRY(ws_cuda_occupancy(&fit, function, threads, middle));
        if (fit >= ctas)
            low = middle;
        else
            high = middle - 1;
    }
    *bytes = low;
    return WS_CUDA_OK;
}
