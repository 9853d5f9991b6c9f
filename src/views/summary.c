/* Where to start: key figures, findings, the share of each peak and the roofline. */
#include "views/summary.h"

#include "run/baseline.h"
#include "run/changes.h"
#include "run/metrics.h"
#include "views/legend.h"

/* In ems. Beyond these a picture would only get emptier. */
enum { WIDEST = 100, TALLEST_ROOFLINE = 30 };

void ws_section_heading(ws_canvas *canvas, ws_rect *area, const char *title, const char *note)
{
    ws_rect line = ws_cut_top(area, canvas->line);

    ws_cut_left(&line, ws_text(canvas, line, WS_STYLE(.bold = true), "%s", title) + canvas->em);
    if (note && ws_text_width(canvas, note) <= line.width)
        ws_text(canvas, line, WS_STYLE(.align = WS_RIGHT, .dim = true), "%s", note);
    ws_cut_top(area, 0.1 * canvas->em);
    ws_fill(canvas, ws_cut_top(area, canvas->hairline), canvas->theme->well);
    ws_cut_top(area, 0.4 * canvas->em);
}

/* A canvas for the same subject, with larger text. */
static ws_canvas enlarged(const ws_canvas *canvas, double factor)
{
    ws_canvas large = ws_canvas_begin(canvas->cr, canvas->frame, factor * canvas->em);

    large.recording = canvas->recording;
    large.gpu = canvas->gpu;
    large.timeline = canvas->timeline;
    large.launch = canvas->launch;
    large.range = canvas->range;
    large.brief = canvas->brief;
    large.probe = canvas->probe;
    return large;
}

typedef struct {
    ws_metric metric;
    const char *label;
} key_figure;

static const key_figure key_figures[] = {
    { WS_METRIC_TIME_US, N_("Time") },
    { WS_METRIC_IPC, N_("IPC") },
    { WS_METRIC_ACHIEVED_OCCUPANCY, N_("Occupancy") },
    { WS_METRIC_THEORETICAL_OCCUPANCY, N_("Its limit") },
    { WS_METRIC_LANE_EFFICIENCY, N_("Active lanes") },
    { WS_METRIC_L1_HIT_RATE, N_("L1 hits") },
    { WS_METRIC_L2_HIT_RATE, N_("L2 hits") },
    { WS_METRIC_DRAM_GB_PER_S, N_("DRAM GB/s") },
};

static bool is_share(ws_metric metric)
{
    return g_str_equal(ws_metric_table[metric].unit, "share");
}

static bool is_defined(ws_metric metric, const ws_stats *stats)
{
    return (metric != WS_METRIC_L1_HIT_RATE || stats->l1_load_sectors) &&
           (metric != WS_METRIC_L2_HIT_RATE || stats->l2_read_sectors);
}

static ws_number format_metric(ws_metric metric, const ws_gpu *gpu,
                               const ws_recorded_launch *launch)
{
    double value = ws_metric_value(metric, gpu, launch);

    if (!is_defined(metric, &launch->stats))
        return ws_number_of("–");
    if (metric == WS_METRIC_TIME_US)
        return ws_format_time(gpu, launch->stats.cycles);
    return is_share(metric) ? ws_format_percent(value) : ws_format_real(value);
}

static ws_number metric_change(const ws_canvas *canvas, ws_metric metric, ws_earlier earlier)
{
    double now = ws_metric_value(metric, canvas->gpu, canvas->launch);
    double before = ws_metric_value(metric, &earlier.recording->gpu, earlier.launch);

    if (!is_defined(metric, &canvas->launch->stats) || !is_defined(metric, &earlier.launch->stats))
        return (ws_number){ 0 };
    return (is_share(metric) ? ws_format_share_change : ws_format_change)(now, before);
}

