#include "cli/request.h"

#include <string.h>

#include "core/base/real_text.h"
#include "run/debugger_input.h"
#include "run/list.h"
#include "study/slurm.h"

static ws_request *request_of(ws_options *options)
{
    return (ws_request *)options;
}

#define DEFINE_FLAG(flag) \
    static bool apply_##flag(ws_options *options, const char *value, ws_error *error) \
    { \
        (void)value, (void)error; \
        request_of(options)->flag = true; \
        return true; \
    }

DEFINE_FLAG(batch)
DEFINE_FLAG(quiet)
DEFINE_FLAG(paused)
DEFINE_FLAG(trust)
DEFINE_FLAG(gpgpusim_report)
DEFINE_FLAG(retry)
DEFINE_FLAG(slurm)
DEFINE_FLAG(list_settings)
DEFINE_FLAG(list_statistics)
DEFINE_FLAG(help)
DEFINE_FLAG(version)

static bool set_once(const char *option, char **path, const char *value, ws_error *error)
{
    if (*path)
        return ws_fail(error, WS_NOWHERE, _("%s is given twice, as '%s' and as '%s'"), option,
                       *path, value);
    *path = g_strdup(value);
    return true;
}

static bool apply_stats(ws_options *options, const char *value, ws_error *error)
{
    return set_once("--stats", &request_of(options)->stats, value, error);
}

static bool apply_record(ws_options *options, const char *value, ws_error *error)
{
    return set_once("--record", &request_of(options)->record, value, error);
}

static bool apply_baseline(ws_options *options, const char *value, ws_error *error)
{
    return set_once("--baseline", &request_of(options)->baseline, value, error);
}

static bool apply_repeat(ws_options *options, const char *value, ws_error *error)
{
    request_of(options)->batch = true;
    return set_once("--repeat", &request_of(options)->repeat, value, error);
}

static bool apply_save_gpu(ws_options *options, const char *value, ws_error *error)
{
    return set_once("--save-gpu", &request_of(options)->save_gpu, value, error);
}

/* What follows the first '=', if something stands on both sides of it. */
static const char *right_side(const char *pair)
{
    const char *equals = strchr(pair, '=');

    return equals && equals != pair && equals[1] ? equals + 1 : NULL;
}

static bool apply_figure(ws_options *options, const char *value, ws_error *error)
{
    const char *path = right_side(value);

    if (!path)
        return ws_fail(error, WS_NOWHERE,
                       _("--figure needs VIEW=FILE, such as placement=p.pdf, not '%s'"), value);
    *WS_APPEND(&request_of(options)->figures) =
        (ws_figure_request){ .view = g_strndup(value, path - 1 - value), .path = g_strdup(path) };
    return true;
}

static bool apply_trace(ws_options *options, const char *value, ws_error *error)
{
    (void)error;
    *WS_APPEND(&request_of(options)->figures) = (ws_figure_request){ .path = g_strdup(value) };
    return true;
}

/* Which figures it holds for is known only at the end, but its value can be checked now. */
static bool note_setting(ws_request *request, ws_figure_option option, const char *value,
                         ws_error *error)
{
    g_auto(ws_figure_request) trial = { 0 };
    ws_figure_setting *setting = WS_APPEND(&request->figure_settings);

    *setting = (ws_figure_setting){ option, g_strdup(value ? value : ""), request->figures.count };
    return ws_figure_request_set(&trial, option, setting->value, error);
}

