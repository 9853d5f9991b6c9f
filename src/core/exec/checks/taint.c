/* Values that stem from unwritten memory. Libraries read such memory on purpose, as the rest of a
 * partial tile, and drop it. So a read is reported only once its value is used: stored to global
 * memory, printed, or deciding a branch, a store or an atomic.
 *
 * They also let it choose between sound values, such as whether to move an index that is past its
 * end anyway. Such an indirect taint counts only where the value itself is stored or printed.
 *
 * A warp has a row of taints for each predicate, each register and each word of local memory. */
#include <stdlib.h>

#include "core/exec/checks/ledger.h"
#include "core/exec/peek.h"

enum { WORD_BYTES = 4, ADDRESS_SLOTS = 2, MOST_READS = 1 << 16, INDIRECT = 1 << 30 };

typedef race_taint taint_row[WS_WARP_SIZE];

static size_t predicate_count(const ws_program *program)
{
    return (size_t)program->predicate_rows * WS_WARP_SIZE;
}

static size_t first_local_row(const ws_program *program)
{
    return predicate_count(program) + program->rows;
}

static const ws_program *program_of(const ws_exec *exec)
{
    return exec->warp->cta->ledger->grid->program;
}

static bool is_predicate(const ws_exec *exec, ws_slot slot)
{
    return slot < predicate_count(program_of(exec));
}

static race_taint *taints_of(const ws_exec *exec, ws_slot slot)
{
    size_t row =
        is_predicate(exec, slot) ? slot : predicate_count(program_of(exec)) + slot / WS_WARP_SIZE;

    return race_warp_of(exec->warp)->taints[row];
}

static race_taint taint_of(const ws_exec *exec, ws_slot slot, unsigned lane)
{
    return slot & WS_SLOT_CONSTANT ? 0 : taints_of(exec, slot)[lane];
}

static race_taint indirect(race_taint taint)
{
    return taint ? taint | INDIRECT : 0;
}

static race_taint if_direct(race_taint taint)
{
    return taint & INDIRECT ? 0 : taint;
}

static race_taint worse(race_taint a, race_taint b)
{
    return if_direct(a) || !b ? a : b;
}

static bool open_taints(ws_exec *exec)
{
    const ws_grid *grid = exec->warp->cta->ledger->grid;
    race_warp *known = race_warp_of(exec->warp);

    if (!known->taints)
        known->taints =
            calloc(first_local_row(grid->program) + grid->local_rows, sizeof(taint_row));
    return known->taints || race_out_of_memory(exec->core);
}

/* Gives 0 if there is no room. */
static race_taint number_read(ws_ledger *ledger, race_read read)
{
    if (ledger->read_count == ledger->read_room) {
        uint32_t room = 2 * ledger->read_room + WS_WARP_SIZE;
        race_read *grown = ledger->read_room < MOST_READS
                               ? reallocarray(ledger->reads, room, sizeof *grown)
                               : NULL;

        if (!grown)
            return 0;
        ledger->reads = grown;
        ledger->read_room = room;
    }
    ledger->reads[ledger->read_count++] = read;
    return ledger->read_count;
}

void race_use_taint(ws_exec *exec, const ws_op *op, race_taint taint)
{
    ws_ledger *ledger = exec->warp->cta->ledger;

    if (!taint || ledger->used)
        return;
    ledger->used = taint & ~INDIRECT;
    ledger->use = op;
    /* Shared memory may yet be written by another thread, and then the race is the better report.
     */
    if (ledger->reads[ledger->used - 1].space != WS_SPACE_SHARED)
        race_report_use(exec);
}

/* An element with some written bytes counts as written, since structures have padding. */
static race_taint read_element(const race_lane *access, ws_space space, uint64_t address,
                               const race_taint *taints, unsigned bytes)
{
    const ws_warp *warp = access->exec->warp;

    for (unsigned i = 0; i < bytes; i++)
        if (!taints[i])
            return 0;
    if (taints[0] != RACE_UNWRITTEN)
        return taints[0];
    return number_read(warp->cta->ledger,
                       (race_read){ access->op, race_thread(warp, access->lane), space, address });
}

static unsigned element_bytes(const race_lane *access)
{
    unsigned bytes = ws_min(ws_type_bits(access->op->form.types[0]) / 8, access->bytes);

    return bytes ? bytes : 1;
}

/* A structure is copied in vectors, whose elements may be padding after a member. */
static bool may_be_padding(const race_taint *taints, unsigned at)
{
    enum { WIDEST_MEMBER = 8 };

    return taints[at] == RACE_UNWRITTEN && !taints[at / WIDEST_MEMBER * WIDEST_MEMBER];
}

