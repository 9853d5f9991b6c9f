#include "gui/header.h"

#include "gui/actions.h"
#include "gui/compare_menu.h"
#include "gui/gpu_form.h"
#include "gui/open.h"
#include "gui/status.h"
#include "views/format.h"

typedef struct {
    WsWindow *window;
    AdwWindowTitle *title;
    GtkWidget *back, *run, *live_controls, *restart, *session_controls;
} header;

static const char HEADER[] = "ws-header";

static void on_pace(GSimpleAction *action, GVariant *pace, void *window)
{
    g_simple_action_set_state(action, pace);
    ws_window_set_pace(window, g_variant_get_double(pace));
}

static char *describe_pace(double pace)
{
    if (pace == WS_AUTOMATIC_PACE)
        return g_strdup(_("Automatic pace"));
    if (pace == 0)
        return g_strdup(_("Full speed"));
    return g_strdup_printf(_("%s cycles/s"), ws_format_fixed(pace, pace < 1 ? 2 : 0).text);
}

static void append_pace(GMenu *menu, double pace)
{
    g_autofree char *label = describe_pace(pace);
    g_autoptr(GMenuItem) item = g_menu_item_new(label, NULL);

    g_menu_item_set_action_and_target(item, "win.pace", "d", pace);
    g_menu_append_item(menu, item);
}

static GtkWidget *new_pace_control(WsWindow *window)
{
    static const double usual[] = { WS_AUTOMATIC_PACE, 100, 1000, 10000, 100000, 0 };
    double requested = ws_window_get_pace(window);
    g_autoptr(GSimpleAction) action = g_simple_action_new_stateful("pace", G_VARIANT_TYPE_DOUBLE,
                                                                   g_variant_new_double(requested));
    g_autoptr(GMenu) menu = g_menu_new();
    bool listed = false;

    g_signal_connect(action, "change-state", G_CALLBACK(on_pace), window);
    g_action_map_add_action(G_ACTION_MAP(window), G_ACTION(action));
    for (size_t i = 0; i < WS_COUNT(usual); i++) {
        append_pace(menu, usual[i]);
        listed |= usual[i] == requested;
    }
    if (!listed)
        append_pace(menu, requested);

    GtkWidget *control = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name",
                                      "power-profile-balanced-symbolic", "menu-model", menu, NULL);
    ws_describe(control, _("Pace of the Simulation"));
    return control;
}

static GtkWidget *new_text_button(const char *label, const char *action, const char *description)
{
    return g_object_new(GTK_TYPE_BUTTON, "label", label, "use-underline", true, "action-name",
                        action, "tooltip-text", description, "focus-on-click", false, NULL);
}

static void set_titles(header *header, const char *heading, const char *status, const char *title)
{
    adw_window_title_set_title(header->title, heading);
    adw_window_title_set_subtitle(header->title, status);
    if (g_strcmp0(title, gtk_window_get_title(GTK_WINDOW(header->window))) != 0)
        gtk_window_set_title(GTK_WINDOW(header->window), title);
}

/* A changed GPU keeps its name, which alone would mislead. */
static char *describe_gpu(WsSession *session)
{
    const ws_recording *recording = ws_session_get_recording(session);
    const ws_options *options = ws_session_get_options(session);

    if (ws_session_is_run(session) && options->setting_count)
        return ws_gpu_summary(options);
    return recording ? g_strdup(recording->gpu.name) : NULL;
}

static void update_titles(header *header, WsSession *session)
{
    g_autofree char *gpu = describe_gpu(session);
    const char *point = ws_window_get_point(header->window);
    g_autofree char *subject = point ? g_strdup(point) : ws_status_subject(session);
    g_autofree char *status = ws_status_line(session, false);
    g_autofree char *steady_status = ws_status_line(session, true);
    g_autofree char *heading = g_strjoin(" · ", subject, gpu, NULL);
    g_autofree char *title = g_strjoin(" — ", subject, steady_status, NULL);

    set_titles(header, heading, status, title);
}

