#include "core/ir/traits.h"

#include "core/ir/bulk.h"

static bool reads_clock(const ir_node *node)
{
    return ir_is(node, WS_OP_READ_SPECIAL) && node->special >= WS_SPECIAL_CLOCK;
}

ir_effect ir_effect_of(const ir_node *node)
{
    bool weak = node->form.order == WS_ORDER_WEAK;

    switch (node->form.opcode) {
    case WS_OP_MMA:
    case WS_OP_WMMA_MMA:
    case WS_OP_MOVMATRIX:
        return IR_COLLECTIVE;
    case WS_OP_LD:
    case WS_OP_WMMA_LOAD:
    case WS_OP_LDMATRIX:
    case WS_OP_TEX:
    case WS_OP_TLD4:
    case WS_OP_TXQ:
    case WS_OP_SUQ:
    case WS_OP_ISTYPEP:
    case WS_OP_SULD:
        return weak && node->form.cache != WS_CACHE_CV ? IR_LOAD : IR_ORDERED;
    case WS_OP_ST:
    case WS_OP_WMMA_STORE:
    case WS_OP_STMATRIX:
    case WS_OP_SUST:
    case WS_OP_SURED:
        return weak ? IR_STORE : IR_ORDERED;
    case WS_OP_ATOM:
    case WS_OP_RED:
        return node->form.order <= WS_ORDER_RELAXED ? IR_STORE : IR_ORDERED;
    case WS_OP_SHFL:
    case WS_OP_VOTE:
    case WS_OP_MATCH:
    case WS_OP_REDUX:
    case WS_OP_ELECT:
    case WS_OP_ACTIVEMASK:
        return IR_EXCHANGE;
    case WS_OP_BAR_WARP:
    case WS_OP_BAR_SYNC:
    case WS_OP_BAR_ARRIVE:
    case WS_OP_BAR_RED:
        return IR_ORDERED;
    case WS_OP_READ_SPECIAL:
        return reads_clock(node) ? IR_PINNED : IR_PURE;
    default:
        if (node->form.opcode <= WS_OP_CVT_PACK)
            return IR_PURE;
        return node->form.opcode < WS_OP_BRA ? IR_ORDERED : IR_PINNED;
    }
}

bool ir_may_wait(const ir_node *node)
{
    if (ir_is(node, WS_OP_LD))
        return ir_effect_of(node) == IR_ORDERED;
    return ir_is(node, WS_OP_ATOM) || ir_is(node, WS_OP_MBARRIER_WAIT) ||
           ir_is(node, WS_OP_NANOSLEEP) || reads_clock(node);
}

bool ir_is_loop_of_swaps(const ws_gpu *gpu, const ir_node *node)
{
    const ws_form *form = &node->form;

    return (ir_is(node, WS_OP_ATOM) || ir_is(node, WS_OP_RED)) && gpu->shared_swap_cycles &&
           (ws_type_is_float(form->types[0]) || ws_type_bits(form->types[0]) == 64) &&
           form->combine != WS_COMBINE_CAS && form->combine != WS_COMBINE_EXCH;
}

ws_space ir_space_of(const ir_node *node, unsigned address)
{
    if (ir_is(node, WS_OP_BULK_COPY))
        return ws_bulk_space(&node->form, address);
    if (ir_is(node, WS_OP_TENSORMAP_COPY))
        return address ? WS_SPACE_SHARED : WS_SPACE_GLOBAL;
    if (ir_is(node, WS_OP_CP_ASYNC))
        return address ? WS_SPACE_GLOBAL : WS_SPACE_SHARED;
    return node->form.space;
}

uint32_t ir_window_of(ws_space space)
{
    return (space == WS_SPACE_SHARED  ? WS_SHARED_WINDOW
            : space == WS_SPACE_LOCAL ? WS_LOCAL_WINDOW
                                      : WS_PARAM_WINDOW) >>
           32;
}

static bool is_read_only(const ir_node *node)
{
    return node->form.space == WS_SPACE_CONST || node->form.space == WS_SPACE_PARAM ||
           node->form.flags & WS_FLAG_NC;
}

bool ir_spaces_may_overlap(const ir_node *a, const ir_node *b)
{
    if (is_read_only(a) || is_read_only(b))
        return false;
    return a->form.space == b->form.space || a->form.space == WS_SPACE_GENERIC ||
           b->form.space == WS_SPACE_GENERIC;
}

static bool is_plain_access(const ir_node *node)
{
    return ir_is(node, WS_OP_LD) || ir_is(node, WS_OP_ST);
}

bool ir_accesses_may_overlap(const ir_node *a, const ir_node *b)
{
    if (!ir_spaces_may_overlap(a, b))
        return false;
    if (!is_plain_access(a) || !is_plain_access(b) || a->form.space != b->form.space ||
        a->src[0] != b->src[0] || a->src[1] != b->src[1])
        return true;

    uint32_t ahead = (uint32_t)b->offsets[0] - (uint32_t)a->offsets[0];
    return ahead < ir_access_bytes(a) || -ahead < ir_access_bytes(b);
}
