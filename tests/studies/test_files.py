"""Study files as people write them, and the figures."""

import math
import shlex
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from tests.studies.bench import PROGRAMS, SWEEP, read_csv

DESIGNS = 'designs = ({ name = "slow"; set = { clock_mhz = 500.0; }; }, { name = "fast"; });\n'
TWO = 'programs = ("two.launch");\n'


def texts_of(path):
    return ["".join(node.itertext())
            for node in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("text, told", [
    ("", "'programs' is missing"),
    ("programs = ();", "s.study:2: 'programs' has no values"),
    ('programs = ("three.launch");', "three.launch: No such file"),
    ('programs = ("program");', "did you mean './program'?"),
    ('programs = ("./program a");', "is a list"),
    ('programs = ("s.study");', "neither a program nor a launch file"),
    ('programs = ("two.launch", "two.launch");', "two are called 'two'"),
    ('programs = ({ command = "./program"; files = "gone"; });', "gone: No such file"),
    ('programs = ({ comand = "./program"; });', "command"),
    (TWO + "sweeps = {};", "s.study:3: unknown key 'sweeps'; did you mean 'sweep'?"),
    (TWO + "sweep = { sm = { cont = [1]; }; };", "s.study:3: unknown key 'sm.cont'"),
    (TWO + "sweep = { sm = { count = [1, 0]; }; };", "s.study:3: 'sm.count' must be from 1"),
    (TWO + "sweep = { sm = { count = [4294967297]; }; };", "not 4294967297"),
    (TWO + "sweep = { clock_mhz = [1, 1.0]; };", "the value '1' twice"),
    (TWO + "sweep = [1, 2];", "must be a group"),
    (TWO + f"sweep = {{ sm = {{ count = {list(range(1, 102))}; }};"
     f" clock_mhz = {list(range(1, 101))}; }};", "10000 points at most"),
    (TWO + 'designs = ({ name = "a"; },\n{ name = "b"; gpu = "h101"; });', "s.study:4: 'h101'"),
    (TWO + 'designs = ({ gpu = "h100"; });', "'designs[0].name' is missing"),
    (TWO + SWEEP + "baseline = { sm = { count = 3; }; };", "none of 1, 2, 4"),
    (TWO + 'baseline = { design = "x"; };', "neither 'design' nor a swept key"),
    (TWO + 'options = { keep = "there"; };', "unknown key 'options.keep'"),
    (TWO + "options = { allow_plugins = true; };", "unknown key 'options.allow_plugins'"),
    (TWO + 'slurm = { array = "1-9"; };', "cannot be passed on"),
])
def test_a_mistake_is_named_before_anything_runs(bench, text, told):
    bench.study(text)
    assert told in bench.run(status=121).stderr
    assert not bench.results.exists()


@pytest.mark.parametrize("words, told", [
    ("--figure line:sm.cont=l.pdf s.study", "did you mean 'sm.count'?"),
    ("--figure bars=b.gif s.study", "must end in .pdf"),
    ("--figure bars=b.pdf --size 85x20mm s.study", "does not fit"),
    ("--figure bars=gone/b.pdf s.study", "cannot write"),
    ("--figure memory=m.pdf s.study", "views are bars and line"),
    ("--record r.wsr s.study", "single run"),
    ("--sbatch time=5 s.study", "needs --slurm"),
    ("--jobs 0 s.study", "from 1"),
    ("--figure bars=b.pdf two.launch", "need a study"),
    ("--slurm two.launch", "need a study"),
    ("--slurm --sweep sm.count=1 two.launch", "--results"),
])
def test_a_wrong_option_is_named_before_anything_runs(bench, words, told):
    assert told in bench.run(*words.split(), status=121).stderr
    assert not bench.results.exists()


def test_a_file_as_people_save_it_gives_the_same_in_any_locale(bench, tmp_path):
    bench.study(TWO + "sweep = { clock_mhz = [1000.0, 1234.5]; };\n")
    words = ("--figure", "line=l.csv", "--figure", "line=l.svg", "s.study")
    outputs = (bench.table, bench.folder / "l.csv", bench.folder / "l.svg")
    bench.run(*words)
    clean = [path.read_bytes() for path in outputs]
    assert [row["clock_mhz"] for row in bench.rows()] == ["1000.0"] * 2 + ["1234.5"] * 2
    shutil.rmtree(bench.results)
    text = (bench.folder / "s.study").read_text().replace("1000.0", "1000").rstrip()
    bench.write("s.study", "\ufeff" + text.replace("\n", "\r\n"))
    # Finnish has a decimal comma, and no translation here.
    subprocess.run(["localedef", "-i", "fi_FI", "-f", "UTF-8", tmp_path / "fi"], check=True)
    bench.environment.update(LOCPATH=str(tmp_path), LC_ALL="fi")
    assert subprocess.check_output(["locale", "decimal_point"], env=bench.environment) == b",\n"
    bench.run(*words)
    assert [path.read_bytes() for path in outputs] == clean


def test_names_stay_text(bench):
    name = '=1+1,"<b>&%s$(id)'
    quoted = name.replace('"', '\\"')
    bench.study(f'programs = ({{ name = "{quoted}"; command = "two.launch"; }});\n'
                f'designs = ({{ name = "@a"; }}, {{ name = "{quoted}"; }});')
    bench.run("--figure", "bars=b.svg", "--figure", "bars=b.csv", "s.study")
    assert [bench.rows()[2][key] for key in ("program", "design")] == ["'" + name] * 2
    assert list(read_csv(bench.folder / "b.csv")[0].values()) == ["'" + name, "'" + name, "1"]
    assert texts_of(bench.folder / "b.svg").count(name) == 2
    assert "came out the same" in bench.run("--repeat", "s.study", "--trust").stderr


def test_the_figures_have_the_tables_numbers(bench):
    bench.write("long.launch", (bench.folder / "two.launch").read_text().replace("20", "60"))
    bench.study('programs = ("two.launch", "long.launch",'
                ' { name = "a"; command = ["./program", "a"]; });\n' + DESIGNS
                + "sweep = { sm = { count = [4, 1, 2]; }; };\n"
                + 'baseline = { design = "fast"; sm = { count = 2; }; };')
    bench.write("fail-a4")
    views = {"bars": "b", "bars:design": "d", "line": "l", "line:sm.count,design": "m"}
    bench.run(*(f"--figure={view}={name}.csv" for view, name in views.items()),
              "--figure", "bars=b.svg", "s.study", status=3)

    def total(key, *point):
        return sum(float(row[key]) for row in bench.rows()
                   if (row["program"], row["design"], row["sm.count"]) == point)

    def speed_up(program, *setting):
        return total("time_us", program, "fast", "2") / total("time_us", program, *setting)

    def mean(*setting):
        return math.sqrt(speed_up("two", *setting) * speed_up("long", *setting))

    def numbers(name):
        return {tuple(row.values())[:2]: float(list(row.values())[2] or "nan")
                for row in read_csv(bench.folder / f"{name}.csv")}

    bars, line = numbers("b"), numbers("l")
    assert len(bars) == 4 * 5 and math.isnan(bars["a", "fast, sm.count=4"])
    assert bars["long", "slow, sm.count=1"] == pytest.approx(speed_up("long", "slow", "1"))
    assert bars["geomean of 2", "fast, sm.count=1"] == pytest.approx(mean("fast", "1"))
    assert list(numbers("d")) == [(name, "slow") for name in ("two", "long", "a", "geomean")]
    assert [count for count, program in line if program == "two"] == ["1", "2", "4"]
    assert line["2", "two"] == 1 < line["4", "two"] == pytest.approx(speed_up("two", "fast", "4"))
    assert numbers("m")["4", "slow"] == pytest.approx(mean("slow", "4"))
    assert {"baseline: fast, sm.count=2", "geomean of 2", "Speed-up", "×",
            f"{mean('fast', '4'):.2f}"} <= set(texts_of(bench.folder / "b.svg"))

    bench.run("--figure", "line=i.csv", "--metric", "ipc", "s.study", status=3)
    point = ("long", "fast", "4")
    assert numbers("i")["4", "long"] == pytest.approx(
        total("warp_instructions", *point) / total("sm_active_cycles_sum", *point))
    assert "did you mean 'ipc'?" in bench.run("--figure", "line=i.csv", "--metric", "ipcs",
                                              "s.study", status=121).stderr


def test_a_sweep_draws_its_line_and_each_points_views(bench):
    bench.run("--gpu", "tiny", "--sweep", "sm.count=1,2,4,8,16", "--figure", "line=l.svg",
              "--figure", "placement=p.csv", "--metric", "cycles", "two.launch")
    assert {"sm.count, log scale", "cycles", "16"} <= set(texts_of(bench.folder / "l.svg"))
    assert len(list(bench.folder.glob("p-sm.count=*.csv"))) == 5


def test_the_usual_figures_follow_the_study(bench):
    bench.run()
    figures = bench.results / "figures"
    assert "geomean" in subprocess.check_output(["pdftotext", figures / "bars.pdf", "-"], text=True)
    assert sorted(path.name for path in figures.iterdir()) == ["bars.pdf", "line-sm.count.pdf"]
    bench.study(PROGRAMS + DESIGNS)
    bench.run()
    assert [path.name for path in figures.iterdir()] == ["bars.pdf"]


def test_the_manuals_commands_work(bench, source_dir):
    page = (source_dir / "docs/studies.md").read_text(encoding="utf-8")
    for file in (source_dir / "data/examples").glob("*.*"):
        shutil.copyfile(file, bench.folder / file.name)
    assert (bench.folder / "schedulers.study").read_text() in page
    # test_slurm.py runs the cluster's command, and tests/gui opens studies in the window.
    commands = [shlex.split(line)[1:] for line in page.splitlines()
                if line.startswith("    warpscope --") and "--slurm" not in line]
    said = [bench.run(*words).stderr for words in commands]
    assert len(said) == 5 and "to run: 24;" in said[0] and "to run: 0;" in said[1]
    assert "to run: 8;" in said[3] and "came out the same" in said[4]
    for name in ("speed-up.pdf", "scaling.svg", "hits.png", "schedulers.results/figures/bars.pdf"):
        assert (bench.folder / name).stat().st_size > 1000
