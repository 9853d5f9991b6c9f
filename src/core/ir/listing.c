#include "core/ir/listing.h"

#include <inttypes.h>

/* Only the words of the forms that lowering makes. Other operations keep the name as written. */
// clang-format off
static const char *const opcodes[WS_OP_COUNT] = {
    [WS_OP_ADD] = "add", [WS_OP_SUB] = "sub", [WS_OP_MUL] = "mul", [WS_OP_MAD] = "mad",
    [WS_OP_FMA] = "fma", [WS_OP_NEG] = "neg", [WS_OP_MIN] = "min", [WS_OP_AND] = "and",
    [WS_OP_OR] = "or", [WS_OP_XOR] = "xor", [WS_OP_NOT] = "not", [WS_OP_SHL] = "shl",
    [WS_OP_SHR] = "shr", [WS_OP_PRMT] = "prmt", [WS_OP_SETP] = "setp", [WS_OP_SELP] = "selp",
    [WS_OP_MOV] = "mov", [WS_OP_MAPA] = "mapa", [WS_OP_LD] = "ld", [WS_OP_ST] = "st", [WS_OP_RED] = "red",
    [WS_OP_BRA] = "bra", [WS_OP_BRX] = "brx", [WS_OP_EXIT] = "exit", [WS_OP_TRAP] = "trap",
    [WS_OP_READ_SPECIAL] = "special", [WS_OP_PRINT] = "print",
    [WS_OP_ASSERT_FAIL] = "assert_fail", [WS_OP_MALLOC] = "malloc", [WS_OP_FREE] = "free",
    [WS_OP_RUNTIME_CALL] = "call",
};
static const char *const spaces[] = { "", ".global", ".shared", ".local", ".const", ".param" };
static const char *const modes[] = { "", ".lo", ".hi", ".wide" };
static const char *const compares[] = {
    "", ".eq", ".ne", ".lt", ".le", ".gt", ".ge", ".equ", ".neu", ".ltu", ".leu", ".gtu", ".geu",
    ".num", ".nan",
};
static const char *const combines[] = {
    "", ".and", ".or", ".xor", ".add", ".min", ".max", ".inc", ".dec",
};
// clang-format on

#define WORD(table, index) ((index) < WS_COUNT(table) ? (table)[index] : "")

static void list_form(const ws_op *op, FILE *out)
{
#define TYPE_NAME(NAME, bits) "." #NAME,
    static const char *const types[] = { WS_TYPES(TYPE_NAME) };
    const ws_form *form = &op->form;

    if (!opcodes[form->opcode]) {
        fputs(op->origin->name, out);
        return;
    }
    fprintf(out, "%s%s%s%s%s", opcodes[form->opcode], WORD(spaces, form->space),
            WORD(modes, form->mode), WORD(compares, form->compare), WORD(combines, form->combine));
    if (form->lanes > 1)
        fprintf(out, ".v%u", form->lanes);
    for (const char *letter = form->types[0] ? types[form->types[0]] : ""; *letter; letter++)
        fputc(*letter >= 'A' ? *letter - 'A' + 'a' : *letter, out);
}

static void list_slot(const ws_program *program, ws_slot slot, FILE *out)
{
    uint32_t row = (slot & ~WS_SLOT_CONSTANT) / WS_WARP_SIZE;

    if (!(slot & WS_SLOT_CONSTANT) && row < program->predicate_rows)
        fprintf(out, "p%" PRIu32, slot);
    else if (!(slot & WS_SLOT_CONSTANT))
        fprintf(out, "r%" PRIu32, row - program->predicate_rows);
    else if (program->constants[row].kind == WS_CONSTANT_IMMEDIATE)
        fprintf(out, "%#" PRIx32, program->constants[row].value);
    else
        fprintf(out, "%s[%" PRIu32 "]",
                program->constants[row].kind == WS_CONSTANT_PARAM ? "param" : "special",
                program->constants[row].value);
}

static void list_operands(const ws_program *program, const ws_op *op, FILE *out)
{
    for (unsigned i = 0; i < op->dst_count; i++) {
        fputc(' ', out);
        list_slot(program, op->dst[i], out);
    }
    if (op->dst_count)
        fputs(" =", out);
    for (unsigned i = 0; i < op->src_count; i++) {
        fputs(i < 8 && op->negated >> i & 1 ? " !" : " ", out);
        list_slot(program, op->src[i], out);
    }
    if (op->offsets[0] || op->offsets[1])
        fprintf(out, " %+" PRId64, op->offsets[0]);
    if (op->offsets[1])
        fprintf(out, " %+" PRId64, op->offsets[1]);
    if (op->form.opcode == WS_OP_READ_SPECIAL)
        fprintf(out, " special[%u]", op->special);
    if (op->form.opcode == WS_OP_BRA)
        fprintf(out, " %" PRIu32, op->target);
    for (uint32_t i = 0; op->targets && i < op->target; i++)
        fprintf(out, " %" PRIu32, op->targets[i]);
}

void ws_program_list(const ws_program *program, FILE *out)
{
    fprintf(out,
            "%s: entry %" PRIu32 ", rows %" PRIu32 ", registers %" PRIu32 ", local %" PRIu32 "\n",
            program->kernel->name, program->entry, program->rows, program->registers,
            program->local_bytes);
    for (uint32_t pc = 0; pc < program->op_count; pc++) {
        const ws_op *op = &program->ops[pc];

        fprintf(out, "%5" PRIu32 " %5" PRIu32 " %c ", pc, op->origin->line,
                op->joins_next ? '+' : ' ');
        if (op->guard != WS_SLOT_ONES || op->guard_invert) {
            fputs(op->guard_invert ? "@!" : "@", out);
            list_slot(program, op->guard, out);
            fputc(' ', out);
        }
        list_form(op, out);
        list_operands(program, op, out);
        if (op->repeat > 1)
            fprintf(out, " (x%u)", op->repeat);
        if (op->overhead)
            fprintf(out, " (+%u)", op->overhead);
        fputs(op->may_spin ? " (may spin)\n" : "\n", out);
    }
}
