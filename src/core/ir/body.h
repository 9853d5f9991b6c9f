/* A kernel while it is being lowered: blocks of nodes over 32-bit values.
 *
 * This is not SSA. A value may have several definitions, but every path to a use passes one, so a
 * value with a single definition behaves as in SSA. Most have one, once webs are named apart. */
#pragma once

#include "core/ir/program.h"

/* An index into the body's values. The first two are also the predicates false and true. */
typedef uint32_t ir_ref;
enum { IR_ZERO, IR_ONES };

typedef enum { IR_REGISTER, IR_PREDICATE, IR_CONSTANT } ir_value_kind;

typedef struct ir_node ir_node;
typedef struct ir_block ir_block;

typedef struct {
    ir_value_kind kind;
    bool crosses_calls; /* a part of the calling convention, which calls do not save */
    bool is_sink;       /* it takes results that nothing reads */
    bool is_uniform;    /* on a card it would be in a uniform register */
    ws_constant constant;
    uint32_t defs, uses; /* these and `def` are set by ir_count_uses */
    ir_node *def;        /* the last in layout order */
    uint32_t home;       /* the register or predicate that allocation gave it */
} ir_value;

/* What will be a ws_op, whose fields of the same names are explained in program.h. */
struct ir_node {
    ir_node *previous, *next;
    ir_block *block;
    ws_form form;
    ir_ref *dst, *src; /* the guard follows the sources */
    uint8_t dst_count, src_count;
    bool guard_inverted;
    bool overwrites; /* it is guarded, but the other lanes do not need the old results */
    bool joins_next;
    uint8_t special, negated;
    uint8_t address_count, addresses[2]; /* the first source of each address */
    uint32_t overhead, lead_in;
    bool aggregated, swaps;
    bool shares_reciprocal; /* a division that only multiplies */
    int32_t ptx_count_guarded;
    uint32_t position; /* for the pass at work */
    int64_t offsets[2];
    ws_bounds bounds;
    const ws_instruction *origin;
    const ws_result_name *names; /* see names.h */
};

typedef WS_LIST(ir_block *) ir_blocks;
typedef WS_LIST(ir_ref) ir_refs;

/* A block that ends in BRA goes to its first successor where the guard passes, else to its second.
 * BRX has one for each index, and EXIT or TRAP without a guard has none. Any other block has one,
 * and needs no node to go there. */
struct ir_block {
    ir_node *first, *last;
    ir_blocks successors, predecessors; /* the latter are set by ir_connect_blocks */
    ir_refs live_in, live_out;          /* set by ir_find_liveness, for the pass at work */
    uint32_t index;                     /* in the body's blocks */
    uint32_t loop_depth;
    bool unrolled;      /* it holds several rounds of a loop */
    uint32_t ptx_count; /* the instructions as written that a pass through it stands for */
    const ws_instruction *origin;
};

typedef struct {
    ws_arena arena;
    ws_arena scratch;  /* emptied after each pass */
    ws_arena *lasting; /* the program's */
    const ws_gpu *gpu;
    const ws_function *kernel;
    WS_LIST(ir_value) values;
    ir_ref *constant_table; /* open addressing; holds a reference plus 1 */
    uint32_t constant_count, constant_room;
    ir_blocks blocks; /* in layout order */
    ir_block *entry;  /* has no predecessor */
    uint32_t local_bytes, spill_bytes, stack_bytes, static_shared_bytes, dynamic_shared_offset;
    WS_LIST(ws_shared_variable) shared_variables; /* in `lasting` */
    uint32_t register_limit;                      /* values that may be live at once */
    uint32_t pressure;                            /* values that are */
    uint32_t register_rows, predicate_count;
    const ws_assignment *assignments; /* these two are the program's */
    uint32_t *instances;
} ir_body;

#define IR_SCRATCH(body, type, count) WS_NEW(&(body)->scratch, type, count)

#define IR_EACH(item, list) \
    for (__typeof__(&*(list).items) item = (list).items; \
         (item) && (item) < (list).items + (list).count; (item)++)

