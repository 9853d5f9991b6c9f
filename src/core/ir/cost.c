/* The class of each operation, and how often the machine pays it. */
#include "core/ir/traits.h"

#define COST(CLASS, times) ((ir_cost){ WS_COST_##CLASS, times })

static ir_cost integer_cost(const ws_form *form)
{
    bool wide = ws_type_bits(form->types[0]) == 64;

    switch (form->opcode) {
    case WS_OP_ADD:
    case WS_OP_SUB:
    case WS_OP_ADDC:
    case WS_OP_SUBC:
    case WS_OP_NEG:
        return wide ? COST(INT64_ADD, 1) : COST(INT_ADD, form->flags & WS_FLAG_SAT ? 4 : 1);
    case WS_OP_MUL:
    case WS_OP_MAD:
    case WS_OP_MADC:
        if (wide)
            return COST(INT64_MUL, form->mode == WS_MODE_HI ? 2 : 1);
        return form->mode == WS_MODE_LO || ws_type_bits(form->types[0]) < 32 ? COST(INT_MUL, 1)
                                                                             : COST(INT_WIDE, 1);
    case WS_OP_MUL24:
    case WS_OP_MAD24:
        return COST(INT_MUL, 3);
    case WS_OP_DP4A:
    case WS_OP_DP2A:
        return COST(INT_MUL, 1);
    case WS_OP_DIV:
    case WS_OP_REM:
        return wide ? COST(INT64_DIV, 1) : COST(INT_DIV, 1);
    case WS_OP_POPC:
    case WS_OP_CLZ:
    case WS_OP_BFIND:
    case WS_OP_BREV:
        return COST(BIT_COUNT, wide ? 2 : 1);
    case WS_OP_FNS:
        return COST(BIT_COUNT, 6);
    case WS_OP_MIN:
    case WS_OP_MAX:
    case WS_OP_ABS:
    case WS_OP_SAD:
        return wide ? COST(INT64_LOGIC, 2) : COST(LOGIC, 1);
    case WS_OP_BFE:
    case WS_OP_BFI:
    case WS_OP_CNOT:
        return wide ? COST(INT64_LOGIC, 2) : COST(LOGIC, 2);
    default:
        if (form->opcode >= WS_OP_VADD && form->opcode <= WS_OP_VSET)
            return COST(LOGIC, 2U * form->lanes);
        return wide ? COST(INT64_LOGIC, 1) : COST(LOGIC, 1);
    }
}

static ir_cost double_cost(const ws_form *form)
{
    bool approximate = form->rounding == WS_ROUND_APPROX;

    switch (form->opcode) {
    case WS_OP_RCP:
        return approximate ? COST(APPROX, 1) : COST(F64_RCP, 1);
    case WS_OP_DIV:
        return COST(F64_DIV, 1);
    case WS_OP_RSQRT:
        return form->flags & WS_FLAG_FTZ ? COST(APPROX, 1) : COST(F64_SQRT, 1);
    case WS_OP_SQRT:
        return COST(F64_SQRT, 1);
    case WS_OP_COPYSIGN:
        return COST(LOGIC, 1);
    default:
        return COST(F64, 1);
    }
}

static ir_cost float_cost(const ws_form *form)
{
    bool single = form->types[0] == WS_F32;
    bool rounded = form->rounding != WS_ROUND_APPROX && form->rounding != WS_ROUND_FULL;
    ir_cost approximation = form->flags & WS_FLAG_FTZ ? COST(APPROX, 1) : COST(APPROX_SCALED, 1);

    switch (form->opcode) {
    case WS_OP_DIV:
        return rounded ? COST(F32_DIV, 1) : COST(APPROX_TRIG, 1);
    case WS_OP_RCP:
        return rounded ? COST(F32_RCP, 1) : approximation;
    case WS_OP_SQRT:
        return rounded ? COST(F32_SQRT, 1) : approximation;
    case WS_OP_RSQRT:
    case WS_OP_LG2:
    case WS_OP_EX2:
        return single ? approximation : COST(APPROX, ws_type_bits(form->types[0]) / 16);
    case WS_OP_TANH:
        return COST(APPROX, single ? 1 : ws_type_bits(form->types[0]) / 16);
    case WS_OP_SIN:
    case WS_OP_COS:
        return COST(APPROX_TRIG, 1);
    case WS_OP_MIN:
    case WS_OP_MAX:
    case WS_OP_COPYSIGN:
    case WS_OP_TESTP:
    case WS_OP_SETP:
        return COST(LOGIC, 1);
    default:
        return single ? COST(F32, 1) : COST(F16, 1);
    }
}

