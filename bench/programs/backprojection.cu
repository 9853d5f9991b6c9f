// A slice is rebuilt from a sinogram in a texture: each pixel sums one sample for each angle.
#include "texture.h"

__host__ __device__ float detector_of(int x, int y, int n, float2 direction)
{
    return (x - n / 2.0f) * direction.x + (y - n / 2.0f) * direction.y + n / 2.0f;
}

__global__ void backproject(cudaTextureObject_t sinogram, const float2 *directions, int angles,
                            float *slice, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int a = 0; a < angles; a++)
        sum += tex2D<float>(sinogram, detector_of(x, y, n, directions[a]), a + 0.5f);
    slice[y * n + x] = sum / angles;
}

int main(int argc, char **argv)
{
    const bool large = wants_large(argc, argv);
    const int n = large ? 384 : 128, angles = large ? 120 : 60;
    // A slope, whose filtered values are known.
    std::vector<float> sinogram(n * n), want(n * n);
    for (int i = 0; i < n * n; i++)
        sinogram[i] = i % n + i / n;
    std::vector<float2> directions(angles);
    for (int a = 0; a < angles; a++)
        directions[a] = make_float2(cos(M_PI * a / angles), sin(M_PI * a / angles));
    float *d_slice = device_alloc<float>(n * n);

    backproject<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(make_texture(sinogram, n, 0),
                                                        to_device(directions), angles, d_slice, n);

    for (int i = 0; i < n * n; i++) {
        for (int a = 0; a < angles; a++)
            want[i] += texel_place(detector_of(i % n, i / n, n, directions[a]), n) + a;
        want[i] /= angles;
    }
    return verdict(matches(to_host(d_slice, n * n), want, 1e-3));
}
