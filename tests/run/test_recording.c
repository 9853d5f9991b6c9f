/* The recording in memory: names, problems, and what is kept of a run too long to simulate here. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/base/excerpt.h"
#include "device/monitor_detail.h"
#include "run/abridge.h"
#include "run/fold.h"
#include "run/recording_edit.h"

static const ws_gpu gpu = { .sm_count = 132, .dram_channels = 40 };

static int start(void **state)
{
    *state = ws_recording_new(&gpu, NULL);
    return 0;
}

static int end(void **state)
{
    ws_recording_free(*state);
    return 0;
}

static void kernels_get_their_source_names(void **state)
{
    static const char *const names[][3] = {
        { "_Z3addPfi", "add(float*, int)", "add" },
        { "_ZN1a1bILi4EEEvPFviE", "void a::b<4>(void (*)(int))", "a::b<4>" },
        { "_ZN12_GLOBAL__N_11kEv", "(anonymous namespace)::k()", "(anonymous namespace)::k" },
        { "f", "f", "f" },
        { "_ZN1a1bIcut", "_ZN1a1bIcut", "b" },
        { "_Z9broken", "_Z9broken", "_Z9broken" },
        { "_Z3addPfi", "add(float*, int)", "add" },
    };

    for (size_t i = 0; i < WS_COUNT(names); i++) {
        const ws_recorded_launch *launch = ws_recording_add_launch(*state, names[i][0]);

        assert_string_equal(launch->demangled, names[i][1]);
        assert_string_equal(launch->short_name, names[i][2]);
    }
}

static void the_caret_stands_under_its_column(void **state)
{
    char line[WS_EXCERPT_BYTES];

    (void)state;
    ws_excerpt_find("one\r\n\té x\r\nthree", 2, line);

    g_autofree char *text =
        ws_problem_format(&(ws_problem){ WS_CAUSE_BAD_INPUT, "k.ptx", 2, 5, "wrong\nmore", line });
    assert_string_equal(text, "k.ptx:2:5: wrong\n    2 | \té x\n      | \t  ^\nmore");
    ws_excerpt_find("one", 2, line);
    assert_string_equal(line, "");
}

static void every_cause_has_a_name(void **state)
{
    (void)state;
    for (size_t i = 0; i < WS_COUNT(ws_cause_terms); i++)
        assert_non_null(ws_cause_terms[i].key);
}

static void samples_grow_with_the_logarithm_of_a_run(void **state)
{
    ws_cadence cadence = ws_cadence_for(&gpu);
    uint64_t cycle = 0;

    (void)state;
    ws_launch_cadence launch = ws_cadence_start_launch(&cadence, 0);
    assert_true(launch.next <= 100);
    while (cycle < 1000000000) {
        cycle = launch.next;
        ws_cadence_take(&cadence, &launch, cycle);
    }
    assert_in_range(cadence.taken, 1000, 3000);

    for (int i = 0; i < 1000000; i++, cycle += 3000) {
        launch = ws_cadence_start_launch(&cadence, cycle);
        if (ws_cadence_keeps_launch(&cadence, &launch, cycle + 3000))
            ws_cadence_take(&cadence, &launch, cycle + 3000);
    }
    assert_in_range(cadence.taken, 3000, 10000);
}

static void a_million_ctas_make_few_rows_and_none_is_lost(void **state)
{
    enum { CTAS = 1000003, SLOTS = 4, CYCLES = 7 };
    ws_cadence cadence = ws_cadence_for(&gpu);
    ws_link no_launcher = WS_NO_LINK;
    ws_cta_rows rows;
    uint64_t ctas = 0, busy = 0;

    (void)state;
    assert_true(ws_cta_rows_start(&rows, &cadence, CTAS, gpu.sm_count, SLOTS));
    for (uint64_t i = 0; i < CTAS; i++) {
        ws_cta_record cta = {
            .index = i, .start = 10 * i, .sm = i % gpu.sm_count, .slot = i / gpu.sm_count % SLOTS
        };

        ws_cta_rows_add(&rows, &cta);
        cta.end = cta.start + CYCLES;
        ws_cta_rows_add(&rows, &cta);
    }

    size_t most_rows = rows.closed + rows.slot_count;
    ws_cta_rows_log(&rows, &no_launcher, 10 * CTAS);
    for (size_t i = 0; i < most_rows; i++) {
        ctas += rows.rows[i].count;
        busy += rows.rows[i].busy_cycles;
    }
    assert_true(most_rows < 70000);
    assert_int_equal(ctas, CTAS);
    assert_int_equal(busy, CTAS * CYCLES);
    ws_cta_rows_free(&rows);
}

static ws_recorded_launch *add_launch(ws_recording *recording, ws_detail_budget *budget,
                                      uint32_t samples, uint32_t ctas, uint64_t cycles)
{
    ws_recorded_launch *launch = ws_recording_add_launch(recording, "k");

    launch->start = recording->end;
    launch->end = recording->end += cycles;
    for (uint32_t i = 1; i <= samples; i++)
        ws_launch_add_sample(launch, &gpu)->cycle = launch->start + cycles * i / samples;
    for (uint32_t i = 0; i < ctas; i++)
        *WS_APPEND(&launch->ctas) = (ws_cta_row){ .count = 1, .sm = i % gpu.sm_count };
    ws_budget_add(budget, &gpu, launch);
    return launch;
}

static void many_launches_share_one_budget(void **state)
{
    enum { LONG_CTAS = 60000 };
    ws_recording *recording = *state;
    ws_detail_budget budget = { 0 };
    const ws_recorded_launch *longest = add_launch(recording, &budget, 256, LONG_CTAS, 10000000);
    uint64_t samples[2] = { 0 }, rows = 0, longest_ctas = 0;

    for (int i = 0; i < 2000; i++)
        add_launch(recording, &budget, 2, 1000, 3000);
    for (uint32_t i = 0; i < recording->launches.count; i++) {
        const ws_recorded_launch *launch = recording->launches.items[i];

        samples[i > 1000] += launch->samples.count;
        rows += launch->ctas.count;
        if (launch->samples.count)
            assert_int_equal(ws_launch_sample_at(launch, UINT64_MAX)->cycle, launch->end);
        assert_ptr_equal(ws_recording_launch_at(recording, launch->start), launch);
    }
    for (uint32_t i = 0; i < longest->ctas.count; i++)
        longest_ctas += longest->ctas.items[i].count;
    assert_in_range((samples[0] + samples[1]) * ws_sample_bytes(&gpu), 30 << 20, 32 << 20);
    assert_true(samples[0] > 400 && samples[1] > 400);
    assert_in_range(rows, 300000, 400000);
    assert_true(longest->samples.count >= 32);
    assert_int_equal(longest_ctas, LONG_CTAS);
    ws_budget_free(&budget);
}

static void a_run_too_long_for_its_file_keeps_its_start(void **state)
{
    ws_recording *recording = *state, start;

    for (uint64_t i = 0; i < 100; i++) {
        ws_recorded_launch *launch = ws_recording_add_launch(recording, "k");

        *WS_APPEND(&recording->copies) = (ws_copy_event){ .start = 10 * i, .end = 10 * i + 4 };
        launch->start = 10 * i + 5;
        launch->end = recording->end = 10 * i + 9;
    }
    assert_false(ws_abridge(recording, 100000, &start));
    assert_true(ws_abridge(recording, 10000, &start));
    assert_in_range(start.launches.count, 20, 60);
    assert_in_range(start.copies.count - start.launches.count, 0, 1);
    assert_int_equal(start.end, 5 * (start.copies.count + start.launches.count) - 1);
}

static void a_log_is_taken_in_whole_events(void **state)
{
    struct {
        ws_event_header header;
        ws_copy_event copy;
    } log = { { .kind = WS_EVENT_COPY, .size = sizeof log.copy },
              { .kind = WS_COPY_TO_HOST, .bytes = 64, .start = 10, .end = 30 } };
    ws_recording *recording = *state;
    ws_fold fold = { .recording = recording, .offset = 1000 };
    ws_error error;
    size_t taken;

    assert_true(ws_fold_events(&fold, (uint8_t *)&log, sizeof log - 1, &taken, &error));
    assert_int_equal(taken + recording->copies.count, 0);
    assert_true(ws_fold_events(&fold, (uint8_t *)&log, sizeof log, &taken, &error));
    assert_int_equal(taken, sizeof log);
    assert_int_equal(recording->copies.items[0].start, 1010);
    assert_int_equal(recording->end, 1030);

    for (log.header.kind = 0; log.header.kind <= WS_EVENT_KIND_COUNT; log.header.kind++) {
        log.header.size = 0;
        assert_false(ws_fold_events(&fold, (uint8_t *)&log, sizeof log.header, &taken, &error));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(kernels_get_their_source_names, start, end),
        cmocka_unit_test(the_caret_stands_under_its_column),
        cmocka_unit_test(every_cause_has_a_name),
        cmocka_unit_test(samples_grow_with_the_logarithm_of_a_run),
        cmocka_unit_test(a_million_ctas_make_few_rows_and_none_is_lost),
        cmocka_unit_test_setup_teardown(many_launches_share_one_budget, start, end),
        cmocka_unit_test_setup_teardown(a_run_too_long_for_its_file_keeps_its_start, start, end),
        cmocka_unit_test_setup_teardown(a_log_is_taken_in_whole_events, start, end),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
