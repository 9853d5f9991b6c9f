#include "core/timing/timed_op.h"

enum {
    LINE_INSTRUCTIONS = 8,
    KIB_INSTRUCTIONS = 64,
    /* A longer sequence is a routine such as division, each step of which needs the one before. */
    MOST_PIPELINED = 4,
};

static const uint8_t unit_of_cost[] = {
#define X(NAME, key, unit, help) WS_UNIT_##unit,
    WS_COST_CLASSES(X)
#undef X
};

typedef WS_LIST(ws_timed_operand) entry_list;

static void add_entry(ws_arena *arena, const ws_program *program, entry_list *list, ws_slot slot)
{
    uint32_t entry = ws_scoreboard_entry(program, slot);

    if (slot & WS_SLOT_CONSTANT)
        return;
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i].entry == entry)
            return;
    *WS_PUSH(arena, list) = (ws_timed_operand){ slot, entry, 0 };
}

/* Results are waited for too, since a load may still be about to write them. */
static const ws_op *list_operands(ws_arena *arena, const ws_program *program, const ws_op *op,
                                  ws_timed_op *timed)
{
    entry_list waits = { 0 }, writes = { 0 };

    for (;; op++) {
        add_entry(arena, program, &waits, op->guard);
        for (unsigned i = 0; i < op->src_count; i++)
            add_entry(arena, program, &waits, op->src[i]);
        for (unsigned i = 0; i < op->dst_count; i++)
            add_entry(arena, program, &waits, op->dst[i]);
        if (!op->joins_next)
            break;
    }
    for (unsigned i = 0; i < op->dst_count; i++)
        add_entry(arena, program, &writes, op->dst[i]);
    timed->waits = waits.items;
    timed->wait_count = waits.count;
    timed->writes = writes.items;
    timed->write_count = writes.count;
    return op;
}

static void count_operations(ws_timed_op *timed)
{
    const ws_form *form = &timed->op->form;
    ws_type type = form->types[0];
    bool is_fused = form->opcode == WS_OP_FMA || form->opcode == WS_OP_MAD;

    if (timed->op->cost == WS_COST_TENSOR) {
        timed->operations = 2U * form->m * form->n * form->k / WS_WARP_SIZE;
        timed->operations_offset = offsetof(ws_stats, tensor_operations);
    } else if (ws_type_is_float(type) && (is_fused || form->opcode == WS_OP_ADD ||
                                          form->opcode == WS_OP_SUB || form->opcode == WS_OP_MUL)) {
        timed->operations = (is_fused ? 2 : 1) * (type == WS_F16X2 || type == WS_BF16X2 ? 2 : 1);
        timed->operations_offset = type == WS_F64   ? offsetof(ws_stats, fp64_operations)
                                   : type == WS_F32 ? offsetof(ws_stats, fp32_operations)
                                                    : offsetof(ws_stats, fp16_operations);
    }
}

static void price_compute(const ws_gpu *gpu, ws_timed_op *timed)
{
    const ws_op *op = timed->op;
    ws_cost cost = gpu->costs[op->cost];

    timed->port = unit_of_cost[op->cost];
    timed->action = timed->port == WS_UNIT_LSU ? WS_ACTION_SHUFFLE : WS_ACTION_COMPUTE;
    timed->interval = cost.interval * op->repeat;
    timed->latency = cost.latency + cost.interval * (op->repeat - 1);
    if (cost.instructions > MOST_PIPELINED)
        timed->gap = ws_max(cost.latency / cost.instructions, 1);
    if (ws_cost_has_slow_path(op->cost)) {
        bool divides = op->cost == WS_COST_F32_DIV || op->cost == WS_COST_F64_DIV;

        timed->action = WS_ACTION_ROUTINE;
        timed->slow_fillers =
            (uint32_t)(cost.instructions * (divides ? gpu->sm_slow_division : gpu->sm_slow_root));
    }
}

