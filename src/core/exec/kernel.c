#include <stdlib.h>
#include <string.h>

#include "core/exec/checks/race.h"
#include "core/exec/checks/waiting.h"
#include "core/exec/cluster.h"
#include "core/exec/mbarrier.h"
#include "core/exec/special.h"
#include "core/exec/step.h"
#include "core/ir/runtime_call.h"

static ws_step_kind kind_of(const ws_op *op)
{
    switch (op->form.opcode) {
    case WS_OP_SHFL:
    case WS_OP_VOTE:
    case WS_OP_MATCH:
    case WS_OP_REDUX:
    case WS_OP_ELECT:
    case WS_OP_BAR_WARP:
        return WS_KIND_COLLECTIVE;
    case WS_OP_MMA:
    case WS_OP_WMMA_MMA:
    case WS_OP_MOVMATRIX:
    case WS_OP_WMMA_LOAD:
    case WS_OP_WMMA_STORE:
    case WS_OP_LDMATRIX:
    case WS_OP_STMATRIX:
    case WS_OP_WGMMA:
    case WS_OP_TENSORMAP_COPY:
    case WS_OP_CLUSTER_ARRIVE:
        return WS_KIND_ALIGNED;
    case WS_OP_BRA:
        return WS_KIND_BRANCH;
    case WS_OP_BRX:
        return WS_KIND_TABLE_BRANCH;
    case WS_OP_EXIT:
        return WS_KIND_EXIT;
    case WS_OP_TRAP:
        return WS_KIND_TRAP;
    case WS_OP_ASSERT_FAIL:
        return WS_KIND_ASSERT_FAIL;
    case WS_OP_PRINT:
    case WS_OP_MALLOC:
    case WS_OP_FREE:
    case WS_OP_RUNTIME_CALL:
        return WS_KIND_SERVICE;
    case WS_OP_BAR_SYNC:
    case WS_OP_BAR_ARRIVE:
    case WS_OP_BAR_RED:
    case WS_OP_CLUSTER_WAIT:
    case WS_OP_WGMMA_WAIT: /* a product is done when it is in all four warps */
        return WS_KIND_BARRIER;
    case WS_OP_FENCE:
        return WS_KIND_FENCE;
    case WS_OP_NANOSLEEP:
    case WS_OP_CP_ASYNC_COMMIT:
    case WS_OP_CP_ASYNC_WAIT_GROUP:
    case WS_OP_CP_ASYNC_WAIT_ALL:
    case WS_OP_WGMMA_COMMIT:
    case WS_OP_BULK_COMMIT:
    case WS_OP_BULK_WAIT:
    case WS_OP_SETMAXNREG:
    case WS_OP_NOP:
        return WS_KIND_WAIT;
    default:
        return op->cost == WS_COST_MEMORY ? WS_KIND_MEMORY : WS_KIND_COMPUTE;
    }
}

/* For bar.warp.sync, the meeting of the lanes is all there is to do. */
static void only_meet(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    (void)exec, (void)op, (void)mask;
}

static ws_lane_fn *lane_fn_of(const ws_op *op, ws_level level)
{
    switch (op->form.opcode) {
    case WS_OP_READ_SPECIAL:
        return ws_read_special;
    case WS_OP_BAR_WARP:
        return only_meet;
    case WS_OP_MAPA:
        return ws_cluster_map;
    case WS_OP_CLUSTER_ARRIVE:
        return ws_cluster_arrive;
    default:
        return ws_find_mbarrier(op) ? ws_find_mbarrier(op) : ws_find_lane_fn(level, op);
    }
}

static bool may_reach_another_cta(const ws_form *form)
{
    return (form->space == WS_SPACE_SHARED || form->space == WS_SPACE_GENERIC) &&
           ((form->opcode >= WS_OP_LD && form->opcode <= WS_OP_RED) ||
            (form->opcode >= WS_OP_MBARRIER_ARRIVE && form->opcode <= WS_OP_MBARRIER_COMPLETE_TX));
}

