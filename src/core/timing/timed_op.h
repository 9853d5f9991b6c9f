/* What the SM has to know of each lowered operation, worked out once for a launch. */
#pragma once

#include "core/base/arena.h"
#include "core/exec/grid.h"
#include "core/timing/clock.h"

/* Where an instruction leaves the scheduler: a unit, or one of the ways to global memory. */
enum {
    WS_PORT_STORE = WS_UNIT_COUNT, /* needs the load/store unit and a crossbar credit */
    WS_PORT_LOAD,                  /* needs an MSHR too */
    WS_PORT_COUNT,
    WS_FIRST_SM_PORT = WS_UNIT_LSU, /* those before it are a sub-core's own */
};

typedef enum {
    WS_ACTION_COMPUTE,
    WS_ACTION_ROUTINE, /* arithmetic that has a slow path */
    WS_ACTION_SHUFFLE,
    WS_ACTION_LOAD,
    WS_ACTION_STORE,
    WS_ACTION_ATOMIC,
    WS_ACTION_PRODUCT, /* wgmma */
    WS_ACTION_CONTROL,
} ws_action;

typedef struct {
    uint32_t slot;
    uint32_t entry : 20; /* in the scoreboard */
    uint32_t delay : 12; /* that the way to this reader adds, shifted like the cycle of a ws_due */
} ws_timed_operand;

/* An instruction: the operation at this pc and those that it joins. */
typedef struct {
    ws_timed_operand *waits, *writes;
    const ws_op *op; /* the last of the operations */
    uint16_t wait_count, write_count;
    uint32_t latency, interval; /* the latency of an access is what it adds to that of L1 */
    uint32_t fillers;           /* further machine instructions, which only take issue slots */
    uint32_t slow_fillers;      /* those of its slow path, if it has one */
    uint32_t gap;               /* cycles from one of them to the next */
    uint32_t fetch_line;
    uint16_t operations, operations_offset; /* of a lane, and their counter's place in ws_stats */
    uint32_t first_pc, last_pc;             /* of the operations that the instruction is made of */
    uint8_t port, action;
    uint8_t lead_in; /* cycles that it waits after the instruction before, besides the usual one */
    bool releases, acquires; /* waits for the warp's earlier accesses; holds up its later ones */
    bool is_asynchronous;    /* see asynchronous.c */
    bool bypasses_l1, streamed, is_float;
    uint8_t texture_lanes; /* that the texture unit takes in a cycle; 0 if it is not used */
} ws_timed_op;

typedef struct {
    ws_arena arena;
    ws_timed_op *ops;       /* indexed by pc */
    uint32_t start_latency; /* of its first instructions on an SM */
    uint32_t fetch_latency; /* of a line of them */
    uint32_t entries;       /* of a warp's scoreboard */
    ws_due *scoreboards;    /* of every warp that can be resident */
} ws_timed_program;

/* The scoreboard has an entry for each row, and then one for each predicate. */
static inline uint32_t ws_scoreboard_entry(const ws_program *program, ws_slot slot)
{
    uint32_t row = slot / WS_WARP_SIZE;

    return row < program->predicate_rows ? program->rows + slot : row;
}

bool ws_timed_program_init(ws_timed_program *program, const ws_grid *grid, ws_mapping *scoreboards);
void ws_timed_program_destroy(ws_timed_program *program);
