/* The selected SM at one cycle: its CTAs, their warps, and why each one waits. */
#include "views/async_lanes.h"
#include "views/ctas.h"
#include "views/legend.h"
#include "views/moment.h"

enum { WARPS_IN_A_ROW = 8 };

/* A CTA, or room for one. */
typedef struct {
    const ws_recorded_launch *launch;
    const ws_cta_row *row; /* null if it is not known */
    uint64_t slots;
} cta_place;

typedef struct {
    cta_place items[WS_MAX_SM_WARPS];
    uint32_t count, most_warps;
    uint64_t slots;
} cta_places;

static void add_place(cta_places *places, cta_place place)
{
    places->items[places->count++] = place;
    places->most_warps = MAX(places->most_warps, (uint32_t)__builtin_popcountll(place.slots));
    places->slots |= place.slots;
}

/* As many slots as a CTA has, from `first` on, of those that hold the launch's warps. */
static uint64_t guess_slots(const ws_canvas *canvas, const ws_sample *sample,
                            const ws_recorded_launch *launch, uint32_t first)
{
    uint32_t sm = canvas->frame->sm, left = launch->occupancy.warps_per_cta;
    uint64_t slots = 0;

    for (uint32_t slot = first; left && slot < canvas->gpu->sm_max_warps; slot++) {
        if (sample->sms[sm].slots[slot] < WS_STATE_COUNT &&
            ws_slot_owner(canvas, sample, sm, slot) == launch) {
            slots |= UINT64_C(1) << slot;
            left--;
        }
    }
    return slots;
}

/* Among other launches a CTA takes whatever slots are free, so only those that are there show. */
static void find_resident(const ws_canvas *canvas, const ws_sample *sample, cta_places *places)
{
    uint32_t sm = canvas->frame->sm;

    for (uint32_t slot = 0; slot < canvas->gpu->sm_max_warps; slot++) {
        if (places->slots >> slot & 1 || sample->sms[sm].slots[slot] >= WS_STATE_COUNT)
            continue;
        const ws_recorded_launch *launch = ws_slot_owner(canvas, sample, sm, slot);
        const ws_cta_row *row = ws_cta_at(launch, sm, slot, sample->cycle - 1);
        uint64_t slots = row ? row->warps : guess_slots(canvas, sample, launch, slot);

        add_place(places, (cta_place){ launch, row, slots & ~places->slots });
    }
}

static void find_all_room(const ws_canvas *canvas, const ws_sample *sample, cta_places *places)
{
    const ws_recorded_launch *launch = canvas->launch;
    uint32_t warps = launch->occupancy.warps_per_cta;

    for (uint32_t first = 0;
         warps && places->count < launch->occupancy.ctas_per_sm && warps <= WS_MAX_SM_WARPS - first;
         first += warps)
        add_place(places,
                  (cta_place){ launch,
                               ws_cta_at(launch, canvas->frame->sm, first, sample->cycle - 1),
                               UINT64_MAX >> (WS_MAX_SM_WARPS - warps) << first });
}

static void name_cta(ws_canvas *canvas, ws_rect box, const cta_place *place, bool with_launch)
{
    const ws_cta_row *row = place->row;
    bool selected = row && row == canvas->cta;
    ws_style style = { .dim = !selected, .bold = selected };
    ws_number name = ws_format_cta(place->launch->grid, row ? row->index : 0);
    const char *text = row && row->count == 1 ? name.text : "…";

    if (box.height >= 0.95 * canvas->em && with_launch)
        ws_text(canvas, box, style, "%u: %s", place->launch->number + 1, text);
    else if (box.height >= 0.95 * canvas->em && row)
        ws_text(canvas, box, style, "%s", text);
    if (row && ws_hovered(canvas, box))
        ws_say_cta(canvas, place->launch, row);
}

/* Notes the place of each in `cells`. */
static void draw_warps(ws_canvas *canvas, ws_rect box, const ws_sample *sample, uint64_t slots,
                       ws_rect cells[WS_MAX_SM_WARPS])
{
    uint32_t warp = 0, sm = canvas->frame->sm;
    double side = box.height;

    WS_EACH_BIT (slot, slots) {
        uint32_t row = warp / WARPS_IN_A_ROW, column = warp++ % WARPS_IN_A_ROW;

        cells[slot] = (ws_rect){ box.x + column * side, box.y + row * side, side, side };
        ws_fill(canvas, ws_inset(cells[slot], canvas->hairline),
                ws_slot_color(canvas, sample->sms[sm].slots[slot]));
        if (ws_hovered(canvas, cells[slot]))
            ws_say_slot(canvas, ws_slot_owner(canvas, sample, sm, slot), sample, sm, slot);
    }
}

