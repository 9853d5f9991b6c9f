/* Reads the operands column of the instruction table. */
#include <assert.h>

#include "core/ptx/opcode.h"

static ws_type twice_as_wide(ws_type type)
{
    if (ws_type_bits(type) == 16)
        return ws_type_is_signed(type) ? WS_S32 : WS_U32;
    return ws_type_is_signed(type) ? WS_S64 : WS_U64;
}

static ws_type element_type(const ws_form *form, ws_mode matrix)
{
    if (form->opcode == WS_OP_WMMA_LOAD || form->opcode == WS_OP_WMMA_STORE || matrix == WS_MODE_D)
        return form->types[0];
    if (!form->types[2]) /* wmma.mma on f16 names only D and C */
        return matrix == WS_MODE_C ? form->types[1] : WS_F16;
    return form->types[1 + matrix - WS_MODE_A];
}

/* A matrix is spread evenly over the warp and packed into registers, with two exceptions. */
static void set_fragment(ptx_slot *slot, const ws_form *form, ws_mode matrix)
{
    ws_type element = element_type(form, matrix);
    unsigned rows = matrix == WS_MODE_B ? form->k : form->m;
    unsigned columns =
        matrix == WS_MODE_A ? form->k / (form->flags & WS_FLAG_SPARSE ? 2 : 1) : form->n;
    bool is_mma = form->opcode == WS_OP_MMA, is_factor = matrix <= WS_MODE_B;
    bool by_quad_pairs = is_mma && form->k == 4 && form->types[1] == WS_F16;
    unsigned bits = rows * columns * ws_type_bits(element) / (by_quad_pairs ? 8 : WS_WARP_SIZE);

    slot->type = element == WS_F32 || element == WS_F64 ? element : WS_B32;
    slot->parts = !is_mma && is_factor && element == WS_F16 ? 8 : bits / ws_type_bits(slot->type);
}

static void set_type(ptx_slot *slot, const ws_form *form, ptx_span word)
{
    if (ptx_span_is(word, "[map]")) {
        slot->kind = PTX_SLOT_TENSOR;
        slot->parts = form->rank;
    } else if (word.text[0] == '[') {
        slot->kind = PTX_SLOT_ADDRESS;
        slot->space = ptx_span_is(word, "[global]")   ? WS_SPACE_GLOBAL
                      : ptx_span_is(word, "[shared]") ? WS_SPACE_SHARED
                                                      : form->space;
    } else if (ptx_span_is(word, "offsets")) {
        slot->type = WS_U16;
        slot->parts = form->rank - 2U;
    } else if (ptx_span_is(word, "label")) {
        slot->kind = PTX_SLOT_LABEL;
    } else if (ptx_span_is(word, "wide")) {
        slot->type = twice_as_wide(form->types[0]);
    } else if (ptx_span_is(word, "part")) {
        set_fragment(slot, form, form->mode);
    } else if (word.text[0] >= 'A' && word.text[0] <= 'D') {
        set_fragment(slot, form, WS_MODE_A + word.text[0] - 'A');
    } else if (word.text[0] == 't') {
        slot->type = form->types[word.length == 1 ? 0 : word.text[1] - '0'];
    } else {
        slot->type = ptx_type_named(word);
    }
    assert(slot->kind != PTX_SLOT_VALUE || slot->type != WS_NONE);
}

static void add_slot(ptx_opcode *opcode, ptx_span word, bool is_result)
{
    assert(opcode->slot_count < PTX_MAX_SLOTS);
    ptx_slot *slot = &opcode->slots[opcode->slot_count++];

    slot->is_result = is_result;
    slot->optional = ptx_span_skip(&word, '?');
    slot->parts = ptx_span_skip(&word, '*') ? opcode->form.lanes : 1;
    slot->wider = ptx_span_skip(&word, '~');
    slot->constant = ptx_span_skip(&word, '#');
    slot->negatable = ptx_span_skip(&word, '!');
    slot->sink = ptx_span_skip(&word, '_') || (is_result && slot->parts > 1);
    slot->special = ptx_span_skip(&word, '%');
    slot->symbol = ptx_span_skip(&word, '&');
    slot->must_pair = memchr(word.text, '+', word.length);
    slot->may_pair = slot->must_pair || memchr(word.text, '|', word.length);
    set_type(slot, &opcode->form, ptx_span_take(&word, slot->must_pair ? '+' : '|'));
    opcode->required_count += !slot->optional;
}

void ptx_read_signature(ptx_opcode *opcode, const char *operands)
{
    ptx_span sources = ptx_span_of(operands), result = ptx_span_take(&sources, ';');

    opcode->takes_nothing = !strcmp(operands, ";");
    if (result.length)
        add_slot(opcode, result, true);
    ptx_span_skip(&sources, ' ');
    while (sources.length) {
        ptx_span word = ptx_span_take(&sources, ' ');

        if (ptx_span_is(word, "..."))
            opcode->open_ended = true;
        else
            add_slot(opcode, word, false);
    }
    if (opcode->has_policy)
        add_slot(opcode, ptx_span_of("b64"), false);
}
