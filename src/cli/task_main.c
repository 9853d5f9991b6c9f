/* warpscope-task RESULTS FINGERPRINT THREADS [LOCK]: runs the point that was ordered under that
 * name, on this host or as a task of a job array. Its files appear among the results all at once,
 * so it may be killed at any moment, and run twice. LOCK is a descriptor to hold meanwhile.
 *
 * The exit status is 0 if a result was stored, even that of a failure. */
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <sqlite3.h>

#include "cli/point_result.h"
#include "core/base/paths.h"
#include "run/recording.h"
#include "run/signals.h"
#include "study/child.h"
#include "study/files.h"

typedef struct {
    const char *fingerprint, *threads;
    ws_order order;
    char *home, *work;  /* the folder of its result, and that in which it is made */
    GSubprocess *child; /* null unless it runs */
    ws_signals signals;
} task;

static bool is_done(const task *task)
{
    g_autoptr(ws_hasher) hasher = ws_hasher_new();
    g_autoptr(ws_result) result = ws_result_read(task->home);

    return result && result->is_final && ws_result_is_current(result, hasher, &task->order);
}

static bool is_as_ordered(const task *task, ws_error *error)
{
    g_autoptr(ws_hasher) hasher = ws_hasher_new();
    g_autofree char *fingerprint = ws_fingerprint(hasher, &task->order, error);

    return fingerprint &&
           (strcmp(fingerprint, task->fingerprint) == 0 ||
            ws_fail(error, WS_NOWHERE,
                    _("the program, its files, the GPU description or warpscope is no longer as "
                      "it was when the study was started")));
}

static GStrv spell_command(const task *task, const char *program)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *statistics = g_build_filename(task->work, WS_POINT_STATISTICS, NULL);
    g_autofree char *recording = g_build_filename(task->work, WS_POINT_RECORDING, NULL);
    g_auto(GStrv) options = NULL;

    g_strv_builder_add_many(words, program, "--batch", "--stats", statistics, NULL);
    if (task->order.records)
        g_strv_builder_add_many(words, "--record", recording, NULL);
    if (g_shell_parse_argv(task->order.options, NULL, &options, NULL))
        g_strv_builder_addv(words, (const char **)options);
    g_strv_builder_addv(words, (const char **)task->order.words);
    g_strv_builder_add_many(words, "--threads", task->threads, "--", NULL);
    g_strv_builder_addv(words, (const char **)task->order.command);
    return g_strv_builder_end(words);
}

static void pass_signal(void *context, int number)
{
    const task *task = context;

    if (task->child)
        g_subprocess_send_signal(task->child, number);
}

static void on_ended(G_GNUC_UNUSED GObject *child, G_GNUC_UNUSED GAsyncResult *outcome, void *data)
{
    ((task *)data)->child = NULL;
}

static bool simulate(task *task, int *exit_status, ws_error *error)
{
    g_autofree char *out = g_build_filename(task->work, WS_POINT_STDOUT, NULL);
    g_autofree char *err = g_build_filename(task->work, WS_POINT_STDERR, NULL);
    g_autofree char *in =
        *task->order.input ? ws_order_path(&task->order, task->order.input) : NULL;
    g_autoptr(GSubprocessLauncher) launcher =
        ws_child_launcher(in ? 0 : G_SUBPROCESS_FLAGS_STDIN_INHERIT, -1);
    g_autoptr(GError) failure = NULL;
    char program[PATH_MAX];

    if (!ws_path(WS_DIR_PROGRAMS, "warpscope", program, error))
        return false;
    if (in)
        g_subprocess_launcher_set_stdin_file_path(launcher, in);
    g_subprocess_launcher_set_stdout_file_path(launcher, out);
    g_subprocess_launcher_set_stderr_file_path(launcher, err);
    g_subprocess_launcher_set_cwd(launcher, task->order.folder);

    g_auto(GStrv) words = spell_command(task, program);
    g_autoptr(GSubprocess) child =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)words, &failure);
    if (!child)
        return ws_fail(error, WS_NOWHERE, "%s", failure->message);
    task->child = child;
    g_subprocess_wait_async(child, NULL, on_ended, task);
    while (task->child)
        g_main_context_iteration(NULL, true);
    *exit_status = ws_child_status(child);
    return true;
}

static GStrv stamp_arguments(const ws_order *order)
{
    GStrv stamps = g_new0(char *, g_strv_length(order->command) + 1);

    for (size_t i = 0; order->command[i]; i++)
        stamps[i] = ws_argument_stamp(order, order->command[i]);
    return stamps;
}

/* A file that was there before the run and was not written in it is taken for an input. */
static GStrv hash_inputs(const ws_order *order, char *const *before)
{
    g_autoptr(ws_hasher) hasher = ws_hasher_new();
    guint count = g_strv_length(order->command);
    GStrv hashes = g_new0(char *, count + 1);

    for (guint i = 0; i < count; i++) {
        g_autofree char *stamp = ws_argument_stamp(order, order->command[i]);
        bool is_input = i && g_strcmp0(stamp, before[i]) == 0;

        hashes[i] = is_input ? ws_argument_hash(hasher, order, order->command[i]) : g_strdup("");
    }
    return hashes;
}

