/* What the passes may assume of a node. */
#pragma once

#include "core/ir/body.h"

typedef enum {
    IR_PURE,       /* its results follow from the lane's own sources */
    IR_COLLECTIVE, /* they follow from the sources of the lanes that run it together */
    IR_LOAD,       /* it reads memory and orders nothing */
    IR_STORE,      /* it writes memory and orders nothing */
    IR_EXCHANGE,   /* lanes wait for each other, but memory is not involved */
    IR_ORDERED,    /* no access to memory may pass it */
    IR_PINNED,     /* nothing may pass it: clock reads and control flow */
} ir_effect;

ir_effect ir_effect_of(const ir_node *node);

/* A loop that holds it may be waiting for another thread. */
bool ir_may_wait(const ir_node *node);

/* The space of a node's address; a copy has two. */
ws_space ir_space_of(const ir_node *node, unsigned address);

/* The high word of an address there is not read. */
static inline bool ir_space_is_narrow(ws_space space)
{
    return space == WS_SPACE_SHARED || space == WS_SPACE_LOCAL || space == WS_SPACE_PARAM;
}

/* The high word of generic addresses in a narrow space. */
uint32_t ir_window_of(ws_space space);

static inline bool ir_type_is_integer(ws_type type)
{
    return type >= WS_B8 && type <= WS_S64 && type != WS_U16X2;
}

/* Integer arithmetic of that many bits, with no saturation or carry. */
static inline bool ir_is_integer(const ir_node *node, ws_opcode opcode, unsigned bits)
{
    return ir_is(node, opcode) && !node->form.flags && ir_type_is_integer(node->form.types[0]) &&
           ws_type_bits(node->form.types[0]) == bits;
}

/* The bytes that one lane of an LD or ST moves. */
static inline unsigned ir_access_bytes(const ir_node *node)
{
    return ws_type_bits(node->form.types[0]) / 8 * node->form.lanes;
}

/* Whether two accesses may touch the same bytes, judging by their spaces. */
bool ir_spaces_may_overlap(const ir_node *a, const ir_node *b);
/* The same within one thread, judging also by their offsets from a base that has not changed. */
bool ir_accesses_may_overlap(const ir_node *a, const ir_node *b);

/* An atomic that in shared memory is a loop of compare-and-swap. */
bool ir_is_loop_of_swaps(const ws_gpu *gpu, const ir_node *node);

typedef struct {
    ws_cost_class class;
    unsigned repeat;
} ir_cost;

ir_cost ir_cost_of(const ir_node *node);
/* Its machine code has a branch, to a slow path or round a loop, and ptxas moves nothing past. */
bool ir_ends_machine_block(const ws_gpu *gpu, const ir_node *node);
/* The machine instructions that it becomes. */
unsigned ir_instruction_count(const ws_gpu *gpu, const ir_node *node);
