/* How errors reach the caller, as a status and a message, and the user, through the monitor. */
#include <stdarg.h>
#include <stdio.h>

#include "device/device.h"

static const struct {
    warpscope_status status;
    ws_cause cause;
} problems[] = {
    { WARPSCOPE_BAD_INPUT, WS_CAUSE_BAD_INPUT },
    { WARPSCOPE_UNSUPPORTED, WS_CAUSE_UNSUPPORTED },
    { WARPSCOPE_HOST_FAILURE, WS_CAUSE_NO_MEMORY },
    { WARPSCOPE_MISMATCH, WS_CAUSE_MISMATCH },
    { WARPSCOPE_BAD_ADDRESS, WS_CAUSE_BAD_ADDRESS },
    { WARPSCOPE_MISALIGNED, WS_CAUSE_MISALIGNED },
    { WARPSCOPE_TRAP, WS_CAUSE_TRAP },
    { WARPSCOPE_ASSERTION, WS_CAUSE_ASSERTION },
    { WARPSCOPE_DEADLOCK, WS_CAUSE_DEADLOCK },
    { WARPSCOPE_LIMIT, WS_CAUSE_LIMIT },
    { WARPSCOPE_STOPPED, WS_CAUSE_STOPPED },
};

static _Thread_local char last_message[sizeof(ws_error)];

const char *warpscope_last_message(void)
{
    return last_message;
}

warpscope_status ws_recall(const ws_error *error)
{
    ws_error_format(error, last_message, sizeof last_message);
    for (size_t i = 0; i < WS_COUNT(problems); i++)
        if (problems[i].cause == error->cause)
            return problems[i].status;
    return WARPSCOPE_BAD_INPUT;
}

warpscope_status ws_problem(warpscope_device *device, const ws_error *error, const char *text)
{
    ws_monitor_problem(device ? device->monitor : NULL, error, text);
    return ws_recall(error);
}

warpscope_status ws_refusal(warpscope_device *device, const ws_error *error)
{
    ws_recall(error);
    ws_monitor_note(device ? device->monitor : NULL, last_message);
    switch (error->cause) {
    case WS_CAUSE_NO_MEMORY:
        return WARPSCOPE_OUT_OF_MEMORY;
    case WS_CAUSE_BAD_SHAPE:
        return WARPSCOPE_BAD_SHAPE;
    case WS_CAUSE_BAD_CLUSTER:
        return WARPSCOPE_BAD_CLUSTER;
    case WS_CAUSE_NO_RESOURCES:
        return WARPSCOPE_NO_RESOURCES;
    default:
        return WARPSCOPE_INVALID_VALUE;
    }
}

warpscope_status ws_invalid(warpscope_device *device, const char *format, ...)
{
    ws_error error = { 0 };
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    return ws_refusal(device, &error);
}

warpscope_status ws_host_exhausted(warpscope_device *device)
{
    ws_error error;

    ws_fail_no_memory(&error);
    return ws_problem(device, &error, NULL);
}

warpscope_status warpscope_report(warpscope_device *device, warpscope_status status,
                                  const char *format, ...)
{
    ws_error error = { 0 };
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < WS_COUNT(problems); i++)
        if (problems[i].status == status)
            error.cause = problems[i].cause;

    if (!ws_device_try_lock(device))
        device = NULL;
    if (error.cause)
        ws_problem(device, &error, NULL);
    else
        ws_refusal(device, &error);
    if (device)
        ws_device_unlock(&device);
    return status;
}
