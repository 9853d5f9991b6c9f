/* warpscope: a simulated GPU that runs PTX. Build with `pkg-config --cflags --libs warpscope`.
 *
 * A program calls warpscope_device_create, warpscope_module_load and warpscope_module_kernel; moves
 * data with warpscope_allocate and warpscope_copy; calls warpscope_launch; and reads what that took
 * with warpscope_device_counter. share/warpscope/examples/library has such a program. A function
 * gives its results through its last parameters, which count only with WARPSCOPE_OK. Devices
 * share nothing, so several can run at once on different threads.
 *
 * Launches, copies, fills, event records and host functions are commands. A device queues them in
 * streams and runs them only inside the calls that are said to wait. So results and simulated
 * times never depend on the host's speed. Submitting to a full queue waits too. The exception is
 * a host that could be waiting without a call, for a host function or by polling memory that it
 * shares with kernels: if it makes no call for a second, the queue is run for it.
 *
 * Any thread may call any function. A handle must not be used after it, or its device, has been
 * destroyed or reset. A device that was made before fork() cannot be used in the child.
 *
 * Only the structures that are spelled out here are part of this interface. Enumerations may grow.
 */
#ifndef WARPSCOPE_H
#define WARPSCOPE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct warpscope_device warpscope_device;
typedef struct warpscope_module warpscope_module;
typedef struct warpscope_kernel warpscope_kernel;
typedef struct warpscope_stream warpscope_stream;
typedef struct warpscope_event warpscope_event;

/* ---- Errors ----
 * The user is told through the `warpscope` command if that watches the device, else on stderr. */

typedef enum {
    WARPSCOPE_OK = 0,

    /* Answers. The user is not told. */
    WARPSCOPE_NOT_READY = 1,
    WARPSCOPE_NOT_FOUND = 2,

    /* Refusals: the call did nothing, and a program may well go on. The user gets a note. */
    WARPSCOPE_INVALID_VALUE = 100,
    WARPSCOPE_OUT_OF_MEMORY = 101,
    WARPSCOPE_BAD_SHAPE = 102,    /* a grid or block that the GPU or the kernel does not accept */
    WARPSCOPE_NO_RESOURCES = 103, /* one CTA needs more than an SM has */
    WARPSCOPE_BAD_CLUSTER = 104,  /* one that the GPU, the kernel or the grid does not accept */

    /* Problems: the first one sets the exit status of the `warpscope` command. */
    WARPSCOPE_BAD_INPUT = 200,   /* wrong PTX, options or launch file */
    WARPSCOPE_UNSUPPORTED = 201, /* valid, but not simulated */
    WARPSCOPE_HOST_FAILURE = 202,
    WARPSCOPE_MISMATCH = 203, /* a buffer does not hold what a launch file expects */

    /* Problems that end a device. Its queue is dropped, and every later call that would use it
     * gives the same status again. Settings and counters can still be read. */
    WARPSCOPE_BAD_ADDRESS = 300,
    WARPSCOPE_MISALIGNED = 301,
    WARPSCOPE_TRAP = 302,
    WARPSCOPE_DEADLOCK = 303,
    WARPSCOPE_LIMIT = 304,   /* --max-cycles */
    WARPSCOPE_STOPPED = 305, /* by the user, or because the process is exiting */
    WARPSCOPE_ASSERTION = 306,
} warpscope_status;

/* The cause of this thread's latest refusal or problem, with its file and line if it has them. */
const char *warpscope_last_message(void);

/* For layers above this one: tells the user of a refusal or a problem as if a call here had met
 * it, but never ends the device. `device` may be null. Gives `status`. */
warpscope_status warpscope_report(warpscope_device *device, warpscope_status status,
                                  const char *format, ...) __attribute__((format(printf, 3, 4)));

/* ---- Devices ---- */

/* `options` is written like WARPSCOPE_OPTIONS, as in "--gpu h100 --set sm.count=8 --threads 1".
 * Null gives the defaults. The `warpscope` command does not watch such a device. */
