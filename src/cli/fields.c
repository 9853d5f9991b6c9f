#include "cli/fields.h"

#include <math.h>

#include "cli/finding_fields.h"
#include "run/metrics.h"

#define COUNT(key, value, unit, help) \
    { \
#key, unit, help, .type = WS_FIELD_COUNT, .count = (value) \
    }
#define TEXT(key, value, help) \
    { \
#key, "", help, .type = WS_FIELD_TEXT, .text = (value) \
    }
#define SHAPE(key, unit, help) \
    { \
#key, unit, help, .type = WS_FIELD_SHAPE, .shape = launch->key \
    }

static void visit_figure(const ws_recorded_launch *launch, ws_field field, bool is_time,
                         ws_field_visitor *visit, void *context)
{
    if (launch->untimed && field.timing_only && !(launch->estimated && is_time))
        field.type = WS_FIELD_UNKNOWN;
    visit(context, &field);
}

void ws_visit_fields(const ws_recorded_launch *launch, const ws_gpu *gpu, bool functional,
                     ws_field_visitor *visit, void *context)
{
    const ws_field description[] = {
        COUNT(launch, launch->number + 1, "", N_("From 1, as the launches start")),
        TEXT(name, launch->name, N_("The kernel's name in the PTX")),
        TEXT(demangled, launch->demangled, N_("The same, as C++ writes it")),
        TEXT(status, ws_launch_status_terms[launch->status].key,
             N_("done, fault, deadlock, limit, stopped, failed or running")),
        COUNT(stream, launch->stream, "", N_("0 for the default stream")),
        COUNT(parent, launch->parent, "", N_("The launch whose kernel made this one, or 0")),
        SHAPE(grid, "CTAs", N_("Size of the grid in x, y and z")),
        SHAPE(block, "threads", N_("Size of a CTA in x, y and z")),
        SHAPE(cluster, "CTAs", N_("Size of a cluster in x, y and z; zeros without clusters")),
        COUNT(registers, launch->registers, "registers",
              N_("Of a thread, as occupancy counts them")),
        TEXT(registers_source, launch->registers_from_cubin ? "cubin" : "allocator",
             N_("cubin if the program's machine code gave that count, else allocator")),
        COUNT(static_shared_bytes, launch->static_shared_bytes, "bytes",
              N_("Shared memory that the kernel declares")),
        COUNT(dynamic_shared_bytes, launch->dynamic_shared_bytes, "bytes",
              N_("Shared memory that the launch adds")),
        COUNT(local_bytes, launch->local_bytes, "bytes",
              N_("Local memory of a thread: variables, spills and stack")),
        COUNT(spill_bytes, launch->spill_bytes, "bytes", N_("The spills among those")),
        COUNT(ctas_per_sm, launch->occupancy.ctas_per_sm, "CTAs", N_("The most that an SM holds")),
        TEXT(occupancy_limit, ws_limit_terms[launch->occupancy.limit].key,
             N_("Why it holds no more: warps, ctas, registers or shared_memory")),
        { "start_cycle", "cycles", N_("From the start of the run, with copies"), true,
          WS_FIELD_COUNT, .count = launch->start },
        { "timing", "", N_("timed; estimated, by --sample; or none, as --time left it out"), true,
          WS_FIELD_TEXT,
          .text = launch->estimated ? "estimated"
                  : launch->untimed ? "none"
                                    : "timed" },
    };

    for (size_t i = 0; i < WS_COUNT(description); i++)
        if (!functional || !description[i].timing_only)
            visit(context, &description[i]);
    for (ws_metric i = 0; i < WS_METRIC_COUNT; i++) {
        const ws_metric_info *metric = &ws_metric_table[i];

        if (!functional || !metric->timing_only)
            visit_figure(launch,
                         (ws_field){ metric->key, metric->unit, metric->help, metric->timing_only,
                                     WS_FIELD_REAL, .real = ws_metric_value(i, gpu, launch) },
                         i == WS_METRIC_TIME_US, visit, context);
    }
    for (size_t i = 0; i < ws_gpu_stat_count(gpu); i++) {
        const ws_stat_info counter = ws_gpu_stat(gpu, i), *stat = &counter;

        if (!functional || !stat->timing_only)
            visit_figure(launch,
                         (ws_field){ stat->key, stat->unit, stat->help, stat->timing_only,
                                     WS_FIELD_COUNT, .count = ws_stat_value(&launch->stats, stat) },
                         stat->offset == offsetof(ws_stats, cycles), visit, context);
    }
}

