/* A group of bars for each place, with their numbers where those fit. */
#include "views/chart/parts.h"

#define MOST_BAR_EMS 3.5
#define LONGEST_NAME_EMS 12

typedef struct {
    double bar; /* its width */
    double longest_name, longest_number;
    bool turns_names, turns_numbers, has_numbers;
} bar_layout;

static bar_layout lay_out(ws_canvas *canvas, const ws_chart *chart, double width)
{
    double group = width / chart->places->len, em = canvas->em, before = 0;
    bar_layout layout = { .bar = fmin(group / (chart->series->len + 0.8), MOST_BAR_EMS * em) };

    layout.has_numbers = layout.bar >= 0.9 * em;
    for (guint place = 0; place < chart->places->len; place++) {
        double name = ws_text_width(canvas, chart->places->pdata[place]);

        layout.longest_name = fmax(layout.longest_name, name);
        layout.turns_names |= (name + before) / 2 + 0.3 * em > group || name > group + 0.4 * em;
        before = name;
        for (guint series = 0; layout.has_numbers && series < chart->series->len; series++) {
            double value = ws_chart_at(chart, series, place)->value;

            if (!isnan(value))
                layout.longest_number =
                    fmax(layout.longest_number,
                         ws_text_width(canvas, ws_format_chart_value(chart, value).text));
        }
    }
    layout.turns_numbers =
        layout.longest_number + 0.2 * em > (chart->series->len > 1 ? layout.bar : group);
    layout.longest_name = fmin(layout.longest_name, LONGEST_NAME_EMS * em);
    return layout;
}

double ws_bars_foot(ws_canvas *canvas, const ws_chart *chart, double width)
{
    bar_layout layout = lay_out(canvas, chart, width);

    return 0.4 * canvas->em + (layout.turns_names ? layout.longest_name : canvas->line);
}

double ws_bars_head(ws_canvas *canvas, const ws_chart *chart, double width)
{
    bar_layout layout = lay_out(canvas, chart, width);

    return 0.7 * canvas->em + (layout.turns_numbers ? layout.longest_number : canvas->em);
}

/* A number that the baseline would strike through goes above that. */
static void draw_number(ws_chart_plot *plot, const bar_layout *layout, ws_rect bar, double value)
{
    ws_canvas *canvas = plot->canvas;
    double height = layout->turns_numbers ? layout->longest_number + 0.01 : canvas->em;
    double gap = 0.25 * canvas->em, bottom = bar.y - gap, one = ws_chart_y(plot, 1);
    ws_rect box = { bar.x + bar.width / 2 - 4 * canvas->em, 0, 8 * canvas->em, height };

    if (plot->chart->baseline && one < bar.y && one > bottom - height - gap)
        bottom = one - gap;
    box.y = bottom - height;
    ws_text(canvas, box,
            WS_STYLE(.align = layout->turns_numbers ? WS_LEFT : WS_CENTER, .dim = true,
                     .turned = layout->turns_numbers),
            "%s", ws_format_chart_value(plot->chart, value).text);
}

static void draw_bar(ws_chart_plot *plot, const bar_layout *layout, double x, guint series,
                     guint place)
{
    ws_canvas *canvas = plot->canvas;
    double value = ws_chart_at(plot->chart, series, place)->value, bottom = ws_bottom(plot->plot);
    double top = ws_chart_y(plot, isnan(value) ? 0 : value);
    ws_rect bar = { x, top, layout->bar, bottom - top };

    ws_offer_chart_value(plot, (ws_rect){ x, plot->plot.y, bar.width, plot->plot.height }, series,
                         place);
    if (isnan(value)) {
        ws_text(canvas,
                (ws_rect){ x + bar.width / 2 - canvas->em, bottom - canvas->line, 2 * canvas->em,
                           canvas->line },
                WS_STYLE(.align = WS_CENTER), "×");
        return;
    }
    ws_fill(canvas, bar, ws_series_color(plot->chart, canvas->theme, series));
    if (canvas->theme->grey)
        ws_outline(canvas, ws_inset(bar, canvas->hairline / 2), canvas->hairline,
                   canvas->theme->text);
    if (layout->has_numbers)
        draw_number(plot, layout, bar, value);
}

void ws_draw_bars(ws_chart_plot *plot)
{
    ws_canvas *canvas = plot->canvas;
    const ws_chart *chart = plot->chart;
    bar_layout layout = lay_out(canvas, chart, plot->laid_out_width);
    guint places = chart->places->len;

    layout.bar = fmin(layout.bar, plot->plot.width / places / (chart->series->len + 0.4));
    for (guint place = 0; place < places; place++) {
        ws_rect group = ws_column_of(plot->plot, place, places);
        double left = group.x + (group.width - layout.bar * chart->series->len) / 2;
        ws_rect name = { group.x - canvas->em, ws_bottom(group) + 0.4 * canvas->em,
                         group.width + 2 * canvas->em,
                         layout.turns_names ? layout.longest_name + 0.01 : canvas->line };

        if (chart->has_mean && place + 1 == places)
            ws_fill(canvas, (ws_rect){ group.x, group.y, canvas->hairline, group.height },
                    canvas->theme->rule);
        for (guint series = 0; series < chart->series->len; series++)
            draw_bar(plot, &layout, left + series * layout.bar, series, place);
        ws_text(canvas, name,
                WS_STYLE(.align = layout.turns_names ? WS_RIGHT : WS_CENTER,
                         .turned = layout.turns_names),
                "%s", (char *)chart->places->pdata[place]);
    }
}
