// Keys are put into a Bloom filter with atomic ORs, and then other keys are tested against it.
#include "../../tests/workloads/common.h"

constexpr int HASHES = 5;

__host__ __device__ uint32_t bit_of(uint32_t key, int i, int words)
{
    uint32_t h = (key + i * 0x632be5abu) * 0x9e3779b1u;
    h = (h ^ h >> 15) * 0x85ebca6bu;
    return (h ^ h >> 13) & (words * 32 - 1);
}

__host__ __device__ int holds(const uint32_t *filter, int words, uint32_t key)
{
    for (int i = 0; i < HASHES; i++) {
        uint32_t bit = bit_of(key, i, words);
        if (!(filter[bit / 32] >> bit % 32 & 1))
            return 0;
    }
    return 1;
}

__global__ void insert(uint32_t *filter, int words, const uint32_t *keys)
{
    uint32_t key = keys[blockIdx.x * blockDim.x + threadIdx.x];
    for (int i = 0; i < HASHES; i++) {
        uint32_t bit = bit_of(key, i, words);
        atomicOr(&filter[bit / 32], 1u << bit % 32);
    }
}

__global__ void query(const uint32_t *filter, int words, const uint32_t *keys, int *found)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    found[t] = holds(filter, words, keys[t]);
}

int main(int argc, char **argv)
{
    const int n = wants_large(argc, argv) ? 1 << 19 : 1 << 15, words = n / 4;
    Rng rng;
    std::vector<uint32_t> keys(n + n / 2), filter(words);
    for (uint32_t &key : keys)
        key = rng.next();
    uint32_t *d_keys = to_device(keys), *d_filter = to_device(filter);
    int *d_found = device_alloc<int>(n);

    insert<<<n / 256, 256>>>(d_filter, words, d_keys);
    query<<<n / 256, 256>>>(d_filter, words, d_keys + n / 2, d_found);

    for (int i = 0; i < n * HASHES; i++) {
        uint32_t bit = bit_of(keys[i / HASHES], i % HASHES, words);
        filter[bit / 32] |= 1u << bit % 32;
    }
    std::vector<int> want(n);
    for (int t = 0; t < n; t++)
        want[t] = holds(filter.data(), words, keys[n / 2 + t]);
    return verdict(matches(to_host(d_found, n), want));
}
