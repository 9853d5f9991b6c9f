/* Loads PTX, launches its kernel, checks the result and reads counters.
 *
 *     cc counters.c $(pkg-config --cflags --libs warpscope) -o counters
 *     ./counters scale.ptx "--gpu a100 --cold"
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <warpscope.h>

enum { THREADS = 256, CTAS = 256, COUNT = CTAS * THREADS };

/* The library has already said on stderr what went wrong, unless it only found nothing. */
#define CHECK(call) check(call, #call)

static void check(warpscope_status status, const char *call)
{
    if (status == WARPSCOPE_OK)
        return;
    fprintf(stderr, "%s gave status %d\n", call, (int)status);
    exit(EXIT_FAILURE);
}

static warpscope_kernel *load_kernel(warpscope_device *gpu, const char *path, const char *name)
{
    static char ptx[1 << 20];
    FILE *file = fopen(path, "r");
    warpscope_module *module;
    warpscope_kernel *kernel;

    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    size_t length = fread(ptx, 1, sizeof ptx, file);
    fclose(file);
    CHECK(warpscope_module_load(gpu, path, ptx, length, &module));
    CHECK(warpscope_module_kernel(module, name, &kernel));
    return kernel;
}

static void print_counter(warpscope_device *gpu, const char *key)
{
    uint64_t value;

    /* Functional mode lacks the counters of the timing model. */
    if (warpscope_device_counter(gpu, WARPSCOPE_LAST_LAUNCH, key, &value) == WARPSCOPE_OK)
        printf("%s = %" PRIu64 "\n", key, value);
}

int main(int count, char **arguments)
{
    static float values[COUNT];
    float factor = 3;
    warpscope_device *gpu;
    void *buffer;
    int wrong = 0;

    if (count < 2) {
        fprintf(stderr, "usage: counters scale.ptx [OPTIONS]\n");
        return EXIT_FAILURE;
    }
    CHECK(warpscope_device_create(arguments[2], &gpu)); /* null gives the defaults */
    warpscope_kernel *scale = load_kernel(gpu, arguments[1], "scale");

    for (int i = 0; i < COUNT; i++)
        values[i] = (float)i;
    CHECK(warpscope_allocate(gpu, WARPSCOPE_MEMORY_DEVICE, sizeof values, "values", &buffer));
    CHECK(warpscope_copy(gpu, NULL, WARPSCOPE_TO_DEVICE, buffer, values, sizeof values));

    /* This only queues the launch. It runs when the copy after it waits. */
    warpscope_dim3 grid = { CTAS, 1, 1 }, block = { THREADS, 1, 1 };
    void *parameters[] = { &buffer, &factor };
    CHECK(warpscope_launch(scale, NULL, grid, block, 0, parameters));
    CHECK(warpscope_copy(gpu, NULL, WARPSCOPE_FROM_DEVICE, values, buffer, sizeof values));

    for (int i = 0; i < COUNT; i++)
        wrong += values[i] != (float)i * factor;
    printf("wrong values = %d\n", wrong);
    print_counter(gpu, "ptx_warp_instructions");
    print_counter(gpu, "cycles");
    print_counter(gpu, "dram_read_bytes");
    warpscope_device_destroy(gpu);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
