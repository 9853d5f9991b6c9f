/* Makes the figures and traces that a request asks for. */
#pragma once

#include <gio/gio.h>

#include "cli/request.h"

typedef struct {
    const ws_recording *recording, *baseline; /* the second may be null */
    const int *interrupted;                   /* once it is not 0, nothing is simulated again */
    void *context;
    /* Gets each failure, and each note, whose cause is WS_CAUSE_NONE. */
    void (*tell)(void *context, const ws_error *error);
} ws_figure_run;

/* Each is tried. It runs the main context while it simulates a close-up. */
void ws_write_figures(const ws_request *request, const ws_figure_run *run);

/* Has another warpscope make a figure from saved recordings, and waits for that. So it suits any
 * thread, and the bytes are those of the command line. `baseline` may be null. `*note` gets a
 * remark on the figure, to be freed, or null. */
bool ws_write_figure_apart(const ws_figure_request *figure, const char *path, const char *recording,
                           const char *baseline, GCancellable *cancellable, char **note,
                           ws_error *error);
