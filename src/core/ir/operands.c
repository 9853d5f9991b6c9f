/* Operands as words, and the places of variables. */
#include "core/ir/traits.h"
#include "core/ir/translate.h"

static ws_type register_type(const ir_translator *t, const ws_operand *operand)
{
    return t->instance->function->registers.items[operand->index].type;
}

static void set_words(ir_translator *t, uint64_t bits, ir_ref *words)
{
    words[0] = ir_immediate(t->body, (uint32_t)bits);
    words[1] = ir_immediate(t->body, (uint32_t)(bits >> 32));
}

bool ir_is_kernel_param(const ir_translator *t, const ws_variable *variable)
{
    return t->survey.variables[variable->number].of_kernel;
}

static uint32_t frame_offset(ir_translator *t, const ws_variable *variable)
{
    ir_storage *storage = &t->storage[variable->number];
    ir_routine *routine = t->routine;

    if (storage->owner != routine) {
        uint32_t align = (uint32_t)ws_max(variable->align, 4);

        storage->owner = routine;
        storage->offset = ir_place(&routine->frame_bytes, ws_round_up(variable->size, 4), align);
        routine->frame_align = (uint32_t)ws_max(routine->frame_align, align);
    }
    return storage->offset;
}

/* Sets the address of a variable plus `addend`, and gives the space that it is in. */
static ws_space variable_address(ir_translator *t, const ws_variable *variable, uint64_t addend,
                                 ir_ref *words)
{
    if (variable->space == WS_SPACE_SHARED) {
        set_words(t, t->survey.variables[variable->number].offset + addend, words);
    } else if (ir_is_kernel_param(t, variable)) {
        set_words(t, variable->offset + addend, words);
    } else if (ir_space_is_narrow(variable->space)) {
        set_words(t, frame_offset(t, variable) + addend, words);
        if (t->routine->frame != IR_ZERO) {
            words[0] =
                ir_compute(&t->at, IR_FORM(ADD, WS_U32), IR_SOURCES(t->routine->frame, words[0]));
            words[1] = IR_ZERO;
        }
        return WS_SPACE_LOCAL;
    } else {
        set_words(t, variable->address + addend, words);
    }
    return variable->space;
}

static void read_special(ir_translator *t, ws_special special, ir_ref *words)
{
    if (special >= WS_SPECIAL_NTID_X) {
        words[0] = ir_constant(t->body, WS_CONSTANT_SPECIAL, special);
        /* The passes take a constant predicate for one whose value they know. */
        if (special == WS_SPECIAL_IS_EXPLICIT_CLUSTER)
            words[0] = ir_compute(&t->at, IR_FORM(SETP, WS_U32, .compare = WS_CMP_NE),
                                  IR_SOURCES(words[0], IR_ZERO));
        return;
    }

    unsigned count = special == WS_SPECIAL_CLOCK64 || special == WS_SPECIAL_GLOBALTIMER ? 2 : 1;
    ir_node *node =
        ir_add(&t->at, IR_FORM(READ_SPECIAL, count == 2 ? WS_U64 : WS_U32), count, 0, NULL);

    node->special = (uint8_t)special;
    for (unsigned i = 0; i < count; i++)
        words[i] = node->dst[i] = ir_new_values(t->body, IR_REGISTER, 1);
}

unsigned ir_read_operand(ir_translator *t, const ws_operand *operand, ir_ref *words)
{
    for (unsigned i = 0; i < IR_MAX_WORDS; i++)
        words[i] = IR_ZERO;
    switch (operand->kind) {
    case WS_OPERAND_REGISTER:
        for (unsigned i = 0; i < ws_type_words(register_type(t, operand)); i++)
            words[i] = t->instance->registers[operand->index] + i;
        break;
    case WS_OPERAND_IMMEDIATE:
        set_words(t, operand->type == WS_PRED && operand->value ? UINT32_MAX : operand->value,
                  words);
        break;
    case WS_OPERAND_SPECIAL:
        read_special(t, operand->index, words);
        break;
    case WS_OPERAND_VARIABLE:
        variable_address(t, operand->variable, operand->value, words);
        break;
    case WS_OPERAND_FUNCTION:
        set_words(t, WS_FUNCTION_BASE + operand->function->number, words);
        break;
    default:
        break;
    }
    return ws_type_words(operand->type);
}

