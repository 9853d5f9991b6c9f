/* A lane over the canvas's range for the copy engine, and one for the tensor cores. */
#pragma once

#include "views/async_units.h"
#include "views/canvas.h"

/* The room that their names need, left of the plot; 0 if no launch in the range uses either. */
double ws_async_names_width(ws_canvas *canvas);

/* Takes those that are used off the top of `area`, the column of a stack of plots. `sm` may be
 * WS_ANY_SM. */
void ws_draw_async_lanes(ws_canvas *canvas, ws_rect *area, uint32_t sm);
