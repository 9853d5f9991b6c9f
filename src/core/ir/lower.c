/* Runs the passes. docs/lowering.md gives the reasons for their order. */
#include <stdlib.h>

#include "core/ir/passes.h"

enum {
    LEAST_REGISTERS = 16,
    BESIDE_ACCUMULATORS = 26, /* those of a wgmma start at register 24, and two follow */
};

typedef void pass(ir_body *body);

// clang-format off
static pass *const passes[] = {
    ir_tidy_flow, ir_zero_unwritten,
    ir_name_webs, ir_simplify, ir_remove_dead_code,
    ir_tidy_flow, ir_name_webs, ir_simplify, ir_remove_dead_code, 
    ir_coalesce, ir_tidy_flow, ir_unroll,
    ir_name_webs, ir_combine, ir_simplify_addresses, ir_remove_dead_code,
    ir_simplify, ir_remove_dead_code,
    ir_vectorize, ir_coalesce, ir_tidy_flow,
    ir_name_webs, ir_join, ir_predicate, ir_tidy_flow,
    ir_mark_uniform_registers, ir_schedule, ir_coalesce,
    ir_mark_uniform_registers, ir_add_overhead, ir_spill, ir_allocate,
};
// clang-format on

/* The registers of a thread that the GPU and the kernel's directives allow. */
static uint32_t register_limit(const ws_function *kernel, const ws_gpu *gpu)
{
    uint64_t limit = gpu->sm_thread_registers;
    uint64_t threads = ws_max(ws_volume(kernel->max_threads), ws_volume(kernel->required_threads));

    if (kernel->max_registers)
        limit = ws_min(limit, kernel->max_registers);
    if (threads) {
        uint64_t warps =
            ws_min(ws_div_up(threads, WS_WARP_SIZE), UINT32_MAX) * ws_max(kernel->min_ctas, 1);
        uint64_t share = gpu->sm_registers / WS_WARP_SIZE / ws_round_up(warps, gpu->sm_subcores);

        /* ptxas ignores a number of CTAs that an SM cannot hold. */
        if (warps <= gpu->sm_max_warps)
            limit = ws_min(limit, share - share % gpu->sm_register_step);
    }
    return (uint32_t)ws_max(limit, LEAST_REGISTERS);
}

/* A warpgroup may take the registers that another has given up. */
static uint32_t most_registers_set(const ir_body *body)
{
    uint32_t most = 0;

    IR_EACH_NODE_OF_BODY (node, body)
        if (ir_is(node, WS_OP_SETMAXNREG))
            most = ws_max(most, ir_bits(body, node->src[0]));
    return ws_min(most, body->gpu->sm_thread_registers);
}

/* A kernel that sets its registers starts with all that its directives allow. */
static uint32_t estimate_registers(const ir_body *body, uint32_t limit)
{
    uint64_t count = ws_max(body->pressure + IR_RESERVED_REGISTERS, LEAST_REGISTERS);

    if (most_registers_set(body) && limit < body->gpu->sm_thread_registers)
        return limit;
    IR_EACH_NODE_OF_BODY (node, body)
        if (ir_is(node, WS_OP_WGMMA))
            count = ws_max(count, node->dst_count + BESIDE_ACCUMULATORS);
    return (uint32_t)ws_min(count, limit);
}

static bool run_passes(ir_body *body, ws_program *program, ws_error *error)
{
    uint32_t limit = register_limit(body->kernel, body->gpu);

    body->register_limit = limit - IR_RESERVED_REGISTERS;
    ir_init_values(body);
    if (!ir_translate(body, program->module, error))
        return false;
    body->register_limit = ws_max(limit, most_registers_set(body)) - IR_RESERVED_REGISTERS;
    for (size_t i = 0; i < WS_COUNT(passes); i++) {
        ws_arena_free(&body->scratch);
        passes[i](body);
    }
    ir_emit(body, program);
    program->registers = estimate_registers(body, limit);
    return true;
}

static bool lower_into(ir_body *body, ws_program *program, jmp_buf *no_memory, ws_error *error)
{
    body->arena.on_failure = body->scratch.on_failure = program->arena.on_failure = no_memory;
    if (setjmp(*no_memory))
        return ws_fail_no_memory(error);
    return run_passes(body, program, error);
}

ws_program *ws_lower(const ws_module *module, const ws_function *kernel, const ws_gpu *gpu,
                     ws_error *error)
{
    ws_program *program = calloc(1, sizeof *program);

    if (!program) {
        ws_fail_no_memory(error);
        return NULL;
    }
    program->module = module;
    program->kernel = kernel;

    ir_body body = { .lasting = &program->arena, .gpu = gpu, .kernel = kernel };
    jmp_buf no_memory;
    bool lowered = lower_into(&body, program, &no_memory, error);

    ws_arena_free(&body.arena);
    ws_arena_free(&body.scratch);
    program->arena.on_failure = NULL;
    if (lowered)
        return program;
    ws_program_free(program);
    return NULL;
}

void ws_program_free(ws_program *program)
{
    if (program)
        ws_arena_free(&program->arena);
    free(program);
}
