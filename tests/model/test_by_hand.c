/* Pins the model to arithmetic that can be done by hand. Most tests run a kernel at two lengths and
 * look at the difference, which leaves out the fixed costs. */
#include <stdio.h>

#include "core/exec/occupancy.h"
#include "kernels.h"

/* Instruction fetch then hides behind every other wait. */
#define QUICK_FETCH "icache.miss_latency=1 "
/* Every slice is then 250 cycles away. */
#define EVEN_L2 "l2.latency=50 l2.latency_spread=0 "

/* The cycles that 64 more copies of `line` add. */
static uint64_t cycles_of_64(rig_job job, const char *before, const char *line, const char *after)
{
    job.body = rig_repeat(before, line, 64, after);

    uint64_t shorter = cycles_of(job);

    job.body = rig_repeat(before, line, 128, after);
    return cycles_of(job) - shorter;
}

static uint64_t cycles_of_chain(const char *settings, uint32_t threads)
{
    return cycles_of_64((rig_job){ .settings = settings, .threads = threads },
                        "cvt.rn.f32.u32 %f0, %t;", "fma.rn.f32 %f0, %f0, %f0, %f0;",
                        "st.shared.f32 [%s], %f0;");
}

static void dependent_chain_takes_a_latency_a_link(void **state)
{
    (void)state;
    assert_int_equal(cycles_of_chain(QUICK_FETCH, 32), 64 * 4);
    assert_int_equal(cycles_of_chain(QUICK_FETCH "cost.f32.latency=11", 32), 64 * 11);
}

static void warps_hide_latency_until_issue_is_the_limit(void **state)
{
    (void)state;
    /* Two warps a sub-core still wait 4 cycles a link; eight take 8, one for each issue. */
    assert_int_equal(cycles_of_chain(QUICK_FETCH "sm.scheduler=lrr", 256), 64 * 4);
    assert_in_range(cycles_of_chain(QUICK_FETCH "sm.scheduler=lrr", 1024), 64 * 8, 64 * 8 + 8);
}

static void a_unit_takes_an_instruction_an_interval(void **state)
{
    (void)state;
    assert_int_equal(cycles_of_chain(QUICK_FETCH "sm.scheduler=lrr cost.f32.interval=5", 1024),
                     64 * 8 * 5);
}

static void bank_conflicts_are_the_common_factor_of_stride_and_banks(void **state)
{
    const uint32_t ways_by_stride[][2] = { { 0, 1 },  { 1, 1 },   { 2, 2 },   { 3, 1 }, { 4, 4 },
                                           { 12, 4 }, { 16, 16 }, { 32, 32 }, { 33, 1 } };

    (void)state;
    for (size_t i = 0; i < WS_COUNT(ways_by_stride); i++) {
        ws_stats stats =
            rig_run((rig_job){ .body = STRIDED_SHARED_STORE, .n = ways_by_stride[i][0] })->stats;

        assert_int_equal(stats.shared_requests, 1);
        assert_int_equal(stats.shared_wavefronts, ways_by_stride[i][1]);
        assert_int_equal(stats.shared_bank_conflicts, ways_by_stride[i][1] - 1);
    }
}

static void a_32_way_conflict_takes_32_cycles(void **state)
{
    (void)state;
    assert_int_equal(cycles_of_64((rig_job){ .settings = QUICK_FETCH, .n = 32 }, SHARED_ADDRESS,
                                  "st.volatile.shared.u32 [%r0], %t;", ""),
                     64 * 32);
    /* A load that needs the one before it takes 23 cycles, 2 for each conflict, and 5 for the add,
     * whose result takes 1 more to reach another unit.
     */
    assert_int_equal(cycles_of_64((rig_job){ .settings = QUICK_FETCH, .n = 32 }, SHARED_ADDRESS,
                                  "ld.volatile.shared.u32 %r1, [%r0]; add.u32 %r0, %r0, %r1;",
                                  "st.shared.u32 [%s], %r0;"),
                     64 * (23 + 2 * 31 + 5 + 1));
}

