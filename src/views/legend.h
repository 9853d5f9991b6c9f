/* What explains a picture: its heading, its legend and its colour scale. Each takes its room off
 * the top of `area`. */
#pragma once

#include "views/axis.h"
#include "views/raster.h"

/* Names the canvas's launch. If that was not timed, it says so in the area and gives false. */
bool ws_launch_heading(ws_canvas *canvas, ws_rect *area);
/* Names the program instead if the range holds several launches. */
void ws_range_heading(ws_canvas *canvas, ws_rect *area);

/* The name of one plot among several, and a remark on it, in one line. */
void ws_caption(ws_canvas *canvas, ws_rect line, const char *name, const char *facts);

typedef struct {
    const char *label;
    ws_color color;
    bool dashed;      /* a limit's line in place of a colour */
    ws_number amount; /* may be empty */
    const char *help; /* may be null */
    double exact;     /* hovering gives it, if it has a unit */
    const char *unit;
    /* If set, it draws what stands before the label; `index` is the item's. */
    void (*draw_key)(ws_canvas *canvas, ws_rect box, const void *context, size_t index);
    const void *context;
} ws_legend_item;

static inline void ws_count_legend_in(ws_legend_item *items, size_t count, const char *unit)
{
    for (size_t i = 0; i < count; i++)
        items[i].unit = unit;
}

void ws_legend(ws_canvas *canvas, ws_rect *area, const ws_legend_item *items, size_t count);

/* Few kernels ever wait for an mbarrier or a warpgroup's products, so only those that do list them.
 */
static inline bool ws_lists_state(const ws_recorded_launch *launch, ws_warp_state state)
{
    return state < WS_STATE_MBARRIER || (launch && launch->stats.state_cycles[state]);
}

/* Fills items for the warp states, each with its share of `amounts`, and gives their count. */
size_t ws_state_legend_items(const ws_canvas *canvas, const double amounts[WS_STATE_COUNT],
                             ws_legend_item items[WS_STATE_COUNT]);

/* The ramp, from 0 to `scale.to`. */
void ws_color_scale(ws_canvas *canvas, ws_rect *area, ws_axis scale, const ws_ramp *ramp);
double ws_color_scale_height(const ws_canvas *canvas);

/* Says its number and its kernel. */
void ws_say_launch(ws_canvas *canvas, const ws_recorded_launch *launch);
