#include "views/hierarchy.h"

#include "views/levels.h"

static void read_stats(G_GNUC_UNUSED const ws_gpu *gpu, const ws_sample *sample, double *values)
{
    for (size_t i = 0; i < WS_STAT_COUNT; i++)
        values[i] = (double)ws_stat_value(&sample->stats, &ws_stat_table[i]);
}

ws_stats ws_stats_in_range(const ws_canvas *canvas)
{
    const ws_counters counters = {
        .count = WS_STAT_COUNT,
        .read = read_stats,
        .windowed = WS_STAT_COUNT - offsetof(ws_stats, l2_read_sectors) / sizeof(uint64_t),
    };
    g_auto(ws_series) mean = ws_series_mean(canvas->timeline, &counters, canvas->range);
    uint64_t counts[WS_STAT_COUNT];
    ws_stats stats = { 0 };

    for (size_t i = 0; i < WS_STAT_COUNT; i++)
        counts[i] = (uint64_t)round(mean.rates[i] * mean.known[0]);
    memcpy(&stats, counts, sizeof counts);
    return stats;
}

/* `format` takes the share of `hits` in `all`; it is left out if there were none at all. */
static void draw_box(ws_canvas *canvas, ws_rect box, ws_color color, const char *name,
                     const char *format, uint64_t hits, uint64_t all)
{
    g_autoptr(GString) text = g_string_new(name);

    if (all) {
        g_string_append(text, " · ");
        g_string_append_printf(text, format, ws_format_percent((double)hits / (double)all).text);
    }
    box = ws_inset(box, canvas->hairline);
    ws_fill(canvas, box, ws_color_mix(canvas->theme->ground, color, 0.25));
    ws_outline(canvas, box, canvas->hairline, color);
    ws_text(canvas, box, WS_STYLE(.align = WS_CENTER), "%s", text->str);
    if (all && ws_hovered(canvas, box)) {
        ws_say(canvas, "%s", text->str);
        ws_say(canvas, _("%s of %s"), ws_format_count(hits).text, ws_format_count(all).text);
    }
}

/* From `tail` to `tip`, which are heights. */
static void draw_arrow(ws_canvas *canvas, double x, double tail, double tip, bool used)
{
    double head = copysign(0.45 * canvas->em, tip - tail), wing = 0.25 * canvas->em;
    cairo_t *cr = canvas->cr;

    x = ws_snap(canvas, x) + canvas->hairline / 2;
    ws_set_color(canvas, used ? canvas->theme->text : canvas->theme->rule, used ? 1 : 0.5);
    cairo_set_line_width(cr, canvas->hairline);
    cairo_move_to(cr, x, tail);
    cairo_line_to(cr, x, tip - head);
    cairo_stroke(cr);
    cairo_move_to(cr, x, tip);
    cairo_rel_line_to(cr, wing, -head);
    cairo_rel_line_to(cr, -2 * wing, 0);
    cairo_fill(cr);
}

static void draw_flow(ws_canvas *canvas, ws_rect box, double bytes, bool upwards,
                      const char *meaning)
{
    double top = box.y + 0.1 * canvas->em, bottom = ws_bottom(box) - 0.1 * canvas->em;

    if (ws_hovered(canvas, box))
        ws_say(canvas, _("%s: %s bytes"), meaning, ws_format_fixed(bytes, 0).text);
    ws_rect arrow = (upwards ? ws_cut_right : ws_cut_left)(&box, 0.85 * canvas->em);
    draw_arrow(canvas, arrow.x + arrow.width / 2, upwards ? bottom : top, upwards ? top : bottom,
               bytes > 0);
    ws_text(canvas, box, WS_STYLE(.align = upwards ? WS_RIGHT : WS_LEFT, .dim = bytes == 0), "%s",
            ws_format_bytes(bytes).text);
}

static void draw_link(ws_canvas *canvas, ws_rect box, uint64_t read, uint64_t written)
{
    draw_flow(canvas, ws_column_of(box, 0, 2), (double)read, true, _("Read"));
    draw_flow(canvas, ws_column_of(box, 1, 2), (double)written, false, _("Written"));
}

/* The model does not count shared loads and stores apart, so this link has one arrow, both ways. */
static void draw_shared(ws_canvas *canvas, ws_rect link, ws_rect box, const ws_stats *stats)
{
    double bytes[WS_MEMORY_LEVELS];

    ws_level_counters.read(canvas->gpu, &(ws_sample){ .stats = *stats }, bytes);
    draw_flow(canvas, link, bytes[WS_MEMORY_SHARED], false, _("Passes through the banks"));
    draw_arrow(canvas, link.x + 0.425 * canvas->em, link.y + link.height / 2,
               link.y + 0.1 * canvas->em, bytes[WS_MEMORY_SHARED] > 0);
    draw_box(canvas, box, ws_level_color(WS_MEMORY_SHARED), ws_level_name(WS_MEMORY_SHARED), "", 0,
             0);
    if (ws_hovered(canvas, box))
        ws_say(canvas, _("%s of %s wavefronts are due to bank conflicts"),
               ws_format_count(stats->shared_bank_conflicts).text,
               ws_format_count(stats->shared_wavefronts).text);
}

void ws_draw_hierarchy(ws_canvas *canvas, ws_rect area)
{
    enum { SMS, L1_LINK, L1, L2_LINK, L2, DRAM_LINK, DRAM, ROWS };
    ws_stats stats = ws_stats_in_range(canvas);
    ws_rect rows[ROWS];

    ws_text(canvas, ws_cut_top(&area, canvas->line), WS_STYLE(.bold = true), "%s",
            _("Bytes read and written"));
    ws_cut_top(&area, 0.3 * canvas->em);
    for (uint32_t row = 0; row < ROWS; row++)
        rows[row] = ws_row_of(area, row, ROWS);
    double beside = fmax(0.3 * area.width, 5.5 * canvas->em);
    draw_shared(canvas, ws_cut_left(&rows[L1_LINK], beside),
                ws_cut_left(&rows[L1], beside - 0.4 * canvas->em), &stats);
    ws_cut_left(&rows[L1], 0.4 * canvas->em);
    for (uint32_t row = L2_LINK; row < ROWS; row++)
        ws_cut_left(&rows[row], beside);

    draw_box(canvas, rows[SMS], canvas->theme->rule, _("SMs"), "", 0, 0);
    draw_link(canvas, rows[L1_LINK], stats.l1_load_sectors * WS_SECTOR_BYTES,
              stats.l1_store_sectors * WS_SECTOR_BYTES);
    draw_box(canvas, rows[L1], ws_level_color(WS_MEMORY_L1), ws_level_name(WS_MEMORY_L1),
             _("%s hits"), stats.l1_load_hit_sectors, stats.l1_load_sectors);
    draw_link(canvas, rows[L2_LINK], stats.l2_read_sectors * WS_SECTOR_BYTES,
              (stats.l2_write_sectors + stats.l2_atomic_sectors) * WS_SECTOR_BYTES);
    draw_box(canvas, rows[L2], ws_level_color(WS_MEMORY_L2), ws_level_name(WS_MEMORY_L2),
             _("%s hits"), stats.l2_read_hit_sectors, stats.l2_read_sectors);
    draw_link(canvas, rows[DRAM_LINK], stats.dram_read_bytes, stats.dram_write_bytes);
    draw_box(canvas, rows[DRAM], ws_level_color(WS_MEMORY_DRAM), ws_level_name(WS_MEMORY_DRAM),
             _("%s row hits"), stats.dram_row_hits, stats.dram_row_hits + stats.dram_row_misses);
}
