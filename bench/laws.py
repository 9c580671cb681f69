#!/usr/bin/python3
"""Measures the error rates of `scale`, `capacity` and `trend` on made-up data of known truth.

Prints a Markdown table. PDIST names the command, and LIBPDIST the library.
"""
import argparse
import json
import os
import subprocess
from pathlib import Path
from typing import Iterable, Iterator

import numpy as np
from scipy import signal, stats

from libpdist import Tree, Values, analyse

PDIST = os.environ.get("PDIST", str(Path(__file__).resolve().parent.parent / "build" / "pdist"))
Rates = Iterator[tuple[str, Iterable[bool]]]
NOISES = "steady", "spiky", "AR(0.5)"
random = np.random.default_rng(1)


def curves(command: str, xs: Values, rows: Values, *options: str) -> list[Tree]:
    """Runs the command with a curve for each row."""
    text = "name,n,value\n" + "".join(
        f"c{i},{x},{y}\n" for i, row in enumerate(rows) for x, y in zip(xs, row))
    output = subprocess.check_output(
        [PDIST, command, "--param", "n", "--by", "name", "--column", "value", "--format", "json",
         *options], input=text.encode())
    return list(json.loads(output)["series"])


def noisy(truth: Values, share: float, count: int) -> Values:
    return truth * random.lognormal(0, share, (count, len(truth)))


def covers(interval: list[float] | None, value: float) -> bool:
    return interval is not None and interval[0] <= value <= interval[1]


def scale(count: int) -> Rates:
    sizes = 2.0 ** np.arange(3, 13)
    for at in 700, 40000:
        rows = noisy(np.array([*sizes, at], float) + 500.0, 0.05, count)
        found = curves("scale", sizes, rows, "--predict", str(at))
        yield f"prediction at {at:,} covers a new point", (
            covers(s["predictions"][0]["interval"], row[-1]) for s, row in zip(found, rows))
    sizes = np.arange(1.0, 25) * 100
    found = curves("scale", sizes, 500 + sizes + random.normal(0, 20, (count, 24)))
    for test in "normality", "pattern":
        yield f"{test} test rejects a true line", (s["linear"][test]["p"] < 0.05 for s in found)
    cases: list[list[int]] = [[], [1000], [900, 1700]]
    for breaks in cases:
        truth = (50 + sizes) * 1.5 ** np.searchsorted(breaks, sizes, "right")
        found = curves("scale", sizes, noisy(truth, 0.03, count))
        yield f"exactly the {len(breaks)} true breaks", (s["breaks"] == breaks for s in found)


def capacity(count: int) -> Rates:
    loads = np.array([1.0, 4, 8, 16, 32, 48, 64, 96, 128, 160, 200])
    truth = {"alpha": 0.03, "beta": 1e-4, "gamma": 90, "peak_load": (0.97 / 1e-4) ** 0.5}
    law = 90 * loads / (1 + 0.03 * (loads - 1) + 1e-4 * loads * (loads - 1))
    for kind, rows in (("even", law + random.normal(0, 20, (count, len(law)))),
                       ("relative", noisy(law, 0.03, count))):
        found = curves("capacity", loads, rows, "--higher-is-better")
        for key, value in truth.items():
            yield f"USL `{key}` covered, {kind} noise", (
                covers(s["usl"]["intervals"][key], value) for s in found)


def nights(count: int, builds: int, kind: str) -> Values:
    """Histories of a floor plus skewed noise, with an sd of 4.7% of the mean."""
    correlation = 0.5 if kind == "AR(0.5)" else 0
    scores = signal.lfilter([(1 - correlation**2) ** 0.5], [1, -correlation],
                            random.normal(size=(count, builds + 50)))[:, 50:]
    spikes = 200 * (random.random((count, builds)) < 0.02) if kind == "spiky" else 0
    return np.asarray(100 - 5 * stats.norm.logsf(scores) + scores + spikes)


def histories(rows: Values) -> list[Tree]:
    return list(analyse("pdist_trend", list(rows))["series"])