warpscope_status warpscope_device_create(const char *options, warpscope_device **device);
/* Waits, then frees the device and all that it holds. It ignores null and the default device. */
void warpscope_device_destroy(warpscope_device *device);

/* The device that the CUDA libraries use and the `warpscope` command watches. It is made at the
 * first call, from WARPSCOPE_OPTIONS, and finishes its queue when the process exits. */
warpscope_status warpscope_default_device(warpscope_device **device);

/* Waits for every command. */
warpscope_status warpscope_device_wait(warpscope_device *device);
/* Waits, then frees all memory, modules, streams and events, even if the wait failed. Time and
 * counters go on. A device that has ended stays so. */
warpscope_status warpscope_device_reset(warpscope_device *device);

typedef enum {
    WARPSCOPE_STACK_BYTES, /* that a thread may count on; 1 KiB at first */
    WARPSCOPE_HEAP_BYTES,  /* for malloc in kernels; 8 MiB at first, and fixed once it is used */
} warpscope_limit;

/* Setting a limit waits. */
warpscope_status warpscope_device_limit(warpscope_device *device, warpscope_limit limit,
                                        size_t *bytes);
warpscope_status warpscope_device_set_limit(warpscope_device *device, warpscope_limit limit,
                                            size_t bytes);

/* A key of the GPU description, such as "sm.count" or, as text, "product". */
warpscope_status warpscope_device_number(warpscope_device *device, const char *key, double *value);
warpscope_status warpscope_device_text(warpscope_device *device, const char *key,
                                       const char **value);

typedef enum { WARPSCOPE_LAST_LAUNCH, WARPSCOPE_ALL_LAUNCHES } warpscope_span;

/* Waits, then gives a counter by its key in the statistics, such as "cycles". In functional mode
 * the counters of the timing model are not found. The last launch is the last to have ended. */
warpscope_status warpscope_device_counter(warpscope_device *device, warpscope_span span,
                                          const char *key, uint64_t *value);

/* ---- Streams and events ----
 * A stream runs its commands one after another, and streams run side by side. Wherever a stream is
 * asked for, null is the default stream, which is number 0 in statistics. */

/* A blocking stream: its commands follow the earlier ones of the default stream, and those of the
 * default stream follow its earlier ones. */
warpscope_status warpscope_stream_create(warpscope_device *device, warpscope_stream **stream);
/* A stream that only events tie to others. */
warpscope_status warpscope_stream_create_non_blocking(warpscope_device *device,
                                                      warpscope_stream **stream);
/* Its commands still run. */
void warpscope_stream_destroy(warpscope_stream *stream);
/* For the launches that are submitted from now on. It is 0 at first, and the lowest goes first. */
warpscope_status warpscope_stream_set_priority(warpscope_device *device, warpscope_stream *stream,
                                               int priority);
/* Waits for the stream's commands; for the default stream, for those of blocking streams too. */
warpscope_status warpscope_stream_wait(warpscope_device *device, warpscope_stream *stream);
/* Runs the device until any command is done, for 100,000 cycles at most, and gives
 * WARPSCOPE_NOT_READY if a wait would still have work to do. */
warpscope_status warpscope_stream_poll(warpscope_device *device, warpscope_stream *stream);
/* The stream's later commands start no sooner than the event's latest record. */
warpscope_status warpscope_stream_follow(warpscope_stream *stream, warpscope_event *event);

/* `status` is WARPSCOPE_OK, or what has ended the device. */
typedef void warpscope_host_function(void *data, warpscope_status status);

/* Queues a call of `function`, which takes no simulated time. If this gives WARPSCOPE_OK it is
 * called exactly once, on a thread of its own, even if the device ends first. Other threads can use
 * the device meanwhile. So can the function, but a call of its own that would wait is refused. The
 * other streams stand still until it returns, or for a second if it takes longer. */
warpscope_status warpscope_stream_call(warpscope_device *device, warpscope_stream *stream,
                                       warpscope_host_function *function, void *data);

