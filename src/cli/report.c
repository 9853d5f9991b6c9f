#include "cli/report.h"

#include <string.h>
#include <sys/ioctl.h>

#include "cli/report_findings.h"
#include "cli/report_lines.h"
#include "cli/report_plugins.h"
#include "cli/report_totals.h"
#include "cli/text_table.h"
#include "run/metrics.h"
#include "run/untimed.h"
#include "views/format.h"

enum { MOST_ROWS = 12, MOST_RESOURCE_LINES = 4, WIDTH_OFF_TERMINAL = 100 };

/* One launch, or several as one: the first of them, with the counters of those that were timed. */
typedef struct {
    ws_recorded_launch sum;
    uint32_t launches;
    uint64_t cycles; /* with the estimates */
    ws_timing_counts counts;
} report_row;

static report_row row_of(const ws_recorded_launch *launch)
{
    report_row row = { *launch, 1, .cycles = launch->stats.cycles };

    ws_count_timing(&row.counts, launch);
    if (launch->untimed)
        row.sum.stats = (ws_stats){ 0 };
    return row;
}

static void add_to_row(report_row *row, report_row more)
{
    if (row->launches)
        ws_stats_add(&row->sum.stats, &more.sum.stats);
    else
        row->sum = more.sum;
    row->launches += more.launches;
    row->cycles += more.cycles;
    row->counts.timed += more.counts.timed;
    row->counts.estimated += more.counts.estimated;
    row->counts.skipped += more.counts.skipped;
}

/* Functional mode has no cycles, and so goes by instructions. */
static int costliest_first(const void *first, const void *second)
{
    const report_row *a = first, *b = second;

    if (a->cycles != b->cycles)
        return a->cycles > b->cycles ? -1 : 1;
    return (a->sum.stats.warp_instructions < b->sum.stats.warp_instructions) -
           (a->sum.stats.warp_instructions > b->sum.stats.warp_instructions);
}

static GArray *rows_by_kernel(const ws_recording *recording)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    GArray *rows = g_array_new(false, true, sizeof(report_row));

    for (uint32_t i = 0; i < recording->launches.count; i++) {
        const ws_recorded_launch *launch = recording->launches.items[i];
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, launch->name));

        if (!place) {
            place = g_array_set_size(rows, rows->len + 1)->len;
            g_hash_table_insert(places, (char *)launch->name, GUINT_TO_POINTER(place));
        }
        add_to_row(&g_array_index(rows, report_row, place - 1), row_of(launch));
    }
    g_array_sort(rows, costliest_first);
    return rows;
}

static void add_share(ws_text_table *table, double share, bool is_defined)
{
    ws_add_cell(table, "%s", is_defined ? ws_format_percent(share).text : "-");
}

static void add_timing_cells(ws_text_table *table, const ws_gpu *gpu, const report_row *row)
{
    enum { CELLS_AFTER_TIME = 6 };
    const ws_recorded_launch *launch = &row->sum;
    const ws_stats *stats = &launch->stats;
    ws_warp_state stall = ws_top_stall(stats);

    ws_add_cell(table, "%s", ws_format_time_of(gpu, row->cycles, row->counts).text);
    if (!row->counts.timed) {
        for (unsigned i = 0; i < CELLS_AFTER_TIME; i++)
            ws_add_cell(table, "-");
        return;
    }
    ws_add_cell(table, "%s", ws_format_fixed(ws_metric_value(WS_METRIC_IPC, gpu, launch), 2).text);
    add_share(table, ws_metric_value(WS_METRIC_ACHIEVED_OCCUPANCY, gpu, launch), true);
    add_share(table, ws_metric_value(WS_METRIC_L1_HIT_RATE, gpu, launch), stats->l1_load_sectors);
    add_share(table, ws_metric_value(WS_METRIC_L2_HIT_RATE, gpu, launch), stats->l2_read_sectors);
    ws_add_cell(table, "%.0f", ws_metric_value(WS_METRIC_DRAM_GB_PER_S, gpu, launch));
    if (stall == WS_STATE_EMPTY || !stats->warp_cycles)
        ws_add_cell(table, "-");
    else
        ws_add_cell(table, "%s %.0f%%", _(ws_state_labels[stall]),
                    100.0 * stats->state_cycles[stall] / stats->warp_cycles);
}

