#!/usr/bin/env python3
"""`pdist run` with real processes. No assertion depends on how long they take."""
import csv
import gzip
import json
import os
import signal
import time
import unittest
from pathlib import Path

from command import CommandTest

STORED = Path(__file__).resolve().parents[1] / "stored"
FEW = ("--warmup", "1", "--max-samples", "3", "--max-time", "600", "--models", "normal")


class Run(CommandTest):
    def result(self, code, *arguments):
        return json.loads(self.exits(code, "run", *FEW, "--format", "json", *arguments))

    def lines(self, name):
        return (self.folder / name).read_text().splitlines()

    def test_words_are_split_without_a_shell_and_values_stay_whole(self):
        self.result(0, r'''sh -c 'printf "[%s]" "$@" >words' - "a b" c\ d '' * x{v}y {w}''',
                    "--scan", "v=1; 2")
        self.assertEqual(self.lines("words"), ["[a b][c d][][*][x1; 2y][{w}]"])
        for words, line in {"--shell": ["ls | wc"], "not closed": ["echo 'a"], "is empty": [" "],
                            "give a command": [], "a second": ["true", "--gate"],
                            "--scan takes": ["true", "--scan", "n"],
                            "would obey": ["echo {n}", "--shell", "--scan", "n=a;b"],
                            "no model": ["true", "--models", "x"],
                            "cannot write": ["touch ran", "--save", "absent/s.csv"]}.items():
            self.refuses(words, "run", *line)
        self.assertFalse((self.folder / "ran").exists())

    def test_hooks_surround_the_samples(self):
        hooks = [word for hook in ("setup", "prepare", "cleanup", "teardown")
                 for word in (f"--{hook}", f"echo {hook} >>log")]
        found = self.result(0, "--shell", *hooks, "echo x >>log", "echo x >>log")
        self.assertEqual(self.lines("log"),
                         ["setup", *["prepare", "x", "cleanup"] * 8, "teardown"])
        self.assertEqual([s["name"] for s in found["series"]], ["echo x >>log", "echo x >>log #2"])
        self.assertGreater(found["series"][0]["measurement"]["overhead"], 0)

    def test_a_scan_compares_commands_at_the_same_values(self):
        found = self.result(0, "true {a}{b}", "echo {a}{b}", "--scan", "a=1,2", "--scan", "b=x,y")
        self.assertEqual([(c["samples"]["old"]["name"], c["name"]) for c in found["comparisons"]],
                         [(f"true {v}", f"echo {v}") for v in ("1x", "1y", "2x", "2y")])
        self.assertIsNone(found["series"][0]["measurement"]["overhead"])

    def test_saved_samples_give_the_same_figures(self):
        found = self.result(0, "echo 'a,\"b\"' {n}", "--scan", "n=1,2", "--save", "s.csv.gz")
        again = json.loads(self.exits(0, "summary", "s.csv.gz", "--format", "json"))
        keys = ("name", "parameters", "unit", "n", "mean", "variance")
        self.assertEqual(*([[s[key] for key in keys] for s in r["series"]] for r in (found, again)))
        with gzip.open(self.folder / "s.csv.gz", "rt") as lines:
            rows = list(csv.DictReader(lines))
        self.assertEqual([row["phase"] for row in rows], ["warmup", *["measured"] * 3] * 2)
        self.assertEqual(rows[0]["host"], os.uname().nodename)
        memory = json.loads(self.exits(0, "summary", "s.csv.gz", "--column", "peak_bytes",
                                       "--format", "json"))["series"][0]
        self.assertEqual(memory["max"], found["series"][0]["measurement"]["peak_memory"])

    def test_a_failure_is_invalid_and_shows_the_end_of_the_output(self):
        third_time = "echo >>n; [ $(wc -l <n) -lt 3 ] || { printf 'a\\n\\033b\\n'; exit 4; }"
        found = self.result(3, "--shell", third_time, "--teardown", "touch torn")
        self.assertEqual((found["failure"]["reason"], found["failure"]["output"], found["series"]),
                         ("it exited with 4", ["a", "?b"], []))
        self.assertTrue((self.folder / "torn").exists())
        for words, line in {"could not be run": ["no-such-program"],
                            "signal 9": ["sh -c 'kill -9 $$'"],
                            "--prepare command exited": ["true", "--prepare", "false"],
                            "| 99999": ["sh -c 'seq 99999; false'"]}.items():
            self.assertIn(words, self.exits(3, "run", *line))

    def test_an_interruption_ends_the_children_and_keeps_the_samples(self):
        hangs = "echo >>n; [ $(wc -l <n) -lt 6 ] || { sleep 600 & echo $! >p; mv p pid; wait; }"
        process = self.start("run", "--shell", hangs, "--warmup", "0", "--max-time", "600",
                             "--save", "s.csv", "--teardown", "touch torn", "--format", "json",
                             preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        while not (self.folder / "pid").exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        found = json.loads(process.communicate(timeout=60)[0])
        self.assertEqual((process.returncode, found["ending"], found["series"][0]["n"]),
                         (0, "interrupted", 5))
        self.assertEqual(len(self.lines("s.csv")), 6)
        self.assertTrue((self.folder / "torn").exists())
        status = Path("/proc", self.lines("pid")[0], "cmdline")
        self.assertFalse(status.exists() and b"sleep" in status.read_bytes())

    def test_a_gate_that_is_cancelled_in_doubt_does_not_pass(self):
        cancels = "echo >>count; [ $(wc -l <count) -lt 3 ] || { kill $PPID; sleep 600; }"
        found = self.result(3, "--shell", "true", cancels, "--gate")
        self.assertEqual((found["ending"], found["gate"], found["series"][0]["n"]),
                         ("interrupted", "invalid", 1))

    def test_stored_samples_of_version_1_open(self):
        series = json.loads(self.exits(0, "summary", STORED / "samples-1.csv", "--format", "json"))
        with open(STORED / "samples-1.csv") as lines:
            times = [float(row["time_s"]) for row in csv.DictReader(lines)
                     if row["phase"] == "measured" and row["parameters"] == "n=2"]
        self.assertEqual([series["series"][1][key] for key in ("name", "n", "max")],
                         ["seq 2", 3, max(times)])


if __name__ == "__main__":
    unittest.main()
