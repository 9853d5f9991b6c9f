"""The kernel of the `pipeline` example and those of kernels.ptx, on a GPU of a few SMs."""

import csv
import itertools
from pathlib import Path

import pytest

SMALL_GPU = ["--threads", 1, "--set", "sm.count=12", "--set", "gpc.count=2",
             "--set", "launch.cycles=1000"]


@pytest.fixture(scope="session")
def simulate(batch, tmp_path_factory):
    """simulate(ptx, launch, *options) gives the run, with the path of its `recording`."""
    def run(ptx, launch, *options):
        folder = tmp_path_factory.mktemp("pipeline")
        (folder / "k.ptx").write_bytes(ptx.read_bytes())
        (folder / "k.launch").write_text(f"""format = 1; ptx = "k.ptx";
            buffers = {{ a = {{ type = "f16"; count = 1048576; fill = 1; }};
                         out = {{ type = "f32"; count = 65536; }}; }};
            tensor_maps = {{
                q = {{ buffer = "a"; size = [1024, 1024]; box = [64, 128]; swizzle = 128; }};
                k = {{ buffer = "a"; size = [1024, 1024]; box = [64, 256]; swizzle = 128; }}; }};
            launches = ({{ {launch} }});""")
        done = batch(*SMALL_GPU, "--record", folder / "k.wsr", *options, folder / "k.launch")
        assert done.status == 0, done.stderr
        done.recording = folder / "k.wsr"
        return done

    return run


@pytest.fixture(scope="session")
def scores(simulate, source_dir):
    def run(stages, *options, depth=1024, shape="grid = [3, 4];"):
        return simulate(source_dir / "data/examples/pipeline.ptx",
                        f"""kernel = "best_scores"; {shape} block = 288; shared = 196608;
                            args = ("q", "k", "out", {depth}, {stages});""", *options)

    return run


@pytest.fixture(scope="session")
def other(simulate):
    return lambda launch: simulate(Path(__file__).with_name("kernels.ptx"), launch)


@pytest.fixture(scope="session")
def one_stage(scores):
    return scores(1)


@pytest.fixture(scope="session")
def four_stages(scores):
    return scores(4)


@pytest.fixture(scope="session")
def clustered(scores):
    """A GPC of 6 SMs takes one cluster of 4, so the third cluster has to wait."""
    return scores(4, depth=512, shape="grid = [2, 6]; cluster = [2, 2];")


@pytest.fixture
def numbers(batch, tmp_path):
    """numbers(run, view, *options) gives the rows of that view's CSV."""
    names = itertools.count()

    def read(run, view, *options):
        path = tmp_path / f"{next(names)}.csv"
        done = batch("--quiet", "--figure", f"{view}={path}", *options, run.recording)
        assert done.status == 0, done.stderr
        with open(path, encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return read
