#!/usr/bin/python3
"""Times pdist beside its peers, and prints the ratios as a Markdown table.

Each time is the fastest of a few runs back to back, since a virtual machine takes freed pages away
and makes their first touch slow. A peer that is not installed is named as absent.
"""
import argparse
import gzip
import shutil
import subprocess
import sys
import time
from pathlib import Path

from inputs import DATA, cached_input

TOP = Path(__file__).resolve().parent.parent
Command = list[str | Path]

POLARS = """import sys, time, polars
start = time.perf_counter()
column = polars.read_csv(sys.argv[1]).to_series()
[column.quantile(q, "linear") for q in (0.1, 0.5, 0.9, 0.95)]
print(time.perf_counter() - start)"""

SCIPY = """import sys, time, numpy; from scipy import stats
start = time.perf_counter()
for family, path in zip((stats.expon, stats.exponnorm, stats.beta, stats.maxwell), sys.argv[1:]):
    stats.goodness_of_fit(family, numpy.loadtxt(path), statistic="ks", n_mc_samples=99,
                          random_state=1)
print(10 * (time.perf_counter() - start))"""

CLASSIC_SAMPLES = """import sys, numpy; from scipy import stats
truths = stats.expon(100, 10), stats.exponnorm(3, 100, 3), stats.beta(2, 5, 100, 60), \\
    stats.maxwell(100, 10)
for truth, path in zip(truths, sys.argv[1:]):
    numpy.savetxt(path, truth.rvs(1000, random_state=1))"""

FITDISTRPLUS = """suppressMessages(library(fitdistrplus))
x <- scan(commandArgs(TRUE)[1], skip = 1, quiet = TRUE); x <- x - min(x) + 1e-3
for (family in c("exp", "norm", "lnorm", "gamma", "weibull")) gofstat(fitdist(x, family))"""


