/* Where more values are live than there are registers, those that are used least for their length
 * move to local memory: each use loads them, and each definition stores them. */
#include "core/ir/passes.h"
#include "core/ir/ranges.h"
#include "core/ir/survey.h"

typedef struct stay {
    struct stay *next; /* another that starts at the same position */
    ir_ref value;
    uint32_t to;
} stay;

typedef struct {
    ir_body *body;
    ir_ranges ranges;
    ir_ref first_temporary; /* values from here on carry spilled ones, and cannot be spilled */
    double *worth;          /* of a register, to each value */
    bool *spilled;
    ir_refs chosen;
} spiller;

static void weigh_values(spiller *s)
{
    IR_EACH_NODE_OF_BODY (node, s->body) {
        double weight = 1U << 3 * ws_min(node->block->loop_depth, 8);

        IR_EACH_READ (ref, node)
            s->worth[*ref] += weight;
        IR_EACH_RESULT (ref, node)
            s->worth[*ref] += weight;
    }
    for (ir_ref ref = 0; ref < s->body->values.count; ref++) {
        uint32_t length = 1;

        for (const ir_range *range = s->ranges.of[ref]; range; range = range->next)
            length += range->to - range->from;
        s->worth[ref] /= length;
    }
}

/* The ranges of all registers, by their first position. */
static stay **find_stays(spiller *s)
{
    stay **starts = IR_SCRATCH(s->body, stay *, s->ranges.positions);

    for (ir_ref ref = 0; ref < s->body->values.count; ref++) {
        if (!ir_takes_register(s->body, ref) || ir_value_of(s->body, ref)->is_sink)
            continue;
        for (const ir_range *range = s->ranges.of[ref]; range; range = range->next) {
            stay *added = IR_SCRATCH(s->body, stay, 1);

            *added = (stay){ starts[range->from], ref, range->to };
            starts[range->from] = added;
        }
    }
    return starts;
}

/* Drops the stays that are over, and the least worthy if there are still too many. */
static uint32_t make_room(spiller *s, stay *live, uint32_t count, uint32_t position)
{
    uint32_t kept = 0;
    stay *least = NULL;

    for (uint32_t i = 0; i < count; i++)
        if (live[i].to > position)
            live[kept++] = live[i];
    if (kept <= s->body->register_limit)
        return kept;
    for (stay *other = live; other < live + kept; other++)
        if (other->value < s->first_temporary &&
            (!least || s->worth[other->value] < s->worth[least->value]))
            least = other;
    if (least) {
        s->spilled[least->value] = true;
        *WS_PUSH(&s->body->scratch, &s->chosen) = least->value;
        *least = live[--kept];
    }
    return kept;
}

static void choose_values(spiller *s)
{
    stay **starts = find_stays(s), *live = IR_SCRATCH(s->body, stay, s->body->values.count + 1);
    uint32_t count = 0;

    s->body->pressure = 0;
    for (uint32_t position = 0; position < s->ranges.positions; position++) {
        for (const stay *started = starts[position]; started; started = started->next) {
            if (s->spilled[started->value])
                continue;
            live[count++] = *started;
            if (count > ws_min(s->body->pressure, s->body->register_limit))
                count = make_room(s, live, count, position);
            s->body->pressure = (uint32_t)ws_max(s->body->pressure, count);
        }
    }
}

static void rewrite_node(const spiller *s, ir_node *node, uint32_t base)
{
    ir_body *body = s->body;
    ir_node *previous = node->previous;
    ir_cursor before = ir_before(body, node), after = ir_after(body, node);

    IR_EACH_READ (ref, node) {
        if (!s->spilled[*ref])
            continue;
        uint32_t offset = base + 4 * ir_value_of(body, *ref)->home;
        *ref = ir_new_values(body, IR_REGISTER, 1);
        ir_load_local(&before, *ref, IR_ZERO, offset);
    }
    IR_EACH_RESULT (ref, node) {
        if (!s->spilled[*ref])
            continue;
        uint32_t offset = base + 4 * ir_value_of(body, *ref)->home;
        *ref = ir_new_values(body, IR_REGISTER, 1);
        if (ir_merges(node))
            ir_load_local(&before, *ref, IR_ZERO, offset);
        ir_store_local(&after, *ref, IR_ZERO, offset);
        node->joins_next = false;
    }
    if (previous && previous->next != node)
        previous->joins_next = false;
}

/* The temporaries of one round add to the pressure, so there may be another. */
void ir_spill(ir_body *body)
{
    ir_ref first_temporary = body->values.count;

    for (;;) {
        spiller s = { .body = body,
                      .ranges = ir_find_ranges(body),
                      .first_temporary = first_temporary,
                      .worth = IR_SCRATCH(body, double, body->values.count),
                      .spilled = IR_SCRATCH(body, bool, body->values.count) };

        weigh_values(&s);
        choose_values(&s);
        if (!s.chosen.count)
            return;

        uint32_t bytes = 4 * ir_assign_homes(body, &s.ranges, s.chosen);
        uint32_t base = ir_place(&body->local_bytes, bytes, 4);
        body->spill_bytes += bytes;
        IR_EACH_NODE_OF_BODY (node, body)
            rewrite_node(&s, node, base);
        ws_arena_free(&body->scratch);
    }
}
