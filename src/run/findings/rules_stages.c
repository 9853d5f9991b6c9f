/* The cause that leaves consumers without data: too few bulk copies in flight. */
#include "run/findings/inquiry.h"

/* No number of stages hides the time in which each wave of CTAs first fills its shared memory. */
static double first_fills(const ws_inquiry *q)
{
    const ws_recorded_launch *launch = q->launch;
    double ctas = (double)ws_volume(launch->grid);
    double room = ctas * (launch->static_shared_bytes + launch->dynamic_shared_bytes);
    double latency = ws_shortest_kernel(q) + q->gpu->copy_latency;

    return ceil(ctas / ws_room_for_ctas(q)) * latency +
           fmin(1, ws_ratio(room, q->stats->bulk_bytes)) * ws_memory_load(&q->loads) * q->working;
}

void ws_find_stages(ws_inquiry *q)
{
    static const ws_wording wording = {
        .title = N_("Too few stages of copies"),
        .advice = N_("Copy further ahead: give the ring of buffers more stages, and release each "
                     "as soon as it has been read."),
    };
    const ws_stats *stats = q->stats;
    const unsigned states = WS_STATE(MBARRIER);
    double waited = ws_cycles_in(stats->state_cycles, states);
    double own = (double)(stats->warp_cycles - stats->state_cycles[WS_STATE_BARRIER]);
    ws_loads cured = q->loads;

    /* Behind a part that is at its peak, more stages would only make the queue longer. */
    if (!stats->bulk_copies || ws_heaviest_load(&q->loads) >= WS_NEAR_PEAK)
        return;
    ws_spare(q, &cured, waited);

    ws_finding *finding =
        ws_report_cause(q, &cured, ws_ratio(waited, own) * q->working - first_fills(q));

    if (!finding)
        return;
    ws_word(finding, &wording);
    ws_blame(q, finding, ws_line_cycles_in, &states);
    ws_cite_waits(q, finding, _("Warps spend %s of their time waiting at mbarriers for data."),
                  states);
    ws_cite(finding, _("An SM has no copy under way for %s of its time."),
            ws_format_percent(
                fmax(0, 1 - ws_ratio(stats->copy_busy_cycles, stats->sm_active_cycles_sum)))
                .text);
}
