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

static uint8_t swizzle_of(unsigned bytes)
{
    return !bytes ? 0 : bytes == 32 ? 1 : bytes == 64 ? 2 : bytes == 128 ? 3 : UINT8_MAX;
}

/* The corners of a map share 16 bits. */
static bool fits_corner(int corner, unsigned count)
{
    int end = 1 << (16 / count - 1);

    return corner >= -end && corner < end;
}

/* A kernel may supply the address later, with tensormap.replace. */
static const char *fault_of(ws_tensor_map map)
{
    map.address = map.address ? map.address : WS_PIECE_BYTES;
    return ws_tensor_map_fault(&map);
}

const char *ws_encode_tensor(const warpscope_tensor *tensor, ws_tensor_map *map)
{
    unsigned rank = ws_min(tensor->rank, WS_MAX_RANK);

    *map = (ws_tensor_map){ .address = (uintptr_t)tensor->address,
                            .last_dimension = small(tensor->rank - 1),
                            .element = small(tensor->type),
                            .swizzle = swizzle_of(tensor->swizzle_bytes),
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
    return fault_of(*map);
}

static warpscope_status give(warpscope_device *device, const char *fault, const ws_tensor_map *made,
                             warpscope_tensor_map *map)
{
    WS_ENTER(device);
    if (device->gpu.capability < WS_FIRST_WITH_CLUSTERS)
        return ws_invalid(device, _("tensor maps need a compute capability of 90, not %u"),
                          device->gpu.capability);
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

    return give(device, ws_encode_tensor(tensor, &made), &made, map);
}

warpscope_status warpscope_tensor_map_move(warpscope_device *device, warpscope_tensor_map *map,
                                           const void *address)
{
    ws_tensor_map moved;

    memcpy(&moved, map, sizeof moved);
    moved.address = (uintptr_t)address;
    return give(device, fault_of(moved), &moved, map);
}
