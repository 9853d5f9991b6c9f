/* An opcode with its modifiers, checked against the table: once for each distinct spelling. */
#pragma once

#include "core/ptx/modifiers.h"
#include "core/ptx/parser.h"

enum { PTX_MAX_SLOTS = 8 };

typedef enum { PTX_SLOT_VALUE, PTX_SLOT_ADDRESS, PTX_SLOT_TENSOR, PTX_SLOT_LABEL } ptx_slot_kind;

/* What may stand as one operand. table.h explains the marks. */
typedef struct {
    ptx_slot_kind kind;
    ws_type type;
    ws_space space; /* of an address */
    unsigned parts;
    bool is_result, optional, wider, constant, negatable, sink, special, symbol;
    bool may_pair, must_pair;
    bool in_vector; /* where ptxas lets an integer register hold a float */
} ptx_slot;

typedef struct ptx_opcode {
    ws_form form;
    ptx_slot slots[PTX_MAX_SLOTS];
    unsigned slot_count, required_count;
    bool takes_nothing;
    bool has_policy; /* the last slot is a cache policy */
    bool open_ended; /* further operands are valid, but not built */
} ptx_opcode;

const ptx_opcode *ptx_decode_opcode(ptx_parser *parser, ptx_name *name, ws_loc loc);

/* Fills in the slots from a row's operands, once the form and `has_policy` are known. */
void ptx_read_signature(ptx_opcode *opcode, const char *operands);
