/* The types of the entry points' parameters. Each structure is laid out as the one of CUDA's that
 * its comment names, and has the same layout in both APIs unless that says otherwise. */
#pragma once

#include "cuda/properties.h"

/* Handles. */
typedef struct ws_cuda_context ws_cuda_context;
typedef struct ws_cuda_stream ws_cuda_stream;
typedef struct ws_cuda_event ws_cuda_event;
typedef struct ws_cuda_pool ws_cuda_pool;
typedef struct ws_cuda_block ws_cuda_block;
typedef struct ws_cuda_module ws_cuda_module;
typedef struct ws_cuda_function ws_cuda_function;
typedef struct ws_cuda_link ws_cuda_link;
typedef struct ws_cuda_graph ws_cuda_graph;
typedef struct ws_cuda_node ws_cuda_node;
typedef struct ws_cuda_exec ws_cuda_exec;
typedef struct ws_cuda_object ws_cuda_object;

typedef void ws_cuda_host_function(void *data);
typedef void ws_cuda_callback(ws_cuda_stream *stream, ws_cuda_result result, void *data);

/* ---- Memory ---- */

/* cudaMemcpyKind */
typedef enum {
    WS_CUDA_HOST_TO_HOST,
    WS_CUDA_HOST_TO_DEVICE,
    WS_CUDA_DEVICE_TO_HOST,
    WS_CUDA_DEVICE_TO_DEVICE,
    WS_CUDA_INFERRED,
} ws_cuda_copy_kind;

/* cudaMemLocation */
typedef struct {
    enum {
        WS_CUDA_NOWHERE,
        WS_CUDA_ON_DEVICE,
        WS_CUDA_ON_HOST,
        WS_CUDA_ON_NUMA_NODE,
        WS_CUDA_ON_OWN_NUMA_NODE
    } type;
    int id;
} ws_cuda_location;

enum { WS_CUDA_ATTACH_GLOBAL = 1, WS_CUDA_ATTACH_HOST, WS_CUDA_ATTACH_SINGLE = 4 };
enum { WS_CUDA_NO_ACCESS, WS_CUDA_READ_ACCESS, WS_CUDA_FULL_ACCESS = 3 };

/* cudaMemAccessDesc */
typedef struct {
    ws_cuda_location location;
    unsigned access;
} ws_cuda_access;

enum { WS_CUDA_RESIDENT = 1 }; /* the type of allocation that is not managed */

/* CUmemAllocationProp */
typedef struct {
    int type, shareable_as;
    ws_cuda_location location;
    void *for_windows;
    uint8_t compression, other_flags[7];
} ws_cuda_block_properties;

/* cudaMemPoolProps */
typedef struct {
    int type, shareable_as;
    ws_cuda_location location;
    void *for_windows;
    size_t most_bytes;
    char reserved[56];
} ws_cuda_pool_properties;

/* cudaPointerAttributes */
typedef struct {
    int type, ordinal;
    const void *on_device, *on_host;
    long reserved[8];
} ws_cuda_pointer_attributes;

/* cudaMemsetParams */
typedef struct {
    void *to;
    size_t pitch;
    unsigned value, value_bytes;
    size_t width, rows; /* the width counts values */
} ws_cuda_fill;

/* ---- Kernels ---- */

enum { WS_CUDA_LAST_CACHE_PREFERENCE = 3, WS_CUDA_LAST_CLUSTER_SCHEDULING = 2 };

/* cudaFuncAttributes */
typedef struct {
    size_t shared_bytes, constant_bytes, local_bytes;
    int max_threads, registers, ptx_target, machine_target, caches_all;
    int dynamic_shared_limit, carveout;
    int needs_cluster;
    warpscope_dim3 cluster;
    int cluster_scheduling, allows_large_clusters;
    int reserved[16];
} ws_cuda_function_attributes;

/* cudaAccessPolicyWindow */
typedef struct {
    void *start;
    size_t size;
    float hit_ratio;
    int on_hit, on_miss;
} ws_cuda_policy_window;

/* cudaLaunchAttributeValue, which streams and kernel nodes use too */
typedef union {
    char bytes[64];
    int number;
    struct {
        ws_cuda_event *event;
        unsigned flags;
    } trigger;
    ws_cuda_policy_window window;
} ws_cuda_attribute_value;

/* cudaLaunchAttribute */
typedef struct {
    int id;
    ws_cuda_attribute_value value;
} ws_cuda_attribute;

/* cudaLaunchConfig_t */
typedef struct {
    warpscope_dim3 grid, block;
    union {
        size_t shared_bytes;
        unsigned drivers_shared_bytes;
    };
    ws_cuda_stream *stream;
    const ws_cuda_attribute *attributes;
    unsigned attribute_count;
} ws_cuda_configuration;

/* cudaKernelNodeParams */
typedef struct {
    const void *function;
    warpscope_dim3 grid, block;
    unsigned shared_bytes;
    void **arguments, **extra;
} ws_cuda_kernel_params;

typedef size_t ws_cuda_shared_need(int threads);

/* CUctxCreateParams */
typedef struct {
    const void *affinities;
    int affinity_count;
    const void *graphics;
} ws_cuda_context_params;

/* ---- Graphs ---- */

/* cudaHostNodeParams */
typedef struct {
    ws_cuda_host_function *function;
    void *data;
} ws_cuda_host_params;

/* cudaMemAllocNodeParams */
typedef struct {
    ws_cuda_pool_properties properties;
    const ws_cuda_access *accesses;
    size_t access_count, size;
    void *address;
} ws_cuda_allocation_params;

/* cudaConditionalNodeParams */
typedef struct {
    uint32_t *condition;
    enum { WS_CUDA_IF, WS_CUDA_WHILE, WS_CUDA_SWITCH } type;
    unsigned body_count;
    ws_cuda_graph **bodies;
} ws_cuda_conditional_params;

/* cudaGraphNodeType */
typedef enum {
    WS_CUDA_WORK_KERNEL,
    WS_CUDA_WORK_COPY,
    WS_CUDA_WORK_FILL,
    WS_CUDA_WORK_HOST,
    WS_CUDA_WORK_GRAPH,
    WS_CUDA_WORK_NONE,
    WS_CUDA_WORK_WAIT,
    WS_CUDA_WORK_RECORD,
    WS_CUDA_WORK_ALLOCATE = 10,
    WS_CUDA_WORK_FREE,
    WS_CUDA_WORK_CONDITIONAL = 13,
} ws_cuda_work_type;

/* cudaGraphNodeParams */
typedef struct {
    ws_cuda_work_type type;
    int reserved[3];
    union {
        ws_cuda_kernel_params kernel;
        struct {
            char flags_and_context[16];
            char description[200]; /* each API has its own */
        } copy;
        ws_cuda_fill fill;
        ws_cuda_host_params host;
        struct {
            ws_cuda_graph *graph;
            int is_moved;
        } child;
        ws_cuda_event *event;
        ws_cuda_allocation_params allocation;
        void *freed;
        ws_cuda_conditional_params conditional;
    };
} ws_cuda_node_params;

/* cudaGraphEdgeData */
typedef struct {
    uint8_t from_port, to_port, type, reserved[5];
} ws_cuda_edge;

/* cudaGraphInstantiateParams */
typedef struct {
    uint64_t flags;
    ws_cuda_stream *upload_stream;
    ws_cuda_node *wrong_node;
    int result;
} ws_cuda_instantiation;

/* cudaGraphExecUpdateResultInfo */
typedef struct {
    int result;
    ws_cuda_node *wrong_node, *wrong_dependency;
} ws_cuda_update;
