// C = A * B' in fp16 with fp32 sums, on Hopper's asynchronous units; A is m x k and B is n x k.
// One warp of a CTA fills a ring of tiles with tensor copies, two warpgroups multiply them with
// wgmma, and tensor copies store the result. In the paired variant two CTAs of a cluster need the
// same tile of B, so each fetches half of it for both.
//
//     nvcc -O2 -gencode arch=compute_90a,code=[sm_90a,compute_90a] specialized_gemm.cu -o gemm
//     ./gemm 2048 1000x520x264 2048-paired        # a launch for each N or MxNxK
#include <cuda.h>
#include <cuda_fp16.h>

#include "../workloads/common.h"

constexpr int TILE_M = 128, TILE_N = 256, TILE_K = 64, STAGES = 4;
constexpr int GROUP = 128, CONSUMERS = 2, THREADS = GROUP * (1 + CONSUMERS);
constexpr int GROUP_M = TILE_M / CONSUMERS, HALF_N = TILE_N / 2;
// A row of every box is 128 bytes, the span of the swizzle.
constexpr int BOX = 64, SWIZZLE_ALIGNMENT = 1024;

struct Stage {
    half a[TILE_M][TILE_K], b[TILE_N][TILE_K];
};

struct Shared {
    Stage stages[STAGES];
    half c[CONSUMERS][HALF_N / BOX][GROUP_M][BOX];
    uint64_t full[STAGES], empty[STAGES];
};

__device__ uint32_t offset_of(const void *shared) { return __cvta_generic_to_shared(shared); }

__device__ void init_barrier(uint64_t *barrier, int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(offset_of(barrier)), "r"(arrivals)
                 : "memory");
}

__device__ void expect_bytes(uint64_t *barrier, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(offset_of(barrier)),
                 "r"(bytes)
                 : "memory");
}

__device__ void arrive_at(uint64_t *barrier, int cta) {
    asm volatile("{ .reg .b32 there;\n"
                 "mapa.shared::cluster.u32 there, %0, %1;\n"
                 "mbarrier.arrive.shared::cluster.b64 _, [there]; }" ::"r"(offset_of(barrier)),
                 "r"(cta)
                 : "memory");
}

__device__ void arrive(uint64_t *barrier) {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(offset_of(barrier)) : "memory");
}

// It gives up in the end, so that a mistake cannot hang a card.
__device__ void wait(uint64_t *barrier, int parity) {
    asm volatile("{ .reg .pred done, patient; .reg .u32 tries;\n"
                 "mov.u32 tries, 0;\n"
                 "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
                 "@done bra over;\n"
                 "add.u32 tries, tries, 1;\n"
                 "setp.lt.u32 patient, tries, 100000;\n"
                 "@patient bra again;\n"
                 "trap;\n"
                 "over: }" ::"r"(offset_of(barrier)),
                 "r"(parity)
                 : "memory");
}

__device__ void sync_cluster() {
    asm volatile("barrier.cluster.arrive.release; barrier.cluster.wait.acquire;" ::: "memory");
}

__device__ void sync_group(int consumer) {
    asm volatile("bar.sync %0, %1;" ::"r"(1 + consumer), "n"(GROUP) : "memory");
}

__device__ void fetch(void *tile, const CUtensorMap *map, int x, int y, uint64_t *barrier) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];" ::"r"(offset_of(tile)),
                 "l"(map), "r"(x), "r"(y), "r"(offset_of(barrier))
                 : "memory");
}

__device__ void fetch_for_both(void *tile, const CUtensorMap *map, int x, int y,
                               uint64_t *barrier) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(offset_of(tile)),
                 "l"(map), "r"(x), "r"(y), "r"(offset_of(barrier)), "h"(uint16_t{3})
                 : "memory");
}

__device__ void store(const CUtensorMap *map, int x, int y, const void *tile) {
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                 ::"l"(map), "r"(x), "r"(y), "r"(offset_of(tile))
                 : "memory");
}

// Rows of 128 swizzled bytes, in groups of eight.
__device__ uint64_t describe(const half *corner) {
    return (offset_of(corner) & 0x3ffff) >> 4 | uint64_t{1} << 16 | uint64_t{8 * 128 >> 4} << 32 |
           uint64_t{1} << 62;
}

