/* What a kernel reaches: its functions, which of them are inlined, and its shared memory. */
#pragma once

#include "core/ir/body.h"

typedef struct {
    bool visited, visiting;
    bool out_of_line;       /* direct calls to it are not inlined */
    bool called_indirectly; /* it may be, and so needs a body of its own too */
    uint64_t size;          /* instructions, with those that are inlined into it */
} ir_function_facts;

typedef struct {
    bool reached;
    bool of_kernel;  /* one of its parameters */
    bool in_memory;  /* a .param of a call that cannot live in registers */
    uint32_t offset; /* in shared memory */
} ir_variable_facts;

typedef struct {
    const ws_module *module;
    ir_function_facts *functions;       /* by number */
    ir_variable_facts *variables;       /* by number */
    WS_LIST(const ws_function *) order; /* callees first, and the kernel last */
    bool needs_stack;
    bool maps; /* it has a mapa, so an address may be another CTA's */
} ir_survey;

/* Fails, by name, on anything reached that cannot run. Sets the body's shared sizes, and
 * its local size to that of the stack. */
bool ir_survey_kernel(ir_body *body, const ws_module *module, ir_survey *survey, ws_error *error);

/* Whether an indirect call may go to `function`: it has the call's numbers of operands. */
bool ir_may_call(const ws_instruction *call, const ws_function *function);

/* The operation that stands for a function which the driver defines, or WS_OP_UNSUPPORTED. */
ws_opcode ir_system_call(const ws_instruction *call);

/* Whether an ld or st names a place inside its variable that is aligned for each element. */
bool ir_access_is_direct(const ws_instruction *access);

/* Whether a shared variable has its size from the launch. */
bool ir_is_dynamic(const ws_variable *variable);

/* Takes room for a variable at the end of `*bytes`, and gives its offset. The size saturates. */
uint32_t ir_place(uint32_t *bytes, uint64_t size, uint32_t align);
