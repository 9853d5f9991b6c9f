#include "views/axis.h"

#define TICK_EMS 0.3

ws_axis ws_axis_of_columns(double count, const char *label)
{
    return (ws_axis){ -0.5, count - 0.5, label, WS_TICKS_WHOLE };
}

ws_axis ws_axis_of_rows(double count, const char *label)
{
    return (ws_axis){ count - 0.5, -0.5, label, WS_TICKS_WHOLE };
}

static double least_multiple(double value, const double *factors)
{
    double power = pow(10, floor(log10(value)));

    while (*factors < 10 && *factors * power < value * (1 - 1e-9))
        factors++;
    return *factors * power;
}

double ws_round_ceiling(double value, ws_ticks ticks)
{
    if (!(value > 0) || (value < 1 && ticks != WS_TICKS_DECIMAL))
        return 1;
    if (ticks == WS_TICKS_BINARY)
        return exp2(ceil(log2(value) - 1e-9));
    return least_multiple(value, (const double[]){ 1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10 });
}

static double step_of_at_least(ws_axis axis, double least)
{
    if (axis.ticks != WS_TICKS_DECIMAL && least <= 1)
        return 1;
    if (axis.ticks == WS_TICKS_BINARY)
        return exp2(ceil(log2(least)));
    return least_multiple(least, (const double[]){ 1, 2, 5, 10 });
}

static ws_number tick_text(ws_axis axis, double value, double step)
{
    static const ws_magnitude units[] = { { 1e9, "G" }, { 1e6, "M" }, { 1e3, "k" }, { 1, "" } };
    double greatest = fmax(axis.from, axis.to);
    const ws_magnitude *unit = units;

    if (value == 0)
        return ws_format_count(0);
    while (unit->size > 1 && (axis.ticks == WS_TICKS_BINARY || step < unit->size / 10 ||
                              greatest > 1e4 * fmin(step, unit->size) ||
                              greatest < (unit->size > 1e3 ? unit->size : 1e4)))
        unit++;
    int decimals = (int)fmax(0, ceil(-log10(step / unit->size) - 1e-9));
    ws_number number = ws_format_fixed(value / unit->size, decimals);
    g_strlcat(number.text, unit->name, sizeof number.text);
    return number;
}

typedef struct {
    double step;
    int64_t first, last; /* in steps */
} tick_run;

static tick_run ticks_apart(ws_axis axis, double length, double gap)
{
    double low = fmin(axis.from, axis.to), high = fmax(axis.from, axis.to);

    if (!(high > low) || length <= 0)
        return (tick_run){ 1, 0, -1 };
    double step = step_of_at_least(axis, (high - low) * gap / length);
    return (tick_run){ step, (int64_t)ceil(fmax(low, 0) / step - 1e-9),
                       (int64_t)floor(high / step + 1e-9) };
}

static double share_of(ws_axis axis, double value)
{
    return (value - axis.from) / (axis.to - axis.from);
}

double ws_axis_left_width(ws_canvas *canvas, double greatest)
{
    const char *widest = greatest < 1000 ? "000" : greatest < 1e6 ? "00,000" : "0,000,000";

    return canvas->line + ws_text_width(canvas, widest) + 0.8 * canvas->em;
}

double ws_axis_bottom_height(const ws_canvas *canvas)
{
    return TICK_EMS * canvas->em + 2 * canvas->line;
}

void ws_axis_left_label(ws_canvas *canvas, ws_rect plot, double greatest, const char *label)
{
    ws_rect box = { plot.x - ws_axis_left_width(canvas, greatest), plot.y - canvas->em / 2,
                    canvas->line, plot.height + canvas->em };

    ws_text(canvas, box, WS_STYLE(.align = WS_CENTER, .turned = true), "%s", label);
}

static void draw_vertical(ws_canvas *canvas, ws_rect plot, ws_axis axis, tick_run run, double room)
{
    double em = canvas->em;

    for (int64_t i = run.first; i <= run.last; i++) {
        double value = (double)i * run.step;
        double y = ws_bottom(plot) - share_of(axis, value) * plot.height;

        ws_fill(canvas,
                (ws_rect){ plot.x - TICK_EMS * em, y - canvas->hairline / 2, TICK_EMS * em,
                           canvas->hairline },
                canvas->theme->rule);
        ws_text(canvas, (ws_rect){ plot.x - 0.5 * em - room, y, room, 0 },
                WS_STYLE(.align = WS_RIGHT, .dim = true), "%s",
                tick_text(axis, value, run.step).text);
    }
}

