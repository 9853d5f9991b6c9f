/* What stands behind the handles of warpscope.h. One lock guards a device and all that it holds. */
#pragma once

#include <fenv.h>
#include <pthread.h>
#include <sys/queue.h>
#include <sys/types.h>

#include "core/exec/checks/checks.h"
#include "device/idle.h"
#include "device/monitor.h"
#include "device/queue.h"
#include "device/snapshot/journal.h"
#include "device/warpscope.h"

enum { WS_MAX_STACK_LIMIT = 512 << 10 };

typedef struct {
    uint32_t stack;
    uint64_t heap;
} ws_limits;

typedef struct ws_registration ws_registration;

typedef struct {
    ws_command *command;
    const ws_grid *grid;
    struct ws_capture *capture;
    struct ws_thread_trace *trace;
    uint64_t disturbances; /* as of its start, if it started alone */
} ws_running_launch;

/* A replay tells of one launch alone. */
typedef struct {
    uint64_t turn;
    enum { WS_FOCUS_NONE, WS_FOCUS_AWAITED, WS_FOCUS_RUNNING, WS_FOCUS_OVER } stage;
} ws_focus;

struct warpscope_device {
    /* These never change. */
    ws_options options;
    ws_gpu gpu;
    ws_plugins plugins;
    pid_t process;
    bool is_default;

    pthread_mutex_t lock;
    fenv_t host_environment; /* of the thread that holds the lock */
    ws_memory memory;
    void *allocations; /* a search tree of the buffers that are not variables */
    LIST_HEAD(, ws_registration) registrations;
    ws_engine *engine;
    ws_monitor *monitor;
    ws_journal *journal; /* null unless snapshots are taken */
    ws_queue queue;
    ws_idle_timer idle;
    ws_running_launch running[WS_MAX_GRIDS]; /* in the order of their starts */
    uint32_t running_count;
    uint64_t entries, commands_run; /* how often the lock was taken, and a command was run */
    LIST_HEAD(, warpscope_module) modules;
    LIST_HEAD(, warpscope_stream) streams;
    LIST_HEAD(, warpscope_event) events;
    ws_limits limits;
    ws_heap heap;
    ws_checks *checks;            /* null unless an option asks for them */
    uint64_t workspace;           /* of cooperative launches; 0 until the first */
    uint64_t parameter_pool;      /* of child launches; likewise */
    struct ws_children *children; /* null unless a launch that may have some is unfinished */
    warpscope_module *transfers;  /* the copies and fills of kernels; null until the first */
    ws_focus focus;
    uint64_t stream_count, launch_count;
    bool has_traced; /* the launch of --trace-thread has come */
    ws_stats last_launch, all_launches;
    ws_error end; /* why it runs nothing more; it has no cause until then */
};

struct warpscope_event {
    LIST_ENTRY(warpscope_event) link;
    warpscope_device *device;
    ws_command *record; /* the latest, held; null until it is recorded */
};

struct warpscope_kernel {
    warpscope_module *module;
    const ws_function *function;
    unsigned given_registers; /* 0 for our own estimate */
    ws_program *program;      /* null until it is lowered, like `bound` */
    ws_kernel *bound;
    uint64_t promising_ctas;    /* the journal's */
    struct ws_history *history; /* of --sample; null until it is launched */
    bool is_noted_as_unchecked;
    void *attachment;
};

struct warpscope_module {
    LIST_ENTRY(warpscope_module) link;
    warpscope_device *device;
    ws_module *ptx;

    struct ws_stored *blob;     /* of its snapshot; null until it is launched from */
    warpscope_kernel kernels[]; /* by function number */
};

/* ---- Entering a call ---- */

/* Takes the lock and sets the default floating-point mode. It fails for null, in the child of a
 * fork, where the workers are gone, and in a signal handler on the thread that holds the lock. */
bool ws_device_try_lock(warpscope_device *device);
/* The same, but a failure is reported. */
warpscope_status ws_device_lock(warpscope_device *device);
/* Undoes that. It takes the address of a variable, so as to serve as that variable's cleanup. */
void ws_device_unlock(warpscope_device *const *device);
/* WARPSCOPE_OK, or the status that ended the device. */
warpscope_status ws_device_status(const warpscope_device *device);

/* Returns from the calling function unless `call` gives WARPSCOPE_OK. */
#define WS_TRY(call) \
    do { \
        warpscope_status tried = (call); \
        if (tried != WARPSCOPE_OK) \
            return tried; \
    } while (0)

