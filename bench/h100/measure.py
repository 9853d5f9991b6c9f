#!/usr/bin/env python3
"""Measure every kernel launch of some CUDA programs with Nsight Compute and write a TSV.

    measure.py -o workloads.tsv bin/vecadd bin/scan ...

Needs ncu on the PATH, an otherwise idle GPU and permission to read its counters. The GPU's
clocks are left alone. README.md explains the columns.
"""

import argparse
import csv
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

Launch = dict[str, str]

CYCLES = "gpc__cycles_elapsed.max"

# Few enough to be read in one pass, so that the kernel runs once and is not replayed.
TIMING = {
    "cycles": CYCLES,
    "sm_active": "sm__cycles_active.avg",
    "duration_ns": "gpu__time_duration.sum",
}

COUNTERS = {
    "regs": "launch__registers_per_thread",
    "smem_static": "launch__shared_mem_per_block_static",
    "smem_dynamic": "launch__shared_mem_per_block_dynamic",
    "smem_carveout": "launch__shared_mem_config_size",
    "warp_insts": "smsp__inst_executed.sum",
    "thread_insts": "smsp__thread_inst_executed.sum",
    "occupancy_pct": "sm__warps_active.avg.pct_of_peak_sustained_active",
    "l1_ld_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "l1_ld_hit_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_hit.sum",
    "l1_st_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "l1_hit_pct": "l1tex__t_sector_hit_rate.pct",
    "l2_rd_sectors": "lts__t_sectors_op_read.sum",
    "l2_wr_sectors": "lts__t_sectors_op_write.sum",
    "l2_hit_pct": "lts__t_sector_hit_rate.pct",
    "l2_sm_rd_sectors": "lts__t_sectors_srcunit_tex_op_read.sum",
    "l2_sm_rd_hit_sectors": "lts__t_sectors_srcunit_tex_op_read_lookup_hit.sum",
    "l2_sm_wr_sectors": "lts__t_sectors_srcunit_tex_op_write.sum",
    "dram_rd_bytes": "dram__bytes_read.sum",
    "dram_wr_bytes": "dram__bytes_write.sum",
    "smem_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum",
    "smem_conflicts": "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum",
}


def profile(command: list[str], metrics: dict[str, str], cache_control: str) -> list[Launch]:
    """Run the command under ncu; return a dict per launch, keyed by metric name."""
    with tempfile.NamedTemporaryFile("r") as log:
        done = subprocess.run(
            ["ncu", "--clock-control", "none", "--cache-control", cache_control,
             "--metrics", ",".join(metrics.values()), "--csv", "--page", "raw",
             "--print-units", "base", "--print-kernel-base", "mangled",
             "--log-file", log.name, *command],
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        report = log.read()
    if done.returncode != 0:
        raise RuntimeError(done.stdout + report)
    rows = list(csv.DictReader(line for line in report.splitlines() if line.startswith('"')))
    return rows[1:]  # the first row holds the units


def number(launch: Launch, metric: str) -> float:
    value = float(launch[metric].replace(",", ""))
    return int(value) if value.is_integer() else round(value, 2)


def shape(text: str) -> str:
    """Turn ncu's '(4, 2, 1)' into '4x2x1'."""
    return text.strip("()").replace(", ", "x")


def summarise(runs: list[Launch], state: str) -> dict[str, float]:
    """The timing columns of one launch, from its repeated runs."""
    row = {f"{name}_{state}": statistics.median_low(number(run, metric) for run in runs)
           for name, metric in TIMING.items()}
    cycles = [number(run, CYCLES) for run in runs]
    if len(runs) > 1:
        spread = (max(cycles) - min(cycles)) / row[f"cycles_{state}"]
        row[f"spread_{state}_pct"] = round(100 * spread, 2)
    return row


def measure(command: list[str], cold_runs: int, warm_runs: int) -> list[dict[str, object]]:
    """A row for each launch of the command."""
    counted = profile(command, COUNTERS, "all")
    cold = [profile(command, TIMING, "all") for _ in range(cold_runs)]
    warm = [profile(command, TIMING, "none") for _ in range(warm_runs)]
    if any(len(run) != len(counted) for run in cold + warm):
        raise RuntimeError("the number of launches changes from run to run")
    return [{
        "kernel": launch["Kernel Name"],
        "grid": shape(launch["Grid Size"]),
        "block": shape(launch["Block Size"]),
        **summarise([run[index] for run in cold], "cold"),
        **summarise([run[index] for run in warm], "warm"),
        **{name: number(launch, metric) for name, metric in COUNTERS.items()},
    } for index, launch in enumerate(counted)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("binaries", nargs="+", type=Path)
    parser.add_argument("-o", "--output", required=True, type=Path)
    parser.add_argument("--sizes", default="small,large", help="each program's argument, in turn")
    parser.add_argument("--cold-runs", type=int, default=3)
    parser.add_argument("--warm-runs", type=int, default=3)
    args = parser.parse_args()

    failed = False
    with args.output.open("w", newline="", buffering=1) as out:
        writer: csv.DictWriter[str] | None = None
        for binary in args.binaries:
            for size in args.sizes.split(","):
                try:
                    rows = measure([str(binary.resolve()), size], args.cold_runs, args.warm_runs)
                except RuntimeError as error:
                    print(f"{binary.name} {size}: {error}", file=sys.stderr)
                    failed = True
                    continue
                for index, launch in enumerate(rows):
                    row = {"workload": binary.name, "size": size, "launch": index, **launch}
                    if not writer:
                        writer = csv.DictWriter(out, row, delimiter="\t", lineterminator="\n")
                        writer.writeheader()
                    writer.writerow(row)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
