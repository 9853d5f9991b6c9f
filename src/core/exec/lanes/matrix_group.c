/* wgmma. Each warp of the warpgroup works out its own 16 rows when the instruction issues. It reads
 * the factors in shared memory as tiles, and then goes on as mma does. */
#include "core/exec/checks/race.h"
#include "core/exec/core.h"
#include "core/exec/lanes/matrix_tile.h"
#include "core/exec/tensor_map.h"

enum {
    WARP_TILES = 2,  /* across the warp's rows */
    DENSE_ALONG = 2, /* tiles along k: of A always, and of B unless A is sparse */
    MOST_ALONG = 2 * DENSE_ALONG,
    MOST_DEPTH = 4 * MOST_ALONG,
    MOST_COLUMNS = 256,
    GROUP_WARPS = 4,
};

/* A matrix in shared memory, in bytes. A line is a row of a tile, which for a transposed matrix
 * runs across k. */
typedef struct {
    uint32_t start, line_step, across_step, along_step;
    uint32_t panel_shift, panel_step; /* after 2^shift tiles, a swizzled row of them is full */
    uint32_t pair_step;               /* from two tiles along K to the next two */
    uint32_t phase;                   /* of the swizzle */
    unsigned swizzle;
    bool is_transposed;
} layout;

static layout layout_of(const ws_exec *exec, const ws_slot *descriptor, ws_layout order)
{
    static const uint8_t swizzles[] = { 0, 3, 2, 1 };
    uint32_t low = *ws_row(exec, descriptor[0]), high = *ws_row(exec, descriptor[1]);
    uint32_t leading = (low >> 16 & 0x3fff) << 4, stride = (high & 0x3fff) << 4;
    layout at = { .start = (low & 0x3fff) << 4,
                  .phase = (high >> 17 & 7) << 7,
                  .swizzle = swizzles[high >> 30],
                  .is_transposed = order == WS_LAYOUT_COL };

    at.line_step = WS_PIECE_BYTES << at.swizzle;
    if (!at.swizzle || !at.is_transposed) {
        at.panel_step = stride;
        at.along_step = at.swizzle ? WS_PIECE_BYTES : leading;
    } else {
        at.panel_shift = at.swizzle;
        at.panel_step = leading;
        at.across_step = WS_PIECE_BYTES;
        at.along_step = stride;
    }
    /* The 64 bytes of a sparse product's B do not fit in a swizzle of 32. */
    at.pair_step = at.swizzle == 1 && !at.is_transposed ? leading : 2 * at.along_step;
    return at;
}

WS_INLINE uint32_t line_address(const layout *at, unsigned across, unsigned along, size_t line)
{
    uint32_t first = at->start + (across >> at->panel_shift) * at->panel_step +
                     (across & ((1U << at->panel_shift) - 1)) * at->across_step +
                     along % 2 * at->along_step + along / 2 * at->pair_step;

    return ws_swizzled(first + line * at->line_step - at->phase, at->swizzle) + at->phase;
}

/* A tile as a register would hold it. Gives the end of the bytes that it needs. */
WS_INLINE uint32_t read_tile(const uint8_t *shared, uint32_t limit, layout at, unsigned across,
                             unsigned along, ws_matrix_row *tile)
{
    uint32_t end = 0;

#pragma GCC unroll 8
    for (size_t line = 0; line < WS_TILE_LINES; line++) {
        uint32_t address = line_address(&at, across, along, line);

        end = address + WS_PIECE_BYTES > end ? address + WS_PIECE_BYTES : end;
        memcpy(*tile + WS_QUAD * line, shared + (address < limit ? address : 0), WS_PIECE_BYTES);
    }
    if (at.is_transposed)
        ws_transpose_tiles(tile, 1);
    return end;
}

typedef struct {
    ws_exec *exec;
    const ws_op *op;
    const ws_slot *sums; /* as sources */
    unsigned along, depth;
    uint32_t reach; /* of the reads so far */
    layout b;
    _Alignas(WS_HOST_LINE_BYTES) ws_matrix_row a[WARP_TILES * MOST_ALONG];
    float_row left[WARP_TILES * MOST_DEPTH];
} product;

WS_INLINE void read_line_of_tiles(product *p, const layout *at, unsigned across, unsigned count,
                                  ws_matrix_row *tiles)
{
    const ws_warp *warp = p->exec->warp;

    for (unsigned along = 0; along < count; along++)
        p->reach = ws_max(p->reach, read_tile(warp->cta->shared, warp->grid->shared_bytes, *at,
                                              across, along, &tiles[along]));
    if (WS_UNLIKELY(warp->cta->ledger) && p->reach <= warp->grid->shared_bytes)
        for (unsigned i = 0; i < count * WS_TILE_LINES; i++)
            ws_race_read(p->exec, p->op,
                         line_address(at, across, i / WS_TILE_LINES, i % WS_TILE_LINES),
                         WS_PIECE_BYTES);
}

