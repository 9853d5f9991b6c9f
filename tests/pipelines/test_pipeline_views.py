"""The copy engine, the tensor cores and clusters in the views' numbers, the trace and recordings,
held against the statistics."""

import collections
import contextlib
import json
import shutil
import sqlite3

import pytest


def whole(run):
    return "--launch", 1, "--cycles", f"0:{run.kernels[0]['cycles']}"


def cycles_in(rows, **wanted):
    return {cycle for row in rows if all(row[key] == value for key, value in wanted.items())
            for cycle in range(int(row["start_cycle"]), int(row["end_cycle"]))}


def busy_cycles(rows, **wanted):
    return sum((int(row["end_cycle"]) - int(row["start_cycle"])) * float(row["busy_percent"]) / 100
               for row in rows if all(row[key] == value for key, value in wanted.items()))


def query(run, sql):
    with contextlib.closing(sqlite3.connect(run.recording)) as database:
        return database.execute(sql).fetchall()


def last_sample(run, column):
    return [value for value, in query(run, f"""SELECT {column} FROM sm_samples
        WHERE cycle = (SELECT max(cycle) FROM samples) ORDER BY sm""")]


def test_with_one_stage_the_units_take_turns(one_stage, numbers):
    rows = numbers(one_stage, "warps")
    copying, multiplying = cycles_in(rows, unit="copy"), cycles_in(rows, unit="tensor")
    assert len(copying) > 1000 and len(multiplying) > 1000 and not copying & multiplying
    assert len(copying - cycles_in(rows, slot="0", state="mbarrier")) < 0.1 * len(copying)
    assert multiplying <= cycles_in(rows, slot="8", state="mbarrier")


def test_with_four_they_overlap(four_stages, numbers):
    rows = numbers(four_stages, "warps")
    copying, multiplying = cycles_in(rows, unit="copy"), cycles_in(rows, unit="tensor")
    assert len(copying & multiplying) > 0.5 * len(multiplying) > 1000


@pytest.mark.parametrize("unit, copies", [("copy", 1), ("tensor", 4)])
def test_traces_samples_and_totals_agree(four_stages, numbers, unit, copies):
    total = four_stages.kernels[0][f"{unit}_busy_cycles"]
    by_sm = last_sample(four_stages, f"{unit}_busy_cycles")
    assert sum(by_sm) == total
    traced = numbers(four_stages, "warps", "--sm", 5, *whole(four_stages))
    assert busy_cycles(traced, unit=unit) == by_sm[5]

    means = numbers(four_stages, "occupancy")
    assert 12 * copies * busy_cycles(means, series=unit) == pytest.approx(total)
    assert max(float(row["busy_percent"] or 0) for row in means) <= 100.001


def test_without_a_snapshot_there_are_the_samples(scores, numbers):
    run = scores(1, "--snapshots", 0, depth=256)
    rows = numbers(run, "warps", "--sm", 5, *whole(run))
    assert {row["source"] for row in rows} == {"sample"}
    assert busy_cycles(rows, unit="copy") == pytest.approx(last_sample(run, "copy_busy_cycles")[5])


def test_mma_counts_on_the_sm_that_runs_it(other, numbers):
    run = other('kernel = "multiply"; grid = 2; block = 128; args = ("out");')
    total = run.kernels[0]["tensor_busy_cycles"]
    by_sm = last_sample(run, "tensor_busy_cycles")
    assert sorted(filter(None, by_sm)) == [total // 3, 2 * total // 3]
    rows = numbers(run, "warps", *whole(run))
    assert busy_cycles(rows, unit="tensor") == by_sm[0] and not busy_cycles(rows, unit="copy")


def test_a_recording_that_lacks_the_units_does_not_show_them_idle(other, batch, tmp_path):
    def figure(recording):
        assert batch("--figure", f"warps={tmp_path}/w.svg", recording).status == 0
        return (tmp_path / "w.svg").read_text(encoding="utf-8")

    run = other('kernel = "multiply"; grid = 2; block = 128; args = ("out");')
    shutil.copy(run.recording, tmp_path / "old.wsr")
    with contextlib.closing(sqlite3.connect(tmp_path / "old.wsr")) as database:
        database.executescript("""DROP TABLE unit_spans;
            ALTER TABLE sm_samples DROP COLUMN tensor_busy_cycles;""")
    assert ">Tensor<" in figure(run.recording) and ">Tensor<" not in figure(tmp_path / "old.wsr")


def test_a_cluster_starts_together_in_one_gpc(clustered, numbers):
    rows = numbers(clustered, "placement")
    clusters = collections.defaultdict(list)
    for row in rows:
        x, y = int(row["cta_x"]), int(row["cta_y"])
        assert (int(row["cluster"]), int(row["cluster_rank"])) == (y // 2, x + y % 2 * 2)
        clusters[row["cluster"]].append((row["gpc"], row["start_cycle"]))
    assert sorted(int(row["cta"]) for row in rows) == list(range(12))
    assert [(len(ctas), len(set(ctas))) for ctas in clusters.values()] == [(4, 1)] * 3


def test_ctas_that_start_out_of_order_keep_their_places(scores, numbers):
    rows = numbers(scores(4, depth=64, shape="grid = [8, 2]; cluster = [1, 2];"), "placement")
    by_start = [int(row["cta"]) for row in sorted(rows, key=lambda row: int(row["start_cycle"]))]
    assert by_start != sorted(by_start) == list(range(16))
    assert all(row["cluster"] == row["cta_x"] for row in rows)


def test_the_trace_has_the_units_of_each_sm_and_the_clusters(clustered, batch, tmp_path):
    assert batch("--trace", tmp_path / "t.json", clustered.recording).status == 0
    events = json.loads((tmp_path / "t.json").read_text(encoding="utf-8"))["traceEvents"]
    kernel = clustered.kernels[0]
    names = {event["args"]["name"]: event["pid"] for event in events
             if event["name"] == "process_name"}
    for sm, cycles in enumerate(last_sample(clustered, "tensor_busy_cycles")):
        levels = [event for event in events
                  if event["name"] == "Busy (%)" and event["pid"] == names[f"SM {sm}"]]
        busy_us = sum(now["args"]["tensor"] / 100 * (then["ts"] - now["ts"])
                      for now, then in zip(levels, levels[1:]))
        assert 4 * busy_us / kernel["time_us"] == pytest.approx(cycles / kernel["cycles"], rel=0.01)
    assert collections.Counter(event["args"]["cluster"] for event in events
                               if event.get("cat") == "cta") == {0: 4, 1: 4, 2: 4}
