"""Clusters, tensor maps and programmatic launches, in a program that nvcc built for sm_90a."""

import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).with_name("scenes.cu")
SCENES = [name for name in re.findall(r"SCENE\((\w+)\)", SOURCE.read_text())
          if name not in ("occupancy", "older_gpu")]


@pytest.fixture(scope="module")
def scenes(nvcc, toolkit):
    stubs = next(toolkit.glob("lib*/**/stubs"))
    return nvcc(SOURCE, "-arch=sm_90a", f"-L{stubs}", "-lcuda", usual=False)


@pytest.mark.parametrize("mode", ["timing", "functional"])
@pytest.mark.parametrize("scene", SCENES)
def test_scene(batch, scenes, scene, mode):
    run = batch("--mode", mode, scenes, scene)
    assert (run.stdout, run.status) == ("played\n", 0), run.stderr


@pytest.mark.parametrize("mode", ["timing", "functional"])
def test_occupancy_follows_the_gpcs(batch, scenes, mode):
    """Each of three GPCs holds ten such CTAs: two clusters of four, and two to spare."""
    run = batch("--mode", mode, "--set", "sm.count=15", "--set", "gpc.count=3", scenes, "occupancy")
    assert (run.stdout, run.status) == ("largest 10, resident 6\nplayed\n", 0), run.stderr


def test_an_older_gpu_takes_only_a_cluster_of_one(batch, scenes):
    run = batch("--gpu", "a100", scenes, "older_gpu")
    assert (run.stdout, run.status) == ("played\n", 0), run.stderr


@pytest.mark.parametrize("launch", [1, 2, 3])
def test_a_map_is_captured_wherever_it_lies(batch, scenes, launch, tmp_path):
    capture = tmp_path / "map.launch"
    run = batch("--cold", "--capture", f"{launch}={capture}", scenes, "tensor_maps")
    replay = batch("--cold", capture)
    assert replay.status == 0 and ".after.bin" in capture.read_text(), replay.stderr
    assert replay.kernels[0]["cycles"] == run.kernels[launch - 1]["cycles"]
