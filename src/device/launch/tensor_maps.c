/* Reads the tensor maps of a launch file, and passes them to kernels. */
#include <inttypes.h>
#include <string.h>

#include "core/base/nearest.h"
#include "device/launch/plan.h"
#include "device/tensor.h"

/* By warpscope_tensor_type. */
static const char *const type_names[] = { "u8",   "u16",  "u32",      "s32",     "u64",
                                          "s64",  "f16",  "f32",      "f32.ftz", "f64",
                                          "bf16", "tf32", "tf32.ftz", NULL };

static bool read_type(const ws_setting *entry, const ws_plan_buffer *buffer,
                      warpscope_tensor *tensor, ws_error *error)
{
    const ws_setting *setting = config_setting_get_member(entry, "type");
    ws_type own = buffer->contents.type;
    unsigned index = 0;

    if (setting && !ws_config_choice(setting, type_names, &index, error))
        return false;
    /* Maps have no narrow signed types, and a copy does not care. */
    own = own == WS_S8 ? WS_U8 : own == WS_S16 ? WS_U16 : own;
    while (!setting && strcmp(type_names[index], ws_element_type_name(own)) != 0)
        index++;
    tensor->type = index;
    return true;
}

static unsigned element_bytes_of(const warpscope_tensor *tensor)
{
    return ws_type_bits(ws_tensor_map_type(&(ws_tensor_map){ .element = tensor->type })) / 8;
}

/* A list of exactly `count` numbers. Without the member, `values` stay as they are. */
static bool read_exactly(const ws_setting *group, const char *name, unsigned count, int64_t least,
                         int64_t greatest, int64_t *values, ws_error *error)
{
    const ws_setting *setting = config_setting_get_member(group, name);

    return !setting || ws_numbers_read(setting, count, count, least, greatest, values, error);
}

/* By default the tensor is dense. One that is too large for that lies in no buffer. */
static bool read_layout(const ws_setting *entry, warpscope_tensor *tensor, ws_error *error)
{
    const ws_setting *setting = ws_config_need(entry, "size", error);
    int64_t sizes[WS_MAX_RANK], strides[WS_MAX_RANK], steps[WS_MAX_RANK] = { 1, 1, 1, 1, 1 };
    ws_whole dense = element_bytes_of(tensor);

    if (!ws_numbers_read(setting, 1, WS_MAX_RANK, 1, INT64_C(1) << 32, sizes, error))
        return false;
    tensor->rank = ws_numbers_count(setting);
    for (unsigned i = 0; i < tensor->rank; i++)
        dense = strides[i] = dense * sizes[i] < INT64_MAX ? (int64_t)dense * sizes[i] : INT64_MAX;
    if (!read_exactly(entry, "strides", tensor->rank - 1, 0, INT64_MAX, strides, error) ||
        !read_exactly(entry, "steps", tensor->rank, 1, UINT32_MAX, steps, error))
        return false;
    for (unsigned i = 0; i < tensor->rank; i++) {
        tensor->sizes[i] = sizes[i];
        tensor->steps[i] = steps[i];
        if (i)
            tensor->strides[i - 1] = strides[i - 1];
    }
    return true;
}

static bool read_corners(const ws_setting *group, warpscope_tensor *tensor, ws_error *error)
{
    static const char *const keys[] = { "lower", "upper", NULL };
    int64_t lower[WS_MAX_RANK] = { 0 }, upper[WS_MAX_RANK] = { 0 };
    unsigned count = ws_max(tensor->rank, 2) - 2;

    tensor->is_im2col = true;
    if (!count) /* which is refused later */
        return true;
    if (!ws_config_group(group, keys, error) ||
        !read_exactly(group, "lower", count, INT16_MIN, INT16_MAX, lower, error) ||
        !read_exactly(group, "upper", count, INT16_MIN, INT16_MAX, upper, error))
        return false;
    for (unsigned i = 0; i < count; i++) {
        tensor->lower[i] = (int)lower[i];
        tensor->upper[i] = (int)upper[i];
    }
    return true;
}

static bool read_box(const ws_setting *entry, warpscope_tensor *tensor, ws_error *error)
{
    static const char *const fills[] = { "zero", "nan", NULL };
    const ws_setting *im2col = config_setting_get_member(entry, "im2col");
    const ws_setting *outside = config_setting_get_member(entry, "outside");
    unsigned count = im2col ? 2 : tensor->rank, fill = 0;
    int64_t box[WS_MAX_RANK], swizzle = 0;

    if (!ws_numbers_read(ws_config_need(entry, "box", error), count, count, 1, UINT32_MAX, box,
                         error) ||
        !ws_optional_int(entry, "swizzle", 0, UINT32_MAX, &swizzle, error) ||
        (outside && !ws_config_choice(outside, fills, &fill, error)))
        return false;
    for (unsigned i = 0; i < count; i++)
        tensor->box[i] = box[i];
    tensor->swizzle_bytes = swizzle;
    tensor->fills_nan = (int)fill;
    return !im2col || read_corners(im2col, tensor, error);
}

