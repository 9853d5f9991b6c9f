/* Where did the CTAs go, and is there a tail? */
#include "views/balance.h"
#include "views/clusters.h"
#include "views/detail.h"
#include "views/launch_grid.h"
#include "views/time_plot.h"

static uint32_t slots_of(const ws_cta_row *rows, uint32_t count, uint32_t most)
{
    uint32_t slots = 1;

    /* From the end, since a slot's last row is logged late even if the slot was filled early. */
    for (uint32_t i = count; i-- > 0 && slots < most;)
        slots = MAX(slots, rows[i].slot + 1U);
    return slots;
}

/* The lanes that each SM has. A launch that runs alone has one for each CTA slot that it has used.
 * Launches that overlap are drawn in the warp slots that they take. */
typedef struct {
    uint32_t count;
    bool are_warps;
} sm_lanes;

static uint32_t used_slots(const ws_recorded_launch *launch)
{
    uint32_t most = launch->occupancy.ctas_per_sm;

    return MAX(slots_of(launch->ctas.items, launch->ctas.count, most),
               slots_of(launch->close_up.ctas.items, launch->close_up.ctas.count, most));
}

static uint32_t shared_warp_slots(const ws_canvas *canvas)
{
    ws_launches launches = ws_timeline_launches(canvas->timeline, canvas->range);
    uint64_t slots = 1;

    for (uint32_t i = 0; canvas->timeline->has_overlap && i < launches.count; i++)
        if (ws_timeline_overlaps(canvas->timeline, launches.items[i]))
            slots |= ws_warp_slots_used(launches.items[i], WS_ANY_SM);
    return ws_slots_up_to(slots);
}

static sm_lanes lanes_of(const ws_canvas *canvas, const ws_recorded_launch *launch,
                         uint32_t warp_slots)
{
    return ws_timeline_overlaps(canvas->timeline, launch) ? (sm_lanes){ warp_slots, true }
                                                          : (sm_lanes){ used_slots(launch), false };
}

/* A bit for each. */
static uint64_t lanes_taken(sm_lanes lanes, const ws_cta_row *row)
{
    uint64_t taken = lanes.are_warps ? row->warps : UINT64_C(1) << row->slot;

    return taken & UINT64_MAX >> (WS_MAX_SM_WARPS - lanes.count);
}

/* Takes the lowest run of neighbours out of `*taken`, and gives it as shares of the plot's height.
 */
static ws_span take_run(const ws_canvas *canvas, sm_lanes lanes, uint32_t sm, uint64_t *taken)
{
    uint64_t rest = *taken & (*taken + (*taken & -*taken));
    double first = sm * lanes.count + __builtin_ctzll(*taken);
    double all = lanes.count * canvas->gpu->sm_count, count = __builtin_popcountll(*taken ^ rest);

    *taken = rest;
    return (ws_span){ first / all, (first + count) / all };
}

/* Whether the close-up tells CTAs apart that the launch's own rows do not. */
static bool has_finer_rows(const ws_recorded_launch *launch)
{
    return launch->close_up.ctas.count && launch->ctas.count < launch->stats.ctas;
}

static ws_pixel_run columns_of(const ws_canvas *canvas, const ws_raster *raster, ws_span span)
{
    double scale = 1 / ws_span_length(canvas->range);

    return ws_raster_run((span.start - canvas->range.start) * scale,
                         (span.end - canvas->range.start) * scale, raster->width);
}

/* What CTAs are painted with. */
typedef struct {
    const ws_canvas *canvas;
    ws_raster *raster;
    const ws_ramp *ramp;
    const ws_recorded_launch *launch;
    sm_lanes lanes;
} painter;

