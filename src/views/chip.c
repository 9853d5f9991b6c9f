/* What is happening at this cycle? */
#include "views/chip.h"

#include "views/clusters.h"
#include "views/legend.h"
#include "views/levels.h"
#include "views/moment.h"

/* GPCs stand in a grid, and so do the SMs in a GPC and the warp slots in an SM. */
typedef struct {
    uint32_t columns, rows;
} grid;

typedef struct {
    grid gpcs, sms, slots;
    double label; /* the height of a GPC's name; 0 if there is no room for one */
    double slot;  /* the shorter side of a warp slot */
} floor_plan;

static grid grid_of(uint32_t count, uint32_t columns)
{
    g_assert(columns > 0);
    return (grid){ columns, (uint32_t)ws_div_up(count, columns) };
}

static ws_rect cell_of(ws_rect rect, grid grid, uint32_t index)
{
    return ws_column_of(ws_row_of(rect, index / grid.columns, grid.rows), index % grid.columns,
                        grid.columns);
}

static uint32_t most_sms_in_gpc(const ws_gpu *gpu)
{
    uint32_t most = 1;

    for (uint32_t gpc = 0; gpc < ws_gpu_gpcs(gpu); gpc++)
        most = MAX(most, ws_gpu_first_sm_of(gpu, gpc + 1) - ws_gpu_first_sm_of(gpu, gpc));
    return most;
}

static double gap_within(const ws_canvas *canvas, ws_rect rect)
{
    return fmin(0.15 * canvas->em, fmin(rect.width, rect.height) / 12);
}

/* Tries every arrangement, and keeps the one with the largest slots. */
static floor_plan plan_floor(const ws_canvas *canvas, ws_rect area)
{
    const ws_gpu *gpu = canvas->gpu;
    uint32_t gpcs = ws_gpu_gpcs(gpu), sms = most_sms_in_gpc(gpu);
    floor_plan best = { .gpcs = { 1, 1 }, .sms = { 1, 1 }, .slots = { 1, 1 } };
    double best_score = -1;

    for (uint32_t gpc_columns = 1; gpc_columns <= gpcs; gpc_columns++) {
        floor_plan plan = { .gpcs = grid_of(gpcs, gpc_columns) };
        ws_rect gpc = ws_inset(cell_of(area, plan.gpcs, 0), 0.3 * canvas->em);
        /* With an even number of full rows, each half of the GPCs lies beside its half of L2. */
        bool halved = plan.gpcs.rows % 2 == 0 && gpcs % gpc_columns == 0;

        if (gpc.height > 3 * canvas->line && gpc.width > 4.5 * canvas->em)
            plan.label = ws_cut_top(&gpc, canvas->line).height;
        for (uint32_t sm_columns = 1; sm_columns <= sms; sm_columns++) {
            plan.sms = grid_of(sms, sm_columns);
            for (uint32_t columns = 1; columns <= gpu->sm_max_warps; columns *= 2) {
                plan.slots = grid_of(gpu->sm_max_warps, columns);
                ws_rect slot = cell_of(cell_of(gpc, plan.sms, 0), plan.slots, 0);

                plan.slot = fmin(slot.width, slot.height);
                double score = plan.slot * (halved ? 1.25 : 1) * (plan.label ? 1.5 : 1) *
                               (plan.slots.columns >= plan.slots.rows ? 1.2 : 1) *
                               (plan.slots.columns <= 4 * plan.slots.rows ? 1.2 : 1);
                if (score > best_score) {
                    best_score = score;
                    best = plan;
                }
            }
        }
    }
    return best;
}

/* Slots too small to tell apart become one bar, with the states side by side. */
static void add_state_bar(ws_canvas *canvas, ws_rect tile, const ws_sm_sample *sm, uint8_t state)
{
    double counts[WS_STATE_COUNT + 1] = { 0 }, slots = canvas->gpu->sm_max_warps;

    counts[WS_STATE_EMPTY] = slots - ws_count_states(canvas->gpu, sm, counts);
    double width = tile.width / slots;
    for (uint8_t before = 0; before < state; before++)
        ws_cut_left(&tile, counts[before] * width);
    ws_add_rect(canvas, ws_cut_left(&tile, counts[state] * width));
}

