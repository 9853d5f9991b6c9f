"""The start page, the dialog for programs and the GPU form, in the real window."""

import re
import subprocess

import pytest

from tests.gui.desktop import wait_for

FAST = ("--threads", 1, "--pace", 1e9)


@pytest.fixture
def state(tmp_path):
    return {"XDG_STATE_HOME": str(tmp_path / "state")}


@pytest.fixture
def program(build_dir, source_dir, tmp_path):
    """It adds its folder, arguments and options to a file beside it, and launches two kernels."""
    path = tmp_path / "my program"
    path.write_text(f"""#!/bin/sh
        {{ printf '[%s]' "$(pwd -P)" "$@"; echo "$WARPSCOPE_OPTIONS"; }} >>'{tmp_path}/runs'
        exec '{build_dir}/warpscope-launch' '{source_dir}/tests/run/two.launch'\n""")
    path.chmod(0o755)
    return path


def runs(program, count):
    log = program.parent / "runs"
    wait_for(f"run {count}", lambda: log.exists() and log.read_text().count("\n") >= count)
    return log.read_text().splitlines()


def accept(window, title):
    window.press("alt+r")
    wait_for("the dialog to close", lambda: window.alive() and not window.desktop.find(title))
    window.focus()


def test_a_program_is_run_remembered_and_run_again(start, program, state, tmp_path):
    (tmp_path / "work").mkdir()
    window = start(*FAST, environment=state)
    window.click_on("Run a Program…", "button")
    window.focus_dialog("^Run a Program")
    window.type(f"{program}\t\ta 'b c")
    window.press("Return")
    window.find(re.compile("quotation mark"))
    window.type("' $d\t")
    window.press("ctrl+a")
    window.type(tmp_path / "work")
    window.click_on("Cold caches", "label")
    accept(window, "^Run a Program")
    window.wait_for_title("Finished 2 launches")
    assert runs(program, 1)[0].startswith(f"[{tmp_path}/work][a][b c][$d]")
    assert "--cold" in runs(program, 1)[0]

    window.press("ctrl+shift+r")
    window.focus_dialog("^Run Again")
    window.press("End", "alt+p")
    window.click_on("a 'b c' '$d'", "GtkText")
    window.type(" e")
    accept(window, "^Run Again")
    window.wait_for_title("Paused")
    assert runs(program, 2)[1].startswith(f"[{tmp_path}/work][a][b c][$d][e]")
    window.close()

    window = start(*FAST, environment=state)
    window.click_on("my program a 'b c' '$d'", "label")
    assert runs(program, 3)[2].startswith(f"[{tmp_path}/work][a][b c][$d]--")
    window.wait_for_title("Finished")
    program.unlink()
    window.press("ctrl+n")
    window.click_on("Remove From the List")
    wait_for("one entry", lambda: len(window.shows("Moved or deleted")) == 1)
    window.click_on("Clear", "label")
    window.find("What you open will be listed here.")


def choose_late_group(window, name):
    """It lies below the edge of the list of groups, until that is scrolled."""
    window.desktop.xdotool("mousemove", *window.find("Textures", "label", index=-1).point(),
                           "click", "--repeat", 5, 5)
    window.click_on(name, "label", index=-1)


def test_halving_l2_and_saving_the_gpu(start, batch, program, state, source_dir, tmp_path):
    window = start(*FAST, program, environment=state)
    window.wait_for_title("Finished")
    window.click_on("GPU…", "button")
    window.focus_dialog("^GPU Description")
    choose_late_group(window, "L2 Cache")
    window.click_on(re.compile("^Halve l2.size"))
    window.find("was 51200")
    accept(window, "^GPU Description")
    assert "--set='l2.size_kib=25600'" in runs(program, 2)[1]
    window.wait_for_title("Finished")

    window.press("ctrl+g")
    window.focus_dialog("^GPU Description")
    window.find("was 51200")
    window.type("shared bank")
    window.press("Return")
    window.type("24")
    choose_late_group(window, "DRAM")
    window.find("Mend shared.banks to go on.")
    window.press("alt+r")
    window.find(re.compile("shared.banks = 24.*power of two"))
    window.type("16")
    window.wait_until_gone(re.compile("power of two$"))
    window.press("alt+s")
    window.answer_chooser("^Save GPU", tmp_path / "mine.cfg")
    window.focus_dialog("^GPU Description")
    window.find(re.compile("^Saved mine.cfg"))
    accept(window, "^GPU Description")
    assert runs(program, 3)[2].endswith(f"--gpu='{tmp_path}/mine.cfg'")

    two = source_dir / "tests/run/two.launch"
    by_hand = batch("--set=name=mine", "--set=l2.size_kib=25600", "--set=shared.banks=16", two)
    assert batch("--gpu", tmp_path / "mine.cfg", two).simulated == by_hand.simulated


def test_a_recorded_command_runs_only_once_confirmed(start, batch, program, state, tmp_path):
    batch("--record", tmp_path / "run.wsr", "--set", "sm.count=7", "--cold", program, "x y")
    window = start(*FAST, tmp_path / "run.wsr", environment=state)
    window.wait_for_title("Finished")
    window.press("ctrl+r")
    window.focus_dialog("^Run Again")
    window.find(f"'{program}' 'x y'", "GtkLabel")
    window.press("Return")
    window.wait_until_gone("Working folder")
    window.focus()

    window.press("ctrl+g")
    window.focus_dialog("^GPU Description")
    window.find("was 132")
    window.click_on("Double sm.count")
    window.press("alt+r")
    window.focus_dialog("^Run Again")
    window.find("h100 with sm.count=14")
    assert len(runs(program, 1)) == 1
    accept(window, "^Run Again")
    assert re.search(r"\[x y\].*sm.count=14.*--cold", runs(program, 2)[1])


def test_a_dropped_file_opens(start, desktop, build_dir, source_dir, state):
    window = start(*FAST, environment=state)
    window.find("Examples", "label")
    command = [build_dir / "tests/gui/drag_source", source_dir / "tests/run/two.launch"]
    with subprocess.Popen(command, env=desktop.environment) as source:
        try:
            wait_for("the drag source", lambda: desktop.find("^Drag source"))

            def dropped():  # a drop is lost if the two have not yet agreed on it
                desktop.xdotool("mousemove", 20, 60, "mousedown", 1,
                                *(word for x in range(40, 400, 40)
                                  for word in ("sleep", 0.03, "mousemove", x, 70)), "mouseup", 1)
                return "two.launch" in window.title()

            wait_for("the drop", dropped)
        finally:
            source.terminate()
    window.wait_for_title("two.launch — Finished")


def test_a_killed_window_leaves_its_recording(start, batch, source_dir, state, tmp_path):
    window = start("--paused", "--record", tmp_path / "run.wsr",
                   source_dir / "tests/run/endless.launch", environment=state)
    window.wait_for_title("Paused at cycle 0")
    while window.place() < (2, 1):
        window.step("ctrl+period")
    cycle = window.place()[1]
    window.process.kill()
    wait_for("the recording", (tmp_path / "run.wsr").exists)
    assert batch(tmp_path / "run.wsr").kernels[1]["cycles"] == cycle
    start(tmp_path / "run.wsr", environment=state).wait_for_title("Unfinished, up to launch 2")
