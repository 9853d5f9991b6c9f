#include "gui/export_form.h"

#include <math.h>

#include "run/number.h"

enum { PDF, SVG, PNG, CSV, TRACE, FORMAT_COUNT };

static const ws_term formats[FORMAT_COUNT] = {
    [PDF] = { ".pdf", N_("PDF") },
    [SVG] = { ".svg", N_("SVG") },
    [PNG] = { ".png", N_("PNG") },
    [CSV] = { ".csv", N_("Numbers (CSV)") },
    [TRACE] = { ".json", N_("Trace for Perfetto") },
};

static const char *const units[] = { "mm", "in", NULL };

typedef enum {
    ROW_FORMAT,
    ROW_VIEW,
    ROW_CHOICE,
    ROW_COMPARISON,
    ROW_LAUNCH,
    ROW_CYCLES,
    ROW_CURSOR,
    ROW_SM,
    ROW_LINE,
    ROW_SIZE,
    ROW_WIDTHS,
    ROW_FONT,
    ROW_DPI,
    ROW_GREY,
    ROW_COUNT,
} form_row;

struct _WsExportForm {
    GtkGrid parent;
    bool has_baseline;
    GtkWidget *labels[ROW_COUNT], *rows[ROW_COUNT];
    GtkWidget *from, *to, *width, *height, *unit;
};

G_DEFINE_FINAL_TYPE(WsExportForm, ws_export_form, GTK_TYPE_GRID)

static void ws_export_form_class_init(WsExportFormClass *class)
{
    g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void ws_export_form_init(G_GNUC_UNUSED WsExportForm *form)
{
}

static guint selected(GtkWidget *drop_down)
{
    return gtk_drop_down_get_selected(GTK_DROP_DOWN(drop_down));
}

static char *text_of(GtkWidget *editable)
{
    return g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(editable))));
}

static void set_number(GtkWidget *editable, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    gtk_editable_set_text(GTK_EDITABLE(editable),
                          g_ascii_formatd(digits, sizeof digits, "%.15g", value));
}

const ws_view *ws_export_form_get_view(WsExportForm *form)
{
    return ws_views[selected(form->rows[ROW_VIEW])];
}

static bool is_of_one_launch(const ws_view *view)
{
    return view->need == WS_NEEDS_NOTHING || view->need == WS_NEEDS_MOMENT;
}

/* A row that would change nothing is hidden, and stays out of the command. */
static bool applies(WsExportForm *form, form_row row)
{
    const ws_view *view = ws_export_form_get_view(form);
    guint format = selected(form->rows[ROW_FORMAT]);

    if (format == TRACE)
        return row == ROW_FORMAT || row == ROW_LAUNCH || row == ROW_CYCLES;
    switch (row) {
    case ROW_CHOICE:
        return view->choices;
    case ROW_COMPARISON:
        return form->has_baseline;
    case ROW_CYCLES:
        return !is_of_one_launch(view);
    case ROW_CURSOR:
        return view == &ws_view_chip || view == &ws_view_warps || view == &ws_view_placement;
    case ROW_SM:
        return view->need != WS_NEEDS_NOTHING && view != &ws_view_memory;
    case ROW_LINE:
        return view == &ws_view_source;
    case ROW_DPI:
        return format == PNG;
    default:
        return row < ROW_SIZE || format != CSV;
    }
}

static void announce(WsExportForm *form)
{
    for (int row = 0; row < ROW_COUNT; row++) {
        gtk_widget_set_visible(form->labels[row], applies(form, row));
        gtk_widget_set_visible(form->rows[row], applies(form, row));
    }
    g_signal_emit_by_name(form, "changed");
}

static GListModel *list_of(const ws_term *terms, size_t most)
{
    GtkStringList *list = gtk_string_list_new(NULL);

    for (size_t i = 0; terms && i < most && terms[i].key; i++)
        gtk_string_list_append(list, _(terms[i].label));
    return G_LIST_MODEL(list);
}

static void on_view(WsExportForm *form)
{
    const ws_view *view = ws_export_form_get_view(form);
    g_autoptr(GListModel) choices = list_of(view->choices, SIZE_MAX);
    GtkWidget *comparison = form->rows[ROW_COMPARISON];

    gtk_drop_down_set_model(GTK_DROP_DOWN(form->rows[ROW_CHOICE]), choices);
    if (view->choices) {
        gtk_label_set_text(GTK_LABEL(form->labels[ROW_CHOICE]), _(view->choice_title));
        ws_name(form->rows[ROW_CHOICE], _(view->choice_title));
    }
    if (selected(comparison) == WS_COMPARE_DIFFERENCE && !ws_has_difference(view))
        gtk_drop_down_set_selected(GTK_DROP_DOWN(comparison), WS_COMPARE_SIDE_BY_SIDE);
}

