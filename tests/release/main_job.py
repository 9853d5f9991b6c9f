"""What a user does first, tried on an installation. scripts/check-release runs this file.

WARPSCOPE_PREFIX is where it is installed, and WARPSCOPE_ENTER, a word a line, is the command that
enters the system that has it. That system must see pytest's temporary folder.
"""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.gui.desktop import open_desktop, wait_for
from tests.support.nvcc import compile_cuda

PREFIX = Path(os.environ["WARPSCOPE_PREFIX"])
ENTER = os.environ["WARPSCOPE_ENTER"].splitlines()
WARPSCOPE = PREFIX / "bin/warpscope"
EXAMPLES = PREFIX / "share/warpscope/examples"


@pytest.fixture
def command(tmp_path):
    """Gives the words that run a command in the test's folder, with a cache of its own."""
    tmp_path.parent.chmod(0o755)
    tmp_path.chmod(0o777)
    return lambda *words: [*ENTER, "env", "-C", tmp_path, "LC_ALL=C.UTF-8",
                           f"XDG_CACHE_HOME={tmp_path}/cache", *words]


@pytest.fixture
def run(command):
    return lambda *words: subprocess.check_output(command(*words), encoding="utf-8", timeout=600)


@pytest.mark.parametrize("runtime", ["static", "shared"])
def test_cuda_program(run, source_dir, tmp_path, runtime):
    flags = ["-O2", "-arch=sm_90", "-cudart", runtime]
    shutil.copy(compile_cuda(source_dir / "tests/workloads/vecadd.cu", flags), tmp_path)
    assert "PASS" in run(WARPSCOPE, "--batch", "--stats", "s.csv", "./vecadd", "small")
    assert "vecadd" in (tmp_path / "s.csv").read_text()


def test_launch_file_and_figure(run, tmp_path):
    run(WARPSCOPE, "--batch", "--record", "run.wsr", EXAMPLES / "tail.launch")
    run(WARPSCOPE, "--batch", "--figure", "placement=p.pdf", "run.wsr")
    assert "DejaVuSans" in subprocess.check_output(["pdffonts", tmp_path / "p.pdf"], text=True)


def test_sweep(run, tmp_path):
    run(WARPSCOPE, "--batch", "--sweep", "sm.count=66,132", "--stats", "s.csv",
        EXAMPLES / "tail.launch")
    assert len((tmp_path / "s.csv").read_text().splitlines()) == 1 + 2 * 2


@pytest.mark.parametrize("source", [pytest.param("work-groups.cl", id="opencl"),
                                    pytest.param("tail.cu", id="cuda")])
def test_compiling_a_kernel(run, tmp_path, source):
    """The example's PTX is left behind, and its results are still checked."""
    text = run("cat", (EXAMPLES / source).with_suffix(".launch"))
    (tmp_path / "my.launch").write_text(re.sub(r"(?m)^ptx = .*", "", text))
    run("cp", EXAMPLES / source, ".")
    run(WARPSCOPE, "--batch", "--mode", "functional", "my.launch")


def test_the_translations(run, source_dir):
    files = [f"{PREFIX}/share/locale/{path.stem}/LC_MESSAGES/warpscope.mo"
             for path in source_dir.glob("po/*.po")]
    assert files
    for file in files:
        run("test", "-s", file)


def test_the_manual(run):
    for name in ("doc/warpscope/docs/options.md", "bash-completion/completions/warpscope"):
        assert "--batch" in run("cat", PREFIX / "share" / name)
    assert "warpscope.1" in run("ls", PREFIX / "share/man/man1")


def flags_of(run, package):
    return shlex.split(run(f"PKG_CONFIG_PATH={PREFIX}/lib/pkgconfig", "pkg-config", "--cflags",
                           "--libs", package))


def test_pkg_config_links_the_library(run, tmp_path):
    (tmp_path / "user.c").write_text(
        "#include <warpscope.h>\nint main(void) { return !warpscope_default_device; }\n")
    run("gcc", "user.c", *flags_of(run, "warpscope"), f"-Wl,-rpath,{PREFIX}/lib")
    run("./a.out")


def test_pkg_config_builds_a_plugin(run):
    run("gcc", "-shared", "-fPIC", *flags_of(run, "warpscope-plugin"),
        PREFIX / "share/warpscope/plugins/laggard_first.c", "-o", "mine.so")
    assert "plugins.laggard_first." in run(WARPSCOPE, "--plugin", "mine.so", "--list-settings")
    run(WARPSCOPE, "--batch", "--plugin", "mine.so", EXAMPLES / "tail.launch")


def test_window(command, tmp_path):
    """The file chooser is opened too, since it needs the most of GTK's own files."""
    with open_desktop(tmp_path) as desktop, subprocess.Popen(
            command(f"DISPLAY={desktop.environment['DISPLAY']}", "GTK_A11Y=none",
                    "DBUS_SESSION_BUS_ADDRESS=disabled:", "GSETTINGS_BACKEND=memory",
                    f"XDG_STATE_HOME={tmp_path}/state", WARPSCOPE, EXAMPLES / "tail.launch"),
            stderr=subprocess.PIPE, encoding="utf-8") as process:

        def focus(title):
            number = wait_for(title, lambda: process.poll() is not None or desktop.find(title))
            assert process.poll() is None, process.stderr.read()
            desktop.xdotool("windowfocus", "--sync", number)

        try:
            focus("tail.launch — Finished")
            desktop.xdotool("key", "ctrl+o")
            focus("^Open$")
            # The chooser of GTK 4.22 complains if it is closed while it reads its folder.
            desktop.xdotool("sleep", 5)
            wait_for("the chooser to close",
                     lambda: not desktop.xdotool("key", "Escape") and not desktop.find("^Open$"))
            focus("tail.launch")
            desktop.xdotool("key", "ctrl+q")
            complaints = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert process.returncode == 0
    assert not re.search("WARNING|CRITICAL", complaints), complaints
