#include "study/study_file.h"

#include "run/target.h"
#include "study/files.h"
#include "study/layer.h"
#include "study/slurm.h"

typedef struct {
    const ws_setting *root, *programs, *designs; /* the last may be null */
    const ws_study_changes *changes;
    ws_study *study;
    WS_LIST(ws_order) orders;     /* one for each program */
    WS_LIST(ws_loc) swept_places; /* one for each swept key */
} reader;

static const ws_setting *member(const ws_setting *group, const char *name)
{
    return config_setting_is_group(group) ? config_setting_get_member(group, name) : NULL;
}

/* Leaves `*text` as it is if there is no such member. */
static bool read_text(const ws_setting *group, const char *name, const char **text, ws_error *error)
{
    return !member(group, name) || ws_config_text(member(group, name), text, error);
}

static char *stem_of(const char *path)
{
    char *name = g_path_get_basename(path), *dot = strrchr(name, '.');

    if (dot && dot != name && ws_target_kind_of(name) != WS_TARGET_PROGRAM)
        *dot = '\0';
    return name;
}

char *ws_study_results_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *stem = stem_of(path);
    g_autofree char *name = g_strconcat(stem, ".results", NULL);

    return ws_path_from(strcmp(folder, ".") == 0 ? "" : folder, name);
}

static bool read_order(const reader *reader, const ws_setting *program, ws_order *order,
                       ws_error *error)
{
    static const char *const known[] = { "name",  "command",     "folder", "input",
                                         "files", WS_LAYER_KEYS, NULL };
    bool is_group = config_setting_is_group(program), records = true;
    const ws_setting *command = is_group ? ws_config_need(program, "command", error) : program;
    const ws_setting *files = member(program, "files"), *record = member(reader->root, "record");
    const char *place = ".", *input = "";

    if ((is_group && !ws_config_group(program, known, error)) || !command ||
        !read_text(program, "folder", &place, error) ||
        !read_text(program, "input", &input, error) ||
        (record && !ws_config_bool(record, &records, error)) ||
        !(order->command = ws_spell_settings(command, error)) ||
        (files && !(order->files = ws_spell_settings(files, error))))
        return false;
    if (!order->command[0])
        return ws_fail(error, ws_config_loc(command), _("the name of the target is empty"));

    g_autofree char *beside = g_path_get_dirname(ws_config_loc(program).file);
    g_autofree char *current = g_get_current_dir(), *base = ws_path_from(current, beside);
    order->folder = ws_path_from(base, place);
    order->place = g_strdup(place);
    order->input = g_strdup(input);
    order->records = records;
    order->words = g_strdupv((char *[]){ "--quiet", NULL });
    if (ws_order_check(order, error))
        return true;
    if (!order->command[1] && strchr(order->command[0], ' '))
        ws_error_append(error, _("; a command with arguments is a list, as in [\"./sgemm\", "
                                 "\"large\"]"));
    return ws_fail_within(error, ws_config_loc(command));
}

static bool add_name(GStrvBuilder *names, const ws_setting *group, const char *name,
                     ws_error *error)
{
    if (!read_text(group, "name", &name, error))
        return false;

    g_autofree char *valid = g_utf8_make_valid(name, -1);
    for (const char *letter = valid; *letter; letter++)
        if (g_ascii_iscntrl(*letter))
            *valid = '\0';
    g_strv_builder_add(names, valid);
    return *valid || ws_fail(error, ws_config_loc(group), _("a name must be one line of text"));
}

static bool add_named_axis(reader *reader, const char *key, const ws_setting *list,
                           GStrvBuilder *names, ws_error *error)
{
    g_auto(GStrv) values = g_strv_builder_end(names);

    if (!values[0])
        return ws_fail(error, ws_config_loc(list), _("'%s' has no values"),
                       config_setting_name(list));
    return ws_study_add_axis(reader->study, key, values, ws_config_loc(list), error);
}

static bool read_programs(reader *reader, ws_error *error)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    unsigned count;

    reader->programs = ws_config_need(reader->root, "programs", error);
    if (!ws_config_list(reader->programs, &count, error))
        return false;
    for (unsigned i = 0; i < MIN(count, WS_MOST_POINTS + 1); i++) {
        const ws_setting *program = config_setting_get_elem(reader->programs, i);
        ws_order *order = WS_APPEND(&reader->orders);

        if (!read_order(reader, program, order, error))
            return false;

        g_autofree char *stem = stem_of(order->command[0]);
        g_autofree char *arguments = g_strjoinv(" ", order->command + 1);
        g_autofree char *name = g_strjoin(" ", stem, *arguments ? arguments : NULL, NULL);
        if (!add_name(names, program, g_strdelimit(name, "\t\r\n", ' '), error))
            return false;
    }
    return add_named_axis(reader, WS_PROGRAM_AXIS, reader->programs, names, error);
}

static bool read_designs(reader *reader, ws_error *error)
{
    static const char *const known[] = { "name", WS_LAYER_KEYS, NULL };
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    unsigned count;

    reader->designs = member(reader->root, "designs");
    if (!reader->designs)
        return true;
    if (!ws_config_list(reader->designs, &count, error))
        return false;
    for (unsigned i = 0; i < count; i++) {
        const ws_setting *design = config_setting_get_elem(reader->designs, i);

        if (!ws_config_group(design, known, error) || !ws_config_need(design, "name", error) ||
            !add_name(names, design, "", error))
            return false;
    }
    return add_named_axis(reader, WS_DESIGN_AXIS, reader->designs, names, error);
}