#define X(name, ...) \
    static bool apply_figure_##name(ws_options *options, const char *value, ws_error *error) \
    { \
        return note_setting(request_of(options), WS_FIGURE_OPTION_##name, value, error); \
    }
WS_FIGURE_OPTIONS(X)
#undef X

static bool apply_sweep(ws_options *options, const char *value, ws_error *error)
{
    const char *values = right_side(value);

    if (!values)
        return ws_fail(error, WS_NOWHERE,
                       _("--sweep needs KEY=A,B,..., such as sm.count=66,132, not '%s'"), value);

    ws_sweep_axis *axis = WS_APPEND(&request_of(options)->sweeps);
    axis->key = g_strstrip(g_strndup(value, values - 1 - value));
    axis->values = g_strsplit(values, ",", -1);
    for (char **each = axis->values; *each; each++)
        g_strstrip(*each);
    return true;
}

static bool apply_results(ws_options *options, const char *value, ws_error *error)
{
    return set_once("--results", &request_of(options)->results, value, error);
}

static bool apply_jobs(ws_options *options, const char *value, ws_error *error)
{
    guint64 jobs;

    if (!g_ascii_string_to_unsigned(value, 10, 1, WS_MOST_POINTS, &jobs, NULL))
        return ws_fail(error, WS_NOWHERE, _("--jobs needs a whole number from 1 to %d, not '%s'"),
                       WS_MOST_POINTS, value);
    request_of(options)->jobs = (unsigned)jobs;
    return true;
}

static bool apply_sbatch(ws_options *options, const char *value, ws_error *error)
{
    return ws_slurm_add_option(request_of(options)->sbatch, value, error);
}

static bool apply_pace(ws_options *options, const char *value, ws_error *error)
{
    double *pace = &request_of(options)->pace;

    if (!ws_real_parse(value, pace) || *pace <= 0)
        return ws_fail(error, WS_NOWHERE, _("--pace needs a number above 0, not '%s'"), value);
    return true;
}

static bool apply_break(ws_options *options, const char *value, ws_error *error)
{
    ws_request *request = request_of(options);

    if (request->breakpoints.count == WS_MAX_BREAKPOINTS)
        return ws_fail(error, WS_NOWHERE, _("--break can be given at most %d times"),
                       WS_MAX_BREAKPOINTS);
    return ws_breakpoint_parse(value, WS_APPEND(&request->breakpoints), error);
}

const ws_option ws_request_table[] = {
    { "--batch", NULL, N_("Open no window; the report goes to stderr"), apply_batch },
    { "--quiet", NULL, N_("Leave out the report"), apply_quiet },
    { "--gpgpusim-report", NULL, N_("Also print GPGPU-Sim's lines of statistics, on stdout"),
      apply_gpgpusim_report },
    { "--stats", "FILE", N_("Write the statistics, as .json or .csv"), apply_stats },
    { "--record", "FILE", N_("Keep the recording, as .wsr"), apply_record },
    { "--baseline", "FILE", N_("Compare the run with this recording"), apply_baseline },
    { "--figure", "VIEW=FILE", N_("Draw a view (.pdf, .svg, .png) or write its numbers (.csv)"),
      apply_figure },
    { "--trace", "FILE", N_("Write the timeline for Perfetto, as .json"), apply_trace },
    { "--sweep", "KEY=A,B,...", N_("Run once for each value; if repeated, for each combination"),
      apply_sweep },
    { "--results", "FOLDER", N_("Where a study or a sweep keeps its points"), apply_results },
    { "--jobs", "N", N_("Run at most N points at once; by default one for each thread"),
      apply_jobs },
    { "--retry", NULL, N_("Run again the points that failed earlier"), apply_retry },
    { "--slurm", NULL, N_("Run the points as a Slurm job array, and wait for it"), apply_slurm },
    { "--sbatch", "KEY=VALUE", N_("Pass an option on to Slurm, such as time=2:00:00; repeatable"),
      apply_sbatch },
    { "--repeat", "FILE", N_("Make the run of a .json, .csv, .wsr or .study again, and compare"),
      apply_repeat },
    { "--trust", NULL, N_("Let --repeat run the file's command without asking"), apply_trust },
    { "--pace", "N", N_("Simulate at most N cycles a second"), apply_pace },
    { "--paused", NULL, N_("Open the window with the first launch paused"), apply_paused },
    { "--break", "PLACE", N_("In the window, stop at a kernel, FILE:LINE or cycle"), apply_break },
    { "--list-settings", NULL, N_("List the GPU's keys, with their values, units and meanings"),
      apply_list_settings },
    { "--save-gpu", "FILE", N_("Write the GPU, after --gpu and --set, as a description (.cfg)"),
      apply_save_gpu },
    { "--list-statistics", NULL, N_("List the keys of a launch's statistics"),
      apply_list_statistics },
    { "--help", NULL, N_("Show this help"), apply_help },
    { "--version", NULL, N_("Show the version"), apply_version },
#define X(name, option, argument, help) { option, argument, help, apply_figure_##name },
    WS_FIGURE_OPTIONS(X)
#undef X
};

const size_t ws_request_option_count = WS_COUNT(ws_request_table);

static bool is_of_simulation(const char *word)
{
    g_autofree char *name = g_strndup(word, strcspn(word, "="));

    for (size_t i = 0; i < ws_option_count; i++)
        if (strcmp(name, ws_option_table[i].name) == 0)
            return true;
    return false;
}

static bool take_option(ws_request *request, char *const **arguments, ws_error *error)
{
    char *const *word = *arguments;
    bool is_passed_on = is_of_simulation(*word);

    if (!ws_options_take(&request->options, arguments, ws_request_table, ws_request_option_count,
                         error))
        return false;
    for (; is_passed_on && word < *arguments; word++)
        g_ptr_array_insert(request->run_words, (int)request->run_words->len - 1, g_strdup(*word));
    return true;
}

bool ws_request_parse(ws_request *request, char *const *arguments, ws_error *error)
{
    *request = (ws_request){ .run_words = g_ptr_array_new_with_free_func(g_free),
                             .sbatch = g_ptr_array_new_with_free_func(g_free) };
    g_ptr_array_add(request->run_words, NULL);
    ws_options_init(&request->options);
    while (*arguments && **arguments == '-') {
        if (strcmp(*arguments, "--") == 0) {
            arguments++;
            break;
        }
        if (strcmp(*arguments, "-h") == 0) {
            request->help = true;
            arguments++;
        } else if (!take_option(request, &arguments, error)) {
            return false;
        }
    }
    if (*arguments)
        request->command = g_strdupv((char **)arguments);

    bool is_stored =
        request->repeat || (*arguments && ws_target_kind_of(*arguments) == WS_TARGET_RECORDING);
    if (!is_stored && !request->help && !ws_options_follow_gpgpusim(&request->options, error))
        return false;
    return ws_apply_figure_settings(request->figure_settings.items, request->figure_settings.count,
                                    request->figures.items, request->figures.count, error);
}

void ws_request_free(ws_request *request)
{
    for (uint32_t i = 0; i < request->figures.count; i++)
        ws_figure_request_clear(&request->figures.items[i]);
    for (uint32_t i = 0; i < request->figure_settings.count; i++)
        g_free(request->figure_settings.items[i].value);
    for (uint32_t i = 0; i < request->sweeps.count; i++) {
        g_free(request->sweeps.items[i].key);
        g_strfreev(request->sweeps.items[i].values);
    }
    g_free(request->figures.items);
    g_free(request->figure_settings.items);
    g_free(request->sweeps.items);
    g_free(request->breakpoints.items);
    g_clear_pointer(&request->run_words, g_ptr_array_unref);
    g_clear_pointer(&request->sbatch, g_ptr_array_unref);
    g_free(request->results);
    g_free(request->stats);
    g_free(request->record);
    g_free(request->baseline);
    g_free(request->repeat);
    g_free(request->save_gpu);
    g_strfreev(request->command);
    ws_options_free(&request->options);
}
