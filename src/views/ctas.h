/* How CTAs are coloured and described, wherever they are drawn. */
#pragma once

#include "views/axis.h"
#include "views/raster.h"

/* The choices of `placement`: ways to colour CTAs, and one that shows the SMs' busy times instead.
 */
enum {
    WS_BY_DURATION,
    WS_BY_START,
    WS_BY_SM,
    WS_BY_INDEX,
    WS_BY_LAUNCH,
    WS_BY_CLUSTER,
    WS_BY_GPC,
    WS_BALANCE
};
extern const ws_term ws_placement_choices[];

/* The scale of the frame's choice, for the canvas's launch and those in its range. */
ws_axis ws_cta_scale(const ws_canvas *canvas);
/* `ramp` is for that scale. */
ws_color ws_cta_color(const ws_canvas *canvas, const ws_ramp *ramp,
                      const ws_recorded_launch *launch, const ws_cta_row *row);

/* The colour that stands for all CTAs of a launch that has no rows. */
ws_color ws_mean_cta_color(const ws_canvas *canvas, const ws_ramp *ramp,
                           const ws_recorded_launch *launch);

static inline ws_span ws_cta_span(const ws_timeline *timeline, const ws_recorded_launch *launch,
                                  const ws_cta_row *row)
{
    return (ws_span){ ws_timeline_time(timeline, launch, row->start),
                      ws_timeline_time(timeline, launch, row->end) };
}

void ws_say_mean_cta(ws_canvas *canvas, const ws_recorded_launch *launch);
/* Says all that is known of a row of CTAs, and makes its first the hit's. */
void ws_say_cta(ws_canvas *canvas, const ws_recorded_launch *launch, const ws_cta_row *row);
