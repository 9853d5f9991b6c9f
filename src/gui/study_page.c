#include "gui/study_page.h"

#include "core/base/paths.h"
#include "gui/dialogs.h"
#include "gui/study_table.h"
#include "gui/window.h"
#include "study/charts.h"
#include "study/child.h"
#include "study/files.h"
#include "study/index.h"

enum { LOOK_PERIOD_MS = 500, TABLE_HEIGHT = 230, MOST_LINES_SAID = 6 };

struct _WsStudyPage {
    GtkBox parent;
    char *path, *results;
    const ws_request *request;
    ws_study *study;     /* null if neither it nor its index can be read */
    int64_t index_stamp; /* of the index that it was read from, or 0 */
    guint timer;
    GSubprocess *runner; /* null unless this page runs it */

    GtkDropDown *views, *metrics;
    GtkWidget *run, *export, *problem, *chart, *table;
    GtkScrolledWindow *table_frame;
};

G_DEFINE_FINAL_TYPE(WsStudyPage, ws_study_page, GTK_TYPE_BOX)

/* Of a runner, for as long as its page lives. */
static const char PAGE[] = "ws-study-page";

static void say(WsStudyPage *page, const char *problem)
{
    g_autofree char *valid = g_utf8_make_valid(problem, -1);

    g_object_set(page->problem, "label", valid, "visible", *valid != '\0', NULL);
}

static void complain(WsStudyPage *page, const ws_error *error)
{
    g_autofree char *text = ws_error_text(error);

    say(page, text);
}

static const char *chosen_in(GtkDropDown *list)
{
    GtkStringObject *item = gtk_drop_down_get_selected_item(list);

    return item ? gtk_string_object_get_string(item) : NULL;
}

static void show_chart(WsStudyPage *page)
{
    const char *view = chosen_in(page->views);
    const char *metric =
        gtk_drop_down_get_selected(page->metrics) ? chosen_in(page->metrics) : NULL;

    ws_study_chart_show(
        page->chart,
        page->study && view ? ws_study_chart(page->study, view, metric, &(ws_error){ 0 }) : NULL);
    gtk_widget_set_sensitive(page->export, ws_study_chart_get(page->chart) != NULL);
}

/* The choice stays if it is still offered. */
static void offer(GtkDropDown *list, const char *const *choices)
{
    GListModel *offered = gtk_drop_down_get_model(list);
    g_autofree char *chosen = g_strdup(chosen_in(list));
    guint count = g_strv_length((char **)choices), place = 0;
    bool is_same = count == g_list_model_get_n_items(offered);

    for (guint i = 0; i < count; i++) {
        is_same = is_same &&
                  strcmp(choices[i], gtk_string_list_get_string(GTK_STRING_LIST(offered), i)) == 0;
        place = g_strcmp0(choices[i], chosen) == 0 ? i : place;
    }
    if (is_same)
        return;
    gtk_string_list_splice(GTK_STRING_LIST(offered), 0, g_list_model_get_n_items(offered), choices);
    gtk_drop_down_set_selected(list, place);
}

static void show_results(WsStudyPage *page)
{
    g_auto(GStrv) views = ws_study_views(page->study);
    g_autoptr(GPtrArray) metrics = ws_study_metrics(page->study);

    g_ptr_array_insert(metrics, 0, _("Speed-up"));
    g_ptr_array_add(metrics, NULL);
    offer(page->views, (const char **)views);
    offer(page->metrics, (const char **)metrics->pdata);
    show_chart(page);
    ws_study_table_update(page->table);
    g_signal_emit_by_name(page, "changed");
}

/* Null if the point has none. */
static char *find_recording(const ws_study *study, uint32_t point)
{
    const ws_job *job = study->points.items[point].job;
    g_autofree char *path = job ? ws_job_path(study, job, WS_POINT_RECORDING) : NULL;

    return path && access(path, R_OK) == 0 ? g_steal_pointer(&path) : NULL;
}

