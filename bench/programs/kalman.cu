// A few sensors are smoothed by scalar Kalman filters: each step needs the one before it.
#include "../../tests/workloads/common.h"

__host__ __device__ void track(const float *readings, float *estimates, int sensors, int steps,
                               float noise)
{
    float estimate = 0, variance = 1;
    for (int i = 0; i < steps; i++) {
        variance += 0.01f;
        float gain = variance / (variance + noise);
        estimate += gain * (readings[i * sensors] - estimate);
        variance *= 1 - gain;
        estimates[i * sensors] = estimate;
    }
}

__global__ void track_all(const float *readings, const float *noises, float *estimates, int sensors,
                          int steps)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    track(readings + t, estimates + t, sensors, steps, noises[t]);
}

int main(int argc, char **argv)
{
    const bool large = wants_large(argc, argv);
    const int sensors = large ? 4096 : 512, steps = large ? 360 : 80;
    Rng rng;
    std::vector<float> readings = rng.floats(sensors * steps);
    std::vector<float> noises = rng.floats(sensors, 0.1f, 2);
    float *d_estimates = device_alloc<float>(readings.size());

    track_all<<<sensors / 64, 64>>>(to_device(readings), to_device(noises), d_estimates, sensors,
                                    steps);

    std::vector<float> want(readings.size());
    for (int t = 0; t < sensors; t++)
        track(&readings[t], &want[t], sensors, steps, noises[t]);
    return verdict(matches(to_host(d_estimates, want.size()), want, 1e-4));
}
