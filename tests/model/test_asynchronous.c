/* The timing of wgmma, bulk copies, mbarriers and clusters. */
#include "kernels.h"

/* The cycles that one more round of the loop takes. */
static uint64_t round_of(rig_job job)
{
    enum { ROUNDS = 64 };

    job.n = ROUNDS;

    uint64_t fewer = cycles_of(job);

    job.n = 2 * ROUNDS;
    return (cycles_of(job) - fewer + ROUNDS / 2) / ROUNDS;
}

#define FOUR(text) text text text text
#define PRODUCTS(product, left) RIG_LOOP(FOUR(product) AWAIT_PRODUCTS(left)) KEEP("%f0")

static void products_go_at_the_rate_of_the_tensor_core_or_of_shared_memory(void **state)
{
    (void)state;
    assert_int_equal(
        round_of((rig_job){ .body = PRODUCTS(PRODUCT_FROM_REGISTERS, "2"), .threads = 256 }),
        2 * 4 * (32 / 8 * 4));
    assert_int_equal(
        round_of((rig_job){ .body = PRODUCTS(PRODUCT_FROM_SHARED, "2"), .threads = 256 }),
        2 * 4 * ((64 + 32) * 32 / 128));
}

static void only_a_wait_for_the_newest_products_pays_their_latency(void **state)
{
    rig_job all = { .body = PRODUCTS(PRODUCT_FROM_SHARED, "0"), .threads = 128 }, older = all;
    uint64_t waiting = round_of(all);

    (void)state;
    older.body = PRODUCTS(PRODUCT_FROM_SHARED, "2");
    all.settings = "wgmma.latency=1";
    assert_int_equal(waiting - round_of(all),
                     rig_run((rig_job){ .body = "" })->gpu.wgmma_latency - 1);
    assert_int_equal(round_of(older), 4 * 24);
}

#define WORK \
    "mov.u32 %r1, %t;" RIG_LOOP("mad.lo.u32 %r1, %r1, %r1, %t;") "st.shared.u32 [%s+8000], %r1;"

static void a_warp_works_while_its_copy_is_under_way(void **state)
{
    rig_job alone = { .body = FETCH_IN_BULK("4096") };
    rig_job beside = { .body = OPEN_BARRIER EXPECT("4096") BULK_LOAD("%a", "4096") WORK AWAIT("0"),
                       .n = 20 };
    rig_job after = { .body = FETCH_IN_BULK("4096") WORK, .n = 20 };

    (void)state;
    assert_true(cycles_of(beside) < cycles_of(alone) + 50);
    assert_true(cycles_of(after) > cycles_of(alone) + 300);
}

static void a_copy_takes_its_latency_and_passes_l1_by(void **state)
{
    rig_job job = { .body = FETCH_IN_BULK("4096"), .settings = "copy.latency=100" };
    ws_stats quick = rig_run(job)->stats;

    (void)state;
    assert_int_equal(quick.l2_read_sectors, 128);
    assert_int_equal(quick.l1_load_sectors, 0);
    job.settings = "copy.latency=177";
    assert_int_equal(cycles_of(job) - quick.cycles, 77);
}

static void a_suspended_warp_issues_nothing(void **state)
{
    rig_job job = { .body = FETCH_IN_BULK("4096"), .threads = 256 };
    ws_stats suspended = rig_run(job)->stats;

    (void)state;
    job.settings = "mbarrier.patience=0";
    assert_int_equal(suspended.branches, 8);
    assert_true(rig_run(job)->stats.branches > 8 * 20);
    assert_true(suspended.state_cycles[WS_STATE_MBARRIER] > suspended.warp_cycles / 2);
}

static void a_try_wait_gives_up(void **state)
{
    rig_job job = { .body = OPEN_BARRIER "mbarrier.try_wait.parity.shared.b64 %p1, " BARRIER ", 0;"
                                         "selp.u32 %r1, 1, 2, %p1; st.global.u32 [%a], %r1;",
                    .settings = "mbarrier.patience=50000" };
    const rig_result *result = rig_run(job);

    (void)state;
    assert_int_equal(result->words[0], 2);
    assert_in_range(result->stats.state_cycles[WS_STATE_MBARRIER], 50000, 50000 + WS_MAX_WINDOW);
}

#define STORE_AND_WAIT(wait) \
    "setp.eq.u32 %p2, %t, 0;" BULK_STORE("%a", "8192") wait " mov.u32 %r1, %clock;" \
                                                            "st.global.u32 [%a], %r1;"

static void a_wait_for_a_store_ends_when_its_bytes_have_left(void **state)
{
    uint32_t went_on =
        rig_run((rig_job){ .body = STORE_AND_WAIT("cp.async.bulk.wait_group 1;") })->words[0];
    uint32_t read =
        rig_run((rig_job){ .body = STORE_AND_WAIT("cp.async.bulk.wait_group.read 0;") })->words[0];
    uint32_t written =
        rig_run((rig_job){ .body = STORE_AND_WAIT("cp.async.bulk.wait_group 0;") })->words[0];

    (void)state;
    assert_true(read >= went_on + 8192 / 32);
    assert_int_equal(written, read);
}

