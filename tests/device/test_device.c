/* The device, through its public header alone. */
#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/configured_dirs.h"
#include "device/warpscope.h"

#include <cmocka.h>

#define OK(call) assert_int_equal(call, WARPSCOPE_OK)
#define SMALL_GPU "--threads 1 --set sm.count=2 --set dram.size_mib=64 --set l2.size_kib=1280"

enum { THREADS = 64, BYTES = THREADS * sizeof(uint32_t) };

typedef struct {
    warpscope_device *device;
    warpscope_module *module;
    warpscope_kernel *add;
    uint32_t *data;
} bench;

static bench open_bench(const char *options)
{
    static char text[1 << 14];
    FILE *file = fopen(WS_SOURCEDIR "/tests/device/kernels.ptx", "r");
    size_t length = fread(text, 1, sizeof text, file);
    bench b;

    fclose(file);
    OK(warpscope_device_create(options, &b.device));
    OK(warpscope_module_load(b.device, "kernels.ptx", text, length, &b.module));
    OK(warpscope_module_kernel(b.module, "add", &b.add));
    OK(warpscope_allocate(b.device, WARPSCOPE_MEMORY_DEVICE, BYTES, "data", (void **)&b.data));
    return b;
}

static int set_up(void **state)
{
    static bench b;

    b = open_bench(SMALL_GPU);
    *state = &b;
    return 0;
}

static int tear_down(void **state)
{
    warpscope_device_destroy(((bench *)*state)->device);
    return 0;
}

static warpscope_status launch(warpscope_kernel *kernel, warpscope_stream *stream, unsigned threads,
                               void *data, uint32_t amount)
{
    return warpscope_launch(kernel, stream, (warpscope_dim3){ 1, 1, 1 },
                            (warpscope_dim3){ threads, 1, 1 }, 0, (void *[]){ &data, &amount });
}

static uint32_t word_at(const bench *b, const uint32_t *address)
{
    uint32_t word = 0;

    OK(warpscope_copy(b->device, NULL, WARPSCOPE_FROM_DEVICE, &word, address, sizeof word));
    return word;
}

static uint64_t counter(const bench *b, warpscope_span span, const char *key)
{
    uint64_t value = 0;

    OK(warpscope_device_counter(b->device, span, key, &value));
    return value;
}

static uint32_t *pinned(const bench *b)
{
    void *words;

    OK(warpscope_allocate(b->device, WARPSCOPE_MEMORY_PINNED, BYTES, NULL, &words));
    return words;
}

static void launches_run_and_are_counted(void **state)
{
    const bench *b = *state;
    uint64_t value;

    OK(launch(b->add, NULL, THREADS, b->data, 3));
    OK(launch(b->add, NULL, 32, b->data, 4));
    assert_int_equal(word_at(b, b->data), 7);
    assert_int_equal(word_at(b, b->data + THREADS - 1), 3);
    assert_int_equal(counter(b, WARPSCOPE_LAST_LAUNCH, "ptx_warp_instructions"), 12);
    assert_int_equal(counter(b, WARPSCOPE_ALL_LAUNCHES, "ptx_warp_instructions"), 3 * 12);
    assert_int_equal(warpscope_device_counter(b->device, WARPSCOPE_LAST_LAUNCH, "cycle", &value),
                     WARPSCOPE_NOT_FOUND);
}

static void the_device_advances_only_as_far_as_a_call_waits(void **state)
{
    const bench *b = *state;
    uint32_t *words = pinned(b);
    warpscope_stream *first, *second;

    OK(warpscope_stream_create(b->device, &first));
    OK(warpscope_stream_create(b->device, &second));
    OK(launch(b->add, first, 1, words, 1));
    OK(launch(b->add, second, 1, words + 1, 10));
    OK(launch(b->add, second, 1, words + 1, 100));
    assert_int_equal(words[0] + words[1], 0);
    OK(warpscope_stream_wait(b->device, first));
    assert_int_equal(words[0], 1);
    assert_int_equal(warpscope_stream_poll(b->device, second), WARPSCOPE_NOT_READY);
    assert_int_equal(words[1], 10);
    OK(warpscope_stream_poll(b->device, second));
    assert_int_equal(words[1], 110);
}

