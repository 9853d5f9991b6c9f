"""What hooks see and what their answers do, against the model's own counters and policies."""

import re

import pytest

LIKE_CHOOSER = ["--set=sm.scheduler=lrr", "--set=cta.placement=pack", "--set=dram.queue=1"]
TWO_HALVES = ["--gpu=tiny", "--set=l2.halves=2", "--set=dram.channels=3", "--cold"]


def own_keys(run):
    assert run.status == 0, run.stderr
    return [{key: value for key, value in kernel.items() if "." not in key}
            for kernel in run.kernels]


@pytest.fixture(scope="module")
def watcher(build_plugin):
    return build_plugin("tests/plugins/watcher.c")


@pytest.fixture(scope="module")
def choose(batch, chooser, rows):
    target = rows(4096, 32, 256)

    def run(*arguments, target=target, **settings):
        sets = [f"--set=plugins.chooser.{key}={value}" for key, value in settings.items()]
        return batch(*TWO_HALVES, "--plugin", chooser, *sets, *arguments, target)

    run.target = target
    return run


@pytest.mark.parametrize("example", ["atomics", "spills"])
def test_an_observer_sees_all_and_changes_nothing(batch, watcher, source_dir, example):
    arguments = ["--set=sm.count=8", "--set=l1.size_kib=64", "--set=shared.max_kib=32",
                 source_dir / f"data/examples/{example}.launch"]
    run = batch("--plugin", watcher, *arguments)

    assert own_keys(run) == own_keys(batch(*arguments))
    for kernel in run.kernels:
        seen = {key.removeprefix("watcher."): value for key, value in kernel.items()}
        assert seen["slots"] == kernel["warp_instructions"]
        assert seen["started"] == seen["ended"] == kernel["ctas"] * kernel["block"][0] // 32
        assert seen["l1_loaded"] == kernel["l1_load_sectors"]
        assert seen["l1_hit"] == kernel["l1_load_hit_sectors"]
        assert seen["l1_stored"] == kernel["l1_store_sectors"]
        assert seen["l2_stored"] == kernel["l2_write_sectors"]
        assert seen["l1_atomic_sum"] == seen["l2_atomic_sum"]
        assert bool(seen["l1_atomic_sum"]) == bool(kernel["global_atomic_requests"])
        assert seen["ticks"] == pytest.approx(kernel["sm_active_cycles_sum"] / 10, abs=16)
        assert seen["wrong_marks"] == 0
    assert bool(run.total("watcher.evictions")) == (example == "spills")
    stopped = re.findall(r"SM (\d+) of 8 issued (\d+)", run.stderr)
    assert [int(sm) for sm, _ in stopped] == list(range(8))
    assert sum(int(count) for _, count in stopped) == run.total("warp_instructions")


def test_hooks_can_do_what_the_model_does(batch, choose):
    run = choose()

    assert own_keys(run) == own_keys(batch(*TWO_HALVES, *LIKE_CHOOSER, choose.target))
    assert own_keys(run) != own_keys(batch(*TWO_HALVES, choose.target))
    assert run.total("chooser.placed") == run.total("ctas")
    assert run.total("chooser.reads") * 128 >= run.total("dram_read_bytes") > 0


def test_a_plugin_that_is_off_leaves_the_model_alone(batch, choose):
    run = choose(enabled=0)

    assert own_keys(run) == own_keys(batch(*TWO_HALVES, choose.target))
    assert run.total("chooser.placed") == 0


@pytest.mark.parametrize("setting", ["throttle=3", "read=1", "l1_admit=1", "l1_admit=2",
                                     "l2_admit=1", "l2_admit=2", "l1_victim=3", "l2_victim=7",
                                     "l1_ahead=1", "l2_ahead=1"])
