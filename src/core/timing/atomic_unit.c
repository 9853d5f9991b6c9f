#include "core/timing/atomic_unit.h"

#include "core/exec/footprint.h"

/* Whole sectors go faster only in a line that one of this many requests before has updated. */
enum { HOT_REQUESTS = 6, ALL_SECTORS = 15 };

/* A line that has rested for longer gives up its other sectors for a new one. */
enum { KEPT_REQUESTS = 24 };

uint64_t ws_atomic_unit_serve(ws_atomic_unit *unit, const ws_gpu *gpu, const ws_request *request)
{
    __auto_type held =
        &unit->held[request->line * UINT32_C(0x9e3779b1) >> (32 - WS_ATOMIC_UNIT_BITS)];
    uint8_t known = held->line == request->line ? held->sectors : 0;
    uint16_t age = ++unit->requests - held->request;
    uint8_t whole = ws_sectors_of(~request->words) ^ ALL_SECTORS;
    uint8_t fast = known & whole & (age <= HOT_REQUESTS ? ALL_SECTORS : 0);
    uint8_t moved = request->sectors & ~fast & (whole | ~known);
    double chain = request->is_float ? gpu->l2_float_atomic_cycles : gpu->l2_atomic_cycles;
    double cycles = ws_sector_count(fast) * gpu->l2_atomic_sector_cycles +
                    ws_sector_count(moved) * gpu->l2_atomic_move_cycles +
                    ws_sector_count(request->sectors & ~fast & ~moved) * gpu->l2_atomic_cycles;

    /* The sectors take turns, so that one's updates follow each other while the others' go on. */
    unsigned sectors = ws_sector_count(request->sectors);
    uint64_t passes = ws_div_up(request->flits, sectors);
    bool follows = age == 1 && known && held->words & request->words;
    double chained = (double)(passes - !follows) * chain;

    cycles += (request->flits - sectors) * gpu->l2_atomic_cycles;
    held->line = request->line;
    held->words = request->words;
    held->request = unit->requests;
    held->sectors =
        request->sectors | (known & request->sectors || age <= KEPT_REQUESTS ? known : 0);
    return ws_ticks_of(cycles < chained ? chained : cycles);
}