typedef struct {
    const bench *b;
    const uint32_t *word;
    uint32_t seen;
    warpscope_status status, waited, asked;
} host_call;

static void look(void *data, warpscope_status status)
{
    host_call *call = data;
    size_t bytes;

    call->seen = *call->word;
    call->status = status;
    call->asked = warpscope_memory_available(call->b->device, &bytes);
    call->waited = warpscope_device_wait(call->b->device);
}

static void host_functions_run_in_their_place(void **state)
{
    const bench *b = *state;
    uint32_t *words = pinned(b);
    host_call between = { .b = b, .word = words }, after_fault = between;
    warpscope_stream *first, *second;
    warpscope_event *event;

    OK(warpscope_stream_create_non_blocking(b->device, &first));
    OK(warpscope_stream_create_non_blocking(b->device, &second));
    OK(warpscope_event_create(b->device, &event));
    OK(launch(b->add, first, 1, words, 1));
    OK(warpscope_event_record(event, first));
    OK(warpscope_stream_follow(second, event));
    warpscope_event_destroy(event);
    warpscope_stream_destroy(first);
    OK(warpscope_stream_call(b->device, second, look, &between));
    OK(launch(b->add, second, 1, words, 10));
    OK(warpscope_stream_wait(b->device, NULL));
    assert_int_equal(words[0], 0);
    OK(launch(b->add, second, 1, NULL, 1));
    OK(warpscope_stream_call(b->device, second, look, &after_fault));
    assert_int_equal(warpscope_stream_wait(b->device, second), WARPSCOPE_BAD_ADDRESS);
    assert_int_equal(between.seen, 1);
    OK(between.status);
    OK(between.asked);
    assert_int_equal(between.waited, WARPSCOPE_INVALID_VALUE);
    assert_int_equal(after_fault.seen, 11);
    assert_int_equal(after_fault.status, WARPSCOPE_BAD_ADDRESS);
}

static void a_full_queue_makes_room(void **state)
{
    const bench *b = *state;
    uint32_t *words = pinned(b);

    OK(launch(b->add, NULL, 1, words, 1));
    for (int i = 0; i < 5000; i++)
        OK(warpscope_fill_rows(b->device, NULL, words + 1, 1, (uint8_t)i, 1, 1));
    assert_int_equal(words[0], 1);
    OK(warpscope_device_wait(b->device));
    assert_int_equal(words[1], 4999 % 256);
}

static void events_give_simulated_time(void **state)
{
    const bench *b = *state;
    warpscope_event *start, *end, *dropped;
    uint64_t from, to;

    OK(warpscope_event_create(b->device, &start));
    OK(warpscope_event_create(b->device, &end));
    OK(warpscope_event_create(b->device, &dropped));
    assert_int_equal(warpscope_event_wait(end, &to), WARPSCOPE_NOT_FOUND);
    OK(warpscope_event_record(end, NULL));
    OK(warpscope_event_record(start, NULL));
    OK(warpscope_event_record(dropped, NULL));
    warpscope_event_destroy(dropped);
    OK(launch(b->add, NULL, THREADS, b->data, 1));
    OK(warpscope_event_record(end, NULL));
    OK(warpscope_event_wait(end, &to));
    OK(warpscope_event_wait(start, &from));
    assert_true(to > from);
    assert_int_equal(to - from, counter(b, WARPSCOPE_LAST_LAUNCH, "cycles"));
}

static void variables_are_initialized_and_relocated(void **state)
{
    const bench *b = *state;
    const uint32_t changed = 500;
    warpscope_kernel *lookup;
    uint32_t *table;
    size_t size;

    OK(warpscope_module_kernel(b->module, "_ZN2ns6lookupEPj", &lookup));
    OK(launch(lookup, NULL, 1, b->data, 0));
    assert_int_equal(word_at(b, b->data), 30 + 7);
    OK(warpscope_module_variable(b->module, "table", (void **)&table, &size));
    assert_int_equal(size, 16);
    OK(warpscope_copy(b->device, NULL, WARPSCOPE_TO_DEVICE, table + 2, &changed, sizeof changed));
    OK(launch(lookup, NULL, 1, b->data, 0));
    assert_int_equal(word_at(b, b->data), 500 + 7);
    assert_int_equal(warpscope_free(b->device, table), WARPSCOPE_INVALID_VALUE);
}

