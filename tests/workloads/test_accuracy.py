"""A quick part of docs/accuracy.md. Simulated cycles are the same on any host, so each limit is
just above the error of the day; lower it when the model improves."""

import csv
import statistics
from pathlib import Path

import pytest

from bench import ai_kernels, error, microbenchmarks
from bench.simulator import Case

ROOT = Path(__file__).parents[2]
WORKLOADS = sorted(source.stem for source in Path(__file__).parent.glob("*.cu"))
PROGRAMS = ["binary_search", "checksum", "edit_distance", "list_walk", "median_filter",
            "monte_carlo"]
MEAN_LIMITS = {"Cycles": 0.06, "SM active": 0.09, "Instructions": 0.035, "L1 loads": 0.001,
               "L2 reads": 0.04, "L2 writes": 0.01, "DRAM reads": 0.012, "Occupancy": 0.035,
               "L1 hits": 0.01, "L2 hits": 0.04}


@pytest.fixture(scope="module")
def against_card(batch, nvcc):
    def run(source, file):
        ours = batch("--cold", nvcc(source), "small").kernels
        return ours, error.card_launches(Case(source.stem, "small"), ours, file)

    return run


@pytest.fixture(scope="module")
def workloads(against_card):
    return [against_card(Path(__file__).with_name(f"{name}.cu"), "workloads.tsv")
            for name in WORKLOADS]


@pytest.mark.parametrize("quantity", error.ERRORS)
def test_the_mean_error_of_the_small_workloads(workloads, quantity):
    errors = [error.ERRORS[quantity](*pair) for pair in workloads]
    assert statistics.mean(abs(each) for each in errors if each is not None) < MEAN_LIMITS[quantity]


def test_no_small_workload_is_far_off(workloads):
    assert max(abs(error.CYCLES(*pair)) for pair in workloads) < 0.24


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_of_another_kind_is_close(against_card, name):
    pair = against_card(ROOT / f"bench/programs/{name}.cu", "programs.tsv")
    assert abs(error.CYCLES(*pair)) < 0.1


@pytest.mark.parametrize("case", [Case("specialized_gemm", "1024x1024x2048"),
                                  Case("matmul_described.sm_90a", "1024x1024x2048")], ids=str)
def test_a_product_with_tensor_copies_is_close(warpscope, toolkit, case):
    ours = ai_kernels.simulate(warpscope, case, "--cold").kernels
    assert abs(error.CYCLES(ours, error.card_launches(case, ours, ai_kernels.TABLE))) < 0.04


def test_the_microbenchmarks_of_one_sm(batch, nvcc):
    values = microbenchmarks.compare(batch(nvcc(microbenchmarks.FOLDER / "onchip.cu"), 64).stdout)
    assert len(values) > 40
    misses = {name for name, (card, ours) in values.items() if abs(ours / card - 1) > 0.1}
    assert misses <= {"fetch.4KB.first_pass"}


def pattern(rows):
    """For each grid, what stays the same from launch to launch on the card: the first eight CTAs
    are neighbours, no SM gets a second one early, and all get as many."""
    grids = {}
    for row in rows:
        grids.setdefault(row["grid"], []).append(int(row["smid"]))
    return {grid: (max(sms[:8]) - min(sms[:8]), len(set(sms[:64])), len(set(sms)),
                   sorted(map(sms[:1056].count, set(sms))))
            for grid, sms in grids.items() if grid != "300x1x1"}


def test_ctas_are_placed_as_on_the_card(batch, nvcc):
    printed = batch(nvcc(microbenchmarks.FOLDER / "placement.cu"), 2000).stdout
    ours = pattern(csv.DictReader(printed.splitlines(), delimiter="\t"))
    assert ours == pattern(error.card_rows("placement.tsv"))


@pytest.mark.parametrize("gpu", sorted(file.stem for file in (ROOT / "data/gpus").glob("*.cfg")))
def test_each_gpu_runs_a_program_and_says_whether_it_is_validated(batch, nvcc, gpu):
    run = batch("--gpu", gpu, nvcc(Path(__file__).with_name("sgemm_tiled.cu")), "small")
    assert (run.status, run.stdout, run.stats["gpu"]["name"]) == (0, "PASS\n", gpu)
    assert ("not been validated" in run.stderr) == (gpu not in ("h100", "h200"))
