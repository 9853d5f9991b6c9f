/* Moving matrices between memory and fragments, in the accesses that the machine makes. */
#include "core/exec/lanes/matrix.h"

enum {
    TILES_AT_ONCE = WS_WARP_SIZE / WS_TILE_LINES,
    ADDRESS_SLOTS = 2,
    MAX_WMMA_SLOTS = 8,
};

static void read_sources(const ws_exec *exec, const ws_op *op, unsigned first, ws_matrix_row *rows,
                         unsigned count)
{
    for (unsigned slot = 0; slot < count; slot++)
        memcpy(rows[slot], ws_row(exec, op->src[first + slot]), sizeof *rows);
}

/* Eight lanes for each tile give the addresses of its lines. */
static uint8_t *reach_lines(ws_exec *exec, const ws_op *op, const ws_addresses *at, unsigned tiles)
{
    uint32_t mask = WS_ALL_LANES >> (WS_WARP_SIZE - tiles * WS_TILE_LINES);

    return ws_reach_shared(exec, op, op->form.space, at, mask, WS_TILE_LINE_BYTES);
}

static bool load_lines(ws_exec *exec, const ws_op *op, const ws_addresses *at, ws_matrix_row *tiles,
                       unsigned count)
{
    const uint8_t *shared = reach_lines(exec, op, at, count);

    if (!shared)
        return false;
    for (size_t line = 0; line < (size_t)count * WS_TILE_LINES; line++)
        memcpy((uint8_t *)tiles + line * WS_TILE_LINE_BYTES, shared + at->low[line],
               WS_TILE_LINE_BYTES);
    return true;
}

static void ldmatrix(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    ws_matrix_row tiles[TILES_AT_ONCE];
    unsigned count = op->form.lanes;
    ws_addresses at;

    ws_read_addresses(exec, op, 0, op->offsets[0], &at);
    if (!ws_require_whole_warp(exec, op, mask) || !load_lines(exec, op, &at, tiles, count))
        return;
    if (op->form.flags & WS_FLAG_TRANS)
        ws_transpose_tiles(tiles, count);
    ws_write_results(exec, op, tiles, count);
}

static void stmatrix(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    ws_matrix_row tiles[TILES_AT_ONCE];
    unsigned count = op->form.lanes;
    ws_addresses at;

    if (!ws_require_whole_warp(exec, op, mask))
        return;
    ws_read_addresses(exec, op, 0, op->offsets[0], &at);
    uint8_t *shared = reach_lines(exec, op, &at, count);
    if (!shared)
        return;
    read_sources(exec, op, ADDRESS_SLOTS, tiles, count);
    if (op->form.flags & WS_FLAG_TRANS)
        ws_transpose_tiles(tiles, count);
    for (size_t line = 0; line < (size_t)count * WS_TILE_LINES; line++)
        memcpy(shared + at.low[line], (uint8_t *)tiles + line * WS_TILE_LINE_BYTES,
               WS_TILE_LINE_BYTES);
}

static void movmatrix(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    ws_matrix_row tile;

    if (!ws_require_whole_warp(exec, op, mask))
        return;
    read_sources(exec, op, 0, &tile, 1);
    ws_transpose_tiles(&tile, 1);
    ws_write_results(exec, op, &tile, 1);
}

/* Where the fragment of a wmma.load or wmma.store lies in memory. */
typedef struct {
    ws_fragment part;
    unsigned slots;                   /* without repeats */
    bool crosswise;                   /* neighbours in memory are in different lines */
    uint64_t pitch;                   /* the stride, in bytes */
    uint64_t origins[MAX_WMMA_SLOTS]; /* of each tile, at the index of its first slot */
} placement;

static bool is_crosswise(const ws_form *form, const ws_fragment *part)
{
    return (form->layouts[0] == WS_LAYOUT_COL) != part->by_column;
}

static uint64_t read_stride(const ws_exec *exec, const ws_op *op, const placement *place)
{
    const ws_fragment *part = &place->part;
    unsigned slot = ADDRESS_SLOTS + (op->form.opcode == WS_OP_WMMA_STORE ? part->slots : 0);

    if (slot < op->src_count)
        return *ws_row(exec, op->src[slot]);
    return place->crosswise ? part->down * WS_TILE_LINES : part->along * WS_QUAD * part->run;
}

