#include "cli/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/text_table.h"
#include "views/format.h"

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define SCROLL_UP_TO_ROW "\033[1;%ur"
#define SCROLL_ALL "\033[r"
#define GO_TO_ROW "\033[%u;1H"
#define CLEAR_LINE "\033[2K"
#define CLEAR_BELOW "\033[J"
#define MAKE_ROOM_BELOW "\033D\033[A"

enum { FIRST_DRAW_US = 500000, DRAW_PERIOD_US = 100000, BAR_CELLS = 12, FEWEST_ROWS = 4 };

ws_progress ws_progress_start(void)
{
    const char *terminal = g_getenv("TERM");
    bool can_draw = isatty(STDERR_FILENO) && terminal && !g_str_equal(terminal, "dumb");

    return (ws_progress){ .next_draw =
                              can_draw ? g_get_monotonic_time() + FIRST_DRAW_US : G_MAXINT64 };
}

bool ws_progress_is_due(const ws_progress *progress)
{
    return g_get_monotonic_time() >= progress->next_draw;
}

void ws_progress_draw(ws_progress *progress, const ws_recording *recording)
{
    if (!ws_progress_is_due(progress) || !recording->launches.count)
        return;

    const ws_recorded_launch *launch = recording->launches.items[recording->launches.count - 1];
    double done = MIN((double)launch->stats.ctas / ws_volume(launch->grid), 1);
    ws_number count = ws_format_count(recording->functional ? launch->stats.ptx_warp_instructions
                                                            : launch->stats.cycles);
    g_autofree char *text =
        g_strdup_printf(recording->functional ? _("%3.0f%% of CTAs, %s instructions; launch %u, %s")
                                              : _("%3.0f%% of CTAs, %s cycles; launch %u, %s"),
                        100 * done, count.text, launch->number + 1, launch->short_name);

    ws_progress_show(progress, done, text);
}

void ws_progress_show(ws_progress *progress, double done, const char *words)
{
    struct winsize size;

    if (tcgetpgrp(STDERR_FILENO) != getpgrp() || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 ||
        size.ws_row < FEWEST_ROWS || size.ws_col < BAR_CELLS)
        return;
    progress->next_draw = g_get_monotonic_time() + DRAW_PERIOD_US;
    if (size.ws_row != progress->rows) {
        ws_progress_hide(progress);
        fprintf(stderr, MAKE_ROOM_BELOW SAVE_CURSOR SCROLL_UP_TO_ROW RESTORE_CURSOR,
                size.ws_row - 1u);
        progress->rows = size.ws_row;
    }

    g_autofree char *bar = g_strnfill((gsize)(done * BAR_CELLS), '#');
    g_autofree char *text = g_strdup_printf("[%-*s] %s", BAR_CELLS, bar, words);
    g_autofree char *line = ws_cut_short(text, size.ws_col - 1u);
    fprintf(stderr, SAVE_CURSOR GO_TO_ROW CLEAR_LINE "%s" RESTORE_CURSOR, size.ws_row, line);
}

void ws_progress_hide(ws_progress *progress)
{
    if (progress->rows)
        fputs(SAVE_CURSOR SCROLL_ALL RESTORE_CURSOR CLEAR_BELOW, stderr);
    progress->rows = 0;
}
