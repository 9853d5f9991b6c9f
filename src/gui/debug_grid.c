#include "gui/debug_grid.h"

enum { GAP = 2 /* characters */, MARGIN = 8 };

typedef enum { CORNER, TOP, LEFT, BODY, PART_COUNT } part;

static const char *const TAGS[] = { "dim", "strong", "changed" }; /* by the bits of a style */

struct _WsValueGrid {
    GtkGrid parent;
    GtkTextView *parts[PART_COUNT];
    GtkWidget *explanation, *explanation_frame;
    unsigned kept_row; /* or 0 */
};

G_DEFINE_FINAL_TYPE(WsValueGrid, ws_value_grid, GTK_TYPE_GRID)

static void ws_value_grid_class_init(G_GNUC_UNUSED WsValueGridClass *class)
{
}

static void ws_value_grid_init(G_GNUC_UNUSED WsValueGrid *grid)
{
}

ws_cells ws_cells_new(unsigned rows, unsigned columns)
{
    return (ws_cells){ rows, columns, g_new0(ws_cell, (size_t)rows * columns) };
}

void ws_cells_clear(ws_cells *cells)
{
    g_free(cells->cells);
}

/* The colours suit both the light style and the dark. A change is underlined too, for those who do
 * not see its colour. */
static GtkTextView *new_part(part which)
{
    GtkTextView *view =
        g_object_new(GTK_TYPE_TEXT_VIEW, "editable", false, "cursor-visible", false, "monospace",
                     true, "right-margin", MARGIN, "accepts-tab", false, NULL);
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(view);

    gtk_text_buffer_set_enable_undo(buffer, false);
    gtk_text_buffer_create_tag(buffer, TAGS[0], "foreground", "#858585", NULL);
    gtk_text_buffer_create_tag(buffer, TAGS[1], "weight", PANGO_WEIGHT_BOLD, NULL);
    gtk_text_buffer_create_tag(buffer, TAGS[2], "background", "rgba(230, 159, 0, 0.35)",
                               "underline", PANGO_UNDERLINE_SINGLE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(view), "values");
    if (which != BODY)
        gtk_widget_add_css_class(GTK_WIDGET(view), "output");
    return view;
}

static void attach_part(WsValueGrid *grid, part which)
{
    bool across = which == TOP || which == BODY, down = which == LEFT || which == BODY;
    GtkPolicyType scrolls = which == BODY ? GTK_POLICY_AUTOMATIC : GTK_POLICY_EXTERNAL;

    grid->parts[which] = new_part(which);
    gtk_grid_attach(GTK_GRID(grid),
                    g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", grid->parts[which], "hexpand",
                                 across, "vexpand", down, "can-focus", which == BODY,
                                 "hscrollbar-policy", scrolls, "vscrollbar-policy", scrolls, NULL),
                    across, down, 1, 1);
}

static void tie(WsValueGrid *grid, part which, GtkAdjustment *(*adjustment)(GtkScrollable *))
{
    g_object_bind_property(adjustment(GTK_SCROLLABLE(grid->parts[BODY])), "value",
                           adjustment(GTK_SCROLLABLE(grid->parts[which])), "value",
                           G_BINDING_DEFAULT);
    gtk_widget_set_can_target(gtk_widget_get_parent(GTK_WIDGET(grid->parts[which])), false);
}

static gboolean scroll_to_kept_row(GtkWidget *widget, G_GNUC_UNUSED GdkFrameClock *clock,
                                   G_GNUC_UNUSED void *data)
{
    const WsValueGrid *grid = WS_VALUE_GRID(widget);
    GtkAdjustment *down = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(grid->parts[BODY]));
    int lines = gtk_text_buffer_get_line_count(gtk_text_view_get_buffer(grid->parts[BODY]));

    if (grid->kept_row)
        gtk_adjustment_set_value(down,
                                 gtk_adjustment_get_upper(down) * (grid->kept_row - 0.5) / lines -
                                     gtk_adjustment_get_page_size(down) / 2);
    return G_SOURCE_REMOVE;
}

/* A view cannot scroll while it is given its size. */
static void scroll_soon(WsValueGrid *grid)
{
    if (grid->kept_row)
        gtk_widget_add_tick_callback(GTK_WIDGET(grid), scroll_to_kept_row, NULL, NULL);
}

WsValueGrid *ws_value_grid_new(const char *name)
{
    WsValueGrid *grid =
        g_object_new(ws_value_grid_get_type(), "hexpand", true, "vexpand", true, NULL);

    for (part which = 0; which < PART_COUNT; which++)
        attach_part(grid, which);
    tie(grid, TOP, gtk_scrollable_get_hadjustment);
    tie(grid, LEFT, gtk_scrollable_get_vadjustment);
    g_signal_connect_object(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(grid->parts[BODY])),
                            "changed", G_CALLBACK(scroll_soon), grid, G_CONNECT_SWAPPED);
    ws_name(GTK_WIDGET(grid->parts[TOP]), _("Column Headings"));
    ws_name(GTK_WIDGET(grid->parts[LEFT]), _("Row Headings"));
    ws_name(GTK_WIDGET(grid->parts[BODY]), name);
    grid->explanation = ws_label_new("", "dim-label");
    g_object_set(grid->explanation, "wrap", true, "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign", 0.5,
                 "justify", GTK_JUSTIFY_CENTER, "hexpand", true, "vexpand", true, NULL);
    ws_set_margins(grid->explanation, 2 * MARGIN, 0);
    grid->explanation_frame = ws_scrolled(grid->explanation);
    gtk_widget_set_can_focus(grid->explanation_frame, false);
    gtk_grid_attach(GTK_GRID(grid), grid->explanation_frame, 0, 2, 2, 1);
    return grid;
}

