/* A line for each series, with a marker at each place. */
#include "core/base/real_text.h"
#include "views/chart/parts.h"

#define TICK_EMS 0.3

double ws_lines_foot(ws_canvas *canvas, G_GNUC_UNUSED const ws_chart *chart,
                     G_GNUC_UNUSED double width)
{
    return TICK_EMS * canvas->em + canvas->line;
}

static double unevenness(const double *at, guint count, double (*scale)(double))
{
    double least = INFINITY, most = 0;

    for (guint i = 1; i < count; i++) {
        least = fmin(least, scale(at[i]) - scale(at[i - 1]));
        most = fmax(most, scale(at[i]) - scale(at[i - 1]));
    }
    return most / least;
}

/* From 0 to 1. Numbers lie on a linear scale or, if that spreads them far more evenly, on a
 * logarithmic one; names lie evenly. */
static double *spread_places(const ws_chart *chart, bool *is_logarithmic)
{
    guint count = chart->places->len;
    double *at = g_new0(double, count);
    bool are_numbers = true;

    for (guint i = 0; i < count; i++)
        are_numbers &= ws_real_parse(chart->places->pdata[i], &at[i]);
    *is_logarithmic = are_numbers && count > 2 && at[0] > 0 &&
                      3 * unevenness(at, count, log) < unevenness(at, count, fabs);
    for (guint i = 0; i < count; i++)
        at[i] = !are_numbers ? i : *is_logarithmic ? log(at[i]) : at[i];

    double first = at[0], last = at[count - 1];
    for (guint i = 0; i < count; i++)
        at[i] = last > first ? (at[i] - first) / (last - first) : 0.5;
    return at;
}

static void draw_marker(ws_canvas *canvas, double x, double y, guint series, ws_color color)
{
    static const struct {
        int corners;
        double turn, size;
    } shapes[] = {
        { 20, 0, 1 }, { 4, 0.5, 1.25 }, { 3, 0, 1.35 }, { 4, 0, 1.25 }, { 3, 0.5, 1.35 }
    };
    size_t shape = series % WS_COUNT(shapes);
    double radius = 0.27 * canvas->em * shapes[shape].size;

    for (int i = 0; i < shapes[shape].corners; i++) {
        double angle = 2 * G_PI * (i + shapes[shape].turn) / shapes[shape].corners;

        cairo_line_to(canvas->cr, x + radius * sin(angle), y - radius * cos(angle));
    }
    cairo_close_path(canvas->cr);
    ws_set_color(canvas, series / WS_COUNT(shapes) % 2 ? canvas->theme->ground : color, 1);
    cairo_fill_preserve(canvas->cr);
    ws_set_color(canvas, color, 1);
    cairo_set_line_width(canvas->cr, canvas->em / 12);
    cairo_stroke(canvas->cr);
}

static void stroke_series(ws_canvas *canvas, const ws_chart *chart, guint series)
{
    bool is_mean = chart->has_mean && series + 1 == chart->series->len;

    ws_set_color(canvas, ws_series_color(chart, canvas->theme, series), 1);
    cairo_set_line_width(canvas->cr, canvas->em * (is_mean ? 0.24 : 0.13));
    cairo_set_line_join(canvas->cr, CAIRO_LINE_JOIN_ROUND);
    cairo_stroke(canvas->cr);
}

void ws_draw_line_key(ws_canvas *canvas, ws_rect box, const void *chart, size_t series)
{
    double y = box.y + box.height / 2;

    cairo_move_to(canvas->cr, box.x, y);
    cairo_rel_line_to(canvas->cr, box.width, 0);
    stroke_series(canvas, chart, series);
    draw_marker(canvas, box.x + box.width / 2, y, series,
                ws_series_color(chart, canvas->theme, series));
}

/* A missing value leaves a gap. */
static void draw_series(ws_chart_plot *plot, const double *xs, guint series)
{
    ws_canvas *canvas = plot->canvas;
    const ws_chart *chart = plot->chart;
    double reach = 0.5 * canvas->em;

    for (guint place = 0; place < chart->places->len; place++) {
        double y = ws_chart_y(plot, ws_chart_at(chart, series, place)->value);

        if (isnan(y))
            cairo_new_sub_path(canvas->cr);
        else
            cairo_line_to(canvas->cr, xs[place], y);
    }
    stroke_series(canvas, chart, series);
    for (guint place = 0; place < chart->places->len; place++) {
        double y = ws_chart_y(plot, ws_chart_at(chart, series, place)->value);

        if (isnan(y))
            continue;
        draw_marker(canvas, xs[place], y, series, ws_series_color(chart, canvas->theme, series));
        ws_offer_chart_value(plot, (ws_rect){ xs[place] - reach, y - reach, 2 * reach, 2 * reach },
                             series, place);
    }
}

/* Each has its tick, and its name if the one before leaves room. */
static void draw_places(ws_chart_plot *plot, const double *xs)
{
    ws_canvas *canvas = plot->canvas;
    double tick = TICK_EMS * canvas->em, bottom = ws_bottom(plot->plot), taken = -INFINITY;

    for (guint place = 0; place < plot->chart->places->len; place++) {
        const char *name = plot->chart->places->pdata[place];
        double width = ws_text_width(canvas, name);
        ws_rect box = { xs[place] - width / 2, bottom + tick, width, canvas->line };

        ws_fill(canvas,
                (ws_rect){ xs[place] - canvas->hairline / 2, bottom, canvas->hairline, tick },
                canvas->theme->rule);
        if (box.x < taken)
            continue;
        ws_text(canvas, box, WS_STYLE(.align = WS_CENTER, .dim = true), "%s", name);
        taken = ws_right(box) + 0.5 * canvas->em;
    }
}

void ws_draw_lines(ws_chart_plot *plot)
{
    const ws_chart *chart = plot->chart;
    guint count = chart->places->len;
    g_autofree double *xs = spread_places(chart, &plot->is_logarithmic);
    double ends = fmax(ws_text_width(plot->canvas, chart->places->pdata[0]),
                       ws_text_width(plot->canvas, chart->places->pdata[count - 1]));
    double inset = CLAMP(ends / 2, plot->canvas->em, plot->plot.width / 4);

    for (guint i = 0; i < count; i++)
        xs[i] = plot->plot.x + inset + xs[i] * (plot->plot.width - 2 * inset);
    draw_places(plot, xs);
    for (guint series = 0; series < chart->series->len; series++)
        draw_series(plot, xs, series);
}
