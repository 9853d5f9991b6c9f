#include "run/lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "run/metrics.h"
#include "run/text_index.h"

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_ptx_line(const void *first, const void *second)
{
    const ws_line_row *a = first, *b = second;

    return compare(a->ptx_line, b->ptx_line);
}

/* Rows with no source line come first, and are each a line of their own. */
static int by_source_line(const void *first, const void *second)
{
    const ws_line_row *a = first, *b = second;

    if (!a->source_line && !b->source_line)
        return by_ptx_line(a, b);
    if (a->source_line && b->source_line && a->source_file != b->source_file)
        return compare(a->source_file, b->source_file);
    return compare(a->source_line, b->source_line);
}

static int costliest_first(const ws_line_row *a, const ws_line_row *b)
{
    int order = compare(ws_line_cycles(&b->stats), ws_line_cycles(&a->stats));

    return order ? order : by_ptx_line(a, b);
}

static int by_source_line_and_cost(const void *first, const void *second)
{
    int order = by_source_line(first, second);

    return order ? order : costliest_first(first, second);
}

/* Adds each run of equal rows to its first. */
static void merge_runs(ws_line_rows *rows, GCompareFunc differ)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < rows->count; i++) {
        if (kept && !differ(&rows->items[kept - 1], &rows->items[i]))
            ws_line_stats_add(&rows->items[kept - 1].stats, &rows->items[i].stats);
        else
            rows->items[kept++] = rows->items[i];
    }
    rows->count = kept;
}

static void add_table(ws_line_rows *sum, const ws_line_table *table)
{
    ws_line_row *merged = g_new(ws_line_row, sum->count + table->rows.count);
    uint32_t old = 0, added = 0;

    while (old < sum->count || added < table->rows.count) {
        bool takes_old =
            added == table->rows.count ||
            (old < sum->count && by_ptx_line(&sum->items[old], &table->rows.items[added]) < 0);
        ws_line_row *next = &merged[old + added];

        *next = takes_old ? sum->items[old++] : table->rows.items[added++];
    }
    g_free(sum->items);
    *sum = (ws_line_rows){ merged, old + added };
    merge_runs(sum, by_ptx_line);
}

static void group_by_source(ws_lines *lines)
{
    ws_line_rows ptx = lines->ptx;

    for (uint32_t i = 0; i < ptx.count; i++) {
        lines->cycles += ws_line_cycles(&ptx.items[i].stats);
        lines->has_source |= ptx.items[i].source_line != 0;
    }
    lines->source =
        (ws_line_rows){ g_memdup2(ptx.items, ptx.count * sizeof *ptx.items), ptx.count };
    qsort(lines->source.items, ptx.count, sizeof *ptx.items, by_source_line_and_cost);
    merge_runs(&lines->source, by_source_line);
}

ws_lines ws_lines_sum(const ws_recording *recording, const ws_recorded_launch *const *launches,
                      size_t count)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    ws_lines lines = { 0 };

    for (size_t i = 0; i < count; i++) {
        ws_line_table *table = launches[i]->lines;

        if (launches[i]->module >= recording->modules.count)
            continue;
        lines.module = &recording->modules.items[launches[i]->module];
        if (table && g_hash_table_add(counted, table)) {
            lines.launches += table->launches;
            add_table(&lines.ptx, table);
        }
    }
    if (lines.ptx.count)
        group_by_source(&lines);
    return lines;
}

ws_lines ws_lines_of(const ws_recording *recording, const ws_recorded_launch *launch)
{
    return ws_lines_sum(recording, &launch, launch != NULL);
}

void ws_lines_clear(ws_lines *lines)
{
    g_free(lines->ptx.items);
    g_free(lines->source.items);
    *lines = (ws_lines){ 0 };
}

static const ws_line_row *find(ws_line_rows rows, const ws_line_row *key, GCompareFunc order)
{
    return rows.count ? bsearch(key, rows.items, rows.count, sizeof *key, order) : NULL;
}

const ws_line_row *ws_lines_find_ptx(const ws_lines *lines, uint32_t ptx_line)
{
    return find(lines->ptx, &(ws_line_row){ .ptx_line = ptx_line }, by_ptx_line);
}

const ws_line_row *ws_lines_find_source(const ws_lines *lines, uint32_t file, uint32_t line)
{
    return find(lines->source, &(ws_line_row){ .source_file = file, .source_line = line },
                by_source_line);
}

const ws_line_row *ws_lines_group_of(const ws_lines *lines, const ws_line_row *ptx)
{
    return ptx ? find(lines->source, ptx, by_source_line) : NULL;
}

