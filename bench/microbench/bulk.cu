// The copy engine and mbarriers. Usage: bulk [ITERATIONS]
#include <cuda.h>

#include "mbarrier.h"

constexpr int ROW_BYTES = 128, PITCH = 4096, STAGES = 4, SHARED_BYTES = 128 << 10;

enum Kind { RUN, BOX };
struct Copies {
    CUtensorMap map;
    char *data;
    int bytes, count; // of each copy, and those of one stage
    int span;         // the bytes that a CTA goes round in
    int apart;        // those between the CTAs
};

extern __shared__ __align__(1024) char tiles[];

// Boxes are one line wide, and fill a panel of columns before the next.
template <Kind KIND, bool STORES>
__device__ void copy(const Copies &c, unsigned offset, unsigned tile, unsigned barrier) {
    unsigned number = offset >> (__ffs(c.bytes) - 1), across = PITCH / ROW_BYTES;
    unsigned x = number % across * ROW_BYTES, y = number / across * (c.bytes / ROW_BYTES);

    if (KIND == RUN && STORES)
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(c.data + offset),
                     "r"(tile), "r"(c.bytes));
    else if (KIND == RUN)
        asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], "
                     "%2, [%3];" ::"r"(tile), "l"(c.data + offset), "r"(c.bytes), "r"(barrier));
    else if (STORES)
        asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::
                         "l"(&c.map), "r"(x), "r"(y), "r"(tile));
    else
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
                     "[%0], [%1, {%2, %3}], [%4];" ::"r"(tile), "l"(&c.map), "r"(x), "r"(y), "r"(barrier));
}

enum Use { LOAD, STORE_READ, STORE_WRITTEN };

template <Kind KIND, Use USE, int DEPTH>
__global__ void copies(const __grid_constant__ Copies c, long long *cycles, int iterations) {
    __shared__ uint64_t words[STAGES];
    const unsigned first = __cvta_generic_to_shared(tiles), stage_bytes = c.bytes * c.count;
    unsigned offset = 0;
    long long start = clock64();

    for (int stage = 0; stage < DEPTH; stage++) Mbarrier(&words[stage]).init();
#pragma unroll 1
    for (int i = 0; i < iterations + DEPTH; i++) {
        Mbarrier barrier(&words[i % DEPTH]);

        barrier.parity = ~(i / DEPTH) & 1;
        if (USE == LOAD) barrier.wait();
        if (USE == STORE_READ) asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(DEPTH - 1));
        if (USE == STORE_WRITTEN) asm volatile("cp.async.bulk.wait_group %0;" ::"n"(DEPTH - 1));
        if (i == DEPTH) start = clock64();
        if (USE == LOAD && i < iterations) barrier.expect(stage_bytes);
#pragma unroll 1
        for (int k = 0; k < c.count && i < iterations; k++, offset = (offset + c.bytes) & (c.span - 1))
            copy<KIND, USE != LOAD>(c, blockIdx.x * c.apart + offset,
                                    first + i % DEPTH * stage_bytes + k * c.bytes, barrier.at);
        if (USE != LOAD) asm volatile("cp.async.bulk.commit_group;");
    }
    cycles[blockIdx.x] = clock64() - start;
}

constexpr size_t DATA_BYTES = size_t{160} << 20;
char *d_data;
long long *d_cycles;
int iterations;

CUtensorMap map_for(int bytes) {
    static decltype(cuTensorMapEncodeTiled) *encode;
    const cuuint64_t extents[] = {PITCH, DATA_BYTES / PITCH}, strides[] = {PITCH};
    const cuuint32_t box[] = {ROW_BYTES, cuuint32_t(std::max(bytes / ROW_BYTES, 1))}, steps[] = {1, 1};
    CUtensorMap map;

    CUDA_CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void **)&encode, 12000,
                                                cudaEnableDefault));
    if (encode(&map, CU_TENSOR_MAP_DATA_TYPE_UINT8, 2, d_data, extents, strides, box, steps,
               CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
               CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE))
        exit(1);
    return map;
}

