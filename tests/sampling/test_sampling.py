"""--time, --sample and --projection."""

import csv
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SMALL = ("--set", "sm.count=4", "--set", "dram.channels=4", "--set", "l2.size_kib=256")
VIEWS = ["chip", "occupancy", "placement", "memory", "warps", "source", "summary"]
COUNTED = ("ctas", "ptx_warp_instructions", "warp_instructions", "thread_instructions")


@pytest.fixture(scope="module")
def varying(nvcc):
    return nvcc(HERE / "varying.cu")


@pytest.fixture(scope="module")
def overlap(nvcc):
    return nvcc(HERE.parent / "cuda/overlap.cu", "-arch=sm_90", usual=False)


def timings(run):
    return "".join(kernel["timing"][0] for kernel in run.kernels)


def counts(run):
    return [[kernel[key] for key in COUNTED] for kernel in run.kernels]


@pytest.mark.parametrize("options, wanted", [
    (["3"], "nntnnn"), (["2-3, 6"], "nttnnt"), (["5-"], "nnnntt"), (["gather"], "ntntnt"),
    (["_Z6gatherPKjPjii", "1"], "ttntnt")])
def test_only_the_chosen_launches_are_timed(batch, varying, options, wanted):
    full = batch(*SMALL, varying, "mixed", 6)
    run = batch(*SMALL, *(f"--time={option}" for option in options), varying, "mixed", 6)
    assert (run.status, timings(run), timings(full)) == (0, wanted, "t" * 6)
    assert run.stdout.split()[0] == full.stdout.split()[0] and counts(run) == counts(full)
    assert [("cycles" in kernel, "ipc" in kernel) for kernel in run.kernels] == [
        (letter == "t",) * 2 for letter in wanted]
    assert run.stderr.count(" not timed ") == wanted.count("n")


@pytest.mark.parametrize("options, message", [
    (["--time=0"], "'0' is not a kernel's name"), (["--time=5-3"], "'5-3' is not"),
    (["--time=1,,2"], "'' is not"), (["--time=-3"], "'-3' is not"), (["--time=2x"], "'2x' is not"),
    (["--time=" + "9" * 30], "is not"), (["--time=" + "k" * 2000], "1023 bytes"),
    (["--time=1,gahter"], "'gahter' is none of the run's"), (["--time=9-"], "which end at 4"),
    (["--sample", "--mode=functional"], "need timing mode")])
def test_a_bad_choice_is_refused(batch, varying, options, message):
    run = batch(*SMALL, *options, varying, "mixed", 4)
    assert run.status == 121 and message in run.stderr


def test_untimed_launches_warm_the_caches(batch, varying):
    """The fill of another buffer has pushed the kernel's data out of L2."""
    full, part = (batch(*SMALL, *options, varying, "spikes", 3, 16).kernels
                  for options in ([], ["--time=3"]))
    assert full[0]["l2_hit_rate"] < 0.1 and full[2]["l2_hit_rate"] == part[2]["l2_hit_rate"] == 1
    assert part[2]["cycles"] == pytest.approx(full[2]["cycles"], rel=0.03)
    assert part[2]["cycles"] < 0.9 * full[0]["cycles"]


def test_the_barriers_of_an_untimed_launch_release_no_warp_of_the_next(batch, source_dir):
    example = source_dir / "data/examples/bank-conflicts.launch"
    full, second = batch("--cold", example), batch("--cold", "--time", 2, example)
    assert second.kernels[1]["cycles"] == full.kernels[1]["cycles"]


def test_a_cold_launch_is_the_same_as_in_a_full_run(batch, varying):
    full, part = (batch(*SMALL, "--cold", *options, varying, "mixed", 6).kernels[3]
                  for options in ([], ["--time=4"]))
    for kernel in full, part:
        del kernel["start_cycle"], kernel["lines"]
    assert part == full


@pytest.mark.parametrize("pattern", ["ramp", "both", "spikes", "data", "mixed"])
def test_a_sample_of_a_thousand_launches_gives_their_total(batch, varying, pattern):
    full, run = (batch(*SMALL, *options, varying, pattern, 1000) for options in ([], ["--sample"]))
    assert timings(run).count("t") < 130 and timings(run).count("e") > 870
    assert run.total("cycles") == pytest.approx(full.total("cycles"), rel=0.02)
    (result, time), (full_result, full_time) = run.stdout.split(), full.stdout.split()
    assert result == full_result and counts(run) == counts(full)
    assert float(time) == pytest.approx(float(full_time), rel=0.02)