#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS SUMS_16(0), SUMS_16(16), SUMS_16(32), SUMS_16(48)

__device__ void multiply(float (&sums)[HALF_N / 2], const half *a, const half *b) {
    asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"
                 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
                 "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
                 "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
                 "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
                 "}, %64, %65, 1, 1, 1, 0, 0;"
                 : SUMS
                 : "l"(describe(a)), "l"(describe(b)));
}

template <int CTAS>
__device__ void produce(Shared &shared, const CUtensorMap *a, const CUtensorMap *b, int steps) {
    for (int step = 0; step < steps; step++) {
        int slot = step % STAGES, x = step * TILE_K, y = blockIdx.y * TILE_N;
        Stage &stage = shared.stages[slot];
        uint64_t *full = &shared.full[slot];

        if (step >= STAGES) wait(&shared.empty[slot], (step / STAGES - 1) % 2);
        expect_bytes(full, sizeof stage);
        fetch(stage.a, a, x, blockIdx.x * TILE_M, full);
        if (CTAS == 1) {
            fetch(stage.b, b, x, y, full);
        } else {
            int first = blockIdx.x % CTAS * (TILE_N / CTAS);
            fetch_for_both(stage.b[first], b, x, y + first, full);
        }
    }
}

// Writes one half of a warpgroup's rows, through shared memory.
__device__ void write_out(Shared &shared, const CUtensorMap *c, const float (&sums)[HALF_N / 2],
                          int consumer, int first_column) {
    int thread = threadIdx.x % GROUP, lane = thread % 32;

#pragma unroll
    for (int i = 0; i < HALF_N / 2; i += 2) {
        int row = thread / 32 * 16 + lane / 4 + i / 2 % 2 * 8, chunk = i / 4;
        half *line = shared.c[consumer][chunk / 8][row];

        *(half2 *)&line[(chunk % 8 ^ row % 8) * 8 + lane % 4 * 2] =
            __floats2half2_rn(sums[i], sums[i + 1]);
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    sync_group(consumer);
    if (thread == 0) {
        for (int box = 0; box < HALF_N / BOX; box++)
            store(c, first_column + box * BOX, blockIdx.x * TILE_M + consumer * GROUP_M,
                  shared.c[consumer][box]);
        asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
    }
    sync_group(consumer);
}

template <int CTAS>
__device__ void consume(Shared &shared, const CUtensorMap *c, int consumer, int steps) {
    float halves[2][HALF_N / 2] = {};
    int thread = threadIdx.x % GROUP;

#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        const Stage &stage = shared.stages[step % STAGES];

        wait(&shared.full[step % STAGES], step / STAGES % 2);
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
        for (int k = 0; k < TILE_K; k += 16) {
            multiply(halves[0], &stage.a[consumer * GROUP_M][k], &stage.b[0][k]);
            multiply(halves[1], &stage.a[consumer * GROUP_M][k], &stage.b[HALF_N][k]);
        }
        // This step's products go on while the last one's tiles are handed back.
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::
                         : "memory");
        if (step > 0 && thread < CTAS) {
            uint64_t *empty = &shared.empty[(step - 1) % STAGES];

            CTAS == 1 ? arrive(empty) : arrive_at(empty, thread);
        }
    }
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
#pragma unroll
    for (int side = 0; side < 2; side++) {
        float(&sums)[HALF_N / 2] = halves[side];

        asm volatile("" : SUMS); // keeps the compiler from reading them before the wait
        write_out(shared, c, sums, consumer, blockIdx.y * TILE_N + side * HALF_N);
    }
}

template <int CTAS>
__global__ void __launch_bounds__(THREADS, 1)
    specialized_gemm(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                     const __grid_constant__ CUtensorMap c, int steps) {
    extern __shared__ __align__(SWIZZLE_ALIGNMENT) char memory[];
    Shared &shared = *(Shared *)memory;
    // The shuffle tells the compiler that a warp's lanes agree.
    int group = __shfl_sync(~0u, threadIdx.x / GROUP, 0);

    if (threadIdx.x == 0) {
        for (int slot = 0; slot < STAGES; slot++) {
            init_barrier(&shared.full[slot], 1);
            init_barrier(&shared.empty[slot], CONSUMERS * CTAS);
        }
        asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
    }
    CTAS == 1 ? __syncthreads() : sync_cluster();
    if (group == 0) {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
        if (threadIdx.x == 0) produce<CTAS>(shared, &a, &b, steps);
    } else {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
        consume<CTAS>(shared, &c, group - 1, steps);
    }
    // A CTA must stay for as long as the other one may arrive at its barriers.
    if (CTAS > 1) sync_cluster();
}

