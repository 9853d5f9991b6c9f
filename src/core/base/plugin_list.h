/* The plugins that a GPU description names, as plain data that needs none of their code. */
#pragma once

#include "core/base/error.h"
#include "core/base/warpscope_plugin.h"

#define WS_PLUGINS_GROUP "plugins"

enum { WS_MAX_PLUGINS = 4, WS_PLUGIN_NAME_BYTES = 32, WS_PLUGIN_PATH_BYTES = 1024 };

typedef char ws_plugin_name[WS_PLUGIN_NAME_BYTES];

/* Until its code has been read it holds only the settings that were given. From then on it holds
 * `enabled`, and then all of the plugin's own in their order. */
typedef struct {
    ws_plugin_name name;
    char file[WS_PLUGIN_PATH_BYTES]; /* absolute */
    char hash[33];                   /* that the file has, or must have; empty for any */
    bool is_allowed;                 /* the user named the file */
    uint32_t setting_count;
    ws_plugin_name setting_names[1 + WARPSCOPE_MOST_SETTINGS];
    double settings[1 + WARPSCOPE_MOST_SETTINGS];
} ws_named_plugin;

typedef struct {
    char key[2 * WS_PLUGIN_NAME_BYTES]; /* PLUGIN.COUNTER */
    char unit[32], help[160];
} ws_plugin_counter;

typedef struct {
    uint32_t count, counter_count;
    ws_named_plugin items[WS_MAX_PLUGINS];
    ws_plugin_counter counters[WARPSCOPE_MOST_COUNTERS];
} ws_plugin_list;

bool ws_is_plugin_name(const char *name);

/* Whether a key is in the group of the plugins. */
bool ws_is_plugin_key(const char *key);

/* The plugin of that name, which is added if need be. Null on failure. */
ws_named_plugin *ws_plugin_list_add(ws_plugin_list *list, const char *name, ws_loc loc,
                                    ws_error *error);

/* False if there is no room for it. The names must be valid. */
bool ws_plugin_list_add_counter(ws_plugin_list *list, const char *plugin,
                                const warpscope_counter *counter);

/* Stores plugins.NAME.file, which adds the plugin, or its .hash or a setting. */
bool ws_plugin_list_put(ws_plugin_list *list, const char *key, const char *value, ws_loc loc,
                        ws_error *error);
