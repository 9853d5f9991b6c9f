/* The contents of a buffer, as a launch file gives them. Any element can be had on its own. */
#pragma once

#include <limits.h>

#include "device/launch/element.h"

/* The keys that ws_contents_read looks at, for the callers' lists of known keys. */
#define WS_CONTENTS_KEYS "count", "fill", "iota", "random", "values", "file", "extents"

#define WS_MAX_DATA_FILE_BYTES (UINT64_C(4) << 30)

typedef struct ws_contents ws_contents;

typedef struct {
    uint64_t first, count;
} ws_extent;

/* A start and a step, or the least and the greatest. */
typedef struct {
    ws_whole whole;
    double real;
} ws_bound;

struct ws_contents {
    ws_type type;
    uint64_t count;
    uint64_t (*at)(const ws_contents *contents, uint64_t index); /* null if none were given */
    ws_bound first, second;
    uint64_t fill, period, seed;
    uint8_t *bytes; /* of `values` or `file` */
    /* Unless there are none, only these elements are given, and `at` counts only them. */
    ws_extent *extents;
    unsigned extent_count;
};

/* Reads the keys above from `group`. `room` is the most elements that there can be, and with
 * `fills_room` also their count if nothing else gives it. Free `contents` on failure too. */
bool ws_contents_read(const ws_setting *group, ws_type type, uint64_t room, bool fills_room,
                      ws_contents *contents, ws_error *error);
void ws_contents_free(ws_contents *contents);

static inline uint64_t ws_contents_size(const ws_contents *contents)
{
    return contents->count * ws_element_bytes(contents->type);
}

/* The elements that are given, in order: none, all in one extent, or those of `extents`. */
unsigned ws_contents_extent_count(const ws_contents *contents);
ws_extent ws_contents_extent(const ws_contents *contents, unsigned index);

/* Writes `count` of the given elements, from the `first` of them on. */
void ws_contents_write(const ws_contents *contents, uint64_t first, uint64_t count, uint8_t *bytes);

uint64_t ws_element_at(ws_type type, const uint8_t *bytes, uint64_t index);

/* Reads the file that `setting` names, relative to the launch file. Null on failure. */
char *ws_named_file_read(const ws_setting *setting, size_t limit, char path[PATH_MAX], size_t *size,
                         ws_error *error);

/* Leaves `value` as it is if the group has no such member. */
bool ws_optional_int(const ws_setting *group, const char *name, int64_t least, int64_t greatest,
                     int64_t *value, ws_error *error);

/* A list of `fewest` to `most` whole numbers, or one alone. False for a null setting. */
bool ws_numbers_read(const ws_setting *setting, unsigned fewest, unsigned most, int64_t least,
                     int64_t greatest, int64_t *values, ws_error *error);
unsigned ws_numbers_count(const ws_setting *setting);
