#include "views/means.h"

#include "views/legend.h"

static double mean_warps(const ws_recorded_launch *launch, ws_warp_state state)
{
    return (double)launch->stats.state_cycles[state] /
           (double)MAX(launch->stats.sm_active_cycles_sum, 1);
}

static void draw_state(ws_canvas *canvas, ws_rect line, ws_warp_state state, double greatest)
{
    double em = canvas->em, warps = mean_warps(canvas->launch, state);

    if (ws_hovered(canvas, line))
        ws_say(canvas, _("%s: %s warp cycles"), _(ws_state_labels[state]),
               ws_format_count(canvas->launch->stats.state_cycles[state]).text);
    ws_text(canvas, ws_cut_left(&line, 8.2 * em), WS_STYLE(.dim = warps == 0), "%s",
            _(ws_state_labels[state]));
    ws_text(canvas, ws_cut_left(&line, 2.6 * em), WS_STYLE(.align = WS_RIGHT, .dim = warps == 0),
            "%s", ws_format_real(warps).text);
    line = ws_inset(line, 0.2 * line.height);
    line.width = fmax(line.width * warps / greatest, canvas->hairline);
    if (warps > 0)
        ws_fill(canvas, line, ws_state_color(state));
}

void ws_draw_launch_means(ws_canvas *canvas, ws_rect area)
{
    const ws_recorded_launch *launch = canvas->launch;
    double greatest = 0;
    uint32_t rows = 0;

    for (int state = 0; state < WS_STATE_COUNT; state++) {
        greatest = fmax(greatest, mean_warps(launch, state));
        rows += ws_lists_state(launch, state);
    }
    if (greatest == 0) {
        ws_text(canvas, area, WS_STYLE(.align = WS_CENTER, .dim = true), "%s",
                launch->status == WS_LAUNCH_RUNNING ? _("No warp has started yet.")
                                                    : _("No warp ran."));
        return;
    }
    greatest = ws_scale_end(canvas, WS_SCALE_WARPS, greatest);
    ws_text(canvas, ws_cut_top(&area, canvas->line), WS_STYLE(.dim = true), "%s",
            _("Only totals were kept."));
    ws_text(canvas, ws_cut_top(&area, canvas->line), WS_PLAIN, "%s", _("Mean warps of a busy SM"));
    ws_cut_top(&area, 0.3 * canvas->em);
    area.width = fmin(area.width, 50 * canvas->em);
    area.height = fmin(area.height, rows * 1.9 * canvas->em);
    for (uint32_t state = 0, row = 0; row < rows && area.height >= rows * canvas->em; state++)
        if (ws_lists_state(launch, state))
            draw_state(canvas, ws_row_of(area, row++, rows), state, greatest);
}

void ws_say_launch_means(ws_canvas *canvas, const ws_recorded_launch *launch)
{
    ws_say(canvas, "%s", _("Only this launch's totals were kept. A busy SM had, on average:"));
    for (int state = 0; state < WS_STATE_COUNT; state++) {
        if (mean_warps(launch, state) >= 0.005)
            ws_say(canvas, _("%s: %s warps"), _(ws_state_labels[state]),
                   ws_format_real(mean_warps(launch, state)).text);
    }
}
