// The texture unit: lookups that hit in L1, on one SM, and whole images, on all of them.
// Usage: texture [iterations]
#include "bench.h"

constexpr int UNROLL = 8, SIDE = 1024;

enum Kind { FETCH, SURFACE, POINT, BILINEAR, GATHER, VOLUME, TWO_LEVELS };

template <typename T> __device__ float sum(T value) { return value; }
__device__ float sum(float2 value) { return value.x + value.y; }
__device__ float sum(float4 value) { return (value.x + value.y) + (value.z + value.w); }

// The texels are zeros, so `offset` can be the value that was read before.
template <Kind KIND, typename T>
__device__ float look_up(cudaTextureObject_t object, int x, int y, float offset) {
    const int whole = __float_as_int(offset);
    const float u = x + 0.25f + offset, v = y + 0.25f;
    if (KIND == FETCH) return sum(tex1Dfetch<T>(object, 32 * y + x + whole));
    if (KIND == SURFACE) return sum(surf2Dread<T>(object, x * sizeof(T) + whole, y));
    if (KIND == GATHER) return sum(tex2Dgather<float4>(object, u, v));
    if (KIND == VOLUME) return sum(tex3D<T>(object, u, v, 1.25f));
    if (KIND == TWO_LEVELS) return sum(tex2DLod<T>(object, u / 64, v / 64, 0.5f));
    return sum(tex2D<T>(object, u, v));
}

template <Kind KIND, typename T>
__global__ void chase(cudaTextureObject_t object, float *sink, long long *cycles, int iterations) {
    float value = 0;
    timed(cycles, iterations, [&] {
#pragma unroll
        for (int u = 0; u < UNROLL; u++) value = look_up<KIND, T>(object, threadIdx.x, 1, value);
    });
    *sink = value;
}

template <Kind KIND, typename T>
__global__ void __launch_bounds__(1024)
    stream(cudaTextureObject_t object, float *sink, long long *cycles, int iterations) {
    float values[UNROLL] = {}, total = 0;
    timed(cycles, iterations, [&] {
#pragma unroll
        for (int u = 0; u < UNROLL; u++)
            values[u] = look_up<KIND, T>(object, threadIdx.x % 32, u, values[u]);
    });
    for (float value : values) total += value;
    *sink = total;
}

template <Kind KIND, typename T> cudaTextureObject_t make_object(size_t side) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    const cudaExtent extent = {side, side, KIND == VOLUME ? 4u : 0u};
    const std::vector<T> zeros(side * side * 4);
    cudaResourceDesc resource = {};
    cudaTextureDesc sampler = {};
    cudaTextureObject_t object;
    auto clear = [&](cudaArray_t array, size_t width) {
        cudaMemcpy3DParms copy = {};
        copy.srcPtr = {(void *)zeros.data(), side * sizeof(T), side, side};
        copy.dstArray = array;
        copy.extent = {width, width, std::max<size_t>(extent.depth, 1)};
        copy.kind = cudaMemcpyHostToDevice;
        CUDA_CHECK(cudaMemcpy3D(&copy));
    };

    sampler.filterMode = KIND > POINT ? cudaFilterModeLinear : cudaFilterModePoint;
    sampler.readMode = format.x == 8 ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    if (KIND == FETCH) {
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear = {device_zeros<T>(side * side), format, side * side * sizeof(T)};
    } else if (KIND == TWO_LEVELS) {
        resource.resType = cudaResourceTypeMipmappedArray;
        CUDA_CHECK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, extent, 2));
        for (int level = 0; level < 2; level++) {
            cudaArray_t array;
            CUDA_CHECK(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
            clear(array, side >> level);
        }
        sampler.normalizedCoords = sampler.maxMipmapLevelClamp = 1;
        sampler.mipmapFilterMode = cudaFilterModeLinear;
    } else {
        CUDA_CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, extent,
                                     KIND == GATHER ? cudaArrayTextureGather : 0));
        clear(resource.res.array.array, side);
    }
    CUDA_CHECK(KIND == SURFACE ? cudaCreateSurfaceObject(&object, &resource)
                               : cudaCreateTextureObject(&object, &resource, &sampler, nullptr));
    return object;
}

// Texels of bytes are read as floats.
template <Kind KIND, typename T, typename Texel = T> void measure(const std::string &name, int n) {
    cudaTextureObject_t object = make_object<KIND, Texel>(64);
    float *d_sink = device_zeros<float>(1);
    long long *d_cycles = device_zeros<long long>(1);

    chase<KIND, T><<<1, 32>>>(object, d_sink, d_cycles, n);
    print("texture.latency." + name, slowest(d_cycles) / n / UNROLL, "cycles");
    stream<KIND, T><<<1, 1024>>>(object, d_sink, d_cycles, n);
    print("texture.rate." + name, slowest(d_cycles) / n / UNROLL / 32, "cycles/warp_inst");
}

// One warp reads texels that L2 holds and L1 does not.
template <Kind KIND>
__global__ void miss(cudaTextureObject_t object, float *sink, long long *cycles) {
    float value = 0;
    long long start = clock64();
#pragma unroll 1
    for (int y = 0; y < SIDE; y += 16) value = look_up<KIND, float>(object, threadIdx.x, y, value);
    *sink = value;
    *cycles = clock64() - start;
}