static void add_slots(ws_canvas *canvas, const floor_plan *plan, ws_rect tile,
                      const ws_sm_sample *sm, uint8_t state)
{
    uint32_t count = canvas->gpu->sm_max_warps;
    double gap = plan->slot >= 5 * canvas->hairline && !canvas->theme->paper ? canvas->hairline : 0;

    for (uint32_t slot = 0; slot < count; slot++) {
        if (MIN(sm->slots[slot], WS_STATE_EMPTY) != state)
            continue;
        ws_rect rect = cell_of(tile, plan->slots, slot);
        double width = rect.width;

        /* Without gaps, neighbours in one state make one rectangle. */
        while (!gap && (slot + 1) % plan->slots.columns && slot + 1 < count &&
               sm->slots[slot + 1] == state) {
            rect.width += width;
            slot++;
        }
        rect.width -= gap;
        rect.height -= gap;
        ws_add_rect(canvas, rect);
    }
}

static bool shows_slots(const ws_canvas *canvas, const floor_plan *plan)
{
    return plan->slot >= 0.13 * canvas->em;
}

static void say_sm(ws_canvas *canvas, const floor_plan *plan, ws_rect tile, const ws_sample *sample,
                   uint32_t sm)
{
    double counts[WS_STATE_COUNT] = { 0 };
    uint32_t warps = ws_count_states(canvas->gpu, &sample->sms[sm], counts);

    ws_say_sm(canvas, sm);
    ws_say(canvas, _("%u of %u slots hold a warp"), warps, canvas->gpu->sm_max_warps);
    for (int state = 0; state < WS_STATE_COUNT; state++) {
        if (counts[state] > 0)
            ws_say(canvas, "  %.0f %s", counts[state], _(ws_state_labels[state]));
    }
    for (uint32_t slot = 0; shows_slots(canvas, plan) && slot < canvas->gpu->sm_max_warps; slot++) {
        if (ws_hovered(canvas, cell_of(tile, plan->slots, slot)))
            ws_say_slot(canvas, ws_slot_owner(canvas, sample, sm, slot), sample, sm, slot);
    }
}

static void mark_selection(ws_canvas *canvas, const floor_plan *plan, ws_rect tile,
                           const ws_sample *sample, uint32_t sm, const ws_peers *peers)
{
    ws_selected_slots slots = ws_slots_selected(canvas, sample, sm);
    ws_rect cells[WS_MAX_SM_WARPS];

    for (uint32_t i = 0; i < peers->count; i++)
        slots.cta |= ws_slots_of_cta(peers->items[i], sample, sm);
    if ((canvas->frame->has_sm && canvas->frame->sm == sm) ||
        (slots.cta && !shows_slots(canvas, plan)))
        ws_outline(canvas, tile, 2 * canvas->hairline, canvas->theme->accent);
    if (!shows_slots(canvas, plan))
        return;
    WS_EACH_BIT (slot, slots.cta | slots.warp | slots.line)
        cells[slot] = cell_of(tile, plan->slots, slot);
    ws_mark_slots(canvas, slots, cells);
}

/* Slots that differed by a pixel would make a pattern that means nothing. */
static double whole_pixels_each(const ws_canvas *canvas, double length, uint32_t count)
{
    double each = floor(length / count / canvas->pixel + 0.05);

    return each >= 3 ? each * canvas->pixel * count : length;
}

static ws_rect tile_of(const ws_canvas *canvas, const floor_plan *plan, ws_rect gpc, uint32_t index)
{
    ws_rect cell = cell_of(gpc, plan->sms, index);

    ws_rect tile = ws_inset(cell, gap_within(canvas, cell));

    if (!shows_slots(canvas, plan))
        return tile;
    tile.width = whole_pixels_each(canvas, tile.width, plan->slots.columns);
    tile.height = whole_pixels_each(canvas, tile.height, plan->slots.rows);
    tile.x = ws_snap(canvas, cell.x + (cell.width - tile.width) / 2);
    tile.y = ws_snap(canvas, cell.y + (cell.height - tile.height) / 2);
    return tile;
}

