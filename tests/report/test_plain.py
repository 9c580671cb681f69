#!/usr/bin/env python3
"""Reports are short and in plain words, and every format gives the same facts."""
import csv
import json
import random
import re
import shlex
import statistics
import unittest

from cases import STATUSES, CasesTest, table
from command import CommandTest

JARGON = (r"min \+ sd", "None", "pairs ×", "would take", r"worth [\d,]+ independent",
          "that can be judged", r"0\.0{4,}%", r"(?<![\d.])\d{5,}(\.\d+)? [mµn]?s\b",
          r"\d\.\d{8}", r"\b(nan|inf)\b",
          r"\b[Tt]he p50\b", "censored")
START = 1709294400  # 2024-03-01 12:00:00 UTC


def flat(text):
    return " ".join(text.split())


def attempts(rows):
    """A JMeter log of (name, milliseconds, success), ten a second."""
    return table("timeStamp,elapsed,label,success", (
        (1000 * START + 100 * i, time, name, str(good).lower())
        for i, (name, time, good) in enumerate(rows)))


def troubled_series(draw):
    """A shape, with any of the troubles that real timings have."""
    n = draw.choice((40, 120, 500))
    noise = draw.choice((lambda: draw.expovariate(1), lambda: draw.gauss(5, 1),
                         lambda: draw.lognormvariate(0, 1), lambda: draw.paretovariate(1.5)))
    floor, scale = draw.choice(((100, 20), (5000, 3), (2, 40)))
    values = [floor + scale * noise() for _ in range(n)]
    for trouble in (lambda i, v: v + 9 * scale * (draw.random() < 0.3),
                    lambda i, v: v + 9 * scale * (i < n / 10),
                    lambda i, v: v + 9 * scale * i / n,
                    lambda i, v: v * (300 if i % 97 == 13 else 1),
                    lambda i, v: v / 20 if i == 20 else v):
        if draw.random() < 0.22:
            values = [trouble(i, v) for i, v in enumerate(values)]
    timeouts, errors = (draw.choice((0, 0, 0, 0.15)) for _ in range(2))
    limit = round(3 * max(values))
    return [("a", limit, False) if draw.random() < timeouts else
            ("a", round(v, 3), draw.random() >= errors) for v in values]


