// Each block finds where a patch of one frame has moved in the next, from shared memory.
#include "../../tests/workloads/common.h"

constexpr int PATCH = 16, MOVES = 16, WINDOW = PATCH + MOVES;

__host__ __device__ int score(const int *patch, const int *window, int move)
{
    int sum = 0;
    const int *corner = window + move / MOVES * WINDOW + move % MOVES;
    for (int y = 0; y < PATCH; y++)
        for (int x = 0; x < PATCH; x++)
            sum += abs(patch[y * PATCH + x] - corner[y * WINDOW + x]);
    return sum * 256 + move;
}

__global__ void search(const int *patches, const int *windows, int *best)
{
    __shared__ int patch[PATCH * PATCH], window[WINDOW * WINDOW], scores[MOVES * MOVES];
    int t = threadIdx.x;
    patch[t] = patches[blockIdx.x * PATCH * PATCH + t];
    for (int i = t; i < WINDOW * WINDOW; i += blockDim.x)
        window[i] = windows[blockIdx.x * WINDOW * WINDOW + i];
    __syncthreads();
    scores[t] = score(patch, window, t);
    for (int half = blockDim.x / 2; half; half /= 2) {
        __syncthreads();
        if (t < half)
            scores[t] = min(scores[t], scores[t + half]);
    }
    if (t == 0)
        best[blockIdx.x] = scores[0];
}

int main(int argc, char **argv)
{
    const int n = wants_large(argc, argv) ? 960 : 160;
    Rng rng;
    std::vector<int> patches(n * PATCH * PATCH), windows(n * WINDOW * WINDOW), want(n, 1 << 30);
    for (int &pixel : patches)
        pixel = rng.below(256);
    for (int &pixel : windows)
        pixel = rng.below(256);
    int *d_best = device_alloc<int>(n);

    search<<<n, MOVES * MOVES>>>(to_device(patches), to_device(windows), d_best);

    for (int b = 0; b < n; b++)
        for (int move = 0; move < MOVES * MOVES; move++)
            want[b] = min(want[b],
                          score(&patches[b * PATCH * PATCH], &windows[b * WINDOW * WINDOW], move));
    return verdict(matches(to_host(d_best, n), want));
}
