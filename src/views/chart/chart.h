/* A picture of a study: groups of bars, or lines over one setting. */
#pragma once

#include "views/view.h"

#define WS_NO_POINT UINT32_MAX

typedef struct {
    double value;   /* NAN if there is none */
    uint32_t point; /* of the study; WS_NO_POINT for a mean */
} ws_chart_value;

/* Places run along the bottom. A series is a line, or one bar in each group. It owns its texts. */
typedef struct {
    bool is_line;
    bool has_mean;                            /* as the last group of bars, or as the last line */
    char *baseline;                           /* if set, the values are ratios to this */
    char *place_label, *value_label;          /* of the axes; the first may be empty */
    char *place_key, *series_key, *value_key; /* the headings of its numbers */
    GPtrArray *places, *series;               /* their names; numbers rise along a line */
    ws_chart_value *values;                   /* series by series */
} ws_chart;

void ws_chart_free(ws_chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ws_chart, ws_chart_free)

static inline ws_chart_value *ws_chart_at(const ws_chart *chart, guint series, guint place)
{
    return &chart->values[(size_t)series * chart->places->len + place];
}

/* The width, in ems, that suits it. */
double ws_chart_width(const ws_chart *chart);
/* The height that suits the frame's width and font, or with `least` that it can do with. */
double ws_chart_height(const ws_chart *chart, const ws_frame *frame, bool least);
/* Why it cannot be drawn at the frame's width, or null. */
const char *ws_chart_obstacle(const ws_chart *chart, const ws_frame *frame);

/* Of the frame these read the size, the theme and the font. */
void ws_chart_draw(const ws_chart *chart, cairo_t *cr, const ws_frame *frame);
/* Gives the point that is drawn there or WS_NO_POINT, and what there is to say in `hit`. */
uint32_t ws_chart_probe(const ws_chart *chart, const ws_frame *frame, double x, double y,
                        ws_hit *hit);

/* As CSV, with a row for each value. */
void ws_append_chart_numbers(const ws_chart *chart, GString *text);
