#!/usr/bin/python3
"""Measures how often `compare` and the textbook tests cry wolf on unchanged code.

The input has the columns name, run and time. Prints a Markdown table.
"""
import argparse
import csv
import gzip
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from libpdist import Tree, Values, analyse

RUNS = Path(__file__).resolve().parent.parent / "data" / "runs.csv.gz"
Pairs = list[tuple[Values, Values]]


def read_runs(path: Path) -> list[Values]:
    """Each workload's runs, as the rows of an array."""
    found: dict[str, dict[str, list[float]]] = {}
    with gzip.open(path, "rt") as lines:
        for name, run, time in list(csv.reader(lines))[1:]:
            found.setdefault(name, {}).setdefault(run, []).append(float(time))
    return [np.array(list(runs.values())) for runs in found.values()]


def designs(workloads: list[Values]) -> dict[str, Pairs]:
    random = np.random.default_rng(1)
    runs = [run for workload in workloads for run in workload]
    half = len(runs[0]) // 2

    def groups(size: int, alternate: bool) -> Pairs:
        starts = [(w, i) for w in workloads for i in range(len(w) - 2 * size + 1)]
        if alternate:
            return [(w[i:i + 2 * size:2], w[i + 1:i + 2 * size:2]) for w, i in starts]
        return [(w[i:i + size], w[i + size:i + 2 * size]) for w, i in starts]

    def halves(run: Values) -> tuple[Values, Values]:
        return run[:half], run[half:]

    def dealt(run: Values) -> tuple[Values, Values]:
        pairs = random.permuted(run[:2 * half].reshape(half, 2), axis=1)
        return pairs[:, 0], pairs[:, 1]

    return {
        "independent samples (shuffled runs)":
            [halves(random.permuted(run)) for run in 4 * runs],
        "two halves of one run": [halves(run) for run in runs],
        "one run a side": groups(1, False),
        "five runs a side, old ones first": groups(5, False),
        "five runs a side, taking turns": groups(5, True),
        "interleaved samples, `--paired`": [dealt(run) for run in 4 * runs],
    }


def with_history(workloads: list[Values]) -> list[tuple[Tree, Tree]]:
    """Each pair of successive runs after the first 12, unchanged and with one workload slowed."""
    def builds(runs: range, slowed: int = -1) -> str:
        return "run,name,time\n" + "".join(
            f"r{run},s{i},{value * (1.25 if i == slowed else 1)}\n"
            for run in runs for i, workload in enumerate(workloads) for value in workload[run])

    def judge(old: int, slowed: int) -> list[Tree]:
        return list(analyse("pdist_compare_with_history", builds(range(old, old + 1)),
                            builds(range(old + 1, old + 2), slowed), None,
                            builds(range(old - 12, old)), run="run", by="name")["comparisons"])

    return [(same, judge(old, i)[i]) for old in range(12, len(workloads[0]) - 1)
            for i, same in enumerate(judge(old, -1))]


def print_row(name: str, same: Sequence[Tree], slowed: Sequence[Tree]) -> None:
    shares = [np.mean([(c["tests"][test]["p"] or 0) < 0.05 for c in same])
              for test in ("welch", "mann_whitney", "ks")]
    shares += [np.mean([c["verdict"] in ("worse", "better") for c in same]),
               np.mean([c["p"] < 0.05 for c in same]),
               np.mean([c["verdict"] == "worse" for c in slowed])]
    print(f"| {name} | {len(same)} | " + " | ".join(f"{s:.0%}" for s in shares) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=RUNS)
    print("| design | pairs | Welch | Mann-Whitney | KS | pdist | pdist, no threshold "
          "| pdist finds 25% slower |\n|---" + "|---:" * 7 + "|")
    workloads = read_runs(parser.parse_args().file)
    for name, pairs in designs(workloads).items():
        old, new = zip(*pairs)
        paired = str("paired" in name).lower()
        same, slowed = (analyse("pdist_compare", old, side, None, paired=paired)["comparisons"]
                        for side in (new, [1.25 * x for x in new]))
        print_row(name, same, slowed)
    print_row("one run a side, `--history` of 12 builds", *zip(*with_history(workloads)))


if __name__ == "__main__":
    main()