/* The point fails with this, and what it has simulated is not to be trusted. */
static bool refuse(const task *task, const ws_error *cause, ws_error *error)
{
    g_autofree char *statistics = g_build_filename(task->work, WS_POINT_STATISTICS, NULL);
    g_autofree char *log = g_build_filename(task->work, WS_POINT_STDERR, NULL);
    g_autofree char *text = ws_error_describe(cause);
    g_autofree char *line = g_strdup_printf("warpscope: %s\n", text);

    remove(statistics);
    return ws_write_text(log, line, error);
}

/* Its log is all that tells. One of our own failures that says nothing could not even write that.
 */
static bool met_full_disk(const task *task, const ws_result *result)
{
    int exit_status = result->exit_status;
    const char *const signs[] = { g_strerror(ENOSPC), g_strerror(EDQUOT),
                                  sqlite3_errstr(SQLITE_FULL) };
    g_autofree char *path = g_build_filename(task->work, WS_POINT_STDERR, NULL);
    g_autoptr(GMappedFile) log = exit_status ? g_mapped_file_new(path, false, NULL) : NULL;
    size_t size = log ? g_mapped_file_get_length(log) : 0;

    for (size_t i = 0; size && i < WS_COUNT(signs); i++)
        if (memmem(g_mapped_file_get_contents(log), size, signs[i], strlen(signs[i])))
            return true;
    return !size && exit_status == WS_EXIT_BAD_INPUT && !result->is_final;
}

static bool make_result(task *task, ws_error *error)
{
    g_auto(GStrv) stamps = stamp_arguments(&task->order);
    g_auto(ws_options) options = { 0 };
    ws_gpu gpu = { 0 };
    int exit_status = 0;
    ws_error cause;

    if (!is_as_ordered(task, &cause) || !ws_order_options(&task->order, &options, &cause) ||
        !ws_options_load_gpu(&options, &gpu, &cause) || !simulate(task, &exit_status, &cause) ||
        !is_as_ordered(task, &cause)) {
        exit_status = WS_EXIT_BAD_INPUT;
        if (!refuse(task, &cause, error))
            return false;
    }

    g_autoptr(ws_result) result = ws_result_of_run(task->work, exit_status, &gpu);
    bool is_disk_full = met_full_disk(task, result);

    /* The points after it would fare no better. */
    if (is_disk_full && exit_status == WS_EXIT_BAD_INPUT && !result->is_final)
        return ws_fail(error, WS_NOWHERE, _("the disk of %s or of %s is full"), task->home,
                       g_get_tmp_dir());
    /* A program that gets the signal first may fail in any way. */
    if (is_disk_full || (ws_signals_poll(&task->signals) && exit_status))
        result->is_final = false;
    result->arguments = hash_inputs(&task->order, stamps);
    return ws_result_write(result, task->work, error);
}

static bool carry_out(task *task, ws_error *error)
{
    if (is_done(task))
        return true;
    if (!g_mkdtemp_full(task->work, 0777))
        return ws_fail_storing(task->work, error);

    bool ok = make_result(task, error);
    if (ok && !is_done(task)) {
        ws_remove_tree(task->home);
        ok = rename(task->work, task->home) == 0 || ws_fail_storing(task->home, error);
    }
    ws_remove_tree(task->work);
    return ok;
}

static bool run_task(char *const *arguments, ws_error *error)
{
    g_autofree char *order = g_build_filename(arguments[0], WS_STUDY_ORDERS, arguments[1], NULL);
    g_autofree char *home = g_build_filename(arguments[0], WS_STUDY_POINTS, arguments[1], NULL);
    g_autofree char *work = g_build_filename(arguments[0], WS_STUDY_WORK, "XXXXXX", NULL);
    task task = { arguments[1], arguments[2], .home = home, .work = work,
                  .signals = { .heard = pass_signal, .context = &task } };

    if (arguments[3])
        fcntl((int)g_ascii_strtoll(arguments[3], NULL, 10), F_SETFD, FD_CLOEXEC);
    ws_signals_listen(&task.signals);

    bool ok = ws_order_read(&task.order, order, error) && carry_out(&task, error);
    ws_signals_clear(&task.signals);
    ws_order_clear(&task.order);
    return ok;
}

int main(int count, char **arguments)
{
    ws_error error;

    setlocale(LC_ALL, "");
    if (count > 3 ? run_task(arguments + 1, &error)
                  : ws_fail(&error, WS_NOWHERE, _("this program is only for warpscope to start")))
        return 0;

    g_autofree char *text = ws_error_describe(&error);
    fprintf(stderr, "warpscope: %s\n", text);
    return WS_EXIT_BAD_INPUT;
}
