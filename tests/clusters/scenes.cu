// Clusters, tensor maps and programmatic launches through CUDA. The argument names the scene.
#include <cooperative_groups.h>
#include <cuda.h>
#include <cudaTypedefs.h>

#include <initializer_list>

#include "../cuda/scene.h"

namespace groups = cooperative_groups;

static int *numbers(int count)
{
    int *data;

    OK(cudaMallocManaged(&data, count * sizeof *data));
    for (int i = 0; i < count; i++)
        data[i] = i;
    return data;
}

struct launch : cudaLaunchConfig_t {
    cudaLaunchAttribute room[3];

    launch(dim3 grid, dim3 block = 32) : cudaLaunchConfig_t{ grid, block, 0, nullptr, room, 0 } {}

    launch(dim3 grid, dim3 block, dim3 cluster) : launch(grid, block)
    {
        add(cudaLaunchAttributeClusterDimension).clusterDim = { cluster.x, cluster.y, cluster.z };
    }

    cudaLaunchAttributeValue &add(cudaLaunchAttributeID id)
    {
        room[numAttrs] = { id };
        return room[numAttrs++].val;
    }

    template <typename... Parameters, typename... Arguments>
    cudaError_t operator()(void (*kernel)(Parameters...), Arguments... arguments) const
    {
        return cudaLaunchKernelEx(this, kernel, arguments...);
    }
};

// ---- Clusters ----

// Each CTA gives the number of the next one in its cluster, as read from that one's memory.
__device__ void ask_next(int *next)
{
    __shared__ int own;
    groups::cluster_group cluster = groups::this_cluster();

    own = groups::this_grid().block_rank();
    cluster.sync();
    next[own] = *cluster.map_shared_rank(&own, (cluster.block_rank() + 1) % cluster.num_blocks());
    cluster.sync();
}

__global__ void in_any(int *next)
{
    ask_next(next);
}

__global__ void __cluster_dims__(1, 2, 1) in_pairs(int *next)
{
    ask_next(next);
}

__global__ void __launch_bounds__(1024, 1, 4) in_few(int *next)
{
    ask_next(next);
}

static bool holds(const int *data, std::initializer_list<int> expected)
{
    OK(cudaDeviceSynchronize());
    return !memcmp(data, expected.begin(), expected.size() * sizeof *data);
}

static void launches()
{
    int *next = numbers(32);
    void *arguments[] = { &next };
    CUlaunchAttribute triples = { CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION };
    CUlaunchConfig drivers = { 6, 1, 1, 32, 1, 1, 0, nullptr, &triples, 1 };
    cudaFunction_t function;

    OK(launch(4, 32, 4)(in_any, next));
    CHECK(holds(next, { 1, 2, 3, 0 }));
    OK(launch({ 4, 2 }, 32, { 2, 2 })(in_any, next));
    CHECK(holds(next, { 1, 4, 3, 6, 5, 0, 7, 2 }));
    OK(launch(2, 32, 1)(in_any, next));
    CHECK(holds(next, { 0, 1 }));
    in_pairs<<<dim3(2, 2), 32>>>(next);
    CHECK(holds(next, { 2, 3, 0, 1 }));
    OK(launch({ 1, 2 }, 32, { 1, 2 })(in_pairs, next));
    CHECK(holds(next, { 1, 0 }));

    triples.value.clusterDim = { 3, 1, 1 };
    OK(cudaGetFuncBySymbol(&function, (void *)in_any));
    OK(cuLaunchKernelEx(&drivers, function, arguments, nullptr));
    CHECK(holds(next, { 1, 2, 0, 4, 5, 3 }));
    drivers.gridDimX = 4;
    SAME(cuLaunchKernelEx(&drivers, function, arguments, nullptr), CUDA_ERROR_INVALID_CLUSTER_SIZE);
}

