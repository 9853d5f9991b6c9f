"""What results say of their origin, and --repeat."""

import csv
import hashlib
import json
import os
import pty
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

SMALL = ("--set", "sm.count=2")
SAME = "came out the same"


@pytest.fixture
def folder(two, tmp_path):
    for name in ("two.launch", "kernels.ptx"):
        shutil.copyfile(two.with_name(name), tmp_path / name)
    return tmp_path


@pytest.fixture
def run(batch, folder):
    return lambda *arguments: batch("--quiet", *arguments, stats=False, cwd=folder)


@pytest.fixture
def stored(run, folder):
    """stored(change) writes s.json, and lets `change` edit it."""

    def write(change=lambda stats: None):
        run(*SMALL, "--stats", "s.json", "two.launch")
        stats = json.loads((folder / "s.json").read_bytes())
        change(stats)
        (folder / "s.json").write_text(json.dumps(stats))

    return write


def keep(name):
    return "--record" if name.endswith(".wsr") else "--stats", name


def test_each_file_says_how_it_was_made(run, folder):
    options = (*SMALL, "--time", "1", "--max-arch", "90", "--check", "race")
    run(*options, *keep("s.json"), *keep("r.wsr"), "two.launch")
    run(*options, *keep("s.csv"), "two.launch")
    stats = json.loads((folder / "s.json").read_bytes())
    first, second = csv.DictReader((folder / "s.csv").read_text().splitlines())
    digest = hashlib.sha256((folder / "kernels.ptx").read_bytes()).hexdigest()
    assert (stats["time"], stats["max_arch"], stats["check"]) == ("1", 90, "race")
    assert (stats["host"]["command"], stats["host"]["folder"]) == (["two.launch"], str(folder))
    assert {kernel["ptx_sha256"] for kernel in (*stats["kernels"], first, second)} == {digest}
    assert json.loads(first["origin"]) == {
        key: stats[key] for key in stats.keys() - {"findings", "kernels", "exit_status", "host"}}
    assert json.loads(first["host"]) == {"command": ["two.launch"]}
    assert second["origin"] == second["host"] == ""
    with closing(sqlite3.connect(folder / "r.wsr")) as database:
        rows = database.execute("SELECT time, host_folder, sha256 FROM run, modules").fetchall()
    assert rows == [("1", str(folder), digest)]


def test_threads_and_folders_change_nothing_outside_host(batch, run, folder):
    other = shutil.copytree(folder, folder / "another folder")
    for name in ("s.csv", "s.json"):
        run(*SMALL, "--threads", 1, *keep(name), "two.launch")
        batch(*SMALL, "--threads", 2, *keep(name), "two.launch",
              stats=False, cwd=other)
        texts = {(place / name).read_text().split('\n  "host": {')[0] for place in (folder, other)}
        assert len(texts) == 1


@pytest.mark.parametrize("name", ["s.json", "s.csv", "r.wsr"])
@pytest.mark.parametrize("options", [
    "--cold --time 1 --set dram.latency_ns=123.45678901234567",
    "--mode functional --allow-overruns",
    "--max-cycles 5000 --sample",
])
def test_a_run_is_repeated_without_its_description(run, folder, name, options):
    (folder / "my.cfg").write_text('format = 1; base = "a100"; sm = { count = 3; };')
    run("--gpu", "my.cfg", *options.split(), *keep(name), "two.launch")
    run("--gpu", "my.cfg", *options.split(), *keep("first.json"), "two.launch")
    (folder / "my.cfg").unlink()
    again = run("--repeat", name, "--trust", "--threads", 1, *keep("again.json"))
    assert again.status == 0 and SAME in again.stderr
    assert len({(folder / each).read_text().split('\n  "host": {')[0]
                for each in ("first.json", "again.json")}) == 1


@pytest.mark.parametrize("name", ["s.json", "s.csv"])
def test_a_sweep_is_repeated(run, folder, name):
    run("--sweep", "sm.count=1,2", "--sweep", "sm.scheduler=lrr,gto", *keep(name), "two.launch")
    assert "in 8 launches" in run("--repeat", name, "two.launch").stderr
    launch = folder / "two.launch"
    launch.write_text(launch.read_text().replace("[3, 2]", "[4, 2]"))
    again = run("--repeat", name, "two.launch")
    assert again.status == 122
    assert "launch 2, empty, sm.count=2, sm.scheduler=lrr\n" in again.stderr


