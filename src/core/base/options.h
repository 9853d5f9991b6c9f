/* The options of a simulation, as the command line gives them and the environment carries them. */
#pragma once

#include "core/base/gpu.h"
#include "core/base/plugin_code.h"

#define WS_OPTIONS_VARIABLE "WARPSCOPE_OPTIONS"
#define WS_RUN_DIRECTORY_VARIABLE "WARPSCOPE_RUN_DIRECTORY"

enum { WS_MAX_THREADS = 1024, WS_BEST_VECTOR_LEVEL = -1 };

#define WS_DEFAULT_SNAPSHOTS UINT64_MAX

typedef struct {
    char *launch; /* its number in the run, from 1, or the name of its kernel */
    char *path;   /* absolute */
    bool is_met;
} ws_capture_request;

/* Whether it names the launch of this number or, by its plain or mangled name, its kernel. */
bool ws_capture_is_of(const ws_capture_request *request, uint64_t number, const char *kernel);

/* Owns its strings. */
typedef struct {
    char *gpu;       /* a name or a path; null for the default */
    char **settings; /* each KEY=VALUE */
    size_t setting_count;
    char *plugins[WS_MAX_PLUGINS]; /* absolute paths; the rest are null */
    bool allow_plugins;
    ws_capture_request *captures;
    size_t capture_count;
    char *keep, *substitute; /* absolute paths of folders, or null */
    char *traced_thread;     /* see thread_choice.h; or null */
    char *thread_trace;      /* an absolute path; null for stderr */
    char *timed;             /* see launch_list.h; null for all */
    unsigned max_arch;       /* 0 for no cap */
    bool functional, cold, samples, projects;
    bool has_mode; /* --mode was given */
    bool check_races, allow_overruns;
    unsigned threads;        /* at least 1 */
    uint64_t max_cycles;     /* 0 for no limit */
    int vector_level;        /* a ws_level, which the host may lack, or WS_BEST_VECTOR_LEVEL */
    uint64_t snapshot_bytes; /* their share of a recording, or WS_DEFAULT_SNAPSHOTS */
    char *run_directory;     /* null with no launcher */
} ws_options;

typedef struct {
    const char *name;     /* with its dashes */
    const char *argument; /* null for a flag; in capitals, but for choices that are typed as is */
    const char *help;
    bool (*apply)(ws_options *options, const char *value, ws_error *error);
} ws_option;

extern const ws_option ws_option_table[];
extern const size_t ws_option_count;

/* Those that this process may run on. */
unsigned ws_usable_cores(void);

/* The defaults. */
void ws_options_init(ws_options *options);
void ws_options_free(ws_options *options);
/* False if the host is out of memory. Free `copy` either way. */
bool ws_options_duplicate(ws_options *copy, const ws_options *options);

/* Applies the option that `*words` starts with, and moves past it and its value. It is one of the
 * table above or of `more`, whose functions are given `options` too. `*words` ends with null. */
bool ws_options_take(ws_options *options, char *const **words, const ws_option *more,
                     size_t more_count, ws_error *error);
/* Applies and checks options written as for a shell: words, quotes and backslashes. */
bool ws_options_parse(ws_options *options, const char *text, ws_error *error);
/* Takes what PTX_SIM_MODE_FUNC says, and then what a --gpu of GPGPU-Sim's says of the run, where no
 * option says otherwise. */
bool ws_options_follow_gpgpusim(ws_options *options, ws_error *error);
/* Checks the options against each other. */
bool ws_options_check(const ws_options *options, ws_error *error);
/* The defaults, then the variables above. Free `options` on failure too. */
bool ws_options_from_environment(ws_options *options, ws_error *error);
/* Text that ws_options_parse reads back, to be freed; null if the host is out of memory. */
char *ws_options_format(const ws_options *options);

/* Loads the description, applies the settings and validates the result. The code of its plugins
 * stays loaded in `plugins`, which starts as zeros and is to be closed on failure too. */
bool ws_options_open_gpu(const ws_options *options, ws_gpu *gpu, ws_plugins *plugins,
                         ws_error *error);
/* The same for one who runs no hook. */
bool ws_options_load_gpu(const ws_options *options, ws_gpu *gpu, ws_error *error);
