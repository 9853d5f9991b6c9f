/* The parts of the summary view. */
#pragma once

#include "run/findings/findings.h"
#include "views/canvas.h"

/* The launch that the canvas's launch is compared with. Both members are null if there is none. */
typedef struct {
    const ws_recording *recording;
    const ws_recorded_launch *launch;
} ws_earlier;

/* Takes a heading off the top of `area`. The note stands at its right, and may be null. */
void ws_section_heading(ws_canvas *canvas, ws_rect *area, const char *title, const char *note);

/* Each takes what it needs off the top of `area`, and says less where that is short. */
void ws_draw_findings(ws_canvas *canvas, ws_rect *area, ws_earlier earlier);
void ws_draw_changes(ws_canvas *canvas, ws_rect *area, ws_earlier earlier);
void ws_draw_plugins(ws_canvas *canvas, ws_rect *area, ws_earlier earlier);
void ws_draw_peaks(ws_canvas *canvas, ws_rect *area, ws_earlier earlier);

void ws_draw_roofline(ws_canvas *canvas, ws_rect area, ws_earlier earlier);
