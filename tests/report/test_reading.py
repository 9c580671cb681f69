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
        """The heading and the sentence after it."""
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
                                 r"25% of the attempts failed.* b fails most often, at 50%")
                self.assertIn("50% of the attempts failed",
                              self.opening(0, command, "x.jtl", "--match", "b", *options))
        self.assertRegex(self.succeeds("summary", "x.jtl"), r"\n  b +100 +50% ")

    def test_gates_name_the_worst_and_put_it_first(self):
        old = self.suite("x.csv", 60)
        new = self.suite("y.csv", 60, lambda series, place: {4: 1.5, 7: 2}.get(series, 1))
        late = self.suite("z.csv", 60, lambda series, place: 1 + (series == 7 and place > 49))
        for status, arguments, words in [
                (0, ["compare", old, new], r"Worse: s7 is 2\.\d\d times slower; s4 is 1\.5"),
                (1, ["check", new, "--ref", "p50<=180ms"], r"The p50 of s7 is 20\d"),
                (0, ["trend", late], r"s7: It got worse \(\+\d+%\) at build 51")]:
            self.assertRegex(self.opening(status, *arguments), words)
            text = self.exits(status, *arguments)
            self.assertEqual(re.search(r"^(?:  |P: )(s\d)", text, re.M)[1],
                             "s7")
        self.assertIn("Old is x.csv, and new is y.csv. Lower is better.",
                      self.succeeds("compare", old, new))

    def test_fit_tells_one_story_with_the_four_models(self):
        text = self.succeeds("fit", "modes.csv", "--replicates", "20")
        for model in ("exponential", "exgauss", "beta", "maxwell"):
            self.assertRegex(text, rf"\n  {model} +0\.\d+ +\S+ +rejected")
        self.assertEqual(text.count("2 modes"), 1)
        self.assertRegex(" ".join(text.split()), r"Quote three: p10 [\d.]+, p50 [\d.]+ and p99 ")
        self.assertNotIn("±", text)
        self.assertLessEqual(len(text.splitlines()), 44)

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
        self.assertEqual((text.count("Both: Left out"), text.count("Old:")), (1, 0))
        text = self.succeeds("fit", "old.csv", "--details", "--replicates", "9")
        self.assertEqual(text.count("One run cannot show"), 1)

    def test_no_name_becomes_a_command_of_a_ci_system(self):
        names = ["::error::a", "##[error]b", "##vso[task.complete]c", "a ::warning::d", "std::sort"]
        self.write("x.csv", table("name,time_ms", ((f'"{name}"', 9 + i * i % 7) for name in names
                                                   for i in range(30))))
        for command in (["summary"], ["tail"], ["explain"], ["trend"], ["compare", "x.csv"]):
            for form in ("text", "markdown", "csv"):
                text = self.succeeds(*command, "x.csv", "--details", "--format", form)
                self.assertNotRegex(text, r"(?m)^\s*(::|##[a-z]*\[)")
                self.assertTrue(form == "csv" or not re.search(r"##[a-z]*\[", text))
        self.assertIn("std::sort", self.succeeds("summary", "x.csv"))

    def test_pages_have_a_table_of_checks_and_true_axes(self):
        page = self.report("check old.csv --ref p50=10,-0.1,0.1", "html")
        self.assertNotIn("P: ", page)
        self.assertRegex(page, ">status<.*>at least<.*>at most<")
        page = self.report("capacity ramp.csv --param allThreads --arrival 3", "html")
        self.assertIn('class="y">throughput (', page)
        for form in ("html", "text"):
            self.assertRegex(self.report("trend history.csv --gate", form),
                             r"(?s)([>└](Jan|Feb) \d+\b.*){2}")

    def test_the_memory_limit_advises_only_what_applies(self):
        self.write("x.csv", table("time_ms", ([i] for i in range(200000))))
        self.refuses("; add --stream, or raise", "summary", "x.csv", "--memory-limit", "1M")
        for command in ("explain", "trend"):
            self.refuses("; give fewer samples, or raise", command, "x.csv", "--memory-limit", "1M")


if __name__ == "__main__":
    unittest.main()
