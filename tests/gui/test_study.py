"""A study in the real window."""

import re

import pytest

from tests.studies.bench import PROGRAMS, SWEEP, Bench, read_csv


@pytest.fixture
def bench(warpscope, source_dir, tmp_path):
    with Bench(warpscope, source_dir, tmp_path / "a study") as made:
        yield made


def test_a_study_is_run_followed_and_leads_to_its_points(start, bench):
    bench.study('title = "<b>Mine";' + PROGRAMS + SWEEP)
    bench.write("hold-b4")
    bench.write("fail-b2")
    window = start(bench.folder / "s.study")
    window.wait_for_title("^<b>Mine — 0 of 6 points done$")
    window.click_on("Run", "button")
    window.wait_for_title("4 of 6 points done · 1 failed · running")
    assert "not run yet" in window.find("Points").texts()
    window.click(*window.find("Chart", "img").point(0.205, 0.8))
    window.wait_for_title("^a, sm.count=4 — ")
    window.find(re.compile("^−\\d+%$"))
    bench.release("b4")
    window.press("alt+Left")
    window.wait_for_title("5 of 6 points done · 1 failed$")
    window.find("failed with status 3")
    window.click_on("Export…", "button")
    window.answer_chooser("Export the Chart", bench.folder / "bars.csv")
    window.find("Saved bars.csv")
    speed_up = float(read_csv(bench.folder / "bars.csv")[1]["speed_up"])
    assert f"{speed_up:.3f}" in window.find("Points").texts()
    assert window.close() == 0


def test_a_point_with_no_recording_is_simulated(start, bench):
    bench.study("record = false;" + PROGRAMS + SWEEP)
    bench.run()
    bench.take_started()
    window = start("--threads", 1, bench.folder / "s.study")
    cell = window.find("2", "label")
    window.desktop.xdotool("mousemove", *cell.point(), "click", "--repeat", 2, 1)
    window.wait_for_title("^a, sm.count=2 — Finished")
    assert bench.started() == ["a2"]
    window.click_on("Back to the Study")
    window.wait_for_title("6 of 6 points done")


def test_a_wrong_study_says_why(start, bench):
    bench.study("programs = (1, 2")
    start(bench.folder / "s.study").find(re.compile("s.study:2"))


def test_stored_results_of_the_first_format_open(start, source_dir):
    window = start(source_dir / "tests/formats/study-1/sample.study")
    window.wait_for_title("Every key — 1 of 4 points done")
    assert "1.946" in window.find("Points").texts()