/* The statement may remove `node` or add nodes around it, which are not visited. */
#define IR_EACH_NODE(node, block) \
    for (ir_node * (node) = (block)->first, *node##_after; \
         (node) && (node##_after = (node)->next, true); (node) = node##_after)

#define IR_EACH_NODE_OF_BODY(node, body) \
    IR_EACH (node##_block, (body)->blocks) \
        IR_EACH_NODE (node, *node##_block)

#define IR_EACH_RESULT(ref, node) \
    for (ir_ref * (ref) = (node)->dst; (ref) < (node)->dst + (node)->dst_count; (ref)++)

/* The sources and the guard. */
#define IR_EACH_READ(ref, node) \
    for (ir_ref * (ref) = (node)->src; (ref) <= (node)->src + (node)->src_count; (ref)++)

#define IR_FORM(OPCODE, type, ...) \
    ((ws_form){ .opcode = WS_OP_##OPCODE, .types = { type }, .lanes = 1, __VA_ARGS__ })

/* The last two arguments of ir_add, ir_compute and ir_rewrite. */
#define IR_SOURCES(...) WS_COUNT(((ir_ref[]){ __VA_ARGS__ })), ((ir_ref[]){ __VA_ARGS__ })

/* Values */

void ir_init_values(ir_body *body);
/* Gives the first of `count` new values. */
ir_ref ir_new_values(ir_body *body, ir_value_kind kind, uint32_t count);
ir_ref ir_constant(ir_body *body, ws_constant_kind kind, uint32_t value);
void ir_count_uses(ir_body *body);

static inline ir_ref ir_immediate(ir_body *body, uint32_t bits)
{
    return ir_constant(body, WS_CONSTANT_IMMEDIATE, bits);
}

/* Valid until the next value is made. */
static inline ir_value *ir_value_of(const ir_body *body, ir_ref ref)
{
    return &body->values.items[ref];
}

static inline bool ir_is_constant(const ir_body *body, ir_ref ref)
{
    return ir_value_of(body, ref)->kind == IR_CONSTANT;
}

/* Whether it counts towards the pressure. */
static inline bool ir_takes_register(const ir_body *body, ir_ref ref)
{
    return ir_value_of(body, ref)->kind == IR_REGISTER && !ir_value_of(body, ref)->is_uniform;
}

static inline bool ir_is_immediate(const ir_body *body, ir_ref ref)
{
    return ir_is_constant(body, ref) &&
           ir_value_of(body, ref)->constant.kind == WS_CONSTANT_IMMEDIATE;
}

static inline uint32_t ir_bits(const ir_body *body, ir_ref immediate)
{
    return ir_value_of(body, immediate)->constant.value;
}

static inline uint64_t ir_wide_bits(const ir_body *body, const ir_ref *immediates)
{
    return (uint64_t)ir_bits(body, immediates[1]) << 32 | ir_bits(body, immediates[0]);
}

/* Nodes */

/* Where new nodes go: in front of `before`, or at the end if that is null. */
typedef struct {
    ir_body *body;
    ir_block *block;
    ir_node *before;
    const ws_instruction *origin;
} ir_cursor;

static inline ir_cursor ir_before(ir_body *body, ir_node *node)
{
    return (ir_cursor){ body, node->block, node, node->origin };
}

static inline ir_cursor ir_after(ir_body *body, ir_node *node)
{
    return (ir_cursor){ body, node->block, node->next, node->origin };
}

static inline ir_cursor ir_at_start(ir_body *body, ir_block *block)
{
    return (ir_cursor){ body, block, block->first, block->origin };
}

static inline ir_cursor ir_at_end(ir_body *body, ir_block *block)
{
    return (ir_cursor){ body, block, NULL, block->last ? block->last->origin : block->origin };
}

/* Adds a node with no guard. The caller fills in its results. */
ir_node *ir_add(const ir_cursor *at, ws_form form, unsigned dst_count, size_t src_count,
                const ir_ref *src);
/* Adds a node whose result is a new value: a predicate for SETP and for logic on predicates. */
ir_ref ir_compute(const ir_cursor *at, ws_form form, size_t src_count, const ir_ref *src);
/* With the same results too. */
ir_node *ir_clone(const ir_cursor *at, const ir_node *node);
ir_node *ir_copy(const ir_cursor *at, ir_ref to, ir_ref from);
/* One word of local memory at `base` plus `offset`. */
void ir_load_local(const ir_cursor *at, ir_ref to, ir_ref base, uint32_t offset);
ir_node *ir_store_local(const ir_cursor *at, ir_ref from, ir_ref base, uint32_t offset);

/* Gives a node another form and other sources, and keeps its results and guard. */
void ir_rewrite(ir_body *body, ir_node *node, ws_form form, size_t src_count, const ir_ref *src);
void ir_insert(ir_block *block, ir_node *before, ir_node *node);
void ir_remove(ir_node *node);

static inline ir_ref ir_guard(const ir_node *node)
{
    return node->src[node->src_count];
}

static inline void ir_set_guard(ir_node *node, ir_ref guard, bool inverted)
{
    node->src[node->src_count] = guard;
    node->guard_inverted = inverted;
}

static inline bool ir_is_guarded(const ir_node *node)
{
    return ir_guard(node) != IR_ONES || node->guard_inverted;
}

/* Its results keep their old contents in some lanes, and so it reads them too. */
static inline bool ir_merges(const ir_node *node)
{
    return ir_is_guarded(node) && !node->overwrites;
}

static inline bool ir_merges_into(const ir_body *body, const ir_node *node, ir_ref result)
{
    return ir_merges(node) && !ir_value_of(body, result)->is_sink;
}

static inline bool ir_is(const ir_node *node, ws_opcode opcode)
{
    return node && node->form.opcode == opcode;
}

/* Blocks */

/* The block is in no list yet. */
ir_block *ir_new_block(ir_body *body, const ws_instruction *origin);
void ir_add_edge(ir_body *body, ir_block *from, ir_block *to);
/* Sets each block's index and predecessors. */
void ir_connect_blocks(ir_body *body);
/* Keeps the blocks that the entry reaches, and connects them. */
void ir_drop_unreached_blocks(ir_body *body);
