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


def trend(count: int) -> Rates:
    def nights(correlation: float) -> Values:
        """A floor plus skewed noise, with an sd of 4.7% of the mean."""
        scores = signal.lfilter([(1 - correlation**2) ** 0.5], [1, -correlation],
                                random.normal(size=(count, 250)))[:, 50:]
        return np.asarray(100 - 5 * stats.norm.logsf(scores) + scores)

    def changes(rows: Values) -> list[list[Tree]]:
        return [s["changes"] for s in analyse("pdist_trend", list(rows))["series"]]

    step = np.where(np.arange(200) < 120, 1, 1.12)
    for kind, rows in {"steady": nights(0),
                       "spiky": nights(0) + 200 * (random.random((count, 200)) < 0.02),
                       "AR(0.5)": nights(0.5)}.items():
        yield f"false alarm, {kind}", (bool(found) for found in changes(rows))
        yield f"12% step placed, {kind}", (
            len(found) == 1 and abs(found[0]["index"] - 120) <= 5 for found in changes(rows * step))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="trials of each case")
    count = parser.parse_args().count
    print("| command | case | share |\n|---|---|---|")
    for command in scale, capacity, trend:
        for case, outcomes in command(count):
            print(f"| `{command.__name__}` | {case} | {np.mean(list(outcomes)):.1%} |")


if __name__ == "__main__":
    main()
