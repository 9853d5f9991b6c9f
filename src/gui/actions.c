#include "gui/actions.h"

#include <math.h>

#include "gui/capture.h"
#include "gui/compare_menu.h"
#include "gui/debug_pane.h"
#include "gui/dialogs.h"
#include "gui/export.h"
#include "gui/open.h"
#include "gui/output.h"
#include "gui/shortcuts.h"
#include "gui/source_page.h"

#define NO_AMOUNT G_GNUC_UNUSED int amount
#define NO_RECORDING G_GNUC_UNUSED const ws_recording *recording

static void open_file(WsWindow *window, NO_AMOUNT)
{
    ws_ask_to_open(window);
}

static void open_program(WsWindow *window, NO_AMOUNT)
{
    ws_ask_to_run(window);
}

static void restart_with(WsWindow *window, NO_AMOUNT)
{
    ws_ask_to_run_again(window);
}

static void change_gpu(WsWindow *window, NO_AMOUNT)
{
    ws_ask_for_gpu(window);
}

static void show_examples(WsWindow *window, NO_AMOUNT)
{
    ws_window_open(window, NULL);
}

static void return_to_study(WsWindow *window, NO_AMOUNT)
{
    ws_window_return_to_study(window);
}

static void export_view(WsWindow *window, NO_AMOUNT)
{
    ws_ask_to_export(window);
}

static void save_recording(WsWindow *window, NO_AMOUNT)
{
    ws_ask_to_save(GTK_WINDOW(window), ws_window_get_session(window));
}

static void show_about(WsWindow *window, NO_AMOUNT)
{
    adw_show_about_window(GTK_WINDOW(window), "application-name", PACKAGE_NAME, "application-icon",
                          PACKAGE, "version", PACKAGE_VERSION, "comments",
                          _("A cycle-level GPU simulator"), "translator-credits",
                          /* TRANSLATORS: who or what made the translation. */
                          _("translator-credits"), NULL);
}

static void quit(WsWindow *window, NO_AMOUNT)
{
    gtk_window_close(GTK_WINDOW(window));
}

static void run_or_pause(WsWindow *window, NO_AMOUNT)
{
    WsSession *session = ws_window_get_session(window);

    ws_session_set_paused(session, ws_session_get_state(session) == WS_SESSION_RUNNING);
}

static void step(WsWindow *window, int cycles)
{
    ws_session_step(ws_window_get_session(window), (uint64_t)cycles);
}

static void stop(WsWindow *window, NO_AMOUNT)
{
    ws_session_stop(ws_window_get_session(window), 0);
}

static void restart(WsWindow *window, NO_AMOUNT)
{
    if (ws_session_is_run(ws_window_get_session(window)))
        ws_window_run_again(window, NULL, NULL);
    else
        ws_ask_to_run_again(window);
}

static WsSourcePage *show_source(WsWindow *window)
{
    ws_window_show_view(window, ws_view_source.name);
    return ws_source_page_of(ws_window_get_session(window));
}

static void edit(WsWindow *window, NO_AMOUNT)
{
    ws_source_page_edit(show_source(window));
}

static void next_line(WsWindow *window, int direction)
{
    ws_source_page_next_line(show_source(window), direction);
}

static void capture(WsWindow *window, NO_AMOUNT)
{
    ws_ask_to_capture(window);
}

static void ask_for_detail(WsWindow *window, NO_AMOUNT)
{
    ws_pages_ask_for_detail(ws_workspace_get_pages(ws_window_get_workspace(window)));
}

static void open_baseline(WsWindow *window, NO_AMOUNT)
{
    ws_ask_for_baseline(window);
}

static void next_comparison(WsWindow *window, NO_AMOUNT)
{
    ws_pages_next_comparison(ws_workspace_get_pages(ws_window_get_workspace(window)));
}

static void enlarge_output(WsWindow *window, NO_AMOUNT)
{
    ws_output_enlarge(ws_workspace_get_output(ws_window_get_workspace(window)), GTK_WINDOW(window));
}

static void toggle_sidebar(WsWindow *window, NO_AMOUNT)
{
    ws_workspace_toggle_sidebar(ws_window_get_workspace(window));
}

static void ask_for_cycle(WsWindow *window, NO_AMOUNT)
{
    ws_workspace_ask_for_cycle(ws_window_get_workspace(window));
}

static void zoom(ws_viewpoint *viewpoint, const ws_recording *recording, int direction)
{
    ws_viewpoint_zoom(viewpoint, recording, pow(1.5, direction), NAN);
}

static void zoom_all(ws_viewpoint *viewpoint, NO_RECORDING, NO_AMOUNT)
{
    viewpoint->range = (ws_span){ 0 };
    viewpoint->launch = NULL;
}