static void paint_row(const painter *p, const ws_cta_row *row, ws_span span, bool has_start)
{
    const ws_canvas *canvas = p->canvas;
    uint32_t edge = ws_pixels(canvas, canvas->hairline);
    ws_color color = ws_cta_color(canvas, p->ramp, p->launch, row);
    ws_pixel_run columns = columns_of(canvas, p->raster, span);

    for (uint64_t taken = lanes_taken(p->lanes, row); taken;) {
        ws_span run = take_run(canvas, p->lanes, row->sm, &taken);
        ws_pixel_run rows = ws_raster_run(run.start, run.end, p->raster->height);

        rows.end -= p->raster->height * ws_span_length(run) >= 3 * edge ? edge : 0;
        ws_raster_fill(p->raster, columns, rows, color);
        if (row->count == 1 && columns.end - columns.first >= 6 * edge && has_start)
            ws_raster_fill(p->raster, (ws_pixel_run){ columns.first, columns.first + edge }, rows,
                           ws_color_mix(color, canvas->theme->ground, 0.55));
    }
}

/* Paints what lies in `shown`, which is a part of the range. */
static void paint_rows(const painter *p, ws_cta_rows ctas, ws_span shown)
{
    for (const ws_cta_row *row = ctas.items; row < ctas.items + ctas.count; row++) {
        ws_span span = ws_cta_span(p->canvas->timeline, p->launch, row);

        if (span.end >= shown.start && span.start <= shown.end)
            paint_row(p, row, (ws_span){ MAX(span.start, shown.start), MIN(span.end, shown.end) },
                      span.start >= shown.start);
    }
}

/* A launch with no rows is a striped block, which `means` gathers column by column. */
static void note_mean(const ws_canvas *canvas, const ws_raster *raster, const ws_ramp *ramp,
                      const ws_recorded_launch *launch, ws_color *means)
{
    ws_span span = ws_timeline_span(canvas->timeline, launch);

    span.start += ws_launch_cost(canvas->gpu, launch);
    if (span.start >= MIN(span.end, canvas->range.end))
        return;
    ws_pixel_run columns = columns_of(canvas, raster, span);
    ws_color color = ws_mean_cta_color(canvas, ramp, launch);

    for (uint32_t x = columns.first; x < columns.end; x++)
        means[x] = color;
}

static void paint_means(const ws_canvas *canvas, ws_raster *raster, const ws_ramp *ramp,
                        ws_launches launches)
{
    uint32_t stripe = ws_pixels(canvas, 0.3 * canvas->em);

    for (uint32_t i = 0; i < launches.count; i++) {
        if (!launches.items[i]->ctas.count)
            note_mean(canvas, raster, ramp, launches.items[i], raster->pixels);
    }
    for (size_t y = 1; y < raster->height; y++) {
        if (y / stripe % 2 == 0)
            memcpy(raster->pixels + y * raster->width, raster->pixels,
                   raster->width * sizeof *raster->pixels);
    }
}

static void paint_close_up(const painter *p)
{
    const ws_canvas *canvas = p->canvas;
    const ws_recorded_launch *launch = p->launch;
    const ws_close_up *close_up = &launch->close_up;
    ws_span shown = {
        fmax(ws_timeline_time(canvas->timeline, launch, close_up->start), canvas->range.start),
        fmin(ws_timeline_time(canvas->timeline, launch, close_up->end), canvas->range.end)
    };

    if (ws_span_length(shown) <= 0)
        return;
    if (!p->lanes.are_warps)
        ws_raster_fill(p->raster, columns_of(canvas, p->raster, shown),
                       (ws_pixel_run){ 0, p->raster->height }, canvas->theme->ground);
    paint_rows(p, (ws_cta_rows){ close_up->ctas.items, close_up->ctas.count }, shown);
}

static void paint_bars(ws_canvas *canvas, ws_rect plot, const ws_ramp *ramp)
{
    ws_launches launches = ws_timeline_launches(canvas->timeline, canvas->range);
    ws_raster raster = ws_raster_begin(canvas, plot, canvas->theme->ground);

    uint32_t warp_slots = shared_warp_slots(canvas);

    paint_means(canvas, &raster, ramp, launches);
    for (uint32_t i = 0; i < launches.count; i++) {
        const ws_recorded_launch *launch = launches.items[i];
        const painter p = { canvas, &raster, ramp, launch, lanes_of(canvas, launch, warp_slots) };

        if (launch->ctas.count)
            paint_rows(&p, (ws_cta_rows){ launch->ctas.items, launch->ctas.count }, canvas->range);
        if (has_finer_rows(launch))
            paint_close_up(&p);
    }
    ws_raster_end(canvas, &raster);
}

