/* Any description that validates runs to the right answer. WARPSCOPE_SEEDS=FIRST:COUNT tries
 * others, with waits as long as the keys allow. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/gpu_keys.h"
#include "kernels.h"

enum { CTAS = 9, THREADS = 64, ROUNDS = 2, FIRST_SUM = 16, QUICK_WAIT = 100 };

/* Each thread passes its number through shared, local and global memory, an asynchronous copy and
 * a shuffle, in every round, and adds what comes back to its own sum and to the total. */
static const char relay[] =
    ".local .b32 array[4]; mad.lo.u32 %r0, %t, 4, %s; xor.b32 %r1, %r0, 128;"
    "mad.wide.u32 %d1, %g, 132, %a; mov.u64 %d2, table; mad.wide.u32 %d2, %t, 4, %d2;"
    "mov.u32 %r9, 0;" RIG_LOOP(
        "st.global.u32 [%d1+8192], %g; fence.acq_rel.gpu;"
        "cp.async.ca.shared.global [%r0], [%d1+8192], 4; cp.async.wait_all; bar.sync 0;"
        "ld.shared.u32 %r2, [%r1]; bar.sync 0; st.volatile.local.u32 [array+4], %r2;"
        "ld.volatile.local.u32 %r2, [array+4]; shfl.sync.bfly.b32 %r2, %r2, 1, 31, -1;"
        "ld.const.u32 %r3, [%d2]; div.u32 %r2, %r2, 1; atom.global.add.u32 %r4, "
        "[%d1+8196], %r2;"
        "ld.global.u32 %r9, [%d1+8196]; add.u32 %r9, %r9, %r3; red.global.add.u32 [%a], "
        "%r2;") "st.global.u32 [%own+64], %r9;";

/* Beyond these the kernel does not fit, or the host takes long to set the model up or to wait. */
static const struct {
    const char *key;
    double least, greatest;
} narrowed[] = {
    { "compute_capability", 90, 129 },  { "sm.count", 1, 7 },
    { "dram.channels", 1, 9 },          { "l2.size_kib", 1, 1024 },
    { "sm.max_warps", 2, 64 },          { "sm.registers", 4096, 1 << 17 },
    { "shared.max_kib", 16, 256 },      { "shared.reserved_bytes", 0, 8192 },
    { "dram.size_mib", 2, 1 << 20 },    { "clock_mhz", 100, 4000 },
    { "dram.clock_mhz", 1000, 100000 }, { "dram.bus_bits", 128, 8192 },
};

static const char *const powers_of_two[] = { "shared.banks", "l2.interleave_bytes",
                                             "dram.row_bytes", "dram.burst_bytes" };

/* A third of the keys are at their least, which makes the queues tiny. */
static double pick_number(const ws_gpu_key *key, unsigned short *random)
{
    bool is_wait = key->unit && (!strcmp(key->unit, "cycles") || !strcmp(key->unit, "ns"));
    double least = key->least, greatest = key->greatest;

    if (is_wait && !getenv("WARPSCOPE_SEEDS"))
        greatest = fmin(greatest, QUICK_WAIT);
    for (size_t i = 0; i < WS_COUNT(narrowed); i++) {
        if (!strcmp(key->key, narrowed[i].key)) {
            least = narrowed[i].least;
            greatest = narrowed[i].greatest;
        }
    }

    double share = fmin(fmax(1.6 * erand48(random) - 0.55, 0), 1);
    double value = fmin(least - 1 + pow(greatest - least + 1, share), greatest);

    for (size_t i = 0; i < WS_COUNT(powers_of_two); i++)
        if (!strcmp(key->key, powers_of_two[i]))
            return exp2(round(log2(value)));
    return key->type == WS_KEY_INT ? round(value) : fmax(value, least);
}

static void put_setting(FILE *stream, const ws_gpu_key *key, unsigned short *random)
{
    if (key->type != WS_KEY_TEXT) {
        fprintf(stream, "%s=%.10g ", key->key, pick_number(key, random));
    } else if (key->choices) {
        const char *choice = key->choices;

        while (strchr(choice, '|') && erand48(random) < 0.6)
            choice = strchr(choice, '|') + 1;
        fprintf(stream, "%s=%.*s ", key->key, (int)strcspn(choice, "|"), choice);
    }
}

static bool validates(const char *settings)
{
    char *words = strdup(settings), *rest = words;
    ws_gpu gpu = { 0 };
    ws_error error;

    for (char *word; (word = strsep(&rest, " ")) && *word;)
        if (!ws_gpu_set(&gpu, word, &error))
            fail_msg("%s", error.message);
    free(words);
    return ws_gpu_validate(&gpu, &error);
}

/* To be freed. */
static char *random_settings(unsigned seed)
{
    unsigned short random[3] = { 0, seed, seed >> 16 };

    for (;;) {
        char *settings;
        size_t size;
        FILE *stream = open_memstream(&settings, &size);

        for (size_t i = 0; i < ws_gpu_key_count; i++)
            put_setting(stream, &ws_gpu_keys[i], random);
        fclose(stream);
        if (validates(settings))
            return settings;
        free(settings);
    }
}

static bool is_right(const rig_result *result)
{
    const unsigned count = CTAS * THREADS;

    for (unsigned thread = 0; thread < count; thread++)
        if (result->words[FIRST_SUM + thread] != ROUNDS * (thread ^ 33))
            return false;
    return !result->error.cause && result->words[0] == ROUNDS * count * (count - 1) / 2;
}

static void random_gpus_give_the_right_answer(void **state)
{
    char *asked = getenv("WARPSCOPE_SEEDS");
    unsigned first = asked ? strtoul(asked, &asked, 10) : 0;
    unsigned count = asked && *asked ? strtoul(asked + 1, NULL, 10) : 40, ran = 0;

    (void)state;
    for (unsigned seed = first; seed < first + count; seed++) {
        char *settings = random_settings(seed);
        const rig_result *result = rig_try((rig_job){ .body = relay,
                                                      .ctas = CTAS,
                                                      .threads = THREADS,
                                                      .n = ROUNDS,
                                                      .bytes = 1 << 17,
                                                      .copied_in = true,
                                                      .settings = settings });
        bool fits = result->error.cause != WS_CAUSE_NO_RESOURCES;

        if (fits && !is_right(result))
            fail_msg("seed %u: %s\n%s", seed, result->error.message, settings);
        ran += fits;
        free(settings);
    }
    assert_true(2 * ran > count);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(random_gpus_give_the_right_answer) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