static void refusals()
{
    int *next = numbers(32);

    FAILS(launch(3, 32, 2)(in_any, next), cudaErrorInvalidClusterSize);
    FAILS(launch(2, 32, { 0, 1, 1 })(in_any, next), cudaErrorInvalidClusterSize);
    FAILS(launch(2, 32, 2)(in_pairs, next), cudaErrorInvalidClusterSize);
    FAILS(launch(2)(in_pairs, next), cudaErrorInvalidClusterSize);
    FAILS(launch(8, 32, 8)(in_few, next), cudaErrorInvalidClusterSize);
    FAILS(launch(16, 32, 16)(in_any, next), cudaErrorInvalidClusterSize);
    OK(cudaFuncSetAttribute(in_any, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    FAILS(launch(32, 32, 32)(in_any, next), cudaErrorInvalidClusterSize);
    CHECK(holds(next, { 0, 1, 2 }));
    OK(launch(16, 32, 16)(in_any, next));
    CHECK(holds(next + 14, { 15, 0 }));
}

static void attributes()
{
    int *next = numbers(4), value = 0;
    cudaFuncAttributes of;
    cudaDeviceProp gpu;

    OK(cudaGetDeviceProperties(&gpu, 0));
    OK(cudaDeviceGetAttribute(&value, cudaDevAttrClusterLaunch, 0));
    CHECK(gpu.clusterLaunch && value);
    OK(cudaFuncGetAttributes(&of, in_pairs));
    CHECK(of.clusterDimMustBeSet && of.requiredClusterWidth == 1 && of.requiredClusterHeight == 2);
    FAILS(cudaFuncSetAttribute(in_pairs, cudaFuncAttributeRequiredClusterWidth, 2),
          cudaErrorNotPermitted);

    OK(cudaFuncSetAttribute(in_any, cudaFuncAttributeRequiredClusterWidth, 2));
    OK(cudaFuncSetAttribute(in_any, cudaFuncAttributeRequiredClusterHeight, 1));
    OK(cudaFuncSetAttribute(in_any, cudaFuncAttributeRequiredClusterDepth, 1));
    OK(cudaFuncSetAttribute(in_any, cudaFuncAttributeClusterSchedulingPolicyPreference,
                            cudaClusterSchedulingPolicyLoadBalancing));
    OK(cudaFuncGetAttributes(&of, in_any));
    SAME(of.requiredClusterWidth, 2);
    SAME(of.clusterSchedulingPolicyPreference, cudaClusterSchedulingPolicyLoadBalancing);
    SAME(of.nonPortableClusterSizeAllowed, 0);
    in_any<<<4, 32>>>(next);
    CHECK(holds(next, { 1, 0, 3, 2 }));
    FAILS(launch(4, 32, 4)(in_any, next), cudaErrorInvalidClusterSize);
}

__global__ void count_all(int *sums)
{
    groups::grid_group grid = groups::this_grid();

    if (groups::this_cluster().thread_rank() == 0)
        atomicAdd(&sums[0], 1);
    grid.sync();
    if (grid.thread_rank() == 0)
        sums[1] = sums[0];
}

static void occupancy()
{
    launch large(4, 1024, 4), open(16, 1024);
    int *sums = numbers(2), clusters = 0, size = 0;

    OK(cudaOccupancyMaxPotentialClusterSize(&size, in_any, &open));
    SAME(size, 8);
    OK(cudaOccupancyMaxPotentialClusterSize(&size, in_few, &open));
    SAME(size, 4);
    OK(cudaOccupancyMaxPotentialClusterSize(&size, in_pairs, &open));
    SAME(size, 2);
    OK(cudaFuncSetAttribute(in_any, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    OK(cudaOccupancyMaxPotentialClusterSize(&size, in_any, &open));
    CHECK(cudaOccupancyMaxActiveClusters(&clusters, in_any, &open) && cudaGetLastError());
    OK(cudaOccupancyMaxActiveClusters(&clusters, count_all, &large));
    printf("largest %d, resident %d\n", size, clusters);

    large.add(cudaLaunchAttributeCooperative).cooperative = 1;
    large.gridDim.x = 4 * (clusters + 1);
    FAILS(large(count_all, sums), cudaErrorCooperativeLaunchTooLarge);
    large.gridDim.x = 4 * clusters;
    OK(large(count_all, sums));
    CHECK(holds(sums, { clusters, clusters }));
}

__global__ void plain(int *number)
{
    *number = 7;
}

static void older_gpu()
{
    int *number = numbers(1), value = 1;

    OK(cudaDeviceGetAttribute(&value, cudaDevAttrClusterLaunch, 0));
    SAME(value, 0);
    FAILS(launch(2, 1, 2)(plain, number), cudaErrorInvalidClusterSize);
    OK(launch(2, 1, 1)(plain, number));
    CHECK(holds(number, { 7 }));
}

static void run_graph(cudaGraph_t graph)
{
    cudaGraphExec_t exec;

    OK(cudaGraphInstantiate(&exec, graph));
    OK(cudaGraphLaunch(exec, nullptr));
}

static void graphs()
{
    launch pairs(4, 32, 2);
    cudaLaunchAttributeValue value;
    cudaGraphNode_t node;
    cudaGraph_t graph;
    int *next = numbers(4);
    size_t count = 1;

    OK(cudaStreamCreate(&pairs.stream));
    OK(cudaStreamBeginCapture(pairs.stream, cudaStreamCaptureModeGlobal));
    OK(pairs(in_any, next));
    OK(cudaStreamEndCapture(pairs.stream, &graph));
    run_graph(graph);
    CHECK(holds(next, { 1, 0, 3, 2 }));
    OK(cudaGraphGetNodes(graph, &node, &count));
    OK(cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeClusterDimension, &value));
    SAME(value.clusterDim.x, 2);
    value.clusterDim.x = 4;
    OK(cudaGraphKernelNodeSetAttribute(node, cudaLaunchAttributeClusterDimension, &value));
    run_graph(graph);
    CHECK(holds(next, { 1, 2, 3, 0 }));
}

// ---- Programmatic launches ----

// Each launch leaves a digit, long after it has let the next one start.
__global__ void append(int *number, int digit)
{
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();

    int before = *(volatile int *)number;

    __nanosleep(3000);
    *number = before * 10 + digit;
}

static void append_in_two_streams(int *number, cudaStream_t stream, cudaStream_t other)
{
    launch first(1, 1), second(1, 1), third(1, 1);
    cudaEvent_t triggered, joined;

    OK(cudaEventCreateWithFlags(&triggered, cudaEventDisableTiming));
    OK(cudaEventCreate(&joined));
    first.stream = second.stream = stream;
    third.stream = other;
    second.add(cudaLaunchAttributeProgrammaticStreamSerialization)
        .programmaticStreamSerializationAllowed = 1;
    second.add(cudaLaunchAttributeProgrammaticEvent).programmaticEvent = { triggered };
    OK(first(append, number, 1));
    OK(second(append, number, 2));
    OK(cudaStreamWaitEvent(other, triggered));
    OK(third(append, number, 3));
    OK(cudaEventRecord(joined, other));
    OK(cudaStreamWaitEvent(stream, joined));
}

static void dependents()
{
    int *number = numbers(1);
    cudaStream_t stream, other;
    cudaGraph_t graph;
    launch timed(1, 1);

    OK(cudaStreamCreate(&stream));
    OK(cudaStreamCreate(&other));
    append_in_two_streams(number, stream, other);
    CHECK(holds(number, { 123 }));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    append_in_two_streams(number, stream, other);
    OK(cudaStreamEndCapture(stream, &graph));
    run_graph(graph);
    CHECK(holds(number, { 123123 }));
    OK(cudaEventCreate(&timed.add(cudaLaunchAttributeProgrammaticEvent).programmaticEvent.event));
    FAILS(timed(append, number, 4), cudaErrorInvalidValue);
}

// The dependent comes first in the graph, so that only the edge puts it second.
static void edges()
{
    int *number = numbers(1), digit = 2;
    void *arguments[] = { &number, &digit };
    cudaKernelNodeParams kernel = { (void *)append, 1, 1, 0, arguments };
    cudaGraphEdgeData edge = { cudaGraphKernelNodePortProgrammatic, 0,
                               cudaGraphDependencyTypeProgrammatic };
    cudaGraphNode_t primary, dependent;
    cudaGraph_t graph;

    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphAddKernelNode(&dependent, graph, nullptr, 0, &kernel));
    digit = 1;
    OK(cudaGraphAddKernelNode(&primary, graph, nullptr, 0, &kernel));
    OK(cudaGraphAddDependencies(graph, &primary, &dependent, &edge, 1));
    run_graph(graph);
    CHECK(holds(number, { 12 }));
}

// ---- Tensor maps ----

// One thread copies a box of 8 words, from `x` on, with `offset` for im2col or else -1.
__device__ void fetch(const CUtensorMap *map, int x, short offset, int *out)
{
    __shared__ alignas(128) int box[8];
    __shared__ uint64_t landed;
    unsigned to = __cvta_generic_to_shared(box), barrier = __cvta_generic_to_shared(&landed);
    int done = 0;

    asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;"
                 "mbarrier.arrive.expect_tx.shared.b64 _, [%0], 32;" ::"r"(barrier) : "memory");
    if (offset < 0)
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                     " [%0], [%1, {%2, 1}], [%3];" ::"r"(to), "l"(map), "r"(x), "r"(barrier));
    else
        asm volatile("cp.async.bulk.tensor.4d.shared::cluster.global.im2col"
                     ".mbarrier::complete_tx::bytes [%0], [%1, {0, %2, 0, 0}], [%3], {%4, %5};"
                     ::"r"(to), "l"(map), "r"(x), "r"(barrier), "h"(offset), "h"(short(0)));
    for (int tries = 0; !done; tries++) {
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0;"
                     "selp.b32 %0, 1, 0, p; }" : "=r"(done) : "r"(barrier) : "memory");
        if (tries == 1000)
            __trap();
    }
    memcpy(out, box, sizeof box);
}

