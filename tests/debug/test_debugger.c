/* Debugs live runs, their replays and a saved recording as the window does. */
#include <glib/gstdio.h>
#include <unistd.h>

#include "rig.h"

enum { ROUNDS = 3, ELEMENT = 10, BLOCK = 64 };

static const char *const modes[] = { "", "--mode functional" };

static uint32_t thread_index(const ws_stop *stop, unsigned lane)
{
    return stop->warp.identity.cta.x * BLOCK + stop->warp.identity.index * WS_WARP_SIZE + lane;
}

static uint32_t result_of(uint32_t i)
{
    return (ROUNDS * ELEMENT + (i ^ 1)) << i % 2;
}

static void breaks_at_kernels_lines_and_cycles(G_GNUC_UNUSED void **state)
{
    g_auto(rig) r = rig_start("mix.launch", "");

    break_at(&r, "mix");
    break_at(&r, "mix.cu:7");
    break_at(&r, "void demo::last()");

    const ws_stop *stop = next_stop(&r);
    assert_int_equal(stop->cause.breakpoint.kind, WS_BREAK_KERNEL);
    assert_int_equal(stop->warp.splits[0].lanes, WS_ALL_LANES);
    assert_int_equal(value_of(stop, "%n", 0), ROUNDS);
    assert_int_equal(stop->placed[2], 0);

    stop = obey(&r, WS_DEBUG_CONTINUE);
    assert_int_equal(line_now(stop), line_of("barrier"));
    assert_int_equal(r.recording->end, stop->cycle);

    uint64_t cycle = stop->cycle + 77;
    ws_debugger_remove_breakpoint(r.debugger, 1);
    break_at(&r, ws_format_count(cycle - r.recording->launches.items[0]->start).text);
    assert_int_equal(obey(&r, WS_DEBUG_CONTINUE)->cycle, cycle);
    assert_int_equal(obey(&r, WS_DEBUG_STEP_CYCLE)->cycle, cycle + 1);
    assert_int_equal(ws_launch_sample_at(r.recording->launches.items[0], UINT64_MAX)->cycle,
                     cycle + 1);
    assert_int_equal(obey(&r, WS_DEBUG_CONTINUE)->launch, 1);
}

static void a_folded_line_breaks_at_the_next(G_GNUC_UNUSED void **state)
{
    g_auto(rig) r = rig_start("mix.launch", "");

    break_at_word(&r, "folded");

    const ws_stop *stop = next_stop(&r);
    assert_int_equal(stop->placed[0], line_of("folded") + 2);
    assert_int_equal(line_now(stop), stop->placed[0]);
}

/* `loads` and `uses` count the times that the warp has executed those lines. */
static void assert_true_names(const ws_stop *stop, uint32_t loads, uint32_t uses)
{
    uint32_t line = line_now(stop), rounds = line > line_of("use") ? uses : loads;

    WS_EACH_BIT (lane, stop->warp.splits[0].lanes) {
        uint32_t i = thread_index(stop, lane);
        const struct {
            const char *name;
            uint32_t value, or_else;
        } expected[] = {
            { "%i", i, i },
            { "%thread", i % BLOCK, i % BLOCK },
            { "%size", BLOCK, BLOCK },
            { "%other", i ^ 1, i ^ 1 },
            { "%x", ELEMENT, ELEMENT },
            { "%odd", i % 2, i % 2 },
            { "%k", uses, line > line_of("use") ? rounds - 1 : uses },
            { "%sum", uses * ELEMENT,
              line == line_of("store") ? result_of(i) : ROUNDS * ELEMENT + (i ^ 1) },
        };

        for (size_t j = 0;
             j < WS_COUNT(expected) - (line > line_of("odd") + 1 && line != line_of("store"));
             j++) {
            const ws_register_report *row = register_named(stop, expected[j].name);

            if (row && row->lanes >> lane & 1 && row->words[lane][0] != expected[j].value &&
                row->words[lane][0] != expected[j].or_else)
                fail_msg("%s is %u at line %u", row->name, row->words[lane][0], line);
        }
    }
}

