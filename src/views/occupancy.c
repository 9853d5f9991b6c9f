/* Is the GPU full, and of what? */
#include "views/occupancy.h"

#include "views/async_lanes.h"
#include "views/ctas.h"
#include "views/time_plot.h"

static uint32_t warp_limit(const ws_recorded_launch *launch)
{
    return launch->occupancy.ctas_per_sm * launch->occupancy.warps_per_cta;
}

static char *describe_limit(const ws_recorded_launch *launch)
{
    return g_strdup_printf(PLURAL_("%u warp, set by %s", "%u warps, set by %s", warp_limit(launch)),
                           warp_limit(launch), _(ws_limit_terms[launch->occupancy.limit].label));
}

static char *limit_label(const ws_canvas *canvas)
{
    ws_launches launches = ws_timeline_launches(canvas->timeline, canvas->range);
    const ws_recorded_launch *named = launches.count == 1 ? launches.items[0] : canvas->launch;
    g_autofree char *limit = describe_limit(named);

    for (uint32_t i = 0; i < launches.count; i++) {
        if (warp_limit(launches.items[i]) != warp_limit(named) ||
            launches.items[i]->occupancy.limit != named->occupancy.limit)
            return g_strdup_printf(_("limit (launch %s: %s)"),
                                   ws_format_count(named->number + 1).text, limit);
    }
    return g_strdup_printf(_("limit: %s"), limit);
}

static void draw_legend(ws_canvas *canvas, ws_rect *area)
{
    g_auto(ws_series) mean = ws_series_mean(canvas->timeline, &ws_state_counters, canvas->range);
    g_autofree char *limit = limit_label(canvas);
    ws_legend_item items[WS_STATE_COUNT + 1];
    size_t count = ws_state_legend_items(canvas, mean.rates, items);

    for (size_t i = 0; i < count; i++)
        items[i].exact *= mean.known[0] * canvas->gpu->sm_count;
    ws_count_legend_in(items, count, _("warp cycles"));
    items[count++] = (ws_legend_item){
        .label = limit,
        .dashed = true,
        .help = _("The most warps of this launch that fit an SM, and what runs out first"),
    };
    ws_legend(canvas, area, items, count);
}

static void draw_limits(ws_canvas *canvas, ws_rect plot)
{
    ws_launches launches = ws_timeline_launches(canvas->timeline, canvas->range);
    double x = plot.x;

    for (uint32_t i = 0; i < launches.count; i++) {
        const ws_recorded_launch *launch = launches.items[i];
        double end = ws_time_x(canvas, plot, ws_timeline_span(canvas->timeline, launch).end);
        double y = ws_bottom(plot) - plot.height * warp_limit(launch) / canvas->gpu->sm_max_warps;

        if (i + 1 < launches.count && (end - x < canvas->hairline ||
                                       (warp_limit(launches.items[i + 1]) == warp_limit(launch) &&
                                        !ws_timeline_overlaps(canvas->timeline, launch))))
            continue;
        y = ws_snap(canvas, y) + canvas->hairline / 2;
        cairo_move_to(canvas->cr, ws_snap(canvas, x), y);
        cairo_line_to(canvas->cr, ws_snap(canvas, end), y);
        x = ws_time_x(canvas, plot, canvas->timeline->starts[launch->number + 1]);
    }
    ws_stroke_dashed(canvas);
}

static void say_states(ws_canvas *canvas, ws_span span)
{
    g_auto(ws_series) mean = ws_series_mean(canvas->timeline, &ws_state_counters, span);
    g_autofree char *limit =
        describe_limit(ws_timeline_launch_at(canvas->timeline, canvas->probe->hit.time));
    double total = 0;

    for (int state = WS_STATE_COUNT - 1; state >= 0; state--) {
        total += mean.rates[state];
        if (mean.rates[state] >= 0.005)
            ws_say(canvas, _("%s: %s warps"), _(ws_state_labels[state]),
                   ws_format_real(mean.rates[state]).text);
    }
    ws_say(canvas, _("In all: %s warps per SM"), ws_format_real(total).text);
    ws_say(canvas, _("Limit: %s"), limit);
}

