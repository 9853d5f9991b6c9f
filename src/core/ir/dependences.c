#include "core/ir/dependences.h"

#include "core/ir/passes.h"
#include "core/ir/traits.h"

typedef struct {
    const ir_block *block; /* where the rest is true */
    ir_unit *writer;
    WS_LIST(ir_unit *) readers; /* since then */
    ir_version *version;
} history;

typedef struct {
    ir_body *body;
    history *histories; /* by value */
    const ir_block *block;
    WS_LIST(ir_unit *) accesses; /* the block's units that are not pure */
} finder;

static uint32_t latency_of(const ws_gpu *gpu, const ir_node *node)
{
    ir_cost cost = ir_cost_of(node);

    if (cost.class < WS_COST_COUNT)
        return gpu->costs[cost.class].latency + (cost.repeat - 1) * gpu->costs[cost.class].interval;
    switch (node->form.space) {
    case WS_SPACE_SHARED:
        return gpu->shared_latency;
    case WS_SPACE_CONST:
    case WS_SPACE_PARAM:
        return gpu->constant_latency;
    case WS_SPACE_LOCAL:
        return gpu->l1_latency;
    default:
        return gpu->l1_latency + 2 * gpu->crossbar_latency + gpu->l2_latency;
    }
}

static void depend(finder *f, ir_unit *on, ir_unit *unit, uint32_t delay)
{
    if (!on || on == unit)
        return;
    *WS_PUSH(&f->body->scratch, &on->dependents) = (ir_dependent){ unit, delay };
    unit->waits_for++;
}

static history *history_of(finder *f, ir_ref ref)
{
    history *h = &f->histories[ref];

    if (h->block != f->block)
        *h = (history){ .block = f->block, .version = IR_SCRATCH(f->body, ir_version, 1) };
    return h;
}

static void note_read(finder *f, ir_unit *unit, ir_ref ref)
{
    history *h = history_of(f, ref);

    if (h->writer == unit || (h->readers.count && h->readers.items[h->readers.count - 1] == unit))
        return;
    depend(f, h->writer, unit, h->writer ? h->writer->latency : 0);
    *WS_PUSH(&f->body->scratch, &h->readers) = unit;
    if (ir_takes_register(f->body, ref)) {
        *WS_PUSH(&f->body->scratch, &unit->reads) = h->version;
        h->version->readers++;
    }
}

static void note_write(finder *f, ir_unit *unit, ir_ref ref)
{
    history *h = history_of(f, ref);

    depend(f, h->writer, unit, 0);
    IR_EACH (reader, h->readers)
        depend(f, *reader, unit, 0);
    h->readers.count = 0;
    h->writer = unit;
    h->version = IR_SCRATCH(f->body, ir_version, 1);
}

static bool has_base_of(finder *f, const ir_unit *earlier, const ir_node *node)
{
    for (unsigned i = 0; i < 2; i++) {
        const ir_unit *writer = history_of(f, node->src[i])->writer;

        if (writer && writer >= earlier)
            return false;
    }
    return true;
}

/* Lanes often pass data through shared memory with no barrier, so offsets count only elsewhere. */
static bool must_follow(finder *f, const ir_unit *earlier, const ir_node *node)
{
    ir_effect a = ir_effect_of(earlier->last), b = ir_effect_of(node);
    bool a_accesses = a == IR_LOAD || a == IR_STORE, b_accesses = b == IR_LOAD || b == IR_STORE;

    if (a >= IR_ORDERED || b >= IR_ORDERED)
        return true;
    if (!a_accesses || !b_accesses)
        return !a_accesses && !b_accesses && (a == IR_EXCHANGE || b == IR_EXCHANGE);
    if (a == IR_LOAD && b == IR_LOAD)
        return false;
    if (node->form.space == WS_SPACE_GLOBAL && has_base_of(f, earlier, node))
        return ir_accesses_may_overlap(earlier->last, node);
    return ir_spaces_may_overlap(earlier->last, node);
}

static void note_effect(finder *f, ir_unit *unit)
{
    for (uint32_t i = f->accesses.count; i-- && unit - f->accesses.items[i] <= IR_WINDOW;) {
        ir_unit *earlier = f->accesses.items[i];

        if (must_follow(f, earlier, unit->last))
            depend(f, earlier, unit, 0);
        if (ir_effect_of(earlier->last) >= IR_ORDERED)
            break;
    }
    *WS_PUSH(&f->body->scratch, &f->accesses) = unit;
}

static void add_unit(finder *f, ir_unit *unit)
{
    unit->latency = latency_of(f->body->gpu, unit->last);
    unit->slots = ir_instruction_count(f->body->gpu, unit->last);
    unit->pinned =
        ir_effect_of(unit->last) == IR_PINNED || ir_ends_machine_block(f->body->gpu, unit->last);
    if (ir_effect_of(unit->last) != IR_PURE)
        note_effect(f, unit);
    for (const ir_node *node = unit->first; node != unit->last->next; node = node->next) {
        IR_EACH_READ (ref, node)
            if (!ir_is_constant(f->body, *ref))
                note_read(f, unit, *ref);
        IR_EACH_RESULT (ref, node) {
            if (ir_merges_into(f->body, node, *ref))
                note_read(f, unit, *ref);
            note_write(f, unit, *ref);
        }
    }
}

/* From the end of the block; `live` is by value, and false throughout before and after. */
static void find_pressure(const ir_body *body, const ir_block *block, ir_units units, bool *live)
{
    uint32_t count = 0;

    IR_EACH (ref, block->live_out)
        count += live[*ref] = ir_takes_register(body, *ref);
    for (ir_unit *unit = units.items + units.count; unit-- > units.items;) {
        unit->pressure = count;
        IR_EACH_RESULT (ref, unit->last)
            unit->defines += live[*ref];
        for (const ir_node *node = unit->last; node != unit->first->previous;
             node = node->previous) {
            IR_EACH_RESULT (ref, node) {
                count -= live[*ref];
                count += live[*ref] =
                    ir_merges_into(body, node, *ref) && ir_takes_register(body, *ref);
            }
            IR_EACH_READ (ref, node) {
                count -= live[*ref];
                count += live[*ref] = ir_takes_register(body, *ref);
            }
        }
        unit->pressure = (uint32_t)ws_max(unit->pressure, count);
    }
    IR_EACH (ref, block->live_in)
        live[*ref] = false;
}

static ir_units find_units(finder *f, const ir_block *block)
{
    ir_units units = { 0 };

    for (const ir_node *node = block->first; node; node = node->next)
        units.room += !node->joins_next;
    units.items = IR_SCRATCH(f->body, ir_unit, units.room);
    f->block = block;
    f->accesses.count = 0;
    for (ir_node *node = block->first; node; node = node->next) {
        ir_unit *unit = &units.items[units.count++];

        unit->first = node;
        while (node->joins_next && node->next)
            node = node->next;
        unit->last = node;
        add_unit(f, unit);
    }
    IR_EACH (ref, block->live_out)
        if (f->histories[*ref].block == block)
            f->histories[*ref].version->readers++;
    return units;
}

ir_units *ir_find_dependences(ir_body *body)
{
    finder f = { .body = body, .histories = IR_SCRATCH(body, history, body->values.count) };
    ir_units *units = IR_SCRATCH(body, ir_units, body->blocks.count);
    bool *live = IR_SCRATCH(body, bool, body->values.count);

    ir_find_liveness(body);
    IR_EACH (block, body->blocks) {
        units[(*block)->index] = find_units(&f, *block);
        find_pressure(body, *block, units[(*block)->index], live);
    }
    return units;
}
