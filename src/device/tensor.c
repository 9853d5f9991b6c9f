#include "device/tensor.h"

#include <string.h>

#include "device/device.h"

_Static_assert(sizeof(warpscope_tensor_map) == sizeof(ws_tensor_map) &&
                   WARPSCOPE_MAX_RANK == (int)WS_MAX_RANK &&
                   WARPSCOPE_TENSOR_TF32_FTZ == (int)WS_ELEMENT_TF32_FTZ,
               "the two differ only in what they show");

/* What a field cannot hold becomes a value that the map's own check refuses. */
static uint8_t small(uint64_t value)
{
    return ws_min(value, UINT8_MAX);
}

/* The corners of a map share 16 bits. */
static bool fits_corner(int corner, unsigned count)
{
    int end = 1 << (16 / count - 1);

    return corner >= -end && corner < end;
}

/* A kernel may supply the address later, with tensormap.replace. */
static const char *fault_of(const ws_gpu *gpu, ws_tensor_map map)
{
    if (gpu->capability < WS_FIRST_WITH_CLUSTERS)
        return _("tensor maps need a compute capability of 90");
    map.address = map.address ? map.address : WS_PIECE_BYTES;
    return ws_tensor_map_fault(&map);
}

const char *ws_encode_tensor(const ws_gpu *gpu, const warpscope_tensor *tensor, ws_tensor_map *map)
{
    unsigned rank = ws_min(tensor->rank, WS_MAX_RANK), swizzle = tensor->swizzle_bytes;

    if (swizzle && swizzle != 32 && swizzle != 64 && swizzle != 128)
        return _("a tensor map's swizzle must be of 32, 64 or 128 bytes");
    *map = (ws_tensor_map){ .address = (uintptr_t)tensor->address,
                            .last_dimension = small(tensor->rank - 1),
                            .element = small(tensor->type),
                            .swizzle = swizzle ? __builtin_ctz(swizzle / WS_PIECE_BYTES) : 0,
                            .fills_nan = !!tensor->fills_nan,
                            .is_im2col = !!tensor->is_im2col };
    for (unsigned i = 0; i < rank; i++) {
        if (tensor->sizes[i] - 1 > UINT32_MAX)
            return _("a tensor must have 1 to 2^32 elements each way");
        map->lasts[i] = tensor->sizes[i] - 1;
        map->box[i] = map->is_im2col && i > 1 ? 0 : tensor->box[i];
        map->steps[i] = small(tensor->steps[i]);
        if (i)
            map->strides[i - 1] = tensor->strides[i - 1];
    }
    for (unsigned i = 0; map->is_im2col && i + 2 < rank; i++) {
        if (!fits_corner(tensor->lower[i], rank - 2) || !fits_corner(tensor->upper[i], rank - 2))
            return _("a tensor map's corners must fit 16, 8 or 5 signed bits, for 3, 4 or 5 "
                     "dimensions");
        map->lower[i] = (int16_t)tensor->lower[i];
        map->upper[i] = (int16_t)tensor->upper[i];
    }
    return fault_of(gpu, *map);
}

static warpscope_status give(warpscope_device *device, const char *fault, const ws_tensor_map *made,
                             warpscope_tensor_map *map)
{
    if (fault)
        return ws_invalid(device, "%s", fault);
    memcpy(map, made, sizeof *made);
    return WARPSCOPE_OK;
}

warpscope_status warpscope_tensor_map_encode(warpscope_device *device,
                                             const warpscope_tensor *tensor,
                                             warpscope_tensor_map *map)
{
    ws_tensor_map made;

    WS_ENTER(device);
    return give(device, ws_encode_tensor(&device->gpu, tensor, &made), &made, map);
}

warpscope_status warpscope_tensor_map_move(warpscope_device *device, warpscope_tensor_map *map,
                                           const void *address)
{
    ws_tensor_map moved;

    WS_ENTER(device);
    memcpy(&moved, map, sizeof moved);
    moved.address = (uintptr_t)address;
    return give(device, fault_of(&device->gpu, moved), &moved, map);
}
