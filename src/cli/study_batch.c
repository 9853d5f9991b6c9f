#include "cli/study_batch.h"

#include "cli/batch.h"
#include "cli/study_figures.h"
#include "cli/study_report.h"
#include "cli/study_statistics.h"
#include "cli/sweep.h"
#include "study/files.h"
#include "study/index.h"
#include "study/local.h"
#include "study/slurm.h"

typedef struct {
    const ws_request *request;
    ws_study *study;
    bool keeps_results; /* once it is complete */
    bool can_resume;    /* the same command would find them */
    ws_signals signals;
    ws_study_report report;
    int status; /* of the first of our own failures */
} study_batch;

static void fail(study_batch *batch, const ws_error *error)
{
    int status = ws_complain(error);

    batch->status = batch->status ? batch->status : status;
}

/* Those of a sweep lie beside its first output. */
static bool place_results(study_batch *batch, const char *usual, ws_error *error)
{
    const ws_request *request = batch->request;
    const char *output = request->stats           ? request->stats
                         : request->record        ? request->record
                         : request->figures.count ? request->figures.items[0].path
                                                  : NULL;
    const char *kept = request->results ? request->results : usual;
    g_autofree char *current = g_get_current_dir();
    g_autoptr(GError) failure = NULL;

    batch->keeps_results = kept;
    batch->can_resume = kept || (output && !request->repeat);
    if (batch->can_resume) {
        g_autofree char *path = kept ? g_strdup(kept) : g_strconcat(output, ".results", NULL);

        batch->study->results = ws_path_from(current, path);
        return true;
    }
    if (request->slurm)
        return ws_fail(error, WS_NOWHERE,
                       _("--slurm needs a folder that the nodes can see; name one with --results"));

    g_autofree char *temporary = g_dir_make_tmp("warpscope-XXXXXX", &failure);
    if (!temporary)
        return ws_fail(error, WS_NOWHERE, "%s", failure->message);
    batch->study->results = ws_path_from(current, temporary);
    return true;
}

static bool has_threads(const ws_request *request)
{
    for (char **word = (char **)request->run_words->pdata; *word; word++)
        if (g_str_has_prefix(*word, "--threads"))
            return true;
    return false;
}

static bool run_points(study_batch *batch, const ws_sitting *sitting, ws_error *error)
{
    const ws_study *study = batch->study;

    if (!batch->request->slurm && !ws_slurm_check_idle(study, error))
        return false;
    if (!batch->request->slurm)
        ws_store_tidy(study);
    if (batch->keeps_results && !ws_index_write(study, error))
        return false;
    ws_report_start(&batch->report);
    if (batch->request->slurm)
        return ws_run_on_slurm(sitting, error);

    bool ok = ws_run_here(sitting, error);
    ws_store_tidy(study);
    return ok;
}

static bool any_job(const ws_study *study, bool (*test)(const ws_job *job))
{
    for (guint i = 0; i < study->jobs->len; i++)
        if (test(study->jobs->pdata[i]))
            return true;
    return false;
}

static bool has_statistics(const ws_job *job)
{
    return job->result && job->result->has_statistics;
}

/* One that was refused before its first launch has nothing to lose. */
static bool is_unfinished(const ws_job *job)
{
    return !job->result || (!job->result->is_final && (job->result->has_statistics ||
                                                       job->result->exit_status > WS_EXIT_SIGNAL));
}

static bool has_no_result(const ws_job *job)
{
    return !job->result;
}

static void write_outputs(study_batch *batch, bool has_table)
{
    const ws_request *request = batch->request;
    const ws_study *study = batch->study;
    g_autofree char *table = g_build_filename(study->results, WS_STUDY_TABLE, NULL);
    ws_error error;

    if (has_table && !ws_write_study_statistics(study, request, table, &error))
        fail(batch, &error);
    if (request->stats && !ws_write_study_statistics(study, request, request->stats, &error))
        fail(batch, &error);
    if (has_table && !ws_write_usual_charts(study, &error))
        fail(batch, &error);
    for (uint32_t i = 0; i < request->figures.count; i++)
        if (!ws_write_chart(study, &request->figures.items[i], &error))
            fail(batch, &error);
}

static void sit(study_batch *batch, ws_sitting *sitting)
{
    const ws_study *study = batch->study;
    ws_error error;

    if (!ws_store_open(sitting, &error)) {
        fail(batch, &error);
        return;
    }
    if (!run_points(batch, sitting, &error))
        fail(batch, &error);
    ws_report_stop(&batch->report);

    /* After a failure of ours an earlier table may well be the better one. */
    bool has_outputs = !batch->status && any_job(study, has_statistics);
    if (has_outputs)
        write_outputs(batch, batch->keeps_results);

    bool is_unfinished_yet = any_job(study, is_unfinished);
    bool stays =
        batch->keeps_results || (batch->can_resume && (is_unfinished_yet || batch->status));
    if (!stays)
        ws_remove_tree(study->results);
    ws_report_outcome(&batch->report, has_outputs && batch->keeps_results && !batch->status,
                      stays && is_unfinished_yet);
}

static int run(const ws_request *request, ws_study *study, const char *usual_results)
{
    study_batch batch = { request, study, .report = { .request = request, .study = study } };
    ws_sitting sitting = {
        .study = study,
        .threads = has_threads(request) ? request->options.threads : 0,
        /* A projection is of one run that has the host to itself. */
        .jobs = request->jobs ? request->jobs : request->options.projects,
        .retries = request->retry,
        .lends_stdin = study->is_sweep,
        .signals = &batch.signals,
        .context = &batch.report,
        .ended = ws_report_ended,
        .progressed = ws_report_progress,
        .say = ws_report_remark,
    };
    ws_error error;

    if (!ws_check_charts(study, request, &error) ||
        !ws_request_check_outputs(request, study, &error) ||
        !place_results(&batch, usual_results, &error))
        return ws_complain(&error);
    for (guint i = 0; i < request->sbatch->len; i++)
        g_ptr_array_add(study->sbatch, g_strdup(request->sbatch->pdata[i]));
    ws_signals_listen(&batch.signals);
    sit(&batch, &sitting);
    ws_store_close(&sitting);
    ws_signals_clear(&batch.signals);
    if (batch.signals.latest)
        return WS_EXIT_SIGNAL + batch.signals.latest;
    if (batch.status || ws_study_exit_status(study))
        return batch.status ? batch.status : ws_study_exit_status(study);
    return any_job(study, has_no_result) ? WS_EXIT_SIGNAL + SIGTERM : 0;
}

int ws_run_given_study(const ws_request *request, ws_study *study)
{
    return run(request, study, NULL);
}

int ws_run_study(const ws_request *request)
{
    const char *target = request->command[0];
    bool has_file = ws_target_kind_of(target) == WS_TARGET_STUDY;
    ws_study_changes changes = { (char **)request->run_words->pdata, request->sweeps.items,
                                 request->sweeps.count };
    g_autofree char *results = has_file ? ws_study_results_of(target) : NULL;
    ws_error error;
    g_autoptr(ws_study) study =
        has_file ? ws_study_read(target, &changes, &error) : ws_study_of_sweep(request, &error);

    return study ? run(request, study, results) : ws_complain(&error);
}
