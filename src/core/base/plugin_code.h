/* Loads the code of plugins, and checks it against what a description says of them. */
#pragma once

#include "core/base/plugin_list.h"

typedef struct {
    const warpscope_plugin *hooks;
    const double *settings;
    uint32_t first_counter; /* among those of all plugins */
} ws_plugin;

/* Starts as zeros. */
typedef struct {
    ws_plugin enabled[WS_MAX_PLUGINS];
    uint32_t count;
    void *libraries[WS_MAX_PLUGINS];
} ws_plugins;

/* Adds a file that the user named to `list`, under the name that its code gives. */
bool ws_plugin_list_add_file(ws_plugin_list *list, const char *path, ws_error *error);

/* Completes the hashes, settings and counters of `list`, which must outlive `plugins`. Without
 * `allows_any` it loads only files that the user named. Close `plugins` on failure too. */
bool ws_plugins_open(ws_plugins *plugins, ws_plugin_list *list, bool allows_any, ws_error *error);
void ws_plugins_close(ws_plugins *plugins);