void race_take_taints(const race_lane *access, ws_space space, uint64_t address,
                      const race_taint taints[RACE_MAX_BYTES])
{
    ws_exec *exec = access->exec;
    const ws_op *op = access->op;

    if (access->use == WS_USE_ATOMIC && op->form.combine != WS_COMBINE_EXCH)
        race_use_taint(exec, op, read_element(access, space, address, taints, access->bytes));
    if (race_copies_taints(op))
        exec->warp->cta->ledger->copied[access->lane] =
            read_element(access, space, address, taints, access->bytes);
    for (unsigned i = 0; op->form.opcode == WS_OP_LD && i < op->dst_count; i++) {
        unsigned bytes = element_bytes(access);
        unsigned first = i * ws_min(bytes, WORD_BYTES) / bytes * bytes;
        race_taint taint =
            may_be_padding(taints, first)
                ? 0
                : read_element(access, space, address + first, taints + first, bytes);

        if (taint && open_taints(exec))
            taints_of(exec, op->dst[i])[access->lane] = taint;
    }
}

race_taint race_stored_taint(const race_lane *access, unsigned first, unsigned bytes)
{
    const ws_exec *exec = access->exec;
    const ws_op *op = access->op;
    race_taint taint = 0;

    if (race_copies_taints(op))
        return exec->warp->cta->ledger->copied[access->lane];
    if (op->form.opcode != WS_OP_ST || !race_warp_of(exec->warp)->taints)
        return 0;

    unsigned step = ws_min(element_bytes(access), WORD_BYTES);

    for (unsigned at = first; at < first + bytes; at += step) {
        race_taint part = taint_of(exec, op->src[ADDRESS_SLOTS + at / step], access->lane);

        if (!part)
            return 0;
        taint = taint ? taint : part;
    }
    return taint;
}

/* These are kept inverted, so that they start as RACE_UNWRITTEN and cost no page until used. */
static race_taint *local_taint(const ws_exec *exec, uint32_t offset, unsigned lane)
{
    return &race_warp_of(exec->warp)
                ->taints[first_local_row(program_of(exec)) + offset / WORD_BYTES][lane];
}

void race_touch_local(const race_lane *access)
{
    race_taint taints[RACE_MAX_BYTES] = { 0 };

    if (!open_taints(access->exec))
        return;
    for (unsigned at = 0; at < access->bytes; at++) {
        race_taint *word = local_taint(access->exec, access->offset + at, access->lane);

        /* One taint cannot stand for the parts of a word. */
        if (access->use == WS_USE_STORE && at % WORD_BYTES == 0)
            *word = ~(access->bytes < WORD_BYTES ? 0 : race_stored_taint(access, at, WORD_BYTES));
        taints[at] = ~*word;
    }
    if (access->use == WS_USE_LOAD)
        race_take_taints(access, WS_SPACE_LOCAL, access->offset, taints);
}

static race_taint taint_of_any(const ws_exec *exec, const ws_op *op, unsigned count, unsigned lane)
{
    race_taint taint = 0;

    for (unsigned i = 0; i < count; i++)
        taint = worse(taint, taint_of(exec, op->src[i], lane));
    return taint;
}

/* Whether a sound source settles the result of `how` alone, as false does that of `and`. */
static bool settles(const ws_exec *exec, const ws_op *op, unsigned source, ws_combine how,
                    bool is_bit, unsigned lane)
{
    uint32_t bits = is_bit ? -(ws_source_predicate(exec, op, source) >> lane & 1)
                           : ws_row(exec, op->src[source])[lane];

    return !taint_of(exec, op->src[source], lane) &&
           ((how == WS_COMBINE_AND && !bits) || (how == WS_COMBINE_OR && bits == UINT32_MAX));
}

/* What a setp would give a lane if its last source, a predicate, were negated as `flip` says. */
static bool try_setp(const ws_exec *exec, const ws_op *op, bool flip, unsigned lane)
{
    ws_exec same = *exec;
    ws_op trial = *op;
    uint32_t *word = ws_row(exec, op->dst[0]), before = *word;

    trial.negated ^= flip << (op->src_count - 1);
    trial.dst_count = 1;
    ws_find_lane_fn(WS_LEVEL_PORTABLE, op)(&same, &trial, UINT32_C(1) << lane);

    bool result = *word >> lane & 1;

    *word = before;
    return result;
}

/* Either its comparison or the predicate that it is combined with may settle it. */
static bool setp_is_settled(const ws_exec *exec, const ws_op *op, unsigned lane)
{
    unsigned last = op->src_count - 1;

    if (!is_predicate(exec, op->src[last]))
        return false;
    if (taint_of_any(exec, op, last, lane))
        return settles(exec, op, last, op->form.combine, true, lane);
    return try_setp(exec, op, false, lane) == try_setp(exec, op, true, lane);
}

