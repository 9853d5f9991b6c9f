"""Simulates Triton's kernels and the warp-specialized product, and compares them with a card."""

import argparse
import csv
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import error
from bench.h100.measure import measure
from bench.main import ROOT, build_warpscope
from bench.simulator import BenchError, Case, check_passed
from bench.table import print_table
from tests.support.batch import Run, run_batch
from tests.support.nvcc import HOPPER_FLAGS, CompileError, compile_cuda

TABLE = "ai_kernels.tsv"
OWN = "specialized_gemm"
# The sizes that the model may be tuned on, and those that are set aside.
SIZES = {
    "vector_add.sm_80": ("", "3000000"),
    "vector_add.sm_90a": ("2097152 6291456", ""),
    "softmax.sm_80": ("1024x2048", ""),
    "softmax.sm_90a": ("3072x2048", "2500x1280"),
    "layer_norm.sm_80": ("", "4096x1024"),
    "layer_norm.sm_90a": ("1024x4096 512x8192", ""),
    "matmul.sm_80": ("1024x1024x1024 2048x2048x512", "1536x1280x768"),
    "matmul.sm_90a": ("1024x1024x1024 2048x2048x512", "768x1536x2048"),
    "matmul_described.sm_90a": ("1024x1024x2048 2048x2048x1024", "3072x2048x512"),
    "matmul_persistent.sm_80": ("1024x2048x512", ""),
    "matmul_persistent.sm_90a": ("", "2048x2048x512 1024x1536x1536"),
    "attention.sm_80": ("8x1024", "32x512"),
    "attention.sm_90a": ("8x1024 48x512", "4x2048"),
    "attention_described.sm_90a": ("8x1024 32x512", "20x768"),
    OWN: ("1024x1024x2048 2048x2048x1024 2048x2048x1024-paired",
          "1536x2560x768 1024x3072x1536-paired"),
}
TUNED, SET_ASIDE = ([Case(name, size) for name, sizes in SIZES.items()
                     for size in sizes[side].split()] for side in (0, 1))


def command_for(cases: list[Case]) -> list[str]:
    """It makes one launch for each case. They are all Triton's, or all our own."""
    if cases[0].name == OWN:
        program = compile_cuda(ROOT / f"tests/ai/{OWN}.cu", HOPPER_FLAGS)
        return [str(program), *(case.size for case in cases)]
    return [sys.executable, "-B", "-m", "tests.ai.through_driver", "--bounded", "--rows", "16",
            *(f"{case.name}:{case.size}" for case in cases)]


def simulate(warpscope: Path, case: Case, *options: str) -> Run:
    run = run_batch(warpscope, "--threads", 1, *options, *command_for([case]), cwd=ROOT,
                    timeout=None)
    check_passed(case, "timing", run)
    return run


def measure_card(output: Path) -> None:
    rows = []
    for is_own in (False, True):
        cases = [case for case in TUNED + SET_ASIDE if (case.name == OWN) == is_own]
        launches = measure(command_for(cases), cold_runs=3, warm_runs=1)
        rows += [{"workload": case.name, "size": case.size, "launch": 0, **launch}
                 for case, launch in zip(cases, launches, strict=True)]
    unfinished = output.with_name(f"{output.name}.new")
    with unfinished.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    unfinished.replace(output)


def print_tables(runs: dict[Case, Run]) -> None:
    keys = {"Cycles": "cycles", "SM active": "sm_active_cycles",
            "Instructions": "warp_instructions", "Registers": "registers"}
    print_table("Simulated with --cold",
                [*((heading, "{:,.0f}") for heading in keys), ("Seconds", "{:.1f}")],
                [(str(case), [*map(run.total, keys.values()),
                              run.stats["host"]["simulation_seconds"]])
                 for case, run in runs.items()], [])
    if not (error.CARD / TABLE).exists():
        print(f"There are no measurements to compare with: bench/h100/{TABLE} is missing.")
        return
    print_table("Error against an H100", error.COLUMNS,
                [error.compare(str(case), run.kernels,
                               error.card_launches(case, run.kernels, TABLE))
                 for case, run in runs.items()], ["mean absolute", "largest"], summarised_from=1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/ai-kernels", description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD",
                        help="only the points whose kernel and size hold one of these")
    parser.add_argument("--set-aside", action="store_true",
                        help="the points that the model is not tuned on, in place of the others")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE",
                        help="as for warpscope")
    parser.add_argument("--warpscope", type=Path, metavar="FILE",
                        help="default: build it with scripts/build")
    parser.add_argument("--measure", type=Path, metavar="FILE",
                        help="simulate nothing; measure all points on this machine's card")
    arguments = parser.parse_args()
    if arguments.measure:
        measure_card(arguments.measure)
        return
    cases = [case for case in (SET_ASIDE if arguments.set_aside else TUNED)
             if any(word in str(case) for word in arguments.words or [""])]
    if not cases:
        parser.error("no point has such a name")
    warpscope = (arguments.warpscope or build_warpscope()).resolve()
    options = ["--cold", *(f"--set={setting}" for setting in arguments.set)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        print_tables(dict(zip(cases, pool.map(lambda case: simulate(warpscope, case, *options),
                                              cases))))


if __name__ == "__main__":
    try:
        main()
    except (BenchError, CompileError, OSError, RuntimeError,
            subprocess.CalledProcessError) as problem:
        sys.exit(f"bench/ai-kernels: {problem}")