class OneStory(CommandTest):
    def assert_rounds(self, text, value):
        """The text is the value in ms, s or µs, to the digits that it has."""
        digits = text.lstrip("≥").replace(",", "")
        step = 10 ** -len(digits.partition(".")[2])
        self.assertTrue(any(abs(float(digits) - value * factor) <= 0.51 * step
                            for factor in (1, 1e-3, 1e3)), (text, value))

    def assert_agrees(self, text, brief, row, series):
        words = flat(text)
        verdict = re.search(r"Floor and scale (are not|may be|are) enough", words)[1]
        keys = {"are": "enough", "may be": "maybe_enough", "are not": "not_enough"}
        self.assertEqual(keys[verdict], row["compact_verdict"])
        self.assertEqual(brief.split(": ")[-1], row["compact_verdict"].replace("_", " ") + "\n")
        self.assertEqual(row["adequate"], str(verdict != "are not").lower())
        self.assertRegex(text, rf"\n. {row['model']} +[\d.]+ +\S+ +{row['model_verdict']} ")
        self.assertEqual("a good fit" in words, row["model_standing"] == "good")
        if verdict == "are":
            self.assertNotRegex(words, r"modes|exponential [\d.]+ rejected|No model fits")
        if "a good fit" in words and row["model"] != "mixture":
            self.assertNotIn(" modes", words)
        if "exponential: a good fit" in words:
            self.assertNotEqual(verdict, "are not")
        in_csv = row | dict(re.findall("([^;]+)=([^;]+)", row["all_attempts"]))
        titles, cells = re.search(r"\n +(min .*)\n +\S+ (.*)", text).groups()
        for title, cell in zip(titles.replace("median", "p50").split(), cells.split()):
            low, high = series.get("all_attempts", {}).get(title) or [
                series["quantiles"].get(title, series.get(title))] * 2
            self.assert_rounds(cell, low)
            self.assertEqual(float(in_csv.get(title, low)), low)
            self.assertEqual([cell.startswith("≥"), title in row["lower_bounds"].split(";")],
                             [high is None] * 2)
            if title not in ("p99", "max"):
                self.assertIn(f" {title} {cell}", brief)

    def test_a_fit_is_short_and_agrees_with_itself(self):
        draw, verdicts = random.Random(1), set()
        for case in range(30):
            self.write("x.jtl", attempts(troubled_series(draw)))
            text, brief, as_csv, as_json = (
                self.succeeds("fit", "x.jtl", "--replicates", "19", *options)
                for options in ([], ["--brief"], ["--format", "csv"], ["--format", "json"]))
            (row,), (series,) = csv.DictReader(as_csv.splitlines()), json.loads(as_json)["series"]
            verdicts.add(row["compact_verdict"])
            with self.subTest(case=case, text=text):
                lines = text.splitlines()
                self.assertLessEqual(len(lines), 30)
                self.assertLessEqual(len(re.findall("[A-Za-z]{2,}", text)), 170)
                self.assertLessEqual(sum(line[:2] in ("! ", "· ") for line in lines), 3)
                self.assertRegex(lines[0], r"^\S+% of the attempts failed" if series["failed"]
                                 else r"^The floor \(min\) is .* and the scale")
                for model in ("exponential", "exgauss", "beta", "maxwell"):
                    self.assertRegex(text, rf"\n. {model} .* (shift|mu) ")
                self.assertEqual([word for word in JARGON if re.search(word, text)], [])
                self.assert_agrees(text, brief, row, series)
        self.assertEqual(verdicts, {"enough", "maybe_enough", "not_enough"})

    def test_a_short_wobble_is_a_note_and_a_long_one_is_the_answer(self):
        draw = random.Random(2)
        for share, is_answer in ((0.06, False), (0.4, True)):
            self.write("x.csv", table("time_ms", (
                [100 + draw.expovariate(0.2) + 60 * (i >= 2000 * (1 - share))]
                for i in range(2000))))
            text = self.succeeds("fit", "x.csv", "--replicates", "9")
            self.assertEqual("the median steps up" in text.splitlines()[1], is_answer)
            self.assertIn("\n! The level steps up", text)
            self.assertEqual("slight or brief" in flat(text), not is_answer)

    def test_attempts_that_all_failed_show_how_long_they_took(self):
        self.write("x.jtl", attempts(
            row for i in range(40)
            for row in (("home", 20 + i % 7, True), ("search", 88 + i % 5, True),
                        ("export", 30000, False), ("refused", 1, False))))
        for command in ("summary", "fit", "tail", "explain"):
            text = self.succeeds(command, "x.jtl")
            self.assertRegex(text, r"\n  export +0 .* 30,000\b|\n  export +0 .* 30\.0", command)
            self.assertIn("failed, after 30.0 s",
                          self.succeeds(command, "x.jtl", "--match", "export"))
            if command != "fit":
                self.assertRegex(flat(text),
                                 r"slowest is export \(always fails, after 30.0 s\), .* home")
        self.assertIn("export: Every attempt failed, after 30.0 s",
                      self.exits(3, "check", "x.jtl", "--match", "export", "--ref", "p50<=1s"))
        self.assertIn("export: Every attempt failed, after 30.0 s",
                      self.succeeds("compare", "x.jtl", "x.jtl", "--match", "export|home"))

    def test_moments_are_clock_times_where_the_stamps_are_dates(self):
        draw = random.Random(3)
        values = [3000 if i == 250 else 10 + draw.random() + 10 * (i >= 600) for i in range(900)]
        for start, stall, step in ((START, "12:41:40 UTC", "13:40:00 UTC"),
                                   (START + 39600, "23:41:40 UTC", "2024-03-02 00:40:00 UTC"),
                                   (0, r"\S+ \w+ into the run", r"\S+ \w+ into the run")):
            self.write("x.csv", table("when,time_ms",
                                      ((start + 10 * i, v) for i, v in enumerate(values))))
            text = flat(self.succeeds("explain", "x.csv", "--time", "when"))
            self.assertRegex(text, f"3.00 s, at {stall}")
            self.assertRegex(text, rf"steps up from \S+ ms to \S+ ms at {step}")
            self.assertEqual("· 2024-03-01 " in text, start > 0)