def is_one_drift(series: Tree, steps: int = 0) -> bool:
    return len(series.get("drifts", [])) == 1 and len(series["changes"]) == steps


def trend(count: int) -> Rates:
    """What one history of 200 builds is said to have done."""
    build = np.arange(200)
    step = np.where(build < 120, 1, 1.12)
    for kind in NOISES:
        rows = nights(count, 200, kind)
        found = histories(rows)
        yield f"false step or drift, {kind}", (bool(s["changes"] or s.get("drifts")) for s in found)
        yield f"false drift, {kind}", (bool(s.get("drifts")) for s in found)
        yield f"12% step placed, {kind}", (
            len(s["changes"]) == 1 and abs(s["changes"][0]["index"] - 120) <= 5
            and not s.get("drifts") for s in histories(rows * step))
        throughout = 1.27 ** (build / 199)
        yield f"27% drift throughout, {kind}", (
            is_one_drift(s) and s["regressed"] for s in histories(rows * throughout))
        yield f"27% drift over the last 60, {kind}", (
            is_one_drift(s) and s["regressed"]
            for s in histories(rows * 1.27 ** np.interp(build, [139, 199], [0, 1])))
        yield f"27% drift and a 25% step, {kind}", (
            is_one_drift(s, steps=1)
            for s in histories(rows * throughout * np.where(build < 120, 1, 1.25)))
        yield f"regressed by a drift that ended 60 builds ago, {kind}", (
            s["regressed"] for s in histories(rows * 1.27 ** np.interp(build, [79, 139], [0, 1])))


def trend_gate(count: int) -> Rates:
    """How often a suite misses the gate, with a fault planted in one of its histories."""
    def misses(kind: str, benchmarks: int, factors: Values) -> Iterator[bool]:
        for _ in range(count // 10 if benchmarks > 1 else count):
            rows = nights(benchmarks, len(factors), kind)
            rows[0] *= factors
            yield analyse("pdist_trend", list(rows), gate="true")["gate"] == "miss"

    build = np.arange(60)
    faults = {"unchanged": np.ones(60),
              "20% slower for 10 builds": np.where(build < 50, 1, 1.2),
              "27% drift": 1.27 ** (build / 59),
              "tenfold last build": np.where(build < 59, 1.0, 10)}
    for benchmarks in 1, 100:
        for fault, factors in faults.items():
            for kind in NOISES:
                yield f"{benchmarks} of 60 builds, {fault}, {kind}", misses(
                    kind, benchmarks, factors)


def trend_failures(count: int) -> Rates:
    """How often 60 builds of 100 attempts, of which 1% fail, miss the gate."""
    def misses(shares: Values) -> Iterator[bool]:
        for row in random.binomial(100, shares):
            text = "build,success,elapsed,label,timeStamp\n" + "".join(
                f"{build},{str(i >= failed).lower()},5,job,{build}\n"
                for build, failed in enumerate(row) for i in range(100))
            yield subprocess.run([PDIST, "trend", "--run", "build", "--gate"], input=text.encode(),
                                 stdout=subprocess.DEVNULL, check=False).returncode == 1

    build = np.arange(60)
    for kind, usual in {"even": np.full((count // 5, 60), 0.01),
                        "varying by build": random.beta(0.5, 49.5, (count // 5, 60))}.items():
        yield f"unchanged, {kind}", misses(usual)
        yield f"5% more fail in the last 10, {kind}", misses(usual + 0.05 * (build >= 50))
        yield f"40% more fail in the last, {kind}", misses(usual + 0.4 * (build == 59))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="trials of each case")
    commands = {f.__name__: f for f in (scale, capacity, trend, trend_gate, trend_failures)}
    parser.add_argument("--only", choices=commands, action="append", help="measure only this")
    arguments = parser.parse_args()
    count = arguments.count
    print("| command | case | share |\n|---|---|---|")
    for command in map(commands.__getitem__, arguments.only or commands):
        for case, outcomes in command(count):
            print(f"| `{command.__name__}` | {case} | {np.mean(list(outcomes)):.1%} |")


if __name__ == "__main__":
    main()
