/* What is known of a run, live or saved. Every cycle here counts from the start of the run.
 * A live recording changes only inside its target's main-loop sources, so read it freely on that
 * thread, but keep no pointer into a list's items across a return to the loop. */
#pragma once

#include <glib.h>

#include "core/base/arena.h"
#include "core/base/events.h"
#include "core/base/line_stats.h"

typedef enum {
    WS_LAUNCH_RUNNING,
    WS_LAUNCH_DONE,
    WS_LAUNCH_FAULT,
    WS_LAUNCH_DEADLOCK,
    WS_LAUNCH_LIMIT,   /* --max-cycles */
    WS_LAUNCH_STOPPED, /* by the user, or because its process died */
    WS_LAUNCH_FAILED,  /* the simulator could not run it */
    WS_LAUNCH_STATUS_COUNT,
} ws_launch_status;

/* A file that a module's .file names. */
typedef struct {
    uint32_t number;
    const char *path;
    const char *text; /* as it was during the run; empty if it could not be read */
} ws_recorded_source;

typedef struct {
    const char *name, *text;
    /* Of the text with plain line ends, and without the .file lines, which name host folders. */
    const char *sha256;
    WS_LIST(ws_recorded_source) sources; /* those that a launch's lines name */
} ws_recorded_module;

/* The lines of a launch. In a run of very many, later launches of a kernel share one table, which
 * holds their sum. */
typedef struct {
    uint32_t first_launch, launches; /* the number of the first, and how many it covers */
    WS_LIST(ws_line_row) rows;       /* by rising PTX line */
} ws_line_table;

typedef WS_LIST(ws_warp_span) ws_span_list;

/* What every warp of one SM did in every cycle from `start` up to `end`. */
typedef struct {
    uint32_t sm;
    uint64_t start, end;
    ws_span_list spans;      /* each slot's are in order of time */
    ws_span_list unit_spans; /* likewise, for the slots from WS_COPY_SLOT on */
} ws_warp_trace;

/* A stretch of a launch that was simulated again. It is not saved. */
typedef struct {
    uint64_t start, end;        /* both 0 if there is none */
    WS_LIST(ws_sample) samples; /* like the launch's own, but up to one a cycle */
    WS_LIST(ws_cta_row) ctas;   /* a row for each CTA that ran in the stretch */
    ws_warp_trace trace;
} ws_close_up;

typedef struct {
    uint32_t number;        /* its place in the recording's launches, from 0 */
    const char *name;       /* mangled */
    const char *demangled;  /* with its return type and parameters */
    const char *short_name; /* without them */
    uint32_t module;        /* its place in the recording's modules */
    ws_launch_status status;
    uint64_t stream;
    uint64_t order;  /* it rises as the launches were submitted, which may not be as they start */
    uint32_t parent; /* the launch whose kernel made it, counted from 1; or 0 */
    ws_dim3 grid, block;
    ws_dim3 cluster;    /* zeros without clusters; else it divides the grid */
    uint32_t registers; /* of a thread */
    bool registers_from_cubin;
    uint32_t static_shared_bytes, dynamic_shared_bytes, local_bytes, spill_bytes;
    ws_occupancy occupancy;
    /* In timing mode, it ran as in functional mode. Then it has no cycles, or an estimate. */
    bool untimed, estimated;
    uint64_t start, end; /* while it runs, `end` is the latest cycle known */
    ws_stats stats;      /* up to `end` */

    /* By rising cycle, unevenly spaced, counting from zero at `start`; the last is at `end`. A few
     * hundred at most. There are none in functional mode, and a run of very many launches keeps
     * samples and CTAs for only some: the others have `stats` alone. */
    WS_LIST(ws_sample) samples;
    WS_LIST(ws_cta_row) ctas;           /* each slot's rows are in order of time */
    WS_LIST(ws_buffer_traffic) traffic; /* so far */
    ws_line_table *lines;               /* so far; null in functional mode */

    /* The start of the launch on SM 0, for launches with samples, as far as there is room. */
    ws_warp_trace trace;
    /* Only while it is watched, and not saved: the latest cycles of ws_target_watch_sm's SM. */
    ws_warp_trace live_trace;
    ws_close_up close_up;
} ws_recorded_launch;

typedef struct {
    ws_cause cause;   /* WS_CAUSE_NONE for a note */
    const char *file; /* empty if it has no place */
    unsigned line, column;
    const char *message;
    const char *source_line; /* the text of `line`; empty if unknown */
} ws_problem;

typedef struct {
    char *version;  /* of the warpscope that simulated it */
    char **command; /* the target and its arguments; null-terminated */
    ws_gpu gpu;
    bool functional, cold, check_races, allow_overruns, samples;
    uint64_t max_cycles;
    unsigned max_arch;
    const char *timed; /* the list of --time, or empty */

    WS_LIST(ws_recorded_launch *) launches; /* by rising start; each keeps its address */
    WS_LIST(ws_copy_event) copies;
    WS_LIST(ws_recorded_module) modules;
    WS_LIST(ws_line_table *) line_tables;
    WS_LIST(ws_problem) problems;
    struct ws_snapshots *snapshots; /* see run/replay.h */
    uint64_t end;                   /* the latest cycle known */

    bool has_lost_events; /* for want of room for a log; not saved */
    bool finished;
    int exit_status; /* once finished: ours if one applies, else the program's */

    struct {
        unsigned threads;
        const char *folder, *substitute; /* the working folder, and --substitute's; or empty */
        double simulation_seconds;
        ws_phase_times phases; /* under --projection; not saved */
    } host;

    uint64_t revision; /* rises with every change, so that a picture can be cached */
    struct ws_recording_index *index;
} ws_recording;

/* An empty recording; `command` is copied. */
ws_recording *ws_recording_new(const ws_gpu *gpu, char *const *command);
void ws_recording_free(ws_recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ws_recording, ws_recording_free)

/* Null on failure. */
ws_recording *ws_recording_load(const char *path, ws_error *error);
/* Works on a live recording too. `path` is replaced only by a complete file. */
bool ws_recording_save(const ws_recording *recording, const char *path, ws_error *error);

/* The cycles before `cycle` in which any launch ran. */
uint64_t ws_recording_busy_cycles(const ws_recording *recording, uint64_t cycle);
/* The last launch that started at or before `cycle`, else the first; null if there is none. */
const ws_recorded_launch *ws_recording_launch_at(const ws_recording *recording, uint64_t cycle);
/* The first sample at or after `cycle`, else the last; null if there is none. */
const ws_sample *ws_launch_sample_at(const ws_recorded_launch *launch, uint64_t cycle);

/* "file:line:column: message", then the line with a caret. To be freed. */
char *ws_problem_format(const ws_problem *problem);

/* The problem that an error is, with the line that it names if its file can be read. To be freed.
 */
char *ws_error_describe(const ws_error *error);

/* The stable names that files use, and the untranslated labels that people read. */
typedef struct {
    const char *key, *label;
} ws_term;

extern const ws_term ws_launch_status_terms[WS_LAUNCH_STATUS_COUNT];
extern const ws_term ws_copy_kind_terms[WS_COPY_FILL + 1];
extern const ws_term ws_limit_terms[WS_LIMIT_SHARED + 1];
extern const ws_term ws_cause_terms[WS_CAUSE_BAD_CLUSTER + 1]; /* without labels */
