/* How lane functions reach memory. Each call is one access by the warp: it checks the addresses,
 * resolves generic ones, and notes for the timing model what was touched. Lines past the room of a
 * footprint take no time. A call that gives false or null has recorded why, and the operation then
 * returns without writing a register. */
#pragma once

#include "core/exec/lanes/level.h"

typedef struct {
    _Alignas(WS_HOST_LINE_BYTES) uint32_t low[WS_WARP_SIZE];
    uint32_t high[WS_WARP_SIZE];
} ws_addresses;

/* The address in the source slots from `first`, plus `offset`. */
WS_INLINE void ws_read_addresses(const ws_exec *exec, const ws_op *op, unsigned first,
                                 int64_t offset, ws_addresses *restrict at)
{
    const uint32_t *low = ws_row(exec, op->src[first]), *high = ws_row(exec, op->src[first + 1]);

    for (unsigned lane = 0; lane < WS_WARP_SIZE; lane++) {
        at->low[lane] = low[lane] + (uint32_t)offset;
        at->high[lane] = high[lane] + (uint32_t)(offset >> 32) + (at->low[lane] < low[lane]);
    }
}

/* `bytes` for a lane is 1, 2, 4, 8, 16 or 32, and the address is aligned to it. `words` has a row
 * for each 4 bytes; 1 and 2 bytes are the low bits of one row, and are loaded zero-extended.
 * A gather leaves the lanes outside `mask` undefined. */
#define ws_gather WS_LEVELED(ws_gather)
bool ws_gather(ws_exec *exec, const ws_op *op, ws_space space, const ws_addresses *at,
               uint32_t mask, unsigned bytes, uint32_t (*words)[WS_WARP_SIZE]);

#define ws_scatter WS_LEVELED(ws_scatter)
bool ws_scatter(ws_exec *exec, const ws_op *op, ws_space space, const ws_addresses *at,
                uint32_t mask, unsigned bytes, const uint32_t *const *words);

/* Shortcuts for an ld or st of one lane, where nobody watches the access. They give false, having
 * done nothing, if it needs ws_gather or ws_scatter after all. */
#define ws_gather_lone WS_LEVELED(ws_gather_lone)
bool ws_gather_lone(ws_exec *exec, const ws_op *op, unsigned lane, unsigned bytes,
                    uint32_t (*words)[WS_WARP_SIZE]);

#define ws_scatter_lone WS_LEVELED(ws_scatter_lone)
bool ws_scatter_lone(ws_exec *exec, const ws_op *op, unsigned lane, unsigned bytes,
                     const uint32_t *const *words);

/* For lanes to work on shared memory in place: on success, lane l's `bytes` are at the result plus
 * at->low[l]. `space` is shared or generic. */
#define ws_reach_shared WS_LEVELED(ws_reach_shared)
uint8_t *ws_reach_shared(ws_exec *exec, const ws_op *op, ws_space space, const ws_addresses *at,
                         uint32_t mask, unsigned bytes);

/* The red `as`, with these operands, on global memory and on behalf of `op`. */
#define ws_reduce WS_LEVELED(ws_reduce)
bool ws_reduce(ws_exec *exec, const ws_op *op, const ws_op *as, const ws_addresses *at,
               uint32_t mask, unsigned bytes, uint32_t (*words)[WS_WARP_SIZE]);

/* Ends the launch because `lane` gave `op` an operand that it forbids. */
void ws_trap(ws_exec *exec, const ws_op *op, unsigned lane, const char *reason);
