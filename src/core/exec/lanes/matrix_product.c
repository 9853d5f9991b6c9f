/* mma and wmma.mma: D = A * B + C on fragments. */
#include "core/exec/lanes/general/general.h"
#include "core/exec/lanes/matrix_tile.h"

enum {
    MAX_SUM_ROWS = 8,
    MAX_FACTOR_ROWS = 64, /* A of m16n8k128 */
    MAX_SPARSE_TILES = 4,
    METADATA_SLOTS = 2,
};

typedef struct {
    ws_fragment part;
    const ws_slot *slots;
} operand;

/* The lines of `left` are those of C and D; the lines of `right` lie along them. */
typedef struct {
    operand left, right, c, d;
    const ws_slot *metadata; /* null unless `left` is sparse, and then has half of its slots */
} product;

WS_INLINE product product_of(const ws_op *op)
{
    const ws_form *form = &op->form;
    /* Half-precision wmma names only the types of D and C. */
    bool implied = form->types[2] == WS_NONE, is_sparse = form->flags & WS_FLAG_SPARSE;
    operand a = { ws_fragment_of(form, WS_MODE_A, implied ? WS_F16 : form->types[1]), op->src };
    operand b = { ws_fragment_of(form, WS_MODE_B, implied ? WS_F16 : form->types[2]),
                  a.slots + (a.part.slots >> is_sparse) };
    operand c = { ws_fragment_of(form, WS_MODE_C, form->types[implied ? 1 : 3]),
                  b.slots + b.part.slots };
    operand d = { ws_fragment_of(form, WS_MODE_D, form->types[0]), op->dst };

    if (ws_product_is_transposed(form))
        return (product){ b, a, c, d, NULL };
    return (product){ a, b, c, d, is_sparse ? c.slots + c.part.slots : NULL };
}

WS_INLINE const uint32_t *tile_row(const ws_exec *exec, const operand *matrix, unsigned down,
                                   unsigned along)
{
    return ws_row(exec, matrix->slots[ws_tile_slot(&matrix->part, down, along)]);
}

/* The rows of each 8 lines stand together, in order of k. */
static void unpack_factor(const ws_exec *exec, const operand *factor, float_row *values)
{
    for (unsigned down = 0; down < factor->part.down; down++)
        for (unsigned along = 0; along < factor->part.along; along++, values += factor->part.run)
            unpack(factor->part.type, tile_row(exec, factor, down, along), values);
}

static void unpack_sparse(const ws_exec *exec, const product *p, float_row *values)
{
    const ws_fragment *part = &p->left.part;
    _Alignas(WS_HOST_LINE_BYTES) ws_matrix_row packed[MAX_SPARSE_TILES],
        dense[2 * MAX_SPARSE_TILES];
    size_t along = part->along / 2;

    for (size_t slot = 0; slot < 2 * along; slot++)
        memcpy(packed[slot % 2 * along + slot / 2], ws_row(exec, p->left.slots[slot]),
               sizeof *packed);
    ws_expand_tiles(exec, part->type, p->metadata, (const ws_matrix_row *)packed, along, dense);
    for (size_t tile = 0; tile < 4 * along; tile++)
        unpack(part->type, dense[tile], values + tile * part->run);
}

/* A * B, with a row of `sums` for each element of D that a lane has. Sums of integers stay below
 * 2^24, so they are exact. */
static void multiply(const ws_exec *exec, const product *p, float_row *sums)
{
    float_row left[MAX_FACTOR_ROWS], right[MAX_FACTOR_ROWS];
    const ws_fragment *d = &p->d.part;
    size_t depth = (size_t)p->left.part.along * p->left.part.run;

    if (WS_UNLIKELY(p->metadata))
        unpack_sparse(exec, p, left);
    else
        unpack_factor(exec, &p->left, left);
    unpack_factor(exec, &p->right, right);
    for (size_t row = 0; row < depth * p->right.part.down; row++)
        regroup(&right[row]);
    for (unsigned down = 0; down < d->down; down++)
        for (unsigned along = 0; along < d->along; along++)
            multiply_tile(left + depth * down, right + depth * along, (unsigned)depth,
                          sums + (size_t)SUM_RUN * ws_tile_number(d, down, along));
    for (unsigned down = 0; WS_UNLIKELY(p->metadata) && down < d->down; down++)
        mend_sparse_sums(exec, p->left.part.type, p->metadata, p->left.part.along / 2, down,
                         left + depth * down, right,
                         sums + (size_t)SUM_RUN * ws_tile_number(d, down, 0));
}

