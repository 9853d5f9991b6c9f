/* Bulk copies, of runs and of boxes of tensors, and the editing of tensor maps. A copy moves its
 * bytes when it issues. In timing mode its mbarrier hears of them when they would have arrived. */
#include "core/ir/bulk.h"

#include "core/exec/cluster.h"
#include "core/exec/lanes/access.h"
#include "core/exec/mbarrier.h"
#include "core/exec/tensor_map.h"

enum { PIECE_WORDS = WS_PIECE_BYTES / 4, BOX_ALIGNMENT = 128 };

/* What the out-of-bounds fill puts in each 16 bits, if not zero. */
#define FILLED_NAN UINT32_C(0x7ff77ff7)

typedef uint32_t piece_words[PIECE_WORDS][WS_WARP_SIZE];

/* One thread's copy, which the whole warp carries out 32 pieces at a time. */
typedef struct {
    ws_exec *exec;
    const ws_op *op;
    ws_type type; /* of an element */
    uint32_t fill;
    uint32_t ctas; /* ranks that get the bytes */
    uint32_t count, bytes;
    bool has_partial, keeps_denormals;
    uint64_t far[WS_WARP_SIZE]; /* in global memory, or the source of a copy between CTAs */
    uint32_t near[WS_WARP_SIZE];
    uint8_t sizes[WS_WARP_SIZE]; /* the bytes of each that lie within the tensor */
} copier;

/* The copy engine's own accesses, which the timing model is not shown. */
static bool gather_unseen(ws_exec *exec, const ws_op *op, ws_space space, const ws_addresses *at,
                          uint32_t mask, unsigned bytes, piece_words words)
{
    bool was_timed = exec->core->timed;

    exec->core->timed = false;

    bool ok = ws_gather(exec, op, space, at, mask, bytes, words);

    exec->core->timed = was_timed;
    return ok;
}

static bool put_here(ws_exec *exec, const ws_op *op, const ws_addresses *at, uint32_t mask,
                     unsigned bytes, const uint32_t *const *rows)
{
    if (!op->form.combine)
        return ws_scatter(exec, op, WS_SPACE_SHARED, at, mask, bytes, rows);

    uint8_t *shared = ws_reach_shared(exec, op, WS_SPACE_SHARED, at, mask, bytes);
    ws_form form = { WS_OP_RED, { op->form.types[0] }, .combine = op->form.combine, .lanes = 1 };

    WS_EACH_BIT (lane, shared ? mask : 0) {
        uint32_t operands[] = { rows[0][lane], rows[bytes > 4][lane] }, old[2];

        ws_atomic_update(&form, WS_SPACE_SHARED, shared + at->low[lane], operands, old);
    }
    return shared;
}

/* In the CTA that they were posted to: the addresses, and then the words. */
static void receive(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    const uint32_t *rows[PIECE_WORDS];
    ws_addresses at = { 0 };

    memcpy(at.low, ws_row(exec, op->src[0]), sizeof at.low);
    for (unsigned i = 0; i < PIECE_WORDS; i++)
        rows[i] = ws_row(exec, op->src[1 + i]);
    put_here(exec, op, &at, mask, (unsigned)op->offsets[1], rows);
}

static bool put_in_ctas(const copier *c, const ws_addresses *at, uint32_t mask, unsigned bytes,
                        piece_words words)
{
    const uint32_t *rows[] = { at->low, words[0], words[1], words[2], words[3] };
    ws_core *core = c->exec->core;
    bool was_timed = core->timed, ok = true;

    core->timed = false;
    WS_EACH_BIT (rank, c->ctas) {
        ws_remote_work work = { receive, c->op, rank, mask, bytes, 1 + ws_div_up(bytes, 4) };

        ok = ok && (rank == c->exec->warp->cta->rank
                        ? put_here(c->exec, c->op, at, mask, bytes, rows + 1)
                        : ws_cluster_post(c->exec, work, rows, ws_popcount(mask) * bytes));
    }
    core->timed = was_timed;
    return ok;
}

/* To nearest, and ties to even. */
static void round_to_tf32(piece_words words, unsigned rows)
{
    for (unsigned i = 0; i < rows; i++) {
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++) {
            uint32_t bits = words[i][lane];

            words[i][lane] = (bits & 0x7fffffff) > 0x7f800000
                                 ? 0x7fffe000
                                 : (bits + 0xfff + (bits >> 13 & 1)) & 0xffffe000;
        }
    }
}

/* Lanes of `unit` bytes: those `present` are part of the copy, and those `inside` of the tensor. */
typedef struct {
    ws_addresses far, near;
    uint32_t present, inside;
    unsigned unit;
} lanes;

