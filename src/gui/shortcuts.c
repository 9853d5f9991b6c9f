/* GtkShortcutsWindow cannot scroll, and in GTK 4.8 its second page raises warnings. */
#include "gui/shortcuts.h"

#include "gui/actions.h"

typedef struct {
    GtkGrid *grid;
    int rows;
} column;

static void add_heading(column *column, const char *title)
{
    GtkWidget *label = ws_label_new(title, "heading");

    gtk_widget_set_margin_top(label, column->rows ? 15 : 0);
    gtk_grid_attach(column->grid, label, 0, column->rows++, 2, 1);
}

static void add_row(column *column, const char *title, GtkWidget *how)
{
    g_autoptr(GString) plain = g_string_new(title);

    g_string_replace(plain, "_", "", 0);
    g_string_replace(plain, "…", "", 0);

    GtkWidget *label = ws_label_new(plain->str, NULL);
    g_object_set(label, "wrap", true, "hexpand", true, NULL);
    g_object_set(how, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_grid_attach(column->grid, label, 0, column->rows, 1, 1);
    gtk_grid_attach(column->grid, how, 1, column->rows++, 1, 1);
}

static void add_group(column *column, ws_action_group group)
{
    static const char *const titles[WS_ACTION_GROUP_COUNT] = {
        [WS_FILES] = N_("Files"),         [WS_SIMULATION] = N_("Simulation"),
        [WS_DEBUGGING] = N_("Debugging"), [WS_NAVIGATION] = N_("Navigation"),
        [WS_SELECTION] = N_("Selection"), [WS_GENERAL] = N_("General"),
    };
    g_autofree char *view_keys = g_strdup_printf("<Alt>1...%d", WS_VIEW_COUNT);

    add_heading(column, _(titles[group]));
    if (group == WS_NAVIGATION)
        add_row(column, _("Choose a View"), gtk_shortcut_label_new(view_keys));
    if (group == WS_GENERAL)
        add_row(column, _("Main Menu"), gtk_shortcut_label_new("F10"));
    for (size_t i = 0; i < ws_action_count; i++)
        if (ws_actions[i].group == group && ws_actions[i].keys[0])
            add_row(column, _(ws_actions[i].title), gtk_shortcut_label_new(ws_actions[i].keys));
}

/* Keys that a widget has, and not the window. `keys` ends with a null title. */
static void add_own_keys(column *column, const char *heading, const char *const keys[][2])
{
    add_heading(column, heading);
    for (size_t i = 0; keys[i][0]; i++)
        add_row(column, _(keys[i][0]), gtk_shortcut_label_new(keys[i][1]));
}

static const char *const crosshair_keys[][2] = {
    { N_("Show and Move It, With the Arrows"), "<Shift>Right" },
    { N_("Move It by a Pixel"), "<Shift><Control>Right" },
    { N_("Click There"), "Return" },
    { N_("Double-Click There"), "<Shift>Return" },
    { N_("Hide It"), "Escape" },
    { NULL, NULL },
};

static const char *const editor_keys[][2] = {
    { N_("Save"), "<Control>s" },
    { N_("Save and Run"), "<Control>Return" },
    { N_("Back to the Figures"), "Escape" },
    { NULL, NULL },
};

static void add_gestures(column *column)
{
    static const char *const gestures[][2] = {
        { N_("Set the Cursor and Select"), N_("Click") },
        { N_("Open a Warp's Line"), N_("Double click") },
        { N_("Scrub, or Pan When Zoomed In"), N_("Drag") },
        { N_("Zoom to a Stretch"), N_("Shift+drag or right drag") },
        { N_("Zoom at the Pointer"), N_("Wheel") },
    };

    add_heading(column, _("Pointer"));
    for (size_t i = 0; i < WS_COUNT(gestures); i++)
        add_row(column, _(gestures[i][0]), ws_label_new(_(gestures[i][1]), "dim-label"));
}

static column new_column(void)
{
    return (column){ .grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 12,
                                          NULL) };
}

void ws_show_shortcuts(GtkWindow *parent)
{
    column left = new_column(), right = new_column();
    GtkWidget *columns = ws_columns(36, GTK_WIDGET(left.grid), GTK_WIDGET(right.grid));
    GtkWidget *scrolled = ws_scrolled(columns);

    for (ws_action_group group = 0; group < WS_ACTION_GROUP_COUNT; group++)
        add_group(group == WS_NAVIGATION || group == WS_SELECTION ? &right : &left, group);
    add_own_keys(&right, _("Crosshair, for the Values in a View"), crosshair_keys);
    add_own_keys(&right, _("Editor"), editor_keys);
    add_gestures(&left);
    ws_set_margins(columns, 24, 18);
    ws_show_sheet(parent, _("Keyboard Shortcuts"), NULL, scrolled, scrolled);
}
