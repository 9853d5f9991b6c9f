#include "gui/open.h"

#include "gui/dialogs.h"
#include "gui/gpu_form.h"
#include "gui/launch_notes.h"
#include "gui/open_dialog.h"
#include "gui/open_words.h"
#include "gui/recent.h"
#include "run/gpu_file.h"

void ws_open_path(WsWindow *window, const char *path)
{
    char *command[] = { (char *)path, NULL };
    g_autofree char *folder = g_path_get_dirname(path);

    if (ws_target_kind_of(path) == WS_TARGET_PROGRAM)
        ws_open_dialog_show(window, &(ws_open_proposal){ .command = command, .folder = folder });
    else
        ws_window_open(window, command);
}

static void on_path_chosen(GtkWindow *window, const char *path)
{
    ws_open_path(WS_WINDOW(window), path);
}

void ws_ask_to_open(WsWindow *window)
{
    ws_ask_for_file(GTK_WINDOW(window),
                    &(ws_file_question){ .title = _("Open"), .chosen = on_path_chosen });
}

void ws_ask_to_run(WsWindow *window)
{
    ws_open_dialog_show(window, &(ws_open_proposal){ .purpose = WS_OPEN_NEW });
}

/* A recording has its GPU's values but not its file, so they become settings over a shipped GPU. */
static void take_recorded_options(ws_options *options, const ws_recording *recording)
{
    g_auto(GStrv) shipped = ws_gpu_shipped_names();
    bool is_shipped = g_strv_contains((const char **)shipped, recording->gpu.name);
    ws_options base = { .gpu = is_shipped ? (char *)recording->gpu.name : NULL };
    ws_error error;
    g_autoptr(ws_gpu_draft) draft = ws_gpu_draft_new(&base, &recording->gpu, &error);

    if (draft)
        ws_gpu_draft_apply(draft, options);
    options->functional = recording->functional;
    options->cold = recording->cold;
    options->check_races = recording->check_races;
    options->allow_overruns = recording->allow_overruns;
    options->max_cycles = recording->max_cycles;
}

/* Those with which what is shown was run. */
static ws_options shown_options(WsWindow *window)
{
    WsSession *session = ws_window_get_session(window);
    ws_options options =
        ws_options_copy(session ? ws_session_get_options(session) : ws_window_get_options(window));

    if (session && !ws_session_is_run(session) && ws_session_get_recording(session))
        take_recorded_options(&options, ws_session_get_recording(session));
    return options;
}

static void propose_again(WsWindow *window, const ws_options *options)
{
    WsSession *session = ws_window_get_session(window);
    ws_open_proposal proposal = { WS_OPEN_AGAIN, ws_session_get_next_command(session),
                                  ws_session_get_folder(session), options };
    g_autofree char *beside = g_path_get_dirname(proposal.command[0]);

    /* Where the command ran is not recorded, and the recording's own folder is the likeliest. */
    if (!ws_session_is_run(session))
        proposal = (ws_open_proposal){ WS_OPEN_RECORDED, ws_session_get_recording(session)->command,
                                       beside, options };
    ws_open_dialog_show(window, &proposal);
}

bool ws_can_run_again(WsSession *session)
{
    return ws_session_is_run(session) || ws_session_get_recording(session);
}

void ws_ask_to_run_again(WsWindow *window)
{
    g_auto(ws_options) options = shown_options(window);

    propose_again(window, &options);
}

static void on_gpu_accepted(GtkWindow *parent, const ws_gpu_draft *draft)
{
    WsWindow *window = WS_WINDOW(parent);
    WsSession *session = ws_window_get_session(window);
    g_auto(ws_options) options = shown_options(window);

    ws_gpu_draft_apply(draft, &options);
    if (session && ws_session_is_run(session)) {
        ws_window_run_again(window, NULL, &options);
    } else if (session && ws_can_run_again(session)) {
        propose_again(window, &options);
    } else {
        ws_window_open_with(window, NULL, &options);
    }
}

void ws_ask_for_gpu(WsWindow *window)
{
    WsSession *session = ws_window_get_session(window);
    g_auto(ws_options) options = shown_options(window);
    const char *accept = _("_Apply");

    if (session && ws_can_run_again(session))
        accept = ws_session_is_run(session) ? _("_Run Again") : _("_Run Again…");
    ws_gpu_form_edit(GTK_WINDOW(window), &options, accept, on_gpu_accepted);
}

static gboolean on_drop(WsWindow *window, const GValue *value)
{
    const GSList *files = g_value_get_boxed(value);
    const char *path = files ? g_file_peek_path(files->data) : NULL;

    if (!path)
        ws_window_toast(window, _("Only a file on this computer can be opened"));
    else if (files->next)
        ws_window_toast(window, _("Drop one file at a time"));
    else
        ws_open_path(window, path);
    return true;
}

static void remember_file(const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, NULL);

    if (!ws_is_example(path))
        ws_recent_add(WS_RECENT_TARGETS, &(ws_recent){ .command = (char *[]){ path, NULL } });
}

static void remember_program(char *const *command, const char *folder)
{
    g_autofree char *absolute_folder = g_canonicalize_filename(folder ? folder : ".", NULL);
    g_auto(GStrv) words = g_strdupv((char **)command);

    if (strchr(command[0], '/')) {
        g_free(words[0]);
        words[0] = g_canonicalize_filename(command[0], absolute_folder);
    }
    ws_recent_add(WS_RECENT_TARGETS, &(ws_recent){ words, absolute_folder });
}

/* True the first time that it is asked about a name, for each session or study. */
static bool is_news(void *session, const char *name)
{
    g_autofree char *mark = g_strconcat("ws-remembered ", name, NULL);
    bool known = g_object_get_data(G_OBJECT(session), mark);

    g_object_set_data(G_OBJECT(session), mark, session);
    return !known;
}

static void remember_session(WsWindow *window)
{
    WsSession *session = ws_window_get_session(window);
    WsStudyPage *study = ws_window_get_study(window);

    if (study && is_news(study, ws_study_page_get_path(study)))
        remember_file(ws_study_page_get_path(study));
    if (!session || !ws_session_get_recording(session) || ws_window_get_point(window))
        return;
    char *const *command = ws_session_get_command(session);
    const char *saved = ws_session_get_path(session);

    if (is_news(session, command[0])) {
        if (ws_target_kind_of(command[0]) == WS_TARGET_PROGRAM)
            remember_program(command, ws_session_get_folder(session));
        else
            remember_file(command[0]);
    }
    if (saved && is_news(session, saved))
        remember_file(saved);
}

void ws_open_attach(WsWindow *window)
{
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), window);
    gtk_widget_add_controller(GTK_WIDGET(window), GTK_EVENT_CONTROLLER(target));
    g_signal_connect(window, "changed", G_CALLBACK(remember_session), NULL);
    remember_session(window);
}