/* One of 32 warps gets into the unit in each cycle, and the queue is why the other 31 do not. */
static void a_full_queue_is_not_blamed_on_the_scheduler(void **state)
{
    const uint64_t *cycles =
        rig_run((rig_job){ .body = rig_repeat(SHARED_ADDRESS, "st.volatile.shared.u32 [%r0], %t;",
                                              200, ""),
                           .threads = 1024,
                           .n = 1,
                           .settings = QUICK_FETCH "sm.scheduler=lrr" })
            ->stats.state_cycles;

    (void)state;
    assert_in_range(cycles[WS_STATE_MEMORY_QUEUE], 30 * 32 * 200, 31 * 32 * 200);
}

static void wide_shared_loads_pass_by_quarter_warps(void **state)
{
    rig_job job = { .body =
                        SHARED_ADDRESS "ld.volatile.shared.v4.u32 {%r1, %r2, %r3, %r4}, [%r0];" };

    (void)state;
    job.n = 4;
    assert_int_equal(rig_run(job)->stats.shared_wavefronts, 4);
    job.n = 8;
    assert_int_equal(rig_run(job)->stats.shared_wavefronts, 8);
    job.n = 0;
    assert_int_equal(rig_run(job)->stats.shared_wavefronts, 2);
}

static void sectors_follow_the_stride(void **state)
{
    /* Stride in words; sectors; bytes from DRAM, which sends sectors in pairs. */
    const uint32_t rows[][3] = { { 0, 1, 64 },     { 1, 4, 128 },   { 2, 8, 256 },
                                 { 4, 16, 512 },   { 8, 32, 1024 }, { 16, 32, 2048 },
                                 { 32, 32, 2048 }, { 3, 12, 384 } };

    (void)state;
    for (size_t i = 0; i < WS_COUNT(rows); i++) {
        const rig_result *result = rig_run((rig_job){ .body = STRIDED_LOAD, .n = rows[i][0] });

        assert_int_equal(result->stats.global_load_requests, 1);
        assert_int_equal(result->stats.l1_load_sectors, rows[i][1]);
        assert_int_equal(result->stats.l2_read_sectors, rows[i][1]);
        assert_int_equal(result->stats.dram_read_bytes, rows[i][2]);
        assert_int_equal(result->traffic.load_sectors, rows[i][1]);
        assert_int_equal(result->traffic.dram_read_bytes, rows[i][2]);
        result = rig_run((rig_job){ .body = STRIDED_STORE, .n = rows[i][0] });
        assert_int_equal(result->stats.l1_store_sectors, rows[i][1]);
        assert_int_equal(result->stats.l2_write_sectors, rows[i][1]);
        assert_int_equal(result->traffic.store_sectors, rows[i][1]);
    }
}

/* The cycles of one link in a chain of loads of the same word, less the 5 of its 64-bit add. */
static uint64_t load_latency(const char *load, const char *settings)
{
    char line[128];

    snprintf(line, sizeof line, "%s.u64 %%d1, [%%d0]; add.u64 %%d0, %%d0, %%d1;", load);
    return cycles_of_64((rig_job){ .settings = settings }, "mov.u64 %d0, %a;", line,
                        "st.shared.u64 [%s], %d0;") /
               64 -
           5;
}

static void hits_take_the_latency_of_their_level(void **state)
{
    (void)state;
    assert_int_equal(load_latency("ld.global.ca", QUICK_FETCH), 32);
    assert_int_equal(load_latency("ld.global.nc", QUICK_FETCH "l1.latency=40"), 40);
    assert_int_equal(load_latency("ld.global.cg", QUICK_FETCH EVEN_L2), 32 + 100 + 50 + 100);
    assert_int_equal(load_latency("ld.volatile.global", QUICK_FETCH EVEN_L2 "crossbar.latency=7"),
                     32 + 7 + 50 + 7);
}

