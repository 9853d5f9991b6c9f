/* A piece of work for the GPU: what a call gives a stream, and what a node of a graph holds. */
#pragma once

#include "cuda/calls/calls.h"

/* The attributes of a launch or a stream. */
typedef struct {
    int is_cooperative, priority;
    bool has_priority;
    warpscope_dim3 cluster;
    /* These change nothing in the model. */
    warpscope_dim3 preferred_cluster;
    int cluster_scheduling;
    ws_cuda_policy_window window;
    int synchronization, sync_domain, sync_domain_map, carveout;
} ws_cuda_attributes;

typedef struct {
    warpscope_kernel *kernel;
    const void *function; /* its handle */
    warpscope_dim3 grid, block;
    size_t shared_bytes;
    void **arguments;
    ws_cuda_attributes attributes;
} ws_cuda_launch;

typedef struct {
    void *to;
    const void *from;
    size_t to_pitch, from_pitch, to_slice_pitch, from_slice_pitch;
    size_t width, rows, slices;
    ws_cuda_copy_kind kind;
} ws_cuda_copy;

typedef struct {
    ws_cuda_work_type type;
    union {
        ws_cuda_launch launch;
        ws_cuda_copy copy;
        ws_cuda_fill fill;
        ws_cuda_host_params host;
        ws_cuda_graph *graph;
        ws_cuda_event *event;
        ws_cuda_allocation_params allocation;
        void *freed;
        ws_cuda_conditional_params conditional;
    };
} ws_cuda_work;

/* Queues the work, or adds it to the graph that the stream is captured into. */
ws_cuda_result ws_cuda_submit(ws_cuda_stream *stream, const ws_cuda_work *work);
/* In place of its stream: the work goes to the default stream, and is waited for. */
#define WS_CUDA_WAIT ((ws_cuda_stream *)&ws_cuda_waiting)
extern const max_align_t ws_cuda_waiting;

/* A device address points at nothing of the host's, and a wrong one may be null. */
static inline void *ws_cuda_offset(const void *address, size_t bytes)
{
    return (void *)((uintptr_t)address + bytes); /* NOLINT(performance-no-int-to-ptr) */
}

/* Each of these queues one type of work. `priority` is the stream's own. */
ws_cuda_result ws_cuda_queue_launch(warpscope_stream *queue, int priority,
                                    const ws_cuda_launch *launch);
ws_cuda_result ws_cuda_queue_copy(warpscope_stream *queue, const ws_cuda_copy *copy);
ws_cuda_result ws_cuda_queue_fill(warpscope_stream *queue, const ws_cuda_fill *fill);
ws_cuda_result ws_cuda_queue_host(warpscope_stream *queue, const ws_cuda_host_params *host);

/* Each of these checks what a program said, and makes work of it. */
ws_cuda_result ws_cuda_make_copy(ws_cuda_work *work, void *to, const void *from, size_t size,
                                 ws_cuda_copy_kind kind);
ws_cuda_result ws_cuda_make_copy_of_rows(ws_cuda_work *work, void *to, size_t to_pitch,
                                         const void *from, size_t from_pitch, size_t width,
                                         size_t rows, ws_cuda_copy_kind kind);
ws_cuda_result ws_cuda_make_copy_to_symbol(ws_cuda_work *work, const void *symbol, const void *from,
                                           size_t size, size_t offset, ws_cuda_copy_kind kind);
ws_cuda_result ws_cuda_make_copy_from_symbol(ws_cuda_work *work, void *to, const void *symbol,
                                             size_t size, size_t offset, ws_cuda_copy_kind kind);
/* `*unpacked` is to be freed once the work has been used, on failure too. */
ws_cuda_result ws_cuda_make_launch(ws_cuda_work *work, const ws_cuda_kernel_params *params,
                                   void ***unpacked);
/* All of a launch but its arguments. */
ws_cuda_result ws_cuda_read_configuration(const ws_cuda_configuration *given, const void *function,
                                          ws_cuda_launch *launch);
/* A graph may outlast the module of its kernel. */
ws_cuda_result ws_cuda_check_loaded(const ws_cuda_launch *launch);
/* Refuses what ws_cuda_queue_launch would. */
ws_cuda_result ws_cuda_check_launch(const ws_cuda_launch *launch);

typedef enum { WS_CUDA_OF_LAUNCH = 1, WS_CUDA_OF_NODE = 2, WS_CUDA_OF_STREAM = 4 } ws_cuda_bearer;

ws_cuda_result ws_cuda_write_attribute(ws_cuda_attributes *attributes, ws_cuda_bearer bearer,
                                       int id, const ws_cuda_attribute_value *value);
ws_cuda_result ws_cuda_read_attribute(const ws_cuda_attributes *attributes, ws_cuda_bearer bearer,
                                      int id, ws_cuda_attribute_value *value);
/* The event that an attribute of a launch has its kernel trigger, or null. */
ws_cuda_event *ws_cuda_event_of(const ws_cuda_attribute *attribute);

enum { WS_CUDA_LEAST_PRIORITY = 0, WS_CUDA_GREATEST_PRIORITY = -5 };

static inline int ws_cuda_clamp_priority(int priority)
{
    if (priority > WS_CUDA_LEAST_PRIORITY)
        return WS_CUDA_LEAST_PRIORITY;
    return priority < WS_CUDA_GREATEST_PRIORITY ? WS_CUDA_GREATEST_PRIORITY : priority;
}