static bool is_swept_anew(const reader *reader, const char *key)
{
    for (uint32_t i = 0; i < reader->changes->sweep_count; i++)
        if (strcmp(reader->changes->sweeps[i].key, key) == 0)
            return true;
    return false;
}

static bool add_swept(reader *reader, const char *key, char *const *values, ws_loc loc,
                      ws_error *error)
{
    *WS_APPEND(&reader->swept_places) = loc;
    return ws_study_add_swept(reader->study, key, values, loc, error);
}

static bool read_swept(void *context, const char *key, const ws_setting *leaf, ws_error *error)
{
    g_auto(GStrv) values = ws_spell_settings(leaf, error);

    return values && (is_swept_anew(context, key) ||
                      add_swept(context, key, values, ws_config_loc(leaf), error));
}

static bool read_sweep(reader *reader, ws_error *error)
{
    const ws_study_changes *changes = reader->changes;
    bool ok = ws_visit_leaves(member(reader->root, "sweep"), read_swept, reader, error);

    for (uint32_t i = 0; ok && i < changes->sweep_count; i++)
        ok =
            add_swept(reader, changes->sweeps[i].key, changes->sweeps[i].values, WS_NOWHERE, error);
    return ok;
}

static bool read_baseline(void *context, const char *key, const ws_setting *leaf, ws_error *error)
{
    const reader *reader = context;
    int found = ws_study_find_axis(reader->study, key);
    g_autofree char *value = ws_spell_setting(leaf, error);

    if (!value)
        return false;
    if (found < 1)
        return ws_fail(error, ws_config_loc(leaf),
                       _("the baseline names '%s', which is neither 'design' nor a swept key"),
                       key);

    ws_study_axis *axis = &reader->study->axes.items[found];
    int place = ws_axis_find_value(axis, value);
    g_autofree char *values = g_strjoinv(", ", axis->values);
    axis->baseline = MAX(place, 0);
    return place >= 0 || is_swept_anew(reader, key) ||
           ws_fail(error, ws_config_loc(leaf), _("the baseline's '%s' is %s, which is none of %s"),
                   key, value, values);
}

static bool read_sbatch(void *study, const char *key, const ws_setting *leaf, ws_error *error)
{
    g_autofree char *value = ws_spell_setting(leaf, error);
    g_autofree char *pair = g_strjoin("=", key, value, NULL);

    return value && (ws_slurm_add_option(((ws_study *)study)->sbatch, pair, error) ||
                     ws_fail_within(error, ws_config_loc(leaf)));
}

static bool add_points(reader *reader, unsigned program, unsigned design, ws_error *error)
{
    g_auto(ws_layers) layers;
    int culprit;

    ws_layers_init(&layers);
    if (!ws_layers_add(&layers, reader->root, error) ||
        !ws_layers_add_words(&layers, reader->changes->words, error) ||
        !ws_layers_add(&layers, config_setting_get_elem(reader->programs, program), error) ||
        (reader->designs &&
         !ws_layers_add(&layers, config_setting_get_elem(reader->designs, design), error)))
        return false;
    if (!ws_options_follow_gpgpusim(&layers.options, error))
        return ws_fail_within(error, layers.gpu_place);
    if (ws_study_add_points(reader->study, &reader->orders.items[program], &layers.options,
                            &culprit, error))
        return true;
    for (uint32_t i = 0; i < reader->swept_places.count; i++)
        *WS_APPEND(&layers.places) = reader->swept_places.items[i];
    return ws_fail_within(error, culprit < 0 ? layers.gpu_place : layers.places.items[culprit]);
}

static bool read_study(reader *reader, ws_error *error)
{
    static const char *const known[] = { "format",   "title",  "programs", "designs",     "sweep",
                                         "baseline", "record", "slurm",    WS_LAYER_KEYS, NULL };
    const ws_setting *root = reader->root;
    g_autofree char *stem = stem_of(ws_config_loc(root).file);
    const char *title = stem;

    if (!ws_config_format(root, WS_STUDY_FORMAT, error) || !ws_config_group(root, known, error) ||
        !read_text(root, "title", &title, error))
        return false;
    reader->study = ws_study_new(title);
    if (!read_programs(reader, error) || !read_designs(reader, error) ||
        !read_sweep(reader, error) ||
        !ws_visit_leaves(member(root, "baseline"), read_baseline, reader, error) ||
        !ws_visit_leaves(member(root, "slurm"), read_sbatch, reader->study, error))
        return false;

    unsigned designs = reader->designs ? config_setting_length(reader->designs) : 1;
    for (unsigned i = 0; i < reader->orders.count * designs; i++)
        if (!add_points(reader, i / designs, i % designs, error))
            return false;
    return true;
}

ws_study *ws_study_read(const char *path, const ws_study_changes *changes, ws_error *error)
{
    ws_setting *root = ws_config_read(path, error);
    reader reader = { .root = root, .changes = changes };

    if (root && !read_study(&reader, error))
        g_clear_pointer(&reader.study, ws_study_free);
    for (uint32_t i = 0; i < reader.orders.count; i++)
        ws_order_clear(&reader.orders.items[i]);
    g_free(reader.orders.items);
    g_free(reader.swept_places.items);
    ws_config_free(root);
    return reader.study;
}
