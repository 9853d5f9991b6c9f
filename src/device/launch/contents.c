#include "device/launch/contents.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"

char *ws_named_file_read(const ws_setting *setting, size_t limit, char path[PATH_MAX], size_t *size,
                         ws_error *error)
{
    const char *name;
    ws_error failure;

    if (!ws_config_text(setting, &name, error))
        return NULL;

    path[0] = '\0';

    ws_loc loc = ws_config_loc(setting);
    char *bytes = ws_file_beside(loc.file, name, path, PATH_MAX, &failure)
                      ? ws_file_read(path, limit, size, &failure)
                      : NULL;

    if (!bytes)
        ws_fail(error, loc, "%s: %s", path, failure.message);
    return bytes;
}

uint64_t ws_element_at(ws_type type, const uint8_t *bytes, uint64_t index)
{
    uint64_t bits = 0;

    memcpy(&bits, bytes + index * ws_element_bytes(type), ws_element_bytes(type));
    return bits;
}

static void put_element(ws_type type, uint8_t *bytes, uint64_t index, uint64_t bits)
{
    memcpy(bytes + index * ws_element_bytes(type), &bits, ws_element_bytes(type));
}

/* ---- Each kind: how an element is made, and how its setting is read ---- */

static uint64_t fill_at(const ws_contents *contents, uint64_t index)
{
    (void)index;
    return contents->fill;
}

static bool read_fill(const ws_setting *setting, ws_contents *contents, ws_error *error)
{
    return ws_element_read(setting, contents->type, &contents->fill, error);
}

/* Leaves `bound` as it is if the group has no such member. */
static bool read_bound(const ws_setting *group, const char *name, ws_type type, ws_bound *bound,
                       ws_error *error)
{
    const ws_setting *member = config_setting_get_member(group, name);

    if (!member)
        return true;
    return ws_type_is_float(type) ? ws_element_read_real(member, type, &bound->real, error)
                                  : ws_element_read_whole(member, type, &bound->whole, error);
}

static ws_bound iota_term(const ws_contents *contents, uint64_t index)
{
    uint64_t steps = index % contents->period;

    return (ws_bound){ contents->first.whole + contents->second.whole * steps,
                       contents->first.real + contents->second.real * (double)steps };
}

static uint64_t iota_at(const ws_contents *contents, uint64_t index)
{
    ws_bound term = iota_term(contents, index);

    return ws_type_is_float(contents->type) ? ws_element_of_real(contents->type, term.real)
                                            : ws_element_of_whole(contents->type, term.whole);
}

static bool read_iota(const ws_setting *group, ws_contents *contents, ws_error *error)
{
    static const char *const keys[] = { "start", "step", "period", NULL };
    ws_type type = contents->type;
    bool real = ws_type_is_float(type);
    int64_t period = INT64_MAX;

    contents->second = (ws_bound){ 1, 1 };
    if (!ws_config_group(group, keys, error) ||
        !read_bound(group, "start", type, &contents->first, error) ||
        !read_bound(group, "step", real ? WS_F64 : WS_S64, &contents->second, error) ||
        !ws_optional_int(group, "period", 1, INT64_MAX, &period, error))
        return false;
    contents->period = (uint64_t)period;

    uint64_t furthest = ws_min(contents->count, contents->period) - 1;
    ws_whole last = iota_term(contents, furthest).whole;

    if (real ? isinf(ws_element_value(type, iota_at(contents, furthest)))
             : last < ws_element_least(type) || last > ws_element_greatest(type))
        return ws_fail(error, ws_config_loc(group),
                       _("element %" PRIu64 " of this iota does not fit %s; give it a period, or "
                         "take a wider type"),
                       furthest, ws_element_type_name(type));
    return true;
}

