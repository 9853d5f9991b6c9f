#include "gui/open_dialog.h"

#include "gui/dialogs.h"
#include "gui/gpu_form.h"
#include "gui/open_words.h"

enum { WIDTH = 620, COMMAND_HEIGHT = 64 };

typedef struct {
    WsWindow *window;
    ws_open_purpose purpose;
    ws_options options;
    ws_dialog dialog;
    GtkWidget *target, *arguments, *folder;
    GtkWidget *simulation, *gpu, *mode, *cold, *paused;
    GtkWidget *problem;
} open_dialog;

static const char PARTS[] = "ws-open-dialog";
static const char BYTES[] = "ws-bytes";

static void free_dialog(void *data)
{
    open_dialog *open = data;

    ws_options_free(&open->options);
    g_free(open);
}

static open_dialog *dialog_of(GtkWindow *window)
{
    return g_object_get_data(G_OBJECT(window), PARTS);
}

/* Names and arguments need not be UTF-8, so an entry keeps its bytes until it is edited. */
static void put_bytes(GtkWidget *entry, const char *bytes)
{
    g_autofree char *text = g_utf8_make_valid(bytes, -1);

    g_object_set_data_full(G_OBJECT(entry), BYTES, g_strdup(bytes), g_free);
    gtk_editable_set_text(GTK_EDITABLE(entry), text);
    gtk_editable_set_position(GTK_EDITABLE(entry), -1);
}

static const char *get_bytes(GtkWidget *entry)
{
    const char *bytes = g_object_get_data(G_OBJECT(entry), BYTES);
    const char *text = gtk_editable_get_text(GTK_EDITABLE(entry));
    g_autofree char *shown = bytes ? g_utf8_make_valid(bytes, -1) : NULL;

    return g_strcmp0(shown, text) == 0 ? bytes : text;
}

static char *get_target(const open_dialog *open)
{
    return g_strstrip(g_strdup(get_bytes(open->target)));
}

static void complain(open_dialog *open, const ws_error *error)
{
    g_autofree char *text = ws_error_text(error);

    g_object_set(open->problem, "label", text, "visible", true, NULL);
}

static void on_target(open_dialog *open)
{
    g_autofree char *target = get_target(open);
    ws_target_kind kind = ws_target_kind_of(target);
    bool runs = kind == WS_TARGET_PROGRAM || kind == WS_TARGET_LAUNCH_FILE;

    gtk_widget_set_sensitive(open->arguments, kind == WS_TARGET_PROGRAM);
    gtk_widget_set_sensitive(open->simulation, runs);
    gtk_button_set_label(GTK_BUTTON(open->dialog.accept), runs ? _("_Run") : _("_Open"));
}

static void show_gpu(open_dialog *open)
{
    g_autofree char *summary = ws_gpu_summary(&open->options);
    g_autofree char *markup = g_markup_escape_text(summary, -1);

    adw_action_row_set_subtitle(ADW_ACTION_ROW(open->gpu), markup);
}

static void on_gpu_accepted(GtkWindow *window, const ws_gpu_draft *draft)
{
    ws_gpu_draft_apply(draft, &dialog_of(window)->options);
    show_gpu(dialog_of(window));
}

static void on_gpu(open_dialog *open)
{
    ws_gpu_form_edit(open->dialog.window, &open->options, _("_Apply"), on_gpu_accepted);
}

static void on_target_chosen(GtkWindow *window, const char *path)
{
    put_bytes(dialog_of(window)->target, path);
    gtk_widget_grab_focus(dialog_of(window)->arguments);
}

static void on_folder_chosen(GtkWindow *window, const char *path)
{
    put_bytes(dialog_of(window)->folder, path);
}

static char *get_folder(const open_dialog *open)
{
    g_autofree char *typed = g_strstrip(g_strdup(get_bytes(open->folder)));

    return ws_typed_path(typed, NULL);
}

static void on_browse_target(open_dialog *open)
{
    g_autofree char *folder = get_folder(open);

    ws_ask_for_file(open->dialog.window, &(ws_file_question){ .title = _("Choose the Target"),
                                                              .folder = folder,
                                                              .chosen = on_target_chosen });
}

