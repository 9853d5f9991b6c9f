/* What a figure is of, and the page that it takes. */
#include <math.h>

#include "core/base/nearest.h"
#include "views/figure.h"
#include "views/figure_file.h"

#define POINTS_PER_MM (WS_POINTS_PER_INCH / WS_MM_PER_INCH)

enum {
    VECTOR_RESOLUTION = 4, /* pixels to a point in heat maps; a power of two has short decimals */
    MOST_PIXELS = 12000,   /* along a side */
    NARROWEST_EMS = 26,    /* below WS_LEAST_WIDTH some labels are shortened */
};

static ws_loc place_of(const ws_figure *figure)
{
    return (ws_loc){ .file = figure->path };
}

static bool find_choice(ws_figure *figure, const char *name, ws_error *error)
{
    const ws_term *choices = figure->view->choices;
    g_autoptr(GString) known = g_string_new(NULL);
    ws_nearest nearest = { .typed = name };

    if (!choices)
        return ws_fail(error, place_of(figure), _("view '%s' takes nothing after ':'"),
                       figure->view->name);
    for (unsigned i = 0; choices[i].key; i++) {
        figure->frame.choice = i;
        if (strcmp(name, choices[i].key) == 0)
            return true;
        ws_nearest_offer(&nearest, choices[i].key);
        g_string_append_printf(known, "%s%s", i ? ", " : "", choices[i].key);
    }
    ws_fail(error, place_of(figure), _("view '%s' has no choice '%s' (it has %s)"),
            figure->view->name, name, known->str);
    return ws_nearest_suggest(&nearest, error);
}

static bool find_view(ws_figure *figure, const char *text, ws_error *error)
{
    const char *colon = strchr(text, ':');
    g_autofree char *name = g_strndup(text, strcspn(text, ":"));
    g_autoptr(GString) known = g_string_new(NULL);
    ws_nearest nearest = { .typed = name };

    for (size_t i = 0; i < WS_VIEW_COUNT; i++) {
        figure->view = ws_views[i];
        if (strcmp(name, ws_views[i]->name) == 0)
            return !colon || find_choice(figure, colon + 1, error);
        ws_nearest_offer(&nearest, ws_views[i]->name);
        g_string_append_printf(known, "%s%s", i ? ", " : "", ws_views[i]->name);
    }
    ws_fail(error, place_of(figure), _("there is no view '%s' (there are %s)"), name, known->str);
    return ws_nearest_suggest(&nearest, error);
}

static bool choose_comparison(ws_figure *figure, const ws_figure_options *options,
                              bool has_baseline, ws_error *error)
{
    if (!options->has_comparison) {
        figure->comparison = has_baseline ? ws_usual_comparison(figure->view) : WS_COMPARE_NONE;
        return true;
    }
    figure->comparison = options->comparison;
    if (figure->comparison != WS_COMPARE_NONE && !has_baseline)
        return ws_fail(error, place_of(figure), _("--compare needs --baseline"));
    if (figure->comparison == WS_COMPARE_DIFFERENCE && !ws_has_difference(figure->view))
        return ws_fail(error, place_of(figure),
                       _("view '%s' cannot be drawn as a difference; use --compare side-by-side"),
                       figure->view->name);
    return true;
}

static double or_default(double value, double otherwise)
{
    return value > 0 ? value : otherwise;
}

/* A column, or a page for two pictures or many bars; more if the text is large. */
static double usual_width(const ws_figure *figure, double em)
{
    bool is_wide_chart =
        figure->chart && ws_chart_width(figure->chart) * em > WS_COLUMN_MM * POINTS_PER_MM;

    if (figure->comparison == WS_COMPARE_SIDE_BY_SIDE || is_wide_chart)
        return ceil(fmax(WS_PAGE_MM * POINTS_PER_MM, (2 * WS_LEAST_WIDTH + 2) * em));
    return ceil(fmax(WS_COLUMN_MM * POINTS_PER_MM, WS_LEAST_WIDTH * em));
}

static double height_at(const ws_figure *figure, double width, bool least)
{
    ws_frame frame = figure->frame;
    double em = frame.font_size;

    frame.width = width;
    return figure->chart
               ? ws_chart_height(figure->chart, &frame, least)
               : em * ws_compare_height(figure->view, figure->comparison, width / em, least);
}

