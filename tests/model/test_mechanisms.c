/* What was learnt from an H100 beyond latencies and rates, each on a kernel that shows it alone. */
#include "core/exec/occupancy.h"
#include "kernels.h"

static ws_stats stats_of(const char *body, uint32_t ctas, const char *settings)
{
    return rig_run((rig_job){ .body = body, .ctas = ctas, .settings = settings })->stats;
}

static void four_reads_from_one_gpc_become_one(void **state)
{
    const char *body = "ld.global.u32 %r1, [%a];" KEEP("%r1");

    (void)state;
    assert_int_equal(stats_of(body, 16, "sm.count=16 gpc.count=1").l2_read_sectors, 4);
    assert_int_equal(stats_of(body, 16, "sm.count=16 gpc.count=8").l2_read_sectors, 8);
    assert_int_equal(stats_of(body, 16, "sm.count=16 l2.merged_reads=1").l2_read_sectors, 16);
}

static void a_load_hits_what_a_store_left_in_l1(void **state)
{
    const char *body = "st.global.u32 [%own], %t; mad.wide.u32 %d0, %n, 4, %own;"
                       "ld.global.u32 %r1, [%d0];" KEEP("%r1");

    (void)state;
    assert_int_equal(stats_of(body, 1, "").l1_load_hit_sectors, 4);
    assert_int_equal(stats_of(body, 1, "l1.stores=no_allocate").l1_load_hit_sectors, 0);
}

static void a_load_misses_the_rest_of_a_sector_that_a_store_began(void **state)
{
    const char *store = "mad.wide.u32 %d0, %t, 8, %a; st.global.u32 [%d0], %t;"
                        "mad.wide.u32 %d0, %n, 4, %d0;";

    (void)state;
    for (uint32_t beside = 0; beside < 2; beside++) {
        rig_job job = { .body = rig_repeat(store, "", 0, "ld.global.u32 %r1, [%d0];" KEEP("%r1")),
                        .n = beside };

        assert_int_equal(rig_run(job)->stats.l1_load_hit_sectors, beside ? 0 : 8);
    }
}

/* The second load has its line in L2, from the store. The clock is read when it has come. */
static void a_warps_misses_come_back_in_order(void **state)
{
    const char *before = "st.global.u32 [%own], %t; fence.sc.gpu; mov.u32 %r4, %clock;";
    const char *after =
        "ld.volatile.global.u32 %r2, [%own]; st.volatile.shared.u32 [%s], %r2;"
        "mov.u32 %r5, %clock; sub.u32 %r5, %r5, %r4; st.global.u32 [%a], %r5;" KEEP("%r1");
    const char *miss = "ld.volatile.global.u32 %r1, [%own+65536];";
    uint32_t alone = rig_run((rig_job){ .body = rig_repeat(before, miss, 0, after) })->words[0];

    (void)state;
    assert_true(rig_run((rig_job){ .body = rig_repeat(before, miss, 1, after) })->words[0] >
                alone + 100);
}

/* Two stores fill 8 lines between them. Both wait for the first's translation. */
#define INTERLEAVED_STORES \
    "mad.wide.u32 %d0, %t, 32, %a; st.global.v4.u32 [%d0], {%t, %t, %t, %t};" \
    "st.global.v4.u32 [%d0+16], {%t, %t, %t, %t};"

static void stores_that_wait_to_leave_merge(void **state)
{
    (void)state;
    assert_int_equal(stats_of(INTERLEAVED_STORES, 1, "l1.merged_stores=0").l2_write_sectors, 64);
    assert_int_equal(stats_of(INTERLEAVED_STORES, 1, "").l2_write_sectors, 32);
}

static void a_sector_that_stores_have_filled_needs_no_read(void **state)
{
    const char *read = "fence.sc.gpu; ld.global.cg.u32 %r1, [%d0];" KEEP("%r1");
    const char *half = "mad.wide.u32 %d0, %t, 32, %a; st.global.v4.u32 [%d0], {%t, %t, %t, %t};";

    (void)state;
    assert_int_equal(stats_of(rig_repeat(INTERLEAVED_STORES, "", 0, read), 1, "l1.merged_stores=0")
                         .dram_read_bytes,
                     0);
    assert_int_equal(stats_of(rig_repeat(half, "", 0, read), 1, "").dram_read_bytes, 1024);
}