static race_taint taint_of_result(const ws_exec *exec, const ws_op *op, unsigned lane)
{
    race_taint any = taint_of_any(exec, op, op->src_count, lane);
    ws_combine how = op->form.opcode == WS_OP_AND ? WS_COMBINE_AND : WS_COMBINE_OR;
    bool is_bit = op->form.types[0] == WS_PRED;

    switch (any ? op->form.opcode : WS_OP_UNSUPPORTED) {
    case WS_OP_SELP:
        return worse(taint_of(exec, op->src[!(ws_source_predicate(exec, op, 2) >> lane & 1)], lane),
                     indirect(taint_of(exec, op->src[2], lane)));
    case WS_OP_AND:
    case WS_OP_OR:
        return settles(exec, op, 0, how, is_bit, lane) || settles(exec, op, 1, how, is_bit, lane)
                   ? 0
                   : any;
    case WS_OP_SETP:
        return setp_is_settled(exec, op, lane) ? 0 : if_direct(any);
    case WS_OP_SUB: /* an exclusive scan takes its own value out again */
        return taint_of(exec, op->src[0], lane) == taint_of(exec, op->src[op->src_count / 2], lane)
                   ? 0
                   : any;
    case WS_OP_PRMT:
    case WS_OP_BFI: /* these pack small values, of which some may be sound */
        for (unsigned i = 0; i < 2; i++)
            if (!(op->src[i] & WS_SLOT_CONSTANT) && !taint_of(exec, op->src[i], lane))
                return 0;
        return any;
    default:
        return any;
    }
}

/* The shuffle itself moves the taints, on a scratch set of registers. */
static void shuffle_taints(const ws_exec *exec, const ws_step *step, uint32_t mask, taint_row moved)
{
    enum { SOURCES = 4 };
    _Alignas(WS_HOST_LINE_BYTES) taint_row rows[SOURCES];
    const ws_slot slots[SOURCES] = { 0, WS_WARP_SIZE, 2 * WS_WARP_SIZE, 3 * WS_WARP_SIZE };
    ws_exec scratch = { { rows[0], exec->banks[1] }, exec->warp, exec->core };
    ws_op op = step->op;

    for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
        rows[0][lane] = taint_of(exec, op.src[0], lane);
    for (unsigned i = 1; i < SOURCES; i++)
        memcpy(rows[i], ws_row(exec, op.src[i]), sizeof *rows);
    op.src = op.dst = slots;
    op.dst_count = 1;
    ws_find_lane_fn(WS_LEVEL_PORTABLE, &step->op)(&scratch, &op, mask);
    memcpy(moved, rows[0], sizeof *rows);
}

/* printf finds its values in local memory; each conversion takes at least a word. */
static race_taint printed_taint(const ws_exec *exec, const ws_op *op, unsigned lane)
{
    const ws_thread thread = { exec->warp->cta->ledger->grid, exec->warp, lane };
    uint64_t format = ws_peek_wide(&thread, op->src);
    uint64_t offset = ws_peek_wide(&thread, op->src + 2) - WS_LOCAL_WINDOW;

    for (int letter; (letter = ws_peek_byte(&thread, format++)) > 0;) {
        if (letter != '%' || ws_peek_byte(&thread, format++) == '%')
            continue;
        if (offset >= program_of(exec)->local_bytes)
            break;

        race_taint taint = ~*local_taint(exec, offset, lane);

        /* The padding between values is never written. */
        if (taint && taint != RACE_UNWRITTEN)
            return taint;
        offset += WORD_BYTES;
    }
    return 0;
}

/* What an operation uses, other than the data of a store. */
static race_taint used_taint(const ws_exec *exec, const ws_op *op, unsigned lane)
{
    switch (op->form.opcode) {
    case WS_OP_ST:
        return if_direct(taint_of_any(exec, op, ADDRESS_SLOTS, lane));
    case WS_OP_PRINT:
        return printed_taint(exec, op, lane);
    case WS_OP_ATOM:
    case WS_OP_RED:
    case WS_OP_BRX:
    case WS_OP_BAR_RED:
    case WS_OP_MALLOC:
    case WS_OP_FREE:
    case WS_OP_RUNTIME_CALL:
        return taint_of_any(exec, op, op->src_count, lane);
    default:
        return 0;
    }
}

void race_follow_taints(ws_exec *exec, const ws_step *step, uint32_t mask)
{
    const ws_op *op = &step->op;
    bool only_computes = step->kind == WS_KIND_COMPUTE || step->kind == WS_KIND_COLLECTIVE ||
                         op->form.opcode == WS_OP_LD;
    bool shuffles = op->form.opcode == WS_OP_SHFL && op->dst_count && mask;
    taint_row moved;

    if (shuffles)
        shuffle_taints(exec, step, mask, moved);
    WS_EACH_BIT (lane, exec->warp->active) {
        race_taint guard = if_direct(taint_of(exec, op->guard, lane)), result = 0;
        bool runs = mask >> lane & 1;

        if (!only_computes)
            race_use_taint(exec, op, guard || !runs ? guard : used_taint(exec, op, lane));
        else if (runs)
            result = shuffles ? moved[lane] : taint_of_result(exec, op, lane);
        for (unsigned i = 0; i < op->dst_count; i++) {
            race_taint *taint = &taints_of(exec, op->dst[i])[lane];

            *taint = worse(!runs ? *taint : shuffles && i ? 0 : result, indirect(guard));
        }
    }
}
