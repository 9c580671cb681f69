#!/usr/bin/python3
"""Plants faults of each kind in each format, and measures how often each gate stops them.

Prints a Markdown table. Exits with 1 if a gate lets a fault through for no stated reason, or stops
unchanged code too often.
"""
import argparse
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fault_formats import FORMATS, Build, Format

BUILT = Path(__file__).resolve().parent.parent / "build" / "pdist"
BENCHMARKS, SAMPLES, RUNS, BUILDS, FAULTY_BUILDS = ("A", "B", "C"), 200, 5, 40, 8
TIMEOUT_MS = 5000
# A cell needs a reason below the first share, and may not raise false alarms above the second.
ENOUGH_FOUND, MOST_FALSE = 0.8, 0.15


@dataclass(frozen=True)
class Fault:
    name: str
    slowdown: float = 1
    stalled: float = 0  # the share of samples that take twice as long
    failing: float = 0
    drift: float = 1  # from the first build to the last
    as_rate: bool = False
    missing: bool = False
    empty: bool = False
    flags: tuple[str, ...] = ()


UNCHANGED = [Fault("unchanged"), Fault("unchanged, `--stat p95`", flags=("--stat", "p95"))]
FAULTS = UNCHANGED + [
    Fault("20% slower", slowdown=1.2),
    Fault("slower tail", stalled=0.15),
    Fault("slower tail, `--stat p95`", stalled=0.15, flags=("--stat", "p95")),
    Fault("10% time out", failing=0.1),
    Fault("10% time out, `--stat p95`", failing=0.1, flags=("--stat", "p95")),
    Fault("rate down a sixth", slowdown=1.2, as_rate=True),
    Fault("drift of 27%", drift=1.27),
    Fault("missing benchmark", missing=True),
    Fault("missing benchmark, `--strict`", missing=True, flags=("--strict",)),
    Fault("empty run", empty=True),
]
GATES = ("compare", "check", "trend")

GATED_ON_MEDIAN = "The gate was asked about the median, which a slower tail hardly moves."
REMOVED_ON_PURPOSE = "A benchmark may be removed on purpose, so only `--strict` stops that."
REASONS = {
    **{("slower tail", gate): GATED_ON_MEDIAN for gate in GATES},
    ("10% time out", "check"): "The reference bounds only the median; add `failed<=1%`.",
    ("drift of 27%", "compare"): "Neighbouring builds differ by less than the threshold.",
    ("missing benchmark", "compare"): REMOVED_ON_PURPOSE,
    ("missing benchmark", "trend"): REMOVED_ON_PURPOSE,
}


def draw_build(random: np.random.Generator, fault: Fault, level: float, faulty: bool) -> Build:
    """A floor of 100 ms with exponential noise, and 1% from run to run. A fault hits only B."""
    build: Build = {}
    for name in BENCHMARKS:
        hit = fault if faulty and name == "B" else UNCHANGED[0]
        times = (100 + random.exponential(5, SAMPLES)) * random.normal(1, 0.01) * hit.slowdown
        times *= np.where(random.random(SAMPLES) < hit.stalled, 2, 1)
        times *= level if name == "B" else 1
        failed = random.random(SAMPLES) < hit.failing
        if not hit.missing:
            times[failed] = TIMEOUT_MS
            build[name] = list(zip(times.tolist(), (~failed).tolist()))
    return build


class Trial:
    """One history of builds, whose last ones have the fault. Every gate judges its end."""

    def __init__(self, program: Path, folder: Path, form: Format, fault: Fault, seed: int) -> None:
        self.program, self.folder, self.fault = program, folder, fault
        self.flags = [*form.flags, *fault.flags]
        random = np.random.default_rng(seed)
        write = form.write_rate if fault.as_rate and form.write_rate else form.write
        self.files = [f"{i:02}" for i in range(BUILDS)]
        for i, name in enumerate(self.files):
            build = draw_build(random, fault, fault.drift ** (i / (BUILDS - 1)),
                               i >= BUILDS - FAULTY_BUILDS)
            (folder / name).write_text(write(build))
            if form.sketched:
                self.files[i] += ".pdsk"
                self.run("sketch", name, "-o", self.files[i])
        if fault.empty:
            (folder / self.files[-1]).write_text("")

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([str(self.program), *arguments, "--threads", "1"], cwd=self.folder,
                              capture_output=True, text=True)
        if done.returncode not in (0, 1, 3):
            sys.exit(f"pdist {' '.join(arguments)}: {done.stderr}")
        return done

    def judge(self, gate: str) -> tuple[bool, bool]:
        """Whether the gate stopped the build, and whether it at least had a doubt about B."""
        sound = self.files[:-FAULTY_BUILDS]
        old = self.files[-2 * RUNS:-RUNS] if self.fault.drift != 1 else sound[-RUNS:]
        if gate == "check":
            self.run("check", sound[0], "--write-refs", "refs.json", *self.flags)
        line = {"compare": [*old, "--vs", *self.files[-RUNS:], "--gate", "--threshold", "5%"],
                "check": [self.files[-1], "--refs", "refs.json"],
                "trend": [*self.files, "--gate", "--threshold", "5%"]}[gate]
        done = self.run(gate, *line, *self.flags, "--format", "json")
        doubts = json.loads(done.stdout).get("gate_doubts", [])
        return done.returncode != 0, any("B" in (d["name"] or "")[-3:] for d in doubts)


def measure(program: Path, form: Format, fault: Fault, trials: int) -> list[tuple[float, float]]:
    """For each gate, the shares of the trials that it stopped, and that it passed with a doubt."""
    outcomes = []
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(trials):
            trial = Trial(program, Path(folder), form, fault, 1000 * FORMATS.index(form) + seed)
            outcomes.append([trial.judge(gate) for gate in GATES])
    stopped, doubted = np.array(outcomes).transpose(2, 1, 0)
    return list(zip(stopped.mean(axis=1), (doubted & ~stopped).mean(axis=1)))


def can_hold(form: Format, fault: Fault) -> bool:
    return ((form.has_failures or not fault.failing)
            and (form.write_rate is not None or not fault.as_rate))


def say_cell(stopped: float, doubted: float) -> str:
    return f"{100 * stopped:.0f}" + (f" ({100 * doubted:.0f})" if doubted > 0 else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=BUILT)
    parser.add_argument("--trials", type=int, default=20)
    options = parser.parse_args()
    cells = [(form, fault) for fault in FAULTS for form in FORMATS if can_hold(form, fault)]
    with ThreadPoolExecutor(2) as pool:
        found = dict(zip(cells, pool.map(
            lambda cell: measure(options.program.resolve(), cell[0], cell[1], options.trials),
            cells)))

    print("| fault | gate | " + " | ".join(form.name for form in FORMATS) + " | why it passes |")
    print("|---|---" + "|---:" * len(FORMATS) + "|---|")
    unexplained = []
    for fault in FAULTS:
        for place, gate in enumerate(GATES):
            row = {form: found[form, fault][place] for form in FORMATS if can_hold(form, fault)}
            reason = REASONS.get((fault.name, gate), "")
            texts = (say_cell(*row[form]) if form in row else "-" for form in FORMATS)
            print(f"| {'' if place else fault.name} | `{gate}` | {' | '.join(texts)} | {reason} |")
            unexplained += [f"{fault.name}, {gate}, {form.name}" for form, (share, _) in row.items()
                            if (share > MOST_FALSE if fault in UNCHANGED
                                else share < ENOUGH_FOUND and not reason)]
    if unexplained:
        sys.exit("No reason is stated for: " + "; ".join(unexplained))


if __name__ == "__main__":
    main()