def test_each_choice_moves_the_time_alike_on_any_threads(choose, rows, setting):
    target = rows(512, 64, 512) if setting.startswith("l1") else rows(2048, 64, 256)
    first, second = (choose("--set=plugins.chooser." + setting, "--threads", threads, target=target)
                     for threads in (1, 2))

    assert first.status == 0 and first.simulated == second.simulated
    assert first.total("cycles") != choose(target=target).total("cycles")


def test_what_bypasses_a_cache_never_hits_there(choose):
    run = choose("--set=l2.merged_reads=1", l1_admit=2, l2_admit=2)

    assert run.total("l1_load_hit_sectors") == run.total("l2_read_hit_sectors") == 0
    assert run.total("l2_read_sectors") == run.total("l1_load_sectors")


@pytest.mark.parametrize("settings, hits", [({"l1_ahead": 1}, "l1_load_hit_sectors"),
                                            ({"l1_ahead": 1, "to_l2": 1}, "l2_read_hit_sectors"),
                                            ({"l2_ahead": 1}, "l2_read_hit_sectors")])
def test_the_next_line_is_there_when_it_is_wanted(choose, rows, settings, hits):
    target = rows(32, 512, 32)
    plain, ahead = (choose("--set=l1.mshrs=256", "--set=crossbar.queue=256", target=target, **each)
                    for each in ({}, settings))

    assert ahead.total(hits) > plain.total(hits)
    assert ahead.total("cycles") < plain.total("cycles")
    assert ahead.total("chooser.prefetched") > 0 == plain.total("chooser.prefetched")


@pytest.mark.parametrize("lines", [1e12, -1e12])
def test_prefetches_beyond_all_memory_are_dropped(choose, lines):
    assert own_keys(choose(l1_ahead=lines, l2_ahead=lines)) == own_keys(choose())


@pytest.mark.parametrize("setting, hook", [("warp=64", "pick_warp"), ("warp=-2", "pick_warp"),
                                           ("sm=4", "place_cta"), ("read=2", "pick_read"),
                                           ("l1_admit=3", "admit"), ("l2_victim=8", "victim")])
def test_an_impossible_answer_is_named(choose, setting, hook):
    run = choose("--set=plugins.chooser." + setting)

    assert run.status == 121
    assert f"{hook} of the plugin 'chooser' chose what was not on offer" in run.stderr


@pytest.mark.parametrize("setting, hook", [("throttle=0", "throttle"), ("warp=-1", "pick_warp")])
def test_holding_every_warp_back_is_a_deadlock(choose, setting, hook):
    run = choose("--set=plugins.chooser." + setting)

    assert run.status == 123
    assert f"{hook} of the plugin 'chooser' lets no warp of SM 0 issue" in run.stderr


def test_the_small_example_is_small_and_deterministic(batch, laggard, rows, source_dir):
    target = rows(4096, 32, 256)
    first, second = (batch("--gpu=tiny", "--plugin", laggard, "--threads", threads, target)
                     for threads in (1, 2))

    assert (source_dir / "data/plugins/laggard_first.c").read_text().count("\n") < 60
    assert first.status == 0 and first.simulated == second.simulated
    assert 0 < first.total("laggard_first.switches") < first.total("warp_instructions")


def test_the_cache_conscious_example_stops_thrashing(batch, build_plugin, source_dir):
    plugin = build_plugin("data/plugins/cache_conscious.c", "-Wall", "-Wextra", "-Werror")
    target = source_dir / "data/plugins/thrashing.launch"
    first, second = (batch("--gpu=tiny", "--plugin", plugin, "--threads", threads, target)
                     for threads in (1, 2))
    stream = batch("--set=sm.count=8", "--plugin", plugin,
                   source_dir / "data/examples/bandwidth.launch")

    assert first.status == 0 and first.simulated == second.simulated
    assert first.total("cycles") < 0.7 * batch("--gpu=tiny", target).total("cycles")
    assert stream.total("cache_conscious.bypassed") > 0 == stream.total("cache_conscious.throttled")
