#include "cli/batch.h"

#include <errno.h>

#include "cli/captures.h"
#include "cli/figures.h"
#include "cli/gpgpusim.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/statistics.h"
#include "cli/study_batch.h"
#include "run/abridge.h"
#include "run/signals.h"
#include "run/snapshots.h"

typedef struct {
    const ws_request *request;
    ws_recording *baseline; /* or null */
    int status;             /* of the first thing that failed */
    ws_signals signals;

    ws_target *target; /* null unless it runs */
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

static void deliver(batch *run, const ws_recording *recording)
{
    const ws_request *request = run->request;
    ws_error error;

    print_new_problems(run, recording);
    if (!request->quiet)
        ws_print_report(recording, run->baseline, stderr);
    if (!ws_has_results(recording))
        return;
    if (request->gpgpusim_report)
        print_gpgpusim_report(run, recording);
    if (!ws_write_statistics(request, recording, &error))
        fail(run, &error);
    if (request->record)
        save(run, recording, request->record);
    if (!ws_finish_captures(request, recording, &error) ||
        !ws_check_traced_launch(request, recording, &error) ||
        !ws_check_timed_launches(request, recording, &error))
        fail(run, &error);
    ws_write_figures(request, &(ws_figure_run){ recording, run->baseline, &run->signals.latest, run,
                                                on_remark });
}

static bool show_recording(batch *run, ws_error *error)
{
    g_autoptr(ws_recording) recording = ws_recording_load(run->request->command[0], error);

    if (!recording)
        return false;
    recording->snapshots->share = run->request->options.snapshot_bytes;
    deliver(run, recording);
    return true;
}

static bool simulate(batch *run, ws_error *error)
{
    const ws_request *request = run->request;
    ws_target_setup setup = {
        .command = request->command,
        .options = &request->options,
        .detail = request->record || request->figures.count ? WS_DETAIL_RECORDED : WS_DETAIL_TOTALS,
        .replays = request->figures.count, /* for close-ups */
        .pace = request->pace,
        .rescue_path = request->record,
        .context = run,
        .changed = on_changed,
    };

    run->target = ws_target_start(&setup, error);
    if (!run->target)
        return false;
    run->progress = ws_progress_start();

    const ws_recording *recording = ws_target_recording(run->target);
    while (!recording->finished)
        g_main_context_iteration(NULL, true);
    ws_progress_hide(&run->progress);
    if (!run->status)
        run->status = recording->exit_status;
    deliver(run, recording);
    g_clear_pointer(&run->target, ws_target_free);
    return true;
}

static void on_signal(void *context, int number)
{
    const batch *run = context;

    if (run->target)
        ws_target_interrupt(run->target, number);
}

int ws_run_batch(const ws_request *request)
{
    batch run = { .request = request, .signals = { .heard = on_signal, .context = &run } };
    bool is_saved = ws_target_kind_of(request->command[0]) == WS_TARGET_RECORDING;
    ws_error error;

    if (request->baseline && !(run.baseline = ws_recording_load(request->baseline, &error)))
        return ws_complain(&error);
    if (ws_request_is_study(request)) {
        g_clear_pointer(&run.baseline, ws_recording_free);
        return ws_run_study(request);
    }
    ws_signals_listen(&run.signals);
    if (!(is_saved ? show_recording : simulate)(&run, &error))
        fail(&run, &error);
    g_clear_pointer(&run.baseline, ws_recording_free);
    ws_signals_clear(&run.signals);
    return run.signals.latest ? WS_EXIT_SIGNAL + run.signals.latest : run.status;
}
