/* Makes an entry point, and its per-thread twin if it has one, of a row of calls.def. The library
 * defines WS_CUDA_IS_DRIVER. */
#pragma once

#include "cuda/calls/calls.h"

/* "int, char *" gives the parameters "int a2, char *a1" and the arguments "a2, a1". */
#define WS_EACH_1(f, type) f(type, a1)
#define WS_EACH_2(f, type, ...) f(type, a2), WS_EACH_1(f, __VA_ARGS__)
#define WS_EACH_3(f, type, ...) f(type, a3), WS_EACH_2(f, __VA_ARGS__)
#define WS_EACH_4(f, type, ...) f(type, a4), WS_EACH_3(f, __VA_ARGS__)
#define WS_EACH_5(f, type, ...) f(type, a5), WS_EACH_4(f, __VA_ARGS__)
#define WS_EACH_6(f, type, ...) f(type, a6), WS_EACH_5(f, __VA_ARGS__)
#define WS_EACH_7(f, type, ...) f(type, a7), WS_EACH_6(f, __VA_ARGS__)
#define WS_EACH_8(f, type, ...) f(type, a8), WS_EACH_7(f, __VA_ARGS__)
#define WS_EACH_9(f, type, ...) f(type, a9), WS_EACH_8(f, __VA_ARGS__)
#define WS_EACH_10(f, type, ...) f(type, a10), WS_EACH_9(f, __VA_ARGS__)
#define WS_EACH_11(f, type, ...) f(type, a11), WS_EACH_10(f, __VA_ARGS__)
#define WS_EACH_12(f, type, ...) f(type, a12), WS_EACH_11(f, __VA_ARGS__)
#define WS_EACH_13(f, type, ...) f(type, a13), WS_EACH_12(f, __VA_ARGS__)
#define WS_EACH_14(f, type, ...) f(type, a14), WS_EACH_13(f, __VA_ARGS__)
#define WS_EACH_15(f, type, ...) f(type, a15), WS_EACH_14(f, __VA_ARGS__)
#define WS_EACH_COUNTED(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, count, ...) WS_EACH_##count
#define WS_EACH(f, ...) \
    __VA_OPT__(WS_EACH_COUNTED(__VA_ARGS__, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, \
                               1)(f, __VA_ARGS__))
#define WS_AS_PARAMETER(type, name) type name
#define WS_AS_ARGUMENT(type, name) name

#define WS_CUDA_ENTRY(function, symbol, label, needs, is_twin, ...) \
    WS_CUDA_API symbol(WS_EACH(WS_AS_PARAMETER, __VA_ARGS__)) \
    { \
        ws_cuda_call call = { .name = #label, \
                              .is_driver = WS_CUDA_IS_DRIVER, \
                              .need = WS_CUDA_NEEDS_##needs, \
                              .per_thread = (is_twin) }; \
        ws_cuda_result result = ws_cuda_begin(&call); \
\
        if (result == WS_CUDA_OK) \
            result = ws_cuda_##function(WS_EACH(WS_AS_ARGUMENT, __VA_ARGS__)); \
        return WS_CUDA_RETURN(ws_cuda_end(&call, result)); \
    }

#define WS_CUDA_ROW_NOTHING(f, name, ...) WS_CUDA_ENTRY(f, name, name, NOTHING, false, __VA_ARGS__)
#define WS_CUDA_ROW_GPU(f, name, ...) WS_CUDA_ENTRY(f, name, name, GPU, false, __VA_ARGS__)
#define WS_CUDA_ROW_CONTEXT(f, name, ...) WS_CUDA_ENTRY(f, name, name, CONTEXT, false, __VA_ARGS__)
#define WS_CUDA_ROW_NOTHING_PTSZ(f, name, ...) \
    WS_CUDA_ROW_NOTHING(f, name, __VA_ARGS__) \
    WS_CUDA_ENTRY(f, name##_ptsz, name, NOTHING, true, __VA_ARGS__)
#define WS_CUDA_ROW_PTSZ(f, name, ...) \
    WS_CUDA_ROW_CONTEXT(f, name, __VA_ARGS__) \
    WS_CUDA_ENTRY(f, name##_ptsz, name, CONTEXT, true, __VA_ARGS__)
#define WS_CUDA_ROW_PTDS(f, name, ...) \
    WS_CUDA_ROW_CONTEXT(f, name, __VA_ARGS__) \
    WS_CUDA_ENTRY(f, name##_ptds, name, CONTEXT, true, __VA_ARGS__)

#define WS_CUDA_ROW(function, name, kind, ...) WS_CUDA_ROW_##kind(function, name, __VA_ARGS__)
