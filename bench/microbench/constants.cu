// Warps that stream through more constants than their cache holds, and loads whose guards pass no
// lane. Usage: constants
#include "bench.h"

constexpr int MOST_LINES = 512, STEPS = 1536;

__constant__ float4 quarters[4 * MOST_LINES];

// With an index that is the same for the whole warp, the loads go to the uniform datapath.
template <bool UNIFORM>
__global__ void stream(float *sink, long long *cycles, int count, int rounds, float zero) {
    const int own = UNIFORM ? 0 : threadIdx.x * zero;
    float x = threadIdx.x * zero, sum = 0;
    long long start = clock64();

    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < count; i++) {
            float a = x - quarters[i + own].x, b = x - quarters[i + own].y;
            sum += quarters[i + own].w * (a * a + b * b + quarters[i + own].z);
        }
    __syncthreads();
    if (!threadIdx.x) cycles[blockIdx.x] = clock64() - start;
    if (sum) *sink = sum;
}

// Sixteen loads a round, of which those pass their guards whose bits are set in `wanted`.
__global__ void guarded(float *sink, long long *cycles, unsigned wanted, float zero) {
    const int own = threadIdx.x * zero;
    float sum = 0;
    long long start = clock64();

    wanted += own;
#pragma unroll 1
    for (int round = 0; round < STEPS / 16; round++, wanted += own)
#pragma unroll
        for (int i = 0; i < 16; i++)
            if (wanted >> i & 1) sum += quarters[i + own].x;
    __syncthreads();
    if (!threadIdx.x) *cycles = clock64() - start;
    if (sum) *sink = sum;
}

int main() {
    const int sms = sm_count();
    float *d_sink = device_zeros<float>(1);
    long long *d_cycles = device_zeros<long long>(8 * sms);
    const int shapes[][2] = {{1, 1},   {1, 4},   {1, 8},    {1, 16},     {1, 32},
                             {sms, 1}, {sms, 8}, {sms, 32}, {8 * sms, 8}};

    for (bool uniform : {true, false})
        for (int kib : {1, 2, 3, 8, 32})
            for (const auto &[ctas, warps] : shapes) {
                auto kernel = uniform ? stream<true> : stream<false>;
                kernel<<<ctas, 32 * warps>>>(d_sink, d_cycles, 64 * kib, STEPS / 16 / kib, 0);
                print(std::string("constant.") + (uniform ? "uniform." : "indexed.") + str(kib) +
                          "KB." + str(ctas) + "x" + str(warps),
                      slowest(d_cycles, ctas) / STEPS, "cycles/line");
            }
    for (int passing : {0, 8, 16}) {
        guarded<<<1, 1024>>>(d_sink, d_cycles, (1 << passing) - 1, 0);
        print("constant.guarded." + str(passing) + "of16", slowest(d_cycles) / STEPS / 32, "cycles");
    }
}
