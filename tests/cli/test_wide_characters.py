"""Text in Chinese, whose characters take two columns of a terminal and have no spaces between."""

import re
import unicodedata

import pytest

from tests.support.batch import run_batch

REPORT_WIDTH = 100


def columns(text):
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


@pytest.fixture(scope="module")
def report(warpscope, chinese, source_dir, tmp_path_factory):
    """On a GPU that the grid fills, so that a finding of the baseline has gone."""
    baseline = tmp_path_factory.mktemp("wide") / "old.wsr"
    example = source_dir / "data/examples/small-grid.launch"
    assert run_batch(warpscope, "--record", baseline, example, env=chinese).status == 0
    run = run_batch(warpscope, "--projection", "--baseline", baseline, "--set", "sm.count=2",
                    example, env=chinese)
    assert run.status == 0
    return run.stderr.splitlines()


def test_findings_fill_their_lines(report):
    broken = [line for line, following in zip(report, report[1:])
              if re.match(r" {7}[\u4e00-\u9fff]", following)
              and re.search(r"[\u4e00-\u9fff]$", line)
              and columns(line) > REPORT_WIDTH - 4]
    assert broken
    assert max(map(columns, broken)) <= REPORT_WIDTH


def test_a_mark_keeps_to_its_column(report):
    assert {columns(line[:line.index("消失")]) for line in report if "消失" in line} == {1}


def test_the_projection_lines_up(report):
    cores, speed_ups = (line for line in report if re.match("  (核数|加速比) ", line))
    assert columns(cores) == columns(speed_ups)


def test_the_caret_points_past_wide_characters(warpscope, chinese, launch_file):
    run = run_batch(warpscope, launch_file('format = 1; ptx = "内核.ptx"; }\n'), env=chinese)
    *_, excerpt, caret = run.stderr.splitlines()
    assert columns(excerpt[:excerpt.index("}")]) == caret.index("^")
