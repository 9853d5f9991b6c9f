/* Instructions as nodes on 32-bit words. Whatever only moves bits becomes copies. */
#include <string.h>

#include "core/ir/traits.h"
#include "core/ir/translate.h"

enum { MAX_SLOTS = UINT8_MAX + IR_MAX_WORDS };

static ir_ref permute(ir_translator *t, ir_ref low, ir_ref high, uint32_t selector)
{
    return ir_compute(&t->at, IR_FORM(PRMT, WS_B32),
                      IR_SOURCES(low, high, ir_immediate(t->body, selector)));
}

/* The value of `type` at `byte` of a word, extended to 32 bits. */
static ir_ref extract(ir_translator *t, ir_ref word, unsigned byte, ws_type type)
{
    unsigned bytes = ws_type_bits(type) / 8;
    uint32_t fill = ws_type_is_signed(type) ? 8 | (byte + bytes - 1) : 4, selector = 0;

    if (bytes >= 4)
        return word;
    if (!byte && !ws_type_is_signed(type))
        return ir_compute(&t->at, IR_FORM(AND, WS_B32),
                          IR_SOURCES(word, ir_immediate(t->body, (1U << 8 * bytes) - 1)));
    for (unsigned i = 0; i < 4; i++)
        selector |= (i < bytes ? byte + i : fill) << 4 * i;
    return permute(t, word, IR_ZERO, selector);
}

/* The word with `bytes` bytes from `byte` on replaced by `part`. */
static ir_ref deposit(ir_translator *t, ir_ref word, unsigned byte, unsigned bytes, ir_ref part)
{
    uint32_t selector = 0;

    for (unsigned i = 0; i < 4; i++)
        selector |= (i >= byte && i < byte + bytes ? 4 + i - byte : i) << 4 * i;
    return permute(t, word, part, selector);
}

static bool register_is_wider(const ir_translator *t, const ws_operand *operand)
{
    return operand->kind == WS_OPERAND_REGISTER &&
           ws_type_bits(t->instance->function->registers.items[operand->index].type) >
               ws_type_bits(operand->type);
}

/* ld.param reads a kernel's parameters. Any other .param with an address is in local memory. */
static ws_space actual_space(const ir_translator *t, const ws_instruction *instruction)
{
    const ws_operand *address = instruction->src;

    if (instruction->form.space != WS_SPACE_PARAM)
        return instruction->form.space;
    if (address->kind == WS_OPERAND_VARIABLE ? ir_is_kernel_param(t, address->variable)
                                             : t->instance->function->is_kernel)
        return WS_SPACE_PARAM;
    return WS_SPACE_LOCAL;
}

/* As one word, for an operation that has no room for a further address. */
static ir_ref shared_address(ir_translator *t, const ws_operand *operand)
{
    ir_ref words[2];
    uint32_t offset = (uint32_t)ir_read_address(t, operand, WS_SPACE_SHARED, words);

    return ir_compute(&t->at, IR_FORM(ADD, WS_U32),
                      IR_SOURCES(words[0], ir_immediate(t->body, offset)));
}

static void add_sources(ir_translator *t, ir_node *node)
{
    const ws_instruction *instruction = t->at.origin;
    ws_opcode opcode = node->form.opcode;
    ir_ref src[MAX_SLOTS];
    unsigned count = 0, negated = 0;

    for (uint32_t i = 0; i < instruction->src_count; i++) {
        const ws_operand *operand = &instruction->src[i];

        if (operand->is_address && node->address_count == WS_COUNT(node->addresses)) {
            src[count++] = shared_address(t, operand);
        } else if (operand->is_address) {
            unsigned which = node->address_count++;

            node->addresses[which] = (uint8_t)count;
            if (!which && node->form.mode != WS_MODE_PEER)
                node->bounds = ir_bounds_of(t, operand);
            node->offsets[which] =
                ir_read_address(t, operand, ir_space_of(node, which), src + count);
            count += 2;
        } else {
            negated |= operand->negated ? 1U << count : 0;
            count += ir_read_operand(t, operand, src + count);
        }
    }
    if (opcode == WS_OP_ADDC || opcode == WS_OP_SUBC || opcode == WS_OP_MADC)
        src[count++] = t->instance->carry;
    ir_rewrite(t->body, node, node->form, count, src);
    node->negated = (uint8_t)negated;
}

