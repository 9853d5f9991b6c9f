"""Our own warp-specialized product, which checks its own results."""

from pathlib import Path

import pytest

from tests.support.nvcc import HOPPER_FLAGS

# No side is a whole number of tiles, and the six steps go round the ring of four stages.
SIZE = "200x520x330"


@pytest.fixture(scope="module")
def multiply(batch, nvcc):
    program = nvcc(Path(__file__).with_name("specialized_gemm.cu"), *HOPPER_FLAGS, usual=False)

    def run(*options):
        done = batch(*options, program, SIZE, f"{SIZE}-paired", "1")
        assert (done.status, done.stdout) == (0, "PASS\n"), done.stderr
        return done

    return run


@pytest.mark.parametrize("mode", ["timing", "functional"])
def test_it_is_right_and_the_same_on_two_threads(multiply, mode):
    alone, shared = (multiply("--mode", mode, "--threads", threads) for threads in (1, 2))
    assert alone.simulated == shared.simulated


def test_a_pair_fetches_each_tile_of_b_once(multiply):
    paired = multiply("--cold").kernels[1]
    assert paired["grid"] == [2, 3, 1]
    sectors_in_a_row = 21
    assert paired["l2_read_sectors"] == (3 * 200 + 520) * sectors_in_a_row


@pytest.mark.parametrize("mode", ["timing", "functional"])
def test_the_check_finds_no_race_in_it(multiply, mode):
    assert multiply("--mode", mode, "--check", "race").kernels == multiply("--mode", mode).kernels
