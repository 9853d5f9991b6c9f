/* The statements of a function's body. */
#pragma once

#include "core/ptx/parser.h"

/* `guard` is a sink if there is none. Operands follow, and then the end. */
void ptx_begin_instruction(ptx_parser *parser, ptx_term guard, ptx_name *opcode, ws_loc loc);
void ptx_end_instruction(ptx_parser *parser);
/* For a modifier that stands apart from its opcode. */
ptx_name *ptx_extend_opcode(ptx_parser *parser, const ptx_name *opcode, const ptx_name *modifier,
                            ws_loc loc);
/* Makes the function fail, by this name, when it is launched or called. */
void ptx_add_unsupported(ptx_parser *parser, const char *name, ws_loc loc);

void ptx_define_label(ptx_parser *parser, ptx_name *name, ws_loc loc);

/* call.c. The lists of targets are the statement's terms; a prototype is the parser's formals. */
void ptx_define_branch_targets(ptx_parser *parser, ptx_name *name, ws_loc loc);
void ptx_define_call_targets(ptx_parser *parser, ptx_name *name, ws_loc loc);
void ptx_define_prototype(ptx_parser *parser, ptx_name *name, ws_loc loc);
void ptx_decode_call(ptx_parser *parser, ws_loc loc);
/* Leaves room for the labels, and gives the table that they are to come from. */
const ptx_symbol *ptx_decode_brx(ptx_parser *parser, ws_loc loc);

/* texture.c */
void ptx_decode_texture(ptx_parser *parser, ws_loc loc);

/* warpgroup.c */
void ptx_decode_wgmma(ptx_parser *parser, ws_loc loc);
