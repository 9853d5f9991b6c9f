#include "core/base/plugin_list.h"

#include <stdio.h>
#include <string.h>

#include "core/base/nearest.h"
#include "core/base/real_text.h"

bool ws_is_plugin_name(const char *name)
{
    return *name >= 'a' && *name <= 'z' && strlen(name) < WS_PLUGIN_NAME_BYTES &&
           !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")];
}

bool ws_is_plugin_key(const char *key)
{
    return strncmp(key, WS_PLUGINS_GROUP ".", sizeof WS_PLUGINS_GROUP) == 0;
}

static bool check_name(const char *name, ws_loc loc, ws_error *error)
{
    return ws_is_plugin_name(name) ||
           ws_fail(error, loc,
                   _("'%s' cannot name a plugin or its setting: use up to %d lower-case letters, "
                     "digits and underscores, the first a letter"),
                   name, WS_PLUGIN_NAME_BYTES - 1);
}

static ws_named_plugin *find(ws_plugin_list *list, const char *name)
{
    for (ws_named_plugin *plugin = list->items; plugin < list->items + list->count; plugin++)
        if (strcmp(plugin->name, name) == 0)
            return plugin;
    return NULL;
}

ws_named_plugin *ws_plugin_list_add(ws_plugin_list *list, const char *name, ws_loc loc,
                                    ws_error *error)
{
    ws_named_plugin *plugin = find(list, name);

    if (plugin || !check_name(name, loc, error))
        return plugin;
    if (list->count == WS_MAX_PLUGINS) {
        ws_fail(error, loc, _("a GPU can have at most %d plugins"), WS_MAX_PLUGINS);
        return NULL;
    }
    plugin = &list->items[list->count++];
    snprintf(plugin->name, sizeof plugin->name, "%s", name);
    return plugin;
}

/* Text that is too long is cut between two UTF-8 characters. */
static void copy_start(char *to, size_t size, const char *text)
{
    size_t length = text ? strnlen(text, size - 1) : 0;

    while (length && (text[length] & 0xc0) == 0x80)
        length--;
    snprintf(to, size, "%.*s", (int)length, length ? text : "");
}

bool ws_plugin_list_add_counter(ws_plugin_list *list, const char *plugin,
                                const warpscope_counter *counter)
{
    if (list->counter_count == WARPSCOPE_MOST_COUNTERS)
        return false;

    ws_plugin_counter *added = &list->counters[list->counter_count++];

    snprintf(added->key, sizeof added->key, "%s.%s", plugin, counter->name);
    copy_start(added->unit, sizeof added->unit, counter->unit);
    copy_start(added->help, sizeof added->help, counter->help);
    return true;
}

static bool fail_unknown(const ws_plugin_list *list, const char *name, ws_loc loc, ws_error *error)
{
    ws_nearest search = { .typed = name };

    for (uint32_t i = 0; i < list->count; i++)
        ws_nearest_offer(&search, list->items[i].name);
    ws_fail(error, loc, _("neither --plugin nor the description gives a file for a plugin '%s'"),
            name);
    return ws_nearest_suggest(&search, error);
}

static bool put_text(char *text, size_t size, const char *key, const char *value, ws_loc loc,
                     ws_error *error)
{
    return (size_t)snprintf(text, size, "%s", value) < size ||
           ws_fail(error, loc, _("'%s' must have at most %zu bytes"), key, size - 1);
}

static bool put_setting(ws_named_plugin *plugin, const char *name, double value, ws_loc loc,
                        ws_error *error)
{
    uint32_t at = 0;

    while (at < plugin->setting_count && strcmp(plugin->setting_names[at], name) != 0)
        at++;
    if (at == WS_COUNT(plugin->settings))
        return ws_fail(error, loc, _("a plugin has at most %d settings"), WARPSCOPE_MOST_SETTINGS);
    if (!check_name(name, loc, error))
        return false;
    snprintf(plugin->setting_names[at], sizeof(ws_plugin_name), "%s", name);
    plugin->settings[at] = value;
    plugin->setting_count += at == plugin->setting_count;
    return true;
}

bool ws_plugin_list_put(ws_plugin_list *list, const char *key, const char *value, ws_loc loc,
                        ws_error *error)
{
    const char *start = key + sizeof WS_PLUGINS_GROUP, *dot = strchr(start, '.');
    char name[2 * WS_PLUGIN_NAME_BYTES];
    double number;

    if (!dot)
        return ws_fail(error, loc, _("'%s' must have the form plugins.NAME.SETTING"), key);
    snprintf(name, sizeof name, "%.*s", (int)ws_min(dot - start, sizeof name), start);
    if (strcmp(dot, ".file") == 0) {
        if (*value != '/')
            return ws_fail(error, loc, _("'%s' must be an absolute path; or use --plugin"), key);

        ws_named_plugin *added = ws_plugin_list_add(list, name, loc, error);
        if (!added)
            return false;
        added->is_allowed &= strcmp(added->file, value) == 0;
        return put_text(added->file, sizeof added->file, key, value, loc, error);
    }

    ws_named_plugin *plugin = find(list, name);
    if (!plugin)
        return fail_unknown(list, name, loc, error);
    if (strcmp(dot, ".hash") == 0)
        return put_text(plugin->hash, sizeof plugin->hash, key, value, loc, error);
    if (!ws_real_parse(value, &number))
        return ws_fail(error, loc, _("'%s' must be a number, not '%s'"), key, value);
    return put_setting(plugin, dot + 1, number, loc, error);
}
