#include "core/timing/lines.h"

#include <stdlib.h>

#include "core/timing/warp_time.h"

#define NO_PC UINT32_MAX

/* What is needed of an instruction once its launch is over, when its kernel may be gone. */
typedef struct ws_counted_op {
    uint32_t row;
    uint32_t memory_row, shared_row; /* where its waits for loaded data count */
    uint32_t barrier_row;            /* and the time that a barrier takes to let it go */
    uint32_t instructions, interval;
    uint8_t unit;
    bool is_branch;
    bool has_executions; /* it stands for its line once, not for a further part of it */
} counted_op;

static int compare_rows(const void *a, const void *b)
{
    uint32_t first = ((const ws_line_row *)a)->ptx_line,
             second = ((const ws_line_row *)b)->ptx_line;

    return (first > second) - (first < second);
}

static void list_rows(ws_lines *lines, const ws_program *program)
{
    ws_line_row *rows = lines->rows = WS_NEW(&lines->arena, ws_line_row, program->op_count);
    uint32_t count = 0;

    for (uint32_t pc = 0; pc < program->op_count; pc++) {
        const ws_instruction *origin = program->ops[pc].origin;

        if (!count || rows[count - 1].ptx_line != origin->line)
            rows[count++] = (ws_line_row){ .ptx_line = origin->line,
                                           .source_file = origin->source_file,
                                           .source_line = origin->source_line };
    }
    qsort(rows, count, sizeof *rows, compare_rows);
    for (uint32_t i = 0; i < count; i++)
        if (!lines->row_count || rows[lines->row_count - 1].ptx_line != rows[i].ptx_line)
            rows[lines->row_count++] = rows[i];
}

static uint32_t row_of(const ws_lines *lines, const ws_op *op)
{
    const ws_line_row wanted = { .ptx_line = op->origin->line };

    return (const ws_line_row *)bsearch(&wanted, lines->rows, lines->row_count, sizeof wanted,
                                        compare_rows) -
           lines->rows;
}

static void describe_ops(ws_lines *lines, const ws_grid *grid, const ws_timed_program *program)
{
    uint32_t barrier = NO_PC; /* the instruction before, if it is one */

    for (uint32_t pc = 0; pc < lines->op_count; pc++) {
        const ws_timed_op *timed = &program->ops[pc];
        const ws_step *step = &grid->steps[pc];
        uint32_t row = row_of(lines, &step->op);
        bool is_barrier = step->kind == WS_KIND_BARRIER || step->op.form.opcode == WS_OP_NANOSLEEP;

        lines->ops[pc] = (counted_op){
            .row = row,
            .memory_row = row,
            .shared_row = row,
            .barrier_row = is_barrier || barrier == NO_PC ? row : lines->ops[barrier].row,
            .instructions = step->instructions,
            .interval = timed->action <= WS_ACTION_ROUTINE ? timed->interval : 0,
            .unit = timed->port,
            .is_branch = step->kind == WS_KIND_BRANCH || step->kind == WS_KIND_TABLE_BRANCH,
            .has_executions = step->op.ptx_count,
        };
        if (step->instructions)
            barrier = is_barrier ? pc : NO_PC;
    }
}

/* Of the loads that wrote an instruction's operands, the one nearest above it is taken to be the
 * one that it waits for. The second round finds those at the end of a loop. */
static void find_awaited_loads(ws_lines *lines, const ws_timed_program *program)
{
    uint32_t count = lines->op_count, *writers = WS_NEW(&lines->arena, uint32_t, program->entries);

    memset(writers, UINT8_MAX, program->entries * sizeof *writers);
    for (uint32_t turn = 0; turn < 2 * count; turn++) {
        const ws_timed_op *op = &program->ops[turn % count];
        counted_op *counted = &lines->ops[turn % count];
        uint32_t newest_memory = 0, newest_shared = 0;

        if (!counted->instructions)
            continue;
        op = &program->ops[op->first_pc];
        for (unsigned i = 0; i < op->wait_count; i++) {
            uint32_t written = writers[op->waits[i].entry];
            const ws_timed_op *writer = written == NO_PC ? NULL : &program->ops[written % count];

            if (!writer || writer->port < WS_FIRST_SM_PORT)
                continue;
            if (writer->port >= WS_PORT_STORE && written >= newest_memory)
                counted->memory_row = lines->ops[(newest_memory = written) % count].row;
            if (writer->port < WS_PORT_STORE && written >= newest_shared)
                counted->shared_row = lines->ops[(newest_shared = written) % count].row;
        }
        for (unsigned i = 0; i < op->write_count; i++)
            writers[op->writes[i].entry] = turn;
    }
}

