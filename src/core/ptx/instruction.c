#include "core/ptx/instruction.h"

#include "core/ptx/names.h"
#include "core/ptx/operand.h"
#include "core/ptx/special.h"

enum { MAX_OPCODE_BYTES = 512, BARRIER_COUNT = 16 };

static ws_loc place_of(const ptx_parser *parser)
{
    return (ws_loc){ parser->module->name, parser->instruction.line, parser->instruction.column };
}

static ws_instruction instruction_at(const ptx_parser *parser, const char *name, ws_loc loc)
{
    return (ws_instruction){ .form.lanes = 1,
                             .no_unroll = parser->no_unroll,
                             .name = name,
                             .line = loc.line,
                             .column = loc.column,
                             .source_line = parser->place }; /* see ptx_resolve_places */
}

void ptx_add_unsupported(ptx_parser *parser, const char *name, ws_loc loc)
{
    *WS_PUSH(&parser->scratch, &parser->code) = instruction_at(parser, name, loc);
}

void ptx_define_label(ptx_parser *parser, ptx_name *name, ws_loc loc)
{
    ptx_bind(parser, name, PTX_SYMBOL_LABEL, loc)->position = parser->code.count;
}

ptx_name *ptx_extend_opcode(ptx_parser *parser, const ptx_name *opcode, const ptx_name *modifier,
                            ws_loc loc)
{
    char text[MAX_OPCODE_BYTES];

    if (opcode->length + modifier->length >= sizeof text)
        PTX_FAIL(parser, loc, _("an instruction has more than %d modifiers"), PTX_MAX_MODIFIERS);
    stpcpy(stpcpy(text, opcode->text), modifier->text);
    return ptx_intern_string(parser, text);
}

/* Before PTX 3.2, a mad of floats could leave out its rounding. */
static ptx_name *as_written_today(ptx_parser *parser, ptx_name *opcode)
{
    const char *text = opcode->text;

    if (parser->module->version >= 32 || strncmp(text, "mad.", 4) != 0 || strstr(text, ".r") ||
        (!strstr(text, ".f32") && !strstr(text, ".f64")))
        return opcode;
    return ptx_intern_string(parser, ptx_join(parser, "mad.rn", "", strchr(text, '.')));
}

void ptx_begin_instruction(ptx_parser *parser, ptx_term guard, ptx_name *opcode, ws_loc loc)
{
    static const ptx_slot predicate = { .type = WS_PRED, .negatable = true };

    parser->terms.count = parser->operands.count = parser->decoded.count = 0;
    parser->unbuilt.loc.line = 0;
    parser->instruction = instruction_at(parser, opcode->text, loc);
    parser->no_unroll = false;
    parser->opcode = ptx_decode_opcode(parser, as_written_today(parser, opcode), loc);
    parser->instruction.form = parser->opcode->form;
    if (guard.kind == PTX_SINK)
        return;
    parser->instruction.guard = ptx_decode_term(parser, &guard, &predicate);
    if (parser->unbuilt.loc.line)
        PTX_FAIL(parser, guard.loc, _("'%s' must first be read into a register with mov"),
                 guard.name->text);
}

static void check_count(ptx_parser *parser, const ptx_opcode *opcode)
{
    unsigned count = parser->operands.count, least = opcode->required_count;
    const char *name = parser->instruction.name;

    if (count >= least && count <= opcode->slot_count + opcode->open_ended)
        return;
    if (least == opcode->slot_count)
        PTX_FAIL(parser, place_of(parser),
                 PLURAL_("'%s' takes %u operand, not %u", "'%s' takes %u operands, not %u", least),
                 name, least, count);
    PTX_FAIL(parser, place_of(parser), _("'%s' takes %u or %u operands, not %u"), name, least,
             opcode->slot_count, count);
}

/* `mov.b64 {low, high}, value` and its reverse. False for any other mov. */
static bool decode_packing(ptx_parser *parser, const ptx_opcode *opcode)
{
    static const ws_type by_bytes[] = { [1] = WS_B8, [2] = WS_B16, [4] = WS_B32, [8] = WS_B64 };
    const ptx_operand *operands = parser->operands.items;
    ws_type whole = opcode->form.types[0];

    if (opcode->form.lanes > 1 || whole < WS_B16 || whole > WS_B128)
        return false;
    unsigned side = ptx_part_count(parser, &operands[0]) > 1 ? 0 : 1;
    unsigned count = ptx_part_count(parser, &operands[side]);
    if (count == 1)
        return false;
    if ((count != 2 && count != 4) || ws_type_bits(whole) < 8 * count)
        PTX_FAIL(parser, operands[side].loc, _("'%s' cannot be split into %u parts"),
                 parser->instruction.name, count);
    ptx_slot slots[2] = { opcode->slots[0], opcode->slots[1] };
    slots[side].type = by_bytes[ws_type_bits(whole) / 8 / count];
    slots[side].parts = count;
    slots[side].sink = side == 0;
    ptx_decode_operand(parser, &operands[0], &slots[0]);
    ptx_decode_operand(parser, &operands[1], &slots[1]);
    return true;
}

