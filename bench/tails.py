#!/usr/bin/python3
"""Measures how often the intervals of `tail` hold, and how often `check --slo` errs either way.

Prints Markdown tables. A file of real timings, with the columns name and time, adds how often a
short stretch promises too low a percentile, and how `compare` does on far percentiles.
"""
import argparse
import csv
import gzip
import itertools
from pathlib import Path
from typing import Any

import numpy as np
from scipy import signal, stats

from libpdist import Tree, Values, analyse

SAMPLES, STRETCH, HORIZON = 10_000, 5_000, 1_000_000
FLOOR = 100
TAILS = {
    "Weibull, shape 1.5": stats.weibull_min(1.5, FLOOR, 10),
    "exponential": stats.expon(FLOOR, 10),
    "lognormal, shape 0.8": stats.lognorm(0.8, FLOOR, 10),
    "Pareto, shape 0.3": stats.genpareto(0.3, FLOOR, 10),
}
random = np.random.default_rng(1)


def draw(truth: Any, rho: float) -> Values:
    scores = signal.lfilter([np.sqrt(1 - rho ** 2)], [1, -rho], random.standard_normal(2 * SAMPLES))
    return np.asarray(truth.isf(stats.norm.sf(scores[SAMPLES:])))


def rungs(series: list[Tree], percentile: float) -> list[Tree]:
    return [next(r for r in s["ladder"] if r["percentile"] == percentile) for s in series]


def ends(node: Tree) -> tuple[float, float]:
    low, high = node["interval"]
    return -np.inf if low is None else low, np.inf if high is None else high


def covered(nodes: list[Tree], truths: Any) -> str:
    """Of those that were not declined."""
    pairs = zip(nodes, np.broadcast_to(truths, len(nodes)))
    held = [ends(node)[0] <= truth <= ends(node)[1] for node, truth in pairs if node["value"]]
    return f"{np.mean(held):.0%}" if held else "-"


def known_tails(trials: int) -> None:
    print("| tail | order | p99 | p99.9 | p99.999 | its upper end | declined | worst of a million |"
          "\n|---|---" + "|---:" * 6 + "|")
    for name, truth in TAILS.items():
        for order, rho in (("independent", 0.0), ("AR(0.8)", 0.8)):
            series = analyse("pdist_tail", [draw(truth, rho) for _ in range(trials)],
                             horizon=HORIZON)["series"]
            cells = [covered(rungs(series, p), truth.ppf(p / 100)) for p in (99, 99.9, 99.999)]
            far = rungs(series, 99.999)
            upper = np.median([ends(r)[1] for r in far]) - FLOOR
            cells += [f"{upper / (truth.ppf(0.99999) - FLOOR):.1f} times",
                      f"{np.mean([r['basis'] == 'declined' for r in far]):.0%}"]
            worst = truth.isf(random.exponential(1, trials) / HORIZON)
            cells.append("-" if rho else covered([s["worst"] for s in series], worst))
            print(f"| {name} | {order} | " + " | ".join(cells) + " |")


def objectives(trials: int) -> None:
    print("\n| truly slow | burst | met | missed | not yet shown |\n" + "|---:" * 5 + "|")
    for share in (0.005, 0.008, 0.012, 0.02):
        for burst in (1, 30):
            logs = [10 + random.exponential(1, SAMPLES) for _ in range(trials)]
            for log in logs:
                for at in random.integers(0, SAMPLES, random.poisson(share * SAMPLES / burst)):
                    log[at:at + burst] += 200
            found = [c["status"] for c in analyse("pdist_check", logs, slo="99%<100")["checks"]]
            shares = (f"{found.count(word) / trials:.0%}" for word in ("pass", "miss", "invalid"))
            print(f"| {share:.1%} | {burst} | " + " | ".join(shares) + " |")


def read_timings(path: Path) -> dict[str, list[float]]:
    timings: dict[str, list[float]] = {}
    with gzip.open(path, "rt") as lines:
        for name, time in list(csv.reader(lines))[1:]:
            timings.setdefault(name, []).append(float(time))
    return timings


def stretches_of(values: list[float], size: int) -> list[Values]:
    return list(np.array(values[:len(values) // size * size]).reshape(-1, size))


def real_stretches(timings: dict[str, list[float]]) -> None:
    print("\n| series | stretches | p99.99 declined | upper end too low |\n|---|---:|---:|---:|")
    for name, values in timings.items():
        found = rungs(analyse("pdist_tail", stretches_of(values, STRETCH))["series"], 99.99)
        truth = np.quantile(values, 0.9999)
        print(f"| {name} | {len(found)} | {sum(r['basis'] == 'declined' for r in found)} "
              f"| {sum(ends(r)[1] < truth for r in found)} |")


def real_comparisons(timings: dict[str, list[float]]) -> None:
    """Each stretch against the next, of unchanged code; and against the next at twice the time."""
    print("\n| samples a side | pairs | statistic | false alarms | twice as slow is found |\n"
          "|---:|---:|---|---:|---:|")
    for size in (1000, STRETCH, 20_000):
        old, new = zip(*(pair for values in timings.values()
                         for pair in itertools.pairwise(stretches_of(values, size))))
        for stat in ("p99", "p99.9"):
            same, slowed = ([c["verdict"] for c in
                             analyse("pdist_compare", old, side, None, stat=stat)["comparisons"]]
                            for side in (new, [2 * x for x in new]))
            false = (same.count("worse") + same.count("better")) / len(old)
            print(f"| {size:,} | {len(old)} | {stat} | {false:.0%} "
                  f"| {slowed.count('worse') / len(old):.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("timings", nargs="?", type=Path)
    parser.add_argument("--trials", type=int, default=200)
    options = parser.parse_args()
    known_tails(options.trials)
    objectives(options.trials)
    if options.timings:
        timings = read_timings(options.timings)
        real_stretches(timings)
        real_comparisons(timings)


if __name__ == "__main__":
    main()
