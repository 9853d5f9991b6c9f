#include "core/ir/survey.h"

#include <stdlib.h>
#include <string.h>

#include "core/ir/architecture.h"
#include "core/ir/runtime_call.h"

enum {
    MAX_CALL_DEPTH = 256,
    INLINE_BUDGET = 50000, /* instructions that inlining may add to a function */
    STACK_BYTES = 4096,    /* at least, beyond one frame of each function that is not inlined */
    MAX_PASSED_BYTES = 65536,
    VECTOR_ALIGN = 16,
};

typedef struct {
    ir_body *body;
    ir_survey *survey;
    ws_error *error;
    WS_LIST(const ws_variable *) variables;
} surveyor;

bool ir_may_call(const ws_instruction *call, const ws_function *function)
{
    return function->address_taken && function->defined && !function->is_kernel &&
           function->params.count == call->src_count - 1 &&
           function->results.count == call->dst_count;
}

ws_opcode ir_system_call(const ws_instruction *call)
{
    static const struct {
        const char *name;
        ws_opcode opcode;
        unsigned results, arguments;
    } calls[] = {
        { "vprintf", WS_OP_PRINT, 1, 2 },
        { "__assertfail", WS_OP_ASSERT_FAIL, 0, 5 },
        { "malloc", WS_OP_MALLOC, 1, 1 },
        { "free", WS_OP_FREE, 0, 1 },
    };
    ws_runtime_call of_runtime;

    if (call->src[0].kind != WS_OPERAND_FUNCTION || call->src[0].function->defined)
        return WS_OP_UNSUPPORTED;
    for (size_t i = 0; i < WS_COUNT(calls); i++)
        if (!strcmp(call->src[0].function->name, calls[i].name) &&
            call->dst_count == calls[i].results && call->src_count == 1 + calls[i].arguments)
            return calls[i].opcode;
    if (ws_find_runtime_call(call->src[0].function, &of_runtime) && call->dst_count == 1 &&
        call->src_count == 1 + of_runtime.arguments)
        return WS_OP_RUNTIME_CALL;
    return WS_OP_UNSUPPORTED;
}

bool ir_access_is_direct(const ws_instruction *access)
{
    const ws_operand *address = &access->src[0];
    uint64_t element = ws_type_bits(access->form.types[0]) / 8;

    if (access->form.opcode != WS_OP_LD && access->form.opcode != WS_OP_ST)
        return false;
    if (access->form.space != WS_SPACE_PARAM || address->kind != WS_OPERAND_VARIABLE)
        return false;
    return element && (address->variable->offset + address->value) % ws_min(element, 4) == 0 &&
           address->value < address->variable->size &&
           element * access->form.lanes <= address->variable->size - address->value;
}

uint32_t ir_place(uint32_t *bytes, uint64_t size, uint32_t align)
{
    const uint64_t most = UINT32_C(1) << 31;
    uint64_t offset = ws_min(ws_round_up(*bytes, ws_max(align, 1)), most);

    *bytes = (uint32_t)ws_min(offset + ws_min(size, most), most);
    return (uint32_t)offset;
}

static ws_loc place_of(const surveyor *s, const ws_instruction *instruction)
{
    return (ws_loc){ s->survey->module->name, instruction->line, instruction->column };
}

static bool note_variable(surveyor *s, const ws_instruction *instruction, const ws_operand *operand)
{
    const ws_variable *variable = operand->variable;
    ir_variable_facts *facts = &s->survey->variables[variable->number];

    if (variable->external && variable->space != WS_SPACE_SHARED)
        return ws_fail_as(s->error, WS_CAUSE_UNSUPPORTED, place_of(s, instruction),
                          _("variable '%s' is not defined in this module"), variable->name);
    if (variable->space == WS_SPACE_PARAM && instruction->form.opcode != WS_OP_CALL &&
        !(operand->is_address && ir_access_is_direct(instruction)))
        facts->in_memory = true;
    if (!facts->reached)
        *WS_PUSH(&s->body->scratch, &s->variables) = variable;
    facts->reached = true;
    return true;
}

static bool visit(surveyor *s, const ws_function *function, unsigned depth);

