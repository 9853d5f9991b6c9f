/* What one instruction touched: all that the timing model learns of its addresses. */
#pragma once

#include "core/base/util.h"

/* Lines of local memory have the top bit. No line is 0. */
#define WS_LOCAL_LINE (UINT32_C(1) << 31)

typedef struct {
    uint32_t line;   /* physical */
    uint32_t words;  /* a bit for each in which it touches a byte */
    uint8_t sectors; /* a bit for each of the four */
    uint8_t updates; /* an atomic's passes over a sector, summed */
    uint8_t tally;   /* which buffer's traffic it counts as */
} ws_line_use;

/* What the mbarrier at `offset` hears in each of `ctas` when a lane's bulk copy has landed. */
typedef struct {
    uint32_t offset, ctas, bytes;
    uint8_t lane;
} ws_report;

/* A bulk copy can fill shared memory. */
enum { WS_MAX_FOOTPRINT_LINES = 2048 };

typedef struct {
    uint32_t line_count, constant_count;
    uint32_t wavefronts, least_wavefronts; /* through the shared-memory banks */
    uint32_t bank_words, swapping;         /* of a loop of swaps: the most in a bank; its lanes */
    uint32_t global_sectors, global_bytes; /* touched, and asked for by the lanes */
    uint32_t texture_quads;                /* passes of four lanes through the texture unit */
    uint32_t remote_bytes;                 /* to or from other CTAs */
    uint32_t bulk_bytes, report_count;
    /* Null, but during an access to tiled texels: how far from its address the caches see a lane.
     */
    const uint32_t *displacements;
    ws_line_use lines[WS_MAX_FOOTPRINT_LINES];
    uint32_t constants[WS_WARP_SIZE]; /* the distinct addresses */
    uint32_t swapped[WS_WARP_SIZE];   /* the word of each of those lanes */
    ws_report reports[WS_WARP_SIZE];  /* that the timing model is to make */
} ws_footprint;

/* Sees the global accesses of a core that is not timed. It gives how many lines it had to keep. */
typedef struct ws_line_watcher {
    uint32_t (*see)(struct ws_line_watcher *watcher, const ws_footprint *footprint, bool reads,
                    bool writes);
} ws_line_watcher;

static inline void ws_footprint_clear(ws_footprint *footprint)
{
    footprint->line_count = footprint->constant_count = 0;
    footprint->wavefronts = footprint->least_wavefronts = 0;
    footprint->global_sectors = footprint->global_bytes = footprint->texture_quads = 0;
    footprint->remote_bytes = footprint->bulk_bytes = footprint->report_count = 0;
}

static inline unsigned ws_sector_count(unsigned sectors)
{
    return UINT64_C(0x4332322132212110) >> 4 * sectors & 15;
}

/* A bit for each word of those sectors. */
static inline uint32_t ws_words_of(unsigned sectors)
{
    return (sectors * UINT32_C(0x00204081) & UINT32_C(0x01010101)) * UINT8_MAX;
}

/* The sectors that have one of those words. */
static inline uint8_t ws_sectors_of(uint32_t words)
{
    uint32_t tops = (((words & 0x7f7f7f7f) + 0x7f7f7f7f) | words) & 0x80808080;

    return tops * UINT32_C(0x00204081) >> 28;
}
