#include "gui/window.h"

#include "gui/actions.h"
#include "gui/debug_pane.h"
#include "gui/header.h"
#include "gui/start_page.h"
#include "gui/unsaved.h"

/* Each holds its recording in memory. */
enum { KEPT_SESSIONS = 8 };

struct _WsWindow {
    AdwApplicationWindow parent;
    const ws_request *request;
    int *exit_status;
    bool has_opened;

    ws_options options;
    double pace;
    bool starts_paused;
    WsSession *session;
    WsWorkspace *workspace;
    WsStudyPage *study; /* or null */
    char *point;
    GPtrArray *earlier;
    ws_unsaved *unsaved;
    AdwToastOverlay *content;
    AdwToast *toast; /* the one that shows, or null */
};

G_DEFINE_FINAL_TYPE(WsWindow, ws_window, ADW_TYPE_APPLICATION_WINDOW)

static void announce_change(WsWindow *window)
{
    ws_actions_update(window);
    g_signal_emit_by_name(window, "changed");
}

static void on_dismissed(WsWindow *window)
{
    window->toast = NULL;
}

AdwToast *ws_window_toast(WsWindow *window, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GtkWidget *label = ws_label_new(valid, "heading");
    AdwToast *toast = adw_toast_new("");

    /* A toast's own label would cut a long reason short. */
    g_object_set(label, "wrap", true, "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 70,
                 NULL);
    adw_toast_set_custom_title(toast, label);
    adw_toast_set_timeout(toast, 5 + g_utf8_strlen(valid, -1) / 20);
    if (window->toast)
        adw_toast_dismiss(window->toast);
    window->toast = toast;
    g_signal_connect_object(toast, "dismissed", G_CALLBACK(on_dismissed), window,
                            G_CONNECT_SWAPPED);
    adw_toast_overlay_add_toast(window->content, toast);
    return toast;
}

static void on_notice(WsWindow *window, const char *message)
{
    ws_window_toast(window, "%s", message);
}

/* The window may be gone by now, so a terminal is told too. */
static void on_first_settled(WsSession *session, int *exit_status)
{
    bool serious;
    g_autofree char *problems = ws_session_describe_problems(session, &serious);

    if (*problems)
        g_printerr("%s: %s\n", PACKAGE, problems);
    *exit_status = ws_session_get_exit_status(session);
}

static bool can_be_baseline(WsSession *session)
{
    return ws_session_get_state(session) == WS_SESSION_ENDED &&
           !ws_view_obstacle(ws_session_get_recording(session));
}

static void end_session(WsWindow *window)
{
    g_autoptr(WsSession) session = g_steal_pointer(&window->session);

    if (!session)
        return;
    window->workspace = NULL;
    g_clear_pointer(&window->point, g_free);
    g_signal_handlers_disconnect_by_data(session, window);
    if (can_be_baseline(session))
        g_ptr_array_add(window->earlier, g_object_ref(session));
    if (window->earlier->len > KEPT_SESSIONS)
        g_ptr_array_remove_index(window->earlier, 0);
    ws_session_set_baseline(session, NULL);
    ws_session_stop(session, 0);
}

static void begin_session(WsWindow *window, const char *folder, char *const *command)
{
    bool first = !window->has_opened;

    window->has_opened = true;
    window->session = ws_session_new(&(ws_session_setup){
        .request = first ? window->request : NULL,
        .folder = folder,
        .command = command,
        .options = &window->options,
        .pace = window->pace,
        .paused = window->starts_paused,
    });
    if (first)
        g_signal_connect(window->session, "settled", G_CALLBACK(on_first_settled),
                         window->exit_status);
    if (first && window->request->baseline)
        ws_session_load_baseline(window->session, window->request->baseline);
    g_signal_connect_swapped(window->session, "notice", G_CALLBACK(on_notice), window);
    window->workspace = ws_workspace_new(window->session);
    for (uint32_t i = 0; first && i < window->request->breakpoints.count; i++)
        ws_debug_add_breakpoint(ws_debug_of(window->workspace),
                                &window->request->breakpoints.items[i]);
    ws_actions_add_keys(GTK_WIDGET(window->workspace));
    adw_toast_overlay_set_child(window->content, GTK_WIDGET(window->workspace));
    ws_workspace_focus(window->workspace);
    ws_watch(window->session, window, G_CALLBACK(announce_change));
}

/* What is to be opened once no text is unsaved. */
typedef struct {
    WsWindow *window;
    char *folder;
    GStrv command;
    ws_options options;
    bool again;
    bool keeps_study;
    char *point, *baseline;
} opening;

static void free_opening(void *data)
{
    opening *freed = data;

    g_free(freed->point);
    g_free(freed->baseline);
    g_free(freed->folder);
    g_strfreev(freed->command);
    ws_options_free(&freed->options);
    g_free(freed);
}

