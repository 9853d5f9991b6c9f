"""A study as job arrays of a real Slurm."""

import os
import shlex
import shutil
import signal

import pytest

from tests.gui.desktop import wait_for
from tests.studies.bench import ALL, PROGRAMS, SWEEP
from tests.studies.cluster import ARRAY_LIMIT, obstacle, open_cluster

SLURM = ("--slurm", "s.study")


@pytest.fixture(scope="module")
def cluster():
    if reason := obstacle():
        pytest.skip(reason)
    with open_cluster() as opened:
        assert opened.addresses() == {"0100007F"}
        yield opened


@pytest.fixture
def bench(bench, cluster):
    bench.environment.update(cluster.environment)
    yield bench
    cluster.drain()


def told(bench, point):
    lines = (bench.folder / f"slurm-{point}").read_text().splitlines()
    return dict(line.removeprefix("SLURM_").split("=", 1) for line in lines)


def task_of(bench, point):
    wait_for("its variables", (bench.folder / f"options-{point}").exists)
    return "{ARRAY_JOB_ID}_{ARRAY_TASK_ID}".format(**told(bench, point))


def assert_same_as_here(bench, status=0):
    bench.run("--results", "here", "s.study", status=status)
    assert bench.table.read_bytes() == (bench.folder / "here/table.csv").read_bytes()


def test_the_table_is_the_same_and_the_options_reach_slurm(bench, cluster, source_dir):
    manual = (source_dir / "docs/studies.md").read_text(encoding="utf-8").splitlines()
    options = next(line for line in manual if line.startswith("slurm = ")).replace("8G", "300M")
    words = shlex.split(next(line for line in manual if "warpscope --batch --slurm" in line))
    bench.study(PROGRAMS.replace('"b";', '"$(touch run) \'b";') + SWEEP + options)
    bench.write("fail-a2")
    bench.run("--threads", 2, *words[1:-1], "s.study", status=3)
    assert bench.started() == ALL and not list(bench.folder.rglob("run"))
    tasks = [told(bench, point) for point in ALL]
    assert [int(task["ARRAY_TASK_ID"]) for task in tasks] == [*range(ARRAY_LIMIT), 0, 1]
    assert len({task["ARRAY_JOB_ID"] for task in tasks}) == 2
    job = cluster.ask("scontrol", "show", "job", task_of(bench, "b4")).split()
    for fact in ("Partition=short", "TimeLimit=00:30:00", "MinMemoryNode=300M", "CPUs/Task=2"):
        assert fact in job
    assert "--threads=2" in (bench.folder / "options-b4").read_text()
    assert len(list(bench.results.glob("slurm/*.log"))) == len(ALL)
    assert_same_as_here(bench, status=3)


def test_a_cancelled_task_is_submitted_again_and_a_requeued_one_starts_over(bench, cluster):
    bench.write("hold-a2")
    bench.write("hold-b2")
    process = bench.start(*SLURM)
    cancelled, requeued = task_of(bench, "a2"), task_of(bench, "b2")
    cluster.ask("scancel", cancelled)
    cluster.ask("scontrol", "requeue", requeued)
    wait_for("the requeue", lambda: "PENDING" in cluster.ask("squeue", "-ho%T", "-j", requeued))
    bench.release("b2")
    # Slurm would keep it waiting for two minutes.
    cluster.ask("scontrol", "update", f"JobId={requeued}", "StartTime=now+2")
    assert "the same command runs" in bench.finish(process, 128 + signal.SIGTERM).stderr
    assert bench.statuses() == {**dict.fromkeys(ALL, "0"), "a2": "143"}
    assert bench.take_started() == sorted([*ALL, "b2"])
    assert told(bench, "b2")["RESTART_COUNT"] == "1"
    bench.release("a2")
    bench.run(*SLURM)
    assert bench.take_started() == ["a2"]
    assert_same_as_here(bench)


def test_the_tasks_outlive_warpscope_and_are_waited_for_again(bench, cluster):
    bench.write("hold-b4")
    process = bench.start(*SLURM)
    bench.wait_for_start("b4")
    os.killpg(process.pid, signal.SIGKILL)
    refusal = bench.run(status=121).stderr
    assert task_of(bench, "b4").split("_")[0] in refusal.partition("scancel")[2]
    process = bench.start("--quiet", *SLURM)
    assert "points that Slurm has already" in process.stderr.readline()
    bench.release("b4")
    bench.finish(process)
    assert bench.started() == ALL and set(bench.statuses().values()) == {"0"}


def test_a_task_that_is_cancelled_while_it_waits_has_no_result(bench, cluster):
    process = bench.start("--quiet", "--sweep=sm.count=1", "--sbatch", "hold", "--jobs=1", *SLURM)
    job = process.stderr.readline().split()[3]
    assert "ArrayTaskThrottle=1" in cluster.ask("scontrol", "show", "job", job)
    cluster.ask("scancel", f"{job}_0")
    cluster.ask("scontrol", "release", f"{job}_1")
    assert "a sm.count=1: ended with no result" in bench.finish(process, 143).stderr
    assert bench.statuses() == {"a1": "", "b1": "0"}


def test_what_the_cluster_refuses_is_told(bench):
    said = bench.run("--sbatch", "partition=none", *SLURM, status=121).stderr
    assert "invalid partition" in said.lower() and not bench.started()


def test_a_limit_on_queued_jobs_is_kept(bench, tmp_path):
    """Slurm has such limits only with its database, so a script in front of sbatch sets one."""
    (tmp_path / "sbatch").write_text(f"""#!/bin/sh
        last=$(echo "$*" | sed 's/.*--array 0-\\([0-9]*\\).*/\\1/')
        test $(($(squeue -rh | wc -l) + last + 1)) -le 3 && exec {shutil.which("sbatch")} "$@"
        echo QOSMaxSubmitJobPerUserLimit >&2; exit 1""")
    (tmp_path / "sbatch").chmod(0o755)
    bench.environment["PATH"] = f"{tmp_path}:{bench.environment['PATH']}"
    assert bench.run(*SLURM).stderr.count("has 2 points") == 3
    assert bench.started() == ALL
