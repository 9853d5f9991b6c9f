/* What each line of a launch's source and PTX cost. */
#pragma once

#include "run/number.h"
#include "run/recording.h"

/* X(NAME, statistics key, unit, meaning) */
#define WS_LINE_METRICS(X) \
    X(SHARE, cycle_share, "share", N_("The line's part of all warp cycles")) \
    X(SECTORS, sectors_per_request, "sectors", N_("Sectors that a global request touched")) \
    X(CONFLICTS, conflicts_per_request, "wavefronts", \
      N_("Bank conflicts of a shared-memory request")) \
    X(LANES, active_lanes, "lanes", N_("Lanes that were active in an issued instruction")) \
    X(DIVERGENCE, divergent_share, "share", N_("The part of its branches that split a warp"))

typedef enum {
#define X(NAME, ...) WS_LINE_##NAME,
    WS_LINE_METRICS(X)
#undef X
        WS_LINE_METRIC_COUNT,
} ws_line_metric;

typedef struct {
    ws_line_row *items;
    uint32_t count;
} ws_line_rows;

/* A copy of the counters. Like any pointer into a live recording, `module` does not outlast a
 * return to the main loop. */
typedef struct {
    const ws_recorded_module *module;
    uint32_t launches; /* that the counters are the sum of */
    uint64_t cycles;   /* the warp cycles of all lines */
    bool has_source;   /* false without -lineinfo; see ws_lines_hint */
    ws_line_rows ptx;  /* by rising PTX line */
    /* By file and line, each the sum of its PTX lines, and with the costliest of them as its
     * ptx_line. A PTX line that has no source line stands for itself, with a source_line of 0. */
    ws_line_rows source;
} ws_lines;

/* It has no rows if the launch is null or has no table of lines. */
ws_lines ws_lines_of(const ws_recording *recording, const ws_recorded_launch *launch);
/* The sum over launches of one kernel, in which a table that they share counts once. */
ws_lines ws_lines_sum(const ws_recording *recording, const ws_recorded_launch *const *launches,
                      size_t count);
void ws_lines_clear(ws_lines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ws_lines, ws_lines_clear)

/* Each gives null if there is no such row. */
const ws_line_row *ws_lines_find_ptx(const ws_lines *lines, uint32_t ptx_line);
const ws_line_row *ws_lines_find_source(const ws_lines *lines, uint32_t file, uint32_t line);
/* The row of `source` that a row of `ptx` is a part of. */
const ws_line_row *ws_lines_group_of(const ws_lines *lines, const ws_line_row *ptx);

/* The rows that took any cycles, from the costliest down. Free it with g_ptr_array_unref. */
GPtrArray *ws_costliest_lines(ws_line_rows rows);

/* A mean over the row's instructions; NAN if it has none of the kind. */
double ws_line_metric_value(ws_line_metric metric, const ws_lines *lines, const ws_line_row *row);
/* Empty for NAN. */
ws_number ws_format_line_metric(ws_line_metric metric, double value);
/* Whether the row's value is far from the best that it could be; its share of cycles never is. */
bool ws_line_is_wasteful(ws_line_metric metric, const ws_line_row *row);
/* The reason for which warps waited longest; WS_STATE_EMPTY if none ever waited. */
ws_warp_state ws_line_top_stall(const ws_line_row *row);

/* Null if the module names no such file. */
const ws_recorded_source *ws_module_source(const ws_recorded_module *module, uint32_t file);

/* These describe a row's source line, or its PTX line if it has none. Each result is to be freed.
 */
char *ws_line_place(const ws_lines *lines, const ws_line_row *row); /* "scan.cu:12", "PTX:40" */
/* Valid UTF-8 with no indentation or control character; empty if the file could not be read. */
char *ws_line_text(const ws_lines *lines, const ws_line_row *row);

/* Ends a compact line of PTX after its opcode, and gives that; or null. It passes over braces,
 * labels, declarations and a guard. */
char *ws_cut_opcode(char *text);

/* How to get source lines where there are none; else null. */
const char *ws_lines_hint(const ws_lines *lines);
