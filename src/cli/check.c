/* Finds, before anything runs, what would make a request fail. */
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/statistics.h"
#include "study/charts.h"

bool ws_request_shapes_run(const ws_request *request)
{
    const ws_options *options = &request->options;

    return options->gpu || options->setting_count || options->functional || options->cold ||
           options->max_cycles || options->check_races || options->allow_overruns ||
           options->timed || options->samples || request->sweeps.count;
}

static bool has_study_file(const ws_request *request)
{
    return request->command && ws_target_kind_of(request->command[0]) == WS_TARGET_STUDY;
}

bool ws_request_is_study(const ws_request *request)
{
    return request->sweeps.count || has_study_file(request);
}

bool ws_request_check_study_options(const ws_request *request, bool is_sweep, ws_error *error)
{
    const ws_options *options = &request->options;
    bool draws_run = false;

    for (uint32_t i = 0; i < request->figures.count; i++)
        draws_run |= !ws_is_chart_view(request->figures.items[i].view);
    if (request->sbatch->len && !request->slurm)
        return ws_fail(error, WS_NOWHERE, _("--sbatch needs --slurm"));
    if (!request->batch && (request->stats || request->figures.count || request->jobs ||
                            request->retry || request->slurm))
        return ws_fail(
            error, WS_NOWHERE,
            _("with a study, --stats, --figure, --jobs, --retry and --slurm need --batch"));
    if (!is_sweep &&
        (request->record || request->baseline || draws_run || request->pace > 0 ||
         request->paused || request->breakpoints.count || options->capture_count || options->keep ||
         options->traced_thread || options->projects || request->gpgpusim_report))
        return ws_fail(error, WS_NOWHERE,
                       _("a study's views are bars and line, and it takes no option that is for a "
                         "single run; each point has its recording among the results"));
    return true;
}

static bool check_single_run(const ws_request *request, ws_error *error)
{
    if (request->results || request->jobs || request->retry || request->slurm ||
        request->sbatch->len)
        return ws_fail(error, WS_NOWHERE,
                       _("--results, --jobs, --retry, --slurm and --sbatch need a study (*.study) "
                         "or --sweep"));
    for (uint32_t i = 0; i < request->figures.count; i++)
        if (ws_is_chart_view(request->figures.items[i].view))
            return ws_fail(error, (ws_loc){ .file = request->figures.items[i].path },
                           _("bars and line need a study (*.study) or --sweep"));
    return ws_options_load_gpu(&request->options, &(ws_gpu){ 0 }, error);
}

static bool check_combinations(const ws_request *request, ws_error *error)
{
    const ws_options *options = &request->options;
    bool has_outputs = request->stats || request->record || request->figures.count;
    bool sets_up_gpu = ws_request_shapes_run(request) || options->projects || *options->plugins;

    if (!request->command && (request->batch || has_outputs))
        return ws_fail(error, WS_NOWHERE,
                       _("a target is needed: a program, a launch file (*.launch), a study "
                         "(*.study) or a recording (*.wsr); see --help"));
    if (request->baseline && !request->command)
        return ws_fail(error, WS_NOWHERE, _("--baseline needs a target to compare it with"));
    if (request->trust && !request->repeat)
        return ws_fail(error, WS_NOWHERE, _("--trust needs --repeat"));
    if (request->quiet && !request->batch)
        return ws_fail(error, WS_NOWHERE, _("--quiet needs --batch"));
    if (request->gpgpusim_report && !request->batch)
        return ws_fail(error, WS_NOWHERE, _("--gpgpusim-report needs --batch"));
    if (options->projects && !request->batch)
        return ws_fail(error, WS_NOWHERE, _("--projection needs --batch"));
    if (request->sweeps.count && !request->batch)
        return ws_fail(error, WS_NOWHERE, _("--sweep needs --batch"));
    if (options->capture_count && !request->batch)
        return ws_fail(error, WS_NOWHERE,
                       _("--capture needs --batch; in the window, choose Capture Launch"));
    if (options->capture_count && request->sweeps.count)
        return ws_fail(error, WS_NOWHERE,
                       _("--capture and --sweep do not go together; capture first, then sweep the "
                         "launch file"));
    if (options->traced_thread && !request->batch)
        return ws_fail(error, WS_NOWHERE,
                       _("--trace-thread needs --batch; in the window, use the debugger"));
    if (request->breakpoints.count && request->batch)
        return ws_fail(error, WS_NOWHERE, _("--break needs the window; leave out --batch"));
    if (request->paused && request->batch)
        return ws_fail(error, WS_NOWHERE, _("--paused needs the window; leave out --batch"));
    if (request->figures.count && options->functional &&
        !ws_is_chart_view(request->figures.items[0].view))
        return ws_fail(
            error, WS_NOWHERE,
            _("--figure and --trace need timing mode; functional mode has no time to draw"));
    if (request->command && ws_target_kind_of(request->command[0]) == WS_TARGET_RECORDING &&
        sets_up_gpu)
        return ws_fail(
            error, (ws_loc){ .file = request->command[0] },
            _("a recording is shown as it was made, so --gpu, --set, --mode, --cold, "
              "--plugin, --time, --sample, --projection, --max-cycles, --check, --allow-overruns "
              "and --sweep do not apply"));
    if (request->command && ws_target_kind_of(request->command[0]) == WS_TARGET_RECORDING &&
        (options->max_arch || options->keep || options->substitute || options->traced_thread))
        return ws_fail(error, (ws_loc){ .file = request->command[0] },
                       _("--max-arch, --keep, --substitute and --trace-thread need a program or a "
                         "launch file; --capture makes one of a recording"));
    return ws_options_check(options, error);
}

