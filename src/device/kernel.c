/* Kernels: lowering at first use, their properties, and launches. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/exec/cluster.h"
#include "core/exec/occupancy.h"
#include "device/children/children.h"
#include "device/keep.h"
#include "device/running.h"

/* Cooperative groups keep the word of their grid barrier in it. */
enum { WORKSPACE_BYTES = 8 };

void ws_unprepare_kernels(warpscope_module *module)
{
    for (uint32_t i = 0; i < module->ptx->functions.count; i++) {
        warpscope_kernel *kernel = &module->kernels[i];

        ws_kernel_free(kernel->bound);
        ws_program_free(kernel->program);
        kernel->bound = NULL;
        kernel->program = NULL;
    }
}

bool ws_prepare_kernel(warpscope_kernel *kernel, ws_error *error)
{
    const warpscope_device *device = kernel->module->device;
    int level = device->options.vector_level;

    if (kernel->bound)
        return true;
    kernel->module->ptx->stack_limit = device->limits.stack;

    ws_program *program = ws_lower(kernel->module->ptx, kernel->function, &device->gpu, error);

    if (!program)
        return false;
    if (ws_keep_listing(device, program, error))
        kernel->bound = ws_kernel_create(
            program, &device->gpu,
            level == WS_BEST_VECTOR_LEVEL ? ws_best_level() : (ws_level)level, error);
    if (!kernel->bound) {
        ws_program_free(program);
        return false;
    }
    if (device->options.check_races)
        ws_kernel_check_races(kernel->bound);
    kernel->program = program;
    return true;
}

static warpscope_status prepare(warpscope_kernel *kernel)
{
    ws_error error;

    if (ws_prepare_kernel(kernel, &error))
        return WARPSCOPE_OK;
    return ws_problem(kernel->module->device, &error, kernel->module->ptx->text);
}

warpscope_status warpscope_kernel_set_registers(warpscope_kernel *kernel, unsigned registers)
{
    WS_ENTER(kernel->module->device);
    /* The compiler never saw PTX that was edited. */
    if (!ws_is_substitute(kernel->module->device, kernel->module->ptx->name))
        kernel->given_registers = registers;
    return WARPSCOPE_OK;
}

const char *warpscope_kernel_name(const warpscope_kernel *kernel)
{
    return kernel->function->name;
}

warpscope_status warpscope_kernel_parameter(const warpscope_kernel *kernel, size_t index,
                                            size_t *offset, size_t *size)
{
    if (index >= kernel->function->params.count)
        return WARPSCOPE_NOT_FOUND;
    *offset = kernel->function->params.items[index]->offset;
    *size = kernel->function->params.items[index]->size;
    return WARPSCOPE_OK;
}

warpscope_status warpscope_kernel_attachment(warpscope_kernel *kernel, size_t size, void **bytes)
{
    WS_HOLD(kernel->module->device);
    if (!kernel->attachment)
        kernel->attachment = calloc(1, size);
    *bytes = kernel->attachment;
    return *bytes ? WARPSCOPE_OK : ws_host_exhausted(kernel->module->device);
}

/* Under a lower limit than the compiler knew of, its count says nothing: lowering spills. */
static bool uses_given_registers(const warpscope_kernel *kernel)
{
    return kernel->given_registers &&
           kernel->given_registers <= kernel->module->device->gpu.sm_thread_registers;
}

static uint32_t registers_of(const warpscope_kernel *kernel)
{
    return uses_given_registers(kernel) ? kernel->given_registers : kernel->program->registers;
}

uint32_t ws_resident_ctas(const warpscope_kernel *kernel, uint32_t threads,
                          uint64_t dynamic_shared_bytes)
{
    const ws_launch launch = { .kernel = kernel->bound,
                               .dynamic_shared_bytes = ws_min(dynamic_shared_bytes, UINT32_MAX) };

    if (threads > WS_MAX_CTA_THREADS)
        return 0;
    return ws_occupancy_of(&kernel->module->device->gpu, threads, registers_of(kernel),
                           ws_launch_shared_bytes(&launch))
        .ctas_per_sm;
}

uint64_t ws_most_threads(const warpscope_kernel *kernel)
{
    uint64_t declared = ws_max(ws_volume(kernel->function->max_threads),
                               ws_volume(kernel->function->required_threads));
    uint32_t threads = WS_MAX_CTA_THREADS;

    while (threads && !ws_resident_ctas(kernel, threads, 0))
        threads -= WS_WARP_SIZE;
    return declared ? ws_min(declared, threads) : threads;
}

