// A tree of hashes is built from its leaves up to its root, with a launch for each level.
#include "../../tests/workloads/common.h"

__host__ __device__ uint32_t turn(uint32_t x, int by)
{
    return x << by | x >> (32 - by);
}

__host__ __device__ uint4 combine(uint4 left, uint4 right)
{
    uint4 h = left;
    for (int round = 0; round < 12; round++) {
        h.x += h.y + right.x;
        h.w = turn(h.w ^ h.x, 16);
        h.z += h.w + right.y;
        h.y = turn(h.y ^ h.z, 12);
        h.x += h.y + right.z;
        h.w = turn(h.w ^ h.x, 8);
        h.z += h.w + right.w;
        h.y = turn(h.y ^ h.z, 7);
    }
    return h;
}

// The children of node i are nodes 2i and 2i + 1.
__global__ void hash_level(uint4 *nodes, int width)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t < width)
        nodes[width + t] = combine(nodes[2 * (width + t)], nodes[2 * (width + t) + 1]);
}

int main(int argc, char **argv)
{
    const int leaves = wants_large(argc, argv) ? 1 << 16 : 1 << 8;
    Rng rng;
    std::vector<uint4> nodes(2 * leaves);
    for (int i = leaves; i < 2 * leaves; i++)
        nodes[i] = { rng.next(), rng.next(), rng.next(), rng.next() };
    uint4 *d_nodes = to_device(nodes);

    for (int width = leaves / 2; width; width /= 2)
        hash_level<<<ceil_div(width, 128), 128>>>(d_nodes, width);

    for (int i = leaves - 1; i; i--)
        nodes[i] = combine(nodes[2 * i], nodes[2 * i + 1]);
    return verdict(
        !memcmp(to_host(d_nodes, nodes.size()).data(), nodes.data(), nodes.size() * sizeof(uint4)));
}
