/* Reads a launch file's top level, its buffers and what it expects. */
#include "device/launch/plan.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/nearest.h"
#include "core/ptx/ptx.h"
#include "device/capture/capture.h"
#include "device/keep.h"
#include "device/launch/code.h"

enum { FORMAT = 1, MAX_TEXT_BYTES = 64 << 20 };

typedef bool entry_reader(ws_plan *plan, const ws_setting *entry, ws_error *error);

static unsigned length_of(const ws_plan *plan, const char *section)
{
    const ws_setting *found = config_setting_get_member(plan->root, section);

    return found ? (unsigned)config_setting_length(found) : 0;
}

/* A section that may be absent, and whose entries have names of the user's choosing. */
static bool read_section(ws_plan *plan, const char *name, entry_reader *read, ws_error *error)
{
    const ws_setting *section = config_setting_get_member(plan->root, name);

    if (section && !config_setting_is_group(section))
        return ws_fail(error, ws_config_loc(section),
                       _("'%s' must be a group of named entries, as in %s = { a = { ... }; };"),
                       name, name);
    for (unsigned i = 0; i < length_of(plan, name); i++)
        if (!read(plan, config_setting_get_elem(section, i), error))
            return false;
    return true;
}

const ws_plan_buffer *ws_plan_buffer_named(const ws_plan *plan, const char *name)
{
    for (unsigned i = 0; i < plan->buffer_count; i++)
        if (!strcmp(plan->buffers[i].name, name))
            return &plan->buffers[i];
    return NULL;
}

/* Null on failure. */
static ws_plan_buffer *begin_buffer(ws_plan *plan, const ws_setting *entry, const char *const *keys,
                                    ws_error *error)
{
    ws_plan_buffer *buffer = &plan->buffers[plan->buffer_count++];

    buffer->entry = entry;
    buffer->name = config_setting_name(entry);
    if (!ws_config_group(entry, keys, error) ||
        !ws_element_type_read(ws_config_need(entry, "type", error), &buffer->contents.type, error))
        return NULL;
    return buffer;
}

static bool read_buffer(ws_plan *plan, const ws_setting *entry, ws_error *error)
{
    static const char *const keys[] = { "type", WS_CONTENTS_KEYS, WS_PLACEMENT_KEYS, NULL };
    ws_plan_buffer *buffer = begin_buffer(plan, entry, keys, error);

    if (!buffer)
        return false;

    ws_contents *contents = &buffer->contents;
    uint64_t room = UINT64_MAX / ws_element_bytes(contents->type);

    if (!ws_contents_read(entry, contents->type, room, false, contents, error))
        return false;
    buffer->count = contents->count;
    return true;
}

static bool unknown_variable(const ws_plan *plan, const ws_setting *entry, ws_error *error)
{
    const ws_module *ptx = plan->module->ptx;
    ws_nearest search = { .typed = config_setting_name(entry) };

    for (uint32_t i = 0; i < ptx->variables.count; i++)
        if (ptx->variables.items[i]->address)
            ws_nearest_offer(&search, ptx->variables.items[i]->name);
    ws_fail(error, ws_config_loc(entry), _("%s has no global or constant variable '%s'"), ptx->name,
            search.typed);
    return ws_nearest_suggest(&search, error);
}

static bool read_variable(ws_plan *plan, const ws_setting *entry, ws_error *error)
{
    static const char *const keys[] = { "type", WS_CONTENTS_KEYS, NULL };
    const ws_variable *variable = ws_module_variable(plan->module->ptx, config_setting_name(entry));

    if (!variable || !variable->address)
        return unknown_variable(plan, entry, error);
    if (ws_plan_buffer_named(plan, variable->name))
        return ws_fail(error, ws_config_loc(entry), _("'%s' is the name of a buffer too"),
                       variable->name);

    ws_plan_buffer *buffer = begin_buffer(plan, entry, keys, error);

    if (!buffer)
        return false;

    ws_type type = buffer->contents.type;

    buffer->is_variable = true;
    buffer->address = variable->address;
    buffer->count = variable->size / ws_element_bytes(type);
    if (!buffer->count)
        return ws_fail(error, ws_config_loc(entry), _("'%s' is too small for one %s"),
                       variable->name, ws_element_type_name(type));
    return ws_contents_read(entry, type, buffer->count, true, &buffer->contents, error);
}

