/* The operands of wgmma.mma_async, put in the order that form.h gives. */
#include "core/ptx/instruction.h"
#include "core/ptx/operand.h"

enum { WARPGROUP_THREADS = 128 };

static uint32_t constant_of(ptx_parser *parser, const ptx_operand *operand, int32_t first,
                            int32_t second)
{
    static const ptx_slot number = { .type = WS_S32, .constant = true };
    int32_t value = (int32_t)ptx_decode_term(parser, ptx_only_term(parser, operand), &number).value;

    if (value != first && value != second)
        PTX_FAIL(parser, operand->loc, _("'%s' takes %d or %d here"), parser->instruction.name,
                 first, second);
    return value == second;
}

/* The signs of A and B, and then the transposition of each that is in shared memory. */
static void read_options(ptx_parser *parser, const ptx_operand *next, bool a_is_shared)
{
    ws_form *form = &parser->instruction.form;

    if (constant_of(parser, next, 1, -1) != constant_of(parser, next + 1, 1, -1))
        form->flags |= WS_FLAG_NEGATED;
    next += 2;
    for (unsigned factor = !a_is_shared; ws_type_bits(form->types[1]) == 16 && factor < 2; factor++)
        form->layouts[factor] = constant_of(parser, next++, 0, 1) ? WS_LAYOUT_COL : WS_LAYOUT_ROW;
}

void ptx_decode_wgmma(ptx_parser *parser, ws_loc loc)
{
    const ws_form *form = &parser->instruction.form;
    const ptx_operand *operands = parser->operands.items;
    const ptx_slot descriptor = { .type = WS_B64, .parts = 1 };
    bool is_sparse = form->flags & WS_FLAG_SPARSE, is_float = ws_type_is_float(form->types[0]);
    bool a_is_shared = parser->operands.count < 2 || ptx_part_count(parser, &operands[1]) == 1;
    unsigned keeps = is_sparse ? 5 : 3;
    unsigned count =
        keeps + 1 + 2 * is_float + (ws_type_bits(form->types[1]) == 16 ? 1 + a_is_shared : 0);
    ptx_slot sums = { .type = form->types[0] == WS_F32 ? WS_F32 : WS_B32,
                      .parts =
                          form->m * form->n * ws_type_bits(form->types[0]) / 32 / WARPGROUP_THREADS,
                      .is_result = true };

    if (parser->operands.count != count)
        PTX_FAIL(parser, loc,
                 PLURAL_("'%s' takes %u operand, not %u", "'%s' takes %u operands, not %u", count),
                 parser->instruction.name, count, parser->operands.count);
    ptx_decode_operand(parser, &operands[0], &sums);
    ptx_decode_operand(parser, &operands[keeps],
                       &(ptx_slot){ .type = WS_PRED, .parts = 1, .negatable = true });
    ptx_decode_operand(parser, &operands[2], &descriptor);
    if (is_sparse) {
        ptx_decode_operand(parser, &operands[3], &(ptx_slot){ .type = WS_B32, .parts = 1 });
        if (constant_of(parser, &operands[4], 0, 1) && ws_type_bits(form->types[1]) == 8)
            PTX_FAIL(parser, operands[4].loc, _("the sparsity selector of '%s' must be below %u"),
                     parser->instruction.name, 1U);
        ptx_decode_operand(parser, &operands[4], &(ptx_slot){ .type = WS_U32, .parts = 1 });
    }
    ptx_decode_operand(parser, &operands[1],
                       a_is_shared ? &descriptor
                                   : &(ptx_slot){ .type = WS_B32, .parts = WS_WGMMA_A_SLOTS });
    sums.is_result = false;
    ptx_decode_operand(parser, &operands[0], &sums);
    if (is_float)
        read_options(parser, &operands[keeps + 1], a_is_shared);
}