/* An event marks a place in a stream, and the time at which the device got there. */
warpscope_status warpscope_event_create(warpscope_device *device, warpscope_event **event);
void warpscope_event_destroy(warpscope_event *event);
/* Queues the mark, which takes the place of any earlier one. */
warpscope_status warpscope_event_record(warpscope_event *event, warpscope_stream *stream);
/* Waits for the latest record and gives its simulated time, in cycles of "clock_mhz" since the
 * device was made. WARPSCOPE_NOT_FOUND if the event was never recorded. */
warpscope_status warpscope_event_wait(warpscope_event *event, uint64_t *cycle);
/* Like warpscope_stream_poll. */
warpscope_status warpscope_event_poll(warpscope_event *event);

/* ---- Memory ---- */

typedef enum {
    WARPSCOPE_MEMORY_DEVICE,  /* the host cannot follow its addresses */
    WARPSCOPE_MEMORY_PINNED,  /* both kernels and the host can */
    WARPSCOPE_MEMORY_MANAGED, /* likewise */
} warpscope_memory_kind;

/* A zeroed buffer. Faults and traffic are shown under `name`; null gives a numbered one. */
warpscope_status warpscope_allocate(warpscope_device *device, warpscope_memory_kind kind,
                                    size_t size, const char *name, void **address);
/* Waits. */
warpscope_status warpscope_free(warpscope_device *device, void *address);
/* Frees it as a command of the stream. */
warpscope_status warpscope_free_later(warpscope_device *device, warpscope_stream *stream,
                                      void *address);

/* Makes the host's own memory pinned, until it is unregistered, which waits. */
warpscope_status warpscope_register(warpscope_device *device, void *address, size_t size);
warpscope_status warpscope_unregister(warpscope_device *device, void *address);

/* Device addresses with nothing behind them yet. `alignment` may be 0. */
warpscope_status warpscope_reserve(warpscope_device *device, size_t size, size_t alignment,
                                   void **address);
/* Puts a buffer at reserved addresses, until it is freed. With null `contents` it is zeroed. If
 * not, it uses those bytes, which must outlast it. Both pointers and then the size are multiples of
 * 512. */
warpscope_status warpscope_map(warpscope_device *device, void *address, size_t size,
                               void *contents);

/* The kind of the buffer or variable that holds `address`, or WARPSCOPE_NOT_FOUND. */
warpscope_status warpscope_memory_kind_at(warpscope_device *device, const void *address,
                                          warpscope_memory_kind *kind);
/* Its start and size, likewise. */
warpscope_status warpscope_memory_range_at(warpscope_device *device, const void *address,
                                           void **start, size_t *size);
/* What is left of "dram.size_mib". */
warpscope_status warpscope_memory_available(warpscope_device *device, size_t *bytes);

/* An end that is said to be on the device must lie within one buffer. Any other end is a buffer if
 * it starts in one, and the host's own memory if not. */
typedef enum {
    WARPSCOPE_ANY_DIRECTION,
    WARPSCOPE_TO_DEVICE,
    WARPSCOPE_FROM_DEVICE,
    WARPSCOPE_WITHIN_DEVICE,
} warpscope_direction;

/* A copy to or from the host's own memory waits. One between buffers is queued. */
warpscope_status warpscope_copy(warpscope_device *device, warpscope_stream *stream,
                                warpscope_direction direction, void *to, const void *from,
                                size_t size);
/* Copies `rows` rows of `width` bytes, which start a pitch apart. */
warpscope_status warpscope_copy_rows(warpscope_device *device, warpscope_stream *stream,
                                     warpscope_direction direction, void *to, size_t to_pitch,
                                     const void *from, size_t from_pitch, size_t width,
                                     size_t rows);
/* Queues the filling of such rows, which lie in one buffer, with a byte. */
warpscope_status warpscope_fill_rows(warpscope_device *device, warpscope_stream *stream, void *to,
                                     size_t pitch, uint8_t value, size_t width, size_t rows);
/* Fills with a value of 1, 2 or 4 bytes. `width` is still in bytes. */
warpscope_status warpscope_fill_pattern(warpscope_device *device, warpscope_stream *stream,
                                        void *to, size_t pitch, uint32_t value,
                                        unsigned value_bytes, size_t width, size_t rows);