/* Only mapa makes an address in another CTA, so no other kernel pays for looking. */
static void open_to_cluster(ws_kernel *kernel)
{
    ws_step *end = kernel->steps + kernel->program->op_count;
    bool maps = false;

    for (const ws_step *step = kernel->steps; step < end; step++) {
        const ws_form *form = &step->op.form;

        maps |= form->opcode == WS_OP_MAPA;
        kernel->spans_ctas |= maps || form->flags & WS_FLAG_MULTICAST;
    }
    for (ws_step *step = kernel->steps; maps && step < end; step++) {
        if (may_reach_another_cta(&step->op.form)) {
            step->run_here = step->run;
            step->run = ws_cluster_access;
        }
    }
}

static uint32_t instructions_of(const ws_op *op, const ws_gpu *gpu)
{
    if (op->joins_next)
        return 0;
    return op->overhead +
           op->repeat * (op->cost < WS_COST_COUNT ? gpu->costs[op->cost].instructions : 1);
}

static bool declares_heap_function(const ws_module *module)
{
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const ws_function *function = module->functions.items[i];
        ws_runtime_call call;

        if (!strcmp(function->name, "malloc") || !strcmp(function->name, "free") ||
            (ws_find_runtime_call(function, &call) &&
             (call.kind == WS_RUNTIME_Malloc || call.kind == WS_RUNTIME_Free ||
              call.kind == WS_RUNTIME_DeviceGetLimit)))
            return true;
    }
    return false;
}

static bool may_hear_from_others(const ws_op *op)
{
    return op->form.opcode == WS_OP_ATOM || op->form.opcode == WS_OP_MBARRIER_WAIT ||
           (op->form.opcode == WS_OP_LD &&
            (op->form.order != WS_ORDER_WEAK || op->form.cache == WS_CACHE_CV ||
             op->form.cache == WS_CACHE_CG));
}

ws_kernel *ws_kernel_create(const ws_program *program, const ws_gpu *gpu, ws_level level,
                            ws_error *error)
{
    ws_kernel *kernel = calloc(1, sizeof *kernel + program->op_count * sizeof(ws_step));

    if (!kernel) {
        ws_fail_no_memory(error);
        return NULL;
    }
    kernel->program = program;
    kernel->gpu = gpu;
    for (uint32_t pc = 0; pc < program->op_count; pc++) {
        const ws_op *op = &program->ops[pc];
        ws_step *step = &kernel->steps[pc];

        *step =
            (ws_step){ .instructions = instructions_of(op, gpu), .kind = kind_of(op), .op = *op };
        step->is_plain = step->kind <= WS_KIND_MEMORY;
        kernel->uses_heap |= op->form.opcode == WS_OP_MALLOC || op->form.opcode == WS_OP_FREE;
        kernel->polls |= may_hear_from_others(op);
        kernel->calls_runtime |= op->form.opcode == WS_OP_RUNTIME_CALL;
        if (step->kind > WS_KIND_ALIGNED)
            continue;
        step->run = lane_fn_of(op, level);
        if (!step->run) {
            ws_fail_as(error, WS_CAUSE_UNSUPPORTED,
                       (ws_loc){ program->module->name, op->origin->line, op->origin->column },
                       _("the instruction '%s' is not supported"), op->origin->name);
            free(kernel);
            return NULL;
        }
    }
    open_to_cluster(kernel);
    kernel->uses_heap |= kernel->calls_runtime && declares_heap_function(program->module);
    if (ws_find_waiting_loops(kernel))
        return kernel;
    ws_fail_no_memory(error);
    ws_kernel_free(kernel);
    return NULL;
}

void ws_kernel_free(ws_kernel *kernel)
{
    if (kernel)
        ws_free_waiting_loops(kernel);
    free(kernel);
}

bool ws_kernel_uses_heap(const ws_kernel *kernel)
{
    return kernel->uses_heap;
}

bool ws_kernel_calls_runtime(const ws_kernel *kernel)
{
    return kernel->calls_runtime;
}

bool ws_kernel_spans_ctas(const ws_kernel *kernel)
{
    return kernel->spans_ctas;
}

void ws_kernel_check_races(ws_kernel *kernel)
{
    kernel->checks_races = true;
    kernel->reads_flags = ws_race_reads_flags(kernel);
    for (uint32_t pc = 0; pc < kernel->program->op_count; pc++)
        kernel->steps[pc].is_plain = false;
}
