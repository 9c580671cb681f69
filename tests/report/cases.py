"""Inputs, and command lines that between them reach every key of every command's result."""
import math
import random
import shlex

from command import CommandTest


def table(header, rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [[header], *rows])


def ordinary_files():
    noise = random.Random(1).expovariate
    loads = (1, 2, 4, 8, 16, 32, 64, 128)
    return {
        "old.csv": table("name,time_ms", ((n, 10 + noise(1)) for n in "abc" for _ in range(300))),
        "new.csv": table("name,time_ms", ((n, 15 + noise(1)) for n in "abd" for _ in range(300))),
        "modes.csv": table("time_ms", ([10 + 30 * (noise(1) > 1) + noise(1)] for _ in range(600))),
        "timeouts.csv": table("timeStamp,elapsed,label,success", (
            (1700000000000 + i, 90 + i % 9 if i % 7 else 5000, "a", i % 7 > 0) for i in range(99))),
        "sizes.csv": table("n,time_ms", ((2**k, 2**k * (1 + 9 * (k > 9)) * (1 + noise(200)))
                                         for k in range(1, 20))),
        "grid.csv": table("rows,cols,time_ms", ((r, c, 3 + r * c + noise(9))
                                                for r in range(1, 5) for c in range(1, 5))),
        "loads.csv": table("n,throughput", (
            (n, 90 * n / (1 + 0.03 * (n - 1) + 4e-4 * n * (n - 1)) + noise(1)) for n in loads)),
        "ramp.csv": table("timeStamp,elapsed,label,success,allThreads", (
            (1700000000000 + 30000 * k + 1000 * i // n, 20 + n, "a", n < 8 or i % 5 > 0, n)
            for k, n in enumerate(loads[:4]) for i in range(30 * n))),
        "service.csv": table("path,bytes,rank,time_ms", (
            (path, size, rank, 10 + noise(1) + 9 * (path == "b") + 7 * (size > 90) + 5 * (rank < 9)
             + 900 * (i % 50 == 0))
            for i in range(1500)
            for path, size, rank in [("abcdefg"[i % 7], i * 37 % 101, i * 53 % 103)])),
        "waves.csv": table("time_ms", ((10 + i % 40 / 5 + noise(1),) for i in range(600))),
        "suite.csv": table("name,time_ms",
                           ((n, 10 + noise(1)) for n in "abcdef" for _ in range(9))),
        "nightly.csv": table("date,name,time_ms", ((f"2024-03-{day:02}", n, 10 + noise(1))
                                                   for day in range(1, 9) for n in "abcde")),
        "drift.csv": table("time_ms", ((100 + i + i * 7 % 5,) for i in range(40))),
        "history.csv": table("date,time_ms", (
            (f"2024-{1 + i // 28:02}-{1 + i % 28:02}", 10 + 5 * (i > 45) + math.sin(i * i) / 9)
            for i in range(56))),
    }


# Each with its exit status.
ORDINARY = {
    "summary old.csv --quantiles 99.9": 0,
    "summary old.csv --stream": 0,
    "summary old.csv --sort spread --top 2": 0,
    "summary history.csv --time date --column time_ms": 0,
    "fit old.csv --quantiles 99.9 --replicates 20": 0,
    "summary timeouts.csv": 0,
    "fit timeouts.csv --replicates 20": 0,
    "tail timeouts.csv --horizon 1s --interval 100ms": 0,
    "tail old.csv --horizon 1000": 0,
    "explain service.csv --column time_ms": 0,
    "explain ramp.csv": 0,
    "explain waves.csv": 0,
    "explain old.csv": 0,
    "explain one.csv": 0,
    "check old.csv --slo 90%<20ms --slo a:99.9%<20ms": 3,
    "fit modes.csv --replicates 20": 0,
    "compare old.csv new.csv --gate": 1,
    "compare old.csv --paired": 0,
    "compare suite.csv suite.csv --history nightly.csv --label a --label b": 0,
    "check old.csv --ref p50=10,None,0.1,ms --write-refs refs.json --system ci:x": 0,
    "check old.csv --ref p50=10,-0.1,0.1": 0,
    "check modes.csv --shape exponential --replicates 20": 1,
    "check old.csv --sanity absent": 3,
    "run 'sleep 0.01' true --max-samples 12 --gate": 0,
    "run ./absent/{n} --shell --scan n=1": 3,
    "scale sizes.csv --param n --predict 1e7": 0,
    "scale grid.csv --param rows --param cols --predict 9,9": 0,
    "capacity loads.csv --param n --arrival 500 --burst 10 --unit ops/s": 0,
    "capacity ramp.csv --param allThreads --arrival 3": 0,
    "trend history.csv --gate": 1,
    "trend drift.csv --gate": 1,
}

DEGENERATE_FILES = {
    "one.csv": table("n,time_ms", [(1, 5)]),
    "two.csv": table("n,time_ms", [(1, 5), (2, 7)]),
    "constant.csv": table("n,time_ms", ((n, 7) for n in range(1, 40))),
    "zeros.csv": table("n,time_ms", ((n, 0) for n in range(1, 40))),
    "signs.csv": table("n,time_ms", ((n, n - 9) for n in range(1, 20))),
    "wild.csv": table("n,time_ms", ((n, 1e20 if n % 2 else 1e-20) for n in range(1, 20))),
    "failed.csv": table("timeStamp,elapsed,label,success,n",
                        ((1700000000000 + n, 5, "a", "false", n) for n in range(1, 5))),
}

NO_SHAPE = "cannot be judged. There are too few samples or distinct values to test a shape."

# For each command and file, the exit status and what the text report says.
OUTCOMES = {
    "summary": {
        "one.csv": (0, "The only sample is 5 ms."),
        "two.csv": (0, "The median is 6.000 ms; the middle 80% lie from 5.200 ms to 6.800 ms."),
        "constant.csv": (0, "Every sample is 7 ms."),
        "zeros.csv": (0, "Every sample is 0 ms."),
        "signs.csv": (0, "The median is 1.00 ms; the middle 80% lie from -6.20 ms to 8.20 ms."),
        "wild.csv": (0, "The median is 1e+17 s; the middle 80% lie from 1e-23 s to 1e+17 s."),
        "failed.csv": (0, "Every attempt failed, after 5.00 ms. → Find out why"),
    },
    "fit --replicates 20": {
        "one.csv": (0, "The only sample is 5 ms."),
        "two.csv": (0, "2 samples say little about the shape of the noise."),
        "constant.csv": (0, "Every sample is 7 ms."),
        "zeros.csv": (0, "Every sample is 0 ms."),
        "signs.csv": (0, "(min) is -8.00 ms, and the scale (mean - min) is 9.00 ms."),
        "wild.csv": (0, "19 samples say little about the shape of the noise."),
        "failed.csv": (0, "Every attempt failed, after 5.00 ms. → Find out why"),
    },
    "tail --horizon 100 --interval 1ms": {
        "one.csv": (0, "The only sample is 5 ms."),
        "two.csv": (0, "There is no estimate from p90 on, because there are too few samples"),
        "constant.csv": (0, "Every sample is 7 ms."),
        "zeros.csv": (0, "Every sample is 0 ms."),
        "signs.csv": (0, "8 times are below zero"),
        "wild.csv": (0, "p90 is 1e+17 s"),
        "failed.csv": (0, "Every attempt failed, after 5.00 ms. → Find out why"),
    },
    "explain": {
        "one.csv": (0, "The only sample is 5 ms."),
        "two.csv": (0, "Stalls, rhythms and phases take at least 20 samples to find."),
        "constant.csv": (0, "Every sample is 7 ms."),
        "zeros.csv": (0, "Every sample is 0 ms."),
        "signs.csv": (0, "8 times are below zero"),
        "wild.csv": (0, "This input cannot show why it is slow"),
        "failed.csv": (0, "Every attempt failed, after 5.00 ms. → Find out why"),
    },
    # A file against itself. Without --strict, an inconclusive comparison passes.
    "compare --gate {}": {
        "one.csv": (0, "Inconclusive: no change shows"),
        "two.csv": (0, "Inconclusive: no change shows"),
        "constant.csv": (0, "Inconclusive: no change shows"),
        "zeros.csv": (0, "zero on both sides"),
        "signs.csv": (3, "time_ms has times below zero that could turn its verdict."),
        "wild.csv": (0, "Inconclusive: no change shows"),
        "failed.csv": (3, "Gate invalid: this cannot be judged."),
    },
    "check --shape normal": {
        "one.csv": (3, NO_SHAPE),
        "two.csv": (3, NO_SHAPE),
        "constant.csv": (3, NO_SHAPE),
        "zeros.csv": (3, NO_SHAPE),
        "signs.csv": (3, "The distance is past the tolerance, but the test is too weak to tell."),
        "wild.csv": (3, NO_SHAPE),
        "failed.csv": (3, "The shape of a cannot be judged. Every sample failed."),
    },
    "scale --param n --predict 9": {
        "one.csv": (0, "Too few points to tell."),
        "two.csv": (0, "Too few points to tell."),
        "constant.csv": (0, "7.00 ms at any size."),
        "zeros.csv": (0, "0 ms at any size."),
        "signs.csv": (0, "1.00 ms an item, less 9.00 ms in all."),
        "wild.csv": (0, "No law fits well;"),
        "failed.csv": (0, "Too few points to tell."),
    },
    "capacity --param n --arrival 9": {
        "one.csv": (0, "Too few loads to tell."),
        "two.csv": (0, "Perhaps 40% of the work is serial, but no limit is proven."),
        "constant.csv": (0, "of the work is serial, but no limit is proven."),
        "zeros.csv": (0, "Too few loads to tell."),
        "signs.csv": (0, "No law of scaling fits"),
        "wild.csv": (0, "No law of scaling fits"),
        "failed.csv": (0, "Too few loads to tell."),
    },
    "trend --gate": {
        "one.csv": (3, "A history of 1 build is too short to show a change."),
        "two.csv": (3, "A history of 2 builds is too short to show a change."),
        "constant.csv": (0, "No change: it stays near 7.00 ms."),
        "zeros.csv": (0, "No change: it stays near 0 ms; its latest build may be too good"),
        "signs.csv": (1, "Reason: time_ms drifted steadily worse from -8.00 ms to 10.00 ms"),
        "wild.csv": (0, "No change:"),
        "failed.csv": (3, "A history of 0 builds is too short to show a change."),
    },
}

DEGENERATE = {
    f"{command.format(name)} {name} --column {'elapsed' if name == 'failed.csv' else 'time_ms'}":
    outcomes[name] for name in DEGENERATE_FILES for command, outcomes in OUTCOMES.items()
}

STATUSES = ORDINARY | {line: status for line, (status, _) in DEGENERATE.items()}


class CasesTest(CommandTest):
    def setUp(self):
        super().setUp()
        for name, text in (ordinary_files() | DEGENERATE_FILES).items():
            self.write(name, text)

    def report(self, line, form, *options):
        """The report of one of the lines above, which must end with its status."""
        return self.exits(STATUSES[line], *shlex.split(line), "--format", form, *options)