const ws_plan_buffer *ws_plan_find_buffer(const ws_plan *plan, const ws_setting *setting,
                                          const char *name, ws_error *error)
{
    const ws_plan_buffer *found = ws_plan_buffer_named(plan, name);
    ws_nearest search = { .typed = name };

    if (found)
        return found;
    for (unsigned i = 0; i < plan->buffer_count; i++)
        ws_nearest_offer(&search, plan->buffers[i].name);
    ws_fail(error, ws_config_loc(setting), _("there is no buffer '%s'"), name);
    ws_nearest_suggest(&search, error);
    return NULL;
}

static bool read_same_as(const ws_plan *plan, const ws_setting *setting, ws_plan_check *check,
                         ws_error *error)
{
    const char *name;

    if (check->contents.at || check->contents.extents)
        return ws_fail(error, ws_config_loc(setting), _("give 'same_as' or contents, not both"));
    if (!ws_config_text(setting, &name, error))
        return false;
    check->same_as = ws_plan_find_buffer(plan, setting, name, error);
    if (!check->same_as)
        return false;
    if (check->same_as == check->buffer)
        return ws_fail(error, ws_config_loc(setting), _("'%s' is compared with itself"), name);
    if (check->same_as->contents.type != check->contents.type)
        return ws_fail(error, ws_config_loc(setting), _("'%s' and '%s' differ in type"),
                       check->buffer->name, name);
    if (check->same_as->count < check->first + check->contents.count)
        return ws_fail(error, ws_config_loc(setting), _("'%s' has only %" PRIu64 " elements"), name,
                       check->same_as->count);
    return true;
}

static bool read_check(ws_plan *plan, const ws_setting *entry, ws_error *error)
{
    static const char *const keys[] = { "same_as", "first", "tolerance", WS_CONTENTS_KEYS, NULL };
    ws_plan_check *check = &plan->checks[plan->check_count++];
    const ws_plan_buffer *buffer =
        ws_plan_find_buffer(plan, entry, config_setting_name(entry), error);
    int64_t first = 0;

    if (!buffer || !ws_config_group(entry, keys, error) ||
        !ws_optional_int(entry, "first", 0, (int64_t)buffer->count - 1, &first, error))
        return false;
    *check = (ws_plan_check){ .loc = ws_config_loc(entry), .buffer = buffer, .first = first };

    const ws_setting *tolerance = config_setting_get_member(entry, "tolerance");
    const ws_setting *same_as = config_setting_get_member(entry, "same_as");

    if ((tolerance && !ws_config_real(tolerance, 0, DBL_MAX, &check->tolerance, error)) ||
        !ws_contents_read(entry, buffer->contents.type, buffer->count - check->first, true,
                          &check->contents, error))
        return false;
    if (same_as)
        return read_same_as(plan, same_as, check, error);
    return check->contents.at ||
           ws_fail(
               error, check->loc,
               _("nothing is expected of '%s'; give fill, iota, random, values, file or same_as"),
               buffer->name);
}

static bool read_launches(ws_plan *plan, ws_error *error)
{
    const ws_setting *list = ws_config_need(plan->root, "launches", error);
    unsigned count;

    if (!ws_config_list(list, &count, error))
        return false;
    if (!count)
        return ws_fail(error, ws_config_loc(list), _("'launches' holds no launch"));
    for (unsigned i = 0; i < count; i++)
        if (!ws_plan_read_launch(plan, config_setting_get_elem(list, i),
                                 &plan->launches[plan->launch_count++], error))
            return false;
    return true;
}

static bool read_heading(const ws_plan *plan, ws_error *error)
{
    static const char *const keys[] = { "format",   "title",      "summary",     "description",
                                        "ptx",      "source",     "buffers",     "variables",
                                        "launches", "expect",     "stack",       "heap",
                                        "exact_on", "translated", "tensor_maps", NULL };
    const ws_setting *title = config_setting_get_member(plan->root, "title");
    const ws_setting *summary = config_setting_get_member(plan->root, "summary");
    const ws_setting *description = config_setting_get_member(plan->root, "description");
    const char *text;

    return ws_config_format(plan->root, FORMAT, error) &&
           ws_config_group(plan->root, keys, error) &&
           (!title || ws_config_text(title, &text, error)) &&
           (!summary || ws_config_text(summary, &text, error)) &&
           (!description || ws_config_text(description, &text, error));
}

