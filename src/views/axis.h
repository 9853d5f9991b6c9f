/* Axes with round ticks. Each is drawn outside its plot. */
#pragma once

#include "views/canvas.h"

typedef enum {
    WS_TICKS_DECIMAL,
    WS_TICKS_WHOLE,  /* never a fraction */
    WS_TICKS_BINARY, /* multiples of a power of two */
} ws_ticks;

typedef struct {
    double from, to;   /* at the left and right, or the bottom and top */
    const char *label; /* with its unit; may be null */
    ws_ticks ticks;
} ws_axis;

/* For `count` things numbered from 0, each with its tick at its middle. Rows count downwards. */
ws_axis ws_axis_of_columns(double count, const char *label);
ws_axis ws_axis_of_rows(double count, const char *label);

/* The room that an axis takes. Left axes are alike unless their numbers are long. */
double ws_axis_left_width(ws_canvas *canvas, double greatest);
double ws_axis_bottom_height(const ws_canvas *canvas);

void ws_axis_left(ws_canvas *canvas, ws_rect plot, ws_axis axis);
void ws_axis_left_label(ws_canvas *canvas, ws_rect plot, double greatest, const char *label);
/* Takes the room that its numbers need off the left of `plot`, and rules the rest. */
void ws_axis_of_values(ws_canvas *canvas, ws_rect *plot, ws_axis axis);
void ws_axis_bottom(ws_canvas *canvas, ws_rect plot, ws_axis axis);
/* Ticks and numbers alone, which take a line and a quarter. */
void ws_axis_top(ws_canvas *canvas, ws_rect plot, ws_axis axis);
void ws_plot_frame(ws_canvas *canvas, ws_rect plot);

/* The least round number that is not below `value`; 1 if that is not positive. */
double ws_round_ceiling(double value, ws_ticks ticks);
