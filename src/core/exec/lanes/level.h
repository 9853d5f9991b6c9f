/* For files that are compiled once for each vector level, which the build names in WS_LEVEL. */
#pragma once

#include <string.h>

#include "core/exec/exec.h"

#ifndef WS_LEVEL
#define WS_LEVEL portable
#endif

/* Gives an external name this level's suffix. */
#define WS_LEVELED(name) WS_LEVELED_AS(name, WS_LEVEL)
#define WS_LEVELED_AS(name, level) WS_LEVELED_JOIN(name, level)
#define WS_LEVELED_JOIN(name, level) name##_##level

/* Each family gives its lane function for `op`, or null if `op` is not one of its forms. */
ws_lane_fn *WS_LEVELED(ws_find_integer)(const ws_op *op);
ws_lane_fn *WS_LEVELED(ws_find_bits)(const ws_op *op);
ws_lane_fn *WS_LEVELED(ws_find_float)(const ws_op *op);
ws_lane_fn *WS_LEVELED(ws_find_double)(const ws_op *op);
ws_lane_fn *WS_LEVELED(ws_find_half)(const ws_op *op);
ws_lane_fn *WS_LEVELED(ws_find_compare)(const ws_op *op);
ws_lane_fn *WS_LEVELED(ws_find_convert)(const ws_op *op);
ws_lane_fn *WS_LEVELED(ws_find_warp)(const ws_op *op);
ws_lane_fn *WS_LEVELED(ws_find_load_store)(const ws_op *op); /* LD, ST, ATOM, RED, PREFETCH */
ws_lane_fn *WS_LEVELED(ws_find_matrix)(const ws_op *op);
ws_lane_fn *WS_LEVELED(ws_find_matrix_group)(const ws_op *op);
ws_lane_fn *WS_LEVELED(ws_find_async)(const ws_op *op);
ws_lane_fn *WS_LEVELED(ws_find_bulk)(const ws_op *op);    /* BULK_COPY, TENSORMAP_* */
ws_lane_fn *WS_LEVELED(ws_find_texture)(const ws_op *op); /* TEX, TLD4 */
ws_lane_fn *WS_LEVELED(ws_find_surface)(const ws_op *op); /* SULD, SUST, SURED */

/* A table, since SSE2 cannot shift each lane by its own count. */
#define BITS_4(n) 1u << (n), 2u << (n), 4u << (n), 8u << (n)
static const uint32_t ws_lane_bits[WS_WARP_SIZE] = {
    BITS_4(0), BITS_4(4), BITS_4(8), BITS_4(12), BITS_4(16), BITS_4(20), BITS_4(24), BITS_4(28)
};
#undef BITS_4

#if defined __AVX512F__
#define WS_VECTOR_LANES 16
#elif defined __AVX2__
#define WS_VECTOR_LANES 8
#else
#define WS_VECTOR_LANES 4
#endif

/* As much of a row as one of this level's registers holds, at any word's address. */
typedef uint32_t ws_vector __attribute__((vector_size(4 * WS_VECTOR_LANES), aligned(4), may_alias));

/* A lone lane is not worth a row: it is done by itself. `mask` is not 0. */
WS_INLINE bool ws_is_lone(uint32_t mask)
{
    return WS_UNLIKELY(!(mask & (mask - 1)));
}

/* Copies the lanes of `mask` from `values` to the register `row`. */
WS_INLINE void ws_write_row(uint32_t *restrict row, const uint32_t *restrict values, uint32_t mask)
{
    /* Plain loops would become calls of memcpy. */
    ws_vector *to = (ws_vector *)row;
    const ws_vector *from = (const ws_vector *)values, *bits = (const ws_vector *)ws_lane_bits;

    if (WS_LIKELY(mask == WS_ALL_LANES)) {
#pragma GCC unroll 8
        for (unsigned i = 0; i < WS_WARP_SIZE / WS_VECTOR_LANES; i++)
            to[i] = from[i];
        return;
    }
#pragma GCC unroll 8
    for (unsigned i = 0; i < WS_WARP_SIZE / WS_VECTOR_LANES; i++) {
        ws_vector kept = (ws_vector)((bits[i] & mask) == 0);

        to[i] = (to[i] & kept) | (from[i] & ~kept);
    }
}

/* The same, for where a lone lane is common. A row that is read soon after one of its words was
 * written stalls the host. */
WS_INLINE void ws_write_lanes(uint32_t *restrict row, const uint32_t *restrict values,
                              uint32_t mask)
{
    if (ws_is_lone(mask))
        row[__builtin_ctz(mask)] = values[__builtin_ctz(mask)];
    else
        ws_write_row(row, values, mask);
}