template <Kind KIND> void measure_miss(const std::string &name) {
    cudaTextureObject_t object = make_object<KIND, float>(SIDE);
    long long *d_cycles = device_zeros<long long>(1);
    float *d_sink = device_zeros<float>(1);

    for (int pass = 0; pass < 2; pass++) miss<KIND><<<1, 32>>>(object, d_sink, d_cycles);
    print("texture.miss." + name, slowest(d_cycles) / (SIDE / 16), "cycles");
}

// Each block covers an image in tiles, at an angle.
__global__ void __launch_bounds__(1024) rotate(cudaTextureObject_t object, float *out,
                                               long long *cycles, float sine, float cosine) {
    long long start = clock64();
    for (int tile = blockIdx.x; tile < SIDE / 32 * (SIDE / 32); tile += gridDim.x) {
        int x = tile % (SIDE / 32) * 32 + threadIdx.x, y = tile / (SIDE / 32) * 32 + threadIdx.y;
        float u = x - SIDE / 2, v = y - SIDE / 2;
        out[y * SIDE + x] = tex2D<float>(object, u * cosine - v * sine + SIDE / 2,
                                         u * sine + v * cosine + SIDE / 2);
    }
    __syncthreads();
    if (threadIdx.x + threadIdx.y == 0) cycles[blockIdx.x] = clock64() - start;
}

void measure_rotations() {
    cudaTextureObject_t object = make_object<BILINEAR, float>(SIDE);
    const int blocks = sm_count();
    float *d_out = device_zeros<float>(SIDE * SIDE);
    long long *d_cycles = device_zeros<long long>(blocks);

    for (int degrees : {0, 30, 90}) {
        float angle = degrees * (float)M_PI / 180;
        for (int pass = 0; pass < 2; pass++)
            rotate<<<blocks, dim3(32, 32)>>>(object, d_out, d_cycles, sinf(angle), cosf(angle));
        print("texture.rotate." + str(degrees) + "degrees", slowest(d_cycles, blocks), "cycles");
    }
}

// Lanes lie `apart` texels from each other in two rows, or at random if that is zero, within
// `span` texels each way. Every lookup is at another place, and waits for the one before.
template <Kind KIND, typename T>
__global__ void __launch_bounds__(1024) wander(cudaTextureObject_t object, float *sink,
                                               long long *cycles, int iterations, float apart,
                                               int span) {
    unsigned i = blockIdx.x << 20 | (apart ? threadIdx.x / 32 : threadIdx.x);
    float value = 0, x = threadIdx.x % 16 * apart + 0.2f, y = threadIdx.x / 16 % 2 * apart + 0.2f;
    timed(cycles, iterations, [&] {
        unsigned place = mixed(i += 1024);
        float u = x + (place & span - 1) + value, v = y + (place >> 12 & span - 1);
        value = KIND == VOLUME ? sum(tex3D<T>(object, u, v, 0.7f + (place >> 24) % 3))
                               : sum(tex2D<T>(object, u, v));
    });
    *sink = value;
}

template <Kind KIND, typename T> void measure_wandering(const std::string &name, int n) {
    cudaTextureObject_t object = make_object<KIND, T>(SIDE);
    float *d_sink = device_zeros<float>(1);
    long long *d_cycles = device_zeros<long long>(1);
    const std::pair<std::string, float> shapes[] = {
        {"close", 0.3f}, {"next", 1}, {"fourth", 4}, {"random", 0}};

    for (const auto &[shape, apart] : shapes)
        for (int span : {32, SIDE})
            for (int warps : {1, 32}) {
                for (int pass = 0; pass < 2; pass++)
                    wander<KIND, T><<<1, 32 * warps>>>(object, d_sink, d_cycles, 4 * n, apart, span);
                print("texture.wander." + name + "." + shape + "." + str(span) + "." + str(warps) +
                          "warps",
                      slowest(d_cycles) / n / 4 / warps, "cycles/warp_inst");
            }
}

template <Kind KIND> void measure_widths(const std::string &name, int n) {
    measure<KIND, float>(name + "32", n);
    measure<KIND, float2>(name + "64", n);
    measure<KIND, float4>(name + "128", n);
}

int main(int argc, char **argv) {
    const int n = int_arg(argc, argv, 1, 64);

    measure_widths<FETCH>("fetch", n);
    measure_widths<SURFACE>("surface", n);
    measure_widths<POINT>("point", n);
    measure_widths<BILINEAR>("bilinear", n);
    measure<FETCH, float4, uchar4>("fetch8x4", n);
    measure<POINT, float4, uchar4>("point8x4", n);
    measure<BILINEAR, float4, uchar4>("bilinear8x4", n);
    measure<GATHER, float>("gather32", n);
    measure<VOLUME, float>("volume32", n);
    measure<TWO_LEVELS, float>("two_levels32", n);
    measure_miss<FETCH>("fetch32");
    measure_miss<BILINEAR>("bilinear32");
    measure_rotations();
    measure_wandering<POINT, float>("point32", n);
    measure_wandering<BILINEAR, float>("bilinear32", n);
    measure_wandering<BILINEAR, float2>("bilinear64", n);
    measure_wandering<VOLUME, float>("volume32", n);
}