static ws_study *read_file(const WsStudyPage *page, ws_error *error)
{
    ws_study_changes changes = { .words = page->request ? (char **)page->request->run_words->pdata
                                                        : NULL };

    return ws_study_read(page->path, &changes, error);
}

static const ws_order *find_order(const ws_study *study, const char *name)
{
    for (uint32_t i = 0; i < study->points.count; i++) {
        g_autofree char *each = ws_study_name_point(study, i, 0, ", ");

        if (strcmp(each, name) == 0)
            return &study->points.items[i].order;
    }
    return NULL;
}

/* As the study file has it: the index may be from another host, or anyone's. */
static bool simulate_point(WsStudyPage *page, ws_point_opening opening, ws_error *error)
{
    g_autoptr(ws_study) study = read_file(page, error);
    const ws_order *order = study ? find_order(study, opening.name) : NULL;
    g_auto(ws_options) options = { 0 };

    if (study && (!order || *order->input))
        return ws_fail(
            error, WS_NOWHERE,
            order
                ? _("this point has no recording, and the window cannot give a program its 'input'")
                : _("this point has no recording, and is no longer in the study file"));
    if (!study || !ws_order_options(order, &options, error))
        return false;

    g_auto(GStrv) command = g_strdupv(order->command);
    g_free(command[0]);
    command[0] = ws_order_target(order);
    options.snapshot_bytes = WS_DEFAULT_SNAPSHOTS;
    opening.folder = order->folder;
    opening.command = command;
    opening.options = &options;
    ws_window_open_point(ws_window_of(GTK_WIDGET(page)), &opening);
    return true;
}

static void open_point(void *context, uint32_t point)
{
    WsStudyPage *page = context;
    uint32_t baseline = ws_study_baseline(page->study, point);
    g_autofree char *recording = find_recording(page->study, point);
    g_autofree char *before = baseline == point ? NULL : find_recording(page->study, baseline);
    g_autofree char *name = ws_study_name_point(page->study, point, 0, ", ");
    ws_point_opening opening = { name, .command = (char *[]){ recording, NULL },
                                 .baseline = before };
    ws_error error;

    if (recording)
        ws_window_open_point(ws_window_of(GTK_WIDGET(page)), &opening);
    else if (!simulate_point(page, opening, &error))
        complain(page, &error);
}

static void take_study(WsStudyPage *page, ws_study *study)
{
    ws_study *earlier = page->study;

    page->study = study;
    page->table = ws_study_table_new(study, open_point, page);
    gtk_scrolled_window_set_child(page->table_frame, page->table);
    ws_study_free(earlier);
}

static gboolean look_at_results(void *data)
{
    WsStudyPage *page = data;
    g_autofree char *index = g_build_filename(page->results, WS_STUDY_INDEX, NULL);
    int64_t stamp = ws_file_stamp(index);
    ws_study *study = NULL;
    ws_error error;

    if (stamp && stamp != page->index_stamp && !(study = ws_index_read(page->results, &error)))
        complain(page, &error);
    page->index_stamp = stamp;
    if (study)
        take_study(page, study);
    if (page->study && (ws_index_refresh(page->study) || study))
        show_results(page);
    return G_SOURCE_CONTINUE;
}

static void show_runner(WsStudyPage *page)
{
    gtk_button_set_label(GTK_BUTTON(page->run), page->runner ? _("_Stop") : _("_Run"));
    g_signal_emit_by_name(page, "changed");
}

static void on_runner_ended(GObject *runner, GAsyncResult *outcome, G_GNUC_UNUSED void *data)
{
    g_autoptr(GBytes) said = NULL;
    WsStudyPage *page = g_object_get_data(runner, PAGE);

    g_subprocess_communicate_finish(G_SUBPROCESS(runner), outcome, NULL, &said, NULL);
    if (!page)
        return;
    g_clear_object(&page->runner);

    size_t size = 0;
    const char *bytes = said ? g_bytes_get_data(said, &size) : NULL;
    g_autofree char *text = g_strchomp(g_strndup(size ? bytes : "", size));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    guint count = g_strv_length(lines);
    g_autofree char *last = g_strjoinv("\n", lines + count - MIN(count, MOST_LINES_SAID));

    say(page, last);
    look_at_results(page);
    show_runner(page);
}

