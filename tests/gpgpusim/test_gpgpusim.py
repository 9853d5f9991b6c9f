"""GPGPU-Sim's configurations, its variable and its report. The configurations are our own."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

CONFIG = Path(__file__).with_name("gpgpusim.config")
FINISHED = "\nGPGPU-Sim: *** exit detected ***\n"


@pytest.fixture(scope="module")
def two(source_dir):
    return source_dir / "tests/run/two.launch"


@pytest.fixture
def config(tmp_path):
    """config(more) gives the sample with further lines."""

    def write(more=""):
        (tmp_path / "gpgpusim.config").write_text(CONFIG.read_text() + more)
        return tmp_path / "gpgpusim.config"

    return write


@pytest.fixture(scope="module")
def plain(batch, two):
    run = batch("--gpu", CONFIG, "--gpgpusim-report", two)
    assert run.status == 0, run.stderr
    return run


def test_options_become_keys(plain):
    expected = {
        "validated": "no", "compute_capability": 86, "clock_mhz": 1000, "gpc.count": 3,
        "sm.count": 6, "sm.max_warps": 48, "sm.max_ctas": 12, "sm.registers": 49152,
        "sm.subcores": 2, "sm.scheduler": "two_level", "sm.active_warps": 7,
        "launch.cycles": 700, "launch.concurrent": 5,
        "shared.max_kib": 40, "shared.step_kib": 4, "shared.latency": 19,
        "l1.size_kib": 40 + 24, "l1.ways": 16, "l1.mshrs": 96, "l1.latency": 27,
        "l1.tags_per_cycle": 2, "l1.stores": "allocate",
        "crossbar.reply_bytes": 32 * 1.5, "l2.size_kib": 4 * 2 * 16, "l2.ways": 8,
        "l2.read_bytes": 2 * 16 * 2, "l2.interleave_bytes": 512,
        "dram.channels": 4, "dram.bus_bits": 4 * 2 * 32, "dram.clock_mhz": 1000,
        "dram.burst_bytes": 64, "dram.queue": 48, "dram.banks": 8, "dram.row_bytes": 1024,
        "dram.latency_ns": 70 + 15 * 2, "dram.activate_ns": (13 + 11) * 2,
        "dram.row_interval_ns": 5 * 2, "cost.shuffle.latency": 17,
    }
    gpu = plain.stats["gpu"]
    costs = {"int_add": (3, 1), "int_mul": (6, 3), "int_div": (90, 10), "f32": (8, 2),
             "f32_div": (44, 12), "f64": (13, 10), "approx": (33, 8), "tensor": (40, 10)}
    assert {key: gpu[key] for key in expected} == expected
    assert {name: (gpu[f"cost.{name}.latency"], gpu[f"cost.{name}.interval"])
            for name in costs} == costs
    assert 2 * gpu["crossbar.latency"] + gpu["l2.latency"] == 120


def test_what_is_not_met_is_listed(plain, batch, config, two):
    assert "  l1.ways is 16, since it cannot be 24\n" in plain.stderr
    assert "no counterpart, and no effect:\n  -gpgpu_num_reg_banks -network_mode\n" in plain.stderr
    assert "power" not in plain.stderr
    run = batch("--gpu", config("-power_simulation_enabled\n-gpgpu_ptx_convert_to_ptxplus 1\n"
                                "-gpgpu_scheduler old\n-gpgpu_n_clustrs 9\n"), two)
    for told in ("-power_simulation_enabled 1 is not modelled", "ptxplus 1 is not modelled",
                 "old is not modelled: sm.scheduler is gto", "-gpgpu_n_clustrs"):
        assert told in run.stderr


def test_later_and_older_spellings_count(batch, config, two):
    gpu = batch("--gpu", config(
        "-gpgpu_n_clusters 1 -l1_latency 31 -rop_latency 80\n"
        "-gpgpu_compute_capability_major 0 -gpgpu_ptx_force_max_capability 20\n"
        "-gpgpu_cache:dl1 none -gpgpu_cache:dl2 32:256:4,L:B:m:W,A:16:4,4\n"
        "-gpgpu_dram_timing_opt 4:2:8:12:21:13:34:9:4:5\n"
        "-gpgpu_dram_scheduler 0\n"), two).stats["gpu"]
    expected = {"sm.count": 2, "l1.latency": 31, "crossbar.latency": 30, "compute_capability": 50,
                "l1.size_kib": 41, "l2.size_kib": 256, "dram.banks": 4, "dram.activate_ns": 50,
                "dram.queue": 1}
    assert {key: gpu[key] for key in expected} == expected


@pytest.mark.parametrize("line, cause", [
    ("-gpgpu_n_clusters many", "-gpgpu_n_clusters needs a number of at least 1 in place of 'many'"),
    ("-gpgpu_n_clusters 0", "at least 1"),
    ("-gpgpu_n_clusters 4294967298", "'sm.count' must be from 1 to 4096"),
    ("-gpgpu_n_mem 2.5", "'dram.channels' must be a whole number"),
    ("-gpgpu_n_mem 4 4", "an option such as -gpgpu_n_clusters is expected, not '4'"),
    ("-gpgpu_clock_domains 700:700", "-gpgpu_clock_domains lacks a number"),
    ("-gpgpu_clock_domains 700,5:700:700:900", "-gpgpu_clock_domains lacks a number"),
    ("-gpgpu_shader_core_pipeline 2048:64", "only warps of 32 threads"),
    ("-gpgpu_cache:dl2 S:16:128", "-gpgpu_cache:dl2 lacks a number"),
    ("-gpgpu_dram_timing_opt nbk=8:CL=3", "-gpgpu_dram_timing_opt lacks RP"),
    ('-gpgpu_dram_timing_opt "nbk=8', "is not closed"),
    ("-config other.config", "-config is not supported"),
])
def test_a_bad_option_gets_its_line_and_cause(batch, config, two, line, cause):
    run = batch("--gpu", config(line), two)
    number = len(CONFIG.read_text().splitlines()) + 1
    assert run.status == 121 and f"gpgpusim.config:{number}: " in run.stderr
    assert cause in run.stderr


def test_the_file_may_be_saved_on_windows(plain, batch, two, tmp_path):
    path = tmp_path / "a folder" / CONFIG.name
    path.parent.mkdir()
    path.write_text(CONFIG.read_text().rstrip(), encoding="utf-8-sig", newline="\r\n")
    assert batch("--gpu", path, two).simulated == plain.simulated


def test_a_description_of_our_own_may_end_in_config(batch, two, tmp_path):
    (tmp_path / "my.config").write_text('# - not theirs\nformat = 1; base = "tiny";\n')
    assert batch("--gpu", tmp_path / "my.config", two).status == 0


def test_written_out_or_as_a_base_it_is_the_same_gpu(plain, batch, two, tmp_path):
    saved = batch("--gpu", CONFIG, "--save-gpu", tmp_path / "mine.cfg", stats=False)
    (tmp_path / "on top.cfg").write_text(f'format = 1; base = "{CONFIG}";')
    assert saved.status == 0
    for name in ("mine", "on top"):
        run = batch("--gpu", tmp_path / f"{name}.cfg", two)
        assert run.stats["gpu"] == {**plain.stats["gpu"], "name": name}
        assert run.kernels == plain.kernels


def test_a_script_may_leave_the_folder_of_the_file(plain, batch, build_dir, two):
    helper = shlex.join([str(build_dir / "warpscope-launch"), str(two)])
    run = batch("--gpu", CONFIG.name, "sh", "-c", f"cd / && {helper}", cwd=CONFIG.parent)
    assert run.simulated == plain.simulated


@pytest.mark.parametrize("in_file, variable, option, mode", [
    (0, "1", [], "functional"), (1, "", [], "functional"), (1, "0", [], "timing"),
    (1, "1", ["--mode", "timing"], "timing"),
])
def test_the_mode_comes_from_option_variable_or_file(batch, config, two, in_file, variable, option,
                                                     mode):
    run = batch("--gpu", config(f"-gpgpu_ptx_sim_mode {in_file}"), *option, two,
                env={"PTX_SIM_MODE_FUNC": variable})
    assert (run.status, run.stats["mode"]) == (0, mode)


def test_the_variable_reaches_the_libraries_without_a_launcher(build_dir, two):
    def run(value):
        return subprocess.run([build_dir / "warpscope-launch", two], text=True, capture_output=True,
                              env={**os.environ, "LC_ALL": "C", "PTX_SIM_MODE_FUNC": value,
                                   "WARPSCOPE_OPTIONS": "--gpu tiny --max-cycles 10"})

    assert run("0").returncode == 124
    assert "--max-cycles needs timing mode" in run("1").stderr
    assert "PTX_SIM_MODE_FUNC cannot be 'yes'" in run("yes").stderr


def test_the_variable_leaves_stored_runs_alone(batch, two, tmp_path):
    batch("--gpu", "tiny", "--record", tmp_path / "r.wsr", two)
    for words in ([tmp_path / "r.wsr"], ["--repeat", tmp_path / "r.wsr", two]):
        run = batch(*words, env={"PTX_SIM_MODE_FUNC": "1"})
        assert (run.status, run.stats["mode"]) == (0, "timing")


def test_the_file_can_limit_the_run(batch, config, two):
    run = batch("--gpu", config("-gpgpu_max_cycle 900 -gpgpu_flush_l2_cache 1\n"
                                "-gpgpu_ptx_force_max_capability 70"), "--gpgpusim-report", two)
    assert (run.status, run.stats["cold"], run.stats["max_arch"]) == (124, True, 70)
    assert run.stdout.endswith("maximum cycles (or instructions) **" + FINISHED)


def blocks(report):
    return [dict(re.findall(r"^\t?(\S.*?) = (.*)$", f"kernel_name{block}", re.M))
            for block in report.split("\nkernel_name")[1:]]


def test_the_report_gives_the_statistics(plain):
    assert plain.stdout.endswith(FINISHED) and len(blocks(plain.stdout)) == 2
    for count, (block, kernel) in enumerate(zip(blocks(plain.stdout), plain.kernels), 1):
        total = {key: sum(each[key] for each in plain.kernels[:count])
                 for key, value in kernel.items() if isinstance(value, int)}
        l1, l2 = (f"{name}_cache_stats_breakdown[GLOBAL_ACC_" for name in ("Total_core", "L2"))
        moved = 32 * sum(kernel[f"l2_{kind}_sectors"] for kind in ("read", "write", "atomic"))
        expected = {
            "kernel_name": kernel["name"], "kernel_launch_uid": count,
            "gpu_sim_cycle": kernel["cycles"], "gpu_tot_sim_cycle": total["cycles"],
            "gpu_sim_insn": kernel["thread_instructions"],
            "gpu_tot_sim_insn": total["thread_instructions"],
            "gpu_ipc": f"{kernel['thread_instructions'] / kernel['cycles']:.4f}",
            "gpu_tot_ipc": f"{total['thread_instructions'] / total['cycles']:.4f}",
            "gpu_occupancy": f"{100 * kernel['achieved_occupancy']:.4f}%",
            "L2_BW": f"{moved / kernel['time_us'] / 1000:.4f} GB/Sec",
            "gpgpu_n_tot_w_icount": total["warp_instructions"],
            "gpgpu_n_shmem_bkconflict": total["shared_bank_conflicts"],
            "total dram reads": total["dram_read_bytes"] // 64,
            "total dram writes": total["dram_write_bytes"] // 64,
            f"{l1}R][HIT]": total["l1_load_hit_sectors"] - total["l1_merged_sectors"],
            f"{l1}R][TOTAL_ACCESS]": total["l1_load_sectors"],
            f"{l1}W][HIT]": total["l1_store_hit_sectors"],
            f"{l1}W][TOTAL_ACCESS]": total["l1_store_sectors"],
            f"{l2}R][HIT]": total["l2_read_hit_sectors"],
            f"{l2}R][TOTAL_ACCESS]": total["l2_read_sectors"],
            f"{l2}W][HIT]": total["l2_write_hit_sectors"],
            f"{l2}W][TOTAL_ACCESS]": total["l2_write_sectors"],
        }
        assert {key: block[key] for key in expected} == {
            key: str(value) for key, value in expected.items()}
    assert re.search(r"^gpgpu_simulation_time = 0 days, .* \(\d+ sec\)\n"
                     r"gpgpu_simulation_rate = \d+ \(inst/sec\)\n"
                     r"gpgpu_simulation_rate = \d+ \(cycle/sec\)$", plain.stdout, re.M)


def test_a_run_that_faults_is_not_reported_as_finished(batch, launch_file):
    run = batch("--gpu", "tiny", "--gpgpusim-report", launch_file(
        'format = 1; ptx = "kernel.ptx"; launches = ({ kernel = "k"; grid = 1; block = 1; });',
        ".version 8.0\n.target sm_70\n.address_size 64\n.entry k() { trap; }\n"))
    assert run.status == 122 and "kernel_name = k\n" in run.stdout and "exit" not in run.stdout


def test_the_pages_commands_work(source_dir, build_dir, config, two, tmp_path):
    page = (source_dir / "docs/gpgpu-sim.md").read_text(encoding="utf-8")
    commands = re.findall(r"^    (\S.*)", page, re.M)
    config()
    (tmp_path / "app").write_text(
        f"#!/bin/sh\nexec {shlex.join([str(build_dir / 'warpscope-launch'), str(two)])}\n")
    (tmp_path / "app").chmod(0o755)
    done = subprocess.run(["sh", "-ec", "\n".join(commands)], cwd=tmp_path, text=True,
                          capture_output=True, env={**os.environ, "LC_ALL": "C",
                                                    "PATH": f"{build_dir}:{os.environ['PATH']}"})
    assert done.returncode == 0, done.stderr
    assert "functional mode" in done.stderr and done.stdout.count("gpu_tot_ipc = ") == 2
    assert len((tmp_path / "sweep.csv").read_text().splitlines()) == 1 + 2 * 2
