"""The microbenchmarks on the simulator, against their results on the card."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import error
from bench.simulator import BenchError
from bench.table import Row, format_table
from tests.support.batch import run_batch
from tests.support.nvcc import HOPPER_FLAGS, USUAL_FLAGS, compile_cuda

FOLDER = Path(__file__).parent / "microbench"
# The default iterations of `bandwidth` would take a quarter of an hour. The longest go first.
ARGUMENTS: dict[str, list[str]] = {
    "bandwidth": ["32"], "atomics": [], "latency": [], "arith": [], "onchip": []}
OF_SM_90A = ["warpgroup", "bulk", "cluster"]
CLOSE, FAR = 0.1, 0.25


def compare(printed: str) -> dict[str, tuple[float, float]]:
    """The card's value and ours, for each line that a microbenchmark printed."""
    card = {row["name"]: float(row["value"]) for row in error.card_rows("microbench.tsv")}
    lines = (line.split("\t") for line in printed.splitlines())
    return {name: (card[name], float(value)) for name, value, _ in lines}


def simulate(warpscope: Path, name: str) -> str:
    flags = HOPPER_FLAGS if name in OF_SM_90A else USUAL_FLAGS
    run = run_batch(warpscope, "--threads", 1, compile_cuda(FOLDER / f"{name}.cu", flags),
                    *ARGUMENTS.get(name, []), stats=False, timeout=None)
    if run.status:
        raise BenchError(f"{name} failed with status {run.status}:\n{run.stderr}")
    return run.stdout


def figures_of(printed: str) -> dict[str, str]:
    values = compare(printed)
    errors = {name: ours / card - 1 for name, (card, ours) in sorted(values.items())}
    misses: list[Row] = [(f"`{name}`", [*values[name], miss])
                         for name, miss in errors.items() if abs(miss) > CLOSE]

    def within(limit: float) -> str:
        count = sum(abs(miss) <= limit for miss in errors.values())
        return f"{count} ({count / len(errors):.1%})"

    columns = [("Card", "{:.4g}"), ("Simulated", "{:.4g}"), ("Error", "{:+.0%}")]
    return {"rows": str(len(errors)), "close": within(CLOSE), "near": within(FAR),
            "misses": format_table(columns, misses, [], first_heading="Row")}


def report(pool: ThreadPoolExecutor, warpscope: Path) -> dict[str, str]:
    basic, newer = (
        figures_of("".join(pool.map(lambda name: simulate(warpscope, name), names)))
        for names in [list(ARGUMENTS), OF_SM_90A])
    return basic | {f"sm_90a_{key}": text for key, text in newer.items()}
