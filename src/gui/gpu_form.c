#include "gui/gpu_form.h"

#include "gui/dialogs.h"
#include "gui/gpu_browser.h"
#include "gui/recent.h"
#include "gui/window.h"
#include "run/gpu_file.h"

enum { WIDTH = 900, HEIGHT = 600 };

typedef struct {
    ws_gpu_draft *draft;
    ws_gpu_accepted *accepted;
    ws_dialog dialog;
    GtkWidget *browser, *message;
    GtkDropDown *base;
    GPtrArray *bases; /* of its entries, each a name or a path */
    bool updating;
} gpu_form;

static const char PARTS[] = "ws-gpu-form";

static void free_form(void *data)
{
    gpu_form *form = data;

    ws_gpu_draft_free(form->draft);
    g_ptr_array_unref(form->bases);
    g_free(form);
}

static void say(gpu_form *form, const char *text, const char *css_class)
{
    gtk_label_set_text(GTK_LABEL(form->message), text);
    gtk_widget_set_css_classes(form->message, (const char *[]){ css_class, NULL });
}

static void complain(gpu_form *form, const ws_error *error)
{
    g_autofree char *text = ws_error_text(error);

    say(form, text, "error");
}

static guint offer_base(gpu_form *form, const char *base)
{
    GtkStringList *labels = GTK_STRING_LIST(gtk_drop_down_get_model(form->base));
    guint place = form->bases->len;

    if (!g_ptr_array_find_with_equal_func(form->bases, base, g_str_equal, &place)) {
        g_ptr_array_add(form->bases, g_strdup(base));
        gtk_string_list_take(labels, g_filename_display_basename(base));
    }
    return place;
}

static void update(void *data)
{
    gpu_form *form = data;
    const ws_gpu_key *faulty = ws_gpu_draft_faulty_key(form->draft);
    g_autofree char *base = g_filename_display_name(ws_gpu_draft_base(form->draft));

    form->updating = true;
    gtk_drop_down_set_selected(form->base, offer_base(form, ws_gpu_draft_base(form->draft)));
    form->updating = false;
    gtk_widget_set_tooltip_text(GTK_WIDGET(form->base), base);
    ws_gpu_browser_update(form->browser);

    g_autofree char *text = faulty ? g_strdup_printf(_("Mend %s to go on."), faulty->key) : NULL;
    say(form, text ? text : "", "error");
}

/* If it is not, the user is taken to the key that is at fault. */
static bool is_possible(gpu_form *form)
{
    const ws_gpu_key *faulty = ws_gpu_draft_faulty_key(form->draft);

    if (faulty)
        ws_gpu_browser_go_to(form->browser, faulty);
    return !faulty;
}

static void remember_base(const gpu_form *form)
{
    char *base = (char *)ws_gpu_draft_base(form->draft);

    if (g_path_is_absolute(base))
        ws_recent_add(WS_RECENT_GPUS, &(ws_recent){ .command = (char *[]){ base, NULL } });
}

static void start_from(GtkWindow *window, const char *base)
{
    gpu_form *form = g_object_get_data(G_OBJECT(window), PARTS);
    ws_error error;

    if (ws_gpu_draft_rebase(form->draft, base, &error)) {
        remember_base(form);
    } else {
        update(form); /* which takes the choice back */
        complain(form, &error);
    }
}

static void on_base(gpu_form *form)
{
    if (!form->updating)
        start_from(form->dialog.window, form->bases->pdata[gtk_drop_down_get_selected(form->base)]);
}

static void on_browse(gpu_form *form)
{
    ws_ask_for_file(form->dialog.window,
                    &(ws_file_question){ .title = _("Start From a Description"),
                                         .kind = _("GPU Descriptions"),
                                         .patterns = "*" WS_GPU_EXTENSION,
                                         .chosen = start_from });
}

static void save(GtkWindow *window, const char *path)
{
    gpu_form *form = g_object_get_data(G_OBJECT(window), PARTS);
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *text = g_strdup_printf(_("Saved %s, which --gpu also takes."), name);
    ws_error error;

    if (!ws_gpu_draft_save(form->draft, path, &error)) {
        complain(form, &error);
        return;
    }
    remember_base(form);
    say(form, text, "success");
}

static void on_save(gpu_form *form)
{
    const char *base = ws_gpu_draft_base(form->draft);
    g_autofree char *own_name = g_filename_display_basename(base);
    g_autofree char *new_name = g_strconcat(own_name, "-changed" WS_GPU_EXTENSION, NULL);
    g_autofree char *folder = g_path_get_dirname(base);

    if (is_possible(form))
        ws_ask_for_file(form->dialog.window,
                        &(ws_file_question){ .title = _("Save GPU Description"),
                                             .action = GTK_FILE_CHOOSER_ACTION_SAVE,
                                             .folder = folder,
                                             .name = g_path_is_absolute(base) ? own_name : new_name,
                                             .kind = _("GPU Descriptions"),
                                             .patterns = "*" WS_GPU_EXTENSION,
                                             .chosen = save });
}

static void on_reset(gpu_form *form)
{
    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++)
        if (ws_gpu_draft_is_changed(form->draft, key))
            ws_gpu_draft_type(form->draft, key, NULL);
}

