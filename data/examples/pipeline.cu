// Scores queries against keys by their dot products, on the tensor cores, and keeps each query's
// best score in every group of 256 keys.
//
// One warp of a CTA is the producer: it has the copy engine fetch tiles into a ring of stages in
// shared memory. Two warpgroups are the consumers, and multiply the tiles that have arrived.

#ifndef __NVCC__
#error "compiling for sm_90a needs nvcc"
#endif

constexpr int QUERIES = 128, KEYS = 256, DEPTH = 64; // of a stage, in half precision
constexpr int ROW_BYTES = 2 * DEPTH, STAGE_BYTES = (QUERIES + KEYS) * ROW_BYTES;
constexpr int CONSUMER_WARPS = 8, MOST_STAGES = 4;

struct alignas(64) tensor_map { char bytes[128]; };

__device__ unsigned address_of(const void *shared)
{
    return __cvta_generic_to_shared(shared);
}

// An mbarrier ends a phase when all its arrivals have come, and all the bytes that it expects.
struct mbarrier {
    unsigned long long state;

    __device__ void init(int arrivals)
    {
        asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address_of(this)), "r"(arrivals));
    }
    __device__ void arrive()
    {
        asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(address_of(this)) : "memory");
    }
    __device__ void arrive_expecting(int bytes)
    {
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
                     ::"r"(address_of(this)), "r"(bytes) : "memory");
    }
};

// A macro, so that the time of a wait counts at the line that uses it.
#define AWAIT_PHASE(barrier, phase) \
    asm volatile("{\n.reg .pred ended;\nagain:\n" \
                 "mbarrier.try_wait.parity.shared.b64 ended, [%0], %1;\n" \
                 "@!ended bra again;\n}" ::"r"(address_of(&(barrier))), "r"((phase) & 1) : "memory")

__device__ void copy_tile(unsigned to, const tensor_map &from, int column, int row, mbarrier &full)
{
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];"
                 ::"r"(to), "l"(&from), "r"(column), "r"(row), "r"(address_of(&full)) : "memory");
}

// Tells wgmma of rows of 128 bytes, swizzled as the tensor maps have them, in groups of 8.
__device__ unsigned long long describe(unsigned address)
{
    return address / 16 | 1ull << 16 | 8ull * ROW_BYTES / 16 << 32 | 1ull << 62;
}

#define FOUR(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)

// Starts to add the products of 64 queries and 128 keys, 16 deep, to a warpgroup's sums.
__device__ void multiply(float (&sums)[64], unsigned queries, unsigned keys)
{
    asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"
                 "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,"
                 "%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,"
                 "%42,%43,%44,%45,%46,%47,%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,"
                 "%62,%63}, %64, %65, 1, 1, 1, 0, 0;"
                 : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)
                 : "l"(describe(queries)), "l"(describe(keys)));
}

// Four neighbouring lanes share two queries, 8 rows apart, and each holds pairs of their scores.
__device__ void store_best(const float (&sums)[2][64], float *best)
{
    int query = blockIdx.y * QUERIES + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4;
    float most[2] = { sums[0][0], sums[0][2] };

#pragma unroll
    for (int i = 0; i < 64; i++)
        most[i / 2 % 2] = fmaxf(most[i / 2 % 2], fmaxf(sums[0][i], sums[1][i]));
    for (int row = 0; row < 2; row++) {
        most[row] = fmaxf(most[row], __shfl_xor_sync(~0u, most[row], 1));
        most[row] = fmaxf(most[row], __shfl_xor_sync(~0u, most[row], 2));
        best[blockIdx.x * gridDim.y * QUERIES + query + 8 * row] = most[row];
    }
}

extern "C" __global__ void __launch_bounds__(32 * (CONSUMER_WARPS + 1))
best_scores(const __grid_constant__ tensor_map queries, const __grid_constant__ tensor_map keys,
            float *best, int depth, int stages)
{
    extern __shared__ __align__(1024) char ring[];
    __shared__ mbarrier full[MOST_STAGES], empty[MOST_STAGES];

    if (threadIdx.x < stages) {
        full[threadIdx.x].init(1);
        empty[threadIdx.x].init(CONSUMER_WARPS);
    }
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();

    if (threadIdx.x == 32 * CONSUMER_WARPS) {
#pragma unroll 1
        for (int k = 0, stage = 0, round = 0; k < depth; k += DEPTH) {
            unsigned tiles = address_of(ring) + stage * STAGE_BYTES;

            AWAIT_PHASE(empty[stage], round - 1); // passes at once in the first round
            full[stage].arrive_expecting(STAGE_BYTES);
            copy_tile(tiles, queries, k, blockIdx.y * QUERIES, full[stage]);
            copy_tile(tiles + QUERIES * ROW_BYTES, keys, k, blockIdx.x * KEYS, full[stage]);
            if (++stage == stages)
                stage = 0, round++;
        }
    } else if (threadIdx.x < 32 * CONSUMER_WARPS) {
        float sums[2][64] = {};

#pragma unroll 1
        for (int k = 0, stage = 0, round = 0; k < depth; k += DEPTH) {
            unsigned tiles = address_of(ring) + stage * STAGE_BYTES;

            AWAIT_PHASE(full[stage], round);
            asm volatile("wgmma.fence.sync.aligned;");
            for (int byte = 0; byte < ROW_BYTES; byte += 32)
                for (int half = 0; half < 2; half++)
                    multiply(sums[half], tiles + threadIdx.x / 128 * 64 * ROW_BYTES + byte,
                             tiles + (QUERIES + 128 * half) * ROW_BYTES + byte);
            asm volatile("wgmma.commit_group.sync.aligned;");
            asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
            if (threadIdx.x % 32 == 0)
                empty[stage].arrive();
            if (++stage == stages)
                stage = 0, round++;
        }
        store_best(sums, best);
    }
}