/* Holds the lock until the calling function returns. */
#define WS_HOLD(device) \
    WS_TRY(ws_device_lock(device)); \
    warpscope_device *const held __attribute__((cleanup(ws_device_unlock), unused)) = (device)

/* The same, for a call that needs a device that has not ended. */
#define WS_ENTER(device) \
    WS_HOLD(device); \
    WS_TRY(ws_device_status(device))

static inline void *ws_pointer_to(uint64_t address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static inline bool ws_is_registered(const ws_buffer *buffer)
{
    return buffer->is_borrowed && buffer->kind == WS_BUFFER_HOST;
}

/* ---- Telling the user: with the lock held, or with a null device. Each gives the status. ---- */

/* `text` is the file that `error` points into, or null. */
warpscope_status ws_problem(warpscope_device *device, const ws_error *error, const char *text);
warpscope_status ws_refusal(warpscope_device *device, const ws_error *error);
warpscope_status ws_invalid(warpscope_device *device, const char *format, ...) WS_PRINTF(2, 3);
warpscope_status ws_host_exhausted(warpscope_device *device);
/* Gives the status of a problem again, without telling anyone. */
warpscope_status ws_recall(const ws_error *error);

/* ---- With the lock held ---- */

bool ws_kind_at(warpscope_device *device, uint64_t address, warpscope_memory_kind *kind);
/* Not if it is null, or where a device buffer is or was: following it would crash the program. */
bool ws_can_be_the_hosts(const warpscope_device *device, uint64_t address);
/* One that overlaps the range, or null. */
const ws_registration *ws_registration_at(const warpscope_device *device, uint64_t address,
                                          uint64_t size);
void ws_registered_range(const ws_registration *range, uint64_t *start, uint64_t *size);
void ws_free_registrations(warpscope_device *device);
/* The buffer that holds `address`, and the part of it that the program knows of; or null. */
const ws_buffer *ws_range_at(const warpscope_device *device, uint64_t address, uint64_t *start,
                             uint64_t *size);
/* Copies to a range that is known to lie in device memory, and waits. */
warpscope_status ws_write(warpscope_device *device, uint64_t to, const void *from, size_t size);
/* These only move the bytes of a transfer whose ends have been checked. */
void ws_copy_rows(const warpscope_device *device, const ws_transfer *copy);
void ws_fill_rows(const ws_buffer *buffer, const ws_transfer *fill);
void ws_free_allocations(warpscope_device *device);
void ws_free_streams_and_events(warpscope_device *device);

/* These report nothing. Unloading and unpreparing need an empty queue. */
warpscope_module *ws_load_module(warpscope_device *device, const char *name, const char *text,
                                 size_t length, ws_error *error);
/* The same, but its variables have no addresses yet. */
warpscope_module *ws_parse_module(warpscope_device *device, const char *name, const char *text,
                                  size_t length, ws_error *error);
/* Those that need memory, whether they are declared in the module or in a function. It stops at the
 * first for which `visit` gives false. */
typedef bool ws_variable_visitor(warpscope_module *module, ws_variable *variable, void *context);
bool ws_each_variable(warpscope_module *module, ws_variable_visitor *visit, void *context);
/* The rest of loading a parsed module: gives memory to the variables that have none, and starts
 * all. */
bool ws_place_variables(warpscope_module *module, ws_error *error);
void ws_unload_module(warpscope_module *module);
uint64_t ws_constant_bytes(warpscope_module *module);
void ws_unprepare_kernels(warpscope_module *module);
bool ws_prepare_kernel(warpscope_kernel *kernel, ws_error *error);
/* Of a prepared kernel: the CTAs that fit an SM, and the threads that fit a CTA. */
uint32_t ws_resident_ctas(const warpscope_kernel *kernel, uint32_t threads,
                          uint64_t dynamic_shared_bytes);
uint64_t ws_most_threads(const warpscope_kernel *kernel);
/* A zeroed parameter block, to be freed; null if the host is out of memory. */
uint8_t *ws_new_params(const ws_function *kernel);
/* Checks the shape and the resources of a launch of a prepared kernel, and fills in `command`
 * but for its parameters. */
bool ws_make_launch(warpscope_kernel *kernel, ws_dim3 grid, ws_dim3 block, ws_dim3 cluster,
                    uint64_t dynamic_shared_bytes, ws_command *command, ws_error *error);
/* Whether all CTAs of a launch can be resident at once. */
bool ws_check_cooperative(const warpscope_device *device, const ws_command *command,
                          ws_error *error);