typedef struct {
    const ws_recorded_launch *launch;
    const ws_cta_row *row;
    double distance; /* in lanes */
    bool has_rows;
} nearest_cta;

static void look_for_cta(ws_canvas *canvas, ws_rect plot, const ws_recorded_launch *launch,
                         sm_lanes lanes, nearest_cta *nearest)
{
    ws_span hovered = ws_hovered_span(canvas, plot);
    uint64_t start = ws_timeline_cycle(canvas->timeline, launch, floor(hovered.start));
    uint64_t end = ws_timeline_cycle(canvas->timeline, launch, hovered.end);
    ws_cta_rows ctas = ws_ctas_between(launch, start, end);
    uint32_t all = lanes.count * canvas->gpu->sm_count, lane = ws_hovered_row(canvas, plot, all);
    double least = fmin(nearest->distance, all * canvas->pixel / plot.height + 0.5);

    nearest->has_rows |= ctas.count;
    for (const ws_cta_row *row = ctas.items; row < ctas.items + ctas.count; row++) {
        if (row->sm != lane / lanes.count || row->start >= end || row->end <= start)
            continue;
        WS_EACH_BIT (taken, lanes_taken(lanes, row)) {
            double distance = fabs((double)taken - lane % lanes.count);

            if (distance < least)
                *nearest = (nearest_cta){ launch, row, least = distance, true };
        }
    }
}

/* Where lanes are thinner than pixels, the one under the pointer may be empty though its pixel is
 * not. So this takes the nearest lane of the SM that has a CTA. */
static void say_bar(ws_canvas *canvas, ws_rect plot)
{
    double time = canvas->probe->hit.time;
    ws_launches launches =
        ws_timeline_launches(canvas->timeline, (ws_span){ nextafter(time, 0), time });
    uint32_t warp_slots = shared_warp_slots(canvas);
    nearest_cta nearest = { .distance = INFINITY };

    for (uint32_t i = 0; i < launches.count; i++)
        look_for_cta(canvas, plot, launches.items[i],
                     lanes_of(canvas, launches.items[i], warp_slots), &nearest);
    if (nearest.row)
        ws_say_cta(canvas, nearest.launch,
                   nearest.row->running ? ws_find_cta(nearest.launch, nearest.row->index)
                                        : nearest.row);
    else if (nearest.has_rows)
        ws_say_sm(canvas, ws_hovered_row(canvas, plot, canvas->gpu->sm_count));
    else
        ws_say_mean_cta(canvas, ws_timeline_launch_at(canvas->timeline, time));
}

static void mark_cta(ws_canvas *canvas, ws_rect plot, const ws_cta_row *row)
{
    sm_lanes lanes = lanes_of(canvas, canvas->launch, shared_warp_slots(canvas));

    for (uint64_t taken = lanes_taken(lanes, row); taken;) {
        ws_span run = take_run(canvas, lanes, row->sm, &taken);

        ws_mark_span(canvas,
                     (ws_rect){ plot.x, plot.y + run.start * plot.height, plot.width,
                                ws_span_length(run) * plot.height },
                     ws_cta_span(canvas->timeline, canvas->launch, row));
    }
}

/* A cluster never crosses these lines. */
static void part_gpcs(ws_canvas *canvas, ws_rect plot)
{
    const ws_gpu *gpu = canvas->gpu;

    if (plot.height < 0.5 * canvas->em * ws_gpu_gpcs(gpu))
        return;

    ws_span launch = ws_timeline_span(canvas->timeline, canvas->launch);

    launch.start += ws_launch_cost(gpu, canvas->launch);
    plot = ws_span_rect(canvas, plot, launch);
    for (uint32_t gpc = 1; plot.width > 0 && gpc < ws_gpu_gpcs(gpu); gpc++)
        ws_fill(canvas,
                (ws_rect){ plot.x,
                           ws_row_of(plot, ws_gpu_first_sm_of(gpu, gpc), gpu->sm_count).y -
                               canvas->hairline / 2,
                           plot.width, canvas->hairline },
                canvas->theme->text);
}

