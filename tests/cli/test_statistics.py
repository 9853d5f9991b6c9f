"""The statistics files, the report and sweeps."""

import csv
import os
import re
import subprocess

import pytest

COUNT = "_ZN4demo5countILi4EEEvPjj"


def flat(entry, *lists):
    """Without the members that have parts of their own."""
    return {key: value for key, value in entry.items() if key not in ("findings", "lines", *lists)}


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def timed(batch, two):
    run = batch("--threads", 2, "--set", "sm.count=4", two)
    assert run.status == 0, run.stderr
    return run


@pytest.fixture(scope="module")
def listed_keys(warpscope):
    listing = subprocess.check_output([warpscope, "--list-statistics"], encoding="utf-8",
                                      env={**os.environ, "LC_ALL": "C.UTF-8"})
    return [re.split(r"  +", line) for line in listing.splitlines()[1:]]


def test_the_file_describes_the_run(timed):
    first, second = timed.kernels
    assert (timed.stats["format"], timed.stats["mode"]) == (1, "timing")
    assert (timed.stats["gpu"]["name"], timed.stats["gpu"]["sm.count"]) == ("h100", 4)
    assert timed.stats["host"]["threads"] == 2 and timed.stats["host"]["simulation_seconds"] > 0
    assert (first["name"], first["status"], first["stream"]) == (COUNT, "done", 0)
    assert first["demangled"] == "void demo::count<4>(unsigned int*, unsigned int)"
    assert (second["grid"], second["block"], second["ctas"]) == ([3, 2, 1], [32, 1, 1], 6)
    assert second["start_cycle"] >= first["start_cycle"] + first["cycles"]


def test_derived_figures_follow_their_definitions(timed):
    kernel, gpu = timed.kernels[0], timed.stats["gpu"]
    active = kernel["sm_active_cycles_sum"]
    assert kernel["sm_active_cycles"] == pytest.approx(active / 4)
    assert kernel["ipc"] == pytest.approx(kernel["warp_instructions"] / active)
    assert kernel["achieved_occupancy"] == pytest.approx(kernel["warp_cycles"] / active / 64)
    assert kernel["time_us"] == pytest.approx(kernel["cycles"] / gpu["clock_mhz"])
    assert (kernel["theoretical_occupancy"], kernel["lane_efficiency"]) == pytest.approx((1, 1), .1)
    assert timed.kernels[1]["theoretical_occupancy"] == 0.5
    assert timed.kernels[1]["occupancy_limit"] == "ctas"
    assert timed.kernels[1]["l1_hit_rate"] == 0


def test_each_mode_has_the_listed_keys(timed, batch, two, listed_keys):
    functional = batch("--mode", "functional", two)
    lines = timed.kernels[0]["lines"]
    keys = [*flat(timed.kernels[0]), *(f"lines.{key}" for key in flat(lines, "source", "ptx")),
            *(f"lines.*.{key}" for key in lines["ptx"][0])]
    assert keys == [key for key, *_ in listed_keys]
    assert list(functional.kernels[0]) == [key for key, _, mode, _ in listed_keys if mode == "both"]
    assert "cycles" not in functional.kernels[0]
    assert functional.total("ptx_warp_instructions") == timed.total("ptx_warp_instructions")


def test_the_manual_has_the_listed_keys(source_dir, listed_keys):
    """`make update-statistics-keys` mends the page."""
    page = (source_dir / "docs/statistics.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\S+)` \| (.*) \| (.*) \| (.*) \|$", page.split("## Keys")[1], re.M)
    assert [list(row) for row in rows] == listed_keys


def test_only_the_host_part_depends_on_the_host(batch, two, tmp_path):
    files = []
    for threads, more in ((1, []), (3, ["--record", "r.wsr", "--vector-level", "portable"])):
        batch("--threads", threads, "--stats", "s.json", *more, two, stats=False, cwd=tmp_path)
        files.append((tmp_path / "s.json").read_text().split('\n  "host": {'))
    assert files[0][0] == files[1][0] and files[0][1] != files[1][1]


def test_csv_has_the_same_values(timed, batch, two, tmp_path):
    batch("--set", "sm.count=4", "--stats", tmp_path / "s.csv", two, stats=False)
    rows = read_csv(tmp_path / "s.csv")
    assert len(rows) == 2
    for row, kernel in zip(rows, timed.kernels):
        for key in ("grid", "block", "cluster"):
            row[key] = str([int(row.pop(f"{key}_{axis}")) for axis in "xyz"])
        del row["origin"], row["host"]
        assert row == {key: str(value) for key, value in flat(kernel).items()}


def test_any_text_stays_text(batch, two):
    run = batch("--set", 'product=a "b" \\ é', two)
    assert run.stats["gpu"]["product"] == 'a "b" \\ é'


def test_the_report_is_a_short_table(timed):
    assert timed.stdout == ""
    assert re.search(r"^1  demo::count<4> +[\d.]+ µs +\d\.\d\d +\d+% ", timed.stderr, re.M)
    assert "registers (estimate)" in timed.stderr and COUNT not in timed.stderr


def test_the_report_stays_short_and_narrow(batch, launches):
    names = [f"kernel_{number}_{'long' * 40}" for number in range(30)]
    target = launches(",".join(f'{{ kernel = "{name}"; grid = 1; block = 1; repeat = 40; }}'
                               for name in names),
                      "".join(f".visible .entry {name}() {{ ret; }}\n" for name in names))
    run = batch("--set", "sm.count=2", target)
    lines = run.stderr.splitlines()
    assert len(run.kernels) == 1200
    assert len(lines) <= 40 and max(map(len, lines)) <= 100
    assert re.search(r"^ *760  \(19 others\)", run.stderr, re.M)


def test_a_sweep_runs_each_combination(timed, batch, two, tmp_path):
    run = batch("--sweep", "sm.count=2,4", "--sweep", "sm.scheduler=lrr, gto", "--stats", "s.csv",
                "--record", "r.wsr", two, stats=False, cwd=tmp_path)
    rows = [row for row in read_csv(tmp_path / "s.csv") if row["name"] == COUNT]
    cycles = {(row["sm.count"], row["sm.scheduler"]): int(row["cycles"]) for row in rows}
    assert run.status == 0
    assert list(cycles) == [("2", "lrr"), ("2", "gto"), ("4", "lrr"), ("4", "gto")]
    assert cycles["2", "gto"] > cycles["4", "gto"]
    assert cycles["4", timed.stats["gpu"]["sm.scheduler"]] == timed.kernels[0]["cycles"]
    assert batch(tmp_path / "r-sm.count=2-sm.scheduler=gto.wsr").stats["gpu"]["sm.count"] == 2


def test_a_sweep_survives_a_failing_point(batch, two):
    run = batch("--sweep", "sm.max_warps=4,64", "--set", "sm.subcores=1", "--set", "sm.count=4",
                "--sweep", "sm.registers=512,65536", "--mode", "functional", two)
    statuses = [point["exit_status"] for point in run.stats["sweep"]]
    assert run.status == run.stats["exit_status"] == 121
    assert statuses == [121, 0, 121, 0]
    assert [kernel["sm.max_warps"] for kernel in run.kernels] == [4, 4, 64, 64]
