"""Runs the conformance set through libcuda.so.1 and compares with what an H100 gave."""

import csv
import os
import subprocess
import tarfile
from collections import defaultdict
from pathlib import Path

import pytest

from tests.isa.generator.__main__ import write_set
from tests.isa.generator.template import FAMILIES
from tests.support.levels import LEVEL_FLAGS, LEVELS


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("isa")
    for name in ("vectors.tar.xz", "sm_90a.tar.xz"):
        with tarfile.open(Path(__file__).with_name(name)) as archive:
            archive.extractall(folder)
    return folder


@pytest.fixture(scope="module")
def vectors(unpacked):
    return unpacked / "vectors"


@pytest.fixture(scope="module")
def rules(vectors):
    """The rule of each form, by family."""
    by_family = defaultdict(list)
    for case in csv.DictReader((vectors / "cases.tsv").read_text().splitlines(), delimiter="\t"):
        by_family[case["family"]].append(case["rule"])
    return by_family


@pytest.fixture(scope="module")
def runner(build_dir):
    def run(options, *arguments):
        environment = {**os.environ, "LD_LIBRARY_PATH": str(build_dir / ".libs"),
                       "WARPSCOPE_OPTIONS": f"--set sm.count=4 --set gpc.count=1 {options}"}
        return subprocess.run([build_dir / "tests/isa/runner", *arguments], env=environment,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    return run


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("mode", ["functional", "timing"])
@pytest.mark.parametrize("family", FAMILIES)
def test_family_matches_the_card(runner, vectors, rules, family, mode, level):
    # Where the set allows any NaN, we still give the card's.
    exact = ["--exact"] if set(rules[family]) <= {"exact", "nan"} else []
    result = runner(f"--mode {mode} --vector-level {level}", *exact, vectors, family)

    assert result.stdout == f"{len(rules[family])} passed, 0 failed\n", result.stdout
    assert result.returncode == 0


@pytest.mark.parametrize("mode", ["functional", "timing"])
@pytest.mark.parametrize("options", [*(f"--vector-level {level} --threads 1" for level in LEVELS),
                                     "--threads 2 --check race"])
def test_sm_90a_gives_the_expected_bits(runner, unpacked, mode, options):
    forms = len((unpacked / "sm_90a/cases.tsv").read_text().splitlines()) - 1
    result = runner(f"--mode {mode} {options}", "--exact", unpacked / "sm_90a")

    assert result.stdout.endswith(f"{forms} passed, 0 failed\n"), result.stdout
    assert result.returncode == 0


def test_one_wrong_bit_fails_its_form(runner, vectors, tmp_path):
    for name in ("cases.tsv", "inputs.bin", "video.ptx"):
        (tmp_path / name).symlink_to(vectors / name)
    expected = bytearray((vectors / "video.expected").read_bytes())
    expected[4] ^= 1
    (tmp_path / "video.expected").write_bytes(expected)

    result = runner("--mode functional", tmp_path, "video")

    assert "vadd4.u32.u32.u32: 1 of" in result.stdout and "first in lane 1," in result.stdout
    assert result.stdout.endswith("61 passed, 1 failed\n")
    assert result.returncode == 1


@pytest.mark.parametrize("level", [level for level in LEVEL_FLAGS if level not in LEVELS])
def test_level_that_the_host_lacks_is_refused(runner, vectors, level):
    result = runner(f"--vector-level {level}", vectors, "video")

    assert "instructions that this processor lacks" in result.stdout
    assert result.returncode == 2


def test_generator_writes_the_recorded_kernels(vectors, tmp_path):
    write_set(1, tmp_path)

    for name in ["cases.tsv", *(f"{family}.ptx" for family in FAMILIES)]:
        assert (tmp_path / name).read_bytes() == (vectors / name).read_bytes(), name


def test_generator_and_its_model_write_the_sm_90a_set(unpacked, tmp_path):
    write_set(1, tmp_path, "sm_90a")

    assert sorted(os.listdir(tmp_path)) == sorted(os.listdir(unpacked / "sm_90a"))
    for file in tmp_path.iterdir():
        assert file.read_bytes() == (unpacked / "sm_90a" / file.name).read_bytes(), file.name
