#include "gui/study_table.h"

#include <math.h>

#include "core/base/real_text.h"
#include "run/number.h"

/* The columns after those of the axes. */
enum { STATE, TIME, SPEED_UP, RESULT_COLUMNS };

typedef struct {
    const ws_study *study;
    uint32_t index;
    GHashTable *cells; /* the list items that show */
} column;

typedef struct {
    ws_point_opener *open;
    void *context;
    GPtrArray *columns; /* which their factories own */
} table;

static const char TABLE[] = "ws-study-table", COLUMN[] = "ws-study-column";

static uint32_t point_of(const void *item)
{
    return (uint32_t)g_ascii_strtoull(gtk_string_object_get_string((GtkStringObject *)item), NULL,
                                      10);
}

/* What the column sorts by; NAN if the point has nothing there. */
static double number_of(const column *column, uint32_t point)
{
    const ws_study *study = column->study;
    const ws_result *result = ws_study_result(study, point);

    if (column->index < study->axes.count)
        return ws_study_place(study, point, column->index);
    switch (column->index - study->axes.count) {
    case STATE:
        return result ? result->exit_status : NAN;
    case TIME:
        return ws_result_total(result, "time_us");
    default:
        return ws_study_speed_up(study, point);
    }
}

static char *text_of(const column *column, uint32_t point)
{
    const ws_study *study = column->study;
    double number = number_of(column, point);

    if (column->index < study->axes.count)
        return g_strdup(ws_study_value(study, point, column->index));
    if (column->index != study->axes.count + STATE)
        return g_strdup(isnan(number) ? "" : ws_format_fixed(number, 3).text);
    if (isnan(number))
        return g_strdup(_("not run yet"));
    return number ? g_strdup_printf(_("failed with status %d"), (int)number) : g_strdup(_("done"));
}

static void show_cell(const column *column, GtkListItem *cell)
{
    g_autofree char *text = text_of(column, point_of(gtk_list_item_get_item(cell)));

    gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(cell)), text);
}

static void set_up_cell(const column *column, GtkListItem *cell)
{
    GtkWidget *label = ws_label_new("", "numeric");

    g_object_set(label, "xalign", column->index > column->study->axes.count ? 1.0 : 0.0,
                 "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
    gtk_list_item_set_child(cell, label);
}

static void bind_cell(const column *column, GtkListItem *cell)
{
    g_hash_table_add(column->cells, cell);
    show_cell(column, cell);
}

static void unbind_cell(const column *column, GtkListItem *cell)
{
    g_hash_table_remove(column->cells, cell);
}

static int compare(const void *left, const void *right, void *column)
{
    double a = fmax(-1, number_of(column, point_of(left)));
    double b = fmax(-1, number_of(column, point_of(right)));

    return (a > b) - (a < b);
}

static void free_column(void *data)
{
    g_hash_table_unref(((column *)data)->cells);
    g_free(data);
}

static column *add_column(GtkColumnView *view, const ws_study *study, uint32_t index,
                          const char *title)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_autoptr(GtkColumnViewColumn) shown = gtk_column_view_column_new(title, factory);
    column *added = g_new(column, 1);
    g_autoptr(GtkSorter) sorter = GTK_SORTER(gtk_custom_sorter_new(compare, added, NULL));

    *added = (column){ study, index, g_hash_table_new(NULL, NULL) };
    g_object_set_data_full(G_OBJECT(factory), COLUMN, added, free_column);
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_cell), added);
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_cell), added);
    g_signal_connect_swapped(factory, "unbind", G_CALLBACK(unbind_cell), added);
    g_object_set(shown, "sorter", sorter, "expand", index <= study->axes.count, "resizable", true,
                 NULL);
    gtk_column_view_append_column(view, shown);
    return added;
}

static void on_activate(GtkColumnView *view, guint position, const table *table)
{
    g_autoptr(GObject) item =
        g_list_model_get_item(G_LIST_MODEL(gtk_column_view_get_model(view)), position);

    table->open(table->context, point_of(item));
}

static void free_table(void *data)
{
    g_ptr_array_unref(((table *)data)->columns);
    g_free(data);
}

GtkWidget *ws_study_table_new(const ws_study *study, ws_point_opener *open, void *context)
{
    const char *const titles[RESULT_COLUMNS] = { _("Result"), _("Time (µs)"), _("Speed-up") };
    GtkColumnView *view = GTK_COLUMN_VIEW(gtk_column_view_new(NULL));
    GtkStringList *points = gtk_string_list_new(NULL);
    table *parts = g_new(table, 1);

    *parts = (table){ open, context, g_ptr_array_new() };
    for (uint32_t i = 0; i < study->points.count; i++)
        gtk_string_list_take(points, g_strdup_printf("%u", i));
    for (uint32_t i = 0; i < study->axes.count + RESULT_COLUMNS; i++)
        g_ptr_array_add(parts->columns,
                        add_column(view, study, i,
                                   i < study->axes.count ? study->axes.items[i].key
                                                         : titles[i - study->axes.count]));

    g_autoptr(GtkSingleSelection) rows =
        gtk_single_selection_new(G_LIST_MODEL(gtk_sort_list_model_new(
            G_LIST_MODEL(points), g_object_ref(gtk_column_view_get_sorter(view)))));
    gtk_column_view_set_model(view, GTK_SELECTION_MODEL(rows));
    gtk_widget_add_css_class(GTK_WIDGET(view), "data-table");
    ws_name(GTK_WIDGET(view), _("Points"));
    g_object_set_data_full(G_OBJECT(view), TABLE, parts, free_table);
    g_signal_connect(view, "activate", G_CALLBACK(on_activate), parts);
    return GTK_WIDGET(view);
}

void ws_study_table_update(GtkWidget *widget)
{
    const table *parts = g_object_get_data(G_OBJECT(widget), TABLE);

    gtk_sorter_changed(gtk_column_view_get_sorter(GTK_COLUMN_VIEW(widget)),
                       GTK_SORTER_CHANGE_DIFFERENT);
    for (guint i = 0; i < parts->columns->len; i++) {
        const column *column = parts->columns->pdata[i];
        g_autoptr(GList) cells = g_hash_table_get_keys(column->cells);

        for (const GList *cell = cells; cell; cell = cell->next)
            show_cell(column, cell->data);
    }
}