static void streamed_loads_leave_other_lines_in_l1(void **state)
{
    /* One line is read, then 64 KiB pass through an L1 of 8, then the line is read again. */
    const char *format = "ld.global.u32 %%r1, [%%own]; mad.wide.u32 %%d0, %%r1, 1, %%own; %s"
                         "mad.wide.u32 %%d0, %%r1, 1, %%own; ld.global.u32 %%r1, [%%d0];"
                         "st.shared.u32 [%%s], %%r1;";
    const char *passes[] = {
        RIG_LOOP("add.u64 %d0, %d0, 128; ld.global.ca.u32 %r2, [%d0]; add.u32 %r1, %r1, %r2;"),
        RIG_LOOP("add.u64 %d0, %d0, 128; ld.global.cs.u32 %r2, [%d0]; add.u32 %r1, %r1, %r2;"),
    };

    (void)state;
    for (size_t streamed = 0; streamed < WS_COUNT(passes); streamed++) {
        char body[1024];

        snprintf(body, sizeof body, format, passes[streamed]);
        assert_int_equal(
            rig_run(
                (rig_job){ .body = body, .n = 512, .settings = "l1.size_kib=24 shared.max_kib=16" })
                ->stats.l1_load_hit_sectors,
            4 * streamed);
    }
}

static void occupancy_stops_at_the_first_limit(void **state)
{
    const struct {
        uint32_t threads, registers, shared, ctas;
        ws_occupancy_limit limit;
    } rows[] = {
        { 256, 32, 0, 8, WS_LIMIT_WARPS },      { 768, 16, 0, 2, WS_LIMIT_WARPS },
        { 32, 16, 0, 32, WS_LIMIT_CTAS },       { 256, 33, 0, 6, WS_LIMIT_REGISTERS },
        { 128, 72, 0, 7, WS_LIMIT_REGISTERS },  { 1024, 65, 0, 0, WS_LIMIT_REGISTERS },
        { 128, 32, 49152, 4, WS_LIMIT_SHARED }, { 128, 32, 232449, 0, WS_LIMIT_SHARED },
    };

    (void)state;
    for (size_t i = 0; i < WS_COUNT(rows); i++) {
        const rig_result *result = rig_try((rig_job){ .body = "nanosleep.u32 2000;",
                                                      .ctas = 40,
                                                      .threads = rows[i].threads,
                                                      .registers = rows[i].registers,
                                                      .shared_bytes = rows[i].shared,
                                                      .settings = "sm.count=1" });
        ws_occupancy occupancy =
            ws_occupancy_of(&result->gpu, rows[i].threads, rows[i].registers, rows[i].shared);
        uint32_t at_once = 0;

        assert_int_equal(occupancy.ctas_per_sm, rows[i].ctas);
        assert_int_equal(occupancy.limit, rows[i].limit);
        assert_int_equal(result->error.cause, rows[i].ctas ? WS_CAUSE_NONE : WS_CAUSE_NO_RESOURCES);
        for (unsigned cta = 0; cta < 40; cta++)
            at_once += result->ctas[cta].start < result->ctas[0].end;
        assert_int_equal(at_once, rows[i].ctas);
    }
}

static double dram_bytes_per_cycle(const char *settings)
{
    rig_job job = {
        .body = "mul.wide.u32 %d0, %g, 16; add.u64 %d0, %d0, %a;"
                "ld.global.v4.u32 {%r0, %r1, %r2, %r3}, [%d0]; and.b32 %r0, %r0, %r1;"
                "and.b32 %r0, %r0, %r2; and.b32 %r0, %r0, %r3; st.shared.u32 [%s], %r0;",
        .threads = 256,
        .ctas = 2048,
        .bytes = 32 << 20,
        .settings = settings,
    };
    ws_stats shorter = rig_run(job)->stats;

    job.ctas *= 4;

    ws_stats longer = rig_run(job)->stats;

    assert_int_equal(longer.dram_read_bytes, job.bytes);
    return (double)(longer.dram_read_bytes - shorter.dram_read_bytes) /
           (double)(longer.cycles - shorter.cycles);
}

static void a_stream_reaches_the_peak_of_dram(void **state)
{
    /* 5120 bits, twice in each tick of 2619 MHz, in a cycle of 1980 MHz. */
    const double peak = 5120.0 / 8 * 2 * 2619 / 1980;

    (void)state;
    assert_in_range(1000 * dram_bytes_per_cycle("dram.refresh_share=0") / peak, 980, 1005);
    assert_in_range(1000 * dram_bytes_per_cycle("dram.refresh_share=0.2 dram.bus_bits=2560") / peak,
                    392, 402);
}

