/* Kernels and functions: their heads, their bodies' bookkeeping, and aliases. */
#include <string.h>

#include "core/base/nearest.h"
#include "core/ptx/constant.h"
#include "core/ptx/declare.h"
#include "core/ptx/instruction.h"
#include "core/ptx/names.h"

static void *copy_items(ptx_parser *parser, const void *items, uint32_t count, size_t size)
{
    void *copy = ws_arena_alloc(parser->arena, count, size);

    return count ? memcpy(copy, items, count * size) : copy;
}

/* Sets a WS_LIST to a copy, in the module's arena, of `number` items. */
#define KEEP(parser, list, from, number) \
    ((list).items = copy_items(parser, from, number, sizeof(__typeof__(*(list).items))), \
     (list).count = (list).room = (number))

ptx_prototype ptx_take_formals(ptx_parser *parser)
{
    ptx_variables kept;
    uint32_t results = parser->result_count;

    KEEP(parser, kept, parser->formals.items, parser->formals.count);
    parser->formals.count = parser->result_count = 0;
    return (ptx_prototype){ kept.items, kept.items + results, results, kept.count - results };
}

ptx_prototype ptx_prototype_of(const ws_function *function)
{
    return (ptx_prototype){ function->results.items, function->params.items,
                            function->results.count, function->params.count };
}

static bool formals_agree(ws_variable *const *a, ws_variable *const *b, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (a[i]->size != b[i]->size)
            return false;
    return true;
}

bool ptx_prototypes_agree(ptx_prototype a, ptx_prototype b)
{
    return a.result_count == b.result_count && a.param_count == b.param_count &&
           formals_agree(a.results, b.results, a.result_count) &&
           formals_agree(a.params, b.params, a.param_count);
}

void ptx_begin_function(ptx_parser *parser, bool is_kernel)
{
    parser->head = (ws_function){ .is_kernel = is_kernel };
    parser->head_is_external = parser->declaration.external;
    parser->code.count = parser->registers.count = 0;
    parser->place = 0;
}

typedef enum {
    NO_EFFECT,
    MAX_REGISTERS,
    MIN_CTAS,
    MAX_THREADS,
    REQUIRED_THREADS,
    REQUIRED_CLUSTER,
    MAX_CLUSTER,
    NEEDS_CLUSTER,
    UNBUILT
} tuning;

static const struct {
    const char *name;
    tuning effect;
    unsigned most_numbers;
} tunings[] = {
    { ".maxnreg", MAX_REGISTERS, 1 },
    { ".minnctapersm", MIN_CTAS, 1 },
    { ".maxnctapersm", MIN_CTAS, 1 },
    { ".maxntid", MAX_THREADS, 3 },
    { ".reqntid", REQUIRED_THREADS, 3 },
    { ".noreturn", NO_EFFECT, 0 },
    { ".abi_preserve", NO_EFFECT, 1 },
    { ".abi_preserve_control", NO_EFFECT, 1 },
    { ".maxclusterrank", MAX_CLUSTER, 1 },
    { ".explicitcluster", NEEDS_CLUSTER, 0 },
    { ".reqnctapercluster", REQUIRED_CLUSTER, 3 },
    { ".blocksareclusters", UNBUILT, 0 },
};

static size_t find_tuning(ptx_parser *parser, const ptx_name *directive, ws_loc loc)
{
    ws_nearest search = { .typed = directive->text };

    for (size_t i = 0; i < WS_COUNT(tunings); i++)
        if (!strcmp(directive->text, tunings[i].name))
            return i;
    for (size_t i = 0; i < WS_COUNT(tunings); i++)
        ws_nearest_offer(&search, tunings[i].name);
    ws_fail(parser->error, loc, _("unknown directive '%s'"), directive->text);
    ws_nearest_suggest(&search, parser->error);
    ptx_give_up(parser);
}

