/* Causes that leave SMs or their warp slots empty. */
#include "run/findings/inquiry.h"

/* How a grid lies on the GPU. */
typedef struct {
    double ctas, warps;
    double room; /* CTAs that the GPU holds at once */
    /* The shares of the busiest SM's time in which the SMs that got a CTA are busy, and the places
     * for CTAs are taken: as they would be if all CTAs took equally long, and as measured. */
    double even_sms, even_places, busy_sms, taken_places;
} spread;

static double evenness(double things, double places)
{
    return things > places ? things / places / ceil(things / places) : 1;
}

double ws_room_for_ctas(const ws_inquiry *q)
{
    uint32_t each = q->launch->occupancy.ctas_per_sm, size = ws_volume(q->launch->cluster);

    return size > 1 ? size * ws_max(ws_resident_clusters(q->gpu, each, size), 1)
                    : (double)q->gpu->sm_count * each;
}

static spread spread_of(const ws_inquiry *q)
{
    const ws_occupancy *occupancy = &q->launch->occupancy;
    double ctas = (double)ws_volume(q->launch->grid), sms = q->gpu->sm_count;
    double room = ws_room_for_ctas(q), span = (double)q->stats->busiest_sm_cycles;
    double taken = q->stats->cta_cycles + fmax(0, ctas - room) * q->gpu->cta_latency;

    return (spread){
        .ctas = ctas,
        .warps = ctas * occupancy->warps_per_cta,
        .room = room,
        .even_sms = evenness(ctas, fmin(sms, room)),
        .even_places = evenness(ctas, room),
        .busy_sms = ws_ratio(q->stats->sm_active_cycles_sum, fmin(ctas, sms) * span),
        .taken_places = ws_ratio(taken, fmin(ctas, room) * span),
    };
}

/* More warps on an SM only help while they find its parts idle, and not in a pipeline. */
static bool needs_more_warps(const ws_inquiry *q)
{
    return !q->is_pipelined && ws_heaviest_load(&q->loads) < WS_NEAR_PEAK;
}

/* The same work on more SMs at once, and in more warps at once. On a busy SM warps wait for each
 * other, which only more SMs can shorten. */
static ws_loads spread_out(const ws_inquiry *q, double sm_factor, double warp_factor)
{
    ws_loads cured = q->loads;

    ws_scale_loads(&cured, 0, WS_FIRST_GPU_PEAK - 1, fmin(1, sm_factor));
    cured.waiting *= fmin(1, needs_more_warps(q) ? warp_factor : sm_factor);
    return cured;
}

void ws_find_small_grid(ws_inquiry *q)
{
    static const ws_wording
        idle_sms = { "sms", N_("Too small a grid"),
                     N_("Cut the work into more CTAs, with fewer threads or less for each to do, "
                        "or give a launch more of the problem.") },
        few_warps = { "warps", N_("Too small a grid"),
                      N_("Use more threads with less for each to do, or give a launch more of the "
                         "problem.") };
    spread grid = spread_of(q);
    double sms = q->gpu->sm_count, filled = grid.ctas / grid.room;
    bool leaves_sms = grid.ctas < sms;

    if (!leaves_sms && filled >= 0.5)
        return;

    /* Only part of a thread's waiting divides among more threads; and they shorten the slowest CTA
     * by no more than the mean one. */
    ws_loads cured = spread_out(q, grid.ctas / sms, fmin(grid.ctas / sms, sqrt(filled)));
    double mean = q->stats->ctas ? ws_ratio(q->stats->cta_cycles, q->stats->ctas) : q->working;
    ws_finding *finding = ws_report_cause(q, &cured, mean - ws_shortest_kernel(q));

    if (!finding)
        return;
    ws_word(finding, leaves_sms ? &idle_sms : &few_warps);
    ws_cite(finding,
            PLURAL_("It has %s CTA, where the GPU has room for %s.",
                    "It has %s CTAs, where the GPU has room for %s.", (uint64_t)grid.ctas),
            ws_format_mean(grid.ctas).text, ws_format_mean(grid.room).text);
    if (leaves_sms)
        ws_cite(finding, _("That leaves %s of the %s SMs with nothing to do."),
                ws_format_mean(sms - grid.ctas).text, ws_format_mean(sms).text);
    else
        ws_cite(finding, _("An SM has too few warps to hide their waits: %s on average."),
                ws_format_mean(grid.warps / sms).text);
}

static void cite_occupancy_limit(const ws_inquiry *q, ws_finding *finding)
{
    const ws_recorded_launch *launch = q->launch;

    if (launch->occupancy.limit == WS_LIMIT_REGISTERS)
        ws_cite(finding, _("Each thread takes %u registers."), launch->registers);
    else if (launch->occupancy.limit == WS_LIMIT_SHARED)
        ws_cite(
            finding, _("Each CTA takes %s KiB of the SM's %u KiB of shared memory."),
            ws_format_mean((launch->static_shared_bytes + launch->dynamic_shared_bytes) / 1024.0)
                .text,
            q->gpu->shared_max_kib);
    else
        ws_cite(finding, _("It has room for %u CTAs of this size."), launch->occupancy.ctas_per_sm);
}

