"""The options page, the man page and the completion, which are made from the table of options."""

import os
import pty
import re
import subprocess

import pytest


@pytest.fixture(scope="module")
def made(build_dir):
    return build_dir / "src/reference"


@pytest.fixture(scope="module")
def help_text(warpscope):
    return subprocess.check_output([warpscope, "--help"], text=True,
                                   env={**os.environ, "LC_ALL": "C"})


@pytest.fixture(scope="module")
def options(help_text):
    """(usage, meaning) of each."""
    found = re.findall(r"^  (--\S+(?: \S+)?)\s\s+(.*)", help_text, re.MULTILINE)
    assert len(found) == help_text.count("\n  --") > 40
    return found


def test_the_page_is_current(made, source_dir):
    page = (source_dir / "docs/options.md").read_text()
    assert page == (made / "options.md").read_text(), "run make update-options"


def test_the_page_has_every_option(made, options):
    page = re.sub(r"[`\\]", "", (made / "options.md").read_text())
    assert [pair for pair in options if "| %s | %s |\n" % pair not in page] == []


def test_the_command_line_page_names_only_options_that_exist(source_dir, options):
    named = re.findall(r"`(--[a-z-]+)[` ]", (source_dir / "docs/command-line.md").read_text())
    assert set(named) - {usage.split()[0] for usage, _ in options} == {"--name"}


def test_the_man_page_has_all_of_the_help(made, options, help_text):
    page = made / "warpscope.1"
    subprocess.run(["mandoc", "-Tlint", "-Wwarning", page], check=True)
    shown = subprocess.check_output(["mandoc", "-Tascii", "-Owidth=1000", page], text=True)
    shown = " ".join(re.sub(".\b", "", shown).split())
    assert [pair for pair in options if " ".join(pair) not in shown] == []
    rest = [" ".join(line.split()) for line in help_text.splitlines()[1:]
            if not line.startswith("  --") and not line.endswith((":", ","))]
    assert [line for line in rest if line not in shown] == []


def test_the_version_is_the_same_everywhere(warpscope, source_dir):
    version = subprocess.check_output([warpscope, "--version"], text=True).split()[1]
    assert f"\nversion: {version}\n" in (source_dir / "CITATION.cff").read_text()
    assert (source_dir / "debian/changelog").read_text().startswith(f"warpscope ({version}) ")


@pytest.fixture
def complete(made, warpscope, tmp_path):
    """complete("--sta") types that and some keys into bash, and gives the words of the line."""
    for name in ("my run.wsr", "slow.launch", "folder/inner", "file"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    start = tmp_path / ".start"
    start.write_text(f"""source /usr/share/bash-completion/bash_completion
        source '{made}/warpscope'
        bind -x '"\\C-t": eval "printf \\"%s\\\\\\\\n\\" $READLINE_LINE" >.words; exit'""")

    def type_in(text, keys="\t"):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, f"warpscope {text}{keys}\x14\n".encode())
        subprocess.run(["bash", "--rcfile", start, "-i"], stdin=terminal, cwd=tmp_path, timeout=60,
                       capture_output=True, start_new_session=True, check=False,
                       env={"PATH": f"{warpscope.parent}:{os.defpath}", "HOME": str(tmp_path),
                            "TERM": "dumb", "INPUTRC": os.devnull})
        os.close(terminal)
        os.close(keyboard)
        return (tmp_path / ".words").read_text().splitlines()[1:]

    return type_in


@pytest.mark.parametrize("typed, last", [
    ("--bat", "--batch"),
    ("--mode f", "functional"),
    ("--mode=f", "--mode=functional"),
    ("--gpu rt", "rtx4090"),
    ("--gpu sl", "slow.launch"),
    ("--set sm.cou", "sm.count="),
    ("--sweep=sm.cou", "--sweep=sm.count="),
    ("--figure occ", "occupancy="),
    ("--figure placement:ba", "placement:balance="),
    ("--figure bar", "bars="),
    ("--figure chip=fi", "chip=file"),
    ("--keep f", "folder/"),
    ("--baseline my", "my run.wsr"),
    ("--threads f", "f"),
    ("--threads 2 --cold sl", "slow.launch"),
    ("./program --bat", "--bat"),
    ("./program fi", "file"),
])
def test_completion(complete, typed, last):
    assert complete(typed)[-1] == last


def test_completion_offers_every_option(complete, options):
    insert_all = "\x1b*"
    assert sorted(complete("--", insert_all)) == sorted(usage.split()[0] for usage, _ in options)