static void on_browse_folder(open_dialog *open)
{
    g_autofree char *folder = get_folder(open);

    ws_ask_for_file(open->dialog.window,
                    &(ws_file_question){ .title = _("Choose the Working Folder"),
                                         .action = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                                         .folder = folder,
                                         .chosen = on_folder_chosen });
}

static bool read_options(open_dialog *open, ws_error *error)
{
    ws_gpu gpu;

    open->options.functional = adw_combo_row_get_selected(ADW_COMBO_ROW(open->mode)) == 1;
    open->options.cold = gtk_switch_get_active(GTK_SWITCH(open->cold));
    if (open->options.functional) {
        open->options.max_cycles = 0;
        open->options.samples = false;
        g_clear_pointer(&open->options.timed, free);
    }
    return !gtk_widget_get_sensitive(open->simulation) ||
           ws_options_load_gpu(&open->options, &gpu, error);
}

static void on_accept(open_dialog *open)
{
    g_autofree char *target = get_target(open), *folder = get_folder(open);
    const char *arguments =
        gtk_widget_get_sensitive(open->arguments) ? get_bytes(open->arguments) : "";
    ws_error error;
    g_auto(GStrv) command = ws_typed_command(target, arguments, folder, &error);

    if (!command || !read_options(open, &error)) {
        complain(open, &error);
        return;
    }
    g_autoptr(GtkWindow) kept = g_object_ref(open->dialog.window);
    ws_window_set_starts_paused(open->window, gtk_switch_get_active(GTK_SWITCH(open->paused)));
    gtk_window_destroy(kept);
    ws_window_open_in(open->window, folder, command, &open->options, open->purpose != WS_OPEN_NEW);
}

static GtkWidget *new_list(void)
{
    GtkWidget *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

    gtk_widget_add_css_class(list, "boxed-list");
    return list;
}

static GtkWidget *add_entry(GtkWidget *list, const char *title)
{
    GtkWidget *entry =
        g_object_new(ADW_TYPE_ENTRY_ROW, "title", title, "activates-default", true, NULL);

    gtk_list_box_append(GTK_LIST_BOX(list), entry);
    return entry;
}

static void add_browse_button(open_dialog *open, GtkWidget *entry, const char *icon,
                              const char *description, void (*clicked)(open_dialog *open))
{
    GtkWidget *button = ws_icon_button(icon, NULL, description);

    gtk_widget_add_css_class(button, "flat");
    gtk_widget_set_valign(button, GTK_ALIGN_CENTER);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(clicked), open);
    adw_entry_row_add_suffix(ADW_ENTRY_ROW(entry), button);
}

static GtkWidget *new_command_rows(open_dialog *open)
{
    GtkWidget *list = new_list();

    open->target = add_entry(list, _("Program, launch file or recording"));
    open->arguments = add_entry(list, _("Arguments, quoted as in a shell"));
    open->folder = add_entry(list, _("Working folder"));
    gtk_widget_set_tooltip_text(open->arguments,
                                _("No shell runs, so $, *, ~, | and > reach the program as typed"));
    add_browse_button(open, open->target, "document-open-symbolic", _("Choose the Target"),
                      on_browse_target);
    add_browse_button(open, open->folder, "folder-open-symbolic", _("Choose the Working Folder"),
                      on_browse_folder);
    g_signal_connect_swapped(open->target, "changed", G_CALLBACK(on_target), open);
    return list;
}

static GtkWidget *add_row(GtkWidget *list, const char *title, const char *subtitle,
                          GtkWidget *control)
{
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                  "use-underline", true, "activatable-widget", control, NULL);

    gtk_widget_set_valign(control, GTK_ALIGN_CENTER);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), control);
    gtk_list_box_append(GTK_LIST_BOX(list), row);
    return row;
}

