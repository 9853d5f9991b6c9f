"""Running a study: side by side, past failures, after kills and after changes."""

import json
import os
import pty
import shutil
import signal
import subprocess
import termios

import pytest

from tests.gui.desktop import wait_for
from tests.studies.bench import ALL, PROGRAMS, SWEEP, read_csv

ONE_POINT = 'programs = ({ command = ["./program", "a", "--in=data", "out"]; files = "more";' \
            ' input = "stdin"; });\nset = { sm = { count = 1; }; };\n'
SWEEPING = ("--gpu", "tiny", "--sweep", "sm.count=1,2,4", "--stats", "s.csv", "./program", "a")


def test_the_table_has_the_rows_of_single_runs(bench):
    bench.study(PROGRAMS + SWEEP + """options = { cold = true; };
        designs = ({ name = "old"; }, { name = "new"; set = { l1 = { latency = 99; }; }; });""")
    bench.run("--set", "l2.latency=77", "--stats", "all.json", "s.study")
    bench.run("--gpu", "tiny", "--cold", "--set", "l2.latency=77", "--set", "l1.latency=99",
              "--set", "sm.count=2", "--stats", "one.csv", "two.launch")
    rows, alone = bench.rows(), read_csv(bench.folder / "one.csv")
    assert [(row["program"], row["design"], row["sm.count"], row["launch"]) for row in rows] == [
        (program, design, count, launch) for program in "ab" for design in ("old", "new")
        for count in "124" for launch in "12"]
    assert list(rows[0]) == ["program", "design", "sm.count", "exit_status", *alone[0]]
    assert list(rows[21].values())[4:] == list(alone[1].values())
    assert list(rows[20].values())[4:-2] == list(alone[0].values())[:-2]
    kernels = json.loads((bench.folder / "all.json").read_bytes())["kernels"]
    assert [(k["design"], str(k["cycles"])) for k in kernels] == [
        (row["design"], row["cycles"]) for row in rows]


def test_a_key_that_one_point_adds_gets_a_column(bench):
    bench.run()
    index = json.loads((bench.results / "index.json").read_bytes())
    folder = bench.results / "points" / index["points"][1]["result"]
    for name, change in (("stats.json", lambda file: file["kernels"][1].update({"my.count": 7})),
                         ("result.json", lambda file: file["keys"].append("my.count"))):
        content = json.loads((folder / name).read_bytes())
        change(content)
        (folder / name).write_text(json.dumps(content))
    bench.run()
    assert [row["my.count"] for row in bench.rows()] == ["", "", "", "7"] + [""] * 8


def test_points_run_side_by_side_and_share_the_threads(bench):
    cores = len(os.sched_getaffinity(0))
    bench.study(f"""programs = ({{ command = ["./program", "a"]; }});
        sweep = {{ sm = {{ count = {list(range(1, cores + 1))}; }}; }};""")
    for count in range(1, cores + 1):
        bench.write(f"hold-a{count}")
    process = bench.start()
    wait_for("a point on each core", lambda: len(bench.started()) == cores)
    for count in range(1, cores + 1):
        bench.release(f"a{count}")
    bench.finish(process)
    assert "--threads=1 " in (bench.folder / "options-a1").read_text()
    bench.run("--sweep", f"sm.count={cores + 1}", "s.study")
    assert f"--threads={cores} " in (bench.folder / f"options-a{cores + 1}").read_text()


def test_a_failing_point_is_kept_until_it_is_retried(bench):
    bench.write("fail-a2")
    assert "no luck" in bench.run(status=3).stderr
    assert bench.statuses() == {**dict.fromkeys(ALL, "0"), "a2": "3"}
    assert bench.take_started() == ALL
    (bench.folder / "fail-a2").unlink()
    assert "a sm.count=2 failed with status 3" in bench.run(status=3).stderr
    assert bench.take_started() == []
    bench.run("--retry", "s.study")
    assert bench.take_started() == ["a2"] and set(bench.statuses().values()) == {"0"}


def test_a_point_that_the_host_killed_is_run_again(bench):
    bench.edit("program", 'echo "this', 'test -e "oom-$point" && kill -9 $$\necho "this')
    bench.write("oom-b1")
    bench.run(status=137)
    (bench.folder / "oom-b1").unlink()
    bench.run()
    assert bench.take_started() == sorted([*ALL, "b1"])


@pytest.mark.parametrize("kill, number", [(os.killpg, signal.SIGKILL), (os.kill, signal.SIGKILL),
                                          (os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)])