void ws_visit_hash(const ws_recorded_module *module, ws_field_visitor *visit, void *context)
{
    const ws_field hash =
        TEXT(ptx_sha256, module->sha256, N_("SHA-256 of the PTX that holds the kernel"));

    visit(context, &hash);
}

void ws_visit_field_keys(const ws_gpu *gpu, bool functional, ws_field_visitor *visit, void *context)
{
    static const ws_recorded_launch no_launch;
    static const ws_gpu unit_gpu = {
        .clock_mhz = 1, .sm_count = 1, .sm_max_warps = 1, .dram_bus_bits = 8, .dram_clock_mhz = 1
    };

    ws_visit_fields(&no_launch, gpu ? gpu : &unit_gpu, functional, visit, context);
    if (!functional)
        ws_visit_first_finding(&(ws_findings){ 0 }, visit, context);
    ws_visit_hash(&(ws_recorded_module){ .sha256 = "" }, visit, context);
}

void ws_visit_lines_fields(uint32_t first_launch, uint32_t launches, ws_field_visitor *visit,
                           void *context)
{
    const ws_field fields[] = {
        COUNT(launch, first_launch + 1, "", N_("The launch whose entry holds the lists")),
        COUNT(launches, launches, "", N_("Launches that the lists are the sum of")),
    };

    for (size_t i = 0; i < WS_COUNT(fields); i++)
        visit(context, &fields[i]);
}

static void visit_row_figures(const ws_lines *lines, const ws_line_row *row,
                              ws_field_visitor *visit, void *context)
{
    static const ws_metric_info metrics[] = {
#define X(NAME, key, unit, help) { #key, unit, help, true },
        WS_LINE_METRICS(X)
#undef X
    };

    for (ws_line_metric i = 0; i < WS_LINE_METRIC_COUNT; i++) {
        double value = ws_line_metric_value(i, lines, row);

        visit(context, &(ws_field){ metrics[i].key, metrics[i].unit, metrics[i].help, true,
                                    WS_FIELD_REAL, .real = isnan(value) ? 0 : value });
    }
    for (size_t i = 0; i < WS_LINE_STAT_COUNT; i++) {
        const ws_stat_info *stat = &ws_line_stat_table[i];

        visit(context, &(ws_field){ stat->key, stat->unit, stat->help, true, WS_FIELD_COUNT,
                                    .count = ws_line_stat_value(&row->stats, stat) });
    }
}

void ws_visit_row_fields(const ws_lines *lines, const ws_line_row *row, bool is_ptx,
                         ws_text_index *index, ws_field_visitor *visit, void *context)
{
    const ws_recorded_source *source =
        row->source_line ? ws_module_source(lines->module, row->source_file) : NULL;
    g_autofree char *text =
        is_ptx ? ws_text_line_compact(index, lines->module->text, row->ptx_line)
               : ws_text_line_compact(index, source ? source->text : "", row->source_line);
    const ws_field description[] = {
        TEXT(file, source ? source->path : "", N_("The source file; empty without -lineinfo")),
        COUNT(line, row->source_line, "", N_("The line in it; 0 without -lineinfo")),
        COUNT(ptx_line, row->ptx_line, "", N_("The line of PTX; of a source line, its costliest")),
        TEXT(text, text, N_("The line itself, without indentation; empty if it was unreadable")),
        COUNT(warp_cycles, ws_line_cycles(&row->stats), "cycles",
              N_("Issue and all stalls; a wait for data counts at its load")),
    };

    for (size_t i = 0; i < WS_COUNT(description); i++)
        visit(context, &description[i]);
    visit_row_figures(lines, row, visit, context);
}

typedef struct {
    const char *prefix;
    ws_field_visitor *visit;
    void *context;
} nesting;

static void visit_nested(void *context, const ws_field *field)
{
    const nesting *outer = context;
    g_autofree char *key = g_strconcat(outer->prefix, field->key, NULL);

    outer->visit(outer->context, &(ws_field){ key, field->unit, field->help, .timing_only = true });
}

void ws_visit_line_keys(ws_field_visitor *visit, void *context)
{
    static const ws_recorded_module no_module = { .text = "" };
    g_auto(ws_text_index) index = { 0 };

    ws_visit_lines_fields(0, 0, visit_nested, &(nesting){ "lines.", visit, context });
    ws_visit_row_fields(&(ws_lines){ .module = &no_module }, &(ws_line_row){ 0 }, true, &index,
                        visit_nested, &(nesting){ "lines.*.", visit, context });
}
