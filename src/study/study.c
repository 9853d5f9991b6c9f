#include "study/study.h"

#include <math.h>

#include "core/base/gpu_keys.h"
#include "core/base/real_text.h"
#include "study/files.h"

static void free_job(void *data)
{
    ws_job *job = data;

    g_free(job->fingerprint);
    ws_result_free(job->result);
    g_free(job);
}

ws_study *ws_study_new(const char *title)
{
    ws_study *study = g_new(ws_study, 1);

    *study = (ws_study){ .title = g_utf8_make_valid(title, -1),
                         .jobs = g_ptr_array_new_with_free_func(free_job),
                         .sbatch = g_ptr_array_new_with_free_func(g_free) };
    return study;
}

void ws_study_free(ws_study *study)
{
    if (!study)
        return;
    for (uint32_t i = 0; i < study->axes.count; i++) {
        g_free(study->axes.items[i].key);
        g_strfreev(study->axes.items[i].values);
    }
    for (uint32_t i = 0; i < study->points.count; i++)
        ws_order_clear(&study->points.items[i].order);
    g_free(study->axes.items);
    g_free(study->points.items);
    g_ptr_array_unref(study->jobs);
    g_ptr_array_unref(study->sbatch);
    g_free(study->title);
    g_free(study->results);
    g_free(study);
}

static bool is_swept(const char *key)
{
    return strcmp(key, WS_PROGRAM_AXIS) != 0 && strcmp(key, WS_DESIGN_AXIS) != 0;
}

/* A plugin's keys are not among the GPU's own, and show their type by their values. */
static ws_key_type type_of(const char *key, char *const *values)
{
    const ws_gpu_key *known = ws_gpu_key_find(key, WS_NOWHERE, &(ws_error){ 0 });
    ws_key_type type = is_swept(key) ? WS_KEY_INT : WS_KEY_TEXT;
    double number;

    if (known)
        return known->type;
    for (; *values && type != WS_KEY_TEXT; values++)
        if (!ws_real_parse(*values, &number))
            type = WS_KEY_TEXT;
        else if (number != (uint32_t)fabs(fmod(number, 0x1p32)))
            type = WS_KEY_REAL;
    return type;
}

static char *plain_value(const ws_study_axis *axis, const char *value)
{
    double number;

    return axis->type != WS_KEY_TEXT && ws_real_parse(value, &number)
               ? g_strdup_printf("%a", number)
               : g_strdup(value);
}

int ws_axis_find_value(const ws_study_axis *axis, const char *value)
{
    g_autofree char *wanted = plain_value(axis, value);

    for (int i = 0; axis->values[i]; i++) {
        g_autofree char *plain = plain_value(axis, axis->values[i]);

        if (strcmp(plain, wanted) == 0)
            return i;
    }
    return -1;
}

static bool check_values(const ws_study_axis *axis, ws_loc loc, ws_error *error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    if (!axis->count)
        return ws_fail(error, loc, _("'%s' has no values"), axis->key);
    for (char **value = axis->values; *value; value++)
        if (!g_hash_table_add(seen, plain_value(axis, *value)))
            return is_swept(axis->key)
                       ? ws_fail(error, loc, _("the sweep of '%s' has the value '%s' twice"),
                                 axis->key, *value)
                       : ws_fail(error, loc, _("two are called '%s'; give each its own 'name'"),
                                 *value);
    return true;
}

bool ws_study_add_axis(ws_study *study, const char *key, char *const *values, ws_loc loc,
                       ws_error *error)
{
    uint64_t points = g_strv_length((char **)values);

    if (ws_study_find_axis(study, key) >= 0)
        return ws_fail(error, loc, _("'%s' is swept twice; give all its values in one --sweep"),
                       key);
    for (uint32_t i = 0; i < study->axes.count; i++)
        points *= study->axes.items[i].count;
    if (points > WS_MOST_POINTS)
        return ws_fail(error, loc, _("a sweep or a study may have %d points at most"),
                       WS_MOST_POINTS);

    ws_study_axis *axis = WS_APPEND(&study->axes);
    *axis = (ws_study_axis){ g_strdup(key), g_strdupv((char **)values),
                             g_strv_length((char **)values), .type = type_of(key, values) };
    return check_values(axis, loc, error);
}

bool ws_study_add_swept(ws_study *study, const char *key, char *const *values, ws_loc loc,
                        ws_error *error)
{
    if (!is_swept(key))
        return ws_fail(error, loc, _("unknown key '%s'"), key);
    if (strcmp(key, "name") == 0)
        return ws_fail(error, loc, _("'name' cannot be swept, since it is only a label"));
    return ws_study_add_axis(study, key, values, loc, error);
}

int ws_study_find_axis(const ws_study *study, const char *key)
{
    for (uint32_t i = 0; i < study->axes.count; i++)
        if (strcmp(study->axes.items[i].key, key) == 0)
            return (int)i;
    return -1;
}

uint32_t ws_study_stride(const ws_study *study, uint32_t axis)
{
    uint32_t stride = 1;

    while (++axis < study->axes.count)
        stride *= study->axes.items[axis].count;
    return stride;
}

uint32_t ws_study_first_swept(const ws_study *study)
{
    return ws_study_find_axis(study, WS_DESIGN_AXIS) == 1 ? 2 : 1;
}