static void every_step_shows_true_registers(G_GNUC_UNUSED void **state)
{
    for (size_t mode = 0; mode < WS_COUNT(modes); mode++) {
        g_auto(rig) r = rig_start("mix.launch", modes[mode]);
        uint32_t loads = 0, uses = 0, splits = 0;

        break_at(&r, "*");
        for (const ws_stop *stop = next_stop(&r); stop->has_warp && stop->warp.live_lanes;) {
            uint32_t line = line_now(stop);

            assert_true_names(stop, loads, uses);
            if (line == line_of("load"))
                assert_int_equal(value_of(stop, "%sum", 3), uses * ELEMENT);
            if (line == line_of("load") - 1)
                assert_int_equal(value_of(stop, "%k", 3), uses);
            if (line == line_of("store"))
                assert_int_equal(value_of(stop, "%sum", 5), result_of(thread_index(stop, 5)));
            if (line == line_of("odd")) {
                assert_int_equal(stop->warp.splits[0].lanes, 0xaaaaaaaa);
                assert_int_equal(stop->warp.splits[1].lanes, 0x55555555);
                assert_int_equal(register_named(stop, "%half")->lanes, 0xaaaaaaaa);
                assert_int_equal(register_named(stop, "%half")->element.reading, WS_AS_FLOAT);
                splits++;
            }
            loads += line == line_of("load");
            uses += line == line_of("use");
            stop = obey(&r, WS_DEBUG_STEP_INSTRUCTION);
        }
        assert_int_equal(uses, ROUNDS);
        assert_int_equal(splits, 1);
    }
}

static void tells_what_a_warp_waits_for(G_GNUC_UNUSED void **state)
{
    g_auto(rig) r = rig_start("mix.launch", "");

    break_at_word(&r, "use");

    const ws_stop *stop = next_stop(&r);
    g_autofree char *wait = ws_stop_wait(stop, r.recording);
    assert_string_equal(wait, "Stalled: memory, for %x.");
    assert_int_equal(stop->queues.mshrs, 1);
    assert_int_equal(stop->queues.loads[0].ptx_line, line_of("load"));

    clear_breakpoints(&r);
    stop = obey(&r, WS_DEBUG_STEP_INSTRUCTION);
    assert_int_equal(ws_debugger_changed_lanes(r.debugger, register_named(stop, "%sum")),
                     WS_ALL_LANES);
    assert_int_equal(ws_debugger_changed_lanes(r.debugger, register_named(stop, "%i")), 0);
}

static void watches_tell_who_wrote_what(G_GNUC_UNUSED void **state)
{
    for (size_t mode = 0; mode < WS_COUNT(modes); mode++) {
        g_auto(rig) r = rig_start("mix.launch", modes[mode]);

        watch(&r, "shared[35]", 1);
        watch(&r, "out+404", 0);

        const ws_write_report *write = &next_stop(&r)->cause.write;
        assert_int_equal(write->thread.x, 35);
        assert_int_equal(write->new_bits, BLOCK + 35);
        assert_int_equal(write->place.ptx_line, line_of("share"));
        assert_int_equal(word_at(&r, "shared+144"), BLOCK + 36);

        g_autofree char *why = ws_stop_why(&obey(&r, WS_DEBUG_CONTINUE)->cause);
        assert_string_equal(
            why, "out[101]: 7 → 260, written by thread 37 of CTA 1 at mix.cu:13 (PTX:64).");
        assert_int_equal(word_at(&r, "out[101]"), result_of(101));
        assert_non_null(strstr(look_at(&r, "out[256]")->problem, "past the end"));
        assert_non_null(strstr(look_at(&r, "nowhere")->problem, "no buffer"));
    }
}

static void atomics_show_when_they_take_effect(G_GNUC_UNUSED void **state)
{
    g_auto(rig) r = rig_start("mix.launch", "");

    break_at_word(&r, "turn");
    watch(&r, "counter", 0);

    const ws_register_report *turn = register_named(next_stop(&r), "%turn");
    assert_true(turn->is_in_flight);
    assert_int_equal(turn->lanes, 0);
    ws_debugger_remove_breakpoint(r.debugger, 0);

    const ws_write_report *write = &obey(&r, WS_DEBUG_CONTINUE)->cause.write;
    assert_int_equal(write->place.ptx_line, line_of("atomic"));
    assert_true(write->atomics >= WS_WARP_SIZE);
    assert_int_equal(write->new_bits - write->old_bits, write->atomics);
}

static void steps_back_and_hands_over_again(G_GNUC_UNUSED void **state)
{
    for (size_t mode = 0; mode < WS_COUNT(modes); mode++) {
        g_auto(rig) r = rig_start("mix.launch", modes[mode]);

        break_at_word(&r, "use");
        next_stop(&r);
        clear_breakpoints(&r);

        const ws_stop *stop = obey(&r, WS_DEBUG_STEP_INSTRUCTION);
        uint64_t moment = stop->moment;
        uint32_t line = line_now(stop);
        assert_int_equal(value_of(stop, "%sum", 0), ELEMENT);

        stop = obey(&r, WS_DEBUG_BACK_INSTRUCTION);
        assert_true(ws_debugger_is_replaying(r.debugger));
        assert_int_equal(line_now(stop), line_of("use"));
        assert_int_equal(value_of(stop, "%sum", 0), 0);

        stop = obey(&r, WS_DEBUG_STEP_INSTRUCTION);
        assert_false(ws_debugger_is_replaying(r.debugger));
        assert_int_equal(stop->moment, moment);
        assert_int_equal(line_now(stop), line);
        if (r.recording->functional) {
            assert_non_null(
                strstr(ws_debugger_obstacle(r.debugger, WS_DEBUG_STEP_CYCLE), "no cycles"));
            continue;
        }
        assert_int_equal(obey(&r, WS_DEBUG_BACK_CYCLE)->cycle, moment - 1);
        assert_int_equal(r.recording->end, moment);
        run_to_end(&r);
        assert_int_equal(r.recording->exit_status, 0);
    }
}

