"""Launches that share the GPU: those of different streams, and those that kernels make."""

import contextlib
import sqlite3
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SMALL = ("--set", "sm.count=4", "--set", "dram.channels=4", "--set", "l2.size_kib=256")
MODES = ["timing", "functional"]


@pytest.fixture(scope="module")
def overlap(nvcc):
    return nvcc(HERE / "overlap.cu", "-arch=sm_90", usual=False)


@pytest.fixture(scope="module")
def children(nvcc):
    return nvcc(HERE / "children.cu", "-arch=sm_90", "-rdc=true", usual=False)


@pytest.fixture(scope="module")
def play(batch):
    def run_scene(*arguments, status=0):
        run = batch(*SMALL, *arguments)
        assert (run.status, run.stdout[-7:]) == (status, "played\n"), run.stdout + run.stderr
        return run

    return run_scene


def end_of(kernel):
    return kernel["start_cycle"] + kernel["cycles"]


def test_streams_share_the_sms_and_keep_their_own_counts(play, overlap, tmp_path):
    apart = play(overlap, "apart").kernels
    run = play("--record", tmp_path / "r.wsr", overlap, "together")
    assert [kernel["launch"] for kernel in run.kernels] == [1, 3, 2]
    assert run.kernels[0]["start_cycle"] == run.kernels[2]["start_cycle"]
    assert run.kernels[1]["start_cycle"] == end_of(run.kernels[0])
    assert max(map(end_of, run.kernels)) < 0.8 * end_of(apart[-1])
    assert "side by side" in run.stderr
    for key in ("name", "ctas", "warp_instructions", "l1_load_sectors", "shared_wavefronts"):
        assert [kernel[key] for kernel in run.kernels] == [kernel[key] for kernel in apart], key
    with contextlib.closing(sqlite3.connect(tmp_path / "r.wsr")) as database:
        sharing = database.execute(
            "SELECT a.sm, a.warp_slots & b.warp_slots FROM ctas a JOIN ctas b ON a.sm = b.sm AND "
            "a.launch < b.launch AND a.start_cycle < b.end_cycle AND b.start_cycle < a.end_cycle")
        assert set(sharing) == {(sm, 0) for sm in range(4)}


def test_a_priority_lets_a_later_launch_pass(play, overlap):
    _, first, second = play(overlap, "in_turn").kernels
    assert end_of(first) < end_of(second)
    _, first, second = play(overlap, "urgent").kernels
    assert first["start_cycle"] < second["start_cycle"] and end_of(second) < end_of(first)


@pytest.mark.parametrize("mode", MODES)
def test_a_kernel_can_wait_for_a_later_one(play, overlap, mode):
    assert play("--mode", mode, overlap, "handshake").stdout == "2\nplayed\n"


@pytest.mark.parametrize("mode", MODES)
def test_no_priority_comes_between_the_ctas_of_a_cooperative_launch(play, overlap, mode):
    play("--mode", mode, overlap, "cooperation")


@pytest.mark.parametrize("scene, status, outcomes", [("stuck", 123, ["deadlock", "deadlock"]),
                                                     ("fault", 122, ["stopped", "fault"])])
def test_a_failure_is_put_down_to_its_launch(play, overlap, scene, status, outcomes):
    run = play(overlap, scene, status=status)
    assert [kernel["status"] for kernel in run.kernels] == outcomes


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("program, scene", [("overlap", "race"), ("children", "tree")])
def test_threads_and_recording_change_nothing(play, request, tmp_path, program, scene, mode):
    target = ("--mode", mode, request.getfixturevalue(program), scene)
    one = play("--threads", 1, *target)
    three = play("--threads", 3, "--record", tmp_path / "r.wsr", *target)
    assert (one.stdout, one.simulated) == (three.stdout, three.simulated)


@pytest.mark.parametrize("program, scene, mode", [
    ("overlap", "race", "timing"), ("overlap", "race", "functional"),
    ("children", "order", "timing"), ("children", "transfers", "timing")])
def test_each_launch_replays_among_the_others(again, request, program, scene, mode):
    replays = again("all", *SMALL, "--threads", 1, "--mode", mode,
                    request.getfixturevalue(program), scene)
    verdicts = [replays[number][0] for number in replays if number]
    assert len(verdicts) >= 8 and set(verdicts) == {"same"}


def test_a_capture_among_others_expects_no_results(play, batch, overlap, tmp_path):
    run = play("--capture", f"2={tmp_path}/second.launch", overlap, "together")
    assert "ran beside other commands" in run.stderr
    alone = batch(*SMALL, tmp_path / "second.launch")
    assert alone.status == 0, alone.stderr
    assert alone.kernels[0]["warp_instructions"] == run.kernels[2]["warp_instructions"]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("scene", ["order", "streams", "chain", "beside", "transfers", "facts",
                                   "clusters"])
def test_children(play, children, scene, mode):
    play("--mode", mode, children, scene)


@pytest.mark.parametrize("option", ["--check=race", "--cold"])
def test_children_under_options(play, children, option):
    play(option, children, "transfers")


def test_children_follow_their_parent_in_the_statistics(play, children):
    kernels = play(children, "order").kernels
    assert [kernel["parent"] for kernel in kernels].count(1) == 7
    assert [kernel["parent"] for kernel in (kernels[0], kernels[-1])] == [0, 0]
    assert kernels[-1]["start_cycle"] == max(map(end_of, kernels[:-1]))


def test_each_thread_has_its_own_last_error(play, children):
    run = play(children, "errors")
    assert run.stdout == "invalid configuration argument\ncudaErrorInvalidResourceHandle\nplayed\n"
    assert "allows at most 96 threads" in run.stderr


@pytest.mark.parametrize("scene, status, cause", [("fault", 122, "bad address 0x0 "),
                                                  ("unsupported", 121, "'cudaGraphLaunch'")])
def test_a_child_that_fails_ends_its_family(play, children, scene, status, cause):
    assert cause in play(children, scene, status=status).stderr
