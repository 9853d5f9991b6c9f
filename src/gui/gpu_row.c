#include "gui/gpu_row.h"

#include "run/gpu_file.h"

enum { VALUE_WIDTH = 112, TEXT_WIDTH = 240, UNIT_CHARACTERS = 10 };

typedef struct {
    ws_gpu_draft *draft;
    const ws_gpu_key *key;
    GtkWidget *row, *name, *was, *value, *reset, *fault;
    bool updating;
} key_row;

static const char PARTS[] = "ws-gpu-row";

static const char *shown_text(const key_row *parts)
{
    if (!parts->key->choices)
        return gtk_editable_get_text(GTK_EDITABLE(parts->value));
    return gtk_string_object_get_string(
        gtk_drop_down_get_selected_item(GTK_DROP_DOWN(parts->value)));
}

static void on_value(key_row *parts)
{
    if (!parts->updating)
        ws_gpu_draft_type(parts->draft, parts->key, shown_text(parts));
}

static void on_halve(key_row *parts)
{
    ws_gpu_draft_scale(parts->draft, parts->key, 0.5);
}

static void on_double(key_row *parts)
{
    ws_gpu_draft_scale(parts->draft, parts->key, 2);
}

static void on_reset(key_row *parts)
{
    gtk_widget_grab_focus(parts->value);
    ws_gpu_draft_type(parts->draft, parts->key, NULL);
}

static void show_text(key_row *parts, const char *text)
{
    if (!parts->key->choices) {
        gtk_editable_set_text(GTK_EDITABLE(parts->value), text);
        return;
    }
    g_auto(GStrv) choices = g_strsplit(parts->key->choices, "|", 0);
    for (guint i = 0; choices[i]; i++)
        if (strcmp(choices[i], text) == 0)
            gtk_drop_down_set_selected(GTK_DROP_DOWN(parts->value), i);
}

static void set_class(GtkWidget *widget, const char *css_class, bool wanted)
{
    (wanted ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, css_class);
}

void ws_gpu_row_update(GtkWidget *row)
{
    key_row *parts = g_object_get_data(G_OBJECT(row), PARTS);
    g_autofree char *text = g_utf8_make_valid(ws_gpu_draft_text(parts->draft, parts->key), -1);
    g_autofree char *base = g_utf8_make_valid(ws_gpu_draft_base_text(parts->draft, parts->key), -1);
    g_autofree char *was = g_strdup_printf(_("was %s"), base);
    const char *fault = ws_gpu_draft_fault(parts->draft, parts->key);
    bool changed = ws_gpu_draft_is_changed(parts->draft, parts->key);

    parts->updating = true;
    if (strcmp(text, shown_text(parts)) != 0)
        show_text(parts, text);
    parts->updating = false;
    g_object_set(parts->was, "label", was, "visible", changed, NULL);
    g_object_set(parts->fault, "label", fault ? fault : "", "visible", fault != NULL, NULL);
    gtk_widget_set_sensitive(parts->reset, changed);
    gtk_widget_set_opacity(parts->reset, changed);
    set_class(parts->name, "accent", changed);
    set_class(parts->value, "error", fault);
}

void ws_gpu_row_focus(GtkWidget *row)
{
    const key_row *parts = g_object_get_data(G_OBJECT(row), PARTS);

    gtk_widget_grab_focus(parts->value);
    if (GTK_IS_EDITABLE(parts->value))
        gtk_editable_select_region(GTK_EDITABLE(parts->value), 0, -1);
}

static char *describe_key(const ws_gpu_key *key)
{
    if (key->type == WS_KEY_TEXT)
        return g_strdup(_(key->help));
    return g_strdup_printf(_("%s. From %s to %s"), _(key->help),
                           ws_gpu_exact_number(key->least).text,
                           ws_gpu_exact_number(key->greatest).text);
}