__constant__ CUtensorMap constant_map;

__global__ void by_value(int x, const __grid_constant__ CUtensorMap map, short offset, int *out)
{
    fetch(&map, x, offset, out);
}

__global__ void by_pointer(int x, const CUtensorMap *map, int *out)
{
    fetch(map ? map : &constant_map, x, -1, out);
}

// Of 3 rows of 8 words, 2 rows of 4.
struct tensor {
    void *address;
    CUtensorMapDataType type = CU_TENSOR_MAP_DATA_TYPE_INT32;
    unsigned rank = 2;
    cuuint64_t sizes[6] = { 8, 3 }, strides[5] = { 32 };
    cuuint32_t box[6] = { 4, 2 }, steps[6] = { 1, 1 };
    CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE;
    CUtensorMapFloatOOBfill fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE;

    CUresult encode(CUtensorMap *map,
                    PFN_cuTensorMapEncodeTiled_v12000 call = cuTensorMapEncodeTiled)
    {
        return call(map, type, rank, address, sizes, strides, box, steps,
                    CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                    fill);
    }
};

static void tensor_maps()
{
    int *in = numbers(64), *out = numbers(8);
    PFN_cuTensorMapEncodeTiled_v12000 found;
    CUtensorMap map, *stored;

    OK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void **)&found, 12000, 0));
    OK(tensor{ in }.encode(&map, found));
    by_value<<<1, 1>>>(4, map, -1, out);
    CHECK(holds(out, { 12, 13, 14, 15, 20, 21, 22, 23 }));
    OK(cudaMemcpyToSymbol(constant_map, &map, sizeof map));
    by_pointer<<<1, 1>>>(0, nullptr, out);
    CHECK(holds(out, { 8, 9, 10, 11, 16, 17, 18, 19 }));

    OK(tensor{ nullptr }.encode(&map));
    OK(cuTensorMapReplaceAddress(&map, in + 32));
    SAME(cuTensorMapReplaceAddress(&map, in + 1), CUDA_ERROR_INVALID_VALUE);
    OK(cudaMalloc(&stored, sizeof map));
    OK(cudaMemcpy(stored, &map, sizeof map, cudaMemcpyHostToDevice));
    by_pointer<<<1, 1>>>(0, stored, out);
    CHECK(holds(out, { 40, 41, 42, 43, 48, 49, 50, 51 }));
}