def test_after_a_kill_no_point_is_repeated_or_lost(bench, kill, number):
    bench.write("hold-b1")
    process = bench.start("--jobs", 1, "s.study")
    bench.wait_for_start("b1")
    kill(process.pid, number)
    bench.finish(process, -number if number == signal.SIGKILL else 128 + number)
    assert bench.take_started() == ["a1", "a2", "a4", "b1"]
    bench.release("b1")
    bench.run()
    assert bench.take_started() == ["b1", "b2", "b4"]
    assert not list(bench.results.glob("work/*"))
    bench.run("--results", "whole", "s.study")
    assert bench.table.read_bytes() == (bench.folder / "whole/table.csv").read_bytes()


def test_a_killed_sweep_goes_on_and_then_leaves_only_its_outputs(bench):
    bench.write("hold-a2")
    process = bench.start("--jobs", 1, *SWEEPING)
    bench.wait_for_start("a2")
    os.killpg(process.pid, signal.SIGKILL)
    bench.release("a2")
    assert bench.run(*SWEEPING).stdout == "this is a1\nthis is a2\nthis is a4\n"
    assert bench.take_started() == ["a1", "a2", "a2", "a4"]
    assert [row["sm.count"] for row in read_csv(bench.folder / "s.csv")] == list("112244")
    assert not (bench.folder / "s.csv.results").exists()


def test_each_point_of_a_sweep_reads_a_file_on_stdin(bench):
    bench.write("words", "hello\n")
    bench.edit("program", 'echo "this is $point"', "cat")
    with open(bench.folder / "words") as words:
        printed = subprocess.check_output([bench.warpscope, "--batch", "--quiet", *SWEEPING],
                                          stdin=words, cwd=bench.folder)
    assert printed == b"hello\n" * 3


def test_a_second_warpscope_waits_for_the_first(bench):
    bench.write("hold-b4")
    first = bench.start()
    bench.wait_for_start("b4")
    second = bench.start()
    assert "waiting for another warpscope" in second.stderr.readline()
    bench.release("b4")
    bench.finish(first)
    bench.finish(second)
    assert bench.started() == ALL


def test_just_what_has_changed_is_run_again(bench):
    bench.study('programs = ({ command = ["./program", "a"]; }); ' + SWEEP)
    bench.run()
    bench.take_started()
    bench.edit("s.study", "[1, 2, 4]", "[4, 3, 1]")
    bench.edit("s.study", '"a"]; }', '"a"]; name = "renamed"; }, { command = ["./program", "b"]; }')
    bench.run("--threads", 1, "s.study")
    assert bench.take_started() == ["a3", "b1", "b3", "b4"]
    moved = bench.folder.with_name("moved")
    shutil.copytree(bench.folder, moved, copy_function=shutil.copy)
    bench.run(moved / "s.study")
    assert not (moved / "started").exists()
    assert (moved / "s.results/table.csv").read_bytes() == bench.table.read_bytes()


def test_each_kind_of_change_runs_a_point_again(bench):
    for name in ("data", "more", "stdin"):
        bench.write(name, "1")
    bench.write("base.cfg", 'format = 1; base = "tiny"; l1 = { latency = 31; };')
    bench.write("my.cfg", 'format = 1; base = "base.cfg";')
    bench.write("s.study", 'format = 1; gpu = "my.cfg";\n' + ONE_POINT)
    bench.edit("program", "exec", 'date +%N >"$3"\nexec')
    bench.write("out")
    bench.run()
    for change in (("program", "luck", "joy"), ("data", "1", "2"), ("more", "1", "2"),
                   ("stdin", "1", "2"), ("base.cfg", "31", "32"), ("s.study", '"out"', '"out2"'),
                   ("s.study", "set =", "options = { cold = true; }; set =")):
        bench.take_started()
        bench.edit(*change)
        bench.run()
        bench.run()
        assert bench.started() == ["a1"], change


def test_the_files_of_a_launch_file_are_watched(bench):
    bench.write("values.bin", "a" * 4 * 8192)
    bench.edit("two.launch", "count = 8192;", 'file = "values.bin";')
    bench.edit("two.launch", "expect", "# expect")
    bench.study('programs = ("two.launch");')
    for change in (("two.launch", "[3, 2]", "[3, 3]"), ("kernels.ptx", "\n", " \n"),
                   ("values.bin", "a", "b")):
        bench.run()
        assert "to run: 0" in bench.run().stderr
        bench.edit(*change)
        assert "to run: 1" in bench.run().stderr, change


