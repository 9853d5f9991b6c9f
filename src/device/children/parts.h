/* What the files of this folder share. */
#pragma once

#include "core/exec/service.h"
#include "device/children/children.h"
#include "device/device.h"

enum {
    WS_MOST_PENDING = 1 << 18,    /* tasks that have not started */
    WS_MOST_BELONGINGS = 1 << 22, /* of all grids */
    WS_BLOCK_SIZES = 10,          /* 64 bytes, and each double up to 32 KiB */
    WS_TEXT_BYTES = 2048,         /* the pool begins with these, for the names of errors */
};

/* X(NAME, CUDA's number, its name, its description). Programs parse these, so they stay English. */
#define WS_CALL_ERRORS(X) \
    X(OK, 0, "cudaSuccess", "no error") \
    X(INVALID_VALUE, 1, "cudaErrorInvalidValue", "invalid argument") \
    X(OUT_OF_MEMORY, 2, "cudaErrorMemoryAllocation", "out of memory") \
    X(BAD_SHAPE, 9, "cudaErrorInvalidConfiguration", "invalid configuration argument") \
    X(BAD_PITCH, 12, "cudaErrorInvalidPitchValue", "invalid pitch argument") \
    X(BAD_DIRECTION, 21, "cudaErrorInvalidMemcpyDirection", "invalid copy direction for memcpy") \
    X(TOO_MANY, 69, "cudaErrorLaunchPendingCountExceeded", "too many launches are pending") \
    X(BAD_FUNCTION, 98, "cudaErrorInvalidDeviceFunction", "invalid device function") \
    X(BAD_DEVICE, 101, "cudaErrorInvalidDevice", "invalid device ordinal") \
    X(BAD_LIMIT, 215, "cudaErrorUnsupportedLimit", "limit is not supported on this architecture") \
    X(BAD_HANDLE, 400, "cudaErrorInvalidResourceHandle", "invalid resource handle") \
    X(NO_RESOURCES, 701, "cudaErrorLaunchOutOfResources", \
      "too many resources requested for launch") \
    X(BAD_CLUSTER, 912, "cudaErrorInvalidClusterSize", \
      "a kernel launch error has occurred due to cluster misconfiguration")

typedef enum {
#define X(NAME, number, ...) WS_CALL_##NAME = (number),
    WS_CALL_ERRORS(X)
#undef X
} ws_call_error;

/* ---- tasks.c: what waits for what ---- */

typedef struct ws_task ws_task;

typedef struct ws_task_edge {
    struct ws_task_edge *next;
    ws_task *follower;
} ws_task_edge;

/* A launch, which is done when its grid and all its children are; or a mere point in a stream. */
struct ws_task {
    ws_device_runtime runtime;
    warpscope_device *device;
    LIST_ENTRY(ws_task) link;
    STAILQ_ENTRY(ws_task) turn; /* among the ready, or those that are being finished */
    unsigned holders;

    ws_task_edge edges[2], *followers;
    unsigned awaited; /* tasks that it follows, and that are not done */
    bool is_done;

    ws_command *command; /* a child's own until its grid ends, the host's for good, else null */
    ws_task *parent;     /* null for the host's launch and for a point */
    bool is_tail;
    uint64_t unfinished, before_tails; /* its grid and children; and those that are no tails */
    ws_task *tail_gate;                /* a point that is done with the latter; null if unused */
    uint64_t end;                      /* the latest of its grid and its descendants so far */
    void *belongings;                  /* a search tree */
};

/* Room for the parameters of one launch. */
typedef struct ws_block {
    struct ws_block *next; /* among the free */
    uint64_t address;
    unsigned size; /* below WS_BLOCK_SIZES */
} ws_block;

/* It lasts while any task does. */
struct ws_children {
    LIST_HEAD(, ws_task) tasks;
    STAILQ_HEAD(, ws_task) ready;
    uint64_t pending, belongings, handles;
    uint64_t pool_used;
    ws_block *free_blocks[WS_BLOCK_SIZES];
    ws_error failure;
    const char *failure_text;
};

/* These give null if the host is out of memory. A new task follows those that it is given, which
 * may be null. A child gets a copy of `command` and of its kernel's `params`. */