/* Fills the rest of a register that is wider than the result of ld or cvt. */
static void widen_result(ir_translator *t, const ws_operand *operand)
{
    ir_ref words[IR_MAX_WORDS];

    ir_read_operand(t, operand, words);
    if (ws_type_is_float(operand->type))
        words[0] = extract(t, words[0], 0, operand->type);
    ir_write_operand(t, operand, words);
}

/* PTX gives a half-precision A or B of wmma eight registers whatever its size, and those beyond its
 * elements repeat them. The product does not read those. */
static void ignore_repeats(ir_node *product)
{
    enum { WORDS = 8, HALVES_IN_A_ROW = 2 * WS_WARP_SIZE };
    const ws_form *form = &product->form;

    for (unsigned word = 0; word < WORDS; word++) {
        if (word * HALVES_IN_A_ROW >= (unsigned)form->m * form->k)
            product->src[word] = IR_ZERO;
        if (word * HALVES_IN_A_ROW >= (unsigned)form->n * form->k)
            product->src[WORDS + word] = IR_ZERO;
    }
}

/* An instruction that stays one operation. */
static void keep(ir_translator *t)
{
    const ws_instruction *instruction = t->at.origin;
    unsigned count = instruction->form.flags & WS_FLAG_CC ? 1 : 0;

    for (unsigned i = 0; i < instruction->dst_count; i++)
        count += ws_type_words(instruction->dst[i].type);

    ir_node *node = ir_add(&t->at, instruction->form, count, 0, NULL);
    ir_ref *dst = node->dst;

    node->form.space = (uint8_t)actual_space(t, instruction);
    t->at.before = node;
    add_sources(t, node);
    t->at.before = NULL;
    if (ir_is(node, WS_OP_WMMA_MMA) && instruction->form.types[2] == WS_NONE)
        ignore_repeats(node);
    ir_apply_guard(t, node);
    for (unsigned i = 0; i < instruction->dst_count; i++) {
        const ws_operand *operand = &instruction->dst[i];
        unsigned words = ws_type_words(operand->type);
        ir_value_kind kind = operand->type == WS_PRED ? IR_PREDICATE : IR_REGISTER;
        ir_ref first = operand->kind == WS_OPERAND_REGISTER ? t->instance->registers[operand->index]
                                                            : ir_new_values(t->body, kind, words);

        for (unsigned word = 0; word < words; word++)
            *dst++ = first + word;
        if (register_is_wider(t, operand))
            widen_result(t, operand);
    }
    if (instruction->form.flags & WS_FLAG_CC)
        *dst = t->instance->carry;
}

/* mov, with its packing, unpacking and vector forms: the sources' bytes become the results'. */
static void move(ir_translator *t)
{
    const ws_instruction *instruction = t->at.origin;
    bool packs = instruction->src_count > instruction->dst_count;
    bool unpacks = instruction->src_count < instruction->dst_count;
    ir_ref words[MAX_SLOTS] = { IR_ZERO }, part[IR_MAX_WORDS];
    unsigned byte = 0;

    for (uint32_t i = 0; i < instruction->src_count; i++) {
        const ws_operand *operand = &instruction->src[i];
        unsigned count = ir_read_operand(t, operand, part);
        unsigned bytes = packs ? ws_type_bits(operand->type) / 8 : 4 * count;

        if (operand->negated)
            part[0] = ir_compute(&t->at, IR_FORM(NOT, WS_PRED), 1, part);
        if (byte % 4)
            words[byte / 4] = deposit(t, words[byte / 4], byte % 4, bytes, part[0]);
        else
            memcpy(&words[byte / 4], part, count * sizeof *part);
        byte += bytes;
    }
    if (instruction->form.lanes > 1) /* the results may be among the sources */
        for (unsigned i = 0; i < byte / 4; i++)
            words[i] = ir_compute(&t->at, IR_FORM(MOV, WS_B32), 1, &words[i]);
    byte = 0;
    for (unsigned i = 0; i < instruction->dst_count; i++) {
        const ws_operand *operand = &instruction->dst[i];

        memcpy(part, &words[byte / 4], sizeof part);
        if (byte % 4)
            part[0] = ir_compute(&t->at, IR_FORM(SHR, WS_U32),
                                 IR_SOURCES(part[0], ir_immediate(t->body, byte % 4 * 8)));
        ir_write_operand(t, operand, part);
        byte += unpacks ? ws_type_bits(operand->type) / 8 : 4 * ws_type_words(operand->type);
    }
}

