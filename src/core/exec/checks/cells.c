/* The history of shared memory: a cell for each word, or for each of its bytes once one of them has
 * been reached alone. */
#include <stdlib.h>

#include "core/exec/checks/ledger.h"

enum { WORD_BYTES = 4 };

_Static_assert(RACE_SIGNALS <= 64, "a set of signals is one mask");

typedef struct race_cell {
    race_access write;
    race_access others[2]; /* reads, and strong writes that `write` does not follow */
    uint32_t value;        /* of `write` */
    uint32_t agreeing;     /* warps that have written that value again, in no order with it */
    race_taint taint;
    bool has_value, is_split;
    bool is_foreign; /* another CTA has written it */
} race_cell;

/* The lanes of a cp.async whose bytes are in flight. */
typedef struct race_copy {
    uint32_t warp, lanes, bytes;
    uint32_t offsets[WS_WARP_SIZE], groups[WS_WARP_SIZE];
    uint64_t signals[WS_WARP_SIZE]; /* those that await it */
    uint32_t tied_at[WS_WARP_SIZE]; /* to the first of them */
} race_copy;

bool race_open_cells(ws_ledger *ledger)
{
    ledger->words = calloc(ledger->grid->shared_bytes / WORD_BYTES + 1, sizeof(race_cell));
    return ledger->words;
}

static bool split(ws_ledger *ledger, size_t word)
{
    race_cell *whole = &ledger->words[word];

    if (!ledger->bytes)
        ledger->bytes = calloc((size_t)ledger->grid->shared_bytes + WORD_BYTES, sizeof(race_cell));
    if (!ledger->bytes)
        return false;
    for (unsigned i = 0; !whole->is_split && i < WORD_BYTES; i++) {
        ledger->bytes[word * WORD_BYTES + i] = *whole;
        ledger->bytes[word * WORD_BYTES + i].value = whole->value >> 8 * i & UINT8_MAX;
    }
    whole->is_split = true;
    return true;
}

/* Sets `bytes` to those that the cell stands for. */
static race_cell *cell_at(const ws_ledger *ledger, uint32_t offset, unsigned *bytes)
{
    race_cell *word = &ledger->words[offset / WORD_BYTES];

    *bytes = word->is_split ? 1 : WORD_BYTES;
    return word->is_split ? &ledger->bytes[offset] : word;
}

static unsigned warp_of(race_access access)
{
    return access.thread / WS_WARP_SIZE;
}

static bool is_past(const ws_ledger *ledger, race_access earlier, race_access later)
{
    return !earlier.time || race_precedes(ledger, earlier, later.thread);
}

static bool is_volatile(const ws_ledger *ledger, race_access access)
{
    return ledger->grid->steps[access.pc].op.form.order == WS_ORDER_VOLATILE;
}

/* Volatile is no excuse for data that another warp reads with nothing to tell that it is there. */
static bool may_meet(const ws_ledger *ledger, race_access earlier, race_access later)
{
    return earlier.is_strong && later.is_strong &&
           (ledger->grid->launch->kernel->reads_flags || earlier.writes == later.writes ||
            warp_of(earlier) == warp_of(later) || !is_volatile(ledger, earlier) ||
            !is_volatile(ledger, later));
}

static bool conflict(const ws_ledger *ledger, race_access earlier, race_access later)
{
    return (earlier.writes || later.writes) && !may_meet(ledger, earlier, later) &&
           !is_past(ledger, earlier, later);
}

/* Any later thread differs from one of two, and so two are enough; best from different warps. */
static void remember(const ws_ledger *ledger, race_cell *cell, race_access access, race_access now)
{
    race_access *others = cell->others;

    if (is_past(ledger, others[0], now))
        others[0] = access;
    else if (warp_of(others[0]) == warp_of(others[1]) || is_past(ledger, others[1], now))
        others[1] = access;
}

/* `value` is null unless it is that of a plain store. Gives the access that `now` races with. */
static const race_access *visit(const ws_ledger *ledger, race_cell *cell, race_access now,
                                const uint32_t *value)
{
    uint32_t warp = UINT32_C(1) << warp_of(now);

    if (conflict(ledger, cell->write, now)) {
        /* Whichever of them comes first, the result is the same. */
        if (value && cell->has_value && *value == cell->value) {
            cell->agreeing |= warp;
            return NULL;
        }
        if (now.writes || !(cell->agreeing & warp))
            return &cell->write;
    }
    for (unsigned i = 0; i < WS_COUNT(cell->others); i++)
        if (conflict(ledger, cell->others[i], now))
            return &cell->others[i];
    if (!now.writes) {
        remember(ledger, cell, now, now);
        return NULL;
    }
    if (!is_past(ledger, cell->write, now))
        remember(ledger, cell, cell->write, now);
    cell->write = now;
    cell->value = value ? *value : 0;
    cell->has_value = value != NULL;
    cell->agreeing = 0;
    return NULL;
}

