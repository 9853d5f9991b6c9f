"""The debugger's pane, driven with real keys and clicks."""

import re
from pathlib import Path

import pytest

from tests.gui.desktop import open_window, wait_for

FOLDER = Path(__file__).parents[1] / "debug"
OPTIONS = ("--threads", 1, "--set", "sm.count=3")


def line_of(word):
    lines = (FOLDER / "kernels.ptx").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if f"// [{word}]" in line)


def enter(window, text):
    window.type(text)
    window.press("Return")


def at_line(word):
    return re.compile(rf"PTX:{line_of(word)}\b")


def cycle(window):
    text = window.find(re.compile(r"^Cycle [\d,]+ of launch"), "label").text
    return int(text.split()[1].replace(",", ""))


def register(window, name, lane):
    """The headings and the values are separate texts, whose columns line up."""
    headings = window.find(re.compile(rf"{name}\.\w+"), "GtkTextView").text.split()
    column = next(i for i, text in enumerate(headings) if text.lstrip("…").startswith(name + "."))
    return window.find("Register Values").text.splitlines()[lane].split()[column]


def test_break_step_and_step_back(start):
    window = start(*OPTIONS, "--break", f"PTX:{line_of('use')}", FOLDER / "mix.launch")
    window.find(re.compile(r"Stalled: memory, for %x\."))
    assert register(window, "%sum", 4) == "0"
    stopped = cycle(window)
    window.wait_for_title(f"Paused at cycle {stopped:,} ")

    for cycles in range(1, 4):  # other warps reach the breakpoint meanwhile
        window.press("F7")
        wait_for("a cycle's step", lambda due=stopped + cycles: cycle(window) == due)
        window.find("CTA 0, warp 0")
    window.click_on("Step an Instruction", "button")
    window.wait_until_gone(re.compile("Stalled: memory"))
    assert register(window, "%sum", 4) == "10"

    window.press("shift+F11")
    window.find(re.compile(", replayed$"))
    window.find(at_line("use"))
    assert register(window, "%sum", 4) == "0"
    window.click_on("Hex")
    wait_for("hexadecimal", lambda: register(window, "%x", 4) == "0x0000000a")

    window.click_on("Breakpoints", "tab")
    window.find(re.compile("^Remove PTX"))
    window.press("F9")  # the breakpoint is at the chosen line, and goes
    window.wait_until_gone(re.compile("^Remove PTX"))
    window.press("F5")
    window.find("The run has ended")
    assert window.close() == 0


def test_watch_an_element(start):
    window = start(*OPTIONS, "--paused", FOLDER / "mix.launch")
    window.wait_for_title("Paused at cycle")
    window.press("ctrl+F9")
    window.find("Break At")
    enter(window, "mix.cu:")
    window.find(re.compile("is not a line number"))
    enter(window, "7")
    window.find("Remove mix.cu:7")
    window.press("F5")
    window.find(re.compile(r"^Breakpoint: mix\.cu:7\."))
    window.click_on("Remove mix.cu:7")

    window.press("ctrl+m")
    window.find("Address")
    window.type("out[101]")
    window.click_on("Type of the Elements")
    window.click_on("u32", "label")
    window.click_on("Watch", "button")
    window.press("F5")
    window.find(re.compile(r"^out\[101\]: 7 → 260, written by thread 37 of CTA 1 "))
    assert window.find("Memory Values").text.split()[0] == "260"
    assert window.find("Row Headings").text.split()[0] == "[101]"


@pytest.mark.parametrize("target, word, status",
                         [("stray", "fault", 122), ("stuck", "deadlock", 123)])
def test_a_recorded_failure_opens_at_its_line(start, batch, tmp_path, target, word, status):
    recording = tmp_path / "failed.wsr"
    assert batch(*OPTIONS, "--record", recording, FOLDER / f"{target}.launch").status == status
    window = start(recording)
    window.find(re.compile(rf"^Lanes 0–31 .* at PTX:{line_of(word)}\b", re.MULTILINE))
    if target == "stray":
        assert register(window, "%from", 5) == hex(int(register(window, "%from", 4), 16) + 2**20)


def test_debug_a_recording_at_the_cursor(start, batch, tmp_path):
    assert batch(*OPTIONS, "--record", tmp_path / "mix.wsr", FOLDER / "mix.launch").status == 0
    window = start(tmp_path / "mix.wsr")
    window.resize(1024, 640)
    window.find("Summary", "img")
    window.press("ctrl+l")
    enter(window, "4200")
    window.press("F4")
    window.find("Cycle 4,200 of launch 1, replayed")
    window.click_on("Queues", "tab")
    window.find(re.compile("Crossbar credits"))

    window.click_on("Registers", "tab")
    window.find("Show Only These Registers")
    reached = []
    while "Continue" not in reached or reached[-1] != "Zoom Out":
        before = window.focused()
        window.press("Tab")
        widget = wait_for("the focus to move", lambda: (now := window.focused()) != before and now)
        assert widget.name or widget.texts() or widget.type == "GtkText", f"{widget} has no name"
        reached.append(widget.name)
    assert {"Back an Instruction", "Close the Debugger", "Hex"} <= set(reached)
    assert window.find(role="WsWindow").area[3] <= 640


def test_wide_headings_get_more_room_than_their_characters(desktop, chinese, warpscope):
    with open_window(desktop, warpscope, *OPTIONS, "--break", f"PTX:{line_of('use')}",
                     FOLDER / "mix.launch", environment=chinese) as window:
        window.find(re.compile("^断点："))
        window.click_on("队列", "tab")
        headings = window.find(re.compile("交叉开关信用"), "GtkTextView").text.splitlines()
    lengths = {heading.strip(): len(heading) for heading in headings}
    assert lengths["交叉开关信用"] < lengths["MSHR"]
