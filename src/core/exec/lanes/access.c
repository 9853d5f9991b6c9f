/* Moving the bytes of an access. */
#include "core/exec/checks/bounds.h"
#include "core/exec/lanes/region.h"
#include "core/exec/warp.h"

enum { WORD_BYTES = 4, MAX_WORDS = 8 };

typedef uint32_t row[WS_WARP_SIZE];

static void show_lines(ws_exec *exec, const ws_op *op, const ws_region *region, unsigned bytes,
                       ws_use use)
{
    ws_core *core = exec->core;

    ws_footprint_clear(&core->footprint);
    ws_note_footprint(exec, op, region, bytes, use);
    if (!ws_opcode_is_texture(op->form.opcode) && op->form.opcode != WS_OP_BULK_COPY)
        exec->warp->stats->global_sectors += core->footprint.global_sectors;
    core->kept_lines += core->line_watcher->see(core->line_watcher, &core->footprint,
                                                use != WS_USE_STORE, use != WS_USE_LOAD);
}

WS_INLINE bool reach(ws_exec *exec, const ws_op *op, ws_space space, const ws_addresses *at,
                     uint32_t mask, unsigned bytes, ws_use use, const uint32_t *const *words,
                     ws_region *region)
{
    if (!ws_find_region(exec, op, space, at, mask, bytes, use != WS_USE_LOAD, region))
        return false;
    if (WS_UNLIKELY(exec->warp->grid->is_inspected)) {
        if (ws_leads_nowhere(exec, region))
            return true;
        if (!ws_inspect_access(exec, op, region, bytes, use, words))
            return false;
    }
    if (exec->core->timed)
        ws_note_footprint(exec, op, region, bytes, use);
    else if (exec->core->line_watcher && region->space == WS_SPACE_GLOBAL)
        show_lines(exec, op, region, bytes, use);
    return true;
}

WS_INLINE unsigned word_count(unsigned bytes)
{
    return (bytes + WORD_BYTES - 1) / WORD_BYTES;
}

/* With a constant `bytes`, these two become plain moves. */
WS_INLINE void read_lane(const uint8_t *restrict from, unsigned bytes, row *restrict words,
                         unsigned lane)
{
    for (unsigned i = 0; i < word_count(bytes); i++) {
        uint32_t word = 0;

        memcpy(&word, from + (size_t)i * WORD_BYTES, ws_min(bytes, WORD_BYTES));
        words[i][lane] = word;
    }
}

WS_INLINE void write_lane(uint8_t *restrict to, unsigned bytes, const uint32_t *const *words,
                          unsigned lane)
{
    for (unsigned i = 0; i < word_count(bytes); i++)
        memcpy(to + (size_t)i * WORD_BYTES, &words[i][lane], ws_min(bytes, WORD_BYTES));
}

/* Runs `statement` with `size` a constant equal to `bytes`. */
#define WITH_CONSTANT_SIZE(bytes, statement) \
    switch (bytes) { \
        SIZE_CASE(1, statement) \
        SIZE_CASE(2, statement) \
        SIZE_CASE(4, statement) \
        SIZE_CASE(8, statement) \
        SIZE_CASE(16, statement) \
        SIZE_CASE(32, statement) \
    default: \
        __builtin_unreachable(); \
    }
#define SIZE_CASE(value, statement) \
    case value: { \
        enum { size = (value) }; \
        statement; \
        break; \
    }

/* Reads every lane, since those outside the region have a valid offset too. */
WS_INLINE void read_all(const ws_region *region, unsigned bytes, row *restrict words)
{
    const uint8_t *first = region->start + region->offsets[0];

    if (ws_has_stride(region, bytes)) {
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
            read_lane(first + (size_t)lane * bytes, bytes, words, lane);
    } else if (ws_has_stride(region, 0)) {
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
            read_lane(first, bytes, words, lane);
    } else {
#pragma GCC unroll 4
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
            read_lane(region->start + region->offsets[lane], bytes, words, lane);
    }
}

WS_INLINE void write_shared(const ws_region *region, unsigned bytes, const uint32_t *const *words)
{
    if (bytes == WORD_BYTES && region->lanes == WS_ALL_LANES && ws_has_stride(region, bytes))
        memcpy(region->start + region->offsets[0], words[0], sizeof(row));
    else
        WS_EACH_BIT (lane, region->lanes)
            write_lane(region->start + region->offsets[lane], bytes, words, lane);
}

