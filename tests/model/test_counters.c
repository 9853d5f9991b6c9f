/* Every counter has a kernel that moves it, and by how much where that is plain to see. */
#include <string.h>

#include "kernels.h"

#define LOAD_TWICE(between) \
    "ld.global.u32 %r1, [%own];" between \
    "ld.global.u32 %r2, [%d0]; add.u32 %r1, %r1, %r2;" KEEP("%r1")
#define DIVERGE \
    "and.b32 %r1, %t, 1; mov.u32 %r2, 0; loop: st.volatile.shared.u32 [%s], %r2;" \
    "add.u32 %r2, %r2, 1; setp.le.u32 %p0, %r2, %r1; @%p0 bra loop;"
#define CONSTANTS \
    "mov.u64 %d0, table; mad.wide.u32 %d0, %t, 16, %d0; ld.const.u32 %r1, [%d0];" KEEP("%r1")
#define CONSTANTS_FOR_NO_LANE \
    "mov.u64 %d0, table; mad.wide.u32 %d0, %t, 16, %d0; setp.gt.u32 %p0, %t, 31;" \
    "@%p0 ld.const.u32 %r1, [%d0];" KEEP("%r1")
#define PARAMETER_BY_ADDRESS \
    "mov.u64 %d1, count; ld.param.u32 %r2, [%d1]; st.shared.b32 [%s+4], %r2;"
#define LOCAL_ARRAY \
    ".local .b32 array[64]; mov.u64 %d0, array; mad.wide.u32 %d0, %n, 4, %d0;" \
    "st.volatile.local.u32 [%d0], %t;"
#define DOUBLE_FMA \
    ".reg .f64 %x; cvt.rn.f64.u32 %x, %t; fma.rn.f64 %x, %x, %x, %x; st.global.f64 [%a], %x;"
#define MATRIX_PRODUCT \
    "mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%r1, %r2}, {%t, %t, %t, %t}, {%t, %t}," \
    "{%t, %t};" KEEP("%r1")
#define SAMPLE \
    "cvt.rn.f32.u32 %f0, %t; tex.2d.v4.f32.f32 {%f1, _, _, _}, [%image, {%f0, 1.0}];" KEEP("%f1")
#define UPDATE_AND_STORE \
    "ld.global.u32 %r1, [%own]; st.global.u32 [%own], %t; st.global.u32 [%own+1024], %r1;"
#define TWO_STORES "st.global.u32 [%own], %t; st.global.u32 [%own+128], %t;"

enum { SOME = 0, AS_MUCH_AGAIN = UINT32_MAX };

typedef struct {
    const char *key;
    uint64_t gain; /* over the empty kernel of one warp; SOME for any */
    rig_job job;
} mover;

