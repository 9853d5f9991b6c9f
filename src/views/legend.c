#include "views/legend.h"
#include "run/untimed.h"
#include "views/clusters.h"

static void draw_heading(ws_canvas *canvas, ws_rect *area, const char *title, const char *facts,
                         ws_launch_status status)
{
    ws_rect line = ws_cut_top(area, canvas->line);
    ws_style aside = { .align = WS_RIGHT, .dim = true };
    ws_rect corner = line;
    double used;

    ws_cut_left(&corner, line.width / 2);
    if (status == WS_LAUNCH_DONE)
        used = ws_text(canvas, corner, aside, "%s", canvas->gpu->name);
    else
        used = ws_text(canvas, corner, aside, "%s · %s", _(ws_launch_status_terms[status].label),
                       canvas->gpu->name);
    ws_cut_right(&line, used + canvas->em);
    ws_text(canvas, line, WS_STYLE(.bold = true), "%s", title);
    if (ws_hovered(canvas, line))
        ws_say(canvas, "%s", title);
    if (canvas->brief) {
        ws_cut_top(area, 0.2 * canvas->em);
        return;
    }
    line = ws_cut_top(area, canvas->line);
    ws_cut_left(&line, ws_text(canvas, line, WS_STYLE(.dim = true), "%s", facts) + canvas->em);
    canvas->spare = line;
    ws_cut_top(area, 0.4 * canvas->em);
}

static void draw_heading_of(ws_canvas *canvas, ws_rect *area, const ws_recorded_launch *launch)
{
    g_autoptr(GString) facts = g_string_new(NULL);

    if (canvas->timeline->count > 1)
        g_string_append_printf(facts, _("Launch %s · "), ws_format_count(launch->number + 1).text);
    g_string_append_printf(
        facts,
        PLURAL_("%s CTA of %s threads · %s", "%s CTAs of %s threads · %s", ws_volume(launch->grid)),
        ws_format_size(launch->grid).text, ws_format_size(launch->block).text,
        ws_format_launch_time(canvas->gpu, launch).text);

    size_t without_clusters = facts->len;

    if (ws_has_clusters(launch))
        g_string_append_printf(facts, _(" · clusters of %s"), ws_format_size(launch->cluster).text);
    if (ws_text_width(canvas, facts->str) > area->width)
        g_string_truncate(facts, without_clusters);
    draw_heading(canvas, area, launch->short_name, facts->str, launch->status);
}

void ws_say_launch(ws_canvas *canvas, const ws_recorded_launch *launch)
{
    ws_say(canvas, _("Launch %s: %s"), ws_format_count(launch->number + 1).text,
           launch->short_name);
}

bool ws_launch_heading(ws_canvas *canvas, ws_rect *area)
{
    draw_heading_of(canvas, area, canvas->launch);
    if (canvas->launch->untimed) {
        g_autofree char *reason = ws_explain_untimed(canvas->launch);

        ws_text(canvas, *area, WS_STYLE(.align = WS_CENTER, .dim = true), "%s", reason);
    }
    return !canvas->launch->untimed;
}

void ws_range_heading(ws_canvas *canvas, ws_rect *area)
{
    ws_launches launches = ws_timeline_launches(canvas->timeline, canvas->range);

    if (launches.count < 2) {
        draw_heading_of(canvas, area, launches.count ? launches.items[0] : canvas->launch);
        return;
    }
    const ws_recorded_launch *first = launches.items[0], *last = launches.items[launches.count - 1];
    const char *program = canvas->recording->command[0];
    double cycles =
        canvas->timeline->reaches[last->number] - ws_timeline_span(canvas->timeline, first).start;
    ws_timing_counts counts = { 0 };

    for (uint32_t i = 0; i < launches.count; i++)
        ws_count_timing(&counts, launches.items[i]);

    g_autofree char *title = g_filename_display_basename(program ? program : "");
    g_autofree char *facts =
        g_strdup_printf(_("Launches %s to %s · %s in all"), ws_format_count(first->number + 1).text,
                        ws_format_count(last->number + 1).text,
                        ws_format_time_of(canvas->gpu, (uint64_t)cycles, counts).text);
    g_autofree char *with_count =
        g_strdup_printf(_("%s · %s timed"), facts, ws_format_count(counts.timed).text);

    draw_heading(canvas, area, title, counts.timed < launches.count ? with_count : facts,
                 last->status);
}

void ws_caption(ws_canvas *canvas, ws_rect line, const char *name, const char *facts)
{
    ws_cut_left(&line,
                ws_text(canvas, line, WS_STYLE(.bold = true), "%s", name) + 0.6 * canvas->em);
    ws_text(canvas, line, WS_STYLE(.dim = true), "%s", facts);
}

