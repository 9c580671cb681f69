#!/usr/bin/python3
"""Measures what `explain` finds of planted faults, and how often it tells a story without cause.

Prints Markdown tables. With --programs it instead times three real programs that each have a
fault, and prints what `explain` says of them.
"""
import argparse
import gc
import multiprocessing
import os
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import signal, stats

from libpdist import Tree, Values, analyse

SAMPLES = 3000
AT = np.arange(SAMPLES)
random = np.random.default_rng(1)


def noise(rho: float = 0.4, count: int = SAMPLES, shape: float = 0.6) -> Values:
    """Lognormal above a floor of 100, with a standard deviation of 8, in an AR(1) order."""
    scores = signal.lfilter([np.sqrt(1 - rho ** 2)], [1, -rho], random.standard_normal(count + 200))
    return np.asarray(stats.lognorm(shape, 100, 10).isf(stats.norm.sf(scores[200:])))


def bursts() -> Values:
    values = noise(0)
    for start in random.integers(0, SAMPLES, 15):
        values[start:start + random.integers(1, 20)] += 500
    return values


def beats(period: int, height: float, kept: float = 1, spikes: float = 0) -> Values:
    values = noise() + height * (random.random(SAMPLES) < spikes)
    places = np.cumsum(period + random.integers(-1, 2, SAMPLES // (period + 1) - 1))
    values[places] += height * (random.random(len(places)) < kept)
    return values


def with_fields(values: Values, extra: Callable[[dict[str, Values]], Any] | None = None) -> str:
    """The agent goes along with the tenant. Sessions and users are many, and sessions in a row."""
    def draw(most: int) -> Values:
        return random.integers(0, most, len(values)).astype(float)

    fields = {"path": draw(4), "tenant": draw(3), "user": draw(500), "bytes": draw(100000),
              "session": np.arange(len(values)) // 50 * 37 % 61.0}
    fields["agent"] = np.where(random.random(len(values)) < 0.8, fields["tenant"], draw(3))
    times = values + (extra(fields) if extra else 0)
    return ",".join([*fields, "time_ms\n"]) + "".join(
        ",".join(f"{cell:g}" for cell in row) + "\n" for row in zip(*fields.values(), times))


def explain(samples: Values | str) -> Tree:
    found = (analyse("pdist_explain", samples, fields="true", column="time_ms")
             if isinstance(samples, str) else analyse("pdist_explain", [samples]))
    return dict(found["series"][0])


def kinds(series: Tree) -> list[str]:
    return [phase["kind"] for phase in series["phases"]]


def factors(series: Tree) -> list[set[str]]:
    return [{c["field"] for c in factor["conditions"]} for factor in series["factors"]]


def every(period: int) -> Callable[[Tree], bool]:
    return lambda s: bool(s["period"]) and abs(s["period"]["every"] - period) < 0.03 * period


CLEAN: dict[str, Callable[[], Any]] = {
    "independent": lambda: noise(0),
    "dependent, rho 0.8": lambda: noise(0.8),
    "dependent, rho 0.95": lambda: noise(0.95),
    "100 samples, rho 0.5": lambda: noise(0.5, 100),
    "heavy tail": lambda: noise(0.4, shape=1),
    "coarse timer": lambda: 10 * np.rint(noise() / 10),
    "random bursts": bursts,
}
PLANTED: dict[str, tuple[Callable[[], Any], Callable[[Tree], bool]]] = {
    "a stall every 97 samples": (lambda: beats(97, 500), every(97)),
    "the same, among as many spikes of that size": (lambda: beats(97, 500, 1, 0.01), every(97)),
    "the same, with a fifth of the beats missed": (lambda: beats(97, 500, 0.8, 0.01), every(97)),
    "the same, among three times as many spikes": (lambda: beats(97, 500, 1, 0.03), every(97)),
    "a bump of 5 sd every 165 samples": (lambda: beats(165, 40), every(165)),
    "2 sd slower for a quarter of every 250 samples":
        (lambda: noise() + 16 * (AT % 250 < 62), lambda s: bool(s["cycle"] or s["period"])),
    "a steep warm-up": (lambda: noise() * (1 + 9 * np.exp(-AT / 8)),
                        lambda s: kinds(s) == ["warmup", "steady"]),
    "a step of half an sd": (lambda: noise() + 4 * (AT >= 1800),
                             lambda s: kinds(s) == ["steady"] * 2),
    "a drift of one sd": (lambda: noise() + 8 * AT / SAMPLES, lambda s: kinds(s) == ["drift"]),
    "a tenant slower by one sd": (lambda: with_fields(noise(), lambda f: 8.0 * (f["tenant"] == 0)),
                                  lambda s: factors(s) == [{"tenant"}]),
    "one path of one tenant slower by 4 sd":
        (lambda: with_fields(noise(), lambda f: 32.0 * (f["tenant"] + f["path"] == 0)),
         lambda s: factors(s) == [{"tenant", "path"}]),
    "time that grows with size": (lambda: with_fields(noise(), lambda f: f["bytes"] / 3000),
                                  lambda s: factors(s) == [{"bytes"}]),
}


def measure(trials: int) -> None:
    print("| without a cause | stalls | rhythm or cycle | phases | factors |\n" + "|---" * 5 + "|")
    for name, make in CLEAN.items():
        told = [(s["stalls"]["count"] > 0, bool(s["period"] or s["cycle"]), kinds(s) != ["steady"],
                 bool(s["factors"])) for s in (explain(with_fields(make())) for _ in range(trials))]
        print(f"| {name} | " + " | ".join(f"{share:.0%}" for share in np.mean(told, 0)) + " |")
    print("\n| planted | found, and nothing else of its kind |\n|---|---|")
    for name, (plant, is_found) in PLANTED.items():
        print(f"| {name} | {np.mean([is_found(explain(plant())) for _ in range(trials)]):.0%} |")


def time_calls(work: Callable[[], object], count: int, pause: float | None = None) -> str:
    """With a pause between the calls, the log has their times too."""
    rows = ["time_ms\n" if pause is None else "timestamp,time_ms\n"]
    for _ in range(count):
        stamp, start = time.time(), time.perf_counter()
        work()
        took = 1000 * (time.perf_counter() - start)
        rows.append(f"{took}\n" if pause is None else f"{stamp},{took}\n")
        if pause:
            time.sleep(pause)
    return "".join(rows)


class Node:
    def __init__(self) -> None:
        self.next = self


def make_garbage() -> None:
    for _ in range(20):
        Node()


def busy_spells() -> None:
    while True:
        time.sleep(0.5 - time.monotonic() % 0.5)
        until = time.monotonic() + 0.04
        while time.monotonic() < until:
            pass


def time_beside_a_job() -> str:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    job = multiprocessing.Process(target=busy_spells, daemon=True)
    job.start()
    os.nice(10)
    log = time_calls(lambda: sum(range(20000)), 50000, pause=0)
    job.terminate()
    return log


def run_programs() -> None:
    table: list[int] = []

    def insert_if_new() -> None:
        if len(table) not in table:
            table.append(len(table))

    gc.set_threshold(20000)
    logs = {"Python's collector, set to run after 20,000 new objects: every 1,000 calls":
            time_calls(make_garbage, 30000),
            "a table that grows, and is searched from end to end": time_calls(insert_if_new, 5000),
            "a job that takes the same core for 40 ms every 500 ms": time_beside_a_job()}
    for fault, log in logs.items():
        print(f"{fault}:")
        for finding in explain(log)["findings"]:
            print(f"    {finding['message']} {finding['advice']}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--programs", action="store_true")
    arguments = parser.parse_args()
    if arguments.programs:
        run_programs()
    else:
        measure(arguments.trials)