static ws_action memory_action(ws_opcode opcode)
{
    switch (opcode) {
    case WS_OP_ST:
    case WS_OP_WMMA_STORE:
    case WS_OP_STMATRIX:
    case WS_OP_SUST:
        return WS_ACTION_STORE;
    case WS_OP_ATOM:
    case WS_OP_RED:
    case WS_OP_SURED:
        return WS_ACTION_ATOMIC;
    default:
        return WS_ACTION_LOAD;
    }
}

static uint8_t memory_port(const ws_op *op, ws_action action)
{
    if (op->form.space == WS_SPACE_CONST || op->form.space == WS_SPACE_PARAM)
        return WS_UNIT_CONSTANT;
    if (op->form.space == WS_SPACE_SHARED && op->form.opcode != WS_OP_CP_ASYNC)
        return WS_UNIT_LSU;
    return action == WS_ACTION_LOAD ? WS_PORT_LOAD : WS_PORT_STORE;
}

static void describe_memory(ws_timed_op *timed)
{
    const ws_form *form = &timed->op->form;
    /* An SM's own accesses stay in order, so ordering within a CTA costs nothing. */
    bool leaves_sm = form->scope != WS_SCOPE_CTA && form->space != WS_SPACE_SHARED;

    timed->action = memory_action(form->opcode);
    timed->port = memory_port(timed->op, timed->action);
    timed->acquires =
        leaves_sm && (form->order == WS_ORDER_ACQUIRE || form->order == WS_ORDER_ACQ_REL);
    timed->releases =
        leaves_sm && (form->order == WS_ORDER_RELEASE || form->order == WS_ORDER_ACQ_REL);
    timed->bypasses_l1 = form->cache == WS_CACHE_CG || form->cache == WS_CACHE_CV ||
                         (leaves_sm && form->order != WS_ORDER_WEAK);
    timed->is_float = ws_type_is_float(form->types[0]);
    timed->streamed = form->cache == WS_CACHE_CS || form->cache == WS_CACHE_LU;
}

static void price_texturing(const ws_gpu *gpu, ws_timed_op *timed)
{
    bool samples = timed->op->form.types[1] == WS_F32;
    uint32_t latency = samples ? gpu->texture_sample_latency : gpu->texture_fetch_latency;

    timed->texture_lanes = samples ? gpu->texture_samples : gpu->texture_fetches;
    timed->latency = ws_max(latency, gpu->l1_latency) - gpu->l1_latency;
}

static void describe_asynchronous(ws_timed_op *timed)
{
    const ws_form *form = &timed->op->form;

    switch (form->opcode) {
    case WS_OP_BULK_COPY:
        timed->action = form->mode != WS_MODE_STORE ? WS_ACTION_LOAD
                        : form->combine             ? WS_ACTION_ATOMIC
                                                    : WS_ACTION_STORE;
        timed->port = WS_UNIT_LSU;
        break;
    case WS_OP_WGMMA:
        timed->action = WS_ACTION_PRODUCT;
        timed->port = WS_UNIT_TENSOR;
        break;
    case WS_OP_CLUSTER_ARRIVE:
        timed->releases = form->order == WS_ORDER_RELEASE;
        return;
    case WS_OP_WGMMA_COMMIT ... WS_OP_BULK_WAIT:
        break;
    default:
        if (form->mode != WS_MODE_TRY)
            return;
    }
    timed->is_asynchronous = true;
}

/* Such a load is an operand in machine code, or a move; it does not pass the constant unit. */
static bool reads_fixed_constant(const ws_op *op)
{
    return op->form.opcode == WS_OP_LD &&
           (op->form.space == WS_SPACE_CONST || op->form.space == WS_SPACE_PARAM) &&
           op->src[0] & WS_SLOT_CONSTANT;
}

/* The two pipes of a sub-core's FMA unit share their results. */
static uint8_t pipe_of(const ws_timed_op *timed)
{
    return timed->port == WS_UNIT_IMAD ? WS_UNIT_FMA : timed->port;
}

