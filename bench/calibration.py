#!/usr/bin/python3
"""Measures, on samples of known truth, how often `fit` is wrong. Prints Markdown tables."""
import argparse
from typing import Any, Callable, Iterable

import numpy as np
from scipy import signal, stats

from libpdist import Tree, Values, analyse

Make = Callable[[], Values]

TRUTHS = {
    "exponential": stats.expon(100, 10),
    "exgauss": stats.exponnorm(2.5, 100, 4),
    "beta": stats.beta(2.5, 4, 100, 50),
    "maxwell": stats.maxwell(100, 12),
    "normal": stats.norm(100, 8),
    "lognormal": stats.lognorm(0.7, 100, 10),
    "gamma": stats.gamma(2, 100, 8),
    "weibull": stats.weibull_min(0.8, 100, 10),
}
NOTES = ["serial_dependence", "drift", "warmup", "multimodal", "coarse_timer", "outliers"]
rng = np.random.default_rng(1)


def maker(truth: Any, n: int, rho: float = 0, tick: float = 0) -> Make:
    """Draws n values, in an AR(1) order of correlation `rho`, rounded to `tick`."""
    grid = np.linspace(-6, 6, 24001)
    quantiles = truth.ppf(stats.norm.cdf(grid)) if rho else grid

    def make() -> Values:
        values: Values
        if rho:
            noise = rng.standard_normal(n + 500) * np.sqrt(1 - rho * rho)
            scores = signal.lfilter([1], [1, -rho], noise)[500:]
            values = np.asarray(np.interp(scores, grid, quantiles))
        else:
            values = truth.rvs(n, random_state=rng)
        return np.asarray(np.rint(values / tick) * tick) if tick else values

    return make


def fits(make: Make, trials: int, models: str) -> list[Tree]:
    """Each small batch has a seed of its own, so that no one set of replicates sways the rate."""
    return [series for batch in range(0, trials, 8)
            for series in analyse("pdist_fit", [make() for _ in range(min(8, trials - batch))],
                                  models=models, seed=batch)["series"]]


def row(label: str, cells: Iterable[object]) -> None:
    print("| " + " | ".join([label, *map(str, cells)]) + " |", flush=True)


def heading(title: str, columns: Iterable[str]) -> None:
    names = list(columns)
    print(f"\n{title}\n")
    row("samples", names)
    row("---", ["---:"] * len(names))


def percent(hits: Iterable[bool]) -> str:
    return f"{100 * np.mean(list(hits)):.1f}"


def rejection(trials: int) -> None:
    heading("True models rejected at alpha 0.05, in percent", ["trials", *TRUTHS])
    cases = [
        ("30", 30, 0, 0, 1), ("100", 100, 0, 0, 1), ("1,000", 1000, 0, 0, 1),
        ("30,000", 30000, 0, 0, 1), ("2,000,000", 2000000, 0, 0, 5),
        ("2,000 on ticks of 1", 2000, 0, 1, 1), ("2,000 on ticks of 5", 2000, 0, 5, 1),
        ("200,000 on ticks of 1", 200000, 0, 1, 2),
        ("100 on ticks of 1", 100, 0, 1, 1), ("100, AR(0.8)", 100, 0.8, 0, 1),
        ("400, AR(0.8)", 400, 0.8, 0, 1), ("400, AR(0.95)", 400, 0.95, 0, 1),
        ("2,000, AR(0.5)", 2000, 0.5, 0, 2), ("2,000, AR(0.8)", 2000, 0.8, 0, 2),
        ("50,000, AR(0.8)", 50000, 0.8, 0, 2), ("5,000, AR(0.98)", 5000, 0.98, 0, 2),
    ]
    for label, n, rho, tick, thinning in cases:
        count = trials // thinning
        row(label, [count, *(
            percent(s["models"][0]["ks"]["p"] < 0.05
                    for s in fits(maker(truth, n, rho, tick), count, name))
            for name, truth in TRUTHS.items())])