static void atomics_on_one_word_take_turns(void **state)
{
    const rig_job job = { .settings = "l2.atomic_cycles=3 l2.float_atomic_cycles=5" };
    const char *hidden = "mad.wide.u32 %d0, %t, %n, %a;"; /* that all lanes have one address */

    (void)state;
    assert_int_equal(cycles_of_64(job, hidden, "red.global.add.u32 [%d0], %t;", ""), 64 * 32 * 3);
    assert_int_equal(cycles_of_64(job, "", "red.global.add.f32 [%a], 1.0;", ""), 64 * 32 * 5);
}

static void one_mshr_allows_one_miss_a_round_trip(void **state)
{
    rig_job job = { .body = STRIDED_LOAD, .n = 32, .copied_in = true };

    (void)state;
    job.settings = EVEN_L2 "l2.halves=1 l1.mshrs=1";

    uint64_t one = cycles_of(job);

    job.settings = EVEN_L2 "l2.halves=1 l1.mshrs=2";
    assert_in_range(one - cycles_of(job), 16 * 250 - 2, 16 * 250 + 2);
}

static void ctas_start_at_the_rate_of_the_dispatcher(void **state)
{
    rig_job job = { .body = "", .ctas = 1000, .settings = "cta.interval=7 launch.cycles=500" };
    const rig_result *result = rig_run(job);

    (void)state;
    for (unsigned cta = 0; cta < job.ctas; cta++)
        assert_int_equal(result->ctas[cta].start, 500 + 7 * cta);
    assert_int_equal(result->stats.cycles, result->ctas[job.ctas - 1].end);
}

static void a_cta_slot_keeps_its_warp_slots(void **state)
{
    const rig_result *result = rig_run((rig_job){
        .body = "mul.lo.u32 %r0, %c, 77; and.b32 %r0, %r0, 63; nanosleep.u32 %r0;"
                "mov.u32 %r1, %warpid; mad.wide.u32 %d0, %c, 4, %a; setp.eq.u32 %p0, %t, 32;"
                "@%p0 st.global.u32 [%d0], %r1;",
        .ctas = 200,
        .threads = 96,
        .settings = "sm.count=2" });

    (void)state;
    for (unsigned cta = 0; cta < 200; cta++)
        assert_int_equal(result->words[cta], 3 * result->ctas[cta].slot + 1);
}

static void a_copy_takes_its_time_and_warms_l2(void **state)
{
    rig_job job = { .body = STRIDED_LOAD,
                    .n = 1,
                    .bytes = 1000000,
                    .copied_in = true,
                    .settings = "clock_mhz=1000 host.gb_per_s=10 host.latency_ns=500" };
    const rig_result *result = rig_run(job);

    (void)state;
    assert_int_equal(result->end_cycle - result->stats.cycles, 500 + 1000000 / 10);
    assert_int_equal(result->stats.l2_read_hit_sectors, 4);
    job.options.cold = true;
    assert_int_equal(rig_run(job)->stats.l2_read_hit_sectors, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dependent_chain_takes_a_latency_a_link),
        cmocka_unit_test(warps_hide_latency_until_issue_is_the_limit),
        cmocka_unit_test(a_unit_takes_an_instruction_an_interval),
        cmocka_unit_test(bank_conflicts_are_the_common_factor_of_stride_and_banks),
        cmocka_unit_test(a_32_way_conflict_takes_32_cycles),
        cmocka_unit_test(a_full_queue_is_not_blamed_on_the_scheduler),
        cmocka_unit_test(wide_shared_loads_pass_by_quarter_warps),
        cmocka_unit_test(sectors_follow_the_stride),
        cmocka_unit_test(hits_take_the_latency_of_their_level),
        cmocka_unit_test(streamed_loads_leave_other_lines_in_l1),
        cmocka_unit_test(occupancy_stops_at_the_first_limit),
        cmocka_unit_test(a_stream_reaches_the_peak_of_dram),
        cmocka_unit_test(atomics_on_one_word_take_turns),
        cmocka_unit_test(one_mshr_allows_one_miss_a_round_trip),
        cmocka_unit_test(ctas_start_at_the_rate_of_the_dispatcher),
        cmocka_unit_test(a_cta_slot_keeps_its_warp_slots),
        cmocka_unit_test(a_copy_takes_its_time_and_warms_l2),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
