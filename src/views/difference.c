#include "views/difference.h"

#include "views/compare.h"
#include "views/memory.h"
#include "views/occupancy.h"
#include "views/pairing.h"
#include "views/time_plot.h"

enum { STEPS_A_SIDE = 16 };

typedef struct {
    ws_canvas *canvas;
    ws_timeline timeline; /* the baseline's, up to the end of its part */
    ws_span range;        /* on that, as long as the canvas's */
    double names_width;   /* left of the plots */
} subtraction;

/* A heat map of the change in some counters. */
typedef struct {
    ws_counters run, baseline;
    double factor[WS_STATE_COUNT][2]; /* for each named row: of the run's rate and the baseline's */
    const char *names[WS_STATE_COUNT]; /* of the rows; a null leaves one out */
    const char *numbered;              /* or else what the rows are numbers of */
    const char *label;
} change_map;

/* Blue for less and red for more, which every kind of colour blindness tells apart. Without colour
 * less is lighter and more is darker. */
static ws_color change_color(const ws_theme *theme, double share)
{
    static const ws_color light[] = { 0x053061, 0x4393c3, 0xf7f7f7, 0xd6604d, 0x67001f };
    static const ws_color dark[] = { 0xb5dcf5, 0x2f7fb8, 0x303030, 0xc4553c, 0xffc9a8 };
    static const ws_color grey[] = { 0xfffffe, 0xd8d8d7, 0xb0b0af, 0x585857, 0x010100 };
    const ws_color *stops = theme->grey ? grey : theme->dark ? dark : light;
    double place = 2 + 2 * round(CLAMP(share, -1, 1) * STEPS_A_SIDE) / STEPS_A_SIDE;
    int below = MIN((int)place, 3);

    return ws_color_mix(stops[below], stops[below + 1], place - below);
}

static void draw_scale(ws_canvas *canvas, ws_rect line, const char *label, double greatest)
{
    double em = canvas->em;
    ws_number less = ws_number_of("−%s", ws_format_fixed(greatest, greatest < 2).text);
    ws_number more = ws_number_of("+%s", ws_format_fixed(greatest, greatest < 2).text);
    ws_style aside = { .align = WS_RIGHT, .dim = true };

    ws_cut_right(&line, ws_text(canvas, line, aside, "%s", more.text) + 0.3 * em);
    ws_rect box = ws_cut_right(&line, (canvas->wide ? 10 : 4.5) * em);
    ws_raster bar = ws_raster_begin(canvas, ws_row_of(box, 1, 3), 0);

    for (uint32_t x = 0; x < bar.width; x++)
        ws_raster_fill(&bar, (ws_pixel_run){ x, x + 1 }, (ws_pixel_run){ 0, bar.height },
                       change_color(canvas->theme, 2 * (x + 0.5) / bar.width - 1));
    ws_raster_end(canvas, &bar);
    ws_plot_frame(canvas, bar.rect);
    ws_cut_right(&line, 0.3 * em);
    ws_cut_right(&line, ws_text(canvas, line, aside, "%s", less.text) + 0.7 * em);
    ws_text(canvas, line, WS_PLAIN, "%s", label);
}

typedef struct {
    ws_series run, baseline;
    const change_map *map;
    uint32_t rows;
    uint32_t named[WS_STATE_COUNT]; /* the counter of each row */
} changes;

