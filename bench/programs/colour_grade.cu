// The pixels of a noisy picture are graded through a lookup table in a 3D texture.
#include "texture.h"

constexpr int SIDE = 33;

__host__ __device__ float coordinate_of(unsigned char level)
{
    return level * ((SIDE - 1) / 255.0f) + 0.5f;
}

__global__ void grade(cudaTextureObject_t table, const uchar4 *pixels, float *out, int n)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= n)
        return;

    uchar4 p = pixels[t];
    out[t] = tex3D<float>(table, coordinate_of(p.x), coordinate_of(p.y), coordinate_of(p.z));
}

int main(int argc, char **argv)
{
    const int width = wants_large(argc, argv) ? 2400 : 600, n = width * width;
    Rng rng;
    // The table is linear, so that the host need not filter it.
    std::vector<float> table(SIDE * SIDE * SIDE), want(n);
    for (int i = 0; i < SIDE * SIDE * SIDE; i++)
        table[i] = 10 + 0.3f * (i % SIDE) + 0.6f * (i / SIDE % SIDE) + 0.1f * (i / SIDE / SIDE);
    std::vector<uchar4> pixels(n);
    for (int i = 0; i < n; i++) {
        uint32_t noise = rng.next();
        pixels[i] = make_uchar4(i % width / 3 + (noise & 31), i / width / 2 + (noise >> 8 & 31),
                                100 + (noise >> 16 & 63), 255);
    }
    float *d_out = device_alloc<float>(n);

    grade<<<ceil_div(n, 256), 256>>>(make_texture(table, SIDE, SIDE), to_device(pixels), d_out, n);

    for (int i = 0; i < n; i++)
        want[i] =
            10 + (0.3f * pixels[i].x + 0.6f * pixels[i].y + 0.1f * pixels[i].z) * (SIDE - 1) / 255;
    return verdict(matches(to_host(d_out, n), want, 1e-2));
}
