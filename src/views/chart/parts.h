/* What the bars and the lines of a chart share. */
#pragma once

#include "views/chart/chart.h"
#include "views/legend.h"

typedef struct {
    ws_canvas *canvas;
    const ws_chart *chart;
    ws_rect plot;
    double laid_out_width; /* for which the room above and under it was measured */
    bool is_logarithmic;   /* as the places turn out to lie */
    ws_axis axis;          /* of the values */
    uint32_t hovered;      /* the point that is being asked about */
} ws_chart_plot;

double ws_chart_y(const ws_chart_plot *plot, double value);
ws_color ws_series_color(const ws_chart *chart, const ws_theme *theme, guint series);
ws_number ws_format_chart_value(const ws_chart *chart, double value);
/* Answers for the value, if `rect` is hovered. */
void ws_offer_chart_value(ws_chart_plot *plot, ws_rect rect, guint series, guint place);

/* Each gives the room that it needs under a plot of this width, and draws there and in the plot. */
double ws_bars_foot(ws_canvas *canvas, const ws_chart *chart, double width);
double ws_lines_foot(ws_canvas *canvas, const ws_chart *chart, double width);
void ws_draw_bars(ws_chart_plot *plot);
void ws_draw_lines(ws_chart_plot *plot);

/* The room that the bars' numbers take above them. */
double ws_bars_head(ws_canvas *canvas, const ws_chart *chart, double width);
/* For ws_legend_item.draw_key, with the chart as the context. */
void ws_draw_line_key(ws_canvas *canvas, ws_rect box, const void *chart, size_t series);
