/* warpscope-gui: the window. warpscope executes it, with the same arguments, unless --batch. */
#include <glib-unix.h>
#include <locale.h>

#include "core/base/paths.h"
#include "gui/open.h"
#include "gui/recent.h"

typedef struct {
    ws_request request;
    WsWindow *window; /* null once closed */
    int exit_status;
} program;

typedef struct {
    program *program;
    int number;
} awaited_signal;

static const char STYLE[] =
    ".output { font-size: 0.85em; }"
    ".narrow > button { min-width: 0; padding-left: 8px; padding-right: 8px; }"
    ".compact button, .compact entry, .compact spinbutton { min-height: 26px; }"
    ".compact button { padding-top: 0; padding-bottom: 0; }"
    ".compact { font-size: 0.95em; }"
    ".toolbar.compact { padding-top: 2px; padding-bottom: 2px; border-spacing: 0; }"
    "textview.values { font-size: 0.85em; }"
    ".code { font-size: 0.9em; }"
    ".toolbar.slim { padding-top: 0; padding-bottom: 0; }"
    "list.tight > row { min-height: 30px; }"
    "textview.output, textview.output text { background: none; }"
    "stackswitcher > button { min-width: 0; padding: 5px 9px; }"
    "stackswitcher > button > label { margin: 0; padding: 0; }"
    "viewarea { background: @view_bg_color; }"
    "viewarea:focus-visible { outline: 2px solid alpha(@accent_color, 0.6); outline-offset: -2px; }"
    ".readout { background: rgba(0, 0, 0, 0.85); color: white; padding: 6px 10px;"
    "           border-radius: 9px; }"
    ".offer { padding: 3px 6px 3px 12px; font-size: 0.9em; border-top: 1px solid @borders; }"
    ".offer > button { min-height: 0; padding: 3px 10px; }"
    ".launch trough, .launch progress { min-height: 4px; min-width: 0; }"
    ".launch .cost progress { background: alpha(@window_fg_color, 0.55); }";

static void set_up_display(void)
{
    GdkDisplay *display = gdk_display_get_default();
    g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
    char icons[PATH_MAX];
    ws_error error;

    gtk_css_provider_load_from_data(style, STYLE, -1);
    gtk_style_context_add_provider_for_display(display, GTK_STYLE_PROVIDER(style),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    if (ws_path(WS_DIR_DATA, "desktop", icons, &error))
        gtk_icon_theme_add_search_path(gtk_icon_theme_get_for_display(display), icons);
    gtk_window_set_default_icon_name(PACKAGE);
}

static void on_activate(GtkApplication *application, program *program)
{
    set_up_display();
    g_set_weak_pointer(&program->window,
                       ws_window_new(application, &program->request, &program->exit_status));
    ws_open_attach(program->window);
    gtk_window_present(GTK_WINDOW(program->window));
}

/* The run ends in good order, so that its statistics and recording so far are written. */
static gboolean on_signal(void *data)
{
    const awaited_signal *signal = data;
    WsWindow *window = signal->program->window;

    if (window)
        ws_window_interrupt(window, signal->number);
    return G_SOURCE_CONTINUE;
}

static void run(program *program)
{
    awaited_signal signals[] = { { program, SIGINT }, { program, SIGTERM }, { program, SIGHUP } };
    g_autoptr(AdwApplication) application = adw_application_new(NULL, G_APPLICATION_NON_UNIQUE);

    for (size_t i = 0; i < WS_COUNT(signals); i++)
        if (ws_heeds_signal(signals[i].number))
            g_unix_signal_add(signals[i].number, on_signal, &signals[i]);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), program);
    g_application_run(G_APPLICATION(application), 0, NULL);
    g_clear_weak_pointer(&program->window);
    ws_recent_flush();
}

static bool prepare(ws_request *request, char *const *arguments, ws_error *error)
{
    if (!ws_request_parse(request, arguments, error))
        return false;
    if (request->batch || request->help || request->version || request->list_settings ||
        request->list_statistics)
        return ws_fail(error, WS_NOWHERE,
                       _("this program only opens the window; give that option to warpscope"));
    if (!ws_request_check(request, error))
        return false;
    return gtk_init_check() ||
           ws_fail(error, WS_NOWHERE, _("there is no display for the window; try --batch"));
}

int main(G_GNUC_UNUSED int count, char **arguments)
{
    program program = { 0 };
    ws_error error;

    setlocale(LC_ALL, "");
    g_set_prgname(PACKAGE);
    if (prepare(&program.request, arguments + 1, &error)) {
        run(&program);
    } else {
        char text[sizeof error];

        ws_error_format(&error, text, sizeof text);
        g_printerr("%s: %s\n", PACKAGE, text);
        program.exit_status = WS_EXIT_BAD_INPUT;
    }
    ws_request_free(&program.request);
    return program.exit_status;
}
