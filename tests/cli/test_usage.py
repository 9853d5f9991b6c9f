"""Bad usage and input: status 121 and the cause, before anything runs."""

import os
import re
import subprocess

import pytest


def ask(warpscope, *arguments, **keywords):
    return subprocess.run([warpscope, *arguments], capture_output=True, encoding="utf-8",
                          check=False, **keywords)


@pytest.mark.parametrize("options, cause", [
    ("--stat s.json", "unknown option '--stat'; did you mean '--stats'?"),
    ("--threads many", "--threads needs a whole number"),
    ("--gpu h10", "h100"),
    ("--gpu none.cfg", "none.cfg: "),
    ("--set sm.cuont=4", "did you mean 'sm.count'?"),
    ("--set sm.count=0", "sm.count"),
    ("--set shared.banks=3", "power of two"),
    ("--mode functional --max-cycles 9", "needs timing mode"),
    ("--mode functional --figure chip=c.png", "need timing mode"),
    ("--check races", "--check cannot be 'races'"),
    ("--paused", "needs the window"),
    ("--pace 0", "above 0"),
    ("--stats s.txt", "s.txt: the name of a statistics file must end in .json or .csv"),
    ("--stats a.json --stats b.json", "given twice"),
    ("--stats missing/s.json", "missing/s.json: cannot write this file: No such file"),
    ("--stats folder.json", "it is a folder"),
    ("--record run.db", "must end in .wsr"),
    ("--record missing/r.wsr", "missing/r.wsr: cannot write"),
    ("--figure p.pdf", "VIEW=FILE"),
    ("--figure placment=p.pdf", "did you mean 'placement'?"),
    ("--figure chip=p.jpg", "p.jpg"),
    ("--figure chip=missing/p.pdf", "missing/p.pdf: cannot write"),
    ("--figure chip=p.pdf --figure memory=./p.pdf", "would overwrite another output"),
    ("--stats link.json", "would overwrite the target"),
    ("--sweep sm.count", "KEY=A,B"),
    ("--sweep sm.cont=1,2", "did you mean 'sm.count'?"),
    ("--sweep sm.count=1,2,", "in the sweep, at sm.count="),
    ("--sweep sm.count=1,1", "the value '1' twice"),
    ("--sweep sm.count=1 --sweep sm.count=2", "swept twice"),
    ("--sweep l1.ways=4,8 --sweep shared.banks=32,33", "at l1.ways=4 shared.banks=33"),
])
def test_bad_options_are_refused_before_the_target_starts(batch, tmp_path, options, cause):
    target = tmp_path / "program"
    target.write_text("#!/bin/sh\necho started\n")
    target.chmod(0o755)
    (tmp_path / "folder.json").mkdir()
    (tmp_path / "link.json").symlink_to(target)
    run = batch(*options.split(), target, stats=False, cwd=tmp_path)
    assert (run.status, run.stdout) == (121, "")
    assert cause in run.stderr
    assert sorted(os.listdir(tmp_path)) == ["folder.json", "link.json", "program"]


@pytest.mark.parametrize("target, cause", [
    ("", "a target is needed"),
    ("./absent", "./absent: No such file"),
    ("absent", "no such program in PATH"),
    ("absent.launch", "absent.launch: No such file"),
    ("program", "did you mean './program'?"),
    ("./notes", "not executable"),
    ("./", "this is a folder"),
    ("kernel.ptx", "name it in a launch file"),
    ("kernel.cu", "compile it with 'nvcc"),
    ("a.launch --cold", "options come before the target"),
    ("--cold a.wsr", "shown as it was made"),
])
def test_bad_targets_get_advice(batch, tmp_path, target, cause):
    for name in ("program", "notes", "kernel.ptx", "kernel.cu", "a.launch", "a.wsr"):
        (tmp_path / name).write_text("text\n")
    (tmp_path / "program").chmod(0o755)
    run = batch(*target.split(), cwd=tmp_path)
    assert (run.status, run.stats) == (121, {})
    assert cause in run.stderr


def test_an_error_in_a_description_shows_its_line(batch, tmp_path, two):
    (tmp_path / "my.cfg").write_text('format = 1; base = "h100";\nsm = { cuont = 4; };\n')
    run = batch("--gpu", "my.cfg", two, cwd=tmp_path)
    assert run.status == 121
    assert "my.cfg:2" in run.stderr and "    2 | sm = { cuont = 4; };" in run.stderr


def test_an_error_in_ptx_shows_a_caret_and_keeps_earlier_results(batch, launch_file, tmp_path):
    target = launch_file('format = 1; ptx = "kernel.ptx";\n'
                         'launches = ({ kernel = "k"; grid = 1; block = 1; });',
                         ".version 8.0\n.target sm_90\n.address_size 64\n"
                         ".entry k() {\n  bra NOWHERE;\n}\n")
    (tmp_path / "old.json").write_text("earlier")
    run = batch("--stats", tmp_path / "old.json", target, stats=False)
    assert run.status == 121
    assert re.search(r"kernel.ptx:5:\d+: .*\n    5 \|   bra NOWHERE;\n      \| +\^\n", run.stderr)
    assert (tmp_path / "old.json").read_text() == "earlier"


def test_without_a_window_batch_is_suggested(warpscope, two):
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    answer = ask(warpscope, two, env=environment)
    assert answer.returncode == 121 and "add --batch" in answer.stderr


def test_version(warpscope, batch, two):
    assert ask(warpscope, "--version").stdout == f"warpscope {batch(two).stats['version']}\n"


def test_settings_are_listed_as_they_would_be_used(warpscope):
    listing = ask(warpscope, "--set", "l1.latency=77", "--list-settings").stdout
    assert re.search(r"^l1.latency +77  cycles +Load that hits \(1 to 1000\)$", listing, re.M)


def test_a_fault_names_its_kernel_as_people_wrote_it(batch, launch_file):
    run = batch(launch_file(
        'format = 1; ptx = "kernel.ptx";\n'
        'launches = ({ kernel = "_Z4stopIiEvv"; grid = 1; block = 1; });\n',
        ".version 8.7\n.target sm_90\n.address_size 64\n.entry _Z4stopIiEvv() { trap; }\n"))
    assert run.status == 122
    assert "kernel.ptx:4:25: kernel 'stop<int>', CTA (0, 0, 0)" in run.stderr
