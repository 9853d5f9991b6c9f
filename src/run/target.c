#include "run/target.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <sys/wait.h>

#include "run/capture.h"
#include "run/command.h"
#include "run/diagnose.h"
#include "run/hub.h"
#include "run/recording_edit.h"
#include "run/snapshots.h"
#include "run/target_debug.h"

enum {
    READ_PERIOD_MS = 25,
    /* A debugger waits for its answer, which most often comes at once. */
    ANSWER_PERIOD_MS = 1,
    ANSWER_TRIES = 100,
    /* What a program gets to end its launch, to end by itself, or to act on a signal. */
    GRACE_US = 2 * G_USEC_PER_SEC,
};

typedef enum { RUNNING, AT_LIMIT, STOPPING, SIGNALLED, KILLED } ending_stage;

struct ws_target {
    ws_target_setup setup; /* for its callbacks */
    char *name;
    ws_recording *recording;
    ws_hub *hub;           /* null once finished */
    ws_guardian *guardian; /* may be null */
    ws_capture capture;
    guint timer, child_watch, answer_timer;
    unsigned answer_tries;
    uint64_t told_revision;
    void (*listener)(void *context);
    void *listener_context;

    GPid pid; /* 0 once it has been waited for */
    int wait_status;
    uint32_t problems_seen;
    int our_status; /* which overrides the program's; 0 if none does */

    ending_stage stage;
    gint64 next_stage_at;
    int ending_signal;
};

static void enter_stage(ws_target *target, ending_stage stage)
{
    target->stage = stage;
    target->next_stage_at = g_get_monotonic_time() + GRACE_US;
}

static void send_signal(const ws_target *target, int signal_number)
{
    bool leads_group = target->setup.output;

    if (target->pid)
        kill(leads_group ? -target->pid : target->pid, signal_number);
    ws_hub_signal(target->hub, signal_number);
}

/* A program may ignore the error that ends its GPU, and loop for ever. */
static void advance_ending(ws_target *target)
{
    bool is_overdue = g_get_monotonic_time() >= target->next_stage_at;

    if ((target->stage == AT_LIMIT && is_overdue) ||
        (target->stage == STOPPING && (is_overdue || !ws_hub_get_state(target->hub).launching))) {
        send_signal(target, target->ending_signal);
        enter_stage(target, SIGNALLED);
    } else if (target->stage >= SIGNALLED && is_overdue) {
        send_signal(target, SIGKILL);
        enter_stage(target, KILLED);
    }
}

static void heed_problems(ws_target *target)
{
    const ws_recording *recording = target->recording;

    while (target->problems_seen < recording->problems.count) {
        ws_cause cause = recording->problems.items[target->problems_seen++].cause;

        if (!target->our_status)
            target->our_status = ws_exit_status(cause);
        if (cause == WS_CAUSE_LIMIT && target->stage == RUNNING)
            enter_stage(target, AT_LIMIT);
    }
}

static void tell_changes(ws_target *target)
{
    if (target->told_revision == target->recording->revision)
        return;
    target->told_revision = target->recording->revision;
    if (target->listener)
        target->listener(target->listener_context);
    if (target->setup.changed)
        target->setup.changed(target->setup.context);
}

/* Adds what the way in which the program ended has to say, and gives the exit status. */
static int conclude(ws_target *target)
{
    int status = target->wait_status;
    int own_status = WIFSIGNALED(status) ? WS_EXIT_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
    ws_error problem;

    if (WIFSIGNALED(status) && target->stage <= AT_LIMIT) {
        ws_fail_as(&problem, WS_CAUSE_NONE, (ws_loc){ .file = target->name },
                   _("the program was ended by signal %d (%s)"), WTERMSIG(status),
                   g_strsignal(WTERMSIG(status)));
        ws_recording_add_error(target->recording, &problem);
    }
    if (target->our_status)
        return target->our_status;
    if (target->recording->launches.count || ws_target_kind_of(target->name) != WS_TARGET_PROGRAM)
        return own_status;
    ws_explain_no_launch(target->name, ws_hub_get_state(target->hub).reached, &problem);
    ws_recording_add_error(target->recording, &problem);
    return own_status ? own_status : ws_exit_status(problem.cause);
}

static void release_process(ws_target *target)
{
    g_clear_handle_id(&target->timer, g_source_remove);
    g_clear_handle_id(&target->answer_timer, g_source_remove);
    g_clear_handle_id(&target->child_watch, g_source_remove);
    g_clear_pointer(&target->hub, ws_hub_close);
    ws_capture_close(&target->capture);
}

static void finish(ws_target *target)
{
    ws_recording *recording = target->recording;

    ws_capture_drain(&target->capture);
    recording->exit_status = conclude(target);
    recording->finished = true;
    recording->revision++;
    release_process(target);
    tell_changes(target);
    if (target->setup.finished)
        target->setup.finished(target->setup.context);
}