static bool check_extent(const ws_setting *entry, const warpscope_tensor *tensor,
                         const ws_plan_buffer *buffer, ws_error *error)
{
    uint64_t room = buffer->count * ws_element_bytes(buffer->contents.type);
    ws_whole end = (uintptr_t)tensor->address - buffer->address;

    end += (ws_whole)tensor->sizes[0] * element_bytes_of(tensor);
    for (unsigned i = 1; i < tensor->rank; i++)
        end += (ws_whole)(tensor->sizes[i] - 1) * tensor->strides[i - 1];
    return end <= room ||
           ws_fail(error, ws_config_loc(entry),
                   _("the tensor of '%s' runs past the end of '%s', which has %" PRIu64 " bytes"),
                   config_setting_name(entry), buffer->name, room);
}

static bool read_tensor(const ws_plan *plan, const ws_setting *entry, ws_tensor_map *map,
                        ws_error *error)
{
    const ws_setting *setting = ws_config_need(entry, "buffer", error);
    warpscope_tensor tensor = { 0 };
    int64_t first = 0;
    const char *name;

    const ws_plan_buffer *buffer = ws_config_text(setting, &name, error)
                                       ? ws_plan_find_buffer(plan, setting, name, error)
                                       : NULL;

    if (!buffer || !ws_optional_int(entry, "first", 0, (int64_t)buffer->count - 1, &first, error) ||
        !read_type(entry, buffer, &tensor, error) || !read_layout(entry, &tensor, error) ||
        !read_box(entry, &tensor, error))
        return false;
    tensor.address =
        ws_pointer_to(buffer->address + first * ws_element_bytes(buffer->contents.type));
    if (!check_extent(entry, &tensor, buffer, error))
        return false;

    const char *fault = ws_encode_tensor(&plan->device->gpu, &tensor, map);

    return !fault ||
           ws_fail(error, ws_config_loc(entry), "'%s': %s", config_setting_name(entry), fault);
}

bool ws_plan_read_tensor_map(ws_plan *plan, const ws_setting *entry, ws_error *error)
{
    static const char *const keys[] = { "buffer", "first",   "type",    "size",   "strides", "box",
                                        "steps",  "swizzle", "outside", "im2col", NULL };
    ws_plan_tensor_map *map = &plan->tensor_maps[plan->tensor_map_count++];

    map->name = config_setting_name(entry);
    if (ws_plan_buffer_named(plan, map->name))
        return ws_fail(error, ws_config_loc(entry), _("'%s' is the name of a buffer too"),
                       map->name);
    return ws_config_group(entry, keys, error) && read_tensor(plan, entry, &map->map, error);
}

ws_plan_tensor_map *ws_plan_tensor_map_named(const ws_plan *plan, const char *name)
{
    for (unsigned i = 0; i < plan->tensor_map_count; i++)
        if (!strcmp(plan->tensor_maps[i].name, name))
            return &plan->tensor_maps[i];
    return NULL;
}

bool ws_plan_pass_tensor_map(const ws_plan *plan, const ws_setting *setting,
                             const ws_variable *param, uint8_t *bytes, ws_error *error)
{
    ws_plan_tensor_map *map = ws_plan_tensor_map_named(plan, config_setting_get_string(setting));
    ws_nearest search = { .typed = config_setting_get_string(setting) };
    ws_error failure;

    if (!map) {
        for (unsigned i = 0; i < plan->tensor_map_count; i++)
            ws_nearest_offer(&search, plan->tensor_maps[i].name);
        ws_fail(error, ws_config_loc(setting), _("there is no tensor map '%s'"), search.typed);
        return ws_nearest_suggest(&search, error);
    }
    if (param->size == sizeof map->map) {
        memcpy(bytes, &map->map, sizeof map->map);
        return true;
    }
    if (param->size != sizeof map->address || ws_type_is_float(param->type))
        return ws_fail(error, ws_config_loc(setting),
                       _("\"%s\" stands for a tensor map, but its parameter is neither one nor a "
                         "pointer"),
                       map->name);
    if (!map->address)
        map->address = ws_memory_allocate(&plan->device->memory, WS_BUFFER_GLOBAL, sizeof map->map,
                                          map->name, &failure);
    memcpy(bytes, &map->address, sizeof map->address);
    return map->address || ws_fail(error, ws_config_loc(setting), "%s", failure.message);
}
