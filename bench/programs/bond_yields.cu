// The yields of bonds are found from their prices by Newton's method, in doubles.
#include "../../tests/workloads/common.h"

struct Bond {
    double price, coupon;
    int years;
};

__host__ __device__ double yield_of(Bond bond)
{
    double rate = 0.03;
    for (int round = 0; round < 12; round++) {
        double factor = 1 / (1 + rate), discount = 1, value = 0, slope = 0;
        for (int year = 1; year <= bond.years; year++) {
            discount *= factor;
            double cash = bond.coupon + (year == bond.years ? 100 : 0);
            value += cash * discount;
            slope -= year * cash * discount * factor;
        }
        double step = (value - bond.price) / slope;
        rate -= step;
        if (fabs(step) < 1e-12)
            break;
    }
    return rate;
}

__global__ void solve(const Bond *bonds, double *yields, int n)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t < n)
        yields[t] = yield_of(bonds[t]);
}

int main(int argc, char **argv)
{
    const int n = wants_large(argc, argv) ? 145000 : 8000;
    Rng rng;
    std::vector<Bond> bonds(n);
    for (Bond &bond : bonds)
        bond = { rng.uniform(80, 110), rng.uniform(2, 7), 5 + rng.below(26) };
    double *d_yields = device_alloc<double>(n);

    solve<<<ceil_div(n, 256), 256>>>(to_device(bonds), d_yields, n);

    std::vector<double> want(n);
    for (int t = 0; t < n; t++)
        want[t] = yield_of(bonds[t]);
    return verdict(matches(to_host(d_yields, n), want, 1e-9));
}
