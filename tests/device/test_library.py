"""The example of docs/library.md, built as that page says."""

import os
import re
import subprocess

import pytest


@pytest.fixture(scope="module")
def shell(source_dir, build_dir, sanitizer_flags, tmp_path_factory):
    """Its pkg-config has the file that is to be installed, with the build's folders in it."""
    folder = tmp_path_factory.mktemp("library")
    (folder / "include").mkdir()
    (folder / "include/warpscope.h").symlink_to(source_dir / "src/device/warpscope.h")
    places = {"libdir": build_dir / ".libs", "includedir": folder / "include",
              "pkgdatadir": source_dir / "data"}
    (folder / "warpscope.pc").write_text(re.sub(
        rf"^({'|'.join(places)})=.*", lambda match: f"{match[1]}={places[match[1]]}",
        (build_dir / "warpscope.pc").read_text(), flags=re.M))
    strict = f'cc() {{ command cc -Wall -Wextra -Werror {" ".join(sanitizer_flags)} "$@"; }}\n'

    def run(script):
        return subprocess.run(["sh", "-ec", strict + script], cwd=folder, text=True,
                              capture_output=True,
                              env={**os.environ, "LC_ALL": "C", "PKG_CONFIG_PATH": str(folder),
                                   "LD_LIBRARY_PATH": str(places["libdir"])})

    return run


@pytest.fixture(scope="module")
def page(source_dir):
    return (source_dir / "docs/library.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def printed(shell, page):
    done = shell("\n".join(re.findall(r"^    (\S.*)", page, re.M)))
    assert (done.returncode, done.stderr) == (0, "")
    return {key: int(value) for key, value in re.findall(r"(.*) = (\d+)", done.stdout)}


def test_the_example_counts_what_the_command_does(printed, batch, launch_file, source_dir):
    kernel, = batch("--gpu", "a100", "--cold", launch_file(
        'format = 1; ptx = "kernel.ptx"; buffers = { values = { type = "f32"; count = 65536; }; };'
        'launches = ({ kernel = "scale"; grid = 256; block = 256; args = ("values", 3.0); });',
        (source_dir / "data/examples/library/scale.ptx").read_text())).kernels
    assert printed == {"wrong values": 0, "ptx_warp_instructions": 12 * 65536 // 32,
                       "dram_read_bytes": 4 * 65536, "cycles": kernel["cycles"]}


def test_the_example_fails_with_the_cause(printed, shell):
    done = shell("echo nonsense >bad.ptx; ./counters bad.ptx")
    assert done.returncode == 1 and "bad.ptx:1" in done.stderr


def test_the_header_is_strict_c_and_cpp(shell):
    for language in ("c -std=c99", "c++"):
        done = shell(f"echo '#include <warpscope.h>' | cc -pedantic -fsyntax-only "
                     f"$(pkg-config --cflags warpscope) -x {language} -")
        assert done.returncode == 0, done.stderr


def test_the_page_names_only_what_the_header_has(page, source_dir):
    header = (source_dir / "src/device/warpscope.h").read_text()
    assert set(re.findall(r"warpscope_\w+", page)) <= set(re.findall(r"warpscope_\w+", header))