@pytest.mark.parametrize("name", ["s.json", "s.csv", "r.wsr"])
@pytest.mark.parametrize("file, old, new, told", [
    ("kernels.ptx", "\n", " // a remark\n", "its PTX is not the same"),
    ("two.launch", "[3, 2]", "[4, 2]", "grid_x: 3 → 4"),
    ("two.launch", "block = 32;", "block = 32; repeat = 2;", "launches: 2 → 3"),
])
def test_a_difference_is_named(run, folder, name, file, old, new, told):
    run(*SMALL, *keep(name), "two.launch")
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    again = run("--repeat", name, "--trust")
    assert again.status == 122 and told in again.stderr and SAME not in again.stderr


def test_another_exit_status_is_a_difference(run, stored):
    stored(lambda stats: stats.update(exit_status=3, version="0.0.1"))
    again = run("--repeat", "s.json", "--trust")
    assert again.status == 122 and "exit status: 3 → 0" in again.stderr
    assert "made by warpscope 0.0.1" in again.stderr


def test_line_ends_and_source_folders_are_not_in_the_hash(run, stored, folder):
    stored()
    ptx = (folder / "kernels.ptx").read_text() + '\t.file 1 "/another/folder/k.cu"\n'
    (folder / "kernels.ptx").write_text(ptx, encoding="utf-8-sig", newline="\r\n")
    assert run("--repeat", "s.json", "--trust").status == 0


def test_a_table_that_a_spreadsheet_saved_is_repeated(run, folder):
    run(*SMALL, *keep("s.csv"), "two.launch")
    rows = [[cell.removesuffix(".0") for cell in row]
            for row in csv.reader((folder / "s.csv").read_text().splitlines())]
    with open(folder / "s.csv", "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([*rows, [""] * len(rows[0])])
    assert run("--repeat", "s.csv", "--trust").status == 0


def test_a_files_command_is_shown_and_not_run_unasked(run, stored, folder):
    stored(lambda stats: stats["host"].update(command=["touch", "ran", "a b\r\x1b[2K\u202e"]))
    again = run("--repeat", "s.json")
    assert again.status == 121 and "add --trust" in again.stderr
    assert "    touch ran 'a b\\u000d\\u001b[2K\\u202e'\n" in again.stderr
    assert run("--repeat", "s.json", "two.launch").status == 0
    assert not (folder / "ran").exists()


@pytest.mark.parametrize("answer, status", [("y\n", 0), ("\n", 121), ("no\n", 121), ("\x04", 121)])
def test_a_terminal_is_asked(warpscope, stored, folder, answer, status):
    stored()
    ours, theirs = pty.openpty()
    os.write(ours, answer.encode())
    done = subprocess.run([warpscope, "--quiet", "--repeat", "s.json", "--stats", "again.csv"],
                          stdin=theirs, stderr=theirs, cwd=folder, timeout=60)
    os.close(ours)
    os.close(theirs)
    assert (done.returncode, (folder / "again.csv").exists()) == (status, status == 0)


def test_a_file_cannot_bring_other_options(run, stored, folder):
    stored(lambda stats: stats.update(keep="kept", record="r.wsr", time="1 --keep kept"))
    run("--repeat", "s.json", "two.launch")
    assert sorted(os.listdir(folder)) == ["kernels.ptx", "s.json", "two.launch"]


@pytest.mark.parametrize("change, cause", [
    (lambda stats: stats.update(format=2), "not of format 1"),
    (lambda stats: stats.update(kernels=[1]), "not warpscope's statistics"),
    (lambda stats: stats.update(kernels=[]), "it has no launch"),
    (lambda stats: stats.update(gpu=[]), "its GPU lacks 'name'"),
    (lambda stats: stats.update(mode="fast"), "--mode cannot be 'fast'"),
    (lambda stats: stats["gpu"].update({"sm.wings": 2}), "unknown key 'sm.wings'"),
    (lambda stats: stats.update(host=None), "it names no target"),
    (lambda stats: stats["host"].update(command=["./gone"], folder="/there"), "was run in /there"),
])
def test_a_file_that_cannot_be_repeated_gets_its_cause(run, stored, change, cause):
    stored(change)
    again = run("--repeat", "s.json", "--trust")
    assert again.status == 121 and again.stderr.startswith("warpscope: s.json: ")
    assert cause in again.stderr


@pytest.mark.parametrize("options, cause", [
    ("--repeat s.json --cold", "takes the GPU and the options"),
    ("--repeat s.json --stats s.json", "would overwrite the file to repeat"),
    ("--repeat two.launch", "repeated from its statistics"),
    ("--repeat plain.csv", "does not say how it was made"),
    ("--repeat cut.csv", "row 2 does not have the 2 cells"),
    ("--trust two.launch", "--trust needs --repeat"),
])
def test_bad_usage_is_refused(run, stored, folder, options, cause):
    stored()
    (folder / "plain.csv").write_text("launch,name\n1,empty\n")
    (folder / "cut.csv").write_text('launch,name\n1,"emp')
    again = run(*options.split())
    assert again.status == 121 and cause in again.stderr