static void changes_clear(changes *changes)
{
    ws_series_clear(&changes->run);
    ws_series_clear(&changes->baseline);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(changes, changes_clear)

static changes changes_of(const subtraction *both, const change_map *map, uint32_t columns)
{
    const ws_canvas *canvas = both->canvas;
    changes found = {
        .run = ws_series_of(canvas->timeline, &map->run, canvas->range, columns, map->run.count),
        .baseline = ws_series_of(&both->timeline, &map->baseline, both->range, columns,
                                 map->baseline.count),
        .map = map,
        .rows = map->numbered ? MAX(map->run.count, map->baseline.count) : 0,
    };

    for (uint32_t i = 0; !map->numbered && i < map->run.count; i++)
        if (map->names[i])
            found.named[found.rows++] = i;
    return found;
}

/* A run that has ended, or lacks the unit, counts as 0. */
static double value_at(const changes *changes, bool of_baseline, uint32_t column, uint32_t row)
{
    const ws_series *series = of_baseline ? &changes->baseline : &changes->run;

    if (changes->map->numbered)
        return row < series->rows ? ws_series_column(series, column)[row] : 0;
    row = changes->named[row];
    return ws_series_column(series, column)[row] * changes->map->factor[row][of_baseline];
}

static double change_at(const changes *changes, uint32_t column, uint32_t row)
{
    return value_at(changes, false, column, row) - value_at(changes, true, column, row);
}

static void paint_changes(ws_canvas *canvas, ws_rect plot, ws_rect key, const changes *changes)
{
    ws_raster raster = ws_raster_begin(canvas, plot, change_color(canvas->theme, 0));
    uint32_t columns = MIN(changes->run.columns, raster.width);
    ws_color colors[2 * STEPS_A_SIDE + 1];
    double greatest = 0;

    for (int step = -STEPS_A_SIDE; step <= STEPS_A_SIDE; step++)
        colors[STEPS_A_SIDE + step] = change_color(canvas->theme, (double)step / STEPS_A_SIDE);
    for (uint32_t x = 0; x < columns; x++)
        for (uint32_t row = 0; row < changes->rows; row++)
            greatest = MAX(greatest, fabs(change_at(changes, x, row)));
    greatest = greatest < 3 ? fmax(1, ceil(greatest)) : ws_round_ceiling(greatest, WS_TICKS_WHOLE);
    for (uint32_t row = 0; row < changes->rows; row++) {
        ws_pixel_run rows =
            ws_raster_run((double)row / changes->rows, (row + 1.0) / changes->rows, raster.height);

        for (uint32_t x = 0; x < columns; x++) {
            long step = lround(change_at(changes, x, row) / greatest * STEPS_A_SIDE);

            if (step)
                ws_raster_fill(&raster, (ws_pixel_run){ x, x + 1 }, rows,
                               colors[STEPS_A_SIDE + step]);
        }
    }
    ws_raster_end(canvas, &raster);
    draw_scale(canvas, key, changes->map->label, greatest);
}

static void say_change(ws_canvas *canvas, ws_rect plot, const changes *changes)
{
    const change_map *map = changes->map;
    uint32_t column = ws_hovered_column(canvas, plot, changes->run.columns);
    uint32_t row = ws_hovered_row(canvas, plot, changes->rows);
    double change = change_at(changes, column, row);

    if (map->numbered)
        ws_say(canvas, "%s %u", map->numbered, row);
    else
        ws_say(canvas, "%s", map->names[changes->named[row]]);
    ws_say(canvas, "%s: %s%s", map->label, change < 0 ? "−" : "+",
           ws_format_real(fabs(change)).text);
    ws_say(canvas, _("%s in this run, %s in the baseline"),
           ws_format_real(value_at(changes, false, column, row)).text,
           ws_format_real(value_at(changes, true, column, row)).text);
}

static void draw_map(const subtraction *both, ws_rect area, const change_map *map)
{
    ws_canvas *canvas = both->canvas;
    ws_rect key = ws_cut_top(&area, 1.35 * canvas->line), plot = ws_snap_rect(canvas, area);
    ws_rect names = { plot.x - both->names_width, plot.y, both->names_width - 0.4 * canvas->em,
                      plot.height };
    g_auto(changes) found = changes_of(both, map, ws_pixels(canvas, plot.width));

    key.height = canvas->line;
    key.x -= both->names_width;
    key.width += both->names_width;
    if (!canvas->probe)
        paint_changes(canvas, plot, key, &found);
    for (uint32_t row = 0; !map->numbered && row < found.rows; row++)
        ws_text(canvas, ws_row_of(names, row, found.rows), WS_STYLE(.align = WS_RIGHT), "%s",
                map->names[found.named[row]]);
    if (map->numbered)
        ws_axis_left(canvas, plot, ws_axis_of_rows(found.rows, map->numbered));
    ws_time_plot_finish(canvas, plot, map->numbered);
    if (found.rows && ws_hovered(canvas, plot))
        say_change(canvas, plot, &found);
}

static void draw_term(ws_canvas *canvas, ws_rect *area, const char *name,
                      const ws_recording *recording, const ws_recording *other)
{
    g_autofree char *facts = ws_describe_run(recording, other);
    ws_rect line = ws_cut_top(area, canvas->line);

    ws_fill(canvas, line, canvas->theme->well);
    ws_cut_left(&line, 0.3 * canvas->em);
    ws_text(canvas, line, WS_STYLE(.bold = true), "%s%s%s", name, *facts ? ": " : "", facts);
}

/* Draws the titles. If there is nothing to subtract it says why, and returns false. */
static bool begin(subtraction *both, ws_rect *area, const ws_view *view)
{
    ws_canvas *canvas = both->canvas;
    const ws_recording *baseline = canvas->frame->baseline;
    ws_pairing pair = ws_pair(view, canvas->recording, canvas->frame);

    draw_term(canvas, area, _("This run"), canvas->recording, baseline);
    draw_term(canvas, area, _("minus baseline"), baseline, canvas->recording);
    ws_cut_top(area, 0.3 * canvas->em);
    ws_range_heading(canvas, area);
    if (pair.obstacle) {
        ws_text(canvas, *area, WS_STYLE(.align = WS_CENTER, .dim = true), "%s", pair.obstacle);
        return false;
    }
    both->timeline = ws_timeline_of(baseline);
    both->range = ws_view_subject(view, &both->timeline, &pair.baseline).range;
    both->timeline.length = fmin(both->timeline.length, both->range.end);
    both->range.end = both->range.start + ws_span_length(canvas->range);
    return true;
}

/* A map with named rows, above one with numbered rows. */
static void draw_maps(subtraction *both, ws_rect area, const change_map maps[2])
{
    ws_canvas *canvas = both->canvas;
    double axis = ws_axis_left_width(canvas, maps[1].run.count), named = 0;

    both->names_width = axis;
    for (uint32_t i = 0; i < maps[0].run.count; i++) {
        if (maps[0].names[i]) {
            double width = ws_text_width(canvas, maps[0].names[i]) + 0.5 * canvas->em;

            both->names_width = fmax(both->names_width, width);
            named++;
        }
    }
    ws_cut_left(&area, both->names_width - axis);
    ws_time_column(canvas, &area, maps[1].run.count);
    double height =
        fmax(1.1 * canvas->em * named, fmin(2.5 * canvas->em * named, 0.35 * area.height));

    draw_map(both, ws_cut_top(&area, 1.35 * canvas->line + height), &maps[0]);
    ws_cut_top(&area, 0.4 * canvas->em);
    draw_map(both, area, &maps[1]);
    ws_timeline_clear(&both->timeline);
}

static void draw_occupancy(ws_canvas *canvas, ws_rect area)
{
    subtraction both = { .canvas = canvas };

    if (!begin(&both, &area, &ws_view_occupancy))
        return;
    g_auto(ws_series) now = ws_series_mean(canvas->timeline, &ws_state_counters, canvas->range);
    g_auto(ws_series) before = ws_series_mean(&both.timeline, &ws_state_counters, both.range);
    change_map maps[] = {
        { ws_state_counters, ws_state_counters, .label = _("Change in warps per SM") },
        { ws_resident_counters(canvas->gpu), ws_resident_counters(&both.timeline.recording->gpu),
          .numbered = _("SM"), .label = _("Change in resident warps") },
    };

    for (int state = 0; state < WS_STATE_COUNT; state++) {
        maps[0].factor[state][0] = maps[0].factor[state][1] = 1;
        if (now.rates[state] > 0 || before.rates[state] > 0)
            maps[0].names[state] = _(ws_state_labels[state]);
    }
    draw_maps(&both, area, maps);
}

static void draw_memory(ws_canvas *canvas, ws_rect area)
{
    subtraction both = { .canvas = canvas };

    if (!begin(&both, &area, &ws_view_memory))
        return;
    const ws_gpu *gpu = canvas->gpu, *before = &both.timeline.recording->gpu;
    ws_memory_level mapped =
        ws_mapped_level(canvas->timeline, canvas->range, canvas->frame->choice);
    g_autofree char *label =
        g_strdup_printf(_("Change in %s load (%% of peak)"), ws_level_name(mapped));
    change_map maps[] = {
        /* xgettext:no-c-format */
        { ws_level_counters, ws_level_counters, .label = _("Change (% of the baseline's peak)") },
        { ws_channel_counters(gpu, mapped), ws_channel_counters(before, mapped),
          .numbered = _("Channel"), .label = label },
    };

    for (int level = 0; level < WS_MEMORY_LEVELS; level++) {
        maps[0].names[level] = ws_level_name(level);
        maps[0].factor[level][1] = 100 / ws_level_peak(before, level);
        maps[0].factor[level][0] = maps[0].factor[level][1] * gpu->clock_mhz / before->clock_mhz;
    }
    draw_maps(&both, area, maps);
}

const ws_view *ws_difference_of(const ws_view *view)
{
    static const ws_view occupancy = { .draw = draw_occupancy,
                                       .narrow_height = 44,
                                       .wide_height = 38 };
    static const ws_view memory = { .draw = draw_memory, .narrow_height = 34, .wide_height = 30 };

    if (view == &ws_view_occupancy)
        return &occupancy;
    if (view == &ws_view_memory)
        return &memory;
    return view->heeds_baseline ? view : NULL;
}
