/* A kernel asks for a block of parameters, fills it, and launches with it. */
#include "device/children/parts.h"

ws_call_error ws_call_prepare(const ws_call *call, warpscope_kernel *kernel)
{
    ws_error error;

    return ws_prepare_kernel(kernel, &error)
               ? WS_CALL_OK
               : ws_call_fail(call, &error, kernel->module->ptx->text);
}

ws_call_error ws_call_kernel(const ws_call *call, uint64_t function, warpscope_kernel *kernel)
{
    warpscope_module *module = call->task->command->module;
    uint64_t number = function - WS_FUNCTION_BASE;

    if (number >= module->ptx->functions.count || !module->kernels[number].function->is_kernel) {
        ws_call_refuse(call, WS_CALL_BAD_FUNCTION, _("the address is of no kernel in its module"));
        return WS_CALL_BAD_FUNCTION;
    }
    WS_CALL_TRY(ws_call_prepare(call, &module->kernels[number]));
    *kernel = module->kernels[number];
    kernel->given_registers = 0;
    return WS_CALL_OK;
}

ws_call_error ws_launch_child(const ws_call *call, warpscope_kernel *kernel,
                              const ws_child_shape *shape, const void *params, uint64_t stream)
{
    const ws_command *parent = call->task->command;
    ws_command command;
    ws_error error;

    if (!ws_make_launch(kernel, shape->grid, shape->block, (ws_dim3){ 0 }, shape->shared_bytes,
                        &command, &error))
        return ws_call_refuse(call,
                              error.cause == WS_CAUSE_BAD_SHAPE     ? WS_CALL_BAD_SHAPE
                              : error.cause == WS_CAUSE_BAD_CLUSTER ? WS_CALL_BAD_CLUSTER
                                                                    : WS_CALL_NO_RESOURCES,
                              "%s", error.message);
    command.parent = parent->launch.number + 1;
    command.launch_order = parent->launch_order;
    command.stream = parent->stream;
    command.priority = parent->priority;
    return ws_submit_child(call, &command, params, stream);
}

static ws_dim3 dim3_at(const ws_call *call, unsigned unit)
{
    uint64_t first = ws_argument(call, unit);

    return (ws_dim3){ (uint32_t)first, first >> 32, (uint32_t)ws_argument(call, unit + 1) };
}

/* The function is the first argument; the grid, the block and the shared bytes follow `unit`. */
static ws_child_shape shape_at(const ws_call *call, unsigned unit)
{
    return (ws_child_shape){ ws_argument(call, 0), dim3_at(call, unit), dim3_at(call, unit + 2),
                             (uint32_t)ws_argument(call, unit + 4) };
}

static ws_call_error give_block(ws_call *call, uint64_t bytes, ws_child_shape shape)
{
    ws_belonging *parameters = ws_add_parameters(call->task, bytes);

    if (!parameters)
        return ws_call_refuse(call, WS_CALL_TOO_MANY,
                              _("there is no room for the parameters of another child launch"));
    parameters->shape = shape;
    call->result = parameters->block->address;
    return WS_CALL_OK;
}

/* Every block is aligned to 64 bytes, as on a card. */
ws_call_error ws_call_GetParameterBuffer(ws_call *call)
{
    return give_block(call, ws_argument(call, 1), (ws_child_shape){ 0 });
}

ws_call_error ws_call_GetParameterBufferV2(ws_call *call)
{
    ws_child_shape shape = shape_at(call, 1);
    warpscope_kernel kernel;

    WS_CALL_TRY(ws_call_kernel(call, shape.function, &kernel));
    return give_block(call, kernel.function->param_bytes, shape);
}

static ws_call_error launch_from(const ws_call *call, const ws_belonging *parameters,
                                 const ws_child_shape *shape, uint64_t stream)
{
    const uint8_t *bytes = NULL;
    warpscope_kernel kernel;

    WS_CALL_TRY(ws_call_kernel(call, shape->function, &kernel));
    if (kernel.function->param_bytes > (parameters ? ws_block_bytes(parameters->block) : 0))
        return ws_call_refuse(call, WS_CALL_INVALID_VALUE,
                              _("kernel '%s' needs %u bytes from cudaGetParameterBuffer"),
                              kernel.function->name, kernel.function->param_bytes);
    if (parameters) {
        uint64_t address = parameters->block->address;
        const ws_buffer *pool = ws_memory_find(&call->device->memory, address, 1);

        bytes = pool->bytes + (address - pool->address);
    }
    return ws_launch_child(call, &kernel, shape, bytes, stream);
}

/* With a null `shape` it takes the one that came with the block. */
static ws_call_error launch(const ws_call *call, uint64_t block, const ws_child_shape *shape,
                            uint64_t stream)
{
    ws_belonging *parameters =
        ws_find_belonging(call->task, (ws_belonging_key){ WS_OWN_PARAMETERS, block, 0 });

    if (!parameters && !shape)
        return ws_call_refuse(call, WS_CALL_INVALID_VALUE,
                              _("the parameters are not from cudaGetParameterBufferV2"));

    ws_call_error error = launch_from(call, parameters, shape ? shape : &parameters->shape, stream);

    if (parameters)
        ws_drop_belonging(call->task, parameters);
    return error;
}

ws_call_error ws_call_LaunchDevice(ws_call *call)
{
    ws_child_shape shape = shape_at(call, 2);

    return launch(call, ws_argument(call, 1), &shape, ws_argument(call, 7));
}

ws_call_error ws_call_LaunchDeviceV2(ws_call *call)
{
    return launch(call, ws_argument(call, 0), NULL, ws_argument(call, 1));
}