static bool bring(const copier *c, const lanes *l)
{
    _Alignas(WS_HOST_LINE_BYTES) piece_words words;
    unsigned rows = ws_div_up(l->unit, 4);

    if (c->op->form.mode == WS_MODE_PEER)
        return gather_unseen(c->exec, c->op, WS_SPACE_SHARED, &l->far, l->present, l->unit,
                             words) &&
               put_in_ctas(c, &l->near, l->present, l->unit, words);
    memset(words, 0, l->inside ? 0 : sizeof words);
    if (l->inside &&
        !ws_gather(c->exec, c->op, WS_SPACE_GLOBAL, &l->far, l->inside, l->unit, words))
        return false;
    if (c->type == WS_TF32)
        round_to_tf32(words, rows);
    WS_EACH_BIT (lane, l->present & ~l->inside)
        for (unsigned i = 0; i < rows; i++)
            words[i][lane] = c->fill;
    return put_in_ctas(c, &l->near, l->present, l->unit, words);
}

/* The type in which `unit` bytes are reduced at once. */
static ws_type reduced_type(ws_type type, unsigned unit)
{
    if (type == WS_TF32)
        return WS_F32;
    return unit == 4 && type == WS_F16 ? WS_F16X2 : unit == 4 && type == WS_BF16 ? WS_BF16X2 : type;
}

static bool take_away(const copier *c, const lanes *l)
{
    _Alignas(WS_HOST_LINE_BYTES) piece_words words;
    const uint32_t *rows[] = { words[0], words[1], words[2], words[3] };
    ws_combine combine = c->op->form.combine;

    if (!l->inside)
        return true;
    if (!gather_unseen(c->exec, c->op, WS_SPACE_SHARED, &l->near, l->inside, l->unit, words))
        return false;
    if (!combine)
        return ws_scatter(c->exec, c->op, WS_SPACE_GLOBAL, &l->far, l->inside, l->unit, rows);

    const ws_op *reduction =
        ws_reduction_op(combine, reduced_type(c->type, l->unit), c->keeps_denormals);

    if (reduction)
        return ws_reduce(c->exec, c->op, reduction, &l->far, l->inside, l->unit, words);
    ws_trap(c->exec, c->op, 0, _("its reduction does not go with the type of the tensor map"));
    return false;
}

static unsigned unit_of(const copier *c)
{
    unsigned element = ws_type_bits(c->type) / 8;

    if (c->has_partial)
        return element;
    return c->op->form.combine ? ws_max(element, 4) : WS_PIECE_BYTES;
}

static bool flush(copier *c)
{
    lanes l = { .unit = unit_of(c) };
    unsigned shift = __builtin_ctz(WS_PIECE_BYTES / l.unit), count = c->count << shift;

    c->count = 0;
    c->has_partial = false;
    for (unsigned first = 0; first < count; first += WS_WARP_SIZE) {
        l.present = l.inside = 0;
        for (unsigned lane = 0; lane < ws_min(count - first, WS_WARP_SIZE); lane++) {
            unsigned piece = (first + lane) >> shift, byte = lane * l.unit % WS_PIECE_BYTES;

            l.far.low[lane] = (uint32_t)c->far[piece] + byte;
            l.far.high[lane] = c->far[piece] >> 32;
            l.near.low[lane] = c->near[piece] + byte;
            l.present |= ws_lane_bits[lane];
            l.inside |= byte < c->sizes[piece] ? ws_lane_bits[lane] : 0;
        }
        if (!(c->op->form.mode == WS_MODE_STORE ? take_away : bring)(c, &l))
            return false;
    }
    return true;
}

WS_INLINE bool add_piece(copier *c, uint64_t far, uint32_t near, unsigned size)
{
    c->far[c->count] = far;
    c->near[c->count] = near;
    c->sizes[c->count] = size;
    c->has_partial |= size % WS_PIECE_BYTES != 0;
    c->bytes += WS_PIECE_BYTES;
    return ++c->count < WS_WARP_SIZE || flush(c);
}

static bool refuse(const copier *c, const char *reason)
{
    ws_trap(c->exec, c->op, 0, reason);
    return false;
}

static bool copy_run(copier *c, uint64_t far, uint32_t near, uint32_t size)
{
    if (size % WS_PIECE_BYTES)
        return refuse(c, _("the copy size is not a multiple of 16"));
    if ((far | near) % WS_PIECE_BYTES)
        return refuse(c, _("an address of the copy is not a multiple of 16"));
    for (uint32_t done = 0; done < size; done += WS_PIECE_BYTES)
        if (!add_piece(c, far + done, near + done, WS_PIECE_BYTES))
            return false;
    return flush(c);
}

