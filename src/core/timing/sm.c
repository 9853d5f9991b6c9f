#include "core/exec/warp.h"
#include "core/timing/hooks/sm_hooks.h"
#include "core/timing/tenants.h"
#include "core/timing/warp_time.h"

enum { CONSTANT_LINES_PER_KIB = 16, INSTRUCTION_LINES_PER_KIB = 8 };

bool ws_sm_init(ws_sm *sm, ws_pages *pages, ws_core *core, const ws_gpu *gpu,
                const ws_crossbar *crossbar)
{
    sm->core = core;
    sm->gpu = gpu;
    sm->scheduler = ws_scheduler_named(gpu->sm_scheduler);
    for (ws_subcore *subcore = sm->subcores; subcore < sm->subcores + gpu->sm_subcores; subcore++) {
        subcore->next_try = WS_NEVER;
        for (unsigned slot = subcore - sm->subcores; slot < gpu->sm_max_warps;
             slot += gpu->sm_subcores) {
            sm->warps[slot].subcore = subcore - sm->subcores;
            subcore->warps |= ws_bit(slot);
        }
        for (unsigned port = 0; port < WS_PORT_COUNT; port++)
            subcore->ports[port] = port < WS_FIRST_SM_PORT
                                       ? &subcore->units[port]
                                       : &sm->shared_ports[port - WS_FIRST_SM_PORT];
    }
    ws_copy_engine_init(&sm->copier, &sm->l1);
    return ws_direct_cache_init(&sm->instructions, pages,
                                gpu->icache_kib * INSTRUCTION_LINES_PER_KIB) &&
           ws_direct_cache_init(&sm->constants, pages,
                                gpu->constant_kib * CONSTANT_LINES_PER_KIB) &&
           ws_l1_init(&sm->l1, pages, gpu, crossbar, core->index);
}

void ws_sm_destroy(ws_sm *sm)
{
    ws_copy_engine_destroy(&sm->copier);
    ws_l1_destroy(&sm->l1);
}

static void retire(ws_sm *sm, unsigned slot)
{
    ws_core *core = sm->core;
    ws_cta *cta = core->warps[slot].cta;
    ws_stats *stats = core->warps[slot].stats;
    ws_tenant *tenant = sm->warps[slot].tenant;
    uint64_t end = sm->warps[slot].since;

    if (sm->hooks)
        ws_sm_hooks_tell_warp(sm, slot, false, core->cycle);
    stats->warp_cycles += end - sm->warps[slot].start;
    sm->unretired &= ~ws_bit(slot);
    sm->running &= ~ws_bit(slot);
    tenant->unretired &= ~ws_bit(slot);
    if (!tenant->unretired)
        stats->sm_active_cycles_sum += end - tenant->active_since;
    if (sm->unretired & cta->warps)
        return;
    sm->ctas[cta - core->ctas].end = end;
    sm->ended[sm->ended_count++] = cta - core->ctas;
    ws_core_end_cta(core, cta);
}

static void await_reply(ws_sm *sm, unsigned slot, ws_warp_state reason, ws_due earliest)
{
    sm->warps[slot].earliest = earliest;
    sm->waiting |= ws_bit(slot);
    ws_suspend(sm, slot, reason);
}

/* Gives true if the warp may go on to its next instruction. */
static bool pass_hold(ws_sm *sm, unsigned slot, uint64_t now, ws_due *earliest)
{
    ws_timed_warp *warp = &sm->warps[slot];

    if (!ws_hold_is_over(sm, slot, now, earliest)) {
        static const uint8_t reasons[] = {
            [WS_HOLD_LOADS] = WS_STATE_MEMORY,  [WS_HOLD_FENCE] = WS_STATE_FENCE,
            [WS_HOLD_COPIES] = WS_STATE_MEMORY, [WS_HOLD_EXIT] = WS_STATE_FENCE,
            [WS_HOLD_BULK] = WS_STATE_MEMORY,   [WS_HOLD_MBARRIER] = WS_STATE_MBARRIER,
        };

        await_reply(sm, slot, reasons[warp->hold], *earliest);
        return false;
    }
    if (warp->hold == WS_HOLD_EXIT) {
        retire(sm, slot);
        return false;
    }
    warp->hold = WS_HOLD_NONE;
    return true;
}

/* The registers of all warps together are far larger than the host's caches. */
WS_INLINE void prefetch_operands(const ws_sm *sm, unsigned slot, const ws_timed_op *op)
{
    const uint32_t *registers = sm->core->warps[slot].registers;

    for (unsigned i = 0; i < op->wait_count; i++) {
        const uint32_t *row = registers + op->waits[i].slot;

        __builtin_prefetch(row);
        __builtin_prefetch(row + WS_WARP_SIZE / 2);
    }
}

