"""Naming plugins, refusing them, and finding their settings and counters in the results."""

import csv
import shutil
import xml.etree.ElementTree as ElementTree

import pytest

SHOUTS = """#include <stdio.h>
__attribute__((constructor)) static void shout(void) { fputs("LOADED\\n", stderr); }
WARPSCOPE_PLUGIN = { .name = "mine" };"""


@pytest.fixture(scope="module")
def target(rows):
    return rows(1024, 16, 256)


def describe(folder, plugins, name="mine.cfg", base="tiny"):
    (folder / name).write_text(f'format = 1;\nbase = "{base}";\nplugins = {plugins};\n')
    return folder / name


def test_a_description_loads_code_only_if_the_user_allows(batch, build_plugin, target):
    gpu = describe(build_plugin(SHOUTS).parent, '{ mine = { file = "mine.so"; }; }')
    refused, allowed = batch("--gpu", gpu, target), batch("--gpu", gpu, "--allow-plugins", target)

    assert refused.status == 121 and "LOADED" not in refused.stderr
    assert "mine.so as the plugin 'mine'; if you trust it, give --allow-plugins" in refused.stderr
    assert allowed.status == 0 and "LOADED" in allowed.stderr


def test_naming_one_file_allows_no_other(batch, build_plugin, laggard, target):
    other = build_plugin(SHOUTS)

    for name in ("mine", "laggard_first"):
        run = batch("--plugin", laggard, f"--set=plugins.{name}.file={other}", target)
        assert run.status == 121 and "--allow-plugins" in run.stderr and "LOADED" not in run.stderr


def test_settings_come_from_default_base_description_and_command(batch, laggard, target, tmp_path):
    shutil.copy(laggard, tmp_path)
    plain = describe(tmp_path, '{ laggard_first = { file = "mine.so"; }; }', "plain.cfg")
    derived = describe(tmp_path, "{ laggard_first = { quantum = 2; enabled = true; }; }",
                       base="plain.cfg")
    runs = [batch("--allow-plugins", "--gpu", *words, target) for words in (
        [plain], [derived], [derived, "--set", "plugins.laggard_first.quantum=1"])]

    assert [run.stats["gpu"]["plugins.laggard_first.quantum"] for run in runs] == [8, 2, 1]
    assert len({run.total("laggard_first.switches") for run in runs}) == 3
    assert "Plugin laggard_first: quantum = 2\n" in runs[1].stderr
    assert f" {int(runs[1].total('laggard_first.switches')):,} " in runs[1].stderr


def test_another_version_is_refused_by_name(batch, build_plugin, target):
    plugin = build_plugin("""#undef WARPSCOPE_PLUGIN_VERSION
        #define WARPSCOPE_PLUGIN_VERSION 77
        WARPSCOPE_PLUGIN = { .name = "mine" };""")
    run = batch("--plugin", plugin, target)

    assert run.status == 121 and f"{plugin}: the plugin was built for version 77" in run.stderr


@pytest.mark.parametrize("source, cause", [
    ("int other;", "does not define WARPSCOPE_PLUGIN"),
    ("WARPSCOPE_PLUGIN = { 0 };", "gives '' as a name"),
    ('WARPSCOPE_PLUGIN = { "a", .counters = { { "a,b" } } };', "gives 'a,b' as a name"),
    ('WARPSCOPE_PLUGIN = { "a", .counters = { { "b" }, { "b" } } };', "the name 'b' again"),
    ('WARPSCOPE_PLUGIN = { "a", .settings = { { "file" } } };', "the name 'file' again"),
    ('WARPSCOPE_PLUGIN = { "a", .settings = { { "b", 3 } } };', "must be from 0 to 0, not 3"),
    ('WARPSCOPE_PLUGIN = { "a", .sm.state_bytes = -1 };', "more than 64 MiB"),
    ('static void tick(const warpscope_unit *u) {}\nWARPSCOPE_PLUGIN = { "a", .sm.tick = tick };',
     "no tick_cycles"),
    ('void lacking(const warpscope_unit *u);\nWARPSCOPE_PLUGIN = { "a", .sm.stop = lacking };',
     "undefined symbol: lacking"),
])
def test_a_faulty_plugin_is_refused_with_its_cause(batch, build_plugin, target, source, cause):
    run = batch("--plugin", build_plugin(source), target)

    assert run.status == 121 and cause in run.stderr


