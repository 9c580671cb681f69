#!/usr/bin/env python3
"""Bad news in a history must reach trend's gate, and no news must not."""
import csv
import datetime
import itertools
import json
import random
import unittest

from command import CommandTest


def ramp(count, start, end, ratio):
    return [100 * ratio**min(max((i - start) / (end - start), 0), 1) for i in range(count)]


def jittered(levels):
    """With a fixed, bounded scatter of 0.4%."""
    return [level * (1 + i * 7 % 5 / 1000) for i, level in enumerate(levels)]


class TrendTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(1)

    def noisy(self, levels, share=0.01):
        return [level * self.random.gauss(1, share) for level in levels]

    def table(self, header, rows, name="t.csv"):
        return self.write(name, header + "\n" + "".join(",".join(map(str, r)) + "\n" for r in rows))

    def suite(self, *histories, column="time_ms"):
        return self.table(f"name,{column}",
                          ((f"s{i}", v) for i, values in enumerate(histories) for v in values))

    def gate(self, code, reasons, doubts, *arguments):
        found = json.loads(self.exits(code, "trend", *arguments, "--gate", "--format", "json"))
        codes = [[r["code"] for r in found[key]] for key in ("gate_reasons", "gate_doubts")]
        self.assertEqual(codes, [reasons, doubts])
        return found

    def doubts(self, code, *arguments):
        """It passes with this doubt, and is invalid under --strict. Returns the message."""
        self.gate(0, [], [code], *arguments)
        return self.gate(3, [code], [], *arguments, "--strict")["gate_reasons"][0]["message"]


class Drifts(TrendTest):
    def assert_drift(self, found, start, end, ratio, verdict, steps=()):
        (series,) = found["series"]
        (drift,) = series["drifts"]
        self.assertAlmostEqual(drift["from"], start, delta=4)
        self.assertAlmostEqual(drift["to"], end, delta=5)
        self.assertAlmostEqual(drift["ratio"], ratio, delta=0.03)
        self.assertEqual(drift["verdict"], verdict)
        self.assertEqual([change["index"] for change in series["changes"]], list(steps))

    def test_a_drift_is_one_entry_wherever_it_lies(self):
        for start, end, code in (0, 99, 1), (60, 99, 1), (40, 90, 1), (20, 60, 0), (0, 50, 0):
            with self.subTest(start=start, end=end):
                path = self.suite(self.noisy(ramp(100, start, end, 1.3)))
                found = self.gate(code, ["drift"] * code, [], path)
                self.assert_drift(found, start, end, 1.3, "worse")

    def test_the_direction_decides(self):
        for ratio, options, code in (0.7, [], 0), (0.7, ["--higher-is-better"], 1), (
                1.3, ["--higher-is-better"], 0):
            path = self.suite(self.noisy(ramp(60, 0, 59, ratio)))
            self.assert_drift(self.gate(code, ["drift"] * code, [], path, *options), 0, 59, ratio,
                              "worse" if code else "better")

    def test_steps_and_spikes_do_not_enter_a_drift(self):
        for factor in 1.5, 0.8:
            values = self.noisy(v * (factor if i >= 50 else 1) * (3 if i % 17 == 5 else 1)
                                for i, v in enumerate(ramp(100, 0, 99, 1.4)))
            found = self.gate(1, ["drift"], [], self.suite(values))
            self.assert_drift(found, 0, 99, 1.4, "worse", [50])

    def test_a_long_improvement_does_not_excuse_a_step(self):
        values = self.noisy(v * (1.15 if i >= 190 else 1)
                            for i, v in enumerate(ramp(200, 0, 199, 0.6)))
        self.gate(1, ["worse"], [], self.suite(values))

    def test_a_leap_after_a_drift_is_a_step(self):
        found = self.gate(1, ["worse"], [], self.suite(self.noisy(ramp(60, 0, 59, 1.1) + [300])))
        self.assertEqual([c["index"] for c in found["series"][0]["changes"]], [60])

    def test_a_slow_drift_counts_from_its_beginning(self):
        path = self.suite(self.noisy(ramp(400, 0, 399, 1.15)))
        self.gate(1, ["drift"], [], path)
        self.gate(0, [], [], path, "--threshold", "20%")

    def test_values_through_zero_drift_by_an_amount(self):
        path = self.suite([i - 20 + i * 7 % 5 for i in range(60)], column="offset")
        (drift,) = self.gate(1, ["drift"], [], path)["series"][0]["drifts"]
        self.assertIsNone(drift["ratio"])
        self.assertAlmostEqual(drift["after"] - drift["before"], 59, delta=2)

    def test_growth_without_noise_leaves_no_steps(self):
        for rise in 1, 8, 50:
            path = self.suite([100 + rise * i for i in range(80)])
            (series,) = self.gate(1, ["drift"], [], path)["series"]
            self.assertEqual(([(d["from"], d["to"]) for d in series["drifts"]], series["changes"]),
                             ([(0, 79)], []), rise)
            self.assertAlmostEqual(series["drifts"][0]["ratio"], 1 + 0.79 * rise, places=5)

    def test_reports_show_it(self):
        path = self.suite(ramp(60, 0, 59, 1.27))
        text = self.exits(1, "trend", path, "--gate")
        self.assertIn("It has drifted steadily worse (+27%) since build 1.", text)
        self.assertRegex(text, r"drift from.*\n +build 1 +build 60 ")
        (row,) = csv.DictReader(self.succeeds("trend", path, "--format", "csv").splitlines())
        self.assertEqual([row[k] for k in ("drifts", "drift_from", "drift_to", "drift_verdict")],
                         ["1", "0", "59", "worse"])


