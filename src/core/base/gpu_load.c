/* Finds a GPU description and reads it over its base. */
#include <dirent.h>
#include <errno.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/config_text.h"
#include "core/base/file.h"
#include "core/base/gpgpusim.h"
#include "core/base/gpu_keys.h"
#include "core/base/nearest.h"
#include "core/base/paths.h"
#include "core/base/real_text.h"

enum { MAX_BASES = 8, KEY_BYTES = 256 };

static bool load(ws_gpu *gpu, const char *name, ws_loc from, unsigned depth, ws_error *error);

/* The length of a file name without the extension of descriptions. */
static size_t stem_length(const char *name)
{
    const char *dot = strrchr(name, '.');

    return dot && dot != name && strcmp(dot, WS_GPU_EXTENSION) == 0 ? (size_t)(dot - name)
                                                                    : strlen(name);
}

static bool has_extension(const char *name)
{
    return stem_length(name) < strlen(name);
}

static int is_description(const struct dirent *entry)
{
    return has_extension(entry->d_name);
}

static bool fail_unknown_gpu(const char *name, const char *folder, ws_loc from, ws_error *error)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_description, versionsort);

    ws_fail(error, from, _("'%s' is neither a file nor a GPU that comes with warpscope"), name);
    if (count < 0) {
        ws_error_append(error, _("; their folder %s cannot be read"), folder);
        return false;
    }
    for (int i = 0; i < count; i++) {
        ws_error_append(error, i ? ", %.*s" : _("; those are: %.*s"),
                        (int)stem_length(entries[i]->d_name), entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return false;
}

/* A shipped name wins over a file of that name, so that "h100" means the same in every folder. */
static bool locate(const char *name, ws_loc from, char path[PATH_MAX], ws_error *error)
{
    char folder[PATH_MAX];
    bool is_path = strchr(name, '/') || has_extension(name);

    if (!ws_path(WS_DIR_DATA, "gpus", folder, error))
        return false;
    if (!is_path && snprintf(path, PATH_MAX, "%s/%s" WS_GPU_EXTENSION, folder, name) < PATH_MAX &&
        access(path, F_OK) == 0)
        return true;
    if (!ws_file_beside(from.file ? from.file : "", name, path, PATH_MAX, error))
        return false;
    return (is_path && !from.file) || (*name && access(path, F_OK) == 0) ||
           fail_unknown_gpu(name, folder, from, error);
}

static bool read_value(ws_gpu *gpu, const ws_gpu_key *key, const ws_setting *setting,
                       ws_error *error)
{
    void *member = (char *)gpu + key->offset;
    const char *text;
    int64_t whole;

    if (key->type == WS_KEY_REAL)
        return ws_config_real(setting, key->least, key->greatest, member, error);
    if (key->type == WS_KEY_TEXT)
        return ws_config_text(setting, &text, error) &&
               ws_gpu_put(gpu, key, text, ws_config_loc(setting), error);
    if (!ws_config_int(setting, (int64_t)key->least, (int64_t)key->greatest, &whole, error))
        return false;
    *(uint32_t *)member = (uint32_t)whole;
    return true;
}

static bool read_plugin_value(ws_gpu *gpu, const ws_setting *setting, ws_error *error)
{
    const char *name = config_setting_name(setting), *text;
    ws_loc loc = ws_config_loc(setting);
    char key[KEY_BYTES], beside[PATH_MAX], path[PATH_MAX];
    double number;

    ws_config_key(setting, key, sizeof key);
    if (strcmp(name, "hash") == 0)
        return ws_config_text(setting, &text, error) &&
               ws_plugin_list_put(&gpu->plugins, key, text, loc, error);
    if (strcmp(name, "file") == 0) {
        if (!ws_config_text(setting, &text, error) ||
            !ws_file_beside(loc.file, text, beside, sizeof beside, error))
            return false;
        return realpath(beside, path) ? ws_plugin_list_put(&gpu->plugins, key, path, loc, error)
                                      : ws_fail(error, loc, "%s: %s", beside, strerror(errno));
    }
    if (config_setting_type(setting) == CONFIG_TYPE_BOOL)
        number = config_setting_get_bool(setting);
    else if (!ws_config_real(setting, -DBL_MAX, DBL_MAX, &number, error))
        return false;
    return ws_plugin_list_put(&gpu->plugins, key, ws_real_format(number).text, loc, error);
}

/* A plugin's file comes first, since that is what adds it. */
static bool read_plugins(ws_gpu *gpu, const ws_setting *plugins, ws_error *error)
{
    const char *form = _("name a plugin like this: plugins = { mine = { file = \"mine.so\"; }; };");

    if (!config_setting_is_group(plugins))
        return ws_fail(error, ws_config_loc(plugins), "%s", form);
    for (int i = 0; i < config_setting_length(plugins); i++) {
        const ws_setting *plugin = config_setting_get_elem(plugins, i);
        const ws_setting *file = config_setting_get_member(plugin, "file");

        if (!config_setting_is_group(plugin))
            return ws_fail(error, ws_config_loc(plugin), "%s", form);
        if (file && !read_plugin_value(gpu, file, error))
            return false;
        if (!file && !config_setting_length(plugin))
            return ws_config_need(plugin, "file", error);
        for (int at = 0; at < config_setting_length(plugin); at++)
            if (!read_plugin_value(gpu, config_setting_get_elem(plugin, at), error))
                return false;
    }
    return true;
}

/* The two settings that are about the file, not the GPU. */
static const char *const headings[] = { "format", "base" };

static bool read_setting(ws_gpu *gpu, const ws_setting *setting, ws_error *error)
{
    bool is_group = config_setting_is_group(setting);
    char name[KEY_BYTES];

    ws_config_key(setting, name, sizeof name);
    if (strcmp(name, WS_PLUGINS_GROUP) == 0)
        return read_plugins(gpu, setting, error);
    if (is_group && (config_setting_is_root(setting) || ws_gpu_is_group(name))) {
        for (int i = 0; i < config_setting_length(setting); i++)
            if (!read_setting(gpu, config_setting_get_elem(setting, i), error))
                return false;
        return true;
    }

    ws_nearest heading = { .typed = name };
    for (size_t i = 0; i < WS_COUNT(headings); i++)
        ws_nearest_offer(&heading, headings[i]);
    if (heading.best && strcmp(heading.best, name) == 0)
        return true;

    const ws_gpu_key *key = ws_gpu_key_find(name, ws_config_loc(setting), error);
    if (key)
        return read_value(gpu, key, setting, error);
    /* A mistyped group is best matched by the whole key of its first member. */
    if (is_group && config_setting_length(setting))
        return read_setting(gpu, config_setting_get_elem(setting, 0), error);
    if (heading.best && heading.distance <= 1) {
        ws_fail(error, ws_config_loc(setting), _("unknown key '%s'"), name);
        ws_nearest_suggest(&heading, error);
    }
    return false;
}

static bool check_complete(const ws_setting *root, ws_error *error)
{
    enum { MOST_NAMED = 12 };
    unsigned missing = 0;

    for (size_t i = 0; i < ws_gpu_key_count; i++) {
        const char *name = ws_gpu_keys[i].key;

        if (config_lookup(root->config, name) || ws_gpu_default(&ws_gpu_keys[i]) ||
            strcmp(name, "name") == 0)
            continue;
        if (++missing == 1)
            ws_fail(error, ws_config_loc(root), _("keys are missing: %s"), name);
        else if (missing <= MOST_NAMED)
            ws_error_append(error, ", %s", name);
    }
    if (missing > MOST_NAMED)
        ws_error_append(error, _(" and %u more"), missing - MOST_NAMED);
    if (missing)
        ws_error_append(error, _("; add them, or take them from a base, as in: base = \"h100\";"));
    return !missing;
}

static bool start_from_defaults(ws_gpu *gpu, ws_error *error)
{
    memset(gpu, 0, sizeof *gpu);
    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++)
        if (ws_gpu_default(key) && !ws_gpu_put(gpu, key, ws_gpu_default(key), WS_NOWHERE, error))
            return false;
    return true;
}

