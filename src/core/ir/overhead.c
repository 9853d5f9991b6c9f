/* Machine code has instructions that no operation needs here: it loads parameters from constant
 * memory, sets up pointers, and marks where lanes rejoin. They take issue slots, so each is counted
 * with an operation nearby. The numbers are those of ptxas's code for sm_90. */
#include "core/ir/dominators.h"
#include "core/ir/facts.h"
#include "core/ir/passes.h"
#include "core/ir/traits.h"

enum {
    STACK_SETUP = 1,
    GLOBAL_SETUP = 1, /* the descriptor that global accesses name */
    SHARED_SETUP = 3, /* the address of the CTA's shared memory */
    REJOIN = 2,       /* one where lanes may split, and one where they meet */
    POINTER_COPY = 2, /* a pointer that a loop advances is copied into an aligned pair */
    AGGREGATE = 5,    /* finding a leader and summing for it */
    HAND_OUT = 4,     /* each lane's result, from the leader's */
    SWAP_LOOP = 3,
    FRAGMENT_LOAD = 2,
    FRAGMENT_STORE = 6,
    DESCRIPTORS = 1,   /* of a wgmma, into neighbouring uniform registers */
    BULK_OPERANDS = 6, /* likewise */
    SIZE_TEST = 1,     /* whether a cp.async reads or fills with zeros */
    RECIPROCAL = 6,    /* for div.full: scaling both operands, if the divisor is huge or tiny */
    LEAST_ZEROS = 4,   /* in a row, for them to be set in pairs */
};

typedef struct {
    ir_body *body;
    const ir_span *dominators;
    const ir_fact *uniform;       /* by value */
    const ir_block **loaded_in;   /* by value: where a constant was last loaded */
    const ir_block **inverted_in; /* by value: where it was last a divisor */
    const ir_block *global_set_up_in, *shared_set_up_in, *awaited_in;
    ir_node *outside_loops; /* the latest node that is */
} counter;

static void charge(ir_node *node, unsigned instructions)
{
    while (node->joins_next)
        node = node->next;
    node->overhead += instructions;
}

static void hold_up(ir_node *node, unsigned cycles)
{
    while (node->joins_next)
        node = node->next;
    node->lead_in += cycles;
}

/* What is set up once serves all that it dominates, and is moved out of loops. Gives false if
 * it has been. */
static bool set_up(counter *c, const ir_block **where, ir_node *node, unsigned instructions)
{
    if (*where && ir_dominates(c->dominators, *where, node->block))
        return false;
    *where = node->block;
    charge(c->outside_loops ? c->outside_loops : node, instructions);
    return true;
}

/* A block loads its pointers together. In the first, the special registers take as long. */
static void await_pointers(counter *c, ir_node *node)
{
    if (node->block != c->body->entry && node->block != c->awaited_in && !node->block->loop_depth)
        hold_up(node, c->body->gpu->constant_latency);
    c->awaited_in = node->block;
}

/* One instruction loads both words of a 64-bit parameter. */
static void load_constants(counter *c, ir_node *node)
{
    ws_constant previous = { 0 };

    for (unsigned i = 0; i < node->src_count; i++) {
        ws_constant constant = ir_value_of(c->body, node->src[i])->constant;
        bool high_word = constant.kind == WS_CONSTANT_PARAM && previous.kind == WS_CONSTANT_PARAM &&
                         constant.value == previous.value + 4 && constant.value % 8;

        if (constant.kind != WS_CONSTANT_IMMEDIATE && !ir_is(node, WS_OP_MOV) &&
            set_up(c, &c->loaded_in[node->src[i]], node, !high_word) && high_word)
            await_pointers(c, node);
        previous = constant;
    }
}

/* An instruction has room for one immediate of 32 bits, which for a double is its upper half. */
static void load_immediates(const counter *c, ir_node *node)
{
    ir_cost cost = ir_cost_of(node);
    unsigned held = 0;

    for (unsigned i = 0; cost.class == WS_COST_F64 && i + 1 < node->src_count; i += 2)
        if (ir_is_immediate(c->body, node->src[i]) && ir_is_immediate(c->body, node->src[i + 1]) &&
            ir_wide_bits(c->body, &node->src[i]) && (node->src[i] != IR_ZERO || held++))
            charge(node, 2);
    for (unsigned i = 0; cost.class == WS_COST_F32 && i < node->src_count; i++)
        if (ir_is_immediate(c->body, node->src[i]) && node->src[i] != IR_ZERO && held++)
            charge(node, 1);
}

static void count_atomic(const counter *c, ir_node *node)
{
    const ws_form *form = &node->form;
    bool is_float = ws_type_is_float(form->types[0]), is_wide = ws_type_bits(form->types[0]) == 64;
    bool is_exchange = form->combine == WS_COMBINE_CAS || form->combine == WS_COMBINE_EXCH;
    bool wraps = form->combine == WS_COMBINE_INC || form->combine == WS_COMBINE_DEC;

    node->aggregated = !is_float && !is_exchange && !wraps && c->uniform[node->src[0]] &&
                       c->uniform[node->src[1]] &&
                       (form->combine == WS_COMBINE_ADD || !node->dst_count) &&
                       (!is_wide || c->uniform[node->src[2]]);
    node->swaps = ir_is_loop_of_swaps(c->body->gpu, node);
    if (node->aggregated) {
        charge(node, AGGREGATE + (node->dst_count ? HAND_OUT : 0));
        hold_up(node, c->body->gpu->costs[WS_COST_SPECIAL_REGISTER].latency);
    }
    if (node->swaps && form->space == WS_SPACE_SHARED)
        charge(node, SWAP_LOOP);
}