int64_t ir_read_address(ir_translator *t, const ws_operand *operand, ws_space space, ir_ref *words)
{
    ir_ref base[IR_MAX_WORDS] = { IR_ZERO };
    int64_t offset = (int64_t)operand->value;

    if (operand->kind == WS_OPERAND_VARIABLE) {
        ws_space own = variable_address(t, operand->variable, 0, base);

        if (space == WS_SPACE_GENERIC && ir_space_is_narrow(own))
            base[1] = ir_immediate(t->body, ir_window_of(own));
    } else if (operand->kind == WS_OPERAND_REGISTER) {
        ir_read_operand(t, operand, base);
        if (space == WS_SPACE_CONST && ws_type_bits(register_type(t, operand)) < 64)
            base[1] = ir_immediate(t->body, WS_CONST_BASE >> 32);
    }
    words[0] = base[0];
    words[1] = ir_space_is_narrow(space) ? IR_ZERO : base[1];
    return offset;
}

ws_bounds ir_bounds_of(ir_translator *t, const ws_operand *operand)
{
    const ws_form *form = &t->at.origin->form;
    ir_provenance made_from = { 0 };

    if (operand->kind == WS_OPERAND_VARIABLE)
        made_from.variable = operand->variable;
    else if (operand->kind == WS_OPERAND_REGISTER)
        made_from = t->instance->provenance[operand->index];

    const ws_variable *variable = made_from.variable;
    uint64_t first;

    if (!variable || (form->space != WS_SPACE_GENERIC && form->space != variable->space))
        return (ws_bounds){ 0 };
    if (variable->space == WS_SPACE_SHARED)
        first = t->survey.variables[variable->number].offset;
    else if (variable->space == WS_SPACE_LOCAL && t->routine->frame == IR_ZERO)
        first = frame_offset(t, variable);
    else
        return (ws_bounds){ 0 };

    uint64_t size = ir_is_dynamic(variable) ? UINT32_MAX : variable->size;
    uint32_t bytes = ws_type_bits(form->types[0]) / 8 * form->lanes;

    if (made_from.end) {
        first += made_from.first;
        size = made_from.end - made_from.first;
    }
    /* A compiler may widen an aligned load, and drop what lay past the end. */
    if (form->opcode == WS_OP_LD && bytes && bytes <= variable->align)
        size = ws_round_up(size, bytes);
    return (ws_bounds){ (uint32_t)first, (uint32_t)ws_min(first + size, UINT32_MAX) };
}

void ir_apply_guard(ir_translator *t, ir_node *node)
{
    const ws_operand *guard = &t->at.origin->guard;
    ir_ref words[IR_MAX_WORDS];

    if (guard->kind == WS_OPERAND_SINK)
        return;
    ir_read_operand(t, guard, words);
    ir_set_guard(node, words[0], guard->negated);
}

void ir_write_operand(ir_translator *t, const ws_operand *operand, const ir_ref *words)
{
    if (operand->kind != WS_OPERAND_REGISTER)
        return;

    unsigned count = ws_type_words(operand->type), room = ws_type_words(register_type(t, operand));
    ir_ref first = t->instance->registers[operand->index], extension = IR_ZERO;

    if (room > count && ws_type_is_signed(operand->type))
        extension = ir_compute(&t->at, IR_FORM(SHR, WS_S32),
                               IR_SOURCES(words[count - 1], ir_immediate(t->body, 31)));
    for (unsigned i = 0; i < room; i++) {
        ir_ref word = i < count ? words[i] : extension;

        if (word != first + i)
            ir_apply_guard(t, ir_copy(&t->at, first + i, word));
    }
}

ir_ref ir_read_param(ir_translator *t, const ws_variable *variable, uint32_t index)
{
    if (ir_is_kernel_param(t, variable))
        return ir_constant(t->body, WS_CONSTANT_PARAM, (variable->offset & ~3U) + 4 * index);
    if (!t->survey.variables[variable->number].in_memory)
        return t->storage[variable->number].words + index;

    ir_ref word = ir_new_values(t->body, IR_REGISTER, 1);
    ir_load_local(&t->at, word, t->routine->frame, frame_offset(t, variable) + 4 * index);
    return word;
}

ir_node *ir_write_param(ir_translator *t, const ws_variable *variable, uint32_t index, ir_ref word)
{
    if (!t->survey.variables[variable->number].in_memory)
        return ir_copy(&t->at, t->storage[variable->number].words + index, word);
    return ir_store_local(&t->at, word, t->routine->frame, frame_offset(t, variable) + 4 * index);
}