/* A run that repeats the one before has nothing to be compared with. */
static void on_rerun_settled(WsWindow *window, WsSession *session)
{
    const ws_recording *recording = ws_session_get_recording(session);
    const ws_recording *baseline = ws_session_get_baseline(session);

    if (!recording || !baseline || recording->end != baseline->end)
        return;
    g_autofree char *differences = ws_describe_run(recording, baseline);
    if (*differences)
        return;
    ws_session_set_baseline(session, NULL);
    ws_window_toast(window, _("Nothing has changed since the baseline"));
}

static void rerun(WsWindow *window, const char *folder, char *const *command)
{
    g_autoptr(WsSession) before = g_object_ref(window->session);
    g_autoptr(WsWorkspace) shown = g_object_ref(window->workspace);
    bool whole = can_be_baseline(before) && ws_session_ran_to_its_end(before);
    WsSession *kept = whole ? before : ws_session_get_baseline_session(before);
    g_autoptr(WsSession) baseline = kept ? g_object_ref(kept) : NULL;

    end_session(window);
    begin_session(window, folder, command);
    ws_session_set_baseline(window->session, baseline);
    g_signal_connect_swapped(window->session, "settled", G_CALLBACK(on_rerun_settled), window);
    ws_workspace_take_over(window->workspace, shown);
}

/* The start page shows the GPU that comes next, but none of these. */
static void keep_only_gpu(WsWindow *window)
{
    window->options.functional = window->request->options.functional;
    window->options.cold = window->request->options.cold;
    window->options.check_races = window->request->options.check_races;
    window->options.allow_overruns = window->request->options.allow_overruns;
    window->options.max_cycles = window->request->options.max_cycles;
    window->starts_paused = window->request->paused;
}

static void show_study(WsWindow *window, const char *path)
{
    if (path) {
        window->study =
            g_object_ref_sink(ws_study_page_new(path, window->has_opened ? NULL : window->request));
        g_signal_connect_object(window->study, "changed", G_CALLBACK(announce_change), window,
                                G_CONNECT_SWAPPED);
    }
    window->has_opened = true;
    adw_toast_overlay_set_child(window->content, GTK_WIDGET(window->study));
    announce_change(window);
}

static void open_now(void *data)
{
    const opening *wanted = data;
    WsWindow *window = wanted->window;

    ws_window_set_options(window, &wanted->options);
    if (wanted->again && window->session) {
        rerun(window, wanted->folder, wanted->command);
        return;
    }
    end_session(window);
    if (!wanted->keeps_study)
        g_clear_object(&window->study);
    if (wanted->command ? ws_target_kind_of(wanted->command[0]) == WS_TARGET_STUDY
                        : window->study != NULL) {
        show_study(window, wanted->command ? wanted->command[0] : NULL);
    } else if (wanted->command) {
        window->point = g_strdup(wanted->point);
        begin_session(window, wanted->folder, wanted->command);
        if (wanted->baseline)
            ws_session_load_baseline(window->session, wanted->baseline);
    } else {
        keep_only_gpu(window);
        adw_toast_overlay_set_child(window->content, ws_start_page_new(&window->options));
        announce_change(window);
    }
}

static opening *new_opening(WsWindow *window, const char *folder, char *const *command,
                            const ws_options *options)
{
    opening *wanted = g_new(opening, 1);

    *wanted = (opening){ window, g_strdup(folder), g_strdupv((char **)command),
                         .options = ws_options_copy(options ? options : &window->options) };
    return wanted;
}

void ws_window_open_in(WsWindow *window, const char *folder, char *const *command,
                       const ws_options *options, bool again)
{
    opening *wanted = new_opening(window, folder, command, options);

    wanted->again = again;
    ws_unsaved_confirm(window->unsaved, open_now, wanted, free_opening);
}

void ws_window_open_point(WsWindow *window, const ws_point_opening *point)
{
    opening *wanted = new_opening(window, point->folder, point->command, point->options);

    wanted->keeps_study = true;
    wanted->point = g_strdup(point->name);
    wanted->baseline = g_strdup(point->baseline);
    ws_unsaved_confirm(window->unsaved, open_now, wanted, free_opening);
}

void ws_window_return_to_study(WsWindow *window)
{
    if (window->study && window->session)
        ws_window_open_point(window, &(ws_point_opening){ .options = &window->request->options });
}

WsStudyPage *ws_window_get_study(WsWindow *window)
{
    return window->study;
}

const char *ws_window_get_point(WsWindow *window)
{
    return window->point;
}

void ws_window_open(WsWindow *window, char *const *command)
{
    ws_window_open_with(window, command, NULL);
}

