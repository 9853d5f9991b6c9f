/* Which accesses are ordered before which: the views of threads, and what passes them on. */
#include "core/exec/checks/ledger.h"

uint32_t race_tick(ws_ledger *ledger)
{
    ledger->now += ledger->now < RACE_LAST_TIME;
    return ledger->now;
}

static void join(race_clock *restrict into, const race_clock *restrict other)
{
    for (unsigned i = 0; i < WS_WARP_SIZE; i++)
        into->of[i] = other->of[i] > into->of[i] ? other->of[i] : into->of[i];
}

static const race_view *view_of(const race_warp *warp, unsigned lane)
{
    return warp->apart >> lane & 1 ? &warp->own[lane] : &warp->common;
}

bool race_precedes(const ws_ledger *ledger, race_access access, uint32_t thread)
{
    const race_view *view = view_of(&ledger->warps[thread / WS_WARP_SIZE], thread % WS_WARP_SIZE);
    unsigned warp = access.thread / WS_WARP_SIZE, lane = access.thread % WS_WARP_SIZE;

    if (access.time < view->warps.of[warp] || ledger->now == RACE_LAST_TIME)
        return true;
    if (access.time == RACE_IN_FLIGHT || warp != thread / WS_WARP_SIZE)
        return false;
    return access.thread == thread || access.time < view->lanes.of[lane];
}

void race_join_lanes(const ws_warp *warp, uint32_t lanes)
{
    race_warp *known = race_warp_of(warp);
    uint32_t now = race_tick(warp->cta->ledger);
    race_view joint = known->common;

    if (!(warp->live & ~lanes))
        lanes = WS_ALL_LANES;
    WS_EACH_BIT (lane, lanes & known->apart) {
        join(&joint.lanes, &known->own[lane].lanes);
        join(&joint.warps, &known->own[lane].warps);
    }
    WS_EACH_BIT (lane, lanes)
        joint.lanes.of[lane] = now;
    if (lanes == WS_ALL_LANES) {
        known->common = joint;
        known->apart = 0;
        return;
    }
    WS_EACH_BIT (lane, lanes)
        known->own[lane] = joint;
    known->apart |= lanes;
}

/* Adds to `clock` what the lane knows, and what its warp did before `until`. */
static void release(const ws_warp *warp, unsigned lane, uint32_t until, race_clock *clock)
{
    join(clock, &view_of(race_warp_of(warp), lane)->warps);
    clock->of[warp->index] = ws_max(clock->of[warp->index], until);
}

static void acquire(const ws_warp *warp, unsigned lane, const race_clock *clock)
{
    race_warp *known = race_warp_of(warp);
    const race_view *view = view_of(known, lane);
    bool learns = false;

    for (unsigned i = 0; i < WS_WARP_SIZE; i++)
        learns |= clock->of[i] > view->warps.of[i];
    if (!learns)
        return;
    if (view == &known->common)
        known->own[lane] = known->common;
    known->apart |= UINT32_C(1) << lane;
    join(&known->own[lane].warps, clock);
}

void ws_race_meet(const ws_exec *exec, const ws_step *step, const ws_op *op, uint32_t mask)
{
    if (step->kind == WS_KIND_ALIGNED) {
        race_join_lanes(exec->warp, mask);
        return;
    }

    const uint32_t *members = ws_row(exec, op->src[op->src_count - 1]);

    /* The tiles of a warp may run one instruction, each with its own mask. */
    for (uint32_t tile; mask; mask &= ~tile) {
        tile = mask & ws_match_words(members, WS_WARP_SIZE, members[__builtin_ctz(mask)]);
        race_join_lanes(exec->warp, tile);
    }
}

void ws_race_arrive(const ws_warp *warp, unsigned barrier)
{
    ws_ledger *ledger = warp->cta->ledger;

    race_join_lanes(warp, WS_ALL_LANES);
    release(warp, 0, ledger->now, &ledger->barriers[barrier]);
}

void ws_race_release(const ws_core *core, const ws_cta *cta, unsigned barrier)
{
    ws_ledger *ledger = cta->ledger;
    race_clock *clock = &ledger->barriers[barrier];

    /* To exit is to arrive at every barrier of the whole CTA. */
    WS_EACH_BIT (slot, cta->barriers[barrier].needed ? 0 : cta->warps & ~cta->live_warps)
        clock->of[core->warps[slot].index] = race_tick(ledger);
    WS_EACH_BIT (slot, cta->barriers[barrier].waiting)
        join(&race_warp_of(&core->warps[slot])->common.warps, clock);
    *clock = (race_clock){ 0 };
}

/* What another CTA knows is not followed, so it is taken to know all that this one has done. */
void race_release_all(ws_ledger *ledger, race_clock *clock)
{
    uint32_t now = race_tick(ledger);

    for (unsigned i = 0; i < WS_WARP_SIZE; i++)
        clock->of[i] = now;
}

void ws_race_hear_from_cluster(const ws_warp *warp)
{
    race_join_lanes(warp, WS_ALL_LANES);
    race_release_all(warp->cta->ledger, &race_warp_of(warp)->common.warps);
}

void ws_race_signal(const ws_exec *exec, const ws_op *op, unsigned lane, uint32_t offset,
                    bool completes)
{
    const ws_warp *warp = exec->warp;
    ws_ledger *ledger = warp->cta->ledger;
    race_signal *signal = &ledger->signals[race_signal_at(offset)];
    ws_opcode opcode = op->form.opcode;

    if (opcode == WS_OP_MBARRIER_INIT || opcode == WS_OP_MBARRIER_INVAL)
        return;
    if (exec->core->serves_cluster)
        race_release_all(ledger, &signal->arrived);
    else if (opcode == WS_OP_CP_ASYNC_ARRIVE || opcode == WS_OP_MBARRIER_COMPLETE_TX)
        race_tie_copies(warp, lane, race_signal_at(offset));
    release(warp, lane, race_tick(ledger), &signal->arrived);
    if (completes)
        join(&signal->completed, &signal->arrived);
}

void ws_race_pass(const ws_warp *warp, unsigned lane, uint32_t offset)
{
    ws_ledger *ledger = warp->cta->ledger;

    race_land_copies(ledger, race_signal_at(offset));
    acquire(warp, lane, &ledger->signals[race_signal_at(offset)].completed);
}

/* Programs often leave out the reader's fence, and cards keep loads in order: any strong read
 * acquires. A write publishes only what lies before a fence or a meeting of lanes. */
void race_use_flag(const race_lane *access, uint64_t address)
{
    const ws_warp *warp = access->exec->warp;
    const race_warp *known = race_warp_of(warp);
    race_clock *flag = &warp->cta->ledger->signals[race_signal_at(address)].completed;
    unsigned lane = access->lane;

    if (access->use != WS_USE_STORE)
        acquire(warp, lane, flag);
    if (access->use == WS_USE_LOAD)
        return;
    if (access->op->form.order >= WS_ORDER_RELEASE)
        release(warp, lane, race_tick(warp->cta->ledger), flag);
    else
        release(warp, lane, ws_max(known->fenced.of[lane], view_of(known, lane)->lanes.of[lane]),
                flag);
}
