/* What a debugger asks of a simulating process, and what the process reports when it stops. Like
 * the rest of events.h, these travel as they lie in memory.
 *
 * A moment is a place in a launch. In timing mode it is a cycle of the run, of which all earlier
 * ones have been simulated. In functional mode it counts the launch's warp instructions. */
#pragma once

#include <string.h>

#include "core/base/events.h"

enum {
    WS_MAX_BREAKPOINTS = 32,
    WS_MAX_SHOWN_REGISTERS = 1024,
    WS_MAX_SHOWN_BUFFERS = 64,
    WS_MAX_SHOWN_LOADS = 64,
    WS_SHOWN_BYTES = 512,
};

typedef enum { WS_AS_BITS, WS_AS_UNSIGNED, WS_AS_SIGNED, WS_AS_FLOAT, WS_AS_BFLOAT } ws_reading;

/* How a value is shown. */
typedef struct {
    uint8_t bits, reading;
} ws_element;

typedef struct {
    bool is_shared;
    uint64_t cta;     /* whose shared memory is watched, by its index in the grid */
    char buffer[128]; /* empty if `offset` is the address */
    uint64_t offset;
} ws_address;

typedef enum { WS_BREAK_KERNEL, WS_BREAK_LINE, WS_BREAK_CYCLE, WS_BREAK_WRITE } ws_break_kind;

typedef struct {
    ws_break_kind kind;
    char name[256];  /* of the kernel, or empty for any; of the line's file, or WS_ANY_PTX */
    uint64_t number; /* the line; or the cycle, among those in which any launch runs */
    ws_address address;
    ws_element element; /* that is watched; of 8 to 64 bits */
} ws_breakpoint;

#define WS_ANY_PTX "PTX"

/* A breakpoint on a blank line or a comment moves on only if code is this near. */
enum { WS_NEAR_LINES = 6 };

/* Whether one of the two is the other, or its last parts. `path` may be null. */
static inline bool ws_names_file(const char *name, const char *path)
{
    if (!path)
        return false;

    const char *longer = strlen(name) > strlen(path) ? name : path;
    const char *shorter = longer == name ? path : name;
    const char *end = longer + strlen(longer) - strlen(shorter);
    return strcmp(end, shorter) == 0 && (end == longer || end[-1] == '/');
}

static inline bool ws_names_module(const char *name, const char *module)
{
    return strcmp(name, WS_ANY_PTX) == 0 || ws_names_file(name, module);
}

/* Without `has_warp` the process chooses one on `sm`. */
typedef struct {
    bool has_warp, has_memory;
    uint32_t sm, slot;
    ws_address memory;
} ws_focus;

typedef enum {
    WS_MOVE_NONE,
    WS_MOVE_STEP,        /* up to `moment` */
    WS_MOVE_GO,          /* the same, past every breakpoint */
    WS_MOVE_INSTRUCTION, /* until the warp has executed one; any warp, if there is none */
} ws_move;

/* Only the breakpoints in use are sent. */
typedef struct {
    ws_run_order head; /* WS_DO_DEBUG; `cycles` leads from the process's cycles to the run's */
    ws_move move;
    uint64_t moment;
    uint64_t limit; /* a moment not to pass, or 0 */
    bool is_replay; /* then it notes when each warp last issued, and stops at the launch's end */
    uint64_t earlier_cycles; /* of the launches before a replay's */
    ws_focus focus;
    uint32_t breakpoint_count;
    ws_breakpoint breakpoints[WS_MAX_BREAKPOINTS];
} ws_debug_order;

static inline size_t ws_debug_order_bytes(const ws_debug_order *order)
{
    return offsetof(ws_debug_order, breakpoints) + order->breakpoint_count * sizeof(ws_breakpoint);
}

typedef enum {
    WS_STOP_PAUSED,
    WS_STOP_MOVED,
    WS_STOP_LIMIT, /* before the move was done */
    WS_STOP_BREAKPOINT,
    WS_STOP_END,
    WS_STOP_FAILURE,
} ws_stop_reason;

typedef struct {
    uint32_t ptx_line, source_line; /* the latter is 0 without .loc */
    char file[64];                  /* the end of the source's name */
    char opcode[64];
} ws_code_place;

typedef struct {
    uint32_t sm, slot;
    uint32_t index; /* in the CTA */
    uint64_t cta_index;
    ws_dim3 cta;
} ws_warp_identity;

