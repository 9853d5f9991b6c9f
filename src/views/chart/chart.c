#include "run/csv.h"
#include "views/chart/parts.h"

#define MARGIN_EMS 0.3
#define AXIS_EMS 4.2 /* about what the axis of values takes */

enum { PLOT_EMS = 15, LEAST_PLOT_EMS = 7, MOST_SERIES = 40 };

void ws_chart_free(ws_chart *chart)
{
    if (!chart)
        return;
    g_free(chart->baseline);
    g_free(chart->place_label);
    g_free(chart->value_label);
    g_free(chart->place_key);
    g_free(chart->series_key);
    g_free(chart->value_key);
    g_ptr_array_unref(chart->places);
    g_ptr_array_unref(chart->series);
    g_free(chart->values);
    g_free(chart);
}

double ws_chart_y(const ws_chart_plot *plot, double value)
{
    return ws_bottom(plot->plot) -
           (value - plot->axis.from) / (plot->axis.to - plot->axis.from) * plot->plot.height;
}

ws_color ws_series_color(const ws_chart *chart, const ws_theme *theme, guint series)
{
    static const ws_color kinds[] = { WS_BLUE,   WS_ORANGE,   WS_GREEN, WS_VERMILION,
                                      WS_PURPLE, WS_SKY_BLUE, WS_YELLOW };
    /* In grey these have the shades and hatchings that differ most. */
    static const ws_warp_state shades[WS_COUNT(kinds)] = {
        WS_STATE_MEMORY, WS_STATE_NOT_SELECTED, WS_STATE_ISSUE, WS_STATE_DEPENDENCY,
        WS_STATE_SHARED, WS_STATE_MEMORY_QUEUE, WS_STATE_FETCH,
    };

    if (!chart->is_line && theme->grey && chart->series->len <= WS_COUNT(kinds))
        return ws_state_color(shades[series]);
    if (!chart->is_line)
        return chart->series->len <= WS_COUNT(kinds)
                   ? kinds[series]
                   : ws_viridis((double)series / (chart->series->len - 1));
    if (chart->has_mean && series + 1 == chart->series->len)
        return theme->text;
    /* A thin line shows neither yellow nor hatching; its marker tells it apart. */
    return theme->grey ? theme->rule : kinds[series % (WS_COUNT(kinds) - 1)];
}

ws_number ws_format_chart_value(const ws_chart *chart, double value)
{
    static const ws_magnitude units[] = { { 1e9, "G" }, { 1e6, "M" }, { 1e3, "k" }, { 1, "" } };
    const ws_magnitude *unit = units;

    if (chart->baseline)
        return ws_format_fixed(value, value < 10 ? 2 : 1);
    while (unit->size > 1 && value < unit->size)
        unit++;
    return ws_number_of("%s%s", ws_format_real(value / unit->size).text, unit->name);
}

void ws_offer_chart_value(ws_chart_plot *plot, ws_rect rect, guint series, guint place)
{
    const ws_chart *chart = plot->chart;
    const ws_chart_value *value = ws_chart_at(chart, series, place);
    ws_canvas *canvas = plot->canvas;

    if (!ws_hovered(canvas, rect))
        return;
    plot->hovered = value->point;
    *canvas->probe->hit.text = '\0';
    ws_say(canvas, "%s", (char *)chart->series->pdata[series]);
    ws_say(canvas, "%s: %s", chart->place_key, (char *)chart->places->pdata[place]);
    ws_say(canvas, "%s: %s", chart->value_label,
           isnan(value->value) ? _("no result")
                               : ws_format_fixed(value->value, value->value < 1000 ? 3 : 0).text);
}

static void draw_legend(ws_canvas *canvas, const ws_chart *chart, ws_rect *area)
{
    g_autofree ws_legend_item *items = g_new0(ws_legend_item, chart->series->len + 1);
    g_autofree char *baseline =
        chart->baseline ? g_strdup_printf(_("baseline: %s"), chart->baseline) : NULL;
    guint count = 0;

    for (; count < chart->series->len; count++)
        items[count] = (ws_legend_item){ .label = chart->series->pdata[count],
                                         .color = ws_series_color(chart, canvas->theme, count),
                                         .draw_key = chart->is_line ? ws_draw_line_key : NULL,
                                         .context = chart };
    if (baseline)
        items[count++] = (ws_legend_item){ .label = baseline, .dashed = true };
    ws_legend(canvas, area, items, count);
}

static double foot_of(ws_canvas *canvas, const ws_chart *chart, double width)
{
    return (chart->is_line ? ws_lines_foot : ws_bars_foot)(canvas, chart, width) +
           (*chart->place_label ? canvas->line : 0);
}

/* Bars start at 0, since their lengths are compared. Lines take the room that there is. */
static ws_axis fit_axis(const ws_chart *chart, double head_share)
{
    double low = chart->baseline ? 1 : INFINITY, high = chart->baseline ? 1 : 0;

    for (size_t i = 0; i < (size_t)chart->series->len * chart->places->len; i++) {
        low = fmin(low, chart->values[i].value);
        high = fmax(high, chart->values[i].value);
    }
    if (!(high > 0))
        return (ws_axis){ 0, 1, chart->value_label, WS_TICKS_DECIMAL };

    double gap = fmax(0.06 * (high - low), 0.01 * high);
    if (!chart->is_line)
        return (ws_axis){ 0, high / (1 - head_share), chart->value_label, WS_TICKS_DECIMAL };
    return (ws_axis){ low < high / 3 ? fmin(0, low - gap / 2) : low - gap, high + gap,
                      chart->value_label, WS_TICKS_DECIMAL };
}

