// Each warp goes through its own table several times.
extern "C" __global__ void sum_tables(const float4 *tables, float *sums, int length, int passes) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    const float4 *table = tables + thread / 32 * length;
    float sum = 0;
    for (int pass = 0; pass < passes; pass++)
#pragma unroll 1
        for (int i = thread % 32; i < length; i += 32)
            sum += table[i].x + table[i].y + table[i].z + table[i].w;
    sums[thread] = sum;
}
