#include "views/async_lanes.h"

#include "views/time_plot.h"

static const struct {
    const char *name, *reading;
    ws_warp_state like; /* it has the colour of this state */
} lanes[] = {
    /* TRANSLATORS: a very short name for the copy engine, beside a plot. */
    [WS_ASYNC_COPY] = { N_("Copies"), N_("A bulk copy is under way %s of the time here"),
                        WS_STATE_MEMORY },
    [WS_ASYNC_TENSOR] = { N_("Tensor"), N_("The tensor cores work %s of the time here"),
                          WS_STATE_TENSOR },
};

static unsigned units_in_range(const ws_canvas *canvas)
{
    return ws_async_units_of_any(canvas->gpu,
                                 ws_timeline_launches(canvas->timeline, canvas->range));
}

double ws_async_names_width(ws_canvas *canvas)
{
    double width = 0;

    WS_EACH_BIT (unit, units_in_range(canvas))
        width = fmax(width, ws_text_width(canvas, _(lanes[unit].name)) + 0.5 * canvas->em);
    return width;
}

/* A thin lane needs more contrast on a dark ground than the rows of the warps do. */
static ws_color lane_color(const ws_theme *theme, ws_async_unit unit)
{
    return ws_color_mix(ws_state_color(lanes[unit].like), theme->text, theme->dark ? 0.25 : 0);
}

static void draw_means(ws_canvas *canvas, ws_rect line, uint32_t sm, unsigned units)
{
    g_auto(ws_series) mean = ws_async_series(canvas->timeline, sm, canvas->range, 1);
    g_autoptr(GString) text = g_string_new(NULL);

    WS_EACH_BIT (unit, units) {
        g_string_append(text, text->len ? " · " : "");
        /* TRANSLATORS: as in "tensor cores busy 85%". */
        g_string_append_printf(text, _("%s busy %s"), _(ws_async_unit_terms[unit].label),
                               ws_format_percent(mean.rates[unit]).text);
    }
    if (ws_text_width(canvas, text->str) <= line.width)
        ws_text(canvas, line, WS_STYLE(.dim = true), "%s", text->str);
}

static void say_lane(ws_canvas *canvas, ws_rect plot, uint32_t sm, ws_async_unit unit)
{
    g_auto(ws_series) mean =
        ws_async_series(canvas->timeline, sm, ws_hovered_cycles(canvas, plot), 1);

    if (sm == WS_ANY_SM)
        ws_say(canvas, "%s", _("The mean of all SMs"));
    ws_say(canvas, _(lanes[unit].reading), ws_format_percent(mean.rates[unit]).text);
}

void ws_draw_async_lanes(ws_canvas *canvas, ws_rect *area, uint32_t sm)
{
    unsigned units = units_in_range(canvas);
    double em = canvas->em, height = CLAMP(0.06 * area->height, 1.1 * em, 2.2 * em);
    double names = ws_async_names_width(canvas);
    g_auto(ws_series) series = { 0 };

    if (!units)
        return;
    if (area->height > 18 * em)
        draw_means(canvas, ws_cut_top(area, canvas->line), sm, units);
    if (!canvas->probe)
        series =
            ws_async_series(canvas->timeline, sm, canvas->range, ws_pixels(canvas, area->width));
    WS_EACH_BIT (unit, units) {
        ws_rect plot = ws_snap_rect(canvas, ws_cut_top(area, height));

        ws_fill(canvas, plot, canvas->theme->panel);
        if (!canvas->probe)
            ws_plot_area(canvas, plot, &series, unit, 1, lane_color(canvas->theme, unit));
        ws_text(canvas, (ws_rect){ plot.x - names, plot.y, names, plot.height }, WS_PLAIN, "%s",
                _(lanes[unit].name));
        if (ws_time_plot_finish(canvas, plot, false))
            say_lane(canvas, plot, sm, unit);
        ws_cut_top(area, 0.3 * em);
    }
    ws_cut_top(area, 0.3 * em);
}