static void spread_over_lanes(uint64_t address, ws_addresses *at)
{
    for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++) {
        at->low[lane] = (uint32_t)(address + UINT64_C(4) * lane);
        at->high[lane] = (address + UINT64_C(4) * lane) >> 32;
    }
}

/* A map is one row. */
static bool read_map(ws_exec *exec, const ws_op *op, ws_space space, uint64_t address,
                     ws_tensor_map *map)
{
    _Alignas(WS_HOST_LINE_BYTES) piece_words words;
    ws_addresses at;

    spread_over_lanes(address, &at);
    if (!gather_unseen(exec, op, space, &at, WS_ALL_LANES, 4, words))
        return false;
    memcpy(map, words, sizeof *map);
    return true;
}

static bool write_map(ws_exec *exec, const ws_op *op, uint64_t address, const ws_tensor_map *map)
{
    uint32_t words[WS_WARP_SIZE];
    ws_addresses at;

    spread_over_lanes(address, &at);
    memcpy(words, map, sizeof words);
    return ws_scatter(exec, op, op->form.space, &at, WS_ALL_LANES, 4,
                      (const uint32_t *[]){ words });
}

static uint32_t word_of(const ws_exec *exec, const ws_op *op, unsigned slot, unsigned lane)
{
    return ws_row(exec, op->src[slot])[lane];
}

static uint64_t pair_of(const ws_exec *exec, const ws_op *op, unsigned slot, unsigned lane)
{
    return (uint64_t)word_of(exec, op, slot + 1, lane) << 32 | word_of(exec, op, slot, lane);
}

/* As on a card, a store writes all of the piece in which a row of the tensor ends. What of it lies
 * past the buffer is no overrun of the program's, and is dropped. */
static int64_t padded_end(const copier *c, uint64_t row, int64_t end)
{
    if (c->op->form.mode != WS_MODE_STORE || end % WS_PIECE_BYTES == 0)
        return end;

    const ws_buffer *buffer = ws_memory_find(c->exec->warp->grid->memory, row + end - 1, 1);

    return buffer ? (int64_t)ws_min(ws_round_up(end, WS_PIECE_BYTES),
                                    buffer->address + buffer->size - row)
                  : end;
}

static bool copy_rows(copier *c, ws_box_walk walk, int64_t first_byte, uint32_t near)
{
    const ws_tensor_map *map = walk.map;
    int64_t extent = (map->lasts[0] + INT64_C(1)) * ws_type_bits(c->type) / 8;

    /* Rows outside the tensor would reach no memory that could stop a store or a prefetch. */
    if (walk.rows_left * walk.row_bytes > c->exec->warp->grid->gpu->shared_max_kib * UINT64_C(1024))
        return refuse(c, _("the box of its tensor map is larger than any shared memory"));
    for (; walk.rows_left; near += walk.row_pitch) {
        uint64_t row = ws_next_box_row(&walk);
        int64_t end = padded_end(c, row, extent);

        for (uint32_t done = 0; done < walk.row_bytes; done += WS_PIECE_BYTES) {
            int64_t byte = first_byte + done;
            unsigned size = row && byte >= 0 && byte < end ? ws_min(end - byte, WS_PIECE_BYTES) : 0;

            if (!add_piece(c, row + byte, ws_swizzled(near + done, map->swizzle), size))
                return false;
        }
    }
    return flush(c);
}

static bool copy_box(copier *c, const ws_bulk_slots *slots, unsigned lane, uint64_t far,
                     uint32_t near)
{
    const ws_form *form = &c->op->form;
    int32_t coordinates[WS_MAX_RANK] = { 0 };
    uint16_t offsets[WS_MAX_RANK] = { 0 };
    ws_tensor_map map;

    if (!read_map(c->exec, c->op, WS_SPACE_GENERIC, far, &map))
        return false;
    if (ws_tensor_map_fault(&map))
        return refuse(c, ws_tensor_map_fault(&map));
    if (map.last_dimension + 1 != form->rank || !map.is_im2col != !(form->flags & WS_FLAG_IM2COL))
        return refuse(c, _("its tensor map has other dimensions, or is for another mode"));
    for (unsigned i = 0; i < form->rank; i++)
        coordinates[i] = (int32_t)word_of(c->exec, c->op, slots->coordinates + i, lane);
    for (unsigned i = 0; slots->offsets && i + 2 < form->rank; i++)
        offsets[i] = word_of(c->exec, c->op, slots->offsets + i, lane);
    c->type = ws_tensor_map_type(&map);
    c->keeps_denormals = map.element == WS_ELEMENT_F32 || map.element == WS_ELEMENT_TF32;
    c->fill = map.fills_nan ? FILLED_NAN : 0;

    int64_t first_byte = (int64_t)coordinates[0] * ws_type_bits(c->type) / 8;

    if (first_byte % WS_PIECE_BYTES || near % BOX_ALIGNMENT)
        return refuse(c,
                      _("a box must start at a multiple of 16 bytes in its tensor, and of 128 in "
                        "shared memory"));
    return copy_rows(c, ws_walk_box(&map, coordinates, offsets), first_byte, near);
}

