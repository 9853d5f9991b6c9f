"""Each example meets its expectations, and its last launch is faster for the stated reason.
The figures are those of docs/examples.md."""

import functools
import re
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "data" / "examples"
NAMES = sorted(path.stem for path in EXAMPLES.glob("*.launch"))
FINDINGS = {
    "atomics": "atomics",
    "bandwidth": "bandwidth_peak",
    "bank-conflicts": "bank_conflicts",
    "coalescing": "uncoalesced",
    "divergence": "divergence",
    "hot-channel": "hot_channel",
    "imbalance": "imbalance",
    "launch-cost": "launch_cost",
    "occupancy": "occupancy",
    "pipeline": "stages",
    "small-grid": "small_grid",
    "spills": "spills",
    "tail": "tail",
    "tiling": "bandwidth_peak",
    "unit-peak": "unit_peak",
    "work-groups": "partial_warps",
}


def source_of(name):
    return next(EXAMPLES.glob(f"{name}.c[lu]"))


@pytest.fixture(scope="module")
def example(batch):
    @functools.cache
    def run_example(name):
        run = batch(EXAMPLES / f"{name}.launch")
        assert run.status == 0, run.stderr
        return run

    return run_example


@pytest.fixture(scope="module")
def twins(example):
    """twins(name) gives the statistics of the first slow launch and of the fast one."""
    return lambda name: (example(name).kernels[0], example(name).kernels[-1])


def saving(run):
    *slow, fast = run.kernels
    return 1 - fast["cycles"] / sum(launch["cycles"] for launch in slow)


@pytest.mark.parametrize("name", NAMES)
def test_the_last_launch_is_faster(example, name):
    assert saving(example(name)) > 0.1
    assert example(name).kernels[-1]["ctas"] >= 132


@pytest.mark.parametrize("name", NAMES)
def test_it_gets_its_own_finding_first_and_its_twin_does_not(twins, name):
    slow, fast = twins(name)
    assert slow["findings"][0]["key"] == FINDINGS[name]
    assert FINDINGS[name] not in [finding["key"] for finding in fast["findings"]]


@pytest.mark.parametrize("name", [name for name in NAMES if "peak" not in FINDINGS[name]])
def test_the_estimated_cost_is_near_what_the_cure_saves(example, name):
    estimate = example(name).kernels[-2]["findings"][0]["cost"]
    assert estimate == pytest.approx(saving(example(name)), abs=0.2)


@pytest.mark.parametrize("name, text", [
    ("atomics", "atomicAdd(total, in["),
    ("bank-conflicts", "sum += tile[threadIdx.x][column]"),
    ("coalescing", "out[row * size + column]"),
    ("divergence", "if (item % 2 == 0)"),
    ("hot-channel", "*flag = 1"),
    ("imbalance", "sqrtf"),
    ("pipeline", "AWAIT_PHASE(full[stage]"),
    ("unit-peak", "value * 0.5 + 1.0"),
])
def test_the_finding_is_at_its_line(twins, name, text):
    line = twins(name)[0]["findings"][0]["line"]
    assert text in source_of(name).read_text().splitlines()[line - 1]


def test_contended_atomics_are_not_also_a_hot_channel(twins):
    assert "hot_channel" not in [finding["key"] for finding in twins("atomics")[0]["findings"]]


def test_many_short_launches_are_a_finding_of_the_run(example):
    assert example("launch-cost").stats["findings"][0]["key"] == "short_launches"
    assert not example("small-grid").stats["findings"]


@pytest.mark.parametrize("name", NAMES)
def test_the_ptx_leads_to_its_source(name):
    files = re.findall(r'\.file\s+\d+ "(.*)"', (EXAMPLES / f"{name}.ptx").read_text())
    assert files[0] == source_of(name).name
    assert not any("/" in file for file in files)


@pytest.mark.parametrize("name", NAMES)
def test_it_is_installed_and_documented(source_dir, name):
    installed = (EXAMPLES / "local.mk").read_text().split()
    for file in source_of(name).name, f"{name}.ptx", f"{name}.launch":
        assert f"data/examples/{file}" in installed
    assert f"`{name}`" in (source_dir / "docs" / "examples.md").read_text()


def test_coalescing(twins):
    for launch, sectors in zip(twins("coalescing"), (32, 4)):
        assert launch["l1_load_sectors"] == sectors * launch["global_load_requests"]
        assert launch["l1_store_sectors"] == sectors * launch["global_store_requests"]


def test_bank_conflicts(twins):
    slow, fast = twins("bank-conflicts")
    loads = slow["shared_requests"] // 2
    assert slow["shared_wavefronts"] == loads + 32 * loads
    assert slow["shared_bank_conflicts"] == 31 * loads
    assert fast["shared_wavefronts"] == fast["shared_requests"] == slow["shared_requests"]


def test_divergence(twins):
    slow, fast = twins("divergence")
    assert slow["divergent_branches"] == 528 * 8 and fast["divergent_branches"] == 0
    assert 16 < slow["thread_instructions"] / slow["warp_instructions"] < 18
    assert fast["thread_instructions"] / fast["warp_instructions"] > 31
    assert slow["ptx_warp_instructions"] > 1.8 * fast["ptx_warp_instructions"]


def test_occupancy(twins):
    slow, fast = twins("occupancy")
    assert slow["warp_instructions"] == fast["warp_instructions"]
    assert (slow["theoretical_occupancy"], fast["theoretical_occupancy"]) == (0.25, 1)
    assert fast["achieved_occupancy"] > 1.5 * slow["achieved_occupancy"]


def test_tail(twins):
    slow, fast = twins("tail")
    assert slow["warp_instructions"] == fast["warp_instructions"]
    idle = [launch["cycles"] - launch["sm_active_cycles"] for launch in (slow, fast)]
    assert idle[0] - idle[1] > 0.8 * (slow["cycles"] - fast["cycles"])


def test_tiling(twins):
    slow, fast = twins("tiling")
    assert slow["global_load_requests"] == 32 * fast["global_load_requests"] == 1081344
    assert slow["l1_load_sectors"] == 20 * fast["l1_load_sectors"]


def test_pipeline(twins):
    def busy(launch):
        """The shares of an SM's time that the two units take, added up."""
        cycles = launch["copy_busy_cycles"] + launch["tensor_busy_cycles"] / 4
        return cycles / launch["sm_active_cycles_sum"]

    slow, fast = twins("pipeline")
    assert slow["bulk_bytes"] == fast["bulk_bytes"] == 132 * 12 * 49152
    assert slow["tensor_operations"] == fast["tensor_operations"] == 2 * 1536 * 2816 * 768
    assert busy(slow) < 1 and busy(fast) > 1.25


def test_atomics(twins):
    slow, fast = twins("atomics")
    assert (slow["global_atomic_requests"], fast["global_atomic_requests"]) == (1056, 132)
    assert slow["l2_atomic_sectors"] >= 8 * fast["l2_atomic_sectors"] > 0


@pytest.mark.parametrize("name, key, figures", [
    ("small-grid", "ctas", [16, 528]),
    ("hot-channel", "global_store_requests", [2 * 8448, 8448 + 264]),
    ("unit-peak", "fp64_operations", [528 * 256 * 64 * 2, 0]),
    ("bandwidth", "l2_read_sectors", [2097152 * 4 // 32, 2097152 // 32]),
    ("work-groups", "ctas", [16896, 528]),
])
def test_a_counter_shows_the_cure(twins, name, key, figures):
    assert [launch[key] for launch in twins(name)] == figures