def test_estimates_are_marked_everywhere(batch, varying, tmp_path):
    saved, table, figure, trace = map(tmp_path.joinpath, ("r.wsr", "s.csv", "f.svg", "t.json"))
    run = batch(*SMALL, "--sample", "--record", saved, varying, "spikes", 10)
    assert timings(run) == "tttteeeeee"
    assert "10 launches took ~" in run.stderr and "6 launches were estimated" in run.stderr
    assert {"cycles", "time_us"} < set(run.kernels[9]) and "ipc" not in run.kernels[9]
    assert batch(saved).simulated == run.simulated

    shown = batch("--stats", table, "--figure", f"occupancy={figure}", saved, stats=False)
    last = list(csv.DictReader(table.open()))[-1]
    assert (last["timing"], last["ipc"], int(last["cycles"])) == (
        "estimated", "", run.kernels[9]["cycles"])
    assert shown.status == 0 and ">estimated<" in figure.read_text()
    refused = batch("--figure", f"summary={figure}", "--launch", 10, saved)
    assert refused.status == 121 and "run with --time 10" in refused.stderr
    assert batch("--trace", trace, saved).status == 0
    assert trace.read_text().count("iterate (estimated)") == 6


@pytest.mark.parametrize("option", ["--time=3,9", "--sample"])
def test_every_view_draws_such_a_run(batch, varying, tmp_path, option):
    run = batch(*SMALL, option, *(f"--figure={view}={tmp_path / view}.svg" for view in VIEWS),
                varying, "mixed", 40)
    assert run.status == 0, run.stderr
    assert "timed" in (tmp_path / "occupancy.svg").read_text()


@pytest.mark.parametrize("option", ["--time=gather", "--sample"])
def test_threads_change_nothing(batch, varying, option):
    one, three = (batch("--set", "l2.size_kib=320", option, "--threads", threads, varying, "mixed",
                        40, 32) for threads in (1, 3))
    assert one.status == 0 and one.simulated == three.simulated


def test_a_timed_launch_replays_after_untimed_ones(again, varying):
    replays = again("all", *SMALL, "--time=gather", varying, "mixed", 6)
    assert [replays[number][0] for number in (2, 4, 6)] == ["same"] * 3
    assert "was not timed" in "".join(replays[3])


@pytest.mark.parametrize("scene, option, wanted", [
    ("together", "--time=2", "ntt"), ("together", "--time=1", "ttt"),
    ("together", "--sample", "ttt"), ("handshake", "--time=2", "nn")])
def test_launches_that_overlap_run_alike(batch, overlap, scene, option, wanted):
    run = batch(*SMALL, option, overlap, scene)
    assert (run.status, run.stdout[-7:], timings(run)) == (0, "played\n", wanted)


@pytest.mark.parametrize("option", ["--time=1", "--time=2", "--sample"])
def test_children_run_as_their_parents_do(batch, nvcc, option):
    children = nvcc(HERE.parent / "cuda/children.cu", "-arch=sm_90", "-rdc=true", usual=False)
    run = batch(*SMALL, option, children, "chain")
    assert (run.status, run.stdout[-7:]) == (0, "played\n")
    assert set(timings(run)) == {"n" if option == "--time=2" else "t"}


@pytest.mark.parametrize("scene, status", [("fault", 122), ("stuck", 123)])
def test_an_untimed_launch_still_fails(batch, overlap, scene, status):
    assert batch(*SMALL, "--time=100", overlap, scene).status == status


@pytest.mark.parametrize("mode", ["timing", "functional"])
def test_a_projection_changes_no_result(batch, varying, mode):
    plain, run = (batch("--mode", mode, *options, varying, "loop", 3, 32)
                  for options in ([], ["--projection"]))
    projection = run.stats["host"]["projection"]
    assert run.simulated == plain.simulated and "projection" not in plain.stats["host"]
    assert "Projection" in run.stderr and 0 < projection["serial_share"] < 1
    assert list(projection["speed_up"]) == ["2", "4", "8", "16", "32", "64"]
    assert all(0 < gain < int(cores) for cores, gain in projection["speed_up"].items())
