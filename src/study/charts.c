#include "study/charts.h"

#include <math.h>

#include "core/base/gpu_keys.h"
#include "core/base/nearest.h"
#include "run/metrics.h"

typedef struct {
    const ws_study *study;
    const char *metric;
    ws_chart *chart;
    int axis, by;      /* that the view names, or -1 */
    GArray *settings;  /* the points of the first program that it shows */
    bool *is_complete; /* for each program: whether it has a value at all of those */
    uint32_t programs, complete;
} maker;

bool ws_is_chart_view(const char *view)
{
    size_t length = view ? strcspn(view, ":") : 0;

    return length == 4 && (g_str_has_prefix(view, "bars") || g_str_has_prefix(view, "line"));
}

GStrv ws_study_views(const ws_study *study)
{
    g_autoptr(GPtrArray) varied = g_ptr_array_new();
    GPtrArray *views = g_ptr_array_new();

    for (uint32_t i = 1; i < study->axes.count; i++)
        if (study->axes.items[i].count > 1)
            g_ptr_array_add(varied, &study->axes.items[i]);
    g_ptr_array_add(views, g_strdup("bars"));
    for (guint i = 0; i < varied->len; i++) {
        const ws_study_axis *axis = varied->pdata[i];

        if (varied->len > 1)
            g_ptr_array_add(views, g_strconcat("bars:", axis->key, NULL));
        if (axis->type == WS_KEY_TEXT)
            continue;
        g_ptr_array_add(views, g_strconcat("line:", axis->key, NULL));
        for (guint j = 0; j < varied->len; j++)
            if (j != i)
                g_ptr_array_add(views, g_strconcat("line:", axis->key, ",",
                                                   ((ws_study_axis *)varied->pdata[j])->key, NULL));
    }
    g_ptr_array_add(views, NULL);
    return (GStrv)g_ptr_array_free(views, false);
}

GPtrArray *ws_study_metrics(const ws_study *study)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *keys = g_ptr_array_new();

    for (guint i = 0; i < study->jobs->len; i++) {
        const ws_result *result = ((ws_job *)study->jobs->pdata[i])->result;

        for (uint32_t j = 0; result && j < result->totals.count; j++)
            if (g_hash_table_add(seen, (char *)result->totals.items[j].key))
                g_ptr_array_add(keys, (char *)result->totals.items[j].key);
    }
    return keys;
}

static bool find_axis(const ws_study *study, const char *key, int *axis, ws_error *error)
{
    ws_nearest nearest = { .typed = key };

    *axis = ws_study_find_axis(study, key);
    if (*axis > 0)
        return true;
    for (uint32_t i = 1; i < study->axes.count; i++)
        ws_nearest_offer(&nearest, study->axes.items[i].key);
    ws_fail(error, WS_NOWHERE, _("'%s' is neither 'design' nor a swept key"), key);
    return ws_nearest_suggest(&nearest, error);
}

static bool read_view(maker *maker, const char *view, ws_error *error)
{
    const ws_study *study = maker->study;
    const char *colon = strchr(view, ':');
    g_auto(GStrv) keys = g_strsplit(colon ? colon + 1 : "", ",", maker->chart->is_line ? 2 : 1);

    if (study->axes.count == 1 && (maker->chart->is_line || !maker->metric))
        return ws_fail(error, WS_NOWHERE,
                       _("there is nothing to compare: the study has no designs and no sweep"));
    if (!keys[0]) {
        maker->axis = maker->chart->is_line ? (int)study->axes.count - 1 : -1;
        return true;
    }
    return find_axis(study, keys[0], &maker->axis, error) &&
           (!keys[1] || strcmp(keys[0], keys[1]) == 0 ||
            find_axis(study, keys[1], &maker->by, error));
}

static bool is_varied(const maker *maker, uint32_t axis)
{
    return maker->axis < 0 || (int)axis == maker->axis || (int)axis == maker->by;
}

