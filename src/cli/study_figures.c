#include "cli/study_figures.h"

#include <stdio.h>

#include "core/base/nearest.h"
#include "study/charts.h"
#include "study/files.h"

/* `*chart` is to be freed, on failure too. */
static bool plan(ws_figure *figure, ws_chart **chart, const ws_study *study,
                 const ws_figure_request *asked, ws_error *error)
{
    *chart = ws_study_chart(study, asked->view, asked->options.metric, error);
    if (*chart)
        return ws_figure_plan_chart(figure, *chart, asked->path, &asked->options, error);
    g_strlcpy(error->file, asked->path, sizeof error->file);
    return false;
}

bool ws_check_charts(const ws_study *study, const ws_request *request, ws_error *error)
{
    for (uint32_t i = 0; i < request->figures.count; i++) {
        g_autoptr(ws_chart) chart = NULL;

        if (ws_is_chart_view(request->figures.items[i].view) &&
            !plan(&(ws_figure){ 0 }, &chart, study, &request->figures.items[i], error))
            return false;
    }
    return true;
}

/* Only the results tell, since plugins add keys. */
static bool check_metric(const ws_study *study, const ws_figure_request *asked, ws_error *error)
{
    g_autoptr(GPtrArray) keys = ws_study_metrics(study);
    ws_nearest nearest = { .typed = asked->options.metric ? asked->options.metric : "time_us" };

    for (guint i = 0; i < keys->len; i++) {
        if (strcmp(keys->pdata[i], nearest.typed) == 0)
            return true;
        ws_nearest_offer(&nearest, keys->pdata[i]);
    }
    ws_fail(error, (ws_loc){ .file = asked->path }, _("no point has a total of '%s' to draw"),
            nearest.typed);
    return ws_nearest_suggest(&nearest, error);
}

bool ws_write_chart(const ws_study *study, const ws_figure_request *asked, ws_error *error)
{
    g_autoptr(ws_chart) chart = NULL;
    ws_figure figure;

    return !ws_is_chart_view(asked->view) ||
           (check_metric(study, asked, error) && plan(&figure, &chart, study, asked, error) &&
            ws_figure_write(&figure, error));
}

/* They would pass for figures of the study as it is now. */
static void remove_others(const char *folder, GHashTable *written)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_regex_match_simple("^(bars|line)(-.*)?\\.pdf$", name, G_REGEX_RAW, 0) &&
            !g_hash_table_contains(written, path))
            remove(path);
    }
}

bool ws_write_usual_charts(const ws_study *study, ws_error *error)
{
    g_autofree char *folder = g_build_filename(study->results, WS_STUDY_FIGURES, NULL);
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) views = ws_study_views(study);

    if (g_mkdir_with_parents(folder, 0777) != 0)
        return ws_fail_storing(folder, error);
    for (char **view = views; *view; view++) {
        g_autofree char *name = g_strdelimit(g_strconcat(*view, ".pdf", NULL), ":,/", '-');
        g_autofree char *path = g_build_filename(folder, name, NULL);
        ws_figure_request asked = { .view = *view, .path = path };
        g_autoptr(ws_chart) chart = NULL;
        ws_figure figure;

        if (!check_metric(study, &asked, error) || !plan(&figure, &chart, study, &asked, error))
            continue;
        if (!ws_figure_write(&figure, error))
            return false;
        g_hash_table_add(written, g_steal_pointer(&path));
    }
    remove_others(folder, written);
    return true;
}