static ir_cost conversion_cost(const ws_form *form)
{
    ws_type to = form->types[0], from = form->types[1];
    bool to_whole = form->rounding >= WS_ROUND_RNI && form->rounding <= WS_ROUND_RPI;

    if (!ws_type_is_float(to) && !ws_type_is_float(from))
        return COST(LOGIC, 2);
    if (to_whole || ws_type_bits(to) == 64 || ws_type_bits(from) == 64)
        return COST(CONVERT, 1);
    return to == WS_F32 && ws_type_is_float(from) ? COST(F32, 1) : COST(LOGIC, 1);
}

/* Tensor cores take a fixed number of input bits a cycle, but a quarter of that in doubles. */
static ir_cost matrix_cost(const ws_form *form)
{
    ws_type input = form->types[2] ? form->types[1] : WS_F16;
    unsigned bits = input == WS_F64 ? 256 : ws_type_bits(input);
    uint64_t work = (uint64_t)form->m * form->n * form->k * bits;

    if (form->flags & WS_FLAG_SPARSE)
        work /= 2;
    return COST(TENSOR, (unsigned)ws_div_up(work, UINT64_C(16) * 8 * 16 * 16));
}

static ir_cost form_cost(const ws_form *form)
{
    switch (form->opcode) {
    case WS_OP_MOV:
        return form->types[0] == WS_PRED ? COST(LOGIC, 1) : COST(INT_ADD, 1);
    case WS_OP_SELP:
    case WS_OP_MAPA:
    case WS_OP_CVT_PACK:
        return COST(LOGIC, 1);
    case WS_OP_SET:
    case WS_OP_SLCT:
        return COST(LOGIC, 2);
    case WS_OP_CVT:
        return conversion_cost(form);
    case WS_OP_SHFL:
    case WS_OP_MATCH:
    case WS_OP_REDUX:
    case WS_OP_MOVMATRIX:
        return COST(SHUFFLE, 1);
    case WS_OP_VOTE:
    case WS_OP_ELECT:
    case WS_OP_ACTIVEMASK:
        return COST(VOTE, 1);
    case WS_OP_MMA:
    case WS_OP_WMMA_MMA:
        return matrix_cost(form);
    case WS_OP_READ_SPECIAL:
        return COST(SPECIAL_REGISTER, 1);
    case WS_OP_BAR_WARP:
    case WS_OP_CP_ASYNC_COMMIT:
    case WS_OP_CP_ASYNC_WAIT_GROUP:
    case WS_OP_CP_ASYNC_WAIT_ALL:
        return COST(CONTROL, 1);
    default:
        break;
    }
    if (form->opcode >= WS_OP_WMMA_LOAD)
        return form->opcode >= WS_OP_BRA ? COST(CONTROL, 1) : COST(MEMORY, 1);
    if (!ws_type_is_float(form->types[0]))
        return integer_cost(form);
    return form->types[0] == WS_F64 ? double_cost(form) : float_cost(form);
}

ir_cost ir_cost_of(const ir_node *node)
{
    ir_cost cost = node->shares_reciprocal ? COST(F32, 3) : form_cost(&node->form);

    cost.repeat = (unsigned)ws_max(cost.repeat, 1);
    return cost;
}

bool ir_ends_machine_block(const ws_gpu *gpu, const ir_node *node)
{
    return ws_cost_has_slow_path(ir_cost_of(node).class) ||
           ir_cost_of(node).class == WS_COST_INT64_DIV ||
           (node->form.space == WS_SPACE_SHARED && ir_is_loop_of_swaps(gpu, node));
}

unsigned ir_instruction_count(const ws_gpu *gpu, const ir_node *node)
{
    ir_cost cost = ir_cost_of(node);

    if (node->joins_next)
        return 0;
    return cost.repeat * (cost.class < WS_COST_COUNT ? gpu->costs[cost.class].instructions : 1);
}