static bool load_ptx(ws_plan *plan, ws_error *error)
{
    char path[PATH_MAX];
    ws_substitute edited;
    size_t size;

    if (!ws_launch_code_read(plan->root, path, &plan->ptx_text, &size, error) ||
        !ws_find_substitute(plan->device, path, plan->ptx_text, size, &edited, error))
        return false;
    if (edited.text) {
        free(plan->ptx_text);
        plan->ptx_text = edited.text;
        size = edited.length;
    }
    plan->module = ws_parse_module(plan->device, edited.text ? edited.path : path, plan->ptx_text,
                                   size, error);
    return plan->module != NULL;
}

static bool read_translated(const ws_plan *plan, ws_error *error)
{
    const ws_setting *list = config_setting_get_member(plan->root, "translated");
    unsigned length = 0;

    if (list && !ws_config_list(list, &length, error))
        return false;
    for (unsigned i = 0; i < length; i++) {
        int64_t address;

        if (!ws_config_int(config_setting_get_elem(list, i), 0, WS_PHYSICAL_END - 1, &address,
                           error))
            return false;
        ws_engine_translate(plan->device->engine, address);
    }
    return true;
}

/* The keys that carry over what a captured launch had around it. */
static bool read_surroundings(ws_plan *plan, ws_error *error)
{
    const ws_setting *exact_on = config_setting_get_member(plan->root, "exact_on");
    int64_t stack = plan->device->limits.stack;
    const char *mark = "";

    if (!ws_optional_int(plan->root, "stack", 0, WS_MAX_STACK_LIMIT, &stack, error) ||
        (exact_on && !ws_config_text(exact_on, &mark, error)))
        return false;
    plan->device->limits.stack = stack;
    plan->checks_bind =
        !exact_on || (*mark && strcmp(mark, ws_setup_mark_of(plan->device).text) == 0);
    return read_translated(plan, error) && ws_plan_read_heap(plan, error);
}

static bool make_room(ws_plan *plan, ws_error *error)
{
    unsigned buffers = length_of(plan, "buffers") + length_of(plan, "variables");

    /* One more, since calloc may give null for none. */
    plan->buffers = calloc(buffers + 1, sizeof *plan->buffers);
    plan->tensor_maps = calloc(length_of(plan, "tensor_maps") + 1, sizeof *plan->tensor_maps);
    plan->launches = calloc(length_of(plan, "launches") + 1, sizeof *plan->launches);
    plan->checks = calloc(length_of(plan, "expect") + 1, sizeof *plan->checks);
    plan->buffer_count = plan->tensor_map_count = plan->launch_count = plan->check_count = 0;
    return (plan->buffers && plan->tensor_maps && plan->launches && plan->checks) ||
           ws_fail_no_memory(error);
}

bool ws_plan_read(ws_plan *plan, const char *path, ws_error *error)
{
    size_t size;

    plan->text = ws_file_read(path, MAX_TEXT_BYTES, &size, error);
    if (plan->text)
        plan->root = ws_config_parse(path, plan->text, size, error);
    return plan->root && read_heading(plan, error) && load_ptx(plan, error) &&
           make_room(plan, error) && read_section(plan, "buffers", read_buffer, error) &&
           ws_plan_place_buffers(plan, error) && read_surroundings(plan, error) &&
           read_section(plan, "variables", read_variable, error) &&
           read_section(plan, "tensor_maps", ws_plan_read_tensor_map, error) &&
           read_launches(plan, error) && read_section(plan, "expect", read_check, error);
}

void ws_plan_free(ws_plan *plan)
{
    if (plan->owns_heap)
        ws_heap_close(&plan->device->heap, &plan->device->memory);
    for (unsigned i = 0; i < plan->buffer_count; i++) {
        if (plan->buffers[i].address && !plan->buffers[i].is_variable)
            ws_memory_free(&plan->device->memory, plan->buffers[i].address);
        ws_contents_free(&plan->buffers[i].contents);
    }
    for (unsigned i = 0; i < plan->tensor_map_count; i++)
        if (plan->tensor_maps[i].address)
            ws_memory_free(&plan->device->memory, plan->tensor_maps[i].address);
    for (unsigned i = 0; i < plan->launch_count; i++)
        free(plan->launches[i].params);
    for (unsigned i = 0; i < plan->check_count; i++)
        ws_contents_free(&plan->checks[i].contents);
    if (plan->module)
        ws_unload_module(plan->module);
    ws_config_free(plan->root);
    free(plan->buffers);
    free(plan->tensor_maps);
    free(plan->launches);
    free(plan->checks);
    free(plan->ptx_text);
    free(plan->text);
}