static const mover movers[] = {
    { "ctas", 4, { .body = "", .ctas = 5 } },
    { "ptx_warp_instructions",
      3,
      { .body = "add.u32 %r0, %t, 1; mov.u32 %r1, %r0; st.global.u32 [%a], %r1;" } },
    { "warp_instructions", AS_MUCH_AGAIN, { .body = "", .threads = 33 } },
    { "thread_instructions", AS_MUCH_AGAIN, { .body = "", .ctas = 4, .threads = 16 } },
    { "branches", 7, { .body = RIG_LOOP(KEEP("%r15")), .n = 7 } },
    { "divergent_branches", 1, { .body = DIVERGE } },
    { "cycles", 1000, { .body = "", .settings = "launch.cycles=4350" } },
    { "sm_active_cycles_sum", AS_MUCH_AGAIN, { .body = "", .ctas = 2 } },
    { "warp_cycles", AS_MUCH_AGAIN, { .body = "", .threads = 64 } },
    { "busiest_sm_cycles", SOME, { .body = STRIDED_LOAD } },
    { "cta_cycles", AS_MUCH_AGAIN, { .body = "", .ctas = 2 } },
    { "longest_cta_cycles", 80, { .body = "", .ctas = 2, .settings = "icache.start_latency=480" } },
    { "tail_cycles", 80, { .body = "", .ctas = 2, .settings = "icache.start_latency=480" } },
    { "alu_busy_cycles", SOME, { .body = "xor.b32 %r1, %t, %n;" KEEP("%r1") } },
    { "fma_busy_cycles",
      SOME,
      { .body = "mov.b32 %f0, %t; fma.rn.f32 %f0, %f0, %f0, %f0;" KEEP("%f0") } },
    { "imad_busy_cycles", SOME, { .body = "mul.lo.u32 %r1, %t, %t;" KEEP("%r1") } },
    { "fp64_busy_cycles", SOME, { .body = DOUBLE_FMA } },
    { "sfu_busy_cycles",
      SOME,
      { .body = "mov.b32 %f0, %t; ex2.approx.ftz.f32 %f0, %f0;" KEEP("%f0") } },
    { "tensor_busy_cycles", SOME, { .body = MATRIX_PRODUCT } },
    { "lsu_busy_cycles", 8, { .body = STRIDED_SHARED_STORE, .n = 8 } },
    { "crossbar_out_busy_cycles", SOME, { .body = TWO_STORES } },
    { "crossbar_in_busy_cycles", SOME, { .body = STRIDED_LOAD, .n = 4 } },
    { "global_requests", 2, { .body = TWO_STORES } },
    { "global_sectors", 16, { .body = STRIDED_LOAD, .n = 4 } },
    { "global_excess_sectors", 12, { .body = STRIDED_LOAD, .n = 4 } },
    { "l2_busy_cycles", SOME, { .body = STRIDED_LOAD, .n = 4 } },
    { "busiest_slice_cycles", SOME, { .body = "red.global.add.u32 [%a], %t;" } },
    { "busiest_channel_bytes", 128, { .body = STRIDED_LOAD, .n = 1 } },
    { "shared_requests", 2, { .body = KEEP("%t"), .threads = 64 } },
    { "shared_atomic_requests", 1, { .body = "red.shared.add.u32 [%s], %t;" KEEP("%t") } },
    { "constant_busy_cycles", 32 * 2, { .body = CONSTANTS } },
    { "constant_busy_cycles", 2, { .body = CONSTANTS_FOR_NO_LANE } },
    { "texture_busy_cycles", 8, { .body = SAMPLE } },
    { "texture_requests", 2, { .body = SAMPLE, .threads = 64 } },
    { "texture_sectors", 2 * 4, { .body = SAMPLE } },
    { "surface_requests", 1, { .body = "sust.b.2d.b32.trap [%surface, {0, %t}], %t;" } },
    { "fp16_operations", 4 * 32, { .body = "fma.rn.f16x2 %r1, %t, %t, %t;" KEEP("%r1") } },
    { "fp32_operations",
      20,
      { .body = "cvt.rn.f32.u32 %f0, %t; mul.f32 %f0, %f0, %f0;" KEEP("%f0"), .threads = 20 } },
    { "fp64_operations", 2 * 32, { .body = DOUBLE_FMA } },
    { "tensor_operations", 2 * 16 * 8 * 16, { .body = MATRIX_PRODUCT } },
    { "shared_wavefronts", 8, { .body = STRIDED_SHARED_STORE, .n = 8 } },
    { "shared_bank_conflicts", 7, { .body = STRIDED_SHARED_STORE, .n = 8 } },
    { "global_load_requests", 3, { .body = STRIDED_LOAD, .threads = 96 } },
    { "global_store_requests", 2, { .body = TWO_STORES } },
    { "global_atomic_requests", 1, { .body = "red.global.add.u32 [%own], 1;" } },
    { "local_requests", 1, { .body = LOCAL_ARRAY } },
    { "l1_load_sectors", 8, { .body = STRIDED_LOAD, .n = 2 } },
    { "l1_load_hit_sectors", 4, { .body = LOAD_TWICE("mad.wide.u32 %d0, %r1, 4, %own;") } },
    { "l1_merged_sectors", 4, { .body = LOAD_TWICE("mad.wide.u32 %d0, %n, 4, %own;") } },
    { "l1_global_load_sectors", 8, { .body = SAMPLE STRIDED_LOAD, .n = 2 } },
    { "l1_global_load_hit_sectors", 4, { .body = LOAD_TWICE("mad.wide.u32 %d0, %r1, 4, %own;") } },
    { "l1_store_sectors", 8, { .body = TWO_STORES } },
    { "l1_store_hit_sectors", 4, { .body = UPDATE_AND_STORE } },
    { "constant_requests", 32, { .body = CONSTANTS } },
    { "constant_requests", 32, { .body = CONSTANTS PARAMETER_BY_ADDRESS } },
    { "constant_misses", 8, { .body = CONSTANTS } },
    { "icache_misses", 2, { .body = "", .ctas = 3 } },
    { "l2_read_sectors", 16, { .body = STRIDED_LOAD, .n = 4 } },
    { "l2_read_hit_sectors", 1, { .body = STRIDED_LOAD, .copied_in = true } },
    { "l2_merged_sectors", 3, { .body = STRIDED_LOAD, .ctas = 5 } },
    { "l2_write_sectors", 8, { .body = TWO_STORES } },
    { "l2_write_hit_sectors", 4, { .body = UPDATE_AND_STORE } },
    { "l2_atomic_sectors", 32, { .body = "red.global.add.f32 [%a], 1.0;" } },
    { "l2_link_sectors", 2, { .body = STRIDED_LOAD, .ctas = 16 } },
    { "dram_read_bytes", 512, { .body = STRIDED_LOAD, .n = 4 } },
    { "dram_write_bytes",
      SOME,
      { .body = STRIDED_STORE,
        .ctas = 1024,
        .threads = 256,
        .n = 1,
        .settings = "l2.size_kib=320" } },
    { "dram_row_hits", 2, { .body = STRIDED_LOAD, .n = 4 } },
    { "dram_row_misses", 2, { .body = STRIDED_LOAD, .n = 4 } },
    { "bulk_copies", 1, { .body = FETCH_IN_BULK("4096") } },
    { "bulk_bytes", 4096, { .body = FETCH_IN_BULK("4096") } },
    { "copy_busy_cycles", SOME, { .body = FETCH_IN_BULK("16") } },
    { "cluster_bytes", 2 * 32 * 4, { .body = READ_NEIGHBOUR, .ctas = 2, .cluster = 2 } },
    { "issue_cycles", AS_MUCH_AGAIN, { .body = "", .threads = 64 } },
    { "stall_not_selected", SOME, { .body = "", .threads = 256 } },
    { "stall_dependency", SOME, { .body = "mul.lo.u32 %r1, %t, %t;" KEEP("%r1") } },
    { "stall_unit_busy",
      SOME,
      { .body = "cvt.rn.f32.u32 %f0, %t; ex2.approx.ftz.f32 %f0, %f0;" KEEP("%f0"),
        .threads = 1024 } },
    { "stall_memory", SOME, { .body = STRIDED_LOAD } },
    { "stall_shared", SOME, { .body = "shfl.sync.bfly.b32 %r1, %t, 1, 31, -1;" KEEP("%r1") } },
    { "stall_memory_queue",
      SOME,
      { .body = STRIDED_SHARED_STORE,
        .threads = 128,
        .n = 16,
        .settings = "sm.memory_queue=1 sm.memory_slots=1" } },
    { "stall_mshr",
      SOME,
      { .body = STRIDED_LOAD, .threads = 1024, .n = 32, .settings = "l1.mshrs=8" } },
    { "stall_barrier", 13, { .body = "bar.sync 0;" } },
    { "stall_fence", SOME, { .body = TWO_STORES "fence.sc.gpu;" } },
    { "stall_branch", 6 * 9, { .body = RIG_LOOP(KEEP("%r15")), .n = 7 } },
    { "stall_fetch", 80, { .body = "", .settings = "icache.start_latency=480" } },
    { "stall_mbarrier", SOME, { .body = FETCH_IN_BULK("16") } },
    { "stall_tensor",
      SOME,
      { .body = PRODUCT_FROM_SHARED AWAIT_PRODUCTS("0") KEEP("%f0"), .threads = 128 } },
};