class Bench:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.pdist: Path = arguments.pdist.resolve()
        self.earlier: Path = arguments.earlier
        self.cache: Path = arguments.cache
        self.rows: int = arguments.rows
        self.rounds: int = arguments.rounds
        self.polars_python: str = arguments.polars_python

    def fit(self, *arguments: str | Path) -> Command:
        return [self.pdist, "fit", "--quiet", *arguments]

    def seconds(self, command: Command, rounds: int = 0) -> float:
        return min(run(command)[0] for _ in range(rounds or self.rounds))

    def against(self, work: str, ours: float, peer: str, command: Command, rounds: int = 0) -> None:
        row(work, ours, peer, self.seconds(command, rounds) if shutil.which(command[0]) else None)

    def gzipped(self) -> None:
        for name, rows in (("smooth", self.rows), ("real-shaped", self.rows),
                           ("JMeter", self.rows // 2)):
            path = cached_input(self.cache, name, rows, ".csv.gz")
            ours = self.seconds(self.fit(path))
            for unpacker in ("gzip", "igzip"):
                self.against(f"{rows:,} {name}, gzipped", ours, f"`{unpacker} -t`",
                             [unpacker, "-t", path], 3)

    def plain(self) -> None:
        has_polars = succeeds([self.polars_python, "-c", "import polars"])
        for name in ("smooth", "real-shaped", "17 digits"):
            path = cached_input(self.cache, name, self.rows)
            ours = self.seconds(self.fit(path))
            runs = [run([self.polars_python, "-c", POLARS, path])
                    for _ in range(self.rounds if has_polars else 0)]
            work = f"{self.rows:,} {name}, plain"
            row(work, ours, "Polars' quantiles", min((r[0] for r in runs), default=None))
            row(work, ours, "the same, without its start-up",
                min((float(r[1]) for r in runs), default=None))

    def bootstrap(self) -> None:
        if not succeeds([sys.executable, "-c", "import scipy"]):
            print("| 999 replicates | | SciPy | absent | |")
            return
        names = ("exponential", "exgauss", "beta", "maxwell")
        paths = [self.cache / f"{name}.txt" for name in names]
        run([sys.executable, "-c", CLASSIC_SAMPLES, *paths])
        ours = sum(self.seconds(self.fit(path, "--models", name, "--replicates", "999"))
                   for name, path in zip(names, paths))
        row("999 replicates of four models, n = 1,000", ours, "SciPy (99, times ten)",
            float(run([sys.executable, "-c", SCIPY, *paths])[1]))

    def small(self) -> None:
        path = self.cache / "real-1000.csv"
        with gzip.open(DATA / "samples.csv.gz", "rt") as lines:
            path.write_text("".join(list(lines)[:1001]))
        ours = self.seconds(self.fit(path))
        importing: Command = [sys.executable, "-c", "import scipy.stats"]
        row("1,000 real samples", ours, "importing scipy.stats",
            self.seconds(importing) if succeeds(importing) else None)
        fitting: Command = ["Rscript", "-e", FITDISTRPLUS, path]
        row("1,000 real samples", ours, "R's fitdistrplus, five models",
            self.seconds(fitting) if succeeds(fitting) else None)
        bare = self.cache / "bare.txt"
        rows = self.rows // 10
        bare.write_text(cached_input(self.cache, "smooth", rows).read_text().partition("\n")[2])
        self.against(f"{rows:,} smooth, plain", self.seconds(self.fit(bare)), "`ministat -n`",
                     ["ministat", "-n", bare], 2)

    def suites(self) -> None:
        for name, count, length in (("clean", 200, 200), ("real", 100, 400)):
            path = cached_input(self.cache, f"{name} suite", count * length)
            work, ours = f"{count} {name} series of {length}", self.seconds(self.fit(path))
            self.against(work, ours, "`--replicates 99`", self.fit(path, "--replicates", "99"), 2)
            self.against(work, ours, "an earlier pdist", [self.earlier, "fit", "--quiet", path], 2)

    def commands(self) -> None:
        """The JMeter log is as if many workers' logs were joined, so it is timed in order too."""
        values = cached_input(self.cache, "real-shaped", self.rows, ".csv.gz")
        joined = cached_input(self.cache, "JMeter", self.rows // 2, ".csv.gz")
        ordered = joined.with_name(f"ordered-{joined.name}")
        if not ordered.exists():
            run(["sh", "-c", 'gzip -dc "$0" | sort -s -t, -k1,1n | gzip >"$1"', joined, ordered])
        for command, path in ("tail", values), ("explain", ordered), ("explain", joined):
            self.against(f"{path.name}, by `{command}`",
                         self.seconds([self.pdist, command, "--quiet", path]), "`fit`",
                         self.fit(path))

    def threads(self) -> None:
        path = cached_input(self.cache, "named", self.rows // 100)
        self.against("101 series, one long, two threads",
                     self.seconds(self.fit(path, "--threads", "2"), 3), "one thread",
                     self.fit(path, "--threads", "1"), 3)

    def large(self) -> None:
        """Ten copies of a gzip file are one gzip file; only the first may have the header."""
        path, tenfold = (self.cache / f"bare-{k * self.rows}.gz" for k in (1, 10))
        if not tenfold.exists():
            source = cached_input(self.cache, "smooth", self.rows)
            run(["sh", "-c", 'tail -n +2 "$0" | gzip -1 >"$1"', source, path])
            with tenfold.open("wb") as out:
                subprocess.run(["cat", *[path] * 10], stdout=out, check=True)
        self.against(f"{10 * self.rows:,} smooth, gzipped", self.seconds(self.fit(tenfold), 3),
                     "a tenth of them", self.fit(path))
        print(f"\nPeak memory: {peak_bytes(self.fit(path)) / self.rows:.1f} bytes a sample, and "
              f"{peak_bytes(self.fit(tenfold)) / self.rows / 10:.1f} for ten times as many; "
              f"{peak_bytes(self.fit(tenfold, '--stream')) / 2**20:.0f} MiB with --stream.")


def run(command: Command) -> tuple[float, bytes]:
    """Seconds and output."""
    start = time.perf_counter()
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return time.perf_counter() - start, output


def peak_bytes(command: Command) -> int:
    """By GNU time, since a child of this script would start with the script's own peak."""
    timed = subprocess.run(["time", "-f", "%M", *command], capture_output=True, check=True)
    return 1024 * int(timed.stderr)


def succeeds(command: Command) -> bool:
    return bool(shutil.which(command[0])) and not subprocess.run(
        command, capture_output=True).returncode


def row(work: str, ours: float, peer: str, theirs: float | None) -> None:
    figures = "absent |" if theirs is None else f"{theirs:.3f} | {ours / theirs:.3g}"
    print(f"| {work} | {ours:.3f} | {peer} | {figures} |", flush=True)


def main() -> None:
    parts = ["gzipped", "plain", "bootstrap", "small", "suites", "commands", "threads", "large"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdist", type=Path, default=TOP / "build" / "pdist")
    parser.add_argument("--earlier", type=Path, default=TOP / "build" / "pdist-earlier",
                        help="another release of pdist, to compare suites with")
    parser.add_argument("--cache", type=Path, default=TOP / "build" / "inputs")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--polars-python", default=sys.executable, help="one that has Polars")
    parser.add_argument("--only", choices=parts, action="append")
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    print("| `pdist fit` on | seconds | peer | seconds | ratio |\n|---|---:|---|---:|---:|")
    for part in arguments.only or parts:
        getattr(Bench(arguments), part)()


if __name__ == "__main__":
    main()