static void name_gpcs(ws_canvas *canvas, ws_rect margin)
{
    const ws_gpu *gpu = canvas->gpu;
    double each = margin.height / gpu->sm_count;

    ws_text(canvas, ws_cut_right(&margin, canvas->line),
            WS_STYLE(.align = WS_CENTER, .turned = true), "%s", _("GPC"));
    for (uint32_t gpc = 0; gpc < ws_gpu_gpcs(gpu); gpc++) {
        uint32_t first = ws_gpu_first_sm_of(gpu, gpc), end = ws_gpu_first_sm_of(gpu, gpc + 1);

        if ((end - first) * each >= canvas->em)
            ws_text(
                canvas,
                (ws_rect){ margin.x, margin.y + first * each, margin.width, (end - first) * each },
                WS_STYLE(.align = WS_CENTER, .dim = true), "%u", gpc);
    }
}

static void draw_bars(ws_canvas *canvas, ws_rect area, const ws_ramp *ramp)
{
    bool by_gpc = ws_has_clusters(canvas->launch) || canvas->frame->choice == WS_BY_GPC;
    double margin = canvas->line + 0.6 * canvas->em +
                    ws_text_width(canvas, ws_format_count(ws_gpu_gpcs(canvas->gpu) - 1).text);
    ws_peers peers = ws_peers_of(canvas->launch, canvas->cta);

    ws_cut_right(&area, by_gpc ? margin : 0);
    ws_time_column(canvas, &area, canvas->gpu->sm_count);
    if (!canvas->probe)
        paint_bars(canvas, area, ramp);
    if (by_gpc) {
        part_gpcs(canvas, area);
        name_gpcs(canvas, (ws_rect){ ws_right(area), area.y, margin, area.height });
    }
    ws_sm_axis(canvas, area);
    if (ws_time_plot_finish(canvas, area, true))
        say_bar(canvas, area);
    for (uint32_t i = 0; i < peers.count; i++)
        mark_cta(canvas, area, peers.items[i]);
    if (canvas->cta)
        mark_cta(canvas, area, canvas->cta);
}

static void draw_balance(ws_canvas *canvas, ws_rect area)
{
    if (!canvas->brief) {
        ws_draw_busy_sms(canvas, ws_cut_top(&area, 0.52 * area.height));
        ws_cut_top(&area, 0.5 * canvas->em);
    }
    ws_draw_busy_times(canvas, area);
}

static void draw_ctas(ws_canvas *canvas, ws_rect area)
{
    ws_axis scale = ws_cta_scale(canvas);
    ws_ramp ramp = ws_ramp_for_marks(canvas->theme, scale.to);
    double em = canvas->em;
    ws_rect grid;

    ws_color_scale(canvas, &area, scale, &ramp);
    if (canvas->brief) {
        draw_bars(canvas, area, &ramp);
        return;
    }
    if (canvas->wide) {
        grid = ws_cut_right(&area, fmax(0.32 * area.width, 20 * em));
        ws_cut_right(&area, 1.2 * em);
        if (grid.height > 21 * em) {
            ws_draw_busy_times(canvas, ws_cut_bottom(&grid, 0.42 * grid.height));
            ws_cut_bottom(&grid, 0.5 * em);
        }
    } else {
        grid = ws_cut_bottom(&area, 0.38 * area.height);
        ws_cut_bottom(&area, 0.4 * em);
    }
    draw_bars(canvas, area, &ramp);
    ws_draw_launch_grid(canvas, grid, &ramp);
}

static void draw_placement(ws_canvas *canvas, ws_rect area)
{
    ws_range_heading(canvas, &area);
    (canvas->frame->choice == WS_BALANCE ? draw_balance : draw_ctas)(canvas, area);
}

const ws_view ws_view_placement = {
    .name = "placement",
    .title = N_("Placement"),
    .draw = draw_placement,
    .narrow_height = 46,
    .wide_height = 30,
    .brief_height = 15,
    .choice_title = N_("Show"),
    .choices = ws_placement_choices,
    .need = WS_NEEDS_CTAS,
};
