#include "run/findings/inquiry.h"
#include "run/list.h"

static const struct {
    const char *key;
    void (*find)(ws_inquiry *q);
} rules[] = {
#define X(key) { #key, ws_find_##key },
    WS_RULES(X)
#undef X
};

static int costliest_first(const void *first, const void *second, G_GNUC_UNUSED void *context)
{
    const ws_finding *a = first, *b = second;

    return (a->cost < b->cost) - (a->cost > b->cost);
}

/* GLib's sort is stable, so a tie keeps the order of the rules. */
ws_findings ws_ranked(ws_findings findings)
{
    g_qsort_with_data(findings.items, (int)findings.count, sizeof(ws_finding), costliest_first,
                      NULL);
    return findings;
}

ws_findings ws_launch_findings(const ws_recording *recording, const ws_recorded_launch *launch)
{
    const ws_gpu *gpu = &recording->gpu;

    if (recording->functional || !launch->stats.warp_cycles || !ws_working_cycles(gpu, launch))
        return (ws_findings){ 0 };

    ws_stats stats = launch->stats;
    ws_inquiry q = { .gpu = gpu,
                     .launch = launch,
                     .stats = &stats,
                     .lines = ws_lines_of(recording, launch),
                     .cycles = (double)(launch->end - launch->start),
                     .working = (double)ws_working_cycles(gpu, launch),
                     .loads = ws_loads_of(gpu, launch) };

    q.cured = q.loads;
    ws_excuse_roles(&q, &stats);
    for (size_t i = 0; i < WS_COUNT(rules); i++) {
        q.key = rules[i].key;
        rules[i].find(&q);
    }
    ws_lines_clear(&q.lines);
    return ws_ranked(q.findings);
}

static void clear_finding(ws_finding *finding)
{
    g_free(finding->title);
    g_free(finding->evidence);
    g_free(finding->place);
}

/* Until the end, a cost is the cycles of the one launch that is quoted; `sums` has those of all. */
static void merge(ws_findings *merged, GArray *sums, ws_finding finding)
{
    ws_finding *kept = (ws_finding *)ws_findings_match(merged, &finding);

    if (!kept) {
        *WS_APPEND(merged) = finding;
        g_array_append_val(sums, finding.cost);
        return;
    }
    g_array_index(sums, double, kept - merged->items) += finding.cost;
    if (finding.cost > kept->cost) {
        clear_finding(kept);
        *kept = finding;
    } else {
        clear_finding(&finding);
    }
}

ws_findings ws_kernel_findings(const ws_recording *recording,
                               const ws_recorded_launch *const *launches, size_t count)
{
    g_autoptr(GArray) sums = g_array_new(false, false, sizeof(double));
    ws_findings merged = { 0 };
    double all = 0;

    for (size_t i = 0; i < count; i++) {
        ws_findings own = ws_launch_findings(recording, launches[i]);
        double cycles = (double)(launches[i]->end - launches[i]->start);

        for (uint32_t j = 0; j < own.count; j++) {
            own.items[j].cost *= cycles;
            merge(&merged, sums, own.items[j]);
        }
        g_free(own.items);
        all += cycles;
    }
    for (uint32_t i = 0; i < merged.count; i++)
        merged.items[i].cost = g_array_index(sums, double, i) / all;
    return ws_ranked(merged);
}

void ws_findings_clear(ws_findings *findings)
{
    for (uint32_t i = 0; i < findings->count; i++)
        clear_finding(&findings->items[i]);
    g_free(findings->items);
    *findings = (ws_findings){ 0 };
}

const ws_finding *ws_findings_match(const ws_findings *findings, const ws_finding *finding)
{
    for (uint32_t i = 0; i < findings->count; i++)
        if (g_str_equal(findings->items[i].key, finding->key) &&
            g_str_equal(findings->items[i].title, finding->title))
            return &findings->items[i];
    return NULL;
}
