/* Makes tensor maps of what programs and launch files say of their tensors. */
#pragma once

#include "core/base/gpu.h"
#include "core/exec/tensor_map.h"
#include "device/warpscope.h"

/* Gives what is wrong with the tensor, translated; or null. */
const char *ws_encode_tensor(const ws_gpu *gpu, const warpscope_tensor *tensor, ws_tensor_map *map);