static bool is_predicate(ptx_parser *parser, const ptx_operand *operand)
{
    const ptx_term *term = ptx_only_term(parser, operand);
    const ptx_symbol *symbol = term->kind == PTX_NAME ? ptx_find(parser, term->name) : NULL;

    return symbol && symbol->kind == PTX_SYMBOL_REGISTER && symbol->reg.type == WS_PRED;
}

static void decode_slots(ptx_parser *parser, const ptx_opcode *opcode)
{
    static const ptx_slot ignore_source = { .type = WS_PRED, .negatable = true };
    const ptx_operand *operand = parser->operands.items;
    unsigned optional = parser->operands.count - opcode->required_count;

    for (unsigned i = 0; i < opcode->slot_count; i++) {
        const ptx_slot *slot = &opcode->slots[i];

        if (slot->optional && !optional)
            continue;
        optional -= slot->optional;
        if (slot->optional && opcode->form.opcode == WS_OP_CP_ASYNC &&
            is_predicate(parser, operand)) {
            parser->instruction.form.flags |= WS_FLAG_IGNORE_SRC;
            slot = &ignore_source;
        }
        if (slot->kind == PTX_SLOT_LABEL)
            ptx_add_decoded(parser, (ws_operand){ 0 }, false);
        else
            ptx_decode_operand(parser, operand, slot);
        operand++;
    }
    parser->decoded.count -= opcode->has_policy;
    if (optional)
        parser->unbuilt = *ptx_only_term(parser, operand);
}

static void check_copy_size(ptx_parser *parser, uint64_t bytes)
{
    bool any_size = parser->instruction.form.cache == WS_CACHE_CA;

    if (bytes != 16 && !(any_size && (bytes == 4 || bytes == 8)))
        PTX_FAIL(parser, parser->operands.items[2].loc,
                 any_size ? _("'%s' copies 4, 8 or 16 bytes") : _("'%s' copies 16 bytes"),
                 parser->instruction.name);
}

static void check_register_count(ptx_parser *parser, uint64_t count)
{
    if (count < 24 || count > 256 || count % 8)
        PTX_FAIL(parser, parser->operands.items[0].loc,
                 _("'%s' takes a multiple of 8 from 24 to 256"), parser->instruction.name);
}

static void check_barrier(ptx_parser *parser, unsigned first)
{
    const ws_operand *number = &parser->decoded.items[first], *threads = number + 1;

    if (number->kind == WS_OPERAND_IMMEDIATE && number->value >= BARRIER_COUNT)
        PTX_FAIL(parser, parser->operands.items[first].loc, _("barriers are numbered 0 to %d"),
                 BARRIER_COUNT - 1);
    if (first + 1 < parser->decoded.count && threads->kind == WS_OPERAND_IMMEDIATE &&
        threads->type != WS_PRED && threads->value % WS_WARP_SIZE)
        PTX_FAIL(parser, parser->operands.items[first + 1].loc,
                 _("a barrier's thread count must be a multiple of %d"), WS_WARP_SIZE);
}

static void check_store(ptx_parser *parser, const ws_operand *address)
{
    const ws_variable *variable = address->kind == WS_OPERAND_VARIABLE ? address->variable : NULL;
    const ws_function *function = parser->function;

    /* A kernel's parameters are numbered before its other variables. */
    if (variable && function->is_kernel && function->params.count &&
        variable->number - function->params.items[0]->number < function->params.count)
        PTX_FAIL(parser, parser->operands.items[0].loc,
                 _("the kernel parameter '%s' cannot be written"), variable->name);
}

/* It picks those of a quad's four lanes that hold the metadata. */
static void check_selector(ptx_parser *parser, const ws_form *form)
{
    unsigned bits = ws_type_bits(form->types[1]);
    unsigned choices = (bits < 16 ? 512 : 1024) / (form->k * bits);

    if (parser->decoded.items[parser->decoded.count - 1].value >= choices)
        PTX_FAIL(parser, parser->operands.items[parser->operands.count - 1].loc,
                 _("the sparsity selector of '%s' must be below %u"), parser->instruction.name,
                 choices);
}

