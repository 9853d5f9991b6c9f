/* The arithmetic of matrix products, a tile at a time.
 *
 * The ISA leaves the order and rounding of a floating-point sum open. Here the products are summed
 * in single precision and then added to C, so that C is rounded once, as it is on the machine. */
#pragma once

#include "core/exec/lanes/matrix.h"
#include "core/exec/lanes/matrix_vector.h"

enum { ROW_VECTORS = WS_WARP_SIZE * sizeof(float) / sizeof(ws_floats), SUM_RUN = 2 };

/* One element from each lane. */
typedef union {
    float lanes[WS_WARP_SIZE];
    ws_floats vectors[ROW_VECTORS];
    ws_quad quads[WS_TILE_LINES];
} float_row;

/* By way of the f16 with the same fields, whose bias is greater by 8. */
WS_INLINE float widen_e4m3(uint32_t bits)
{
    float value = ws_widen_f16((bits & 0x80) << 8 | (bits & 0x7f) << 7) * 0x1p8f;

    return (bits & 0x7f) == 0x7f ? NAN : value;
}

/* The element in the low bits of `bits`. Every one is exact as a float. */
WS_INLINE float element_value(ws_type type, uint32_t bits)
{
    unsigned spare = 32 - ws_type_bits(type);

    switch (type) {
    case WS_BF16:
        return ws_widen_bf16(bits);
    case WS_TF32:
        return ws_as_f32(bits & 0xffffe000);
    case WS_F32:
        return ws_as_f32(bits);
    case WS_E5M2:
        return ws_widen_f16(bits << 8);
    case WS_E4M3:
        return widen_e4m3(bits);
    case WS_S4:
    case WS_S8:
        return (float)((int32_t)(bits << spare) >> spare);
    default:
        return (float)(int32_t)(bits << spare >> spare);
    }
}

WS_INLINE void unpack_as(ws_type type, const uint32_t *restrict row, float_row *restrict values)
{
    for (unsigned shift = 0; shift < 32; shift += ws_type_bits(type), values++)
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
            values->lanes[lane] = element_value(type, row[lane] >> shift);
}

/* Makes a row of `values` from each element of a register. */
static inline void unpack(ws_type type, const uint32_t *restrict row, float_row *restrict values)
{
#define UNPACK(TYPE) \
    case TYPE: \
        unpack_as(TYPE, row, values); \
        return;
    switch (type) {
    case WS_F16:
        ws_widen_pairs(row, values[0].lanes, values[1].lanes);
        return;
        UNPACK(WS_BF16)
        UNPACK(WS_TF32)
        UNPACK(WS_F32)
        UNPACK(WS_E5M2)
        UNPACK(WS_E4M3)
        UNPACK(WS_S8)
        UNPACK(WS_U8)
        UNPACK(WS_S4)
    default:
        unpack_as(WS_U4, row, values);
    }
#undef UNPACK
}

/* In a row of the right factor, quad 2t + e is the line for element e in lane t of a quad of D.
 * Afterwards quad 4e + j has what lane j of those lines held, for each t. */
WS_INLINE void regroup(float_row *row)
{
    const float_row lines = *row;

    for (size_t i = 0; i < WS_TILE_LINES; i++) {
        row->lanes[WS_QUAD * i] = lines.lanes[i];
        row->lanes[WS_QUAD * i + 1] = lines.lanes[i + 8];
        row->lanes[WS_QUAD * i + 2] = lines.lanes[i + 16];
        row->lanes[WS_QUAD * i + 3] = lines.lanes[i + 24];
    }
}

/* One tile of sums, in the lanes where D has them, from `depth` rows of each factor. */
static inline void multiply_tile(const float_row *left, const float_row *right, unsigned depth,
                                 float_row sums[SUM_RUN])
{
    enum { BLOCK = 4 }; /* vectors at a time: their sums fill half of the host's registers */

    for (unsigned first = 0; first < ROW_VECTORS; first += BLOCK) {
        ws_floats even[BLOCK] = { 0 }, odd[BLOCK] = { 0 };

        for (unsigned row = 0; row < depth; row++) {
#pragma GCC unroll 4
            for (unsigned j = 0; j < WS_QUAD; j++) {
                ws_floats for_even = ws_copy_to_quads(&right[row].quads[j]);
                ws_floats for_odd = ws_copy_to_quads(&right[row].quads[WS_QUAD + j]);

#pragma GCC unroll 4
                for (unsigned i = 0; i < BLOCK; i++) {
                    ws_floats factor = ws_spread_in_quads(left[row].vectors[first + i], j);

                    even[i] = ws_multiply_add(factor, for_even, even[i]);
                    odd[i] = ws_multiply_add(factor, for_odd, odd[i]);
                }
            }
        }
#pragma GCC unroll 4
        for (unsigned i = 0; i < BLOCK; i++) {
            sums[0].vectors[first + i] = even[i];
            sums[1].vectors[first + i] = odd[i];
        }
    }
}

/* The lanes of the factors that hold the lines for element `e` of `lane` in a tile of D. */
WS_INLINE unsigned left_quad(unsigned lane)
{
    return lane - lane % WS_QUAD;
}

WS_INLINE unsigned right_quad(unsigned lane, unsigned e)
{
    return (lane % WS_QUAD * SUM_RUN + e) * WS_QUAD;
}