static void draw_gpc(ws_canvas *canvas, const floor_plan *plan, ws_rect rect,
                     const ws_sample *sample, uint32_t gpc)
{
    uint32_t first = ws_gpu_first_sm_of(canvas->gpu, gpc),
             end = ws_gpu_first_sm_of(canvas->gpu, gpc + 1);
    uint32_t last = canvas->gpu->sm_count - 1;
    double gap = gap_within(canvas, rect);
    ws_peers peers = ws_peers_of(canvas->launch, canvas->cta);

    rect = ws_inset(rect, gap);
    ws_fill(canvas, rect, canvas->theme->panel);
    rect = ws_inset(rect, gap);
    if (plan->label) {
        ws_rect line = ws_inset(ws_cut_top(&rect, plan->label), gap);
        g_autofree char *sms = g_strdup_printf(_("SM %u–%u"), first, end - 1);
        g_autofree char *widest = g_strdup_printf(_("SM %u–%u"), last, last);
        double used = ws_text(canvas, line, WS_PLAIN, _("GPC %u"), gpc);

        if (end - first > 1 && used + 0.5 * canvas->em + ws_text_width(canvas, widest) < line.width)
            ws_text(canvas, line, WS_STYLE(.align = WS_RIGHT, .dim = true), "%s", sms);
    }
    for (uint8_t state = 0; state <= WS_STATE_EMPTY && !canvas->probe; state++) {
        for (uint32_t sm = first; sm < end; sm++) {
            ws_rect tile = tile_of(canvas, plan, rect, sm - first);

            if (shows_slots(canvas, plan))
                add_slots(canvas, plan, tile, &sample->sms[sm], state);
            else
                add_state_bar(canvas, tile, &sample->sms[sm], state);
        }
        ws_set_color(canvas, ws_slot_color(canvas, state), 1);
        cairo_fill(canvas->cr);
    }
    for (uint32_t sm = first; sm < end; sm++) {
        ws_rect tile = tile_of(canvas, plan, rect, sm - first);

        mark_selection(canvas, plan, tile, sample, sm, &peers);
        if (ws_hovered(canvas, cell_of(rect, plan->sms, sm - first)))
            say_sm(canvas, plan, tile, sample, sm);
    }
}

static void read_loads(const ws_gpu *gpu, const ws_sample *sample, double *values)
{
    size_t channels = gpu->dram_channels;

    for (size_t channel = 0; channel < channels; channel++) {
        const ws_partition_sample *partition = &sample->partitions[channel];
        double bytes = (double)(partition->dram_read_bytes + partition->dram_write_bytes);

        values[WS_BAND_NEAR_HALF * channels + channel] = (double)partition->slice_busy_cycles[0];
        values[WS_BAND_DRAM * channels + channel] = ws_channel_load(gpu, bytes);
        values[WS_BAND_FAR_HALF * channels + channel] = (double)partition->slice_busy_cycles[1];
    }
}

ws_series ws_band_loads(const ws_canvas *canvas, const ws_sample *sample)
{
    const ws_gpu *gpu = canvas->gpu;
    const ws_counters counters = { .count = WS_BAND_ROWS * gpu->dram_channels,
                                   .read = read_loads,
                                   .per_unit = true,
                                   .windowed = WS_BAND_ROWS * gpu->dram_channels };

    return ws_series_mean(canvas->timeline, &counters, ws_moment_span(canvas, sample));
}

static void draw_units(ws_canvas *canvas, ws_rect row, const double *loads, const char *name)
{
    uint32_t channels = canvas->gpu->dram_channels;
    double gap = row.width / channels > 4 * canvas->hairline ? canvas->hairline : 0;

    for (uint32_t channel = 0; channel < channels; channel++) {
        ws_rect unit = ws_column_of(row, channel, channels);

        if (ws_hovered(canvas, unit))
            ws_say(canvas, _("%s, channel %u: %s%% of its peak"), name, channel,
                   ws_format_real(100 * loads[channel]).text);
        unit.width -= gap;
        unit.height -= canvas->hairline;
        ws_fill(canvas, unit, ws_viridis(loads[channel]));
    }
}

uint32_t ws_band_rows(const ws_gpu *gpu)
{
    return gpu->l2_halves > 1 ? WS_BAND_ROWS : WS_BAND_FAR_HALF;
}

static double band_row_height(const ws_canvas *canvas)
{
    return canvas->theme->paper ? 1.1 * canvas->em : canvas->line;
}

static double band_height(const ws_canvas *canvas)
{
    return ws_band_rows(canvas->gpu) * band_row_height(canvas) + canvas->line + 0.9 * canvas->em;
}

