/* What a launch asks for, and whether its kernel and GPU allow it. */
#include <inttypes.h>

#include "core/exec/cluster.h"
#include "core/ir/opencl.h"

static bool check_shape(const ws_launch *launch, ws_error *error)
{
    const ws_function *function = launch->kernel->program->kernel;
    ws_dim3 grid = launch->grid, block = launch->block, required = function->required_threads;
    uint64_t most = ws_volume(function->max_threads);

    /* OpenCL sets no limit, and a card's driver would split the range into several launches. */
    uint32_t most_yz = ws_is_opencl_kernel(function) ? WS_MAX_GRID_X : WS_MAX_GRID_YZ;

    if (!grid.x || !grid.y || !grid.z || grid.x > WS_MAX_GRID_X ||
        ws_max(grid.y, grid.z) > most_yz || (uint64_t)grid.x * grid.y > INT64_MAX / grid.z)
        return ws_fail_as(error, WS_CAUSE_BAD_SHAPE, WS_NOWHERE,
                          _("kernel '%s': a grid of %u x %u x %u is not between 1 x 1 x 1 and "
                            "%d x %d x %d"),
                          function->name, grid.x, grid.y, grid.z, WS_MAX_GRID_X, (int)most_yz,
                          (int)most_yz);
    if (ws_max(block.x, block.y) > WS_MAX_CTA_THREADS || block.z > WS_MAX_BLOCK_Z ||
        !ws_volume(block) || ws_volume(block) > WS_MAX_CTA_THREADS)
        return ws_fail_as(error, WS_CAUSE_BAD_SHAPE, WS_NOWHERE,
                          _("kernel '%s': a block of %u x %u x %u must have 1 to %d threads, and "
                            "at most %d in z"),
                          function->name, block.x, block.y, block.z, WS_MAX_CTA_THREADS,
                          WS_MAX_BLOCK_Z);
    if (most && ws_volume(block) > most)
        return ws_fail_as(error, WS_CAUSE_BAD_SHAPE, WS_NOWHERE,
                          _("kernel '%s' allows at most %" PRIu64 " threads in a block"),
                          function->name, most);
    if (required.x && (block.x != required.x || block.y != required.y || block.z != required.z))
        return ws_fail_as(error, WS_CAUSE_BAD_SHAPE, WS_NOWHERE,
                          _("kernel '%s' requires a block of %u x %u x %u"), function->name,
                          required.x, required.y, required.z);
    return true;
}

uint32_t ws_most_cluster_ctas(const ws_kernel *kernel)
{
    uint32_t declared = kernel->program->kernel->max_cluster_ctas;

    if (kernel->gpu->capability < WS_FIRST_WITH_CLUSTERS)
        return 0;
    return declared ? ws_min(declared, WS_MAX_CLUSTER_CTAS) : WS_MAX_CLUSTER_CTAS;
}

bool ws_launch_check_cluster_size(const ws_launch *launch, ws_error *error)
{
    const ws_function *function = launch->kernel->program->kernel;
    ws_dim3 size = ws_launch_cluster(launch), required = function->required_cluster;
    uint32_t most = ws_most_cluster_ctas(launch->kernel);

    if (!ws_launch_has_clusters(launch))
        return ws_fail_as(error, WS_CAUSE_BAD_CLUSTER, WS_NOWHERE,
                          _("kernel '%s' needs the size of its clusters"), function->name);
    if (!most)
        return ws_fail_as(error, WS_CAUSE_BAD_CLUSTER, WS_NOWHERE,
                          _("kernel '%s': clusters need a compute capability of 90, not %u"),
                          function->name, launch->kernel->gpu->capability);
    if (required.x && (size.x != required.x || size.y != required.y || size.z != required.z))
        return ws_fail_as(error, WS_CAUSE_BAD_CLUSTER, WS_NOWHERE,
                          _("kernel '%s' requires a cluster of %u x %u x %u"), function->name,
                          required.x, required.y, required.z);
    if (ws_max(size.x, ws_max(size.y, size.z)) > most || ws_volume(size) - 1 >= most)
        return ws_fail_as(error, WS_CAUSE_BAD_CLUSTER, WS_NOWHERE,
                          _("kernel '%s': a cluster of %u x %u x %u must have 1 to %u CTAs"),
                          function->name, size.x, size.y, size.z, most);
    return true;
}