static gboolean on_timer(void *data)
{
    ws_target *target = data;

    ws_hub_read(target->hub);
    heed_problems(target);
    /* A script may leave simulating processes behind; they are waited for. */
    if (!target->pid && !ws_hub_get_state(target->hub).processes) {
        finish(target);
        return G_SOURCE_REMOVE;
    }
    advance_ending(target);
    tell_changes(target);
    return G_SOURCE_CONTINUE;
}

/* Brings the timer forward, so that the end of a run adds no wait. */
static void on_process_ended(void *data)
{
    ws_target *target = data;

    g_source_set_ready_time(g_main_context_find_source_by_id(NULL, target->timer), 0);
}

static void on_child_ended(GPid pid, int wait_status, void *data)
{
    ws_target *target = data;

    /* What it started would outlive it, if that ignores the signal which ended it. */
    if (target->stage >= STOPPING && target->setup.output &&
        !ws_hub_get_state(target->hub).processes)
        kill(-pid, SIGKILL);
    target->pid = 0;
    target->child_watch = 0;
    target->wait_status = wait_status;
    on_process_ended(target);
}

typedef struct {
    bool leads_group; /* so that all that it starts can be ended, if it has no terminal */
    bool heeds_hang_up;
} child_setup;

bool ws_heeds_signal(int signal_number)
{
    struct sigaction action;

    return signal_number != SIGHUP || sigaction(SIGHUP, NULL, &action) ||
           action.sa_handler != SIG_IGN;
}

/* GLib has reset these signals by now, which would undo nohup. */
static void set_up_child(void *data)
{
    const child_setup *setup = data;

    signal(SIGPIPE, SIG_DFL);
    signal(SIGHUP, setup->heeds_hang_up ? SIG_DFL : SIG_IGN);
    signal(SIGINT, SIG_DFL);
    if (setup->leads_group)
        setsid();
}

static bool spawn(ws_target *target, char **words, char **environment, ws_error *error)
{
    bool captures = target->setup.output;
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
        (captures ? 0 : G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN);
    child_setup child = { captures, ws_heeds_signal(SIGHUP) };
    g_autoptr(GError) failure = NULL;
    int ends[2] = { -1, -1 };

    if (captures && !g_unix_open_pipe(ends, FD_CLOEXEC, &failure))
        return ws_fail(error, WS_NOWHERE, "%s", failure->message);

    bool started =
        g_spawn_async_with_fds(target->setup.folder, words, environment, flags, set_up_child,
                               &child, &target->pid, -1, ends[1], ends[1], &failure);
    if (captures) {
        close(ends[1]);
        target->capture = (ws_capture){ .pipe = ends[0],
                                        .output = target->setup.output,
                                        .context = target->setup.context };
        ws_capture_start(&target->capture);
    }
    if (!started)
        return ws_fail(error, (ws_loc){ .file = target->name }, "%s", failure->message);
    target->child_watch = g_child_watch_add(target->pid, on_child_ended, target);
    target->timer = g_timeout_add(READ_PERIOD_MS, on_timer, target);
    return true;
}

ws_recording *ws_recording_for_run(char *const *command, const ws_options *options,
                                   const ws_gpu *gpu)
{
    ws_recording *recording = ws_recording_new(gpu, command);
    g_autofree char *folder = g_get_current_dir();

    recording->functional = options->functional;
    recording->cold = options->cold;
    recording->check_races = options->check_races;
    recording->allow_overruns = options->allow_overruns;
    recording->max_cycles = options->max_cycles;
    recording->timed = ws_recording_intern(recording, options->timed);
    recording->samples = options->samples;
    recording->max_arch = options->max_arch;
    recording->host.threads = options->threads;
    recording->host.folder = ws_recording_intern(recording, folder);
    recording->host.substitute = ws_recording_intern(recording, options->substitute);
    return recording;
}

static bool start_guardian(ws_target *target, const ws_target_setup *setup, char **environment,
                           ws_error *error)
{
    if (!setup->rescue_path)
        return true;
    target->guardian = ws_guardian_start(setup->rescue_path, setup->command, environment, error);
    ws_hub_set_guardian(target->hub, target->guardian);
    return target->guardian;
}

static bool start_snapshots(const ws_target *target, const ws_target_setup *setup, ws_error *error)
{
    return setup->detail == WS_DETAIL_TOTALS ||
           ws_snapshots_start(target->recording, ws_hub_directory(target->hub),
                              setup->options->snapshot_bytes,
                              setup->detail == WS_DETAIL_WATCHED || setup->replays, error);
}