static void pan(ws_viewpoint *viewpoint, const ws_recording *recording, int direction)
{
    ws_viewpoint_pan(viewpoint, recording, 0.2 * direction);
}

static void follow(ws_viewpoint *viewpoint, NO_RECORDING, NO_AMOUNT)
{
    ws_viewpoint_follow(viewpoint);
}

static void deselect(ws_viewpoint *viewpoint, NO_RECORDING, NO_AMOUNT)
{
    ws_viewpoint_deselect(viewpoint);
}

static void show_shortcuts(WsWindow *window, NO_AMOUNT)
{
    ws_show_shortcuts(GTK_WINDOW(window));
}

static bool is_open(G_GNUC_UNUSED WsSession *session)
{
    return true;
}

static bool has_ended(WsSession *session)
{
    return ws_session_get_state(session) == WS_SESSION_ENDED;
}

static bool has_recording(WsSession *session)
{
    return ws_session_get_recording(session);
}

static bool has_launch(WsSession *session)
{
    const ws_recording *recording = ws_session_get_recording(session);

    return recording && recording->launches.count;
}

static bool has_baseline(WsSession *session)
{
    return ws_session_get_baseline(session);
}

static bool is_left_behind(WsSession *session)
{
    return ws_session_is_live(session) && !ws_viewpoint_follows(ws_session_get_viewpoint(session));
}

#define RUNS(function, amount) function, NULL, amount
#define MOVES(function, amount) ws_session_has_picture, NULL, function, amount

