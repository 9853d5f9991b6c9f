#include "core/exec/diagnosis.h"

#include <inttypes.h>
#include <string.h>

#include "core/exec/barrier.h"
#include "core/exec/checks/whereabouts.h"
#include "core/exec/collective.h"
#include "core/exec/peek.h"

enum { MOST_CTAS_SHOWN = 6 };

static ws_loc place_of(const ws_grid *grid, const ws_op *op)
{
    return (ws_loc){ grid->program->module->name, op->origin->line, op->origin->column };
}

void ws_append_source_line(const ws_grid *grid, const ws_op *op, ws_error *error)
{
    const ws_module *module = grid->program->module;

    for (uint32_t i = 0; op->origin->source_line && i < module->source_files.count; i++)
        if (module->source_files.items[i].number == op->origin->source_file)
            ws_error_append(error, " (%s:%u)", module->source_files.items[i].path,
                            op->origin->source_line);
}

static void append_assertion(const ws_grid *grid, const ws_fault *fault, ws_error *error)
{
    const ws_thread thread = { grid, fault->warp, fault->lane };
    const ws_slot *src = fault->op->src;
    char condition[1024], file[1024];

    ws_peek_text(&thread, ws_peek_wide(&thread, src), condition, sizeof condition);
    ws_peek_text(&thread, ws_peek_wide(&thread, src + 2), file, sizeof file);
    ws_error_append(error, _("the assertion '%s' at %s:%u fails"), condition, file,
                    ws_peek_word(&thread, src[4]));
}

static ws_dim3 thread_of(const ws_grid *grid, const ws_warp *warp, unsigned lane)
{
    return ws_place_in(grid->launch->block, (uint64_t)warp->index * WS_WARP_SIZE + lane);
}

void ws_describe_thread_fault(const ws_grid *grid, const ws_fault *fault, ws_error *error)
{
    ws_dim3 cta = fault->warp->cta->id;
    ws_dim3 thread = thread_of(grid, fault->warp, fault->lane);

    ws_fail_as(error, fault->cause, place_of(grid, fault->op),
               _("kernel '%s', CTA (%u, %u, %u), thread (%u, %u, %u), at '%s'"),
               grid->program->kernel->name, cta.x, cta.y, cta.z, thread.x, thread.y, thread.z,
               fault->op->origin->name);
    ws_append_source_line(grid, fault->op, error);
    ws_error_append(error, ": ");
    if (fault->reason)
        ws_error_append(error, "%s", fault->reason);
    else if (fault->cause == WS_CAUSE_ASSERTION)
        append_assertion(grid, fault, error);
    else if (fault->cause == WS_CAUSE_MISALIGNED)
        ws_error_append(error, _("misaligned address 0x%" PRIx64 " for an access of %u bytes"),
                        fault->address, fault->bytes);
    else
        ws_error_append(error, _("bad address 0x%" PRIx64 " for an access of %u bytes"),
                        fault->address, fault->bytes);
    if ((fault->bytes || fault->address) &&
        (fault->cause == WS_CAUSE_BAD_ADDRESS || fault->cause == WS_CAUSE_MISALIGNED)) {
        ws_error_append(error, "\n");
        ws_describe_surroundings(grid, fault->op, fault->space, fault->address, error);
    }
}

static void append_line(const ws_grid *grid, uint32_t pc, ws_error *error)
{
    ws_error_append(error, _(" at line %u"), grid->steps[pc].op.origin->line);
    ws_append_source_line(grid, &grid->steps[pc].op, error);
}

static void append_barrier_wait(const ws_warp *warp, const ws_split *split, ws_error *error)
{
    const ws_cta *cta = warp->cta;
    uint32_t number = ws_barrier_number(warp, split);

    if (number == WS_CLUSTER_BARRIER)
        ws_error_append(error, _("waiting for its cluster"));
    else if (number >= WS_NAMED_BARRIERS && number < WS_BARRIERS)
        ws_error_append(error, _("waiting for its warpgroup"));
    else
        ws_error_append(error, _("waiting for barrier %u"), number);
    append_line(warp->grid, split->pc, error);
    if (number < WS_BARRIERS && cta->barriers_in_use & ws_bit(number)) {
        const ws_barrier *barrier = &cta->barriers[number];

        ws_error_append(error, _(", which %u of %u warps have reached"), barrier->arrived,
                        barrier->needed ? barrier->needed : cta->live_count);
    }
}

/* The line that says most about a spinning warp is that of the load that it polls with. */
static uint32_t polling_pc(const ws_grid *grid, uint32_t pc)
{
    uint32_t end = pc;

    while (end < grid->program->op_count &&
           (grid->steps[end].kind != WS_KIND_BRANCH || grid->steps[end].op.target > pc))
        end++;
    if (end == grid->program->op_count)
        return pc;
    for (uint32_t at = grid->steps[end].op.target; at < end; at++)
        if (grid->steps[at].kind == WS_KIND_MEMORY && grid->steps[at].op.dst_count)
            return at;
    return end;
}

static void append_split(const ws_warp *warp, const ws_split *split, ws_error *error)
{
    const ws_grid *grid = warp->grid;

    if (split->lanes != warp->live)
        ws_error_append(error, _("lanes 0x%08x "), split->lanes);
    if (split->state == WS_SPLIT_AT_BARRIER) {
        append_barrier_wait(warp, split, error);
    } else if (split->state == WS_SPLIT_AT_COLLECTIVE) {
        ws_error_append(error, _("waiting for lanes 0x%08x to reach '%s'"),
                        ws_collective_members(warp, split) & ~split->lanes,
                        grid->steps[split->pc].op.origin->name);
        append_line(grid, split->pc, error);
    } else {
        uint32_t pc = polling_pc(grid, split->pc);

        ws_error_append(error, _("spinning on '%s'"), grid->steps[pc].op.origin->name);
        append_line(grid, pc, error);
    }
}