ws_task *ws_add_child(ws_task *parent, const ws_command *command, const void *params, bool is_tail,
                      ws_task *previous);
ws_task *ws_add_point(ws_task *owner, ws_task *first, ws_task *second);
ws_task *ws_tail_gate(ws_task *parent);

/* Makes `*holder` hold `task` in place of what it held. Either may be null. */
void ws_hold_task(ws_task **holder, ws_task *task);

/* ---- belongings.c: what a grid has while it runs ---- */

typedef enum {
    WS_OWN_STREAM,        /* by handle */
    WS_OWN_CTA_STREAM,    /* by CTA */
    WS_OWN_THREAD_STREAM, /* by CTA and thread */
    WS_OWN_TAIL_STREAM,
    WS_OWN_EVENT,      /* by handle */
    WS_OWN_PARAMETERS, /* by address */
    WS_OWN_ERROR,      /* by CTA and thread */
} ws_belonging_kind;

typedef struct {
    uint64_t kind, number, thread;
} ws_belonging_key;

typedef struct {
    uint64_t function;
    ws_dim3 grid, block;
    uint32_t shared_bytes;
} ws_child_shape;

typedef struct {
    ws_belonging_key key;
    ws_children *children;
    ws_task *last; /* held: of a stream, or that an event was recorded after */
    ws_block *block;
    ws_child_shape shape; /* for a block, if it came with one */
    ws_call_error error;
} ws_belonging;

ws_belonging *ws_find_belonging(const ws_task *owner, ws_belonging_key key);
/* The same, but it adds an empty one if need be. Null if there is no room. */
ws_belonging *ws_need_belonging(ws_task *owner, ws_belonging_key key);
void ws_drop_belonging(ws_task *owner, ws_belonging *belonging);
void ws_drop_belongings(ws_task *owner);

/* Null if there is no room. */
ws_belonging *ws_add_parameters(ws_task *owner, uint64_t bytes);
uint64_t ws_block_bytes(const ws_block *block);
void ws_free_blocks(ws_children *children);

/* ---- calls.c, and those that serve the calls ---- */

typedef struct {
    ws_service_request *request;
    ws_task *task;
    warpscope_device *device;
    uint64_t result; /* of a call that gives something other than its error */
} ws_call;

typedef ws_call_error ws_call_function(ws_call *call);

/* calls.c, facts.c, launches.c, streams.c and transfers.c each have their part of these. */
#define X(name, ...) ws_call_function ws_call_##name;
WS_RUNTIME_CALLS(X)
#undef X

uint64_t ws_serve_runtime_call(ws_device_runtime *runtime, ws_service_request *request);

static inline uint64_t ws_argument(const ws_call *call, unsigned unit)
{
    return ws_request_argument(call->request, unit);
}

ws_belonging_key ws_thread_key(const ws_call *call, ws_belonging_kind kind);
/* Gives the value to the call's first argument. */
ws_call_error ws_call_store(const ws_call *call, uint64_t value);
/* Tells the user in a note, and gives `error`. */
ws_call_error ws_call_refuse(const ws_call *call, ws_call_error error, const char *format, ...)
    WS_PRINTF(3, 4);
/* Ends the device once the window is over. */
ws_call_error ws_call_fail(const ws_call *call, const ws_error *error, const char *text);
ws_call_error ws_call_exhausted(const ws_call *call);

#define WS_CALL_TRY(attempt) \
    do { \
        ws_call_error tried = (attempt); \
        if (tried != WS_CALL_OK) \
            return tried; \
    } while (0)

/* The kernel of the caller's module that has this address, lowered. It is a copy without the
 * compiler's register count, which only the host knows of. */
ws_call_error ws_call_kernel(const ws_call *call, uint64_t function, warpscope_kernel *kernel);
ws_call_error ws_call_prepare(const ws_call *call, warpscope_kernel *kernel);
ws_call_error ws_launch_child(const ws_call *call, warpscope_kernel *kernel,
                              const ws_child_shape *shape, const void *params, uint64_t stream);
ws_call_error ws_submit_child(const ws_call *call, const ws_command *command, const void *params,
                              uint64_t handle);
