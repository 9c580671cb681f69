#!/usr/bin/python3
"""Sets `pdist run` beside hyperfine: what each adds to a sample, and how often each cries wolf."""
import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from scipy import stats

PDIST = os.environ.get("PDIST", str(Path(__file__).resolve().parent.parent / "build" / "pdist"))


def pdist(samples: int, *commands: str) -> Any:
    return json.loads(subprocess.check_output(
        [PDIST, "run", "--warmup", "5", "--min-samples", str(samples), "--max-samples",
         str(samples), "--max-time", "600", "--format", "json", *commands]))


def hyperfine(samples: int, *commands: str) -> Any:
    with tempfile.NamedTemporaryFile() as export:
        subprocess.run(["hyperfine", "-N", "--warmup", "5", "--runs", str(samples), "--style",
                        "none", "--export-json", export.name, *commands],
                       check=True, stderr=subprocess.DEVNULL)
        return json.loads(Path(export.name).read_text())["results"]


def overhead(rounds: int, samples: int) -> None:
    reported, elapsed = [], []
    for _ in range(rounds):
        start = time.perf_counter()
        ours = pdist(samples, "/bin/true")["series"][0]["quantiles"]["p50"]
        middle = time.perf_counter()
        theirs = hyperfine(samples, "/bin/true")[0]["median"]
        reported.append(ours / theirs)
        elapsed.append((middle - start) / (time.perf_counter() - middle))
    print(f"pdist over hyperfine -N on {samples} samples of /bin/true, median of {rounds} turns:")
    print(f"  reported median {statistics.median(reported):.2f}, "
          f"time of the whole command {statistics.median(elapsed):.2f}")


def false_alarms(trials: int, samples: int) -> None:
    """hyperfine gives no verdict, so its ratio is judged by the spread that it prints with it, and
    its samples by the tests that are usually applied to them."""
    alarms = dict.fromkeys(["pdist", "hyperfine, ratio beyond its ±", "hyperfine, Welch",
                            "hyperfine, Mann-Whitney"], 0)
    with tempfile.NamedTemporaryFile() as file:
        file.write(os.urandom(1_000_000))
        file.flush()
        twins = [f"sha256sum {file.name}"] * 2
        for _ in range(trials):
            a, b = hyperfine(samples, *twins)
            spread = ((a["stddev"] / a["mean"]) ** 2 + (b["stddev"] / b["mean"]) ** 2) ** 0.5
            found = [pdist(samples, *twins)["comparisons"][0]["verdict"] in ("worse", "better"),
                     abs(b["mean"] / a["mean"] - 1) > spread,
                     stats.ttest_ind(a["times"], b["times"], equal_var=False).pvalue < 0.05,
                     stats.mannwhitneyu(a["times"], b["times"]).pvalue < 0.05]
            for name, alarm in zip(alarms, found):
                alarms[name] += bool(alarm)
    print(f"False alarms in {trials} trials of one command against itself, {samples} samples each:")
    for name, count in alarms.items():
        print(f"  {name}: {count}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=40)
    overhead(9, 1500)
    false_alarms(parser.parse_args().trials, 100)