class Levels(TrendTest):
    def test_every_one_of_many_steps_is_found(self):
        levels = [100 + 10 * (i // 6 % 2) for i in range(9000)] + [1000] * 10
        (series,) = self.gate(1, ["worse"], [], self.suite(jittered(levels)))["series"]
        self.assertEqual([change["index"] for change in series["changes"]], list(range(6, 9001, 6)))

    def test_a_slight_change_among_many_histories_is_a_doubt(self):
        slight, others = jittered([100] * 25 + [106] * 5), [jittered([100] * 30)] * 40
        self.gate(1, ["worse"], [], self.suite(slight))
        self.assertIn("further builds", self.doubts("unconfirmed", self.suite(slight, *others)))
        first = self.gate(1, ["worse"], [], "t.csv", "--alpha", "0.4")["series"][0]
        self.assertAlmostEqual(first["p_adjusted"], 41 * first["p"])
        self.gate(1, ["worse"], [], self.suite(jittered([100] * 25 + [120] * 5), *others))

    def test_a_quiet_machine_may_be_held_to_less(self):
        path = self.suite(jittered([100] * 30 + [103] * 3))
        self.gate(0, [], [], path)
        self.gate(1, ["worse"], [], path, "--run-noise", "0.2%")

    def test_a_leap_misses_at_once_unless_it_has_had_such_spikes(self):
        for since in 1, 4:
            leap = jittered([100] * 40 + [1000] * since)
            self.gate(1, ["worse"], [], self.suite(leap))
            self.gate(0, [], [], self.suite(leap), "--higher-is-better")
        spiky = ([100] * 9 + [1100]) * 4 + [100] * 5
        self.gate(0, [], [], self.suite(jittered(spiky + [1000])))
        self.gate(1, ["worse"], [], self.suite(jittered(spiky + [1000] * 5)))
        self.gate(1, ["worse"], [], self.suite(jittered([100] * 40 + [0])), "--higher-is-better")

    def test_a_constant_count_needs_no_confirmation_but_one_tick_does(self):
        def counts(values, unit="allocs/op"):
            return self.write("go", "".join(f"BenchmarkA-8 100 {v} {unit}\n" for v in values))

        for old in 0, 1, 30:
            self.gate(1, ["worse"], [], counts([old] * 9 + [old + 1]))
        self.gate(0, [], [], counts([3] * 9 + [2]))
        self.gate(0, [], [], counts([0] * 9 + [1], "B/op"))
        for old in 0, 3:
            self.gate(0, [], [], counts([old] * 20 + [old + 1], "ns/op"))
            self.gate(1, ["worse"], [], counts([old] * 20 + [old + 1] * 10, "ns/op"))

    def test_slow_builds_that_keep_coming_miss(self):
        path = self.suite(self.noisy([100] * 50 + [100, 300, 100] * 6))
        self.gate(1, ["worse"], [], path)
        self.assertIn("a third or more of its latest builds", self.succeeds("trend", path))
        self.gate(0, [], [], self.suite(self.noisy([100, 300, 100] * 23)))

    def test_they_miss_whatever_the_builds_between_them_do(self):
        for between in 97, 100, 103, 105:
            self.gate(1, ["worse"], [], self.suite(jittered([100] * 34 + [500, between] * 3)))

    def test_a_step_counts_from_the_first_level_on(self):
        for first in 4, 5, 6:
            self.gate(1, ["worse"], [], self.suite(self.noisy([100] * first + [150] * 7)))
        self.gate(0, [], [], self.suite(self.noisy([50] + [100] * 9)))

    def test_an_old_zero_does_not_let_one_build_decide(self):
        self.doubts("unconfirmed", self.suite(self.noisy([100] * 5 + [0] + [100] * 30 + [150])))

    def test_runners_of_two_kinds_neither_hide_nor_invent_a_step(self):
        def kinds(count, factor=1):
            return self.noisy(factor * self.random.choice([40, 85]) for _ in range(count))

        for _ in range(5):
            found = self.gate(0, [], [], self.suite(kinds(80)))
            self.assertEqual([n["code"] for n in found["series"][0]["notes"]], ["two_runners"])
            self.gate(1, ["worse"], [], self.suite(kinds(70) + kinds(10, 1.25)))
            self.gate(1, ["worse"], [], self.suite(kinds(64) + [40] + self.noisy([85] * 15)))

    def test_slow_machines_neither_hide_nor_invent_a_step(self):
        machine = self.noisy([1] * 60, 0.15)
        for factor, reasons in (1, []), (1.15, ["worse"]):
            histories = [[100 * speed * (factor if k == 3 and i >= 52 else 1)
                          for i, speed in enumerate(self.noisy(machine))] for k in range(10)]
            self.gate(len(reasons), reasons, [], self.table("build,name,time_ms", (
                (i, f"s{k}", v) for k, each in enumerate(histories) for i, v in enumerate(each))),
                "--run", "build")

    def test_a_suite_that_stays_slower_misses(self):
        for factor, since, reasons in (1, 9, []), (2, 1, ["worse"] * 8), (1.2, 9, ["worse"] * 8):
            levels = self.noisy([100] * 50 + [100 * factor] * since, 0.03)
            self.gate(min(len(reasons), 1), reasons, [],
                      self.suite(*(self.noisy(levels) for _ in range(8))))

    def test_a_mend_shows_at_once_and_half_a_mend_is_none(self):
        for since in 2, 3, 5:
            found = self.gate(0, [], [], self.suite(
                self.noisy([100] * 50 + [150] * 8 + [100] * since)))["series"][0]
            self.assertEqual(([c["index"] for c in found["changes"]], found["drifts"]),
                             ([50, 58], []))
            self.gate(1, ["worse"], [], self.suite(
                self.noisy([100] * 50 + [150] * 8 + [115] * since)))

    def test_a_gain_of_the_others_is_no_loss(self):
        for since in 1, 3, 12:
            gained = [100] * 50 + [60] * since
            self.gate(0, [], [], self.suite(self.noisy([100] * len(gained)),
                                            *(self.noisy(gained) for _ in range(9))))

    def test_a_step_that_fails_no_gate_says_why(self):
        for since, options, words in ((30, [], "no longer recent"),
                                      (10, ["--accept", "41"], "which is accepted"),
                                      (10, ["--threshold", "50%"], "not clearly enough")):
            path = self.suite(self.noisy([100] * 40 + [130] * since))
            self.assertIn(words, self.succeeds("trend", path, "--gate", *options))

    def test_work_that_vanished_is_a_doubt(self):
        self.doubts("too_good", self.suite(jittered([100] * 30 + [0])))

    def test_a_change_of_unit_neither_hides_a_step_nor_makes_one(self):
        for names, (slower, code, reasons) in itertools.product(
                ([], ["a", "b"]), ((1, 0, []), (3, 1, ["worse"]))):
            builds = [("time_ms", 10)] * 14 + [("Time (us)", 10_000 * slower)] * 6
            files = [self.table("name," * bool(names) + column,
                                ((*name, v) for name in names or [""]
                                 for v in jittered([level] * 5)), f"b{i:02}.csv")
                     for i, (column, level) in enumerate(builds)]
            with self.subTest(names=names, slower=slower):
                found = self.gate(code, reasons * max(len(names), 1), [], *files)
                self.assertEqual({(s["n"], s["unit"]) for s in found["series"]}, {(20, "ms")})

    def test_a_short_history_is_said(self):
        self.assertEqual(self.doubts("undecided", self.suite(jittered([100] * 9), [1, 2, 9])),
                         "s1 was not judged: it has 3 builds, and it takes 8 to show a change.")

    def test_negative_times_in_the_latest_build(self):
        path = self.suite(jittered([100] * 20) + [-1])
        self.gate(3, ["negative_time"], [], path)
        self.gate(0, [], [], path, "--allow-negative")
        self.gate(0, [], [], self.suite(jittered([100] * 20) + [-1, 100]))


class Order(TrendTest):
    @staticmethod
    def hour_twice(start):
        start = datetime.datetime.fromisoformat(start)
        return [(start + datetime.timedelta(minutes=5 * (i % 12)), value)
                for i, value in enumerate(jittered([100] * 12 + [150] * 12))]

    def test_an_hour_that_repeats_keeps_its_order(self):
        for start in "2024-10-27 02:00", "2024-11-03 01:00", "2025-04-06 02:00", "2025-04-05 23:00":
            rows = self.hour_twice(start)
            files = [self.table("date,time_ms", [row], f"{i}.csv") for i, row in enumerate(rows)]
            for arguments in (
                    [self.table("date,time_ms", rows, "oldest.csv")],
                    [self.table("date,time_ms", rows[::-1], "newest.csv")],
                    [self.table("commit,date,time_ms", ((f"c{i}", *r) for i, r in enumerate(rows))),
                     "--run", "commit"], files):
                with self.subTest(start=start, file=arguments[0]):
                    (series,) = self.gate(1, ["worse"], [], *arguments)["series"]
                    self.assertEqual([c["index"] for c in series["changes"]], [12])
                    self.assertEqual([n["code"] for n in series["notes"]], ["clocks_back"])

    def test_other_repeated_times_are_samples_of_one_build(self):
        for start in "2024-10-27 14:00", "2024-07-07 02:00", "2024-10-29 02:00":
            found = self.gate(0, [], [], self.table("date,time_ms", self.hour_twice(start)))
            self.assertEqual(found["series"][0]["n"], 12)


class Names(TrendTest):
    def builds(self, levels):
        """`levels` gives each build's benchmarks, from its number."""
        return self.table("commit,name,time_ms", (
            (f"c{i}", name, level * self.random.gauss(1, 0.005))
            for i in range(60) for name, level in levels(i).items())), "--run", "commit"

    def test_an_accepted_step_fails_no_gate_but_a_later_one_does(self):
        builds = self.builds(lambda i: {"a": 100 + 30 * (i >= 45), "b": 100 + 30 * (i >= 52)})
        for accepted, names in (([], "ab"), (["c44"], "ab"), (["c45"], "b"), (["c52"], ""),
                                (["b=c52"], "a"), (["b=c55", "a=c45"], "")):
            found = self.gate(min(len(names), 1), ["worse"] * len(names), [], *builds,
                              *(f"--accept={build}" for build in accepted))
            self.assertEqual({r["name"] for r in found["gate_reasons"]}, set(names))
        self.assertIn("'c99'", self.exits(1, "trend", *builds, "--gate", "--accept", "c99"))

    def test_a_benchmark_that_went_long_ago_is_forgotten(self):
        builds = self.builds(lambda i: {"a": 100} | ({"b": 100 + 50 * (i > 20)} if i < 30 else {}))
        self.gate(0, [], [], *builds, "--strict")
        self.gate(1, ["worse"], ["gone"], *builds, "--recent", "40")

    def test_a_renamed_benchmark_keeps_its_history(self):
        builds = self.builds(lambda i: {"a": 100} | ({"old": 100} if i < 55 else {"new": 150}))
        self.gate(0, [], ["gone", "undecided"], *builds)
        found = self.gate(1, ["worse"], [], *builds, "--rename", "old=new")
        self.assertEqual([(s["name"], s["n"]) for s in found["series"]], [("a", 60), ("new", 60)])

    def test_files_sorted_by_their_hashes_are_a_doubt(self):
        files = [self.write(f"{self.random.getrandbits(40):010x}.txt", f"{100 + i % 3}\n")
                 for i in range(12)]
        self.gate(0, [], [], *files)
        self.assertIn("order of their names", self.doubts("undecided", *sorted(files)))

    def test_a_move_in_an_assumed_direction_is_not_called_better(self):
        path = self.table("value,unit", ((v, "zorks") for v in jittered([100] * 30 + [70] * 10)))
        self.assertIn("It got lower (-30%)", self.succeeds("trend", path))


class BrokenBuilds(TrendTest):
    def builds(self, count):
        return [self.write(f"b{i}", f"{100 + i % 3}\n") for i in range(1, count + 1)]

    def test_an_empty_file(self):
        files = self.builds(12)
        self.write("b12", "")
        for order in files, sorted(files):
            self.assertEqual(self.gate(3, ["no_samples"], [], *order)["gate_reasons"][0]["message"],
                             "The latest build, b12, has no samples. See why that build failed.")
        files = self.builds(12)
        self.write("b9", "")
        self.assertIn("b9 has no samples", self.doubts("left_out", *sorted(files)))

    def test_a_benchmark_that_is_gone(self):
        def rows(last):
            return [(day, name, 100 + day % 3) for day in range(1, 21) for name in "abc"
                    if name != "c" or day <= last]

        def layouts(last):
            yield [self.table("commit,name,time_ms", ((f"c{d}", *r) for d, *r in rows(last))),
                   "--run", "commit"]
            yield [self.table("date,name,time_ms", ((f"2024-01-{d:02} 10:0{'abc'.index(n)}", n, v)
                                                    for d, n, v in rows(last)))]
            yield [self.table("name,time_ms", (r for d, *r in rows(last) if d == day), f"b{day}")
                   for day in range(1, 21)]

        for last in 12, 19:
            for arguments in layouts(last):
                self.assertIn("The latest build lacks c", self.doubts("gone", *arguments))
        for arguments in layouts(20):
            self.gate(0, [], [], *arguments, "--strict")

    def test_a_benchmark_is_gone_although_the_builds_share_a_date(self):
        def builds(last):
            return [self.table("date,name,time_ms",
                               [("2024-03-01", name, 100 + i % 3)
                                for name in ("abc" if i < last else "ab")], f"b{i:02}")
                    for i in range(20)]
        self.assertIn("The latest build lacks c", self.doubts("gone", *builds(19)))
        self.gate(0, [], [], *builds(20), "--strict")

    def attempts(self, failures):
        """Each way to give builds of 50 attempts, of which so many fail."""
        header = "timeStamp,elapsed,label,responseCode,success,commit"
        builds = [[(1700000000000 + 86400000 * build, 100 + build % 3, "job", 200,
                    str(i >= failed).lower(), f"c{build}") for i in range(50)]
                  for build, failed in enumerate(failures)]
        path = self.table(header, sum(builds, []))
        return [[path], [path, "--run", "commit"],
                [self.table(header, rows, f"b{i}") for i, rows in enumerate(builds)]]

    def test_more_failures(self):
        for failures in [1, 0] * 15 + [20], [1, 0] * 15 + [5, 6] * 4:
            for arguments in self.attempts(failures):
                found = self.gate(1, ["more_failures"], [], *arguments)
                self.assertIn("job fails more often", found["gate_reasons"][0]["message"])
                self.gate(0, [], [], *arguments, "--ignore-failures")

    def test_failures_that_are_usual_or_mended(self):
        for failures in [9, 11] * 15, [0, 0, 20] * 10, [0] * 20 + [20] * 6 + [0] * 6:
            for arguments in self.attempts(failures):
                self.gate(0, [], [], *arguments)

    def test_a_last_build_in_which_everything_failed(self):
        for arguments in self.attempts([0] * 12 + [50]):
            self.gate(3, ["no_samples"], [], *arguments)
        for arguments in self.attempts([0] * 3 + [50] + [0] * 12):
            self.gate(0, [], [], *arguments)


if __name__ == "__main__":
    unittest.main()
