// What L1 keeps of stores, whether loads pass each other, and the rates of scattered and shared
// accesses. Usage: paths [iterations]
#include <numeric>

#include "bench.h"

constexpr int UNROLL = 8, THREADS = 1024;
constexpr unsigned KB = 256, MB = 1024 * KB; // in words

enum Access { CACHED, UNCACHED, STORE, ADD };

__device__ unsigned load(const unsigned *p) {
    unsigned value;
    asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(value) : "l"(p) : "memory");
    return value;
}

// Memory holds zeros throughout, so a loaded value can be added to the next address.
__global__ void read_after_store(unsigned *words, long long *cycles, int iterations, int lanes,
                                 bool read_first, int pause, unsigned zero) {
    __shared__ volatile unsigned sink;
    long long sum = 0;
    for (int i = 0; i < iterations; i++) {
        unsigned *p = words + 32 * i + threadIdx.x;
        sink = zero = read_first ? load(p) : __ldcg(p + 4 * MB);
        if (threadIdx.x < lanes) *p = zero;
        for (long long start = clock64(); clock64() - start < pause;) {
        }
        long long start = clock64();
        sink = load(p + zero);
        sum += clock64() - start;
    }
    *cycles = sum;
}

// The first warp goes round `mask` + 1 words, with its lanes `spread` apart; the others read DRAM.
__global__ void chase_beside(const unsigned *words, long long *cycles, int iterations,
                             unsigned mask, unsigned spread, unsigned seed) {
    bool is_timed = threadIdx.x < 32;
    unsigned lane = threadIdx.x % 32 * spread, at = 0;
    if (is_timed && mask < 16 * MB)
        for (unsigned i = threadIdx.x * 8; i <= mask; i += 256) at += load(words + i);
    __syncthreads();
    long long start = clock64();
    for (int i = 0; i < iterations; i++)
        at = is_timed
                 ? load(words + at + (mixed(seed + 32 * i + lane) & mask))
                 : load(words + at + (mixed(seed + i + threadIdx.x / 32 * 99991) & (128 * MB - 1)));
    if (threadIdx.x == 0) *cycles = clock64() - start + at;
}

// Groups of `together` lanes go to one random place each. Only `count` blocks work: every `step`th
// from `first` on. With `in_step` they all go to the same places.
template <Access ACCESS>
__global__ void __launch_bounds__(THREADS)
    scatter(unsigned *words, long long *cycles, int iterations, unsigned mask, unsigned together,
            unsigned first, unsigned step, unsigned count, bool in_step, unsigned seed) {
    unsigned rank = blockIdx.x - first, sum = 0;
    if (rank % step || rank / step >= count) {
        if (threadIdx.x == 0) cycles[blockIdx.x] = 0;
        return;
    }
    unsigned i = seed + ((in_step ? 0 : blockIdx.x) << 22) + threadIdx.x / together;
    words += threadIdx.x % together;
    mask &= -together;
    long long start = clock64();
#pragma unroll 1
    for (int iteration = 0; iteration < iterations; iteration++) {
        unsigned v[UNROLL] = {};
#pragma unroll
        for (int u = 0; u < UNROLL; u++, i += THREADS) {
            unsigned *p = words + (mixed(i) & mask);
            if (ACCESS == CACHED) v[u] = __ldca(p);
            if (ACCESS == UNCACHED) v[u] = __ldcg(p);
            if (ACCESS == STORE) *(unsigned *)p = sum;
            if (ACCESS == ADD) atomicAdd(p, iterations >> 30);
        }
        for (int u = 0; u < UNROLL; u++) sum += v[u];
    }
    if (sum) *words = sum;
    if (ACCESS >= STORE) __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) cycles[blockIdx.x] = clock64() - start;
}

// Each warp has one load in flight, of the next piece of memory; `lanes` of it take part. Unless
// `target` is null, the value is stored at the same place there, or with `in_place` always at one.
template <typename T>
__global__ void __launch_bounds__(THREADS)
    one_by_one(const T *source, T *target, long long *cycles, int iterations, unsigned lanes,
               unsigned step, bool in_place) {
    unsigned own = blockIdx.x * blockDim.x + threadIdx.x, i = own;
    if (threadIdx.x % 32 >= lanes) return;
    long long start = clock64();
#pragma unroll 1
    for (int iteration = 0; iteration < iterations; iteration++) {
        T value = source[i];
        if (target) target[in_place ? own : i] = value;
        i += step + *(unsigned *)&value;
    }
    if (threadIdx.x == 0) cycles[blockIdx.x] = clock64() - start + (i == 1);
}

__global__ void __launch_bounds__(THREADS)
    local_stores(unsigned *out, long long *cycles, int iterations, int step) {
    unsigned array[16], at = 0;
    timed(cycles, iterations, [&] {
        for (int u = 0; u < UNROLL; u++, at += step) array[at % 16] = at;
    });
    out[threadIdx.x] = array[step] & 0x40000000;
}

