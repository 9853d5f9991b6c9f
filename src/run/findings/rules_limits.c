/* What holds a launch back once its causes of waste are taken away. */
#include "run/findings/inquiry.h"

static double use_of(const ws_line_stats *line, const void *context)
{
    ws_peak peak = *(const ws_peak *)context;
    const uint64_t *cycles = line->state_cycles;

    if (peak == WS_PEAK_ISSUE)
        return (double)line->warp_instructions;
    if (peak == WS_PEAK_TENSOR)
        return ws_cycles_in(cycles, WS_STATE(UNIT_BUSY) | WS_STATE(TENSOR));
    if (peak < WS_PEAK_CONSTANT)
        return (double)cycles[WS_STATE_UNIT_BUSY];
    if (peak <= WS_PEAK_LSU)
        return line->global_requests
                   ? 0
                   : ws_cycles_in(cycles, WS_STATE(SHARED) | WS_STATE(MEMORY_QUEUE));
    return (double)(peak == WS_PEAK_SHARED ? line->shared_wavefronts : line->global_sectors);
}

/* Their lines count no sectors, so the wait for them stands in. */
static bool is_loaded_by_copies(const ws_stats *stats, ws_peak peak)
{
    return peak == WS_PEAK_COPY ||
           (peak > WS_PEAK_COPY && stats->bulk_bytes > stats->global_sectors * WS_SECTOR_BYTES);
}

/* The share of its peak that a part would still have after the causes' cures. */
static double useful_share(const ws_inquiry *q, ws_peak peak)
{
    double share = ws_peak_share(peak, q->gpu, q->launch);

    return fmin(share, q->cured.parts[peak]);
}

static ws_peak busiest_part(const ws_inquiry *q)
{
    ws_peak busiest = 0;

    for (ws_peak peak = 1; peak < WS_PEAK_COUNT; peak++)
        if (useful_share(q, peak) > useful_share(q, busiest))
            busiest = peak;
    return busiest;
}

/* The load/store unit goes by the name of what takes most of it. */
static ws_peak named_part(const ws_inquiry *q, ws_peak peak)
{
    const double *loads = q->cured.parts;
    ws_peak larger = loads[WS_PEAK_SHARED] > loads[WS_PEAK_L1] ? WS_PEAK_SHARED : WS_PEAK_L1;

    return peak == WS_PEAK_LSU && 2 * loads[larger] > loads[peak] ? larger : peak;
}

static const char *advice_for(ws_peak peak)
{
    static const char *const advice[WS_PEAK_COUNT] = {
        [WS_PEAK_ISSUE] = N_("Only fewer instructions will help: hoist work out of loops, unroll "
                             "them, or use wider loads."),
        [WS_PEAK_ALU] = N_("Simplify indices and conditions, or keep indices to 32 bits."),
        [WS_PEAK_FMA] = N_("Only less arithmetic will help, or packed halves or tensor cores."),
        [WS_PEAK_IMAD] = N_("Advance indices by adding, and keep them to 32 bits."),
        [WS_PEAK_FP64] = N_("Use single precision where it will do, and look for constants that "
                            "lack their f."),
        [WS_PEAK_SFU] = N_("Hoist divisions out of loops, multiply by reciprocals, or use the "
                           "fast intrinsics."),
        [WS_PEAK_TENSOR] = N_("Only fewer products or a narrower type will help."),
        [WS_PEAK_CONSTANT] = N_("A warp reads one constant address at a time. Keep tables that "
                                "lanes index differently in shared or global memory."),
        [WS_PEAK_TEXTURE] = N_("Use narrower texels, gather four at once, or read what needs no "
                               "filter with plain loads."),
        [WS_PEAK_LSU] = N_("Use fewer shuffles and accesses: combine values in registers first."),
        [WS_PEAK_SHARED] = N_("Reuse values from registers: let a thread compute several results, "
                              "or read wider words."),
        [WS_PEAK_L1] = N_("Reuse values from registers: let a thread compute several results."),
        [WS_PEAK_COPY] = N_("Use fewer and larger bulk copies, or reuse a tile for more results."),
        [WS_PEAK_CROSSBAR_OUT] = N_("Store less: combine results in registers or shared memory."),
        [WS_PEAK_DRAM] = N_("Only fewer bytes will help: use narrower types, fuse kernels, or "
                            "work in pieces that fit in L2."),
    };

    return advice[peak] ? _(advice[peak])
                        : _("Only fewer bytes will help: use narrower types, fuse kernels, or "
                            "reuse data from shared memory.");
}

