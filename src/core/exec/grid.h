/* A launch while it runs: what all of its warps read and none of them changes. */
#pragma once

#include "core/base/pages.h"
#include "core/exec/memory.h"
#include "core/exec/occupancy.h"
#include "core/exec/step.h"

/* What a launch has on one SM. Only that SM changes it. */
typedef struct {
    _Alignas(WS_HOST_LINE_BYTES) ws_stats stats;
    uint64_t slots; /* of its resident CTAs */
} ws_grid_part;

typedef struct ws_grid {
    const ws_launch *launch;
    const ws_program *program;
    const ws_step *steps;
    const ws_gpu *gpu;
    const ws_memory *memory;
    uint32_t *constants;
    ws_occupancy occupancy;
    uint64_t cta_count;
    ws_dim3 cluster, clusters; /* CTAs of a cluster, and clusters of the grid */
    uint32_t cluster_ctas;
    uint32_t threads;      /* of a CTA */
    uint32_t shared_bytes; /* of a CTA */
    bool is_inspected;     /* each access goes through ws_inspect_access */
    uint32_t local_rows;   /* of a warp: a row holds the same word of each lane */
    uint32_t first_line;   /* keeps its code and local memory apart from others' in the caches */
    uint8_t id;            /* no other running launch has it */
    ws_sm_use cta_needs;
    size_t on_chip_bytes, local_bytes; /* of a CTA */
    ws_mapping on_chip;                /* registers and shared memory */
    ws_mapping local, parts;
    uint32_t thread_ids[WS_MAX_CTA_THREADS / WS_WARP_SIZE][3][WS_WARP_SIZE];
} ws_grid;

/* A grid starts as zeros, and keeps its memory from one launch to the next. */
bool ws_grid_begin(ws_grid *grid, uint8_t id, const ws_launch *launch, const ws_memory *memory,
                   ws_error *error);
void ws_grid_destroy(ws_grid *grid);
/* For a launch that has ended: gives back its registers and local memory, unless the next launch
 * with its id is likely to come soon. */
void ws_grid_shrink(ws_grid *grid);

static inline ws_grid_part *ws_grid_part_on(const ws_grid *grid, uint32_t sm)
{
    return (ws_grid_part *)grid->parts.bytes + sm;
}

uint32_t ws_constant_value(const ws_launch *launch, ws_constant constant);

/* The index of the CTA that is the `turn`th to start. They go cluster by cluster. */
uint64_t ws_grid_cta_at_turn(const ws_grid *grid, uint64_t turn);