static void on_width_button(GtkWidget *button, WsExportForm *form)
{
    double mm = gtk_widget_get_prev_sibling(button) ? WS_PAGE_MM : WS_COLUMN_MM;

    set_number(form->width, selected(form->unit) ? round(100 * mm / WS_MM_PER_INCH) / 100 : mm);
}

/* The lengths stay what they were. */
static void on_unit(WsExportForm *form)
{
    GtkWidget *lengths[] = { form->width, form->height };

    for (size_t i = 0; i < WS_COUNT(lengths); i++) {
        double length = g_ascii_strtod(gtk_editable_get_text(GTK_EDITABLE(lengths[i])), NULL);

        if (length > 0 && selected(form->unit))
            set_number(lengths[i], round(100 * length / WS_MM_PER_INCH) / 100);
        else if (length > 0)
            set_number(lengths[i], round(length * WS_MM_PER_INCH));
    }
}

static GtkWidget *new_entry(const char *name, const char *placeholder)
{
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "placeholder-text", placeholder, "width-chars", 5,
                     "max-width-chars", 5, "hexpand", true, "activates-default", true, NULL);

    ws_name(entry, name);
    return entry;
}

static GtkWidget *new_widths(WsExportForm *form)
{
    GtkWidget *column = gtk_button_new_with_mnemonic(_("_1 Column"));
    GtkWidget *page = gtk_button_new_with_mnemonic(_("_2 Columns"));
    GtkWidget *box = ws_box(GTK_ORIENTATION_HORIZONTAL, 0, column, page, NULL);

    g_signal_connect(column, "clicked", G_CALLBACK(on_width_button), form);
    g_signal_connect(page, "clicked", G_CALLBACK(on_width_button), form);
    gtk_box_set_homogeneous(GTK_BOX(box), true);
    gtk_widget_add_css_class(box, "linked");
    return box;
}

/* `label` has a mnemonic, for `row` or the first of its parts. */
static void add_row(WsExportForm *form, form_row place, const char *label, GtkWidget *row)
{
    GtkLabel *name = GTK_LABEL(ws_label_new(NULL, NULL));

    gtk_label_set_text_with_mnemonic(name, label);
    if (*label)
        gtk_label_set_mnemonic_widget(name,
                                      GTK_IS_BOX(row) ? gtk_widget_get_first_child(row) : row);
    if (*label && !GTK_IS_BOX(row))
        ws_name(row, gtk_label_get_text(name));
    form->labels[place] = GTK_WIDGET(name);
    form->rows[place] = row;
    gtk_grid_attach(GTK_GRID(form), GTK_WIDGET(name), 0, (int)place, 1, 1);
    gtk_grid_attach(GTK_GRID(form), row, 1, (int)place, 1, 1);
}

static void add_entry(WsExportForm *form, form_row place, const char *label,
                      const char *placeholder)
{
    add_row(form, place, label, new_entry(label, placeholder));
}

static void add_subject_rows(WsExportForm *form)
{
    GtkStringList *views = gtk_string_list_new(NULL);

    for (size_t i = 0; i < WS_VIEW_COUNT; i++)
        gtk_string_list_append(views, _(ws_views[i]->title));
    form->from = new_entry(_("From cycle"), _("start"));
    form->to = new_entry(_("To cycle"), _("end"));
    add_row(form, ROW_FORMAT, _("_Format"),
            gtk_drop_down_new(list_of(formats, FORMAT_COUNT), NULL));
    add_row(form, ROW_VIEW, _("_View"), gtk_drop_down_new(G_LIST_MODEL(views), NULL));
    add_row(form, ROW_CHOICE, "", gtk_drop_down_new(NULL, NULL));
    add_row(form, ROW_COMPARISON, _("_Baseline"),
            gtk_drop_down_new(list_of(ws_comparison_terms, WS_COMPARISON_COUNT), NULL));
    add_entry(form, ROW_LAUNCH, _("_Launch"), _("all; or a number or kernel"));
    add_row(
        form, ROW_CYCLES, _("C_ycles"),
        ws_box(GTK_ORIENTATION_HORIZONTAL, 6, form->from, gtk_label_new(_("to")), form->to, NULL));
    add_entry(form, ROW_CURSOR, _("C_ursor"), _("none"));
    add_entry(form, ROW_SM, _("_SM"), _("none"));
    add_entry(form, ROW_LINE, _("_PTX line"), _("the costliest"));
    gtk_widget_set_tooltip_text(form->rows[ROW_CYCLES],
                                _("From the start of the launch or, with none, with all launches "
                                  "end to end"));
}