static void stops_in_each_of_two_launches_that_overlap(G_GNUC_UNUSED void **state)
{
    for (size_t mode = 0; mode < WS_COUNT(modes); mode++) {
        g_auto(rig) plain = rig_start(BUILT_FOLDER "/two_streams", modes[mode]);
        g_auto(rig) r = rig_start(BUILT_FOLDER "/two_streams", modes[mode]);

        break_at_word(&r, "use");

        const ws_stop *stop = next_stop(&r);
        assert_int_equal(stop->launch, 0);
        while (stop->launch == 0) {
            assert_int_equal(value_of(stop, "%n", 0), 3);
            stop = obey(&r, WS_DEBUG_CONTINUE);
        }
        assert_int_equal(value_of(stop, "%n", 0), 5);
        assert_int_equal(r.recording->launches.items[0]->status, WS_LAUNCH_RUNNING);
        clear_breakpoints(&r);
        assert_int_not_equal(line_now(obey(&r, WS_DEBUG_STEP_INSTRUCTION)), line_of("use"));

        stop = obey(&r, WS_DEBUG_BACK_INSTRUCTION);
        assert_true(ws_debugger_is_replaying(r.debugger));
        assert_int_equal(stop->launch, 1);
        assert_int_equal(line_now(stop), line_of("use"));
        assert_int_equal(value_of(stop, "%n", 0), 5);
        obey(&r, WS_DEBUG_STEP_INSTRUCTION);
        run_to_end(&r);
        WAIT_UNTIL(plain.recording->finished);
        for (int i = 0; i < 2; i++)
            assert_memory_equal(&r.recording->launches.items[i]->stats,
                                &plain.recording->launches.items[i]->stats, sizeof(ws_stats));
    }
}

static void a_saved_fault_opens_at_its_line(G_GNUC_UNUSED void **state)
{
    for (size_t mode = 0; mode < WS_COUNT(modes); mode++) {
        g_autofree char *path = g_strdup_printf("%s/debug-%d.wsr", g_get_tmp_dir(), getpid());
        rig live = rig_start("stray.launch", modes[mode]);
        ws_error error;

        WAIT_UNTIL(live.recording->finished);
        assert_true(ws_recording_save(live.recording, path, &error));
        rig_end(&live);

        g_autoptr(ws_recording) saved = ws_recording_load(path, &error);
        g_auto(rig)
            r = { NULL, saved,
                  ws_debugger_new(&(ws_debugger_setup){ .recording = saved, .threads = 1 }) };
        ws_debugger_open(r.debugger, saved->launches.items[0], WS_LAUNCH_END);

        const ws_stop *stop = next_stop(&r);
        g_unlink(path);
        assert_int_equal(stop->cause.reason, WS_STOP_FAILURE);
        assert_int_equal(stop->warp.splits[0].state, WS_LANES_FAULTED);
        assert_int_equal(line_now(stop), line_of("fault"));
        assert_int_equal(thread_index(stop, 5), 165);
        assert_int_equal(value_of(stop, "%from", 5) - value_of(stop, "%from", 4), 1 << 20);
        assert_null(register_named(stop, "%x"));
    }
}

static void a_deadlock_shows_its_barrier(G_GNUC_UNUSED void **state)
{
    g_auto(rig) r = rig_start("stuck.launch", "");

    WAIT_UNTIL(r.recording->finished);
    ws_debugger_open(r.debugger, r.recording->launches.items[0], WS_LAUNCH_END);

    const ws_split_report *split = &next_stop(&r)->warp.splits[0];
    assert_int_equal(split->place.ptx_line, line_of("deadlock"));
    assert_int_equal(split->state, WS_LANES_AT_BARRIER);
    assert_int_equal(split->arrived, 1);
    assert_int_equal(split->needed, 2);
}

static void the_barrier_of_a_cluster_is_named(G_GNUC_UNUSED void **state)
{
    for (size_t mode = 0; mode < G_N_ELEMENTS(modes); mode++) {
        g_auto(rig) r = rig_start("cluster.launch", modes[mode]);

        WAIT_UNTIL(r.recording->finished);
        ws_debugger_open(r.debugger, r.recording->launches.items[0], WS_LAUNCH_END);

        g_autofree char *text = ws_split_text(&next_stop(&r)->warp.splits[0]);
        assert_non_null(strstr(text, "wait for their cluster"));
    }
}