static void run_or_stop(WsStudyPage *page)
{
    g_autoptr(GSubprocessLauncher) launcher = ws_child_launcher(G_SUBPROCESS_FLAGS_STDERR_PIPE, -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GError) failure = NULL;
    char program[PATH_MAX];
    ws_error error;

    if (page->runner) {
        g_subprocess_send_signal(page->runner, SIGTERM);
        return;
    }
    if (!ws_path(WS_DIR_PROGRAMS, "warpscope", program, &error)) {
        complain(page, &error);
        return;
    }
    g_strv_builder_add_many(builder, program, "--batch", "--quiet", "--results", page->results,
                            NULL);
    if (page->request)
        g_strv_builder_addv(builder, (const char **)page->request->run_words->pdata);
    g_strv_builder_add_many(builder, "--", page->path, NULL);

    g_auto(GStrv) words = g_strv_builder_end(builder);
    page->runner = g_subprocess_launcher_spawnv(launcher, (const char **)words, &failure);
    say(page, failure ? failure->message : "");
    if (!page->runner)
        return;
    g_object_set_data(G_OBJECT(page->runner), PAGE, page);
    g_subprocess_communicate_async(page->runner, NULL, NULL, on_runner_ended, NULL);
    show_runner(page);
}

static void export_to(GtkWindow *parent, const char *path)
{
    WsWindow *window = WS_WINDOW(parent);
    WsStudyPage *page = ws_window_get_study(window);
    const ws_chart *chart = page ? ws_study_chart_get(page->chart) : NULL;
    g_autofree char *name = g_filename_display_basename(path);
    ws_figure figure;
    ws_error error;

    if (!chart)
        return;
    if (ws_figure_plan_chart(&figure, chart, path, &(ws_figure_options){ 0 }, &error) &&
        ws_figure_write(&figure, &error))
        ws_window_toast(window, _("Saved %s"), name);
    else
        complain(page, &error);
}

static void ask_to_export(WsStudyPage *page)
{
    g_autofree char *name =
        g_strdelimit(g_strconcat(chosen_in(page->views), ".pdf", NULL), ":,/", '-');

    ws_ask_for_file(GTK_WINDOW(ws_window_of(GTK_WIDGET(page))),
                    &(ws_file_question){ _("Export the Chart"), GTK_FILE_CHOOSER_ACTION_SAVE,
                                         .name = name, .chosen = export_to });
}

static GtkDropDown *new_list(WsStudyPage *page, const char *description)
{
    GtkDropDown *list = GTK_DROP_DOWN(
        gtk_drop_down_new(G_LIST_MODEL(gtk_string_list_new(NULL)),
                          gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, NULL, "string")));

    ws_describe(GTK_WIDGET(list), description);
    g_signal_connect_object(list, "notify::selected", G_CALLBACK(show_chart), page,
                            G_CONNECT_SWAPPED);
    return list;
}

static GtkWidget *new_button(WsStudyPage *page, const char *label, void (*act)(WsStudyPage *))
{
    GtkWidget *button = gtk_button_new_with_mnemonic(label);

    g_signal_connect_swapped(button, "clicked", G_CALLBACK(act), page);
    return button;
}