def coverage(trials: int) -> None:
    truth = TRUTHS["exgauss"]
    percents = (10, 50, 90, 95)
    heading("95% intervals that cover the truth, in percent of those given",
            ["mean", *(f"p{q}" for q in percents)])

    def measure(label: str, make: Make, truths: Any) -> None:
        found = [s["intervals"] for s in fits(make, trials, "normal")]
        wanted = {"mean": truths.mean(), **{f"p{q}": truths.ppf(q / 100) for q in percents}}
        given = {key: [i[key] for i in found if i[key]] for key in wanted}
        row(label, [percent(low <= value <= high for low, high in given[key])
                    if len(given[key]) > trials / 2 else "none" for key, value in wanted.items()])

    for n, rho in ((30, 0), (200, 0), (2000, 0), (200, 0.5), (2000, 0.8), (50000, 0.8),
                   (5000, 0.98)):
        measure(f"{n:,}" + (f", AR({rho})" if rho else ""), maker(truth, n, rho), truth)
    for runs in (3, 10):
        # Each run has its own normal offset of sd 3, so all runs together have sigma 5.
        measure(f"{runs} runs of 400 that differ",
                lambda: np.add(truth.rvs((runs, 400), random_state=rng),
                               rng.normal(0, 3, (runs, 1))).astype(np.float64),
                stats.exponnorm(2, 100, 5))


def notes(trials: int) -> None:
    heading("Notes on clean samples of all eight families, in percent", NOTES)
    for n, rho in ((50, 0), (200, 0), (1000, 0), (30000, 0), (2000, 0.8)):
        found = [{note["code"] for note in s["notes"]} for truth in TRUTHS.values()
                 for s in fits(maker(truth, n, rho), trials // 4, "normal")]
        row(f"{n:,}" + (f", AR({rho})" if rho else ""),
            [percent(code in codes for codes in found) for code in NOTES])


def standard_errors(trials: int) -> None:
    heading("Reported standard error over the estimates' real spread, lowest and highest parameter",
            TRUTHS)

    def ratios(name: str, n: int) -> str:
        found = [s["models"][0] for s in fits(maker(TRUTHS[name], n), trials // 2, name)]
        found = [m for m in found if m["standard_errors"]]
        each = [np.median([m["standard_errors"][key] for m in found])
                / np.std([m["params"][key] for m in found]) for key in found[0]["params"]]
        return f"{min(each):.2f}, {max(each):.2f}"

    for n in (1000, 30000):
        row(f"{n:,}", [ratios(name, n) for name in TRUTHS])


def buckets(trials: int) -> None:
    narrow, other = 60 * 1.03 ** np.arange(60), 61 * 1.045 ** np.arange(40)
    wide = np.array([95, 101, 103, 106, 110, 115, 122, 130])
    count = trials // 6
    heading("On buckets: true models rejected, and false modes, timers or outliers, in percent",
            ["trials", *TRUTHS, "false notes"])

    def fit(name: str, n: int, layouts: list[Any], batch: int) -> list[Tree]:
        rows = ["name,run,edge,hits"]
        for series in range(min(8, count - batch)):
            for run, layout in enumerate(layouts):
                edges = np.append(layout, np.inf)
                hits = rng.multinomial(n, np.diff(TRUTHS[name].cdf(edges), prepend=0))
                rows += [f"s{series},{run},{edge},{k}" for edge, k in zip(edges, hits)]
        return list(analyse("pdist_fit", "\n".join(rows), column="edge", count="hits", run="run",
                            buckets="upper", models=name, seed=batch)["series"])

    cases: list[tuple[str, int, list[Any]]] = [
        ("200 in buckets 3% wide", 200, [narrow]),
        ("2,000,000 in buckets 3% wide", 2000000, [narrow]),
        ("20,000 in 9 buckets, the last open", 20000, [wide]),
        ("2 runs of 10,000, no edge shared", 10000, [narrow, other])]
    for label, n, layouts in cases:
        found = [[s for batch in range(0, count, 8) for s in fit(name, n, layouts, batch)]
                 for name in TRUTHS]
        row(label, [count,
                    *(percent(s["models"][0]["ks"]["p"] < 0.05 for s in each) for each in found),
                    percent(any(note["code"] in NOTES for note in s["notes"])
                            for each in found for s in each)])


def main() -> None:
    tables = {f.__name__: f for f in (rejection, coverage, notes, standard_errors, buckets)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", choices=tables, action="append", help="default: all")
    parser.add_argument("--trials", type=int, default=1000)
    arguments = parser.parse_args()
    for name in arguments.table or tables:
        tables[name](arguments.trials)


if __name__ == "__main__":
    main()
