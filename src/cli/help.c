#include "cli/help.h"

#include <string.h>

#include "cli/fields.h"
#include "cli/request.h"
#include "cli/text_table.h"
#include "core/base/gpu_keys.h"
#include "core/base/real_text.h"
#include "views/figure.h"

enum { OPTION_WIDTH = 23 };

static void print_options(const char *title, const ws_option *options, size_t count)
{
    printf("\n%s\n", title);
    for (const ws_option *option = options; option < options + count; option++) {
        g_autofree char *usage = g_strjoin(" ", option->name, option->argument, NULL);
        /* src/reference/read_help.awk finds the meaning after two blanks. */
        bool fits = strlen(usage) + 2 <= OPTION_WIDTH;

        if (!fits)
            printf("  %s\n", usage);
        printf("  %-*s%s\n", OPTION_WIDTH, fits ? usage : "", _(option->help));
    }
}

void ws_print_help(void)
{
    g_autofree char *of_runs = ws_figure_view_names();
    g_autofree char *views =
        g_strconcat(of_runs, "  bars  (bars:KEY)\n  line  (line:KEY, line:KEY,KEY)\n", NULL);
    size_t general = ws_request_option_count - WS_FIGURE_OPTION_COUNT;

    fputs(_("Usage: warpscope [OPTION...] [TARGET [ARGUMENT...]]\n"
            "Runs CUDA and OpenCL programs on a simulated GPU, cycle by cycle.\n\n"
            "TARGET is such a program, a script that starts some, a launch file (*.launch),\n"
            "a study (*.study) or a recording (*.wsr). Options end at TARGET or '--'.\n"
            "Without --batch the window opens; with no TARGET it offers the examples.\n"),
          stdout);
    print_options(_("The simulation:"), ws_option_table, ws_option_count);
    print_options(_("The run and its results:"), ws_request_table, general);
    print_options(_("Figures. Given once, an option holds for every --figure; if it is repeated,\n"
                    "each holds for the figures after it:"),
                  ws_request_table + general, WS_FIGURE_OPTION_COUNT);
    printf(_("\nViews:\n%s\n"
             "The exit status is the program's own, unless one of these applies:\n"
             "121 bad usage or input, 122 device fault or failed check, 123 deadlock,\n"
             "124 limit reached.\n\n"
             "Examples:\n"
             "  warpscope ./sgemm large\n"
             "  warpscope --batch --stats s.json --figure placement=p.pdf ./sgemm large\n"
             "  warpscope --batch --figure warps=w.png --launch 3 --sm 17 --dpi 600 run.wsr\n"
             "  warpscope --batch --baseline old.wsr --figure memory=m.pdf ./sgemm large\n"
             "  warpscope --batch --sweep sm.count=66,132 --stats s.csv ./sgemm large\n"
             "  warpscope --batch --figure line:sm.count=scaling.pdf suite.study\n"),
           views);
}

static char *describe_key(const ws_gpu_key *key)
{
    if (key->type != WS_KEY_TEXT)
        return g_strdup_printf(_("%s (%s to %s)"), _(key->help), ws_real_format(key->least).text,
                               ws_real_format(key->greatest).text);
    if (!key->choices)
        return g_strdup(_(key->help));

    g_autoptr(GString) choices = g_string_new(key->choices);
    g_string_replace(choices, "|", ", ", 0);
    return g_strdup_printf("%s (%s)", _(key->help), choices->str);
}

static ws_text_table start_listing(const char *alignment, const char *second, const char *third)
{
    ws_text_table table = ws_text_table_new(alignment);

    ws_add_cell(&table, _("key"));
    ws_add_cell(&table, "%s", second);
    ws_add_cell(&table, "%s", third);
    ws_add_cell(&table, _("meaning"));
    return table;
}

void ws_print_settings(const ws_gpu *gpu)
{
    g_auto(ws_text_table) table = start_listing("lrll", _("value"), _("unit"));
    ws_gpu_entry entry;

    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++) {
        ws_add_cell(&table, "%s", key->key);
        ws_add_cell(&table, "%s", ws_gpu_get(gpu, key).text);
        ws_add_cell(&table, "%s", key->unit ? key->unit : "");
        ws_take_cell(&table, describe_key(key));
    }
    for (size_t i = ws_gpu_key_count; ws_gpu_entry_at(gpu, i, &entry); i++) {
        ws_add_cell(&table, "%s", entry.key);
        ws_add_cell(&table, "%s", entry.is_number ? entry.value : "");
        ws_add_cell(&table, "%s", "");
        ws_add_cell(&table, "%s", entry.is_number ? "" : entry.value);
    }
    ws_text_table_print(&table, stdout, SIZE_MAX);
}

static void add_field(void *table, const ws_field *field)
{
    ws_add_cell(table, "%s", field->key);
    ws_add_cell(table, "%s", *field->unit ? field->unit : "-");
    ws_add_cell(table, "%s", field->timing_only ? _("timing") : _("both"));
    ws_add_cell(table, "%s", _(field->help));
}

void ws_print_statistics_keys(void)
{
    g_auto(ws_text_table) table = start_listing("llll", _("unit"), _("mode"));

    ws_visit_field_keys(NULL, false, add_field, &table);
    ws_visit_line_keys(add_field, &table);
    ws_text_table_print(&table, stdout, SIZE_MAX);
}