/* ---- Images, textures, samplers and surfaces ---- */

typedef enum {
    WARPSCOPE_CHANNEL_UNSIGNED, /* of 8, 16 or 32 bits */
    WARPSCOPE_CHANNEL_SIGNED,
    WARPSCOPE_CHANNEL_FLOAT, /* of 16 or 32 */
    WARPSCOPE_CHANNEL_UNORM, /* 8 or 16 that read as 0 to 1; or three of 10 and one of 2 */
    WARPSCOPE_CHANNEL_SNORM, /* 8 or 16 that read as -1 to 1 */
    WARPSCOPE_CHANNEL_SRGB,  /* 8 that read as 0 to 1, the colours along sRGB's curve */
} warpscope_channel_kind;

typedef struct {
    warpscope_channel_kind kind;
    unsigned bits, channels; /* 1, 2 or 4 channels */
} warpscope_format;

typedef enum {
    WARPSCOPE_IMAGE_BUFFER, /* a long row, which only integer coordinates reach */
    WARPSCOPE_IMAGE_1D,
    WARPSCOPE_IMAGE_2D,
    WARPSCOPE_IMAGE_3D,
    WARPSCOPE_IMAGE_CUBE,
    WARPSCOPE_IMAGE_1D_LAYERS,
    WARPSCOPE_IMAGE_2D_LAYERS,
    WARPSCOPE_IMAGE_CUBE_LAYERS,
} warpscope_image_kind;

/* Texels in memory. Rows start a pitch apart, and slices, layers and faces a height of rows apart,
 * so warpscope_copy_rows moves them. An image may describe any buffer; one with several levels must
 * come from warpscope_image_allocate. */
typedef struct {
    warpscope_image_kind kind;
    warpscope_format format;
    size_t width, height, depth; /* 1 where there is none; the depth counts layers and faces too */
    unsigned levels;
    void *address;
    size_t pitch;
    int is_tiled; /* true makes the caches see its rows in tiles, as they see a GPU's arrays */
} warpscope_image;

/* Gives the image a zeroed buffer, for warpscope_free, and sets its last three members. */
warpscope_status warpscope_image_allocate(warpscope_device *device, warpscope_image *image,
                                          const char *name);
/* One of its levels, as an image of its own. */
warpscope_image warpscope_image_level(const warpscope_image *image, unsigned level);

typedef enum {
    WARPSCOPE_ADDRESS_WRAP, /* like MIRROR, it clamps coordinates that are not normalized */
    WARPSCOPE_ADDRESS_CLAMP,
    WARPSCOPE_ADDRESS_MIRROR,
    WARPSCOPE_ADDRESS_BORDER,
} warpscope_address_mode;

typedef struct {
    warpscope_address_mode address[3];
    /* Each is true or false. Integers are never filtered. */
    int normalized, linear, linear_levels, seamless_cube;
    unsigned anisotropy; /* above 1, a lookup with gradients ends the launch as unsupported */
    float level_bias, least_level, greatest_level;
    union {
        float real;
        uint32_t integer; /* for an image of integers */
    } border[4];
} warpscope_sampler;

/* The part of an image that a texture shows. Faces count as layers. */
typedef struct {
    unsigned first_level, levels, first_layer, layers;
} warpscope_image_view;

/* Each gives the 64-bit handle that PTX takes. It is the address of a small buffer, and
 * warpscope_free destroys it. `view` may be null, and so may a texture's `sampler` if every lookup
 * brings its own. */
warpscope_status warpscope_texture_create(warpscope_device *device, const warpscope_image *image,
                                          const warpscope_image_view *view,
                                          const warpscope_sampler *sampler, void **handle);
warpscope_status warpscope_sampler_create(warpscope_device *device,
                                          const warpscope_sampler *sampler, void **handle);
warpscope_status warpscope_surface_create(warpscope_device *device, const warpscope_image *image,
                                          void **handle);

/* ---- Tensor maps ---- */