void ws_window_open_with(WsWindow *window, char *const *command, const ws_options *options)
{
    ws_window_open_in(window, NULL, command, options, false);
}

void ws_window_run_again(WsWindow *window, char *const *command, const ws_options *options)
{
    g_return_if_fail(window->session);
    ws_window_open_in(window, ws_session_get_folder(window->session),
                      command ? command : ws_session_get_next_command(window->session),
                      options ? options : ws_session_get_options(window->session), true);
}

static void close_now(void *window)
{
    end_session(window);
    gtk_window_destroy(window);
}

void ws_window_interrupt(WsWindow *window, int signal_number)
{
    if (window->session)
        ws_session_stop(window->session, signal_number);
    close_now(window);
}

static gboolean close_request(GtkWindow *closed)
{
    WsWindow *window = WS_WINDOW(closed);

    if (ws_unsaved_any(window->unsaved)) {
        ws_unsaved_confirm(window->unsaved, close_now, window, NULL);
        return true;
    }
    end_session(window);
    return GTK_WINDOW_CLASS(ws_window_parent_class)->close_request(closed);
}

static void dispose(GObject *object)
{
    WsWindow *window = WS_WINDOW(object);

    end_session(window);
    g_clear_object(&window->study);
    g_ptr_array_set_size(window->earlier, 0);
    G_OBJECT_CLASS(ws_window_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    WsWindow *window = WS_WINDOW(object);

    g_ptr_array_unref(window->earlier);
    ws_unsaved_free(window->unsaved);
    ws_options_free(&window->options);
    G_OBJECT_CLASS(ws_window_parent_class)->finalize(object);
}

static void ws_window_class_init(WsWindowClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WINDOW_CLASS(class)->close_request = close_request;
    g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void ws_window_init(WsWindow *window)
{
    window->earlier = g_ptr_array_new_with_free_func(g_object_unref);
    window->unsaved = ws_unsaved_new(GTK_WINDOW(window));
    window->content = g_object_new(ADW_TYPE_TOAST_OVERLAY, "vexpand", true, NULL);
    gtk_window_set_default_size(GTK_WINDOW(window), 1280, 800);
    gtk_widget_set_size_request(GTK_WIDGET(window), 900, 560);
}

WsWindow *ws_window_new(GtkApplication *application, const ws_request *request, int *exit_status)
{
    WsWindow *window = g_object_new(ws_window_get_type(), "application", application, NULL);

    window->request = request;
    window->exit_status = exit_status;
    window->starts_paused = request->paused;
    window->pace = request->pace > 0 ? request->pace : WS_AUTOMATIC_PACE;
    ws_actions_add(window);
    adw_application_window_set_content(ADW_APPLICATION_WINDOW(window),
                                       ws_box(GTK_ORIENTATION_VERTICAL, 0, ws_header_new(window),
                                              GTK_WIDGET(window->content), NULL));
    ws_window_open_with(window, request->command, &request->options);
    return window;
}

WsWindow *ws_window_of(GtkWidget *widget)
{
    GtkRoot *root = gtk_widget_get_root(widget);
    GtkWindow *window = GTK_IS_WINDOW(root) ? GTK_WINDOW(root) : NULL;

    while (window && !WS_IS_WINDOW(window))
        window = gtk_window_get_transient_for(window);
    return WS_WINDOW(window);
}

const ws_options *ws_window_get_options(WsWindow *window)
{
    return &window->options;
}

void ws_window_set_options(WsWindow *window, const ws_options *options)
{
    ws_options copy = ws_options_copy(options);

    ws_options_free(&window->options);
    window->options = copy;
}

bool ws_window_starts_paused(WsWindow *window)
{
    return window->starts_paused;
}

void ws_window_set_starts_paused(WsWindow *window, bool paused)
{
    window->starts_paused = paused;
}

double ws_window_get_pace(WsWindow *window)
{
    return window->pace;
}

void ws_window_set_pace(WsWindow *window, double pace)
{
    window->pace = pace;
    if (window->session)
        ws_session_set_pace(window->session, pace);
}

WsSession *ws_window_get_session(WsWindow *window)
{
    return window->session;
}

WsWorkspace *ws_window_get_workspace(WsWindow *window)
{
    return window->workspace;
}

const GPtrArray *ws_window_get_earlier(WsWindow *window)
{
    return window->earlier;
}

void ws_window_show_view(WsWindow *window, const char *name)
{
    if (window->workspace)
        ws_workspace_show_view(window->workspace, name);
}

void ws_window_set_unsaved(WsWindow *window, void *owner, const char *name,
                           bool (*save)(void *owner, ws_error *error))
{
    ws_unsaved_set(window->unsaved, owner, name, save);
}
