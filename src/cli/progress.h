/* A progress bar on the terminal's last line. That line is taken out of scrolling, so that the
 * program's own output never mixes with it. */
#pragma once

#include "run/recording.h"

typedef struct {
    gint64 next_draw;
    unsigned short rows; /* of the terminal when the line was taken; 0 if it has not been */
} ws_progress;

/* Nothing is drawn for a short run, or unless stderr is a terminal. */
ws_progress ws_progress_start(void);
void ws_progress_draw(ws_progress *progress, const ws_recording *recording);
/* The two halves of that, for other work than a run. `done` is from 0 to 1. */
bool ws_progress_is_due(const ws_progress *progress);
void ws_progress_show(ws_progress *progress, double done, const char *words);
/* Gives the line back. A later draw takes it again. */
void ws_progress_hide(ws_progress *progress);
