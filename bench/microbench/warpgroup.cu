// The rate, latency and queue of wgmma, and the moves of matrices. Needs sm_90a.
// Usage: warpgroup [ITERATIONS]
#include "bench.h"

// Lists of 4, 16 and 64 registers whose names begin with p.
#define R4(p) p "0," p "1," p "2," p "3"
#define R16(p) R4(p "0") "," R4(p "1") "," R4(p "2") "," R4(p "3")
#define R64(p) R16(p "0") "," R16(p "1") "," R16(p "2") "," R16(p "3")

template <int N> struct Product;
#define PRODUCT(N, SUMS, FIRST)                                                                    \
    template <> struct Product<N> {                                                                \
        static __device__ void declare() { asm volatile(".reg .f32 " SUMS ";"); }                  \
        template <bool SHARED, int KEEPS> static __device__ void issue(uint64_t at, unsigned a) {  \
            if (SHARED)                                                                            \
                asm volatile("wgmma.mma_async.sync.aligned.m64n" #N "k16.f32.f16.f16 {" SUMS       \
                             "}, %0, %0, %1, 1, 1, 0, 0;" ::"l"(at), "n"(KEEPS));                  \
            else                                                                                   \
                asm volatile("wgmma.mma_async.sync.aligned.m64n" #N "k16.f32.f16.f16 {" SUMS       \
                             "}, {%1, %1, %1, %1}, %0, %2, 1, 1, 0;" ::"l"(at), "r"(a), "n"(KEEPS)); \
        }                                                                                          \
        static __device__ float first() {                                                          \
            float sum;                                                                             \
            asm volatile("mov.f32 %0, " FIRST ";" : "=f"(sum));                                    \
            return sum;                                                                            \
        }                                                                                          \
    };
PRODUCT(8, R4("d"), "d0")
PRODUCT(32, R16("d"), "d00")
PRODUCT(64, R16("d") "," R16("e"), "d00")
PRODUCT(128, R64("d"), "d000")
PRODUCT(256, R64("d") "," R64("e"), "d000")

template <int LEFT> __device__ void commit_and_wait() {
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned %0;" ::"n"(LEFT));
}

constexpr int TILE_WORDS = 8192;

// Groups of COUNT products, of which LEFT stay pending. The second time is that of issuing a group.
template <int N, bool SHARED, int COUNT, int LEFT>
__global__ void __launch_bounds__(256) products(long long *cycles, int iterations, unsigned zero) {
    __shared__ __align__(1024) unsigned tile[TILE_WORDS];
    for (int i = threadIdx.x; i < TILE_WORDS; i += blockDim.x) tile[i] = zero;
    asm volatile("fence.proxy.async;");
    __syncthreads();
    // Rows of 128 bytes, swizzled.
    const uint64_t at = __cvta_generic_to_shared(tile) >> 4 | 1 << 16 | 64ull << 32 | 1ull << 62;

    Product<N>::declare();
    asm volatile("wgmma.fence.sync.aligned;");
    Product<N>::template issue<SHARED, 0>(at, zero);
    commit_and_wait<0>();
    unsigned issuing = 0, start = 0;
#pragma unroll 1
    for (int i = -2; i < iterations; i++) {
        unsigned before = LEFT ? 0 : clock();
        if (i == 0) start = clock(), issuing = 0;
        asm volatile("wgmma.fence.sync.aligned;");
#pragma unroll
        for (int k = 0; k < COUNT; k++) Product<N>::template issue<SHARED, 1>(at, zero);
        asm volatile("wgmma.commit_group.sync.aligned;");
        if (!LEFT) issuing += unsigned(clock()) - before;
        asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(LEFT));
    }
    commit_and_wait<0>();
    __syncthreads();
    if (threadIdx.x == 0 || Product<N>::first() != 0) {
        cycles[0] = unsigned(clock()) - start;
        cycles[1] = issuing;
    }
}

template <int N, bool SHARED> void time_shape(long long *d_cycles, int iterations) {
    const std::string shape = (SHARED ? "shared.n" : "registers.n") + str(N);

    for (int groups : {1, 2}) {
        products<N, SHARED, 4, 1><<<1, 128 * groups>>>(d_cycles, iterations, 0);
        print("wgmma.interval." + shape + "." + str(groups) + "groups",
              slowest(d_cycles) / iterations / 4 / groups, "cycles");
    }
    products<N, SHARED, 1, 0><<<1, 128>>>(d_cycles, iterations, 0);
    print("wgmma.latency." + shape, slowest(d_cycles) / iterations, "cycles");
}

template <int N, int COUNT> void time_queue(long long *d_cycles, int iterations) {
    products<N, true, COUNT, 0><<<1, 128>>>(d_cycles, iterations, 0);
    print("wgmma.issue.n" + str(N) + "." + str(COUNT) + "products",
          slowest(d_cycles + 1) / iterations, "cycles");
}

enum Move { LOAD_CHAINED, LOAD, STORE, STORE_AND_FENCE };

template <Move MOVE> __global__ void moves(long long *cycles, int iterations) {
    __shared__ __align__(128) uint4 rows[32];
    unsigned at = __cvta_generic_to_shared(&rows[threadIdx.x % 32]), a = 0, b = 0, c = 0, d = 0;

    rows[threadIdx.x % 32] = {};
    timed(cycles, iterations, [&] {
#pragma unroll
        for (int k = 0; k < 8; k++) {
            if (MOVE <= LOAD)
                asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                             : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                             : "r"(at + (MOVE == LOAD_CHAINED ? d : 0))
                             : "memory");
            else
                asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %1, %1, %1};" ::
                                 "r"(at), "r"(a)
                             : "memory");
            if (MOVE == LOAD) asm volatile("st.shared.b32 [%0], %1;" ::"r"(at & ~511), "r"(d));
            if (MOVE == STORE_AND_FENCE) asm volatile("fence.proxy.async.shared::cta;");
        }
    });
    if (a + b + c + d) *cycles = 0;
}

template <int... N> void time_shapes(long long *d_cycles, int iterations) {
    (time_shape<N, false>(d_cycles, iterations), ...);
    (time_shape<N, true>(d_cycles, iterations), ...);
}

template <int... COUNT> void time_queues(long long *d_cycles, int iterations) {
    (time_queue<64, COUNT>(d_cycles, iterations), ...);
    (time_queue<256, COUNT>(d_cycles, iterations), ...);
}

int main(int argc, char **argv) {
    const int iterations = int_arg(argc, argv, 1, 64);
    long long *d_cycles = device_zeros<long long>(2);

    time_shapes<8, 32, 64, 128, 256>(d_cycles, iterations);
    time_queues<1, 2, 4, 8, 16>(d_cycles, iterations);
    moves<LOAD_CHAINED><<<1, 32>>>(d_cycles, iterations);
    print("ldmatrix.latency", slowest(d_cycles) / iterations / 8, "cycles");
    moves<LOAD><<<1, 512>>>(d_cycles, iterations);
    print("ldmatrix.interval.with_a_store", slowest(d_cycles) / iterations / 8 / 16, "cycles");
    moves<STORE><<<1, 512>>>(d_cycles, iterations);
    print("stmatrix.interval", slowest(d_cycles) / iterations / 8 / 16, "cycles");
    moves<STORE_AND_FENCE><<<1, 32>>>(d_cycles, iterations);
    print("stmatrix.and_proxy_fence", slowest(d_cycles) / iterations / 8, "cycles");
}
