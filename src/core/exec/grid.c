#include "core/exec/grid.h"

#include <stdlib.h>
#include <string.h>

#include "core/exec/special.h"

/* Not a power of two, or all kernels would begin in the same set of an instruction cache. */
enum { LINES_APART = (1 << 23) + 97 };

/* Launches take the lowest free id, so few programs go past these. */
enum { COMMON_IDS = 2 };

uint32_t ws_constant_value(const ws_launch *launch, ws_constant constant)
{
    uint32_t param_bytes = launch->kernel->program->kernel->param_bytes, word = 0;

    switch (constant.kind) {
    case WS_CONSTANT_PARAM:
        if (constant.value < param_bytes)
            memcpy(&word, launch->params + constant.value,
                   ws_min(sizeof word, param_bytes - constant.value));
        return word;
    case WS_CONSTANT_SPECIAL:
        return ws_launch_special(launch, constant.value);
    default:
        return constant.value;
    }
}

static void number_threads(ws_grid *grid)
{
    for (uint32_t thread = 0; thread < ws_round_up(grid->threads, WS_WARP_SIZE); thread++) {
        ws_dim3 id = ws_place_in(grid->launch->block, thread);
        uint32_t(*rows)[WS_WARP_SIZE] = grid->thread_ids[thread / WS_WARP_SIZE];

        rows[0][thread % WS_WARP_SIZE] = id.x;
        rows[1][thread % WS_WARP_SIZE] = id.y;
        rows[2][thread % WS_WARP_SIZE] = id.z;
    }
}

/* The reserved bytes lie last. Only a kernel that asks where they are can reach them. */
static uint32_t reachable_shared_bytes(const ws_launch *launch)
{
    const ws_program *program = launch->kernel->program;

    for (uint32_t row = 0; row < program->constant_count; row++)
        if (program->constants[row].kind == WS_CONSTANT_SPECIAL &&
            program->constants[row].value == WS_SPECIAL_RESERVED_SMEM)
            return ws_launch_special(launch, WS_SPECIAL_RESERVED_SMEM) +
                   launch->kernel->gpu->shared_reserved;
    return ws_launch_shared_bytes(launch);
}

static bool find_room(ws_grid *grid)
{
    size_t slots = (size_t)grid->gpu->sm_count * grid->occupancy.ctas_per_sm;
    size_t row_of_each_warp = (size_t)grid->occupancy.warps_per_cta * WS_LINE_BYTES;

    grid->on_chip_bytes =
        grid->program->rows * row_of_each_warp + ws_round_up(grid->shared_bytes + 1, WS_LINE_BYTES);
    grid->local_bytes = grid->local_rows * row_of_each_warp;
    return ws_mapping_reserve(&grid->on_chip, slots * grid->on_chip_bytes,
                              grid->id < COMMON_IDS || 2 * grid->cta_count > slots) &&
           ws_mapping_reserve(&grid->local, slots * grid->local_bytes, false) &&
           ws_mapping_reserve(&grid->parts, grid->gpu->sm_count * sizeof(ws_grid_part), false);
}

bool ws_grid_begin(ws_grid *grid, uint8_t id, const ws_launch *launch, const ws_memory *memory,
                   ws_error *error)
{
    const ws_program *program = launch->kernel->program;

    if (!ws_launch_check(launch, &grid->occupancy, error))
        return false;
    grid->launch = launch;
    grid->program = program;
    grid->steps = launch->kernel->steps;
    grid->gpu = launch->kernel->gpu;
    grid->memory = memory;
    grid->cta_count = ws_volume(launch->grid);
    grid->cluster = ws_launch_cluster(launch);
    grid->clusters = (ws_dim3){ launch->grid.x / grid->cluster.x, launch->grid.y / grid->cluster.y,
                                launch->grid.z / grid->cluster.z };
    grid->cluster_ctas = ws_volume(grid->cluster);
    grid->threads = ws_volume(launch->block);
    grid->shared_bytes = reachable_shared_bytes(launch);
    grid->is_inspected = launch->checks || (launch->heap && launch->heap->address);
    grid->local_rows = ws_div_up(program->local_bytes, sizeof(uint32_t));
    grid->id = id;
    grid->first_line = id * LINES_APART;
    grid->cta_needs =
        ws_cta_needs(grid->gpu, grid->threads, launch->registers, ws_launch_shared_bytes(launch));
    if (!find_room(grid))
        return ws_fail_no_memory(error);
    memset(grid->parts.bytes, 0, grid->gpu->sm_count * sizeof(ws_grid_part));
    free(grid->constants);
    grid->constants = aligned_alloc(WS_LINE_BYTES, (size_t)program->constant_count * WS_LINE_BYTES);
    if (!grid->constants)
        return ws_fail_no_memory(error);
    for (uint32_t row = 0; row < program->constant_count; row++) {
        uint32_t value = ws_constant_value(launch, program->constants[row]);

        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
            grid->constants[row * WS_WARP_SIZE + lane] = value;
    }
    number_threads(grid);
    return true;
}

uint64_t ws_grid_cta_at_turn(const ws_grid *grid, uint64_t turn)
{
    if (grid->cluster_ctas == 1)
        return turn;

    ws_dim3 size = grid->cluster, within = ws_place_in(size, turn % grid->cluster_ctas);
    ws_dim3 cluster = ws_place_in(grid->clusters, turn / grid->cluster_ctas);

    return ws_index_in(grid->launch->grid,
                       (ws_dim3){ cluster.x * size.x + within.x, cluster.y * size.y + within.y,
                                  cluster.z * size.z + within.z });
}

void ws_grid_shrink(ws_grid *grid)
{
    if (grid->id < COMMON_IDS)
        return;
    ws_mapping_free(&grid->on_chip);
    ws_mapping_free(&grid->local);
}

void ws_grid_destroy(ws_grid *grid)
{
    free(grid->constants);
    ws_mapping_free(&grid->on_chip);
    ws_mapping_free(&grid->local);
    ws_mapping_free(&grid->parts);
}
