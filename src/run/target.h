/* A program or launch file running on the simulator, followed from GLib's default main context. */
#pragma once

#include "core/base/options.h"
#include "run/recording.h"

enum { WS_EXIT_SIGNAL = 128 }; /* plus the signal's number, as in shells */

typedef struct ws_target ws_target;

typedef enum {
    WS_TARGET_PROGRAM,
    WS_TARGET_LAUNCH_FILE,
    WS_TARGET_RECORDING,
    WS_TARGET_STUDY
} ws_target_kind;

/* By the name's extension. */
ws_target_kind ws_target_kind_of(const char *name);

/* The callbacks run from the main loop. Any may be null, and none may free the target. */
typedef struct {
    char *const *command; /* the target and its arguments; null-terminated */
    const char *folder;   /* to run in, or null; with one, a path to the target is absolute */
    const ws_options *options;
    ws_detail detail;
    bool paused; /* wait at the start of the first launch */
    double pace; /* simulated cycles a second; 0 for full speed */

    /* Whether launches will be replayed from this very run, as a watched one's may be. Snapshots
     * are then taken even if they are too large to be saved. */
    bool replays;

    /* If set, each launch keeps this stretch as its close-up. */
    const ws_stretch *close_up;

    /* If set, the run so far is saved here should this process be killed before ws_target_saved. */
    const char *rescue_path;

    void *context;
    void (*changed)(void *context); /* the recording grew */
    /* Takes stdout and stderr as valid UTF-8, and then the program's stdin is empty.
     * If null, the program keeps all three. */
    void (*output)(void *context, const char *text);
    void (*finished)(void *context); /* once, last; the recording has its exit status */
} ws_target_setup;

/* Says why `command` cannot be run, if it cannot. ws_target_start does this too. */
bool ws_target_check(char *const *command, ws_error *error);

/* Keeps no pointer into `setup`. Null on failure. */
ws_target *ws_target_start(const ws_target_setup *setup, ws_error *error);
/* Kills the program if it still runs, and frees the recording. */
void ws_target_free(ws_target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ws_target, ws_target_free)

const ws_recording *ws_target_recording(const ws_target *target);
/* The empty recording that a run starts with. */
ws_recording *ws_recording_for_run(char *const *command, const ws_options *options,
                                   const ws_gpu *gpu);
/* Says, once the run has finished, that `rescue_path` is to be left alone from now on. */
void ws_target_saved(ws_target *target);

/* None of these waits, and none changes a result. Once the run has finished they do nothing. */
void ws_target_pause(ws_target *target);
void ws_target_resume(ws_target *target);
/* Runs the windows that cover `cycles` of launches, or one window for 0, and pauses. */
void ws_target_step(ws_target *target, uint64_t cycles);
void ws_target_set_pace(ws_target *target, double cycles_per_second);
/* Chooses the SM of the running launch's live_trace, with WS_DETAIL_WATCHED; at first it is 0. */
void ws_target_watch_sm(ws_target *target, uint32_t sm);
/* Ends the launch with its statistics so far, and then the program; `finished` follows. */
void ws_target_stop(ws_target *target);
/* The same, on behalf of a signal: the program gets it too, and the exit status tells it. */
void ws_target_interrupt(ws_target *target, int signal_number);

/* False for SIGHUP under nohup. SIGINT is heeded even though a shell makes its background jobs
 * ignore it, since `kill -INT` is how a script asks for the results so far. */
bool ws_heeds_signal(int signal_number);

/* Whether the last order was a pause or a step. */
bool ws_target_is_paused(const ws_target *target);