static void rows_keep_their_gaps(void **state)
{
    const bench *b = *state;
    char text[9] = "";

    OK(warpscope_fill_rows(b->device, NULL, b->data, 8, '.', 8, 1));
    OK(warpscope_copy_rows(b->device, NULL, WARPSCOPE_TO_DEVICE, b->data, 4, "abcdef", 3, 2, 2));
    OK(warpscope_fill_rows(b->device, NULL, (char *)b->data + 3, 4, '|', 1, 2));
    OK(warpscope_copy(b->device, NULL, WARPSCOPE_ANY_DIRECTION, text, b->data, 8));
    assert_string_equal(text, "ab.|de.|");
}

static void refusals_leave_the_device_working(void **state)
{
    const bench *b = *state;
    char bytes[BYTES + 1];
    void *address;

    assert_int_equal(
        warpscope_allocate(b->device, WARPSCOPE_MEMORY_DEVICE, 65 << 20, NULL, &address),
        WARPSCOPE_OUT_OF_MEMORY);
    assert_int_equal(
        warpscope_copy(b->device, NULL, WARPSCOPE_FROM_DEVICE, bytes, b->data, sizeof bytes),
        WARPSCOPE_INVALID_VALUE);
    assert_non_null(strstr(warpscope_last_message(), "'data'"));
    assert_int_equal(warpscope_copy(b->device, NULL, WARPSCOPE_TO_DEVICE, bytes, b->data, 4),
                     WARPSCOPE_INVALID_VALUE);
    assert_int_equal(warpscope_fill_rows(b->device, NULL, b->data, SIZE_MAX / 2, 0, 4, 5),
                     WARPSCOPE_INVALID_VALUE);
    assert_int_equal(warpscope_free(b->device, b->data + 1), WARPSCOPE_INVALID_VALUE);
    assert_int_equal(launch(b->add, NULL, 1025, b->data, 1), WARPSCOPE_BAD_SHAPE);
    OK(warpscope_kernel_set_registers(b->add, 128));
    assert_int_equal(launch(b->add, NULL, 1024, b->data, 1), WARPSCOPE_NO_RESOURCES);
    OK(launch(b->add, NULL, THREADS, b->data, 1));
    assert_int_equal(word_at(b, b->data), 1);
}

static void a_freed_buffer_is_not_taken_for_host_memory(void **state)
{
    const bench *b = *state;
    uint32_t word;

    OK(warpscope_free(b->device, b->data));
    assert_int_equal(warpscope_copy(b->device, NULL, WARPSCOPE_ANY_DIRECTION, &word, b->data, 4),
                     WARPSCOPE_INVALID_VALUE);
}

static void given_registers_set_the_occupancy(void **state)
{
    const bench *b = *state;
    uint64_t threads;
    unsigned ctas;

    OK(warpscope_kernel_occupancy(b->add, 256, 0, &ctas));
    assert_int_equal(ctas, 2048 / 256);
    OK(warpscope_kernel_set_registers(b->add, 128));
    OK(warpscope_kernel_occupancy(b->add, 256, 0, &ctas));
    assert_int_equal(ctas, 65536 / 128 / 256);
    OK(warpscope_kernel_get(b->add, WARPSCOPE_KERNEL_MAX_THREADS, &threads));
    assert_int_equal(threads, 65536 / 128);
}

static void bad_code_is_named_at_submission(void **state)
{
    const char wrong[] = ".version 8.0\n.target sm_90\n.address_size 64\n.entry k() { bra X; }";
    const bench *b = *state;
    warpscope_module *module;
    warpscope_kernel *textured;

    assert_int_equal(warpscope_module_load(b->device, "w.ptx", wrong, strlen(wrong), &module),
                     WARPSCOPE_BAD_INPUT);
    assert_non_null(strstr(warpscope_last_message(), "w.ptx:4:"));
    OK(warpscope_module_kernel(b->module, "textured", &textured));
    assert_int_equal(launch(textured, NULL, 1, b->data, 0), WARPSCOPE_UNSUPPORTED);
    assert_non_null(strstr(warpscope_last_message(), "tex.2dms"));
}

