// Runs of very uneven lengths are expanded: each thread decodes one packet of a stream.
#include "../../tests/workloads/common.h"

constexpr int RUNS = 12;

__host__ __device__ void decode(const int2 *runs, int *out)
{
    for (int r = 0; r < RUNS; r++) {
        int2 run = runs[r];
        for (int i = 0; i < run.x; i++)
            *out++ = run.y;
    }
}

__global__ void decode_all(const int2 *runs, const int *starts, int *out, int n)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t < n)
        decode(runs + t * RUNS, out + starts[t]);
}

int main(int argc, char **argv)
{
    const int n = wants_large(argc, argv) ? 50000 : 3000;
    Rng rng;
    std::vector<int2> runs(n * RUNS);
    std::vector<int> starts(n);
    int total = 0;
    for (int i = 0; i < n * RUNS; i++) {
        if (i % RUNS == 0)
            starts[i / RUNS] = total;
        runs[i].x = 1 + rng.below(rng.below(8) ? 5 : 60);
        runs[i].y = rng.below(256);
        total += runs[i].x;
    }
    int *d_out = device_alloc<int>(total);

    decode_all<<<ceil_div(n, 128), 128>>>(to_device(runs), to_device(starts), d_out, n);

    std::vector<int> want(total);
    for (int t = 0; t < n; t++)
        decode(&runs[t * RUNS], &want[starts[t]]);
    return verdict(matches(to_host(d_out, total), want));
}