int main(int argc, char **argv) {
    const int n = int_arg(argc, argv, 1, 32), sms = sm_count();
    unsigned *d_words = device_zeros<unsigned>(128 * MB), seed = 0;
    long long *d_cycles = device_zeros<long long>(2 * sms);

    for (int lanes : {32, 1})
        for (bool read_first : {false, true})
            for (int pause : {0, 2000}) {
                read_after_store<<<1, lanes>>>(d_words, d_cycles, n, lanes, read_first, pause, 0);
                print("l1.read_after_store." + str(lanes) + "lanes" +
                          (read_first ? ".held" : ".new") + (pause ? ".later" : ".at_once"),
                      slowest(d_cycles) / n, "cycles");
            }
    local_stores<<<1, THREADS>>>(d_words, d_cycles, n, 1);
    print("l1.local_store", slowest(d_cycles) / n / UNROLL / 32, "cycles/warp_inst");

    struct Level {
        std::string name;
        unsigned words;
    };
    const Level l1 = {"l1", 16 * KB}, l2 = {"l2", 4 * MB}, dram = {"dram", 128 * MB};
    for (const Level &level : {l1, l2, dram}) {
        auto chase = [&](const char *name, int warps, unsigned spread) {
            chase_beside<<<1, 32 * warps>>>(d_words, d_cycles, 8 * n, level.words - 1, spread,
                                            seed += 12345);
            print(level.name + ".chase." + name, slowest(d_cycles) / n / 8, "cycles");
        };
        chase("alone", 1, 0);
        chase("32lines", 1, 1);
        chase("beside_1warp", 2, 0);
        chase("beside_15warps", 16, 0);
    }

    // Reading the second half of the words leaves none of the first in L2, and nothing dirty.
    auto walk = [&](const std::string &name, auto *words, bool from_dram, int blocks, int warps,
                    unsigned lanes, unsigned step, bool stores, bool in_place) {
        auto *target = stores ? words + 48 * MB * 4 / sizeof *words : nullptr;
        if (from_dram)
            one_by_one<uint4><<<128, THREADS>>>((uint4 *)d_words + 16 * MB, nullptr, d_cycles, 32,
                                                32, 128 * THREADS, false);
        for (int pass = from_dram; pass < 2; pass++)
            one_by_one<<<blocks, 32 * warps>>>(words, target, d_cycles, 2 * n, lanes, step,
                                               in_place);
        std::vector<long long> cycles = to_host(d_cycles, blocks);
        print(name, std::accumulate(cycles.begin(), cycles.end(), 0.0) / blocks / n / 2, "cycles");
    };
    for (const Level &level : {l2, dram}) {
        bool far = level.name == "dram";
        unsigned step = 32 * sms * (far ? 65 : 3);
        for (unsigned lanes : {1, 8, 16, 32})
            walk(level.name + ".piece." + str(4 * lanes) + "B", d_words, far, sms, 1, lanes, step,
                 false, false);
        walk(level.name + ".piece.512B", (uint4 *)d_words, far, sms, 1, 32, step / 3, false, false);
        walk(level.name + ".piece.128B.then_store", d_words, far, sms, 1, 32, step, true, true);
    }
    for (int warps : {1, 4, 8, 16, 32, 48, 64})
        for (bool copies : {false, true}) {
            int blocks = warps > 32 ? 2 * sms : sms, each = warps * sms / blocks;
            walk(std::string(copies ? "dram.copying." : "dram.reading.") + str(warps) + "warps",
                 d_words, true, blocks, each, 32, 32 * warps * sms, copies, false);
        }

    auto rate = [&](const std::string &name, auto kernel, unsigned words, unsigned together,
                    unsigned count, unsigned step = 1, bool in_step = false) {
        int rounds = count < sms ? 4 * n : n;
        for (int pass = 0; pass < 2; pass++)
            kernel<<<sms, THREADS>>>(d_words, d_cycles, rounds, words - 1, together,
                                     count < sms && step == 1 ? 16 : 0, step, count, in_step,
                                     words > 16 *MB ? seed += 1 << 30 | 77777 : 0);
        print(name, slowest(d_cycles, sms) / rounds / UNROLL / 32, "cycles/warp_inst");
    };
    rate("l1.gather.one_sm", scatter<CACHED>, l1.words, 1, 1);
    for (const Level &level : {l2, dram})
        for (unsigned together : {1, 8, 32})
            for (int count : {1, sms}) {
                std::string shape = str(together) + (count == 1 ? "lanes.one_sm" : "lanes.all_sms");
                rate(level.name + ".gather." + shape, scatter<CACHED>, level.words, together,
                     count);
                rate(level.name + ".scatter." + shape, scatter<STORE>, level.words, together,
                     count);
                rate(level.name + ".add." + shape, scatter<ADD>, level.words, together, count);
            }
    // Blocks with neighbouring numbers share a GPC.
    for (unsigned count : {2, 4, 8, 16})
        for (unsigned step : {1, 8}) {
            std::string which = str(count) + (step == 1 ? "sms.neighbours" : "sms.apart");
            rate("l2.gather.32lanes." + which, scatter<UNCACHED>, l2.words, 32, count, step);
            rate("l2.gather.1lanes." + which, scatter<UNCACHED>, l2.words, 1, count, step);
            rate("l2.scatter.32lanes." + which, scatter<STORE>, l2.words, 32, count, step);
            rate("l2.scatter.1lanes." + which, scatter<STORE>, l2.words, 1, count, step);
        }
    rate("l2.gather.32lanes.in_step", scatter<UNCACHED>, l2.words, 32, sms, 1, true);
    rate("l2.gather.1lanes.in_step", scatter<UNCACHED>, l2.words, 1, sms, 1, true);
    for (unsigned words : {1, 32}) {
        rate("l2.hot.read." + str(words) + "words", scatter<UNCACHED>, words, words, sms);
        rate("l2.hot.store." + str(words) + "words", scatter<STORE>, words, words, sms);
    }
    for (unsigned words : {8u, 32u, 64u, 128u, 256u, 1024u, 4096u})
        rate("l2.hot.add." + str(words) + "words", scatter<ADD>, words, 1, sms);
}
