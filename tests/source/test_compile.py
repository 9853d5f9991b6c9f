"""Launch files that name a CUDA source."""

import shutil
from pathlib import Path

import pytest

from tests.support.compilers import path_with

EXAMPLES = Path(__file__).resolve().parents[2] / "data/examples"
LAUNCH = """format = 1; {code}
buffers = {{ out = {{ type = "s32"; count = 32; }}; }};
launches = ({{ kernel = "k"; grid = 1; block = 32; args = ("out"); }});
expect = {{ out = {{ fill = 32; }}; }};
"""
KERNEL = """#include "count.cuh"
__global__ void k(int *out)
{
    out[threadIdx.x] = count();
}
"""
HEADER = """__device__ inline int count()
{
    return __popc(__ballot_sync(~0u, 1));
}
"""


@pytest.fixture(scope="module")
def clang(tmp_path_factory):
    return path_with(tmp_path_factory.mktemp("clang"), "clang")


@pytest.fixture(params=["clang", "nvcc"])
def compiler(request):
    if request.param == "clang":
        return request.getfixturevalue("clang")
    return {"PATH": f"{request.getfixturevalue('toolkit')}/bin:/usr/bin:/bin"}


def write(folder, kernel=KERNEL, code='source = "k.cu";'):
    folder.mkdir(exist_ok=True)
    (folder / "k.cu").write_text(kernel)
    (folder / "count.cuh").write_text(HEADER)
    (folder / "k.launch").write_text(LAUNCH.format(code=code))
    return folder / "k.launch"


def test_a_source_is_compiled_with_its_lines(batch, compiler, tmp_path):
    run = batch(write(tmp_path / "a $HOME `b`, é"), env=compiler)
    assert run.status == 0, run.stderr
    lines = {(Path(row["file"]).name, row["line"]): row["text"]
             for row in run.kernels[0]["lines"]["source"]}
    assert lines["k.cu", 4] == "out[threadIdx.x] = count();"
    assert lines["count.cuh", 3] == "return __popc(__ballot_sync(~0u, 1));"
    assert {name for name, _ in lines} == {"k.cu", "count.cuh"}


def test_errors_have_their_places(batch, compiler, tmp_path):
    wrong = KERNEL.replace("count();", "absent;\n    missing();")
    run = batch(write(tmp_path, wrong, 'ptx = "k.cu";'), env=compiler)
    first, excerpt, *_, last = run.stderr.splitlines()
    assert run.status == 121
    assert f"{tmp_path}/k.cu:4:" in first and "absent" in first
    assert excerpt == "    4 |     out[threadIdx.x] = absent;"
    assert last.startswith(f"{tmp_path}/k.cu:5: ") and "missing" in last


def test_a_missing_file_is_named(batch, clang, tmp_path):
    assert "k.launch:1: " in batch(write(tmp_path, code='source = "j.cu";'), env=clang).stderr
    assert "'ptx' or 'source' is missing" in batch(write(tmp_path, code=""), env=clang).stderr
    run = batch(write(tmp_path, '\n#include "gone.h"\n'), env=clang)
    assert run.status == 121 and "k.cu:2:10: 'gone.h' file not found" in run.stderr


def test_the_header_for_clang_computes_what_cuda_does(batch, clang, source_dir):
    run = batch("--mode", "functional", source_dir / "tests/source/builtins.launch", env=clang)
    assert (run.status, run.stdout) == (0, ""), run.stderr


@pytest.mark.parametrize("name", sorted(path.stem for path in EXAMPLES.glob("*.cu")))
def test_an_example_that_was_changed_passes_with_clang(batch, clang, name, tmp_path):
    for file in EXAMPLES.glob(f"{name}.*"):
        shutil.copyfile(file, tmp_path / file.name)
    (tmp_path / f"{name}.ptx").write_text("// Not that of this source.\n")
    run = batch("--mode", "functional", tmp_path / f"{name}.launch", env=clang)
    if name == "pipeline":
        assert run.status == 121 and "sm_90a needs nvcc" in run.stderr
    else:
        assert run.status == 0, run.stderr


def test_ptx_serves_until_its_source_changes(batch, tmp_path):
    nothing = path_with(tmp_path / "bin")
    for file in EXAMPLES.glob("atomics.*"):
        shutil.copyfile(file, tmp_path / file.name)
    assert batch("--mode", "functional", tmp_path / "atomics.launch", env=nothing).status == 0

    source = tmp_path / "atomics.cu"
    source.write_text(source.read_text().replace("Adds", "Sums"))
    run = batch(tmp_path / "atomics.launch", env=nothing)
    assert run.status == 121 and "Debian package: clang" in run.stderr