static void a_replay_goes_on_to_a_later_launchs_breakpoint(G_GNUC_UNUSED void **state)
{
    g_auto(rig) r = rig_start("mix.launch", "");

    WAIT_UNTIL(r.recording->finished);
    break_at(&r, "last");
    ws_debugger_open(r.debugger, r.recording->launches.items[0], 0);
    assert_int_equal(next_stop(&r)->launch, 0);

    const ws_stop *stop = obey(&r, WS_DEBUG_CONTINUE);
    assert_int_equal(stop->launch, 1);
    assert_int_equal(stop->cause.reason, WS_STOP_BREAKPOINT);
}

static void any_cycle_of_an_ended_run_opens(G_GNUC_UNUSED void **state)
{
    g_auto(rig) r = rig_start("mix.launch", "");

    WAIT_UNTIL(r.recording->finished);

    const ws_recorded_launch *launch = r.recording->launches.items[0];
    ws_debugger_open(r.debugger, launch, launch->end - 900);
    assert_int_equal(next_stop(&r)->cycle, launch->end - 900);
    assert_int_equal(obey(&r, WS_DEBUG_CONTINUE)->cause.reason, WS_STOP_END);
    assert_int_equal(word_at(&r, "out[255]"), result_of(255));
    assert_true(obey(&r, WS_DEBUG_BACK_CYCLE)->cycle < launch->end);
    obey(&r, WS_DEBUG_CONTINUE);
    assert_int_equal(obey(&r, WS_DEBUG_STEP_INSTRUCTION)->launch, 1);
}

typedef struct {
    ws_stats stats;
    uint8_t order[2][WS_SHOWN_BYTES]; /* which any change of timing would shuffle */
} outcome;

/* The breakpoint at the second kernel leaves the first alone, and gives a look at its memory. */
static outcome run_mix(const char *options, bool debugged)
{
    g_auto(rig) r = rig_start("mix.launch", options);
    outcome result;

    if (debugged) {
        break_at(&r, "mix.cu:10");
        watch(&r, "counter", 0);
        next_stop(&r);
        for (int i = 0; !ws_debugger_stop(r.debugger)->cause.write.atomics; i++) {
            obey(&r, i % 3 ? WS_DEBUG_STEP_INSTRUCTION : WS_DEBUG_CONTINUE);
            look_at(&r, "order");
            if (i == 12)
                ws_debugger_remove_breakpoint(r.debugger, 0);
        }
        clear_breakpoints(&r);
    }
    break_at(&r, "last");
    assert_int_equal((debugged ? obey(&r, WS_DEBUG_CONTINUE) : next_stop(&r))->launch, 1);
    memcpy(result.order[0], look_at(&r, "order")->bytes, WS_SHOWN_BYTES);
    memcpy(result.order[1], look_at(&r, "order[128]")->bytes, WS_SHOWN_BYTES);
    run_to_end(&r);
    assert_int_equal(r.recording->exit_status, 0);
    result.stats = r.recording->launches.items[0]->stats;
    return result;
}

static void debugging_changes_no_result(G_GNUC_UNUSED void **state)
{
    for (size_t mode = 0; mode < WS_COUNT(modes); mode++) {
        outcome plain = run_mix(modes[mode], false);

        for (int threads = 1; threads <= 2; threads++) {
            outcome debugged =
                run_mix(ws_number_of("%s --threads %d", modes[mode], threads).text, true);

            assert_memory_equal(&plain, &debugged, sizeof plain);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(breaks_at_kernels_lines_and_cycles),
        cmocka_unit_test(a_folded_line_breaks_at_the_next),
        cmocka_unit_test(every_step_shows_true_registers),
        cmocka_unit_test(tells_what_a_warp_waits_for),
        cmocka_unit_test(watches_tell_who_wrote_what),
        cmocka_unit_test(atomics_show_when_they_take_effect),
        cmocka_unit_test(steps_back_and_hands_over_again),
        cmocka_unit_test(stops_in_each_of_two_launches_that_overlap),
        cmocka_unit_test(a_saved_fault_opens_at_its_line),
        cmocka_unit_test(a_deadlock_shows_its_barrier),
        cmocka_unit_test(the_barrier_of_a_cluster_is_named),
        cmocka_unit_test(a_replay_goes_on_to_a_later_launchs_breakpoint),
        cmocka_unit_test(any_cycle_of_an_ended_run_opens),
        cmocka_unit_test(debugging_changes_no_result),
    };

    alarm(300); /* ends a wait that never would */
    return cmocka_run_group_tests(tests, NULL, NULL);
}