/* Works out when the warp's next instruction can go, and puts it to sleep until then. */
WS_INLINE void prepare(ws_sm *sm, unsigned slot, uint64_t now, ws_due earliest, bool has_issued)
{
    ws_timed_warp *warp = &sm->warps[slot];

    if (WS_UNLIKELY(warp->fillers)) {
        ws_sleep(sm, slot, earliest, WS_UNIT_CONTROL);
        return;
    }
    if (WS_UNLIKELY(warp->hold) && !pass_hold(sm, slot, now, &earliest))
        return;

    const ws_timed_op *op = warp->next = &warp->tenant->ops[sm->core->warps[slot].pc];

    if (has_issued)
        earliest += ws_due_at(op->lead_in, 0);
    if (op->fetch_line != warp->fetch_line) {
        uint32_t latency = warp->tenant->program->fetch_latency;

        if (op->fetch_line > warp->fetch_line + UINT64_C(2))
            latency += sm->gpu->icache_jump_latency;

        uint64_t fetched =
            ws_direct_cache_read(&sm->instructions, op->fetch_line, (earliest >> 4) + latency,
                                 &ws_stats_of(warp)->icache_misses);

        warp->fetch_line = op->fetch_line;
        earliest = ws_max(earliest, ws_due_at(fetched, WS_STATE_FETCH));
    }

    ws_due due = earliest;

    prefetch_operands(sm, slot, op);
    for (unsigned i = 0; i < op->wait_count; i++)
        due = ws_max(due, warp->scoreboard[op->waits[i].entry] + op->waits[i].delay);
    if (due >> 4 >= WS_NEVER)
        await_reply(sm, slot, WS_STATE_MEMORY, earliest);
    else if (WS_UNLIKELY(op->releases) && sm->l1.stores[slot])
        await_reply(sm, slot, WS_STATE_FENCE, earliest);
    else
        ws_sleep(sm, slot, due, op->port);
}

/* For a warp that was suspended. */
static void resume(ws_sm *sm, unsigned slot, uint64_t now, ws_due earliest)
{
    ws_close_wait(&sm->warps[slot], now);
    prepare(sm, slot, now, earliest, false);
}

static void start_cta(ws_sm *sm, unsigned first_slot, uint64_t now)
{
    const ws_cta_record *cta = &sm->ctas[first_slot];
    ws_tenant *tenant = sm->warps[first_slot].tenant;
    ws_due *scoreboard = ws_scoreboards_of(sm, tenant, cta->slot);

    ws_core_start_cta(sm->core, tenant->grid, cta->index, cta->slot, cta->warps);
    if (!tenant->unretired)
        tenant->active_since = now;
    if (!tenant->code_arrives)
        tenant->code_arrives = now + tenant->program->start_latency;
    tenant->unretired |= cta->warps;
    sm->unretired |= cta->warps;
    WS_EACH_BIT (slot, cta->warps) {
        ws_timed_warp *warp = &sm->warps[slot];

        warp->tenant = tenant;
        warp->scoreboard = scoreboard;
        scoreboard += tenant->program->entries;
        warp->start = warp->since = now;
        warp->hold = WS_HOLD_NONE;
        warp->fetch_line = UINT32_MAX;
        sm->ages[slot] = sm->next_age++;
        if (sm->hooks)
            ws_sm_hooks_tell_warp(sm, slot, true, now);
        resume(sm, slot, now,
               ws_due_at(ws_max(now + sm->gpu->cta_setup, tenant->code_arrives), WS_STATE_FETCH));
    }
}

/* For when requests have left or been answered, which may open ports that were closed for good. */
static void reopen_ports(ws_sm *sm, uint64_t now)
{
    if (sm->shared_ports[WS_PORT_LOAD - WS_FIRST_SM_PORT].free_at != WS_NEVER)
        return;
    ws_update_memory_ports(sm, now);
    for (unsigned i = 0; i < sm->gpu->sm_subcores; i++)
        if (sm->subcores[i].wanted)
            sm->subcores[i].next_try = now;
}

/* Those of `warps` that wait look again at what they wait for, and go on from `cycle`. */
WS_INLINE void call_waiters(ws_sm *sm, uint64_t warps, uint64_t now, uint64_t cycle)
{
    warps &= sm->waiting;
    sm->waiting &= ~warps;
    WS_EACH_BIT (slot, warps) {
        const ws_timed_warp *warp = &sm->warps[slot];

        resume(sm, slot, now, ws_max(warp->earliest, ws_due_at(cycle, warp->state)));
    }
}