static void draw_plot(ws_chart_plot *plot, ws_rect area)
{
    ws_canvas *canvas = plot->canvas;
    const ws_chart *chart = plot->chart;
    double width = area.width - AXIS_EMS * canvas->em;

    draw_legend(canvas, chart, &area);
    ws_cut_top(&area, 0.2 * canvas->em);
    ws_cut_right(&area, canvas->hairline);

    ws_rect foot = ws_cut_bottom(&area, foot_of(canvas, chart, width));
    if (area.height < canvas->em)
        return;

    double head = chart->is_line ? 0 : ws_bars_head(canvas, chart, width);
    plot->axis = fit_axis(chart, fmin(head / area.height, 0.5));
    ws_axis_of_values(canvas, &area, plot->axis);
    plot->plot = area;
    plot->laid_out_width = width;
    (chart->is_line ? ws_draw_lines : ws_draw_bars)(plot);
    if (chart->baseline) {
        cairo_move_to(canvas->cr, area.x, ws_chart_y(plot, 1));
        cairo_rel_line_to(canvas->cr, area.width, 0);
        ws_stroke_dashed(canvas);
    }
    ws_plot_frame(canvas, area);
    ws_text(canvas, (ws_rect){ area.x, ws_bottom(foot) - canvas->line, area.width, canvas->line },
            WS_STYLE(.align = WS_CENTER), plot->is_logarithmic ? _("%s, log scale") : "%s",
            chart->place_label);
}

static double margin_of(const ws_frame *frame)
{
    return (frame->theme->paper ? MARGIN_EMS : 3 * MARGIN_EMS) * frame->font_size;
}

static uint32_t render(const ws_chart *chart, cairo_t *cr, const ws_frame *frame, ws_probe *probe)
{
    g_auto(ws_canvas) canvas = ws_canvas_begin(cr, frame, frame->font_size);
    ws_chart_plot plot = { &canvas, chart, .hovered = WS_NO_POINT };
    ws_rect area = { 0, 0, frame->width, frame->height };
    const char *obstacle = ws_chart_obstacle(chart, frame);

    canvas.probe = probe;
    ws_fill(&canvas, area, frame->theme->ground);
    if (obstacle)
        ws_text(&canvas, area, WS_STYLE(.align = WS_CENTER, .dim = true), "%s", obstacle);
    else
        draw_plot(&plot, ws_inset(area, margin_of(frame)));
    return plot.hovered;
}

void ws_chart_draw(const ws_chart *chart, cairo_t *cr, const ws_frame *frame)
{
    render(chart, cr, frame, NULL);
}

uint32_t ws_chart_probe(const ws_chart *chart, const ws_frame *frame, double x, double y,
                        ws_hit *hit)
{
    cairo_t *cr = ws_cairo_nowhere();
    ws_probe probe = { .x = x, .y = y };
    uint32_t point = render(chart, cr, frame, &probe);

    cairo_destroy(cr);
    *hit = probe.hit;
    return point;
}

static double width_at(const ws_chart *chart, double ems_of_bar)
{
    double places = chart->places->len;

    return chart->is_line ? 0
                          : AXIS_EMS + places * fmax(1.1, (chart->series->len + 1) * ems_of_bar);
}

double ws_chart_width(const ws_chart *chart)
{
    return width_at(chart, 0.9);
}

const char *ws_chart_obstacle(const ws_chart *chart, const ws_frame *frame)
{
    if (chart->series->len > MOST_SERIES)
        return _("there are too many bars or lines to tell apart");
    return width_at(chart, 0.15) * frame->font_size > frame->width
               ? _("there are too many bars for this width")
               : NULL;
}

double ws_chart_height(const ws_chart *chart, const ws_frame *frame, bool least)
{
    const double tall = 1e6, em = frame->font_size;
    ws_rect area = { 0, 0, frame->width - 2 * margin_of(frame), tall };
    cairo_t *cr = ws_cairo_nowhere();
    ws_canvas canvas = ws_canvas_begin(cr, frame, em);

    canvas.probe = &(ws_probe){ .x = -1 };
    draw_legend(&canvas, chart, &area);

    double height = tall - area.height + 2 * margin_of(frame) +
                    foot_of(&canvas, chart, area.width - AXIS_EMS * em) +
                    (least ? LEAST_PLOT_EMS : PLOT_EMS) * em;
    ws_canvas_end(&canvas);
    cairo_destroy(cr);
    return ceil(height);
}

static void append_row(GString *text, const char *place, const char *series)
{
    ws_append_csv_text(text, place);
    ws_append_csv_text(g_string_append_c(text, ','), series);
    g_string_append_c(text, ',');
}

void ws_append_chart_numbers(const ws_chart *chart, GString *text)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    append_row(text, chart->place_key, chart->series_key);
    ws_append_csv_text(text, chart->value_key);
    for (guint place = 0; place < chart->places->len; place++) {
        for (guint series = 0; series < chart->series->len; series++) {
            double value = ws_chart_at(chart, series, place)->value;

            append_row(g_string_append_c(text, '\n'), chart->places->pdata[place],
                       chart->series->pdata[series]);
            if (!isnan(value))
                g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.12g", value));
        }
    }
    g_string_append_c(text, '\n');
}