/* Divisions by one value share its reciprocal. */
static void count_division(counter *c, ir_node *node)
{
    node->shares_reciprocal = c->inverted_in[node->src[1]] == node->block;
    c->inverted_in[node->src[1]] = node->block;
    if (!node->shares_reciprocal)
        charge(node, RECIPROCAL);
}

static void count_asynchronous(const counter *c, ir_node *node)
{
    if (ir_is(node, WS_OP_WGMMA))
        charge(node, DESCRIPTORS);
    if (ir_is(node, WS_OP_BULK_COPY))
        charge(node, BULK_OPERANDS);
    if (ir_is(node, WS_OP_CP_ASYNC) && !ir_is_constant(c->body, node->src[node->src_count - 1]))
        charge(node, SIZE_TEST);
}

static void count_node(counter *c, ir_node *node)
{
    if (!node->block->loop_depth)
        c->outside_loops = node;
    load_constants(c, node);
    load_immediates(c, node);
    if (node->address_count && node->form.space <= WS_SPACE_GLOBAL)
        set_up(c, &c->global_set_up_in, node, GLOBAL_SETUP);
    if (node->address_count && ir_space_of(node, 0) == WS_SPACE_SHARED)
        set_up(c, &c->shared_set_up_in, node, SHARED_SETUP);
    if (ir_is(node, WS_OP_WMMA_LOAD) || ir_is(node, WS_OP_WMMA_STORE))
        charge(node, ir_is(node, WS_OP_WMMA_LOAD) ? FRAGMENT_LOAD : FRAGMENT_STORE);
    if (ir_is_integer(node, WS_OP_ADD, 64) && node->dst[0] == node->src[0] &&
        node->block->loop_depth && !node->block->unrolled)
        charge(node, POINTER_COPY);
    if (ir_is(node, WS_OP_ATOM) || ir_is(node, WS_OP_RED))
        count_atomic(c, node);
    if (ir_is(node, WS_OP_DIV) && node->form.rounding == WS_ROUND_FULL)
        count_division(c, node);
    IR_EACH_RESULT (ref, node)
        c->inverted_in[*ref] = NULL;
    count_asynchronous(c, node);
    /* Only zero can be stored without a register. */
    if (node->form.opcode >= WS_OP_ST && node->form.opcode <= WS_OP_RED &&
        ir_is_immediate(c->body, node->src[2]) && node->src[2] != IR_ZERO &&
        !(node->block->loop_depth && node->form.space == WS_SPACE_SHARED))
        charge(node, 1);
}

/* Lanes that a branch may split meet again at the later of its two successors, or after it. */
static void count_rejoins(ir_body *body, const ir_fact *uniform)
{
    bool *rejoins = IR_SCRATCH(body, bool, body->blocks.count);

    IR_EACH (each, body->blocks) {
        ir_block *block = *each, **successors = block->successors.items;

        if (rejoins[block->index] && block->first && !ir_is(block->first, WS_OP_EXIT)) {
            charge(block->first, REJOIN);
            hold_up(block->first, body->gpu->sm_rejoin_latency);
        }
        if (ir_is(block->last, WS_OP_BRA) && !uniform[ir_guard(block->last)])
            rejoins[ws_max(successors[0]->index, successors[1]->index)] = true;
    }
}

static bool sets_zero(const ir_node *node)
{
    return ir_is(node, WS_OP_MOV) && node->form.types[0] != WS_PRED && node->src[0] == IR_ZERO &&
           !ir_is_guarded(node);
}

/* One instruction clears two neighbouring registers, as those of vectors and matrices are. */
static void pair_zeros(ir_block *block)
{
    for (ir_node *node = block->first; node; node = node->next) {
        unsigned count = 0;

        for (const ir_node *next = node; sets_zero(next); next = next->next)
            count++;
        for (unsigned i = 0; count >= LEAST_ZEROS && i + 1 < count; i++, node = node->next)
            node->joins_next = i % 2 == 0;
    }
}

void ir_add_overhead(ir_body *body)
{
    counter c = { .body = body,
                  .uniform = ir_find_uniform(body),
                  .dominators = ir_find_dominators(body),
                  .loaded_in = IR_SCRATCH(body, const ir_block *, body->values.count),
                  .inverted_in = IR_SCRATCH(body, const ir_block *, body->values.count) };

    IR_EACH (block, body->blocks)
        pair_zeros(*block);
    if (body->entry->first)
        charge(body->entry->first, STACK_SETUP);
    IR_EACH_NODE_OF_BODY (node, body)
        count_node(&c, node);
    count_rejoins(body, c.uniform);
}
