/* The one cycle that a still picture shows. */
#pragma once

#include "views/canvas.h"

/* The one that has half of the launch's work behind it or, if the launch was cut short, the last.
 * Null if none was taken during the work. */
const ws_sample *ws_telling_sample(const ws_recorded_launch *launch);

/* The sample of the canvas's launch at the cursor or, with no cursor, that one. Its warp slots
 * are those of the cycle that it ends. If there is none, it draws the launch's means in `area` and
 * returns null. Launches that run beside it add their warp slots, each from its nearest sample. */
const ws_sample *ws_moment(ws_canvas *canvas, ws_rect area);

/* The launch whose warp is in a slot of that sample; the canvas's if the slot is empty. */
const ws_recorded_launch *ws_slot_owner(const ws_canvas *canvas, const ws_sample *sample,
                                        uint32_t sm, uint32_t slot);
/* Whether that sample has warps of other launches. */
static inline bool ws_moment_is_shared(const ws_canvas *canvas, const ws_sample *sample)
{
    return sample == &canvas->moment;
}

/* That cycle on the timeline. */
ws_span ws_moment_span(const ws_canvas *canvas, const ws_sample *sample);

/* Adds one to `counts` for each of the SM's warps, and gives the number of warps. */
uint32_t ws_count_states(const ws_gpu *gpu, const ws_sm_sample *sm, double counts[WS_STATE_COUNT]);

ws_color ws_slot_color(const ws_canvas *canvas, uint8_t state);

/* These say all that is known of a warp, and make it, its CTA and its line the hit's. */
void ws_say_span(ws_canvas *canvas, const ws_recorded_launch *launch, uint32_t sm,
                 const ws_warp_span *span);
void ws_say_slot(ws_canvas *canvas, const ws_recorded_launch *launch, const ws_sample *sample,
                 uint32_t sm, uint32_t slot);

/* The slots of an SM in a sample of the canvas's launch, as bits, that hold what is selected. */
typedef struct {
    uint64_t cta, warp, line;
} ws_selected_slots;

/* `cta` may be null. */
uint64_t ws_slots_of_cta(const ws_cta_row *cta, const ws_sample *sample, uint32_t sm);
ws_selected_slots ws_slots_selected(const ws_canvas *canvas, const ws_sample *sample, uint32_t sm);
/* `cells` has the place of each of those slots. */
void ws_mark_slots(ws_canvas *canvas, ws_selected_slots slots,
                   const ws_rect cells[WS_MAX_SM_WARPS]);