const ws_action ws_actions[] = {
    { "open", N_("Open"), "<Control>o", WS_FILES, NULL, RUNS(open_file, 0) },
    { "open-program", N_("_Run a Program…"), "<Control><Shift>o", WS_FILES, NULL,
      RUNS(open_program, 0) },
    { "examples", N_("Start _Page"), "<Control>n", WS_FILES, NULL, RUNS(show_examples, 0) },
    { "study", N_("Back to the Study"), "<Alt>Left", WS_FILES, is_open, RUNS(return_to_study, 0) },
    { "export", N_("Export the View"), "<Control>e", WS_FILES, ws_session_has_picture,
      RUNS(export_view, 0) },
    { "save", N_("_Save Recording…"), "<Control><Shift>s", WS_FILES, has_ended,
      RUNS(save_recording, 0) },
    { "capture", N_("_Capture the Launch…"), "<Control><Shift>l", WS_FILES, has_launch,
      RUNS(capture, 0) },
    { "open-baseline", N_("Compare With a Recording"), "<Control>b", WS_FILES,
      ws_session_has_picture, RUNS(open_baseline, 0) },

    { "run", N_("Run or Pause"), "space <Control>p", WS_SIMULATION, ws_session_is_live,
      RUNS(run_or_pause, 0) },
    { "step", N_("Step"), "period", WS_SIMULATION, ws_session_is_live, RUNS(step, 0) },
    { "stride", N_("Step 1,000 Cycles"), "<Control>period", WS_SIMULATION, ws_session_is_live,
      RUNS(step, 1000) },
    { "stop", N_("S_top the Run"), "<Control>k", WS_SIMULATION, ws_session_is_live, RUNS(stop, 0) },
    { "restart", N_("Run Again"), "<Control>r", WS_SIMULATION, ws_can_run_again, RUNS(restart, 0) },
    { "restart-with", N_("Run Again _With Options…"), "<Control><Shift>r", WS_SIMULATION,
      ws_can_run_again, RUNS(restart_with, 0) },
    { "edit", N_("_Edit the Kernel"), "<Control>i", WS_SIMULATION, is_open, RUNS(edit, 0) },
    { "gpu", N_("Change the _GPU…"), "<Control>g", WS_SIMULATION, NULL, RUNS(change_gpu, 0) },
    { "follow", N_("Follow the Run"), "End", WS_SIMULATION, is_left_behind, NULL, follow, 0 },

    { "debugger", N_("Show or Hide the _Debugger"), "<Control>d", WS_DEBUGGING, has_recording,
      RUNS(ws_debug_toggle_pane, 0) },
    { "debug-cursor", N_("Debug at the C_ursor"), "F4", WS_DEBUGGING, has_launch,
      RUNS(ws_debug_open_cursor, 0) },
    { "continue", N_("Continue or Interrupt"), "F5", WS_DEBUGGING, has_recording,
      RUNS(ws_debug_continue_or_pause, 0) },
    { "step-cycle", N_("Step a Cycle"), "F7", WS_DEBUGGING, has_launch,
      RUNS(ws_debug_step, WS_DEBUG_STEP_CYCLE) },
    { "back-cycle", N_("Back a Cycle"), "<Shift>F7", WS_DEBUGGING, has_launch,
      RUNS(ws_debug_step, WS_DEBUG_BACK_CYCLE) },
    { "step-instruction", N_("Step an Instruction"), "F11", WS_DEBUGGING, has_launch,
      RUNS(ws_debug_step, WS_DEBUG_STEP_INSTRUCTION) },
    { "back-instruction", N_("Back an Instruction"), "<Shift>F11", WS_DEBUGGING, has_launch,
      RUNS(ws_debug_step, WS_DEBUG_BACK_INSTRUCTION) },
    { "break-line", N_("Break at the Chosen Line, or Not"), "F9", WS_DEBUGGING, has_launch,
      RUNS(ws_debug_mark_line, 0) },
    { "break-at", N_("Break at a Kernel, Line or Cycle"), "<Control>F9", WS_DEBUGGING,
      has_recording, RUNS(ws_debug_ask_for, WS_DEBUG_BREAKPOINTS) },
    { "memory", N_("Look at or Watch an Address"), "<Control>m", WS_DEBUGGING, has_recording,
      RUNS(ws_debug_ask_for, WS_DEBUG_MEMORY) },

    { "zoom-in", N_("Zoom In"), "w <Control>plus", WS_NAVIGATION, MOVES(zoom, 1) },
    { "zoom-out", N_("Zoom Out"), "s <Control>minus", WS_NAVIGATION, MOVES(zoom, -1) },
    { "zoom-all", N_("Show the Whole Run"), "f <Control>0", WS_NAVIGATION, MOVES(zoom_all, 0) },
    { "pan-left", N_("Pan Left"), "a", WS_NAVIGATION, MOVES(pan, -1) },
    { "pan-right", N_("Pan Right"), "d", WS_NAVIGATION, MOVES(pan, 1) },
    { "go-to", N_("Go to a Cycle or Range"), "g <Control>l", WS_NAVIGATION, ws_session_has_picture,
      RUNS(ask_for_cycle, 0) },
    { "detail", N_("Simulate in Full Detail, or Cancel That"), "x", WS_NAVIGATION,
      ws_session_has_picture, RUNS(ask_for_detail, 0) },
    { "comparison", N_("Alone, Side by Side or as a Difference"), "c", WS_NAVIGATION, has_baseline,
      RUNS(next_comparison, 0) },

    { "earlier", N_("Earlier Sample"), "Left", WS_SELECTION, MOVES(ws_viewpoint_next_sample, -1) },
    { "later", N_("Later Sample"), "Right", WS_SELECTION, MOVES(ws_viewpoint_next_sample, 1) },
    { "previous-cycle", N_("Previous Cycle"), "bracketleft", WS_SELECTION,
      MOVES(ws_viewpoint_next_cycle, -1) },
    { "next-cycle", N_("Next Cycle"), "bracketright", WS_SELECTION,
      MOVES(ws_viewpoint_next_cycle, 1) },
    { "previous-launch", N_("Previous Launch"), "Page_Up", WS_SELECTION,
      MOVES(ws_viewpoint_next_launch, -1) },
    { "next-launch", N_("Next Launch"), "Page_Down", WS_SELECTION,
      MOVES(ws_viewpoint_next_launch, 1) },
    { "previous-sm", N_("Previous SM"), "Up", WS_SELECTION, MOVES(ws_viewpoint_next_sm, -1) },
    { "next-sm", N_("Next SM"), "Down", WS_SELECTION, MOVES(ws_viewpoint_next_sm, 1) },
    { "next-line", N_("Next Costly Line"), "n", WS_SELECTION, ws_session_has_picture,
      RUNS(next_line, 1) },
    { "previous-line", N_("Previous Costly Line"), "<Shift>n", WS_SELECTION, ws_session_has_picture,
      RUNS(next_line, -1) },
    { "deselect", N_("Drop the Selection, Then the Cursor"), "Escape", WS_SELECTION,
      MOVES(deselect, 0) },

    { "sidebar", N_("Show or Hide the Side_bar"), "<Control><Shift>b", WS_GENERAL, is_open,
      RUNS(toggle_sidebar, 0) },
    { "output", N_("Enlarge the Output"), "<Control>u", WS_GENERAL, ws_session_is_run,
      RUNS(enlarge_output, 0) },
    { "shortcuts", N_("_Keyboard Shortcuts"), "<Control>question", WS_GENERAL, NULL,
      RUNS(show_shortcuts, 0) },
    { "about", N_("_About warpscope"), "", WS_GENERAL, NULL, RUNS(show_about, 0) },
    { "quit", N_("Quit"), "<Control>q <Control>w", WS_GENERAL, NULL, RUNS(quit, 0) },
};

const size_t ws_action_count = WS_COUNT(ws_actions);
