/* Causes that make the memory system do more than the data needs. */
#include "run/findings/inquiry.h"

#define QUEUES (WS_STATE(MEMORY_QUEUE) | WS_STATE(MSHR))
#define REPLIES (WS_STATE(MEMORY) | WS_STATE(FENCE))

static double l1_sectors(const ws_stats *stats)
{
    return (double)(stats->l1_load_sectors + stats->l1_store_sectors);
}

/* Spares the warps the queueing that the cure takes off the way to global memory. */
static void spare_queueing(const ws_inquiry *q, ws_loads *cured, double own_cycles)
{
    double before = ws_memory_load(&q->loads), relief = before - ws_memory_load(cured);

    ws_spare(
        q, cured,
        fmax(own_cycles, ws_cycles_in(q->stats->state_cycles, QUEUES) * ws_ratio(relief, before) +
                             ws_cycles_in(q->stats->state_cycles, REPLIES) * relief));
}

/* Each factor is what is left of that traffic. */
static void scale_l2_traffic(const ws_stats *stats, ws_loads *loads, double reads, double writes)
{
    double read = (double)stats->l2_read_sectors, written = (double)stats->l2_write_sectors;
    double all = read + written + stats->l2_atomic_sectors;
    double left = 1 - ws_ratio(read * (1 - reads) + written * (1 - writes), all);

    loads->parts[WS_PEAK_CROSSBAR_IN] *= reads;
    loads->parts[WS_PEAK_CROSSBAR_OUT] *= left;
    ws_scale_loads(loads, WS_PEAK_L2, WS_PEAK_L2_LINK, left);
}

/* DRAM moves no more than the sectors that the warps still load and store. */
static void limit_dram_traffic(const ws_stats *stats, ws_loads *loads, double loaded, double stored)
{
    double read = (double)stats->dram_read_bytes, written = (double)stats->dram_write_bytes;
    double left = fmin(read, loaded * WS_SECTOR_BYTES) + fmin(written, stored * WS_SECTOR_BYTES);

    ws_scale_loads(loads, WS_PEAK_DRAM, WS_PEAK_DRAM, ws_ratio(left, read + written));
}

/* A misaligned access, or a broadcast of two words, has one sector too many and is let off. */
static double scattered_sectors(const ws_line_stats *line, G_GNUC_UNUSED const void *context)
{
    double excess = (double)line->global_excess_sectors;

    if (line->global_atomic_requests || excess < 1.5 * line->global_requests ||
        3 * excess < line->global_sectors)
        return 0;
    return excess;
}

static double scattered_stores(const ws_line_stats *line, const void *context)
{
    return line->global_store_requests ? scattered_sectors(line, context) : 0;
}

static double scattered_loads(const ws_line_stats *line, const void *context)
{
    return line->global_store_requests ? 0 : scattered_sectors(line, context);
}

/* Excess sectors that hit in a cache cost nothing below it. */
static ws_loads coalesced(const ws_inquiry *q, double loaded, double stored)
{
    const ws_stats *stats = q->stats;
    double loads = fmax(0, stats->l1_load_sectors - loaded);
    double stores = fmax(0, stats->l1_store_sectors - stored);
    ws_loads cured = q->loads;

    ws_relieve_lsu(&cured, WS_PEAK_L1, 1 - ws_ratio(loads + stores, l1_sectors(stats)));
    scale_l2_traffic(stats, &cured, loaded ? fmin(1, ws_ratio(loads, stats->l2_read_sectors)) : 1,
                     ws_ratio(stores, stats->l1_store_sectors));
    limit_dram_traffic(stats, &cured, loads, stores);
    spare_queueing(q, &cured, 0);
    return cured;
}

