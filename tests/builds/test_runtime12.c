/* libcudart.so.12, called as a program of CUDA 12 calls it. The offsets are those that CUDA 12.9's
 * headers give. */
#include <dlfcn.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/paths.h"

#include <cmocka.h>

static void *library;

static void *entry(const char *name)
{
    void *found = dlvsym(library, name, "libcudart.so.12");

    if (!found)
        fail_msg("%s", dlerror());
    return found;
}

/* Every argument here is passed as an integer. */
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wdeprecated-non-prototype"
#define CALL(name, ...) ((int (*)())entry(#name))(__VA_ARGS__)

static int int_at(const void *bytes, size_t offset)
{
    int value;

    memcpy(&value, (const char *)bytes + offset, sizeof value);
    return value;
}

enum { UNTOUCHED = 0x55555555 };

static void properties_have_the_older_layout(void **state)
{
    const struct {
        size_t offset;
        int attribute;
    } members[] = {
        { 344, 7 },  { 348, 13 },  { 360, 75 },  { 384, 15 },  { 388, 16 }, { 400, 19 },
        { 408, 21 }, { 416, 69 },  { 420, 22 },  { 604, 41 },  { 608, 36 }, { 612, 37 },
        { 624, 39 }, { 640, 81 },  { 648, 82 },  { 652, 83 },  { 668, 87 }, { 688, 95 },
        { 696, 97 }, { 712, 106 }, { 720, 111 }, { 744, 115 },
    };
    _Alignas(size_t) char properties[1032 + sizeof(int)];
    int value;

    (void)state;
    memset(properties, 0x55, sizeof properties);
    assert_int_equal(CALL(cudaGetDeviceProperties_v2, properties, 0), 0);
    assert_non_null(strstr(properties, "H100"));
    for (size_t i = 0; i < WS_COUNT(members); i++) {
        assert_int_equal(CALL(cudaDeviceGetAttribute, &value, members[i].attribute, 0), 0);
        assert_int_equal(int_at(properties, members[i].offset), value);
    }
    assert_int_equal(int_at(properties, 388), 132);
    assert_int_equal(int_at(properties, 1032), UNTOUCHED);
    assert_int_equal(CALL(cudaGetDeviceProperties_v2, NULL, 0), 1);
    assert_int_equal(CALL(cudaGetLastError), 1);
}

static void managed_memory_is_steered_by_device_numbers(void **state)
{
    enum { MANAGED = 3, PREFERRED_LOCATION = 3, HOST = -1 };
    _Alignas(size_t) char attributes[24 + sizeof(int)];
    void *memory;

    (void)state;
    memset(attributes, 0x55, sizeof attributes);
    assert_int_equal(CALL(cudaMallocManaged, &memory, sizeof memory, 1), 0);
    assert_int_equal(CALL(cudaMemAdvise, memory, sizeof memory, PREFERRED_LOCATION, HOST), 0);
    assert_int_equal(CALL(cudaMemPrefetchAsync, memory, sizeof memory, 0, NULL), 0);
    assert_int_equal(CALL(cudaPointerGetAttributes, attributes, memory), 0);
    assert_int_equal(int_at(attributes, 0), MANAGED);
    assert_int_equal(int_at(attributes, 24), UNTOUCHED);
    assert_int_equal(CALL(cudaThreadSynchronize), 0);
    assert_int_equal(CALL(cudaFree, memory), 0);
}

static int open_library(void **state)
{
    char path[PATH_MAX];
    ws_error error;

    (void)state;
    if (ws_path(WS_DIR_ADAPTERS, "libcudart.so.12", path, &error))
        library = dlopen(path, RTLD_NOW);
    return !library;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(properties_have_the_older_layout),
        cmocka_unit_test(managed_memory_is_steered_by_device_numbers),
    };

    return cmocka_run_group_tests(tests, open_library, NULL);
}
