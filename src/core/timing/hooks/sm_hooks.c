#include "core/timing/hooks/sm_hooks.h"

#include "core/timing/warp_time.h"

/* Cycles for which plugins may keep an SM that has ready warps from issuing anything. */
enum { LONGEST_HOLD = 100000 };

_Static_assert((int)WARPSCOPE_WARP_SLOTS == (int)WS_MAX_SM_WARPS &&
                   (int)WARPSCOPE_LINE_BYTES == (int)WS_LINE_BYTES &&
                   (int)WARPSCOPE_NO_WARP == (int)WS_NO_WARP,
               "plugins have these numbers built in");

ws_sm_hooks *ws_sm_hooks_attach(ws_sm *sm, ws_pages *pages, const ws_plugins *plugins)
{
    ws_sm_hooks *own = ws_pages_take(pages, 1, sizeof *own);

    if (!own || !ws_hooks_init(&own->hooks, pages, sm->gpu, plugins, offsetof(warpscope_plugin, sm),
                               sm->core->index))
        return NULL;
    WS_EACH_HOOKED (plugin, &own->hooks)
        own->schedules |= plugin->code->throttle || plugin->code->pick_warp;
    own->held_since = WS_NEVER;
    own->l1 = (ws_hooked_cache){ .hooks = &own->hooks,
                                 .own = offsetof(warpscope_plugin, l1),
                                 .cache = &sm->l1.cache };
    own->access.sm = sm->core->index;
    own->origins = ws_pages_take(pages, 1 << WS_REPLY_ID_BITS, sizeof *own->origins);
    if (!own->origins || !ws_hooked_cache_init(&own->l1, pages))
        return NULL;
    return sm->hooks = sm->l1.hooks = own;
}

static ws_stats *stats_of_first(const ws_sm *sm, uint64_t warps)
{
    return ws_stats_of(&sm->warps[__builtin_ctzll(warps)]);
}

void ws_sm_hooks_reach(ws_sm *sm, uint64_t now)
{
    if (sm->unretired)
        ws_hooks_reach(&sm->hooks->hooks, now, stats_of_first(sm, sm->unretired));
    else
        ws_hooks_wake(&sm->hooks->hooks, now);
}

void ws_sm_hooks_tell_warp(ws_sm *sm, unsigned slot, bool started, uint64_t now)
{
    ws_hooks *hooks = &sm->hooks->hooks;

    ws_hooks_at(hooks, now, ws_stats_of(&sm->warps[slot]));
    WS_EACH_HOOKED (plugin, hooks) {
        __auto_type hook = started ? plugin->code->warp_started : plugin->code->warp_ended;

        if (hook)
            hook(ws_unit_of(hooks, plugin), slot);
    }
}

static warpscope_kind kind_of(const ws_timed_op *op)
{
    if (op->port >= WS_PORT_STORE)
        return ws_kind_of_access(op);
    return op->port >= WS_FIRST_SM_PORT      ? WARPSCOPE_ON_CHIP
           : op->action == WS_ACTION_CONTROL ? WARPSCOPE_CONTROL
                                             : WARPSCOPE_COMPUTE;
}

static const warpscope_instruction *describe_next(ws_sm *sm, unsigned slot)
{
    const ws_warp *warp = &sm->core->warps[slot];
    const ws_timed_op *op = sm->warps[slot].next;

    sm->hooks->next[slot] = (warpscope_instruction){
        .kernel = warp->grid->program->kernel->name,
        .name = op->op->origin->name,
        .cta = warp->cta->index,
        .warp = slot,
        .pc = op->last_pc,
        .ptx_line = op->op->origin->line,
        .lanes = warp->active,
        .slots = op->fillers + 1,
        .kind = sm->warps[slot].fillers ? WARPSCOPE_COMPUTE : kind_of(op),
    };
    return &sm->hooks->next[slot];
}

static int hold_back(ws_sm_hooks *own, const ws_hooked *plugin, const char *hook)
{
    own->held_since = ws_min(own->held_since, own->hooks.cycle);
    if (own->hooks.cycle - own->held_since > LONGEST_HOLD)
        ws_hooks_fail(&own->hooks, plugin, hook, WS_CAUSE_DEADLOCK);
    return WS_NO_WARP;
}

static int choose(ws_sm *sm, unsigned subcore, ws_ready_set set, uint64_t now)
{
    ws_sm_hooks *own = sm->hooks;
    ws_hooks *hooks = &own->hooks;
    warpscope_warps warps = { .resident = sm->unretired & sm->subcores[subcore].warps,
                              .ready = set.ready,
                              .spinning = set.spinning,
                              .ages = set.ages,
                              .next = own->next,
                              .subcore = subcore };

    WS_EACH_BIT (slot, own->schedules ? set.ready : 0)
        describe_next(sm, slot);
    ws_hooks_at(hooks, now, stats_of_first(sm, set.ready));
    WS_EACH_HOOKED (plugin, hooks) {
        if (plugin->code->throttle)
            warps.ready &= plugin->code->throttle(ws_unit_of(hooks, plugin), &warps);
        if (!warps.ready)
            return hold_back(own, plugin, "throttle");
    }
    WS_EACH_HOOKED (plugin, hooks) {
        if (!plugin->code->pick_warp)
            continue;

        int slot = plugin->code->pick_warp(ws_unit_of(hooks, plugin), &warps);

        if ((unsigned)slot < WS_MAX_SM_WARPS && warps.ready >> slot & 1)
            return slot;
        if (slot != WS_NO_WARP)
            ws_hooks_fail(hooks, plugin, "pick_warp", WS_CAUSE_BAD_INPUT);
        return hold_back(own, plugin, "pick_warp");
    }
    set.running &= ~(set.ready & ~warps.ready);
    set.ready = warps.ready;
    return sm->scheduler->pick(&sm->subcores[subcore].scheduler, &set);
}

int ws_sm_hooks_pick(ws_sm *sm, unsigned subcore, ws_ready_set set, uint64_t now)
{
    ws_sm_hooks *own = sm->hooks;
    int slot = choose(sm, subcore, set, now);

    if (slot == WS_NO_WARP)
        return slot;
    own->held_since = WS_NEVER;
    if (sm->warps[slot].fillers)
        return slot;

    const warpscope_instruction *instruction = describe_next(sm, slot);

    ws_hooks_at(&own->hooks, now, ws_stats_of(&sm->warps[slot]));
    WS_EACH_HOOKED (plugin, &own->hooks)
        if (plugin->code->issued)
            plugin->code->issued(ws_unit_of(&own->hooks, plugin), instruction);
    own->access.warp = slot;
    own->access.pc = instruction->pc;
    return slot;
}