static void on_accept(gpu_form *form)
{
    if (!is_possible(form))
        return;
    g_autoptr(GtkWindow) window = g_object_ref(form->dialog.window);
    GtkWindow *parent = gtk_window_get_transient_for(window);

    gtk_window_destroy(window);
    form->accepted(parent, form->draft);
}

static GtkWidget *on_click(GtkWidget *button, void (*clicked)(gpu_form *form), gpu_form *form)
{
    gtk_widget_set_valign(button, GTK_ALIGN_CENTER);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(clicked), form);
    return button;
}

static GtkWidget *new_base_control(gpu_form *form)
{
    GtkWidget *control = gtk_drop_down_new(G_LIST_MODEL(gtk_string_list_new(NULL)), NULL);
    GtkWidget *browse =
        ws_icon_button("document-open-symbolic", NULL, _("Start From a Description File"));
    GtkWidget *label = gtk_label_new_with_mnemonic(_("Start _from"));
    GtkWidget *both =
        ws_box(GTK_ORIENTATION_HORIZONTAL, 0, control, on_click(browse, on_browse, form), NULL);
    g_autoptr(GPtrArray) saved = ws_recent_read(WS_RECENT_GPUS);
    g_auto(GStrv) shipped = ws_gpu_shipped_names();

    form->base = GTK_DROP_DOWN(control);
    for (char **name = shipped; *name; name++)
        offer_base(form, *name);
    for (guint i = 0; i < saved->len; i++) {
        const ws_recent *file = saved->pdata[i];

        if (g_file_test(file->command[0], G_FILE_TEST_IS_REGULAR))
            offer_base(form, file->command[0]);
    }
    ws_name(control, _("Description to Start From"));
    gtk_label_set_mnemonic_widget(GTK_LABEL(label), control);
    gtk_widget_add_css_class(both, "linked");
    gtk_widget_set_valign(both, GTK_ALIGN_CENTER);
    g_signal_connect_swapped(control, "notify::selected", G_CALLBACK(on_base), form);
    return ws_box(GTK_ORIENTATION_HORIZONTAL, 8, label, both, NULL);
}

static GtkWidget *new_footer(gpu_form *form)
{
    form->message = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", true, "wrap", true,
                                 "wrap-mode", PANGO_WRAP_WORD_CHAR, "margin-start", 6,
                                 "accessible-role", GTK_ACCESSIBLE_ROLE_STATUS, NULL);

    GtkWidget *footer =
        ws_box(GTK_ORIENTATION_HORIZONTAL, 6, new_base_control(form), form->message,
               on_click(gtk_button_new_with_mnemonic(_("R_eset All")), on_reset, form),
               on_click(gtk_button_new_with_mnemonic(_("_Save As…")), on_save, form), NULL);
    ws_set_margins(footer, 12, 6);
    return footer;
}

static gpu_form *show_form(GtkWindow *parent, ws_gpu_draft *draft, const char *accept_label,
                           ws_gpu_accepted *accepted)
{
    gpu_form *form = g_new(gpu_form, 1);

    *form = (gpu_form){
        .draft = draft,
        .accepted = accepted,
        .dialog = ws_dialog_new(parent, _("GPU Description"), accept_label),
        .browser = ws_gpu_browser_new(draft),
        .bases = g_ptr_array_new_with_free_func(g_free),
    };
    g_object_set_data_full(G_OBJECT(form->dialog.window), PARTS, form, free_form);
    gtk_box_append(form->dialog.content, form->browser);
    gtk_box_append(form->dialog.content, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
    gtk_box_append(form->dialog.content, new_footer(form));
    on_click(form->dialog.accept, on_accept, form);
    ws_gpu_draft_watch(draft, update, form);
    update(form);
    gtk_window_set_default_size(form->dialog.window, WIDTH, HEIGHT);
    ws_gpu_browser_focus_search(form->browser);
    gtk_window_present(form->dialog.window);
    return form;
}

/* The description's file may have gone wrong since it was chosen; the form is where to mend that.
 */
void ws_gpu_form_edit(GtkWindow *parent, const ws_options *options, const char *accept_label,
                      ws_gpu_accepted *accepted)
{
    ws_options over_default = *options;
    ws_error error, default_error;
    ws_gpu_draft *draft = ws_gpu_draft_new(options, NULL, &error);

    over_default.gpu = NULL;
    if (draft) {
        show_form(parent, draft, accept_label, accepted);
    } else if ((draft = ws_gpu_draft_new(&over_default, NULL, &default_error))) {
        complain(show_form(parent, draft, accept_label, accepted), &error);
    } else {
        g_autofree char *text = ws_error_text(&default_error);

        ws_window_toast(ws_window_of(GTK_WIDGET(parent)), "%s", text);
    }
}

char *ws_gpu_summary(const ws_options *options)
{
    enum { MOST_NAMED = 2 };
    g_autofree char *base =
        g_filename_display_basename(options->gpu ? options->gpu : WS_DEFAULT_GPU);
    size_t count = options->setting_count;
    g_autoptr(GString) changes = g_string_new(NULL);

    if (!count)
        return g_steal_pointer(&base);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(changes, "%s%s", i ? ", " : "", options->settings[i]);
    if (count > MOST_NAMED)
        g_string_printf(changes, PLURAL_("%zu changed key", "%zu changed keys", count), count);

    g_autofree char *summary = g_strdup_printf(_("%s with %s"), base, changes->str);
    return g_utf8_make_valid(summary, -1);
}
