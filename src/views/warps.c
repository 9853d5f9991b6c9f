/* Why did nothing issue here? */
#include "views/async_lanes.h"
#include "views/instruction.h"
#include "views/issue_lanes.h"
#include "views/means.h"
#include "views/moment.h"
#include "views/time_plot.h"
#include "views/warp_rows.h"

enum { BY_SUBCORE = 1, BY_LANES = 2 }; /* the bits of a choice */

#define ISSUE_OVER_RAMP WS_ORANGE /* it shows on both ends of viridis */

static const ws_term warp_choices[] = {
    { "cta", N_("States, by CTA") },
    [BY_SUBCORE] = { "subcore", N_("States, by sub-core") },
    [BY_LANES] = { "lanes", N_("Active lanes, by CTA") },
    [BY_LANES | BY_SUBCORE] = { "subcore-lanes", N_("Active lanes, by sub-core") },
    { NULL, NULL },
};

typedef struct {
    ws_warp_rows rows;
    ws_warp_map map;
    const ws_ramp *ramp; /* of active lanes; null when colours are states */
} chart;

static ws_color cell_color(const ws_canvas *canvas, const chart *chart, uint8_t state,
                           uint32_t lanes)
{
    if (!chart->ramp)
        return ws_state_color(state);
    return lanes ? ws_ramp_color(chart->ramp, lanes) : canvas->theme->rule;
}

/* The colour of one pixel, `y` from the top of a row that is `height` high. An issue that shares
 * its column with waits rises from the bottom. A sample fills only the middle of its row. */
static ws_color pixel_color(const ws_canvas *canvas, const chart *chart, ws_warp_cell cell,
                            bool traced, uint32_t y, uint32_t height)
{
    uint32_t issue = (cell.issued * (chart->ramp ? height / 3 : height) + 254) / 255;

    if (cell.state == WS_STATE_EMPTY || cell.begins ||
        (!traced && (y < height / 5 || y >= height - (height + 2) / 5)))
        return canvas->theme->ground;
    if (cell.on_line && y < (height + 2) / 3)
        return canvas->theme->accent;
    if (y + issue >= height && height > 1)
        return chart->ramp ? ISSUE_OVER_RAMP : ws_state_color(WS_STATE_ISSUE);
    return cell_color(canvas, chart, cell.state, cell.lanes);
}

static void paint_row(const ws_canvas *canvas, const chart *chart, ws_raster *raster, uint32_t slot)
{
    const ws_warp_cell *cells = ws_warp_map_row(&chart->map, slot);
    const uint8_t *evidence = chart->map.evidence;
    ws_rect row = chart->rows.rows[slot], plot = raster->rect;
    ws_pixel_run rows = ws_raster_run((row.y - plot.y) / plot.height,
                                      (ws_bottom(row) - plot.y) / plot.height, raster->height);
    uint32_t edge = ws_pixels(canvas, canvas->hairline),
             columns = MIN(chart->map.columns, raster->width);
    uint32_t height =
        rows.end - rows.first - (raster->height >= 5 * edge * chart->rows.slots ? edge : 0);

    for (uint32_t x = 0, end = 0; x < columns; x = end) {
        while (end < columns && evidence[end] == evidence[x] &&
               ws_warp_cells_match(cells[end], cells[x]))
            end++;
        for (uint32_t y = 0; y < height && cells[x].state != WS_STATE_EMPTY; y++) {
            ws_color color =
                pixel_color(canvas, chart, cells[x], evidence[x] == WS_TRACED, y, height);
            uint32_t *pixels = raster->pixels + (size_t)(rows.first + y) * raster->width;

            for (uint32_t column = x; column < end; column++)
                pixels[column] = color;
        }
    }
}

/* Where an issue is too narrow for its opcode, the wait before it has that at its end. */
static void name_spans(ws_canvas *canvas, const chart *chart, ws_pieces at, ws_text_index *index)
{
    double em = canvas->em, cycle = chart->rows.plot.width / ws_span_length(canvas->range);
    bool issues = cycle >= 2 * em;

    for (uint32_t i = 0; i < at.piece.trace->spans.count; i++) {
        const ws_warp_span *span = &at.piece.trace->spans.items[i];

        if ((span->state == WS_STATE_ISSUE) != issues ||
            (!issues && span->cycles * cycle < 6 * em) || !ws_piece_has(at.piece, span) ||
            span->slot >= chart->rows.slots)
            continue;
        ws_rect box = ws_span_rect(canvas, chart->rows.rows[span->slot], ws_piece_span(&at, span));
        ws_color fill =
            cell_color(canvas, chart, span->state, (uint32_t)__builtin_popcount(span->lanes));

        ws_cut_right(&box, issues ? canvas->hairline : 0.3 * em);
        ws_cut_bottom(&box, chart->ramp && issues ? box.height / 3 : canvas->hairline);
        if (box.height >= 0.95 * em)
            ws_show_opcode(canvas, index, at.launch, span->ptx_line, box,
                           WS_STYLE(.align = issues ? WS_CENTER : WS_RIGHT, .over = &fill));
    }
}