static void add_functional_cells(ws_text_table *table, const ws_gpu *gpu, const report_row *row)
{
    const ws_recorded_launch *launch = &row->sum;
    const ws_stats *stats = &launch->stats;

    ws_add_cell(table, "%s", ws_format_count(stats->ctas).text);
    ws_add_cell(table, "%s", ws_format_count(stats->ptx_warp_instructions).text);
    add_share(table, ws_metric_value(WS_METRIC_LANE_EFFICIENCY, gpu, launch), true);
    add_share(table, (double)stats->divergent_branches / ws_max(stats->branches, 1),
              stats->branches);
}

static void add_row(ws_text_table *table, const ws_recording *recording, uint32_t number,
                    const char *name, report_row row)
{
    ws_add_cell(table, "%u", number);
    ws_add_cell(table, "%s", name);
    (recording->functional ? add_functional_cells : add_timing_cells)(table, &recording->gpu, &row);
}

/* A heading has two lines, parted by a newline. */
static void add_headings(ws_text_table *table, bool functional, bool by_kernel)
{
    const char *first = by_kernel ? _("\nlaunches") : "\n#";
    const char *timing[] = { first,         _("\nkernel"),     _("\ntime"),
                             _("\nIPC"),    _("occu-\npancy"), _("L1\nhits"),
                             _("L2\nhits"), _("DRAM\nGB/s"),   _("\ntop stall") };
    const char *counts[] = { first,
                             _("\nkernel"),
                             _("\nCTAs"),
                             _("PTX warp\ninstructions"),
                             _("active\nlanes"),
                             _("divergent\nbranches") };
    const char **headings = functional ? counts : timing;
    size_t columns = functional ? WS_COUNT(counts) : WS_COUNT(timing);

    for (size_t i = 0; i < columns; i++)
        ws_add_cell(table, "%.*s", (int)strcspn(headings[i], "\n"), headings[i]);
    for (size_t i = 0; i < columns; i++) {
        const char *newline = strchr(headings[i], '\n');

        ws_add_cell(table, "%s", newline ? newline + 1 : "");
    }
}

static void add_kernel_rows(ws_text_table *table, const ws_recording *recording,
                            const GArray *kernels)
{
    guint shown = kernels->len > MOST_ROWS ? MOST_ROWS - 1 : kernels->len;
    report_row others = { 0 };

    for (guint i = 0; i < kernels->len; i++) {
        const report_row *row = &g_array_index(kernels, report_row, i);

        if (i < shown)
            add_row(table, recording, row->launches, row->sum.short_name, *row);
        else
            add_to_row(&others, *row);
    }
    if (others.launches) {
        guint count = kernels->len - shown;
        g_autofree char *name = g_strdup_printf(PLURAL_("(%u other)", "(%u others)", count), count);

        add_row(table, recording, others.launches, name, others);
    }
}

static void print_table(const ws_recording *recording, const GArray *kernels, FILE *stream,
                        size_t width)
{
    g_auto(ws_text_table) table = ws_text_table_new(recording->functional ? "rerrrr" : "rerrrrrrl");
    bool by_kernel = recording->launches.count > MOST_ROWS;

    add_headings(&table, recording->functional, by_kernel);
    if (by_kernel)
        add_kernel_rows(&table, recording, kernels);
    for (uint32_t i = 0; !by_kernel && i < recording->launches.count; i++) {
        const ws_recorded_launch *launch = recording->launches.items[i];

        add_row(&table, recording, i + 1, launch->short_name, row_of(launch));
    }
    ws_text_table_print(&table, stream, width);
}

