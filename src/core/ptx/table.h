/* The instruction table. An instruction takes the first row that accepts all of its modifiers.
 *
 * `name` is one or more opcodes, as in `add|sub`, and the row's `opcodes` go with them in order; a
 * single one serves every name.
 *
 * `modifiers` is a list of groups. Types and layouts must come in the order of their groups.
 *     a|b    one of these             ?a|b   at most one of these
 *     a=b    written a, meaning b     a=     written a, meaning nothing more than the opcode says
 *     =b     b, though not written    *      anything else
 *     m64nNk16   the same with any multiple of 8 up to 256 for N
 * modifiers.c gives each word its meaning. One that has none makes the instruction unsupported.
 *
 * `operands` is the results, a semicolon, and the sources. Each is a type, or:
 *     t, t1, t2, t3   the first to fourth type written      wide    t at twice the size
 *     A, B, C, D      a matrix fragment                      part    the fragment that is named
 *     []              an address                             [global]  one in that space
 *     [map]           a tensor map and coordinates           offsets   those of im2col
 *     label           a label                                ...     any more are unsupported
 * with these marks in front, in this order:
 *     ?  optional              *  a vector of `lanes` parts    ~  the register may be wider
 *     #  a constant            !  may be negated               _  may be the sink
 *     %  may be a special register                             &  may be a variable's address
 * `x|pred` may be followed by a second result, and `x+pred` must be. */
#pragma once

#include "core/ir/form.h"

typedef struct {
    const char *name;
    uint8_t opcodes[6];
    const char *modifiers, *operands;
} ptx_row;

extern const ptx_row ptx_rows[];
extern const size_t ptx_row_count;
