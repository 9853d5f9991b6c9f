"""Every language of po/LINGUAS is complete, and is spoken to people but not to files."""

import csv
import io
import itertools
import re
import subprocess
from pathlib import Path

import polib
import pytest

SOURCE = Path(__file__).resolve().parents[2]
LANGUAGES = re.sub("#.*", "", (SOURCE / "po/LINGUAS").read_text()).split()
EXAMPLE = SOURCE / "data/examples/divergence.launch"
VIEWS = ["summary", "occupancy", "placement", "memory", "source"]
# It never calls setlocale, like most programs.
PROGRAM = """#include <stdio.h>
#include <warpscope.h>
int main(void) { warpscope_device_wait(NULL); puts(warpscope_last_message()); }
"""


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    """The messages of today's sources."""
    variables = (SOURCE / "po/Makevars").read_text().replace("\\\n", " ")
    options = re.search(r"^XGETTEXT_OPTIONS =(.*)", variables, re.M)[1].split()
    path = tmp_path_factory.mktemp("template") / "warpscope.pot"
    subprocess.run(["xgettext", *options, "-f", "po/POTFILES.in", "-o", path], cwd=SOURCE,
                   check=True)
    return path


@pytest.fixture(scope="module", params=LANGUAGES)
def language(request):
    return request.param


@pytest.fixture(scope="module")
def catalog(language, template):
    """The language's entries for the template's messages, with the template's format flags."""
    merged = template.with_name(f"{language}.po")
    subprocess.run(["msgmerge", "--quiet", "--no-fuzzy-matching", "-o", merged,
                    SOURCE / f"po/{language}.po", template], check=True)
    return polib.pofile(merged)


@pytest.fixture(scope="module")
def locales(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "en_US", "-f", "UTF-8", folder / "en_US.UTF-8"], check=True)
    return folder


@pytest.fixture
def speaking(locales):
    """speaking("de") is an environment. LANGUAGE counts only in a locale other than C."""
    return lambda name: {"LOCPATH": str(locales), "LC_ALL": "en_US.UTF-8", "LANGUAGE": name,
                         "LSAN_OPTIONS": "detect_leaks=0"}  # newlocale leaks a copy of LOCPATH


def translations(catalog):
    return [(entry, text) for entry in catalog.translated_entries()
            for text in entry.msgstr_plural.values() or [entry.msgstr]]


def says(text, catalog, english):
    """Whether the text has the words of that message's translation, which is not English."""
    translation = catalog.find(english).msgstr
    assert translation != english
    return all(words.strip() in text for words in re.split(r"%(?:\d\$)?[sdu]", translation))


def mnemonics(text):
    return re.findall("_(.?)", text.lower())


def test_every_file_is_listed():
    assert sorted(LANGUAGES) == sorted(path.stem for path in SOURCE.glob("po/*.po"))


def test_every_message_is_translated(catalog):
    assert len(catalog) > 2000
    assert [entry.msgid for entry in catalog if not (entry.obsolete or entry.translated())] == []


def test_formats_and_plurals_are_right(catalog):
    subprocess.run(["msgfmt", "--check", "-o", "/dev/null", catalog.fpath], check=True)


def test_it_says_who_made_it(catalog):
    assert re.search("model-translated", catalog.header, re.I)
    assert catalog.find("translator-credits").msgstr != "translator-credits"


def test_options_and_markup_survive(catalog):
    def signs(text):
        return set(re.findall(r"--[a-z][a-z-]*[a-z]|[<>&]", text))

    for entry, text in translations(catalog):
        assert signs(text) == signs(entry.msgid), text


def test_mnemonics_survive_and_stay_distinct(catalog):
    letters = {}
    for entry, text in translations(catalog):
        for file in {file for file, _ in entry.occurrences if file.startswith("src/gui/")}:
            assert len(mnemonics(text)) == len(mnemonics(entry.msgid)), text
            for old, new in zip(mnemonics(entry.msgid), mnemonics(text)):
                assert new.isascii() and new.isalnum(), text
                letters.setdefault(file, []).append((old, new, text))
    assert letters
    for labels in letters.values():
        for one, other in itertools.combinations(labels, 2):
            assert one[0] == other[0] or one[1] != other[1], (one, other)


def test_people_read_it_and_files_do_not(batch, catalog, language, speaking, tmp_path):
    def run_in(name):
        folder = tmp_path / name
        folder.mkdir()
        run = batch("--gpu", "tiny", "--record", "r.wsr", "--trace", "t.json", "--capture",
                    "1=c.launch", *(f"--figure={view}={view}.csv" for view in VIEWS), "--figure",
                    "occupancy=o.svg", EXAMPLE, cwd=folder, env=speaking(name))
        assert run.status == 0, run.stderr
        for words in (["--stats", "s.csv", "r.wsr"], ["--save-gpu", "saved.cfg"]):
            assert batch(*words, stats=False, cwd=folder, env=speaking(name)).status == 0
        files = {path.name: path.read_bytes() for path in folder.iterdir()
                 if path.suffix in (".csv", ".json", ".cfg", ".launch")}
        rows = csv.DictReader(io.StringIO(files.pop("s.csv").decode()))
        return run, files, [{**row, "host": None} for row in rows]

    english, english_files, english_rows = run_in("en")
    run, files, rows = run_in(language)
    for message in ("timing mode", "Divergent warps"):
        assert message in english.stderr
        assert says(run.stderr, catalog, message)
    assert says((tmp_path / language / "o.svg").read_text("utf-8"), catalog, "Warps per SM")
    assert (run.simulated, files, rows) == (english.simulated, english_files, english_rows)


def test_errors_are_in_it(batch, catalog, language, speaking, launch_file):
    run = batch("--gqu", env=speaking(language))
    assert says(run.stderr, catalog, "unknown option '%s'")
    run = batch(launch_file('format = 1; ptx = "kernel.ptx";', ""), env=speaking(language))
    assert says(run.stderr, catalog, "the file is empty")


def test_a_fault_names_its_kernel_readably(batch, catalog, language, speaking, launch_file):
    target = launch_file(
        'format = 1; ptx = "kernel.ptx"; launches = ({ kernel = "crash"; grid = 1; block = 1; });',
        ".version 8.0\n.target sm_90\n.address_size 64\n.entry _Z5crashv() { trap; }")
    run = batch("--quiet", target, env=speaking(language))
    assert says(run.stderr, catalog, "it traps")
    assert "crash" in run.stderr.splitlines()[0] and "_Z" not in run.stderr.splitlines()[0]


def test_the_library_speaks_it_in_a_program(build_dir, catalog, language, speaking,
                                            sanitizer_flags, tmp_path):
    libraries = build_dir / ".libs"
    subprocess.run(["cc", *sanitizer_flags, "-xc", "-", f"-I{SOURCE}/src/device", f"-L{libraries}",
                    f"-Wl,-rpath,{libraries}", "-lwarpscope", "-o", tmp_path / "program"],
                   input=PROGRAM, text=True, check=True)
    said = subprocess.check_output([tmp_path / "program"], encoding="utf-8", env=speaking(language))
    assert says(said, catalog, "the device is null")