static void take_replies(ws_sm *sm, uint64_t now)
{
    ws_l1_advance(&sm->l1, now);

    uint64_t woken = ws_complete_loads(sm, now) | sm->l1.drained;

    if (WS_UNLIKELY(sm->copier.unsent.first))
        woken |= ws_copy_engine_feed(&sm->copier, now);
    sm->l1.drained = 0;
    call_waiters(sm, woken, now, now);
    reopen_ports(sm, now);
}

WS_INLINE void wake(ws_sm *sm, uint64_t warps, uint64_t now)
{
    WS_EACH_BIT (slot, warps) {
        ws_timed_warp *warp = &sm->warps[slot];
        ws_subcore *subcore = &sm->subcores[warp->subcore];

        warp->busy_mark = ws_port_busy_cycles(subcore->ports[warp->port], now);
        if (warp->port == WS_PORT_LOAD)
            warp->mshr_mark = ws_port_busy_cycles(&sm->mshrs, now);
        subcore->wants[warp->port] |= ws_bit(slot);
        subcore->wanted |= ws_bit(warp->port);
        subcore->next_try = now;
    }
}

static ws_warp_state reason_for_blocking(const ws_timed_warp *warp)
{
    return warp->next->op->form.opcode == WS_OP_WGMMA_WAIT ? WS_STATE_TENSOR : WS_STATE_BARRIER;
}

/* Lets go the warps that a barrier has released, or whose mbarrier may have. */
static void pass_on_news(ws_sm *sm, uint64_t now)
{
    ws_core *core = sm->core;
    uint64_t turn = now + sm->gpu->sm_barrier_latency;

    WS_EACH_BIT (slot, core->released) {
        ws_opcode opcode = sm->warps[slot].next->op->form.opcode;
        uint64_t at = turn;

        if (opcode == WS_OP_WGMMA_WAIT)
            at = ws_max(now + 1, sm->async_warps[slot].until);
        else if (opcode == WS_OP_CLUSTER_WAIT)
            at = ws_max(at, core->warps[slot].cta->completed_at + sm->gpu->cluster_barrier_latency);
        resume(sm, slot, now, ws_due_at(at, sm->warps[slot].state));
        turn += sm->gpu->sm_barrier_interval;
    }
    call_waiters(sm, core->signalled & sm->suspended, now, now + 1);
    core->released = core->signalled = 0;
}

/* Gives false if the warp has no next instruction for now. */
static bool follow(ws_sm *sm, unsigned slot, ws_flow flow, uint64_t now, ws_due *earliest)
{
    ws_core *core = sm->core;
    ws_timed_warp *warp = &sm->warps[slot];

    if (core->attention == WS_ATTEND_REPLAY)
        *earliest = ws_max(*earliest, ws_due_at(sm->window.end, WS_STATE_MEMORY));
    if (core->attention != WS_ATTEND_FAULT)
        core->attention = WS_ATTEND_NOTHING;
    if (flow == WS_FLOW_SPIN) {
        sm->ages[slot] = sm->next_age++;
        sm->subcores[warp->subcore].spinning |= ws_bit(slot);
    }
    if (flow == WS_FLOW_JUMP || flow == WS_FLOW_SPIN)
        *earliest = ws_max(*earliest, ws_due_at(now + sm->gpu->sm_branch_latency, WS_STATE_BRANCH));
    if (flow == WS_FLOW_EXIT)
        warp->hold = WS_HOLD_EXIT;
    if (flow != WS_FLOW_BLOCKED && !core->attention)
        return true;
    ws_suspend(sm, slot, reason_for_blocking(warp));
    return false;
}

/* Other instructions add nothing to the first counter, which is cheaper than a branch. */
WS_INLINE void add_operations(ws_stats *stats, const ws_timed_op *op, uint32_t lanes)
{
    uint64_t count = WS_LIKELY(lanes == UINT32_MAX) ? WS_WARP_SIZE : __builtin_popcount(lanes);

    *(uint64_t *)((char *)stats + op->operations_offset) += op->operations * count;
}