static const char *name_of(const ws_figure *figure)
{
    if (!figure->chart)
        return figure->view->name;
    return figure->chart->is_line ? "line" : "bars";
}

static bool check_room(const ws_figure *figure, ws_error *error)
{
    const ws_frame *frame = &figure->frame;
    double em = frame->font_size, width = fmax(frame->width, NARROWEST_EMS * em);
    double height = height_at(figure, width, true);

    if (em < WS_LEAST_FONT_PT)
        return ws_fail(error, place_of(figure), _("a figure's text must be %d pt or more"),
                       WS_LEAST_FONT_PT);
    if (frame->width < width || frame->height < height)
        return ws_fail(error, place_of(figure),
                       _("view '%s' does not fit that size at %g pt; it would fit %.0fx%.0fmm"),
                       name_of(figure), em, ceil(width / POINTS_PER_MM - 1e-6),
                       ceil(fmax(height, frame->height) / POINTS_PER_MM - 1e-6));
    if (fmax(frame->width, frame->height) * frame->resolution > MOST_PIXELS)
        return ws_fail(error, place_of(figure),
                       _("a figure may have %d pixels along a side at most; this one has %.0f at "
                         "%.0f dpi"),
                       MOST_PIXELS, fmax(frame->width, frame->height) * frame->resolution,
                       frame->resolution * WS_POINTS_PER_INCH);
    return true;
}

static void lay_out_page(ws_figure *figure, const ws_file_format *format,
                         const ws_figure_options *options)
{
    ws_frame *frame = &figure->frame;
    double em = or_default(options->font_pt, WS_LEAST_FONT_PT);

    frame->theme = options->greyscale ? &ws_theme_grey : &ws_theme_paper;
    frame->font = "DejaVu Sans,sans-serif";
    frame->font_size = em;
    frame->keeps_font = true;
    frame->resolution = format->has_pixels
                            ? or_default(options->dpi, WS_USUAL_DPI) / WS_POINTS_PER_INCH
                            : VECTOR_RESOLUTION;
    frame->width = or_default(options->width_mm * POINTS_PER_MM, usual_width(figure, em));
    frame->height = or_default(options->height_mm * POINTS_PER_MM,
                               round(height_at(figure, frame->width, false)));
}

static bool plan_page(ws_figure *figure, const ws_figure_options *options, ws_error *error)
{
    const ws_file_format *format = ws_file_format_of(figure->path);

    if (!format)
        return ws_fail(error, place_of(figure),
                       _("a figure's name must end in .pdf, .svg or .png, or for its numbers in "
                         ".csv"));
    lay_out_page(figure, format, options);
    if (!format->is_picture)
        return true;

    const char *obstacle = figure->chart ? ws_chart_obstacle(figure->chart, &figure->frame) : NULL;
    return obstacle ? ws_fail(error, place_of(figure), "%s", obstacle) : check_room(figure, error);
}

bool ws_figure_plan(ws_figure *figure, const char *view, const char *path,
                    const ws_figure_options *options, bool has_baseline, ws_error *error)
{
    *figure = (ws_figure){ .path = path };
    return find_view(figure, view, error) &&
           choose_comparison(figure, options, has_baseline, error) &&
           plan_page(figure, options, error);
}

bool ws_figure_plan_chart(ws_figure *figure, const ws_chart *chart, const char *path,
                          const ws_figure_options *options, ws_error *error)
{
    *figure = (ws_figure){ .path = path, .chart = chart, .comparison = WS_COMPARE_NONE };
    return plan_page(figure, options, error);
}

char *ws_figure_view_names(void)
{
    GString *names = g_string_new(NULL);

    for (size_t i = 0; i < WS_VIEW_COUNT; i++) {
        const ws_term *choices = ws_views[i]->choices;

        g_string_append_printf(names, "  %s", ws_views[i]->name);
        for (const ws_term *choice = choices; choice && choice->key; choice++)
            g_string_append_printf(names, "%s%s", choice == choices ? "[:" : "|", choice->key);
        g_string_append(names, choices ? "]\n" : "\n");
    }
    return g_string_free(names, false);
}