static void update(GObject *bar)
{
    header *header = g_object_get_data(bar, HEADER);
    WsSession *session = ws_window_get_session(header->window);
    WsStudyPage *study = ws_window_get_study(header->window);

    gtk_widget_set_visible(header->session_controls, session != NULL);
    gtk_widget_set_visible(header->restart, session && ws_can_run_again(session));
    gtk_widget_set_visible(header->live_controls, session && ws_session_is_run(session));
    gtk_widget_set_visible(header->back, session && study);
    if (!session && study) {
        g_autofree char *status = ws_study_page_get_status(study);
        g_autofree char *title = g_strjoin(" — ", ws_study_page_get_title(study), status, NULL);

        set_titles(header, ws_study_page_get_title(study), status, title);
        return;
    }
    if (!session) {
        set_titles(header, PACKAGE_NAME, "", PACKAGE_NAME);
        return;
    }
    bool running = ws_session_get_state(session) == WS_SESSION_RUNNING;
    const char *icon = running ? "media-playback-pause-symbolic" : "media-playback-start-symbolic";

    if (strcmp(icon, gtk_button_get_icon_name(GTK_BUTTON(header->run))) != 0)
        gtk_button_set_icon_name(GTK_BUTTON(header->run), icon);
    ws_describe(header->run, running ? _("Pause") : _("Run"));
    update_titles(header, session);
}

/* After a choice in a submenu GTK leaves the keyboard in the closed menu, where no key works. */
static void take_back_keyboard(void *data)
{
    g_autoptr(GtkWidget) button = data;
    GtkWidget *popover = GTK_WIDGET(gtk_menu_button_get_popover(GTK_MENU_BUTTON(button)));
    WsWindow *window = ws_window_of(button);
    GtkWidget *focus = window ? gtk_window_get_focus(GTK_WINDOW(window)) : NULL;

    if (!focus || gtk_widget_get_mapped(popover) || !gtk_widget_is_ancestor(focus, popover))
        return;
    gtk_widget_grab_focus(button);
    if (ws_window_get_workspace(window))
        ws_workspace_focus(ws_window_get_workspace(window));
}

static void check_keyboard(GtkWidget *button)
{
    g_idle_add_once(take_back_keyboard, g_object_ref(button));
}

static GtkWidget *new_menu_button(WsWindow *window)
{
    g_autoptr(GMenuModel) model = ws_actions_menu();
    GtkWidget *menu = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "open-menu-symbolic",
                                   "menu-model", model, "primary", true, NULL);

    ws_describe(menu, _("Main Menu"));
    g_signal_connect_swapped(gtk_menu_button_get_popover(GTK_MENU_BUTTON(menu)), "unmap",
                             G_CALLBACK(check_keyboard), menu);
    /* GTK 4.22 puts it back there a frame later. */
    g_signal_connect_object(window, "notify::focus-widget", G_CALLBACK(check_keyboard), menu,
                            G_CONNECT_SWAPPED);
    return menu;
}

GtkWidget *ws_header_new(WsWindow *window)
{
    AdwHeaderBar *bar = ADW_HEADER_BAR(adw_header_bar_new());
    header *parts = g_new(header, 1);

    *parts = (header){
        .window = window,
        .title = ADW_WINDOW_TITLE(adw_window_title_new("", "")),
        .back = ws_icon_button("go-previous-symbolic", "win.study", _("Back to the Study")),
        .run = ws_icon_button("media-playback-pause-symbolic", "win.run", _("Pause")),
        .restart = ws_icon_button("view-refresh-symbolic", "win.restart", _("Run Again")),
    };
    parts->live_controls =
        ws_box(GTK_ORIENTATION_HORIZONTAL, 6, parts->run,
               ws_icon_button("media-skip-forward-symbolic", "win.step", _("Step")),
               new_pace_control(window), NULL);
    parts->session_controls = ws_box(
        GTK_ORIENTATION_HORIZONTAL, 6,
        new_text_button(_("_GPU…"), "win.gpu", _("Change the GPU and Run Again")),
        ws_compare_menu_new(window),
        new_text_button(_("_Export…"), "win.export", _("Export This View as a Figure")), NULL);
    gtk_widget_add_css_class(GTK_WIDGET(parts->title), "numeric");

    adw_header_bar_set_title_widget(bar, GTK_WIDGET(parts->title));
    adw_header_bar_pack_start(bar, parts->back);
    adw_header_bar_pack_start(
        bar, new_text_button(_("_Open…"), "win.open",
                             _("Open a Program, Launch File, Study or Recording")));
    adw_header_bar_pack_start(bar, parts->restart);
    adw_header_bar_pack_start(bar, parts->live_controls);
    adw_header_bar_pack_end(bar, new_menu_button(window));
    adw_header_bar_pack_end(bar, parts->session_controls);
    g_object_set_data_full(G_OBJECT(bar), HEADER, parts, g_free);
    g_signal_connect_object(window, "changed", G_CALLBACK(update), bar, G_CONNECT_SWAPPED);
    return GTK_WIDGET(bar);
}