/* All lanes must give the same address and stride, so those of the first stand for them. */
static void locate(const ws_exec *exec, const ws_op *op, placement *place)
{
    const ws_fragment *part = &place->part;
    uint64_t base = (uint64_t)*ws_row(exec, op->src[1]) << 32 | *ws_row(exec, op->src[0]);

    place->part = ws_fragment_of(&op->form, op->form.mode, op->form.types[0]);
    place->slots = part->down * part->along * part->tile_slots;
    place->crosswise = is_crosswise(&op->form, part);
    place->pitch = read_stride(exec, op, place) * part->bits / 8;

    uint64_t line_step = place->crosswise ? part->bits / 8 : place->pitch;
    uint64_t run_step = place->crosswise ? part->run * place->pitch : part->run * part->bits / 8;

    for (unsigned down = 0; down < part->down; down++)
        for (unsigned along = 0; along < part->along; along++)
            place->origins[ws_tile_slot(part, down, along)] = base + (uint64_t)op->offsets[0] +
                                                              line_step * WS_TILE_LINES * down +
                                                              run_step * WS_QUAD * along;
}

/* Tiles of 16 bits move as they lie in memory, and are transposed in registers. Others that lie
 * crosswise move an element at a time. */
static bool moves_by_element(const placement *place)
{
    return place->crosswise && place->part.bits != 16;
}

static bool moves_by_line(const ws_op *op, const placement *place)
{
    return op->form.space == WS_SPACE_SHARED && op->form.mode < WS_MODE_C &&
           place->part.bits <= 16 && !moves_by_element(place);
}

static void spread(ws_addresses *at, uint64_t origin, uint64_t quad_step, uint64_t lane_step)
{
    for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++) {
        uint64_t address = origin + lane / WS_QUAD * quad_step + lane % WS_QUAD * lane_step;

        at->low[lane] = (uint32_t)address;
        at->high[lane] = (uint32_t)(address >> 32);
    }
}

/* Each lane's address for the access that starts at `element` of its run in the tile at `slot`.
 * Gives the bytes of that access. */
static unsigned address_piece(const placement *place, unsigned slot, unsigned element,
                              ws_addresses *at)
{
    unsigned bytes = place->part.bits / 8, run_bytes = place->part.tile_slots * 4;

    if (!moves_by_element(place)) {
        spread(at, place->origins[slot], place->pitch, run_bytes);
        return run_bytes;
    }
    spread(at, place->origins[slot] + element * place->pitch, bytes,
           place->part.run * place->pitch);
    return bytes;
}

static unsigned pieces_of_tile(const placement *place)
{
    return moves_by_element(place) ? place->part.run : 1;
}

static bool load_by_line(ws_exec *exec, const ws_op *op, const placement *place,
                         ws_matrix_row *rows)
{
    for (unsigned first = 0; first < place->slots; first += TILES_AT_ONCE) {
        unsigned count = (unsigned)ws_min(place->slots - first, TILES_AT_ONCE);
        ws_addresses at;

        for (unsigned tile = 0; tile < TILES_AT_ONCE; tile++) {
            uint32_t origin = tile < count ? (uint32_t)place->origins[first + tile] : 0;

            for (unsigned line = 0; line < WS_TILE_LINES; line++) {
                at.low[tile * WS_TILE_LINES + line] = origin + line * (uint32_t)place->pitch;
                at.high[tile * WS_TILE_LINES + line] = 0;
            }
        }
        if (!load_lines(exec, op, &at, rows + first, count))
            return false;
    }
    return true;
}

