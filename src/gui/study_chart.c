#include "gui/study_chart.h"

typedef struct {
    ws_chart *chart;
    ws_point_opener *open;
    void *context;
} chart_area;

static const char CHART_AREA[] = "ws-chart-area";

static chart_area *parts_of(GtkWidget *widget)
{
    return g_object_get_data(G_OBJECT(widget), CHART_AREA);
}

static void free_parts(void *data)
{
    ws_chart_free(((chart_area *)data)->chart);
    g_free(data);
}

static void draw(GtkDrawingArea *widget, cairo_t *cr, G_GNUC_UNUSED int width,
                 G_GNUC_UNUSED int height, void *data)
{
    const chart_area *area = data;
    ws_frame frame = ws_widget_frame(GTK_WIDGET(widget), NULL);

    if (area->chart)
        ws_chart_draw(area->chart, cr, &frame);
}

static uint32_t probe(GtkWidget *widget, double x, double y, ws_hit *hit)
{
    const ws_chart *chart = parts_of(widget)->chart;
    ws_frame frame = ws_widget_frame(widget, NULL);

    return chart ? ws_chart_probe(chart, &frame, x, y, hit) : WS_NO_POINT;
}

static gboolean on_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                           GtkTooltip *tooltip)
{
    ws_hit hit = { 0 };

    if (by_keyboard)
        return false;
    gtk_widget_set_cursor_from_name(widget,
                                    probe(widget, x, y, &hit) == WS_NO_POINT ? NULL : "pointer");
    gtk_tooltip_set_text(tooltip, hit.text);
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){ x - 4, y - 4, 8, 8 });
    return hit.text[0];
}

static void on_click(GtkWidget *widget, G_GNUC_UNUSED int presses, double x, double y)
{
    uint32_t point = probe(widget, x, y, &(ws_hit){ 0 });

    if (point != WS_NO_POINT)
        parts_of(widget)->open(parts_of(widget)->context, point);
}

GtkWidget *ws_study_chart_new(ws_point_opener *open, void *context)
{
    GtkWidget *widget =
        g_object_new(GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG,
                     "has-tooltip", true, "vexpand", true, "height-request", 220, NULL);
    GtkGesture *click = gtk_gesture_click_new();
    chart_area *area = g_new(chart_area, 1);

    *area = (chart_area){ .open = open, .context = context };
    g_object_set_data_full(G_OBJECT(widget), CHART_AREA, area, free_parts);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(widget), draw, area, NULL);
    gtk_widget_add_css_class(widget, "view");
    ws_name(widget, _("Chart"));
    g_signal_connect(widget, "query-tooltip", G_CALLBACK(on_tooltip), NULL);
    g_signal_connect_swapped(click, "released", G_CALLBACK(on_click), widget);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(click));
    return widget;
}

void ws_study_chart_show(GtkWidget *area, ws_chart *chart)
{
    ws_chart_free(parts_of(area)->chart);
    parts_of(area)->chart = chart;
    gtk_widget_queue_draw(area);
}

const ws_chart *ws_study_chart_get(GtkWidget *area)
{
    return parts_of(area)->chart;
}
