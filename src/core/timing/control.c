/* The time of fences, sleeps and the other instructions that hold a warp up. */
#include "core/timing/warp_time.h"

enum { LONGEST_SLEEP_NS = 1000000 };

ws_due ws_issue_control(ws_sm *sm, unsigned slot, const ws_timed_op *timed, uint32_t lanes,
                        uint64_t now)
{
    ws_timed_warp *warp = &sm->warps[slot];
    const ws_op *op = timed->op;

    switch (lanes ? op->form.opcode : WS_OP_BRA) {
    case WS_OP_NANOSLEEP: {
        double ns = (double)ws_min(ws_first_source(sm, slot, op, lanes), LONGEST_SLEEP_NS);

        return ws_due_at(now + 1 + (uint64_t)(ns * sm->gpu->clock_mhz / 1000), WS_STATE_BARRIER);
    }
    case WS_OP_FENCE:
        if (op->form.scope > WS_SCOPE_CTA) {
            warp->hold = WS_HOLD_FENCE;
            ws_cache_clear(&sm->l1.cache);
        } else if (op->form.flags & WS_FLAG_PROXY) {
            /* It follows the warp's stores through the load/store unit. */
            return ws_due_at(ws_max(now, sm->lsu.free_at) + sm->gpu->shared_latency,
                             WS_STATE_FENCE);
        }
        break;
    case WS_OP_CLUSTER_ARRIVE:
        if (timed->releases) {
            ws_cta *cta = sm->core->warps[slot].cta;

            cta->arrived_at = now + sm->gpu->cluster_release_latency;
            return ws_due_at(cta->arrived_at, WS_STATE_FENCE);
        }
        break;
    case WS_OP_CP_ASYNC_COMMIT:
        warp->group++;
        break;
    case WS_OP_CP_ASYNC_WAIT_ALL:
        warp->group++;
        warp->groups_allowed = 0;
        warp->hold = WS_HOLD_COPIES;
        break;
    case WS_OP_CP_ASYNC_WAIT_GROUP:
        warp->groups_allowed = ws_first_source(sm, slot, op, lanes);
        warp->hold = WS_HOLD_COPIES;
        break;
    default:
        break;
    }

    bool is_branch = op->form.opcode == WS_OP_BRA || op->form.opcode == WS_OP_EXIT;

    return ws_due_at(now + (is_branch ? sm->gpu->sm_untaken_latency : 1), WS_STATE_BRANCH);
}

/* The operands are gone by now, but those that take it give results that are not normal. */
void ws_take_slow_path(ws_sm *sm, unsigned slot, const ws_timed_op *timed, uint32_t lanes)
{
    ws_exec exec = ws_exec_of(sm->core, &sm->core->warps[slot]);
    const ws_op *op = timed->op;
    const uint32_t *tops = ws_row(&exec, op->dst[op->dst_count - 1]);
    uint32_t exponent = op->dst_count == 2 ? 0x7ff00000 : 0x7f800000, slow = 0;

    for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
        slow |= (uint32_t)(!(tops[lane] & exponent) | !(~tops[lane] & exponent)) << lane;
    if (slow & lanes)
        ws_add_detour(&sm->warps[slot], timed, timed->slow_fillers,
                      __builtin_popcount(slow & lanes));
}

bool ws_hold_is_over(ws_sm *sm, unsigned slot, uint64_t now, ws_due *earliest)
{
    const ws_timed_warp *warp = &sm->warps[slot];
    const ws_gpu *gpu = sm->gpu;
    ws_due end = ws_due_at(warp->loaded, WS_STATE_MEMORY);

    if (warp->hold > WS_HOLD_EXIT)
        return ws_async_hold_is_over(sm, slot, now, earliest);
    if (warp->hold == WS_HOLD_COPIES
            ? !ws_older_groups_done(warp->copies, warp->group, warp->groups_allowed)
            : warp->loads != 0)
        return false;
    if (warp->hold == WS_HOLD_EXIT && WS_UNLIKELY(ws_copy_engine_is_busy(&sm->copier)) &&
        sm->copier.warps[slot].unfinished)
        return false;
    if (warp->hold == WS_HOLD_FENCE) {
        if (sm->l1.stores[slot])
            return false;

        /* It must hear from the furthest slice. */
        uint64_t way = gpu->crossbar_latency + (gpu->l2_halves - 1) * gpu->l2_link_latency;

        end = ws_due_at(now + 2 * way + gpu->l2_latency, WS_STATE_FENCE);
    }
    *earliest = ws_max(*earliest, end);
    return true;
}