static void evicting_part_of_a_sector_reads_it_first(void **state)
{
    rig_job job = { .body = STRIDED_STORE,
                    .ctas = 64,
                    .threads = 256,
                    .bytes = 2 << 20,
                    .settings = "l2.size_kib=320" };
    ws_stats stats;

    (void)state;
    job.n = 32;
    stats = rig_run(job)->stats;
    assert_true(stats.dram_write_bytes > 0);
    assert_int_equal(stats.dram_read_bytes, stats.dram_write_bytes);
    job.n = 1;
    job.ctas *= 32;
    stats = rig_run(job)->stats;
    assert_true(stats.dram_write_bytes > 0);
    assert_int_equal(stats.dram_read_bytes, 0);
}

static uint64_t walks_of(const char *second_load)
{
    rig_job job = { .body = rig_repeat("ld.global.u32 %r1, [%a]; mad.wide.u32 %d0, %r1, 1, %a;",
                                       second_load, 1, KEEP("%r1")),
                    .bytes = 5 << 20,
                    .settings = "tlb.page_mib=2 tlb.miss_latency=100000" };

    return rig_run(job)->stats.cycles / 100000;
}

static void only_the_first_access_to_a_page_waits_for_a_walk(void **state)
{
    (void)state;
    assert_int_equal(walks_of("ld.global.u32 %r1, [%d0+4096];"), 1);
    assert_int_equal(walks_of("ld.global.u32 %r1, [%d0+4194304];"), 2);
}

static void integer_atomics_at_a_uniform_address_are_combined(void **state)
{
    (void)state;
    assert_int_equal(stats_of("red.global.add.u32 [%a], %t;", 1, "").l2_atomic_sectors, 1);
    assert_int_equal(stats_of("red.shared.max.u32 [%s], %t;", 1, "").shared_wavefronts, 1);
    assert_int_equal(stats_of("red.global.inc.u32 [%a], %t;", 1, "").l2_atomic_sectors, 32);
    assert_int_equal(rig_run((rig_job){ .body = "red.global.add.u32 [%a], %t;" })->words[0],
                     31 * 32 / 2);
}

static void an_access_of_no_lane_takes_its_turn(void **state)
{
    (void)state;
    assert_int_equal(
        stats_of("setp.gt.u32 %p0, %t, 99; @%p0 st.shared.u32 [%s], %t;", 1, "").lsu_busy_cycles,
        1);
}

/* The profiler's are 100, 132 and 196 where these have 96, 128 and 192. */
static void the_carve_out_is_the_drivers(void **state)
{
    const uint32_t rows[][3] = {
        /* threads, bytes of a CTA, KiB */
        { 512, 0, 16 },    { 256, 0, 32 },     { 64, 0, 32 },
        { 256, 1024, 32 }, { 512, 4096, 64 },  { 64, 1024, 64 },
        { 256, 4096, 96 }, { 256, 6144, 128 }, { 32, 4480, 192 },
    };
    const ws_gpu *gpu = &rig_run((rig_job){ .body = "" })->gpu;

    (void)state;
    for (size_t i = 0; i < WS_COUNT(rows); i++)
        assert_int_equal(ws_occupancy_of(gpu, rows[i][0], 32, rows[i][1]).carveout_bytes,
                         rows[i][2] * 1024);
}

static void neighbouring_ctas_share_a_gpc_and_few_are_spread_over_all(void **state)
{
    const uint32_t expected[] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, /* and then */ 0, 1, 2, 3, 6 };
    const rig_result *result =
        rig_run((rig_job){ .body = "nanosleep.u32 1000;",
                           .ctas = WS_COUNT(expected),
                           .settings = "sm.count=9 gpc.count=3 cta.first_sms=2" });

    (void)state;
    for (size_t cta = 0; cta < WS_COUNT(expected); cta++)
        assert_int_equal(result->ctas[cta].sm, expected[cta]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_reads_from_one_gpc_become_one),
        cmocka_unit_test(a_load_hits_what_a_store_left_in_l1),
        cmocka_unit_test(a_load_misses_the_rest_of_a_sector_that_a_store_began),
        cmocka_unit_test(a_warps_misses_come_back_in_order),
        cmocka_unit_test(stores_that_wait_to_leave_merge),
        cmocka_unit_test(a_sector_that_stores_have_filled_needs_no_read),
        cmocka_unit_test(evicting_part_of_a_sector_reads_it_first),
        cmocka_unit_test(only_the_first_access_to_a_page_waits_for_a_walk),
        cmocka_unit_test(integer_atomics_at_a_uniform_address_are_combined),
        cmocka_unit_test(an_access_of_no_lane_takes_its_turn),
        cmocka_unit_test(the_carve_out_is_the_drivers),
        cmocka_unit_test(neighbouring_ctas_share_a_gpc_and_few_are_spread_over_all),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
