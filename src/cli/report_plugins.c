#include "cli/report_plugins.h"

#include "cli/text_table.h"
#include "run/changes.h"

static void add_counter(ws_text_table *table, const ws_stat_info *counter, const ws_stats *total)
{
    ws_add_cell(table, "  %s", counter->key);
    ws_add_cell(table, "%s", ws_format_count(ws_stat_value(total, counter)).text);
    ws_take_cell(table, ws_make_visible(counter->unit));
    ws_take_cell(table, ws_make_visible(counter->help));
}

void ws_print_plugins(const ws_recording *recording, FILE *stream, size_t width)
{
    const ws_gpu *gpu = &recording->gpu;
    g_auto(ws_text_table) table = ws_text_table_new("lrle");
    ws_stats total = { 0 };

    if (!gpu->plugins.count)
        return;
    fputc('\n', stream);
    for (uint32_t i = 0; i < gpu->plugins.count; i++) {
        g_autofree char *title = ws_plugin_title(&gpu->plugins.items[i]);

        fprintf(stream,
                recording->functional ? _("Plugin %s does nothing in functional mode.\n")
                                      : _("Plugin %s\n"),
                title);
    }
    if (recording->functional)
        return;
    for (uint32_t i = 0; i < recording->launches.count; i++)
        ws_stats_add(&total, &recording->launches.items[i]->stats);
    for (size_t i = WS_STAT_COUNT; i < ws_gpu_stat_count(gpu); i++) {
        ws_stat_info counter = ws_gpu_stat(gpu, i);

        add_counter(&table, &counter, &total);
    }
    ws_text_table_print(&table, stream, width);
}
