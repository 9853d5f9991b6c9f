"""Takes the manual's pictures: python3 -m tests.gui.screenshot WARPSCOPE FOLDER"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.gui.desktop import Desktop, open_desktop, open_window

EXAMPLES = Path(__file__).resolve().parents[2] / "data/examples"
LAUNCH, CYCLE = 2, 6600
WHOLE_SCREEN = (0, 0, 1280, 800)


def take_window(desktop: Desktop, warpscope: Path, picture: Path) -> None:
    with open_window(desktop, warpscope, "--paused", "--cold",
                     EXAMPLES / "occupancy.launch") as window:
        window.wait_for_title("Paused at cycle 0")
        while window.place() < (LAUNCH, CYCLE):
            window.step("ctrl+period")
            window.steady_pixels(*WHOLE_SCREEN)
        window.press(*["Down"] * 18)
        desktop.park_pointer()
        window.screenshot(picture)


def take_debugger(desktop: Desktop, warpscope: Path, picture: Path) -> None:
    with open_window(desktop, warpscope, "--break", "tiling.cu:34",
                     EXAMPLES / "tiling.launch") as window:
        window.find(re.compile("^Breakpoint:"))
        for _ in range(4):
            window.step("F11")
        desktop.park_pointer()
        window.screenshot(picture)


def take_study(desktop: Desktop, warpscope: Path, results: Path, pictures: Path) -> None:
    study = ("--results", str(results), str(EXAMPLES / "schedulers.study"))
    subprocess.run([warpscope, "--batch", "--figure", f"bars:sm.count={pictures}/study-bars.svg",
                    "--figure", f"line:sm.count={pictures}/study-line.svg", *study], check=True)
    with open_window(desktop, warpscope, *study) as window:
        window.find("Chart", "img")
        desktop.park_pointer()
        window.screenshot(pictures / "study.png")


def main(warpscope: Path, pictures: Path) -> None:
    with (tempfile.TemporaryDirectory() as folder,
          open_desktop(Path(folder), font="Cantarell 11") as desktop):
        take_window(desktop, warpscope, pictures / "window.png")
        take_debugger(desktop, warpscope, pictures / "debugger.png")
        take_study(desktop, warpscope, Path(folder, "results"), pictures)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
