/* A GIO module that the tests load into the window, so that they can find widgets by name. To each
 * connection on the socket $WARPSCOPE_PROBE_FOLDER/PID it lists the mapped widgets. It changes
 * nothing: clicks and keys come through the X server.
 *
 * AT-SPI would do, but that of GTK 4.8 raises critical warnings and does not say what is showing.
 */
#include <gdk/x11/gdkx.h>
#include <gio/gunixsocketaddress.h>
#include <gtk/gtk.h>
#include <unistd.h>

/* Every field ends with a zero byte. */
static void put(GString *out, const char *field)
{
    g_string_append(out, field ? field : "");
    g_string_append_c(out, '\0');
}

/* The check gives the value if it is not the expected one. */
static char *accessible_text(GtkWidget *widget, GtkAccessibleProperty property)
{
    GtkAccessible *accessible = GTK_ACCESSIBLE(widget);

    if (!gtk_test_accessible_has_property(accessible, property))
        return NULL;
    return gtk_test_accessible_check_property(accessible, property, "");
}

static char *text_of(GtkWidget *widget)
{
    char *text = NULL;

    if (GTK_IS_LABEL(widget))
        return g_strdup(gtk_label_get_text(GTK_LABEL(widget)));
    if (GTK_IS_WINDOW(widget))
        return g_strdup(gtk_window_get_title(GTK_WINDOW(widget)));
    if (GTK_IS_EDITABLE(widget) || GTK_IS_INSCRIPTION(widget))
        g_object_get(widget, "text", &text, NULL);
    if (GTK_IS_TEXT_VIEW(widget))
        g_object_get(gtk_text_view_get_buffer(GTK_TEXT_VIEW(widget)), "text", &text, NULL);
    return text;
}

static void put_states(GString *out, GtkWidget *widget)
{
    GtkStateFlags flags = gtk_widget_get_state_flags(widget);

    g_string_append_printf(out, "%s %s %s %s %s%c",
                           gtk_widget_is_sensitive(widget) ? "sensitive" : "",
                           gtk_widget_get_focusable(widget) ? "focusable" : "",
                           gtk_widget_is_focus(widget) ? "focused" : "",
                           flags & GTK_STATE_FLAG_CHECKED ? "checked" : "",
                           flags & GTK_STATE_FLAG_SELECTED ? "selected" : "", '\0');
}

/* In pixels of the screen. */
static void put_area(GString *out, GtkWidget *widget)
{
    GtkNative *native = gtk_widget_get_native(widget);
    GdkSurface *surface = gtk_native_get_surface(native);
    Display *display = GDK_SURFACE_XDISPLAY(surface);
    double scale = gdk_surface_get_scale_factor(surface), inset_x, inset_y;
    graphene_rect_t bounds;
    Window child;
    int x, y;

    XTranslateCoordinates(display, GDK_SURFACE_XID(surface), DefaultRootWindow(display), 0, 0, &x,
                          &y, &child);
    gtk_native_get_surface_transform(native, &inset_x, &inset_y);
    if (!gtk_widget_compute_bounds(widget, GTK_WIDGET(native), &bounds))
        bounds = GRAPHENE_RECT_INIT(0, 0, 0, 0);
    g_string_append_printf(out, "%.0f %.0f %.0f %.0f%c", x + scale * (inset_x + bounds.origin.x),
                           y + scale * (inset_y + bounds.origin.y), scale * bounds.size.width,
                           scale * bounds.size.height, '\0');
}

static void put_widget(GString *out, GtkWidget *widget, unsigned depth)
{
    if (!gtk_widget_get_mapped(widget))
        return;
    g_autoptr(GEnumClass) roles = g_type_class_ref(GTK_TYPE_ACCESSIBLE_ROLE);
    int role = (int)gtk_accessible_get_accessible_role(GTK_ACCESSIBLE(widget));
    g_autofree char *name = accessible_text(widget, GTK_ACCESSIBLE_PROPERTY_LABEL);
    g_autofree char *description = accessible_text(widget, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION);
    g_autofree char *text = text_of(widget);

    /* Later versions of GTK name a button by a relation to its label. */
    if (!name && GTK_IS_BUTTON(widget))
        name = g_strdup(gtk_button_get_label(GTK_BUTTON(widget)));
    g_string_append_printf(out, "%u%c", depth, '\0');
    put(out, G_OBJECT_TYPE_NAME(widget));
    put(out, g_enum_get_value(roles, role)->value_nick);
    put(out, name);
    put(out, description);
    put(out, text);
    put_states(out, widget);
    put_area(out, widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        put_widget(out, child, depth + 1);
}

/* The keys and clicks that came before the question, and the layout that follows from them. A run
 * may never leave the window idle. */
static void catch_up(void)
{
    gint64 deadline = g_get_monotonic_time() + G_USEC_PER_SEC;

    while (g_get_monotonic_time() < deadline && g_main_context_iteration(NULL, FALSE))
        continue;
}

static gboolean on_connection(G_GNUC_UNUSED GSocketService *service, GSocketConnection *connection)
{
    catch_up();

    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GList) windows = gtk_window_list_toplevels();

    for (const GList *window = windows; window; window = window->next)
        put_widget(out, window->data, 0);
    g_output_stream_write_all(g_io_stream_get_output_stream(G_IO_STREAM(connection)), out->str,
                              out->len, NULL, NULL, NULL);
    return TRUE;
}

static gboolean start_listening(G_GNUC_UNUSED void *data)
{
    static GSocketService *service;

    if (!gtk_is_initialized())
        return G_SOURCE_REMOVE;
    g_autofree char *path = g_strdup_printf("%s/%d", g_getenv("WARPSCOPE_PROBE_FOLDER"), getpid());
    g_autoptr(GSocketAddress) address = g_unix_socket_address_new(path);
    g_autoptr(GError) error = NULL;

    service = g_socket_service_new();
    if (!g_socket_listener_add_address(G_SOCKET_LISTENER(service), address, G_SOCKET_TYPE_STREAM,
                                       G_SOCKET_PROTOCOL_DEFAULT, NULL, NULL, &error))
        g_error("%s", error->message);
    g_signal_connect(service, "incoming", G_CALLBACK(on_connection), NULL);
    return G_SOURCE_REMOVE;
}

G_MODULE_EXPORT void g_io_module_load(GIOModule *module)
{
    g_type_module_use(G_TYPE_MODULE(module));
    g_idle_add_full(G_PRIORITY_DEFAULT, start_listening, NULL, NULL);
}

G_MODULE_EXPORT void g_io_module_unload(G_GNUC_UNUSED GIOModule *module)
{
}