/* As multiply, for single bits. Every such shape has 8 columns. */
static void count_bits(const ws_exec *exec, const product *p, bool by_xor, float_row *sums)
{
    memset(sums, 0, p->d.part.slots * sizeof *sums);
    for (unsigned down = 0; down < p->d.part.down; down++)
        for (unsigned along = 0; along < p->left.part.along; along++)
            count_tile(tile_row(exec, &p->left, down, along), tile_row(exec, &p->right, 0, along),
                       by_xor, sums + (size_t)SUM_RUN * down);
}

static void mma_integer(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    const product p = product_of(op);
    float_row sums[MAX_SUM_ROWS];
    ws_matrix_row d[MAX_SUM_ROWS];

    if (!ws_require_whole_warp(exec, op, mask))
        return;
    if (p.left.part.type == WS_B1)
        count_bits(exec, &p, op->form.combine == WS_COMBINE_XOR, sums);
    else
        multiply(exec, &p, sums);
    for (unsigned slot = 0; slot < p.d.part.slots; slot++)
        add_sums(&op->form, sums, slot, ws_row(exec, p.c.slots[slot]), d[slot]);
    ws_write_results(exec, op, d, p.d.part.slots);
}

static void unpack_rows(const ws_exec *exec, ws_type type, const ws_slot *slots, unsigned rows,
                        float_row *values)
{
    for (unsigned row = 0; row < rows; row += type == WS_F16 ? 2 : 1)
        unpack(type, ws_row(exec, *slots++), values + row);
}

// NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): the results match the rows
static void write_floats(const ws_exec *exec, const ws_op *op, const float_row *restrict sums,
                         const float_row *restrict c)
{
    for (size_t slot = 0; slot < op->dst_count; slot++) {
        uint32_t *restrict d = ws_row(exec, op->dst[slot]);

        if (op->form.types[0] == WS_F32) {
            for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
                d[lane] = ws_f32_result(sums[slot].lanes[lane] + c[slot].lanes[lane]);
            continue;
        }
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
            d[lane] = ws_narrow_f16(sums[2 * slot].lanes[lane] + c[2 * slot].lanes[lane]) |
                      ws_narrow_f16(sums[2 * slot + 1].lanes[lane] + c[2 * slot + 1].lanes[lane])
                          << 16;
    }
}
// NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)

static void mma_float(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    const product p = product_of(op);
    float_row sums[MAX_SUM_ROWS], c[MAX_SUM_ROWS];

    if (!ws_require_whole_warp(exec, op, mask))
        return;
    multiply(exec, &p, sums);
    unpack_rows(exec, p.c.part.type, p.c.slots, p.c.part.down * p.c.part.along * SUM_RUN, c);
    write_floats(exec, op, sums, c);
}

WS_INLINE uint64_t read_double(const ws_exec *exec, const ws_slot *slots, unsigned lane)
{
    return (uint64_t)ws_row(exec, slots[1])[lane] << 32 | ws_row(exec, slots[0])[lane];
}

WS_INLINE uint64_t fma_double(uint64_t a, uint64_t b, uint64_t c, ws_rounding rounding)
{
    double x = ws_as_f64(a), y = ws_as_f64(b), z = ws_as_f64(c);

    if (rounding <= WS_ROUND_RN)
        return ws_f64_result(fma(x, y, z), y, z, x);
    return ws_general_result(
        &(ws_form){ .opcode = WS_OP_FMA, .types = { WS_F64 }, .rounding = rounding, .lanes = 1 },
        &(ws_lane){ .a = a, .b = b, .c = c });
}