void ptx_tune_function(ptx_parser *parser, const ptx_name *directive, ws_loc loc)
{
    size_t found = find_tuning(parser, directive, loc);
    unsigned count = parser->terms.count, most = tunings[found].most_numbers;
    uint32_t numbers[3] = { 1, 1, 1 };

    if (count > most || (most && !count))
        PTX_FAIL(parser, loc,
                 most > 1 ? _("'%s' takes one to three numbers")
                 : most   ? _("'%s' takes one number")
                          : _("'%s' takes no number"),
                 directive->text);
    for (unsigned i = 0; i < count; i++) {
        numbers[i] = ptx_count(parser, parser->terms.items[i], INT32_MAX);
        if (!numbers[i] && tunings[found].effect != NO_EFFECT)
            PTX_FAIL(parser, parser->terms.items[i].loc, _("'%s' cannot be 0"), directive->text);
    }
    switch (tunings[found].effect) {
    case NO_EFFECT:
        break;
    case MAX_REGISTERS:
        parser->head.max_registers = numbers[0];
        break;
    case MIN_CTAS:
        parser->head.min_ctas = numbers[0];
        break;
    case MAX_THREADS:
        parser->head.max_threads = (ws_dim3){ numbers[0], numbers[1], numbers[2] };
        break;
    case REQUIRED_THREADS:
        parser->head.required_threads = (ws_dim3){ numbers[0], numbers[1], numbers[2] };
        break;
    case REQUIRED_CLUSTER:
        parser->head.required_cluster = (ws_dim3){ numbers[0], numbers[1], numbers[2] };
        break;
    case MAX_CLUSTER:
        parser->head.max_cluster_ctas = numbers[0];
        break;
    case NEEDS_CLUSTER:
        parser->head.needs_cluster = true;
        break;
    case UNBUILT:
        ptx_add_unsupported(parser, directive->text, loc);
        break;
    }
}

static void lay_out_parameters(ptx_parser *parser, ws_function *kernel)
{
    uint64_t end = 0;

    for (uint32_t i = 0; i < kernel->params.count; i++) {
        ws_variable *param = kernel->params.items[i];

        if (param->space != WS_SPACE_PARAM || !param->size)
            PTX_FAIL(parser, param->loc, _("a kernel parameter must be a .param of known size"));
        param->offset = ws_round_up(end, param->align);
        end = param->offset + param->size;
        if (end > PTX_MAX_PARAM_BYTES)
            PTX_FAIL(parser, param->loc, _("the parameters of '%s' take more than %d bytes"),
                     kernel->name, PTX_MAX_PARAM_BYTES);
    }
    kernel->param_bytes = end;
}

static ws_variable *formal_at(const ws_function *function, uint32_t i)
{
    uint32_t results = function->results.count;

    return i < results ? function->results.items[i] : function->params.items[i - results];
}

static uint32_t formal_count(const ws_function *function)
{
    return function->results.count + function->params.count;
}

static ws_function *add_function(ptx_parser *parser, ptx_name *name, ws_function *head)
{
    ws_function *function = WS_NEW(parser->arena, ws_function, 1);

    ptx_bind(parser, name, PTX_SYMBOL_FUNCTION, head->loc)->function = function;
    head->number = parser->module->functions.count;
    for (uint32_t i = 0; i < formal_count(head); i++)
        formal_at(head, i)->number = parser->module->variable_count++;
    *function = *head;
    *WS_PUSH(parser->arena, &parser->module->functions) = function;
    *WS_PUSH(&parser->scratch, &parser->aliases) = NULL;
    return function;
}

/* A definition takes the place of its declaration, at which earlier calls point. */
static void redeclare(ptx_parser *parser, ws_function *earlier, ws_function *head)
{
    if (head->defined && (earlier->defined || parser->aliases.items[earlier->number]))
        PTX_FAIL(parser, head->loc, _("'%s' is already defined, on line %u"), head->name,
                 earlier->loc.line);
    if (earlier->is_kernel != head->is_kernel ||
        !ptx_prototypes_agree(ptx_prototype_of(earlier), ptx_prototype_of(head)))
        PTX_FAIL(parser, head->loc, _("'%s' does not match its declaration on line %u"), head->name,
                 earlier->loc.line);
    if (!head->defined)
        return;
    for (uint32_t i = 0; i < formal_count(head); i++)
        formal_at(head, i)->number = formal_at(earlier, i)->number;
    head->number = earlier->number;
    head->address_taken = earlier->address_taken;
    *earlier = *head;
}

void ptx_declare_function(ptx_parser *parser, ptx_name *name, ws_loc loc)
{
    ws_function *head = &parser->head;
    ptx_prototype formals = ptx_take_formals(parser);

    head->name = name->text;
    head->loc = loc;
    KEEP(parser, head->results, formals.results, formals.result_count);
    KEEP(parser, head->params, formals.params, formals.param_count);
    if (head->is_kernel)
        lay_out_parameters(parser, head);
    if (name->symbol && name->symbol->kind == PTX_SYMBOL_FUNCTION) {
        parser->function = name->symbol->function;
        redeclare(parser, parser->function, head);
    } else {
        parser->function = add_function(parser, name, head);
    }
}