/* Of the axes that the view varies, or of the others. */
static char *name_setting(const maker *maker, uint32_t point, bool varied)
{
    const ws_study *study = maker->study;
    GString *name = g_string_new(NULL);

    for (uint32_t axis = 1; axis < study->axes.count; axis++) {
        if (is_varied(maker, axis) != varied || (maker->chart->is_line && (int)axis == maker->axis))
            continue;
        g_string_append(name, name->len ? ", " : "");
        if (axis >= ws_study_first_swept(study))
            g_string_append_printf(name, "%s=", study->axes.items[axis].key);
        g_string_append(name, ws_study_value(study, point, axis));
    }
    return g_string_free(name, false);
}

static int by_number(const void *left, const void *right, void *data)
{
    const maker *maker = data;
    const ws_study *study = maker->study;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    double first = g_ascii_strtod(ws_study_value(study, a, maker->axis), NULL);
    double second = g_ascii_strtod(ws_study_value(study, b, maker->axis), NULL);

    if (maker->by >= 0 &&
        ws_study_place(study, a, maker->by) != ws_study_place(study, b, maker->by))
        return ws_study_place(study, a, maker->by) < ws_study_place(study, b, maker->by) ? -1 : 1;
    return study->axes.items[maker->axis].type == WS_KEY_TEXT ? 0
                                                              : (first > second) - (first < second);
}

static void choose_settings(maker *maker)
{
    const ws_study *study = maker->study;
    uint32_t baseline = ws_study_baseline(study, 0);

    for (uint32_t point = 0; point < ws_study_stride(study, 0); point++) {
        bool is_shown = true;

        for (uint32_t axis = 1; axis < study->axes.count; axis++)
            is_shown &= is_varied(maker, axis) ||
                        ws_study_place(study, point, axis) == study->axes.items[axis].baseline;
        /* Among bars, the baseline is the line at 1. */
        if (is_shown && (point != baseline || maker->metric || maker->chart->is_line))
            g_array_append_val(maker->settings, point);
    }
    if (!maker->settings->len)
        g_array_append_val(maker->settings, baseline);
    if (maker->chart->is_line)
        g_array_sort_with_data(maker->settings, by_number, maker);
}

static uint32_t setting_at(const maker *maker, guint setting)
{
    return g_array_index(maker->settings, uint32_t, setting);
}

static ws_chart_value value_at(const maker *maker, uint32_t program, guint setting)
{
    uint32_t point = ws_study_move(maker->study, setting_at(maker, setting), 0, program);

    return (ws_chart_value){ maker->metric ? ws_result_total(ws_study_result(maker->study, point),
                                                             maker->metric)
                                           : ws_study_speed_up(maker->study, point),
                             point };
}

/* All means of a chart are of the same programs, or they could not be compared. */
static void find_complete(maker *maker)
{
    for (uint32_t program = 0; program < maker->programs; program++) {
        maker->is_complete[program] = true;
        for (guint i = 0; i < maker->settings->len; i++)
            maker->is_complete[program] &= value_at(maker, program, i).value > 0;
        maker->complete += maker->is_complete[program];
    }
}

static ws_chart_value mean_at(const maker *maker, guint setting)
{
    double sum = 0;

    if (maker->programs == 1)
        return value_at(maker, 0, setting);
    for (uint32_t program = 0; program < maker->programs; program++)
        if (maker->is_complete[program])
            sum += log(value_at(maker, program, setting).value);
    return (ws_chart_value){ maker->complete ? exp(sum / maker->complete) : NAN, WS_NO_POINT };
}

static char *name_mean(const maker *maker)
{
    return maker->complete == maker->programs
               ? g_strdup(_("geomean"))
               : g_strdup_printf(_("geomean of %u"), maker->complete);
}

static void add_programs(const maker *maker, GPtrArray *names)
{
    for (char **name = maker->study->axes.items[0].values; *name; name++)
        g_ptr_array_add(names, g_strdup(*name));
    maker->chart->has_mean = !maker->metric && maker->programs > 1;
    if (maker->chart->has_mean)
        g_ptr_array_add(names, name_mean(maker));
}