ws_target *ws_target_start(const ws_target_setup *setup, ws_error *error)
{
    g_auto(GStrv) words = NULL;
    ws_gpu gpu;

    if (!ws_options_check(setup->options, error) ||
        !ws_options_load_gpu(setup->options, &gpu, error) ||
        !ws_target_check(setup->command, error) ||
        !(words = ws_command_words(setup->command, error)))
        return NULL;

    g_autoptr(ws_target) target = g_new(ws_target, 1);
    *target = (ws_target){
        .setup = *setup,
        .name = g_strdup(setup->command[0]),
        .recording = ws_recording_for_run(setup->command, setup->options, &gpu),
        .ending_signal = SIGTERM,
    };
    if (setup->folder)
        target->recording->host.folder = ws_recording_intern(target->recording, setup->folder);
    target->hub = ws_hub_open(target->recording, setup->detail, on_process_ended, target, error);
    if (!target->hub || !start_snapshots(target, setup, error))
        return NULL;
    ws_target_set_pace(target, setup->pace);
    if (setup->close_up)
        ws_hub_order(target->hub,
                     (ws_run_order){ .kind = WS_DO_CLOSE_UP, .stretch = *setup->close_up });
    if (setup->paused)
        ws_target_pause(target);

    g_auto(GStrv) environment =
        ws_command_environment(setup->options, ws_hub_directory(target->hub), error);
    if (!environment || !start_guardian(target, setup, environment, error))
        return NULL;
    return spawn(target, words, environment, error) ? g_steal_pointer(&target) : NULL;
}

void ws_target_saved(ws_target *target)
{
    g_clear_pointer(&target->guardian, ws_guardian_dismiss);
}

void ws_target_free(ws_target *target)
{
    if (!target)
        return;
    g_clear_handle_id(&target->child_watch, g_source_remove);
    if (target->hub)
        send_signal(target, SIGKILL);
    if (target->pid)
        waitpid(target->pid, NULL, 0);
    release_process(target);
    ws_guardian_dismiss(target->guardian);
    ws_recording_free(target->recording);
    g_free(target->name);
    g_free(target);
}

const ws_recording *ws_target_recording(const ws_target *target)
{
    return target->recording;
}

static void give_order(ws_target *target, ws_run_order order)
{
    if (target->hub)
        ws_hub_order(target->hub, order);
}

void ws_target_pause(ws_target *target)
{
    give_order(target, (ws_run_order){ .kind = WS_DO_PAUSE });
}

void ws_target_resume(ws_target *target)
{
    give_order(target, (ws_run_order){ .kind = WS_DO_RUN });
}

void ws_target_step(ws_target *target, uint64_t cycles)
{
    give_order(target, (ws_run_order){ .kind = WS_DO_STEP, .cycles = cycles });
}

void ws_target_watch_sm(ws_target *target, uint32_t sm)
{
    give_order(target, (ws_run_order){ .kind = WS_DO_WATCH, .stretch.sm = sm });
}

void ws_target_set_pace(ws_target *target, double cycles_per_second)
{
    give_order(target, (ws_run_order){ .kind = WS_DO_PACE, .pace = cycles_per_second });
}

static gboolean look_for_answer(void *data)
{
    ws_target *target = data;

    ws_hub_read(target->hub);
    if (!ws_hub_stop(target->hub) && --target->answer_tries)
        return G_SOURCE_CONTINUE;
    target->answer_timer = 0;
    tell_changes(target);
    return G_SOURCE_REMOVE;
}

void ws_target_debug(ws_target *target, const ws_debug_order *order)
{
    if (!target->hub)
        return;
    ws_hub_debug(target->hub, order);
    target->answer_tries = ANSWER_TRIES;
    if (!target->answer_timer)
        target->answer_timer = g_timeout_add(ANSWER_PERIOD_MS, look_for_answer, target);
}

const ws_stop *ws_target_get_stop(const ws_target *target)
{
    return target->hub ? ws_hub_stop(target->hub) : NULL;
}

void ws_target_listen(ws_target *target, void (*changed)(void *context), void *context)
{
    target->listener = changed;
    target->listener_context = context;
}

static void stop(ws_target *target, int signal_number, int status)
{
    if (!target->hub || target->stage >= STOPPING)
        return;
    ws_hub_read(target->hub);
    heed_problems(target);
    if (!target->our_status)
        target->our_status = status;
    target->ending_signal = signal_number;
    give_order(target, (ws_run_order){ .kind = WS_DO_STOP });
    enter_stage(target, STOPPING);
}

void ws_target_stop(ws_target *target)
{
    stop(target, SIGTERM, ws_exit_status(WS_CAUSE_STOPPED));
}

void ws_target_interrupt(ws_target *target, int signal_number)
{
    stop(target, signal_number, WS_EXIT_SIGNAL + signal_number);
}

bool ws_target_is_paused(const ws_target *target)
{
    return target->hub && ws_hub_get_state(target->hub).paused;
}