static void a_fault_is_sticky_and_drops_the_queue(void **state)
{
    const bench *b = *state;
    uint32_t *words = pinned(b);
    void *address;

    OK(launch(b->add, NULL, THREADS + 1, b->data, 1));
    OK(launch(b->add, NULL, 1, words, 1));
    assert_int_equal(warpscope_device_wait(b->device), WARPSCOPE_BAD_ADDRESS);
    assert_int_equal(words[0], 0);
    assert_int_equal(warpscope_allocate(b->device, WARPSCOPE_MEMORY_DEVICE, 4, NULL, &address),
                     WARPSCOPE_BAD_ADDRESS);
    assert_non_null(strstr(warpscope_last_message(), "'data'"));
    assert_true(counter(b, WARPSCOPE_LAST_LAUNCH, "warp_instructions") > 0);
}

static void a_reset_gives_all_memory_back(void **state)
{
    const bench *b = *state;
    size_t available;

    OK(launch(b->add, NULL, THREADS, b->data, 1));
    OK(warpscope_device_reset(b->device));
    OK(warpscope_memory_available(b->device, &available));
    assert_int_equal(available, 64 << 20);
    assert_int_equal(counter(b, WARPSCOPE_ALL_LAUNCHES, "ctas"), 1);
}

/* Gives null, or its argument on failure: cmocka cannot fail on another thread. */
static void *add_ten_times(void *argument)
{
    const bench *b = argument;

    for (int i = 0; i < 10; i++)
        if (launch(b->add, NULL, THREADS, b->data, 1) || warpscope_device_wait(b->device))
            return argument;
    return NULL;
}

static void run_together(bench *first, bench *second)
{
    pthread_t thread;
    void *failure;

    assert_int_equal(pthread_create(&thread, NULL, add_ten_times, first), 0);
    assert_null(add_ten_times(second));
    pthread_join(thread, &failure);
    assert_null(failure);
}

static void host_threads_share_a_device(void **state)
{
    bench *b = *state;

    run_together(b, b);
    assert_int_equal(word_at(b, b->data), 20);
}

static void two_devices_run_apart(void **state)
{
    bench *b = *state, twin = open_bench(SMALL_GPU);
    warpscope_stream *foreign;

    run_together(b, &twin);
    assert_int_equal(word_at(b, b->data), 10);
    assert_int_equal(word_at(&twin, twin.data), 10);
    assert_int_equal(counter(b, WARPSCOPE_ALL_LAUNCHES, "cycles"),
                     counter(&twin, WARPSCOPE_ALL_LAUNCHES, "cycles"));
    OK(warpscope_stream_create(twin.device, &foreign));
    assert_int_equal(launch(b->add, foreign, 1, b->data, 1), WARPSCOPE_INVALID_VALUE);
    OK(launch(twin.add, NULL, 1, NULL, 1));
    assert_int_equal(warpscope_device_wait(twin.device), WARPSCOPE_BAD_ADDRESS);
    OK(warpscope_device_wait(b->device));
    warpscope_device_destroy(twin.device);
}

enum { ROUNDS = 8, CTAS = 200 };

typedef struct {
    bench b;
    pthread_barrier_t *meeting; /* null for a GPU that runs alone */
    uint64_t cycles, stalls;
    uint32_t sum;
} runner;

static void meet(void *meeting, warpscope_status status)
{
    (void)status;
    pthread_barrier_wait(meeting);
}

/* All is queued before the one wait, so at each meeting both GPUs are in the middle of their work.
 * Gives null, or its argument on failure. */
static void *run_rounds(void *argument)
{
    runner *run = argument;
    warpscope_device *device = run->b.device;
    uint32_t amount = 1;

    if (warpscope_allocate(device, WARPSCOPE_MEMORY_DEVICE, (size_t)CTAS * BYTES, NULL,
                           (void **)&run->b.data))
        return argument;
    for (int i = 0; i < ROUNDS; i++)
        if (warpscope_launch(run->b.add, NULL, (warpscope_dim3){ CTAS, 1, 1 },
                             (warpscope_dim3){ THREADS, 1, 1 }, 0,
                             (void *[]){ &run->b.data, &amount }) ||
            (run->meeting && warpscope_stream_call(device, NULL, meet, run->meeting)))
            return argument;
    if (warpscope_copy(device, NULL, WARPSCOPE_FROM_DEVICE, &run->sum, run->b.data,
                       sizeof run->sum) ||
        warpscope_device_counter(device, WARPSCOPE_ALL_LAUNCHES, "cycles", &run->cycles) ||
        warpscope_device_counter(device, WARPSCOPE_ALL_LAUNCHES, "stall_memory", &run->stalls))
        return argument;
    return NULL;
}

