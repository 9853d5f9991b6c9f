/* What the machine has as a modifier or a third input stays an operation here, which stands right
 * before the one that it is a part of and takes no time. */
#include "core/ir/passes.h"
#include "core/ir/traits.h"
#include "core/ir/walk.h"

static bool is_sum(const ir_node *node, unsigned bits)
{
    return ir_is_integer(node, WS_OP_ADD, bits) || ir_is_integer(node, WS_OP_SUB, bits);
}

static bool is_logic(const ir_node *node)
{
    return node->form.opcode >= WS_OP_AND && node->form.opcode <= WS_OP_NOT;
}

static bool takes_signs(const ir_node *node, ws_type type)
{
    switch (node->form.opcode) {
    case WS_OP_CVT:
        return node->form.types[1] == type;
    case WS_OP_MIN:
    case WS_OP_MAX:
    case WS_OP_SETP:
    case WS_OP_SELP:
        return node->form.types[0] == type;
    default:
        return node->form.types[0] == type && node->form.opcode <= WS_OP_TANH &&
               !ir_is(node, WS_OP_NEG) && !ir_is(node, WS_OP_ABS);
    }
}

/* Any number of operands may have one. */
static bool is_modifier(const ir_body *body, const ir_node *part, const ir_node *whole)
{
    ws_type type = part->form.types[0];

    if (ir_is_integer(part, WS_OP_SHR, 32)) /* it picks the upper half of a pair */
        return ir_is_immediate(body, part->src[1]) && ir_bits(body, part->src[1]) == 16 &&
               (takes_signs(whole, WS_F16) || takes_signs(whole, WS_BF16));
    if (ir_is(part, WS_OP_NOT))
        return is_logic(whole) || type == WS_PRED;
    if (ws_type_is_float(type))
        return (ir_is(part, WS_OP_NEG) || ir_is(part, WS_OP_ABS)) && takes_signs(whole, type);
    return ir_is_integer(part, WS_OP_NEG, 32) && is_sum(whole, 32);
}

/* An operation has room for one. */
static bool is_third_input(const ir_body *body, const ir_node *part, const ir_node *whole)
{
    if (is_sum(whole, 32))
        return is_sum(part, 32) ||
               (ir_is_integer(part, WS_OP_SHR, 32) && ir_is_immediate(body, part->src[1]));
    if (ir_is_integer(whole, WS_OP_SETP, 32)) /* logic can also test its result */
        return is_logic(part) && whole->src[1] == IR_ZERO && whole->form.compare <= WS_CMP_NE;
    if (is_logic(whole))
        return is_logic(part);
    if (!is_sum(whole, 64))
        return false;

    bool shifts = ir_is_integer(part, WS_OP_SHL, 64) ||
                  (ir_is_integer(part, WS_OP_SHR, 32) && part->dst[0] != whole->src[0] &&
                   part->dst[0] != whole->src[2]);
    return is_sum(part, 64) || (shifts && ir_is_immediate(body, part->src[part->src_count - 1]));
}

static bool has_parts(const ir_node *node)
{
    return node->previous && node->previous->joins_next;
}

/* Other users keep the original. */
static void join_copy(ir_body *body, const ir_node *part, ir_node *whole, unsigned source)
{
    ir_cursor at = ir_before(body, whole);
    ir_node *copy = ir_clone(&at, part);

    copy->joins_next = true;
    copy->names = NULL;
    for (unsigned i = 0; i < part->dst_count; i++)
        whole->src[source + i] = copy->dst[i] =
            ir_new_values(body, ir_value_of(body, part->dst[i])->kind, 1);
}

static ir_node *part_at(const ir_walk *walk, unsigned source)
{
    const ir_node *whole = walk->node;
    ir_node *part = ir_definition(walk, whole->src[source]);

    if (part && part->dst_count == 2)
        part = source + 1 < whole->src_count ? ir_wide_definition(walk, whole->src + source) : NULL;
    return part && part->dst_count <= 2 ? part : NULL;
}

static void join_parts(ir_walk *walk)
{
    ir_body *body = walk->body;
    ir_node *whole = walk->node;
    bool has_room = true;

    if (ir_effect_of(whole) != IR_PURE)
        return;
    for (unsigned source = 0; source < whole->src_count; source++) {
        const ir_node *part = part_at(walk, source);

        if (!part || has_parts(part) || part->block->loop_depth < whole->block->loop_depth)
            continue;
        if (is_modifier(body, part, whole)) {
            join_copy(body, part, whole, source);
        } else if (has_room && part->block == whole->block &&
                   ir_value_of(body, part->dst[0])->uses == 1 &&
                   is_third_input(body, part, whole)) {
            join_copy(body, part, whole, source);
            has_room = false;
        }
    }
}

/* The originals that are left without a use have no parts, so removing them breaks no group. */
void ir_join(ir_body *body)
{
    ir_walk_body(body, join_parts, NULL);
    ir_remove_dead_code(body);
}
