/* How the lanes of a warp share a matrix.
 *
 * A fragment is a grid of tiles. A tile is 8 lines of the matrix, with a quad of lanes for each
 * line and a run of neighbouring elements for each lane. The lines of A are its rows and those of B
 * its columns, so both run along k. The lines of C and D are their rows. */
#pragma once

#include "core/base/i18n.h"
#include "core/exec/lanes/access.h"

enum { WS_TILE_LINES = 8, WS_QUAD = 4, WS_TILE_LINE_BYTES = WS_QUAD * sizeof(uint32_t) };

typedef uint32_t ws_matrix_row[WS_WARP_SIZE];

typedef struct {
    ws_type type;
    unsigned bits;        /* of an element */
    unsigned run;         /* the elements that a lane has of a tile */
    unsigned tile_slots;  /* the registers that they fill */
    unsigned down, along; /* tiles, across the lines and along them */
    unsigned slots;       /* of the operand; more than the tiles fill if it repeats them */
    bool paired;          /* the registers hold tiles of 16 lines, upper half first */
    bool by_column;
} ws_fragment;

/* The machine does m8n32k16 as the transpose of m32n8k16: A and B change parts, and the lines of C
 * and D are their columns. */
WS_INLINE bool ws_product_is_transposed(const ws_form *form)
{
    return form->n > form->m;
}

/* `which` is one of WS_MODE_A to WS_MODE_D. */
WS_INLINE ws_fragment ws_fragment_of(const ws_form *form, ws_mode which, ws_type type)
{
    bool is_sum = which >= WS_MODE_C, transposed = ws_product_is_transposed(form);
    ws_fragment part = { .type = type, .bits = ws_type_bits(type) };

    part.by_column = is_sum ? transposed : which == WS_MODE_B;
    part.run = is_sum ? 2 : part.bits == 64 ? 1 : 32 / part.bits;
    part.tile_slots = part.run * part.bits / 32;
    part.down = (part.by_column ? form->n : form->m) / WS_TILE_LINES;
    part.along = (is_sum ? transposed ? form->m : form->n : form->k) / (WS_QUAD * part.run);
    part.paired = part.down > 1 && part.by_column == transposed;
    part.slots = part.down * part.along * part.tile_slots;
    if (form->opcode != WS_OP_MMA && !is_sum && type == WS_F16)
        part.slots = 8;
    return part;
}

/* False if the shape is too small for the type. */
WS_INLINE bool ws_fragment_has_tiles(const ws_fragment *part)
{
    return part->down > 0 && part->along > 0 && part->tile_slots > 0;
}

/* The place of a tile in the order of the registers. */
WS_INLINE unsigned ws_tile_number(const ws_fragment *part, unsigned down, unsigned along)
{
    return part->paired ? down % 2 + 2 * (along + part->along * (down / 2))
                        : along + part->along * down;
}

WS_INLINE unsigned ws_tile_slot(const ws_fragment *part, unsigned down, unsigned along)
{
    return ws_tile_number(part, down, along) * part->tile_slots;
}

typedef uint16_t tile_line __attribute__((vector_size(WS_TILE_LINE_BYTES), may_alias, aligned(4)));

/* Deals the two halves of a tile into each other, which rotates each element's index by a bit. */
WS_INLINE void riffle(const tile_line *restrict from, tile_line *restrict to)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < WS_TILE_LINES / 2; i++) {
        to[2 * i] = __builtin_shufflevector(from[i], from[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
        to[2 * i + 1] = __builtin_shufflevector(from[i], from[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
}

/* Of 16-bit elements. Three riffles swap the line and the place in it. */
static inline void ws_transpose_tiles(ws_matrix_row *tiles, unsigned count)
{
    for (unsigned tile = 0; tile < count; tile++) {
        tile_line once[WS_TILE_LINES], twice[WS_TILE_LINES];

        riffle((const tile_line *)tiles[tile], once);
        riffle(once, twice);
        riffle(twice, (tile_line *)tiles[tile]);
    }
}

/* Ends the launch unless every lane takes part: the result is undefined otherwise. */
WS_INLINE bool ws_require_whole_warp(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    if (WS_LIKELY(mask == WS_ALL_LANES))
        return true;
    ws_trap(exec, op, (unsigned)__builtin_ctz(mask),
            _("a matrix instruction needs all 32 lanes of the warp"));
    return false;
}

/* The first `count` results of an operation that the whole warp does. */
WS_INLINE void ws_write_results(const ws_exec *exec, const ws_op *op, ws_matrix_row *rows,
                                unsigned count)
{
    for (unsigned slot = 0; slot < count; slot++)
        ws_write_row(ws_row(exec, op->dst[slot]), rows[slot], WS_ALL_LANES);
}

ws_lane_fn *WS_LEVELED(ws_find_matrix_product)(const ws_op *op);
