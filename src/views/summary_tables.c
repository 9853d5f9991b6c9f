/* The summary's bars of the peaks, and its tables of what changed since the baseline and of what
 * plugins counted. */
#include "run/changes.h"
#include "run/findings/peaks.h"
#include "views/summary.h"

/* In ems. */
#define LEAST_ROW 1.2
#define MOST_ROW 1.6

/* Marks the `count` busiest, and gives the greatest share among the others. */
static double choose_busiest(const double shares[WS_PEAK_COUNT], uint32_t count,
                             bool shown[WS_PEAK_COUNT])
{
    double rest = 0;

    for (ws_peak peak = 0; peak < WS_PEAK_COUNT; peak++) {
        uint32_t ahead = 0;

        for (ws_peak other = 0; other < WS_PEAK_COUNT; other++)
            ahead +=
                shares[other] > shares[peak] || (shares[other] == shares[peak] && other > peak);
        shown[peak] = ahead < count;
        rest = shown[peak] ? rest : fmax(rest, shares[peak]);
    }
    return rest;
}

static void draw_peak(ws_canvas *canvas, ws_rect row, ws_peak peak, double label_width,
                      ws_earlier earlier)
{
    double em = canvas->em, share = ws_peak_share(peak, canvas->gpu, canvas->launch);
    double before =
        earlier.launch ? ws_peak_share(peak, &earlier.recording->gpu, earlier.launch) : 0;

    if (ws_hovered(canvas, row)) {
        ws_say(canvas, _("The launch keeps %s busy %s%% of the time,"), _(ws_peak_table[peak].noun),
               ws_format_fixed(100 * share, 1).text);
        ws_say(canvas, _("over the %s cycles after its fixed cost."),
               ws_format_count(ws_working_cycles(canvas->gpu, canvas->launch)).text);
        if (earlier.launch)
            ws_say(canvas, _("Baseline: %s%%"), ws_format_fixed(100 * before, 1).text);
    }
    ws_text(canvas, ws_cut_left(&row, label_width), WS_PLAIN, "%s", _(ws_peak_table[peak].label));
    if (earlier.launch)
        ws_text(canvas, ws_cut_right(&row, 4.6 * em), WS_STYLE(.align = WS_RIGHT, .dim = true),
                "%s", ws_format_share_change(share, before).text);
    ws_text(canvas, ws_cut_right(&row, 3.3 * em),
            WS_STYLE(.align = WS_RIGHT, .dim = share < WS_NEAR_PEAK), "%s",
            ws_format_percent(share).text);

    ws_rect track = { row.x, row.y + row.height / 2 - 0.3 * em, row.width, 0.6 * em }, bar = track;

    bar.width = share > 0 ? fmax(share * track.width, canvas->hairline) : 0;
    ws_fill(canvas, track, canvas->theme->well);
    ws_fill(canvas, bar,
            canvas->theme->grey    ? canvas->theme->dim_text
            : share < WS_NEAR_PEAK ? WS_SKY_BLUE
                                   : WS_ORANGE);
    if (earlier.launch)
        ws_fill(canvas,
                (ws_rect){ track.x + before * (track.width - canvas->hairline), track.y - 0.15 * em,
                           canvas->hairline, 0.9 * em },
                canvas->theme->text);
}

void ws_draw_peaks(ws_canvas *canvas, ws_rect *area, ws_earlier earlier)
{
    double em = canvas->em, shares[WS_PEAK_COUNT], label_width = 0;
    bool copies =
        canvas->launch->stats.bulk_copies || (earlier.launch && earlier.launch->stats.bulk_copies);
    uint32_t listed = WS_PEAK_COUNT - !copies;
    uint32_t rows = (uint32_t)CLAMP((area->height - 2 * em) / (LEAST_ROW * em), 1, listed);
    bool shown[WS_PEAK_COUNT];

    for (ws_peak peak = 0; peak < WS_PEAK_COUNT; peak++) {
        shares[peak] = ws_peak_share(peak, canvas->gpu, canvas->launch);
        label_width = fmax(label_width, ws_text_width(canvas, _(ws_peak_table[peak].label)));
    }
    if (!copies)
        shares[WS_PEAK_COPY] = -1;

    double rest = choose_busiest(shares, rows, shown);
    g_autofree char *note = rest > 0 ? g_strdup_printf(_("the rest ≤ %.0f%%"), ceil(100 * rest))
                                     : g_strdup(_("the rest are idle"));

    ws_section_heading(canvas, area, _("Share of each peak"), rows < listed ? note : NULL);

    double height = CLAMP(area->height / rows, LEAST_ROW * em, MOST_ROW * em);

    for (ws_peak peak = 0; peak < WS_PEAK_COUNT; peak++)
        if (shown[peak])
            draw_peak(canvas, ws_cut_top(area, height), peak, label_width + 0.8 * em, earlier);
}