warpscope_status warpscope_kernel_get(warpscope_kernel *kernel, warpscope_kernel_property property,
                                      uint64_t *value)
{
    WS_ENTER(kernel->module->device);
    WS_TRY(prepare(kernel));
    switch (property) {
    case WARPSCOPE_KERNEL_REGISTERS:
        *value = registers_of(kernel);
        return WARPSCOPE_OK;
    case WARPSCOPE_KERNEL_LOCAL_BYTES:
        *value = kernel->program->local_bytes;
        return WARPSCOPE_OK;
    case WARPSCOPE_KERNEL_SHARED_BYTES:
        *value = kernel->program->static_shared_bytes;
        return WARPSCOPE_OK;
    case WARPSCOPE_KERNEL_CONSTANT_BYTES:
        *value = ws_constant_bytes(kernel->module);
        return WARPSCOPE_OK;
    case WARPSCOPE_KERNEL_MAX_THREADS:
        *value = ws_most_threads(kernel);
        return WARPSCOPE_OK;
    case WARPSCOPE_KERNEL_TARGET:
        *value = kernel->module->ptx->target;
        return WARPSCOPE_OK;
    case WARPSCOPE_KERNEL_CLUSTER_X:
        *value = kernel->function->required_cluster.x;
        return WARPSCOPE_OK;
    case WARPSCOPE_KERNEL_CLUSTER_Y:
        *value = kernel->function->required_cluster.y;
        return WARPSCOPE_OK;
    case WARPSCOPE_KERNEL_CLUSTER_Z:
        *value = kernel->function->required_cluster.z;
        return WARPSCOPE_OK;
    case WARPSCOPE_KERNEL_NEEDS_CLUSTER:
        *value = kernel->function->needs_cluster;
        return WARPSCOPE_OK;
    case WARPSCOPE_KERNEL_MAX_CLUSTER_CTAS:
        *value = ws_most_cluster_ctas(kernel->bound);
        return WARPSCOPE_OK;
    }
    return WARPSCOPE_NOT_FOUND;
}

warpscope_status warpscope_kernel_occupancy(warpscope_kernel *kernel, unsigned threads,
                                            size_t dynamic_shared_bytes, unsigned *ctas)
{
    WS_ENTER(kernel->module->device);
    if (!threads)
        return ws_invalid(kernel->module->device, _("a CTA needs at least one thread"));
    WS_TRY(prepare(kernel));
    *ctas = ws_resident_ctas(kernel, threads, dynamic_shared_bytes);
    return WARPSCOPE_OK;
}

static ws_dim3 dim3_of(warpscope_dim3 size)
{
    return (ws_dim3){ size.x, size.y, size.z };
}

warpscope_status warpscope_kernel_clusters(warpscope_kernel *kernel, unsigned threads,
                                           size_t dynamic_shared_bytes, warpscope_dim3 cluster,
                                           unsigned *clusters)
{
    warpscope_device *device = kernel->module->device;
    unsigned ctas_per_sm = 0;
    ws_error error;

    WS_TRY(warpscope_kernel_occupancy(kernel, threads, dynamic_shared_bytes, &ctas_per_sm));
    WS_ENTER(device);
    WS_TRY(prepare(kernel));

    const ws_launch launch = { .kernel = kernel->bound, .cluster = dim3_of(cluster) };

    if (!ws_launch_check_cluster_size(&launch, &error))
        return ws_refusal(device, &error);
    *clusters =
        ws_resident_clusters(&device->gpu, ctas_per_sm, ws_volume(ws_launch_cluster(&launch)));
    return WARPSCOPE_OK;
}

static bool open_heap(warpscope_device *device, ws_error *error)
{
    return ws_heap_open(&device->heap, &device->memory, device->limits.heap, error) &&
           (!device->options.check_races ||
            ws_memory_follow_writes(&device->memory, device->heap.address, error));
}

bool ws_make_launch(warpscope_kernel *kernel, ws_dim3 grid, ws_dim3 block, ws_dim3 cluster,
                    uint64_t dynamic_shared_bytes, ws_command *command, ws_error *error)
{
    warpscope_device *device = kernel->module->device;

    *command = (ws_command){ .run = ws_start_launch, .text = kernel->module->ptx->text };
    command->module = kernel->module;
    command->program = kernel->program;
    command->registers_given = uses_given_registers(kernel);
    command->launch = (ws_launch){
        .kernel = kernel->bound,
        .grid = grid,
        .block = block,
        .cluster = cluster,
        .dynamic_shared_bytes = (uint32_t)ws_min(dynamic_shared_bytes, UINT32_MAX),
        .registers = registers_of(kernel),
        .heap = &device->heap,
        .checks = device->checks,
    };
    if (ws_kernel_uses_heap(kernel->bound) && !device->heap.address && !open_heap(device, error))
        return false;
    if (ws_kernel_calls_runtime(kernel->bound) && !ws_open_parameter_pool(device, error))
        return false;
    return ws_launch_check(&command->launch, &command->occupancy, error);
}

uint8_t *ws_new_params(const ws_function *kernel)
{
    /* Lowered code reads whole words. */
    return calloc(kernel->param_bytes + sizeof(uint32_t), 1);
}

