"""Triton itself, through warpscope_triton, and the page that describes it."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def python():
    if "WARPSCOPE_TRITON_PYTHON" not in os.environ:
        pytest.skip("needs WARPSCOPE_TRITON_PYTHON, a Python that has Triton and PyTorch")
    return os.environ["WARPSCOPE_TRITON_PYTHON"]


def test_python_finds_the_module_and_still_the_users_own(batch, source_dir, tmp_path):
    (tmp_path / "own.py").touch()
    find = "import own, importlib.util as util; print(util.find_spec('warpscope_triton').origin)"
    run = batch(sys.executable, "-c", find, env={"PYTHONPATH": str(tmp_path)})
    assert Path(run.stdout.strip()).samefile(source_dir / "data/python/warpscope_triton.py")


@pytest.mark.parametrize("gpu", ["h100", "a100"])
def test_views_descriptors_scratch_memory_and_tuning(batch, python, source_dir, gpu):
    run = batch("--gpu", gpu, python, "-B", "-m", "tests.ai.with_triton", cwd=source_dir)
    assert (run.status, run.stdout) == (0, "chose 1024\n"), run.stderr
    assert "(cubin)" in run.stderr and "estimate" not in run.stderr
    softmax, = (kernel for kernel in run.kernels if kernel["name"] == "softmax")
    assert {Path(line["file"]).name for line in softmax["lines"]["source"]} == {"kernels.py"}


def test_the_commands_of_the_page(batch, python, source_dir, tmp_path):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (source_dir / "docs/triton.md").read_text(),
                             re.DOTALL))
    (tmp_path / "product.py").write_text(blocks["python"])
    runs = [batch(*(python if word == "python3" else word for word in shlex.split(line)[2:]),
                  cwd=tmp_path) for line in blocks["sh"].splitlines()]
    assert [run.status for run in runs] == [0, 0, 0, 0], [run.stderr for run in runs]
    assert runs[0].stdout == "True\n" and "product.py:" in runs[0].stderr
    assert (tmp_path / "warps.png").read_bytes().startswith(b"\x89PNG")
    assert runs[3].total("cycles") > runs[0].total("cycles")
