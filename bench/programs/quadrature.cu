// Damped waves are integrated by Simpson's rule in doubles, a warp to each integral.
#include "../../tests/workloads/common.h"

__host__ __device__ double term(double frequency, int i, int intervals)
{
    double width = 4.0 / intervals, x = i * width;
    int weight = i == 0 || i == intervals ? 1 : 2 + 2 * (i & 1);
    return weight * width / 3 * exp(-x) * cos(frequency * x) / sqrt(1 + x);
}

__global__ void integrate(const double *frequencies, double *areas, int intervals)
{
    int which = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    double frequency = frequencies[which], sum = 0;
    for (int i = lane; i <= intervals; i += 32)
        sum += term(frequency, i, intervals);
    for (int reach = 16; reach; reach /= 2)
        sum += __shfl_down_sync(~0u, sum, reach);
    if (lane == 0)
        areas[which] = sum;
}

int main(int argc, char **argv)
{
    const bool large = wants_large(argc, argv);
    const int n = large ? 600 : 128, intervals = large ? 3000 : 500;
    Rng rng;
    std::vector<double> frequencies(n), want(n);
    for (double &frequency : frequencies)
        frequency = rng.uniform(0, 20);
    double *d_areas = device_alloc<double>(n);

    integrate<<<n / 4, 128>>>(to_device(frequencies), d_areas, intervals);

    for (int t = 0; t < n; t++)
        for (int i = 0; i <= intervals; i++)
            want[t] += term(frequencies[t], i, intervals);
    return verdict(matches(to_host(d_areas, n), want, 1e-10));
}
