// A Voronoi diagram is drawn by jump flooding, with a launch for each length of jump.
#include "../../tests/workloads/common.h"

// A cell holds its nearest seed as y << 16 | x, or -1.
__host__ __device__ int nearest(const int *cells, int n, int x, int y, int jump)
{
    int best = -1, least = 1 << 30;
    for (int v = y - jump; v <= y + jump; v += jump)
        for (int u = x - jump; u <= x + jump; u += jump) {
            if (u < 0 || u >= n || v < 0 || v >= n)
                continue;
            int seed = cells[v * n + u];
            if (seed < 0)
                continue;
            int dx = (seed & 0xffff) - x, dy = (seed >> 16) - y, distance = dx * dx + dy * dy;
            if (distance < least) {
                least = distance;
                best = seed;
            }
        }
    return best;
}

__global__ void flood(const int *from, int *to, int n, int jump)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    to[y * n + x] = nearest(from, n, x, y, jump);
}

int main(int argc, char **argv)
{
    const int n = wants_large(argc, argv) ? 384 : 64;
    Rng rng;
    std::vector<int> cells(n * n, -1), next(n * n);
    for (int i = 0; i < n; i++) {
        int x = rng.below(n), y = rng.below(n);
        cells[y * n + x] = y << 16 | x;
    }
    int *d_from = to_device(cells), *d_to = device_alloc<int>(n * n);

    for (int jump = n / 2; jump; jump /= 2) {
        flood<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(d_from, d_to, n, jump);
        std::swap(d_from, d_to);
    }

    for (int jump = n / 2; jump; jump /= 2) {
        for (int i = 0; i < n * n; i++)
            next[i] = nearest(cells.data(), n, i % n, i / n, jump);
        cells.swap(next);
    }
    return verdict(matches(to_host(d_from, n * n), cells));
}
