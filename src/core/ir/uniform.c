/* An SM has a second set of registers, for integers that all lanes of a warp agree on, and they
 * cost no occupancy. ptxas leans on them around matrix instructions, for descriptors, counters and
 * the places of tiles. In other kernels its own copies use up what they save. */
#include "core/ir/facts.h"
#include "core/ir/passes.h"
#include "core/ir/traits.h"

enum { UNIFORM = 1 };

static ir_fact of_constant(ws_constant constant)
{
    (void)constant;
    return UNIFORM;
}

static ir_fact of_result(const ir_body *body, const ir_fact *facts, const ir_node *node,
                         unsigned index)
{
    (void)body, (void)index;
    if (ir_is(node, WS_OP_READ_SPECIAL))
        return node->special >= WS_SPECIAL_CTAID_X && node->special <= WS_SPECIAL_CLUSTER_CTARANK;
    IR_EACH_READ (ref, node)
        if (facts[*ref] != UNIFORM)
            return IR_NOTHING_KNOWN;
    return ir_effect_of(node) <= IR_LOAD;
}

const ir_fact *ir_find_uniform(ir_body *body)
{
    static const ir_analysis uniformity = { of_constant, of_result, ir_if_equal };

    return ir_find_facts(body, &uniformity);
}

/* Compilers take a warp's number from one lane, to show that it is uniform. */
static ir_fact of_integer_result(const ir_body *body, const ir_fact *facts, const ir_node *node,
                                 unsigned index)
{
    if (ir_is(node, WS_OP_SHFL))
        return node->form.mode == WS_MODE_IDX && node->src[1] == IR_ZERO;
    return ir_effect_of(node) == IR_PURE && !ws_type_is_float(node->form.types[0]) &&
           of_result(body, facts, node, index);
}

static bool multiplies_matrices(const ir_body *body)
{
    IR_EACH_NODE_OF_BODY (node, body)
        if (ir_is(node, WS_OP_MMA) || ir_is(node, WS_OP_WGMMA))
            return true;
    return false;
}

void ir_mark_uniform_registers(ir_body *body)
{
    static const ir_analysis integers = { of_constant, of_integer_result, ir_if_equal };

    if (!multiplies_matrices(body))
        return;

    const ir_fact *uniform = ir_find_facts(body, &integers);

    for (ir_ref ref = 0; ref < body->values.count; ref++)
        ir_value_of(body, ref)->is_uniform = uniform[ref] == UNIFORM;
}
