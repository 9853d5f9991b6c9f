#include "cuda/calls/cluster.h"

#include "cuda/calls/function.h"

enum { PORTABLE_CTAS = 8 };

static bool is_given(warpscope_dim3 size)
{
    return size.x || size.y || size.z;
}

static uint64_t volume_of(warpscope_dim3 size)
{
    return ws_volume((ws_dim3){ size.x, size.y, size.z });
}

static ws_cuda_result compiled_cluster(warpscope_kernel *kernel, warpscope_dim3 *size)
{
    uint64_t sides[3];

    for (unsigned i = 0; i < WS_COUNT(sides); i++)
        WS_CUDA_CALL(warpscope_kernel_get(kernel, WARPSCOPE_KERNEL_CLUSTER_X + i, &sides[i]));
    *size = (warpscope_dim3){ sides[0], sides[1], sides[2] };
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_required_cluster(warpscope_kernel *kernel, warpscope_dim3 *size)
{
    ws_cuda_settings *settings;

    WS_CUDA_TRY(ws_cuda_settings_of(kernel, &settings));
    WS_CUDA_TRY(compiled_cluster(kernel, size));
    if (!is_given(*size))
        *size =
            (warpscope_dim3){ settings->cluster[0], settings->cluster[1], settings->cluster[2] };
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_require_cluster(warpscope_kernel *kernel, unsigned side, int value)
{
    ws_cuda_settings *settings;
    warpscope_dim3 compiled;

    WS_CUDA_NEED(value >= 0);
    WS_CUDA_TRY(ws_cuda_settings_of(kernel, &settings));
    WS_CUDA_TRY(compiled_cluster(kernel, &compiled));
    if (is_given(compiled))
        return ws_cuda_refuse(WS_CUDA_NOT_PERMITTED,
                              _("the cluster of %s was fixed when it was compiled"),
                              warpscope_kernel_name(kernel));
    settings->cluster[side] = value;
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_cluster_of(warpscope_kernel *kernel, warpscope_dim3 asked,
                                  warpscope_dim3 *size)
{
    ws_cuda_settings *settings;

    WS_CUDA_TRY(ws_cuda_settings_of(kernel, &settings));
    WS_CUDA_TRY(ws_cuda_required_cluster(kernel, size));
    if (!is_given(*size))
        *size = asked;
    else if (is_given(asked) && (asked.x != size->x || asked.y != size->y || asked.z != size->z))
        return ws_cuda_refuse(WS_CUDA_BAD_CLUSTER,
                              _("kernel '%s' requires a cluster of %u x %u x %u"),
                              warpscope_kernel_name(kernel), size->x, size->y, size->z);
    if (volume_of(*size) > PORTABLE_CTAS && !settings->allows_large_clusters)
        return ws_cuda_refuse(WS_CUDA_BAD_CLUSTER,
                              _("kernel '%s': a cluster of more than %d CTAs needs "
                                "cudaFuncAttributeNonPortableClusterSizeAllowed"),
                              warpscope_kernel_name(kernel), PORTABLE_CTAS);
    /* Programs for every GPU ask for a cluster of one. */
    if (volume_of(*size) == 1 && !ws_cuda_has_clusters(ws_cuda_device()))
        *size = (warpscope_dim3){ 0 };
    return WS_CUDA_OK;
}

/* ---- Occupancy. The grid has no part in it. ---- */

static ws_cuda_result count_clusters(const ws_cuda_launch *launch, warpscope_dim3 size, int *count)
{
    ws_cuda_shared_room room;
    unsigned clusters = 0;

    WS_CUDA_TRY(ws_cuda_room_of(launch->kernel, &room));
    WS_CUDA_CALL(warpscope_kernel_clusters(launch->kernel,
                                           ws_min(volume_of(launch->block), UINT32_MAX),
                                           launch->shared_bytes, size, &clusters));
    *count = launch->shared_bytes <= room.allowed ? (int)clusters : 0;
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_resident_clusters(int *count, const void *function,
                                         const ws_cuda_configuration *given)
{
    ws_cuda_launch launch;
    warpscope_dim3 size;

    WS_CUDA_NEED(count);
    WS_CUDA_TRY(ws_cuda_read_configuration(given, function, &launch));
    WS_CUDA_TRY(ws_cuda_cluster_of(launch.kernel, launch.attributes.cluster, &size));
    return count_clusters(&launch, size, count);
}

ws_cuda_result ws_cuda_largest_cluster(int *ctas, const void *function,
                                       const ws_cuda_configuration *given)
{
    ws_cuda_settings *settings;
    ws_cuda_launch launch;
    warpscope_dim3 size;
    uint64_t most;
    int count = 0;

    WS_CUDA_NEED(ctas);
    WS_CUDA_TRY(ws_cuda_read_configuration(given, function, &launch));
    WS_CUDA_TRY(ws_cuda_settings_of(launch.kernel, &settings));
    WS_CUDA_TRY(ws_cuda_required_cluster(launch.kernel, &size));
    if (is_given(size)) {
        *ctas = (int)ws_min(volume_of(size), INT32_MAX);
        return WS_CUDA_OK;
    }
    WS_CUDA_CALL(warpscope_kernel_get(launch.kernel, WARPSCOPE_KERNEL_MAX_CLUSTER_CTAS, &most));
    if (!settings->allows_large_clusters)
        most = ws_min(most, PORTABLE_CTAS);
    for (; most; most--) {
        WS_CUDA_TRY(count_clusters(&launch, (warpscope_dim3){ most, 1, 1 }, &count));
        if (count)
            break;
    }
    *ctas = (int)most;
    return WS_CUDA_OK;
}
