#include "study/store.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

#include "study/files.h"

enum { LOCK_PERIOD_MS = 100, QUIET_TRIES = 10 };

void ws_sitting_say(const ws_sitting *sitting, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sitting->say(sitting->context, text);
}

static bool is_empty(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

    return !listing || !g_dir_read_name(listing);
}

/* The lock also marks the folder as ours, since files in it are replaced and removed. */
static bool take_lock(ws_sitting *sitting, ws_error *error)
{
    const char *results = sitting->study->results;
    g_autofree char *path = g_build_filename(results, WS_STUDY_LOCK, NULL);
    g_autofree char *index = g_build_filename(results, WS_STUDY_INDEX, NULL);
    g_autofree char *points = g_build_filename(results, WS_STUDY_POINTS, NULL);

    /* A copy may lack hidden files. */
    if (!is_empty(results) && access(path, F_OK) != 0 &&
        (access(index, F_OK) != 0 || access(points, F_OK) != 0))
        return ws_fail(error, (ws_loc){ .file = results },
                       _("this folder holds something other than a study's results; name another "
                         "with --results"));
    if (g_mkdir_with_parents(results, 0777) != 0 ||
        (sitting->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) < 0) {
        ws_fail_storing(results, error);
        ws_error_append(error, _("; name another folder with --results"));
        return false;
    }
    /* Some clusters' file systems have no locks. */
    for (int i = 0; flock(sitting->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; i++) {
        if (i == QUIET_TRIES)
            ws_sitting_say(sitting, _("waiting for another warpscope that works on %s"), results);
        ws_signals_sleep(sitting->signals, LOCK_PERIOD_MS);
        if (sitting->signals->latest)
            return ws_fail(error, WS_NOWHERE, _("nothing was run"));
    }
    return true;
}

static ws_result *read_result(const ws_study *study, const ws_job *job, ws_hasher *hasher)
{
    g_autofree char *folder = ws_job_path(study, job, NULL);
    g_autoptr(ws_result) result = ws_result_read(folder);

    return result && ws_result_is_current(result, hasher, &study->points.items[job->point].order)
               ? g_steal_pointer(&result)
               : NULL;
}

static bool is_kept(const ws_sitting *sitting, const ws_result *result)
{
    return result && result->is_final && !(sitting->retries && result->exit_status);
}

bool ws_store_has_result(const ws_sitting *sitting, const ws_job *job)
{
    g_autoptr(ws_hasher) hasher = ws_hasher_new();
    g_autoptr(ws_result) result = read_result(sitting->study, job, hasher);

    return is_kept(sitting, result);
}

bool ws_store_open(ws_sitting *sitting, ws_error *error)
{
    static const char *const folders[] = { WS_STUDY_POINTS, WS_STUDY_ORDERS, WS_STUDY_WORK };
    g_autoptr(ws_hasher) hasher = ws_hasher_new();
    ws_study *study = sitting->study;

    sitting->lock = -1;
    if (!take_lock(sitting, error) || !ws_study_identify(study, error))
        return false;
    for (size_t i = 0; i < WS_COUNT(folders); i++) {
        g_autofree char *path = g_build_filename(study->results, folders[i], NULL);

        if (g_mkdir_with_parents(path, 0777) != 0)
            return ws_fail_storing(path, error);
    }
    for (guint i = 0; i < study->jobs->len; i++) {
        ws_job *job = study->jobs->pdata[i];
        g_autoptr(ws_result) result = read_result(study, job, hasher);

        job->is_over = is_kept(sitting, result);
        if (job->is_over)
            job->result = g_steal_pointer(&result);
    }
    return true;
}

void ws_store_close(ws_sitting *sitting)
{
    if (sitting->lock >= 0)
        close(sitting->lock);
    sitting->lock = -1;
}

void ws_store_tidy(const ws_study *study)
{
    static const char *const folders[] = { WS_STUDY_ORDERS, WS_STUDY_WORK };

    for (size_t i = 0; i < WS_COUNT(folders); i++) {
        g_autofree char *folder = g_build_filename(study->results, folders[i], NULL);
        g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

        for (const char *name; listing && (name = g_dir_read_name(listing));) {
            g_autofree char *path = g_build_filename(folder, name, NULL);

            ws_remove_tree(path);
        }
    }
}

bool ws_store_order(const ws_sitting *sitting, const ws_job *job, ws_error *error)
{
    const ws_study *study = sitting->study;
    g_autofree char *path =
        g_build_filename(study->results, WS_STUDY_ORDERS, job->fingerprint, NULL);
    g_autofree char *folder = ws_job_path(study, job, NULL);
    g_autoptr(ws_result) earlier = ws_result_read(folder);

    if (!ws_order_write(&study->points.items[job->point].order, path, error))
        return false;
    /* It would pass for the outcome of this try. */
    if (earlier && earlier->exit_status)
        ws_remove_tree(folder);
    return true;
}

void ws_store_collect(const ws_sitting *sitting, ws_job *job)
{
    g_autoptr(ws_hasher) hasher = ws_hasher_new();
    g_autofree char *points = g_build_filename(sitting->study->results, WS_STUDY_POINTS, NULL);

    /* Opening the folder makes NFS forget that the result was not there. */
    is_empty(points);
    job->result = read_result(sitting->study, job, hasher);
    job->is_over = true;
    sitting->ended(sitting->context, job);
}
