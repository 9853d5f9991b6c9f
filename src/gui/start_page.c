#include "gui/start_page.h"

#include "gui/gpu_form.h"
#include "gui/launch_notes.h"
#include "gui/recent_list.h"

enum { SIDE_WIDTH = 270, MOST_WIDTH = 1240, CARD_CHARACTERS = 22, MOST_COLUMNS = 3 };

static GtkWidget *new_paragraph(const char *text, const char *css_class)
{
    GtkWidget *label = ws_label_new(text, css_class);

    g_object_set(label, "wrap", true, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars",
                 CARD_CHARACTERS, "max-width-chars", CARD_CHARACTERS, NULL);
    return label;
}

static GtkWidget *new_card(const char *path)
{
    g_auto(ws_launch_notes) notes = ws_launch_notes_read(path);
    GtkWidget *lesson = new_paragraph(notes.summary, "caption");
    GtkWidget *content =
        ws_box(GTK_ORIENTATION_VERTICAL, 3, new_paragraph(notes.title, "heading"), lesson, NULL);
    GtkWidget *card =
        g_object_new(GTK_TYPE_BUTTON, "child", content, "tooltip-text", notes.description, NULL);

    g_object_set(lesson, "lines", 3, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    ws_set_margins(content, 12, 10);
    gtk_widget_add_css_class(card, "card");
    ws_name(card, notes.title);
    gtk_actionable_set_action_target_value(GTK_ACTIONABLE(card), g_variant_new_bytestring(path));
    gtk_actionable_set_action_name(GTK_ACTIONABLE(card), "win.open-path");
    return g_object_new(GTK_TYPE_FLOW_BOX_CHILD, "child", card, "focusable", false, NULL);
}

static GtkWidget *new_examples(void)
{
    g_autoptr(GPtrArray) paths = ws_example_paths();
    GtkWidget *cards = g_object_new(GTK_TYPE_FLOW_BOX, "homogeneous", true, "selection-mode",
                                    GTK_SELECTION_NONE, "max-children-per-line", MOST_COLUMNS,
                                    "column-spacing", 2, "row-spacing", 2, "hexpand", true, NULL);
    GtkWidget *heading =
        ws_box(GTK_ORIENTATION_VERTICAL, 2, ws_label_new(_("Examples"), "title-4"),
               new_paragraph(_("Each runs a slow kernel and then its cure. None needs CUDA."),
                             "dim-label"),
               NULL);

    for (guint i = 0; i < paths->len; i++)
        gtk_flow_box_append(GTK_FLOW_BOX(cards), new_card(paths->pdata[i]));
    ws_name(cards, _("Examples"));
    gtk_widget_set_margin_start(heading, 3);
    return ws_box(GTK_ORIENTATION_VERTICAL, 8, heading, cards, NULL);
}

static GtkWidget *new_button(const char *label, const char *action)
{
    return g_object_new(GTK_TYPE_BUTTON, "label", label, "use-underline", true, "action-name",
                        action, NULL);
}

/* A changed GPU stays for whatever is opened next, which must not come as a surprise. */
static GtkWidget *new_gpu_button(const ws_options *options)
{
    g_autofree char *summary = ws_gpu_summary(options);
    g_autofree char *text = g_strdup_printf(_("GPU: %s"), summary);
    GtkWidget *label = new_paragraph(text, NULL);

    g_object_set(label, "xalign", 0.5, "justify", GTK_JUSTIFY_CENTER, NULL);
    return g_object_new(GTK_TYPE_BUTTON, "child", label, "action-name", "win.gpu", "tooltip-text",
                        _("Change the GPU"), NULL);
}

static GtkWidget *new_side(const ws_options *options)
{
    GtkWidget *run = new_button(_("_Run a Program…"), "win.open-program");
    GtkWidget *buttons =
        ws_box(GTK_ORIENTATION_VERTICAL, 6, run, new_button(_("Open a _File…"), "win.open"),
               new_gpu_button(options),
               new_paragraph(_("Or drop a program, a launch file, a study or a recording here."),
                             "dim-label"),
               NULL);
    GtkWidget *side = ws_box(GTK_ORIENTATION_VERTICAL, 12,
                             ws_box(GTK_ORIENTATION_VERTICAL, 8,
                                    ws_label_new(_("Your Own Kernels"), "title-4"), buttons, NULL),
                             ws_recent_list_new(), NULL);

    gtk_widget_add_css_class(run, "suggested-action");
    g_object_set(side, "width-request", SIDE_WIDTH, "hexpand", false, NULL);
    return side;
}

static GtkWidget *new_greeting(void)
{
    GtkWidget *icon = g_object_new(GTK_TYPE_IMAGE, "icon-name", PACKAGE, "pixel-size", 56,
                                   "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    GtkWidget *words = ws_box(
        GTK_ORIENTATION_VERTICAL, 2, ws_label_new(_("Watch a GPU at Work"), "title-1"),
        new_paragraph(_("See what every warp waits for, and what limits a kernel."), "dim-label"),
        NULL);

    g_object_set(words, "hexpand", true, "valign", GTK_ALIGN_CENTER, NULL);
    return ws_box(GTK_ORIENTATION_HORIZONTAL, 14, icon, words, NULL);
}

GtkWidget *ws_start_page_new(const ws_options *options)
{
    GtkWidget *content = ws_box(GTK_ORIENTATION_VERTICAL, 18, new_greeting(),
                                ws_columns(28, new_examples(), new_side(options)), NULL);
    GtkWidget *clamp = g_object_new(ADW_TYPE_CLAMP, "maximum-size", MOST_WIDTH,
                                    "tightening-threshold", MOST_WIDTH, "child", content, NULL);

    ws_set_margins(content, 24, 18);
    gtk_widget_set_valign(content, GTK_ALIGN_CENTER);
    return ws_scrolled(
        g_object_new(GTK_TYPE_VIEWPORT, "child", clamp, "scroll-to-focus", true, NULL));
}
