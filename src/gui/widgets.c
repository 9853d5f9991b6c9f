#include "gui/widgets.h"

#include <math.h>

void ws_watch(WsSession *session, void *object, GCallback update)
{
    g_signal_connect_object(session, "changed", update, object, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "moved", update, object, G_CONNECT_SWAPPED);
    ((void (*)(void *, WsSession *))update)(object, session);
}

/* The font is the desktop's, a little smaller. */
ws_frame ws_widget_frame(GtkWidget *widget, WsSession *session)
{
    PangoContext *context = gtk_widget_get_pango_context(widget);
    const PangoFontDescription *font = pango_context_get_font_description(context);
    double size = pango_units_to_double(pango_font_description_get_size(font));
    bool dark = adw_style_manager_get_dark(adw_style_manager_get_default());

    if (!pango_font_description_get_size_is_absolute(font))
        size *= fmax(pango_cairo_context_get_resolution(context), 96) / 72;
    ws_frame frame = {
        .width = gtk_widget_get_width(widget),
        .height = gtk_widget_get_height(widget),
        .resolution = gtk_widget_get_scale_factor(widget),
        .theme = dark ? &ws_theme_dark : &ws_theme_light,
        .font = pango_font_description_get_family(font),
        .font_size = round(0.9 * size),
    };
    if (session)
        ws_session_aim(session, &frame);
    return frame;
}

void ws_name(GtkWidget *widget, const char *name)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    /* It is the button within these that takes the keyboard. */
    if (GTK_IS_MENU_BUTTON(widget) || GTK_IS_DROP_DOWN(widget))
        ws_name(gtk_widget_get_first_child(widget), name);
}

void ws_describe(GtkWidget *widget, const char *description)
{
    if (g_strcmp0(gtk_widget_get_tooltip_text(widget), description) == 0)
        return;
    gtk_widget_set_tooltip_text(widget, description);
    ws_name(widget, description);
}

GtkWidget *ws_icon_button(const char *icon, const char *action, const char *description)
{
    GtkWidget *button = gtk_button_new_from_icon_name(icon);

    if (action)
        gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
    gtk_widget_set_focus_on_click(button, false);
    ws_describe(button, description);
    return button;
}

GtkWidget *ws_label_new(const char *text, const char *css_class)
{
    GtkWidget *label = gtk_label_new(text);

    gtk_label_set_xalign(GTK_LABEL(label), 0);
    if (css_class)
        gtk_widget_add_css_class(label, css_class);
    return label;
}

GtkWidget *ws_scrolled(GtkWidget *child)
{
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", child, "hscrollbar-policy",
                        GTK_POLICY_NEVER, "vexpand", true, NULL);
}

void ws_set_margins(GtkWidget *widget, int horizontal, int vertical)
{
    g_object_set(widget, "margin-start", horizontal, "margin-end", horizontal, "margin-top",
                 vertical, "margin-bottom", vertical, NULL);
}

GtkWidget *ws_box(GtkOrientation orientation, int spacing, ...)
{
    GtkWidget *box = gtk_box_new(orientation, spacing), *child;
    va_list children;

    va_start(children, spacing);
    while ((child = va_arg(children, GtkWidget *)))
        gtk_box_append(GTK_BOX(box), child);
    va_end(children);
    return box;
}

GtkWidget *ws_columns(int spacing, GtkWidget *left, GtkWidget *right)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", spacing, NULL);

    gtk_grid_attach(grid, left, 0, 0, 1, 1);
    gtk_grid_attach(grid, right, 1, 0, 1, 1);
    return GTK_WIDGET(grid);
}

GtkWidget *ws_titled(const char *title, GtkWidget *button, GtkWidget *content)
{
    GtkWidget *label = ws_label_new(title, "heading");
    GtkWidget *heading = ws_box(GTK_ORIENTATION_HORIZONTAL, 0, label, button, NULL);

    g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_END, "hexpand", true, NULL);
    g_object_set(heading, "margin-start", 12, "margin-end", 6, "margin-top", 3, "height-request",
                 32, NULL);
    if (button)
        gtk_widget_add_css_class(button, "flat");
    return ws_box(GTK_ORIENTATION_VERTICAL, 0, heading, content, NULL);
}

GtkPaned *ws_paned(GtkOrientation orientation, GtkWidget *main)
{
    return g_object_new(GTK_TYPE_PANED, "orientation", orientation, "start-child", main,
                        "resize-end-child", false, "shrink-start-child", false, "shrink-end-child",
                        false, NULL);
}

void ws_set_class(GtkWidget *widget, const char *css_class, bool wanted)
{
    if (wanted != gtk_widget_has_css_class(widget, css_class))
        (wanted ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, css_class);
}

void ws_on_escape(GtkWidget *widget, GtkShortcutAction *action)
{
    GtkEventController *keys = gtk_shortcut_controller_new();

    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0), action));
    gtk_widget_add_controller(widget, keys);
}

static void leave_parent(GtkWindow *dialog)
{
    gtk_window_set_transient_for(dialog, NULL);
}

/* A closed dialog may be kept by a job, and GTK would leave it pointing to a parent that is gone.
 */
void ws_close_with_parent(GtkWindow *dialog)
{
    gtk_window_set_destroy_with_parent(dialog, true);
    g_signal_connect(dialog, "unrealize", G_CALLBACK(leave_parent), NULL);
}

void ws_show_sheet(GtkWindow *parent, const char *title, GtkWidget *button, GtkWidget *content,
                   GtkWidget *focus)
{
    enum { MARGIN = 48, WIDEST = 940 };
    GtkWidget *header = adw_header_bar_new();
    GtkWindow *sheet =
        g_object_new(ADW_TYPE_WINDOW, "title", title, "transient-for", parent, "modal", true,
                     "content", ws_box(GTK_ORIENTATION_VERTICAL, 0, header, content, NULL), NULL);

    ws_close_with_parent(sheet);
    if (button)
        adw_header_bar_pack_start(ADW_HEADER_BAR(header), button);
    gtk_window_set_default_size(sheet,
                                MIN(gtk_widget_get_width(GTK_WIDGET(parent)) - MARGIN, WIDEST),
                                gtk_widget_get_height(GTK_WIDGET(parent)) - MARGIN);
    ws_on_escape(GTK_WIDGET(sheet), gtk_named_action_new("window.close"));
    gtk_window_set_focus(sheet, focus);
    gtk_window_present(sheet);
}
