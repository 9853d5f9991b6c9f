/* CUDA's result codes. The runtime and the driver agree on the numbers of those that both have. */
#pragma once

#include "core/base/i18n.h"
#include "core/base/util.h"
#include "device/warpscope.h"

/* X(NAME, number, the runtime's name, the driver's, description). Programs compare and parse the
 * descriptions, so they are not translated. */
#define WS_CUDA_RESULTS(X) \
    X(OK, 0, "cudaSuccess", "CUDA_SUCCESS", "no error") \
    X(INVALID_VALUE, 1, "cudaErrorInvalidValue", "CUDA_ERROR_INVALID_VALUE", "invalid argument") \
    X(OUT_OF_MEMORY, 2, "cudaErrorMemoryAllocation", "CUDA_ERROR_OUT_OF_MEMORY", "out of memory") \
    X(NO_START, 3, "cudaErrorInitializationError", "CUDA_ERROR_NOT_INITIALIZED", \
      "initialization error") \
    X(BAD_SHAPE, 9, "cudaErrorInvalidConfiguration", NULL, "invalid configuration argument") \
    X(BAD_PITCH, 12, "cudaErrorInvalidPitchValue", NULL, "invalid pitch argument") \
    X(BAD_SYMBOL, 13, "cudaErrorInvalidSymbol", NULL, "invalid device symbol") \
    X(BAD_CHANNELS, 20, "cudaErrorInvalidChannelDescriptor", NULL, "invalid channel descriptor") \
    X(BAD_DIRECTION, 21, "cudaErrorInvalidMemcpyDirection", NULL, \
      "invalid copy direction for memcpy") \
    X(BAD_FILTER, 26, "cudaErrorInvalidFilterSetting", NULL, \
      "linear filtering not supported for non-float type") \
    X(BAD_NORM, 27, "cudaErrorInvalidNormSetting", NULL, \
      "read as normalized float not supported for data type") \
    X(NO_CONFIGURATION, 52, "cudaErrorMissingConfiguration", NULL, \
      "__global__ function call is not configured") \
    X(BAD_FUNCTION, 98, "cudaErrorInvalidDeviceFunction", NULL, "invalid device function") \
    X(NO_DEVICE, 100, "cudaErrorNoDevice", "CUDA_ERROR_NO_DEVICE", \
      "no CUDA-capable device is detected") \
    X(BAD_DEVICE, 101, "cudaErrorInvalidDevice", "CUDA_ERROR_INVALID_DEVICE", \
      "invalid device ordinal") \
    X(BAD_IMAGE, 200, "cudaErrorInvalidKernelImage", "CUDA_ERROR_INVALID_IMAGE", \
      "device kernel image is invalid") \
    X(BAD_CONTEXT, 201, "cudaErrorDeviceUninitialized", "CUDA_ERROR_INVALID_CONTEXT", \
      "invalid device context") \
    X(NO_PTX, 209, "cudaErrorNoKernelImageForDevice", "CUDA_ERROR_NO_BINARY_FOR_GPU", \
      "no kernel image is available for execution on the device") \
    X(BAD_LIMIT, 215, "cudaErrorUnsupportedLimit", "CUDA_ERROR_UNSUPPORTED_LIMIT", \
      "limit is not supported on this architecture") \
    X(NO_PEER, 217, "cudaErrorPeerAccessUnsupported", "CUDA_ERROR_PEER_ACCESS_UNSUPPORTED", \
      "peer access is not supported between these two devices") \
    X(BAD_PTX, 218, "cudaErrorInvalidPtx", "CUDA_ERROR_INVALID_PTX", \
      "a PTX JIT compilation failed") \
    X(NO_FILE, 301, "cudaErrorFileNotFound", "CUDA_ERROR_FILE_NOT_FOUND", "file not found") \
    X(SYSTEM_FAILED, 304, "cudaErrorOperatingSystem", "CUDA_ERROR_OPERATING_SYSTEM", \
      "OS call failed or operation not supported on this OS") \
    X(BAD_HANDLE, 400, "cudaErrorInvalidResourceHandle", "CUDA_ERROR_INVALID_HANDLE", \
      "invalid resource handle") \
    X(BAD_STATE, 401, "cudaErrorIllegalState", "CUDA_ERROR_ILLEGAL_STATE", \
      "the operation cannot be performed in the present state") \
    X(NOT_FOUND, 500, "cudaErrorSymbolNotFound", "CUDA_ERROR_NOT_FOUND", "named symbol not found") \
    X(NOT_READY, 600, "cudaErrorNotReady", "CUDA_ERROR_NOT_READY", "device not ready") \
    X(BAD_ADDRESS, 700, "cudaErrorIllegalAddress", "CUDA_ERROR_ILLEGAL_ADDRESS", \
      "an illegal memory access was encountered") \
    X(NO_RESOURCES, 701, "cudaErrorLaunchOutOfResources", "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", \
      "too many resources requested for launch") \
    X(TIMEOUT, 702, "cudaErrorLaunchTimeout", "CUDA_ERROR_LAUNCH_TIMEOUT", \
      "the launch timed out and was terminated") \
    X(PEER_NOT_ENABLED, 705, "cudaErrorPeerAccessNotEnabled", \
      "CUDA_ERROR_PEER_ACCESS_NOT_ENABLED", "peer access has not been enabled") \
    X(CONTEXT_DESTROYED, 709, "cudaErrorContextIsDestroyed", "CUDA_ERROR_CONTEXT_IS_DESTROYED", \
      "context is destroyed") \
    X(ASSERTION, 710, "cudaErrorAssert", "CUDA_ERROR_ASSERT", "device-side assert triggered") \
    X(REGISTERED, 712, "cudaErrorHostMemoryAlreadyRegistered", \
      "CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED", \
      "part or all of the requested memory range is already mapped") \
    X(NOT_REGISTERED, 713, "cudaErrorHostMemoryNotRegistered", \
      "CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED", \
      "pointer does not correspond to a registered memory region") \
    X(MISALIGNED, 716, "cudaErrorMisalignedAddress", "CUDA_ERROR_MISALIGNED_ADDRESS", \
      "misaligned address") \
    X(LAUNCH_FAILED, 719, "cudaErrorLaunchFailure", "CUDA_ERROR_LAUNCH_FAILED", \
      "unspecified launch failure") \
    X(GRID_TOO_LARGE, 720, "cudaErrorCooperativeLaunchTooLarge", \
      "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE", "too many blocks in cooperative launch") \
    X(NOT_PERMITTED, 800, "cudaErrorNotPermitted", "CUDA_ERROR_NOT_PERMITTED", \
      "operation not permitted") \
    X(UNSUPPORTED, 801, "cudaErrorNotSupported", "CUDA_ERROR_NOT_SUPPORTED", \
      "operation not supported") \
    X(NOT_CAPTURABLE, 900, "cudaErrorStreamCaptureUnsupported", \
      "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED", "operation not permitted when stream is capturing") \
    X(CAPTURE_SPOILED, 901, "cudaErrorStreamCaptureInvalidated", \
      "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED", \
      "operation failed due to a previous error during capture") \
    X(CAPTURES_MERGED, 902, "cudaErrorStreamCaptureMerge", "CUDA_ERROR_STREAM_CAPTURE_MERGE", \
      "operation would result in a merge of separate capture sequences") \
    X(CAPTURE_UNMATCHED, 903, "cudaErrorStreamCaptureUnmatched", \
      "CUDA_ERROR_STREAM_CAPTURE_UNMATCHED", \
      "capture was not ended in the same stream as it began") \
    X(CAPTURE_UNJOINED, 904, "cudaErrorStreamCaptureUnjoined", \
      "CUDA_ERROR_STREAM_CAPTURE_UNJOINED", "capturing stream has unjoined work") \
    X(CAPTURE_ISOLATED, 905, "cudaErrorStreamCaptureIsolation", \
      "CUDA_ERROR_STREAM_CAPTURE_ISOLATION", \
      "dependency created on uncaptured work in another stream") \
    X(CAPTURE_IMPLICIT, 906, "cudaErrorStreamCaptureImplicit", \
      "CUDA_ERROR_STREAM_CAPTURE_IMPLICIT", \
      "operation would make the legacy stream depend on a capturing blocking stream") \
    X(CAPTURED_EVENT, 907, "cudaErrorCapturedEvent", "CUDA_ERROR_CAPTURED_EVENT", \
      "operation not permitted on an event last recorded in a capturing stream") \
    X(CAPTURE_WRONG_THREAD, 908, "cudaErrorStreamCaptureWrongThread", \
      "CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD", \
      "attempt to terminate a thread-local capture sequence from another thread") \
    X(UPDATE_FAILED, 910, "cudaErrorGraphExecUpdateFailure", \
      "CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE", \
      "the graph update was not performed because it included changes which violated constraints " \
      "specific to instantiated graph update") \
    X(BAD_CLUSTER, 912, "cudaErrorInvalidClusterSize", "CUDA_ERROR_INVALID_CLUSTER_SIZE", \
      "a kernel launch error has occurred due to cluster misconfiguration") \
    X(UNKNOWN, 999, "cudaErrorUnknown", "CUDA_ERROR_UNKNOWN", "unknown error")

typedef enum {
#define X(NAME, number, ...) WS_CUDA_##NAME = (number),
    WS_CUDA_RESULTS(X)
#undef X
} ws_cuda_result;

typedef struct {
    ws_cuda_result result;
    const char *runtime_name, *driver_name, *description;
} ws_cuda_result_info;

/* Null for a code that these libraries never give. */
const ws_cuda_result_info *ws_cuda_describe(ws_cuda_result result);
ws_cuda_result ws_cuda_result_of(warpscope_status status);

/* Each tells the user and gives the result: of a call that was refused, and of one that we lack. */
ws_cuda_result ws_cuda_refuse(ws_cuda_result result, const char *format, ...) WS_PRINTF(2, 3);
ws_cuda_result ws_cuda_unsupported(const char *what);
ws_cuda_result ws_cuda_host_exhausted(void);
void ws_cuda_invalid_argument(const char *call);

/* Null if the default device cannot be made, which it has reported. */
warpscope_device *ws_cuda_device(void);