void ws_find_uncoalesced(ws_inquiry *q)
{
    static const ws_wording
        loads = { "loads", N_("Uncoalesced loads"),
                  N_("Let neighbouring threads read neighbouring addresses: swap the indices, "
                     "split structures into arrays, sort a gather's indices, or stage a tile in "
                     "shared memory.") },
        stores = { "stores", N_("Uncoalesced stores"),
                   N_("Let neighbouring threads write neighbouring addresses: swap the indices, "
                      "or stage a tile in shared memory and write it out by rows.") };
    double loaded = ws_weigh_lines(q, scattered_loads, NULL);
    double stored = ws_weigh_lines(q, scattered_stores, NULL);
    ws_loads cured = coalesced(q, loaded, stored);
    ws_finding *finding = loaded + stored > 0 ? ws_report_cause(q, &cured, INFINITY) : NULL;

    if (!finding)
        return;

    /* A store always goes to L2, and so weighs more than a load. */
    bool of_stores = 2 * stored > loaded;
    ws_line_stats line = ws_blame(q, finding, of_stores ? scattered_stores : scattered_loads, NULL);
    double needed = (double)(line.global_sectors - line.global_excess_sectors);

    ws_word(finding, of_stores ? &stores : &loads);
    ws_cite(finding, _("A warp's request touches %s sectors of 32 bytes, where %s would do."),
            ws_format_mean(ws_ratio(line.global_sectors, line.global_requests)).text,
            ws_format_mean(ws_ratio(needed, line.global_requests)).text);
    ws_cite_relief(q, finding, &cured);
}

typedef struct {
    const ws_gpu *gpu;
    bool atomic;
} conflict_kind;

static double conflicts(const ws_line_stats *line, const void *context)
{
    const conflict_kind *kind = context;

    return (line->shared_atomic_requests != 0) == kind->atomic ? line->shared_bank_conflicts : 0;
}

static double conflict_waits(const ws_line_stats *line, const void *context)
{
    const ws_gpu *gpu = ((const conflict_kind *)context)->gpu;
    double added = conflicts(line, context) * gpu->shared_conflict_latency;

    return line->state_cycles[WS_STATE_SHARED] *
           ws_ratio(added, added + (double)line->shared_requests * gpu->shared_latency);
}

static void find_conflicts(ws_inquiry *q, bool atomic, const ws_wording *wording)
{
    const conflict_kind kind = { q->gpu, atomic };
    double passes = fmin(ws_weigh_lines(q, conflicts, &kind), q->stats->shared_bank_conflicts);
    ws_loads cured = q->loads;

    ws_relieve_lsu(&cured, WS_PEAK_SHARED, ws_ratio(passes, q->stats->shared_wavefronts));
    ws_spare(q, &cured,
             ws_weigh_lines(q, conflict_waits, &kind) +
                 q->stats->state_cycles[WS_STATE_MEMORY_QUEUE] *
                     ws_ratio(passes, q->stats->lsu_busy_cycles));

    ws_finding *finding = ws_report_cause(q, &cured, INFINITY);

    if (!finding)
        return;

    ws_line_stats line = ws_blame(q, finding, conflicts, &kind);
    double needed = (double)(line.shared_wavefronts - line.shared_bank_conflicts);

    ws_word(finding, wording);
    ws_cite(finding, _("A warp's access takes %s passes through the banks, where %s would do."),
            ws_format_mean(ws_ratio(line.shared_wavefronts, line.shared_requests)).text,
            ws_format_mean(ws_ratio(needed, line.shared_requests)).text);
    ws_cite_relief(q, finding, &cured);
}

void ws_find_bank_conflicts(ws_inquiry *q)
{
    static const ws_wording wording = {
        .title = N_("Bank conflicts in shared memory"),
        .advice = N_("Pad each row of the array, or permute the index, so that a warp's lanes "
                     "fall in different banks."),
    };

    find_conflicts(q, false, &wording);
}

static double atomic_requests(const ws_line_stats *line, G_GNUC_UNUSED const void *context)
{
    return (double)line->global_atomic_requests;
}

static double atomic_sectors(const ws_line_stats *line, G_GNUC_UNUSED const void *context)
{
    return line->global_atomic_requests ? (double)line->global_sectors : 0;
}

static double atomic_waits(const ws_line_stats *line, G_GNUC_UNUSED const void *context)
{
    return line->global_atomic_requests ? (double)line->state_cycles[WS_STATE_MEMORY] : 0;
}

static bool has_hot_slice(const ws_loads *loads)
{
    return loads->hot_slice > 2 * loads->parts[WS_PEAK_L2];
}

