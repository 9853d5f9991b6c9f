/* The coalescer and the banks: from the addresses of an access to what the timing model needs. */
#include "core/exec/lanes/region.h"

enum { MAX_BANKS = 64, WORD_BYTES = 4, SECTORS = WS_LINE_BYTES / WS_SECTOR_BYTES };

static void add_line(ws_footprint *footprint, ws_line_use use)
{
    if (footprint->line_count < WS_MAX_FOOTPRINT_LINES)
        footprint->lines[footprint->line_count++] = use;
}

/* The words that the current line's lanes touch, from those of each lane. */
WS_INLINE uint32_t words_in_line(const ws_line_walk *walk, const uint32_t *touched)
{
    uint32_t words = 0;

    if (!(walk->lanes & (walk->lanes - 1)))
        return touched[__builtin_ctz(walk->lanes)];
    for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
        words |= touched[lane] & -(uint32_t)(walk->starts[lane] == walk->start);
    return words;
}

/* A pass updates the distinct words of one sector; lanes with the same word take a pass each. */
static uint8_t atomic_passes(const ws_region *region, uint32_t lanes)
{
    uint8_t uses[WS_LINE_BYTES / WORD_BYTES] = { 0 }, passes[SECTORS] = { 0 };

    WS_EACH_BIT (lane, lanes) {
        uint32_t byte = region->offsets[lane] % WS_LINE_BYTES;
        uint8_t *most = &passes[byte / WS_SECTOR_BYTES];

        *most = ws_max(*most, ++uses[byte / WORD_BYTES]);
    }
    return passes[0] + passes[1] + passes[2] + passes[3];
}

static void note_global(ws_footprint *footprint, const ws_region *region, unsigned bytes,
                        ws_use use)
{
    _Alignas(WS_HOST_LINE_BYTES) uint32_t touched[WS_WARP_SIZE];
    uint32_t each = ws_bit(ws_div_up(bytes, WORD_BYTES)) - 1;
    ws_line_walk walk;

    for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
        touched[lane] = each << region->offsets[lane] % WS_LINE_BYTES / WORD_BYTES;
    for (ws_walk_lines(&walk, region); ws_next_line(&walk);) {
        uint32_t line = (region->physical + walk.start) / WS_LINE_BYTES % WS_LOCAL_LINE;
        uint32_t words = words_in_line(&walk, touched);
        ws_line_use used = { line ? line : 1, words, ws_sectors_of(words), .tally = region->tally };

        if (use == WS_USE_ATOMIC)
            used.updates = atomic_passes(region, walk.lanes);
        footprint->global_sectors += ws_sector_count(used.sectors);
        add_line(footprint, used);
    }
    footprint->global_bytes += ws_popcount(region->lanes) * bytes;
}

static void note_displaced(ws_footprint *footprint, const ws_region *region, unsigned bytes,
                           ws_use use)
{
    ws_region seen = *region;

    /* Lanes outside the region must go on repeating the first one's offset. */
    for (unsigned lane = 0, first = __builtin_ctz(region->lanes); lane < WS_WARP_SIZE; lane++)
        seen.offsets[lane] += footprint->displacements[region->lanes >> lane & 1 ? lane : first];
    note_global(footprint, &seen, bytes, use);
}

/* Local memory is interleaved: a line holds the same word of each lane. */
static void note_local(const ws_exec *exec, const ws_region *region, unsigned bytes)
{
    ws_core *core = exec->core;
    const ws_grid *grid = exec->warp->grid;
    uint32_t first_row =
        grid->first_line + (core->index * WS_MAX_SM_WARPS + exec->warp->slot) * grid->local_rows;

    for (uint32_t left = region->lanes, lanes; left; left &= ~lanes) {
        uint32_t offset = region->offsets[__builtin_ctz(left)];
        ws_line_use used = { .tally = WS_OTHER_TALLY };

        lanes = left & ws_match_words(region->offsets, WS_WARP_SIZE, offset);
        used.words = lanes;
        used.sectors = ws_sectors_of(lanes);
        for (unsigned word = 0; word * WORD_BYTES < bytes; word++) {
            used.line = WS_LOCAL_LINE | (first_row + offset / WORD_BYTES + word);
            add_line(&core->footprint, used);
        }
    }
}

static void note_constant(ws_footprint *footprint, const ws_region *region)
{
    for (uint32_t left = region->lanes; left && footprint->constant_count < WS_WARP_SIZE;) {
        uint32_t offset = region->offsets[__builtin_ctz(left)];

        footprint->constants[footprint->constant_count++] = region->physical + offset;
        left &= ~ws_match_words(region->offsets, WS_WARP_SIZE, offset);
    }
}

