// A Feistel cipher encrypts 64-bit blocks, with its round keys and its boxes in constant memory.
#include "../../tests/workloads/common.h"

constexpr int ROUNDS = 16;

struct Cipher {
    uint32_t keys[ROUNDS], boxes[4][16];
};
__constant__ Cipher device_cipher;

__host__ __device__ uint2 encrypt(const Cipher &cipher, uint2 block)
{
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t x = block.y + cipher.keys[round], mixed = x << 11 | x >> 21;
        for (int box = 0; box < 4; box++)
            mixed ^= cipher.boxes[box][x >> 8 * box & 15];
        block = make_uint2(block.y, block.x ^ mixed);
    }
    return block;
}

__global__ void encrypt_all(uint2 *blocks)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    blocks[t] = encrypt(device_cipher, blocks[t]);
}

int main(int argc, char **argv)
{
    const int n = wants_large(argc, argv) ? 32768 : 4096;
    Rng rng;
    Cipher cipher;
    for (uint32_t &key : cipher.keys)
        key = rng.next();
    for (auto &box : cipher.boxes)
        for (uint32_t &entry : box)
            entry = rng.next();
    CUDA_CHECK(cudaMemcpyToSymbol(device_cipher, &cipher, sizeof cipher));
    std::vector<uint32_t> text(2 * n);
    for (uint32_t &word : text)
        word = rng.next();
    uint32_t *d_text = to_device(text);

    encrypt_all<<<n / 256, 256>>>((uint2 *)d_text);

    for (int t = 0; t < n; t++) {
        uint2 block = encrypt(cipher, make_uint2(text[2 * t], text[2 * t + 1]));
        text[2 * t] = block.x;
        text[2 * t + 1] = block.y;
    }
    return verdict(matches(to_host(d_text, 2 * n), text));
}
