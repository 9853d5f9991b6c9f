/* Reading and writing single keys of a GPU description, and the rules that bind keys together. */
#pragma once

#include "core/base/gpu.h"

#define WS_DEFAULT_GPU "h100"
#define WS_GPU_EXTENSION ".cfg"

enum { WS_GPU_FORMAT = 1 };

typedef struct {
    char text[WS_GPU_TEXT_BYTES];
} ws_gpu_value;

/* For an unknown name: null, and an error at `loc` that suggests the nearest key. */
const ws_gpu_key *ws_gpu_key_find(const char *name, ws_loc loc, ws_error *error);
/* Whether some key starts with `name` and a dot. */
bool ws_gpu_is_group(const char *name);

/* The value of a key that a description may leave out; null for the others. */
const char *ws_gpu_default(const ws_gpu_key *key);

/* The value as --set takes it. */
ws_gpu_value ws_gpu_get(const ws_gpu *gpu, const ws_gpu_key *key);
/* Checks a value, spelled as --set takes it, against the key's range or choices, and stores it. */
bool ws_gpu_put(ws_gpu *gpu, const ws_gpu_key *key, const char *value, ws_loc loc, ws_error *error);

/* A key with its value, of the table or of a plugin. */
typedef struct {
    char key[WS_GPU_TEXT_BYTES + sizeof WS_PLUGINS_GROUP + 1];
    char value[WS_PLUGIN_PATH_BYTES]; /* as --set takes it */
    bool is_number, is_whole;
    bool is_path; /* which says nothing of the model, and depends on the host */
} ws_gpu_entry;

/* The table's keys, and then each plugin's file, hash and settings. False after the last. */
bool ws_gpu_entry_at(const ws_gpu *gpu, size_t index, ws_gpu_entry *entry);
/* If there is none of that key, `*entry` has an empty value. */
bool ws_gpu_entry_named(const ws_gpu *gpu, const char *key, ws_gpu_entry *entry);

/* Gives the next key whose values differ, from `*index` on, which starts as 0. A key that one of
 * the two lacks has an empty value there. Paths do not count. */
bool ws_gpu_next_difference(const ws_gpu *first, const ws_gpu *second, size_t *index,
                            ws_gpu_entry entries[2]);

/* ws_gpu_validate, which on failure also gives the keys that disagree, ending with null. */
bool ws_gpu_check_rules(const ws_gpu *gpu, const char *const **keys, ws_error *error);