static void expect_gain(const ws_stat_info *counter, const mover *row)
{
    uint64_t at_rest = ws_stat_value(&rig_run((rig_job){ .body = "" })->stats, counter);
    uint64_t moved = ws_stat_value(&rig_run(row->job)->stats, counter);

    if (row->gain == SOME)
        assert_true(moved > at_rest);
    else
        assert_int_equal(moved - at_rest, row->gain == AS_MUCH_AGAIN ? at_rest : row->gain);
    if (!counter->timing_only) {
        rig_job untimed = row->job;

        untimed.options.functional = true;
        assert_int_equal(ws_stat_value(&rig_run(untimed)->stats, counter), moved);
    }
}

static void counter_moves(void **state)
{
    const ws_stat_info *counter = *state;
    unsigned rows = 0;

    for (const mover *row = movers; row < movers + WS_COUNT(movers); row++) {
        if (strcmp(row->key, counter->key) == 0) {
            expect_gain(counter, row);
            rows++;
        }
    }
    if (!rows)
        fail_msg("no kernel here moves %s", counter->key);
}

int main(void)
{
    struct CMUnitTest tests[WS_STAT_COUNT];

    for (size_t i = 0; i < WS_STAT_COUNT; i++)
        tests[i] = (struct CMUnitTest){ .name = ws_stat_table[i].key,
                                        .test_func = counter_moves,
                                        .initial_state = (void *)&ws_stat_table[i] };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
