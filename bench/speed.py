#!/usr/bin/python3
"""Times `pdist fit` on large gzipped files, as a ratio to merely unpacking them.

The inputs are made once and cached. In each round the programs take turns, so that they see the
same machine; the table has each one's fastest round, and the highest peak memory of pdist.
That peak is never below this script's own size, some 35 MB, so it needs millions of rows.
"""
import argparse
import gzip
import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

BUILD = Path(__file__).resolve().parent.parent / "build"
ROWS_PER_CHUNK = 100_000


def exgauss_rows(random: np.random.Generator, count: int) -> list[str]:
    """Milliseconds with six decimals, from a model that fits."""
    times = random.normal(100, 1, count) + random.exponential(10, count)
    return [f"{value:.6f}" for value in times]


def tick_rows(random: np.random.Generator, count: int) -> list[str]:
    """Whole nanoseconds from a coarse timer. These unpack fastest, so the ratio is hardest."""
    ticks = 200 + random.exponential(40, count).astype(int)
    return [str(10 * value) for value in ticks.tolist()]


def full_precision_rows(random: np.random.Generator, count: int) -> list[str]:
    """Seconds with every digit of a double, and a slow mode that no single model fits."""
    times = 0.002 + random.lognormal(-8, 0.5, count) + 0.001 * (random.random(count) < 0.1)
    return [repr(value) for value in times.tolist()]


def named_rows(random: np.random.Generator, count: int) -> list[str]:
    """Eight interleaved series."""
    cases = random.integers(8, size=count)
    times = 50 * (cases + 1) + random.gamma(2, 3, count)
    return [f"case{case},{value:.3f}" for case, value in zip(cases.tolist(), times)]


class Input(NamedTuple):
    header: str
    draw: Callable[[np.random.Generator, int], list[str]]


INPUTS = {
    "exgauss": Input("time_ms", exgauss_rows),
    "ticks": Input("time_ns", tick_rows),
    "full-precision": Input("time_s", full_precision_rows),
    "named": Input("name,time_us", named_rows),
}


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    output: bytes


def write_input(name: str, rows: int, path: Path) -> None:
    random = np.random.default_rng(1)
    partial = path.with_suffix(".partial")
    with gzip.open(partial, "wt", compresslevel=6) as file:
        print(INPUTS[name].header, file=file)
        for done in range(0, rows, ROWS_PER_CHUNK):
            print("\n".join(INPUTS[name].draw(random, min(ROWS_PER_CHUNK, rows - done))), file=file)
    partial.rename(path)


def cached_input(name: str, rows: int, cache: Path) -> Path:
    path = cache / f"{name}-{rows}.csv.gz"
    if not path.exists():
        print(f"writing {path}", file=sys.stderr)
        cache.mkdir(parents=True, exist_ok=True)
        # A child's peak memory starts from its parent's, so this process must stay small.
        with multiprocessing.Pool(1) as pool:
            pool.apply(write_input, (name, rows, path))
    return path


def run(command: list[str]) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start
    if child.returncode != 0:
        sys.exit(f"'{' '.join(command)}' failed with status {child.returncode}")
    return Run(seconds, usage.ru_maxrss * 1024, output)


def measure(pdist: Path, unpackers: list[str], path: Path, rows: int, rounds: int) -> list[str]:
    """The figures of one input, as cells of the table."""
    commands = [[str(pdist), "fit", "--quiet", "--format", "json", str(path)]]
    commands += [[unpacker, "-t", str(path)] for unpacker in unpackers]
    fits, *unpackings = zip(*([run(command) for command in commands] for _ in range(rounds)))

    samples = sum(series["n"] for series in json.loads(fits[0].output)["series"])
    if samples != rows:
        sys.exit(f"{path}: pdist counted {samples} samples of {rows}")
    seconds = min(fit.seconds for fit in fits)
    ratios = [seconds / min(each.seconds for each in runs) for runs in unpackings]
    peak = max(fit.peak_bytes for fit in fits)
    return [f"{seconds:.3f}", *(f"{ratio:.2f}" for ratio in ratios), f"{peak / rows:.1f}"]


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--pdist", type=Path, default=BUILD / "pdist", help="the program to time")
    parser.add_argument("--cache", type=Path, default=BUILD / "inputs", help="folder for inputs")
    parser.add_argument("--rows", type=positive, default=10_000_000, help="rows in each input")
    parser.add_argument("--rounds", type=positive, default=5, help="runs of each program")
    parser.add_argument("--only", choices=list(INPUTS), help="time just this input")
    return parser.parse_args()


def print_row(name: str, cells: list[str]) -> None:
    print(f"{name:<16}" + "".join(f"{cell:>16}" for cell in cells), flush=True)


def main() -> None:
    arguments = parse_arguments()
    pdist = arguments.pdist.resolve()
    if not pdist.is_file():
        sys.exit(f"{pdist} is missing: run scripts/build, or give --pdist")
    unpackers = ["gzip"] + (["igzip"] if shutil.which("igzip") else [])
    names = [arguments.only] if arguments.only else list(INPUTS)
    paths = [cached_input(name, arguments.rows, arguments.cache) for name in names]

    print(f"{arguments.rows:,} rows, {len(os.sched_getaffinity(0))} processors, "
          f"fastest of {arguments.rounds} rounds")
    print_row("input", ["fit, seconds", *(f"/ {name} -t" for name in unpackers), "bytes a sample"])
    for name, path in zip(names, paths):
        print_row(name, measure(pdist, unpackers, path, arguments.rows, arguments.rounds))


if __name__ == "__main__":
    main()