static void draw_key_figure(ws_canvas *canvas, ws_canvas *large, ws_rect box,
                            const key_figure *figure, ws_earlier earlier)
{
    ws_metric metric = figure->metric;
    const ws_style centred = { .align = WS_CENTER }, dim = { .align = WS_CENTER, .dim = true };

    if (ws_hovered(canvas, box)) {
        ws_say(canvas, "%s", _(ws_metric_table[metric].help));
        ws_say(canvas, "%s: %s", ws_metric_table[metric].key,
               ws_format_fixed(ws_metric_value(metric, canvas->gpu, canvas->launch), 4).text);
        if (earlier.launch)
            ws_say(canvas, _("Baseline: %s"),
                   format_metric(metric, &earlier.recording->gpu, earlier.launch).text);
    }
    ws_text(canvas, ws_cut_top(&box, canvas->line), dim, "%s", _(figure->label));
    ws_text(large, ws_cut_top(&box, 1.15 * large->em), WS_STYLE(.align = WS_CENTER, .bold = true),
            "%s", format_metric(metric, canvas->gpu, canvas->launch).text);
    if (earlier.launch)
        ws_text(canvas, ws_cut_top(&box, canvas->line), centred, "%s",
                metric_change(canvas, metric, earlier).text);
}

static void draw_key_figures(ws_canvas *canvas, ws_rect *area, ws_earlier earlier)
{
    double em = canvas->em;
    g_auto(ws_canvas) large = enlarged(canvas, canvas->wide ? 1.35 : 1.15);
    uint32_t columns = canvas->wide ? WS_COUNT(key_figures) : 4;
    uint32_t rows = ws_div_up(WS_COUNT(key_figures), columns);
    double height = canvas->line * (earlier.launch ? 2 : 1) + 1.15 * large.em + 0.3 * em;
    ws_rect panel = ws_cut_top(area, rows * height + 0.4 * em);

    ws_fill(canvas, panel, canvas->theme->panel);
    ws_cut_top(&panel, 0.25 * em);
    panel.height = rows * height;
    for (uint32_t i = 0; i < WS_COUNT(key_figures); i++)
        draw_key_figure(canvas, &large,
                        ws_column_of(ws_row_of(panel, i / columns, rows), i % columns, columns),
                        &key_figures[i], earlier);
    ws_cut_top(area, 0.9 * em);
}

static double state_share(const ws_recorded_launch *launch, ws_warp_state state)
{
    return (double)launch->stats.state_cycles[state] / ws_max(launch->stats.warp_cycles, 1);
}

static void draw_state_bar(ws_canvas *canvas, ws_rect bar, const ws_recorded_launch *launch)
{
    double width = bar.width;

    ws_fill(canvas, bar, canvas->theme->well);
    for (ws_warp_state state = 0; state < WS_STATE_COUNT; state++) {
        ws_rect piece = ws_cut_left(&bar, width * state_share(launch, state));

        ws_fill(canvas, piece, ws_state_color(state));
        if (ws_hovered(canvas, piece))
            ws_say(canvas, _("%s: %s warp cycles"), _(ws_state_labels[state]),
                   ws_format_count(launch->stats.state_cycles[state]).text);
    }
}

/* The legend lists the states that have a hundredth of the time. */
static void draw_warp_time(ws_canvas *canvas, ws_rect *area, ws_earlier earlier)
{
    double em = canvas->em;
    ws_legend_item items[WS_STATE_COUNT];
    ws_number labels[WS_STATE_COUNT];
    size_t count = 0;

    ws_section_heading(canvas, area, _("How warps spend their time"),
                       earlier.launch ? _("the baseline is below") : NULL);
    draw_state_bar(canvas, ws_cut_top(area, 1.2 * em), canvas->launch);
    ws_cut_top(area, 0.2 * em);
    if (earlier.launch)
        draw_state_bar(canvas, ws_cut_top(area, 0.5 * em), earlier.launch);
    ws_cut_top(area, 0.3 * em);
    for (ws_warp_state state = 0; state < WS_STATE_COUNT; state++) {
        double now = state_share(canvas->launch, state);
        double before = earlier.launch ? state_share(earlier.launch, state) : 0;

        if (fmax(now, before) < 0.01)
            continue;
        labels[count] =
            ws_number_of("%s %s", _(ws_state_labels[state]), ws_format_percent(now).text);
        if (earlier.launch)
            labels[count] = ws_number_of("%s (%s)", labels[count].text,
                                         ws_format_share_change(now, before).text);
        items[count] = (ws_legend_item){ labels[count].text, .color = ws_state_color(state) };
        count++;
    }
    ws_legend(canvas, area, items, count);
}

