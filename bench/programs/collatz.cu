// Each thread follows a Collatz sequence down to 1, and notes its length and its peak.
#include "../../tests/workloads/common.h"

__host__ __device__ int follow(uint64_t value, uint64_t *peak)
{
    int steps = 0;
    uint64_t highest = value;
    while (value != 1 && steps < 1000) {
        value = value & 1 ? 3 * value + 1 : value / 2;
        if (value > highest)
            highest = value;
        steps++;
    }
    *peak = highest;
    return steps;
}

__global__ void follow_all(const int *starts, int *lengths, uint64_t *peaks, int n)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t < n)
        lengths[t] = follow(starts[t], &peaks[t]);
}

int main(int argc, char **argv)
{
    const int n = wants_large(argc, argv) ? 70000 : 5000;
    Rng rng;
    std::vector<int> starts(n), lengths(n);
    std::vector<uint64_t> peaks(n);
    for (int &start : starts)
        start = 1 + rng.below(1000000);
    int *d_lengths = device_alloc<int>(n);
    uint64_t *d_peaks = device_alloc<uint64_t>(n);

    follow_all<<<ceil_div(n, 256), 256>>>(to_device(starts), d_lengths, d_peaks, n);

    for (int t = 0; t < n; t++)
        lengths[t] = follow(starts[t], &peaks[t]);
    return verdict(matches(to_host(d_lengths, n), lengths) && matches(to_host(d_peaks, n), peaks));
}
