/* warpscope-guardian FILE TARGET [ARGUMENT...]: see guardian.h. */
#include <fcntl.h>
#include <gio/gio.h>
#include <gio/gunixfdmessage.h>
#include <locale.h>

#include "run/fold.h"
#include "run/guardian.h"
#include "run/hub.h"
#include "run/recording_edit.h"
#include "run/snapshots.h"
#include "run/target.h"

typedef struct {
    int key, file;
    size_t folded_bytes;
    bool damaged;
    ws_fold fold;
} followed_log;

typedef struct {
    ws_recording *recording;
    ws_detail_budget budget;
    GPtrArray *logs; /* the open ones, oldest first */
} followed_run;

static void fold_new_events(followed_log *log)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(log->file, false, NULL);
    size_t size = mapped ? g_mapped_file_get_length(mapped) : 0, taken = 0;
    ws_error error;

    if (log->damaged || size <= log->folded_bytes)
        return;
    const uint8_t *bytes = (const uint8_t *)g_mapped_file_get_contents(mapped);
    log->damaged = !ws_fold_events(&log->fold, bytes + log->folded_bytes, size - log->folded_bytes,
                                   &taken, &error);
    log->folded_bytes += taken;
    if (log->damaged)
        ws_recording_add_error(log->fold.recording, &error);
}

static void close_log(void *data)
{
    followed_log *log = data;

    fold_new_events(log);
    ws_fold_finish(&log->fold);
    close(log->file);
    g_free(log);
}

static void open_log(followed_run *run, int key, GSocketControlMessage *enclosed)
{
    g_autofree int *files = g_unix_fd_message_steal_fds(G_UNIX_FD_MESSAGE(enclosed), NULL);
    followed_log log = {
        .key = key,
        .file = files[0],
        .fold = { .recording = run->recording,
                  .budget = &run->budget,
                  .offset = run->recording->end },
    };

    g_ptr_array_add(run->logs, g_memdup2(&log, sizeof log));
}

static void heed(followed_run *run, const ws_log_news *news)
{
    for (guint i = 0; i < run->logs->len; i++)
        fold_new_events(run->logs->pdata[i]);
    for (guint i = 0; i < run->logs->len; i++) {
        const followed_log *log = run->logs->pdata[i];

        if (log->key == news->key && news->kind == WS_LOG_CLOSED)
            g_ptr_array_remove_index(run->logs, i);
        else if (log->key == news->key && news->kind == WS_LOG_READ)
            fallocate(log->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
                      (off_t)ws_min((uint64_t)news->bytes, log->folded_bytes));
    }
}

/* False once the launcher is gone. */
static bool await_news(followed_run *run, GSocket *launcher)
{
    ws_log_news news;
    GInputVector body = { &news, sizeof news };
    g_autofree GSocketControlMessage **enclosures = NULL;
    int count = 0;

    if (g_socket_receive_message(launcher, NULL, &body, 1, &enclosures, &count, NULL, NULL, NULL) !=
        sizeof news)
        return false;
    heed(run, &news);
    for (int i = 0; i < count; i++) {
        open_log(run, news.key, enclosures[i]);
        g_object_unref(enclosures[i]);
    }
    return true;
}

static void follow(ws_recording *recording, GSocket *launcher)
{
    followed_run run = { recording, .logs = g_ptr_array_new_with_free_func(close_log) };

    while (await_news(&run, launcher))
        continue;
    g_ptr_array_unref(run.logs);
    ws_budget_free(&run.budget);
}

static bool guard(const char *path, char *const *command, const ws_options *options,
                  ws_error *error)
{
    g_autoptr(GSocket) launcher = g_socket_new_from_fd(STDIN_FILENO, NULL);
    ws_gpu gpu;

    if (!launcher || !options->run_directory)
        return ws_fail(error, WS_NOWHERE, _("this program is only for warpscope to start"));
    if (!ws_options_load_gpu(options, &gpu, error))
        return false;

    g_autoptr(ws_recording) recording = ws_recording_for_run(command, options, &gpu);
    ws_snapshots_join(recording, options->run_directory, options->snapshot_bytes);
    follow(recording, launcher);
    ws_remove_run_directory(options->run_directory);
    /* An earlier file is worth more than a run that never began. */
    if (!recording->launches.count)
        return true;
    ws_recording_add_problem(
        recording,
        &(ws_problem){ .message = _("this recording is unfinished: warpscope was killed during "
                                    "the run") });
    return ws_recording_save(recording, path, error);
}

int main(int count, char **arguments)
{
    ws_options options;
    ws_error error;

    setlocale(LC_ALL, "");

    bool ok = ws_options_from_environment(&options, &error) &&
              (count > 2 ? guard(arguments[1], arguments + 2, &options, &error)
                         : ws_fail(&error, WS_NOWHERE, _("a file and a target are needed")));
    ws_options_free(&options);
    if (ok)
        return 0;

    g_autofree char *text = ws_error_describe(&error);
    g_printerr("warpscope-guardian: %s\n", text);
    return WS_EXIT_BAD_INPUT;
}