/* The rules about values, which the table cannot state. */
static void check_values(ptx_parser *parser)
{
    switch (parser->instruction.form.opcode) {
    case WS_OP_CP_ASYNC:
        check_copy_size(parser, parser->decoded.items[2].value);
        break;
    case WS_OP_SETMAXNREG:
        check_register_count(parser, parser->decoded.items[0].value);
        break;
    case WS_OP_BAR_SYNC:
    case WS_OP_BAR_ARRIVE:
    case WS_OP_BAR_RED:
        check_barrier(parser, parser->instruction.dst_count);
        break;
    case WS_OP_MMA:
        if (parser->instruction.form.flags & WS_FLAG_SPARSE)
            check_selector(parser, &parser->instruction.form);
        break;
    case WS_OP_ST:
        check_store(parser, &parser->decoded.items[0]);
        break;
    default:
        break;
    }
}

static void check_names(ptx_parser *parser)
{
    for (uint32_t i = 0; i < parser->terms.count; i++) {
        const ptx_term *term = &parser->terms.items[i];

        if (term->kind == PTX_NAME && !ptx_find_special(term->name->text))
            ptx_require(parser, term->name, term->loc);
    }
}

/* The name then says which operand is the cause. */
static void mark_unbuilt(ptx_parser *parser, const ptx_term *term)
{
    ws_instruction *instruction = &parser->instruction;

    if (term->kind == PTX_NAME) {
        const char *operand = term->name->text;

        if (term->selector)
            operand = ptx_join(parser, operand, ".", term->selector);
        if (term->bits)
            operand = ptx_join(parser, operand, "+", _("offset"));
        instruction->name = ptx_join(parser, instruction->name, " ", operand);
    }
    instruction->form = (ws_form){ .opcode = WS_OP_UNSUPPORTED, .lanes = 1 };
    instruction->dst_count = 0;
    parser->decoded.count = 0;
}

static ws_instruction *keep(ptx_parser *parser)
{
    ws_instruction *kept = WS_PUSH(&parser->scratch, &parser->code);
    uint32_t count = parser->decoded.count;

    *kept = parser->instruction;
    kept->dst = WS_NEW(parser->arena, ws_operand, count);
    kept->src = kept->dst + kept->dst_count;
    kept->src_count = count - kept->dst_count;
    for (uint32_t i = 0; i < count; i++)
        kept->dst[i] = parser->decoded.items[i];
    return kept;
}

void ptx_end_instruction(ptx_parser *parser)
{
    const ptx_opcode *opcode = parser->opcode;
    const ptx_symbol *table = NULL;

    if (opcode->form.opcode == WS_OP_UNSUPPORTED) {
        check_names(parser);
    } else if (opcode->form.opcode == WS_OP_CALL) {
        ptx_decode_call(parser, place_of(parser));
    } else if (opcode->form.opcode == WS_OP_BRX) {
        table = ptx_decode_brx(parser, place_of(parser));
    } else if (opcode->form.opcode == WS_OP_WGMMA) {
        ptx_decode_wgmma(parser, place_of(parser));
    } else if (ws_opcode_is_texture(opcode->form.opcode)) {
        ptx_decode_texture(parser, place_of(parser));
    } else {
        check_count(parser, opcode);
        if (opcode->form.opcode != WS_OP_MOV || !decode_packing(parser, opcode))
            decode_slots(parser, opcode);
        check_values(parser);
    }
    if (parser->unbuilt.loc.line)
        mark_unbuilt(parser, &parser->unbuilt);
    else if (parser->narrows_doubles &&
             (opcode->form.types[0] == WS_F64 || opcode->form.types[1] == WS_F64))
        mark_unbuilt(parser, &(ptx_term){ .kind = PTX_NAME,
                                          .name = ptx_intern_string(parser, "map_f64_to_f32") });
    ws_instruction *kept = keep(parser);
    if (kept->form.opcode == WS_OP_BRA)
        ptx_use_label(parser, ptx_only_term(parser, &parser->operands.items[0]), kept->src);
    if (kept->form.opcode == WS_OP_BRX)
        *WS_PUSH(&parser->scratch, &parser->table_uses) = (ptx_table_use){ kept->src + 1, table };
    parser->opcode = NULL;
}
