/* The many ways of launching a kernel. */
#include <stdlib.h>
#include <string.h>

#include "cuda/calls/cluster.h"
#include "cuda/calls/function.h"
#include "cuda/calls/work.h"

static ws_cuda_result check_shared(const ws_cuda_launch *launch)
{
    ws_cuda_shared_room room = { 0 };

    if (launch->shared_bytes)
        WS_CUDA_TRY(ws_cuda_room_of(launch->kernel, &room));
    if (launch->shared_bytes <= room.allowed)
        return WS_CUDA_OK;
    return ws_cuda_refuse(WS_CUDA_INVALID_VALUE,
                          _("%s was not launched: it asks for %zu bytes of dynamic shared memory "
                            "but may have %zu; cudaFuncSetAttribute allows up to %zu"),
                          warpscope_kernel_name(launch->kernel), launch->shared_bytes, room.allowed,
                          room.most);
}

static ws_cuda_result result_of(const ws_cuda_launch *launch, warpscope_status status)
{
    if (status == WARPSCOPE_NO_RESOURCES && launch->attributes.is_cooperative)
        return WS_CUDA_GRID_TOO_LARGE;
    if (status == WARPSCOPE_BAD_SHAPE && ws_cuda_in_driver())
        return WS_CUDA_INVALID_VALUE;
    return ws_cuda_result_of(status);
}

ws_cuda_result ws_cuda_check_loaded(const ws_cuda_launch *launch)
{
    warpscope_kernel *kernel = NULL;

    WS_CUDA_TRY(ws_cuda_find_kernel(launch->function, &kernel));
    if (kernel != launch->kernel)
        return ws_cuda_refuse(WS_CUDA_BAD_HANDLE, _("the kernel of a node has been unloaded"));
    return WS_CUDA_OK;
}

static ws_cuda_result configure(const ws_cuda_launch *launch, warpscope_launch_config *config)
{
    *config = (warpscope_launch_config){
        .grid = launch->grid,
        .block = launch->block,
        .dynamic_shared_bytes = launch->shared_bytes,
        .flags = launch->attributes.is_cooperative ? WARPSCOPE_LAUNCH_COOPERATIVE : 0,
    };
    WS_CUDA_TRY(check_shared(launch));
    return ws_cuda_cluster_of(launch->kernel, launch->attributes.cluster, &config->cluster);
}

ws_cuda_result ws_cuda_check_launch(const ws_cuda_launch *launch)
{
    warpscope_launch_config config;

    WS_CUDA_TRY(configure(launch, &config));
    return result_of(launch, warpscope_check_configured(launch->kernel, &config));
}

ws_cuda_result ws_cuda_queue_launch(warpscope_stream *queue, int priority,
                                    const ws_cuda_launch *launch)
{
    const ws_cuda_attributes *attributes = &launch->attributes;
    warpscope_launch_config config;

    WS_CUDA_TRY(configure(launch, &config));
    if (attributes->has_priority)
        WS_CUDA_CALL(warpscope_stream_set_priority(ws_cuda_device(), queue, attributes->priority));

    warpscope_status status =
        warpscope_launch_configured(launch->kernel, queue, &config, launch->arguments);

    if (attributes->has_priority)
        warpscope_stream_set_priority(ws_cuda_device(), queue, priority);
    return result_of(launch, status);
}

