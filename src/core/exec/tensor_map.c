#include "core/exec/tensor_map.h"

enum { LARGEST_BOX = 256, MOST_PIXELS = 1024, LONGEST_STEP = 8, STRIDE_BITS = 40 };

ws_type ws_tensor_map_type(const ws_tensor_map *map)
{
    static const uint8_t types[WS_ELEMENT_COUNT] = { WS_U8,   WS_U16,  WS_U32, WS_S32, WS_U64,
                                                     WS_S64,  WS_F16,  WS_F32, WS_F32, WS_F64,
                                                     WS_BF16, WS_TF32, WS_TF32 };

    return types[map->element];
}

static uint32_t row_bytes_of(const ws_tensor_map *map)
{
    return map->box[0] * ws_type_bits(ws_tensor_map_type(map)) / 8;
}

static const char *dimension_fault(const ws_tensor_map *map, unsigned i)
{
    bool is_pixels = map->is_im2col && i == 1;

    if (i && (map->strides[i - 1] % WS_PIECE_BYTES || map->strides[i - 1] >> STRIDE_BITS))
        return _("a tensor map's strides must be multiples of 16 bytes, below 2^40");
    if ((!map->is_im2col || i < 2) &&
        (!map->box[i] || map->box[i] > (is_pixels ? MOST_PIXELS : LARGEST_BOX)))
        return _("a tensor map's box must have 1 to 256 elements each way, or 1 to 1024 pixels");
    if (!map->steps[i] || map->steps[i] > LONGEST_STEP)
        return _("a tensor map's element strides must be from 1 to 8");
    if (map->is_im2col && i && i < map->last_dimension &&
        map->lower[i - 1] > (int64_t)map->lasts[i] + map->upper[i - 1])
        return _("a tensor map's corners must leave a pixel between them");
    return NULL;
}

const char *ws_tensor_map_fault(const ws_tensor_map *map)
{
    if (map->last_dimension >= WS_MAX_RANK || (map->is_im2col && map->last_dimension < 2))
        return _("a tensor map must have 1 to 5 dimensions, and for im2col at least 3");
    if (map->element >= WS_ELEMENT_COUNT || map->swizzle > 3 || map->fills_nan > 1)
        return _("a tensor map has a type, a swizzle or a fill that sm_90 lacks");
    if (map->interleave)
        return _("interleaved tensor maps are not supported");
    if (!map->address || map->address % WS_PIECE_BYTES)
        return _("a tensor map needs an address that is a multiple of 16");
    for (unsigned i = 0; i <= map->last_dimension; i++)
        if (dimension_fault(map, i))
            return dimension_fault(map, i);
    if (row_bytes_of(map) % WS_PIECE_BYTES)
        return _("the rows of a tensor map's box must be multiples of 16 bytes");
    if (map->swizzle && row_bytes_of(map) > (unsigned)WS_PIECE_BYTES << map->swizzle)
        return _("the rows of a tensor map's box must be no longer than its swizzle");
    if (map->fills_nan && !ws_type_is_float(ws_tensor_map_type(map)))
        return _("only a tensor map of floating-point numbers can fill with NaN");
    return NULL;
}

bool ws_tensor_map_replace(ws_tensor_map *map, ws_mode field, uint32_t dimension, uint64_t value)
{
    uint8_t small = ws_min(value, UINT8_MAX);

    if (dimension >= WS_MAX_RANK - (field == WS_MODE_STRIDE ? 1U : 0U))
        return false;
    if (field == WS_MODE_BASE)
        map->address = value;
    else if (field == WS_MODE_STRIDE)
        map->strides[dimension] = value;
    else if (field == WS_MODE_EXTENT)
        map->lasts[dimension] = value - 1;
    else if (field == WS_MODE_BOX)
        map->box[dimension] = value;
    else if (field == WS_MODE_STEP)
        map->steps[dimension] = small;
    else
        *(field == WS_MODE_RANK         ? &map->last_dimension
          : field == WS_MODE_ELEMENT    ? &map->element
          : field == WS_MODE_INTERLEAVE ? &map->interleave
          : field == WS_MODE_SWIZZLE    ? &map->swizzle
                                        : &map->fills_nan) = small;
    return true;
}