/* Whether atomics can account for the busiest slice. */
static bool atomics_heat_l2(const ws_inquiry *q)
{
    double each = fmax(q->gpu->l2_atomic_cycles, q->gpu->l2_float_atomic_cycles);

    return has_hot_slice(&q->loads) &&
           2 * each * q->stats->l2_atomic_sectors > q->stats->busiest_slice_cycles;
}

static void find_global_atomics(ws_inquiry *q)
{
    static const ws_wording wording = { "global", N_("Contended atomics"),
                                        N_("Combine values within the warp or the CTA first, or "
                                           "spread them over several copies.") };
    const ws_stats *stats = q->stats;
    double updates = (double)stats->l2_atomic_sectors;
    double distinct = ws_ratio(ws_weigh_lines(q, atomic_sectors, NULL), updates);
    double sectors = updates + stats->l2_read_sectors + stats->l2_write_sectors;
    ws_loads cured = q->loads;

    if (!updates || (!atomics_heat_l2(q) && distinct > 0.5))
        return;
    ws_scale_loads(&cured, WS_PEAK_CROSSBAR_OUT, WS_PEAK_L2_LINK,
                   1 - updates * (1 - fmin(1, distinct)) / sectors);
    cured.hot_slice = cured.parts[WS_PEAK_L2];
    /* Warps that spin on a lock wait for each other long before its slice is full. */
    spare_queueing(q, &cured,
                   q->loads.hot_slice > 0.05 ? ws_weigh_lines(q, atomic_waits, NULL) : 0);

    ws_finding *finding = ws_report_cause(q, &cured, INFINITY);

    if (!finding)
        return;
    ws_blame(q, finding, atomic_requests, NULL);
    ws_word(finding, &wording);
    ws_cite(finding,
            _("L2 makes %s atomic updates, those of one sector in turn. Its busiest slice works "
              "%s of the time, and the mean slice %s."),
            ws_format_count(stats->l2_atomic_sectors).text,
            ws_format_percent(q->loads.hot_slice).text,
            ws_format_percent(q->loads.parts[WS_PEAK_L2]).text);
}

void ws_find_atomics(ws_inquiry *q)
{
    static const ws_wording shared = {
        "shared", N_("Contended atomics in shared memory"),
        N_("Combine values within the warp first, or give each warp its own copy.")
    };

    find_global_atomics(q);
    find_conflicts(q, true, &shared);
}

static double global_waits(const ws_line_stats *line, G_GNUC_UNUSED const void *context)
{
    return line->global_requests ? ws_cycles_in(line->state_cycles, QUEUES | REPLIES) : 0;
}

static double single_sector_stores(const ws_line_stats *line, G_GNUC_UNUSED const void *context)
{
    return line->global_sectors == line->global_requests ? (double)line->global_store_requests : 0;
}

static double single_sector_waits(const ws_line_stats *line, const void *context)
{
    return line->global_sectors == line->global_requests ? global_waits(line, context) : 0;
}

/* No counter says which line heats a slice. A flag or a counter is one sector for a whole warp;
 * stores of that kind are not waited for, but count if there are enough to fill the slice. */
static ws_weight *hot_spot_weight(const ws_inquiry *q)
{
    double each = 2 * WS_SECTOR_BYTES / q->gpu->l2_write_bytes;

    if (3 * each * ws_weigh_lines(q, single_sector_stores, NULL) > q->stats->busiest_slice_cycles)
        return single_sector_stores;
    return 4 * ws_weigh_lines(q, single_sector_waits, NULL) > ws_weigh_lines(q, global_waits, NULL)
               ? single_sector_waits
               : global_waits;
}