/* `extra` is a list of keys and values that gives all the parameters in one block. */
static ws_cuda_result unpack(const warpscope_kernel *kernel, void *const *extra, void ***arguments)
{
    enum { BLOCK = 1, BLOCK_SIZE };
    size_t count = 0, offset = 0, size = 0;
    const size_t *block_size = NULL;
    char *block = NULL;

    for (; *extra; extra += 2) {
        WS_CUDA_NEED((uintptr_t)extra[0] <= BLOCK_SIZE);
        if ((uintptr_t)extra[0] == BLOCK)
            block = extra[1];
        else
            block_size = extra[1];
    }
    while (warpscope_kernel_parameter(kernel, count, &offset, &size) == WARPSCOPE_OK)
        count++;
    if (!count)
        return WS_CUDA_OK;
    if (!block || !block_size || *block_size < offset + size)
        return ws_cuda_refuse(WS_CUDA_INVALID_VALUE, _("%s needs %zu bytes of parameters"),
                              warpscope_kernel_name(kernel), offset + size);
    *arguments = calloc(count, sizeof **arguments);
    if (!*arguments)
        return ws_cuda_host_exhausted();
    for (size_t i = 0; warpscope_kernel_parameter(kernel, i, &offset, &size) == WARPSCOPE_OK; i++)
        (*arguments)[i] = block + offset;
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_make_launch(ws_cuda_work *work, const ws_cuda_kernel_params *params,
                                   void ***unpacked)
{
    *unpacked = NULL;
    WS_CUDA_NEED(params && !(params->arguments && params->extra));
    *work = (ws_cuda_work){ WS_CUDA_WORK_KERNEL, .launch = { .function = params->function,
                                                             .grid = params->grid,
                                                             .block = params->block,
                                                             .shared_bytes = params->shared_bytes,
                                                             .arguments = params->arguments } };
    WS_CUDA_TRY(ws_cuda_find_kernel(params->function, &work->launch.kernel));
    if (params->extra) {
        WS_CUDA_TRY(unpack(work->launch.kernel, params->extra, unpacked));
        work->launch.arguments = *unpacked;
    }
    return WS_CUDA_OK;
}

static ws_cuda_result launch(const ws_cuda_kernel_params *params, ws_cuda_stream *stream,
                             ws_cuda_attributes attributes)
{
    ws_cuda_work work;
    void **unpacked;
    ws_cuda_result result = ws_cuda_make_launch(&work, params, &unpacked);

    work.launch.attributes = attributes;
    if (result == WS_CUDA_OK)
        result = ws_cuda_submit(stream, &work);
    free(unpacked);
    return result;
}

static unsigned narrowed(size_t shared_bytes)
{
    return (unsigned)ws_min(shared_bytes, UINT32_MAX);
}

ws_cuda_result ws_cuda_launch_kernel(const void *function, warpscope_dim3 grid,
                                     warpscope_dim3 block, void **arguments, size_t shared_bytes,
                                     ws_cuda_stream *stream)
{
    return launch(
        &(ws_cuda_kernel_params){ function, grid, block, narrowed(shared_bytes), arguments, NULL },
        stream, (ws_cuda_attributes){ 0 });
}

ws_cuda_result ws_cuda_launch_cooperative(const void *function, warpscope_dim3 grid,
                                          warpscope_dim3 block, void **arguments,
                                          size_t shared_bytes, ws_cuda_stream *stream)
{
    return launch(
        &(ws_cuda_kernel_params){ function, grid, block, narrowed(shared_bytes), arguments, NULL },
        stream, (ws_cuda_attributes){ .is_cooperative = true });
}

ws_cuda_result ws_cuda_launch_by_sizes(const void *function, unsigned grid_x, unsigned grid_y,
                                       unsigned grid_z, unsigned x, unsigned y, unsigned z,
                                       unsigned shared_bytes, ws_cuda_stream *stream,
                                       void **arguments, void **extra)
{
    warpscope_dim3 grid = { grid_x, grid_y, grid_z }, block = { x, y, z };

    return launch(&(ws_cuda_kernel_params){ function, grid, block, shared_bytes, arguments, extra },
                  stream, (ws_cuda_attributes){ 0 });
}

ws_cuda_result ws_cuda_launch_cooperative_by_sizes(const void *function, unsigned grid_x,
                                                   unsigned grid_y, unsigned grid_z, unsigned x,
                                                   unsigned y, unsigned z, unsigned shared_bytes,
                                                   ws_cuda_stream *stream, void **arguments)
{
    warpscope_dim3 grid = { grid_x, grid_y, grid_z }, block = { x, y, z };

    return ws_cuda_launch_cooperative(function, grid, block, arguments, shared_bytes, stream);
}

ws_cuda_result ws_cuda_read_configuration(const ws_cuda_configuration *given, const void *function,
                                          ws_cuda_launch *launch)
{
    WS_CUDA_NEED(given && (given->attributes || !given->attribute_count));
    *launch = (ws_cuda_launch){
        .function = function,
        .grid = given->grid,
        .block = given->block,
        .shared_bytes =
            ws_cuda_in_driver() ? given->drivers_shared_bytes : narrowed(given->shared_bytes),
    };
    for (unsigned i = 0; i < given->attribute_count; i++)
        WS_CUDA_TRY(ws_cuda_write_attribute(&launch->attributes, WS_CUDA_OF_LAUNCH,
                                            given->attributes[i].id, &given->attributes[i].value));
    return ws_cuda_find_kernel(function, &launch->kernel);
}

ws_cuda_result ws_cuda_launch_configured_with_extra(const ws_cuda_configuration *given,
                                                    const void *function, void **arguments,
                                                    void **extra)
{
    ws_cuda_launch read;

    WS_CUDA_TRY(ws_cuda_read_configuration(given, function, &read));
    WS_CUDA_TRY(launch(&(ws_cuda_kernel_params){ function, read.grid, read.block, read.shared_bytes,
                                                 arguments, extra },
                       given->stream, read.attributes));
    /* CUDA lets a kernel's events come as late as its end. */
    for (unsigned i = 0; i < given->attribute_count; i++)
        if (ws_cuda_event_of(&given->attributes[i]))
            WS_CUDA_TRY(
                ws_cuda_event_record(ws_cuda_event_of(&given->attributes[i]), given->stream));
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_launch_configured(const ws_cuda_configuration *given, const void *function,
                                         void **arguments)
{
    return ws_cuda_launch_configured_with_extra(given, function, arguments, NULL);
}

/* ---- The driver's oldest way, in which the kernel keeps all but the grid ---- */

ws_cuda_result ws_cuda_set_block(const void *function, unsigned x, unsigned y, unsigned z)
{
    ws_cuda_settings *settings;

    WS_CUDA_TRY(ws_cuda_find_settings(function, &settings));
    settings->block = (warpscope_dim3){ x, y, z };
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_set_shared_bytes(const void *function, unsigned bytes)
{
    ws_cuda_settings *settings;

    WS_CUDA_TRY(ws_cuda_find_settings(function, &settings));
    settings->shared_bytes = bytes;
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_set_parameter_bytes(const void *function, unsigned bytes)
{
    ws_cuda_settings *settings;

    WS_CUDA_NEED(bytes <= WS_CUDA_MOST_PARAMETER_BYTES);
    WS_CUDA_TRY(ws_cuda_find_settings(function, &settings));
    settings->parameter_bytes = bytes;
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_set_parameter(const void *function, unsigned offset, const void *value,
                                     unsigned size)
{
    ws_cuda_settings *settings;

    WS_CUDA_NEED(value && (uint64_t)offset + size <= WS_CUDA_MOST_PARAMETER_BYTES);
    WS_CUDA_TRY(ws_cuda_find_settings(function, &settings));
    memcpy(settings->parameters + offset, value, size);
    return WS_CUDA_OK;
}

ws_cuda_result ws_cuda_set_integer_parameter(const void *function, unsigned offset, unsigned value)
{
    return ws_cuda_set_parameter(function, offset, &value, sizeof value);
}

ws_cuda_result ws_cuda_set_float_parameter(const void *function, unsigned offset, float value)
{
    return ws_cuda_set_parameter(function, offset, &value, sizeof value);
}

ws_cuda_result ws_cuda_launch_grid_async(const void *function, unsigned width, unsigned height,
                                         ws_cuda_stream *stream)
{
    ws_cuda_settings *kept;

    WS_CUDA_TRY(ws_cuda_find_settings(function, &kept));

    void *extra[] = { (void *)1, kept->parameters, (void *)2, &kept->parameter_bytes, NULL };

    return ws_cuda_launch_by_sizes(function, width, height, 1, kept->block.x, kept->block.y,
                                   kept->block.z, kept->shared_bytes, stream, NULL, extra);
}

ws_cuda_result ws_cuda_launch_grid(const void *function, unsigned width, unsigned height)
{
    return ws_cuda_launch_grid_async(function, width, height, NULL);
}

ws_cuda_result ws_cuda_launch_one_cta(const void *function)
{
    return ws_cuda_launch_grid(function, 1, 1);
}
