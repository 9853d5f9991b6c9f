// Atomics of each type to random bins, in shared memory and in L2. Usage: contention [iterations]
#include "bench.h"

constexpr int UNROLL = 4, SHARED_BINS = 4096;

template <typename T>
__global__ void __launch_bounds__(1024)
    in_shared(T *out, unsigned mask, T amount, long long *cycles, int iterations) {
    __shared__ T bins[SHARED_BINS];
    unsigned i = threadIdx.x;
    for (int bin = threadIdx.x; bin < SHARED_BINS; bin += blockDim.x) bins[bin] = 0;
    timed(cycles, iterations, [&] {
#pragma unroll
        for (int u = 0; u < UNROLL; u++, i += 1024) atomicAdd(&bins[mixed(i) & mask], amount);
    });
    out[threadIdx.x] = bins[threadIdx.x];
}

// With RETURNS a warp has one atomic in flight.
template <typename T, bool RETURNS>
__global__ void __launch_bounds__(256)
    in_l2(T *bins, unsigned mask, T zero, long long *cycles, int iterations) {
    unsigned i = blockIdx.x << 22 | threadIdx.x;
    long long start = clock64();
#pragma unroll 1
    for (int left = UNROLL * iterations; left; left--, i += 256) {
        T old = atomicAdd(&bins[mixed(i) & mask], zero);
        if (RETURNS) i += (unsigned)old;
    }
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) cycles[blockIdx.x] = clock64() - start;
}

template <typename T> void measure(const std::string &type, int n) {
    const int sms = sm_count();
    T *d_bins = device_zeros<T>(1 << 20), *d_out = device_zeros<T>(1024);
    long long *d_cycles = device_zeros<long long>(sms);

    for (unsigned bins : {8, 32, 256, SHARED_BINS})
        for (int warps : {1, 8, 32}) {
            in_shared<T><<<1, 32 * warps>>>(d_out, bins - 1, 3, d_cycles, n);
            print("contention.shared." + type + "." + str(bins) + "bins." + str(warps) + "warps",
                  slowest(d_cycles) / n / UNROLL / warps, "cycles/warp_inst");
        }
    for (unsigned bins : {8, 32, 128, 512, 2048, 8192, 65536, 1 << 20})
        for (bool returns : {false, true}) {
            auto kernel = returns ? in_l2<T, true> : in_l2<T, false>;
            for (int pass = 0; pass < 2; pass++) kernel<<<sms, 256>>>(d_bins, bins - 1, 0, d_cycles, n);
            print("contention.l2." + type + "." + str(bins) + (returns ? "bins.atom" : "bins.red"),
                  slowest(d_cycles, sms) / n / UNROLL / 8, "cycles/warp_inst");
        }
}

int main(int argc, char **argv) {
    const int n = int_arg(argc, argv, 1, 8);

    measure<unsigned>("u32", n);
    measure<float>("f32", n);
    measure<unsigned long long>("u64", n);
    measure<double>("f64", n);
}