uint32_t ws_study_place(const ws_study *study, uint32_t point, uint32_t axis)
{
    return point / ws_study_stride(study, axis) % study->axes.items[axis].count;
}

uint32_t ws_study_move(const ws_study *study, uint32_t point, uint32_t axis, uint32_t place)
{
    return point + (place - ws_study_place(study, point, axis)) * ws_study_stride(study, axis);
}

const char *ws_study_value(const ws_study *study, uint32_t point, uint32_t axis)
{
    return study->axes.items[axis].values[ws_study_place(study, point, axis)];
}

uint32_t ws_study_baseline(const ws_study *study, uint32_t point)
{
    for (uint32_t axis = 1; axis < study->axes.count; axis++)
        point = ws_study_move(study, point, axis, study->axes.items[axis].baseline);
    return point;
}

char *ws_study_name_point(const ws_study *study, uint32_t point, uint32_t first_axis,
                          const char *separator)
{
    GString *name = g_string_new(NULL);

    for (uint32_t axis = first_axis; axis < study->axes.count; axis++) {
        if (axis > first_axis)
            g_string_append(name, separator);
        if (axis >= ws_study_first_swept(study))
            g_string_append_printf(name, "%s=", study->axes.items[axis].key);
        g_string_append(name, ws_study_value(study, point, axis));
    }
    return g_string_free(name, false);
}

/* The setting with which the failure first comes about. */
static int find_culprit(ws_options options, const ws_error *error)
{
    size_t count = options.setting_count;
    ws_error trial;

    for (options.setting_count = 0; options.setting_count < count; options.setting_count++)
        if (!ws_options_load_gpu(&options, &(ws_gpu){ 0 }, &trial) &&
            strcmp(trial.message, error->message) == 0)
            break;
    return (int)options.setting_count - 1;
}

static bool add_point(ws_study *study, const ws_order *order, ws_options options, int *culprit,
                      ws_error *error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    uint32_t point = study->points.count;

    for (size_t i = 0; i < options.setting_count; i++)
        g_strv_builder_add(builder, options.settings[i]);
    for (uint32_t axis = ws_study_first_swept(study); axis < study->axes.count; axis++) {
        g_autofree char *setting =
            g_strjoin("=", study->axes.items[axis].key, ws_study_value(study, point, axis), NULL);

        g_strv_builder_add(builder, setting);
    }

    g_auto(GStrv) settings = g_strv_builder_end(builder);
    options.settings = settings;
    options.setting_count = g_strv_length(settings);
    if (!ws_options_load_gpu(&options, &(ws_gpu){ 0 }, error)) {
        g_autofree char *name = ws_study_name_point(study, point, study->is_sweep, " ");

        *culprit = find_culprit(options, error);
        if (!*error->file)
            ws_error_append(error, study->is_sweep ? _(" (in the sweep, at %s)") : _(" (at %s)"),
                            name);
        return false;
    }

    g_autofree char *text = ws_options_format(&options);
    ws_order own = *order;
    own.options = text;
    WS_APPEND(&study->points)->order = ws_order_copy(&own);
    return text || ws_fail_no_memory(error);
}

bool ws_study_add_points(ws_study *study, const ws_order *order, const ws_options *options,
                         int *culprit, ws_error *error)
{
    *culprit = -1;
    if (!ws_options_check(options, error))
        return false;
    for (uint32_t left = ws_study_stride(study, ws_study_first_swept(study) - 1); left; left--)
        if (!add_point(study, order, *options, culprit, error))
            return false;
    return true;
}

void ws_study_give_job(ws_study *study, uint32_t point, const char *fingerprint, GHashTable *known)
{
    ws_job *job = g_hash_table_lookup(known, fingerprint);

    if (!job) {
        job = g_new(ws_job, 1);
        *job = (ws_job){ .fingerprint = g_strdup(fingerprint), .point = point };
        g_ptr_array_add(study->jobs, job);
        g_hash_table_insert(known, job->fingerprint, job);
    }
    study->points.items[point].job = job;
}

bool ws_study_identify(ws_study *study, ws_error *error)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(ws_hasher) hasher = ws_hasher_new();

    for (uint32_t i = 0; i < study->points.count; i++) {
        g_autofree char *fingerprint = ws_fingerprint(hasher, &study->points.items[i].order, error);

        if (!fingerprint)
            return false;
        ws_study_give_job(study, i, fingerprint, known);
    }
    return true;
}

const ws_result *ws_study_result(const ws_study *study, uint32_t point)
{
    const ws_job *job = study->points.items[point].job;

    return job ? job->result : NULL;
}

double ws_study_speed_up(const ws_study *study, uint32_t point)
{
    double time = ws_result_total(ws_study_result(study, point), "time_us");
    double before =
        ws_result_total(ws_study_result(study, ws_study_baseline(study, point)), "time_us");

    return time > 0 && before > 0 ? before / time : NAN;
}

int ws_study_exit_status(const ws_study *study)
{
    for (uint32_t i = 0; i < study->points.count; i++)
        if (ws_study_result(study, i) && ws_study_result(study, i)->exit_status)
            return ws_study_result(study, i)->exit_status;
    return 0;
}

char *ws_job_path(const ws_study *study, const ws_job *job, const char *name)
{
    return g_build_filename(study->results, WS_STUDY_POINTS, job->fingerprint, name, NULL);
}