static void add_page_rows(WsExportForm *form)
{
    form->width = new_entry(_("Width"), _("auto"));
    form->height = new_entry(_("Height"), _("auto"));
    form->unit = gtk_drop_down_new_from_strings(units);
    ws_name(form->unit, _("Unit"));
    add_row(form, ROW_SIZE, _("Si_ze"),
            ws_box(GTK_ORIENTATION_HORIZONTAL, 6, form->width, gtk_label_new("×"), form->height,
                   form->unit, NULL));
    add_row(form, ROW_WIDTHS, "", new_widths(form));
    add_entry(form, ROW_FONT, _("Fo_nt (pt)"), ws_format_count(WS_LEAST_FONT_PT).text);
    add_entry(form, ROW_DPI, _("_DPI"), ws_format_count(WS_USUAL_DPI).text);
    add_row(form, ROW_GREY, "", gtk_check_button_new_with_mnemonic(_("_Greyscale")));
}

/* A range within one launch is told by that launch and its own cycles, as the axes tell it. */
static void show_times(WsExportForm *form, const ws_view *view, const ws_recording *recording,
                       const ws_frame *frame)
{
    g_auto(ws_timeline) timeline = ws_timeline_of(recording);
    ws_subject subject = ws_view_subject(view, &timeline, frame);
    ws_launches launches = ws_timeline_launches(&timeline, subject.range);
    const ws_recorded_launch *launch = is_of_one_launch(view) ? subject.launch
                                       : launches.count == 1  ? launches.items[0]
                                                              : NULL;
    ws_span all = launch ? ws_timeline_span(&timeline, launch) : (ws_span){ 0, timeline.length };
    ws_span chosen = ws_timeline_span(&timeline, subject.launch);

    if (launch && timeline.count > 1)
        set_number(form->rows[ROW_LAUNCH], launch->number + 1);
    if (subject.range.start >= all.start + 1 && subject.range.start < all.end)
        set_number(form->from, floor(subject.range.start - all.start));
    if (subject.range.end < all.end && subject.range.end > all.start)
        set_number(form->to, ceil(subject.range.end - all.start));
    if (frame->has_cursor && frame->cursor >= chosen.start && frame->cursor <= chosen.end &&
        (!launch || launch == subject.launch))
        set_number(form->rows[ROW_CURSOR], floor(frame->cursor - all.start));
    else if (frame->launch && !launch)
        set_number(form->rows[ROW_CURSOR], ceil((chosen.start + chosen.end) / 2));
}

static void heed(WsExportForm *form, GtkWidget *widget)
{
    const char *signal = GTK_IS_DROP_DOWN(widget)      ? "notify::selected"
                         : GTK_IS_CHECK_BUTTON(widget) ? "toggled"
                         : GTK_IS_ENTRY(widget)        ? "changed"
                                                       : NULL;

    if (signal)
        g_signal_connect_swapped(widget, signal, G_CALLBACK(announce), form);
    for (GtkWidget *part = gtk_widget_get_first_child(widget); part && !signal;
         part = gtk_widget_get_next_sibling(part))
        heed(form, part);
}

WsExportForm *ws_export_form_new(const ws_view *view, ws_comparison comparison,
                                 const ws_recording *recording, const ws_frame *frame)
{
    WsExportForm *form = g_object_new(ws_export_form_get_type(), "row-spacing", 6, "column-spacing",
                                      12, "hexpand", false, NULL);

    form->has_baseline = frame->baseline;
    add_subject_rows(form);
    add_page_rows(form);
    for (guint i = 0; i < WS_VIEW_COUNT; i++)
        if (ws_views[i] == view)
            gtk_drop_down_set_selected(GTK_DROP_DOWN(form->rows[ROW_VIEW]), i);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(form->rows[ROW_COMPARISON]), comparison);
    on_view(form);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(form->rows[ROW_CHOICE]), frame->choice);
    show_times(form, view, recording, frame);
    if (frame->has_sm)
        set_number(form->rows[ROW_SM], frame->sm);
    if (frame->ptx_line)
        set_number(form->rows[ROW_LINE], frame->ptx_line);
    g_signal_connect_swapped(form->rows[ROW_VIEW], "notify::selected", G_CALLBACK(on_view), form);
    g_signal_connect_swapped(form->unit, "notify::selected", G_CALLBACK(on_unit), form);
    heed(form, GTK_WIDGET(form));
    announce(form);
    return form;
}