static void draw_key(ws_canvas *canvas, ws_rect box, const ws_legend_item *item)
{
    double side = ws_snap(canvas, 0.8 * canvas->em), middle = box.y + box.height / 2;

    if (item->dashed) {
        cairo_move_to(canvas->cr, ws_snap(canvas, box.x),
                      ws_snap(canvas, middle) + canvas->hairline / 2);
        cairo_rel_line_to(canvas->cr, 13 * canvas->hairline, 0);
        ws_stroke_dashed(canvas);
    } else {
        ws_fill(canvas, (ws_rect){ box.x, middle - side / 2, side, side }, item->color);
    }
}

/* On screen every amount gets the same room, so that a live legend holds still. */
static double amount_width(ws_canvas *canvas, const ws_legend_item *item)
{
    if (!item->amount.text[0])
        return 0;
    return 0.35 * canvas->em +
           ws_text_width(canvas, canvas->theme->paper ? item->amount.text : "100%");
}

void ws_legend(ws_canvas *canvas, ws_rect *area, const ws_legend_item *items, size_t count)
{
    double em = canvas->em;
    ws_rect line = { 0 };

    for (const ws_legend_item *item = items; item < items + count; item++) {
        double key = item->dashed     ? 13 * canvas->hairline + 0.35 * em
                     : item->draw_key ? 1.95 * em
                                      : 1.15 * em;
        double label = ws_text_width(canvas, item->label), amount = amount_width(canvas, item);

        if (key + label + amount > line.width)
            line = ws_cut_top(area, canvas->line);
        ws_rect box = ws_cut_left(&line, key + label + amount);
        if (item->unit && ws_hovered(canvas, box))
            ws_say(canvas, "%s: %s %s", item->label, ws_format_fixed(item->exact, 0).text,
                   item->unit);
        if (item->help && ws_hovered(canvas, box))
            ws_say(canvas, "%s", item->help);
        ws_rect sign = ws_cut_left(&box, key);
        sign.width -= 0.35 * em;
        if (item->draw_key)
            item->draw_key(canvas, sign, item->context, item - items);
        else
            draw_key(canvas, sign, item);
        ws_text(canvas, ws_cut_left(&box, label), WS_PLAIN, "%s", item->label);
        ws_cut_left(&box, 0.35 * em);
        ws_text(canvas, box, WS_STYLE(.dim = true), "%s", item->amount.text);
        ws_cut_left(&line, canvas->theme->paper ? 0.8 * em : 0.6 * em);
    }
    ws_cut_top(area, 0.4 * em);
}

size_t ws_state_legend_items(const ws_canvas *canvas, const double amounts[WS_STATE_COUNT],
                             ws_legend_item items[WS_STATE_COUNT])
{
    static const char *const help[] = {
#define X(NAME, key, label, meaning) meaning,
        WS_WARP_STATES(X)
#undef X
    };
    double total = 0;
    size_t count = 0;

    for (int state = 0; state < WS_STATE_COUNT; state++)
        total += amounts[state];
    /* A low page has no room to name what is too rare to be seen. */
    for (int state = 0; state < WS_STATE_COUNT; state++) {
        if (canvas->theme->paper && amounts[state] <= (canvas->brief ? 0.005 * total : 0))
            continue;
        if (amounts[state] == 0 && !ws_lists_state(canvas->launch, state))
            continue;
        items[count++] = (ws_legend_item){
            .label = _(ws_state_labels[state]),
            .color = ws_state_color(state),
            .amount = ws_format_percent(total > 0 ? amounts[state] / total : 0),
            .help = _(help[state]),
            .exact = amounts[state],
        };
    }
    return count;
}

double ws_color_scale_height(const ws_canvas *canvas)
{
    return 2.9 * canvas->em;
}

void ws_color_scale(ws_canvas *canvas, ws_rect *area, ws_axis scale, const ws_ramp *ramp)
{
    double em = canvas->em;
    ws_rect line = ws_cut_top(area, ws_color_scale_height(canvas) - 0.5 * em);
    double beside = line.width - ws_text_width(canvas, scale.label) - em;
    ws_rect column = ws_cut_right(&line, CLAMP(beside, 6 * em, 16 * em));
    ws_raster bar = ws_raster_begin(canvas, ws_cut_bottom(&column, 0.65 * em), 0);

    for (uint32_t x = 0; x < bar.width; x++)
        ws_raster_fill(&bar, (ws_pixel_run){ x, x + 1 }, (ws_pixel_run){ 0, bar.height },
                       ws_ramp_color(ramp, scale.to * (x + 0.5) / bar.width));
    ws_raster_end(canvas, &bar);
    ws_axis_top(canvas, bar.rect, scale);
    if (ws_hovered(canvas, bar.rect))
        ws_say(canvas, "%s: %s", scale.label,
               ws_format_real(scale.to * (canvas->probe->x - bar.rect.x) / bar.rect.width).text);
    ws_cut_right(&line, 0.8 * em);
    ws_text(canvas, ws_cut_bottom(&line, 0.9 * em), WS_STYLE(.align = WS_RIGHT), "%s", scale.label);
    ws_cut_top(area, 0.5 * em);
}