/* Extends the nearer stretch to the row `index`. */
static void zero_up_to(ws_warp *warp, uint32_t index)
{
    enum { FAR = 64 };
    ws_zeroed_rows *zeroed = &warp->local_zeroed;
    uint32_t from = index, to = index + 1;

    if (!zeroed->high_end && index - zeroed->low_end > FAR) {
        zeroed->high_start = from;
        zeroed->high_end = to;
    } else if (zeroed->high_end && index >= zeroed->high_end) {
        from = zeroed->high_end;
        zeroed->high_end = to;
    } else if (zeroed->high_end && zeroed->high_start - index < index - zeroed->low_end) {
        to = zeroed->high_start;
        zeroed->high_start = from;
    } else {
        from = zeroed->low_end;
        zeroed->low_end = to;
    }
    memset(warp->local + (size_t)from * WS_WARP_SIZE, 0, (to - from) * sizeof(row));
}

/* Where a lane's word of local memory is. */
static uint8_t *local_word(ws_warp *warp, uint32_t offset, unsigned lane)
{
    size_t index = offset / WORD_BYTES;

    if (WS_UNLIKELY(!ws_is_zeroed(&warp->local_zeroed, index)))
        zero_up_to(warp, index);
    return (uint8_t *)&warp->local[index * WS_WARP_SIZE + lane] + offset % WORD_BYTES;
}

static bool is_whole_rows(const ws_region *region, unsigned bytes)
{
    return bytes >= WORD_BYTES && ws_has_stride(region, 0);
}

static void read_local(ws_warp *warp, const ws_region *region, unsigned bytes, row *words)
{
    for (unsigned i = 0; i < word_count(bytes); i++) {
        if (is_whole_rows(region, bytes))
            memcpy(words[i], local_word(warp, region->offsets[0] + i * WORD_BYTES, 0), sizeof(row));
        else
            WS_EACH_BIT (lane, region->lanes)
                read_lane(local_word(warp, region->offsets[lane] + i * WORD_BYTES, lane),
                          ws_min(bytes, WORD_BYTES), &words[i], lane);
    }
}

static void write_local(ws_warp *warp, const ws_region *region, unsigned bytes,
                        const uint32_t *const *words)
{
    for (unsigned i = 0; i < word_count(bytes); i++) {
        if (is_whole_rows(region, bytes))
            ws_write_row((uint32_t *)local_word(warp, region->offsets[0] + i * WORD_BYTES, 0),
                         words[i], region->lanes);
        else
            WS_EACH_BIT (lane, region->lanes)
                write_lane(local_word(warp, region->offsets[lane] + i * WORD_BYTES, lane),
                           ws_min(bytes, WORD_BYTES), &words[i], lane);
    }
}

/* Reads again the lanes whose lines this SM has written. False if an atomic is pending on one. */
static bool see_own_writes(const ws_write_log *log, const ws_region *region, unsigned bytes,
                           row *words)
{
    ws_line_walk walk;

    for (ws_walk_lines(&walk, region); ws_next_line(&walk);) {
        const ws_log_entry *entry = ws_log_find(log, region->start + walk.start);
        uint8_t line[WS_LINE_BYTES];

        if (!entry)
            continue;
        if (entry->follows_atomic)
            return false;
        memcpy(line, entry->line, sizeof line);
        ws_log_apply(log, entry, line);
        WS_EACH_BIT (lane, walk.lanes)
            WITH_CONSTANT_SIZE(
                bytes, read_lane(line + region->offsets[lane] % WS_LINE_BYTES, size, words, lane))
    }
    return true;
}

static bool read_region(ws_exec *exec, const ws_region *region, unsigned bytes, row *words)
{
    const ws_write_log *log = &exec->core->log;

    if (region->space == WS_SPACE_LOCAL) {
        read_local(exec->warp, region, bytes, words);
        return true;
    }
    WITH_CONSTANT_SIZE(bytes, read_all(region, size, words))
    return region->space != WS_SPACE_GLOBAL || !(log->buffers & ws_buffer_bit(region->tally)) ||
           see_own_writes(log, region, bytes, words);
}

static bool replay_later(ws_exec *exec, const ws_op *op)
{
    ws_warp *warp = exec->warp;

    warp->replay = &exec->warp->grid->steps[warp->pc];
    warp->replay_lanes = ws_guarded(exec, op, warp->active);
    exec->core->replaying |= ws_bit(warp->slot);
    ws_core_attend(exec->core, WS_ATTEND_REPLAY);
    return false;
}

