/* The way into the device runtime, and each thread's last error. */
#include <stdarg.h>
#include <string.h>

#include "device/children/parts.h"

ws_belonging_key ws_thread_key(const ws_call *call, ws_belonging_kind kind)
{
    const ws_thread *thread = &call->request->thread;

    return (ws_belonging_key){ kind, thread->warp->cta->index,
                               (uint64_t)thread->warp->index * WS_WARP_SIZE + thread->lane };
}

static bool gives_own_result(ws_runtime_call_kind kind)
{
    return kind == WS_RUNTIME_GetParameterBuffer || kind == WS_RUNTIME_GetParameterBufferV2 ||
           (kind >= WS_RUNTIME_GetLastError && kind <= WS_RUNTIME_GetErrorString);
}

uint64_t ws_serve_runtime_call(ws_device_runtime *runtime, ws_service_request *request)
{
    static ws_call_function *const functions[] = {
#define X(name, ...) ws_call_##name,
        WS_RUNTIME_CALLS(X)
#undef X
    };
    ws_task *task = (ws_task *)runtime;
    ws_call call = { .request = request, .task = task, .device = task->device };
    ws_call_error error = functions[request->call.kind](&call);

    if (error) {
        ws_belonging *last = ws_need_belonging(task, ws_thread_key(&call, WS_OWN_ERROR));

        if (last)
            last->error = error;
        else
            ws_call_exhausted(&call);
    }
    return gives_own_result(request->call.kind) ? call.result : error;
}

ws_call_error ws_call_store(const ws_call *call, uint64_t value)
{
    memcpy(call->request->stored, &value, sizeof value);
    return WS_CALL_OK;
}

ws_call_error ws_call_refuse(const ws_call *call, ws_call_error error, const char *format, ...)
{
    char reason[sizeof((ws_error *)NULL)->message];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    ws_invalid(call->device, _("a call in kernel '%s' is refused: %s"),
               call->request->thread.grid->program->kernel->name, reason);
    return error;
}

ws_call_error ws_call_fail(const ws_call *call, const ws_error *error, const char *text)
{
    ws_children *children = call->device->children;

    if (!children->failure.cause) {
        children->failure = *error;
        children->failure_text = text;
    }
    call->request->has_news = true;
    return WS_CALL_BAD_FUNCTION;
}

ws_call_error ws_call_exhausted(const ws_call *call)
{
    ws_error error;

    ws_fail_no_memory(&error);
    return ws_call_fail(call, &error, NULL);
}

ws_call_error ws_call_PeekAtLastError(ws_call *call)
{
    const ws_belonging *last = ws_find_belonging(call->task, ws_thread_key(call, WS_OWN_ERROR));

    call->result = last ? last->error : WS_CALL_OK;
    return WS_CALL_OK;
}

ws_call_error ws_call_GetLastError(ws_call *call)
{
    ws_belonging *last = ws_find_belonging(call->task, ws_thread_key(call, WS_OWN_ERROR));

    if (last) {
        call->result = last->error;
        ws_drop_belonging(call->task, last);
    }
    return WS_CALL_OK;
}

/* Each text has a place of its own in the pool, and is put there when it is asked for. */
static ws_call_error give_text(ws_call *call, bool describes)
{
    static const struct {
        ws_call_error error;
        char name[40], description[72];
    } errors[] = {
#define X(NAME, number, name, description) { WS_CALL_##NAME, name, description },
        WS_CALL_ERRORS(X)
#undef X
            { WS_CALL_OK, "unrecognized error code", "unrecognized error code" },
    };
    size_t row = 0;

    _Static_assert(sizeof errors <= WS_TEXT_BYTES, "the pool has no room for the texts");
    while (row + 1 < WS_COUNT(errors) && errors[row].error != (uint32_t)ws_argument(call, 0))
        row++;

    const char *text = describes ? errors[row].description : errors[row].name;

    call->result = call->device->parameter_pool + (uint64_t)(text - (const char *)errors);
    ws_buffer_write(ws_memory_find(&call->device->memory, call->result, 1), call->result, text,
                    strlen(text) + 1);
    return WS_CALL_OK;
}

ws_call_error ws_call_GetErrorName(ws_call *call)
{
    return give_text(call, false);
}

ws_call_error ws_call_GetErrorString(ws_call *call)
{
    return give_text(call, true);
}

ws_call_error ws_call_Malloc(ws_call *call)
{
    uint64_t address = ws_serve_malloc(call->request, ws_argument(call, 1));

    return address ? ws_call_store(call, address) : WS_CALL_OUT_OF_MEMORY;
}

ws_call_error ws_call_Free(ws_call *call)
{
    ws_serve_free(call->request, ws_argument(call, 0));
    return WS_CALL_OK;
}
