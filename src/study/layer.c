#include "study/layer.h"

#include "core/base/gpu_keys.h"
#include "run/gpu_file.h"
#include "study/files.h"

static bool visit_within(const char *prefix, const ws_setting *group, ws_leaf_visitor *visit,
                         void *context, ws_error *error)
{
    for (int i = 0; i < config_setting_length(group); i++) {
        const ws_setting *member = config_setting_get_elem(group, i);
        g_autofree char *key =
            g_strconcat(prefix, *prefix ? "." : "", config_setting_name(member), NULL);

        if (!(config_setting_is_group(member) ? visit_within(key, member, visit, context, error)
                                              : visit(context, key, member, error)))
            return false;
    }
    return true;
}

bool ws_visit_leaves(const ws_setting *group, ws_leaf_visitor *visit, void *context,
                     ws_error *error)
{
    if (group && !config_setting_is_group(group))
        return ws_config_group(group, (const char *[]){ NULL }, error);
    return !group || visit_within("", group, visit, context, error);
}

char *ws_spell_setting(const ws_setting *setting, ws_error *error)
{
    char key[256];

    switch (config_setting_type(setting)) {
    case CONFIG_TYPE_INT64:
        return g_strdup_printf("%lld", config_setting_get_int64(setting));
    case CONFIG_TYPE_FLOAT:
        return g_strdup(ws_gpu_exact_number(config_setting_get_float(setting)).text);
    case CONFIG_TYPE_STRING:
        return g_strdup(config_setting_get_string(setting));
    default:
        ws_config_key(setting, key, sizeof key);
        ws_fail(error, ws_config_loc(setting), _("'%s' must be a number, or text in quotes"), key);
        return NULL;
    }
}

GStrv ws_spell_settings(const ws_setting *setting, ws_error *error)
{
    bool is_list = config_setting_is_list(setting);
    int count = is_list ? config_setting_length(setting) : 1;
    g_auto(GStrv) words = g_new0(char *, count + 1);

    for (int i = 0; i < count; i++) {
        words[i] = ws_spell_setting(is_list ? config_setting_get_elem(setting, i) : setting, error);
        if (!words[i])
            return NULL;
    }
    return g_steal_pointer(&words);
}

bool ws_fail_within(ws_error *error, ws_loc loc)
{
    char cause[sizeof error->message];

    if (!loc.file)
        return false;
    ws_error_format(error, cause, sizeof cause);
    return ws_fail(error, loc, "%s", cause);
}

void ws_layers_init(ws_layers *layers)
{
    *layers = (ws_layers){ 0 };
    ws_options_init(&layers->options);
    /* They would be most of the results' size, and only close-ups need them. */
    layers->options.snapshot_bytes = 0;
}

void ws_layers_clear(ws_layers *layers)
{
    ws_options_free(&layers->options);
    g_free(layers->places.items);
}

/* The points run in folders of their own. */
static void anchor_gpu(ws_options *options, const char *folder)
{
    g_auto(GStrv) shipped = ws_gpu_shipped_names();
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *path = ws_path_from(absolute, options->gpu);

    if (g_strv_contains((const char **)shipped, options->gpu) ||
        (!strpbrk(options->gpu, "/.") && access(path, F_OK) != 0))
        return;
    free(options->gpu);
    options->gpu = g_steal_pointer(&path);
}

static bool take(ws_layers *layers, char *const **words, ws_loc loc, ws_error *error)
{
    bool names_gpu = g_str_has_prefix(**words, "--gpu");

    if (!ws_options_take(&layers->options, words, NULL, 0, error))
        return ws_fail_within(error, loc);
    while (layers->places.count < layers->options.setting_count)
        *WS_APPEND(&layers->places) = loc;
    if (names_gpu) {
        g_autofree char *folder = g_path_get_dirname(loc.file ? loc.file : ".");

        anchor_gpu(&layers->options, folder);
        layers->gpu_place = loc;
    }
    return true;
}

bool ws_layers_add_words(ws_layers *layers, char *const *words, ws_error *error)
{
    while (words && *words)
        if (!take(layers, &words, WS_NOWHERE, error))
            return false;
    return true;
}

static bool take_valued(ws_layers *layers, const char *option, const ws_setting *setting,
                        ws_error *error)
{
    g_autofree char *value = ws_spell_setting(setting, error);
    g_autofree char *word = g_strjoin("=", option, value, NULL);

    return value && take(layers, &(char *const *){ (char *[]){ word, NULL } },
                         ws_config_loc(setting), error);
}

static bool take_setting(void *layers, const char *key, const ws_setting *leaf, ws_error *error)
{
    g_autofree char *option = g_strconcat("--set=", key, NULL);

    return take_valued(layers, option, leaf, error);
}

static bool take_option(void *layers, const char *key, const ws_setting *leaf, ws_error *error)
{
    static const char *const flags[] = { "cold", "sample", "allow_overruns", NULL };
    g_autofree char *option = g_strdelimit(g_strconcat("--", key, NULL), "_", '-');
    bool is_on;

    if (!g_strv_contains(flags, key))
        return take_valued(layers, option, leaf, error);
    if (!ws_config_bool(leaf, &is_on, error))
        return false;

    ws_options *options = &((ws_layers *)layers)->options;
    bool *const members[] = { &options->cold, &options->samples, &options->allow_overruns };
    for (size_t i = 0; i < WS_COUNT(members); i++)
        if (strcmp(key, flags[i]) == 0)
            *members[i] = is_on;
    return true;
}

bool ws_layers_add(ws_layers *layers, const ws_setting *group, ws_error *error)
{
    /* None that writes a file or loads code: those are for the command line to give. */
    static const char *const known[] = { "mode",      "cold",     "max_cycles", "time",
                                         "sample",    "max_arch", "check",      "allow_overruns",
                                         "snapshots", NULL };

    if (!group || !config_setting_is_group(group))
        return true;

    const ws_setting *gpu = config_setting_get_member(group, "gpu");
    const ws_setting *options = config_setting_get_member(group, "options");
    return (!gpu || take_valued(layers, "--gpu", gpu, error)) &&
           ws_visit_leaves(config_setting_get_member(group, "set"), take_setting, layers, error) &&
           (!options || ws_config_group(options, known, error)) &&
           ws_visit_leaves(options, take_option, layers, error);
}