/* SplitMix64's step and finalizer. Launch files depend on these numbers: they must not change. */
static uint64_t mix(uint64_t state, uint64_t steps)
{
    uint64_t bits = state + (steps + 1) * 0x9e3779b97f4a7c15;

    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static uint64_t random_at(const ws_contents *contents, uint64_t index)
{
    const ws_bound *least = &contents->first, *greatest = &contents->second;
    uint64_t bits = mix(mix(contents->seed, 0), index);

    if (ws_type_is_float(contents->type)) {
        double share = (double)(bits >> 11) * 0x1p-53;

        return ws_element_of_real(contents->type,
                                  least->real * (1 - share) + greatest->real * share);
    }

    unsigned __int128 span = (unsigned __int128)(greatest->whole - least->whole) + 1;

    return ws_element_of_whole(contents->type, least->whole + (ws_whole)(span * bits >> 64));
}

static bool read_random(const ws_setting *group, ws_contents *contents, ws_error *error)
{
    static const char *const keys[] = { "seed", "min", "max", NULL };
    ws_bound *least = &contents->first, *greatest = &contents->second;
    ws_type type = contents->type;
    int64_t seed = 0;

    *least = (ws_bound){ ws_element_least(type), 0 };
    *greatest = (ws_bound){ ws_element_greatest(type), 1 };
    if (!ws_config_group(group, keys, error) || !read_bound(group, "min", type, least, error) ||
        !read_bound(group, "max", type, greatest, error) ||
        !ws_optional_int(group, "seed", INT64_MIN, INT64_MAX, &seed, error))
        return false;
    contents->seed = (uint64_t)seed;
    if (least->whole > greatest->whole || least->real > greatest->real)
        return ws_fail(error, ws_config_loc(group), _("'min' is greater than 'max'"));
    return true;
}

static uint64_t listed_at(const ws_contents *contents, uint64_t index)
{
    return ws_element_at(contents->type, contents->bytes, index);
}

static uint64_t given_elements(const ws_contents *contents)
{
    uint64_t count = 0;

    for (unsigned i = 0; i < contents->extent_count; i++)
        count += contents->extents[i].count;
    return count;
}

/* For the kinds that bring their own count. */
static bool take_count(const ws_setting *setting, uint64_t count, ws_contents *contents,
                       ws_error *error)
{
    if (!count)
        return ws_fail(error, ws_config_loc(setting), _("'%s' holds no element"),
                       config_setting_name(setting));
    if (contents->extents)
        return count == given_elements(contents) ||
               ws_fail(
                   error, ws_config_loc(setting),
                   _("the extents cover %" PRIu64 " elements, but those of '%s' number %" PRIu64),
                   given_elements(contents), config_setting_name(setting), count);
    if (contents->count && contents->count != count)
        return ws_fail(error, ws_config_loc(setting),
                       _("'count' is %" PRIu64 ", but the elements of '%s' number %" PRIu64),
                       contents->count, config_setting_name(setting), count);
    contents->count = count;
    return true;
}

static bool read_values(const ws_setting *list, ws_contents *contents, ws_error *error)
{
    unsigned count;
    uint64_t bits;

    if (!ws_config_list(list, &count, error) || !take_count(list, count, contents, error))
        return false;
    contents->bytes = calloc(count, ws_element_bytes(contents->type));
    if (!contents->bytes)
        return ws_fail_no_memory(error);
    for (unsigned i = 0; i < count; i++) {
        if (!ws_element_read(config_setting_get_elem(list, i), contents->type, &bits, error))
            return false;
        put_element(contents->type, contents->bytes, i, bits);
    }
    return true;
}

static bool read_file(const ws_setting *setting, ws_contents *contents, ws_error *error)
{
    unsigned bytes = ws_element_bytes(contents->type);
    char path[PATH_MAX];
    size_t size;

    contents->bytes =
        (uint8_t *)ws_named_file_read(setting, WS_MAX_DATA_FILE_BYTES, path, &size, error);
    if (!contents->bytes)
        return false;
    if (size % bytes)
        return ws_fail(error, ws_config_loc(setting),
                       _("%s has %zu bytes, which is not a whole number of %s elements"), path,
                       size, ws_element_type_name(contents->type));
    return take_count(setting, size / bytes, contents, error);
}

typedef struct {
    const char *key;
    bool counts_itself;
    bool (*read)(const ws_setting *setting, ws_contents *contents, ws_error *error);
    uint64_t (*at)(const ws_contents *contents, uint64_t index);
} contents_kind;

static const contents_kind kinds[] = {
    { "fill", false, read_fill, fill_at },       { "iota", false, read_iota, iota_at },
    { "random", false, read_random, random_at }, { "values", true, read_values, listed_at },
    { "file", true, read_file, listed_at },
};

static bool find_kind(const ws_setting *group, const contents_kind **found, ws_error *error)
{
    *found = NULL;
    for (const contents_kind *kind = kinds; kind < kinds + WS_COUNT(kinds); kind++) {
        const ws_setting *member = config_setting_get_member(group, kind->key);

        if (member && *found)
            return ws_fail(error, ws_config_loc(member),
                           _("both '%s' and '%s' give the contents; keep one"), (*found)->key,
                           kind->key);
        if (member)
            *found = kind;
    }
    return true;
}

static bool read_extents(const ws_setting *list, ws_contents *contents, ws_error *error)
{
    unsigned count, numbers;
    int64_t first, length, end = 0, room = (int64_t)ws_min(contents->count, INT64_MAX);

    if (!ws_config_list(list, &count, error))
        return false;
    contents->extents = calloc(count + 1, sizeof *contents->extents);
    if (!contents->extents)
        return ws_fail_no_memory(error);
    for (unsigned i = 0; i < count; i++, end = first + length) {
        const ws_setting *pair = config_setting_get_elem(list, i);

        if (!ws_config_list(pair, &numbers, error))
            return false;
        if (numbers != 2 || end == room)
            return ws_fail(
                error, ws_config_loc(pair),
                _("an extent is [first, count], after the one before and within the buffer"));
        if (!ws_config_int(config_setting_get_elem(pair, 0), end, room - 1, &first, error) ||
            !ws_config_int(config_setting_get_elem(pair, 1), 1, room - first, &length, error))
            return false;
        contents->extents[contents->extent_count++] = (ws_extent){ first, length };
    }
    return true;
}

bool ws_contents_read(const ws_setting *group, ws_type type, uint64_t room, bool fills_room,
                      ws_contents *contents, ws_error *error)
{
    const ws_setting *extents = config_setting_get_member(group, "extents");
    const contents_kind *kind;
    int64_t count = 0;

    *contents = (ws_contents){ .type = type };
    if (!find_kind(group, &kind, error) ||
        !ws_optional_int(group, "count", 1, INT64_MAX, &count, error))
        return false;
    contents->count = (uint64_t)count;
    if (!count && (extents || !kind || !kind->counts_itself)) {
        if (!fills_room)
            return ws_config_need(group, "count", error) != NULL;
        contents->count = room;
    }
    if (extents && !read_extents(extents, contents, error))
        return false;
    if (kind) {
        contents->at = kind->at;
        if (!kind->read(config_setting_get_member(group, kind->key), contents, error))
            return false;
    }
    if (contents->count > room)
        return ws_fail(error, ws_config_loc(group),
                       _("there are %" PRIu64 " elements of %s here, but room for only %" PRIu64),
                       contents->count, ws_element_type_name(type), room);
    return true;
}

void ws_contents_free(ws_contents *contents)
{
    free(contents->bytes);
    free(contents->extents);
}

unsigned ws_contents_extent_count(const ws_contents *contents)
{
    return !contents->at ? 0 : contents->extents ? contents->extent_count : 1;
}

ws_extent ws_contents_extent(const ws_contents *contents, unsigned index)
{
    return contents->extents ? contents->extents[index] : (ws_extent){ 0, contents->count };
}

void ws_contents_write(const ws_contents *contents, uint64_t first, uint64_t count, uint8_t *bytes)
{
    for (uint64_t i = 0; i < count; i++)
        put_element(contents->type, bytes, i, contents->at(contents, first + i));
}

bool ws_optional_int(const ws_setting *group, const char *name, int64_t least, int64_t greatest,
                     int64_t *value, ws_error *error)
{
    const ws_setting *member = config_setting_get_member(group, name);

    return !member || ws_config_int(member, least, greatest, value, error);
}

unsigned ws_numbers_count(const ws_setting *setting)
{
    return config_setting_is_list(setting) ? (unsigned)config_setting_length(setting) : 1;
}

bool ws_numbers_read(const ws_setting *setting, unsigned fewest, unsigned most, int64_t least,
                     int64_t greatest, int64_t *values, ws_error *error)
{
    if (!setting)
        return false;

    const char *name = config_setting_name(setting);
    unsigned count = ws_numbers_count(setting);

    if (fewest == most && count != most)
        return ws_fail(
            error, ws_config_loc(setting),
            PLURAL_("'%s' must have %u number, not %u", "'%s' must have %u numbers, not %u", most),
            name, most, count);
    if (count < fewest || count > most)
        return ws_fail(error, ws_config_loc(setting), _("'%s' must have %u to %u numbers, not %u"),
                       name, fewest, most, count);
    for (unsigned i = 0; i < count; i++)
        if (!ws_config_int(config_setting_is_list(setting) ? config_setting_get_elem(setting, i)
                                                           : setting,
                           least, greatest, &values[i], error))
            return false;
    return true;
}
