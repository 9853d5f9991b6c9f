#include "views/moment.h"

#include "views/clusters.h"
#include "views/detail.h"
#include "views/instruction.h"
#include "views/legend.h"
#include "views/means.h"

static uint64_t work_of(const ws_sample *sample)
{
    uint64_t cycles = 0;

    for (int state = 0; state < WS_STATE_COUNT; state++)
        cycles += sample->stats.state_cycles[state];
    return cycles;
}

const ws_sample *ws_telling_sample(const ws_recorded_launch *launch)
{
    if (!launch->samples.count)
        return NULL;
    const ws_sample *sample = launch->samples.items, *last = sample + launch->samples.count - 1;
    uint64_t all = work_of(last);

    if (launch->status != WS_LAUNCH_DONE && launch->status != WS_LAUNCH_RUNNING)
        return last;
    /* The last is never chosen if there is another: the GPU is empty by then. */
    while (sample + 1 < last && 2 * work_of(sample) < all)
        sample++;
    return launch->status != WS_LAUNCH_DONE || (sample < last && work_of(sample)) ? sample : NULL;
}

static const ws_sample *find_moment(const ws_canvas *canvas)
{
    const ws_recorded_launch *launch = canvas->launch;
    const ws_close_up *close_up = &launch->close_up;

    if (!ws_has_samples(launch))
        return NULL;
    if (!canvas->frame->has_cursor) {
        const ws_sample *telling = ws_telling_sample(launch);

        return telling || !close_up->samples.count
                   ? telling
                   : &close_up->samples.items[close_up->samples.count / 2];
    }

    uint64_t cycle = ws_timeline_cycle(canvas->timeline, launch, canvas->frame->cursor);
    const ws_sample *sample = ws_sample_from(launch, cycle, WS_ANY_SAMPLE);

    if (!launch->samples.count && !ws_close_up_covers(launch, cycle, cycle))
        return NULL;
    return sample ? sample : ws_sample_before(launch, cycle, WS_ANY_SAMPLE);
}

/* The sample of another launch that is nearest to `cycle`; null unless it is at work then. */
static const ws_sample *sample_beside(const ws_canvas *canvas, const ws_recorded_launch *other,
                                      uint64_t cycle)
{
    const ws_sample *after = ws_sample_from(other, cycle, WS_ANY_SAMPLE);
    const ws_sample *before = ws_sample_before(other, cycle, WS_ANY_SAMPLE);

    if (other == canvas->launch || cycle <= other->start + canvas->gpu->launch_cycles)
        return NULL;
    /* Before its first warp and after its last, a sample tells nothing of the time between. */
    if (before && work_of(before) &&
        (!after || after->cycle == other->end || cycle - before->cycle < after->cycle - cycle))
        return before;
    return after;
}

static ws_launches launches_at(const ws_canvas *canvas, const ws_sample *sample)
{
    return ws_timeline_launches(canvas->timeline, ws_moment_span(canvas, sample));
}

static bool add_slots(const ws_gpu *gpu, const ws_sample *other, ws_sm_sample *sms)
{
    bool added = false;

    for (uint32_t sm = 0; other && sm < gpu->sm_count; sm++) {
        for (uint32_t slot = 0; slot < gpu->sm_max_warps; slot++) {
            if (sms[sm].slots[slot] >= WS_STATE_COUNT &&
                other->sms[sm].slots[slot] < WS_STATE_COUNT) {
                sms[sm].slots[slot] = other->sms[sm].slots[slot];
                added = true;
            }
        }
    }
    return added;
}

static const ws_sample *add_others(ws_canvas *canvas, const ws_sample *own)
{
    ws_launches launches = launches_at(canvas, own);
    bool added = false;

    if (launches.count < 2)
        return own;
    g_free(canvas->moment.sms);
    canvas->moment = *own;
    canvas->moment.sms = g_memdup2(own->sms, canvas->gpu->sm_count * sizeof *own->sms);
    for (uint32_t i = 0; i < launches.count; i++)
        added |= add_slots(canvas->gpu, sample_beside(canvas, launches.items[i], own->cycle),
                           canvas->moment.sms);
    return added ? &canvas->moment : own;
}

