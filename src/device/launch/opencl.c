#include "device/launch/opencl.h"

#include <string.h>

#include "clc/clc.h"

const ws_variable *ws_range_parameter(const ws_function *kernel)
{
    const ws_variable *last =
        ws_is_opencl_kernel(kernel) ? kernel->params.items[kernel->params.count - 1] : NULL;

    return last && last->size == sizeof(ws_clc_range) ? last : NULL;
}

bool ws_read_range(const ws_setting *launch, const ws_function *kernel, uint8_t *params,
                   ws_error *error)
{
    const ws_setting *offsets = config_setting_get_member(launch, "offset");
    const ws_variable *param = ws_range_parameter(kernel);
    ws_clc_range range = { .work_dim = ws_max(
                               ws_numbers_count(config_setting_get_member(launch, "grid")),
                               ws_numbers_count(config_setting_get_member(launch, "block"))) };

    if (!param)
        return !offsets ||
               ws_fail(error, ws_config_loc(offsets), _("only an OpenCL kernel takes an 'offset'"));
    if (offsets && ws_numbers_count(offsets) > range.work_dim)
        return ws_fail(error, ws_config_loc(offsets),
                       _("'offset' has more dimensions than 'grid' and 'block'"));
    for (unsigned i = 0; offsets && i < ws_numbers_count(offsets); i++) {
        int64_t offset;

        if (!ws_config_int(config_setting_is_list(offsets) ? config_setting_get_elem(offsets, i)
                                                           : offsets,
                           0, INT64_MAX, &offset, error))
            return false;
        range.global_offset[i] = (uint64_t)offset;
    }
    memcpy(params + param->offset, &range, sizeof range);
    return true;
}

bool ws_is_local_argument(const ws_setting *argument)
{
    return config_setting_is_group(argument) && config_setting_get_member(argument, "local");
}

bool ws_read_local_argument(const ws_setting *argument, const ws_variable *param, uint8_t *bytes,
                            uint64_t *shared_end, ws_error *error)
{
    static const char *const keys[] = { "local", NULL };
    int64_t size = 0;

    if (!ws_config_group(argument, keys, error) ||
        !ws_optional_int(argument, "local", 1, UINT32_MAX, &size, error))
        return false;
    if (param->size != sizeof(uint64_t) || ws_type_is_float(param->type))
        return ws_fail(error, ws_config_loc(argument),
                       _("local memory is given, but its parameter is not a pointer"));

    uint64_t offset = ws_clc_place_local(shared_end, (uint64_t)size);

    memcpy(bytes, &offset, sizeof offset);
    return true;
}
