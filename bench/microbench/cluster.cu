// Clusters: their barrier, each other's shared memory, and how many fit. Usage: cluster [ITERATIONS]
#include "mbarrier.h"

__device__ void cluster_sync() {
    asm volatile("barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;" ::: "memory");
}

__device__ unsigned in_next_cta(const void *shared) {
    unsigned at = __cvta_generic_to_shared(shared);
    asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(at) : "r"((blockIdx.x + 1) % gridDim.x));
    return at;
}

enum Test { BARRIER, RELAXED_BARRIER, CHASE, LOADS, STORES, TURNS, COPIES };
constexpr int COPY_BYTES = 16384;

template <Test TEST> __global__ void between_ctas(long long *cycles, int iterations) {
    __shared__ uint4 cells[2 * COPY_BYTES / sizeof(uint4)];
    __shared__ uint64_t word;
    Mbarrier own(&word);
    const unsigned cell = in_next_cta(&cells[threadIdx.x]), other = in_next_cta(&word);
    unsigned a = 0, b = 0, c = 0, d = 0, sum = 0;

    cells[threadIdx.x] = {};
    if (threadIdx.x == 0) own.init();
    if (TEST == TURNS && blockIdx.x == 0) own.arrive();
    cluster_sync();
    timed(cycles, iterations, [&] {
        if (TEST == BARRIER) cluster_sync();
        if (TEST == RELAXED_BARRIER)
            asm volatile("barrier.cluster.arrive.relaxed.aligned; barrier.cluster.wait.aligned;");
        if (TEST == CHASE) asm volatile("ld.shared::cluster.u32 %0, [%1];" : "=r"(a) : "r"(cell + a));
        if (TEST == LOADS) {
            asm volatile("ld.volatile.shared::cluster.v4.u32 {%0, %1, %2, %3}, [%4];"
                         : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                         : "r"(cell));
            sum += a + b + c + d;
        }
        if (TEST == STORES)
            asm volatile("st.volatile.shared::cluster.v4.u32 [%0], {%1, %1, %1, %1};" ::"r"(cell), "r"(a));
        if (TEST == TURNS) {
            own.wait();
            asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(other) : "memory");
        }
        if (TEST == COPIES) {
            own.expect(COPY_BYTES);
            cluster_sync();
            asm volatile("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes "
                         "[%0], [%1], %2, [%3];" ::"r"(cell + COPY_BYTES),
                         "r"(unsigned(__cvta_generic_to_shared(cells))), "n"(COPY_BYTES), "r"(other));
            own.wait();
        }
    });
    cluster_sync();
    if (a + sum) *cycles = 0;
}

cudaLaunchConfig_t one_cluster(int ctas, int threads, cudaLaunchAttribute *attribute) {
    attribute->id = cudaLaunchAttributeClusterDimension;
    attribute->val.clusterDim = {unsigned(ctas), 1, 1};
    return {dim3(ctas), dim3(threads), 0, 0, attribute, 1};
}

long long *d_cycles;
int iterations;

template <Test TEST> double round_cycles(int ctas, int threads) {
    cudaLaunchAttribute attribute;
    const cudaLaunchConfig_t config = one_cluster(ctas, threads, &attribute);

    CUDA_CHECK(cudaLaunchKernelEx(&config, between_ctas<TEST>, d_cycles, iterations));
    return slowest(d_cycles, ctas) / iterations;
}

int resident_clusters(int ctas) {
    cudaLaunchAttribute attribute;
    cudaLaunchConfig_t config = one_cluster(ctas, 32, &attribute);
    int count;

    config.dynamicSmemBytes = 150000;
    CUDA_CHECK(cudaFuncSetAttribute(between_ctas<BARRIER>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    config.dynamicSmemBytes));
    CUDA_CHECK(cudaOccupancyMaxActiveClusters(&count, between_ctas<BARRIER>, &config));
    return count;
}

int main(int argc, char **argv) {
    iterations = int_arg(argc, argv, 1, 64);
    d_cycles = device_zeros<long long>(8);
    for (int ctas : {2, 4, 8}) {
        const std::string size = "." + str(ctas) + "ctas";

        print("cluster.barrier" + size, round_cycles<BARRIER>(ctas, 128), "cycles");
        print("cluster.barrier.relaxed" + size, round_cycles<RELAXED_BARRIER>(ctas, 128), "cycles");
        print("cluster.latency" + size, round_cycles<CHASE>(ctas, 32), "cycles");
        print("cluster.load" + size, 16384 / round_cycles<LOADS>(ctas, 1024), "bytes/cycle/SM");
        print("cluster.store" + size, 16384 / round_cycles<STORES>(ctas, 1024), "bytes/cycle/SM");
        print("cluster.turn" + size, round_cycles<TURNS>(ctas, 1) / ctas, "cycles");
        print("cluster.copy" + size, round_cycles<COPIES>(ctas, 1), "cycles");
    }
    for (int ctas = 2; ctas <= 8; ctas++)
        print("cluster.resident." + str(ctas) + "ctas", resident_clusters(ctas), "clusters");
}
