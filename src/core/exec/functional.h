/* Functional mode: the same warps and windows, with no timing. In a window each warp runs until it
 * waits or has used up a budget, CTA after CTA, so that the host's caches hold one CTA at a time.
 */
#pragma once

#include "core/exec/core.h"

/* How far the clocks move in a window. */
enum { WS_FUNCTIONAL_WINDOW = 1024 };

/* The CTAs that one core starts in a window. */
typedef struct {
    ws_sm_use use; /* with the resident ones */
    uint32_t count;
    struct {
        const ws_grid *grid;
        uint64_t first;
        uint32_t count;
    } runs[WS_MAX_SM_WARPS];
} ws_cta_batch;

void ws_functional_begin_batch(const ws_core *core, ws_cta_batch *batch);
/* Adds to the batch of each core its share of the grid's CTAs, from turn `*next` on. */
void ws_functional_share(const ws_core *cores, const ws_grid *grid, uint64_t *next,
                         ws_cta_batch *batches);

void ws_functional_window(ws_core *core, const ws_cta_batch *batch, uint64_t cycle);