void ws_find_occupancy(ws_inquiry *q)
{
    static const ws_wording wordings[] = {
        [WS_LIMIT_WARPS] = { "warps", N_("Occupancy limited by the size of a CTA"),
                             N_("Choose a CTA whose warps divide the SM's warp slots.") },
        [WS_LIMIT_CTAS] = { "ctas", N_("Occupancy limited by small CTAs"),
                            N_("Put more threads into a CTA.") },
        [WS_LIMIT_REGISTERS] = { "registers", N_("Occupancy limited by registers"),
                                 N_("Use fewer registers, as __launch_bounds__ can enforce, or "
                                    "give each thread more independent loads.") },
        [WS_LIMIT_SHARED] = { "shared_memory", N_("Occupancy limited by shared memory"),
                              N_("Use less shared memory, or share it among more threads.") },
    };
    const ws_occupancy *occupancy = &q->launch->occupancy;
    uint32_t held = occupancy->ctas_per_sm * occupancy->warps_per_cta;
    double wanted = fmin(q->gpu->sm_max_warps, spread_of(q).warps / q->gpu->sm_count);
    ws_loads cured = spread_out(q, 1, held / wanted);
    ws_finding *finding = held <= 0.75 * wanted ? ws_report_cause(q, &cured, INFINITY) : NULL;

    if (!finding)
        return;
    ws_word(finding, &wordings[occupancy->limit]);
    ws_cite(finding, _("An SM holds %u of its %u warps, too few to hide their waits."), held,
            q->gpu->sm_max_warps);
    cite_occupancy_limit(q, finding);
}

void ws_find_tail(ws_inquiry *q)
{
    static const ws_wording wording = {
        .title = N_("A tail of CTAs"),
        .advice = N_("Use smaller CTAs, or a grid that is a multiple of what the GPU holds."),
    };
    spread grid = spread_of(q);
    bool in_waves = grid.ctas > grid.room;
    double round = in_waves ? grid.room : q->gpu->sm_count;
    ws_loads cured = spread_out(q, fmax(grid.even_sms, grid.busy_sms),
                                fmax(grid.even_places, grid.taken_places));

    if (q->launch->status != WS_LAUNCH_DONE || fmin(grid.even_sms, grid.even_places) > 0.85)
        return;

    ws_finding *finding = ws_report_cause(q, &cured, (double)q->stats->tail_cycles);

    if (!finding)
        return;
    ws_word(finding, &wording);
    ws_cite(finding,
            in_waves
                ? _("The GPU holds %s of the %s CTAs at once, which leaves %s for the last wave.")
                : _("The %s SMs share %s CTAs, which leaves %s over."),
            ws_format_mean(round).text, ws_format_mean(grid.ctas).text,
            ws_format_mean(grid.ctas - (ceil(grid.ctas / round) - 1) * round).text);
    if (in_waves && grid.room < (double)q->gpu->sm_count * q->launch->occupancy.ctas_per_sm)
        ws_cite(finding, _("Clusters of %s do not fill the GPCs evenly."),
                ws_format_count(ws_volume(q->launch->cluster)).text);
    ws_cite(finding, _("An SM is idle for %s of the time on average."),
            ws_format_percent(fmax(0, 1 - grid.busy_sms)).text);
}

/* A line that each warp runs once does not set one apart from another. */
static double uneven_cycles(const ws_line_stats *line, const void *warps)
{
    if (fabs(line->executions / *(const double *)warps - 1) < 0.05)
        return 0;
    return ws_cycles_in(line->state_cycles, ~(WS_STATE(FETCH) | WS_STATE(FENCE)));
}

void ws_find_imbalance(ws_inquiry *q)
{
    static const ws_wording
        of_ctas = { "ctas", N_("Load imbalance among CTAs"),
                    N_("Split the longest items among more threads, start them first, or let "
                       "CTAs take small pieces of work from a queue.") },
        of_warps = { "warps", N_("Load imbalance among warps"),
                     N_("Share the longest items among a CTA's warps, or use smaller CTAs.") };
    const ws_stats *stats = q->stats;
    spread grid = spread_of(q);
    double mean = ws_ratio(stats->cta_cycles, stats->ctas), longest = stats->longest_cta_cycles;
    double sm_factor = grid.busy_sms / grid.even_sms;
    double alive = ws_ratio(stats->warp_cycles,
                            (double)stats->cta_cycles * q->launch->occupancy.warps_per_cta);
    /* The scheduler favours old warps, so equal CTAs on a busy SM differ by up to twice the mean.
     */
    bool ctas_differ = longest > 3 * mean || (longest > 1.5 * mean && sm_factor < 0.9);
    bool warps_differ = alive < 0.5 && !ws_works_ahead(stats);
    double by_ctas = ctas_differ ? fmin(1, grid.taken_places / grid.even_places) : 1;
    ws_loads cured =
        spread_out(q, ctas_differ ? sm_factor : 1, by_ctas * (warps_differ ? alive : 1));

    if (q->launch->status != WS_LAUNCH_DONE)
        return;

    ws_finding *finding = ws_report_cause(q, &cured, warps_differ ? INFINITY : longest - mean);

    if (!finding)
        return;
    ws_blame(q, finding, uneven_cycles, &(double){ grid.warps * q->lines.launches });
    ws_word(finding, ctas_differ ? &of_ctas : &of_warps);
    if (ctas_differ)
        ws_cite(finding, _("The longest CTA takes %s, %s times the mean."),
                ws_format_time(q->gpu, stats->longest_cta_cycles).text,
                ws_format_mean(longest / mean).text);
    if (warps_differ)
        ws_cite(finding, _("The mean warp ends after %s of its CTA's time."),
                ws_format_percent(alive).text);
    else
        ws_cite(finding, _("An SM with CTAs is idle for %s of the time on average."),
                ws_format_percent(fmax(0, 1 - grid.busy_sms)).text);
}