static void cite_busiest_buffer(const ws_inquiry *q, ws_finding *finding, ws_peak peak)
{
    const ws_buffer_traffic *busiest = NULL;
    double most = 0, all = 0;

    for (uint32_t i = 0; i < q->launch->traffic.count; i++) {
        const ws_buffer_traffic *buffer = &q->launch->traffic.items[i];
        double amount = (double)(peak == WS_PEAK_L1 ? buffer->load_sectors + buffer->store_sectors
                                 : peak == WS_PEAK_DRAM ? buffer->dram_read_bytes
                                                        : buffer->l2_sectors);

        all += amount;
        if (amount > most) {
            most = amount;
            busiest = buffer;
        }
    }
    if (busiest && busiest->size && most > 0.55 * all)
        ws_cite(finding,
                peak == WS_PEAK_DRAM ? _("Buffer %s (%s) has %s of the reads.")
                                     : _("Buffer %s (%s) has %s of the traffic."),
                busiest->name, ws_format_bytes((double)busiest->size).text,
                ws_format_percent(most / all).text);
}

static void find_peak(ws_inquiry *q, bool of_bandwidth)
{
    ws_peak busiest = busiest_part(q), named = named_part(q, busiest);
    double useful = useful_share(q, busiest);

    if (useful < WS_NEAR_PEAK || (named > WS_PEAK_LSU) != of_bandwidth)
        return;

    ws_finding *finding = ws_report(q, useful * q->working / q->cycles);

    finding->subject = ws_peak_table[named].key;
    finding->title =
        g_strdup_printf(of_bandwidth ? _("Bound by the bandwidth of %s") : _("Bound by %s"),
                        _(ws_peak_table[named].noun));
    finding->advice = advice_for(named);
    if (is_loaded_by_copies(q->stats, named))
        ws_blame(q, finding, ws_line_cycles_in,
                 &(unsigned){ WS_STATE(MBARRIER) | WS_STATE(MEMORY) });
    else
        ws_blame(q, finding, use_of, &named);
    if (is_loaded_by_copies(q->stats, named) && named >= WS_PEAK_CROSSBAR_IN &&
        named < WS_PEAK_DRAM)
        finding->advice = _("Only fewer bytes will help: use larger tiles or narrower types, or "
                            "multicast a tile to the CTAs of a cluster.");
    ws_cite(finding, _("The launch keeps %s busy %s of the time."), _(ws_peak_table[busiest].noun),
            ws_format_percent(ws_peak_share(busiest, q->gpu, q->launch)).text);
    if (named >= WS_PEAK_L1)
        cite_busiest_buffer(q, finding, named);
    q->explained = fmax(q->explained, useful);
}

void ws_find_unit_peak(ws_inquiry *q)
{
    find_peak(q, false);
}

void ws_find_bandwidth_peak(ws_inquiry *q)
{
    find_peak(q, true);
}

typedef struct {
    ws_wording wording;
    unsigned states;
    const char *evidence; /* takes a percentage */
} wait_kind;