const ws_sample *ws_moment(ws_canvas *canvas, ws_rect area)
{
    const ws_sample *sample = find_moment(canvas);

    if (sample)
        return add_others(canvas, sample);
    ws_draw_launch_means(canvas, area);
    return NULL;
}

const ws_recorded_launch *ws_slot_owner(const ws_canvas *canvas, const ws_sample *sample,
                                        uint32_t sm, uint32_t slot)
{
    if (!ws_moment_is_shared(canvas, sample) ||
        find_moment(canvas)->sms[sm].slots[slot] < WS_STATE_COUNT)
        return canvas->launch;

    ws_launches launches = launches_at(canvas, sample);

    for (uint32_t i = 0; i < launches.count; i++) {
        const ws_sample *other = sample_beside(canvas, launches.items[i], sample->cycle);

        if (other && other->sms[sm].slots[slot] < WS_STATE_COUNT)
            return launches.items[i];
    }
    return canvas->launch;
}

ws_span ws_moment_span(const ws_canvas *canvas, const ws_sample *sample)
{
    double end = ws_timeline_time(canvas->timeline, canvas->launch, sample->cycle);

    return (ws_span){ end - 1, end };
}

uint32_t ws_count_states(const ws_gpu *gpu, const ws_sm_sample *sm, double counts[WS_STATE_COUNT])
{
    uint32_t warps = 0;

    for (uint32_t slot = 0; slot < gpu->sm_max_warps; slot++) {
        if (sm->slots[slot] < WS_STATE_COUNT) {
            counts[sm->slots[slot]]++;
            warps++;
        }
    }
    return warps;
}

ws_color ws_slot_color(const ws_canvas *canvas, uint8_t state)
{
    return state < WS_STATE_COUNT ? ws_state_color(state) : canvas->theme->well;
}

static void say_warp(ws_canvas *canvas, const ws_recorded_launch *launch, uint32_t sm,
                     uint32_t slot, uint64_t cycle)
{
    uint32_t subcore = ws_subcore_of(canvas->gpu, slot);
    uint32_t warp = slot % MAX(launch->occupancy.warps_per_cta, 1);
    const ws_cta_row *cta = ws_cta_at(launch, sm, slot, cycle);
    ws_hit *hit = &canvas->probe->hit;

    hit->has_sm = hit->has_warp = true;
    hit->sm = sm;
    hit->warp = slot;
    hit->has_cta = cta && cta->count == 1;
    hit->cta = hit->has_cta ? cta->index : 0;
    if (ws_timeline_overlaps(canvas->timeline, launch)) {
        hit->owner = launch;
        ws_say_launch(canvas, launch);
    }
    if (hit->has_cta)
        ws_say(canvas, _("Warp %u of CTA %s, in slot %u on sub-core %u"),
               (unsigned)__builtin_popcountll(cta->warps & ((UINT64_C(1) << slot) - 1)),
               ws_format_cta(launch->grid, cta->index).text, slot, subcore);
    else if (hit->owner)
        ws_say(canvas, _("A warp in slot %u on sub-core %u"), slot, subcore);
    else
        ws_say(canvas, _("Warp %u of its CTA, in slot %u on sub-core %u"), warp, slot, subcore);
    if (hit->has_cta)
        ws_say_cluster(canvas, launch, cta);
}