// An image of 2 by 2 pixels of 4 channels, whose first corner lies a pixel to the left.
static void im2col()
{
    const cuuint64_t sizes[] = { 4, 2, 2, 1 }, strides[] = { 16, 32, 64 };
    const cuuint32_t steps[] = { 1, 1, 1, 1 };
    int *in = numbers(20), *out = numbers(8), lower[] = { -1, 0 }, upper[] = { -1, 0 };
    CUtensorMap map;
    auto encode = [&] {
        return cuTensorMapEncodeIm2col(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 4, in + 4, sizes,
                                       strides, lower, upper, 4, 2, steps,
                                       CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
                                       CU_TENSOR_MAP_L2_PROMOTION_NONE,
                                       CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    };

    OK(encode());
    by_value<<<1, 1>>>(0, map, 0, out);
    CHECK(holds(out, { 4, 5, 6, 7, 0, 0, 0, 0 }));
    by_value<<<1, 1>>>(0, map, 1, out);
    CHECK(holds(out, { 8, 9, 10, 11, 12, 13, 14, 15 }));
    lower[1] = -129;
    SAME(encode(), CUDA_ERROR_INVALID_VALUE);
}

#define REFUSED(change) \
    do { \
        tensor t = { in }; \
        change; \
        compare(__LINE__, #change, t.encode(maps), CUDA_ERROR_INVALID_VALUE); \
    } while (0)

static void wrong_maps()
{
    int *in = numbers(64);
    CUtensorMap maps[2];

    REFUSED(t.address = in + 2);
    REFUSED(t.rank = 0);
    REFUSED(t.rank = 6);
    REFUSED(t.sizes[1] = 0);
    REFUSED(t.sizes[1] = (1ull << 32) + 1);
    REFUSED(t.strides[0] = 40);
    REFUSED(t.strides[0] = 1ull << 40);
    REFUSED(t.box[0] = 3);
    REFUSED(t.box[1] = 257);
    REFUSED(t.steps[1] = 0);
    REFUSED(t.steps[1] = 257);
    REFUSED(t.type = CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN8B);
    REFUSED(t.swizzle = CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B);
    REFUSED((t.swizzle = CU_TENSOR_MAP_SWIZZLE_32B, t.box[0] = 12));
    REFUSED(t.fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA);
    SAME(tensor{ in }.encode((CUtensorMap *)((char *)maps + 8)), CUDA_ERROR_INVALID_VALUE);
}

// Each type's size shows in the widest box that a swizzle of 32 bytes takes.
static void types()
{
    const unsigned bytes[] = { 1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4 };
    tensor t = { numbers(64) };
    CUtensorMap map;

    t.swizzle = CU_TENSOR_MAP_SWIZZLE_32B;
    for (unsigned type = 0; type < sizeof bytes / sizeof *bytes; type++) {
        t.type = CUtensorMapDataType(type);
        t.box[0] = 32 / bytes[type];
        OK(t.encode(&map));
        t.box[0] *= 2;
        SAME(t.encode(&map), CUDA_ERROR_INVALID_VALUE);
    }
}

int main(int, char **argv)
{
    SCENE(launches);
    SCENE(refusals);
    SCENE(attributes);
    SCENE(occupancy);
    SCENE(older_gpu);
    SCENE(graphs);
    SCENE(dependents);
    SCENE(edges);
    SCENE(tensor_maps);
    SCENE(im2col);
    SCENE(wrong_maps);
    SCENE(types);
}
