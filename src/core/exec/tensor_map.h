/* Tensor maps: the 128 bytes that tell a bulk copy how a tensor lies in memory, and the box of it
 * that one copy moves. Programs treat them as opaque, so the layout is our own. Captures store it.
 */
#pragma once

#include "core/ir/program.h"

enum { WS_MAX_RANK = 5, WS_TENSOR_MAP_BYTES = 128, WS_PIECE_BYTES = 16 };

/* As tensormap.replace numbers them. */
typedef enum {
    WS_ELEMENT_U8,
    WS_ELEMENT_U16,
    WS_ELEMENT_U32,
    WS_ELEMENT_S32,
    WS_ELEMENT_U64,
    WS_ELEMENT_S64,
    WS_ELEMENT_F16,
    WS_ELEMENT_F32,
    WS_ELEMENT_F32_FTZ,
    WS_ELEMENT_F64,
    WS_ELEMENT_BF16,
    WS_ELEMENT_TF32,
    WS_ELEMENT_TF32_FTZ,
    WS_ELEMENT_COUNT,
} ws_tensor_element;

/* Dimension 0 is the innermost. */
typedef struct {
    uint64_t address;
    uint64_t unused;                   /* CUTLASS clears a bit of these bytes */
    uint64_t strides[WS_MAX_RANK - 1]; /* in bytes, from dimension 1 on */
    uint32_t lasts[WS_MAX_RANK];       /* each extent less 1 */
    uint32_t box[WS_MAX_RANK];         /* under im2col, the channels and then the pixels */
    uint8_t steps[WS_MAX_RANK];
    uint8_t last_dimension; /* the rank less 1 */
    uint8_t element;
    uint8_t interleave; /* 0 for none */
    uint8_t swizzle;    /* 0 for none; 1 to 3 for 32, 64 and 128 bytes */
    uint8_t fills_nan, is_im2col;
    int16_t lower[WS_MAX_RANK - 2], upper[WS_MAX_RANK - 2]; /* im2col's corners, from W on */
    uint8_t padding[16];
} ws_tensor_map;

_Static_assert(sizeof(ws_tensor_map) == WS_TENSOR_MAP_BYTES, "programs make room for this much");

/* Of a valid map; tf32 stays apart from f32. */
ws_type ws_tensor_map_type(const ws_tensor_map *map);

/* Why no copy can use the map, translated; or null. */
const char *ws_tensor_map_fault(const ws_tensor_map *map);

/* tensormap.replace. False if `dimension` is beyond those that the field has. */
bool ws_tensor_map_replace(ws_tensor_map *map, ws_mode field, uint32_t dimension, uint64_t value);

/* Where a byte of shared memory lies under a swizzle of 16 << `swizzle` bytes. */
static inline uint32_t ws_swizzled(uint32_t address, unsigned swizzle)
{
    return address ^ (address >> 3 & ((WS_PIECE_BYTES << swizzle) - WS_PIECE_BYTES));
}

/* The rows of a box: its runs along dimension 0, in their order in shared memory. */
typedef struct {
    const ws_tensor_map *map;
    int64_t start[WS_MAX_RANK], at[WS_MAX_RANK], offsets[WS_MAX_RANK];
    uint64_t rows_left;
    uint32_t row_bytes, row_pitch; /* the latter in shared memory */
} ws_box_walk;

/* `offsets` are those of im2col. */
ws_box_walk ws_walk_box(const ws_tensor_map *map, const int32_t *coordinates,
                        const uint16_t *offsets);
/* Gives the address of the tensor's row that the next one is part of, or 0 if that lies outside. */
uint64_t ws_next_box_row(ws_box_walk *walk);

/* The red that updates one `type` with `combine`. It outlives every launch. */
const ws_op *ws_reduction_op(ws_combine combine, ws_type type, bool keeps_denormals);
