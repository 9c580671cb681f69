#!/usr/bin/env python3
"""The first three lines of a report say what was found and what to do, and the rest agrees."""
import json
import random
import re
import unittest

from cases import ORDINARY, STATUSES, CasesTest, table
from test_plain import attempts, flat, troubled_series

ALL_CLEAR = "No action is needed"


class Openings(CasesTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(1)

    def assert_opens_well(self, text):
        """A finding, and then advice that ends by the third line. The title comes later."""
        lines = text.splitlines()[:3]
        self.assertRegex(" ".join(lines), r"\S.* → [A-Z].*[.:]", text)
        self.assertNotIn(" · ", lines[0], text)
        self.assertLessEqual(max(len(line) for line in lines if not line.startswith(" ")), 80, text)
        advice = re.search(r"→ .*", text)[0]
        self.assertRegex(advice, r"[.:]$", text)

    def suite(self, file, names, runs=5, level=lambda name, run: 100, noise=0.2):
        return self.write(file, table("name,run,time_ms", (
            (name, run, self.random.gauss(level(name, run), noise))
            for name in names for run in range(runs))))

    def test_every_command_on_every_kind_of_input(self):
        for line in STATUSES:
            if not line.startswith("run ./absent"):
                with self.subTest(line):
                    self.assert_opens_well(self.report(line, "text"))

    def test_troubled_series(self):
        for case in range(25):
            self.write("x.jtl", attempts(troubled_series(self.random)))
            for command in ("summary", "fit --replicates 9", "tail", "explain"):
                with self.subTest(case=case, command=command):
                    self.assert_opens_well(self.succeeds(*command.split(), "x.jtl"))

    def test_every_format_for_people_gives_the_same_advice(self):
        for line in ORDINARY:
            if not line.startswith("run"):
                advice = re.search(r"→ [A-Za-z ]+", self.report(line, "text"))[0]
                for form in ("markdown", "html"):
                    self.assertIn(advice, self.report(line, form), line)

    def test_long_names_leave_room_for_the_advice_and_stay_apart(self):
        for pattern in ("select {} from a table " + "with a long clause " * 9,
                        "a long prefix that all share " * 5 + "n={}"):
            names = [pattern.format(k).strip() for k in range(1, 5)]
            old = self.suite("old.csv", names, 30)
            new = self.suite("new.csv", names, 30, lambda name, run: 100 + 50 * names.index(name))
            late = self.suite("late.csv", names, 30,
                              lambda name, run: 100 + 50 * (run >= 20) * names.index(name))
            for arguments in (["summary", new], ["compare", old, new, "--run", "run"],
                              ["trend", late], ["tail", late]):
                text = self.succeeds(*arguments, "--column", "time_ms")
                self.assert_opens_well(text)
                self.assertRegex(flat(text).split("→")[0], "select 4 from|n=4")
                self.assertIn(f"  {names[3]}\n", text)

    def test_a_name_that_differs_only_in_its_middle_is_never_cut(self):
        names = [f"{'a' * 40}{k}{'z' * 40}" for k in range(3)]
        text = self.succeeds("summary", self.suite(
            "x.csv", names, level=lambda name, run: 100 * (1 + names.index(name))),
            "--column", "time_ms")
        self.assertIn(f"The slowest is {names[2]} ", flat(text))

    def test_what_could_have_gone_unseen_is_the_end_of_the_interval_in_its_row(self):
        for options, worse_end in (([], lambda low, high: high - 1),
                                   (["--higher-is-better"], lambda low, high: 1 - low)):
            line = ["compare", self.suite("old.csv", "abcd", noise=9),
                    self.suite("new.csv", "abcd", noise=9), "--run", "run", *options]
            found = json.loads(self.succeeds(*line, "--format", "json"))["comparisons"]
            ends = {c["name"]: worse_end(*c["interval"]) for c in found
                    if c["verdict"] == "inconclusive" and not c["unconfirmed"]}
            size, name = re.search(r"worse by up to ([\d.]+)%.* hide the most is (\w)",
                                   flat(self.succeeds(*line))).groups()
            self.assertAlmostEqual(float(size) / 100, max(ends.values()), delta=0.005)
            self.assertEqual(name, max(ends, key=ends.get))

    def test_a_comparison_is_all_clear_only_if_nothing_is_worse_unsure_or_gone(self):
        old = self.suite("old.csv", "abc")
        for names, level, noise, is_clear in (
                ("abc", lambda name, run: 100, 0.2, True),
                ("abc", lambda name, run: 80, 0.2, True),
                ("ab", lambda name, run: 100, 0.2, False),
                ("abc", lambda name, run: 100 + 9 * (-1) ** run * (name == "b"), 0.2, False),
                ("abc", lambda name, run: 1 if name == "b" else 100, 0.01, False),
                ("abc", lambda name, run: 120 if name == "b" else 100, 0.2, False)):
            new = self.suite("new.csv", names, level=level, noise=noise)
            for gate in ([], ["--gate"]):
                text = self.start("compare", old, new, "--run", "run", *gate).communicate()[0]
                self.assert_opens_well(text)
                self.assertEqual(ALL_CLEAR in text, is_clear, text)

    def test_a_trend_is_all_clear_only_if_nothing_got_worse_or_too_good(self):
        for since, level, words in ((99, 100, ALL_CLEAR), (50, 80, ALL_CLEAR),
                                    (15, 130, "at build 15"), (50, 130, "See what changed"),
                                    (50, 0.5, "work is still done")):
            for names in ("b", "abc"):
                history = self.suite("h.csv", names, 60, noise=0.02, level=lambda name, run: (
                    level if name == "b" and run >= since else 100))
                text = self.succeeds("trend", history, "--run", "run")
                self.assert_opens_well(text)
                self.assertIn(words, " ".join(text.splitlines()[:3]))
                self.assertEqual(ALL_CLEAR in text, words == ALL_CLEAR)

    def test_a_trend_leads_with_failures_that_rose_even_without_a_gate(self):
        files = [self.write(f"{build:02}.jtl", attempts(
            ("a", 100 + i % 7, build < 16 or i % 3 > 0) for i in range(150)))
            for build in range(20)]
        self.assertRegex(self.succeeds("trend", *files), r"\A.* fail more often\. → Find out why")

    def test_no_advice_says_that_all_is_well_beside_bad_news(self):
        def log(file, slow=lambda name, i: 0, fails=lambda name, i: False, names="ab"):
            return self.write(file, table("name,run,time_ms,success", (
                (name, i % 5, self.random.gauss(100, 1) + slow(name, i), not fails(name, i))
                for name in names for i in range(1000))))
        clean, failing = log("clean.csv"), log("failing.csv", fails=lambda name, i: i % 2)
        tail = log("tail.csv", lambda name, i: 5000 * (name == "b" and i % 7 == 0))
        dead = log("dead.csv", fails=lambda name, i: name == "b")
        negative = log("negative.csv", lambda name, i: -200 * (i == 9))
        self.assertIn(ALL_CLEAR, self.succeeds("compare", clean, log("same.csv"), "--run", "run"))
        for old, new, words in ((clean, tail, "slow samples"), (clean, dead, "no valid sample"),
                                (failing, failing, "why attempts fail"),
                                (clean, negative, "below zero")):
            for only in ([], ["--match", "b"]):
                text = self.succeeds("compare", old, new, "--run", "run", *only)
                self.assertIn(words, " ".join(text.splitlines()[:3]))
                self.assertNotIn(ALL_CLEAR, text)
        self.assertNotIn(ALL_CLEAR, self.succeeds("trend", *[
            log(f"{build}.csv", fails=lambda name, i: i % 2) for build in range(9)]))

    def test_one_of_two_is_preferred_only_if_nothing_speaks_for_the_other(self):
        for slow, fails, options, is_clear in ((0, 0, [], True), (0.15, 0, [], False),
                                               (0.15, 0, ["--stat", "p50,p95"], False),
                                               (0, 0.6, [], False)):
            for names in ("ab", "ba"):
                self.write("x.csv", table("name,run,time_ms,success", (
                    (name, i % 5, self.random.gauss(100, 1) if name == "a" else
                     self.random.gauss(70, 1) + 5000 * (self.random.random() < slow),
                     name == "a" or self.random.random() >= fails)
                    for name in names for i in range(1000))))
                text = self.succeeds("compare", "x.csv", "--run", "run", *options)
                self.assertEqual("prefer" in text, is_clear, text)
                self.assertNotIn("prefer a", text)

    def test_an_older_loss_counts_while_most_of_it_remains(self):
        for level, remains in ((lambda run: 100 + 2 * min(run, 40), True),
                               (lambda run: 100 if run < 20 else 200 if run < 40 else 185, True),
                               (lambda run: 100 if run < 20 else 200 if run < 40 else 105, False)):
            history = self.suite("h.csv", "a", 90, level=lambda name, run: level(run))
            text = self.succeeds("trend", history, "--run", "run")
            self.assertEqual(["got worse earlier" in text, ALL_CLEAR in text],
                             [remains, not remains], text)

    def test_a_history_of_any_length_can_be_too_good(self):
        for builds in (2, 4, 12):
            rows = [("a", 100 + i / 9) for i in range(12)]
            rows += [("b", 100 + i / 9) for i in range(builds - 1)] + [("b", 0.5)]
            self.write("x.csv", table("name,time_ms", rows))
            found = json.loads(self.succeeds("trend", "x.csv", "--gate", "--format", "json"))
            self.assertEqual(found["series"][1]["plots"]["is_too_good"],
                             "too_good" in [doubt["code"] for doubt in found["gate_doubts"]])
            self.assertTrue(found["series"][1]["plots"]["is_too_good"], builds)

    def test_the_percentile_that_judges_a_worse_tail_is_on_its_side(self):
        for sign, options, stat in ((1, [], "p95"), (-1, ["--higher-is-better"], "p5")):
            old, new = (self.write(f"{step}.csv", table("run,value", (
                (i % 5, self.random.gauss(100, 1) + sign * step * (i % 7 == 0))
                for i in range(2000)))) for step in (0, 60))
            self.assertIn(f"--stat {stat} judges",
                          self.succeeds("compare", old, new, "--run", "run", *options))

    def test_the_worst_of_several_curves_leads(self):
        self.write("x.csv", table("name,n,time_ms", (
            (name, 2**k, (2**k) ** power * self.random.gauss(1, 0.001))
            for name, power in (("a", 1), ("b", 3), ("c", 2)) for k in range(1, 10))))
        self.assertRegex(self.succeeds("scale", "x.csv", "--param", "n"), r"\Ab: .* n\^3")
        self.write("x.csv", table("name,n,throughput", (
            (name, n, one * n / (1 + 0.03 * (n - 1) + 4e-4 * n * (n - 1)))
            for name, one in (("a", 90), ("b", 9)) for n in (1, 2, 4, 8, 16, 32, 64, 128))))
        text = flat(self.succeeds("capacity", "x.csv", "--param", "n", "--arrival", "500"))
        self.assertRegex(text, r"^b: [^→]* collapses\.[^→]* → Limit the arrivals")

    def test_a_run_with_references_opens_with_what_they_judged(self):
        line = ["run", "sleep 0.01", "--max-samples", "12", "--ref", "p50<=9s"]
        self.assertRegex(self.succeeds(*line), r"\AGate passed.*\. [A-Z]")
        self.assertNotRegex(self.succeeds(*line, "sleep 0.05"), r"Gate passed\. Worse")

    def test_a_check_that_counts_failures_does_not_say_that_they_are_left_out(self):
        self.write("x.jtl", attempts(("a", self.random.randint(900, 4000), False) if i % 5 == 0 else
                                     ("a", self.random.randint(90, 120), True) for i in range(500)))
        text = flat(self.exits(1, "check", "x.jtl", "--ref", "p90<=500ms"))
        self.assertIn("That counts 100 failed attempts", text)
        self.assertNotRegex(text, "Left out|--keep-failed|without them")
        text = flat(self.exits(1, "check", "x.jtl", "--slo", "90%<9s"))
        self.assertIn("100 attempts failed. An objective counts them as bad", text)
        self.assertNotIn("Left out", text)
        self.assertIn("Left out 100",
                      self.exits(0, "check", "x.jtl", "--slo", "90%<9s", "--ignore-failures"))

    def test_the_ends_of_intervals_rise_with_their_percentiles(self):
        """A wandering level leaves the median far less sure than the stalls above it."""
        for case in range(12):
            level, values = 100, []
            for i in range(3000):
                level += self.random.gauss(0, 0.05)
                values.append(level + self.random.expovariate(0.05) * (self.random.random() < 0.2))
            self.write("x.csv", table("time_ms", ([value] for value in values)))
            fit, tail = (json.loads(self.succeeds(*command.split(), "x.csv", "--quantiles", "75,85",
                                                  "--format", "json"))["series"][0]
                         for command in ("fit --models normal --replicates 1", "tail"))
            for intervals in ([fit["intervals"].get(key) for key in fit["quantiles"]],
                              [r["interval"] for r in tail["ladder"] if r["basis"] == "observed"]):
                for side in (0, 1):
                    ends = [ends[side] for ends in intervals if ends and ends[side] is not None]
                    self.assertEqual(ends, sorted(ends), case)

    def test_a_share_that_is_all_but_for_rounding_reads_as_all(self):
        self.write("x.csv", table("time_ms", ([9 if i % 20 == 7 else 1] for i in range(40))))
        self.assertIn(" 100% of the error budget",
                      flat(self.exits(3, "check", "x.csv", "--slo", "95%<5ms")))


if __name__ == "__main__":
    unittest.main()
