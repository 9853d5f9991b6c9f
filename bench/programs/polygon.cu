// Points are tested against a polygon in constant memory, by counting the edges that a ray meets.
#include "../../tests/workloads/common.h"

constexpr int MOST = 512;
__constant__ int2 outline[MOST];

__host__ __device__ int inside(const int2 *corners, int count, int2 p)
{
    int odd = 0;
    int2 a = corners[count - 1];
    for (int i = 0; i < count; i++) {
        int2 b = corners[i];
        if ((a.y > p.y) != (b.y > p.y)) {
            int side = (b.x - a.x) * (p.y - a.y) - (p.x - a.x) * (b.y - a.y);
            odd ^= (side > 0) == (b.y > a.y);
        }
        a = b;
    }
    return odd;
}

__global__ void test_all(const int2 *points, int *answers, int count)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    answers[t] = inside(outline, count, points[t]);
}

int main(int argc, char **argv)
{
    const bool large = wants_large(argc, argv);
    const int n = large ? 32768 : 8192, count = large ? MOST : 120;
    Rng rng;
    std::vector<int2> corners(count), points(n);
    for (int i = 0; i < count; i++) {
        double radius = rng.uniform(700, 1000), angle = 2 * M_PI * i / count;
        corners[i] = make_int2(radius * cos(angle), radius * sin(angle));
    }
    for (int2 &point : points)
        point = { rng.below(2000) - 1000, rng.below(2000) - 1000 };
    CUDA_CHECK(cudaMemcpyToSymbol(outline, corners.data(), count * sizeof(int2)));
    int *d_answers = device_alloc<int>(n);

    test_all<<<n / 256, 256>>>(to_device(points), d_answers, count);

    std::vector<int> want(n);
    for (int t = 0; t < n; t++)
        want[t] = inside(corners.data(), count, points[t]);
    return verdict(matches(to_host(d_answers, n), want));
}
