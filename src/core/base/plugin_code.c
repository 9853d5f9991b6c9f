#include "core/base/plugin_code.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "core/base/file.h"
#include "core/base/nearest.h"
#include "core/base/real_text.h"

enum { MOST_FILE_BYTES = 256 << 20, MOST_STATE_BYTES = 64 << 20 };

static const warpscope_setting enabled = { "enabled", 1, 0, 1 };

static bool check_hash(ws_named_plugin *named, ws_error *error)
{
    char hash[sizeof named->hash];
    size_t size;
    char *bytes = ws_file_read(named->file, MOST_FILE_BYTES, &size, error);

    if (!bytes)
        return false;

    XXH128_hash_t sum = XXH3_128bits(bytes, size);
    free(bytes);
    snprintf(hash, sizeof hash, "%016" PRIx64 "%016" PRIx64, sum.high64, sum.low64);
    if (*named->hash && strcmp(named->hash, hash) != 0)
        return ws_fail(error, (ws_loc){ .file = named->file },
                       _("the plugin has changed: its hash is %s, not %s"), hash, named->hash);
    memcpy(named->hash, hash, sizeof hash);
    return true;
}

static bool check_name(const char *name, const char *path, ws_error *error)
{
    return (name && ws_is_plugin_name(name)) ||
           ws_fail(error, (ws_loc){ .file = path },
                   _("the plugin gives '%s' as a name; warpscope_plugin.h has the rules"),
                   name ? name : "");
}

static bool check_units(const warpscope_plugin *hooks, const char *path, ws_error *error)
{
    const warpscope_unit_hooks *kinds[] = { &hooks->sm, &hooks->channel, &hooks->dispatcher };

    for (size_t i = 0; i < WS_COUNT(kinds); i++) {
        if (kinds[i]->tick && !kinds[i]->tick_cycles)
            return ws_fail(error, (ws_loc){ .file = path },
                           _("the plugin has a tick, but no tick_cycles"));
        if (kinds[i]->state_bytes > MOST_STATE_BYTES)
            return ws_fail(error, (ws_loc){ .file = path },
                           _("the plugin wants more than %d MiB of state for one unit"),
                           MOST_STATE_BYTES >> 20);
    }
    return true;
}

/* Null on failure; `*library` may have to be closed all the same. */
static const warpscope_plugin *load(const char *path, void **library, ws_error *error)
{
    ws_loc loc = { .file = path };

    if (!(*library = dlopen(path, RTLD_NOW | RTLD_LOCAL))) {
        ws_fail(error, WS_NOWHERE, _("cannot load a plugin: %s"), dlerror());
        return NULL;
    }

    const uint32_t *version = dlsym(*library, "warpscope_plugin_version");
    const warpscope_plugin *hooks = dlsym(*library, "warpscope_plugin_hooks");

    if (version && *version != WARPSCOPE_PLUGIN_VERSION)
        ws_fail(error, loc,
                _("the plugin was built for version %u of warpscope_plugin.h, and this warpscope "
                  "has version %d; build it again"),
                *version, WARPSCOPE_PLUGIN_VERSION);
    else if (!version || !hooks)
        ws_fail(error, loc, _("this is no plugin: it does not define WARPSCOPE_PLUGIN"));
    else if (check_name(hooks->name, path, error) && check_units(hooks, path, error))
        return hooks;
    return NULL;
}

bool ws_plugin_list_add_file(ws_plugin_list *list, const char *path, ws_error *error)
{
    void *library;
    const warpscope_plugin *hooks = load(path, &library, error);
    ws_named_plugin *named =
        hooks ? ws_plugin_list_add(list, hooks->name, WS_NOWHERE, error) : NULL;

    if (library)
        dlclose(library);
    if (!named)
        return false;
    if (named->is_allowed && strcmp(named->file, path) != 0)
        return ws_fail(error, WS_NOWHERE, _("both %s and %s are the plugin '%s'"), named->file,
                       path, named->name);
    named->is_allowed = true;
    return (size_t)snprintf(named->file, sizeof named->file, "%s", path) < sizeof named->file ||
           ws_fail(error, WS_NOWHERE, _("'%s' must have at most %zu bytes"), "--plugin",
                   sizeof named->file - 1);
}

static const warpscope_setting *setting_at(const warpscope_plugin *hooks, uint32_t index)
{
    if (!index)
        return &enabled;
    return index <= WARPSCOPE_MOST_SETTINGS && hooks->settings[index - 1].name
               ? &hooks->settings[index - 1]
               : NULL;
}

static bool take_setting(ws_named_plugin *named, const warpscope_plugin *hooks, const char *name,
                         double value, ws_error *error)
{
    ws_nearest search = { .typed = name };
    const warpscope_setting *setting;
    uint32_t at = 0;

    for (; (setting = setting_at(hooks, at)) && strcmp(setting->name, name) != 0; at++)
        ws_nearest_offer(&search, setting->name);
    if (!setting) {
        ws_fail(error, WS_NOWHERE, _("the plugin '%s' has no setting '%s'"), named->name, name);
        return ws_nearest_suggest(&search, error);
    }
    if (!(value >= setting->least && value <= setting->greatest))
        return ws_fail(error, WS_NOWHERE, _("'plugins.%s.%s' must be from %s to %s, not %s"),
                       named->name, name, ws_real_format(setting->least).text,
                       ws_real_format(setting->greatest).text, ws_real_format(value).text);
    /* Results store the text, which must give the very same number again. */
    return ws_real_parse(ws_real_format(value).text, &named->settings[at]) ||
           ws_fail(error, WS_NOWHERE, _("'%s' must be a number, not '%s'"), name,
                   ws_real_format(value).text);
}