WS_INLINE ws_due take_unit(ws_sm *sm, unsigned slot, const ws_timed_op *op, uint32_t lanes,
                           uint64_t now)
{
    ws_timed_warp *warp = &sm->warps[slot];

    if (WS_LIKELY(op->action <= WS_ACTION_ROUTINE)) {
        if (WS_UNLIKELY(op->action == WS_ACTION_ROUTINE))
            ws_take_slow_path(sm, slot, op, lanes);
        ws_port_close(&sm->subcores[warp->subcore].units[op->port], now + 1, now + op->interval);
        ws_write_results(warp, op, ws_due_at(now + op->latency, WS_STATE_DEPENDENCY));
        add_operations(ws_stats_of(warp), op, lanes);
        return ws_due_at(now + op->gap, WS_STATE_DEPENDENCY);
    }
    if (WS_UNLIKELY(op->is_asynchronous))
        return ws_issue_asynchronous(sm, slot, op, lanes, now);
    if (op->action == WS_ACTION_CONTROL)
        return ws_issue_control(sm, slot, op, lanes, now);
    sm->first_subcore = warp->subcore + 1U < sm->gpu->sm_subcores ? warp->subcore + 1 : 0;
    return op->action == WS_ACTION_SHUFFLE ? ws_issue_shuffle(sm, slot, op, now)
                                           : ws_issue_memory(sm, slot, op, now);
}

/* Instructions execute when they issue; the model only decides when their results may be used. */
WS_INLINE void issue(ws_sm *sm, unsigned slot, uint64_t now)
{
    ws_core *core = sm->core;
    ws_timed_warp *warp = &sm->warps[slot];
    const ws_timed_op *op = warp->next;
    ws_line_stats *line = ws_line_of(warp, op);
    ws_stats *stats = ws_stats_of(warp);
    ws_due earliest;

    ws_add_interval(sm, warp, now, stats->state_cycles, line);
    ws_add_state(stats->state_cycles, line, WS_STATE_ISSUE, 1);
    warp->since = now + 1;
    if (WS_UNLIKELY(warp->fillers)) {
        warp->fillers--;
        earliest = ws_due_at(now + op->gap, WS_STATE_DEPENDENCY);
    } else {
        ws_exec exec = ws_exec_of(core, &core->warps[slot]);
        const ws_step *step = &exec.warp->grid->steps[exec.warp->pc];

        for (; step->op.joins_next; step++)
            ws_warp_step(&exec, step);
        if (op->action > WS_ACTION_ROUTINE)
            ws_footprint_clear(&core->footprint);

        uint32_t lanes = ws_guarded(&exec, &step->op, exec.warp->active);
        uint64_t divergent = stats->divergent_branches;

        line->executions++;
        line->thread_instructions += exec.warp->active_count;

        ws_flow flow = ws_warp_step_probed(core->probe, &exec, step);

        earliest = take_unit(sm, slot, op, lanes, now);
        if (WS_UNLIKELY(stats->divergent_branches != divergent)) {
            line->divergent_branches++;
            earliest += ws_due_at(sm->gpu->sm_split_latency, 0);
        }
        warp->fillers += op->fillers;
        if ((flow != WS_FLOW_NEXT || core->attention) && !follow(sm, slot, flow, now, &earliest))
            return;
    }
    prepare(sm, slot, now, earliest, true);
}

WS_INLINE void run_subcore(ws_sm *sm, ws_subcore *subcore, uint64_t now)
{
    ws_ready_set set = { .running = sm->running & subcore->warps,
                         .spinning = subcore->spinning,
                         .ages = sm->ages,
                         .gpu = sm->gpu };
    uint64_t soonest = WS_NEVER;

    WS_EACH_BIT (port, subcore->wanted) {
        uint64_t free_at = subcore->ports[port]->free_at;

        set.ready |= free_at <= now ? subcore->wants[port] : 0;
        soonest = ws_min(soonest, free_at);
    }
    subcore->next_try = ws_max(soonest, now + 1);
    if (!set.ready)
        return;

    int slot = WS_UNLIKELY(sm->hooks) ? ws_sm_hooks_pick(sm, subcore - sm->subcores, set, now)
                                      : sm->scheduler->pick(&subcore->scheduler, &set);

    subcore->spinning = 0;
    if (slot == WS_NO_WARP)
        return;

    unsigned port = sm->warps[slot].port;

    subcore->wants[port] &= ~ws_bit(slot);
    subcore->wanted &= ~((uint32_t)!subcore->wants[port] << port);
    if (!subcore->wanted)
        subcore->next_try = WS_NEVER;
    issue(sm, slot, now);
    if (WS_UNLIKELY(sm->core->released | sm->core->signalled))
        pass_on_news(sm, now);
}

static uint64_t next_arrival(const ws_sm *sm)
{
    return sm->arrived < sm->arrival_count ? sm->ctas[sm->arrivals[sm->arrived]].start : WS_NEVER;
}

