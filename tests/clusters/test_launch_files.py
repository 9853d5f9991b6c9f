"""Clusters and tensor maps in launch files, and in all that keeps a launch."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

PTX = Path(__file__).with_name("kernels.ptx").read_text()
# Of two rows of 16: the box of CTA 0, 1, 2 and 3.
BOXES = [[row * 16 + cta * 4 + i for row in range(2) for i in range(4)] for cta in range(4)]
PLAIN = "size = [16, 2]; box = [4, 2];"
NAN = '"nan"'


def launch(kernel="by_value", shape="grid = 4; block = 8;", args='"tiles", "out", 4'):
    return f'{{ kernel = "{kernel}"; {shape} args = ({args}); }}'


@pytest.fixture
def written(launch_file):
    """The maps are on line 5, and the launches on line 6."""

    def write(tensor=PLAIN, launches=launch(), expected=(), kind="u32", name="tiles"):
        expect = f"out = {{ values = [{', '.join(map(str, expected))}]; }};" if expected else ""
        return launch_file(
            'format = 1;\nptx = "kernel.ptx";\n'
            f'buffers = {{ in = {{ type = "{kind}"; count = 128; iota = {{}}; }};\n'
            f'            out = {{ type = "{kind}"; count = 128; fill = 99; }}; }};\n'
            f'tensor_maps = {{ {name} = {{ buffer = "in"; {tensor} }}; }};\n'
            f"launches = ({launches});\nexpect = {{ {expect} }};\n", PTX)

    return write


def boxes(*order):
    return [word for cta in order for word in BOXES[cta]]


@pytest.mark.parametrize("mode", ["timing", "functional"])
@pytest.mark.parametrize("kernel, setting, cluster, order", [
    ("by_value", "", [0, 0, 0], (0, 1, 2, 3)),
    ("by_value", "cluster = 2;", [2, 1, 1], (1, 0, 3, 2)),
    ("by_value", "cluster = [4, 1, 1];", [4, 1, 1], (1, 2, 3, 0)),
    ("by_pointer", "", [2, 1, 1], (1, 0, 3, 2)),
])
def test_a_cluster_decides_whose_box_a_cta_reads(batch, written, kernel, setting, cluster, order,
                                                 mode):
    run = batch("--mode", mode, written(
        launches=launch(kernel, f"grid = 4; block = 8; {setting}"), expected=boxes(*order)))
    assert run.status == 0, run.stderr
    assert run.kernels[0]["cluster"] == cluster


@pytest.mark.parametrize("kernel, kind, tensor, expected", [
    ("by_value", "u32", "first = 8; size = [4, 2]; strides = 128; box = [4, 2];",
     [8, 9, 10, 11, 40, 41, 42, 43]),
    ("by_value", "u32", "size = [4, 8]; box = [4, 6]; steps = [1, 3];",
     [0, 1, 2, 3, 12, 13, 14, 15]),
    ("by_value", "u32", 'type = "u64"; size = [4, 2]; box = [2, 2];', [0, 1, 2, 3, 8, 9, 10, 11]),
    ("by_value", "s32", "size = [3, 1]; strides = [16]; box = [4, 2];", [0, 1, 2, 0, 0, 0, 0, 0]),
    ("by_value", "f32", 'size = [4, 1]; box = [4, 2]; outside = "nan";', [0, 1, 2, 3] + [NAN] * 4),
    ("by_value", "u32", "size = [32, 2]; box = [32, 2]; swizzle = 128;",
     [word ^ word // 32 * 4 for word in range(64)]),
    ("columns", "u32", "first = 4; size = [4, 2, 2]; box = [4, 6];"
     "im2col = { lower = [-1]; upper = [0]; };",
     [0] * 4 + list(range(4, 12)) + [0] * 4 + list(range(12, 20))),
])
def test_each_key_of_a_tensor_map(batch, written, kernel, kind, tensor, expected):
    run = batch("--mode", "functional", written(
        tensor, launch(kernel, f"grid = 1; block = {len(expected)};"), expected, kind))
    assert run.status == 0, run.stderr


@pytest.mark.parametrize("line, given, cause", [
    (5, {"tensor": "size = [16, 9]; box = [4, 2];"}, "past the end of 'in', which has 512 bytes"),
    (5, {"tensor": "first = 100;" + PLAIN}, "past the end"),
    (5, {"tensor": f"size = [{', '.join(['4294967296'] * 5)}]; box = [4, 1, 1, 1, 1];"},
     "past the end"),
    (5, {"tensor": "first = 1;" + PLAIN}, "address that is a multiple of 16"),
    (5, {"tensor": "size = [15, 2]; box = [4, 2];"}, "strides must be multiples of 16"),
    (5, {"tensor": "size = [16, 2]; box = 4;"}, "'box' must have 2 numbers, not 1"),
    (5, {"tensor": "size = []; box = [];"}, "'size' must have 1 to 5 numbers, not 0"),
    (5, {"tensor": "size = [16, 2]; box = [4, 257];"}, "1 to 256 elements"),
    (5, {"tensor": "size = [16, 2];"}, "box"),
    (5, {"tensor": PLAIN + "steps = [1, 257];"}, "from 1 to 8"),
    (5, {"tensor": PLAIN + "swizzle = 96;"}, "32, 64 or 128"),
    (5, {"tensor": PLAIN + "swizle = 32;"}, "'swizzle'"),
    (5, {"tensor": PLAIN + 'outside = "nan";'}, "floating-point"),
    (5, {"tensor": PLAIN + "im2col = {};"}, "for im2col at least 3"),
    (5, {"tensor": "size = [4, 2, 2, 2]; box = [4, 2]; im2col = { lower = [-129, 0]; };"},
     "corners must fit"),
    (5, {"name": "out"}, "'out' is the name of a buffer too"),
    (6, {"launches": launch(args='"tile", "out", 4')}, "no tensor map 'tile'; did you mean"),
    (6, {"launches": launch(args='"tiles", "out", "tiles"')}, "neither one nor a pointer"),
    (6, {"launches": launch(shape="grid = 4; block = 8; cluster = 3;")}, "does not divide"),
    (6, {"launches": launch(shape="grid = 32; block = 8; cluster = 32;")}, "1 to 16 CTAs"),
    (6, {"launches": launch("by_pointer", "grid = 4; block = 8; cluster = 4;")},
     "requires a cluster of 2 x 1 x 1"),
])
def test_mistakes(batch, written, line, given, cause):
    run = batch(written(**given))
    assert (run.status, run.kernels if run.stats else []) == (121, [])
    assert f"test.launch:{line}:" in run.stderr and cause in run.stderr


@pytest.fixture
def three_launches(written):
    return written(launches=", ".join([
        launch(shape="grid = 4; block = 8; cluster = 4;"), launch(), launch("by_pointer")]))


def test_captures_keep_clusters_and_maps(batch, three_launches, tmp_path):
    captures = [tmp_path / f"{number}.launch" for number in (1, 2, 3)]
    run = batch("--cold", *(f"--capture={path.stem}={path}" for path in captures), three_launches)
    for path, original in zip(captures, run.kernels, strict=True):
        assert "out.after.bin" in path.read_text()
        replay = batch("--cold", path)
        assert replay.status == 0, replay.stderr
        for key in "cluster", "cycles", "cluster_bytes", "bulk_bytes":
            assert replay.kernels[0][key] == original[key]


def test_snapshots_keep_them(again, three_launches):
    replays = again("all", three_launches)
    assert [replays[number][0] for number in (1, 2, 3)] == ["same"] * 3


def test_a_recording_keeps_them(batch, three_launches, tmp_path):
    recording = tmp_path / "run.wsr"
    run = batch("--record", recording, three_launches)
    assert batch(recording).kernels == run.kernels
    assert batch("--repeat", recording, three_launches).status == 0
    assert batch("--capture", f"1={tmp_path}/first.launch", recording).status == 0
    assert "cluster = [4, 1, 1];" in (tmp_path / "first.launch").read_text()
    with closing(sqlite3.connect(recording, isolation_level=None)) as database:
        assert database.execute("SELECT cluster_x FROM launches").fetchall() == [(4,), (0,), (2,)]
        database.execute("UPDATE launches SET cluster_y = 0")
    assert "damaged" in batch(recording).stderr


def test_a_new_size_of_cluster_is_sampled(batch, written):
    run = batch("--sample", written(launches=", ".join([
        launch(shape="grid = 4; block = 8; repeat = 6;"),
        launch(shape="grid = 4; block = 8; cluster = 4;")])))
    assert [kernel["timing"] for kernel in run.kernels[-2:]] == ["estimated", "timed"]


def test_the_check_for_races_says_once_what_it_leaves_out(batch, three_launches):
    run = batch("--check", "race", three_launches)
    assert run.status == 0, run.stderr
    for kernel in "by_value", "by_pointer":
        assert run.stderr.count(f"CTAs of kernel '{kernel}' do in each other's shared memory") == 1
    assert "not checked" not in batch(three_launches).stderr


@pytest.mark.parametrize("mode", ["timing", "functional"])
def test_a_thread_is_traced_into_another_cta(batch, written, mode, tmp_path):
    trace = tmp_path / "trace.txt"
    run = batch("--mode", mode, "--trace-thread", f"1:0:1={trace}",
                written(launches=launch("by_pointer")))
    assert run.status == 0, run.stderr
    load, = (line for line in trace.read_text().splitlines() if "ld.shared::cluster" in line)
    assert load.endswith(f"%word={BOXES[1][1]}")