static GtkWidget *new_value(key_row *parts)
{
    const ws_gpu_key *key = parts->key;

    if (key->choices) {
        g_auto(GStrv) choices = g_strsplit(key->choices, "|", 0);

        parts->value = gtk_drop_down_new_from_strings((const char **)choices);
    } else {
        parts->value = g_object_new(GTK_TYPE_ENTRY, "activates-default", true, "width-chars", 1,
                                    "max-width-chars", 1, "truncate-multiline", true, "xalign",
                                    key->type == WS_KEY_TEXT ? 0.0 : 1.0, NULL);
    }
    gtk_widget_set_size_request(parts->value, key->type == WS_KEY_TEXT ? TEXT_WIDTH : VALUE_WIDTH,
                                -1);
    ws_name(parts->value, key->key);
    g_signal_connect_swapped(parts->value, key->choices ? "notify::selected" : "changed",
                             G_CALLBACK(on_value), parts);
    return parts->value;
}

static GtkWidget *wire_button(key_row *parts, GtkWidget *button, const char *verb,
                              void (*clicked)(key_row *parts))
{
    g_autofree char *description = g_strjoin(" ", verb, parts->key->key, NULL);

    ws_describe(button, description);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(clicked), parts);
    return button;
}

static GtkWidget *new_controls(key_row *parts)
{
    GtkWidget *controls = ws_box(GTK_ORIENTATION_HORIZONTAL, 6, new_value(parts), NULL);

    if (parts->key->type != WS_KEY_TEXT) {
        GtkWidget *unit = ws_label_new(parts->key->unit, "dim-label");
        GtkWidget *steps = ws_box(
            GTK_ORIENTATION_HORIZONTAL, 0,
            wire_button(parts, gtk_button_new_with_label("÷2"), _("Halve"), on_halve),
            wire_button(parts, gtk_button_new_with_label("×2"), _("Double"), on_double), NULL);

        gtk_label_set_width_chars(GTK_LABEL(unit), UNIT_CHARACTERS);
        gtk_widget_add_css_class(steps, "linked");
        gtk_widget_add_css_class(steps, "narrow");
        gtk_box_append(GTK_BOX(controls), unit);
        gtk_box_append(GTK_BOX(controls), steps);
    }
    parts->reset = wire_button(parts, gtk_button_new_from_icon_name("edit-undo-symbolic"),
                               _("Reset"), on_reset);
    gtk_widget_add_css_class(parts->reset, "flat");
    gtk_box_append(GTK_BOX(controls), parts->reset);
    gtk_widget_set_valign(controls, GTK_ALIGN_CENTER);
    return controls;
}

static GtkWidget *new_caption(const char *text, const char *css_class)
{
    GtkWidget *label = ws_label_new(text, "caption");

    g_object_set(label, "wrap", true, "wrap-mode", PANGO_WRAP_WORD_CHAR, "hexpand", true, NULL);
    gtk_widget_add_css_class(label, css_class);
    return label;
}

GtkWidget *ws_gpu_row_new(ws_gpu_draft *draft, const ws_gpu_key *key)
{
    g_autofree char *meaning = describe_key(key);
    key_row *parts = g_new(key_row, 1);

    *parts = (key_row){
        .draft = draft,
        .key = key,
        .name = ws_label_new(key->key, "heading"),
        .was = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL),
        .fault = new_caption("", "error"),
    };
    GtkWidget *text = ws_box(GTK_ORIENTATION_VERTICAL, 2,
                             ws_box(GTK_ORIENTATION_HORIZONTAL, 8, parts->name, parts->was, NULL),
                             new_caption(meaning, "dim-label"), NULL);
    GtkWidget *content =
        ws_box(GTK_ORIENTATION_VERTICAL, 4,
               ws_box(GTK_ORIENTATION_HORIZONTAL, 12, text, new_controls(parts), NULL),
               parts->fault, NULL);

    ws_set_margins(content, 10, 6);
    gtk_widget_add_css_class(parts->was, "accent");
    gtk_accessible_update_property(GTK_ACCESSIBLE(parts->value),
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, meaning, -1);
    parts->row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", content, "activatable", false,
                              "focusable", false, NULL);
    g_object_set_data_full(G_OBJECT(parts->row), PARTS, parts, g_free);
    ws_gpu_row_update(parts->row);
    return parts->row;
}