static bool fail_taken(const char *name, const char *path, ws_error *error)
{
    return ws_fail(error, (ws_loc){ .file = path }, _("the plugin cannot use the name '%s' again"),
                   name);
}

static bool complete_settings(ws_named_plugin *named, const warpscope_plugin *hooks,
                              ws_error *error)
{
    const ws_named_plugin given = *named;
    const warpscope_setting *setting;

    for (named->setting_count = 0; (setting = setting_at(hooks, named->setting_count));) {
        bool is_taken = strcmp(setting->name, "file") == 0 || strcmp(setting->name, "hash") == 0;

        for (uint32_t i = 0; i < named->setting_count; i++)
            is_taken |= strcmp(named->setting_names[i], setting->name) == 0;
        if (is_taken)
            return fail_taken(setting->name, named->file, error);
        if (!check_name(setting->name, named->file, error) ||
            !take_setting(named, hooks, setting->name, setting->value, error))
            return false;
        snprintf(named->setting_names[named->setting_count++], sizeof(ws_plugin_name), "%s",
                 setting->name);
    }
    for (uint32_t i = 0; i < given.setting_count; i++)
        if (!take_setting(named, hooks, given.setting_names[i], given.settings[i], error))
            return false;
    return true;
}

static bool add_counters(ws_plugin_list *list, const ws_named_plugin *named,
                         const warpscope_plugin *hooks, ws_error *error)
{
    for (uint32_t i = 0; i < WARPSCOPE_MOST_COUNTERS && hooks->counters[i].name; i++) {
        const warpscope_counter *counter = &hooks->counters[i];

        if (!check_name(counter->name, named->file, error))
            return false;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (strcmp(hooks->counters[earlier].name, counter->name) == 0)
                return fail_taken(counter->name, named->file, error);
        if (!ws_plugin_list_add_counter(list, named->name, counter))
            return ws_fail(error, WS_NOWHERE, _("the plugins have more than %d counters together"),
                           WARPSCOPE_MOST_COUNTERS);
    }
    return true;
}

/* The first hook that both have, of those that choose; or null. */
static const char *shared_choice(const warpscope_plugin *a, const warpscope_plugin *b)
{
#define BOTH(hook) a->hook && b->hook ? #hook:
    return BOTH(pick_warp) BOTH(l1.admit) BOTH(l1.victim) BOTH(l2.admit) BOTH(l2.victim)
        BOTH(pick_read) BOTH(place_cta) NULL;
#undef BOTH
}

static bool enable(ws_plugins *plugins, ws_plugin plugin, ws_error *error)
{
    for (const ws_plugin *other = plugins->enabled; other < plugins->enabled + plugins->count;
         other++)
        if (shared_choice(other->hooks, plugin.hooks))
            return ws_fail(error, WS_NOWHERE,
                           _("the plugins '%s' and '%s' both have %s, and only one can choose"),
                           other->hooks->name, plugin.hooks->name,
                           shared_choice(other->hooks, plugin.hooks));
    plugins->enabled[plugins->count++] = plugin;
    return true;
}

static bool open_one(ws_plugins *plugins, ws_plugin_list *list, uint32_t index, ws_error *error)
{
    ws_named_plugin *named = &list->items[index];
    ws_plugin plugin = { .settings = &named->settings[1], .first_counter = list->counter_count };

    if (!check_hash(named, error) ||
        !(plugin.hooks = load(named->file, &plugins->libraries[index], error)))
        return false;
    if (strcmp(plugin.hooks->name, named->name) != 0)
        return ws_fail(error, (ws_loc){ .file = named->file },
                       _("this is the plugin '%s', but the description calls it '%s'"),
                       plugin.hooks->name, named->name);
    return complete_settings(named, plugin.hooks, error) &&
           add_counters(list, named, plugin.hooks, error) &&
           (!named->settings[0] || enable(plugins, plugin, error));
}

bool ws_plugins_open(ws_plugins *plugins, ws_plugin_list *list, bool allows_any, ws_error *error)
{
    for (const ws_named_plugin *named = list->items; named < list->items + list->count; named++)
        if (!allows_any && !named->is_allowed)
            return ws_fail(error, WS_NOWHERE,
                           _("the GPU description would run the code in %s as the plugin '%s'; if "
                             "you trust it, give --allow-plugins"),
                           named->file, named->name);
    list->counter_count = 0;
    for (uint32_t i = 0; i < list->count; i++)
        if (!open_one(plugins, list, i, error))
            return false;
    return true;
}

void ws_plugins_close(ws_plugins *plugins)
{
    for (size_t i = 0; i < WS_MAX_PLUGINS; i++)
        if (plugins->libraries[i])
            dlclose(plugins->libraries[i]);
    *plugins = (ws_plugins){ 0 };
}
