#include "study/local.h"

#include "core/base/paths.h"
#include "study/child.h"

enum { TICK_MS = 500 };

typedef struct {
    const ws_sitting *sitting;
    GPtrArray *running; /* of task */
    unsigned free_threads, most_tasks, waiting;
    bool has_started, is_broken;
} pool;

typedef struct {
    pool *pool;
    ws_job *job;
    GSubprocess *process;
    unsigned threads;
} task;

static void on_ended(G_GNUC_UNUSED GObject *process, G_GNUC_UNUSED GAsyncResult *outcome,
                     void *data)
{
    g_autofree task *ended = data;
    pool *pool = ended->pool;

    pool->is_broken |= ws_child_status(ended->process) == WS_EXIT_BAD_INPUT;
    pool->free_threads += ended->threads;
    g_ptr_array_remove(pool->running, ended);
    g_object_unref(ended->process);
    ws_store_collect(pool->sitting, ended->job);
}

/* Points side by side use the cores better than threads within one, so threads get what is left. */
static unsigned share_of_threads(const pool *pool)
{
    return MAX(1, pool->free_threads / MIN(pool->waiting, pool->most_tasks - pool->running->len));
}

static bool start(pool *pool, ws_job *job, ws_error *error)
{
    const ws_sitting *sitting = pool->sitting;
    bool has_stdin = sitting->lends_stdin && !pool->has_started;
    g_autoptr(GSubprocessLauncher) launcher =
        ws_child_launcher(has_stdin ? G_SUBPROCESS_FLAGS_STDIN_INHERIT : 0, sitting->lock);
    task started = { pool, job, .threads = MIN(share_of_threads(pool), pool->free_threads) };
    g_autofree char *threads = g_strdup_printf("%u", MAX(started.threads, 1));
    g_autofree char *lock = g_strdup_printf("%d", sitting->lock);
    g_autoptr(GError) failure = NULL;
    char program[PATH_MAX];

    if (!ws_path(WS_DIR_HELPERS, "warpscope-task", program, error) ||
        !ws_store_order(sitting, job, error))
        return false;
    started.process =
        g_subprocess_launcher_spawn(launcher, &failure, program, sitting->study->results,
                                    job->fingerprint, threads, lock, NULL);
    if (!started.process)
        return ws_fail(error, WS_NOWHERE, "%s", failure->message);

    task *kept = g_memdup2(&started, sizeof started);
    g_ptr_array_add(pool->running, kept);
    g_subprocess_wait_async(kept->process, NULL, on_ended, kept);
    pool->free_threads -= kept->threads;
    pool->waiting--;
    pool->has_started = true;
    return true;
}

static gboolean tell_progress(void *data)
{
    const pool *pool = data;

    pool->sitting->progressed(pool->sitting->context, pool->running->len);
    return G_SOURCE_CONTINUE;
}

static void wait_for_all(const pool *pool)
{
    const ws_signals *signals = pool->sitting->signals;

    while (pool->running->len && !signals->latest)
        g_main_context_iteration(NULL, true);
    for (guint i = 0; i < pool->running->len; i++)
        g_subprocess_send_signal(((task *)pool->running->pdata[i])->process, signals->latest);
    while (pool->running->len)
        g_main_context_iteration(NULL, true);
}

bool ws_run_here(const ws_sitting *sitting, ws_error *error)
{
    const GPtrArray *jobs = sitting->study->jobs;
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    unsigned threads = MIN(sitting->threads ? sitting->threads : UINT_MAX, ws_usable_cores());
    pool pool = { sitting, running, threads,
                  .most_tasks = sitting->jobs ? sitting->jobs : threads };
    guint ticker = g_timeout_add(TICK_MS, tell_progress, &pool);
    bool ok = true;

    for (guint i = 0; i < jobs->len; i++)
        pool.waiting += !((ws_job *)jobs->pdata[i])->is_over;
    for (guint i = 0; ok && i < jobs->len; i++) {
        ws_job *job = jobs->pdata[i];

        while (running->len == pool.most_tasks && !sitting->signals->latest)
            g_main_context_iteration(NULL, true);
        if (ws_signals_poll(sitting->signals) || pool.is_broken)
            break;
        ok = job->is_over || start(&pool, job, error);
    }
    wait_for_all(&pool);
    g_source_remove(ticker);
    if (ok && pool.is_broken)
        return ws_fail(error, (ws_loc){ .file = sitting->study->results },
                       _("stopped, since a result could not be kept; the earlier ones are safe"));
    return ok;
}