// Its rows are padded to the 16 bytes that a tensor map asks for.
struct Matrix {
    int rows, columns, pitch = ceil_div(columns, 8) * 8;
    std::vector<half> host = std::vector<half>((size_t)rows * pitch);
    half *device = nullptr;

    float at(int row, int column) const { return host[(size_t)row * pitch + column]; }

    void fill(Rng &rng) {
        std::vector<half> choices(256);

        for (half &each : choices) each = rng.uniform(-1, 1);
        for (half &each : host) each = choices[rng.next() >> 24];
    }

    CUtensorMap upload(int box_rows) {
        const cuuint64_t size[] = {(cuuint64_t)columns, (cuuint64_t)rows};
        const cuuint64_t stride = pitch * sizeof(half);
        const cuuint32_t box[] = {BOX, (cuuint32_t)box_rows}, every[] = {1, 1};
        decltype(&cuTensorMapEncodeTiled) encode;
        CUtensorMap map;

        device = to_device(host);
        CUDA_CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void **)&encode,
                                                    12000, cudaEnableDefault));
        CUDA_CHECK((cudaError_t)encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, device, size,
                                       &stride, box, every, CU_TENSOR_MAP_INTERLEAVE_NONE,
                                       CU_TENSOR_MAP_SWIZZLE_128B,
                                       CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                                       CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
        return map;
    }
};

// The last element, and 4,000 others.
static bool matches_samples(const Matrix &a, const Matrix &b, const Matrix &c, Rng &rng) {
    std::vector<double> got, want;

    for (int row = c.rows - 1, column = c.columns - 1; got.size() <= 4000;
         row = rng.below(c.rows), column = rng.below(c.columns)) {
        got.push_back(c.at(row, column));
        want.push_back(0);
        for (int k = 0; k < a.columns; k++) want.back() += a.at(row, k) * b.at(column, k);
    }
    return matches(got, want, 4e-3);
}

static bool run(int m, int n, int k, int ctas) {
    auto kernel = ctas == 1 ? specialized_gemm<1> : specialized_gemm<2>;
    Matrix a{m, k}, b{n, k}, c{m, n};
    cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
    cudaLaunchConfig_t config = {dim3(ceil_div(m, TILE_M * ctas) * ctas, ceil_div(n, TILE_N)),
                                 THREADS, sizeof(Shared), 0, &cluster, ctas > 1};
    Rng rng;

    cluster.val.clusterDim = {(unsigned)ctas, 1, 1};
    a.fill(rng);
    b.fill(rng);
    CUtensorMap map_a = a.upload(TILE_M), map_b = b.upload(TILE_N / ctas);
    CUtensorMap map_c = c.upload(GROUP_M);
    CUDA_CHECK(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
    CUDA_CHECK(cudaLaunchKernelEx(&config, kernel, map_a, map_b, map_c, ceil_div(k, TILE_K)));
    c.host = to_host(c.device, c.host.size());
    for (Matrix *each : {&a, &b, &c}) cudaFree(each->device);
    return matches_samples(a, b, c, rng);
}

int main(int argc, char **argv) {
    bool ok = true;

    for (int i = 1; i < argc || i == 1; i++) {
        const char *size = i < argc ? argv[i] : "512";
        int m = 0, n = 0, k = 0, used = 0;

        if (sscanf(size, "%6d%nx%6dx%6d%n", &m, &used, &n, &k, &used) == 1) n = k = m;
        bool paired = !strcmp(size + used, "-paired");
        if (m < 1 || n < 1 || k < 1 || (size[used] && !paired)) {
            fprintf(stderr, "usage: %s [N|MxNxK][-paired]...\n", argv[0]);
            return 2;
        }
        ok &= run(m, n, k, paired ? 2 : 1);
    }
    return verdict(ok);
}
