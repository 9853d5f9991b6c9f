// Boxes sorted by their left edges are swept for overlaps: wide ones have far more to look at.
#include "../../tests/workloads/common.h"

// A box spans x to y across, and z to w upwards.
__host__ __device__ int overlaps(const float4 *boxes, int n, int i)
{
    float4 box = boxes[i];
    int count = 0;
    for (int j = i + 1; j < n; j++) {
        float4 other = boxes[j];
        if (other.x > box.y)
            break;
        if (other.z <= box.w && box.z <= other.w)
            count++;
    }
    return count;
}

__global__ void sweep(const float4 *boxes, int *counts, int n)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t < n)
        counts[t] = overlaps(boxes, n, t);
}

int main(int argc, char **argv)
{
    const bool large = wants_large(argc, argv);
    const int n = large ? 100000 : 6000;
    const float widest = large ? 350 : 150;
    Rng rng;
    std::vector<float4> boxes(n);
    float left = 0;
    for (float4 &box : boxes) {
        left += rng.uniform(0, 2);
        float width = rng.uniform(1, rng.below(10) ? 20 : widest), bottom = rng.uniform(0, 100);
        box = make_float4(left, left + width, bottom, bottom + rng.uniform(1, 20));
    }
    int *d_counts = device_alloc<int>(n);

    sweep<<<ceil_div(n, 256), 256>>>(to_device(boxes), d_counts, n);

    std::vector<int> want(n);
    for (int t = 0; t < n; t++)
        want[t] = overlaps(boxes.data(), n, t);
    return verdict(matches(to_host(d_counts, n), want));
}
