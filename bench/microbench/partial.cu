// Whether L1 serves a load from sectors that were only partly stored. Usage: partial
#include "bench.h"

constexpr int LINES = 48;

// Each mask names the lanes of every eight that take part. Memory holds zeros throughout.
template <bool LOCAL>
__global__ void store_then_load(unsigned *global, long long *cycles, unsigned first,
                                unsigned second, unsigned readers, int lines, unsigned zero) {
    __shared__ volatile unsigned sink;
    unsigned local[LINES], lane = 1 << threadIdx.x % 8;
    unsigned *words = LOCAL ? local : global + threadIdx.x;
    const int stride = LOCAL ? 1 : 32;
    long long sum = 0;

#pragma unroll 1
    for (int pass = 0; pass < 2; pass++) {
#pragma unroll 1
        for (int i = 0; i < lines; i++)
            if ((pass ? second : first) & lane) words[i * stride] = zero;
        for (long long start = clock64(); clock64() - start < 2000;) __syncwarp();
    }
    if (!(readers & lane)) return;
#pragma unroll 1
    for (int i = 0; i < lines; i++) {
        long long start = clock64();
        sink = words[i * stride + zero];
        sum += clock64() - start;
    }
    *cycles = sum;
}

int main() {
    unsigned *d_words = device_zeros<unsigned>(32 * LINES);
    long long *d_cycles = device_zeros<long long>(1);
    const unsigned cases[][3] = {{0xff, 0, 0xff}, {1, 0, 1},          {1, 0, 3},       {3, 0, 1},
                                 {3, 0, 3},       {5, 0, 5},          {1, 4, 5},       {1, 4, 1},
                                 {1, 4, 4},       {1, 1, 1},          {1, 2, 3},       {15, 0, 15},
                                 {15, 0xf0, 0xff}, {0x55, 0xaa, 0xff}, {0x7f, 0, 0x7f}, {0xff, 1, 0xff}};

    for (bool local : {false, true})
        for (const auto &[first, second, readers] : cases) {
            auto kernel = local ? store_then_load<true> : store_then_load<false>;
            char name[64];
            kernel<<<1, 32>>>(d_words, d_cycles, first, second, readers, LINES, 0);
            snprintf(name, sizeof name, "partial.%s.%02x_%02x.%02x", local ? "local" : "global",
                     first, second, readers);
            print(name, slowest(d_cycles) / LINES, "cycles");
        }
}