def test_sources_that_include_each_other_are_watched(bench):
    bench.write("a.h", '#include "b.h"')
    bench.write("b.h", '#include "a.h"')
    bench.study('programs = ({ command = ["./program", "a"]; files = "a.h"; },\n'
                '            { command = ["./program", "b"]; files = "b.h"; });')
    bench.run()
    bench.edit("b.h", "#", "# ")
    bench.run()
    bench.run()
    assert bench.started() == ["a", "a", "b", "b"]


def test_a_program_that_changes_while_it_runs_gives_no_result(bench):
    bench.study('programs = ({ command = ["./program", "a"]; files = "two.launch"; });')
    bench.write("hold-a")
    process = bench.start()
    bench.wait_for_start("a")
    bench.edit("two.launch", "[3, 2]", "[3, 3]")
    bench.release("a")
    assert "no longer as it was" in bench.finish(process, 121).stderr
    bench.edit("two.launch", "[3, 3]", "[3, 2]")
    bench.run()
    assert bench.rows()[1]["grid_y"] == "2"


@pytest.mark.parametrize("room", ["0", "8K", "40K", "150K"])
def test_a_full_disk_loses_no_earlier_result(bench, room):
    privately = ["unshare", "--map-root-user", "--mount"]
    bench.results.mkdir()
    if subprocess.run([*privately, "mount", "-t", "tmpfs", "probe", bench.results]).returncode:
        pytest.skip("needs user namespaces, to mount a small disk")
    done = subprocess.run([*privately, "sh", "-c", f"""
        mount -t tmpfs -o size=8m small s.results || exit
        "$0" --batch --sweep sm.count=1 s.study && cp s.results/table.csv before.csv || exit
        cat /dev/zero >s.results/filler; truncate -s -{room} s.results/filler
        "$0" --batch s.study 2>complaint; echo $?
        cmp before.csv s.results/table.csv && rm s.results/filler
        "$0" --batch s.study; echo $?; cp s.results/table.csv after.csv""", bench.warpscope],
                          cwd=bench.folder, env=bench.environment, capture_output=True, text=True)
    complaint = (bench.folder / "complaint").read_text()
    assert done.stdout == "121\n0\n", done.stderr + complaint
    assert "No space left" in complaint or "is full" in complaint
    assert bench.started().count("a1") == bench.started().count("b1") == 1
    assert [row["exit_status"] for row in read_csv(bench.folder / "after.csv")] == ["0"] * 12


def test_a_terminal_shows_progress(bench):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    bench.write("hold-a2")
    with subprocess.Popen(["setsid", "--ctty", "--wait", bench.warpscope, "--batch", "--jobs", "1",
                           "s.study"], cwd=bench.folder, stdin=theirs, stderr=theirs,
                          env={**bench.environment, "TERM": "xterm"}) as process:
        os.close(theirs)
        shown = b""
        while b"1 of 6 points, 1 running" not in shown:
            shown += os.read(ours, 4096)
        bench.release("a2")
    os.close(ours)
    assert process.returncode == 0 and b"[1/6] a sm.count=1: " in shown


def test_a_folder_of_other_things_is_left_alone(bench):
    (bench.folder / "work").mkdir()
    bench.write("work/thesis.tex")
    assert "something other than" in bench.run("--results", ".", "s.study", status=121).stderr
    assert (bench.folder / "work/thesis.tex").exists()


@pytest.mark.parametrize("stored", ["s.study", "s.results/table.csv", "all.json"])
def test_a_study_is_repeated_from_its_table(bench, stored):
    bench.write("my.cfg", 'format = 1; base = "tiny"; clock_mhz = 1234.5678901234567;')
    bench.study(PROGRAMS + """sweep = { sm = { count = [2]; }; };
        designs = ({ name = "old"; options = { max_cycles = 99999; }; },
                   { name = "new"; gpu = "my.cfg"; options = { cold = true; }; });""")
    bench.write("fail-b2")
    bench.run("--stats", "all.json", "s.study", status=3)
    (bench.folder / "my.cfg").unlink()
    bench.take_started()
    refused = bench.run("--repeat", stored, status=121).stderr
    assert "./program b\n" in refused and "--trust" in refused and not bench.started()
    assert "came out the same" in bench.run("--repeat", stored, "--trust").stderr
    assert bench.started() == ["a2", "a2", "b2", "b2"]
    bench.edit("two.launch", "[3, 2]", "[3, 3]")
    differing = bench.run("--repeat", stored, "--trust", status=122).stderr
    assert "empty, program=a, design=new, sm.count=2\n" in differing
    assert "grid_y: 2 → 3" in differing