static bool check_formats(const ws_request *request, ws_error *error)
{
    if (request->stats && !ws_statistics_check_path(request->stats, error))
        return false;
    if (request->record && ws_target_kind_of(request->record) != WS_TARGET_RECORDING)
        return ws_fail(error, (ws_loc){ .file = request->record },
                       _("the name of a recording must end in .wsr"));
    if (request->baseline && ws_target_kind_of(request->baseline) != WS_TARGET_RECORDING)
        return ws_fail(error, (ws_loc){ .file = request->baseline },
                       _("a baseline is a recording, which ends in .wsr; --record makes one"));
    for (uint32_t i = 0; i < request->figures.count; i++) {
        const ws_figure_request *figure = &request->figures.items[i];

        if (ws_is_chart_view(figure->view))
            continue;
        if (figure->options.metric && !ws_request_is_study(request))
            return ws_fail(error, (ws_loc){ .file = figure->path },
                           _("--metric is for the views bars and line"));
        if (!ws_figure_request_check(figure, request->baseline, error))
            return false;
    }
    return true;
}

/* The same text for every name of one file, whether or not it exists yet. */
static char *identify(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    struct stat file = { 0 };

    if (stat(path, &file) == 0)
        *name = '\0';
    else
        stat(folder, &file);
    return g_strdup_printf("%ju %ju %s", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino, name);
}

/* `taken` tells, for each file that is spoken for, what it is. */
static bool claim_output(GHashTable *taken, const char *path, ws_error *error)
{
    g_autofree char *identity = identify(path);
    const char *user = g_hash_table_lookup(taken, identity);

    if (user)
        return ws_fail(error, (ws_loc){ .file = path }, _("this output would overwrite %s"), user);
    g_hash_table_insert(taken, g_steal_pointer(&identity), _("another output"));
    return ws_output_check(path, error);
}

bool ws_request_check_outputs(const ws_request *request, const ws_study *study, ws_error *error)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    if (request->command)
        g_hash_table_insert(taken, identify(request->command[0]), _("the target"));
    if (request->baseline)
        g_hash_table_insert(taken, identify(request->baseline), _("the baseline"));
    if (request->repeat)
        g_hash_table_insert(taken, identify(request->repeat), _("the file to repeat"));
    if (request->options.gpu)
        g_hash_table_insert(taken, identify(request->options.gpu), _("the GPU description"));

    bool ok = !request->stats || claim_output(taken, request->stats, error);
    for (size_t i = 0; ok && i < request->options.capture_count; i++)
        ok = claim_output(taken, request->options.captures[i].path, error);
    ok = ok && (study || !request->record || claim_output(taken, request->record, error));
    for (uint32_t i = 0; ok && i < request->figures.count; i++)
        if (!study || ws_is_chart_view(request->figures.items[i].view))
            ok = claim_output(taken, request->figures.items[i].path, error);
    for (uint32_t i = 0; study && i < study->points.count; i++)
        for (char **path = study->points.items[i].order.outputs; ok && *path; path++)
            ok = claim_output(taken, *path, error);
    return ok;
}

bool ws_request_check(const ws_request *request, ws_error *error)
{
    bool is_study = ws_request_is_study(request);

    if (!check_combinations(request, error) ||
        !(is_study ? ws_request_check_study_options(request, !has_study_file(request), error)
                   : check_single_run(request, error)) ||
        !check_formats(request, error))
        return false;
    if (request->baseline && !ws_target_check((char *[]){ request->baseline, NULL }, error))
        return false;
    return !request->command || (ws_target_check(request->command, error) &&
                                 (is_study || ws_request_check_outputs(request, NULL, error)));
}