static void different_gpus_run_at_once_as_they_do_alone(void **state)
{
    static const char *const options[] = {
        "--threads 2 --gpu tiny",
        "--threads 2 --gpu v100 --set sm.count=6 --set sm.scheduler=lrr --set dram.size_mib=64",
    };
    runner alone[2], together[2];
    pthread_barrier_t meeting;
    pthread_t thread;
    void *failure;

    (void)state;
    pthread_barrier_init(&meeting, NULL, 2);
    for (int i = 0; i < 2; i++) {
        alone[i] = (runner){ .b = open_bench(options[i]) };
        assert_null(run_rounds(&alone[i]));
        warpscope_device_destroy(alone[i].b.device);
    }
    for (int i = 0; i < 2; i++)
        together[i] = (runner){ .b = open_bench(options[i]), .meeting = &meeting };
    assert_int_equal(pthread_create(&thread, NULL, run_rounds, &together[0]), 0);
    assert_null(run_rounds(&together[1]));
    pthread_join(thread, &failure);
    assert_null(failure);
    assert_int_not_equal(alone[0].cycles, alone[1].cycles);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(together[i].sum, ROUNDS);
        assert_int_equal(together[i].cycles, alone[i].cycles);
        assert_int_equal(together[i].stalls, alone[i].stalls);
        warpscope_device_destroy(together[i].b.device);
    }
    pthread_barrier_destroy(&meeting);
}

static void options_shape_the_device(void **state)
{
    bench limited = open_bench(SMALL_GPU " --max-cycles 10");
    warpscope_device *none;
    double count;

    (void)state;
    OK(warpscope_device_number(limited.device, "sm.count", &count));
    assert_int_equal(count, 2);
    OK(launch(limited.add, NULL, THREADS, limited.data, 1));
    assert_int_equal(warpscope_device_wait(limited.device), WARPSCOPE_LIMIT);
    warpscope_device_destroy(limited.device);
    assert_int_equal(warpscope_device_create("--set sm.cuont=2", &none), WARPSCOPE_BAD_INPUT);
    assert_non_null(strstr(warpscope_last_message(), "sm.count"));
}

static void the_hosts_rounding_mode_is_kept(void **state)
{
    const bench *b = *state;

    fesetround(FE_UPWARD);
    OK(launch(b->add, NULL, THREADS, b->data, 1));
    OK(warpscope_device_wait(b->device));
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
}

static void a_child_makes_its_own_default_device(void **state)
{
    const bench *b = *state;
    warpscope_device *device;
    int status;
    pid_t child = fork();

    if (child == 0)
        _exit(warpscope_device_wait(b->device) != WARPSCOPE_UNSUPPORTED ||
              warpscope_default_device(&device) || warpscope_device_wait(device));
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(launches_run_and_are_counted),
        TEST(the_device_advances_only_as_far_as_a_call_waits),
        TEST(a_full_queue_makes_room),
        TEST(host_functions_run_in_their_place),
        TEST(events_give_simulated_time),
        TEST(variables_are_initialized_and_relocated),
        TEST(rows_keep_their_gaps),
        TEST(refusals_leave_the_device_working),
        TEST(a_freed_buffer_is_not_taken_for_host_memory),
        TEST(given_registers_set_the_occupancy),
        TEST(bad_code_is_named_at_submission),
        TEST(a_fault_is_sticky_and_drops_the_queue),
        TEST(a_reset_gives_all_memory_back),
        TEST(host_threads_share_a_device),
        TEST(two_devices_run_apart),
        cmocka_unit_test(different_gpus_run_at_once_as_they_do_alone),
        cmocka_unit_test(options_shape_the_device),
        TEST(the_hosts_rounding_mode_is_kept),
        TEST(a_child_makes_its_own_default_device),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