/* One tile of mma_double, as plain rows and columns. False if it has met a NaN. */
static bool try_double_tile(const ws_exec *exec, const product *p, unsigned down, ws_matrix_row *d)
{
    enum { LINES = WS_TILE_LINES, TILE_SLOTS = 2 * SUM_RUN };
    const ws_slot *c = p->c.slots + (size_t)TILE_SLOTS * down;
    double sums[LINES * LINES], left[WS_WARP_SIZE], right[WS_WARP_SIZE], by_k[WS_WARP_SIZE];
    uint64_t nans = 0;

    for (size_t lane = 0; lane < WS_WARP_SIZE; lane++) {
        sums[SUM_RUN * lane] = ws_as_f64(read_double(exec, c, lane));
        sums[SUM_RUN * lane + 1] = ws_as_f64(read_double(exec, c + 2, lane));
    }
    for (unsigned along = 0; along < p->left.part.along; along++) {
        const ws_slot *a = p->left.slots + ws_tile_slot(&p->left.part, down, along);
        const ws_slot *b = p->right.slots + ws_tile_slot(&p->right.part, 0, along);

        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++) {
            left[lane] = ws_as_f64(read_double(exec, a, lane));
            right[lane] = ws_as_f64(read_double(exec, b, lane));
        }
        for (size_t column = 0; column < LINES; column++)
#pragma GCC unroll 4
            for (size_t k = 0; k < WS_QUAD; k++)
                by_k[LINES * k + column] = right[WS_QUAD * column + k];
        for (size_t row = 0; row < LINES; row++)
            for (size_t column = 0; column < LINES; column++)
#pragma GCC unroll 4
                for (size_t k = 0; k < WS_QUAD; k++)
                    sums[LINES * row + column] =
                        fma(left[WS_QUAD * row + k], by_k[LINES * k + column],
                            sums[LINES * row + column]);
    }
    d += (size_t)TILE_SLOTS * down;
    for (size_t lane = 0; lane < WS_WARP_SIZE; lane++) {
        double even = sums[SUM_RUN * lane], odd = sums[SUM_RUN * lane + 1];

        d[0][lane] = (uint32_t)ws_f64_bits(even);
        d[1][lane] = (uint32_t)(ws_f64_bits(even) >> 32);
        d[2][lane] = (uint32_t)ws_f64_bits(odd);
        d[3][lane] = (uint32_t)(ws_f64_bits(odd) >> 32);
        nans |= isunordered(even, odd) ? UINT64_MAX : 0;
    }
    return !nans;
}

/* A chain of fma from C, in order of k. Every such shape has 8 columns. */
static void mma_double(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    const product p = product_of(op);
    ws_matrix_row d[MAX_SUM_ROWS];

    if (!ws_require_whole_warp(exec, op, mask))
        return;

    bool is_done = op->form.rounding <= WS_ROUND_RN;

    for (unsigned down = 0; is_done && down < p.d.part.down; down++)
        is_done = try_double_tile(exec, &p, down, d);
    for (unsigned slot = 0; !is_done && slot < p.d.part.slots; slot += 2)
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++) {
            unsigned down = slot / 2 / SUM_RUN, e = slot / 2 % SUM_RUN;
            uint64_t sum = read_double(exec, p.c.slots + slot, lane);

            for (unsigned k = 0; k < op->form.k; k++) {
                const ws_slot *a = p.left.slots + ws_tile_slot(&p.left.part, down, k / WS_QUAD);
                const ws_slot *b = p.right.slots + ws_tile_slot(&p.right.part, 0, k / WS_QUAD);

                sum = fma_double(read_double(exec, a, left_quad(lane) + k % WS_QUAD),
                                 read_double(exec, b, right_quad(lane, e) + k % WS_QUAD), sum,
                                 op->form.rounding);
            }
            d[slot][lane] = (uint32_t)sum;
            d[slot + 1][lane] = (uint32_t)(sum >> 32);
        }
    ws_write_results(exec, op, d, p.d.part.slots);
}