static void paint_rows(ws_canvas *canvas, const chart *chart)
{
    ws_raster raster = ws_raster_begin(canvas, chart->rows.plot, canvas->theme->ground);
    g_auto(ws_text_index) index = { 0 };

    for (uint32_t slot = 0; slot < chart->rows.slots; slot++)
        paint_row(canvas, chart, &raster, slot);
    ws_raster_end(canvas, &raster);
    if (chart->rows.rows[0].height < canvas->em)
        return;
    for (ws_pieces at = ws_pieces_in(canvas->timeline, canvas->range, chart->rows.sm);
         ws_next_piece(&at);) {
        if (at.piece.trace)
            name_spans(canvas, chart, at, &index);
    }
}

static const ws_sample *nearest_sample(const ws_recorded_launch *launch, uint64_t cycle)
{
    const ws_sample *after = ws_sample_from(launch, cycle + 1, WS_ANY_SAMPLE);
    const ws_sample *before = ws_sample_before(launch, cycle + 1, WS_ANY_SAMPLE);

    /* A sample's dot lies to its left. */
    return !after || (before && 5 * (cycle - before->cycle) < after->cycle - cycle) ? before
                                                                                    : after;
}

static bool has_warp_at(const ws_canvas *canvas, const ws_pieces *at, uint32_t slot)
{
    uint64_t cycle =
        ws_timeline_cycle(canvas->timeline, at->launch, floor(canvas->probe->hit.time));
    const ws_sample *sample = nearest_sample(at->launch, cycle);

    if (at->piece.trace)
        return ws_warp_span_at(at->launch, at->sm, slot, cycle);
    return sample && sample->sms[at->sm].slots[slot] < WS_STATE_COUNT;
}

static void say_row(ws_canvas *canvas, const ws_warp_rows *rows)
{
    ws_pieces at = ws_pieces_in(canvas->timeline, ws_hovered_cycles(canvas, rows->plot), rows->sm);
    uint32_t slot = ws_hovered_slot(canvas, rows);

    if (!ws_next_piece(&at))
        return;
    for (ws_pieces other = at; !has_warp_at(canvas, &at, slot) && ws_next_piece(&other);)
        if (has_warp_at(canvas, &other, slot))
            at = other;
    uint64_t cycle = ws_timeline_cycle(canvas->timeline, at.launch, floor(canvas->probe->hit.time));
    const ws_warp_span *span = ws_warp_span_at(at.launch, rows->sm, slot, cycle);
    const ws_sample *sample = nearest_sample(at.launch, cycle);

    if (span) {
        ws_say_span(canvas, at.launch, rows->sm, span);
    } else if (ws_piece_from(at.launch, rows->sm, cycle, cycle + 1).trace) {
        ws_say(canvas, _("Warp slot %u is empty"), slot);
    } else if (sample) {
        ws_say(canvas, _("Not traced. The sample after %s cycles has:"),
               ws_format_count(sample->cycle - at.launch->start).text);
        ws_say_slot(canvas, at.launch, sample, rows->sm, slot);
    } else {
        ws_say_launch_means(canvas, at.launch);
    }
}

static void name_evidence(ws_canvas *canvas, ws_rect box, ws_evidence evidence)
{
    const char *const names[][2] = {
        [WS_TOTALS_ONLY] = { _("only totals were kept"), _("totals") },
        [WS_SAMPLED] = { _("sampled: what lies between the dots is unknown"), _("sampled") },
        [WS_TRACED] = { _("traced: every cycle"), _("traced") },
    };
    const ws_theme *theme = canvas->theme;

    ws_fill(canvas, box,
            evidence == WS_SAMPLED  ? ws_color_mix(theme->ground, WS_ORANGE, 0.3)
            : evidence == WS_TRACED ? theme->panel
                                    : theme->well);
    for (int i = 0; i < 2 && box.width > 2 * canvas->em; i++) {
        if (ws_text_width(canvas, names[evidence][i]) + 0.4 * canvas->em < box.width) {
            ws_text(canvas, box, WS_STYLE(.align = WS_CENTER), "%s", names[evidence][i]);
            break;
        }
    }
}

static void draw_evidence(ws_canvas *canvas, ws_rect lane, const ws_warp_map *map)
{
    for (uint32_t x = 0, end = 0; x < map->columns; x = end) {
        while (end < map->columns && map->evidence[end] == map->evidence[x])
            end++;
        if (map->evidence[x] != WS_NO_WORK)
            name_evidence(canvas,
                          (ws_rect){ lane.x + x * canvas->pixel, lane.y, (end - x) * canvas->pixel,
                                     lane.height },
                          map->evidence[x]);
    }
}