static void take_calls(ws_sm *sm, uint64_t now)
{
    while (next_arrival(sm) <= now)
        start_cta(sm, sm->arrivals[sm->arrived++], now);
    if (sm->copier.next_landing <= now) {
        call_waiters(sm, ws_land_copies(sm, now), now, now);
        pass_on_news(sm, now);
    }
    sm->next_call = ws_min(next_arrival(sm), sm->copier.next_landing);
}

/* Gives the next cycle in which anything can happen. */
WS_INLINE uint64_t run_cycle(ws_sm *sm, uint64_t now)
{
    uint64_t *wheel = &sm->wheel[now - sm->window.start];
    unsigned count = sm->gpu->sm_subcores;

    sm->core->cycle = now;
    if (WS_UNLIKELY(sm->next_call <= now))
        take_calls(sm, now);
    if (sm->l1.next_event <= now)
        take_replies(sm, now);
    wake(sm, *wheel, now);
    *wheel = 0;

    uint64_t next = ws_min(sm->window.end, sm->l1.next_event);

    for (unsigned left = count, i = sm->first_subcore; left;
         left--, i = i + 1 < count ? i + 1 : 0) {
        if (sm->subcores[i].next_try <= now)
            run_subcore(sm, &sm->subcores[i], now);
        next = ws_min(next, sm->subcores[i].next_try);
    }
    next = ws_min(next, sm->next_call);
    for (now++, wheel++; now < next && !*wheel; wheel++)
        now++;
    return now;
}

static uint64_t next_event(const ws_sm *sm)
{
    uint64_t next = sm->l1.requests.in_use || sm->core->replaying || sm->core->clustered ||
                            ws_copy_engine_is_busy(&sm->copier)
                        ? 0
                        : WS_NEVER;

    WS_EACH_BIT (slot, sm->suspended)
        next = ws_min(next, ws_max(sm->async_warps[slot].until, sm->window.end));
    for (unsigned i = 0; next && i < sm->gpu->sm_subcores; i++)
        next = ws_min(next, sm->subcores[i].next_try);
    WS_EACH_BIT (slot, next > sm->window.end ? sm->sleeping : 0)
        next = ws_min(next, sm->warps[slot].wake);
    return next;
}

/* For what other SMs have done between windows, and for waits that end with a window. */
static void catch_up(ws_sm *sm)
{
    uint64_t now = sm->core->cycle = sm->window.start;

    if (ws_copy_engine_is_busy(&sm->copier))
        sm->core->progressed = true;
    WS_EACH_BIT (slot, sm->suspended)
        if (sm->async_warps[slot].until <= now)
            sm->core->signalled |= ws_bit(slot);
    call_waiters(sm, ws_copy_engine_feed(&sm->copier, now), now, now);
    pass_on_news(sm, now);
    sm->next_call = ws_min(next_arrival(sm), sm->copier.next_landing);
}

void ws_sm_begin_window(ws_sm *sm, ws_window window, ws_post *post)
{
    uint64_t sleeping = sm->sleeping;

    if (sm->arrival_count)
        ws_receive_tenants(sm);
    sm->window = window;
    sm->now = window.start;
    sm->sleeping = sm->ended_count = 0;
    WS_EACH_BIT (slot, sm->unretired) {
        __builtin_prefetch(&sm->warps[slot]);
        __builtin_prefetch(&sm->core->warps[slot]);
    }
    ws_core_begin_window(sm->core);
    ws_l1_begin_window(&sm->l1, window, post);
    reopen_ports(sm, window.start);
    WS_EACH_BIT (slot, sm->running) {
        __builtin_prefetch(sm->warps[slot].scoreboard);
        prefetch_operands(sm, slot, sm->warps[slot].next);
    }
    WS_EACH_BIT (slot, sleeping) {
        const ws_timed_warp *warp = &sm->warps[slot];

        ws_sleep(sm, slot, ws_due_at(warp->wake, warp->state), warp->port);
    }
    catch_up(sm);
}

/* After a fault the warps stop but the window goes on, so that all time is counted to its end. */
void ws_sm_run_until(ws_sm *sm, uint64_t cycle)
{
    uint64_t now = sm->now;

    while (now < cycle) {
        if (WS_UNLIKELY(sm->hooks))
            ws_sm_hooks_reach(sm, now);
        now = run_cycle(sm, now);
    }
    sm->now = now;
}

void ws_sm_end_window(ws_sm *sm)
{
    sm->arrived = sm->arrival_count = 0;
    sm->next_event = next_event(sm);
}