@pytest.mark.parametrize("plugins, cause", [
    ('"mine.so"', "mine.cfg:3: name a plugin like this"),
    ('{ laggard_first = "mine.so"; }', "mine.cfg:3: name a plugin like this"),
    ("{ laggard_first = { }; }", "file"),
    ("{ laggard_first = { quantum = 1; }; }", "gives a file for a plugin 'laggard_first'"),
    ('{ laggard_first = { file = "gone.so"; }; }', "gone.so: No such file"),
    ('{ other = { file = "mine.so"; }; }', "is the plugin 'laggard_first', but"),
    ('{ laggard_first = { file = "mine.so"; quantom = 1; }; }', "did you mean 'quantum'?"),
    ('{ laggard_first = { file = "mine.so"; quantum = 0; }; }', "must be from 1 to 1000000"),
    ('{ laggard_first = { file = "mine.so"; hash = "12"; }; }', "the plugin has changed"),
])
def test_a_faulty_description_is_refused(batch, laggard, target, tmp_path, plugins, cause):
    shutil.copy(laggard, tmp_path)
    run = batch("--allow-plugins", "--gpu", describe(tmp_path, plugins), target)

    assert run.status == 121 and cause in run.stderr


def test_plugins_combine_unless_both_choose(batch, build_plugin, chooser, laggard, target):
    watcher = build_plugin("tests/plugins/watcher.c")
    together = batch("--gpu=tiny", "--plugin", laggard, "--plugin", watcher, target)
    clash = batch("--plugin", laggard, "--plugin", chooser, target)

    assert together.total("watcher.slots") == together.total("warp_instructions")
    assert together.total("laggard_first.switches") == batch(
        "--gpu=tiny", "--plugin", laggard, target).total("laggard_first.switches")
    assert clash.status == 121 and "both have pick_warp" in clash.stderr


def test_a_sweep_has_the_setting_and_the_counter(batch, laggard, target, tmp_path):
    run = batch("--gpu=tiny", "--plugin", laggard, "--sweep", "plugins.laggard_first.quantum=1,64",
                "--stats", tmp_path / "sweep.csv", target, stats=False)
    first, second = csv.DictReader((tmp_path / "sweep.csv").open())

    assert run.status == 0, run.stderr
    assert [float(row["plugins.laggard_first.quantum"]) for row in (first, second)] == [1, 64]
    assert int(first["laggard_first.switches"]) > int(second["laggard_first.switches"]) > 0


def test_a_recording_keeps_all_and_needs_no_code(batch, chooser, target, tmp_path):
    plugin = shutil.copy(chooser, tmp_path)
    run = batch("--gpu=tiny", "--plugin", plugin, "--record", tmp_path / "run.wsr", target)
    (tmp_path / "mine.so").unlink()
    opened = batch("--figure", f"summary={tmp_path}/summary.svg", tmp_path / "run.wsr")
    capture = batch("--capture", f"1={tmp_path}/one.launch", tmp_path / "run.wsr")

    assert opened.status == 0 and opened.simulated == run.simulated
    assert '<b>Placed</b>, "all" of them' in opened.stderr
    ElementTree.parse(tmp_path / "summary.svg")
    assert capture.status == 121 and "a run with plugins keeps no snapshots" in capture.stderr


def test_a_repeat_asks_before_it_loads_code(batch, build_plugin, laggard, target, tmp_path):
    stored = tmp_path / "run.json"
    batch("--gpu=tiny", "--plugin", laggard, "--set=plugins.laggard_first.quantum=3", "--stats",
          stored, target, stats=False)
    refused, allowed, rebuilt = (
        batch("--repeat", stored, "--trust", *words, stats=False) for words in (
            [], ["--allow-plugins"],
            ["--plugin", build_plugin("data/plugins/laggard_first.c", "-O0")]))

    assert refused.status == 121 and "--allow-plugins" in refused.stderr
    assert allowed.status == 0 and "hash differs" not in allowed.stderr
    assert rebuilt.status == 0 and "plugins.laggard_first.hash differs" in rebuilt.stderr


def test_a_study_compares_with_a_plugin_and_notices_a_new_build(batch, build_plugin, laggard,
                                                                target, tmp_path):
    shutil.copy(laggard, tmp_path)
    describe(tmp_path, '{ laggard_first = { file = "mine.so"; }; }')
    (tmp_path / "my.study").write_text(f"""format = 1; programs = ("{target}");
        designs = ({{ name = "plain"; gpu = "tiny"; }}, {{ name = "mine"; gpu = "mine.cfg"; }});""")
    table, points = tmp_path / "my.results/table.csv", tmp_path / "my.results/points"

    def study(*words):
        return batch(*words, stats=False, cwd=tmp_path)

    assert "--allow-plugins" in study("my.study").stderr and not table.exists()
    assert study("--allow-plugins", "my.study").status == 0
    plain, mine = csv.DictReader(table.open())
    assert plain["laggard_first.switches"] == "" and int(mine["laggard_first.switches"]) > 0
    assert study("--repeat", table, "--trust").status == 121
    assert study("--repeat", table, "--trust", "--allow-plugins").status == 0
    assert study("--repeat", table, "--trust", "--plugin", laggard).status == 0

    shutil.copy(build_plugin("data/plugins/laggard_first.c", "-O0"), tmp_path)
    assert study("--allow-plugins", "my.study").status == 0
    assert len(list(points.iterdir())) == 3