/* The splits of a warp, the running one included. Gives their count. */
static unsigned list_splits(const ws_warp *warp, ws_split splits[WS_WARP_SIZE])
{
    unsigned count = 0;

    if (warp->active)
        splits[count++] = (ws_split){ warp->pc, WS_SPLIT_READY, warp->active };
    for (unsigned i = 0; i < warp->split_count; i++)
        splits[count++] = warp->splits[i];
    return count;
}

static void describe_warp(const ws_warp *warp, ws_error *words)
{
    ws_split splits[WS_WARP_SIZE];
    unsigned count = list_splits(warp, splits);

    words->message[0] = '\0';
    if (!count)
        ws_error_append(words, _("exited"));
    for (unsigned i = 0; i < count; i++) {
        ws_error_append(words, "%s", i ? "; " : "");
        append_split(warp, &splits[i], words);
    }
}

/* A line for each run of warps that wait for the same thing. */
static void append_cta(const ws_core *core, const ws_cta *cta, ws_error *error)
{
    ws_error run, next;
    unsigned first = 0;

    ws_error_append(error, _("\nCTA (%u, %u, %u) on SM %u:"), cta->id.x, cta->id.y, cta->id.z,
                    core->index);
    describe_warp(&core->warps[__builtin_ctzll(cta->warps)], &run);
    WS_EACH_BIT (slot, cta->warps) {
        uint64_t later = cta->warps & ~(2 * ws_bit(slot) - 1);
        unsigned last = core->warps[slot].index;

        if (later) {
            describe_warp(&core->warps[__builtin_ctzll(later)], &next);
            if (!strcmp(run.message, next.message))
                continue;
        }
        if (first == last)
            ws_error_append(error, _("\n  warp %u: %s"), first, run.message);
        else
            ws_error_append(error, _("\n  warps %u to %u: %s"), first, last, run.message);
        if (later)
            run = next;
        first = last + 1;
    }
}

/* Names the CTA's first thread that waits. */
static void begin_deadlock(const ws_core *core, const ws_cta *cta, const char *reason,
                           ws_error *error)
{
    const ws_grid *grid = cta->grid;
    const ws_warp *warp = &core->warps[__builtin_ctzll(cta->live_warps)];
    uint32_t pc = warp->active ? polling_pc(grid, warp->pc) : warp->splits[0].pc;
    ws_dim3 thread =
        thread_of(grid, warp, __builtin_ctz(warp->active ? warp->active : warp->splits[0].lanes));

    ws_fail_as(error, WS_CAUSE_DEADLOCK, place_of(grid, &grid->steps[pc].op),
               _("deadlock in kernel '%s', CTA (%u, %u, %u), thread (%u, %u, %u): %s"),
               grid->program->kernel->name, cta->id.x, cta->id.y, cta->id.z, thread.x, thread.y,
               thread.z, reason);
}

bool ws_describe_fault(const ws_core *core, ws_error *error)
{
    if (core->fault.cause == WS_CAUSE_NO_MEMORY)
        return ws_fail_no_memory(error);
    if (core->fault.cause != WS_CAUSE_DEADLOCK) {
        ws_describe_thread_fault(core->fault.warp->grid, &core->fault, error);
        return false;
    }

    const ws_cta *cta = core->fault.warp->cta;

    begin_deadlock(core, cta, _("every warp of the CTA waits for another"), error);
    append_cta(core, cta, error);
    return false;
}

/* Gives the count of those that it leaves out. */
static uint64_t append_stuck_ctas(const ws_core *cores, const ws_grid *grid, uint64_t most,
                                  ws_error *error)
{
    uint64_t resident = 0;

    for (const ws_core *core = cores; core < cores + grid->gpu->sm_count; core++)
        WS_EACH_BIT (slot, core->resident_ctas)
            if (core->ctas[slot].grid == grid && resident++ < most)
                append_cta(core, &core->ctas[slot], error);
    return resident - ws_min(resident, most);
}

static const ws_cta *first_resident_cta(const ws_core *cores, const ws_grid *grid, uint32_t *sm)
{
    for (*sm = 0; *sm < grid->gpu->sm_count; ++*sm)
        WS_EACH_BIT (slot, cores[*sm].resident_ctas)
            if (cores[*sm].ctas[slot].grid == grid)
                return &cores[*sm].ctas[slot];
    return NULL;
}

const ws_grid *ws_describe_spinning(const ws_core *cores, const ws_grid *const *grids,
                                    uint32_t count, uint64_t unstarted, ws_error *error)
{
    const ws_grid *first = NULL;
    uint64_t others = 0;
    uint32_t named = 0, sm;

    for (uint32_t i = 0; i < count; i++) {
        const ws_cta *cta = first_resident_cta(cores, grids[i], &sm);
        const char *name = grids[i]->program->kernel->name;
        bool is_shown = cta && named++ < MOST_CTAS_SHOWN;

        if (cta && !first) {
            first = grids[i];
            begin_deadlock(&cores[sm], cta,
                           _("every warp waits, or spins on memory that no longer changes"), error);
        } else if (is_shown) {
            ws_error_append(error, _("\nand beside it, in kernel '%s':"), name);
        }
        others += append_stuck_ctas(cores, grids[i],
                                    is_shown ? ws_div_up(MOST_CTAS_SHOWN, count) : 0, error);
    }
    if (others)
        ws_error_append(error, _("\nother CTAs that are stuck: %" PRIu64), others);
    if (unstarted)
        ws_error_append(error, _("\nCTAs that cannot start until one of these ends: %" PRIu64),
                        unstarted);
    return first;
}