/* Adds the product of two tiles of single bits to `sums`. */
static inline void count_tile(const uint32_t *left, const uint32_t *right, bool by_xor,
                              float_row sums[SUM_RUN])
{
    for (unsigned e = 0; e < SUM_RUN; e++)
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
            for (unsigned j = 0; j < WS_QUAD; j++) {
                uint32_t a = left[left_quad(lane) + j], b = right[right_quad(lane, e) + j];

                sums[e].lanes[lane] += (float)ws_popcount(by_xor ? a ^ b : a & b);
            }
}

/* Register `slot` of D, from the same of a C that has its type. */
WS_INLINE void add_sums(const ws_form *form, const float_row *restrict sums, size_t slot,
                        const uint32_t *restrict c, uint32_t *restrict d)
{
    bool saturates = form->flags & WS_FLAG_SATFINITE;

    if (form->types[0] == WS_F32) {
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
            /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): as below */
            d[lane] = ws_f32_result(sums[slot].lanes[lane] + ws_as_f32(c[lane]));
    } else if (form->types[0] == WS_F16) {
        float_row halves[2];

        ws_widen_pairs(c, halves[0].lanes, halves[1].lanes);
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
            d[lane] = ws_narrow_f16(sums[2 * slot].lanes[lane] + halves[0].lanes[lane]) |
                      ws_narrow_f16(sums[2 * slot + 1].lanes[lane] + halves[1].lanes[lane]) << 16;
    } else {
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): each slot has a sum */
            uint32_t term = (uint32_t)(int32_t)sums[slot].lanes[lane], sum = c[lane] + term;
            uint32_t overflows = ((sum ^ term) & (sum ^ c[lane])) >> 31;

            d[lane] = (overflows & saturates) ? INT32_MAX + (term >> 31) : sum;
        }
    }
}

/* The 16 rows of a sparse A with their zeros: from `along` tiles for each 8 rows, twice as many.
 * A row is chunks of four granules, of which two are given, each with 2 bits for its place.
 * `metadata` is the slots of those bits, and of the selector of the lanes that hold them. */
static inline void ws_expand_tiles(const ws_exec *exec, ws_type type, const ws_slot *metadata,
                                   const ws_matrix_row *packed, size_t along, ws_matrix_row *dense)
{
    const uint32_t *places = ws_row(exec, metadata[0]), selector = *ws_row(exec, metadata[1]);
    size_t granule = ws_type_bits(type) >= 16 ? 2 : 1, in_line = WS_TILE_LINE_BYTES / granule;

    memset(dense, 0, 4 * along * sizeof *dense);
    for (size_t row = 0; row < (size_t)2 * WS_TILE_LINES; row++) {
        size_t half = row / WS_TILE_LINES, line = row % WS_TILE_LINES;

        for (size_t i = 0; i < along * in_line; i++) {
            size_t tile = i / in_line, within = i % in_line;
            size_t holder = granule == 2 ? along * selector + tile : half + 2 * (tile + selector);
            size_t shift = (granule == 2 ? 16 * half : 0) + 2 * within;
            size_t to = i / 2 * 4 + (places[WS_QUAD * line + holder % WS_QUAD] >> shift & 3);

            memcpy((uint8_t *)&dense[2 * along * half + to / in_line][WS_QUAD * line] +
                       to % in_line * granule,
                   (const uint8_t *)&packed[along * half + tile][WS_QUAD * line] + within * granule,
                   granule);
        }
    }
}

/* A sparse product never multiplies what A leaves out, so an infinity or a NaN of B that meets only
 * those zeros has no effect. This redoes the NaNs among the sums of A's upper or lower 8 rows. */
static inline void mend_sparse_sums(const ws_exec *exec, ws_type type, const ws_slot *metadata,
                                    size_t along, size_t down, const float_row *left,
                                    const float_row *right, float_row sums[SUM_RUN])
{
    enum { MOST_PACKED = 4, MOST_RUN = 4 };
    unsigned has_nan = 0;

    for (unsigned e = 0; e < SUM_RUN; e++)
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
            has_nan |= isnan(sums[e].lanes[lane]);
    if (!has_nan)
        return;

    _Alignas(WS_HOST_LINE_BYTES) ws_matrix_row ones[MOST_PACKED], dense[2 * MOST_PACKED];
    float_row given[MOST_PACKED * MOST_RUN]; /* all ones, a NaN, where A has an element */
    size_t run = 32 / ws_type_bits(type);

    memset(ones, UINT8_MAX, sizeof ones);
    ws_expand_tiles(exec, type, metadata, (const ws_matrix_row *)ones, along, dense);
    for (size_t tile = 0; tile < 2 * along; tile++)
        unpack(type, dense[2 * along * down + tile], given + tile * run);
    for (unsigned e = 0; e < SUM_RUN; e++) {
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++) {
            float sum = 0;

            for (size_t i = 0; i < 2 * along * run * WS_QUAD; i++) {
                size_t row = i / WS_QUAD, j = i % WS_QUAD;

                if (isnan(given[row].lanes[left_quad(lane) + j]))
                    sum += left[row].lanes[left_quad(lane) + j] *
                           right[row].lanes[WS_QUAD * (WS_QUAD * e + j) + lane % WS_QUAD];
            }
            if (isnan(sums[e].lanes[lane]))
                sums[e].lanes[lane] = sum;
        }
    }
}
