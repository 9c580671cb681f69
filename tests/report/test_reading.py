#!/usr/bin/env python3
"""The first lines of each report say the most important thing, by name, and say nothing twice."""
import json
import random
import re
import unittest

from cases import CasesTest, table


class Reading(CasesTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(1)

    def opening(self, status, *arguments):
        """The first three lines."""
        return " ".join(self.exits(status, *arguments).splitlines()[:3])

    def suite(self, name, count, factor=lambda series, place: 1):
        return self.write(name, table("name,time_ms", (
            (f"s{series}", factor(series, place) * (100 + self.random.expovariate(0.5)))
            for series in range(9) for place in range(count))))

    def test_failures_lead_whether_or_not_they_are_kept(self):
        self.write("x.jtl", table("timeStamp,elapsed,label,success", (
            (1700000000000 + i, 9000 if bad else 90 + i % 11, label, not bad) for i in range(400)
            for label, bad in [("ab"[i % 2], i % 4 == 1)])))
        for command in ("summary", "fit", "tail", "explain"):
            for options in ([], ["--keep-failed"]):
                self.assertRegex(self.opening(0, command, "x.jtl", *options),
                                 r"25% of the attempts failed.* most often in b \(50%\)")
                self.assertIn("50% of the attempts failed",
                              self.opening(0, command, "x.jtl", "--match", "b", *options))
        self.assertRegex(self.succeeds("summary", "x.jtl"), r"\n  b +100 +50% ")

    def test_gates_name_the_worst_and_put_it_first(self):
        old = self.suite("x.csv", 60)
        new = self.suite("y.csv", 60, lambda series, place: {4: 1.5, 7: 2}.get(series, 1))
        late = self.suite("z.csv", 60, lambda series, place: 1 + (series == 7 and place > 49))
        for status, arguments, words in [
                (0, ["compare", old, new], r"Worse: s7 is 2\.\d\d times slower; s4 is 1\.5"),
                (1, ["check", new, "--ref", "p50<=180ms"], r"The median of s7 is 20\d"),
                (0, ["trend", late], r"worse lately: s7 \(\+\d+% at build 51\)")]:
            self.assertRegex(self.opening(status, *arguments), words)
            text = self.exits(status, *arguments)
            self.assertEqual(re.search(r"^(?:  |P: )(s\d)", text, re.M)[1],
                             "s7")
        self.assertIn("Old is x.csv, and new is y.csv. Lower is better.",
                      self.succeeds("compare", old, new))

    def test_fit_tells_one_story_with_the_four_models(self):
        text = self.succeeds("fit", "modes.csv", "--replicates", "20")
        for model in ("exponential", "exgauss", "beta", "maxwell"):
            self.assertRegex(text, rf"\n  {model} +0\.\d+ +[<≤]?0\.0\d+ +rejected")
        self.assertEqual(text.count("2 modes:"), 1)
        self.assertRegex(" ".join(text.split()), r"Quote p10 [\d.]+, median [\d.]+ and p95 ")
        self.assertNotIn("±", text)

    def test_no_headline_starts_from_a_time_below_zero(self):
        self.write("x.csv", table("time_ms", ([self.random.gammavariate(3, 1)] for _ in range(30))))
        for model in ("maxwell", "weibull", "lognormal", "gamma", "beta", "exgauss"):
            self.assertNotRegex(self.opening(0, "fit", "x.csv", "--models", model), r" -\d")

    def test_the_gap_on_the_plot_is_the_distance_on_a_coarse_timer_too(self):
        self.write("x.csv", table("time_ms", ([round(20 + self.random.expovariate(0.3))]
                                              for _ in range(500))))
        found = json.loads(self.succeeds("fit", "x.csv", "--models", "normal", "--format", "json"))
        gap, model = found["series"][0]["plots"]["cdf"]["gap"], found["series"][0]["models"][0]
        self.assertAlmostEqual(abs(gap["samples"] - gap["model"]), model["ks"]["d"])

    def test_a_column_has_one_unit(self):
        self.write("x.csv", table("name,n,time_ms", ((n, n, n * (1 + i / 99)) for i in range(30)
                                                     for n in (20, 200, 2000, 4000))))
        for arguments in (["summary", "x.csv", "--by", "name"], ["tail", "x.csv", "--by", "name"],
                          ["scale", "x.csv", "--param", "n"],
                          ["compare", "x.csv", "x.csv", "--by", "name"]):
            text = self.succeeds(*arguments, "--column", "time_ms")
            units = re.findall(r"^ +(?:20|200|2,?000|4,?000) .*?\d +(m?s)\b", text, re.M)
            self.assertEqual((len(units), len(set(units))), (4, 1), text)

    def test_what_both_sides_or_all_series_share_is_said_once(self):
        text = self.succeeds("compare", "timeouts.csv", "timeouts.csv", "--details")
        self.assertEqual((text.count("Left out"), text.count("Old:")), (1, 0))
        text = self.succeeds("fit", "old.csv", "--details", "--replicates", "9")
        self.assertEqual(" ".join(text.split()).count("To allow for how runs differ"), 1)

    def test_no_name_becomes_a_command_of_a_ci_system(self):
        names = ["::error::a", "##[error]b", "##vso[task.complete]c", "a ::warning::d", "std::sort"]
        self.write("x.csv", table("name,time_ms", ((f'"{name}"', 9 + i * i % 7) for name in names
                                                   for i in range(30))))
        for command in (["summary"], ["tail"], ["explain"], ["trend"], ["compare", "x.csv"]):
            for form in ("text", "markdown", "csv"):
                text = self.succeeds(*command, "x.csv", "--details", "--format", form)
                self.assertNotRegex(text, r"(?m)^\s*::|##[a-z]*\[")
        self.assertIn("std::sort", self.succeeds("summary", "x.csv"))

    def test_nor_does_one_in_a_gate_or_an_error(self):
        for name in ("x ##[error]boom", "##vso[task.complete]", "\u00a0::error::boom"):
            self.write("x.csv", f'name,time_ms\n"{name}",1\n"{name}",2\nother,3\n')
            self.write("bad.csv", f'time_ms\n1\n"{name}"\n2\n')
            outputs = [self.exits(1, "check", "x.csv", "--ref", "p50<=1ms", "--format", form)
                       for form in ("text", "csv", "json", "markdown", "html", "junit")]
            outputs += [self.exits(0, "summary", "x.csv", "--format", form)
                        for form in ("text", "csv")]
            for output in outputs + [self.start("summary", "bad.csv").communicate()[1]]:
                self.assertIn(name[-4:].rstrip("]"), output)
                self.assertNotRegex(output, r"(?m)##[a-z]*\[|^\s*::")

    def test_pages_have_a_table_of_checks_and_true_axes(self):
        page = self.report("check old.csv --ref p50=10,-0.1,0.1", "html")
        self.assertNotIn("P: ", page)
        self.assertRegex(page, ">status<.*>at least<.*>at most<")
        page = self.report("capacity ramp.csv --param allThreads --arrival 3", "html")
        self.assertIn('class="y">throughput (', page)
        for form in ("html", "text"):
            self.assertRegex(self.report("trend history.csv --gate", form),
                             r"(?s)([>└](Jan|Feb) \d+\b.*){2}")

    def test_reasons_and_rows_put_the_worst_first(self):
        factors = {1: 1.5, 4: 5, 7: 2}
        old = self.suite("old.csv", 200)
        new = self.suite("new.csv", 200, lambda series, _: factors.get(series, 1))
        history = self.suite("h.csv", 40, lambda series, i: factors.get(series, 1) if i > 29 else 1)
        for arguments in (["compare", old, new, "--gate"], ["trend", history, "--gate"],
                          ["check", new, "--ref", "p50<=110ms"]):
            with self.subTest(arguments[0]):
                found = json.loads(self.exits(1, *arguments, "--format", "json"))
                self.assertEqual([r["name"] for r in found["gate_reasons"]], ["s4", "s7", "s1"])
                rows = re.findall(r"(?m)^(?:P:| ) (s\d) ", self.exits(1, *arguments))
                self.assertEqual(rows[:3], ["s4", "s7", "s1"])

    def test_a_slight_late_step_does_not_hide_a_regression(self):
        for late in (5.5, 4.5):
            history = self.suite("h.csv", 60, lambda series, i: (
                1 if series != 2 or i < 42 else 5 if i < 52 else late))
            self.assertRegex(self.opening(0, "trend", history), r"lately: s2 \(\+[34]\d\d%")

    def test_a_large_change_that_is_undecided_is_named(self):
        old, new = (self.write(name, f"name,time_ms\na,5\nb,{b}\nc,7\n")
                    for name, b in (("old.csv", 6), ("new.csv", 60)))
        self.assertIn("unconfirmed: b looks 10.0 times slower",
                      self.opening(0, "compare", old, new))
        self.assertNotIn("But", self.opening(0, "compare", new, old))

    def test_a_series_that_always_fails_is_not_called_unknown(self):
        self.write("x.jtl", table("timeStamp,elapsed,label,success", (
            (1700000000000 + i, 90 + i % 11, "abc"[i % 3], i % 3 > 0 and i % 2 == 0)
            for i in range(600))))
        report = " ".join(self.exits(3, "check", "x.jtl", "--ref", "failed<=1%").split())
        self.assertIn("Gate invalid: part of this misses", report)
        self.assertIn("Every attempt of a failed", report)
        self.assertEqual(report.count("--keep-failed"), 1)

    def test_a_far_tail_leads_for_values_and_for_buckets(self):
        rows = [(1, 480), (2, 480), (900, 10), (1000, 30)]
        self.write("counts.csv", table("time_ms,count", rows))
        for options in ([], ["--buckets", "upper"]):
            with self.subTest(options):
                report = self.exits(0, "summary", "counts.csv", "--count", "count", *options)
                self.assertRegex(" ".join(report.splitlines()[:4]),
                                 r"in a hundred is over (900 ms|1.00 s)")
                self.assertRegex(report, r"p95 +p99 +max")

    def test_a_suite_opens_with_medians_and_counts_only_what_it_judged(self):
        self.write("x.txt", "".join(f"Benchmark{name} 10 {cost + i} ns/op 8 B/op\n"
                                    for name, cost in (("A", 100), ("B", 900)) for i in range(5)))
        report = self.exits(0, "summary", "x.txt")
        self.assertIn("The slowest is BenchmarkB", report.splitlines()[0])
        self.assertNotIn("enough", report)

    def test_a_few_missing_times_do_not_change_the_explanation(self):
        rows = [(1700000000 + i / 50, 300 if i % 100 == 99 else 10 + self.random.random())
                for i in range(2000)]
        for missing, unit in (([0, 1, 700, 1999], "s"), (range(0, 2000, 2), "samples")):
            self.write("x.csv", table("timestamp,time_ms", (
                ("" if i in missing else time, value) for i, (time, value) in enumerate(rows))))
            (series,) = json.loads(self.exits(0, "explain", "x.csv", "--format", "json"))["series"]
            self.assertEqual(series["period"]["unit"], unit)
            self.assertIn("no_times", [note["code"] for note in series["notes"]])

    def test_a_stall_of_timeouts_has_its_share_of_the_time(self):
        self.write("x.jtl", table("timeStamp,elapsed,label,success", (
            (1700000000000 + 100 * i, 5000 if bad else 20 + self.random.randrange(9), "a", not bad)
            for i in range(1000) for bad in [300 <= i < 600])))
        (series,) = json.loads(self.exits(0, "explain", "x.jtl", "--format", "json"))["series"]
        finding = series["findings"][0]
        self.assertAlmostEqual(finding["share_of_total"], 0.35, delta=0.01)
        self.assertIn("overlaps the next there for 34.9 s", finding["message"])

    def test_every_row_of_a_table_of_curves_has_its_own_name(self):
        self.write("x.jtl", table("timeStamp,elapsed,label,success,allThreads", (
            (1700000000000 + 10 * (400 * load + i), 10 + load + i % 3, "ab"[i % 2],
             load < 8 or i % 4 > 1, load) for load in (1, 2, 4, 8) for i in range(400))))
        report = self.exits(0, "capacity", "x.jtl", "--param", "allThreads")
        self.assertEqual(re.findall(r"(?m)^  (\S+) .*; many attempts fail", report), ["a", "b"])

    def test_the_memory_limit_advises_only_what_applies(self):
        self.write("x.csv", table("time_ms", ([i] for i in range(200000))))
        self.refuses("; add --stream, or raise", "summary", "x.csv", "--memory-limit", "1M")
        for command in ("explain", "trend"):
            self.refuses("; give fewer samples, or raise", command, "x.csv", "--memory-limit", "1M")


if __name__ == "__main__":
    unittest.main()
