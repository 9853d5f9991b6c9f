// The rows of a table are grouped by key: atomics keep each group's count, total and maximum.
#include "../../tests/workloads/common.h"

using Total = unsigned long long;

__global__ void aggregate(const int *keys, const int *prices, int n, int *counts, Total *totals,
                          int *highest)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        int key = keys[i], price = prices[i];
        if (price < 1000)
            continue;
        atomicAdd(&counts[key], 1);
        atomicAdd(&totals[key], (Total)price);
        atomicMax(&highest[key], price);
    }
}

int main(int argc, char **argv)
{
    const bool large = wants_large(argc, argv);
    const int n = large ? 900000 : 60000, groups = large ? 20000 : 3000;
    Rng rng;
    std::vector<int> keys(n), prices(n), counts(groups), highest(groups);
    std::vector<Total> totals(groups);
    for (int &key : keys)
        key = rng.below(1 + rng.below(groups));
    for (int &price : prices)
        price = rng.below(10000);
    int *d_counts = to_device(counts), *d_highest = to_device(highest);
    Total *d_totals = to_device(totals);

    aggregate<<<large ? 1024 : 128, 256>>>(to_device(keys), to_device(prices), n, d_counts,
                                           d_totals, d_highest);

    for (int i = 0; i < n; i++) {
        if (prices[i] < 1000)
            continue;
        counts[keys[i]]++;
        totals[keys[i]] += prices[i];
        if (prices[i] > highest[keys[i]])
            highest[keys[i]] = prices[i];
    }
    return verdict(matches(to_host(d_counts, groups), counts) &&
                   matches(to_host(d_totals, groups), totals) &&
                   matches(to_host(d_highest, groups), highest));
}
