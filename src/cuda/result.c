#include "cuda/result.h"

#include <stdarg.h>
#include <stdio.h>

const ws_cuda_result_info *ws_cuda_describe(ws_cuda_result result)
{
#define ROW(NAME, number, ...) { WS_CUDA_##NAME, __VA_ARGS__ },
    static const ws_cuda_result_info results[] = { WS_CUDA_RESULTS(ROW) };

    for (size_t i = 0; i < WS_COUNT(results); i++)
        if (results[i].result == result)
            return &results[i];
    return NULL;
}

ws_cuda_result ws_cuda_result_of(warpscope_status status)
{
    switch (status) {
    case WARPSCOPE_OK:
        return WS_CUDA_OK;
    case WARPSCOPE_NOT_READY:
        return WS_CUDA_NOT_READY;
    case WARPSCOPE_NOT_FOUND:
        return WS_CUDA_NOT_FOUND;
    case WARPSCOPE_INVALID_VALUE:
        return WS_CUDA_INVALID_VALUE;
    case WARPSCOPE_OUT_OF_MEMORY:
    case WARPSCOPE_HOST_FAILURE:
        return WS_CUDA_OUT_OF_MEMORY;
    case WARPSCOPE_BAD_SHAPE:
        return WS_CUDA_BAD_SHAPE;
    case WARPSCOPE_NO_RESOURCES:
        return WS_CUDA_NO_RESOURCES;
    case WARPSCOPE_BAD_CLUSTER:
        return WS_CUDA_BAD_CLUSTER;
    case WARPSCOPE_BAD_INPUT:
        return WS_CUDA_BAD_PTX;
    case WARPSCOPE_UNSUPPORTED:
        return WS_CUDA_UNSUPPORTED;
    case WARPSCOPE_BAD_ADDRESS:
        return WS_CUDA_BAD_ADDRESS;
    case WARPSCOPE_MISALIGNED:
        return WS_CUDA_MISALIGNED;
    case WARPSCOPE_TRAP:
        return WS_CUDA_LAUNCH_FAILED;
    case WARPSCOPE_ASSERTION:
        return WS_CUDA_ASSERTION;
    case WARPSCOPE_DEADLOCK:
    case WARPSCOPE_LIMIT:
    case WARPSCOPE_STOPPED:
        return WS_CUDA_TIMEOUT;
    default:
        return WS_CUDA_UNKNOWN;
    }
}

warpscope_device *ws_cuda_device(void)
{
    warpscope_device *device;

    warpscope_default_device(&device);
    return device;
}

ws_cuda_result ws_cuda_refuse(ws_cuda_result result, const char *format, ...)
{
    char message[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    warpscope_report(ws_cuda_device(), WARPSCOPE_INVALID_VALUE, "%s", message);
    return result;
}

void ws_cuda_invalid_argument(const char *call)
{
    ws_cuda_refuse(WS_CUDA_INVALID_VALUE, _("%s was given an invalid argument"), call);
}

ws_cuda_result ws_cuda_unsupported(const char *what)
{
    warpscope_device *device = ws_cuda_device();

    warpscope_report(device, WARPSCOPE_UNSUPPORTED, _("%s is not supported"), what);
    return WS_CUDA_UNSUPPORTED;
}

ws_cuda_result ws_cuda_host_exhausted(void)
{
    warpscope_report(ws_cuda_device(), WARPSCOPE_HOST_FAILURE, _("the host is out of memory"));
    return WS_CUDA_OUT_OF_MEMORY;
}