static int costliest_pointer_first(const void *first, const void *second)
{
    return costliest_first(*(const ws_line_row *const *)first, *(const ws_line_row *const *)second);
}

GPtrArray *ws_costliest_lines(ws_line_rows rows)
{
    GPtrArray *ranked = g_ptr_array_new();

    for (uint32_t i = 0; i < rows.count; i++)
        if (ws_line_cycles(&rows.items[i].stats))
            g_ptr_array_add(ranked, &rows.items[i]);
    g_ptr_array_sort(ranked, costliest_pointer_first);
    return ranked;
}

static double mean(uint64_t sum, uint64_t count)
{
    return count ? (double)sum / (double)count : NAN;
}

double ws_line_metric_value(ws_line_metric metric, const ws_lines *lines, const ws_line_row *row)
{
    const ws_line_stats *stats = &row->stats;

    switch (metric) {
    case WS_LINE_SHARE:
        return mean(ws_line_cycles(stats), lines->cycles);
    case WS_LINE_SECTORS:
        return mean(stats->global_sectors, stats->global_requests);
    case WS_LINE_CONFLICTS:
        return mean(stats->shared_bank_conflicts, stats->shared_requests);
    case WS_LINE_LANES:
        return mean(stats->thread_instructions, stats->warp_instructions);
    case WS_LINE_DIVERGENCE:
        return mean(stats->divergent_branches, stats->branches);
    case WS_LINE_METRIC_COUNT:
        break;
    }
    g_assert_not_reached();
}

ws_number ws_format_line_metric(ws_line_metric metric, double value)
{
    if (isnan(value))
        return (ws_number){ 0 };
    if (metric == WS_LINE_SHARE || metric == WS_LINE_DIVERGENCE)
        return ws_format_percent(value);
    return ws_format_fixed(value, fabs(value - round(value)) >= 0.05);
}

bool ws_line_is_wasteful(ws_line_metric metric, const ws_line_row *row)
{
    const ws_line_stats *stats = &row->stats;

    switch (metric) {
    case WS_LINE_SECTORS:
        return mean(stats->global_excess_sectors, stats->global_sectors) >= 0.4;
    case WS_LINE_CONFLICTS:
        return mean(stats->shared_bank_conflicts, stats->shared_wavefronts) >= 0.4;
    case WS_LINE_LANES:
        return mean(stats->thread_instructions, stats->warp_instructions) <= 0.6 * WS_WARP_SIZE;
    case WS_LINE_DIVERGENCE:
        return mean(stats->divergent_branches, stats->branches) >= 0.25;
    default:
        return false;
    }
}

ws_warp_state ws_line_top_stall(const ws_line_row *row)
{
    ws_stats stats;

    memcpy(stats.state_cycles, row->stats.state_cycles, sizeof stats.state_cycles);
    return ws_top_stall(&stats);
}

const ws_recorded_source *ws_module_source(const ws_recorded_module *module, uint32_t file)
{
    for (uint32_t i = 0; i < module->sources.count; i++)
        if (module->sources.items[i].number == file)
            return &module->sources.items[i];
    return NULL;
}

char *ws_line_place(const ws_lines *lines, const ws_line_row *row)
{
    if (!row->source_line)
        return g_strdup_printf("PTX:%u", row->ptx_line);

    const ws_recorded_source *source = ws_module_source(lines->module, row->source_file);
    g_autofree char *name = g_filename_display_basename(source ? source->path : "?");

    return g_strdup_printf("%s:%u", name, row->source_line);
}

char *ws_line_text(const ws_lines *lines, const ws_line_row *row)
{
    const ws_recorded_source *source = ws_module_source(lines->module, row->source_file);
    g_auto(ws_text_index) index = { 0 };

    if (!row->source_line)
        return ws_text_line_compact(&index, lines->module->text, row->ptx_line);
    return ws_text_line_compact(&index, source ? source->text : "", row->source_line);
}

const char *ws_lines_hint(const ws_lines *lines)
{
    if (lines->has_source || !lines->ptx.count)
        return NULL;
    return _("Build with nvcc -lineinfo to see CUDA lines in place of PTX.");
}

char *ws_cut_opcode(char *text)
{
    for (char *word = text; *word;) {
        size_t length = strcspn(word, " ;");

        if (g_ascii_islower(*word) && word[length - 1] != ':') {
            word[length] = '\0';
            return word;
        }
        word += *word == '{' ? 1 : *word == '.' ? strcspn(word, ";") : length;
        word += strspn(word, " ;");
    }
    return NULL;
}
