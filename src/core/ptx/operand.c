#include "core/ptx/operand.h"

#include "core/ptx/constant.h"
#include "core/ptx/names.h"
#include "core/ptx/special.h"

enum { VECTOR_PARTS = 4 };

/* After `ret` with no semicolon, the next line would pass for its operands. */
static void check_runs_on(ptx_parser *parser, const ptx_term *term)
{
    const ws_instruction *instruction = &parser->instruction;
    ws_loc end = { term->loc.file, instruction->line, instruction->column };

    if (parser->opcode->takes_nothing && term->loc.line > end.line) {
        end.column += strlen(instruction->name);
        PTX_FAIL(parser, end, _("';' is missing at the end of this line"));
    }
}

void ptx_add_term(ptx_parser *parser, ptx_term term)
{
    if (parser->opcode)
        check_runs_on(parser, &term);
    if (parser->opcode && parser->terms.count == PTX_MAX_OPERANDS)
        PTX_FAIL(parser, term.loc, _("an instruction has more than %d operands"), PTX_MAX_OPERANDS);
    *WS_PUSH(&parser->scratch, &parser->terms) = term;
}

void ptx_end_operand(ptx_parser *parser, ptx_enclosure enclosure, ws_loc loc)
{
    uint32_t first = 0;

    if (parser->operands.count) {
        const ptx_operand *last = &parser->operands.items[parser->operands.count - 1];

        first = last->first + last->count;
    }
    *WS_PUSH(&parser->scratch, &parser->operands) =
        (ptx_operand){ enclosure, first, parser->terms.count - first, loc };
}

void ptx_check_address_suffix(ptx_parser *parser, const ptx_name *word, ws_loc loc)
{
    if (strcmp(word->text, ".unified") != 0)
        PTX_FAIL(parser, loc, _("expected ',' or ';' after the address, not '%s'"), word->text);
}

void ptx_add_decoded(ptx_parser *parser, ws_operand operand, bool is_result)
{
    *WS_PUSH(&parser->scratch, &parser->decoded) = operand;
    parser->instruction.dst_count += is_result;
}

const ptx_term *ptx_only_term(ptx_parser *parser, const ptx_operand *operand)
{
    if (operand->enclosure != PTX_PLAIN)
        PTX_FAIL(parser, operand->loc, _("'%s' takes a plain operand here"),
                 parser->instruction.name);
    return ptx_terms_of(parser, operand);
}

static bool is_bits(ws_type type)
{
    return type >= WS_B8 && type <= WS_B128;
}

static void check_register(ptx_parser *parser, const ptx_term *term, ws_type has,
                           const ptx_slot *slot)
{
    unsigned bits = ws_type_bits(has), wanted = ws_type_bits(slot->type);
    bool same_kind = is_bits(has) || is_bits(slot->type) || has == slot->type ||
                     (!ws_type_is_float(has) && (slot->in_vector || !ws_type_is_float(slot->type)));

    if (!same_kind || bits < wanted || (bits > wanted && !slot->wider))
        PTX_FAIL(parser, term->loc, _("'%s' is a .%s register, but '%s' needs .%s here"),
                 term->name->text, ptx_type_name(has), parser->instruction.name,
                 ptx_type_name(slot->type));
}

static unsigned selected_part(ptx_parser *parser, const ptx_term *term, unsigned width)
{
    static const char letters[] = "xyzwrgba";

    if (!term->selector) {
        if (width > 1)
            PTX_FAIL(parser, term->loc, _("'%s' is a vector; name one part, such as '%s.x'"),
                     term->name->text, term->name->text);
        return 0;
    }
    const char *letter = term->selector[1] ? NULL : strchr(letters, term->selector[0]);
    if (width == 1 || !letter || (letter - letters) % VECTOR_PARTS >= width)
        PTX_FAIL(parser, term->loc, _("'%s' has no part '.%s'"), term->name->text, term->selector);
    return (letter - letters) % VECTOR_PARTS;
}

static bool is_video(ws_opcode opcode)
{
    return opcode >= WS_OP_VADD && opcode <= WS_OP_VSET;
}

static ws_operand decode_register(ptx_parser *parser, const ptx_term *term, ptx_symbol *symbol,
                                  const ptx_slot *slot)
{
    if (term->selector && symbol->reg.width == 1 && is_video(parser->instruction.form.opcode)) {
        parser->unbuilt = *term;
        return (ws_operand){ 0 };
    }
    unsigned part = selected_part(parser, term, symbol->reg.width);

    if (term->bits && slot->is_result)
        PTX_FAIL(parser, term->loc, _("a result cannot have an offset"));
    if (term->bits)
        parser->unbuilt = *term;
    check_register(parser, term, symbol->reg.type, slot);
    return (ws_operand){ .kind = WS_OPERAND_REGISTER,
                         .index = ptx_register_number(parser, symbol, part) };
}

