#!/usr/bin/env python3
"""The manual is true: its examples run, its output is today's, and its links lead somewhere."""
import gzip
import json
import os
import re
import subprocess
import unittest
from pathlib import Path

from command import ENVIRONMENT, PDIST, SAMPLES, CommandTest

TOP = Path(__file__).resolve().parents[2]
PAGES = [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))]
LOADS = (1, 2, 4, 8, 16, 32, 64)


def table(header, rows):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def noisy(value, i):
    return value * (1 + i * 37 % 101 / 5000)


def throughput(load):
    return 300 * load / (1 + 0.05 * (load - 1) + 0.002 * load * (load - 1))


REQUESTS = table("endpoint,latency", ((f"/{i % 2}", noisy(9, i)) for i in range(200)))
# The files and programs that the examples speak of.
FILES = {
    **dict.fromkeys(["old-1.csv", "old-2.csv", "new-1.csv", "new-2.csv", "times.csv", "monday.csv",
                     "tuesday.csv", "old.txt", "new.txt"], SAMPLES),
    **dict.fromkeys(["requests.csv", "log.csv"], REQUESTS),
    **{f"builds/{i:02}.json": json.dumps([noisy(5, i + k) for k in range(9)]) for i in range(20)},
    "refs.json": json.dumps({"pdist_references": 1, "references": [{"at_most": 50}]}),
    "access.jsonl": "".join(json.dumps({"http": {"path": "/"}, "latency_ms": noisy(9, i)}) + "\n"
                            for i in range(30)),
    "sizes.csv": table("n,time_ms", ((n, noisy(n, n)) for n in LOADS)),
    "grid.csv": table("rows,cols,time_ms", ((r, c, noisy(r * c, r)) for r in LOADS for c in LOADS)),
    "loads.csv": table("users,throughput", ((n, noisy(throughput(n), n)) for n in LOADS)),
    "nightly.csv": table("date,commit,time_ms",
                         ((f"2024-03-{i:02}", f"c{i}", noisy(5, i)) for i in range(1, 30))),
    "ramp.jtl": table("timeStamp,elapsed,label,responseCode,success,allThreads",
                      ((1700000000000 + 100 * n + i, round(noisy(1e4 * n / throughput(n), i)),
                        "home", 200, "true", n) for n in LOADS for i in range(20))),
    "benchmarks.json": json.dumps({"context": {"num_cpus": 2}, "benchmarks": [
        {"name": f"Sort/{n}", "run_type": "iteration", "iterations": 9, "real_time": noisy(n, n),
         "cpu_time": n, "time_unit": "ns"} for n in LOADS]}),
    "scan.json": json.dumps({"results": [
        {"command": f"make -j{n}", "mean": 1, "parameters": {"threads": str(n)},
         "times": [noisy(300 / throughput(n), i) for i in (1, 2)]} for n in LOADS]}),
}
PROGRAMS = {"benchmark": "seq 100 300", "harness": "seq 100 300", "old": "sleep 0.01",
            "new": ":", "make": ":", "load-test": "echo rate: 42.5 p99 3.1", "jq": "cat"}


def examples(text):
    return re.findall(r"^ +((?:\./\w+ \| )?pdist [a-z]+ .*)$", text, re.M)


class Manual(CommandTest):
    def furnish(self):
        (self.folder / "builds").mkdir()
        (self.folder / "data").symlink_to(TOP / "data")
        (self.folder / "samples.csv.gz").write_bytes(gzip.compress(SAMPLES.encode()))
        for name, text in FILES.items():
            self.write(name, text)
        for name, body in {**PROGRAMS, "pdist": f'exec "{PDIST}" "$@"'}.items():
            (self.folder / self.write(name, f"#!/bin/sh\n{body}\n")).chmod(0o755)
        for _ in range(20):
            self.succeeds("check", "times.csv", "--log", "perf.csv")

    def test_every_example_runs(self):
        self.furnish()
        lines = [line for page in PAGES for line in examples(page.read_text())]
        self.assertGreater(len(lines), 15)
        environment = ENVIRONMENT | {"PATH": f"{self.folder}{os.pathsep}{os.environ['PATH']}",
                                     "GITHUB_STEP_SUMMARY": "summary.md"}
        for line in lines:
            with self.subTest(line):
                quick = line.replace("pdist run", "pdist run --max-samples 12")
                done = subprocess.run(["bash", "-o", "pipefail", "-c", quick],
                                      cwd=self.folder, env=environment, capture_output=True,
                                      stdin=subprocess.DEVNULL, text=True, timeout=120)
                self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)

    def test_the_readme_shows_what_its_command_prints(self):
        shown = re.search(r"```text\n(.*?)```", PAGES[0].read_text(), re.S)[1]
        self.assertEqual(self.succeeds("fit", str(TOP / "data/samples.csv.gz")), shown)

    def test_links_lead_to_a_file_and_a_heading(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(page=page.name, path=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-")
                                               for h in headings])


if __name__ == "__main__":
    unittest.main()
