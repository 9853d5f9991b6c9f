"""Triton's PTX, against references on the host. Triton itself is not needed."""

import sys

import pytest

from tests.ai.as_launch_file import write_launch_file
from tests.ai.compiled import KERNELS
from tests.ai.problems import pose

# They leave blocks partly filled, and go round each pipeline more than once.
SIZES = {"vector_add": "5008", "softmax": "9x2000", "layer_norm": "9x2512", "matmul": "144x272x176",
         "matmul_described": "144x272x272", "matmul_persistent": "144x272x272x4",
         "attention": "2x256", "attention_described": "2x256"}
POINTS = [f"{name}:{SIZES[kernel.name]}" for name, kernel in KERNELS.items()]
MODES = ["timing", "functional"]


@pytest.fixture(scope="module")
def through_driver(batch, source_dir):
    def run(options, *arguments):
        done = batch(*options, sys.executable, "-B", "-m", "tests.ai.through_driver", *arguments,
                     cwd=source_dir)
        assert (done.status, done.stdout) == (0, "PASS\n"), done.stderr
        return done

    return run


@pytest.mark.parametrize("mode", MODES)
def test_the_driver_runs_each_kernel_alike_on_one_and_two_threads(through_driver, mode):
    alone, shared = (through_driver(["--mode", mode, "--threads", threads], *POINTS)
                     for threads in (1, 2))
    assert [kernel["name"] for kernel in alone.kernels] == [each.name for each in KERNELS.values()]
    assert alone.simulated == shared.simulated


def test_an_a100_runs_the_kernels_for_sm_80(through_driver):
    through_driver(["--gpu", "a100"], *(point for point in POINTS if "sm_80" in point))


def test_bounded_waits_leave_the_results_right(through_driver):
    waiting = [point for point, kernel in zip(POINTS, KERNELS.values())
               if kernel.bounded_ptx != kernel.ptx]
    assert len(waiting) == 3
    through_driver([], "--bounded", *waiting)


@pytest.mark.parametrize("point", POINTS)
def test_a_launch_file_gives_what_the_host_expects(batch, tmp_path, point):
    file = write_launch_file(pose(*point.split(":")), tmp_path)
    for mode in MODES:
        run = batch("--mode", mode, file)
        assert run.status == 0, run.stderr


@pytest.mark.parametrize("point", [point for point in POINTS if "sm_90a" in point])
def test_the_tolerance_lets_no_idle_program_pass(batch, tmp_path, point):
    problem = pose(*point.split(":"))
    problem.grid = (problem.grid[0] - 1, problem.grid[1])
    if problem.kernel.name == "matmul_persistent":  # which fewer programs would finish too
        problem.arguments[3] -= 16
    run = batch("--mode", "functional", write_launch_file(problem, tmp_path))
    assert run.status == 122 and "was expected" in run.stderr