static char *cycles_text(WsExportForm *form)
{
    g_autofree char *from = text_of(form->from), *to = text_of(form->to);

    return *from || *to ? g_strconcat(from, ":", to, NULL) : NULL;
}

static char *size_text(WsExportForm *form)
{
    g_autofree char *width = text_of(form->width), *height = text_of(form->height);
    const char *unit = units[selected(form->unit)];

    if (!*height)
        return *width ? g_strconcat(width, unit, NULL) : NULL;
    if (!*width)
        return g_strdup_printf("%dmmx%s%s", WS_COLUMN_MM, height, unit);
    return g_strconcat(width, "x", height, unit, NULL);
}

bool ws_export_form_compares(WsExportForm *form)
{
    return applies(form, ROW_COMPARISON) && selected(form->rows[ROW_COMPARISON]) != WS_COMPARE_NONE;
}

/* As the command line has it; null where the default holds. */
static char *value_of(WsExportForm *form, form_row row)
{
    GtkWidget *widget = form->rows[row];

    switch (row) {
    case ROW_CYCLES:
        return cycles_text(form);
    case ROW_SIZE:
        return size_text(form);
    case ROW_GREY:
        return gtk_check_button_get_active(GTK_CHECK_BUTTON(widget)) ? g_strdup("") : NULL;
    case ROW_COMPARISON:
        return ws_export_form_compares(form) ? g_strdup(ws_comparison_terms[selected(widget)].key)
                                             : NULL;
    default: {
        g_autofree char *text = text_of(widget);

        return *text ? g_steal_pointer(&text) : NULL;
    }
    }
}

bool ws_export_form_read(WsExportForm *form, ws_figure_request *figure, ws_error *error)
{
    static const form_row rows[WS_FIGURE_OPTION_COUNT] = {
        [WS_FIGURE_OPTION_launch] = ROW_LAUNCH,  [WS_FIGURE_OPTION_cycles] = ROW_CYCLES,
        [WS_FIGURE_OPTION_cursor] = ROW_CURSOR,  [WS_FIGURE_OPTION_sm] = ROW_SM,
        [WS_FIGURE_OPTION_ptx_line] = ROW_LINE,  [WS_FIGURE_OPTION_size] = ROW_SIZE,
        [WS_FIGURE_OPTION_font_size] = ROW_FONT, [WS_FIGURE_OPTION_dpi] = ROW_DPI,
        [WS_FIGURE_OPTION_greyscale] = ROW_GREY, [WS_FIGURE_OPTION_compare] = ROW_COMPARISON,
    };
    const ws_view *view = ws_export_form_get_view(form);
    guint choice = selected(form->rows[ROW_CHOICE]);
    bool chosen = view->choices && choice > 0 && choice != GTK_INVALID_LIST_POSITION;

    *figure = (ws_figure_request){ 0 };
    if (applies(form, ROW_VIEW))
        figure->view = g_strjoin(":", view->name, chosen ? view->choices[choice].key : NULL, NULL);
    for (int option = 0; option < WS_FIGURE_OPTION_COUNT; option++) {
        /* The form has no row for an option of a study's views. */
        g_autofree char *value =
            rows[option] && applies(form, rows[option]) ? value_of(form, rows[option]) : NULL;

        if (value && !ws_figure_request_set(figure, option, value, error))
            return false;
    }
    return true;
}

const char *ws_export_form_get_extension(WsExportForm *form)
{
    return formats[selected(form->rows[ROW_FORMAT])].key;
}

bool ws_export_form_follow_name(WsExportForm *form, const char *path)
{
    const char *extension = strrchr(path, '.');

    for (guint i = 0; extension && i < FORMAT_COUNT; i++) {
        if (g_ascii_strcasecmp(extension, formats[i].key) == 0) {
            gtk_drop_down_set_selected(GTK_DROP_DOWN(form->rows[ROW_FORMAT]), i);
            return true;
        }
    }
    return false;
}