static ws_operand decode_special(ptx_parser *parser, const ptx_term *term,
                                 const ptx_special *special, const ptx_slot *slot)
{
    if (slot->is_result)
        PTX_FAIL(parser, term->loc, _("'%s' cannot be written"), special->name);
    if (special->type == WS_NONE) {
        parser->unbuilt = *term;
        return (ws_operand){ 0 };
    }
    if (!slot->special || term->bits)
        PTX_FAIL(parser, term->loc, _("'%s' must first be read into a register with mov"),
                 special->name);
    unsigned part = selected_part(parser, term, special->is_vector ? VECTOR_PARTS : 1);
    ptx_slot reading = *slot;

    /* These were narrower in early PTX, and may still be read so. */
    reading.wider |= special->is_vector || special->first == WS_SPECIAL_GRIDID;
    check_register(parser, term, special->type, &reading);
    if (part == VECTOR_PARTS - 1)
        return (ws_operand){ .kind = WS_OPERAND_IMMEDIATE };
    return (ws_operand){ .kind = WS_OPERAND_SPECIAL, .index = special->first + part };
}

static ws_operand variable_at(ptx_parser *parser, const ptx_term *term, const ws_variable *variable,
                              ws_space space)
{
    if (space != WS_SPACE_GENERIC && space != variable->space)
        PTX_FAIL(parser, term->loc, _("'%s' is in the .%s space, but '%s' needs .%s"),
                 variable->name, ptx_space_name(variable->space), parser->instruction.name,
                 ptx_space_name(space));
    selected_part(parser, term, 1);
    return (ws_operand){ .kind = WS_OPERAND_VARIABLE, .value = term->bits, .variable = variable };
}

/* A variable or a function, standing for its address. */
static ws_operand decode_symbol(ptx_parser *parser, const ptx_term *term, const ptx_symbol *symbol,
                                const ptx_slot *slot)
{
    bool holds_address = ws_type_bits(slot->type) >= 16 && !ws_type_is_float(slot->type);

    if (symbol->kind != PTX_SYMBOL_VARIABLE && symbol->kind != PTX_SYMBOL_FUNCTION)
        PTX_FAIL(parser, term->loc, _("'%s' is a label, not a value"), term->name->text);
    if (!slot->symbol || !holds_address)
        PTX_FAIL(parser, term->loc,
                 _("'%s' is not a register; use ld or st for its contents, or mov for its address"),
                 term->name->text);
    if (symbol->kind == PTX_SYMBOL_VARIABLE)
        return variable_at(parser, term, symbol->variable, parser->instruction.form.space);
    if (term->bits || term->selector)
        PTX_FAIL(parser, term->loc, _("the address of a function takes no offset"));
    symbol->function->address_taken = true;
    return (ws_operand){ .kind = WS_OPERAND_FUNCTION, .function = symbol->function };
}

static ws_operand decode_name(ptx_parser *parser, const ptx_term *term, const ptx_slot *slot)
{
    ptx_symbol *symbol = ptx_find(parser, term->name);
    const ptx_special *special = symbol ? NULL : ptx_find_special(term->name->text);

    if (special)
        return decode_special(parser, term, special, slot);
    if (!symbol)
        symbol = ptx_require(parser, term->name, term->loc);
    if (symbol->kind == PTX_SYMBOL_REGISTER)
        return decode_register(parser, term, symbol, slot);
    return decode_symbol(parser, term, symbol, slot);
}

static void check_decorations(ptx_parser *parser, const ptx_term *term, const ptx_slot *slot)
{
    const char *name = parser->instruction.name;

    if (term->minus || (term->negated && !slot->negatable))
        PTX_FAIL(parser, term->loc, _("'%s' cannot negate this operand"), name);
    if (term->generic || term->mask_byte)
        PTX_FAIL(parser, term->loc, _("generic() and masks are only for initializers"));
    if (term->partner && !slot->may_pair)
        PTX_FAIL(parser, term->partner->loc, _("'%s' takes no '|' here"), name);
    if (!term->partner && slot->must_pair)
        PTX_FAIL(parser, term->loc, _("'%s' has two results, written as d|p"), name);
}

ws_operand ptx_decode_term(ptx_parser *parser, const ptx_term *term, const ptx_slot *slot)
{
    const char *name = parser->instruction.name;
    ws_operand operand = { .kind = WS_OPERAND_SINK };

    check_decorations(parser, term, slot);
    if (term->kind == PTX_SINK) {
        if (!slot->sink)
            PTX_FAIL(parser, term->loc, _("'%s' takes no '_' here"), name);
    } else if (term->kind == PTX_NAME) {
        if (slot->constant)
            PTX_FAIL(parser, term->loc, _("'%s' needs a constant here"), name);
        operand = decode_name(parser, term, slot);
    } else {
        if (slot->is_result)
            PTX_FAIL(parser, term->loc, _("the result of '%s' must be a register"), name);
        operand.kind = WS_OPERAND_IMMEDIATE;
        operand.value = ptx_convert(parser, term, slot->type);
    }
    operand.type = slot->type;
    operand.negated = term->negated;
    return operand;
}