static bool load_tile(ws_exec *exec, const ws_op *op, const placement *place, unsigned slot,
                      ws_matrix_row *rows)
{
    for (unsigned piece = 0; piece < pieces_of_tile(place); piece++) {
        ws_addresses at;
        unsigned bytes = address_piece(place, slot, piece, &at);
        bool joins = bytes == 1 && piece > 0;
        ws_matrix_row byte;

        if (!ws_gather(exec, op, op->form.space, &at, WS_ALL_LANES, bytes,
                       joins ? &byte : rows + slot + piece * bytes / 4))
            return false;
        for (unsigned lane = 0; joins && lane < WS_WARP_SIZE; lane++)
            rows[slot][lane] |= byte[lane] << 8 * piece;
    }
    return true;
}

static bool load_fragment(ws_exec *exec, const ws_op *op, const placement *place,
                          ws_matrix_row *rows)
{
    if (moves_by_line(op, place))
        return load_by_line(exec, op, place, rows);
    for (unsigned slot = 0; slot < place->slots; slot += place->part.tile_slots)
        if (!load_tile(exec, op, place, slot, rows))
            return false;
    return true;
}

static void wmma_load(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    _Alignas(WS_HOST_LINE_BYTES) ws_matrix_row rows[MAX_WMMA_SLOTS];
    placement place;

    locate(exec, op, &place);
    if (!ws_require_whole_warp(exec, op, mask) || !load_fragment(exec, op, &place, rows))
        return;
    if (place.crosswise && !moves_by_element(&place))
        ws_transpose_tiles(rows, place.slots);
    for (unsigned slot = 0; slot < op->dst_count; slot++)
        ws_write_row(ws_row(exec, op->dst[slot]), rows[slot & (place.slots - 1)], WS_ALL_LANES);
}

static bool store_tile(ws_exec *exec, const ws_op *op, const placement *place, unsigned slot,
                       ws_matrix_row *rows)
{
    for (unsigned piece = 0; piece < pieces_of_tile(place); piece++) {
        ws_addresses at;
        unsigned bytes = address_piece(place, slot, piece, &at);
        const uint32_t *words[4];

        for (unsigned word = 0; word < bytes / 4; word++)
            words[word] = rows[slot + piece * bytes / 4 + word];
        if (!ws_scatter(exec, op, op->form.space, &at, WS_ALL_LANES, bytes, words))
            return false;
    }
    return true;
}

static void wmma_store(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    _Alignas(WS_HOST_LINE_BYTES) ws_matrix_row rows[MAX_WMMA_SLOTS];
    placement place;

    if (!ws_require_whole_warp(exec, op, mask))
        return;
    locate(exec, op, &place);
    read_sources(exec, op, ADDRESS_SLOTS, rows, place.slots);
    if (place.crosswise && !moves_by_element(&place))
        ws_transpose_tiles(rows, place.slots);
    for (unsigned slot = 0; slot < place.slots; slot += place.part.tile_slots)
        if (!store_tile(exec, op, &place, slot, rows))
            return;
}

/* Whether the shape, type and layout make a fragment that fills the operand's registers. */
static bool fragment_fits(const ws_op *op)
{
    ws_fragment part = ws_fragment_of(&op->form, op->form.mode, op->form.types[0]);
    unsigned slots =
        op->form.opcode == WS_OP_WMMA_LOAD ? op->dst_count : (op->src_count - ADDRESS_SLOTS) & ~1u;

    if (part.bits < 8 && is_crosswise(&op->form, &part))
        return false;
    return ws_fragment_has_tiles(&part) && part.slots == slots && slots <= MAX_WMMA_SLOTS;
}

ws_lane_fn *WS_LEVELED(ws_find_matrix)(const ws_op *op)
{
    bool is_b16 = op->form.types[0] == WS_B16;

    switch (op->form.opcode) {
    case WS_OP_LDMATRIX:
        return is_b16 ? ldmatrix : NULL;
    case WS_OP_STMATRIX:
        return is_b16 ? stmatrix : NULL;
    case WS_OP_MOVMATRIX:
        return movmatrix;
    case WS_OP_WMMA_LOAD:
        return fragment_fits(op) ? wmma_load : NULL;
    case WS_OP_WMMA_STORE:
        return fragment_fits(op) ? wmma_store : NULL;
    case WS_OP_MMA:
    case WS_OP_WMMA_MMA:
        return WS_LEVELED(ws_find_matrix_product)(op);
    default:
        return NULL;
    }
}