bool ws_lines_begin_launch(ws_lines *lines, const ws_grid *grid, const ws_timed_program *program,
                           uint32_t workers)
{
    uint32_t op_count = grid->program->op_count;
    jmp_buf on_failure;

    ws_arena_free(&lines->arena);
    lines->arena = (ws_arena){ .on_failure = &on_failure };
    lines->op_count = lines->row_count = 0;
    lines->workers = workers;
    lines->stride = ws_round_up(op_count * sizeof(ws_line_stats), WS_HOST_LINE_BYTES);
    if (!ws_mapping_reserve(&lines->counts, lines->stride * workers, false))
        return false;
    if (setjmp(on_failure)) {
        lines->op_count = lines->row_count = 0;
        return false;
    }
    memset(lines->counts.bytes, 0, lines->stride * workers);
    list_rows(lines, grid->program);
    lines->ops = WS_NEW(&lines->arena, counted_op, op_count);
    lines->op_count = op_count;
    describe_ops(lines, grid, program);
    find_awaited_loads(lines, program);
    return true;
}

void ws_lines_destroy(ws_lines *lines)
{
    ws_arena_free(&lines->arena);
    ws_mapping_free(&lines->counts);
}

void ws_lines_add_unit_use(const ws_lines *lines, ws_stats *stats)
{
    uint64_t busy[WS_PORT_COUNT] = { 0 };

    for (uint32_t worker = 0; worker < lines->workers; worker++) {
        const ws_line_stats *counts = ws_lines_of_worker(lines, worker);

        for (uint32_t pc = 0; pc < lines->op_count; pc++)
            busy[lines->ops[pc].unit] += counts[pc].executions * lines->ops[pc].interval;
    }
    stats->alu_busy_cycles += busy[WS_UNIT_ALU];
    stats->fma_busy_cycles += busy[WS_UNIT_FMA];
    stats->imad_busy_cycles += busy[WS_UNIT_IMAD];
    stats->fp64_busy_cycles += busy[WS_UNIT_FP64];
    stats->sfu_busy_cycles += busy[WS_UNIT_SFU];
    stats->tensor_busy_cycles += busy[WS_UNIT_TENSOR];
}

static void move_state(ws_line_stats *from, ws_line_row *to, ws_warp_state state)
{
    to->stats.state_cycles[state] += from->state_cycles[state];
    from->state_cycles[state] = 0;
}

/* SMs count an instruction at the last of its operations, and its lanes only once. They
 * count no branches, and keep the lanes of detours there. */
static void add_to_rows(ws_lines *lines, uint32_t pc, ws_line_stats counts)
{
    const counted_op *op = &lines->ops[pc];

    counts.warp_instructions += counts.executions * op->instructions;
    counts.thread_instructions = counts.thread_instructions * op->instructions + counts.branches;
    counts.branches = op->is_branch ? counts.executions : 0;
    move_state(&counts, &lines->rows[op->memory_row], WS_STATE_MEMORY);
    move_state(&counts, &lines->rows[op->shared_row], WS_STATE_SHARED);
    move_state(&counts, &lines->rows[op->barrier_row], WS_STATE_BARRIER);
    move_state(&counts, &lines->rows[op->barrier_row], WS_STATE_TENSOR);
    counts.executions = 0;
    ws_line_stats_add(&lines->rows[op->row].stats, &counts);
}

static uint64_t executions_at(const ws_lines *lines, uint32_t pc)
{
    uint64_t executions = 0;

    while (!lines->ops[pc].instructions)
        pc++;
    for (uint32_t worker = 0; worker < lines->workers; worker++)
        executions += ws_lines_of_worker(lines, worker)[pc].executions;
    return executions;
}

/* Unrolled copies of a line add up. Its further parts count only where nothing else does. */
static void count_executions(ws_lines *lines)
{
    for (uint32_t pc = 0; pc < lines->op_count; pc++)
        if (lines->ops[pc].has_executions)
            lines->rows[lines->ops[pc].row].stats.executions += executions_at(lines, pc);
    for (uint32_t pc = 0; pc < lines->op_count; pc++)
        if (!lines->rows[lines->ops[pc].row].stats.executions)
            lines->rows[lines->ops[pc].row].stats.executions = executions_at(lines, pc);
}

void ws_lines_sum(ws_lines *lines, const ws_sm *sms, const ws_tenant *tenants, uint32_t sm_count,
                  uint64_t cycle)
{
    for (uint32_t i = 0; i < lines->row_count; i++)
        lines->rows[i].stats = (ws_line_stats){ 0 };
    for (uint32_t worker = 0; worker < lines->workers; worker++)
        for (uint32_t pc = 0; pc < lines->op_count; pc++)
            add_to_rows(lines, pc, ws_lines_of_worker(lines, worker)[pc]);
    for (const ws_sm *sm = sms; lines->op_count && sm < sms + sm_count; sm++) {
        WS_EACH_BIT (slot, tenants[sm - sms].unretired) {
            ws_line_stats open = { 0 };

            ws_add_interval(sm, &sm->warps[slot], cycle, open.state_cycles, NULL);
            add_to_rows(lines, sm->warps[slot].next->last_pc, open);
        }
    }
    count_executions(lines);
}
