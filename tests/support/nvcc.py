"""Compiles CUDA programs, keeping the results in the user's cache folder for all builds."""

import functools
import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

USUAL_FLAGS = ("-O2", "-arch=sm_90", "-cudart", "shared")
# -arch=sm_90a would also compile for plain sm_90, which lacks wgmma.
HOPPER_FLAGS = ("-O2", "-gencode", "arch=compute_90a,code=[sm_90a,compute_90a]",
                "-cudart", "shared")
LOCAL_INCLUDE = re.compile(rb'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)


class CompileError(Exception):
    pass


def find_nvcc() -> str | None:
    return shutil.which(os.environ.get("NVCC", "nvcc"))


def toolkit_folder(nvcc: str) -> Path:
    """Asks nvcc, since the one on the PATH is often a script that stands outside the toolkit."""
    plan = subprocess.run([nvcc, "--dryrun", "-c", "none.cu"], text=True, stderr=subprocess.PIPE,
                          check=True).stderr
    return Path(re.findall(r"^#\$ _HERE_=(.*)", plan, re.MULTILINE)[0]).resolve().parent


@functools.cache
def compiler_version(nvcc: str) -> bytes:
    return subprocess.run([nvcc, "--version"], stdout=subprocess.PIPE, check=True).stdout


def read_with_headers(source: Path, texts: dict[Path, bytes]) -> None:
    """Add a source and the headers that it names in quotes, at any depth."""
    texts[source] = source.read_bytes()
    for name in LOCAL_INCLUDE.findall(texts[source]):
        header = (source.parent / os.fsdecode(name)).resolve()
        if header not in texts and header.is_file():
            read_with_headers(header, texts)


def cache_folder(nvcc: str, source: Path, flags: Sequence[str]) -> Path:
    texts: dict[Path, bytes] = {}
    for path in [source, *map(Path, flags)]:
        if path == source or os.path.isfile(path):
            read_with_headers(path, texts)
    key = repr([compiler_version(nvcc), source.name, list(flags), list(texts.values())])
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "warpscope" / "nvcc" / hashlib.sha256(key.encode()).hexdigest()[:24]


def compile_cuda(source: Path, flags: Sequence[str] = USUAL_FLAGS) -> Path:
    """Return what nvcc makes of the source; the file is named after it and must not be changed."""
    nvcc = find_nvcc()
    if not nvcc:
        raise CompileError("nvcc, of NVIDIA's CUDA toolkit, is not on the PATH")
    output = cache_folder(nvcc, source, flags) / source.stem
    if not output.exists():
        output.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
            unfinished = Path(scratch) / source.stem
            done = subprocess.run([nvcc, str(source), *flags, "-o", str(unfinished)], text=True,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            if done.returncode != 0:
                raise CompileError(f"nvcc failed on {source}:\n{done.stdout}")
            unfinished.replace(output)
    return output
