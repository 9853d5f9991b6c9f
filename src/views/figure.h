/* A view as a file: PDF, SVG or PNG, laid out for paper, or its numbers as CSV. No display is
 * needed. A view is named as in "placement" or, with one of its choices, "placement:start". */
#pragma once

#include "views/chart/chart.h"
#include "views/compare.h"

enum { WS_COLUMN_MM = 85, WS_PAGE_MM = 178, WS_LEAST_FONT_PT = 7, WS_USUAL_DPI = 300 };

#define WS_MM_PER_INCH 25.4
#define WS_POINTS_PER_INCH 72.0

/* Zeroes ask for the defaults. */
typedef struct {
    size_t launch;      /* counted from 1 */
    const char *kernel; /* in place of that: its longest launch */
    /* Cycles count from the start of that launch or, with none, as in views/timeline.h. */
    double start, end, cursor;
    bool has_cursor, has_sm;
    uint32_t sm, ptx_line;

    double width_mm, height_mm, font_pt, dpi;
    bool greyscale;
    const char *metric; /* that a chart shows in place of the speed-up */

    bool has_comparison; /* or else the view's usual one, if there is a baseline */
    ws_comparison comparison;
} ws_figure_options;

typedef struct {
    const char *path;
    const ws_view *view;
    ws_comparison comparison;
    const ws_recording *recording;
    const ws_chart *chart; /* in place of those three */
    ws_frame frame;
} ws_figure;

/* Lays out the page, which needs no recording and touches no file. It keeps `path`. */
bool ws_figure_plan(ws_figure *figure, const char *view, const char *path,
                    const ws_figure_options *options, bool has_baseline, ws_error *error);
/* The same for a chart, which it keeps too, and which needs no aiming. */
bool ws_figure_plan_chart(ws_figure *figure, const ws_chart *chart, const char *path,
                          const ws_figure_options *options, ws_error *error);
/* Finds what the options name. `baseline` is null if the plan has none. */
bool ws_figure_aim(ws_figure *figure, const ws_recording *recording, const ws_recording *baseline,
                   const ws_figure_options *options, ws_error *error);
/* Replaces the file only once the figure is complete. */
bool ws_figure_write(const ws_figure *figure, ws_error *error);

/* Those three in turn, with no baseline. `options` may be null. */
bool ws_figure_export(const ws_recording *recording, const char *view, const char *path,
                      const ws_figure_options *options, ws_error *error);

/* Fills the part of `frame` that tells what to show. A failure names `path`. */
bool ws_frame_aim(ws_frame *frame, const ws_recording *recording, const ws_figure_options *options,
                  const char *path, ws_error *error);

/* Each run that a figure shows, with its frame: the baseline first, if it is one of them. */
typedef struct {
    const ws_recording *recording;
    ws_frame frame;
} ws_figure_side;

enum { WS_MOST_SIDES = 2 };

unsigned ws_figure_sides(const ws_figure *figure, ws_figure_side sides[WS_MOST_SIDES]);

/* The views with their choices, for help text. The caller frees it with g_free. */
char *ws_figure_view_names(void);