bool ws_gather(ws_exec *exec, const ws_op *op, ws_space space, const ws_addresses *at,
               uint32_t mask, unsigned bytes, row *words)
{
    _Alignas(WS_HOST_LINE_BYTES) row further[MAX_WORDS];
    ws_region region;

    for (uint32_t left = mask; left; left &= ~region.lanes) {
        if (!reach(exec, op, space, at, left, bytes, WS_USE_LOAD, NULL, &region))
            return false;
        if (!read_region(exec, &region, bytes, left == mask ? words : further))
            return replay_later(exec, op);
        for (unsigned i = 0; left != mask && i < word_count(bytes); i++)
            ws_write_row(words[i], further[i], region.lanes);
    }
    return true;
}

static bool open_log(ws_core *core, const ws_region *region)
{
    if (!ws_log_reserve(&core->log)) {
        ws_core_fault(core, (ws_fault){ .cause = WS_CAUSE_NO_MEMORY });
        return false;
    }
    core->log.buffers |= ws_buffer_bit(region->tally);
    return true;
}

WS_INLINE void write_line(ws_log_entry *entry, uint8_t *line, const ws_region *region,
                          uint32_t lanes, unsigned bytes, const uint32_t *const *words)
{
    uint32_t *planes = entry->written.planes, whole_words = 0;

    WS_EACH_BIT (lane, lanes) {
        unsigned byte = region->offsets[lane] % WS_LINE_BYTES;

        write_lane(line + byte, bytes, words, lane);
        if (bytes >= WORD_BYTES)
            whole_words |= (ws_bit(bytes / WORD_BYTES) - 1) << byte / WORD_BYTES;
        for (unsigned i = 0; bytes < WORD_BYTES && i < bytes; i++)
            planes[byte % WORD_BYTES + i] |= ws_bit(byte / WORD_BYTES);
    }
    for (unsigned plane = 0; plane < WORD_BYTES; plane++)
        planes[plane] |= whole_words;
}

/* For a whole warp whose elements of 1 or 2 bytes lie side by side in one line, from a word on. */
WS_INLINE void write_run(ws_log_entry *entry, uint8_t *line, uint32_t start, unsigned bytes,
                         const uint32_t *const *words)
{
    for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
        write_lane(line + start + (size_t)lane * bytes, bytes, words, lane);
    for (unsigned plane = 0; plane < WORD_BYTES; plane++)
        entry->written.planes[plane] |= (ws_bit(WS_WARP_SIZE / WORD_BYTES * bytes) - 1)
                                        << start / WORD_BYTES;
}

static void write_global(ws_write_log *log, const ws_region *region, unsigned bytes,
                         const uint32_t *const *words)
{
    ws_line_walk walk;

    for (ws_walk_lines(&walk, region); ws_next_line(&walk);) {
        ws_log_entry *entry = ws_log_write(log, region->start + walk.start);
        uint8_t *line = (uint8_t *)log->rows[entry->row];
        uint32_t start = region->offsets[0] % WS_LINE_BYTES;
        bool is_run =
            walk.lanes == WS_ALL_LANES && start % WORD_BYTES == 0 && ws_has_stride(region, bytes);

        if (is_run && bytes == WORD_BYTES) {
            memcpy(line, words[0], sizeof(row));
            memset(&entry->written, UINT8_MAX, sizeof entry->written);
        } else if (is_run && bytes == 2) {
            write_run(entry, line, start, 2, words);
        } else if (is_run) {
            write_run(entry, line, start, 1, words);
        } else {
            WITH_CONSTANT_SIZE(bytes, write_line(entry, line, region, walk.lanes, size, words))
        }
    }
}

bool ws_scatter(ws_exec *exec, const ws_op *op, ws_space space, const ws_addresses *at,
                uint32_t mask, unsigned bytes, const uint32_t *const *words)
{
    ws_region region;

    for (uint32_t left = mask; left; left &= ~region.lanes) {
        if (!reach(exec, op, space, at, left, bytes, WS_USE_STORE, words, &region))
            return false;
        if (region.space == WS_SPACE_SHARED) {
            WITH_CONSTANT_SIZE(bytes, write_shared(&region, size, words))
        } else if (region.space == WS_SPACE_LOCAL) {
            write_local(exec->warp, &region, bytes, words);
        } else if (open_log(exec->core, &region)) {
            write_global(&exec->core->log, &region, bytes, words);
        } else {
            return false;
        }
    }
    return true;
}

WS_INLINE bool reach_alone(ws_exec *exec, const ws_op *op, unsigned lane, unsigned bytes,
                           bool writes, ws_region *region)
{
    return !ws_is_watched(exec) && !exec->core->line_watcher &&
           ws_find_lone_region(exec, op, lane, bytes, writes, region) &&
           region->space != WS_SPACE_LOCAL;
}