/* The counters are those of all the kernel's timed launches. */
static void add_async_units(ws_text_table *table, const ws_gpu *gpu, const ws_stats *stats)
{
    double cycles = (double)ws_max(stats->sm_active_cycles_sum, 1);
    ws_number tensor =
        ws_format_percent(MIN(1, stats->tensor_busy_cycles / cycles / gpu->sm_subcores));
    ws_number copy = ws_format_percent(MIN(1, stats->copy_busy_cycles / cycles));

    if (stats->tensor_busy_cycles) {
        ws_add_cell(table, "%s", "");
        ws_add_cell(table, _("tensor cores busy for %s of an SM's active time"), tensor.text);
    }
    if (stats->bulk_copies) {
        ws_add_cell(table, "%s", "");
        ws_add_cell(table, _("bulk copies of %s in all, under way for %s of an SM's active time"),
                    ws_format_bytes((double)stats->bulk_bytes).text, copy.text);
    }
}

static void print_resources(const ws_recording *recording, const GArray *kernels, FILE *stream,
                            size_t width)
{
    g_auto(ws_text_table) table = ws_text_table_new("el");

    for (guint i = 0; i < ws_min(kernels->len, MOST_RESOURCE_LINES); i++) {
        const ws_recorded_launch *launch = &g_array_index(kernels, report_row, i).sum;

        ws_add_cell(&table, "%s:", launch->short_name);
        ws_add_cell(&table, _("%u registers (%s), occupancy limit %.0f%% (%s)"), launch->registers,
                    launch->registers_from_cubin ? _("cubin") : _("estimate"),
                    100 * ws_metric_value(WS_METRIC_THEORETICAL_OCCUPANCY, &recording->gpu, launch),
                    _(ws_limit_terms[launch->occupancy.limit].label));
        add_async_units(&table, &recording->gpu, &launch->stats);
    }
    ws_text_table_print(&table, stream, width);
}

static void print_unfinished(const ws_recording *recording, FILE *stream)
{
    unsigned printed = 0;

    for (uint32_t i = 0; i < recording->launches.count && printed < MOST_RESOURCE_LINES; i++) {
        const ws_recorded_launch *launch = recording->launches.items[i];

        if (launch->status == WS_LAUNCH_DONE)
            continue;
        fprintf(stream, _("Launch %u is incomplete (%s): %s of its %s CTAs finished.\n"), i + 1,
                _(ws_launch_status_terms[launch->status].label),
                ws_format_count(launch->stats.ctas).text,
                ws_format_count(ws_volume(launch->grid)).text);
        printed++;
    }
}

void ws_print_report(const ws_recording *recording, const ws_recording *baseline, FILE *stream)
{
    const ws_gpu *gpu = &recording->gpu;
    struct winsize terminal = { 0 };

    if (!recording->launches.count)
        return;
    ioctl(fileno(stream), TIOCGWINSZ, &terminal);

    size_t width = terminal.ws_col ? terminal.ws_col : WIDTH_OFF_TERMINAL;
    g_autoptr(GArray) kernels = rows_by_kernel(recording);
    fprintf(stream,
            PLURAL_("\nwarpscope: %s, %u SM at %g MHz, %s\n",
                    "\nwarpscope: %s, %u SMs at %g MHz, %s\n", gpu->sm_count),
            gpu->name, gpu->sm_count, gpu->clock_mhz,
            recording->functional ? _("functional mode")
            : recording->cold     ? _("timing mode, cold caches")
                                  : _("timing mode"));
    if (g_str_equal(gpu->validated, "no"))
        fputs(_("This GPU's description has not been validated against a card.\n"), stream);
    print_table(recording, kernels, stream, width);
    ws_print_findings(recording, baseline, stream, width);
    ws_print_costliest_lines(recording, stream, width);
    ws_print_plugins(recording, stream, width);
    fputc('\n', stream);
    print_resources(recording, kernels, stream, width);
    print_unfinished(recording, stream);
    ws_print_totals(recording, stream);
}