bool race_touch_shared(const race_lane *access, uint32_t thread, race_taint taints[RACE_MAX_BYTES])
{
    const ws_warp *warp = access->exec->warp;
    ws_ledger *ledger = warp->cta->ledger;
    const race_access now = {
        .time = race_is_asynchronous(access->op) ? RACE_IN_FLIGHT : ledger->now,
        .pc = warp->pc,
        .thread = thread,
        .writes = access->use != WS_USE_LOAD,
        .is_strong = race_is_strong(access),
    };

    if (access->bytes < WORD_BYTES && !split(ledger, access->offset / WORD_BYTES))
        return race_out_of_memory(access->exec->core);
    for (unsigned at = 0, bytes; at < access->bytes; at += bytes) {
        race_cell *cell = cell_at(ledger, access->offset + at, &bytes);
        uint32_t value = access->words ? access->words[at / WORD_BYTES][access->lane] : 0;

        if (bytes == 1)
            value = value >> at % WORD_BYTES * 8 & UINT8_MAX;
        for (unsigned i = 0; i < bytes; i++)
            taints[at + i] = cell->write.time || cell->is_foreign ? cell->taint : RACE_UNWRITTEN;

        const race_access *earlier = visit(ledger, cell, now, access->words ? &value : NULL);

        if (earlier) {
            race_report_conflict(access->exec, access->offset + at, *earlier, now);
            return false;
        }
        if (now.writes)
            cell->taint = race_stored_taint(access, at, bytes);
    }
    return true;
}

void race_forget(const ws_ledger *ledger, uint32_t offset, unsigned bytes)
{
    for (uint32_t word = offset / WORD_BYTES; word * WORD_BYTES < offset + bytes; word++)
        ledger->words[word] = (race_cell){ .is_foreign = true };
}

bool race_begin_copy(ws_exec *exec, const ws_region *region, unsigned bytes)
{
    ws_ledger *ledger = exec->warp->cta->ledger;

    if (ledger->copy_count == ledger->copy_room) {
        race_copy *grown = reallocarray(ledger->copies, 2 * ledger->copy_room + 16, sizeof *grown);

        if (!grown)
            return race_out_of_memory(exec->core);
        ledger->copies = grown;
        ledger->copy_room = 2 * ledger->copy_room + 16;
    }

    race_copy *copy = &ledger->copies[ledger->copy_count++];

    *copy = (race_copy){ .warp = exec->warp->index, .lanes = region->lanes, .bytes = bytes };
    memcpy(copy->offsets, region->offsets, sizeof copy->offsets);
    memcpy(copy->groups, race_warp_of(exec->warp)->groups, sizeof copy->groups);
    return true;
}

/* From now on it is a write that its thread did at `time`. */
static void land(const ws_ledger *ledger, race_copy *copy, unsigned lane, uint32_t time)
{
    for (unsigned at = 0, bytes; at < copy->bytes; at += bytes) {
        race_access *write = &cell_at(ledger, copy->offsets[lane] + at, &bytes)->write;

        if (write->time == RACE_IN_FLIGHT) {
            write->time = time;
            write->thread = copy->warp * WS_WARP_SIZE + lane;
        }
    }
    copy->lanes &= ~(UINT32_C(1) << lane);
}

static void drop_landed(ws_ledger *ledger)
{
    for (uint32_t i = ledger->copy_count; i-- > 0;)
        if (!ledger->copies[i].lanes)
            ledger->copies[i] = ledger->copies[--ledger->copy_count];
}

void race_await_copies(const ws_warp *warp, uint32_t lanes, uint64_t groups)
{
    ws_ledger *ledger = warp->cta->ledger;

    for (uint32_t i = 0; i < ledger->copy_count; i++) {
        race_copy *copy = &ledger->copies[i];

        WS_EACH_BIT (lane, copy->warp == warp->index ? copy->lanes & lanes : 0)
            if (race_warp_of(warp)->groups[lane] - copy->groups[lane] >= groups)
                land(ledger, copy, lane, ledger->now);
    }
    drop_landed(ledger);
}

void race_tie_copies(const ws_warp *warp, unsigned lane, unsigned signal)
{
    const ws_ledger *ledger = warp->cta->ledger;

    for (uint32_t i = 0; i < ledger->copy_count; i++) {
        race_copy *copy = &ledger->copies[i];

        if (copy->warp != warp->index)
            continue;
        if (!copy->signals[lane])
            copy->tied_at[lane] = ledger->now;
        copy->signals[lane] |= ws_bit(signal);
    }
}

void race_land_copies(ws_ledger *ledger, unsigned signal)
{
    for (uint32_t i = 0; i < ledger->copy_count; i++) {
        race_copy *copy = &ledger->copies[i];

        WS_EACH_BIT (lane, copy->lanes)
            if (copy->signals[lane] & ws_bit(signal))
                land(ledger, copy, lane, copy->tied_at[lane]);
    }
    drop_landed(ledger);
}
