"""Fixtures of the tests that drive the built programs. docs/building.md lists the switches."""

import functools
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.batch import run_batch
from tests.support.nvcc import USUAL_FLAGS, compile_cuda, find_nvcc, toolkit_folder

# The tests read English messages.
os.environ.update(LC_ALL="C.UTF-8", LANGUAGE="")


@pytest.fixture(scope="session")
def source_dir():
    return Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def build_dir(source_dir):
    folder = Path(os.environ.get("WARPSCOPE_BUILD_DIR", source_dir / "build")).resolve()
    assert (folder / "Makefile").exists(), f"no build in {folder}; set WARPSCOPE_BUILD_DIR"
    return folder


@pytest.fixture(scope="session")
def warpscope(build_dir):
    """The path of the built program."""
    return build_dir / "warpscope"


@pytest.fixture(scope="session")
def batch(warpscope):
    """batch("--threads", 2, target, "small") gives a Run; see run_batch for the keywords."""
    return functools.partial(run_batch, warpscope)


@pytest.fixture(scope="session")
def again(build_dir):
    """again("all", target) gives {launch: (verdict, text)}, and under 0 what the run printed."""

    def replay(*arguments):
        done = subprocess.run([build_dir / "tests/replay/again", *map(str, arguments)], check=True,
                              stdout=subprocess.PIPE, encoding="utf-8", errors="replace",
                              env={**os.environ, "LC_ALL": "C"}, timeout=600)
        printed, *parts = re.split(r"^== (\d+) (.*)\n", done.stdout, flags=re.M)
        replays = {}
        for number, verdict, text in zip(parts[::3], parts[1::3], parts[2::3]):
            assert replays.setdefault(int(number), (verdict, text)) == (verdict, text), number
        return {0: printed, **replays}

    return replay


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """An environment in which compiled OpenCL programs stay out of the user's cache."""
    return {"XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache"))}


@pytest.fixture
def launch_file(tmp_path):
    """launch_file(text, ptx) writes test.launch, and kernel.ptx beside it; gives the former."""

    def write(text, ptx=None, name="test.launch", ptx_name="kernel.ptx"):
        if ptx is not None:
            (tmp_path / ptx_name).write_text(ptx, encoding="utf-8")
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def sanitizer_flags(build_dir):
    """What a program needs in order to load this build's libraries: ASan and TSan must be there
    from its start. Preloading them would reach the shells on the way too, which TSan breaks."""
    cflags = re.search(r"^CFLAGS = (.*)", (build_dir / "Makefile").read_text(), re.MULTILINE)[1]
    return [f"-fsanitize={name}" for name in ("address", "thread")
            if re.search(rf"-fsanitize=\S*{name}", cflags)]


@pytest.fixture(scope="session")
def chinese(tmp_path_factory):
    """An environment in which warpscope speaks Chinese."""
    folder = tmp_path_factory.mktemp("chinese")
    subprocess.run(["localedef", "-i", "zh_CN", "-f", "UTF-8", folder / "zh_CN.UTF-8"], check=True)
    return {"LOCPATH": str(folder), "LC_ALL": "zh_CN.UTF-8", "LANGUAGE": "zh_CN"}


@pytest.fixture(scope="session")
def toolkit():
    """The folder of NVIDIA's toolkit. Without one the test is skipped, or fails in CI."""
    if not find_nvcc():
        give_up = pytest.fail if os.environ.get("WARPSCOPE_REQUIRE_TOOLKIT") else pytest.skip
        give_up("needs nvcc, of NVIDIA's CUDA toolkit")
    return toolkit_folder(find_nvcc())


@pytest.fixture(scope="session")
def nvcc(toolkit, sanitizer_flags, tmp_path_factory):
    """nvcc(source, "-lineinfo") gives a program. `source` is a Path, or the text itself. The flags
    follow -O2 -arch=sm_90 -cudart shared, unless usual=False."""

    def build(source, *flags, usual=True):
        if isinstance(source, str):
            text, source = source, tmp_path_factory.mktemp("cuda") / "program.cu"
            source.write_text(text, encoding="utf-8")
        return compile_cuda(source, [*(USUAL_FLAGS if usual else []), *map(str, flags),
                                     *(f"-Xcompiler={flag}" for flag in sanitizer_flags)])

    return build
