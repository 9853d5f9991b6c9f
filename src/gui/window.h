/* The main window: a header bar over the start page, a study or one session's workspace.
 *
 * Signal: "changed" when it shows another session, or that session has changed or moved. */
#pragma once

#include "gui/study_page.h"
#include "gui/workspace.h"

G_DECLARE_FINAL_TYPE(WsWindow, ws_window, WS, WINDOW, AdwApplicationWindow)

/* `request` must outlive the application. Its outputs are written of the first thing that is
 * opened, which also sets `*exit_status`. */
WsWindow *ws_window_new(GtkApplication *application, const ws_request *request, int *exit_status);

/* The window that a widget is in, or that its dialog is for; null if there is none. */
WsWindow *ws_window_of(GtkWidget *widget);

/* These end what was open, which frees its widgets. If there is unsaved text they first ask,
 * and then return before anything has happened. They copy their arguments. */

/* With a null `command` it shows the start page. */
void ws_window_open(WsWindow *window, char *const *command);
/* `options` become the window's, unless they are null. */
void ws_window_open_with(WsWindow *window, char *const *command, const ws_options *options);
/* Null stands for what the session has. The run that is shown becomes the baseline if it got to its
 * end; otherwise the baseline stays. So do the view and the chosen launch. */
void ws_window_run_again(WsWindow *window, char *const *command, const ws_options *options);
/* Either of the two, with the folder that the target runs in; null is the current one. */
void ws_window_open_in(WsWindow *window, const char *folder, char *const *command,
                       const ws_options *options, bool again);

/* A point of the study that shows. Only the name and the command are needed. */
typedef struct {
    const char *name, *folder;
    char *const *command;
    const ws_options *options;
    const char *baseline; /* the path of a recording */
} ws_point_opening;

/* The study stays behind it, and goes on running, until something else is opened. */
void ws_window_open_point(WsWindow *window, const ws_point_opening *point);
void ws_window_return_to_study(WsWindow *window);
/* The one that shows or is behind the session; or null. */
WsStudyPage *ws_window_get_study(WsWindow *window);
/* The name of the point that shows, or null. */
const char *ws_window_get_point(WsWindow *window);

/* Those with which the next target starts: at first the command line's. */
const ws_options *ws_window_get_options(WsWindow *window);
void ws_window_set_options(WsWindow *window, const ws_options *options);
bool ws_window_starts_paused(WsWindow *window);
void ws_window_set_starts_paused(WsWindow *window, bool paused);
/* Cycles a second, 0 for full speed, or WS_AUTOMATIC_PACE. */
double ws_window_get_pace(WsWindow *window);
void ws_window_set_pace(WsWindow *window, double pace);

/* Null on the start page. */
WsSession *ws_window_get_session(WsWindow *window);
WsWorkspace *ws_window_get_workspace(WsWindow *window);
/* The latest sessions that were shown before and can be a baseline, oldest first. */
const GPtrArray *ws_window_get_earlier(WsWindow *window);

/* By its name in ws_views. Widgets can also activate win.show-view with the name. */
void ws_window_show_view(WsWindow *window, const char *name);

/* Shows plain text for a few seconds. The toast is the window's, and may be given a button. */
AdwToast *ws_window_toast(WsWindow *window, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Says that the GObject `owner` has unsaved changes to the file `name`, or with a null name that it
 * has none. Before the window closes or shows something else, it offers to call `save`. */
void ws_window_set_unsaved(WsWindow *window, void *owner, const char *name,
                           bool (*save)(void *owner, ws_error *error));

/* Closes it without a question, on behalf of a signal, which the program gets too. */
void ws_window_interrupt(WsWindow *window, int signal_number);
