#include "cli/figure_options.h"

#include "core/base/nearest.h"
#include "core/base/real_text.h"

#define DIGITS "0123456789"
#define MOST_CYCLES ((uint64_t)1 << 53)

enum { MOST_FONT_PT = 72, LEAST_DPI = 20, MOST_DPI = 4800, MOST_MM = 1000 };

static const char *const option_names[] = {
#define X(name, option, ...) option,
    WS_FIGURE_OPTIONS(X)
#undef X
};

static bool read_whole(const char *text, uint64_t least, uint64_t greatest, uint64_t *number)
{
    return g_ascii_string_to_unsigned(text, 10, least, greatest, number, NULL);
}

static bool parse_launch(ws_figure_options *options, const char *value, ws_error *error)
{
    uint64_t number = 0;

    options->kernel = NULL;
    if (!strchr(DIGITS "+-.", *value))
        options->kernel = strcmp(value, "all") == 0 ? NULL : value;
    else if (!read_whole(value, 1, UINT32_MAX, &number))
        return ws_fail(error, WS_NOWHERE,
                       _("--launch needs a number from 1, a kernel's name or 'all', not '%s'"),
                       value);
    options->launch = number;
    return true;
}

static bool parse_cycles(ws_figure_options *options, const char *value, ws_error *error)
{
    g_auto(GStrv) ends = g_strsplit(strcmp(value, "all") == 0 ? ":" : value, ":", -1);
    uint64_t start = 0, end = 0;

    if (g_strv_length(ends) != 2 || (*ends[0] && !read_whole(ends[0], 0, MOST_CYCLES, &start)) ||
        (*ends[1] && !read_whole(ends[1], 0, MOST_CYCLES, &end)))
        return ws_fail(error, WS_NOWHERE,
                       _("--cycles needs FROM:TO in plain digits, such as 4000:5200 or 4000:, not "
                         "'%s'"),
                       value);
    if (*ends[1] && end <= start)
        return ws_fail(error, WS_NOWHERE, _("--cycles must end after it begins, unlike '%s'"),
                       value);
    options->start = (double)start;
    options->end = (double)end;
    return true;
}

static bool parse_number(const char *option, const char *value, uint64_t least, uint64_t greatest,
                         uint64_t *number, ws_error *error)
{
    return read_whole(value, least, greatest, number) ||
           ws_fail(error, WS_NOWHERE, _("%s needs a whole number from %u, not '%s'"), option,
                   (unsigned)least, value);
}

static bool parse_cursor(ws_figure_options *options, const char *value, ws_error *error)
{
    uint64_t cycle = 0;

    options->has_cursor = parse_number("--cursor", value, 0, MOST_CYCLES, &cycle, error);
    options->cursor = (double)cycle;
    return options->has_cursor;
}

static bool parse_sm(ws_figure_options *options, const char *value, ws_error *error)
{
    uint64_t sm = 0;

    options->has_sm = parse_number("--sm", value, 0, UINT32_MAX, &sm, error);
    options->sm = (uint32_t)sm;
    return options->has_sm;
}

static bool parse_ptx_line(ws_figure_options *options, const char *value, ws_error *error)
{
    uint64_t line = 0;
    bool ok = parse_number("--ptx-line", value, 1, UINT32_MAX, &line, error);

    options->ptx_line = (uint32_t)line;
    return ok;
}

/* `*unit` is its length in mm. A length without one keeps what it was. */
static bool read_length(char *text, double *unit, double *mm)
{
    static const struct {
        const char *name;
        double mm;
    } units[] = {
        { "mm", 1 },
        { "cm", 10 },
        { "in", WS_MM_PER_INCH },
        { "pt", WS_MM_PER_INCH / WS_POINTS_PER_INCH },
    };

    g_strstrip(text);
    for (size_t i = 0; i < WS_COUNT(units); i++) {
        if (g_str_has_suffix(text, units[i].name)) {
            text[strlen(text) - strlen(units[i].name)] = '\0';
            *unit = units[i].mm;
            break;
        }
    }
    if (!ws_real_parse(g_strchomp(text), mm))
        return false;
    *mm *= *unit;
    return *mm > 0;
}

static bool parse_size(ws_figure_options *options, const char *value, ws_error *error)
{
    g_autofree char *lower = g_ascii_strdown(value, -1);
    g_auto(GStrv) sides = g_strsplit(lower, "x", 2);
    double unit = 0;

    options->height_mm = 0;
    options->width_mm = strcmp(lower, "column") == 0 ? WS_COLUMN_MM
                        : strcmp(lower, "page") == 0 ? WS_PAGE_MM
                                                     : 0;
    if (options->width_mm > 0)
        return true;
    if (!sides[0] || (sides[1] && !read_length(sides[1], &unit, &options->height_mm)) ||
        !read_length(sides[0], &unit, &options->width_mm))
        return ws_fail(error, WS_NOWHERE,
                       _("--size needs a width, or a width and a height, in mm, cm, in or pt, such "
                         "as 85mm or 3.3inx2in, not '%s'"),
                       value);
    if (MAX(options->width_mm, options->height_mm) > MOST_MM)
        return ws_fail(error, WS_NOWHERE, _("--size may be %d mm along a side at most, not '%s'"),
                       MOST_MM, value);
    return true;
}