typedef enum {
    WARPSCOPE_TENSOR_U8,
    WARPSCOPE_TENSOR_U16,
    WARPSCOPE_TENSOR_U32,
    WARPSCOPE_TENSOR_S32,
    WARPSCOPE_TENSOR_U64,
    WARPSCOPE_TENSOR_S64,
    WARPSCOPE_TENSOR_F16,
    WARPSCOPE_TENSOR_F32,
    WARPSCOPE_TENSOR_F32_FTZ,
    WARPSCOPE_TENSOR_F64,
    WARPSCOPE_TENSOR_BF16,
    WARPSCOPE_TENSOR_TF32,
    WARPSCOPE_TENSOR_TF32_FTZ,
} warpscope_tensor_type;

enum { WARPSCOPE_MAX_RANK = 5 };

/* A tensor in memory, and the box of it that one cp.async.bulk.tensor moves. Dimension 0 is the
 * innermost. The address, the strides and a row of the box are multiples of 16 bytes. */
typedef struct {
    warpscope_tensor_type type;
    unsigned rank;
    const void *address;
    uint64_t sizes[WARPSCOPE_MAX_RANK];       /* in elements */
    uint64_t strides[WARPSCOPE_MAX_RANK - 1]; /* in bytes, from dimension 1 on */
    unsigned box[WARPSCOPE_MAX_RANK];   /* 1 to 256; for im2col, channels and up to 1024 pixels */
    unsigned steps[WARPSCOPE_MAX_RANK]; /* 1 to take every element, and up to 8 */
    unsigned swizzle_bytes;             /* 0; or 32, 64 or 128, which a row of the box must fit */
    int fills_nan;                      /* true for NaN outside the tensor, in place of 0 */
    int is_im2col;
    int lower[WARPSCOPE_MAX_RANK - 2], upper[WARPSCOPE_MAX_RANK - 2]; /* its corners: W, H, D */
} warpscope_tensor;

/* What a kernel takes as a CUtensorMap: pass it as an argument, or copy it into a buffer. */
typedef struct {
    uint64_t opaque[16];
} warpscope_tensor_map;

warpscope_status warpscope_tensor_map_encode(warpscope_device *device,
                                             const warpscope_tensor *tensor,
                                             warpscope_tensor_map *map);
/* Changes the address of its tensor. */
warpscope_status warpscope_tensor_map_move(warpscope_device *device, warpscope_tensor_map *map,
                                           const void *address);

/* ---- Modules and kernels ---- */

/* The cap of --max-arch, for whoever chooses among several versions of some PTX; 0 for none. */
unsigned warpscope_device_max_arch(const warpscope_device *device);

/* Checks the PTX, and places and initializes its variables. `name` stands for it in messages.
 * --keep and --substitute act here. */
warpscope_status warpscope_module_load(warpscope_device *device, const char *name, const char *ptx,
                                       size_t length, warpscope_module **module);
/* Waits, then frees the module with its kernels and variables. */
void warpscope_module_unload(warpscope_module *module);

/* Both take the name as it is in the PTX. */
warpscope_status warpscope_module_kernel(warpscope_module *module, const char *name,
                                         warpscope_kernel **kernel);
warpscope_status warpscope_module_variable(warpscope_module *module, const char *name,
                                           void **address, size_t *size);

/* The kernel after `kernel`, or with null the first. Null after the last. */
warpscope_kernel *warpscope_module_next(warpscope_module *module, const warpscope_kernel *kernel);

/* Gives the registers of a thread as a compiler allocated them, in place of our own estimate. */
warpscope_status warpscope_kernel_set_registers(warpscope_kernel *kernel, unsigned registers);

/* As it is in the PTX. It lasts as long as the module. */
const char *warpscope_kernel_name(const warpscope_kernel *kernel);
/* Parameter `index`, from 0: its place in the block of all parameters; WARPSCOPE_NOT_FOUND after
 * the last. */
warpscope_status warpscope_kernel_parameter(const warpscope_kernel *kernel, size_t index,
                                            size_t *offset, size_t *size);
/* Bytes for the caller's own use, which last as long as the kernel. The first call fixes their
 * count, and zeroes them. */
warpscope_status warpscope_kernel_attachment(warpscope_kernel *kernel, size_t size, void **bytes);