/* Logic and selp, a word at a time. */
static void split_by_word(ir_translator *t)
{
    const ws_instruction *instruction = t->at.origin;
    ir_ref operands[3][IR_MAX_WORDS], result[IR_MAX_WORDS];
    ws_form form = instruction->form;

    form.types[0] = WS_B32;
    for (uint32_t i = 0; i < instruction->src_count; i++)
        ir_read_operand(t, &instruction->src[i], operands[i]);
    for (unsigned word = 0; word < 2; word++) {
        ir_ref src[3];

        for (uint32_t i = 0; i < instruction->src_count; i++)
            src[i] = operands[i][instruction->src[i].type == WS_PRED ? 0 : word];
        result[word] = ir_compute(&t->at, form, instruction->src_count, src);
        if (form.opcode == WS_OP_SELP && instruction->src[2].negated)
            t->at.block->last->negated = 1 << 2;
    }
    ir_write_operand(t, instruction->dst, result);
}

static void convert_integer(ir_translator *t)
{
    const ws_instruction *instruction = t->at.origin;
    ws_type to = instruction->form.types[0], from = instruction->form.types[1];
    ir_ref words[IR_MAX_WORDS];

    ir_read_operand(t, instruction->src, words);
    if (ws_type_bits(to) > ws_type_bits(from)) {
        words[0] = extract(t, words[0], 0, from);
        words[1] = IR_ZERO;
        if (ws_type_bits(to) == 64 && ws_type_is_signed(from))
            words[1] = ir_compute(&t->at, IR_FORM(SHR, WS_S32),
                                  IR_SOURCES(words[0], ir_immediate(t->body, 31)));
    }
    if (register_is_wider(t, instruction->dst))
        words[0] = extract(t, words[0], 0, to);
    ir_write_operand(t, instruction->dst, words);
}

static void convert_address(ir_translator *t)
{
    const ws_instruction *instruction = t->at.origin;
    ws_space space = instruction->form.space;
    ir_ref words[IR_MAX_WORDS];

    ir_read_operand(t, instruction->src, words);
    if (instruction->src->kind == WS_OPERAND_VARIABLE || !t->instance->function->is_kernel)
        space = actual_space(t, instruction);
    if (ir_space_is_narrow(space))
        words[1] =
            ir_immediate(t->body, instruction->form.flags & WS_FLAG_TO ? 0 : ir_window_of(space));
    ir_write_operand(t, instruction->dst, words);
}

static ir_ref compare(ir_translator *t, ws_compare how, ir_ref word, uint32_t with)
{
    return ir_compute(&t->at, IR_FORM(SETP, WS_U32, .compare = how),
                      IR_SOURCES(word, ir_immediate(t->body, with)));
}