class ManySeries(CommandTest):
    def setUp(self):
        super().setUp()
        draw = random.Random(4)
        self.values = {f"s{k}": [round(draw.uniform(10, 99) + scale * draw.expovariate(1), 3)
                                 for _ in range(100 + k)]
                       for k in draw.sample(range(30), 30) for scale in [draw.uniform(1, 99)]}
        self.failures = {name: place * 7 % 30 for place, name in enumerate(self.values)}
        self.write("x.jtl", attempts(
            (name, *attempt) for name, values in self.values.items()
            for attempt in [(v, True) for v in values] + [(1, False)] * self.failures[name]))

    def names(self, command, form, *options):
        out = self.succeeds(command, "x.jtl", "--format", form, *options)
        if form == "json":
            return [series["name"] for series in json.loads(out)["series"]]
        return list(dict.fromkeys(re.findall(r"^(?:  |\| )?(s\d+)(?:,|  | \||: \S+ failed;|: n )",
                                             out, re.M)))

    def worst_first(self, key):
        def percentile(values, p):
            return statistics.quantiles(values, n=100, method="inclusive")[p - 1]
        figure = {"n": len, "min": min, "max": max, "mean": statistics.mean, "sd": statistics.stdev,
                  "median": statistics.median, "p99": lambda v: percentile(v, 99),
                  "p75": lambda v: percentile(v, 75),
                  "spread": lambda v: (percentile(v, 90) - percentile(v, 10)) / percentile(v, 50)}
        by = {"name": lambda name: int(name[1:]),
              "failed": lambda name: -self.failures[name] / len(self.values[name])}
        return sorted(self.values, key=by.get(key, lambda name: -figure[key](self.values[name])))

    def test_every_key_sorts_the_worst_first(self):
        for key in "name n failed spread min max mean sd median p75 p99".split():
            for command in ("summary", "tail"):
                self.assertEqual(self.names(command, "json", "--sort", key),
                                 self.worst_first(key), key)
        self.refuses("takes name, n, failed", "summary", "x.jtl", "--sort", "slowness")
        self.refuses("from 1", "summary", "x.jtl", "--top", "0")

    def test_every_format_of_every_command_follows(self):
        for command in ("summary", "fit --models normal --replicates 9", "tail", "explain"):
            command, *options = command.split()
            for form in ("text", "markdown", "csv", "json"):
                self.assertEqual(self.names(command, form, *options, "--sort", "p75", "--top", "5"),
                                 self.worst_first("p75")[:5], (command, form))

    def test_a_long_table_is_sorted_unasked_but_data_keep_their_order(self):
        for command in ("summary", "summary --brief", "tail", "explain"):
            command, *options = command.split()
            self.assertEqual(self.names(command, "text", *options), self.worst_first("median"))
            self.assertEqual(self.names(command, "csv"), list(self.values))

    def test_a_horizon_is_answered_first_and_by_name(self):
        draw = random.Random(5)
        self.write("y.jtl", attempts((name, 10 + scale * draw.expovariate(1), True)
                                     for _ in range(3000) for name, scale in (("a", 1), ("b", 9))))
        self.assertRegex(self.succeeds("tail", "y.jtl", "--horizon", "1d").splitlines()[0],
                         r"^Expect the worst in 1 day to be 1\d\d ms, in b\.$")
        self.assertIn("no telling the worst in 9 days.",
                      self.succeeds("tail", "x.jtl", "--horizon", "9d", "--brief"))

    def test_what_is_cut_off_is_counted(self):
        kept = self.worst_first("median")[:4]
        failing = sum(count > 0 for name, count in self.failures.items() if name not in kept)
        self.assertRegex(flat(self.succeeds("summary", "x.jtl", "--top", "4")),
                         f"failed in {failing} series that .* 4 of 30 series .* leaves out the 26 ")

    def test_units_are_converted_and_scores_go_the_other_way(self):
        self.write("x.csv", table("name,value,unit", (
            ("a", 900, "us"), ("b", 7, "MB/s"), ("c", 2, "ms"), ("d", 3, "MB/s"), ("e", 50, "ns"))))
        found = json.loads(self.succeeds("summary", "x.csv", "--sort", "p50", "--format", "json"))
        self.assertEqual("".join(series["name"] for series in found["series"]), "caedb")

    def test_findings_of_one_kind_are_one_sentence_with_names(self):
        text = flat(self.exits(0, "check", "x.jtl", "--ref", "p50<=1s"))
        self.assertEqual(text.count("no reference bounds that"), 1)
        self.assertRegex(text, r"much the same with s\d+, s\d+, s\d+ and \d+ more\.")
        text = flat(self.exits(1, "check", "x.jtl", "--ref", "p50<=1ms", "--ref", "max<=1ms"))
        self.assertEqual([text.count(f"Reason: The {stat} of") for stat in ("median", "max")],
                         [3, 3])
        self.assertEqual(text.count("and 24 more."), 2)