static void show_table(WsValueGrid *grid, bool shown)
{
    for (part which = 0; which < PART_COUNT; which++)
        gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(grid->parts[which])), shown);
    gtk_widget_set_visible(grid->explanation_frame, !shown);
}

void ws_value_grid_explain(WsValueGrid *grid, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);

    gtk_label_set_text(GTK_LABEL(grid->explanation), valid);
    show_table(grid, false);
}

static int pixels_of(const WsValueGrid *grid, const char *text)
{
    g_autoptr(PangoLayout) layout =
        gtk_widget_create_pango_layout(GTK_WIDGET(grid->parts[CORNER]), text);
    int width;

    pango_layout_get_pixel_size(layout, &width, NULL);
    return width;
}

/* In digits. Only the font knows: those for Chinese give an ellipsis the room of two as well. */
static int width_of(const WsValueGrid *grid, const ws_cell *cell)
{
    if (g_str_is_ascii(cell->value.text))
        return (int)strlen(cell->value.text);

    int digit = MAX(pixels_of(grid, "0"), 1);

    return (pixels_of(grid, cell->value.text) + digit / 2) / digit;
}

static void style_line(GtkTextBuffer *buffer, int line, const ws_cell *cells, const int *blanks,
                       unsigned count)
{
    GtkTextIter start, end;

    for (int i = 0, offset = 0; i < (int)count; i++) {
        int length = (int)g_utf8_strlen(cells[i].value.text, -1);

        offset += blanks[i] + length;
        WS_EACH_BIT (bit, cells[i].style) {
            gtk_text_buffer_get_iter_at_line_offset(buffer, &start, line, offset - length);
            gtk_text_buffer_get_iter_at_line_offset(buffer, &end, line, offset);
            gtk_text_buffer_apply_tag_by_name(buffer, TAGS[bit], &start, &end);
        }
    }
}

/* Replacing all of the text at once would scroll it to the top. */
static void set_line(const WsValueGrid *grid, GtkTextBuffer *buffer, int line, const ws_cell *cells,
                     const int *widths, unsigned count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree int *blanks = g_new(int, count);
    GtkTextIter start, end;

    for (unsigned i = 0; i < count; i++) {
        blanks[i] = widths[i] - width_of(grid, &cells[i]);
        g_string_append_printf(text, "%*s%s", blanks[i], "", cells[i].value.text);
    }
    if (line == gtk_text_buffer_get_line_count(buffer)) {
        gtk_text_buffer_get_end_iter(buffer, &end);
        gtk_text_buffer_insert(buffer, &end, "\n", 1);
    }
    gtk_text_buffer_get_iter_at_line(buffer, &start, line);
    gtk_text_buffer_get_iter_at_line_offset(buffer, &end, line, G_MAXINT);
    gtk_text_buffer_delete(buffer, &start, &end);
    gtk_text_buffer_insert(buffer, &start, text->str, -1);
    style_line(buffer, line, cells, blanks, count);
}

static void set_part(WsValueGrid *grid, part which, const ws_cells *cells, const int *widths)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(grid->parts[which]);
    unsigned column = which == TOP || which == BODY, row = which == LEFT || which == BODY;
    int lines = row ? (int)cells->rows - 1 : 1;
    GtkTextIter last, end;

    for (int line = 0; line < lines; line++)
        set_line(grid, buffer, line, ws_cell_at(cells, row + line, column), widths + column,
                 column ? cells->columns - 1 : 1);
    gtk_text_buffer_get_iter_at_line_offset(buffer, &last, lines - 1, G_MAXINT);
    gtk_text_buffer_get_end_iter(buffer, &end);
    gtk_text_buffer_delete(buffer, &last, &end);
}

/* A text view asks for no room of its own. GTK overlooks a request by a hidden widget. */
static void fit_headings(WsValueGrid *grid, int characters)
{
    GtkWidget *corner = GTK_WIDGET(grid->parts[CORNER]);
    g_autoptr(PangoLayout) digit = gtk_widget_create_pango_layout(corner, "0");
    int width, height;

    pango_layout_get_pixel_size(digit, &width, &height);
    gtk_widget_set_size_request(gtk_widget_get_parent(corner), characters * width + 2 * MARGIN,
                                height + MARGIN / 2);
}

void ws_value_grid_set(WsValueGrid *grid, const ws_cells *cells)
{
    g_autofree int *widths = g_new0(int, cells->columns);

    for (unsigned row = 0; row < cells->rows; row++)
        for (unsigned column = 0; column < cells->columns; column++)
            widths[column] = MAX(widths[column], width_of(grid, ws_cell_at(cells, row, column)) +
                                                     (column ? GAP : 1));
    for (part which = 0; which < PART_COUNT; which++)
        set_part(grid, which, cells, widths);
    show_table(grid, true);
    fit_headings(grid, widths[0]);
}

void ws_value_grid_keep_in_view(WsValueGrid *grid, unsigned row)
{
    if (row != grid->kept_row) {
        grid->kept_row = row;
        scroll_soon(grid);
    }
}
