/* The passes, a file each, in the order in which lower.c first runs them. */
#pragma once

#include "core/ir/facts.h"

/* Beside the live values: the stack pointer, and two that ptxas always leaves unused. */
enum { IR_RESERVED_REGISTERS = 3 };

/* translate.c: makes the body, with calls inlined or turned into branches. */
bool ir_translate(ir_body *body, const ws_module *module, ws_error *error);
/* layout.c: appends the blocks that `entry` reaches. Their indices, which are below `count`, give
 * the order to keep where there is a choice. */
void ir_lay_out(ir_body *body, ir_block *entry, uint32_t count);
/* liveness.c: each list is in ascending order. */
void ir_find_liveness(ir_body *body);
/* unwritten.c: zeroes what may be read before it is written. */
void ir_zero_unwritten(ir_body *body);
/* webs.c: names unrelated uses of a value apart. */
void ir_name_webs(ir_body *body);
/* flow.c: decides constant branches, bypasses empty blocks and joins neighbours. */
void ir_tidy_flow(ir_body *body);
/* Swaps the two ways out of a block that ends in BRA. */
void ir_invert_branch(ir_block *block);
/* simplify.c: propagates constants and copies, folds, and shares common subexpressions. */
void ir_simplify(ir_body *body);
/* dead.c: removes unused results, and the high words of 64-bit arithmetic. */
void ir_remove_dead_code(ir_body *body);
/* coalesce.c: removes copies by giving both sides one name. */
void ir_coalesce(ir_body *body);
/* unroll.c: unrolls short counted loops that load from memory. */
void ir_unroll(ir_body *body);
/* combine.c: makes one operation of two, such as a mad of a mul and an add. */
void ir_combine(ir_body *body);
/* addresses.c: gives generic accesses their space, and moves constants into offsets. */
void ir_simplify_addresses(ir_body *body);
/* vectorize.c: merges neighbouring accesses to shared memory. */
void ir_vectorize(ir_body *body);
/* join.c: finds what the machine does as a part of another operation. */
void ir_join(ir_body *body);
/* predicate.c: turns short branches into guards. */
void ir_predicate(ir_body *body);
/* uniform.c: marks the values that a card keeps in its uniform registers. */
void ir_mark_uniform_registers(ir_body *body);
/* By value: nonzero if the lanes of a warp agree on it. */
const ir_fact *ir_find_uniform(ir_body *body);
/* schedule.c: reorders each block to hide latency, within a bound on pressure. */
void ir_schedule(ir_body *body);
/* overhead.c: counts the instructions that only the machine needs. */
void ir_add_overhead(ir_body *body);
/* spill.c: brings the pressure down to the limit, and notes it. */
void ir_spill(ir_body *body);
/* allocate.c */
void ir_allocate(ir_body *body);
/* emit.c */
void ir_emit(ir_body *body, ws_program *program);