static void fill(const maker *maker)
{
    ws_chart *chart = maker->chart;

    chart->values = g_new(ws_chart_value, (size_t)chart->series->len * chart->places->len);
    for (guint series = 0; series < chart->series->len; series++) {
        for (guint place = 0; place < chart->places->len; place++) {
            guint program = chart->is_line ? series : place;
            guint setting = chart->is_line ? place : series;

            *ws_chart_at(chart, series, place) =
                maker->by >= 0               ? mean_at(maker, series * chart->places->len + place)
                : program == maker->programs ? mean_at(maker, setting)
                                             : value_at(maker, program, setting);
        }
    }
}

static char *with_unit(const char *key, const char *unit)
{
    return unit && *unit && strcmp(key, unit) != 0 ? g_strdup_printf("%s (%s)", key, unit)
                                                   : g_strdup(key);
}

static char *name_values(const maker *maker)
{
    const char *unit = NULL;

    if (!maker->metric)
        return g_strdup(_("Speed-up"));
    for (size_t i = 0; i < WS_METRIC_COUNT; i++)
        if (strcmp(ws_metric_table[i].key, maker->metric) == 0)
            unit = ws_metric_table[i].unit;
    return with_unit(maker->metric, unit);
}

static void name_bars(const maker *maker)
{
    ws_chart *chart = maker->chart;

    add_programs(maker, chart->places);
    for (guint i = 0; i < maker->settings->len; i++)
        g_ptr_array_add(chart->series, maker->study->axes.count > 1
                                           ? name_setting(maker, setting_at(maker, i), true)
                                           : g_strdup(maker->study->title));
    chart->place_key = g_strdup(WS_PROGRAM_AXIS);
    chart->series_key = g_strdup("setting");
    chart->place_label =
        maker->metric ? name_setting(maker, setting_at(maker, 0), false) : g_strdup("");
    chart->value_label = name_values(maker);
}

static void name_lines(const maker *maker)
{
    const ws_study_axis *axis = &maker->study->axes.items[maker->axis];
    const ws_gpu_key *key = ws_gpu_key_find(axis->key, WS_NOWHERE, &(ws_error){ 0 });
    g_autofree char *label = with_unit(axis->key, key ? key->unit : NULL);
    g_autofree char *held = name_setting(maker, setting_at(maker, 0), false);
    g_autofree char *values = name_values(maker), *mean = name_mean(maker);
    ws_chart *chart = maker->chart;

    for (guint i = 0; i < axis->count; i++)
        g_ptr_array_add(chart->places,
                        g_strdup(ws_study_value(maker->study, setting_at(maker, i), maker->axis)));
    if (maker->by < 0)
        add_programs(maker, chart->series);
    for (guint i = 0; maker->by >= 0 && i < maker->settings->len; i += axis->count)
        g_ptr_array_add(chart->series, name_setting(maker, setting_at(maker, i), true));
    chart->place_key = g_strdup(axis->key);
    chart->series_key = g_strdup(maker->by < 0 ? WS_PROGRAM_AXIS : "setting");
    chart->place_label = g_strjoin(" · ", label, *held && maker->metric ? held : NULL, NULL);
    chart->value_label =
        g_strjoin(", ", values, maker->by >= 0 && maker->programs > 1 ? mean : NULL, NULL);
}

ws_chart *ws_study_chart(const ws_study *study, const char *view, const char *metric,
                         ws_error *error)
{
    g_autoptr(GArray) settings = g_array_new(false, false, sizeof(uint32_t));
    g_autofree bool *is_complete = g_new(bool, study->axes.items[0].count);
    g_autoptr(ws_chart) chart = g_new(ws_chart, 1);
    maker maker = { study, metric,   chart,       -1,
                    -1,    settings, is_complete, .programs = study->axes.items[0].count };

    *chart = (ws_chart){ .is_line = g_str_has_prefix(view, "line"),
                         .value_key = g_strdup(metric ? metric : "speed_up"),
                         .places = g_ptr_array_new_with_free_func(g_free),
                         .series = g_ptr_array_new_with_free_func(g_free) };
    if (!read_view(&maker, view, error))
        return NULL;
    if (!metric)
        chart->baseline = ws_study_name_point(study, ws_study_baseline(study, 0), 1, ", ");
    choose_settings(&maker);
    find_complete(&maker);
    (chart->is_line ? name_lines : name_bars)(&maker);
    fill(&maker);
    return g_steal_pointer(&chart);
}
