// Launches that kernels make, and the rest of the device runtime. It needs -rdc=true.
#include <cassert>
#include <initializer_list>

#include "scene.h"

__managed__ int trail[64], steps, total;

static void expect_trail(const char *wanted)
{
    OK(cudaDeviceSynchronize());
    CHECK(steps == (int)strlen(wanted));
    for (int i = 0; i < steps; i++)
        CHECK(trail[i] == wanted[i]);
}

__global__ void mark(char letter, int delay = 0)
{
    while (delay > 0)
        delay -= 1 + atomicAdd(&total, 0);
    trail[atomicAdd(&steps, 1)] = letter;
}

__global__ void delegate(char letter, int delay)
{
    mark<<<1, 1>>>(letter, delay);
}

// Without the order of its stream, each slow launch would be overtaken.
__global__ void order_children()
{
    cudaStream_t side;
    cudaEvent_t event;

    delegate<<<1, 1, 0, cudaStreamTailLaunch>>>('f', 30);
    mark<<<1, 1, 0, cudaStreamTailLaunch>>>('g');
    delegate<<<1, 1>>>('b', 100);
    mark<<<1, 1>>>('c');
    cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    cudaEventRecord(event);
    mark<<<1, 1, 0, side>>>('a');
    cudaStreamWaitEvent(side, event, 0);
    mark<<<1, 1, 0, side>>>('d');
    cudaEventDestroy(event);
    cudaStreamDestroy(side);
    mark<<<1, 1, 0, cudaStreamFireAndForget>>>('e', 300);
    assert(cudaGetLastError() == cudaSuccess);
}

static void order()
{
    order_children<<<1, 1>>>();
    mark<<<1, 1>>>('h');
    expect_trail("abcdefgh");
}

// Each CTA has a null stream of its own, and each thread has cudaStreamPerThread.
__global__ void own_streams(bool per_thread)
{
    int rank = blockIdx.x + threadIdx.x;

    mark<<<1, 1, 0, per_thread ? cudaStreamPerThread : 0>>>('b' - rank, rank ? 0 : 40);
}

static void streams()
{
    own_streams<<<2, 1>>>(false);
    own_streams<<<1, 2>>>(true);
    own_streams<<<1, 2>>>(false);
    expect_trail("ababba");
}

struct weights {
    char small;
    double values[40];
};

__global__ void branch(int depth, weights given)
{
    extern __shared__ int room[];

    room[threadIdx.x] = given.small + (int)given.values[39];
    atomicAdd(&total, room[threadIdx.x]);
    if (depth) {
        cudaStream_t stream;

        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        branch<<<2, 3, 3 * sizeof(int), stream>>>(depth - 1, given);
    }
}

// More grids than can run at once.
static void tree()
{
    weights given = { 1 };

    given.values[39] = 2;
    branch<<<2, 3, 3 * sizeof(int)>>>(3, given);
    OK(cudaDeviceSynchronize());
    CHECK(total == 3 * (6 + 36 + 216 + 1296));
}

__global__ void count_down(int left)
{
    total++;
    if (left)
        count_down<<<1, 1, 0, cudaStreamTailLaunch>>>(left - 1);
}

static void chain()
{
    count_down<<<1, 1>>>(299);
    OK(cudaDeviceSynchronize());
    CHECK(total == 300);
}

__global__ void await_child()
{
    void *block = cudaGetParameterBuffer(4, 8);

    *(char *)block = 'a';
    ((int *)block)[1] = 0;
    cudaLaunchDevice((void *)mark, block, 1, 1, 0, cudaStreamFireAndForget);
    while (!*(volatile int *)trail) {}
    trail[atomicAdd(&steps, 1)] = 'b';
}

static void beside()
{
    await_child<<<1, 1>>>();
    expect_trail("ab");
}

__global__ void release(char *block)
{
    assert(cudaFree(block) == cudaSuccess);
}

// `out` has 4 slices of 4 rows of 32 bytes.
__global__ void move_bytes(char *out)
{
    cudaMemcpy3DParms box = {};
    char *block;

    assert(cudaMalloc(&block, 1 << 30) == cudaErrorMemoryAllocation && cudaGetLastError());
    cudaMalloc(&block, 512);
    cudaMemsetAsync(block, '.', 512);
    cudaMemset2DAsync(block + 1, 32, 'a', 2, 3);
    cudaMemset3DAsync(cudaPitchedPtr{ block + 144, 32, 32, 4 }, 'b', cudaExtent{ 16, 1, 2 });
    cudaMemcpyAsync(out, block, 512, cudaMemcpyDeviceToDevice);
    cudaMemcpy2DAsync(out + 384, 64, block, 32, 3, 2, cudaMemcpyDefault);
    box.srcPtr = { block, 32, 32, 4 };
    box.srcPos = { 16, 0, 1 };
    box.dstPtr = { out, 32, 32, 4 };
    box.dstPos = { 8, 3, 0 };
    box.extent = { 1, 1, 2 };
    box.kind = cudaMemcpyDeviceToDevice;
    cudaMemcpy3DAsync(&box);
    release<<<1, 1>>>(block);
    assert(cudaGetLastError() == cudaSuccess);
}