static GtkWidget *new_simulation_rows(open_dialog *open)
{
    GtkWidget *list = new_list(), *change = gtk_button_new_with_label(_("Change…"));
    g_autoptr(GtkStringList) modes =
        gtk_string_list_new((const char *[]){ _("Timing"), _("Functional"), NULL });

    open->gpu = add_row(list, _("_GPU"), "", change);
    g_signal_connect_swapped(change, "clicked", G_CALLBACK(on_gpu), open);
    open->mode =
        g_object_new(ADW_TYPE_COMBO_ROW, "title", _("_Mode"), "use-underline", true, "subtitle",
                     _("Functional is faster, but counts no cycles"), "model", modes, NULL);
    adw_combo_row_set_selected(ADW_COMBO_ROW(open->mode), open->options.functional);
    gtk_list_box_append(GTK_LIST_BOX(list), open->mode);
    open->cold = g_object_new(GTK_TYPE_SWITCH, "active", open->options.cold, NULL);
    add_row(list, _("Co_ld caches"), _("Empty them before each launch"), open->cold);
    open->paused =
        g_object_new(GTK_TYPE_SWITCH, "active", ws_window_starts_paused(open->window), NULL);
    add_row(list, _("Start _paused"), _("Wait at the first launch"), open->paused);
    show_gpu(open);
    return open->simulation = list;
}

static GtkWidget *new_message(const char *text, const char *css_class)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", true,
                                    "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 1,
                                    "accessible-role", GTK_ACCESSIBLE_ROLE_ALERT, NULL);

    gtk_widget_add_css_class(label, css_class);
    return label;
}

/* All of the command is shown, since an entry would hide the end of a long one. */
static GtkWidget *new_warning(char *const *command)
{
    g_autofree char *words = ws_words_join(command), *valid = g_utf8_make_valid(words, -1);
    GtkWidget *scroller = ws_scrolled(new_message(valid, "monospace"));

    g_object_set(scroller, "propagate-natural-height", true, "max-content-height", COMMAND_HEIGHT,
                 "overlay-scrolling", false, NULL);
    return ws_box(
        GTK_ORIENTATION_VERTICAL, 4,
        new_message(_("The recording names this command. Run it only if you trust it."), "warning"),
        scroller, NULL);
}

static GtkWidget *new_body(open_dialog *open, const ws_open_proposal *proposal)
{
    open->problem = new_message("", "error");
    g_object_set(open->problem, "visible", false, "lines", 3, "ellipsize", PANGO_ELLIPSIZE_END,
                 NULL);

    GtkWidget *body = ws_box(GTK_ORIENTATION_VERTICAL, 12, open->problem, new_command_rows(open),
                             new_simulation_rows(open), NULL);

    if (proposal->purpose == WS_OPEN_RECORDED && proposal->command[0])
        gtk_box_prepend(GTK_BOX(body), new_warning(proposal->command));
    ws_set_margins(body, 18, 16);
    return body;
}

static void fill_in(open_dialog *open, const ws_open_proposal *proposal)
{
    g_autofree char *folder = ws_typed_path(proposal->folder ? proposal->folder : ".", NULL);
    bool has_target = proposal->command && proposal->command[0];

    put_bytes(open->folder, folder);
    if (has_target) {
        g_autofree char *arguments = ws_words_join(proposal->command + 1);

        put_bytes(open->target, proposal->command[0]);
        put_bytes(open->arguments, arguments);
    }
    if (proposal->purpose == WS_OPEN_RECORDED)
        gtk_widget_grab_focus(open->dialog.cancel); /* so that a stray Return runs nothing */
    else
        gtk_widget_grab_focus(has_target && gtk_widget_get_sensitive(open->arguments)
                                  ? open->arguments
                                  : open->target);
}

void ws_open_dialog_show(WsWindow *window, const ws_open_proposal *proposal)
{
    open_dialog *open = g_new(open_dialog, 1);
    const char *title = proposal->purpose == WS_OPEN_NEW ? _("Run a Program") : _("Run Again");

    *open = (open_dialog){
        .window = window,
        .purpose = proposal->purpose,
        .options =
            ws_options_copy(proposal->options ? proposal->options : ws_window_get_options(window)),
        .dialog = ws_dialog_new(GTK_WINDOW(window), title, _("_Run")),
    };
    g_object_set_data_full(G_OBJECT(open->dialog.window), PARTS, open, free_dialog);
    gtk_box_append(open->dialog.content, new_body(open, proposal));
    g_signal_connect_swapped(open->dialog.accept, "clicked", G_CALLBACK(on_accept), open);
    gtk_window_set_default_size(open->dialog.window, WIDTH, -1);
    fill_in(open, proposal);
    gtk_window_present(open->dialog.window);
}
