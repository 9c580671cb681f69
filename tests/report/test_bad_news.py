#!/usr/bin/env python3
"""What compare and check leave out or cannot know must reach the gate, and no news must not."""
import json
import random
import unittest

from command import CommandTest


def attempts(count, failing=(), failure_ms=5000):
    """Pairs of a time and whether it succeeded."""
    return [(failure_ms, False) if i in failing else (100 + i * 37 % 101 / 50, True)
            for i in range(count)]


def jmeter_csv(series):
    return "timeStamp,elapsed,label,responseCode,success\n" + "".join(
        f"{1700000000000 + i},{time},{name},200,{str(good).lower()}\n"
        for name, rows in series.items() for i, (time, good) in enumerate(rows))


def jmeter_xml(series):
    return '<?xml version="1.0"?>\n<testResults version="1.2">\n' + "".join(
        f'<httpSample t="{round(time)}" lb="{name}" s="{str(good).lower()}"/>\n'
        for name, rows in series.items() for time, good in rows) + "</testResults>\n"


def k6_json(series):
    return "".join(json.dumps({
        "metric": "http_req_duration", "type": "Point",
        "data": {"time": "2024-03-01T12:00:00Z", "value": time,
                 "tags": {"expected_response": str(good).lower()}}}) + "\n"
        for rows in series.values() for time, good in rows)


def codes(items):
    return [item["code"] for item in items]