static bool parse_font_size(ws_figure_options *options, const char *value, ws_error *error)
{
    g_autofree char *digits = g_strndup(value, strlen(value) - 2 * g_str_has_suffix(value, "pt"));

    return (ws_real_parse(digits, &options->font_pt) && options->font_pt >= WS_LEAST_FONT_PT &&
            options->font_pt <= MOST_FONT_PT) ||
           ws_fail(error, WS_NOWHERE, _("--font-size needs points from %d to %d, not '%s'"),
                   WS_LEAST_FONT_PT, MOST_FONT_PT, value);
}

static bool parse_dpi(ws_figure_options *options, const char *value, ws_error *error)
{
    return (ws_real_parse(value, &options->dpi) && options->dpi >= LEAST_DPI &&
            options->dpi <= MOST_DPI) ||
           ws_fail(error, WS_NOWHERE, _("--dpi needs a number from %d to %d, not '%s'"), LEAST_DPI,
                   MOST_DPI, value);
}

static bool parse_greyscale(ws_figure_options *options, G_GNUC_UNUSED const char *value,
                            G_GNUC_UNUSED ws_error *error)
{
    options->greyscale = true;
    return true;
}

static bool parse_compare(ws_figure_options *options, const char *value, ws_error *error)
{
    ws_nearest nearest = { .typed = value };

    options->has_comparison = true;
    for (options->comparison = 0; options->comparison < WS_COMPARISON_COUNT;
         options->comparison++) {
        if (strcmp(value, ws_comparison_terms[options->comparison].key) == 0)
            return true;
        ws_nearest_offer(&nearest, ws_comparison_terms[options->comparison].key);
    }
    ws_fail(error, WS_NOWHERE, _("--compare needs side-by-side, difference or none, not '%s'"),
            value);
    return ws_nearest_suggest(&nearest, error);
}

static bool parse_metric(ws_figure_options *options, const char *value,
                         G_GNUC_UNUSED ws_error *error)
{
    options->metric = strcmp(value, "speed_up") == 0 ? NULL : value;
    return true;
}

void ws_figure_request_clear(ws_figure_request *figure)
{
    for (int i = 0; i < WS_FIGURE_OPTION_COUNT; i++)
        g_free(figure->given[i]);
    g_free(figure->view);
    g_free(figure->path);
    *figure = (ws_figure_request){ 0 };
}

bool ws_figure_request_set(ws_figure_request *figure, ws_figure_option option, const char *value,
                           ws_error *error)
{
    static bool (*const parsers[])(ws_figure_options *, const char *, ws_error *) = {
#define X(name, ...) parse_##name,
        WS_FIGURE_OPTIONS(X)
#undef X
    };

    g_free(figure->given[option]);
    figure->given[option] = g_strdup(value);
    return parsers[option](&figure->options, figure->given[option], error);
}

bool ws_figure_request_check(const ws_figure_request *figure, bool has_baseline, ws_error *error)
{
    g_autofree char *lower = g_ascii_strdown(figure->path, -1);

    if (figure->view)
        return ws_figure_plan(&(ws_figure){ 0 }, figure->view, figure->path, &figure->options,
                              has_baseline, error);
    return g_str_has_suffix(lower, ".json") || ws_fail(error, (ws_loc){ .file = figure->path },
                                                       _("the name of a trace must end in .json"));
}

void ws_figure_request_spell(const ws_figure_request *figure, const char *path, GStrvBuilder *words)
{
    g_autofree char *pair = figure->view ? g_strconcat(figure->view, "=", path, NULL) : NULL;

    for (int i = 0; i < WS_FIGURE_OPTION_COUNT; i++) {
        if (figure->given[i])
            g_strv_builder_add_many(words, option_names[i],
                                    *figure->given[i] ? figure->given[i] : NULL, NULL);
    }
    g_strv_builder_add_many(words, pair ? "--figure" : "--trace", pair ? pair : path, NULL);
}

/* Of the next setting of the same option, or UINT32_MAX. */
static uint32_t next_position(const ws_figure_setting *setting, const ws_figure_setting *end)
{
    for (const ws_figure_setting *next = setting + 1; next < end; next++)
        if (next->option == setting->option)
            return next->position;
    return UINT32_MAX;
}

bool ws_apply_figure_settings(const ws_figure_setting *settings, uint32_t setting_count,
                              ws_figure_request *figures, uint32_t figure_count, ws_error *error)
{
    uint32_t times[WS_FIGURE_OPTION_COUNT] = { 0 };

    for (uint32_t i = 0; i < setting_count; i++)
        times[settings[i].option]++;
    for (uint32_t i = 0; i < setting_count; i++) {
        const ws_figure_setting *setting = &settings[i];
        const char *name = option_names[setting->option];
        uint32_t first = times[setting->option] > 1 ? setting->position : 0;
        uint32_t end = MIN(next_position(setting, settings + setting_count), figure_count);

        if (!figure_count)
            return ws_fail(error, WS_NOWHERE, _("%s shapes a figure, but there is no --figure"),
                           name);
        if (first >= end)
            return ws_fail(error, WS_NOWHERE,
                           _("no figure follows '%s%s%s'; an option that is repeated holds for the "
                             "figures after it"),
                           name, *setting->value ? " " : "", setting->value);
        for (uint32_t j = first; j < end; j++)
            if (!ws_figure_request_set(&figures[j], setting->option, setting->value, error))
                return false;
    }
    return true;
}