static void draw_memory_band(ws_canvas *canvas, ws_rect band, const ws_sample *sample)
{
    const ws_gpu *gpu = canvas->gpu;
    const char *names[] = { gpu->l2_halves > 1 ? _("L2 half 0") : ws_level_name(WS_MEMORY_L2),
                            ws_level_name(WS_MEMORY_DRAM), _("L2 half 1") };
    g_auto(ws_series) loads = ws_band_loads(canvas, sample);
    double width = ws_text_width(canvas, _("Channel"));
    ws_style name_style = { .align = WS_RIGHT };
    ws_rect row = { 0 };

    for (size_t i = 0; i < WS_COUNT(names); i++)
        width = fmax(width, ws_text_width(canvas, names[i]));
    ws_cut_top(&band, 0.4 * canvas->em);
    ws_rect labels = ws_cut_left(&band, width + 0.15 * canvas->em);
    ws_cut_left(&band, 0.7 * canvas->em);
    for (uint32_t i = 0; i < ws_band_rows(gpu); i++) {
        row = ws_cut_top(&band, band_row_height(canvas));
        ws_text(canvas, ws_cut_top(&labels, row.height), name_style, "%s", names[i]);
        draw_units(canvas, row, loads.rates + (size_t)i * gpu->dram_channels, names[i]);
    }
    ws_axis_bottom(canvas, row, ws_axis_of_columns(gpu->dram_channels, NULL));
    ws_cut_top(&labels, 0.3 * canvas->em);
    name_style.dim = true;
    ws_text(canvas, ws_cut_top(&labels, canvas->line), name_style, "%s", _("Channel"));
}

static void draw_key(ws_canvas *canvas, ws_rect *area, const ws_sample *sample)
{
    double counts[WS_STATE_COUNT] = { 0 };
    ws_legend_item items[WS_STATE_COUNT + 1];
    uint32_t warps = 0;

    for (uint32_t sm = 0; sm < canvas->gpu->sm_count; sm++)
        warps += ws_count_states(canvas->gpu, &sample->sms[sm], counts);
    ws_text(canvas, ws_cut_top(area, canvas->line), WS_PLAIN,
            ws_moment_is_shared(canvas, sample)
                ? PLURAL_("After %s cycles: %s warp of all launches",
                          "After %s cycles: %s warps of all launches", warps)
                : PLURAL_("After %s cycles: %s warp, by state",
                          "After %s cycles: %s warps, by state", warps),
            ws_format_count(sample->cycle - canvas->launch->start).text,
            ws_format_count(warps).text);

    size_t count = ws_state_legend_items(canvas, counts, items);
    ws_count_legend_in(items, count, _("warps"));
    items[count++] = (ws_legend_item){ .label = _("empty slot"), .color = canvas->theme->well };
    ws_legend(canvas, area, items, count);

    if (canvas->brief)
        return;

    ws_rect foot = ws_cut_bottom(area, ws_color_scale_height(canvas) - 0.5 * canvas->em);
    ws_ramp ramp = ws_ramp_up_to(canvas->theme, 100);
    ws_color_scale(canvas, &foot,
                   /* xgettext:no-c-format */
                   (ws_axis){ 0, 100, _("L2 and DRAM load (% of peak)"), WS_TICKS_WHOLE }, &ramp);
}

static void draw_chip(ws_canvas *canvas, ws_rect area)
{
    if (!ws_launch_heading(canvas, &area))
        return;
    const ws_sample *sample = ws_moment(canvas, area);
    if (!sample)
        return;
    draw_key(canvas, &area, sample);

    ws_rect band = ws_cut_bottom(&area, canvas->brief ? 0 : band_height(canvas));
    floor_plan plan = plan_floor(canvas, area);
    uint32_t rows_above = plan.gpcs.rows % 2 ? plan.gpcs.rows : plan.gpcs.rows / 2;

    band.y = ws_row_of(area, rows_above, plan.gpcs.rows).y;
    if (!canvas->brief)
        draw_memory_band(canvas, band, sample);
    for (uint32_t gpc = 0; gpc < ws_gpu_gpcs(canvas->gpu); gpc++) {
        ws_rect rect = cell_of(area, plan.gpcs, gpc);

        if (gpc / plan.gpcs.columns >= rows_above)
            rect.y += band.height;
        draw_gpc(canvas, &plan, rect, sample, gpc);
    }
}

const ws_view ws_view_chip = {
    .name = "chip",
    .title = N_("Chip"),
    .draw = draw_chip,
    .narrow_height = 40,
    .wide_height = 34,
    .brief_height = 17.5,
    .need = WS_NEEDS_MOMENT,
};