void ws_say_span(ws_canvas *canvas, const ws_recorded_launch *launch, uint32_t sm,
                 const ws_warp_span *span)
{
    const char *state = _(ws_state_labels[span->state]);
    uint64_t first = span->start - launch->start;

    say_warp(canvas, launch, sm, span->slot, span->start);
    if (span->cycles == 1)
        ws_say(canvas, _("State: %s, in cycle %s"), state, ws_format_count(first).text);
    else
        ws_say(canvas, _("State: %s, in the %s cycles from %s to %s"), state,
               ws_format_count(span->cycles).text, ws_format_count(first).text,
               ws_format_count(first + span->cycles - 1).text);
    ws_say(canvas, _("Active lanes: %d of %d (0x%08x)"), __builtin_popcount(span->lanes),
           WS_WARP_SIZE, span->lanes);
    ws_say_line(canvas, launch, span->ptx_line);
}

void ws_say_slot(ws_canvas *canvas, const ws_recorded_launch *launch, const ws_sample *sample,
                 uint32_t sm, uint32_t slot)
{
    const ws_warp_span *span = ws_warp_span_at(launch, sm, slot, sample->cycle - 1);
    uint8_t state = sample->sms[sm].slots[slot];

    if (state >= WS_STATE_COUNT) {
        ws_say(canvas, _("Warp slot %u is empty"), slot);
    } else if (span) {
        ws_say_span(canvas, launch, sm, span);
    } else {
        say_warp(canvas, launch, sm, slot, sample->cycle - 1);
        ws_say(canvas, _("State: %s"), _(ws_state_labels[state]));
    }
}

static uint64_t slots_at_line(const ws_recorded_launch *launch, uint32_t sm, uint64_t cycle,
                              uint32_t line)
{
    ws_piece piece = ws_piece_from(launch, sm, cycle, cycle + 1);
    uint64_t slots = 0;

    for (uint32_t i = 0; line && piece.trace && i < piece.trace->spans.count; i++) {
        const ws_warp_span *span = &piece.trace->spans.items[i];

        if (span->ptx_line == line && ws_piece_has(piece, span))
            slots |= UINT64_C(1) << span->slot;
    }
    return slots;
}

uint64_t ws_slots_of_cta(const ws_cta_row *cta, const ws_sample *sample, uint32_t sm)
{
    return cta && cta->sm == sm && cta->start < sample->cycle && sample->cycle <= cta->end
               ? cta->warps
               : 0;
}

ws_selected_slots ws_slots_selected(const ws_canvas *canvas, const ws_sample *sample, uint32_t sm)
{
    const ws_frame *frame = canvas->frame;
    ws_selected_slots slots = { .cta = ws_slots_of_cta(canvas->cta, sample, sm),
                                .line = slots_at_line(canvas->launch, sm, sample->cycle - 1,
                                                      frame->ptx_line) };

    if (frame->has_warp && ws_frame_sm(frame, canvas->gpu) == sm && frame->warp < WS_MAX_SM_WARPS)
        slots.warp = UINT64_C(1) << frame->warp;
    return slots;
}

void ws_mark_slots(ws_canvas *canvas, ws_selected_slots slots, const ws_rect cells[WS_MAX_SM_WARPS])
{
    const ws_theme *theme = canvas->theme;
    ws_rect run = { 0 };

    WS_EACH_BIT (slot, slots.line)
        ws_fill(canvas, ws_inset(cells[slot], 0.3 * fmin(cells[slot].width, cells[slot].height)),
                theme->text);
    /* Neighbours in a row share an outline. */
    WS_EACH_BIT (slot, slots.cta) {
        if (run.width > 0 && cells[slot].y == run.y) {
            run.width = ws_right(cells[slot]) - run.x;
            continue;
        }
        if (run.width > 0)
            ws_outline(canvas, run, canvas->hairline, theme->accent);
        run = cells[slot];
    }
    if (run.width > 0)
        ws_outline(canvas, run, canvas->hairline, theme->accent);
    WS_EACH_BIT (slot, slots.warp)
        ws_outline(canvas, ws_inset(cells[slot], canvas->hairline), 2 * canvas->hairline,
                   theme->text);
}