ws_box_walk ws_walk_box(const ws_tensor_map *map, const int32_t *coordinates,
                        const uint16_t *offsets)
{
    ws_box_walk walk = { .map = map,
                         .rows_left = map->is_im2col ? map->box[1] : 1,
                         .row_bytes = row_bytes_of(map) };

    walk.row_pitch = map->swizzle ? (uint32_t)WS_PIECE_BYTES << map->swizzle : walk.row_bytes;
    for (unsigned i = 1; i <= map->last_dimension; i++) {
        walk.start[i] = walk.at[i] = coordinates[i];
        if (!map->is_im2col) {
            walk.rows_left *= ws_div_up(map->box[i], map->steps[i]);
        } else if (i < map->last_dimension) {
            walk.start[i] = map->lower[i - 1];
            walk.offsets[i] = offsets[i - 1];
        }
    }
    return walk;
}

/* Im2col goes on through the pixels between the corners, and then through those of the next image.
 */
static int64_t end_of(const ws_box_walk *walk, unsigned i)
{
    const ws_tensor_map *map = walk->map;

    if (!map->is_im2col)
        return walk->start[i] + map->box[i];
    return i < map->last_dimension ? (int64_t)map->lasts[i] + 1 + map->upper[i - 1] : INT64_MAX;
}

uint64_t ws_next_box_row(ws_box_walk *walk)
{
    const ws_tensor_map *map = walk->map;
    uint64_t address = map->address;
    bool is_inside = true;

    for (unsigned i = 1; i <= map->last_dimension; i++) {
        uint64_t place = walk->at[i] + walk->offsets[i];

        is_inside &= place <= map->lasts[i];
        address += place * map->strides[i - 1];
    }
    for (unsigned i = 1; i <= map->last_dimension; i++) {
        walk->at[i] += map->steps[i];
        if (walk->at[i] < end_of(walk, i))
            break;
        walk->at[i] = walk->start[i];
    }
    walk->rows_left--;
    return is_inside ? address : 0;
}

static const ws_slot operand_slots[] = { 0, 0, 0, WS_WARP_SIZE };

// clang-format off
#define RED(COMBINE, TYPE, words, ...) \
    { .src = operand_slots, .src_count = 2 + (words), \
      .form = { WS_OP_RED, { WS_##TYPE }, .combine = WS_COMBINE_##COMBINE, .lanes = 1, __VA_ARGS__ } }
#define OF_HALVES(COMBINE) \
    RED(COMBINE, F16, 1), RED(COMBINE, BF16, 1), RED(COMBINE, F16X2, 1), RED(COMBINE, BF16X2, 1)
#define OF_INTEGERS(COMBINE) \
    RED(COMBINE, U32, 1), RED(COMBINE, S32, 1), RED(COMBINE, U64, 2), RED(COMBINE, S64, 2)
#define OF_BITS(COMBINE) OF_INTEGERS(COMBINE), RED(COMBINE, B32, 1), RED(COMBINE, B64, 2)

static const ws_op reductions[] = {
    OF_INTEGERS(ADD), OF_HALVES(ADD), RED(ADD, F32, 1), RED(ADD, F64, 2),
    OF_INTEGERS(MIN), OF_HALVES(MIN), OF_INTEGERS(MAX), OF_HALVES(MAX),
    RED(INC, U32, 1), RED(DEC, U32, 1), OF_BITS(AND), OF_BITS(OR), OF_BITS(XOR),
};
static const ws_op sum_of_denormals = RED(ADD, F32, 1, .flags = WS_FLAG_NOFTZ);
// clang-format on

const ws_op *ws_reduction_op(ws_combine combine, ws_type type, bool keeps_denormals)
{
    if (keeps_denormals && combine == WS_COMBINE_ADD && type == WS_F32)
        return &sum_of_denormals;
    for (const ws_op *op = reductions; op < reductions + WS_COUNT(reductions); op++)
        if (op->form.combine == combine && op->form.types[0] == type)
            return op;
    return NULL;
}