/* m8n8k4 in half precision has no tiles. It is four products, each on the quads q and q + 4, of
 * which the first has lines 0 to 3. A lane has 4 elements of each factor and 8 of C and D. */
enum { PAIR_FACTOR_SLOTS = 2, PAIR_SUM_ROWS = 8 };

WS_INLINE unsigned pair_lane(unsigned lane, unsigned line)
{
    return (lane & 12) | (line & 4) << 2 | (line & 3);
}

/* If `along_k`, a lane has one line; if not, it has one k of four lines. */
WS_INLINE float pair_factor(const float_row *rows, bool along_k, unsigned lane, unsigned line,
                            unsigned k)
{
    return along_k ? rows[k].lanes[pair_lane(lane, line)]
                   : rows[line & 3].lanes[pair_lane(lane, (line & 4) | k)];
}

static void mma_quad_pairs(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    const ws_form *form = &op->form;
    const ws_slot *b_slots = op->src + PAIR_FACTOR_SLOTS, *c_slots = b_slots + PAIR_FACTOR_SLOTS;
    float_row a[WS_QUAD], b[WS_QUAD], c[PAIR_SUM_ROWS], addends[PAIR_SUM_ROWS];
    float_row sums[PAIR_SUM_ROWS] = { 0 };

    if (!ws_require_whole_warp(exec, op, mask))
        return;
    unpack_rows(exec, WS_F16, op->src, WS_QUAD, a);
    unpack_rows(exec, WS_F16, b_slots, WS_QUAD, b);
    unpack_rows(exec, form->types[3], c_slots, PAIR_SUM_ROWS, c);
    for (unsigned e = 0; e < PAIR_SUM_ROWS; e++)
        for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++) {
            /* In f16 a lane has a row. In f32 bit 1 of the lane and of the element change places.
             */
            unsigned swap = form->types[0] == WS_F32 ? (lane ^ e) & 2 : 0;
            unsigned row = (lane / 16 * 4 + lane % 4) ^ swap, column = e ^ swap;

            addends[e].lanes[lane] =
                form->types[3] == WS_F32 ? c[e].lanes[lane] : c[column].lanes[pair_lane(lane, row)];
            for (unsigned k = 0; k < WS_QUAD; k++)
                sums[e].lanes[lane] +=
                    pair_factor(a, form->layouts[0] == WS_LAYOUT_ROW, lane, row, k) *
                    pair_factor(b, form->layouts[1] == WS_LAYOUT_COL, lane, column, k);
        }
    write_floats(exec, op, sums, addends);
}

/* Whether the fragments fill the operands, and are no larger than those of sm_90. */
static bool operands_fit(const ws_op *op, const product *p)
{
    const ws_fragment *left = &p->left.part, *right = &p->right.part, *d = &p->d.part;
    bool unpacks = left->bits > 1;

    return ws_fragment_has_tiles(left) && ws_fragment_has_tiles(right) &&
           left->bits == right->bits && op->dst_count == d->slots &&
           op->src_count == (p->metadata ? left->slots / 2 + METADATA_SLOTS : left->slots) +
                                right->slots + p->c.part.slots &&
           d->down * d->along * SUM_RUN <= MAX_SUM_ROWS && d->slots <= MAX_SUM_ROWS &&
           (!unpacks || left->down * left->along * left->run <= MAX_FACTOR_ROWS);
}

ws_lane_fn *WS_LEVELED(ws_find_matrix_product)(const ws_op *op)
{
    const product p = product_of(op);

    if (p.left.part.type == WS_F16 && op->form.k == 4)
        return mma_quad_pairs;
    if (!operands_fit(op, &p))
        return NULL;
    switch (p.d.part.type) {
    case WS_S32:
        return mma_integer;
    case WS_F64:
        return mma_double;
    case WS_F16:
    case WS_F32:
        return op->form.flags & WS_FLAG_SATFINITE ? NULL : mma_float;
    default:
        return NULL;
    }
}