static bool visit_indirect_call(surveyor *s, const ws_instruction *call, unsigned depth)
{
    s->survey->needs_stack = true;
    IR_EACH (function, s->survey->module->functions) {
        if (!ir_may_call(call, *function))
            continue;
        s->survey->functions[(*function)->number].called_indirectly = true;
        if (!visit(s, *function, depth + 1))
            return false;
    }
    return true;
}

static bool visit_call(surveyor *s, const ws_function *caller, const ws_instruction *call,
                       unsigned depth)
{
    if (depth >= MAX_CALL_DEPTH)
        return ws_fail_as(s->error, WS_CAUSE_UNSUPPORTED, place_of(s, call),
                          _("a chain of more than %d functions is not supported"), MAX_CALL_DEPTH);
    if (call->src[0].kind != WS_OPERAND_FUNCTION)
        return visit_indirect_call(s, call, depth);
    if (ir_system_call(call))
        return true;

    const ws_function *callee = call->src[0].function;
    ir_function_facts *from = &s->survey->functions[caller->number];
    ir_function_facts *to = &s->survey->functions[callee->number];

    if (!callee->defined || callee->is_kernel)
        return ws_fail_as(s->error, WS_CAUSE_UNSUPPORTED, place_of(s, call),
                          _("call to '%s', which this module does not define, is not supported"),
                          callee->name);
    if (!visit(s, callee, depth + 1))
        return false;
    if (to->visiting || from->size + to->size > caller->code.count + INLINE_BUDGET)
        to->out_of_line = true;
    if (to->out_of_line)
        s->survey->needs_stack = true;
    else
        from->size += to->size;
    return true;
}

/* A compiler has checked PTX that is for this GPU or an older one. */
static bool check_architecture(const surveyor *s, const ws_instruction *instruction)
{
    unsigned capability = s->body->gpu->capability, target = s->survey->module->target;
    bool is_strict = ws_came_with_clusters(instruction);
    unsigned least = is_strict             ? WS_FIRST_WITH_CLUSTERS
                     : target > capability ? ws_least_architecture(instruction)
                                           : 0;

    if (least > capability)
        return ws_fail_as(s->error, WS_CAUSE_UNSUPPORTED, place_of(s, instruction),
                          _("instruction '%s' needs sm_%u, but the simulated GPU is sm_%u"),
                          instruction->name, least, capability);
    return !is_strict || least <= target ||
           ws_fail_as(s->error, WS_CAUSE_UNSUPPORTED, place_of(s, instruction),
                      _("instruction '%s' needs sm_%u, but the module's .target is sm_%u"),
                      instruction->name, least, target);
}

static bool visit_instruction(surveyor *s, const ws_function *function,
                              const ws_instruction *instruction, unsigned depth)
{
    if (!check_architecture(s, instruction))
        return false;
    for (uint32_t i = 0; i < instruction->src_count; i++)
        if (instruction->src[i].kind == WS_OPERAND_VARIABLE &&
            !note_variable(s, instruction, &instruction->src[i]))
            return false;
    switch (instruction->form.opcode) {
    case WS_OP_UNSUPPORTED:
        return ws_fail_as(s->error, WS_CAUSE_UNSUPPORTED, place_of(s, instruction),
                          _("instruction '%s' is not supported"), instruction->name);
    case WS_OP_CALL:
        return visit_call(s, function, instruction, depth);
    case WS_OP_MAPA:
        s->survey->maps = true;
        return true;
    case WS_OP_ALLOCA:
    case WS_OP_STACKSAVE:
    case WS_OP_STACKRESTORE:
        s->survey->needs_stack = true;
        s->survey->functions[function->number].out_of_line = true;
        return true;
    default:
        return true;
    }
}

/* What calls pass is copied a word at a time, and so it counts toward the function's size. */
static bool note_passed(surveyor *s, ws_variable *const *variables, uint32_t count, uint64_t *size)
{
    for (uint32_t i = 0; i < count; i++) {
        const ws_variable *variable = variables[i];

        if (variable->space != WS_SPACE_PARAM || s->survey->variables[variable->number].of_kernel)
            continue;
        if (!variable->size || variable->size > MAX_PASSED_BYTES)
            return ws_fail_as(
                s->error, WS_CAUSE_UNSUPPORTED, variable->loc,
                _("parameter '%s' is not supported: a call passes 1 to %d bytes in each"),
                variable->name, MAX_PASSED_BYTES);
        *size += variable->size / 4;
    }
    return true;
}