static void a_cluster_starts_at_once_in_one_gpc(void **state)
{
    enum { CTAS = 600, SIZE = 6 };
    const rig_result *result = rig_run(
        (rig_job){ .body = READ_NEIGHBOUR, .ctas = CTAS, .cluster = SIZE, .shared_bytes = 100000 });

    (void)state;
    for (unsigned i = 0; i < CTAS; i++) {
        const ws_cta_record *cta = &result->ctas[i], *first = cta - i % SIZE;

        assert_int_equal(cta->start, first->start);
        assert_int_equal(ws_gpu_gpc_of(&result->gpu, cta->sm),
                         ws_gpu_gpc_of(&result->gpu, first->sm));
    }
    for (unsigned i = 0; i < 32; i++)
        assert_int_equal(result->words[32 * i], i - i % SIZE + (i + 1) % SIZE);
}

static void as_many_clusters_run_at_once_as_on_an_h100(void **state)
{
    static const struct {
        unsigned size, count;
    } card[] = { { 2, 66 }, { 4, 30 }, { 8, 15 } };

    (void)state;
    for (size_t i = 0; i < WS_COUNT(card); i++) {
        unsigned size = card[i].size, ctas = size * card[i].count;
        const rig_result *result = rig_run((rig_job){
            .body = READ_NEIGHBOUR, .ctas = ctas + size, .cluster = size, .shared_bytes = 200000 });
        uint64_t first_end = UINT64_MAX;

        for (unsigned cta = 0; cta < ctas; cta++)
            first_end = ws_min(first_end, result->ctas[cta].end);
        assert_true(result->ctas[ctas - 1].start < first_end);
        assert_true(result->ctas[ctas].start > first_end);
        assert_int_equal(ws_resident_clusters(&result->gpu, 1, size), card[i].count);
    }
}

static void a_cluster_that_no_gpc_holds_is_refused(void **state)
{
    const rig_result *result = rig_try((rig_job){ .body = "",
                                                  .ctas = 8,
                                                  .cluster = 8,
                                                  .shared_bytes = 200000,
                                                  .settings = "sm.count=16 gpc.count=4" });

    (void)state;
    assert_int_equal(result->error.cause, WS_CAUSE_BAD_CLUSTER);
    rig_assert_contains(result->error.message, "fits no GPC");
}

static void a_clusters_barrier_takes_its_latency(void **state)
{
    rig_job job = { .body = RIG_LOOP(CLUSTER_SYNC),
                    .ctas = 4,
                    .cluster = 4,
                    .settings = "cluster.barrier_latency=700" };
    uint64_t slow = round_of(job);

    (void)state;
    job.settings = "cluster.barrier_latency=433";
    assert_int_equal(slow - round_of(job), 700 - 433);
}

/* Every CTA races for its neighbour's words, and multicasts to all. */
#define CLUSTER_RACES \
    OPEN_BARRIER NEIGHBOUR "mov.u32 %r2, %g;" RIG_LOOP( \
        EXPECT("2048") CLUSTER_SYNC \
        "@%p2 " \
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster" \
        " [%s], [%a], 512, " BARRIER ", 15;" \
        "atom.shared::cluster.exch.b32 %r3, [%r0+4096], %r2; atom.shared.add.u32 %r4, [%s+4096], " \
        "%r2;" \
        "and.b32 %r5, %r15, 1;" AWAIT("%r5") "ld.shared.u32 %r5, [%s];" \
                                             "mad.lo.u32 %r2, %r2, %r3, %r4; add.u32 %r2, %r2, " \
                                             "%r5; st.global.u32 [%own], %r2;") CLUSTER_SYNC

static void threads_and_observers_change_nothing(void **state)
{
    (void)state;
    for (int functional = 0; functional < 2; functional++) {
        rig_job job = { .body = CLUSTER_RACES,
                        .ctas = 48,
                        .cluster = 4,
                        .threads = 64,
                        .n = 5,
                        .settings = "sm.count=12 gpc.count=2 sm.max_ctas=2",
                        .options = { .functional = functional, .threads = 1 } };
        const rig_result *result = rig_run(job);
        const ws_stats stats = result->stats;
        const uint64_t hash = result->memory_hash;

        for (job.options.threads = 2; job.options.threads < 9; job.options.threads += 3) {
            job.stride = !functional && job.options.threads == 5 ? 37 : 0;
            result = rig_run(job);
            assert_int_equal(result->memory_hash, hash);
            assert_memory_equal(&result->stats, &stats, sizeof stats);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_go_at_the_rate_of_the_tensor_core_or_of_shared_memory),
        cmocka_unit_test(only_a_wait_for_the_newest_products_pays_their_latency),
        cmocka_unit_test(a_warp_works_while_its_copy_is_under_way),
        cmocka_unit_test(a_copy_takes_its_latency_and_passes_l1_by),
        cmocka_unit_test(a_suspended_warp_issues_nothing),
        cmocka_unit_test(a_try_wait_gives_up),
        cmocka_unit_test(a_wait_for_a_store_ends_when_its_bytes_have_left),
        cmocka_unit_test(a_cluster_starts_at_once_in_one_gpc),
        cmocka_unit_test(as_many_clusters_run_at_once_as_on_an_h100),
        cmocka_unit_test(a_cluster_that_no_gpc_holds_is_refused),
        cmocka_unit_test(a_clusters_barrier_takes_its_latency),
        cmocka_unit_test(threads_and_observers_change_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