static void transfers()
{
    char *out, wanted[512];

    OK(cudaMallocManaged(&out, sizeof wanted));
    move_bytes<<<1, 1>>>(out);
    OK(cudaDeviceSynchronize());
    memset(wanted, '.', sizeof wanted);
    for (int row : { 0, 32, 64, 384, 448 })
        wanted[row + 1] = wanted[row + 2] = 'a';
    memset(wanted + 144, 'b', 16);
    memset(wanted + 272, 'b', 16);
    wanted[104] = wanted[232] = 'b';
    CHECK(!memcmp(out, wanted, sizeof wanted));
}

__managed__ struct {
    int attributes[112], ctas, devices, version;
    size_t heap;
    cudaFuncAttributes kernel;
} told;

__global__ void __launch_bounds__(96) bounded()
{
    __shared__ volatile int room[100];

    room[threadIdx.x] = 1;
}

#define ATTRIBUTES { 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 13, 16, 36, 37, 38, 39, 75, 76, 81, 82, 97, 106, 111 }

__global__ void ask()
{
    const int attributes[] = ATTRIBUTES;

    for (int attribute : attributes)
        cudaDeviceGetAttribute(&told.attributes[attribute], (cudaDeviceAttr)attribute, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&told.ctas, bounded, 96, 30000);
    cudaFuncGetAttributes(&told.kernel, bounded);
    cudaGetDeviceCount(&told.devices);
    cudaRuntimeGetVersion(&told.version);
    cudaDeviceGetLimit(&told.heap, cudaLimitMallocHeapSize);
}

static void facts()
{
    cudaFuncAttributes kernel;
    int value;

    OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 20));
    ask<<<1, 1>>>();
    OK(cudaDeviceSynchronize());
    for (int attribute : ATTRIBUTES) {
        OK(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)attribute, 0));
        CHECK(value == told.attributes[attribute]);
    }
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, bounded, 96, 30000));
    CHECK(value == told.ctas && told.devices == 1 && told.heap == 1 << 20);
    OK(cudaRuntimeGetVersion(&value));
    OK(cudaFuncGetAttributes(&kernel, bounded));
    CHECK(value == told.version && told.kernel.sharedSizeBytes == 400);
    CHECK(told.kernel.maxThreadsPerBlock == 96 && told.kernel.ptxVersion == kernel.ptxVersion);
    CHECK(told.kernel.maxDynamicSharedSizeBytes == kernel.maxDynamicSharedSizeBytes);
}

__global__ void use_stream(cudaStream_t stream)
{
    mark<<<1, 1, 0, stream>>>('x');
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}

__global__ void err()
{
    cudaStream_t stream;

    bounded<<<1, threadIdx.x ? 97 : 96>>>();
    assert((cudaPeekAtLastError() != cudaSuccess) == threadIdx.x);
    if (!threadIdx.x)
        return;
    printf("%s\n", cudaGetErrorString(cudaGetLastError()));
    assert(cudaGetLastError() == cudaSuccess);
    assert(cudaStreamCreateWithFlags(&stream, 0) == cudaErrorInvalidValue);
    assert(cudaLaunchDevice(&stream, nullptr, 1, 1, 0, 0) == cudaErrorInvalidDeviceFunction);
    assert(cudaLaunchDevice((void *)mark, nullptr, 1, 1, 0, 0) == cudaErrorInvalidValue);
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    use_stream<<<1, 1>>>(stream);
}

static void errors()
{
    err<<<1, 2>>>();
    expect_trail("");
}

__global__ void __cluster_dims__(2) in_pairs()
{
    __cluster_barrier_arrive();
    __cluster_barrier_wait();
    atomicAdd(&total, 1 + __clusterRelativeBlockRank());
}

__global__ void launch_pairs()
{
    in_pairs<<<4, 1>>>();
    in_pairs<<<3, 1>>>();
    assert(cudaGetLastError() == cudaErrorInvalidClusterSize);
}

static void clusters()
{
    launch_pairs<<<1, 1>>>();
    OK(cudaDeviceSynchronize());
    SAME(total, 6);
}

__global__ void store(int *place)
{
    *place = 1;
}

__global__ void store_later(int *place)
{
    store<<<1, 1>>>(place);
    mark<<<1, 1>>>('x');
    mark<<<1, 1, 0, cudaStreamTailLaunch>>>('y');
}

static void fault()
{
    store_later<<<1, 1>>>(nullptr);
    FAILS(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
    CHECK(steps == 0);
}

__global__ void relaunch_graph(cudaGraphExec_t graph)
{
    cudaGraphLaunch(graph, cudaStreamGraphTailLaunch);
}

__global__ void launch_unsupported()
{
    relaunch_graph<<<1, 1>>>(nullptr);
}

static void unsupported()
{
    launch_unsupported<<<1, 1>>>();
    FAILS(cudaDeviceSynchronize(), cudaErrorNotSupported);
}

int main(int, char **argv)
{
    SCENE(order);
    SCENE(streams);
    SCENE(tree);
    SCENE(chain);
    SCENE(beside);
    SCENE(transfers);
    SCENE(facts);
    SCENE(errors);
    SCENE(clusters);
    SCENE(fault);
    SCENE(unsupported);
}