typedef struct {
    ws_warp_identity warp;
    ws_dim3 thread;
    ws_code_place place;
    uint64_t old_bits, new_bits;
    /* Atomics on global memory take effect together when their window ends. This counts their
     * lanes, and the rest describes the first. */
    uint64_t atomics;
} ws_write_report;

typedef struct {
    ws_stop_reason reason;
    ws_breakpoint breakpoint;
    uint32_t other_warps; /* that reached a breakpoint in the same cycle */
    ws_write_report write;
    char message[1024]; /* of a failure */
} ws_stop_cause;

typedef enum {
    WS_LANES_ACTIVE,
    WS_LANES_READY, /* they run when the active ones wait or have caught up */
    WS_LANES_AT_COLLECTIVE,
    WS_LANES_AT_BARRIER,
    WS_LANES_AWAIT_WARPGROUP,
    WS_LANES_AWAIT_CLUSTER,
    WS_LANES_FAULTED,
} ws_lanes_state;

typedef struct {
    uint32_t lanes;
    ws_lanes_state state;
    ws_code_place place;
    uint32_t missing_lanes;            /* at a collective */
    uint32_t barrier, arrived, needed; /* at a barrier; warps */
} ws_split_report;

#define WS_UNKNOWN_MOMENT UINT64_MAX

typedef struct {
    ws_warp_identity identity;
    uint32_t live_lanes;
    uint32_t culprit_lanes; /* the one that faulted, if any did */
    uint32_t split_count;   /* the active lanes come first */
    ws_split_report splits[WS_WARP_SIZE];
    /* When it began its latest instruction; known only in a replay, and only if it has run one. */
    uint64_t previous_moment;
    /* Timing mode only. It waits up to `until`, and is ready if that is not in the future. */
    ws_warp_state state;
    uint64_t until;
} ws_warp_report;

typedef struct {
    char name[48], type[8]; /* as declared */
    ws_element element;     /* as used */
    bool is_operand;        /* of the next instruction */
    bool is_in_flight;      /* the model has yet to deliver it */
    bool is_awaited;        /* and the next instruction needs it */
    uint32_t lanes;         /* whose values are known */
    uint32_t words[WS_WARP_SIZE][4];
} ws_register_report;

typedef struct {
    uint32_t slot, ptx_line;
    uint32_t missing_replies;
} ws_load_report;

/* Timing mode only. */
typedef struct {
    uint32_t mshrs, merged_loads;
    uint32_t credits, unsent_requests, unanswered_stores;
    uint64_t lsu_cycles, constant_cycles; /* of work that is queued */
    uint32_t load_count;                  /* may be more than are listed */
    ws_load_report loads[WS_MAX_SHOWN_LOADS];
} ws_queue_report;

typedef struct {
    ws_warp_identity identity;
    uint32_t ptx_line; /* 0 once it has exited */
} ws_warp_summary;

typedef struct {
    char name[128];
    uint64_t address, size;
} ws_buffer_summary;

typedef struct {
    char problem[256];        /* why there are no bytes, if that is so */
    ws_buffer_summary buffer; /* that holds them; without a name for shared memory */
    uint64_t offset;          /* in it */
    uint32_t size;
    uint8_t bytes[WS_SHOWN_BYTES];
} ws_memory_report;

typedef struct {
    uint64_t orders; /* that the process had received */
    uint32_t launch; /* its number in the recording; filled in by the launcher */
    uint64_t moment, cycle;
    bool has_begun; /* if not, only the cause follows */
    ws_stop_cause cause;
    /* For each breakpoint, 0 unless it applies to this launch; for a line, where it stands. */
    uint32_t placed[WS_MAX_BREAKPOINTS];

    uint32_t sm, warp_count;
    ws_warp_summary warps[WS_MAX_SM_WARPS];
    ws_queue_report queues;
    uint32_t shared_bytes, buffer_count;
    ws_buffer_summary buffers[WS_MAX_SHOWN_BUFFERS];
    ws_memory_report memory;

    bool has_warp;
    ws_warp_report warp;
    uint32_t register_count;
    ws_register_report registers[];
} ws_stop;

static inline size_t ws_stop_bytes(const ws_stop *stop)
{
    return sizeof *stop + stop->register_count * sizeof *stop->registers;
}