static bool check_cluster(const ws_launch *launch, uint32_t ctas_per_sm, ws_error *error)
{
    const ws_function *function = launch->kernel->program->kernel;
    ws_dim3 size = ws_launch_cluster(launch), grid = launch->grid;

    if (!ws_launch_has_clusters(launch) && !function->needs_cluster)
        return true;
    if (!ws_launch_check_cluster_size(launch, error))
        return false;
    if (grid.x % size.x || grid.y % size.y || grid.z % size.z)
        return ws_fail_as(
            error, WS_CAUSE_BAD_CLUSTER, WS_NOWHERE,
            _("kernel '%s': a cluster of %u x %u x %u does not divide the grid of %u x %u x %u"),
            function->name, size.x, size.y, size.z, grid.x, grid.y, grid.z);
    return ws_resident_clusters(launch->kernel->gpu, ctas_per_sm, ws_volume(size)) ||
           ws_fail_as(error, WS_CAUSE_BAD_CLUSTER, WS_NOWHERE,
                      _("a cluster of kernel '%s' fits no GPC"), function->name);
}

bool ws_launch_check(const ws_launch *launch, ws_occupancy *occupancy, ws_error *error)
{
    const ws_program *program = launch->kernel->program;
    const ws_gpu *gpu = launch->kernel->gpu;
    uint64_t shared_bytes = ws_launch_shared_bytes(launch);
    uint32_t threads = ws_volume(launch->block);

    if (!check_shape(launch, error))
        return false;
    *occupancy = ws_occupancy_of(gpu, threads, launch->registers, shared_bytes);
    if (occupancy->ctas_per_sm)
        return check_cluster(launch, occupancy->ctas_per_sm, error);
    ws_fail_as(error, WS_CAUSE_NO_RESOURCES, WS_NOWHERE, _("a CTA of kernel '%s' fits no SM: "),
               program->kernel->name);
    if (occupancy->limit == WS_LIMIT_SHARED)
        ws_error_append(error,
                        _("it needs %" PRIu64 " bytes of shared memory and %u reserved, and "
                          "shared.max_kib is %u"),
                        shared_bytes, gpu->shared_reserved, gpu->shared_max_kib);
    else if (occupancy->limit == WS_LIMIT_REGISTERS)
        ws_error_append(error, _("it has %u threads of %u registers, and sm.registers is %u"),
                        threads, launch->registers, gpu->sm_registers);
    else
        ws_error_append(error, _("it has %u warps, and sm.max_warps is %u"),
                        occupancy->warps_per_cta, gpu->sm_max_warps);
    return false;
}

uint64_t ws_launch_shared_bytes(const ws_launch *launch)
{
    const ws_program *program = launch->kernel->program;

    if (!launch->dynamic_shared_bytes)
        return program->static_shared_bytes;
    return (uint64_t)program->dynamic_shared_offset + launch->dynamic_shared_bytes;
}

static bool asks_for_clusters(const ws_launch *launch)
{
    return launch->cluster.x || launch->cluster.y || launch->cluster.z;
}

bool ws_launch_has_clusters(const ws_launch *launch)
{
    return asks_for_clusters(launch) || launch->kernel->program->kernel->required_cluster.x;
}

ws_dim3 ws_launch_cluster(const ws_launch *launch)
{
    if (!ws_launch_has_clusters(launch))
        return (ws_dim3){ 1, 1, 1 };
    return asks_for_clusters(launch) ? launch->cluster
                                     : launch->kernel->program->kernel->required_cluster;
}