static void bind_formal(ptx_parser *parser, ws_variable *formal)
{
    bool is_register = formal->space == WS_SPACE_REG;
    ptx_symbol *symbol =
        ptx_bind(parser, ptx_intern_string(parser, formal->name),
                 is_register ? PTX_SYMBOL_REGISTER : PTX_SYMBOL_VARIABLE, formal->loc);

    if (is_register) {
        symbol->reg.type = formal->type;
        symbol->reg.width = 1;
        formal->reg = ptx_register_number(parser, symbol, 0);
    } else {
        symbol->variable = formal;
        symbol->element_bytes = ws_type_bits(formal->type) / 8;
    }
}

void ptx_begin_body(ptx_parser *parser, ptx_name *name, ws_loc loc)
{
    if (parser->head_is_external)
        PTX_FAIL(parser, loc, _("'%s' is .extern, so it cannot have a body"), name->text);
    parser->head.defined = true;
    ptx_declare_function(parser, name, loc);
    ptx_open_scope(parser, loc);
    for (uint32_t i = 0; i < formal_count(parser->function); i++)
        bind_formal(parser, formal_at(parser->function, i));
}

void ptx_end_body(ptx_parser *parser)
{
    ptx_close_scope(parser);
    for (uint32_t i = 0; i < parser->table_uses.count; i++) {
        const ptx_table_use *use = &parser->table_uses.items[i];

        memcpy(use->operands, use->table->targets, use->table->count * sizeof *use->operands);
    }
    parser->table_uses.count = 0;
    KEEP(parser, parser->function->code, parser->code.items, parser->code.count);
    KEEP(parser, parser->function->registers, parser->registers.items, parser->registers.count);
}

static ws_function *function_named(ptx_parser *parser, const ptx_term *term)
{
    const ptx_symbol *symbol = ptx_require(parser, term->name, term->loc);

    if (symbol->kind != PTX_SYMBOL_FUNCTION || symbol->function->is_kernel)
        PTX_FAIL(parser, term->loc, _("'%s' is not a function"), term->name->text);
    return symbol->function;
}

void ptx_add_alias(ptx_parser *parser, ptx_term alias, ptx_term target)
{
    ws_function *from = function_named(parser, &alias), *to = function_named(parser, &target);

    if (from->defined || parser->aliases.items[from->number])
        PTX_FAIL(parser, alias.loc, _("'%s' is already defined, on line %u"), from->name,
                 from->loc.line);
    if (!ptx_prototypes_agree(ptx_prototype_of(from), ptx_prototype_of(to)))
        PTX_FAIL(parser, alias.loc, _("'%s' has other parameters than '%s'"), from->name, to->name);
    parser->aliases.items[from->number] = to;
}

static void redirect(const ptx_parser *parser, const ws_function **function)
{
    if (*function && parser->aliases.items[(*function)->number])
        *function = parser->aliases.items[(*function)->number];
}

static void redirect_initializers(const ptx_parser *parser, ws_variable **variables, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < variables[i]->relocations.count; j++)
            redirect(parser, &variables[i]->relocations.items[j].function);
}

static void redirect_function(const ptx_parser *parser, const ws_function *function)
{
    redirect_initializers(parser, function->variables.items, function->variables.count);
    for (uint32_t i = 0; i < function->code.count; i++) {
        const ws_instruction *instruction = &function->code.items[i];

        for (uint32_t j = 0; j < instruction->src_count; j++)
            if (instruction->src[j].kind == WS_OPERAND_FUNCTION)
                redirect(parser, &instruction->src[j].function);
    }
}

void ptx_resolve_aliases(ptx_parser *parser)
{
    const ws_module *module = parser->module;

    redirect_initializers(parser, module->variables.items, module->variables.count);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const ws_function *function = module->functions.items[i];
        ws_function *target = parser->aliases.items[i];

        if (target && !target->defined)
            PTX_FAIL(parser, function->loc, _("'%s' is an alias of '%s', which has no body"),
                     function->name, target->name);
        if (target)
            target->address_taken |= function->address_taken;
        redirect_function(parser, function);
    }
}
