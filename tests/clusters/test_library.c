/* Clusters and tensor maps, through warpscope.h. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/configured_dirs.h"
#include "core/base/file.h"
#include "device/warpscope.h"

#include <cmocka.h>

#define OK(call) assert_int_equal(call, WARPSCOPE_OK)

enum { WORDS = 16, WIDTH = 4 };

typedef struct {
    warpscope_device *device;
    warpscope_kernel *kernel;
    uint32_t *in, *out;
    warpscope_tensor tensor;
} bench;

static bench open_bench(const char *options)
{
    warpscope_module *module;
    ws_error error;
    size_t length;
    char *ptx = ws_file_read(WS_SOURCEDIR "/tests/clusters/kernels.ptx", 1 << 16, &length, &error);
    bench b;

    OK(warpscope_device_create(options, &b.device));
    OK(warpscope_module_load(b.device, "kernels.ptx", ptx, length, &module));
    OK(warpscope_module_kernel(module, "by_value", &b.kernel));
    OK(warpscope_allocate(b.device, WARPSCOPE_MEMORY_PINNED, 2 * sizeof(uint32_t[WORDS]), NULL,
                          (void **)&b.in));
    free(ptx);
    b.out = b.in + WORDS;
    for (unsigned i = 0; i < WORDS; i++)
        b.in[i] = i;
    b.tensor = (warpscope_tensor){
        WARPSCOPE_TENSOR_U32, 2, b.in, .sizes = { WORDS, 1 }, .box = { WIDTH, 1 }, .steps = { 1, 1 }
    };
    return b;
}

static void a_cluster_passes_boxes_round(void **state)
{
    const warpscope_launch_config config = { { 3, 1, 1 }, { WIDTH, 1, 1 }, .cluster = { 3, 1, 1 } };
    bench b = open_bench("--threads 1");
    warpscope_tensor_map map;
    uint32_t width = WIDTH;

    (void)state;
    OK(warpscope_tensor_map_encode(b.device, &b.tensor, &map));
    OK(warpscope_tensor_map_move(b.device, &map, b.in + WIDTH));
    OK(warpscope_launch_configured(b.kernel, NULL, &config, (void *[]){ &map, &b.out, &width }));
    OK(warpscope_device_wait(b.device));
    assert_memory_equal(b.out, ((uint32_t[]){ 8, 9, 10, 11, 12, 13, 14, 15, 4, 5, 6, 7 }),
                        sizeof(uint32_t[3 * WIDTH]));
    warpscope_device_destroy(b.device);
}

static void what_does_not_fit_is_refused(void **state)
{
    warpscope_launch_config config = { { 8, 1, 1 }, { 1024, 1, 1 }, .cluster = { 4, 1, 1 } };
    bench b = open_bench("--threads 1 --set sm.count=4 --set gpc.count=2");
    unsigned count;

    (void)state;
    OK(warpscope_check_configured(b.kernel, &config));
    OK(warpscope_kernel_clusters(b.kernel, 1024, 0, config.cluster, &count));
    assert_int_equal(count, 2);
    config.cluster.x = 8;
    OK(warpscope_kernel_clusters(b.kernel, 1024, 0, config.cluster, &count));
    assert_int_equal(count, 0);
    assert_int_equal(warpscope_check_configured(b.kernel, &config), WARPSCOPE_BAD_CLUSTER);
    assert_non_null(strstr(warpscope_last_message(), "fits no GPC"));
    config.flags = 2;
    assert_int_equal(warpscope_check_configured(b.kernel, &config), WARPSCOPE_INVALID_VALUE);
    warpscope_device_destroy(b.device);
}

static void an_older_gpu_has_no_tensor_maps(void **state)
{
    warpscope_tensor tensor = { WARPSCOPE_TENSOR_U32, 1, .sizes = { WORDS }, .box = { WIDTH },
                                .steps = { 1 } };
    warpscope_tensor_map map;
    warpscope_device *device;

    (void)state;
    OK(warpscope_device_create("--gpu a100", &device));
    assert_int_equal(warpscope_tensor_map_encode(device, &tensor, &map), WARPSCOPE_INVALID_VALUE);
    assert_non_null(strstr(warpscope_last_message(), "compute capability of 90"));
    warpscope_device_destroy(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cluster_passes_boxes_round),
        cmocka_unit_test(what_does_not_fit_is_refused),
        cmocka_unit_test(an_older_gpu_has_no_tensor_maps),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