static void draw_states(ws_canvas *canvas, ws_rect plot)
{
    double warps = ws_scale_end(canvas, WS_SCALE_WARPS, canvas->gpu->sm_max_warps);
    const char *title = _("Warps per SM");
    ws_rect scale = plot;

    /* Headroom keeps a limit at the very top apart from the frame. */
    ws_cut_top(&scale, ws_snap(canvas, 0.5 * canvas->em));
    ws_plot_states(canvas, scale, warps);
    draw_limits(canvas, scale);
    ws_axis_left(canvas, scale, (ws_axis){ 0, warps, NULL, WS_TICKS_BINARY });
    ws_axis_left_label(canvas, plot, canvas->gpu->sm_count,
                       ws_text_width(canvas, title) < plot.height ? title : _("Warps"));
    if (ws_time_plot_finish(canvas, plot, canvas->brief))
        say_states(canvas, ws_hovered_span(canvas, plot));
}

static void read_resident(const ws_gpu *gpu, const ws_sample *sample, double *values)
{
    for (uint32_t sm = 0; sm < gpu->sm_count; sm++) {
        uint64_t cycles = 0;

        for (int state = 0; state < WS_STATE_COUNT; state++)
            cycles += sample->sms[sm].state_cycles[state];
        values[sm] = (double)cycles;
    }
}

static double mean_resident(const ws_gpu *gpu, const ws_stats *stats)
{
    return (double)stats->warp_cycles / gpu->sm_count;
}

ws_counters ws_resident_counters(const ws_gpu *gpu)
{
    return (ws_counters){
        .count = gpu->sm_count,
        .read = read_resident,
        .per_unit = true,
        .mean = mean_resident,
    };
}

static void draw_resident(ws_canvas *canvas, ws_rect area)
{
    const ws_gpu *gpu = canvas->gpu;
    const ws_counters resident = ws_resident_counters(gpu);
    ws_rect plot =
        ws_plot_heat(canvas, area, &resident,
                     (ws_axis){ 0, gpu->sm_max_warps, _("Resident warps"), WS_TICKS_BINARY });

    ws_sm_axis(canvas, plot);
    if (ws_time_plot_finish(canvas, plot, true)) {
        uint32_t sm = ws_hovered_row(canvas, plot, gpu->sm_count);
        g_auto(ws_series) mean =
            ws_series_mean(canvas->timeline, &resident, ws_hovered_span(canvas, plot));

        ws_say_sm(canvas, sm);
        ws_say(canvas, _("%s resident warps"), ws_format_real(mean.rates[sm]).text);
        ws_say_if_mean(canvas);
    }
    if (canvas->cta)
        ws_mark_span(canvas, ws_row_of(plot, canvas->cta->sm, gpu->sm_count),
                     ws_cta_span(canvas->timeline, canvas->launch, canvas->cta));
}

static void draw_occupancy(ws_canvas *canvas, ws_rect area)
{
    ws_range_heading(canvas, &area);
    draw_legend(canvas, &area);
    if (!canvas->brief)
        ws_cut_left(&area, fmax(0, ws_async_names_width(canvas) -
                                       ws_axis_left_width(canvas, canvas->gpu->sm_count)));
    ws_time_column(canvas, &area, canvas->gpu->sm_count);
    if (canvas->brief) {
        draw_states(canvas, area);
        return;
    }
    draw_states(canvas, ws_snap_rect(canvas, ws_cut_top(&area, 0.4 * area.height)));
    ws_cut_top(&area, canvas->em);
    ws_draw_async_lanes(canvas, &area, WS_ANY_SM);
    draw_resident(canvas, area);
}

const ws_view ws_view_occupancy = {
    .name = "occupancy",
    .title = N_("Occupancy"),
    .draw = draw_occupancy,
    .narrow_height = 40,
    .wide_height = 34,
    .brief_height = 17,
    .need = WS_NEEDS_SAMPLES,
};
