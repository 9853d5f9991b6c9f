"""Files as people save them, in any locale; and names that must stay text."""

import csv
import json
import os
import sqlite3
import subprocess
from contextlib import closing
from xml.etree import ElementTree

import pytest

GPU = """# Größe
format = 1;
base = "base.cfg";
product = "Größe 1";
clock_mhz = 1000.0;
sm = { count = 2; };
dram = { latency_ns = 120.5; };
"""
LAUNCH = """format = 1;
ptx = "scale.ptx";
buffers = { x = { type = "f32"; count = 64; fill = 1.5; }; };
launches = ({ kernel = "scale"; grid = 2; block = 32; args = ("x", 3.0); });
expect = { x = { fill = 4.5; tolerance = 0.0; }; };
# the end
"""
VIEWS = ["summary", "chip", "occupancy", "placement", "memory", "warps", "source"]
# A decimal comma; a dotless i and another encoding; digits and a decimal mark of its own.
LOCALES = ["de_DE.UTF-8", "tr_TR.ISO-8859-9", "ps_AF.UTF-8"]
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "no last newline": str.rstrip,
    "1 for 1.0": lambda text: text.replace(".0;", ";").replace("3.0)", "3)"),
    "leading zeros": lambda text: text.replace("count = 64", "count = 064"),
    "tabs": lambda text: text.replace(" = ", "\t=\t"),
}


@pytest.fixture(scope="module")
def write_inputs(source_dir):
    def write(folder, change=str):
        folder.mkdir(exist_ok=True)
        texts = {"my.cfg": GPU, "base.cfg": 'format = 1;\nbase = "tiny";\n', "my.launch": LAUNCH,
                 "scale.ptx": (source_dir / "data/examples/library/scale.ptx").read_text()}
        for name, text in texts.items():
            (folder / name).write_bytes(change(text).encode())
        return "--gpu", folder / "my.cfg", folder / "my.launch"

    return write


@pytest.fixture(scope="module")
def clean(batch, write_inputs, tmp_path_factory):
    run = batch(*write_inputs(tmp_path_factory.mktemp("clean")))
    assert run.status == 0, run.stderr
    return run


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_saved_file_gives_the_clean_files_result(batch, clean, write_inputs, tmp_path, form):
    run = batch(*write_inputs(tmp_path / "it's \"my\" földer, $HOME", SAVED_AS[form]))
    assert run.status == 0 and run.simulated == clean.simulated


@pytest.mark.parametrize("old, new, place, cause", [
    ("count = 2;", "count = 4294967298;", "my.cfg:6", "not 4294967298"),
    ("count = 2;", "count = 18446744073709551618;", "my.cfg:6", "18446744073709551618"),
    ("count = 2;", "count = 2.5;", "my.cfg:6", "whole number"),
    ("count = 2;", "count = 2; count = 3;", "my.cfg:6", "already used"),
    ("120.5", "120,5", "my.cfg:7", "5"),
    ("grid = 2;", "grid = 4294967298;", "my.launch:4", "not 4294967298"),
    ("fill = 1.5;", "fill = 1e39;", "my.launch:3", "too large for f32"),
])
def test_what_is_ambiguous_is_refused(batch, write_inputs, tmp_path, old, new, place, cause):
    run = batch(*write_inputs(tmp_path, lambda text: text.replace(old, new)))
    message = run.stderr.splitlines()[0]
    assert run.status == 121 and place in message and cause in message.split(place)[1]


@pytest.fixture(scope="module")
def locales(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    for name in LOCALES:
        language, encoding = name.split(".")
        subprocess.run(["localedef", "-i", language, "-f", encoding, folder / name], check=True)
    return folder


def test_results_are_the_same_in_any_locale(batch, write_inputs, locales, tmp_path):
    inputs, results = write_inputs(tmp_path), []
    for name in ["C", *LOCALES]:
        folder, env = tmp_path / name, {"LOCPATH": str(locales), "LC_ALL": name}
        folder.mkdir()
        mark = subprocess.check_output(["locale", "decimal_point"], env={**os.environ, **env})
        assert (mark == b".\n") == (name == "C")
        run = batch("--set", "dram.activate_ns=1.5", "--record", "r.wsr", "--trace", "t.json",
                    "--capture", "1=c.launch", *(f"--figure={view}={view}.csv" for view in VIEWS),
                    "--figure", "memory=m.svg", *inputs, cwd=folder, env=env)
        assert run.status == 0, run.stderr
        for words in (["--stats", "s.csv", "r.wsr"], ["--repeat", "s.csv", inputs[-1]],
                      [*inputs[:2], "--save-gpu", "saved.cfg"], [*inputs[:2], "c.launch"]):
            assert batch(*words, stats=False, cwd=folder, env=env).status == 0, words
        float(ElementTree.parse(folder / "m.svg").find(".//{*}text").get("x"))
        results.append({"statistics": run.simulated, **{
            path.name: path.read_bytes() for path in folder.iterdir()
            if path.suffix in (".csv", ".json", ".cfg", ".launch")}})
    assert all(result == results[0] for result in results)


@pytest.mark.parametrize("name", [
    '=HYPERLINK("x"),"y"', "</text><script>&amp;]]>", "two\nlines\r\x01\x1b[31m\ufffe", "%s%n\\",
])
def test_a_kernels_name_stays_text(batch, write_inputs, tmp_path, name):
    """PTX allows no such name, but a recording may come from anywhere."""
    batch("--record", "r.wsr", *write_inputs(tmp_path), cwd=tmp_path)
    with closing(sqlite3.connect(tmp_path / "r.wsr")) as database, database:
        database.execute("UPDATE launches SET name = ?", (name,))
        database.execute("UPDATE traffic SET buffer = ?", (name,))
    figures = [f"--figure={view}={view}.{kind}" for view in VIEWS for kind in ("svg", "csv")]
    run = batch("--trace", "t.json", "--gpgpusim-report", *figures, "r.wsr", cwd=tmp_path)
    batch("--stats", "s.csv", "r.wsr", stats=False, cwd=tmp_path)
    assert run.status == 0 and run.kernels[0]["name"] == name
    assert "\x1b" not in run.stdout + run.stderr
    assert json.loads((tmp_path / "t.json").read_bytes())
    for path in tmp_path.glob("*.csv"):
        with open(path, newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        assert {len(row) for row in rows} <= {len(header)}, path.name
        assert not any(cell.startswith("=") for row in rows for cell in row), path.name
        if path.name == "s.csv":
            assert rows[0][header.index("name")].removeprefix("'") == name
    for view in VIEWS:
        drawing = ElementTree.parse(tmp_path / f"{view}.svg")
        assert drawing.find(".//{*}script") is None


def test_a_templates_name_is_whole_in_csv_and_svg(batch, launches, tmp_path):
    mangled, name = "_Z4pickIiRfEvv", "pick<int, float&>"
    target = launches(f'{{ kernel = "{mangled}"; grid = 1; block = 1; }}',
                      f".visible .entry {mangled}() {{ ret; }}\n")
    batch("--gpu", "tiny", "--stats", "s.csv", "--figure", "summary=s.svg", target, stats=False,
          cwd=tmp_path)
    row, = csv.DictReader((tmp_path / "s.csv").read_text().splitlines())
    assert row["demangled"] == f"void {name}()"
    assert name in "".join(ElementTree.parse(tmp_path / "s.svg").getroot().itertext())