static const wait_kind waits[] = {
    { { "memory", N_("Waiting for memory"),
        N_("Keep more loads in flight: give a thread several independent or wider ones before "
           "it uses the first, or reuse data from shared memory.") },
      WS_STATE(MEMORY) | WS_STATE(MSHR),
      N_("Warps spend %s of their time waiting for loads.") },
    { { "queue", N_("Waiting for the load/store unit"),
        N_("Use fewer and wider accesses, or put arithmetic between them.") },
      WS_STATE(MEMORY_QUEUE),
      N_("Accesses come in bursts, and warps spend %s of their time queueing to issue one.") },
    { { "shared", N_("Waiting for shared memory"),
        N_("Issue several shared loads or shuffles before using the first, or keep values in "
           "registers.") },
      WS_STATE(SHARED),
      N_("Warps spend %s of their time waiting for shared memory, shuffles or constants.") },
    { { "barriers", N_("Waiting at barriers"),
        N_("Use fewer barriers, as shuffles allow within a warp, or smaller CTAs, and give all "
           "warps the same work between two.") },
      WS_STATE(BARRIER),
      N_("Warps spend %s of their time waiting for each other, or asleep.") },
    { { "mbarriers", N_("Waiting at mbarriers"),
        N_("Start copies sooner and keep more in flight, or let a CTA take several tiles, so that "
           "the next loads while it stores the last.") },
      WS_STATE(MBARRIER),
      N_("Warps spend %s of their time waiting for copies or each other at mbarriers.") },
    { { "products", N_("Waiting for matrix products"),
        N_("Issue the next wgmma before waiting for the last, or let one warpgroup multiply while "
           "another does the rest.") },
      WS_STATE(TENSOR),
      N_("Warps spend %s of their time waiting for their warpgroup's products.") },
    { { "stores", N_("Waiting for stores to arrive"),
        N_("Use fewer fences, and give each thread more to do before it ends.") },
      WS_STATE(FENCE),
      N_("Warps spend %s of their time at a fence or at their end, until L2 has answered.") },
    { { "arithmetic", N_("Waiting for earlier instructions"),
        N_("Give each thread independent chains of work, for instance by unrolling with several "
           "accumulators.") },
      WS_STATE(DEPENDENCY) | WS_STATE(BRANCH) | WS_STATE(UNIT_BUSY) | WS_STATE(NOT_SELECTED),
      N_("Warps spend %s of their time waiting for arithmetic, branches or their turn.") },
    { { "start", N_("Waiting for CTAs to start"),
        N_("Give each CTA more to do, with a loop over the data; shorten very long code.") },
      WS_STATE(FETCH),
      N_("Warps spend %s of their time on their CTA's set-up or fetching instructions.") },
};

static void report_dispatch(ws_inquiry *q)
{
    static const ws_wording wording = {
        "dispatch", N_("Waiting for CTAs to be handed out"),
        N_("Use fewer CTAs, with more threads or a loop over the data.")
    };
    ws_finding *finding = ws_report(q, q->loads.dispatch * q->working / q->cycles);

    ws_word(finding, &wording);
    ws_cite(finding, _("Handing out %s CTAs one after another takes %s of the time."),
            ws_format_count(q->stats->ctas).text, ws_format_percent(q->loads.dispatch).text);
}

static double wasted_in(const ws_inquiry *q, const wait_kind *kind)
{
    return ws_cycles_in(q->stats->state_cycles, kind->states) -
           (kind->states == WS_STATE(TENSOR) ? q->useful_waits : 0);
}

/* Speaks only where the rules before it have found next to nothing. */
void ws_find_latency(ws_inquiry *q)
{
    const wait_kind *longest = waits;
    ws_peak busiest = busiest_part(q);

    if (q->explained > 0.15)
        return;
    if (q->loads.dispatch >= WS_NEAR_PEAK) {
        report_dispatch(q);
        return;
    }
    for (const wait_kind *kind = waits; kind < waits + WS_COUNT(waits); kind++)
        if (wasted_in(q, kind) > wasted_in(q, longest))
            longest = kind;

    double share = ws_ratio(wasted_in(q, longest), q->stats->warp_cycles - q->useful_waits);
    double unused = fmax(0, 1 - q->explained - useful_share(q, busiest));
    double cost = share * unused * q->working / q->cycles;

    if (q->findings.count && cost < WS_LEAST_COST)
        return;

    ws_finding *finding = ws_report(q, cost);

    ws_word(finding, &longest->wording);
    if (longest->states != WS_STATE(FETCH))
        ws_blame(q, finding, ws_line_cycles_in, &longest->states);
    ws_cite_waits(q, finding, _(longest->evidence), longest->states);
    ws_cite(finding, _("Meanwhile the busiest part, %s, works %s of the time."),
            _(ws_peak_table[busiest].noun),
            ws_format_percent(ws_peak_share(busiest, q->gpu, q->launch)).text);
}

void ws_find_launch_cost(ws_inquiry *q)
{
    static const ws_wording wording = {
        .title = N_("The launch costs more than its work"),
        .advice = N_("Give a launch more to do, or fuse it with the kernels around it."),
    };
    double fixed = q->cycles - q->working;

    if (q->launch->status != WS_LAUNCH_DONE || fixed <= q->working)
        return;

    ws_finding *finding = ws_report(q, fixed / q->cycles);

    ws_word(finding, &wording);
    ws_cite(finding, _("Starting any launch takes %s, and this one's work %s."),
            ws_format_time(q->gpu, (uint64_t)fixed).text,
            ws_format_time(q->gpu, (uint64_t)q->working).text);
}
