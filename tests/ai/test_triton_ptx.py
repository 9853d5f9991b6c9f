"""Triton's PTX, against references on the host. Triton itself is not needed."""

import sys

import pytest

from tests.ai.compiled import KERNELS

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
