"""Runs everything that was measured on a card, and writes docs/accuracy.md and its plot."""

import argparse
import os
import statistics
import string
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import ai_kernels, error, microbenchmarks
from bench.main import ROOT, build_warpscope
from bench.plot import plot_against_card
from bench.simulator import BenchError, Case, check_passed
from bench.table import Row, format_table, summarise
from tests.support.batch import run_batch
from tests.support.nvcc import CompileError, compile_cuda

# Nothing in the model was fitted or added for these.
SET_ASIDE = {"backprojection", "bloom_filter", "bond_yields", "box_sweep", "collatz",
             "colour_grade", "decision_forest", "feistel", "group_by", "jump_flood", "kalman",
             "merkle_tree", "motion_search", "move_to_front", "polygon", "quadrature",
             "run_lengths"}
FOLDERS = {"workloads.tsv": "tests/workloads", "h200.tsv": "tests/workloads",
           "programs.tsv": "bench/programs"}
COLUMNS = [*error.COLUMNS[:2], ("Warm", "{:+.1%}"), *error.COLUMNS[2:]]
LEAST_GAIN = 1.1


@dataclass
class Result:
    case: Case
    cold: error.Launches
    warm: error.Launches  # empty for the H200
    card: error.Launches

    @property
    def cycles(self) -> tuple[float, float]:
        """Measured and simulated."""
        return error.total(self.card, "cycles_cold"), error.total(self.cold, "cycles")

    @property
    def row(self) -> Row:
        label, (measured, cycles, *others) = error.compare(str(self.case), self.cold, self.card)
        return label, [measured, cycles, error.WARM_CYCLES(self.warm, self.card), *others]


def simulate(warpscope: Path, file: str, case: Case) -> Result:
    program = compile_cuda(ROOT / FOLDERS[file] / f"{case.name}.cu")

    def launches(*options: str) -> error.Launches:
        run = run_batch(warpscope, "--threads", 1, *options, program, case.size, timeout=None)
        check_passed(case, "timing", run)
        return run.kernels

    is_h200 = file == "h200.tsv"
    cold = launches("--cold", "--gpu", "h200" if is_h200 else "h100")
    return Result(case, cold, [] if is_h200 else launches(), error.card_launches(case, cold, file))


def simulate_all(pool: ThreadPoolExecutor, warpscope: Path, file: str) -> list[Result]:
    cases = dict.fromkeys(Case(row["workload"], row["size"]) for row in error.card_rows(file))
    return list(pool.map(lambda case: simulate(warpscope, file, case), cases))


def table_of(results: list[Result]) -> str:
    return format_table(COLUMNS, [result.row for result in results], ["mean absolute", "largest"],
                        summarised_from=1, first_heading="Program")


def summary_of(groups: dict[str, list[Result]]) -> str:
    rows = [(name, [len(results),
                    *summarise("mean absolute", [each.row for each in results], 1)[1][1:]])
            for name, results in groups.items()]
    return format_table([("Runs", "{:.0f}"), *((heading, "{:.1%}") for heading, _ in COLUMNS[1:])],
                        rows, [], first_heading="Mean absolute error")


def prediction(h100: list[Result], h200: list[Result]) -> dict[str, str]:
    before = {result.case: result.cycles for result in h100}
    rows: list[Row] = []
    misses = []
    for result in h200:
        measured, simulated = result.cycles
        real, predicted = before[result.case][0] / measured, before[result.case][1] / simulated
        rows.append((str(result.case), [measured, simulated / measured - 1, real, predicted]))
        if real >= LEAST_GAIN:
            misses.append(abs(predicted - real))
    columns = [*COLUMNS[:2], ("Real speed-up", "{:.2f}"), ("Predicted", "{:.2f}")]
    return {"h200": format_table(columns, rows, ["mean absolute"], 1, first_heading="Program"),
            "gainers": str(len(misses)), "speed_up_miss": f"{statistics.mean(misses):.3f}"}


def simulate_ai_kernel(warpscope: Path, case: Case) -> Result:
    cold = ai_kernels.simulate(warpscope, case, "--cold").kernels
    return Result(case, cold, ai_kernels.simulate(warpscope, case).kernels,
                  error.card_launches(case, cold, ai_kernels.TABLE))


def write_page(warpscope: Path, folder: Path) -> None:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        figures = microbenchmarks.report(pool, warpscope)
        workloads, programs, h200 = (simulate_all(pool, warpscope, file)
                                     for file in ["workloads.tsv", "programs.tsv", "h200.tsv"])
        ai_tuned, ai_aside = (list(pool.map(partial(simulate_ai_kernel, warpscope), cases))
                              for cases in [ai_kernels.TUNED, ai_kernels.SET_ASIDE])
    tuned = [result for result in programs if result.case.name not in SET_ASIDE]
    aside = [result for result in programs if result.case.name in SET_ASIDE]
    groups = {"Workloads, tuned on": workloads, "Other programs, tuned on": tuned,
              "Programs set aside": aside}
    ai_groups = {"AI kernels, tuned on": ai_tuned, "AI kernels set aside": ai_aside}
    page = string.Template((ROOT / "bench/accuracy.md.in").read_text(encoding="utf-8")).substitute(
        summary=summary_of(groups | ai_groups), workloads=table_of(workloads),
        tuned=table_of(tuned), aside=table_of(aside), ai_tuned=table_of(ai_tuned),
        ai_aside=table_of(ai_aside), **prediction(workloads, h200), **figures)
    plot = plot_against_card({name: [result.cycles for result in results]
                              for name, results in {**groups, "H200, not tuned on": h200}.items()})
    for name, text in {"accuracy.md": page, "accuracy.svg": plot}.items():
        unfinished = folder / f"{name}.new"
        unfinished.write_text(text, encoding="utf-8")
        unfinished.replace(folder / name)
    print(summary_of(groups | ai_groups))


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/accuracy", description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "docs", metavar="FOLDER",
                        help="default: docs")
    parser.add_argument("--warpscope", type=Path, metavar="FILE",
                        help="default: build it with scripts/build")
    arguments = parser.parse_args()
    if not arguments.output.is_dir():
        parser.error(f"{arguments.output} is not a folder")
    write_page((arguments.warpscope or build_warpscope()).resolve(), arguments.output)


if __name__ == "__main__":
    try:
        main()
    except (BenchError, CompileError, OSError, subprocess.CalledProcessError) as problem:
        sys.exit(f"bench/accuracy: {problem}")
