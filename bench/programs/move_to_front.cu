// Each thread codes its text by moving letters to the front of a list in local memory.
#include "../../tests/workloads/common.h"

constexpr int LETTERS = 24, LENGTH = 40;

__host__ __device__ void encode(const unsigned char *text, unsigned char *codes, int stride)
{
    int list[LETTERS];
    for (int i = 0; i < LETTERS; i++)
        list[i] = i;
    for (int i = 0; i < LENGTH; i++) {
        int letter = text[i * stride], place = 0, carried = list[0];
        while (carried != letter && place < LETTERS - 1) {
            int next = list[++place];
            list[place] = carried;
            carried = next;
        }
        list[0] = letter;
        codes[i * stride] = place;
    }
}

__global__ void encode_all(const unsigned char *texts, unsigned char *codes, int n)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    encode(texts + t, codes + t, n);
}

int main(int argc, char **argv)
{
    const int n = wants_large(argc, argv) ? 16384 : 2048;
    Rng rng;
    std::vector<unsigned char> texts(n * LENGTH), want(n * LENGTH);
    for (unsigned char &letter : texts)
        letter = rng.below(1 + rng.below(LETTERS));
    unsigned char *d_codes = device_alloc<unsigned char>(n * LENGTH);

    encode_all<<<n / 128, 128>>>(to_device(texts), d_codes, n);

    for (int t = 0; t < n; t++)
        encode(&texts[t], &want[t], n);
    return verdict(matches(to_host(d_codes, n * LENGTH), want));
}