static void ws_study_page_init(WsStudyPage *page)
{
    GtkWidget *hint = ws_label_new(_("Click a bar or a marker to open its run"), "dim-label");

    page->views = new_list(page, _("View"));
    page->metrics = new_list(page, _("What to Show"));
    page->run = new_button(page, _("_Run"), run_or_stop);
    page->export = new_button(page, _("_Export…"), ask_to_export);
    page->problem = ws_label_new("", "error");
    page->chart = ws_study_chart_new(open_point, page);
    page->table_frame = GTK_SCROLLED_WINDOW(gtk_scrolled_window_new());
    gtk_drop_down_set_enable_search(page->metrics, true);
    gtk_widget_set_tooltip_text(page->run, _("Run the Points That Are Missing or Have Changed"));
    g_object_set(hint, "hexpand", true, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    g_object_set(page->problem, "wrap", true, "wrap-mode", PANGO_WRAP_WORD_CHAR, "selectable", true,
                 "visible", false, NULL);
    ws_set_margins(page->problem, 12, 6);
    gtk_widget_set_size_request(GTK_WIDGET(page->table_frame), -1, TABLE_HEIGHT);

    GtkWidget *bar = ws_box(GTK_ORIENTATION_HORIZONTAL, 6, GTK_WIDGET(page->views),
                            GTK_WIDGET(page->metrics), hint, page->export, page->run, NULL);
    GtkPaned *halves = ws_paned(GTK_ORIENTATION_VERTICAL, page->chart);
    gtk_widget_add_css_class(bar, "toolbar");
    gtk_paned_set_end_child(halves, GTK_WIDGET(page->table_frame));
    gtk_orientable_set_orientation(GTK_ORIENTABLE(page), GTK_ORIENTATION_VERTICAL);
    gtk_box_append(GTK_BOX(page), bar);
    gtk_box_append(GTK_BOX(page), page->problem);
    gtk_box_append(GTK_BOX(page), GTK_WIDGET(halves));
}

/* What has ended is kept, so nothing is asked. */
static void dispose(GObject *object)
{
    WsStudyPage *page = WS_STUDY_PAGE(object);

    g_clear_handle_id(&page->timer, g_source_remove);
    if (page->runner) {
        g_object_set_data(G_OBJECT(page->runner), PAGE, NULL);
        g_subprocess_send_signal(page->runner, SIGTERM);
    }
    g_clear_object(&page->runner);
    G_OBJECT_CLASS(ws_study_page_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    WsStudyPage *page = WS_STUDY_PAGE(object);

    ws_study_free(page->study);
    g_free(page->path);
    g_free(page->results);
    G_OBJECT_CLASS(ws_study_page_parent_class)->finalize(object);
}

static void ws_study_page_class_init(WsStudyPageClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

WsStudyPage *ws_study_page_new(const char *path, const ws_request *request)
{
    WsStudyPage *page = g_object_new(ws_study_page_get_type(), NULL);
    ws_error error;

    page->path = g_strdup(path);
    page->request = request;
    page->results =
        request && request->results ? g_strdup(request->results) : ws_study_results_of(path);
    page->timer = g_timeout_add(LOOK_PERIOD_MS, look_at_results, page);
    look_at_results(page);
    if (page->study)
        return page;

    ws_study *study = read_file(page, &error);
    if (study) {
        take_study(page, study);
        show_results(page);
    } else {
        complain(page, &error);
        show_chart(page);
    }
    return page;
}

const char *ws_study_page_get_path(WsStudyPage *page)
{
    return page->path;
}

const char *ws_study_page_get_title(WsStudyPage *page)
{
    return page->study ? page->study->title : _("Study");
}

char *ws_study_page_get_status(WsStudyPage *page)
{
    uint32_t count = page->study ? page->study->points.count : 0, done = 0, failed = 0;

    for (uint32_t i = 0; i < count; i++) {
        const ws_result *result = ws_study_result(page->study, i);

        done += result && !result->exit_status;
        failed += result && result->exit_status;
    }

    GString *status = g_string_new(NULL);
    g_string_printf(status, _("%u of %u points done"), done, count);
    if (failed)
        g_string_append_printf(status, _(" · %u failed"), failed);
    if (page->runner)
        g_string_append(status, _(" · running"));
    return g_string_free(status, false);
}