/* The functions from here on lower the kernel if that has not been done, and name any instruction
 * of it that is not supported. */

typedef enum {
    WARPSCOPE_KERNEL_REGISTERS,      /* of a thread */
    WARPSCOPE_KERNEL_LOCAL_BYTES,    /* of a thread */
    WARPSCOPE_KERNEL_SHARED_BYTES,   /* static, of a CTA */
    WARPSCOPE_KERNEL_CONSTANT_BYTES, /* of its module */
    WARPSCOPE_KERNEL_MAX_THREADS,    /* of a CTA */
    WARPSCOPE_KERNEL_TARGET,         /* 90 for PTX that was written for sm_90 */
    WARPSCOPE_KERNEL_CLUSTER_X,      /* the cluster that it requires; 0 for none */
    WARPSCOPE_KERNEL_CLUSTER_Y,
    WARPSCOPE_KERNEL_CLUSTER_Z,
    WARPSCOPE_KERNEL_NEEDS_CLUSTER,    /* 1 if it runs only in clusters */
    WARPSCOPE_KERNEL_MAX_CLUSTER_CTAS, /* 0 on a GPU without clusters */
} warpscope_kernel_property;

warpscope_status warpscope_kernel_get(warpscope_kernel *kernel, warpscope_kernel_property property,
                                      uint64_t *value);
/* How many CTAs of this size fit an SM together; 0 if not even one does. */
warpscope_status warpscope_kernel_occupancy(warpscope_kernel *kernel, unsigned threads,
                                            size_t dynamic_shared_bytes, unsigned *ctas);

typedef struct {
    unsigned x, y, z;
} warpscope_dim3;

/* How many clusters of such CTAs fit the GPU together. `cluster` is as in a launch. */
warpscope_status warpscope_kernel_clusters(warpscope_kernel *kernel, unsigned threads,
                                           size_t dynamic_shared_bytes, warpscope_dim3 cluster,
                                           unsigned *clusters);

/* Queues `grid` CTAs of `block` threads. `arguments` points to the value of each parameter; the
 * values are copied at once. What the kernel prints goes to stdout, and a fault shows in the next
 * call that waits. */
warpscope_status warpscope_launch(warpscope_kernel *kernel, warpscope_stream *stream,
                                  warpscope_dim3 grid, warpscope_dim3 block,
                                  size_t dynamic_shared_bytes, void *const *arguments);
/* The same for a kernel whose CTAs wait for each other with cooperative groups. Unless they all
 * fit the GPU together, it gives WARPSCOPE_NO_RESOURCES. */
warpscope_status warpscope_launch_cooperative(warpscope_kernel *kernel, warpscope_stream *stream,
                                              warpscope_dim3 grid, warpscope_dim3 block,
                                              size_t dynamic_shared_bytes, void *const *arguments);
/* Refuses what those two would, but launches nothing. */
warpscope_status warpscope_check_launch(warpscope_kernel *kernel, warpscope_dim3 grid,
                                        warpscope_dim3 block, size_t dynamic_shared_bytes,
                                        int is_cooperative);

typedef enum {
    WARPSCOPE_LAUNCH_COOPERATIVE = 1,
} warpscope_launch_flag;

typedef struct {
    warpscope_dim3 grid, block;
    /* Up to 16 CTAs, which divide the grid. With zeros, the kernel's own if it has one. */
    warpscope_dim3 cluster;
    size_t dynamic_shared_bytes;
    unsigned flags; /* of warpscope_launch_flag */
} warpscope_launch_config;

/* Any launch, one in clusters too; and its check. */
warpscope_status warpscope_launch_configured(warpscope_kernel *kernel, warpscope_stream *stream,
                                             const warpscope_launch_config *config,
                                             void *const *arguments);
warpscope_status warpscope_check_configured(warpscope_kernel *kernel,
                                            const warpscope_launch_config *config);

/* Checks a launch file, runs it, compares what it expects, and frees what it allocated. */
warpscope_status warpscope_run_launch_file(warpscope_device *device, const char *path);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
