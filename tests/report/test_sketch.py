#!/usr/bin/env python3
"""--stream, `pdist sketch`, and pdist-mpi where it was built."""
import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from command import PDIST, CommandTest

STORED = Path(__file__).resolve().parents[1] / "stored"
MPIEXEC = shutil.which("mpiexec.mpich") or shutil.which("mpiexec")


def shard(number, rows=30000):
    return "name,size,time_ms\n" + "".join(
        f"{'ab'[i % 2]},{i % 3},{'NA' if i == 9 else 10 + number + i * 7919 % 10007 / 100}\n"
        for i in range(rows))


class Sketches(CommandTest):
    def series(self, *arguments):
        return json.loads(self.exits(0, *arguments, "--format", "json"))["series"]

    def test_sketches_merge_in_place_and_keep_their_facts(self):
        names = [self.write(f"{i}.csv", shard(i)) for i in range(3)]
        self.exits(0, "sketch", names[0], "--param", "size", "-o", "all.pdsk")
        self.exits(0, "sketch", "all.pdsk", *names[1:], "--param", "size", "-o", "all.pdsk")
        exact = self.series("summary", *names, "--pool", "--param", "size")
        for want, got in zip(exact, self.series("summary", "all.pdsk"), strict=True):
            for key in ("name", "metric", "parameters", "unit", "n", "missing", "min", "max"):
                self.assertEqual(got[key], want[key])
            self.assertAlmostEqual(got["variance"] / want["variance"], 1, places=12)
        self.refuses("also an input", "sketch", names[0], "-o", names[0])

    def test_comparisons_say_that_they_are_approximate(self):
        self.exits(0, "sketch", self.write("s.csv", shard(0).replace("_ms", "_s")), "-o", "s.pdsk")
        found = json.loads(self.exits(0, "compare", self.write("ms.csv", shard(0)), "s.pdsk",
                                      "--match", "a", "--stat", "mean", "--format", "json"))
        self.assertAlmostEqual(found["comparisons"][0]["ratio"], 1000, places=9)
        self.assertIn("approximate", [n["code"] for n in found["comparisons"][0]["notes"]])

    def test_what_needs_order_or_runs_is_refused_or_explained(self):
        self.refuses("--run needs", "compare", "a.csv", "a.csv", "--stream", "--run", "1")
        self.refuses("--paired needs", "compare", "a.csv", "a.csv", "--stream", "--paired")
        self.assertIn("a sketch does", self.succeeds("summary", "a.csv", "--stream", "--skip=9"))

    def test_curves_say_that_they_are_approximate(self):
        rows = "".join(f"{size},{size + i / 1000}\n" for size in range(1, 7) for i in range(50))
        self.exits(0, "sketch", self.write("c.csv", "size,time_ms\n" + rows), "--param", "size",
                   "-o", "c.pdsk")
        for command in ("scale", "capacity"):
            self.assertIn('"approximate"',
                          self.exits(0, command, "c.pdsk", "--param", "size", "--format", "json"))

    def test_past_the_memory_limit_streaming_is_the_way_on(self):
        name = self.write("long.csv", "1\n2\n" * 200000)
        self.refuses("--stream", "summary", name, "--memory-limit", "2M")
        streamed = self.series("summary", name, "--memory-limit", "2M", "--stream")
        self.assertEqual(streamed[0]["mean"], 1.5)

    def test_a_stored_sketch_of_version_1_opens(self):
        series, = self.series("summary", STORED / "sketch-1.pdsk")
        self.assertEqual([series[key] for key in ("unit", "n", "min", "max", "mean")],
                         ["ms", 9000, 1, 9000, 4500.5])
        self.assertAlmostEqual(series["quantiles"]["p90"], 8100, delta=18)


@unittest.skipUnless(MPIEXEC and os.path.exists(PDIST + "-mpi"), "needs MPI")
class Ranks(CommandTest):
    def ranks(self, *arguments):
        return subprocess.run([MPIEXEC, "-n", "4", PDIST + "-mpi", *arguments], cwd=self.folder,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)

    def test_four_ranks_report_what_one_process_does(self):
        names = [self.write(f"{i}.csv", shard(i)) for i in range(6)]
        for line in (["fit", *names, "--pool", "--where", "size=1", "--format", "json"],
                     ["summary", *names[:2], "--by", "size", "--column", "3", "--details"]):
            self.assertEqual(self.ranks(*line).stdout, self.exits(0, *line, "--stream"))
        self.ranks("sketch", *names, "-o", "many.pdsk")
        self.exits(0, "sketch", *names, "-o", "one.pdsk")
        self.assertEqual(*((self.folder / name).read_bytes() for name in ("many.pdsk", "one.pdsk")))

    def test_a_fault_on_any_rank_gives_one_message(self):
        bad = self.write("bad.csv", "1\n2\noops\n")
        cases = [("bad.csv:3", ["fit", *["a.csv"] * at, bad, "absent", bad, *["a.csv"] * 5])
                 for at in (0, 3)]
        cases += [("no option", ["fit", "--nonsense"]), ("name them", ["fit"]),
                  ("summary, fit and sketch", ["trend", "a.csv"])]
        for words, line in cases:
            done = self.ranks(*line)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertRegex(done.stderr, rf"\Apdist: [^\n]*{words}[^\n]*\n\Z")


if __name__ == "__main__":
    unittest.main()
