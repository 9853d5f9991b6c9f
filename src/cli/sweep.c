#include "cli/sweep.h"

#include <sys/stat.h>

#include "core/base/real_text.h"
#include "study/charts.h"

/* "p.pdf" becomes "p-sm.count=66.pdf". */
static char *path_for(const ws_study *study, uint32_t point, const char *path)
{
    g_autofree char *settings = g_strdelimit(ws_study_name_point(study, point, 1, "-"), "/", '_');
    const char *extension = strrchr(path, '.');

    return g_strdup_printf("%.*s-%s%s", (int)(extension - path), path, settings, extension);
}

/* Each point has a report, a recording and figures of its own. */
static void order_outputs(const ws_request *request, ws_study *study, uint32_t point)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new(), outputs = g_strv_builder_new();
    ws_order *order = &study->points.items[point].order;

    if (request->quiet)
        g_strv_builder_add(words, "--quiet");
    if (request->gpgpusim_report)
        g_strv_builder_add(words, "--gpgpusim-report");
    if (request->pace > 0)
        g_strv_builder_add_many(words, "--pace", ws_real_format(request->pace).text, NULL);
    if (request->baseline)
        g_strv_builder_add_many(words, "--baseline", request->baseline, NULL);
    if (request->record) {
        g_autofree char *path = path_for(study, point, request->record);

        g_strv_builder_add_many(words, "--record", path, NULL);
        g_strv_builder_add(outputs, path);
    }
    for (uint32_t i = 0; i < request->figures.count; i++) {
        ws_figure_request figure = request->figures.items[i];
        g_autofree char *path =
            ws_is_chart_view(figure.view) ? NULL : path_for(study, point, figure.path);

        if (!path)
            continue;
        figure.given[WS_FIGURE_OPTION_metric] = NULL;
        ws_figure_request_spell(&figure, path, words);
        g_strv_builder_add(outputs, path);
    }
    g_strfreev(order->words);
    g_strfreev(order->outputs);
    order->words = g_strv_builder_end(words);
    order->outputs = g_strv_builder_end(outputs);
}

/* Every point can read a file from its start. A pipe or a terminal goes to the first. */
static char *find_input(void)
{
    struct stat input;

    return fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode) && input.st_nlink
               ? g_file_read_link("/proc/self/fd/0", NULL)
               : NULL;
}

ws_study *ws_study_of_sweep(const ws_request *request, ws_error *error)
{
    g_autofree char *name = g_filename_display_basename(request->command[0]);
    g_autofree char *folder = g_get_current_dir(), *input = find_input();
    g_autoptr(ws_study) study = ws_study_new(name);
    ws_order order = { .folder = folder, .command = request->command, .input = input };
    bool ok =
        ws_study_add_axis(study, WS_PROGRAM_AXIS, (char *[]){ name, NULL }, WS_NOWHERE, error);

    study->is_sweep = true;
    for (uint32_t i = 0; ok && i < request->sweeps.count; i++)
        ok = ws_study_add_swept(study, request->sweeps.items[i].key,
                                request->sweeps.items[i].values, WS_NOWHERE, error);
    if (!ok || !ws_study_add_points(study, &order, &request->options, &(int){ 0 }, error))
        return NULL;
    for (uint32_t i = 0; i < study->points.count; i++)
        order_outputs(request, study, i);
    return g_steal_pointer(&study);
}