/* `writers` is by scoreboard entry. The nearest above is taken to be the one that is waited for. */
static void add_delays(const ws_grid *grid, ws_timed_op *timed, const ws_timed_op **writers)
{
    const ws_op *op = timed->op;

    for (ws_timed_operand *wait = timed->waits; wait < timed->waits + timed->wait_count; wait++) {
        const ws_timed_op *writer = writers[wait->entry];

        if (wait->slot == op->guard)
            wait->delay = ws_due_at(grid->gpu->sm_guard_latency, 0);
        else if (writer && pipe_of(writer) <= WS_UNIT_FMA && pipe_of(writer) != pipe_of(timed))
            wait->delay = ws_due_at(grid->gpu->sm_forward_latency, 0);
    }
    for (unsigned i = 0; i < timed->write_count; i++)
        writers[timed->writes[i].entry] = timed;
}

static void fill(ws_timed_program *program, const ws_grid *grid)
{
    const ws_program *lowered = grid->program;
    const ws_timed_op **writers = WS_NEW(&program->arena, const ws_timed_op *, program->entries);
    uint32_t address = 0, next_access = 0; /* in machine instructions */

    program->ops = WS_NEW(&program->arena, ws_timed_op, lowered->op_count);

    for (uint32_t pc = 0; pc < lowered->op_count; pc++) {
        ws_timed_op *timed = &program->ops[pc];

        timed->op = list_operands(&program->arena, lowered, &lowered->ops[pc], timed);

        const ws_step *last = &grid->steps[timed->op - lowered->ops];

        timed->first_pc = pc && lowered->ops[pc - 1].joins_next ? timed[-1].first_pc : pc;
        timed->last_pc = timed->op - lowered->ops;
        timed->fillers = last->instructions - 1;
        timed->gap = timed->interval = 1;
        timed->fetch_line = grid->first_line + address / LINE_INSTRUCTIONS;
        if (timed->op->cost < WS_COST_COUNT) {
            price_compute(grid->gpu, timed);
            count_operations(timed);
        } else if (reads_fixed_constant(timed->op)) {
            timed->action = WS_ACTION_COMPUTE;
            timed->port = WS_UNIT_CONTROL;
            timed->latency = grid->gpu->costs[WS_COST_INT_ADD].latency;
        } else if (timed->op->cost == WS_COST_MEMORY && last->kind != WS_KIND_FENCE) {
            describe_memory(timed);
            if (ws_opcode_is_texture(timed->op->form.opcode))
                price_texturing(grid->gpu, timed);
        } else {
            timed->action = WS_ACTION_CONTROL;
            timed->port = WS_UNIT_CONTROL;
        }
        describe_asynchronous(timed);
        timed->lead_in = timed->op->lead_in;
        if (timed->port >= WS_FIRST_SM_PORT && timed->first_pc == pc) {
            timed->lead_in = ws_max(timed->lead_in, ws_max(next_access, address) - address);
            next_access = address + grid->gpu->sm_memory_interval;
        }
        if (timed->first_pc == pc)
            add_delays(grid, timed, writers);
        address += grid->steps[pc].instructions;
    }
    program->fetch_latency = grid->gpu->icache_miss_latency;
    if (address / KIB_INSTRUCTIONS > grid->gpu->icache_second_kib)
        program->fetch_latency += grid->gpu->icache_far_latency;
}

bool ws_timed_program_init(ws_timed_program *program, const ws_grid *grid, ws_mapping *scoreboards)
{
    size_t warps =
        (size_t)grid->gpu->sm_count * grid->occupancy.ctas_per_sm * grid->occupancy.warps_per_cta;
    uint32_t entries =
        ws_round_up(grid->program->rows + grid->program->predicate_rows * WS_WARP_SIZE + 1,
                    WS_HOST_LINE_BYTES / sizeof(ws_due));
    jmp_buf on_failure;

    if (!ws_mapping_reserve(scoreboards, warps * entries * sizeof(ws_due), true))
        return false;
    *program = (ws_timed_program){ .arena.on_failure = &on_failure,
                                   .entries = entries,
                                   .scoreboards = (ws_due *)scoreboards->bytes };
    if (setjmp(on_failure)) {
        ws_timed_program_destroy(program);
        return false;
    }
    fill(program, grid);
    return true;
}

void ws_timed_program_destroy(ws_timed_program *program)
{
    ws_arena_free(&program->arena);
}
