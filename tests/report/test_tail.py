#!/usr/bin/env python3
"""tail and check --slo, on samples whose truth is known in closed form."""
import json
import math
import random
import unittest

from command import CommandTest


def exponential(count, seed=1):
    """The share above 100 + x is exp(-x / 10)."""
    draw = random.Random(seed)
    return [100 + draw.expovariate(0.1) for _ in range(count)]


def rung(ladder, percentile):
    return next(r for r in ladder if r["percentile"] == percentile)


def codes(owner):
    return [note["code"] for note in owner["notes"]]


class Tails(CommandTest):
    def column(self, values, header="time_ms"):
        return self.write("x.csv", header + "\n" + "".join(f"{value}\n" for value in values))

    def log(self, rows):
        """From a start in ms, a duration, and whether it succeeded."""
        return self.write("x.jtl", "timeStamp,elapsed,label,success\n" + "".join(
            f"{1700000000000 + at},{took},a,{good}\n" for at, took, good in rows))

    def tail(self, *arguments):
        return json.loads(self.succeeds("tail", *arguments, "--format", "json"))["series"][0]

    def assert_holds(self, node, truth, widest):
        low, high = node["interval"]
        self.assertTrue(low <= truth <= high and low <= node["value"] <= high, (node, truth))
        self.assertLess(high - low, widest)

    def test_a_stable_tail_is_observed_and_then_extrapolated(self):
        found = self.tail(self.column(exponential(10000)), "--quantiles", "99.5,99.999999",
                          "--horizon", "1e6")
        self.assertEqual([(r["percentile"], r["basis"][0]) for r in found["ladder"]],
                         [(50, "o"), (90, "o"), (99, "o"), (99.5, "o"), (99.9, "o"), (99.99, "e"),
                          (99.999, "e"), (99.999999, "d")])
        for r in found["ladder"][:-1]:
            excess = -10 * math.log(1 - r["percentile"] / 100)
            self.assert_holds(r, 100 + excess, 1.5 * excess)
        self.assert_holds(found["worst"], 100 + 10 * math.log(1e6 / math.log(2)), 400)
        # The slowest 1% take 100 + 10 (log 100 + 1) on average, and all take 110.
        self.assertAlmostEqual(found["time_shares"][0]["share_of_total"], 0.0142, 3)

    def test_time_stamps_give_the_order_however_the_rows_are_sorted(self):
        rows = [(10 * i, round(x + 400 * (i % 1000 < 30), 3), not 1500 < i < 1520)
                for i, x in enumerate(exponential(3000))]

        def findings(key, *more):
            name = self.log(sorted(rows, key=key))
            checks = json.loads(self.exits(3, "check", name, "--slo", "95%<300ms", *more,
                                           "--format", "json"))["checks"]
            return self.tail(name, *more)["ladder"], checks

        for more in [], ["--keep-failed"], ["--skip", "20"]:
            by_time = findings(lambda row: row[0], *more)
            for key in lambda row: row[0] % 370, lambda row: row[1], lambda row: -row[0]:
                self.assertEqual(findings(key, *more), by_time)

    def test_a_percentile_lies_in_its_interval_however_bursty_the_samples(self):
        draw, lines = random.Random(2), []
        for series in range(200):
            n, level = draw.choice((30, 200, 1000, 1001)), 0
            memory = draw.choice((0, 0.9, 0.999))
            for i in range(n):
                level = memory * level + draw.gauss(0, 0.1)
                lines.append(f"s{series},{math.exp(level) * (50 if i == 7 * series else 1)}")
        name = self.column(lines, "name,time_ms")
        for more in [], ["--higher-is-better"], ["--alpha", "0.4"]:
            result = json.loads(self.succeeds("tail", name, *more, "--format", "json"))
            for found in result["series"]:
                for r in found["ladder"]:
                    ends = [x for x in (r["interval"][0], r["value"], r["interval"][1]) if x]
                    self.assertEqual(ends, sorted(ends), r)

    def test_a_horizon_is_answered_in_the_words_that_it_was_asked_in(self):
        name = self.log((1000 * i, x, True) for i, x in enumerate(exponential(5000)))
        for horizon, words in (("1d", "Expect the worst in 1 day to be"),
                               ("1.5h", "Expect the worst in 90 minutes to be"),
                               ("9000d", "no telling the worst in 9,000 days")):
            self.assertIn(words, self.succeeds("tail", name, "--horizon", horizon)[:250])
        self.assertIn("worst in 1 day", self.succeeds("tail", name, name, "--horizon", "1d"))

    def test_the_band_of_an_open_interval_runs_off_the_plot(self):
        lines = self.succeeds("tail", self.column(exponential(100))).splitlines()
        top = lines[next(i for i, line in enumerate(lines) if "░ interval" in line) - 1]
        self.assertIn("░" * 30, top)

    def test_the_tail_of_a_rate_is_its_low_end(self):
        found = self.tail(self.column((1000 - x for x in exponential(10000)), "rate (MB/s)"))
        for r in found["ladder"]:
            excess = -10 * math.log(1 - r["percentile"] / 100)
            self.assert_holds(r, 900 - excess, 1.5 * excess)

    def test_an_unstable_tail_is_declined_with_its_cause(self):
        sound = exponential(10000)
        for words, values in {
            "too few samples": sound[:100],
            "far beyond what the others": sound + [1e5],
            "a few bursts": [x + 50 * (4000 <= i < 4600) for i, x in enumerate(sound)],
            "ticks, buckets or a cap": [20 * round(x / 20) for x in sound],
            "hardly thins out": [math.exp((x - 100) / 9) for x in sound],
        }.items():
            found = self.tail(self.column(values))
            last = found["ladder"][-1]
            self.assertEqual((last["basis"], last["value"], last["interval"][1]),
                             ("declined", None, None), words)
            self.assertGreaterEqual(last["samples_needed"], 1e6)
            self.assertIn(words, json.dumps(found["notes"]))

    def test_bursts_widen_an_interval(self):
        def width(values):
            low, high = rung(self.tail(self.column(values))["ladder"], 99)["interval"]
            return high - low
        bursts = [x for x in exponential(2000) for _ in range(10)]
        self.assertGreater(width(bursts), 2 * width(random.Random(1).sample(bursts, len(bursts))))

    def test_a_stall_is_hidden_only_by_a_sender_that_waited(self):
        before = [(10 * i, 9, True) for i in range(1000)]
        after = [(12000 + 10 * i, 9, True) for i in range(1000)]
        waited = before + [(10000, 2000, True)] + after
        at_the_end = [(at + took, took, good) for at, took, good in waited]
        went_on = before + [(10000 + 10 * i, 2000 - 10 * i, True) for i in range(200)] + after
        one_slow = [(10 * i, 2000 if i == 500 else 9, True) for i in range(2000)]
        for rows, hidden in ((waited, True), (at_the_end, True), (went_on, False),
                             ([(at + took, took, True) for at, took, _ in went_on], False),
                             (one_slow, False)):
            self.assertEqual("omission" in codes(self.tail(self.log(rows))), hidden)

    def test_the_correction_adds_the_requests_that_were_due(self):
        values = [round(x - 95, 2) for x in exponential(300)] + [2003.5, 471.25]
        sent = sorted(v - 10 * k for v in values for k in range(max(int(v // 10), 1)))
        found = self.tail(self.column(values), "--interval", "0.01s", "--quantiles", "10,75")
        self.assertEqual(found["unsent"], len(sent) - len(values))
        for percent in (10, 50, 75, 90, 99):
            self.assertAlmostEqual(rung(found["corrected"], percent)["value"],
                                   sent[math.ceil(len(sent) * percent / 100) - 1])

    def test_an_interval_for_what_are_no_times_hides_no_stall(self):
        rows = "".join(f"{1700000000 + i},{x}\n" for i, x in enumerate(exponential(500)))
        call = (self.write("x.csv", "timestamp,score\n" + rows), "--interval", "1s")
        found = self.tail(*call)
        self.assertIsNotNone(found["rate"])
        self.assertIn({"kind": "interval_needs_times"}, [n["values"] for n in found["notes"]])
        self.assertNotIn("hide a stall", " ".join(self.succeeds("tail", *call).split()))

    def test_a_declined_percentile_names_its_obstacle(self):
        found = self.tail(self.column(exponential(100)))
        self.assertIn({"kind": "percentiles_declined", "percentile": 99.9,
                       "obstacle": "tail_has_few_samples"}, [n["values"] for n in found["notes"]])

    def test_failures_and_durations_come_from_the_log(self):
        log = self.log((100 * i, 5000 if i % 50 == 25 else 9 + i % 3, i % 50 != 25)
                       for i in range(1001))
        found = self.tail(log, "--horizon", "1h")
        self.assertEqual([rung(found["ladder"], 99)[k] for k in ("value", "basis")],
                         [5000, "censored"])
        apart = rung(self.tail(log, "--cap", "none")["ladder"], 99)
        self.assertEqual((apart["value"], apart["with_failures"]), (11, 5000))
        self.assertEqual(found["worst"]["samples"], 981 * 36)
        self.assertIn("no times, so --horizon cannot be a duration", " ".join(
            self.succeeds("tail", "a.csv", "--horizon", "1d").split()))
        self.refuses("10ms", "tail", log, "--interval", "10")
        self.refuses("1e6 or 1d", "tail", log, "--horizon", "soon")

    def objective(self, code, *arguments):
        return json.loads(self.exits(code, "check", *arguments, "--format", "json"))["checks"][0]

    def test_an_objective_is_met_missed_or_not_yet_shown(self):
        def slow_every(step):
            return self.column(500 if i % step == 7 else 10 for i in range(10000))
        met = self.objective(0, slow_every(200), "--slo", "99%<0.1s")
        self.assertAlmostEqual(met["objective"]["budget_used"], 0.5)
        self.objective(1, slow_every(50), "--slo", "99%<100ms")
        self.objective(3, slow_every(100), "--slo", "99%<100ms")
        self.objective(0, slow_every(50), "--slo", "99%<=500")
        self.objective(1, slow_every(50), "--slo", "99%<500")
        self.objective(1, slow_every(50), "--slo", "99%<100ms", "--slo", "99.99%<1s")
        self.objective(0, self.column([60] * 400, "rate (fps)"), "--slo", "99%>30")
        self.objective(3, "a.csv", "--slo", "absent:90%<1s")
        for text in ("99<1s", "100%<1s", "99%=1s", "99%<"):
            self.refuses("99.9%<100ms", "check", "a.csv", "--slo", text)

    def test_the_samples_that_an_objective_asks_for_decide_it(self):
        more = self.objective(3, self.column([10] * 50), "--slo", "99.9%<1s")["objective"]
        self.assertEqual(50 + more["samples_needed"], math.ceil(math.log(0.05) / math.log(0.999)))
        self.objective(0, self.column([10] * (50 + more["samples_needed"])), "--slo", "99.9%<1s")

    def test_one_burst_does_not_show_an_objective_to_be_met(self):
        burst = self.column(500 if 900 <= i < 960 else 10 for i in range(10000))
        self.objective(3, burst, "--slo", "99%<100ms")
        self.objective(3, burst, "--slo", "99%<100ms", "--stream", "--strict")

    def test_buckets_give_only_what_their_edges_show(self):
        table = [self.write("b.csv", "le_s,count\n0.5,9000\n1,500\n+Inf,500\n"),
                 "--count", "count", "--buckets", "upper"]
        for text, code in {"99%<1s": 1, "99%<=1s": 1, "99%<2s": 3, "90%<1s": 0}.items():
            self.objective(code, *table, "--slo", text)
        worst = self.tail(*table, "--horizon", "100")["worst"]
        self.assertEqual((worst["value"], worst["interval"]), (None, [1, None]))
        self.assertIn("The slowest was 1.00 s or more.",
                      " ".join(self.succeeds("tail", *table).split()))

    def test_ends_that_read_the_same_are_said_once(self):
        def report(last_edge):
            table = self.write("b.csv", f"le_s,count\n0.5,9000\n1.8,500\n{last_edge},500\n")
            return " ".join(
                self.succeeds("tail", table, "--count", "count", "--buckets", "upper").split())
        self.assertIn("The slowest was 1.80 s to 1.90 s.", report(1.9))
        narrow = report(1.801)
        self.assertIn("The slowest was 1.80 s.", narrow)
        self.assertNotRegex(narrow, r"1\.80 s (to |\()1\.80 s")

    def test_a_failed_attempt_is_never_good(self):
        log = self.log((i, 5, i % 10 > 0) for i in range(1000))
        for flags in ([], ["--keep-failed"]):
            self.assertAlmostEqual(self.objective(1, log, "--slo", "99%<1s", *flags)["value"], 10)
        self.objective(0, log, "--slo", "99%<1s", "--ignore-failures")


if __name__ == "__main__":
    unittest.main()
