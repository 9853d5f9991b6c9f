"""The commands of the tutorial and of the page on plugins, typed into a shell as they stand."""

import csv
import os
import re
import shutil
import subprocess

import pytest


@pytest.fixture
def follow(source_dir, build_dir, tmp_path):
    """follow(page, folder) runs the page's commands in a copy of a folder of `data`."""
    (tmp_path / "warpscope-plugin.pc").write_text(re.sub(
        r"^includedir=.*", f"includedir={source_dir}/src/core/base",
        (build_dir / "warpscope-plugin.pc").read_text(), flags=re.M))
    environment = {**os.environ, "LC_ALL": "C.UTF-8", "PKG_CONFIG_PATH": str(tmp_path),
                   "PATH": f"{build_dir}{os.pathsep}{os.environ['PATH']}"}

    def run(page, folder):
        for file in (source_dir / "data" / folder).glob("*.*"):
            shutil.copyfile(file, tmp_path / file.name)
        prose = re.sub(r"```.*?```", "", page, flags=re.S).replace("\\\n", "")
        # The tests of the window open it.
        commands = re.findall(r"^    ((?:warpscope --|cc |nvcc |sed ).*)", prose, re.M)
        return [subprocess.run(command, shell=True, cwd=tmp_path, env=environment, text=True,
                               capture_output=True) for command in commands]

    return run


def test_the_tutorial(follow, source_dir, tmp_path, toolkit):
    page = (source_dir / "docs/tutorial.md").read_text(encoding="utf-8")
    (tmp_path / "reverse.cu").write_text(re.search(r"```cuda\n(.*?)```", page, re.S)[1])
    first, _, changed, _, _, _, _, racy, _, _, cured = done = follow(page, "examples")

    assert [step for step in done if step.returncode] == [racy]
    assert re.search(r"```\n(.*?)```", page, re.S)[1] in first.stderr
    assert "l2.write_bytes: 25.3 → 50" in changed.stderr
    for figure in ("stalls.pdf", "scaling.pdf"):
        assert (tmp_path / figure).read_bytes().startswith(b"%PDF")
    with (tmp_path / "sweep.csv").open() as table:
        assert [row["sm.count"] for row in csv.DictReader(table)] == [
            "33", "33", "66", "66", "132", "132"]
    assert "reverse.cu:7" in racy.stderr and "reverse.cu:8" in racy.stderr
    assert cured.stdout == "255 ... 0\n"


def test_the_page_on_plugins(follow, source_dir, tmp_path):
    done = follow((source_dir / "docs/plugins.md").read_text(encoding="utf-8"), "plugins")

    assert [step.returncode for step in done] == [0, 0, 0]
    with (tmp_path / "gain.csv").open() as table:
        cycles = {row["plugins.cache_conscious.gain"]: int(row["cycles"])
                  for row in csv.DictReader(table)}
    assert list(cycles) == ["0", "4", "16"] and len(set(cycles.values())) == 3