/* Ranks beyond any cluster stay beyond it. */
static uint32_t ranks_at(const ws_exec *exec, uint32_t address)
{
    return ws_bit(ws_min(ws_rank_at(exec->warp->cta, address), WS_MAX_CLUSTER_CTAS));
}

static bool copy_for_lane(ws_exec *exec, const ws_op *op, unsigned lane, ws_report *report)
{
    const ws_bulk_slots slots = ws_bulk_slots_of(&op->form);
    ws_mode mode = op->form.mode;
    unsigned far = mode == WS_MODE_LOAD || mode == WS_MODE_PEER;
    uint64_t source = pair_of(exec, op, slots.addresses[far], lane) + op->offsets[far];
    uint32_t near = mode == WS_MODE_PREFETCH
                        ? 0
                        : word_of(exec, op, slots.addresses[!far], lane) + op->offsets[!far];
    uint32_t chosen = slots.ctas ? (uint16_t)word_of(exec, op, slots.ctas, lane) : 0;
    copier c = { .exec = exec, .op = op, .type = op->form.types[0], .keeps_denormals = true };

    if (far) {
        uint32_t barrier = word_of(exec, op, slots.barrier, lane);

        c.ctas = slots.ctas ? chosen : ranks_at(exec, near);
        *report = (ws_report){ .offset = ws_offset_at(barrier),
                               .ctas = slots.ctas ? chosen : ranks_at(exec, barrier),
                               .lane = lane };
        near = ws_offset_at(near);
    }
    if (!(op->form.rank ? copy_box(&c, &slots, lane, source, near)
                        : copy_run(&c, source, near, word_of(exec, op, slots.size, lane))))
        return false;
    report->bytes = c.bytes;
    return true;
}

/* No mbarrier hears of any before all are done, since the instruction may have to start again. */
static void copy_in_bulk(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    ws_core *core = exec->core;
    ws_report reports[WS_WARP_SIZE] = { 0 };
    bool is_timed = core->timed && !(core->replaying >> exec->warp->slot & 1);

    WS_EACH_BIT (lane, mask) {
        if (!copy_for_lane(exec, op, lane, &reports[lane])) {
            if (core->attention == WS_ATTEND_FAULT && core->fault.op == op)
                core->fault.lane = lane;
            return;
        }
    }
    WS_EACH_BIT (lane, mask) {
        core->footprint.bulk_bytes += reports[lane].bytes;
        if (core->line_watcher)
            exec->warp->stats->bulk_bytes += reports[lane].bytes;
        if (is_timed && reports[lane].ctas)
            core->footprint.reports[core->footprint.report_count++] = reports[lane];
        else
            ws_mbarrier_report(exec, op, reports[lane]);
    }
}

static void replace_in_map(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    bool is_wide = op->form.types[0] == WS_B64;
    unsigned last = op->src_count - 1U - is_wide;
    ws_tensor_map map;

    WS_EACH_BIT (lane, mask) {
        uint64_t address = pair_of(exec, op, 0, lane) + op->offsets[0];

        if (!read_map(exec, op, op->form.space, address, &map))
            return;
        if (!ws_tensor_map_replace(&map, op->form.mode, last > 2 ? word_of(exec, op, 2, lane) : 0,
                                   is_wide ? pair_of(exec, op, last, lane)
                                           : word_of(exec, op, last, lane))) {
            ws_trap(exec, op, lane, _("a tensor map has no such dimension"));
            return;
        }
        if (!write_map(exec, op, address, &map))
            return;
    }
}

static void copy_map(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    unsigned lane = __builtin_ctz(mask);
    ws_tensor_map map;

    if (read_map(exec, op, WS_SPACE_SHARED, word_of(exec, op, 2, lane) + op->offsets[1], &map))
        write_map(exec, op, pair_of(exec, op, 0, lane) + op->offsets[0], &map);
}

ws_lane_fn *WS_LEVELED(ws_find_bulk)(const ws_op *op)
{
    switch (op->form.opcode) {
    case WS_OP_BULK_COPY:
        return copy_in_bulk;
    case WS_OP_TENSORMAP_REPLACE:
        return replace_in_map;
    case WS_OP_TENSORMAP_COPY:
        return copy_map;
    default:
        return NULL;
    }
}
