/* A lowered kernel: what the warps execute, and all that the timing model sees.
 *
 * A register is a row of 32 lanes of 32 bits; a predicate is one word, a bit for each lane.
 * Operands keep their PTX order. Each takes a slot for every 32 bits, low word first, and the words
 * of one value need not be neighbours. A narrower value leaves its upper bits undefined, but ld and
 * cvt extend an integer result to 32 bits by its type. An address takes two slots (the high one is
 * not read in the shared, local and parameter spaces) and an entry of `offsets`.
 * The carry flag is a predicate: the last result of a .cc form, the last source of addc, subc,
 * madc. PRINT, ASSERT_FAIL, MALLOC and FREE take their functions' arguments, in two slots each.
 * So does RUNTIME_CALL, with more pairs of slots for a structure. Its results are two words for the
 * function's, and then those that the function stores.
 * MAPA takes an address's low word, a rank and the CTA's own.
 * A result may share its slot with a source, so an operation reads before it writes.
 *
 * Lowering leaves no CALL, RET, CVTA, ISSPACEP, GETCTARANK, CREATEPOLICY or stack operation, and
 * MOV copies one word or one predicate. A split warp runs its lanes of lowest pc first, and lanes
 * rejoin where their pcs meet. So blocks stand in topological order, with each loop in one piece
 * and a callee before its callers, and the last operation never falls through. */
#pragma once

#include "core/base/gpu.h"
#include "core/ir/module.h"

/* A word offset into the warp's registers or, with WS_SLOT_CONSTANT, the launch's constants. */
typedef uint32_t ws_slot;
#define WS_SLOT_CONSTANT (UINT32_C(1) << 31)

/* The first two rows of constants. As predicates they are false and true. */
#define WS_SLOT_ZEROS (WS_SLOT_CONSTANT | 0)
#define WS_SLOT_ONES (WS_SLOT_CONSTANT | WS_WARP_SIZE)

typedef enum {
    WS_CONSTANT_IMMEDIATE, /* value: the bits */
    WS_CONSTANT_PARAM,     /* value: the offset of a word in the parameter block */
    WS_CONSTANT_SPECIAL,   /* value: a ws_special from WS_SPECIAL_NTID_X on */
} ws_constant_kind;

typedef struct {
    ws_constant_kind kind;
    uint32_t value;
} ws_constant;

/* The part of shared or local memory that an access must stay in. An `end` of 0 is all of it. */
typedef struct {
    uint32_t first, end;
} ws_bounds;

typedef struct {
    const char *name;
    uint32_t offset, size; /* dynamic shared memory has a size of 0 */
} ws_shared_variable;

typedef struct {
    const ws_slot *dst, *src;
    ws_slot guard;                /* WS_SLOT_ONES if there is none */
    uint32_t guard_invert;        /* 0, or all ones for @!p */
    uint8_t dst_count, src_count; /* slots */
    uint8_t cost;                 /* a ws_cost_class */
    uint8_t repeat;               /* times that the cost is paid, at least 1 */
    /* Machine instructions that go with this one and only take issue slots, such as the loads of
     * parameters. 0 where `joins_next` is set. */
    uint8_t overhead;
    uint8_t lead_in; /* cycles for which those hold it up */
    bool aggregated; /* an atomic whose lanes share an address, and are combined into one first */
    bool swaps;      /* an atomic that in shared memory is a loop of compare-and-swap */
    /* The machine does this as a part of the next operation, like a negated operand or the shift of
     * a shift-and-add: it takes no time. Only plain arithmetic is joined, never across a label. */
    bool joins_next;
    bool may_spin;   /* a backward branch of a loop that may be waiting for another thread */
    uint8_t special; /* READ_SPECIAL: which; it has one result slot, or two for 64 bits */
    uint8_t negated; /* bit i: source slot i is a negated predicate */
    /* The PTX instructions that this stands for: always, and only if the guard passes a lane. The
     * second is negative where a branch skips some of the first. */
    uint16_t ptx_count;
    int16_t ptx_count_guarded;
    uint32_t target; /* BRA: a pc. BRX: the count of `targets`, which source 0 indexes */
    ws_form form;
    int64_t offsets[2];
    ws_bounds bounds; /* of the variable that its first address was made from */
    const uint32_t *targets;
    const ws_instruction *origin; /* for messages and source lines; never null */
} ws_op;

static inline bool ws_op_is_guarded(const ws_op *op)
{
    return op->guard != WS_SLOT_ONES || op->guard_invert;
}

/* What became of one word that a PTX instruction writes to a register. */
typedef struct ws_assignment {
    const struct ws_assignment *next;
    const ws_function *function;
    const ws_instruction *by;
    uint32_t reg;
    uint8_t word;
    bool is_held; /* some operation's result has it as a name */
    /* Its own operation is gone. Unless it is lost too, it is a constant or another's result. */
    bool removed, lost;
    bool lost_in_a_round; /* only of an unrolled loop */
    bool is_constant;
    ws_constant constant;
} ws_assignment;

typedef struct ws_result_name {
    const struct ws_result_name *next;
    ws_assignment *assignment;
    uint8_t result; /* which of the operation's */
} ws_result_name;

/* What only a debugger needs of an operation; see locate.h. */
typedef struct {
    const ws_result_name *names;
    bool unrolled; /* it is in a block that holds several rounds of a loop */
} ws_op_notes;

typedef struct {
    ws_arena arena;
    const ws_module *module;
    const ws_function *kernel;
    ws_op *ops; /* indexed by pc */
    uint32_t op_count, entry;
    ws_constant *constants; /* a row each */
    uint32_t constant_count;
    uint32_t predicate_rows; /* the first rows of a warp hold its predicates, 32 to a row */
    uint32_t rows;           /* all rows of a warp */
    uint32_t registers;      /* the allocator's estimate of what the machine needs for a thread */
    uint32_t local_bytes;    /* for a thread: variables, spills and stack */
    uint32_t spill_bytes, stack_bytes;
    uint32_t static_shared_bytes;
    uint32_t dynamic_shared_offset; /* at or after the static bytes */
    const ws_shared_variable *shared_variables;
    uint32_t shared_variable_count;

    ws_op_notes *notes; /* indexed by pc */
    const ws_assignment *assignments;
    const uint32_t *instances; /* by function number: the copies of its code */
} ws_program;

/* `gpu` gives the latencies to schedule for and the register limit. Null on failure. */
ws_program *ws_lower(const ws_module *module, const ws_function *kernel, const ws_gpu *gpu,
                     ws_error *error);
void ws_program_free(ws_program *program);
