// Rounded division, reciprocal and square root: whether those of one warp overlap, and what they
// cost for operands that take the slow path. Usage: division [iterations]
#include <cmath>

#include "bench.h"

constexpr int UNROLL = 4;

enum Kind { DIVIDE, RECIPROCAL, ROOT };

// The operands are chosen so that a result is fit to be the next operand.
template <Kind KIND, int CHAINS, typename T>
__global__ void __launch_bounds__(1024)
    chains(T *values, T first, T divisor, long long *cycles, int iterations) {
    T x[CHAINS], sum = 0;
    for (int c = 0; c < CHAINS; c++) x[c] = first + values[threadIdx.x + c];
    timed(cycles, iterations, [&] {
#pragma unroll
        for (int u = 0; u < UNROLL; u++)
            for (T &value : x)
                value = KIND == DIVIDE ? value / divisor : KIND == ROOT ? sqrt(value) : 1 / value;
    });
    for (T value : x) sum += value;
    values[2048 + threadIdx.x] = sum;
}

template <Kind KIND, typename T> void measure(const std::string &name, int n) {
    T *d_values = device_zeros<T>(4096);
    long long *d_cycles = device_zeros<long long>(1);
    const std::pair<std::string, T> operands[] = {{"one", 1}, {"zero", 0}, {"nan", NAN}};

    for (const auto &[operand, first] : operands) {
        const std::string prefix = "division." + name + "." + operand;
        chains<KIND, 1, T><<<1, 32>>>(d_values, first, 1, d_cycles, n);
        print(prefix + ".dependent", slowest(d_cycles) / n / UNROLL, "cycles");
        chains<KIND, 4, T><<<1, 32>>>(d_values, first, 1, d_cycles, n);
        print(prefix + ".independent", slowest(d_cycles) / n / UNROLL / 4, "cycles");
        chains<KIND, 4, T><<<1, 1024>>>(d_values, first, 1, d_cycles, n);
        print(prefix + ".rate", slowest(d_cycles) / n / UNROLL / 4 / 8, "cycles/warp_inst");
    }
}

int main(int argc, char **argv) {
    const int n = int_arg(argc, argv, 1, 32);

    measure<DIVIDE, float>("div.f32", n);
    measure<RECIPROCAL, float>("rcp.f32", n);
    measure<ROOT, float>("sqrt.f32", n);
    measure<DIVIDE, double>("div.f64", n);
    measure<RECIPROCAL, double>("rcp.f64", n);
    measure<ROOT, double>("sqrt.f64", n);
}
