#include "core/exec/collective.h"

#include "core/exec/checks/race.h"
#include "core/exec/lanes/level.h"

/* The most slots of an instruction with a member mask: shfl d|p, a, b, c, mask. */
enum { MAX_SLOTS = 6 };

static const ws_step *step_of(const ws_warp *warp, const ws_split *split)
{
    return &warp->grid->steps[split->pc];
}

uint32_t ws_collective_members(const ws_warp *warp, const ws_split *split)
{
    const ws_exec exec = { .banks = { warp->registers, warp->grid->constants } };
    const ws_step *step = step_of(warp, split);
    uint32_t members = 0;

    if (step->kind == WS_KIND_ALIGNED)
        return warp->live;

    const uint32_t *masks = ws_row(&exec, step->op.src[step->op.src_count - 1]);

    WS_EACH_BIT (lane, ws_guarded(&exec, &step->op, split->lanes))
        members |= masks[lane];
    return members & warp->live;
}

bool ws_collective_wait(ws_exec *exec, const ws_step *step)
{
    ws_warp *warp = exec->warp;
    ws_split running = { step - exec->warp->grid->steps, WS_SPLIT_AT_COLLECTIVE, warp->active };

    if (!(ws_collective_members(warp, &running) & ~running.lanes))
        return false;
    ws_warp_park(warp, running.lanes, running.pc, running.state);
    ws_collective_settle(exec);
    return true;
}

/* Lanes may meet at two copies of an instruction, as on the two sides of a branch. */
static bool can_meet(const ws_step *a, const ws_step *b)
{
    return a == b ||
           ((a->kind == WS_KIND_COLLECTIVE || a->op.form.opcode == WS_OP_CLUSTER_ARRIVE) &&
            a->op.form.opcode == b->op.form.opcode && a->op.form.mode == b->op.form.mode &&
            a->op.form.combine == b->op.form.combine && a->op.form.types[0] == b->op.form.types[0]);
}

/* The splits, as bits, that must go together with `first`; none while a member is missing. */
static uint32_t meeting_of(const ws_exec *exec, unsigned first)
{
    const ws_warp *warp = exec->warp;
    uint32_t splits = 0, present = 0, needed = warp->splits[first].lanes;

    while (needed & ~present) {
        const ws_split *split = warp->splits, *end = split + warp->split_count;

        while (split < end && !(split->lanes & needed & ~present))
            split++;
        if (split == end || split->state != WS_SPLIT_AT_COLLECTIVE ||
            !can_meet(step_of(warp, &warp->splits[first]), step_of(warp, split)))
            return 0;
        splits |= ws_bit(split - warp->splits);
        present |= split->lanes;
        needed |= ws_collective_members(warp, split);
    }
    return splits;
}

static void copy_operand(const ws_exec *to, ws_slot to_slot, const uint32_t *from, uint32_t lanes,
                         bool is_predicate)
{
    if (is_predicate)
        ws_write_predicate(to, to_slot, *from, lanes);
    else
        ws_write_row(ws_row(to, to_slot), from, lanes);
}

/* Each copy of the instruction has its own registers, so one instruction is run on a scratch set
 * into which each split has put its lanes. */
static void run_together(ws_exec *exec, uint32_t splits)
{
    ws_warp *warp = exec->warp;
    const ws_step *step = step_of(warp, &warp->splits[__builtin_ctz(splits)]);
    _Alignas(WS_HOST_LINE_BYTES) uint32_t rows[MAX_SLOTS][WS_WARP_SIZE] = { 0 };
    ws_exec scratch = { { rows[0], exec->banks[1] }, warp, exec->core };
    ws_slot slots[MAX_SLOTS];
    ws_op joint = step->op;
    uint32_t mask = 0;

    for (unsigned i = 0; i < MAX_SLOTS; i++)
        slots[i] = i * WS_WARP_SIZE;
    joint.src = slots;
    joint.dst = slots + joint.src_count;
    joint.negated = 0;
    WS_EACH_BIT (index, splits) {
        const ws_op *op = &step_of(warp, &warp->splits[index])->op;
        uint32_t lanes = ws_guarded(exec, op, warp->splits[index].lanes);

        for (unsigned i = 0; i < op->src_count; i++) {
            bool is_predicate = op->form.opcode == WS_OP_VOTE && i == 0;
            uint32_t vote = ws_source_predicate(exec, op, i);

            copy_operand(&scratch, slots[i], is_predicate ? &vote : ws_row(exec, op->src[i]), lanes,
                         is_predicate);
        }
        joint.dst_count = ws_max(joint.dst_count, op->dst_count);
        mask |= lanes;
    }
    if (warp->cta->ledger)
        ws_race_meet(&scratch, step, &joint, mask);
    step->run(&scratch, &joint, mask);
    WS_EACH_BIT (index, splits) {
        const ws_op *op = &step_of(warp, &warp->splits[index])->op;
        uint32_t lanes = ws_guarded(exec, op, warp->splits[index].lanes);

        for (unsigned i = 0; i < op->dst_count; i++)
            copy_operand(exec, op->dst[i], ws_row(&scratch, joint.dst[i]), lanes,
                         op->dst[i] < warp->grid->program->predicate_rows * WS_WARP_SIZE);
        warp->splits[index].pc++;
    }
}

void ws_collective_settle(ws_exec *exec)
{
    ws_warp *warp = exec->warp;

    for (unsigned first = 0; first < warp->split_count; first++) {
        if (warp->splits[first].state != WS_SPLIT_AT_COLLECTIVE)
            continue;

        uint32_t splits = meeting_of(exec, first);

        /* Lanes that are all at one pc simply issue the instruction again. */
        if (splits & (splits - 1))
            run_together(exec, splits);
        WS_EACH_BIT (index, splits)
            warp->splits[index].state = WS_SPLIT_READY;
    }
}
