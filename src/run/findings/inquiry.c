#include "run/findings/inquiry.h"

#include "run/list.h"

ws_finding *ws_report(ws_inquiry *q, double cost)
{
    ws_finding *finding = WS_APPEND(&q->findings);

    *finding =
        (ws_finding){ .key = q->key, .subject = "", .cost = cost, .launch = q->launch->number };
    return finding;
}

double ws_shortest_kernel(const ws_inquiry *q)
{
    const ws_gpu *gpu = q->gpu;
    double trip =
        gpu->l1_latency + gpu->l2_latency + 2.0 * (gpu->crossbar_latency + gpu->l2_link_latency);
    double dram = (gpu->dram_latency_ns + gpu->dram_activate_ns) * gpu->clock_mhz / 1000;

    return gpu->cta_setup + 2 * trip + (q->stats->dram_read_bytes ? dram : 0);
}

ws_finding *ws_report_cause(ws_inquiry *q, const ws_loads *cured, double most_cycles)
{
    double after = fmax(q->working * ws_loads_time(cured), ws_shortest_kernel(q));
    double saved = fmin(q->working - after, most_cycles);

    if (saved < WS_LEAST_COST * q->cycles)
        return NULL;
    for (ws_peak peak = 0; peak < WS_PEAK_COUNT; peak++)
        q->cured.parts[peak] = fmin(q->cured.parts[peak], cured->parts[peak]);
    q->explained = fmax(q->explained, saved / q->working);
    return ws_report(q, saved / q->cycles);
}

void ws_word(ws_finding *finding, const ws_wording *wording)
{
    finding->subject = wording->subject ? wording->subject : "";
    finding->title = g_strdup(_(wording->title));
    finding->advice = _(wording->advice);
}

void ws_cite(ws_finding *finding, const char *format, ...)
{
    g_autofree char *before = finding->evidence;
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    finding->evidence = before ? g_strjoin(" ", before, sentence, NULL) : g_strdup(sentence);
}

void ws_cite_waits(const ws_inquiry *q, ws_finding *finding, const char *format, unsigned states)
{
    double share = ws_ratio(ws_cycles_in(q->stats->state_cycles, states), q->stats->warp_cycles);

    ws_cite(finding, format, ws_format_percent(share).text);
    if (q->has_idle_roles)
        ws_cite(finding, "%s",
                _("Producers that wait for a free stage, and unused warps, are not counted."));
}

void ws_cite_relief(const ws_inquiry *q, ws_finding *finding, const ws_loads *cured)
{
    ws_peak busiest = WS_PEAK_COUNT;
    double most = 0.5;

    for (ws_peak peak = 0; peak < WS_PEAK_COUNT; peak++) {
        double share = ws_peak_share(peak, q->gpu, q->launch);

        if (share > most && cured->parts[peak] < 0.75 * q->loads.parts[peak]) {
            most = share;
            busiest = peak;
        }
    }
    if (busiest != WS_PEAK_COUNT)
        ws_cite(finding, _("That keeps %s busy %s of the time."), _(ws_peak_table[busiest].noun),
                ws_format_percent(most).text);
}

double ws_weigh_lines(const ws_inquiry *q, ws_weight *weight, const void *context)
{
    double sum = 0;

    for (uint32_t i = 0; i < q->lines.ptx.count; i++)
        sum += weight(&q->lines.ptx.items[i].stats, context);
    return q->lines.launches > 1 ? sum * ws_ratio(q->stats->warp_cycles, q->lines.cycles) : sum;
}

void ws_point_at(const ws_inquiry *q, ws_finding *finding, const ws_line_row *row)
{
    finding->place = ws_line_place(&q->lines, row);
    finding->ptx_line = row->ptx_line;
    finding->source_file = row->source_file;
    finding->source_line = row->source_line;
}

static const ws_line_row *heaviest_source_line(const ws_lines *lines, ws_weight *weight,
                                               const void *context)
{
    g_autofree double *sums = g_new0(double, lines->source.count);
    const ws_line_row *heaviest = NULL;
    double most = 0;

    for (const ws_line_row *row = lines->ptx.items; row < lines->ptx.items + lines->ptx.count;
         row++) {
        const ws_line_row *group = ws_lines_group_of(lines, row);
        double *sum = &sums[group - lines->source.items];

        *sum += weight(&row->stats, context);
        if (*sum > most) {
            most = *sum;
            heaviest = group;
        }
    }
    return heaviest;
}

ws_line_stats ws_blame(const ws_inquiry *q, ws_finding *finding, ws_weight *weight,
                       const void *context)
{
    const ws_lines *lines = &q->lines;
    const ws_line_row *group = NULL, *heaviest = NULL;
    ws_line_stats sum = { 0 };

    if (lines->ptx.count)
        group = heaviest_source_line(lines, weight, context);
    for (uint32_t i = 0; group && i < lines->ptx.count; i++) {
        const ws_line_row *row = &lines->ptx.items[i];
        double own = weight(&row->stats, context);

        if (own <= 0 || ws_lines_group_of(lines, row) != group)
            continue;
        ws_line_stats_add(&sum, &row->stats);
        if (!heaviest || own > weight(&heaviest->stats, context))
            heaviest = row;
    }
    if (heaviest)
        ws_point_at(q, finding, heaviest);
    return sum;
}

double ws_cycles_in(const uint64_t state_cycles[WS_STATE_COUNT], unsigned states)
{
    double sum = 0;

    for (ws_warp_state state = 0; state < WS_STATE_COUNT; state++)
        sum += states >> state & 1 ? state_cycles[state] : 0;
    return sum;
}

double ws_line_cycles_in(const ws_line_stats *line, const void *states)
{
    return ws_cycles_in(line->state_cycles, *(const unsigned *)states);
}

/* A warp at a barrier waits for the others, and so gains what they gain. */
void ws_spare(const ws_inquiry *q, ws_loads *loads, double warp_cycles)
{
    double own = q->stats->warp_cycles - ws_cycles_in(q->stats->state_cycles, WS_STATE(BARRIER));

    loads->waiting *= 1 - fmin(1, ws_ratio(warp_cycles, own));
}