/* Lends the top `height` of `area` to a part, and takes off what that used and a gap. */
static void draw_within(ws_canvas *canvas, ws_rect *area, double height, ws_earlier earlier,
                        void (*draw)(ws_canvas *, ws_rect *, ws_earlier))
{
    ws_rect room = *area;

    room.height = CLAMP(height, 0, area->height);
    draw(canvas, &room, earlier);
    ws_cut_top(area, room.y - area->y + 0.9 * canvas->em);
}

static void draw_words(ws_canvas *canvas, ws_rect *area, double height, ws_earlier earlier)
{
    const ws_plugin_list *plugins = &canvas->gpu->plugins;
    double end = area->y + height, em = canvas->em;
    double for_plugins =
        plugins->count ? fmin(0.6 * height,
                              3.5 * em + (plugins->count + plugins->counter_count) * canvas->line)
                       : 0;

    height -= for_plugins;
    if (earlier.launch)
        height -= fmin(0.42 * height, 18 * em);
    draw_within(canvas, area, height, earlier, ws_draw_findings);
    if (plugins->count)
        draw_within(canvas, area, for_plugins, earlier, ws_draw_plugins);
    if (earlier.launch)
        draw_within(canvas, area, end - area->y, earlier, ws_draw_changes);
}

static void draw_charts(ws_canvas *canvas, ws_rect area, ws_earlier earlier)
{
    double em = canvas->em;

    draw_within(canvas, &area, area.height - fmax(14 * em, 0.55 * area.height), earlier,
                ws_draw_peaks);
    area.height = fmin(area.height, TALLEST_ROOFLINE * em);
    ws_draw_roofline(canvas, area, earlier);
}

static ws_earlier earlier_of(const ws_canvas *canvas)
{
    const ws_recording *baseline = canvas->frame->baseline;
    const ws_recorded_launch *launch =
        baseline && !baseline->functional
            ? ws_baseline_launch(baseline, canvas->recording, canvas->launch)
            : NULL;

    return launch && !launch->untimed ? (ws_earlier){ baseline, launch } : (ws_earlier){ 0 };
}

static void lay_out(ws_canvas *canvas, ws_rect area)
{
    double em = canvas->em;
    ws_earlier earlier = earlier_of(canvas);
    const char *unmatched = _("Not in the baseline");

    ws_cut_left(&area, fmax(0, area.width - WIDEST * em) / 2);
    area.width = fmin(area.width, WIDEST * em);
    if (!ws_launch_heading(canvas, &area))
        return;
    if (canvas->frame->baseline && !earlier.launch &&
        ws_text_width(canvas, unmatched) < canvas->spare.width)
        ws_text(canvas, canvas->spare, WS_STYLE(.align = WS_RIGHT), "%s", unmatched);
    draw_key_figures(canvas, &area, earlier);
    if (canvas->brief) {
        draw_within(canvas, &area, area.height, earlier, ws_draw_findings);
    } else if (canvas->wide) {
        ws_rect charts = ws_cut_right(&area, fmax(25 * em, 0.4 * area.width));

        ws_cut_right(&area, fmin(0.05 * area.width, 3 * em));
        draw_words(canvas, &area, area.height, earlier);
        if (area.height > (earlier.launch ? 10 : 8) * em)
            draw_warp_time(canvas, &area, earlier);
        draw_charts(canvas, charts, earlier);
    } else {
        draw_words(canvas, &area, area.height - 25 * em, earlier);
        draw_charts(canvas, area, earlier);
    }
}

/* This view is mostly for reading, so on a large screen its text grows a little. */
static void draw(ws_canvas *canvas, ws_rect area)
{
    double spare = fmin(area.width / WIDEST, area.height / 56) / canvas->em;
    g_auto(ws_canvas) page = enlarged(canvas, canvas->theme->paper ? 1 : CLAMP(spare, 1, 1.25));

    lay_out(&page, area);
}

const ws_view ws_view_summary = {
    .name = "summary",
    .title = N_("Summary"),
    .draw = draw,
    .narrow_height = 64,
    .wide_height = 39,
    .brief_height = 17.5,
    .heeds_baseline = true,
};
