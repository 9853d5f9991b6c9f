/* The driver's calls that make tensor maps. */
#include "cuda/calls/calls.h"

enum { MAP_ALIGNMENT = 64, LAST_INTERLEAVE = 2, LAST_PROMOTION = 3, LAST_FILL = 1 };

/* By CUtensorMapDataType and CUtensorMapSwizzle, as far as sm_90 has them. */
static const warpscope_tensor_type types[] = {
    WARPSCOPE_TENSOR_U8,       WARPSCOPE_TENSOR_U16,     WARPSCOPE_TENSOR_U32,
    WARPSCOPE_TENSOR_S32,      WARPSCOPE_TENSOR_U64,     WARPSCOPE_TENSOR_S64,
    WARPSCOPE_TENSOR_F16,      WARPSCOPE_TENSOR_F32,     WARPSCOPE_TENSOR_F64,
    WARPSCOPE_TENSOR_BF16,     WARPSCOPE_TENSOR_F32_FTZ, WARPSCOPE_TENSOR_TF32,
    WARPSCOPE_TENSOR_TF32_FTZ,
};
static const unsigned swizzles[] = { 0, 32, 64, 128 };

static bool is_map(const warpscope_tensor_map *map)
{
    return map && (uintptr_t)map % MAP_ALIGNMENT == 0;
}

static ws_cuda_result describe(warpscope_tensor *tensor, unsigned type, unsigned rank,
                               const void *address, const uint64_t *sizes, const uint64_t *strides,
                               const uint32_t *steps)
{
    WS_CUDA_NEED(type < WS_COUNT(types) && rank <= WARPSCOPE_MAX_RANK && sizes && steps &&
                 (strides || rank < 2));
    *tensor = (warpscope_tensor){ .type = types[type], .rank = rank, .address = address };
    for (unsigned i = 0; i < rank; i++) {
        tensor->sizes[i] = sizes[i];
        tensor->steps[i] = steps[i];
        if (i)
            tensor->strides[i - 1] = strides[i - 1];
    }
    return WS_CUDA_OK;
}

/* The model's L2 fetches the sectors that are asked for, whatever the promotion. */
static ws_cuda_result encode(warpscope_tensor_map *map, warpscope_tensor *tensor,
                             unsigned interleave, unsigned swizzle, unsigned promotion,
                             unsigned fill)
{
    WS_CUDA_NEED(is_map(map) && interleave <= LAST_INTERLEAVE && swizzle < WS_COUNT(swizzles) &&
                 promotion <= LAST_PROMOTION && fill <= LAST_FILL);
    if (interleave)
        return ws_cuda_unsupported(_("an interleaved tensor map"));
    tensor->swizzle_bytes = swizzles[swizzle];
    tensor->fills_nan = (int)fill;
    return ws_cuda_result_of(warpscope_tensor_map_encode(ws_cuda_device(), tensor, map));
}

ws_cuda_result ws_cuda_encode_tiled(warpscope_tensor_map *map, unsigned type, unsigned rank,
                                    const void *address, const uint64_t *sizes,
                                    const uint64_t *strides, const uint32_t *box,
                                    const uint32_t *steps, unsigned interleave, unsigned swizzle,
                                    unsigned promotion, unsigned fill)
{
    warpscope_tensor tensor;

    WS_CUDA_NEED(box);
    WS_CUDA_TRY(describe(&tensor, type, rank, address, sizes, strides, steps));
    for (unsigned i = 0; i < rank; i++)
        tensor.box[i] = box[i];
    return encode(map, &tensor, interleave, swizzle, promotion, fill);
}

ws_cuda_result ws_cuda_encode_im2col(warpscope_tensor_map *map, unsigned type, unsigned rank,
                                     const void *address, const uint64_t *sizes,
                                     const uint64_t *strides, const int *lower, const int *upper,
                                     unsigned channels, unsigned pixels, const uint32_t *steps,
                                     unsigned interleave, unsigned swizzle, unsigned promotion,
                                     unsigned fill)
{
    warpscope_tensor tensor;

    WS_CUDA_NEED(lower && upper);
    WS_CUDA_TRY(describe(&tensor, type, rank, address, sizes, strides, steps));
    tensor.is_im2col = true;
    tensor.box[0] = channels;
    tensor.box[1] = pixels;
    for (unsigned i = 0; i + 2 < rank; i++) {
        tensor.lower[i] = lower[i];
        tensor.upper[i] = upper[i];
    }
    return encode(map, &tensor, interleave, swizzle, promotion, fill);
}

ws_cuda_result ws_cuda_move_tensor_map(warpscope_tensor_map *map, const void *address)
{
    WS_CUDA_NEED(is_map(map));
    return ws_cuda_result_of(warpscope_tensor_map_move(ws_cuda_device(), map, address));
}