static void test_space(ir_translator *t)
{
    const ws_instruction *instruction = t->at.origin;
    ws_space space = instruction->form.space;
    ir_ref words[IR_MAX_WORDS], result;

    ir_read_operand(t, instruction->src, words);
    if (space == WS_SPACE_GLOBAL) {
        /* Global is whatever lies outside the constant, shared and local windows. */
        ir_ref below = compare(t, WS_CMP_LT, words[1], WS_CONST_BASE >> 32);
        ir_ref above = compare(t, WS_CMP_GT, words[1], WS_LOCAL_WINDOW >> 32);

        result = ir_compute(&t->at, IR_FORM(OR, WS_PRED), IR_SOURCES(below, above));
    } else {
        result = compare(t, WS_CMP_EQ, words[1],
                         space == WS_SPACE_CONST ? WS_CONST_BASE >> 32 : ir_window_of(space));
    }
    /* Only .shared::cluster takes in the other CTAs. */
    if (space == WS_SPACE_SHARED && instruction->form.mode != WS_MODE_PEER && t->survey.maps)
        result = ir_compute(
            &t->at, IR_FORM(AND, WS_PRED),
            IR_SOURCES(result, compare(t, WS_CMP_LT, words[0], UINT32_C(1) << WS_RANK_SHIFT)));
    ir_write_operand(t, instruction->dst, &result);
}

static void load_param(ir_translator *t)
{
    const ws_instruction *instruction = t->at.origin;
    const ws_variable *variable = instruction->src->variable;
    ws_type type = instruction->form.types[0];
    uint32_t byte = (uint32_t)instruction->src->value + variable->offset % 4;

    for (unsigned i = 0; i < instruction->dst_count; i++, byte += ws_type_bits(type) / 8) {
        ir_ref words[IR_MAX_WORDS] = { IR_ZERO };

        for (unsigned word = 0; word < ws_type_words(type); word++)
            words[word] = ir_read_param(t, variable, byte / 4 + word);
        if (byte % 4 || register_is_wider(t, &instruction->dst[i]))
            words[0] = extract(t, words[0], byte % 4, type);
        ir_write_operand(t, &instruction->dst[i], words);
    }
}

static void store_param(ir_translator *t)
{
    const ws_instruction *instruction = t->at.origin;
    const ws_variable *variable = instruction->src->variable;
    uint32_t byte = (uint32_t)instruction->src->value;
    unsigned bytes = ws_type_bits(instruction->form.types[0]) / 8;

    for (uint32_t i = 1; i < instruction->src_count; i++, byte += bytes) {
        ir_ref words[IR_MAX_WORDS];
        unsigned count = ir_read_operand(t, &instruction->src[i], words);

        if (bytes < 4 && bytes < variable->size)
            words[0] = deposit(t, ir_read_param(t, variable, byte / 4), byte % 4, bytes, words[0]);
        for (unsigned word = 0; word < count; word++)
            ir_apply_guard(t, ir_write_param(t, variable, byte / 4 + word, words[word]));
    }
}

static void keep_part(ir_translator *t, ws_form form, unsigned src_count, const ws_operand *src)
{
    const ws_instruction *whole = t->at.origin;
    ws_instruction *part = WS_NEW(t->body->lasting, ws_instruction, 1);

    *part = *whole;
    part->form = form;
    part->src_count = src_count;
    part->src = WS_NEW(t->body->lasting, ws_operand, src_count);
    for (unsigned i = 0; i < src_count; i++)
        part->src[i] = src[i];
    t->at.origin = part;
    keep(t);
    t->at.origin = whole;
}

/* st.async and red.async. What one warp sends to a CTA arrives in order. */
static void store_and_report(ir_translator *t)
{
    const ws_instruction *instruction = t->at.origin;
    ws_form form = instruction->form;
    ws_operand bytes = { WS_OPERAND_IMMEDIATE, WS_U32,
                         .value = ws_type_bits(form.types[0]) / UINT64_C(8) * form.lanes };

    form.flags = 0;
    keep_part(t, form, instruction->src_count - 1, instruction->src);
    keep_part(t, IR_FORM(MBARRIER_COMPLETE_TX, WS_B64, .space = form.space), 2,
              (ws_operand[]){ instruction->src[instruction->src_count - 1], bytes });
}

