"""Inputs, and command lines that between them reach every key of every command's result."""
import math
import random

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
        "sizes.csv": table("n,time_ms", ((2**k, 2**k * (1 + 9 * (k > 9)) * (1 + noise(200)))
                                         for k in range(1, 20))),
        "grid.csv": table("rows,cols,time_ms", ((r, c, 3 + r * c + noise(9))
                                                for r in range(1, 5) for c in range(1, 5))),
        "loads.csv": table("n,throughput", (
            (n, 90 * n / (1 + 0.03 * (n - 1) + 4e-4 * n * (n - 1)) + noise(1)) for n in loads)),
        "history.csv": table("date,time_ms", (
            (f"2024-{1 + i // 28:02}-{1 + i % 28:02}", 10 + 5 * (i > 45) + math.sin(i * i) / 9)
            for i in range(56))),
    }


ORDINARY = [
    "summary old.csv --quantiles 99.9",
    "summary old.csv --stream",
    "summary history.csv --time date --column time_ms",
    "fit old.csv --quantiles 99.9 --replicates 20",
    "fit modes.csv --replicates 20",
    "compare old.csv new.csv --gate",
    "compare old.csv --paired",
    "check old.csv --ref p50=10,None,0.1,ms --write-refs refs.json --system ci:x",
    "check modes.csv --shape exponential --replicates 20",
    "check old.csv --sanity absent",
    "run true echo --max-samples 12 --gate",
    "run ./absent/{n} --shell --scan n=1",
    "scale sizes.csv --param n --predict 1e7",
    "scale grid.csv --param rows --param cols --predict 9,9",
    "capacity loads.csv --param n --arrival 500 --burst 10 --unit ops/s",
    "trend history.csv --gate",
]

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

DEGENERATE = [
    f"{command.format(name)} {name} --column {'elapsed' if name == 'failed.csv' else 'time_ms'}"
    for name in DEGENERATE_FILES
    for command in ("summary", "fit --replicates 20", "compare --gate {}", "check --shape normal",
                    "scale --param n --predict 9", "capacity --param n --arrival 9", "trend --gate")
]


class CasesTest(CommandTest):
    def setUp(self):
        super().setUp()
        for name, text in (ordinary_files() | DEGENERATE_FILES).items():
            self.write(name, text)

    def report(self, line, form):
        """The report whatever the verdict, or None if the input was refused."""
        process = self.start(*line.split(), "--format", form)
        out, errors = process.communicate(timeout=120)
        if process.returncode == 2 and line in DEGENERATE:
            return None
        self.assertIn(process.returncode, (0, 1, 3), f"{line}: {errors}")
        return out