static void read_a(product *p, const ws_slot *slots)
{
    const ws_form *form = &p->op->form;
    _Alignas(WS_HOST_LINE_BYTES) ws_matrix_row packed[WARP_TILES * DENSE_ALONG];
    ws_matrix_row *tiles = form->flags & WS_FLAG_SPARSE ? packed : p->a;

    for (size_t down = 0; down < WARP_TILES; down++) {
        if (p->sums - slots == WS_WGMMA_A_SLOTS) {
            for (size_t along = 0; along < DENSE_ALONG; along++)
                memcpy(tiles[DENSE_ALONG * down + along],
                       ws_row(p->exec, slots[down + WARP_TILES * along]), sizeof *tiles);
        } else {
            layout at = layout_of(p->exec, slots, form->layouts[0]);

            read_line_of_tiles(p, &at, p->exec->warp->index % GROUP_WARPS * WARP_TILES + down,
                               DENSE_ALONG, tiles + DENSE_ALONG * down);
        }
    }
    if (form->flags & WS_FLAG_SPARSE)
        ws_expand_tiles(p->exec, form->types[1], p->op->src + WS_WGMMA_METADATA,
                        (const ws_matrix_row *)packed, DENSE_ALONG, p->a);
    for (size_t tile = 0; form->types[1] != WS_B1 && tile < (size_t)WARP_TILES * p->along; tile++)
        unpack(form->types[1], p->a[tile], p->left + tile * p->depth / p->along);
    for (size_t row = 0; form->flags & WS_FLAG_NEGATED && row < (size_t)WARP_TILES * p->depth;
         row++)
        for (unsigned i = 0; i < ROW_VECTORS; i++)
            p->left[row].vectors[i] = -p->left[row].vectors[i];
}

/* A * B for 8 columns. */
WS_INLINE void multiply_columns(product *p, unsigned across, float_row sums[WARP_TILES * SUM_RUN])
{
    ws_type type = p->op->form.types[2];
    _Alignas(WS_HOST_LINE_BYTES) ws_matrix_row tiles[MOST_ALONG];
    float_row right[MOST_DEPTH];

    if (type == WS_B1) {
        read_line_of_tiles(p, &p->b, across, DENSE_ALONG, tiles);
        memset(sums, 0, sizeof *sums * WARP_TILES * SUM_RUN);
        for (size_t tile = 0; tile < (size_t)WARP_TILES * DENSE_ALONG; tile++)
            count_tile(p->a[tile], tiles[tile % DENSE_ALONG], false,
                       sums + tile / DENSE_ALONG * SUM_RUN);
        return;
    }
    read_line_of_tiles(p, &p->b, across, p->along, tiles);
    for (size_t along = 0; along < p->along; along++)
        unpack(type, tiles[along], right + along * p->depth / p->along);
    for (size_t row = 0; row < p->depth; row++)
        regroup(&right[row]);
    for (size_t down = 0; down < WARP_TILES; down++)
        multiply_tile(p->left + down * p->depth, right, p->depth, sums + down * SUM_RUN);
    for (size_t down = 0; p->op->form.flags & WS_FLAG_SPARSE && down < WARP_TILES; down++)
        mend_sparse_sums(p->exec, p->op->form.types[1], p->op->src + WS_WGMMA_METADATA, DENSE_ALONG,
                         down, p->left + down * p->depth, right, sums + down * SUM_RUN);
}

static void multiply_in_group(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    const ws_form *form = &op->form;
    bool is_sparse = form->flags & WS_FLAG_SPARSE;
    unsigned tile_slots = op->dst_count * WS_TILE_LINES / form->n;
    const uint32_t *zeros = ws_row(exec, WS_SLOT_ZEROS);
    _Alignas(WS_HOST_LINE_BYTES) ws_matrix_row results[MOST_COLUMNS / 2];
    product p;

    if (!ws_require_whole_warp(exec, op, mask))
        return;
    p.exec = exec;
    p.op = op;
    p.sums = op->src + op->src_count - op->dst_count;
    p.along = is_sparse ? MOST_ALONG : DENSE_ALONG;
    p.depth = form->k / WS_QUAD;
    p.reach = 0;
    p.b = layout_of(exec, op->src + WS_WGMMA_B, form->layouts[1]);
    read_a(&p, op->src + WS_WGMMA_METADATA + (is_sparse ? 2 : 0));

    bool keeps = ws_source_predicate(exec, op, WS_WGMMA_KEEPS) & 1;

    for (unsigned slot = 0; slot < op->dst_count; slot += tile_slots) {
        float_row sums[WARP_TILES * SUM_RUN];

        multiply_columns(&p, slot / tile_slots, sums);
        for (unsigned i = 0; i < tile_slots; i++)
            add_sums(form, sums, i, keeps ? ws_row(exec, p.sums[slot + i]) : zeros,
                     results[slot + i]);
    }
    if (p.reach > exec->warp->grid->shared_bytes)
        ws_trap(exec, op, 0, _("a matrix descriptor reaches beyond the CTA's shared memory"));
    else
        ws_write_results(exec, op, results, op->dst_count);
}

ws_lane_fn *WS_LEVELED(ws_find_matrix_group)(const ws_op *op)
{
    return op->form.opcode == WS_OP_WGMMA ? multiply_in_group : NULL;
}
