/* Reads one launch of a launch file: its kernel, its shape and its arguments. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/nearest.h"
#include "core/base/plain_name.h"
#include "core/ptx/ptx.h"
#include "device/launch/opencl.h"

enum { MAX_REPEAT = 1000000000, MOST_LISTED = 8 };

/* Whether it is a kernel and, unless `plain` is null, has that plain name. */
static bool is_kernel_named(const ws_function *function, const char *plain)
{
    return function->is_kernel && function->defined &&
           (!plain || !strcmp(ws_plain_name_of(function->name).text, plain));
}

static bool list_kernels(const ws_module *ptx, const char *plain, ws_error *error)
{
    unsigned listed = 0;

    for (uint32_t i = 0; i < ptx->functions.count && listed <= MOST_LISTED; i++) {
        const ws_function *function = ptx->functions.items[i];

        if (is_kernel_named(function, plain))
            ws_error_append(error, "\n    %s", listed++ < MOST_LISTED ? function->name : "...");
    }
    return false;
}

static bool unknown_kernel(const ws_module *ptx, ws_loc loc, const char *name, ws_error *error)
{
    ws_nearest search = { .typed = name };
    ws_plain_name best;

    for (uint32_t i = 0; i < ptx->functions.count; i++) {
        if (!is_kernel_named(ptx->functions.items[i], NULL))
            continue;

        ws_plain_name plain = ws_plain_name_of(ptx->functions.items[i]->name);

        ws_nearest_offer(&search, ptx->functions.items[i]->name);
        ws_nearest_offer(&search, plain.text);
        if (search.best == plain.text) {
            best = plain;
            search.best = best.text;
        }
    }
    ws_fail(error, loc, _("%s has no kernel '%s'"), ptx->name, name);
    return search.best ? ws_nearest_suggest(&search, error) : list_kernels(ptx, NULL, error);
}

static bool find_kernel(const ws_module *ptx, const ws_setting *setting, const ws_function **kernel,
                        ws_error *error)
{
    const char *name;

    if (!ws_config_text(setting, &name, error))
        return false;
    *kernel = ws_module_kernel(ptx, name);
    if (*kernel)
        return true;
    for (uint32_t i = 0; i < ptx->functions.count; i++) {
        if (!is_kernel_named(ptx->functions.items[i], name))
            continue;
        if (*kernel) {
            ws_fail(error, ws_config_loc(setting),
                    _("several kernels are called '%s'; give one of these names:"), name);
            return list_kernels(ptx, name, error);
        }
        *kernel = ptx->functions.items[i];
    }
    return *kernel || unknown_kernel(ptx, ws_config_loc(setting), name, error);
}

static bool read_shape(const ws_setting *group, const char *name, ws_dim3 *shape, ws_error *error)
{
    int64_t sizes[3] = { 1, 1, 1 };

    if (!ws_numbers_read(ws_config_need(group, name, error), 1, WS_COUNT(sizes), 1, UINT32_MAX,
                         sizes, error))
        return false;
    *shape = (ws_dim3){ (uint32_t)sizes[0], (uint32_t)sizes[1], (uint32_t)sizes[2] };
    return true;
}

static bool read_aggregate(const ws_setting *group, const ws_variable *param, uint8_t *bytes,
                           ws_error *error)
{
    static const char *const keys[] = { "type", WS_CONTENTS_KEYS, NULL };
    ws_contents contents;
    ws_type type;

    if (!ws_config_group(group, keys, error) ||
        !ws_element_type_read(ws_config_need(group, "type", error), &type, error))
        return false;

    uint64_t room = ws_div_up(param->size, ws_element_bytes(type));
    bool fits = ws_contents_read(group, type, room, true, &contents, error);

    if (fits && ws_contents_size(&contents) != param->size)
        fits = ws_fail(error, ws_config_loc(group),
                       _("the argument has %" PRIu64 " bytes, but its parameter has %" PRIu64),
                       ws_contents_size(&contents), param->size);
    for (uint64_t i = 0, given = 0; fits && i < ws_contents_extent_count(&contents); i++) {
        ws_extent extent = ws_contents_extent(&contents, i);

        ws_contents_write(&contents, given, extent.count,
                          bytes + extent.first * ws_element_bytes(type));
        given += extent.count;
    }
    ws_contents_free(&contents);
    return fits;
}

static bool read_pointer(const ws_plan *plan, const ws_setting *setting, const ws_variable *param,
                         uint64_t *bits, ws_error *error)
{
    const char *name = config_setting_get_string(setting);

    if (param->size != sizeof *bits || ws_type_is_float(param->type))
        return ws_fail(error, ws_config_loc(setting),
                       _("\"%s\" stands for a buffer, but its parameter is not a pointer"), name);

    const ws_plan_buffer *buffer = ws_plan_find_buffer(plan, setting, name, error);

    if (buffer)
        *bits = buffer->address;
    return buffer != NULL;
}

