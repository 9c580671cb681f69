#!/usr/bin/env python3
"""Measures --skip auto beside MSER-5 and a fixed skip: warmup.py [RECORDING.csv...]

Recordings come from workloads/record.py. A rule fails on a run where the mean of what it keeps is
over 5% from the steady mean. For a planted warm-up, that is the mean of the noise alone.
"""
import csv
import sys
from collections import defaultdict
from typing import Any, Callable

import numpy as np
from scipy import signal

from libpdist import Values, analyse

TRIALS, LENGTH = 100, 3000
AT = np.arange(LENGTH)
rng = np.random.default_rng(1)


def noise(rho: float, spread: float = 0.1, n: int = LENGTH) -> Values:
    """Lognormal values in an AR(1) order."""
    scores = signal.lfilter([np.sqrt(1 - rho * rho)], [1, -rho], rng.standard_normal(n + 500))
    return np.asarray(100 * np.exp(spread * scores[500:]))


def mser5(run: Values) -> int:
    """White (1997): the cut, in the first half, that leaves the least standard error."""
    batches = run[:len(run) // 5 * 5].reshape(-1, 5).mean(axis=1)
    backwards, kept = batches[::-1] - batches[-1], np.arange(1, len(batches) + 1)
    squares = np.cumsum(backwards**2) - np.cumsum(backwards)**2 / kept
    return 5 * int(np.argmin((squares / kept**2)[::-1][:len(batches) // 2]))


def automatic(runs: list[Values]) -> list[int]:
    found = analyse("pdist_fit", runs, models="normal", replicates=1)["series"]
    return [int(series["warmup"]) for series in found]


def compare(name: str, runs: list[Values], steady: list[float]) -> None:
    cells = []
    for cuts in automatic(runs), [mser5(run) for run in runs], [50] * len(runs):
        kept = np.array([run[cut:].mean() for run, cut in zip(runs, cuts)])
        off = abs(kept / steady - 1) > 0.05
        cells.append(f"{np.mean(off):.0%} ({np.median(cuts):.0f})")
    print(f"| {name} |", " | ".join(cells), "|", flush=True)


PLANTED: dict[str, Callable[[], Any]] = {
    "short and steep": lambda: 1 + rng.uniform(9, 300) * np.exp(-AT / rng.uniform(1, 10)),
    "slow fade": lambda: 1 + rng.uniform(1, 9) * np.exp(-AT / rng.uniform(30, 200)),
    "power law": lambda: 1 + rng.uniform(10, 100) / (1 + AT),
    "two tiers": lambda: 1 + 20.0 * (AT < rng.integers(5, 60)) + (AT < rng.integers(100, 900)),
    "early spikes": lambda: 1 + 50.0 * (AT < rng.integers(20, 300)) * (rng.random(LENGTH) < 0.3),
    "steep, then a long tier": lambda: 1 + 9 * np.exp(-AT / 8) + (AT < rng.integers(900, 1450)),
}


def planted() -> None:
    for name, factor in PLANTED.items():
        bases = [noise(rng.choice([0, 0.5, 0.9, 0.99]), rng.choice([0.03, 0.1, 0.3]))
                 for _ in range(TRIALS)]
        compare(name, [base * factor() for base in bases], [base.mean() for base in bases])


def recorded(paths: list[str]) -> None:
    """The steady mean is that of the second half. A busy machine's stalls would decide any mean,
    so times are also shown capped at ten times the median of their 21 neighbours."""
    series = defaultdict(list)
    for path in paths:
        with open(path, encoding="utf-8") as file:
            for row in csv.DictReader(file):
                if row["name"].startswith(("java/", "node/")):
                    series[path, row["name"]].append(float(row["time_ns"]))
    raw = [np.array(times) for times in series.values()]
    capped = [np.minimum(run, 10 * signal.medfilt(run, 21)) for run in raw]
    for name, runs in ("as recorded", raw), ("stalls capped", capped):
        compare(f"{len(runs)} Java and Node runs, {name}", runs,
                [run[len(run) // 2:].mean() for run in runs])


def steady() -> None:
    print("\n| runs without warm-up | auto cuts | MSER-5 cuts |\n| --- | ---: | ---: |")
    kinds: dict[str, Callable[[], Values]] = {
        "independent": lambda: noise(0),
        "AR(0.8)": lambda: noise(0.8),
        "AR(0.99)": lambda: noise(0.99),
        "AR(0.8), 100 samples": lambda: noise(0.8, n=100),
        "AR(0.95), 300 samples": lambda: noise(0.95, 0.3, 300),
        "heavy tail, AR(0.5)": lambda: noise(0.5, 1.5),
        "1% stalls": lambda: noise(0) * (1 + 50 * (rng.random(LENGTH) < 0.01)),
        "a step down, after 40%": lambda: noise(0.4) + 30 * (AT < rng.integers(1200, 2700)),
        "a step up": lambda: noise(0.4) + 30 * (AT > rng.integers(300, 2700)),
        "a drift down": lambda: noise(0.4) + AT[::-1] * rng.uniform(0.002, 0.05),
    }
    for name, make in kinds.items():
        runs = [make() for _ in range(3 * TRIALS)]
        print(f"| {name} | {np.mean(np.array(automatic(runs)) > 0):.1%} |",
              f"{np.mean([mser5(run) > 0 for run in runs[:TRIALS]]):.0%} |", flush=True)


if __name__ == "__main__":
    print("| mean off by over 5% (median cut) | auto | MSER-5 | skip 50 |")
    print("| --- | ---: | ---: | ---: |")
    planted()
    if sys.argv[1:]:
        recorded(sys.argv[1:])
    steady()