static void draw_key(ws_canvas *canvas, ws_rect *area, uint32_t sm, const ws_ramp *ramp)
{
    double cycles[WS_STATE_COUNT] = { 0 };
    ws_legend_item items[WS_STATE_COUNT + 1];
    g_autofree char *line = g_strdup_printf(_("at PTX line %u"), canvas->frame->ptx_line);
    size_t count = 0;

    if (ramp) {
        ws_color_scale(canvas, area,
                       (ws_axis){ 0, WS_WARP_SIZE, _("Active lanes"), WS_TICKS_BINARY }, ramp);
        items[count++] = (ws_legend_item){ .label = _(ws_state_labels[WS_STATE_ISSUE]),
                                           .color = ISSUE_OVER_RAMP };
        items[count++] =
            (ws_legend_item){ .label = _("lanes not traced"), .color = canvas->theme->rule };
    } else {
        ws_sum_sm_states(canvas, sm, cycles);
        count = ws_state_legend_items(canvas, cycles, items);
        ws_count_legend_in(items, count, _("warp cycles"));
    }
    if (canvas->frame->ptx_line)
        items[count++] = (ws_legend_item){ .label = line, .color = canvas->theme->accent };
    ws_legend(canvas, area, items, count);
}

static bool has_only_totals(const ws_canvas *canvas, uint32_t sm)
{
    ws_pieces at = ws_pieces_in(canvas->timeline, canvas->range, sm);

    return ws_next_piece(&at) && at.launch == canvas->launch && !at.piece.trace &&
           !ws_has_samples(at.launch) && !ws_next_piece(&at);
}

static void draw_chart(ws_canvas *canvas, ws_rect area, const ws_ramp *ramp)
{
    double em = canvas->em, left = area.x;

    ws_cut_left(&area, ws_warp_axis_width(canvas) - ws_axis_left_width(canvas, 0));
    ws_time_column(canvas, &area, 0);
    ws_rect evidence = ws_snap_rect(canvas, ws_cut_top(&area, canvas->line));
    ws_cut_top(&area, 0.3 * em);
    double lanes = CLAMP(0.16 * area.height, 4.5 * em, MAX(canvas->gpu->sm_subcores, 4) * 1.6 * em);
    ws_rect issue = ws_cut_top(&area, canvas->brief ? 0 : lanes + 0.6 * em);

    ws_draw_async_lanes(canvas, &area, ws_frame_sm(canvas->frame, canvas->gpu));

    chart chart = { .rows = ws_warp_rows_in(canvas, ws_snap_rect(canvas, area),
                                            canvas->frame->choice & BY_SUBCORE),
                    .ramp = ramp };

    ws_text(canvas, (ws_rect){ left, evidence.y, evidence.x - left + em, evidence.height },
            WS_STYLE(.bold = true), _("SM %u"), chart.rows.sm);
    if (!canvas->probe) {
        chart.map = ws_warp_map_of(canvas, chart.rows.sm, ws_pixels(canvas, area.width));
        draw_evidence(canvas, evidence, &chart.map);
        paint_rows(canvas, &chart);
    } else if (ws_hovered(canvas, evidence)) {
        ws_say(canvas, "%s",
               _("A trace has every cycle of every warp. Elsewhere there are only samples,\nuntil "
                 "the stretch is simulated again."));
    }
    if (!canvas->brief)
        ws_draw_issue_lanes(canvas, ws_snap_rect(canvas, ws_cut_top(&issue, lanes)),
                            canvas->probe ? NULL : &chart.map, ramp);
    ws_warp_map_clear(&chart.map);
    ws_draw_warp_axis(canvas, &chart.rows);
    if (ws_time_plot_finish(canvas, chart.rows.plot, true))
        say_row(canvas, &chart.rows);
    ws_mark_warp_rows(canvas, &chart.rows);
}

static void draw_warps(ws_canvas *canvas, ws_rect area)
{
    uint32_t sm = ws_frame_sm(canvas->frame, canvas->gpu);
    ws_ramp lanes = ws_ramp_for_marks(canvas->theme, WS_WARP_SIZE);
    const ws_ramp *ramp = canvas->frame->choice & BY_LANES ? &lanes : NULL;

    ws_range_heading(canvas, &area);
    if (has_only_totals(canvas, sm)) {
        ws_draw_launch_means(canvas, area);
        return;
    }
    draw_key(canvas, &area, sm, ramp);
    draw_chart(canvas, area, ramp);
}

const ws_view ws_view_warps = {
    .name = "warps",
    .title = N_("Warps"),
    .draw = draw_warps,
    .narrow_height = 40,
    .wide_height = 34,
    .brief_height = 17.5,
    .choice_title = N_("Show"),
    .choices = warp_choices,
    .need = WS_NEEDS_TRACE,
};
