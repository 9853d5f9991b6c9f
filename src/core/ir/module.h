/* A PTX module as data: checked, with every name resolved, and otherwise as written. */
#pragma once

#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/ir/form.h"

typedef struct ws_function ws_function;
typedef struct ws_variable ws_variable;

/* A place in an initializer that holds the address of a variable or of a function. */
typedef struct {
    uint64_t at;
    uint8_t bytes, shift; /* `bytes` bytes of the address, shifted right by `shift` bits */
    const ws_variable *variable;
    const ws_function *function;
    int64_t addend;
} ws_relocation;

struct ws_variable {
    const char *name;
    ws_loc loc;
    ws_space space; /* REG only for a parameter or result of a .func */
    ws_type type;   /* of an element */
    uint64_t size;  /* 0 for an array with no size, such as dynamic shared memory */
    uint32_t align;
    uint32_t number;        /* unique and dense among all variables of the module, of any scope */
    uint32_t reg;           /* for space REG: the register that it is */
    uint32_t offset;        /* for a kernel parameter: its place in the parameter block */
    bool external;          /* declared .extern and defined nowhere */
    bool managed;           /* the host reaches it too */
    const uint8_t *initial; /* the first `initial_size` bytes; the rest is zero */
    uint64_t initial_size;
    WS_LIST(ws_relocation) relocations;
    uint64_t address; /* global and const: set by whoever loads the module, before lowering */
};

typedef enum {
    WS_OPERAND_SINK,      /* _ */
    WS_OPERAND_REGISTER,  /* index: into the function's registers */
    WS_OPERAND_IMMEDIATE, /* value: its bits, already converted to `type` */
    WS_OPERAND_SPECIAL,   /* index: a ws_special */
    WS_OPERAND_VARIABLE,  /* its address in its own space, plus value; in a call, the .param itself
                           */
    WS_OPERAND_FUNCTION,
    WS_OPERAND_LABEL, /* index: of the instruction after the label; may equal their count */
} ws_operand_kind;

typedef struct {
    uint8_t kind;
    uint8_t type;    /* how the instruction reads or writes it; a register may be wider */
    bool negated;    /* !p */
    bool is_address; /* [register+value], [variable+value] or [value] */
    uint32_t index;
    uint64_t value;
    union {
        const ws_variable *variable;
        const ws_function *function;
    };
} ws_operand;

/* Operands are in the order written, with vectors flattened, and `d|p` as two results. Addresses
 * are sources, also in stores. Cache-policy operands are dropped.
 *   mov {a, b}, c has two results, and mov c, {a, b} two sources, typed as the parts.
 *   call: results are the return list; sources are the callee, then the arguments.
 *   brx: sources are the index, then every label. */
typedef struct {
    ws_form form;
    ws_operand guard; /* a sink if there is none */
    bool no_unroll;   /* it follows .pragma "nounroll" */
    uint16_t dst_count;
    uint32_t src_count;
    ws_operand *dst, *src;
    const char *name;                  /* opcode and modifiers as written, for messages */
    uint32_t line, column;             /* in the PTX text */
    uint32_t source_file, source_line; /* from .loc; 0 without one */
} ws_instruction;

typedef struct {
    const char *name;
    ws_type type;
} ws_register;

struct ws_function {
    const char *name;
    ws_loc loc;
    uint32_t number; /* in the module's functions */
    bool is_kernel, defined, address_taken;
    WS_LIST(ws_variable *) params, results;
    uint32_t param_bytes;
    WS_LIST(ws_variable *) variables; /* declared in the body, in any scope and space */
    WS_LIST(ws_register) registers;   /* only those that are used; a vector's parts stand apart */
    WS_LIST(ws_instruction) code;
    uint32_t max_registers, min_ctas;      /* .maxnreg and .minnctapersm; 0 if absent */
    ws_dim3 max_threads, required_threads; /* .maxntid and .reqntid; zeros if absent */
    ws_dim3 required_cluster;              /* .reqnctapercluster; likewise */
    uint32_t max_cluster_ctas;             /* .maxclusterrank; likewise */
    bool needs_cluster;                    /* .explicitcluster */
};

typedef struct {
    uint32_t number;
    const char *path;
} ws_source_file;

typedef struct {
    ws_arena arena; /* holds everything here */
    const char *name, *text;
    uint32_t version, target; /* PTX 8.7 is 87; sm_90 is 90 */
    WS_LIST(ws_function *) functions;
    WS_LIST(ws_variable *) variables; /* those of module scope */
    uint32_t stack_limit; /* cudaLimitStackSize, or 0: set by whoever loads it, before lowering */
    uint32_t variable_count; /* of every scope */
    WS_LIST(ws_source_file) source_files;
} ws_module;