void ws_find_hot_channel(ws_inquiry *q)
{
    static const ws_wording
        slice = { "l2", N_("A hot channel in L2"),
                  N_("Many warps use the same few addresses. Read them through L1 or once a CTA, "
                     "write them once a CTA, or spread them out.") },
        channel = {
            "dram", N_("A hot DRAM channel"),
            N_("Change the stride or pad the rows, so that addresses reach all channels.")
        };
    const ws_loads *loads = &q->loads;
    bool in_l2 = has_hot_slice(loads) && !atomics_heat_l2(q);
    bool in_dram = loads->hot_channel > 2 * loads->parts[WS_PEAK_DRAM];
    ws_loads cured = *loads;

    if (in_l2)
        cured.hot_slice = loads->parts[WS_PEAK_L2];
    if (in_dram)
        cured.hot_channel = loads->parts[WS_PEAK_DRAM];
    spare_queueing(q, &cured, 0);

    ws_finding *finding = ws_report_cause(q, &cured, INFINITY);

    if (!finding)
        return;
    in_dram &= !in_l2 || loads->hot_channel > loads->hot_slice;
    ws_blame(q, finding, in_dram ? global_waits : hot_spot_weight(q), NULL);
    ws_word(finding, in_dram ? &channel : &slice);
    ws_cite(finding,
            in_dram ? _("The busiest channel works %s of the time, and the mean channel %s.")
                    : _("The busiest slice of L2 works %s of the time, and the mean slice %s."),
            ws_format_percent(in_dram ? loads->hot_channel : loads->hot_slice).text,
            ws_format_percent(loads->parts[in_dram ? WS_PEAK_DRAM : WS_PEAK_L2]).text);
}

/* A spill counts at the line whose value it holds, which may have other accesses too. */
static double local_waits(const ws_line_stats *line, G_GNUC_UNUSED const void *context)
{
    return ws_cycles_in(line->state_cycles, QUEUES | WS_STATE(MEMORY)) *
           ws_ratio(line->local_requests, line->local_requests + line->global_requests);
}

static double stored_sectors(const ws_line_stats *line, G_GNUC_UNUSED const void *context)
{
    return line->global_store_requests ? (double)line->global_sectors : 0;
}

static ws_finding *find_local_traffic(ws_inquiry *q, const ws_wording *wording)
{
    const ws_stats *stats = q->stats;
    double global = fmin(1, ws_ratio(stats->global_sectors, l1_sectors(stats)));
    double global_stores = ws_weigh_lines(q, stored_sectors, NULL);
    double global_loads = fmax(0, stats->global_sectors - global_stores);
    ws_loads cured = q->loads;

    if (!stats->local_requests)
        return NULL;
    cured.parts[WS_PEAK_ISSUE] *= 1 - ws_ratio(stats->local_requests, stats->warp_instructions);
    ws_relieve_lsu(&cured, WS_PEAK_L1, 1 - global);
    scale_l2_traffic(stats, &cured, fmin(1, ws_ratio(global_loads, stats->l2_read_sectors)),
                     fmin(1, ws_ratio(global_stores, stats->l2_write_sectors)));
    limit_dram_traffic(stats, &cured, global_loads, global_stores);
    spare_queueing(q, &cured, ws_weigh_lines(q, local_waits, NULL));

    ws_finding *finding = ws_report_cause(q, &cured, INFINITY);

    if (finding) {
        ws_blame(q, finding, local_waits, NULL);
        ws_word(finding, wording);
        ws_cite(finding, _("Local loads and stores are %s of the sectors that pass through L1."),
                ws_format_percent(1 - global).text);
    }
    return finding;
}

static bool mostly_spills(const ws_recorded_launch *launch)
{
    return 2 * launch->spill_bytes > launch->local_bytes;
}

void ws_find_spills(ws_inquiry *q)
{
    static const ws_wording wording = {
        .title = N_("Register spills"),
        .advice = N_("Relax __launch_bounds__ or -maxrregcount, unroll less, or keep fewer "
                     "values alive at once."),
    };
    ws_finding *finding = mostly_spills(q->launch) ? find_local_traffic(q, &wording) : NULL;

    if (finding)
        ws_cite(finding, _("Each thread keeps %s there that do not fit its %u registers."),
                ws_format_bytes(q->launch->spill_bytes).text, q->launch->registers);
}

void ws_find_local_memory(ws_inquiry *q)
{
    static const ws_wording wording = {
        .title = N_("Arrays or a stack in local memory"),
        .advice = N_("Index small arrays by constants so that they stay in registers, or move "
                     "them to shared memory."),
    };
    ws_finding *finding = mostly_spills(q->launch) ? NULL : find_local_traffic(q, &wording);

    if (finding)
        ws_cite(finding, _("Each thread keeps %s there."),
                ws_format_bytes(q->launch->local_bytes).text);
}