static ir_ref own_rank(ir_translator *t)
{
    ir_ref words[IR_MAX_WORDS];

    ir_read_operand(
        t, &(ws_operand){ WS_OPERAND_SPECIAL, WS_U32, .index = WS_SPECIAL_CLUSTER_CTARANK }, words);
    return words[0];
}

/* Only the low word changes. */
static void map_address(ir_translator *t)
{
    const ws_instruction *instruction = t->at.origin;
    ir_ref words[IR_MAX_WORDS], rank[IR_MAX_WORDS], own = own_rank(t);

    ir_read_operand(t, &instruction->src[0], words);
    ir_read_operand(t, &instruction->src[1], rank);
    words[0] = ir_compute(&t->at, IR_FORM(MAPA, WS_U32), IR_SOURCES(words[0], rank[0], own));
    ir_write_operand(t, instruction->dst, words);
}

static void find_rank(ir_translator *t)
{
    ir_ref words[IR_MAX_WORDS], own = own_rank(t);

    ir_read_operand(t, t->at.origin->src, words);

    ir_ref top = extract(t, words[0], WS_RANK_SHIFT / 8, WS_U8);
    ir_ref is_own = compare(t, WS_CMP_EQ, top, 0);
    ir_ref other = ir_compute(&t->at, IR_FORM(ADD, WS_U32), IR_SOURCES(top, IR_ONES));

    words[0] = ir_compute(&t->at, IR_FORM(SELP, WS_B32), IR_SOURCES(own, other, is_own));
    ir_write_operand(t, t->at.origin->dst, words);
}

/* The surface's format says whether these compare with a sign, so each kind gets an operation. */
static void reduce_by_format(ir_translator *t)
{
    const ws_instruction *instruction = t->at.origin;
    bool is_wide = instruction->form.types[0] == WS_B64;
    ws_form form = instruction->form;

    form.types[0] = is_wide ? WS_U64 : WS_U32;
    keep_part(t, form, instruction->src_count, instruction->src);
    form.types[0] = is_wide ? WS_S64 : WS_S32;
    keep_part(t, form, instruction->src_count, instruction->src);
}

static bool accesses_words(const ir_translator *t, const ws_instruction *instruction)
{
    if (!ir_access_is_direct(instruction))
        return false;
    if (ir_is_kernel_param(t, instruction->src->variable))
        return instruction->form.opcode == WS_OP_LD;
    return !t->survey.variables[instruction->src->variable->number].in_memory;
}

void ir_split_instruction(ir_translator *t)
{
    const ws_instruction *instruction = t->at.origin;
    const ws_form *form = &instruction->form;
    bool by_word =
        (form->opcode >= WS_OP_AND && form->opcode <= WS_OP_NOT) || form->opcode == WS_OP_SELP;

    if (form->opcode == WS_OP_MOV)
        move(t);
    else if (by_word && ws_type_bits(form->types[0]) == 64)
        split_by_word(t);
    else if (form->opcode == WS_OP_CVT && !form->flags && ir_type_is_integer(form->types[0]) &&
             ir_type_is_integer(form->types[1]))
        convert_integer(t);
    else if (form->opcode == WS_OP_CVTA)
        convert_address(t);
    else if (form->opcode == WS_OP_ISSPACEP)
        test_space(t);
    else if (form->opcode == WS_OP_CREATEPOLICY) /* policies are hints, which the model ignores */
        ir_write_operand(t, instruction->dst, (ir_ref[IR_MAX_WORDS]){ IR_ZERO });
    else if (form->flags & WS_FLAG_REPORTS)
        store_and_report(t);
    else if (form->opcode == WS_OP_MAPA)
        map_address(t);
    else if (form->opcode == WS_OP_GETCTARANK)
        find_rank(t);
    else if (form->flags & WS_FLAG_FORMATTED && form->combine >= WS_COMBINE_MIN)
        reduce_by_format(t);
    else if (!accesses_words(t, instruction))
        keep(t);
    else if (form->opcode == WS_OP_LD)
        load_param(t);
    else
        store_param(t);
}