void ws_axis_left(ws_canvas *canvas, ws_rect plot, ws_axis axis)
{
    double em = canvas->em, greatest = fmax(axis.from, axis.to);
    double room = ws_axis_left_width(canvas, greatest) - canvas->line - 0.5 * em;
    tick_run run = ticks_apart(axis, plot.height, CLAMP(plot.height / 6, 1.1 * em, 3 * em));

    /* A low plot can miss every round step, and still needs a number beside its zero. */
    if (run.last == 0 && axis.ticks == WS_TICKS_DECIMAL && plot.height > 1.8 * em) {
        double power = pow(10, floor(log10(greatest)));

        run = (tick_run){ floor(greatest / power) * power, 0, 1 };
        run.last = run.step / greatest * plot.height > 1.05 * em;
    }
    draw_vertical(canvas, plot, axis, run, room);
    if (axis.label)
        ws_axis_left_label(canvas, plot, greatest, axis.label);
}

void ws_axis_of_values(ws_canvas *canvas, ws_rect *plot, ws_axis axis)
{
    double em = canvas->em, room = 0;
    tick_run run = ticks_apart(axis, plot->height, CLAMP(plot->height / 9, 1.2 * em, 3 * em));

    for (int64_t i = run.first; i <= run.last; i++)
        room =
            fmax(room, ws_text_width(canvas, tick_text(axis, (double)i * run.step, run.step).text));
    ws_text(canvas, ws_cut_left(plot, canvas->line), WS_STYLE(.align = WS_CENTER, .turned = true),
            "%s", axis.label);
    ws_cut_left(plot, room + 0.7 * em);
    for (int64_t i = run.first; i <= run.last; i++) {
        double y = ws_bottom(*plot) - share_of(axis, (double)i * run.step) * plot->height;

        ws_fill(canvas,
                (ws_rect){ plot->x, y - canvas->hairline / 2, plot->width, canvas->hairline },
                canvas->theme->well);
    }
    draw_vertical(canvas, *plot, axis, run, room);
}

static tick_run horizontal_ticks(ws_canvas *canvas, ws_axis axis, double width)
{
    double em = canvas->em, gap = CLAMP(width / 10, 2 * em, 7 * em);

    for (;;) {
        tick_run run = ticks_apart(axis, width, gap);

        if (run.last <= run.first)
            return run;
        ws_number longest = tick_text(axis, (double)run.last * run.step, run.step);
        if (1.5 * ws_text_width(canvas, longest.text) + 0.5 * em <
            run.step / (axis.to - axis.from) * width)
            return run;
        gap *= 1.3;
    }
}

/* The numbers at the ends move inwards rather than leave the picture. */
static void draw_horizontal(ws_canvas *canvas, ws_rect plot, ws_axis axis, double tick_y,
                            double text_y)
{
    tick_run run = horizontal_ticks(canvas, axis, plot.width);
    double em = canvas->em;

    for (int64_t i = run.first; i <= run.last; i++) {
        double value = (double)i * run.step, x = plot.x + share_of(axis, value) * plot.width;
        ws_number number = tick_text(axis, value, run.step);
        double width = ws_text_width(canvas, number.text);
        double left = fmin(x - width / 2, ws_right(plot) + 0.1 * em - width);

        ws_fill(canvas,
                (ws_rect){ x - canvas->hairline / 2, tick_y, canvas->hairline, TICK_EMS * em },
                canvas->theme->rule);
        ws_text(canvas, (ws_rect){ fmax(left, plot.x - 0.35 * em), text_y, width, canvas->line },
                WS_STYLE(.align = WS_CENTER, .dim = true), "%s", number.text);
    }
}

void ws_axis_bottom(ws_canvas *canvas, ws_rect plot, ws_axis axis)
{
    double text_y = ws_bottom(plot) + TICK_EMS * canvas->em;

    draw_horizontal(canvas, plot, axis, ws_bottom(plot), text_y);
    if (axis.label)
        ws_text(canvas, (ws_rect){ plot.x, text_y + canvas->line, plot.width, canvas->line },
                WS_STYLE(.align = WS_CENTER), "%s", axis.label);
}

void ws_axis_top(ws_canvas *canvas, ws_rect plot, ws_axis axis)
{
    double tick_y = plot.y - TICK_EMS * canvas->em;

    draw_horizontal(canvas, plot, axis, tick_y, tick_y - 0.9 * canvas->line);
}

void ws_plot_frame(ws_canvas *canvas, ws_rect plot)
{
    ws_outline(canvas, plot, canvas->hairline, canvas->theme->rule);
}
