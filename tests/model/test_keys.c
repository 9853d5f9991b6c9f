/* Every number of the GPU description changes the model: kernels that use every part run on a
 * small GPU, and again with each key halved or doubled. */
#include <stdio.h>
#include <string.h>

#include "kernels.h"

#define SMALL_GPU \
    "sm.count=4 gpc.count=2 cta.first_sms=0 sm.max_warps=16 sm.max_ctas=4 sm.registers=32768 " \
    "shared.max_kib=48 " \
    "shared.step_kib=8 l1.size_kib=120 l1.ways=4 l1.mshrs=64 icache.size_kib=2 " \
    "crossbar.credits=96 " \
    "l2.size_kib=64 l2.ways=8 l2.link_bytes=64 dram.channels=2 dram.bus_bits=256 dram.banks=8 " \
    "sm.scheduler=two_level sm.active_warps=2 sm.memory_slots=3 sm.memory_queue=8 " \
    "crossbar.write_credits=32 crossbar.queue=32 dram.write_batch=8 icache.second_kib=1 "

#define EIGHT(text) text text text text text text text text
#define LONG_BRANCH EIGHT(EIGHT("mad.lo.u32 %r1, %r1, %r1, %r2;"))

static const char everything[] =
    "ld.global.u32 %r1, [%a+2000000]; mad.wide.u32 %d0, %r1, 1, %a; ld.global.u32 %r1, "
    "[%d0+3000000];"
    "add.u32 %r1, %r1, %g; mov.u64 %d1, %own;" RIG_LOOP(
        "mad.lo.u32 %r1, %r1, 1664525, 1013904223; mul.hi.u32 %r2, %r1, 32768;"
        "mad.wide.u32 %d0, %r2, 4, %a; ld.global.u32 %r3, [%d0]; st.global.u32 [%own], %r1;"
        "ld.global.u32 %r8, [%own+65536]; red.global.add.u32 [%d0+131072], 1;"
        "and.b32 %r4, %r1, 8188; add.u32 %r4, %r4, %s; ld.shared.u32 %r5, [%r4];"
        "st.shared.u32 [%r4], %r5; bar.sync 0;"
        "and.b32 %r6, %r1, 3072; and.b32 %r7, %r2, 64; or.b32 %r6, %r6, %r7; mov.u64 %d2, table;"
        "mad.wide.u32 %d2, %r6, 1, %d2; ld.const.u32 %r6, [%d2]; add.u32 %r3, %r3, %r5;"
        "div.u32 %r3, %r3, %r6; popc.b32 %r3, %r3; shfl.sync.bfly.b32 %r3, %r3, 1, 31, -1;"
        "setp.gt.u32 %p0, %r3, %r8; vote.sync.ballot.b32 %r3, %p0, -1; cvt.u64.u32 %d3, %r3;"
        "add.u64 %d3, %d3, %d1; mul.lo.u64 %d5, %d3, %d0; mul.lo.u64 %d3, %d3, %d3;"
        "xor.b64 %d3, %d3, %d5; div.u64 %d3, %d3, %d0;"
        "shl.b64 %d1, %d3, %r3; cvt.rn.f64.u64 %d4, %d1; fma.rn.f64 %d4, %d4, %d4, %d4;"
        "div.rn.f64 %d4, %d4, %d1; sqrt.rn.f64 %d4, %d4; rcp.rn.f64 %d4, %d4;"
        " cvt.rn.f32.f64 %f0, %d4;"
        "fma.rn.f32 %f0, %f0, %f0, %f0; div.rn.f32 %f0, %f0, %f1; rcp.rn.f32 %f0, %f0;"
        "sqrt.rn.f32 %f0, %f0; ex2.approx.ftz.f32 %f0, %f0; rsqrt.approx.f32 %f0, %f0;"
        "sin.approx.f32 %f1, %f0; mov.b32 %r3, %f1; fma.rn.f16x2 %r3, %r3, %r3, %r3;"
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%f4, %f5, %f6, %f7},"
        "{%r3, %r3, %r3, %r3}, {%r3, %r3}, {%f4, %f5, %f6, %f7};"
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%f8, %f9, %f10, %f11},"
        "{%r3, %r3, %r3, %r3}, {%r1, %r3}, {%f8, %f9, %f10, %f11};"
        "add.f32 %f1, %f4, %f8; tex.2d.v4.f32.f32 {%r3, _, _, _}, [%image, {%f1, %f1}];"
        "tex.1d.v4.f32.s32 {%f1, _, _, _}, [%row, {%r3}]; st.shared.f32 [%s], %f1;"
        "red.shared.add.f32 [%s], %f1; atom.shared.add.u32 %r3, [%r4], %r1;"
        "red.global.add.u32 [%own+196608], %r3; red.global.add.u32 [%own+196608], %r1;"
        "red.global.add.f32 [%a+8], %f1; ld.global.cg.u32 %r3, [%a+4096];"
        "st.global.u32 [%d0], %r3; st.global.u32 [%a+8192], %r3; st.global.u32 [%a+8196], %r3;"
        "setp.gt.u32 %p1, %r2, 20000; @%p1 bra skipped;" LONG_BRANCH "skipped:");