static warpscope_status pack_arguments(const warpscope_kernel *kernel, void *const *arguments,
                                       ws_command *command)
{
    const ws_function *function = kernel->function;
    warpscope_device *device = kernel->module->device;
    uint8_t *params = ws_new_params(function);

    if (!params)
        return ws_host_exhausted(device);
    for (uint32_t i = 0; i < function->params.count; i++) {
        const ws_variable *param = function->params.items[i];

        if (!arguments || !arguments[i]) {
            free(params);
            return ws_invalid(device, _("the launch of %s has no value for parameter %u"),
                              function->name, i + 1);
        }
        memcpy(params + param->offset, arguments[i], param->size);
    }
    command->launch.params = command->owned = params;
    return WARPSCOPE_OK;
}

bool ws_check_cooperative(const warpscope_device *device, const ws_command *command,
                          ws_error *error)
{
    uint64_t size = ws_volume(ws_launch_cluster(&command->launch));
    uint64_t room = size * ws_resident_clusters(&device->gpu, command->occupancy.ctas_per_sm, size);

    if (ws_volume(command->launch.grid) > room)
        return ws_fail_as(
            error, WS_CAUSE_NO_RESOURCES, WS_NOWHERE,
            _("a cooperative launch of kernel '%s' can have at most %" PRIu64 " CTAs"),
            command->program->kernel->name, room);
    return true;
}

static bool make_cooperative(warpscope_device *device, ws_command *command, ws_error *error)
{
    if (!ws_check_cooperative(device, command, error))
        return false;
    if (!device->workspace)
        device->workspace = ws_memory_allocate(&device->memory, WS_BUFFER_GLOBAL, WORKSPACE_BYTES,
                                               "grid barrier", error);
    command->launch.workspace = device->workspace;
    return device->workspace != 0;
}

static warpscope_status plan_launch(warpscope_kernel *kernel, const warpscope_launch_config *config,
                                    ws_command *command)
{
    warpscope_device *device = kernel->module->device;
    ws_error error;

    if (config->flags & ~WARPSCOPE_LAUNCH_COOPERATIVE)
        return ws_invalid(device, _("the launch of %s has an unknown flag"),
                          kernel->function->name);
    WS_TRY(prepare(kernel));
    if (!ws_make_launch(kernel, dim3_of(config->grid), dim3_of(config->block),
                        dim3_of(config->cluster), config->dynamic_shared_bytes, command, &error) ||
        (config->flags & WARPSCOPE_LAUNCH_COOPERATIVE &&
         !make_cooperative(device, command, &error)))
        return ws_refusal(device, &error);
    return WARPSCOPE_OK;
}

warpscope_status warpscope_check_configured(warpscope_kernel *kernel,
                                            const warpscope_launch_config *config)
{
    ws_command command;

    WS_ENTER(kernel->module->device);
    return plan_launch(kernel, config, &command);
}

warpscope_status warpscope_launch_configured(warpscope_kernel *kernel, warpscope_stream *stream,
                                             const warpscope_launch_config *config,
                                             void *const *arguments)
{
    warpscope_device *device = kernel->module->device;
    ws_command command;

    WS_ENTER(device);
    WS_TRY(plan_launch(kernel, config, &command));
    WS_TRY(pack_arguments(kernel, arguments, &command));
    return ws_submit(device, stream, &command);
}

static warpscope_launch_config plain_config(warpscope_dim3 grid, warpscope_dim3 block,
                                            size_t dynamic_shared_bytes, bool is_cooperative)
{
    return (warpscope_launch_config){ grid, block, .dynamic_shared_bytes = dynamic_shared_bytes,
                                      .flags = is_cooperative ? WARPSCOPE_LAUNCH_COOPERATIVE : 0 };
}

warpscope_status warpscope_check_launch(warpscope_kernel *kernel, warpscope_dim3 grid,
                                        warpscope_dim3 block, size_t dynamic_shared_bytes,
                                        int is_cooperative)
{
    warpscope_launch_config config =
        plain_config(grid, block, dynamic_shared_bytes, is_cooperative);

    return warpscope_check_configured(kernel, &config);
}

warpscope_status warpscope_launch(warpscope_kernel *kernel, warpscope_stream *stream,
                                  warpscope_dim3 grid, warpscope_dim3 block,
                                  size_t dynamic_shared_bytes, void *const *arguments)
{
    warpscope_launch_config config = plain_config(grid, block, dynamic_shared_bytes, false);

    return warpscope_launch_configured(kernel, stream, &config, arguments);
}

warpscope_status warpscope_launch_cooperative(warpscope_kernel *kernel, warpscope_stream *stream,
                                              warpscope_dim3 grid, warpscope_dim3 block,
                                              size_t dynamic_shared_bytes, void *const *arguments)
{
    warpscope_launch_config config = plain_config(grid, block, dynamic_shared_bytes, true);

    return warpscope_launch_configured(kernel, stream, &config, arguments);
}