static bool read_number(const ws_setting *setting, const ws_variable *param, uint64_t *bits,
                        ws_error *error)
{
    bool untyped = param->type == WS_B32 || param->type == WS_B64;
    unsigned width = ws_type_bits(param->type);
    int64_t value;

    if (param->size * 8 != width || width > 64)
        return ws_fail(error, ws_config_loc(setting),
                       _("the parameter is a struct or vector of %" PRIu64 " bytes; give it as "
                         "{ type = \"...\"; values = [...]; }"),
                       param->size);
    if (param->type == WS_F16 || param->type == WS_F32 || param->type == WS_F64)
        return ws_element_read(setting, param->type, bits, error);
    if (untyped && config_setting_type(setting) == CONFIG_TYPE_FLOAT)
        return ws_element_read(setting, width == 32 ? WS_F32 : WS_F64, bits, error);
    /* Compilers declare signed parameters as unsigned, so either range will do. */
    if (!ws_config_int(setting, width == 64 ? INT64_MIN : -(INT64_C(1) << (width - 1)),
                       width == 64 ? INT64_MAX : (INT64_C(1) << width) - 1, &value, error))
        return false;
    *bits = (uint64_t)value;
    return true;
}

static bool read_argument(const ws_plan *plan, const ws_setting *setting, const ws_variable *param,
                          uint8_t *bytes, ws_error *error)
{
    const char *name = config_setting_get_string(setting);
    uint64_t bits = 0;

    if (name && (param->size == sizeof(ws_tensor_map) || ws_plan_tensor_map_named(plan, name)))
        return ws_plan_pass_tensor_map(plan, setting, param, bytes, error);
    if (config_setting_is_group(setting))
        return read_aggregate(setting, param, bytes, error);
    if (name ? !read_pointer(plan, setting, param, &bits, error)
             : !read_number(setting, param, &bits, error))
        return false;
    memcpy(bytes, &bits, param->size);
    return true;
}

/* `shared_end` grows by the __local arguments. */
static bool read_arguments(const ws_plan *plan, const ws_setting *group, const ws_function *kernel,
                           uint8_t *params, uint64_t *shared_end, ws_error *error)
{
    const ws_setting *list = config_setting_get_member(group, "args");
    unsigned count = 0;

    if (list && !ws_config_list(list, &count, error))
        return false;

    /* A captured launch gives the range as one more argument. */
    unsigned wanted =
        kernel->params.count - (ws_range_parameter(kernel) && count != kernel->params.count);

    if (count != wanted)
        return ws_fail(error, ws_config_loc(list ? list : group),
                       PLURAL_("%s takes %u argument, but is given %u",
                               "%s takes %u arguments, but is given %u", wanted),
                       ws_plain_name_of(kernel->name).text, wanted, count);
    for (unsigned i = 0; i < count; i++) {
        const ws_variable *param = kernel->params.items[i];
        const ws_setting *setting = config_setting_get_elem(list, i);
        uint8_t *bytes = params + param->offset;

        if (ws_is_local_argument(setting)
                ? !ws_read_local_argument(setting, param, bytes, shared_end, error)
                : !read_argument(plan, setting, param, bytes, error)) {
            ws_error_append(error, _("\nin argument %u of %s"), i + 1,
                            ws_plain_name_of(kernel->name).text);
            return false;
        }
    }
    return true;
}

static bool read_grid_barrier(const ws_plan *plan, const ws_setting *group, ws_command *command,
                              ws_error *error)
{
    const ws_setting *setting = config_setting_get_member(group, "grid_barrier");
    const char *name;
    ws_error refusal;

    if (!setting)
        return true;

    const ws_plan_buffer *buffer = ws_config_text(setting, &name, error)
                                       ? ws_plan_find_buffer(plan, setting, name, error)
                                       : NULL;

    if (!buffer)
        return false;
    command->launch.workspace = buffer->address;
    return ws_check_cooperative(plan->device, command, &refusal) ||
           ws_fail(error, ws_config_loc(setting), "%s", refusal.message);
}

bool ws_plan_read_launch(const ws_plan *plan, const ws_setting *group, ws_plan_launch *launch,
                         ws_error *error)
{
    static const char *const keys[] = { "kernel",       "grid",   "block",  "cluster",
                                        "shared",       "args",   "repeat", "registers",
                                        "grid_barrier", "offset", NULL };
    const ws_function *function;
    ws_dim3 grid = { 0 }, block = { 0 }, cluster = { 0 };
    int64_t shared = 0, registers = 0;
    ws_error refusal;

    launch->repeat = 1;
    if (!ws_config_group(group, keys, error) ||
        !find_kernel(plan->module->ptx, ws_config_need(group, "kernel", error), &function, error) ||
        !read_shape(group, "grid", &grid, error) || !read_shape(group, "block", &block, error) ||
        (config_setting_get_member(group, "cluster") &&
         !read_shape(group, "cluster", &cluster, error)) ||
        !ws_optional_int(group, "shared", 0, UINT32_MAX, &shared, error) ||
        !ws_optional_int(group, "registers", 1, UINT8_MAX, &registers, error) ||
        !ws_optional_int(group, "repeat", 1, MAX_REPEAT, &launch->repeat, error))
        return false;
    launch->params = ws_new_params(function);
    if (!launch->params)
        return ws_fail_no_memory(error);

    warpscope_kernel *kernel = &plan->module->kernels[function->number];

    kernel->given_registers = registers;
    if (!ws_prepare_kernel(kernel, error))
        return false;

    uint64_t shared_start = kernel->program->dynamic_shared_offset,
             shared_end = shared_start + (uint64_t)shared;

    if (!ws_read_range(group, function, launch->params, error) ||
        !read_arguments(plan, group, function, launch->params, &shared_end, error))
        return false;
    if (!ws_make_launch(kernel, grid, block, cluster, shared_end - shared_start, &launch->command,
                        &refusal))
        return ws_fail(error, ws_config_loc(group), "%s", refusal.message);
    launch->command.launch.params = launch->params;
    return read_grid_barrier(plan, group, &launch->command, error);
}