static const char asynchronous[] = FETCH_IN_BULK("4096")
    PRODUCT_FROM_SHARED PRODUCT_FROM_SHARED PRODUCT_FROM_REGISTERS AWAIT_PRODUCTS(
        "0") "st.shared.f32 [%s], %f0;" EXPECT("16") BULK_LOAD("%a", "16") AWAIT("1")
        BULK_STORE("%a+8192", "16") "cp.async.bulk.wait_group 0;" READ_NEIGHBOUR;

static bool is_asynchronous(const ws_gpu_key *key)
{
    static const char *const groups[] = { "wgmma.", "copy.", "mbarrier.", "cluster." };

    for (size_t i = 0; i < WS_COUNT(groups); i++)
        if (!strncmp(key->key, groups[i], strlen(groups[i])))
            return true;
    return false;
}

/* What programs are told, or limits that other tests reach. */
static const char *const not_timed[] = { "name",          "product",          "validated",
                                         "cta.first_sms", "cluster.lone_sms", "compute_capability",
                                         "dram.size_mib" };

/* Where neither half nor twice the value reaches a limit of this kernel. */
static const char *const own_values[] = {
    "sm.scheduler=gto",
    "cta.placement=pack",
    "sm.register_step=64",
    "sm.thread_registers=16",
    "shared.reserved_bytes=8192",
    "shared.max_kib=20",
    "sm.registers=16384",
    "l1.tags_per_cycle=1",
    "gpc.count=1",
    "shared.step_kib=48",
    "crossbar.reply_bytes=8",
    "shared.conflict_latency=100",
    "launch.concurrent=1",
    "l1.stores=no_allocate",
    "shared.atomic_latency=500",
    "icache.second_kib=128",
    "constant.fill_latency=5000",
    "cta.interval=2000",
    "l1.merged_stores=0",
    "l2.merged_reads=1",
    "tlb.page_mib=2",
    "l2.woven=no",
    "wgmma.queue=1",
    "wgmma.least_cycles=100",
    "copy.requests=2",
    "mbarrier.patience=0",
    "copy.bytes=8",
};

static void changed_setting(const ws_gpu *gpu, const ws_gpu_key *key, char *text, size_t size)
{
    const char *value = (const char *)gpu + key->offset;
    size_t length = strlen(key->key);

    for (size_t i = 0; i < WS_COUNT(own_values); i++) {
        if (!strncmp(own_values[i], key->key, length) && own_values[i][length] == '=') {
            snprintf(text, size, SMALL_GPU "%s", own_values[i]);
            return;
        }
    }
    if (key->type == WS_KEY_REAL) {
        snprintf(text, size, SMALL_GPU "%s=%f", key->key, *(const double *)value * 4);
        return;
    }

    uint32_t number = *(const uint32_t *)value;

    snprintf(text, size, SMALL_GPU "%s=%u", key->key,
             !strncmp(key->key, "cost.", 5)                   ? 3 * number + 8
             : number % 2 || !strcmp(key->key, "l1.size_kib") ? 2 * number
                                                              : number / 2);
}

static bool is_timed(const ws_gpu_key *key)
{
    for (size_t i = 0; i < WS_COUNT(not_timed); i++)
        if (!strcmp(key->key, not_timed[i]))
            return false;
    return true;
}

static void expect_changes(rig_job job, bool of_asynchronous_keys)
{
    const rig_result *result = rig_run(job);
    const ws_gpu gpu = result->gpu;
    const ws_stats stats = result->stats;
    const uint64_t end = result->end_cycle;
    unsigned idle_keys = 0;

    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++) {
        char settings[1024];

        if (!is_timed(key) || is_asynchronous(key) != of_asynchronous_keys)
            continue;
        changed_setting(&gpu, key, settings, sizeof settings);
        job.settings = settings;
        result = rig_run(job);
        if (result->end_cycle == end && !memcmp(&result->stats, &stats, sizeof stats)) {
            print_error("%s changes nothing\n", settings + strlen(SMALL_GPU));
            idle_keys++;
        }
    }
    assert_int_equal(idle_keys, 0);
}

static void every_key_changes_the_run(void **state)
{
    (void)state;
    expect_changes((rig_job){ .body = everything,
                              .ctas = 15,
                              .threads = 128,
                              .n = 3,
                              .registers = 65,
                              .bytes = 4 << 20,
                              .rivals = 1,
                              .copied_in = true,
                              .settings = SMALL_GPU },
                   false);
    expect_changes(
        (rig_job){
            .body = asynchronous, .ctas = 2, .cluster = 2, .threads = 128, .settings = SMALL_GPU },
        true);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(every_key_changes_the_run) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