class BadNews(CommandTest):
    def result(self, code, *arguments):
        return json.loads(self.exits(code, *arguments, "--format", "json"))

    def gives(self, code, reasons, doubts, *arguments):
        found = self.result(code, *arguments)
        self.assertEqual((codes(found["gate_reasons"]), codes(found["gate_doubts"])),
                         (reasons, doubts), arguments)
        return found

    def log(self, name, *arguments, **settings):
        return self.write(name, jmeter_csv({"a": attempts(*arguments, **settings)}))

    def column(self, name, values, header="time_ms"):
        return self.write(name, header + "\n" + "".join(f"{value}\n" for value in values))

    def test_more_failures_miss_in_every_format(self):
        for write in (jmeter_csv, jmeter_xml, k6_json):
            old = self.write("old", write({"a": attempts(200)}))
            new = self.write("new", write({"a": attempts(200, range(0, 200, 5))}))
            for flags in ([], ["--stream"], ["--keep-failed"]):
                found = self.result(1, "compare", old, new, "--gate", *flags)
                self.assertEqual(codes(found["gate_reasons"]), ["more_failures"])
                self.assertEqual(found["comparisons"][0]["verdict"], "worse")
            self.assertIn("Worse: 20% of attempts fail", self.exits(0, "compare", old, new))
            self.exits(0, "compare", old, new, "--gate", "--ignore-failures")
            self.exits(0, "compare", new, new, "--gate")
            self.exits(0, "compare", new, old, "--gate")

    def test_a_filter_hides_no_failures_among_the_successes(self):
        rows = self.write("s.csv", "time_ms,status\n" + "5,200\n" * 3 + "1,500\n" * 2)
        for where, counts in {"status>=200": (3, 2), "status~^[25]": (3, 2), "status!=404": (3, 2),
                              "status>=500": (0, 2), "status=500": (2, 0)}.items():
            series, = self.result(0, "summary", rows, "--where", where)["series"]
            self.assertEqual((series["n"], series["failed"]), counts, where)

    def test_one_failing_benchmark_is_named_among_many(self):
        draw = random.Random(1)

        def suite(name, broken):
            return self.write(name, jmeter_csv({
                f"b{i}": attempts(300, {k for k in range(300)
                                        if draw.random() < (0.2 if i == broken else 0.02)})
                for i in range(40)}))
        old = suite("old", None)
        self.exits(0, "compare", old, suite("same", None), "--gate")
        found = self.result(1, "compare", old, suite("new", 7), "--gate")
        self.assertEqual([(r["code"], r["name"]) for r in found["gate_reasons"]],
                         [("more_failures", "b7")])

    def test_one_burst_is_a_doubt_and_an_outage_is_a_miss(self):
        old, burst = self.log("old", 1000), self.log("burst", 1000, range(500, 530))
        self.gives(0, [], ["undecided"], "compare", old, burst, "--gate")
        self.gives(3, ["undecided"], [], "compare", old, burst, "--strict")
        self.gives(1, ["more_failures"], [], "compare", old,
                   self.log("outage", 1000, range(500, 700)), "--gate")

    def test_what_the_options_leave_out_is_not_forgiven(self):
        log = self.log("log", 1000, range(200))
        self.exits(1, "check", log, "--skip", "1", "--ref", "failed<=1%")
        self.exits(0, "check", log, "--skip", "200", "--ref", "failed<=1%")
        times = [time for time, _ in attempts(200)]
        self.gives(3, ["left_out"], [], "check", self.column("bad", times + ["timeout"]),
                   "--skip-bad", "--ref", "p50<=200", "--strict")
        self.gives(3, ["left_out"], [], "trend", self.column("na", times + ["NA"] * 5), "--strict")

    def test_a_broken_run_is_not_outvoted(self):
        good = [self.log(f"{i}.jtl", 100) for i in range(5)]
        for broken in (self.write("empty", ""), self.log("failed", 100, range(100))):
            self.gives(3, ["no_samples"], [], "compare", *good, "--vs", *good, broken, "--gate")
        self.gives(0, [], ["left_out"], "compare", *good, "empty", "--vs", *good, "--gate")
        self.gives(3, ["left_out"], [], "compare", *good, "empty", "--vs", *good, "--strict")

    def test_a_pass_says_what_is_gone_undecided_or_not_gated(self):
        both = self.write("both", jmeter_csv({"a": attempts(200), "b": attempts(200)}))
        self.assertRegex(self.exits(0, "compare", both, self.log("one", 200), "--gate"),
                         r"\AGate passed, with 1 doubt\. → .*\nDoubt: The new side lacks b\.")
        self.gives(0, [], ["unconfirmed"], "compare", self.column("1", [1]), self.column("2", [9]),
                   "--gate")
        times = [time for time, _ in attempts(600)]
        old = self.column("old", times)
        stalls = self.column("stalls", (t + 50 * (i % 12 == 0) for i, t in enumerate(times)))
        self.gives(0, [], ["not_gated"], "compare", old, stalls, "--strict")
        self.gives(1, ["worse"], [], "compare", old, stalls, "--gate", "--stat", "p95")
        holes = self.column("holes", ("NA" if i % 5 == 0 else t for i, t in enumerate(times)))
        self.gives(0, [], ["left_out"], "compare", old, holes, "--gate")

    def test_a_failure_that_ran_past_a_bound_counts_against_it(self):
        log = self.log("log", 1000, range(0, 1000, 50))
        for flags in ([], ["--keep-failed"], ["--stream"]):
            for bound, code in {"p99<=200ms": 1, "mean<=150": 1, "max<=1s": 1, "p95<=0.2s": 0,
                                "max<=6s": 3}.items():
                self.exits(code, "check", log, "--ref", bound, *flags)
        self.exits(0, "check", log, "--ref", "p99<=200ms", "--ignore-failures")
        mean = self.result(1, "check", log, "--ref", "mean<=150")["checks"][0]["value"]
        self.assertAlmostEqual(mean, sum(t for t, _ in attempts(1000, range(0, 1000, 50))) / 1000)

    def test_a_failure_that_gave_up_early_is_a_doubt_where_it_could_turn_the_verdict(self):
        log = self.log("log", 1000, range(0, 1000, 50), failure_ms=50)
        self.gives(0, [], ["left_out", "not_gated"], "check", log, "--ref", "p99<=200ms")
        self.gives(3, ["left_out"], ["not_gated"], "check", log, "--ref", "p99<=200ms", "--strict")
        self.gives(0, [], [], "check", log, "--ref", "p90<=200ms", "--ref", "failed<=9%",
                   "--strict")

    def test_failures_are_described_and_can_be_bounded(self):
        log = self.log("log", 1000, range(0, 1000, 50))
        for flags in ([], ["--keep-failed"]):
            series = self.result(0, "summary", log, *flags)["series"][0]
            self.assertEqual(series["failures"],
                             {"share": 0.02, "min": 5000, "p50": 5000, "max": 5000})
            self.assertIn("slow_failures", codes(series["notes"]))
            for bound, code in {"failed<=1.9%": 1, "failed<=2%": 0, "failed<=19": 1,
                                "failed<=20": 0, "failed_share<=0.01": 1}.items():
                self.exits(code, "check", log, "--ref", bound, "--log", "perf.csv", *flags)
        self.assertEqual(len(self.result(0, "summary", "perf.csv")["series"]), 2)
        self.gives(3, ["undecided"], [], "check", log, "--ref", "failed<=2.1%", "--strict")
        self.gives(0, [], [], "check", log, "--ref", "failed<=4%", "--strict")
        quick = self.result(0, "summary", self.log("quick", 100, [3], failure_ms=1))["series"][0]
        self.assertEqual(codes(quick["notes"]), ["failed_samples"])

    def test_a_tool_that_hides_failures_cannot_show_that_there_were_none(self):
        ab = self.write("ab", "starttime\tseconds\tctime\tdtime\tttime\twait\n"
                        + "Fri Mar 01 12:00:00 2024\t1709294400\t1\t9\t10\t9\n" * 30)
        self.gives(3, ["cannot_show"], ["not_gated"], "check", ab, "--ref", "failed<=0")
        self.assertIsNone(self.result(0, "summary", ab)["series"][0]["failures"]["share"])
        self.gives(0, [], ["not_gated"], "compare", ab, ab, "--strict")
        hey = self.write("hey", "response-time,DNS+dialup,status-code,offset\n" + "".join(
            f"0.01,0.001,200,{i / 100}\n" for i in range(30)))
        self.gives(0, [], ["left_out", "not_gated"], "check", hey, "--ref", "failed<=0")
        self.gives(3, ["left_out"], ["not_gated"], "check", hey, "--ref", "failed<=0", "--strict")

    def test_a_histogram_cannot_show_that_nothing_failed(self):
        scrape = self.write("scrape", "# TYPE t_seconds histogram\n" + "".join(
            f't_seconds_bucket{{le="{edge}"}} {count}\n'
            for edge, count in ((1, 5), (2, 9), ("+Inf", 9))) + "t_seconds_count 9\n")
        self.assertEqual(codes(self.result(3, "check", scrape, "--ref", "failed<=0")
                               ["gate_reasons"]), ["cannot_show"])

    def test_a_gain_in_an_assumed_direction_is_a_doubt(self):
        times = [time for time, _ in attempts(40)]
        halved = [time / 2 for time in times]
        old, new, history = (
            self.column(name, (f"{value},zorks" for value in values), "value,unit")
            for name, values in (("old", times), ("new", halved), ("history", times + halved[:10])))
        for line in (("compare", old, new, "--gate"), ("trend", history, "--gate")):
            self.gives(0, [], ["undecided"], *line)
            self.gives(0, [], [], *line, "--lower-is-better")
            self.gives(1, ["worse"], [], *line, "--higher-is-better")

    def test_negative_times_invalidate_what_they_could_turn(self):
        times = [time for time, _ in attempts(100)]
        good, stepped = self.column("good", times), self.column("stepped", times + [-3600000])
        errors = self.column("errors", (-1 if i % 5 < 2 else t * 1.3 for i, t in enumerate(times)))
        for bound in ("mean<=50", "max<=200", "min>=0", "p99.9<=200"):
            self.gives(3, ["negative_time"], [], "check", stepped, "--ref", bound)
        self.gives(0, [], [], "check", stepped, "--ref", "p50<=200")
        self.gives(1, ["past_bound"], [], "check", stepped, "--ref", "p50<=50")
        self.gives(3, ["negative_time"], [], "check", errors, "--ref", "p90<=200")
        self.gives(3, ["negative_time"], [], "compare", good, stepped, "--gate", "--stat", "mean")
        self.gives(0, [], [], "compare", good, stepped, "--gate")
        self.gives(1, ["worse"], [], "compare", good, errors, "--gate")
        self.exits(0, "check", stepped, "--ref", "max<=200", "--allow-negative")
        self.assertIn("negative_time", codes(self.result(0, "fit", stepped)["series"][0]["notes"]))
        joules = self.column("joules", times + [-5], "energy (J)")
        self.gives(0, [], [], "check", joules, "--ref", "max<=200")

    def test_a_bound_is_shown_only_by_enough_samples(self):
        """That all of n samples are within p99 has the chance 0.99^n, which is 5% at n = 298.1."""
        def log(count):
            return self.column("constant", [100] * count)
        self.gives(3, ["undecided"], [], "check", log(298), "--ref", "p99<=200", "--strict")
        self.gives(0, [], [], "check", log(299), "--ref", "p99<=200", "--strict")
        for count, beyond in ((10, True), (999, True), (1000, False)):
            found = self.gives(0, [], ["undecided"], "check", log(count), "--ref", "p99.9<=200")
            self.assertEqual("beyond_samples" in codes(found["series"][0]["notes"]), beyond)
        self.gives(0, [], [], "check", log(1), "--ref", "p50<=200")
        self.gives(3, ["undecided"], [], "check", log(1), "--ref", "p50<=200", "--strict")
        wide = self.column("wide", [10, 90, 50, 170, 30, 190])
        self.gives(3, ["undecided"], [], "check", wide, "--ref", "mean<=100", "--strict")
        self.gives(0, [], [], "check", wide, "--ref", "mean<=200", "--strict")


if __name__ == "__main__":
    unittest.main()
