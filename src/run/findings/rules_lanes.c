/* Causes that leave lanes idle in the instructions that issue. */
#include "run/findings/inquiry.h"

/* A bounds check, which thins only the warps at the edge of the data, leaves more lanes active. */
#define MOSTLY 0.85

/* The lanes that a warp has, as a mean over those of a CTA. */
static double lanes_held(const ws_recorded_launch *launch)
{
    return ws_ratio(ws_volume(launch->block), launch->occupancy.warps_per_cta);
}

static double idle_share(const ws_line_stats *line, double lanes)
{
    if (!line->warp_instructions)
        return 0;
    return fmax(0, 1 - ws_ratio(line->thread_instructions, line->warp_instructions * lanes));
}

static double idle_cycles(const ws_line_stats *line, const void *lanes)
{
    const unsigned not_its_own =
        WS_STATE(BARRIER) | WS_STATE(FENCE) | WS_STATE(FETCH) | WS_STATE(MBARRIER);

    return ws_cycles_in(line->state_cycles, ~not_its_own) *
           idle_share(line, *(const double *)lanes);
}

/* The branch with most idle lanes between it and the next one that often splits a warp. */
static const ws_line_row *costliest_branch(const ws_line_rows *rows, double lanes)
{
    const ws_line_row *costliest = NULL, *branch = NULL;
    uint64_t most_splits = 0;
    double idle = 0, most_idle = -1;

    for (uint32_t i = 0; i < rows->count; i++)
        most_splits = ws_max(most_splits, rows->items[i].stats.divergent_branches);
    for (uint32_t i = 0; most_splits && i < rows->count; i++) {
        const ws_line_row *row = &rows->items[i];

        if (row->stats.divergent_branches * 10 >= most_splits) {
            idle = branch ? 0 : idle;
            branch = row;
        }
        idle += idle_cycles(&row->stats, &lanes);
        if (branch && idle > most_idle) {
            most_idle = idle;
            costliest = branch;
        }
    }
    return costliest;
}

/* The tensor cores work for whole warps. */
static void scale_lane_work(ws_loads *loads, double factor)
{
    ws_scale_loads(loads, WS_PEAK_ISSUE, WS_PEAK_TENSOR - 1, factor);
    ws_scale_loads(loads, WS_PEAK_TENSOR + 1, WS_PEAK_SHARED, factor);
}

void ws_find_divergence(ws_inquiry *q)
{
    static const ws_wording wording = {
        .title = N_("Divergent warps"),
        .advice = N_("Give the threads of a warp work that takes the same path and equally long, "
                     "or let a whole warp share one item."),
    };
    const ws_stats *stats = q->stats;
    double held = lanes_held(q->launch);
    double active = ws_ratio(stats->thread_instructions, stats->warp_instructions);
    ws_loads cured = q->loads;

    if (!stats->divergent_branches || active > MOSTLY * held)
        return;
    scale_lane_work(&cured, ws_ratio(active, held));
    ws_spare(q, &cured, ws_weigh_lines(q, idle_cycles, &held));

    ws_finding *finding = ws_report_cause(q, &cured, INFINITY);
    const ws_line_row *branch = finding ? costliest_branch(&q->lines.ptx, held) : NULL;

    if (!finding)
        return;
    ws_word(finding, &wording);
    ws_cite(finding, _("An instruction runs with %s of a warp's %s lanes on average."),
            ws_format_mean(active).text, ws_format_mean(held).text);
    if (!branch)
        return;
    ws_point_at(q, finding, branch);
    ws_cite(
        finding, _("This branch splits a warp %s of the times that it runs."),
        ws_format_percent(ws_ratio(branch->stats.divergent_branches, branch->stats.branches)).text);
}

void ws_find_partial_warps(ws_inquiry *q)
{
    static const ws_wording
        by_size = { "size", N_("Partly filled warps"),
                    N_("Make the threads of a CTA a multiple of 32.") },
        by_exits = { "exits", N_("Partly filled warps"),
                     N_("Shape the CTA like its work, so that few threads exit at the start.") };
    const ws_recorded_launch *launch = q->launch;
    double held = lanes_held(launch), ctas = (double)ws_volume(launch->grid);
    double active = ws_ratio(q->stats->thread_instructions, q->stats->warp_instructions);
    bool exits = !q->stats->divergent_branches && active < MOSTLY * held;
    double filled = (exits ? active : held) / WS_WARP_SIZE;
    double room = ws_room_for_ctas(q);
    ws_loads cured = q->loads;

    /* Fewer and fuller warps wait just as long, unless they take fewer waves. */
    scale_lane_work(&cured, filled);
    cured.waiting *= fmax(filled, fmin(1, room / ctas));
    cured.dispatch *= filled;

    ws_finding *finding =
        ctas > 1 && !q->is_pipelined ? ws_report_cause(q, &cured, INFINITY) : NULL;

    if (!finding)
        return;
    ws_word(finding, exits ? &by_exits : &by_size);
    if (exits)
        ws_cite(finding,
                _("So many threads exit early that an instruction runs with %s of 32 lanes on "
                  "average."),
                ws_format_mean(active).text);
    else
        ws_cite(finding,
                PLURAL_("A CTA of %s thread leaves %s of its warps' lanes unused.",
                        "A CTA of %s threads leaves %s of its warps' lanes unused.",
                        ws_volume(launch->block)),
                ws_format_count(ws_volume(launch->block)).text, ws_format_percent(1 - filled).text);
}
