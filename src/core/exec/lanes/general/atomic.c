/* The arithmetic of atom and red. Whoever owns the memory calls it, one lane at a time. */
#include "core/exec/lanes/general/general.h"

enum { MAX_WORDS = 8 }; /* .v8.f16, or the two operands of cas.b128 */

static uint64_t update_integer(const ws_form *form, uint64_t old, uint64_t operand)
{
    ws_type type = form->types[0];

    switch (form->combine) {
    case WS_COMBINE_AND:
        return old & operand;
    case WS_COMBINE_OR:
        return old | operand;
    case WS_COMBINE_XOR:
        return old ^ operand;
    case WS_COMBINE_INC:
        return old >= operand ? 0 : old + 1;
    case WS_COMBINE_DEC:
        return old == 0 || old > operand ? operand : old - 1;
    case WS_COMBINE_MIN:
    case WS_COMBINE_MAX: {
        bool is_less = ws_integer_value(type, ws_extend(type, old)) <
                       ws_integer_value(type, ws_extend(type, operand));

        return is_less == (form->combine == WS_COMBINE_MIN) ? old : operand;
    }
    default:
        return old + operand;
    }
}

/* L2's adder flushes f32 denormals. Shared memory has none, so the SM adds and keeps them. */
static uint32_t add_f32(const ws_form *form, ws_space space, uint32_t old, uint32_t operand)
{
    float least = space == WS_SPACE_SHARED || form->flags & WS_FLAG_NOFTZ ? 0 : FLT_MIN;
    float sum = ws_flush_below(ws_as_f32(old), least) + ws_flush_below(ws_as_f32(operand), least);

    return ws_f32_result(ws_flush_below(sum, least));
}

static uint64_t update_float(const ws_form *form, ws_space space, uint64_t old, uint64_t operand)
{
    if (form->types[0] == WS_F32)
        return add_f32(form, space, (uint32_t)old, (uint32_t)operand);
    if (form->types[0] == WS_F64) {
        double a = ws_as_f64(old), b = ws_as_f64(operand);

        /* L2's adder passes a signalling NaN on as it is. */
        if (space != WS_SPACE_SHARED && (isnan(a) || isnan(b)))
            return isnan(b) ? operand : old;
        return ws_f64_result(a + b, b, a, 0);
    }

    ws_form arithmetic = { .opcode = form->combine == WS_COMBINE_MIN   ? WS_OP_MIN
                                     : form->combine == WS_COMBINE_MAX ? WS_OP_MAX
                                                                       : WS_OP_ADD,
                           .types = { form->types[0] } };

    return ws_general_result(&arithmetic, &(ws_lane){ .a = old, .b = operand });
}

/* The host is little-endian like the card, so a value's bytes lead its slots. */
static void update_element(const ws_form *form, ws_space space, void *memory,
                           const uint32_t *operands)
{
    ws_type type = form->types[0];
    size_t bytes = ws_type_bits(type) / 8;

    if (form->combine == WS_COMBINE_EXCH) {
        memcpy(memory, operands, bytes);
    } else if (form->combine == WS_COMBINE_CAS) {
        if (!memcmp(memory, operands, bytes))
            memcpy(memory, operands + ws_type_words(type), bytes);
    } else {
        uint64_t value = 0, operand = 0;

        memcpy(&value, memory, bytes);
        memcpy(&operand, operands, bytes);
        value = ws_type_is_float(type) ? update_float(form, space, value, operand)
                                       : update_integer(form, value, operand);
        memcpy(memory, &value, bytes);
    }
}

static __attribute__((noinline)) void update_any(const ws_form *form, ws_space space,
                                                 uint8_t *memory, const uint32_t *operands,
                                                 uint32_t *old)
{
    size_t bytes = ws_type_bits(form->types[0]) / 8, words = ws_type_words(form->types[0]);
    uint32_t before[MAX_WORDS] = { 0 };

    for (size_t i = 0; i < form->lanes; i++) {
        memcpy(&before[i * words], memory + i * bytes, bytes);
        update_element(form, space, memory + i * bytes, &operands[i * words]);
    }
    if (form->opcode == WS_OP_ATOM)
        memcpy(old, before, form->lanes * words * sizeof *old);
}

void ws_atomic_update(const ws_form *form, ws_space space, void *memory, const uint32_t *operands,
                      uint32_t *old)
{
    ws_type type = form->types[0];
    uint32_t before, after;

    if (form->lanes > 1 || !((WS_INT_32 | WS_TYPE(F32)) >> type & 1)) {
        update_any(form, space, memory, operands, old);
        return;
    }
    memcpy(&before, memory, sizeof before);
    if (form->combine == WS_COMBINE_ADD)
        after = type == WS_F32 ? add_f32(form, space, before, operands[0]) : before + operands[0];
    else if (form->combine == WS_COMBINE_CAS)
        after = before == operands[0] ? operands[1] : before;
    else if (form->combine == WS_COMBINE_EXCH)
        after = operands[0];
    else
        after = (uint32_t)update_integer(form, before, operands[0]);
    memcpy(memory, &after, sizeof after);
    if (form->opcode == WS_OP_ATOM)
        *old = before;
}