class FirstLines(CommandTest):
    def test_every_command_names_a_time_limit_once(self):
        draw = random.Random(1)
        for name, every in (("old.jtl", 999), ("new.jtl", 5)):
            self.write(name, attempts(("a", 5000, False) if i % every == every - 1 else
                                      ("a", draw.randint(90, 120), True) for i in range(200)))
        for line in ("summary", "fit", "tail", "explain", "compare old.jtl",
                     "check --ref p50<=1s"):
            text = flat(self.exits(0, *line.split(), "new.jtl"))
            self.assertEqual(text.count("at a time limit"), 1, text)
            self.assertIn("20% of the attempts failed at a time limit of 5.00 s", text)

    def test_a_tail_that_failures_lengthen_says_so_at_once(self):
        draw = random.Random(1)
        self.write("x.jtl", attempts(("a", draw.randint(900, 4000), False) if i % 50 == 9 else
                                     ("a", draw.randint(90, 120), True) for i in range(3000)))
        self.assertRegex(flat(self.succeeds("tail", "x.jtl", "--brief")),
                         r"but [\d.]+ s with the failures\. The slowest success was 120 ms")

    def test_a_warm_up_comes_before_any_figure_to_quote(self):
        times = self.write("w.csv", "time_ms\n" + "".join(
            f"{10 + i * 37 % 101 / 50 + 30 * (i < 60)}\n" for i in range(1000)))
        self.assertIn("--skip auto", self.succeeds("fit", times).splitlines()[2])

    def test_an_overview_names_what_matters_and_not_what_is_tiny_or_rare(self):
        sizes = {"big": (300, 100, 1), "tiny": (300, 0.001, 0.001), "rare": (5, 1, 1)}
        rows = self.write("m.csv", "name,time_ms\n" + "".join(
            f"{name},{floor + step * (i * 37 % 101) ** (1 + (name == 'rare')) / 100}\n"
            for name, (n, floor, step) in sizes.items() for i in range(n)))
        self.assertIn("The noisiest is tiny", self.succeeds("fit", rows))
        self.assertIn("big reaches furthest", self.succeeds("tail", rows, "--match", "big|tiny"))

    def test_no_large_change_goes_unseen_in_what_is_shown_to_be_the_same(self):
        old, new = (self.write(f"{first}.csv", "name,run,bytes\n" + "".join(
            f"b{k},{run},{1000 * (k + 1) + (first if run == 0 else 0)}\n"
            for k in range(40) for run in range(6))) for first in (1, 0))
        self.assertNotIn("any size", self.succeeds("compare", old, new, "--run", "run", "--gate"))

    def test_a_gate_counts_its_reasons_at_once(self):
        text = self.exits(1, "check", "a.csv", "--ref", "p50<=1", "--ref", "p90<=1")
        self.assertIn("2 reasons", text.splitlines()[0])

    def test_several_causes_are_all_named_at_once(self):
        draw = random.Random(1)
        self.write("x.csv", table("cache,time_ms", (
            (cache, draw.gauss(10, 0.5) + 5 * (cache == "miss") + 3 * (i >= 1000))
            for i, cache in enumerate(draw.choices(["hit", "miss"], [9, 1], k=2000)))))
        self.assertRegex(self.succeeds("explain", "x.csv"), r"\A.* steps up .*\n.*cache=miss.*\n→ ")

    def test_a_linear_cost_is_given_as_one_line(self):
        self.write("x.csv", table("n,time_ms", (
            (n, 1 + 100 * n + (-1) ** n) for n in (1, 2, 3, 4, 6, 8, 11, 16))))
        self.assertNotIn("line", self.succeeds("scale", "x.csv", "--param", "n"))
        self.assertIn("straight line", self.succeeds("scale", "x.csv", "--param", "n", "--details"))

    def test_histories_that_got_worse_are_called_so_and_no_column_is_empty(self):
        draw = random.Random(1)
        self.write("x.csv", table("name,time_ms", (
            (name, draw.gauss(100, 1) + step * (i >= 30))
            for name, step in (("a", 20), ("b", 60), ("c", 0)) for i in range(40))))
        text = flat(self.succeeds("trend", "x.csv"))
        self.assertRegex(text, r"^2 of 3 histories got worse lately: b .* and a .* name answer")

    def test_no_change_for_the_worse_goes_unseen_in_what_got_better(self):
        draw = random.Random(1)
        for file, level in (("old.csv", 100), ("new.csv", 50)):
            self.write(file, table("name,run,time_ms", (
                (name, run, draw.gauss(mean, sd)) for run in range(8)
                for name, mean, sd in (("quicker", level, 5), ("steady", 100, 0.3)))))
        text = flat(self.succeeds("compare", "old.csv", "new.csv", "--run", "run"))
        self.assertRegex(text, r"Better: quicker [^→]* → No action is needed\.")
        self.assertNotIn("could be worse", text)


class EveryCommand(CasesTest):
    def test_no_report_has_jargon_and_brief_is_only_its_answer(self):
        for line in STATUSES:
            if "wild" in line or shlex.split(line)[0] == "run":
                continue
            with self.subTest(line):
                text, brief = self.report(line, "text"), self.report(line, "text", "--brief")
                prose = re.sub(r"(?m)^P: .*", "", text)
                self.assertEqual([word for word in JARGON if re.search(word, prose)], [], text)
                self.assertLessEqual(len(brief.splitlines()), 13, brief)
                self.assertNotRegex(brief, r"\A\Z|└|\n  \w|\n[!·] |\nP: ")
                if not line.startswith(("summary", "fit")):
                    for sentence in re.split(r"\n(?=[A-Z])|\n\n|(?=→)", brief):
                        self.assertIn(flat(sentence), flat(text))


if __name__ == "__main__":
    unittest.main()