static bool visit(surveyor *s, const ws_function *function, unsigned depth)
{
    ir_function_facts *facts = &s->survey->functions[function->number];

    if (facts->visited)
        return true;
    facts->visited = facts->visiting = true;
    facts->size = function->code.count;
    if (!note_passed(s, function->params.items, function->params.count, &facts->size) ||
        !note_passed(s, function->results.items, function->results.count, &facts->size) ||
        !note_passed(s, function->variables.items, function->variables.count, &facts->size))
        return false;
    IR_EACH (instruction, function->code)
        if (!visit_instruction(s, function, instruction, depth))
            return false;
    facts->visiting = false;
    *WS_PUSH(&s->body->scratch, &s->survey->order) = function;
    return true;
}

static int by_number(const void *a, const void *b)
{
    uint32_t left = (*(const ws_variable *const *)a)->number;
    uint32_t right = (*(const ws_variable *const *)b)->number;

    return (left > right) - (left < right);
}

bool ir_is_dynamic(const ws_variable *variable)
{
    return variable->external || !variable->size;
}

/* In the order of declaration. All arrays with no size begin at the same place. */
static void lay_out_shared(surveyor *s)
{
    ir_body *body = s->body;
    uint32_t dynamic_align = 1;

    if (s->variables.count)
        qsort(s->variables.items, s->variables.count, sizeof(const ws_variable *), by_number);
    IR_EACH (variable, s->variables) {
        if ((*variable)->space != WS_SPACE_SHARED)
            continue;
        if (ir_is_dynamic(*variable))
            dynamic_align =
                (uint32_t)ws_max(dynamic_align, ws_max((*variable)->align, VECTOR_ALIGN));
        else
            s->survey->variables[(*variable)->number].offset =
                ir_place(&body->static_shared_bytes, (*variable)->size, (*variable)->align);
    }
    body->dynamic_shared_offset = (uint32_t)ws_round_up(body->static_shared_bytes, dynamic_align);
    IR_EACH (variable, s->variables) {
        uint32_t *offset = &s->survey->variables[(*variable)->number].offset;

        if ((*variable)->space != WS_SPACE_SHARED)
            continue;
        if (ir_is_dynamic(*variable))
            *offset = body->dynamic_shared_offset;
        *WS_PUSH(body->lasting, &body->shared_variables) = (ws_shared_variable){
            (*variable)->name, *offset,
            ir_is_dynamic(*variable) ? 0 : (uint32_t)ws_min((*variable)->size, INT32_MAX)
        };
    }
}

/* The stack comes first and grows down, so that it overflows into addresses that are not there. */
static void reserve_stack(surveyor *s)
{
    uint32_t *bytes = &s->body->local_bytes;

    /* A call saves every live value, and so may take more room than ptxas gives it. */
    *bytes = (uint32_t)ws_max(STACK_BYTES, UINT64_C(2) * s->survey->module->stack_limit);
    IR_EACH (function, s->survey->order) {
        if (*function == s->body->kernel)
            continue;
        IR_EACH (variable, (*function)->variables)
            if ((*variable)->space == WS_SPACE_LOCAL)
                ir_place(bytes, (*variable)->size, (*variable)->align);
    }
    s->body->stack_bytes = ir_place(bytes, 0, VECTOR_ALIGN);
}

bool ir_survey_kernel(ir_body *body, const ws_module *module, ir_survey *survey, ws_error *error)
{
    surveyor s = { .body = body, .survey = survey, .error = error };

    *survey = (ir_survey){
        .module = module,
        .functions = IR_SCRATCH(body, ir_function_facts, module->functions.count),
        .variables = IR_SCRATCH(body, ir_variable_facts, module->variable_count),
    };
    if (!body->kernel->defined)
        return ws_fail(error, body->kernel->loc, _("kernel '%s' has no body"), body->kernel->name);
    IR_EACH (param, body->kernel->params)
        survey->variables[(*param)->number].of_kernel = true;
    if (!visit(&s, body->kernel, 0))
        return false;
    lay_out_shared(&s);
    if (survey->needs_stack)
        reserve_stack(&s);
    return true;
}