bool ws_gather_lone(ws_exec *exec, const ws_op *op, unsigned lane, unsigned bytes, row *words)
{
    ws_region region;

    if (!reach_alone(exec, op, lane, bytes, false, &region) ||
        (region.space == WS_SPACE_GLOBAL && exec->core->log.buffers & ws_buffer_bit(region.tally)))
        return false;
    WITH_CONSTANT_SIZE(bytes, read_lane(region.start + region.offsets[lane], size, words, lane))
    return true;
}

bool ws_scatter_lone(ws_exec *exec, const ws_op *op, unsigned lane, unsigned bytes,
                     const uint32_t *const *words)
{
    ws_write_log *log = &exec->core->log;
    ws_region region;

    if (!reach_alone(exec, op, lane, bytes, true, &region))
        return false;

    uint32_t offset = region.offsets[lane];

    if (region.space == WS_SPACE_SHARED) {
        WITH_CONSTANT_SIZE(bytes, write_lane(region.start + offset, size, words, lane))
    } else if (open_log(exec->core, &region)) {
        ws_log_entry *entry = ws_log_write(log, region.start + offset - offset % WS_LINE_BYTES);

        WITH_CONSTANT_SIZE(bytes, write_line(entry, (uint8_t *)log->rows[entry->row], &region,
                                             region.lanes, size, words))
    }
    return true;
}

uint8_t *ws_reach_shared(ws_exec *exec, const ws_op *op, ws_space space, const ws_addresses *at,
                         uint32_t mask, unsigned bytes)
{
    ws_region region;

    for (uint32_t left = mask; left; left &= ~region.lanes) {
        if (!reach(exec, op, space, at, left, bytes, WS_USE_STORE, NULL, &region))
            return NULL;
        if (region.space != WS_SPACE_SHARED) {
            ws_trap(exec, op, __builtin_ctz(left), _("its address is not in shared memory"));
            return NULL;
        }
    }
    return exec->warp->cta->shared;
}

static void update_shared(ws_exec *exec, const ws_op *op, const ws_region *region)
{
    WS_EACH_BIT (lane, region->lanes) {
        uint32_t operands[MAX_WORDS], old[MAX_WORDS];

        for (unsigned i = 2; i < op->src_count; i++)
            operands[i - 2] = ws_row(exec, op->src[i])[lane];
        ws_atomic_update(&op->form, WS_SPACE_SHARED, region->start + region->offsets[lane],
                         operands, old);
        for (unsigned i = 0; i < op->dst_count; i++)
            ws_row(exec, op->dst[i])[lane] = old[i];
    }
}

static void update_global(ws_exec *exec, const ws_op *op, const ws_region *region)
{
    ws_write_log *log = &exec->core->log;
    uint32_t operands = ws_log_operands(log, exec, op, region->offsets);
    ws_line_walk walk;

    for (ws_walk_lines(&walk, region); ws_next_line(&walk);)
        ws_log_atomic(log, region->start + walk.start, walk.lanes, operands, exec, op);
    if (op->dst_count)
        ws_core_attend(exec->core, WS_ATTEND_DEFERRED);
}

bool ws_reduce(ws_exec *exec, const ws_op *op, const ws_op *as, const ws_addresses *at,
               uint32_t mask, unsigned bytes, row *words)
{
    ws_exec operands = { { words[0] }, exec->warp, exec->core };
    ws_region region;

    for (uint32_t left = mask; left; left &= ~region.lanes) {
        if (!reach(exec, op, WS_SPACE_GLOBAL, at, left, bytes, WS_USE_ATOMIC, NULL, &region) ||
            !open_log(exec->core, &region))
            return false;
        update_global(&operands, as, &region);
    }
    return true;
}

void ws_update(ws_exec *exec, const ws_op *op, const ws_addresses *at, uint32_t mask,
               unsigned bytes)
{
    ws_region region;

    for (uint32_t left = mask; left; left &= ~region.lanes) {
        if (!reach(exec, op, op->form.space, at, left, bytes, WS_USE_ATOMIC, NULL, &region))
            return;
        if (region.space == WS_SPACE_SHARED) {
            update_shared(exec, op, &region);
        } else if (region.space == WS_SPACE_LOCAL) {
            ws_trap(exec, op, __builtin_ctz(left), _("atomics cannot reach local memory"));
            return;
        } else if (open_log(exec->core, &region)) {
            update_global(exec, op, &region);
        } else {
            return;
        }
    }
}
