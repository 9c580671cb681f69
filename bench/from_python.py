#!/usr/bin/env python3
"""Times the installed Python package beside the command and SciPy, and prints a Markdown table.

Each time is the fastest of a few runs back to back. SciPy fits the same families once each, by
maximum likelihood, and tests none; pdist's time includes its tests and the rest of its report.
"""
import argparse
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import stats

import pdist

TOP = Path(__file__).resolve().parent.parent
FAMILIES = {"exponential": stats.expon, "exgauss": stats.exponnorm, "beta": stats.beta,
            "maxwell": stats.maxwell}


def seconds(work: Callable[[], object], rounds: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start
    return min(once() for _ in range(rounds))


def row(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {work} | {ours:.2f} s | {peer} | {theirs:.2f} s | {ours / theirs:.2g} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdist", type=Path, default=TOP / "build/pdist")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--scipy-rows", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    random = np.random.default_rng(1)
    values = random.normal(100, 3, arguments.rows) + random.exponential(9, arguments.rows)
    values = values.round(4)

    print("| work | from Python | peer | its time | ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "samples.txt")
        values.tofile(path, "\n", "%.4f")
        for name in "summary", "fit":
            command = [arguments.pdist, name, "--quiet", path]
            row(f"`{name}`, {len(values):,} values",
                seconds(lambda: str(getattr(pdist, name)(values)), arguments.rounds),
                "the command, on a plain file",
                seconds(lambda: subprocess.run(command, check=True, capture_output=True),
                        arguments.rounds))

    few = values[:arguments.scipy_rows]
    warnings.simplefilter("ignore", RuntimeWarning)
    row(f"`fit` of {len(FAMILIES)} models, {len(few):,} values",
        seconds(lambda: pdist.fit(few, models=list(FAMILIES)), arguments.rounds), "SciPy's `fit`",
        seconds(lambda: [family.fit(few) for family in FAMILIES.values()], 2))


if __name__ == "__main__":
    main()