static bool start_from_base(ws_gpu *gpu, const ws_setting *base, unsigned depth, ws_error *error)
{
    const char *name;

    if (!ws_config_text(base, &name, error))
        return false;
    if (depth == MAX_BASES)
        return ws_fail(error, ws_config_loc(base),
                       _("the bases form a circle, or a chain of more than %d"), MAX_BASES);
    return load(gpu, name, ws_config_loc(base), depth + 1, error);
}

/* A changed GPU must not pass for its base in reports. */
static void name_after_file(ws_gpu *gpu, const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    size_t length = ws_min(stem_length(name), sizeof gpu->name - 1);

    while (length && (name[length] & 0xc0) == 0x80) /* not inside a UTF-8 character */
        length--;
    memset(gpu->name, 0, sizeof gpu->name);
    memcpy(gpu->name, name, length);
}

/* The base has passed the rules, so the fault lies with a key that this file sets. */
static bool check_rules(const ws_gpu *gpu, const ws_setting *root, ws_error *error)
{
    const char *const *keys;
    const ws_setting *culprit = NULL;
    ws_error broken;

    if (ws_gpu_check_rules(gpu, &keys, &broken))
        return true;
    while (*keys && !culprit)
        culprit = config_lookup(root->config, *keys++);
    return ws_fail(error, ws_config_loc(culprit ? culprit : root), "%s", broken.message);
}

static bool read_description(ws_gpu *gpu, const ws_setting *root, unsigned depth, ws_error *error)
{
    const ws_setting *base = config_setting_get_member(root, "base");

    if (!ws_config_format(root, WS_GPU_FORMAT, error))
        return false;
    if (!(base ? start_from_base(gpu, base, depth, error) : start_from_defaults(gpu, error)))
        return false;
    name_after_file(gpu, ws_config_loc(root).file);
    return read_setting(gpu, root, error) && (base || check_complete(root, error)) &&
           check_rules(gpu, root, error);
}

/* `from` is the place of the `base` setting that asks for this description, if one does. */
static bool load(ws_gpu *gpu, const char *name, ws_loc from, unsigned depth, ws_error *error)
{
    char path[PATH_MAX];

    if (!locate(name, from, path, error))
        return false;
    if (ws_is_gpgpusim_file(path)) {
        if (!ws_gpgpusim_load_gpu(gpu, path, error))
            return false;
        name_after_file(gpu, path);
        return true;
    }

    ws_setting *root = ws_config_read(path, error);
    bool ok = root && read_description(gpu, root, depth, error);

    ws_config_free(root);
    return ok;
}

bool ws_gpu_load(ws_gpu *gpu, const char *name_or_path, ws_error *error)
{
    return load(gpu, name_or_path, WS_NOWHERE, 0, error);
}