// The cycles of a stage. The first launch brings the data to L2, if they fit.
template <Kind KIND, Use USE, int DEPTH>
double stage_cycles(int bytes, int count, int ctas = 1, int span = 128 << 10, int apart = 0) {
    const Copies c = {map_for(bytes), d_data, bytes, count, span, apart};

    CUDA_CHECK(cudaFuncSetAttribute(copies<KIND, USE, DEPTH>,
                                    cudaFuncAttributeMaxDynamicSharedMemorySize, SHARED_BYTES));
    for (int pass = 0; pass < 2; pass++)
        copies<KIND, USE, DEPTH><<<ctas, 1, SHARED_BYTES>>>(c, d_cycles, iterations);
    return slowest(d_cycles, ctas) / (iterations - 1);
}

template <Kind KIND> void time_copies(const std::string &kind) {
    const int sms = sm_count(), big = 16384;

    for (int bytes : {128, 1024, 4096, 16384}) {
        const std::string size = kind + "." + str(bytes) + "B";
        const int count = std::min(16, 32768 / bytes);

        print("bulk.latency.load." + size, stage_cycles<KIND, LOAD, 1>(bytes, 1), "cycles");
        print("bulk.latency.store_read." + size, stage_cycles<KIND, STORE_READ, 1>(bytes, 1), "cycles");
        print("bulk.latency.store." + size, stage_cycles<KIND, STORE_WRITTEN, 1>(bytes, 1), "cycles");
        print("bulk.interval.load." + size, stage_cycles<KIND, LOAD, STAGES>(bytes, count) / count, "cycles");
        print("bulk.interval.store." + size, stage_cycles<KIND, STORE_READ, STAGES>(bytes, count) / count, "cycles");
    }
    print("bulk.all_sms.load.own." + kind,
          big / stage_cycles<KIND, LOAD, STAGES>(big, 1, sms, 128 << 10, 128 << 10), "bytes/cycle/SM");
    print("bulk.all_sms.load.common." + kind,
          big / stage_cycles<KIND, LOAD, STAGES>(big, 1, sms, 1 << 20), "bytes/cycle/SM");
    print("bulk.all_sms.load.dram." + kind,
          big / stage_cycles<KIND, LOAD, STAGES>(big, 1, sms, 1 << 20, 1 << 20), "bytes/cycle/SM");
    print("bulk.all_sms.store.own." + kind,
          big / stage_cycles<KIND, STORE_READ, STAGES>(big, 1, sms, 128 << 10, 128 << 10), "bytes/cycle/SM");
}

// Each warp passes the turn to the next; one alone waits for its own arrival.
__global__ void take_turns(long long *cycles, int iterations) {
    __shared__ uint64_t words[2];
    const int warp = threadIdx.x / 32, warps = blockDim.x / 32;
    Mbarrier own(&words[warp]), next(&words[(warp + 1) % warps]);

    if (threadIdx.x % 32 == 0) own.init();
    __syncthreads();
    if (threadIdx.x == 0) own.arrive();
    timed(cycles, iterations, [&] {
        own.wait();
        __syncwarp();
        if (threadIdx.x % 32 == 0) next.arrive();
    });
}

__global__ void wait_in_vain(long long *cycles) {
    __shared__ uint64_t word;
    Mbarrier barrier(&word);
    bool passed = false;

    barrier.init();
    timed(cycles, 4, [&] { passed |= barrier.try_wait(); });
    if (passed) *cycles = 0;
}

int main(int argc, char **argv) {
    iterations = int_arg(argc, argv, 1, 64);
    d_data = device_zeros<char>(DATA_BYTES);
    d_cycles = device_zeros<long long>(sm_count());
    for (int warps : {1, 2}) {
        take_turns<<<1, 32 * warps>>>(d_cycles, iterations);
        print("mbarrier.turn." + str(warps) + "warps", slowest(d_cycles) / iterations / warps, "cycles");
    }
    wait_in_vain<<<1, 1>>>(d_cycles);
    print("mbarrier.patience", slowest(d_cycles) / 4, "cycles");
    time_copies<RUN>("run");
    time_copies<BOX>("box");
}