static void draw_settings(ws_canvas *canvas, ws_rect *area, const GPtrArray *settings, guint room)
{
    guint shown = settings->len > room ? room - 1 : settings->len;

    for (guint i = 0; i < shown; i++)
        ws_text(canvas, ws_cut_top(area, canvas->line), WS_PLAIN, "%s",
                (const char *)settings->pdata[i]);
    if (shown == settings->len)
        return;

    ws_rect line = ws_cut_top(area, canvas->line);
    guint rest = settings->len - shown;

    ws_text(canvas, line, WS_STYLE(.dim = true),
            shown ? _("%u more settings differ") : _("%u settings differ"), rest);
    for (guint i = shown; ws_hovered(canvas, line) && i < settings->len; i++)
        ws_say(canvas, "%s", (const char *)settings->pdata[i]);
}

/* 48.2k */
static ws_number abbreviated(uint64_t count)
{
    ws_magnitude unit = ws_byte_unit((double)count);

    if (unit.size == 1)
        return ws_format_count(count);
    return ws_number_of("%s%c", ws_format_real(count / unit.size).text, unit.name[0]);
}

static void draw_counter(ws_canvas *canvas, ws_rect row, const ws_counter_change *change)
{
    double em = canvas->em;
    const ws_style right = { .align = WS_RIGHT }, dim = { .align = WS_RIGHT, .dim = true };

    if (ws_hovered(canvas, row)) {
        ws_say(canvas, "%s: %s", change->stat->key, _(change->stat->help));
        ws_say(canvas, "%s → %s %s", ws_format_count(change->before).text,
               ws_format_count(change->now).text, change->stat->unit);
    }
    ws_text(canvas, ws_cut_right(&row, 5.2 * em), right, "%s",
            ws_format_change(change->now, change->before).text);
    ws_text(canvas, ws_cut_right(&row, 4 * em), right, "%s", abbreviated(change->now).text);
    ws_text(canvas, ws_cut_right(&row, 4.6 * em), dim, "%s →", abbreviated(change->before).text);
    ws_text(canvas, row, WS_PLAIN, "%s", change->stat->key);
}

void ws_draw_changes(ws_canvas *canvas, ws_rect *area, ws_earlier earlier)
{
    enum { MOST_COUNTERS = 8 };
    ws_counter_change changes[WS_STAT_COUNT];
    size_t count = ws_changed_counters(&canvas->launch->stats, &earlier.launch->stats, changes);
    g_autoptr(GPtrArray) settings = ws_changed_settings(canvas->recording, earlier.recording);

    if (area->height < 2 * canvas->em + canvas->line)
        return;
    ws_section_heading(canvas, area, _("Changes from the baseline"),
                       settings->len ? NULL : _("same GPU"));
    draw_settings(canvas, area, settings, (guint)fmax(1, area->height / canvas->line / 2));
    if (!count && area->height >= canvas->line)
        ws_text(canvas, ws_cut_top(area, canvas->line), WS_STYLE(.dim = true), "%s",
                _("No counter changed by more than 5%."));
    for (size_t i = 0; i < ws_min(count, MOST_COUNTERS) && area->height >= canvas->line; i++) {
        ws_rect row = ws_cut_top(area, canvas->line);

        if (i % 2 == 0)
            ws_fill(canvas, row, canvas->theme->panel);
        draw_counter(canvas, row, &changes[i]);
    }
}

static void draw_plugin_counter(ws_canvas *canvas, ws_rect row, const ws_stat_info *counter,
                                ws_earlier earlier)
{
    uint64_t now = ws_stat_value(&canvas->launch->stats, counter);

    for (size_t i = WS_STAT_COUNT; earlier.launch && i < ws_gpu_stat_count(&earlier.recording->gpu);
         i++) {
        ws_stat_info same = ws_gpu_stat(&earlier.recording->gpu, i);

        if (g_str_equal(same.key, counter->key)) {
            draw_counter(
                canvas, row,
                &(ws_counter_change){ counter, ws_stat_value(&earlier.launch->stats, &same), now });
            return;
        }
    }
    if (ws_hovered(canvas, row))
        ws_say(canvas, "%s: %s", counter->key, counter->help);
    ws_text(canvas, ws_cut_right(&row, 13 * canvas->em), WS_STYLE(.align = WS_RIGHT), "%s %s",
            ws_format_count(now).text, counter->unit);
    ws_text(canvas, row, WS_PLAIN, "%s", counter->key);
}

void ws_draw_plugins(ws_canvas *canvas, ws_rect *area, ws_earlier earlier)
{
    const ws_gpu *gpu = canvas->gpu;

    if (area->height < 2 * canvas->em + canvas->line)
        return;
    ws_section_heading(canvas, area, _("Plugins"), NULL);
    for (uint32_t i = 0; i < gpu->plugins.count && area->height >= canvas->line; i++) {
        g_autofree char *title = ws_plugin_title(&gpu->plugins.items[i]);

        ws_text(canvas, ws_cut_top(area, canvas->line), WS_STYLE(.dim = true), "%s", title);
    }
    for (size_t i = WS_STAT_COUNT; i < ws_gpu_stat_count(gpu) && area->height >= canvas->line;
         i++) {
        ws_stat_info counter = ws_gpu_stat(gpu, i);
        ws_rect row = ws_cut_top(area, canvas->line);

        if ((i - WS_STAT_COUNT) % 2 == 0)
            ws_fill(canvas, row, canvas->theme->panel);
        draw_plugin_counter(canvas, row, &counter, earlier);
    }
}
