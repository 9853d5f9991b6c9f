#include "cli/batch.h"

#include <errno.h>
#include <glib-unix.h>

#include "cli/captures.h"
#include "cli/figures.h"
#include "cli/gpgpusim.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/statistics.h"
#include "run/abridge.h"
#include "run/snapshots.h"

typedef struct {
    const ws_request *request;
    ws_recording *baseline; /* or null */
    ws_statistics statistics;
    bool has_results;
    int status;      /* of the first thing that failed */
    int interrupted; /* the signal, or 0 */

    ws_target *target; /* null between runs */
    ws_progress progress;
    uint32_t problems_printed;
} batch;

int ws_complain(const ws_error *error)
{
    g_autofree char *text = ws_error_describe(error);

    fprintf(stderr, "warpscope: %s\n", text);
    return ws_exit_status(error->cause);
}

static bool is_our_status(int status)
{
    return status >= WS_EXIT_BAD_INPUT && status <= WS_EXIT_LIMIT;
}

/* Our own failure counts for more than the program's, and for less than an earlier one. */
static void fail(batch *run, const ws_error *error)
{
    int status = ws_complain(error);

    if (!is_our_status(run->status))
        run->status = status;
}

static void print_new_problems(batch *run, const ws_recording *recording)
{
    while (run->problems_printed < recording->problems.count) {
        const ws_problem *problem = &recording->problems.items[run->problems_printed++];
        g_autofree char *text = ws_problem_format(problem);

        fprintf(stderr, "warpscope: %s%s\n", problem->cause ? "" : _("note: "), text);
    }
}

static void on_changed(void *context)
{
    batch *run = context;
    const ws_recording *recording = ws_target_recording(run->target);

    print_new_problems(run, recording);
    ws_progress_draw(&run->progress, recording);
}

static void on_remark(void *context, const ws_error *remark)
{
    if (remark->cause)
        fail(context, remark);
    else
        fprintf(stderr, "warpscope: %s%s: %s\n", _("note: "), remark->file, remark->message);
}

static void save(batch *run, const ws_recording *recording, const char *path)
{
    g_autofree char *note = ws_abridge_for_saving(recording, &(ws_recording){ 0 });
    ws_error error;

    if (!ws_recording_save(recording, path, &error))
        fail(run, &error);
    else if (note)
        fprintf(stderr, "warpscope: %s%s: %s\n", _("note: "), path, note);
}

static void print_gpgpusim_report(batch *run, const ws_recording *recording)
{
    ws_error error;

    ws_print_gpgpusim_report(recording, stdout);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return;
    ws_fail(&error, WS_NOWHERE, _("cannot write to stdout: %s"), g_strerror(errno));
    fail(run, &error);
}

static void deliver(batch *run, const ws_point *point, const ws_recording *recording)
{
    const ws_request *request = run->request;
    g_autofree char *record = request->record ? ws_point_path(point, request->record) : NULL;
    ws_error error;

    print_new_problems(run, recording);
    if (!request->quiet)
        ws_print_report(recording, run->baseline, stderr);
    if (!ws_statistics_add(&run->statistics, recording, &error))
        fail(run, &error);
    if (!ws_has_results(recording))
        return;
    run->has_results = true;
    if (request->gpgpusim_report)
        print_gpgpusim_report(run, recording);
    if (record)
        save(run, recording, record);
    if (!ws_finish_captures(request, recording, &error) ||
        !ws_check_traced_launch(request, recording, &error) ||
        !ws_check_timed_launches(request, recording, &error))
        fail(run, &error);
    ws_write_figures(
        request, point,
        &(ws_figure_run){ recording, run->baseline, &run->interrupted, run, on_remark });
}

static bool show_recording(batch *run, const ws_point *point, ws_error *error)
{
    g_autoptr(ws_recording) recording = ws_recording_load(run->request->command[0], error);

    if (!recording)
        return false;
    recording->snapshots->share = point->options.snapshot_bytes;
    deliver(run, point, recording);
    return true;
}

static bool simulate(batch *run, const ws_point *point, ws_error *error)
{
    const ws_request *request = run->request;
    g_autofree char *record = request->record ? ws_point_path(point, request->record) : NULL;
    ws_target_setup setup = {
        .command = request->command,
        .options = &point->options,
        .detail = request->record || request->figures.count ? WS_DETAIL_RECORDED : WS_DETAIL_TOTALS,
        .replays = request->figures.count, /* for close-ups */
        .pace = request->pace,
        .rescue_path = record,
        .context = run,
        .changed = on_changed,
    };

    run->target = ws_target_start(&setup, error);
    if (!run->target)
        return false;
    run->progress = ws_progress_start();
    run->problems_printed = 0;

    const ws_recording *recording = ws_target_recording(run->target);
    while (!recording->finished)
        g_main_context_iteration(NULL, true);
    ws_progress_hide(&run->progress);
    if (!run->status)
        run->status = recording->exit_status;
    deliver(run, point, recording);
    g_clear_pointer(&run->target, ws_target_free);
    return true;
}

static void run_point(batch *run, size_t index)
{
    g_auto(ws_point) point = ws_sweep_point(run->request, index);
    g_autofree char *settings = g_strjoinv(" ", point.settings);
    bool is_saved = ws_target_kind_of(run->request->command[0]) == WS_TARGET_RECORDING;
    ws_error error;

    if (*settings)
        fprintf(stderr, _("%swarpscope: run %zu of %zu: %s\n"), index ? "\n" : "", index + 1,
                ws_sweep_size(run->request), settings);
    if (!(is_saved ? show_recording : simulate)(run, &point, &error))
        fail(run, &error);
}

typedef struct {
    batch *run;
    int number;
    guint source;
} signal_watch;

static gboolean on_signal(void *data)
{
    const signal_watch *watch = data;
    batch *run = watch->run;

    run->interrupted = watch->number;
    if (run->target)
        ws_target_interrupt(run->target, watch->number);
    return G_SOURCE_CONTINUE;
}

/* A signal may have come while outputs were being written. */
static bool is_interrupted(const batch *run)
{
    while (g_main_context_iteration(NULL, false))
        continue;
    return run->interrupted;
}

int ws_run_batch(const ws_request *request)
{
    batch run = { .request = request, .statistics = { .request = request } };
    signal_watch watches[] = { { &run, SIGINT, 0 }, { &run, SIGTERM, 0 }, { &run, SIGHUP, 0 } };
    ws_error error;

    if (request->baseline && !(run.baseline = ws_recording_load(request->baseline, &error)))
        return ws_complain(&error);
    /* A reader of the report that goes away must not cost the outputs. */
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < WS_COUNT(watches); i++)
        if (ws_heeds_signal(watches[i].number))
            watches[i].source = g_unix_signal_add(watches[i].number, on_signal, &watches[i]);
    for (size_t i = 0; i < ws_sweep_size(request) && !is_interrupted(&run); i++)
        run_point(&run, i);
    if (run.has_results && !ws_statistics_commit(&run.statistics, &error))
        fail(&run, &error);
    ws_statistics_clear(&run.statistics);
    g_clear_pointer(&run.baseline, ws_recording_free);
    for (size_t i = 0; i < WS_COUNT(watches); i++)
        g_clear_handle_id(&watches[i].source, g_source_remove);
    return run.interrupted ? WS_EXIT_SIGNAL + run.interrupted : run.status;
}