static void draw_ctas(ws_canvas *canvas, ws_rect area, const ws_sample *sample)
{
    bool overlaps = ws_timeline_overlaps(canvas->timeline, canvas->launch);
    ws_rect cells[WS_MAX_SM_WARPS] = { 0 };
    cta_places places = { 0 };

    (overlaps ? find_resident : find_all_room)(canvas, sample, &places);
    if (!places.most_warps)
        return;
    uint32_t across = MIN(places.most_warps, WARPS_IN_A_ROW);
    uint32_t columns = across <= 3 && places.count > 8 ? 2 : 1;
    uint32_t rows = (uint32_t)ws_div_up(places.count, columns);
    double depth = (double)ws_div_up(places.most_warps, WARPS_IN_A_ROW);
    double name_width = (overlaps ? 6.5 : 5) * canvas->em, pitch = depth > 1 ? depth + 0.3 : 1;
    ws_rect titles = ws_cut_top(&area, canvas->line);
    double side = fmin((area.width / columns - name_width) / across, area.height / rows / pitch);

    side = floor(fmin(side, 1.7 * canvas->em) / canvas->pixel) * canvas->pixel;
    ws_text(canvas, ws_cut_left(&titles, name_width), WS_PLAIN, "%s",
            overlaps ? _("Launch: CTA") : _("CTA"));
    ws_text(canvas, titles, WS_PLAIN, "%s", _("Warps"));
    for (uint32_t i = 0; i < places.count; i++) {
        ws_rect box = ws_column_of(area, i / rows, columns);

        box.y += i % rows * pitch * side;
        box.height = side;
        ws_rect name = ws_cut_left(&box, name_width);
        ws_cut_left(&name, i < rows ? 0 : 0.4 * canvas->em);
        name_cta(canvas, name, &places.items[i], overlaps);
        draw_warps(canvas, box, sample, places.items[i].slots, cells);
    }
    ws_selected_slots selected = ws_slots_selected(canvas, sample, canvas->frame->sm);

    selected.warp &= places.slots;
    ws_mark_slots(canvas, selected, cells);
}

static void draw_reasons(ws_canvas *canvas, ws_rect area, const ws_legend_item *items,
                         uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        ws_rect line = ws_row_of(area, i, count);
        ws_style style = { .dim = items[i].exact == 0 };

        if (ws_hovered(canvas, line))
            ws_say(canvas, "%s", items[i].help);
        ws_fill(canvas, ws_inset(ws_cut_left(&line, line.height), 0.2 * line.height),
                items[i].color);
        ws_cut_left(&line, 0.2 * canvas->em);
        ws_rect number = ws_cut_right(&line, 2 * canvas->em);
        ws_text(canvas, line, style, "%s", items[i].label);
        style.align = WS_RIGHT;
        ws_text(canvas, number, style, "%.0f", items[i].exact);
    }
}

/* The lanes cover the range that the other views show. */
static void draw_units(ws_canvas *canvas, ws_rect *area)
{
    ws_rect plots = *area;

    ws_cut_left(&plots, ws_async_names_width(canvas));
    ws_cut_right(&plots, canvas->hairline);
    plots.height = fmin(plots.height, 4 * canvas->em);
    ws_draw_async_lanes(canvas, &plots, canvas->frame->sm);
    ws_cut_top(area, plots.y - area->y);
}

static void draw_sm(ws_canvas *canvas, ws_rect area)
{
    uint32_t sm = canvas->frame->sm;
    double counts[WS_STATE_COUNT] = { 0 };

    if (!canvas->frame->has_sm || sm >= canvas->gpu->sm_count)
        return;
    ws_text(canvas, ws_cut_top(&area, canvas->line), WS_STYLE(.bold = true), _("SM %u, in GPC %u"),
            sm, ws_gpu_gpc_of(canvas->gpu, sm));
    const ws_sample *sample = ws_moment(canvas, area);
    if (!sample)
        return;
    uint32_t warps = ws_count_states(canvas->gpu, &sample->sms[sm], counts);
    ws_text(canvas, ws_cut_top(&area, canvas->line), WS_STYLE(.dim = true), _("After %s cycles"),
            ws_format_count(sample->cycle - canvas->launch->start).text);
    ws_text(canvas, ws_cut_top(&area, canvas->line), WS_STYLE(.dim = true),
            PLURAL_("%u warp of %u", "%u warps of %u", warps), warps, canvas->gpu->sm_max_warps);
    ws_cut_top(&area, 0.5 * canvas->em);

    ws_legend_item items[WS_STATE_COUNT];
    uint32_t count = (uint32_t)ws_state_legend_items(canvas, counts, items);
    double line = CLAMP(area.height / 2 / count, 1.1 * canvas->em, 1.5 * canvas->em);

    if (area.height < line * count + 3 * canvas->line)
        return;
    draw_reasons(canvas, ws_cut_top(&area, line * count), items, count);
    ws_cut_top(&area, 0.6 * canvas->em);
    if (area.height > 7 * canvas->em)
        draw_units(canvas, &area);
    draw_ctas(canvas, area, sample);
}

const ws_view ws_view_sm = {
    .name = "sm",
    .title = N_("Warps of an SM"),
    .draw = draw_sm,
    .need = WS_NEEDS_MOMENT,
};
