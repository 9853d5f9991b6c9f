"""Files as users stored them, in a folder for each format version. They are never made again."""

import csv
import json
import re
from pathlib import Path

import pytest

VIEWS = ["chip", "occupancy", "placement", "memory", "warps", "source", "summary"]


@pytest.fixture(params=["1"])
def stored(request):
    return Path(__file__).parent / request.param


@pytest.fixture
def statistics(stored):
    return json.loads((stored / "run.json").read_bytes())


def assert_holds(new, old, where=""):
    """Keys may have been added, and findings are worked out afresh."""
    if isinstance(old, dict):
        for key in old.keys() - {"findings"}:
            assert_holds(new[key], old[key], f"{where}/{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for index, item in enumerate(old):
            assert_holds(new[index], item, f"{where}/{index}")
    else:
        assert new == old, where


def test_a_recording_gives_the_statistics_of_its_run(batch, stored, statistics):
    run = batch(stored / "run.wsr")
    assert run.status == 0, run.stderr
    assert_holds(run.stats, statistics)


@pytest.mark.parametrize("view", VIEWS)
def test_a_recording_draws(batch, stored, view, tmp_path):
    run = batch("--figure", f"{view}={tmp_path}/view.svg", stored / "run.wsr")
    assert run.status == 0, run.stderr
    assert "</svg>" in (tmp_path / "view.svg").read_text()


def test_a_recordings_snapshot_is_still_read(batch, stored, tmp_path):
    run = batch("--capture", f"2={tmp_path}/again.launch", stored / "run.wsr")
    assert run.status == 0, run.stderr
    assert ((tmp_path / "again.capture/values.bin").read_bytes()
            == (stored / "second.capture/values.bin").read_bytes())


def test_a_launch_file_runs_on_a_description_and_keeps_its_keys(batch, stored, statistics):
    run = batch("--cold", "--gpu", stored / "gpu.cfg", stored / "double.launch")
    assert run.status == 0, run.stderr
    assert_holds(run.stats["gpu"], statistics["gpu"])
    assert statistics.keys() <= run.stats.keys()
    assert statistics["kernels"][0].keys() <= run.kernels[0].keys()


def test_a_capture_gives_what_it_expects(batch, stored):
    run = batch("--quiet", "--cold", "--gpu", stored / "gpu.cfg", stored / "second.launch")
    assert (run.status, run.stderr, len(run.kernels)) == (0, "", 1)


@pytest.mark.parametrize("name", ["tiles.launch", "first.launch"])
def test_a_tensor_map_is_read_as_text_and_as_captured_bytes(batch, name):
    run = batch("--quiet", Path(__file__).parent / "tensor-maps-1" / name)
    assert (run.status, run.stderr, run.kernels[0]["cluster"]) == (0, "", [2, 1, 1])


@pytest.mark.parametrize("name", ["1/run.json", "1/run.wsr", "origin-1/run.csv"])
def test_a_stored_run_is_repeated_on_its_gpu(batch, stored, statistics, name):
    """Its cycles may differ by now, but not what was run."""
    run = batch("--quiet", "--repeat", stored.parent / name, stored / "double.launch")
    assert run.status in (0, 122) and run.stats["cold"], run.stderr
    assert_holds(run.stats["gpu"], statistics["gpu"])
    assert "PTX is not the same" not in run.stderr and "launches: " not in run.stderr
    assert ("has no hashes" in run.stderr) == name.endswith(".json")


def test_the_page_has_each_formats_version(source_dir):
    places = {
        "GPU description": "core/base/gpu_keys.h", "Launch file": "device/launch/plan.c",
        "Study": "study/study_file.h", "Statistics": "cli/statistics.h",
        "Recording": "run/schema.h", "Snapshots": "device/snapshot/records.h",
        "A study's index": "study/index.h", "A point's result": "study/result.h",
        "Timeline": "cli/perfetto.c", "OpenCL program binary": "clc/binary.c",
        "Recent targets": "gui/recent.c",
    }
    page = (source_dir / "docs/formats.md").read_text(encoding="utf-8")
    assert dict(re.findall(r"^\| \[(.*?)\].* \| (\d+) \|", page, re.M)) == {
        name: re.search(r"FORMAT = (\d+)", (source_dir / "src" / path).read_text())[1]
        for name, path in places.items()}


def test_a_study_runs_and_its_table_keeps_its_columns(batch, tmp_path):
    stored = Path(__file__).parent / "study-1"
    run = batch("--results", tmp_path / "results", stored / "sample.study")
    assert run.status == 0, run.stderr
    old, new = (next(csv.DictReader((folder / "table.csv").read_text().splitlines()))
                for folder in (stored / "sample.results", tmp_path / "results"))
    assert old.keys() <= new.keys()
    assert json.loads(old["origin"])["study"] == run.stats["study"]


def test_a_studys_table_is_repeated(batch):
    """The model may have changed since, and with it the figures."""
    run = batch("--repeat", Path(__file__).parent / "study-1/sample.study", "--trust", stats=False)
    assert run.status in (0, 122) and "[4/4]" in run.stderr and "launches: " not in run.stderr
