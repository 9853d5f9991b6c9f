"""A folder with a study, whose program notes each of its runs and can be held or made to fail."""

import contextlib
import csv
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

from tests.gui.desktop import wait_for

# A point is called as its program's first argument and its number of SMs, as in "a2".
PROGRAM = r"""#!/bin/sh
point=$1$(echo "$WARPSCOPE_OPTIONS" | sed -n 's/.*sm\.count=\([0-9]*\).*/\1/p')
echo "$point" >>started
env | grep ^SLURM_ >"slurm-$point"
echo "$WARPSCOPE_OPTIONS" >"options-$point"
while test -e "hold-$point"; do sleep 0.05; done
test -e "fail-$point" && echo "no luck" >&2 && exit 3
echo "this is $point"
exec %s "${LAUNCH:-two.launch}"
"""
PROGRAMS = 'programs = ({ name = "a"; command = ["./program", "a"]; },\n' \
           '            { name = "b"; command = ["./program", "b"]; });\n'
SWEEP = "sweep = { sm = { count = [1, 2, 4]; }; };\n"
ALL = ["a1", "a2", "a4", "b1", "b2", "b4"]


def read_csv(path: Path) -> list[dict[str, str]]:
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


class Bench(contextlib.ExitStack):
    def __init__(self, warpscope: Path, source_dir: Path, folder: Path) -> None:
        super().__init__()
        self.warpscope, self.folder = warpscope, folder
        self.results = folder / "s.results"
        self.table = self.results / "table.csv"
        self.environment = {**os.environ, "LC_ALL": "C.UTF-8", "TMPDIR": str(folder.parent)}
        folder.mkdir()
        shutil.copyfile(source_dir / "tests/run/kernels.ptx", folder / "kernels.ptx")
        launches = (source_dir / "tests/run/two.launch").read_text()
        self.write("two.launch", launches.replace("200", "20"))
        self.write("program", PROGRAM % shlex.quote(str(warpscope.parent / "warpscope-launch")))
        (folder / "program").chmod(0o755)
        self.study(PROGRAMS + SWEEP)

    def write(self, name: str, text: str = "") -> None:
        (self.folder / name).write_text(text, encoding="utf-8")

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.folder / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def study(self, text: str) -> None:
        self.write("s.study", 'format = 1; gpu = "tiny";\n' + text)

    def start(self, *words: object) -> "subprocess.Popen[str]":
        """In a process group of its own, which ends with the test."""
        process = self.enter_context(subprocess.Popen(
            [self.warpscope, "--batch", *map(str, words or ["s.study"])], cwd=self.folder,
            env=self.environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.PIPE, encoding="utf-8", errors="replace", start_new_session=True))
        self.callback(lambda: process.poll() is None and os.killpg(process.pid, signal.SIGKILL))
        return process

    def finish(self, process: "subprocess.Popen[str]",
               status: int = 0) -> "subprocess.CompletedProcess[str]":
        stdout, stderr = process.communicate(timeout=240)
        assert process.returncode == status, stderr
        return subprocess.CompletedProcess(process.args, status, stdout, stderr)

    def run(self, *words: object, status: int = 0) -> "subprocess.CompletedProcess[str]":
        return self.finish(self.start(*words), status)

    def started(self) -> list[str]:
        log = self.folder / "started"
        return sorted(log.read_text().split()) if log.exists() else []

    def take_started(self) -> list[str]:
        """The points that have started since the last call."""
        points = self.started()
        (self.folder / "started").unlink(missing_ok=True)
        return points

    def wait_for_start(self, point: str, times: int = 1) -> None:
        wait_for(f"{point} to start", lambda: self.started().count(point) >= times)

    def wait_for_results(self, count: int, results: Path | None = None) -> None:
        folder = (results or self.results) / "points"
        wait_for(f"{count} results", lambda: len(list(folder.glob("*/result.json"))) >= count)

    def release(self, point: str) -> None:
        (self.folder / f"hold-{point}").unlink()

    def rows(self) -> list[dict[str, str]]:
        return read_csv(self.table)

    def statuses(self) -> dict[str, str]:
        return {row["program"] + row["sm.count"]: row["exit_status"] for row in self.rows()}
