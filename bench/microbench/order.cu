// Whether a load or a lookup waits for slower ones that were issued before it. Usage: order
#include "bench.h"

constexpr int ROUNDS = 64, WORDS = 1 << 26;

enum Way { L1_HIT, L2_HIT, TEXTURE_HIT };

template <Way WAY>
__device__ unsigned quick(const unsigned *near, cudaTextureObject_t texture, unsigned at) {
    unsigned value;
    if (WAY == TEXTURE_HIT) return tex1Dfetch<unsigned>(texture, at);
    if (WAY == L1_HIT) asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(value) : "l"(near + at));
    if (WAY == L2_HIT) asm volatile("ld.global.cg.u32 %0, [%1];" : "=r"(value) : "l"(near + at));
    return value;
}

// Each of these goes to DRAM.
template <bool TEXTURE>
__device__ unsigned slow(const unsigned *far, cudaTextureObject_t texture, unsigned at) {
    unsigned value;
    if (TEXTURE) return tex1Dfetch<unsigned>(texture, at);
    asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(value) : "l"(far + at));
    return value;
}

// Warp 0 chases quick accesses. `slow_warp` makes slow ones: warp 0 before each of its own, or
// another all the time.
template <Way WAY, bool TEXTURE>
__global__ void overtake(unsigned *words, cudaTextureObject_t texture, unsigned first,
                         int slow_warp, long long *cycles) {
    __shared__ volatile unsigned sink;
    const int warp = threadIdx.x / 32;
    unsigned at = quick<WAY>(words, texture, 0), far = first;
    long long sum = 0;

    sink = at + slow<TEXTURE>(words, texture, far);
    __syncthreads();
#pragma unroll 1
    for (int i = 0; i < 2 * ROUNDS && warp && warp == slow_warp; i++)
        far += 1024 + slow<TEXTURE>(words, texture, far + 1024);
#pragma unroll 1
    for (int i = 0; i < ROUNDS && !warp; i++) {
        unsigned late = slow_warp ? 0 : slow<TEXTURE>(words, texture, far += 1024);
        long long start = clock64();
        sink = at = quick<WAY>(words, texture, at);
        sum += clock64() - start;
        sink = late;
    }
    sink = far;
    if (!threadIdx.x) *cycles = sum;
}

template <Way WAY, bool TEXTURE>
void measure(const std::string &name, unsigned *d_words, cudaTextureObject_t texture) {
    static long long *d_cycles = device_zeros<long long>(1);
    const std::pair<std::string, int> rivals[] = {
        {"alone", -1}, {"same_warp", 0}, {"same_subcore", 4}, {"other_subcore", 1}};
    unsigned first = (WAY * 2 + TEXTURE + 1) << 20;

    for (const auto &[rival, warp] : rivals) {
        overtake<WAY, TEXTURE><<<1, 160>>>(d_words, texture, first += 1 << 18, warp, d_cycles);
        print("order." + name + "." + rival, slowest(d_cycles) / ROUNDS, "cycles");
    }
}

int main() {
    unsigned *d_words = device_zeros<unsigned>(WORDS);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    cudaTextureDesc sampler = {};
    cudaTextureObject_t texture;

    resource.res.linear = {d_words, cudaCreateChannelDesc<unsigned>(), WORDS * sizeof(unsigned)};
    CUDA_CHECK(cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));
    measure<L1_HIT, false>("l1_hit.after_load", d_words, texture);
    measure<L2_HIT, false>("l2_hit.after_load", d_words, texture);
    measure<TEXTURE_HIT, false>("lookup.after_load", d_words, texture);
    measure<L1_HIT, true>("l1_hit.after_lookup", d_words, texture);
    measure<TEXTURE_HIT, true>("lookup.after_lookup", d_words, texture);
}
