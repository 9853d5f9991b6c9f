/* What a command line asks for. warpscope and warpscope-gui share this, in libcli.la. */
#pragma once

#include "cli/figure_options.h"
#include "core/base/debug.h"
#include "run/target.h"
#include "study/study_file.h"

typedef struct {
    ws_options options; /* first, so that an option's function can find the rest */
    char **command;     /* the target and its arguments, null-terminated; null with no target */
    bool batch, quiet, help, version, list_settings, list_statistics;
    bool paused; /* how the window starts the run */
    double pace;
    WS_LIST(ws_breakpoint) breakpoints;
    char *stats, *record; /* paths, or null */
    char *baseline;       /* the path of a recording to compare the run with, or null */
    char *repeat;         /* the path of the statistics or recording to repeat, or null */
    char *save_gpu;       /* the path for the description, or null */
    bool gpgpusim_report;
    bool trust;                         /* run its command without asking */
    WS_LIST(ws_figure_request) figures; /* and traces */
    WS_LIST(ws_figure_setting) figure_settings;
    WS_LIST(ws_sweep_axis) sweeps; /* only with `batch` */

    /* For a study or a sweep. */
    GPtrArray *run_words; /* those that gave `options`, ended by null */
    char *results;        /* the path of a folder, or null */
    unsigned jobs;        /* 0 for the default */
    bool retry, slurm;
    GPtrArray *sbatch;
} ws_request;

/* The options beyond those of the simulation. The last WS_FIGURE_OPTION_COUNT shape figures. */
extern const ws_option ws_request_table[];
extern const size_t ws_request_option_count;

/* Parses the words after the program's name. Free `request` on failure too. */
bool ws_request_parse(ws_request *request, char *const *arguments, ws_error *error);
void ws_request_free(ws_request *request);

/* Whether it has an option that says which GPU is simulated, or how. */
bool ws_request_shapes_run(const ws_request *request);
/* Whether it is for a study or a sweep. */
bool ws_request_is_study(const ws_request *request);
/* Finds what would fail later: in the settings, the target and the outputs. */
bool ws_request_check(const ws_request *request, ws_error *error);
/* The part of that which is about the options of a study or a sweep. */
bool ws_request_check_study_options(const ws_request *request, bool is_sweep, ws_error *error);
/* ws_request_check leaves the points and outputs of a study or a sweep to this. `study` is null for
 * a run. */
bool ws_request_check_outputs(const ws_request *request, const ws_study *study, ws_error *error);

/* Writes the statistics, the recording and the figures. Each is tried; the first failure is told.
 */
bool ws_request_write_outputs(const ws_request *request, const ws_recording *recording,
                              ws_error *error);