static ws_operand address_in_register(ptx_parser *parser, const ptx_term *term, ptx_symbol *symbol,
                                      ws_space space)
{
    ws_type type = symbol->reg.type;
    unsigned bits = ws_type_bits(type), part = selected_part(parser, term, symbol->reg.width);

    if ((bits != 32 && bits != 64) || ws_type_is_float(type))
        PTX_FAIL(parser, term->loc, _("'%s' is a .%s register, which cannot hold an address"),
                 term->name->text, ptx_type_name(type));
    if (bits == 32 && (space == WS_SPACE_GENERIC || space == WS_SPACE_GLOBAL))
        PTX_FAIL(parser, term->loc, _("'%s' has 32 bits, but a %s address has 64"),
                 term->name->text, ptx_space_name(space));
    return (ws_operand){ .kind = WS_OPERAND_REGISTER,
                         .type = bits == 32 ? WS_U32 : WS_U64,
                         .index = ptx_register_number(parser, symbol, part),
                         .value = term->bits };
}

static ws_operand decode_address(ptx_parser *parser, const ptx_operand *written,
                                 const ptx_slot *slot)
{
    const ptx_term *term = ptx_terms_of(parser, written);

    if (written->count != 1 || (written->enclosure != PTX_BRACKETS && !term->indexed))
        PTX_FAIL(parser, written->loc, _("'%s' needs an address here, such as [%%rd1+4]"),
                 parser->instruction.name);
    check_decorations(parser, term, slot);
    if (term->kind != PTX_NAME)
        return (ws_operand){ .kind = WS_OPERAND_IMMEDIATE,
                             .type = WS_U64,
                             .value = ptx_convert(parser, term, WS_U64) };
    ptx_symbol *symbol = ptx_require(parser, term->name, term->loc);
    if (symbol->kind == PTX_SYMBOL_REGISTER)
        return address_in_register(parser, term, symbol, slot->space);
    if (symbol->kind != PTX_SYMBOL_VARIABLE)
        PTX_FAIL(parser, term->loc, _("'%s' is neither a register nor a variable"),
                 term->name->text);
    ws_operand operand = variable_at(parser, term, symbol->variable, slot->space);
    operand.type = WS_U64;
    return operand;
}

unsigned ptx_part_count(ptx_parser *parser, const ptx_operand *operand)
{
    const ptx_term *term = ptx_terms_of(parser, operand);

    if (operand->enclosure != PTX_PLAIN || term->kind != PTX_NAME || term->selector)
        return operand->count;
    const ptx_symbol *symbol = ptx_find(parser, term->name);
    if (symbol)
        return symbol->kind == PTX_SYMBOL_REGISTER ? symbol->reg.width : 1;
    const ptx_special *special = ptx_find_special(term->name->text);
    return special && special->is_vector ? VECTOR_PARTS : 1;
}

static void decode_vector(ptx_parser *parser, const ptx_operand *written, const ptx_slot *slot)
{
    static const char selectors[VECTOR_PARTS][2] = { "x", "y", "z", "w" };
    const ptx_term *terms = ptx_terms_of(parser, written);
    unsigned count = ptx_part_count(parser, written);

    if (count != slot->parts)
        PTX_FAIL(parser, written->loc,
                 PLURAL_("'%s' needs %u value here, not %u",
                         "'%s' needs a vector of %u values here, not %u", slot->parts),
                 parser->instruction.name, slot->parts, count);
    for (unsigned i = 0; i < count; i++) {
        ptx_term part = terms[written->enclosure == PTX_BRACES ? i : 0];

        if (written->enclosure != PTX_BRACES)
            part.selector = selectors[i % VECTOR_PARTS];
        ptx_add_decoded(parser, ptx_decode_term(parser, &part, slot), slot->is_result);
    }
}

/* [map, {x, y}] */
static void decode_tensor(ptx_parser *parser, const ptx_operand *written, const ptx_slot *slot)
{
    ptx_operand map = *written, place = { PTX_BRACES, map.first + 1, map.count - 1, map.loc };

    map.count = 1;
    ptx_decode_operand(parser, &map, &(ptx_slot){ .kind = PTX_SLOT_ADDRESS });
    decode_vector(parser, &place, &(ptx_slot){ .type = WS_S32, .parts = slot->parts });
}

void ptx_decode_operand(ptx_parser *parser, const ptx_operand *operand, const ptx_slot *slot)
{
    static const ptx_slot second = { .type = WS_PRED, .is_result = true, .sink = true };

    if (slot->kind == PTX_SLOT_TENSOR) {
        decode_tensor(parser, operand, slot);
    } else if (slot->kind == PTX_SLOT_ADDRESS) {
        ws_operand address = decode_address(parser, operand, slot);

        address.is_address = true;
        ptx_add_decoded(parser, address, false);
    } else if (operand->enclosure == PTX_BRACES ||
               (operand->enclosure == PTX_PLAIN && slot->parts > 1)) {
        ptx_slot part = *slot;

        part.may_pair = false;
        part.in_vector = true;
        decode_vector(parser, operand, &part);
    } else {
        const ptx_term *term = ptx_only_term(parser, operand);

        ptx_add_decoded(parser, ptx_decode_term(parser, term, slot), slot->is_result);
        if (term->partner)
            ptx_add_decoded(parser, ptx_decode_term(parser, term->partner, &second), true);
    }
}
