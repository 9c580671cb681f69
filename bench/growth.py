#!/usr/bin/python3
"""Runs every command at one size and at ten times it, and prints how time and memory grow.

Time is processor time, the least of three runs. Memory is the peak, as GNU time reports it.
"""
import argparse
import random
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent


class Inputs:
    """Seeded files in one folder, each `factor` times the usual size."""

    def __init__(self, folder: Path, factor: int) -> None:
        self.folder, self.factor, self.random = folder, factor, random.Random(1)

    def table(self, name: str, header: str, rows: Iterable[str]) -> str:
        path = self.folder / f"{name}-{self.factor}.csv"
        if not path.exists():
            path.write_text("\n".join([header, *rows, ""]))
        return str(path)

    def suite(self, series: int, length: int, side: int = 0) -> str:
        return self.table(f"suite-{series}-{length}-{side:02}", "name,time_ms", (
            f"b{i},{100 + self.random.expovariate(0.1):.4f}"
            for i in range(series * self.factor) for _ in range(length)))

    def builds(self, count: int) -> list[str]:
        return [self.suite(1000, 5, side) for side in range(count)]

    def log(self, side: int = 0) -> str:
        return self.table(f"log-{side}", "timestamp,tenant,time_ms", (
            f"{1.7e9 + i / 100:.2f},t{i % 13},{10 + self.random.lognormvariate(0, 1):.4f}"
            for i in range(300_000 * self.factor)))

    def curves(self) -> str:
        return self.table("curves", "name,n,time_ms", (
            f"b{i}/{n},{n},{n * (100 + self.random.random()):.4f}"
            for i in range(1000 * self.factor) for n in (1, 2, 4, 8, 16, 32)))

    def curve(self, metric: str, law: Callable[[int], float]) -> str:
        return self.table(metric, f"n,{metric}", (
            f"{n},{law(n) * self.random.lognormvariate(0, 0.1):.4f}"
            for n in range(1, 10_000 * self.factor + 1)))


def work(files: Inputs) -> dict[str, list[str]]:
    suite, names = files.suite, ("summary", "fit", "tail", "explain")
    commands = {f"`{name}`, one log": [name, files.log()] for name in names}
    commands |= {f"`{name}`, a suite": [name, suite(200, 200)] for name in names}
    for form in "text", "json", "csv", "markdown", "html", "junit":
        commands[f"`check`, {form}"] = ["check", suite(2000, 10), "--ref", "p50<=200ms",
                                        "--format", form]
    history = [word for build in files.builds(12)[2:] for word in ("--history", build)]
    return commands | {
        "`compare`, two logs": ["compare", files.log(), files.log(1), "--stat", "p99"],
        "`compare --control`": ["compare", suite(2000, 10), suite(2000, 10, 1),
                                "--control", suite(2000, 10, 2)],
        "`compare`, one long control": ["compare", suite(2000, 10), suite(2000, 10, 1),
                                        "--control", files.log()],
        "`compare`, html": ["compare", suite(4000, 5), suite(4000, 5, 1), "--format", "html"],
        "`compare --history`": ["compare", *files.builds(2), *history],
        "`trend`": ["trend", *files.builds(12)],
        "`scale`": ["scale", files.curve("time_ms", lambda n: 5 + n / 100), "--param", "n"],
        "`capacity`": ["capacity", files.curve("throughput", lambda n: 900 * n / (1 + n / 30)),
                       "--param", "n"],
        "`scale`, a suite": ["scale", files.curves(), "--param", "n"],
        "`sketch`": ["sketch", files.log(), "-o", str(files.folder / "log.sketch")],
    }


def seconds_of_children() -> float:
    """GNU time rounds to hundredths of a second, which is all that the smallest jobs take."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost(pdist: Path, arguments: list[str]) -> tuple[float, float]:
    """Seconds and megabytes."""
    before = seconds_of_children()
    timed = subprocess.run(["time", "-f", "%M", pdist, *arguments], text=True, check=True,
                           stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return seconds_of_children() - before, int(timed.stderr.split()[-1]) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdist", type=Path, default=TOP / "build" / "pdist")
    pdist = parser.parse_args().pdist
    print("| work | seconds | growth | MB | growth |\n|---|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        usual, tenfold = (work(Inputs(Path(folder), factor)) for factor in (1, 10))
        for name, arguments in usual.items():
            small, large = (min(cost(pdist, words) for _ in range(3))
                            for words in (arguments, tenfold[name]))
            print(f"| {name} | {small[0]:.3f} | {large[0] / small[0]:.1f} "
                  f"| {small[1]:.0f} | {large[1] / small[1]:.1f} |", flush=True)


if __name__ == "__main__":
    main()