/* The most distinct cells that `lanes` want from one bank. */
static unsigned deepest_bank(const uint32_t *cells, uint32_t lanes, uint32_t bank_mask,
                             bool merges_equal)
{
    uint8_t depths[MAX_BANKS] = { 0 };
    unsigned deepest = 0;

    while (lanes) {
        uint32_t cell = cells[__builtin_ctz(lanes)];

        deepest = ws_max(deepest, ++depths[cell & bank_mask]);
        lanes &= merges_equal ? ~ws_match_words(cells, WS_WARP_SIZE, cell) : lanes - 1;
    }
    return deepest;
}

/* A quick answer for the usual cases: the cells are neighbours, or each has a bank to itself. */
WS_INLINE bool is_conflict_free(const uint32_t *cells, uint32_t banks)
{
    uint32_t least = UINT32_MAX, greatest = 0, taken = 0;

    for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++) {
        least = cells[lane] < least ? cells[lane] : least;
        greatest = cells[lane] > greatest ? cells[lane] : greatest;
        taken |= UINT32_C(1) << cells[lane] % WS_WARP_SIZE;
    }
    return greatest - least < banks || (banks >= WS_WARP_SIZE && taken == UINT32_MAX);
}

/* Whether each lane has the address of its neighbour, or each that of the lane two away. */
static bool lanes_pair_up(const uint32_t *cells)
{
    uint32_t unlike_next = 0, unlike_second = 0;

    for (unsigned lane = 0; lane < WS_WARP_SIZE; lane += 4) {
        const uint32_t *quad = &cells[lane];

        unlike_next |= (quad[0] ^ quad[1]) | (quad[2] ^ quad[3]);
        unlike_second |= (quad[0] ^ quad[2]) | (quad[1] ^ quad[3]);
    }
    return !unlike_next || !unlike_second;
}

/* Adding the constant 1 has a machine instruction of its own, which counts the lanes of a word. */
static bool is_increment(const ws_exec *exec, const ws_op *op)
{
    return !op->swaps && op->form.combine == WS_COMBINE_ADD && op->src[2] & WS_SLOT_CONSTANT &&
           *ws_row(exec, op->src[2]) == 1;
}

/* Wide accesses go through the banks by half or quarter warps, or by twice as many lanes if these
 * pair up. A cell is the words that one lane takes. */
static void note_shared(const ws_exec *exec, const ws_op *op, const ws_region *region,
                        unsigned bytes, ws_use use)
{
    ws_footprint *footprint = &exec->core->footprint;
    unsigned word_shift = bytes > WORD_BYTES ? __builtin_ctz(bytes / WORD_BYTES) : 0;
    uint32_t banks = ws_max(exec->warp->grid->gpu->shared_banks >> word_shift, 1);
    bool merges_equal = use != WS_USE_ATOMIC || is_increment(exec, op);
    _Alignas(WS_HOST_LINE_BYTES) uint32_t cells[WS_WARP_SIZE];

    for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++)
        cells[lane] = region->offsets[lane] / WORD_BYTES >> word_shift;

    bool is_free = merges_equal && is_conflict_free(cells, banks);
    unsigned width = WS_WARP_SIZE >> word_shift << (word_shift && lanes_pair_up(cells));

    for (unsigned first = 0; first < WS_WARP_SIZE; first += width) {
        uint32_t lanes = region->lanes & (ws_bit(width) - 1) << first;

        footprint->least_wavefronts += lanes != 0;
        footprint->wavefronts +=
            is_free ? lanes != 0 : deepest_bank(cells, lanes, banks - 1, merges_equal);
    }
    if (op->swaps) {
        footprint->bank_words = deepest_bank(cells, region->lanes, banks - 1, true);
        footprint->swapping = region->lanes;
        memcpy(footprint->swapped, cells, sizeof cells);
    }
}

void ws_note_footprint(ws_exec *exec, const ws_op *op, const ws_region *region, unsigned bytes,
                       ws_use use)
{
    ws_region leader;

    if (WS_UNLIKELY(op->aggregated)) {
        leader = *region;
        leader.lanes &= -leader.lanes;
        region = &leader;
    }
    if (region->space == WS_SPACE_SHARED)
        note_shared(exec, op, region, bytes, use);
    else if (WS_UNLIKELY(exec->core->footprint.displacements))
        note_displaced(&exec->core->footprint, region, bytes, use);
    else if (region->space == WS_SPACE_GLOBAL)
        note_global(&exec->core->footprint, region, bytes, use);
    else if (region->space == WS_SPACE_LOCAL)
        note_local(exec, region, bytes);
    else
        note_constant(&exec->core->footprint, region);
}
