#!/usr/bin/env python3
"""compare --history, and what CI shows: Markdown, JUnit and labels."""
import json
import random
import re
import unittest
from xml.etree import ElementTree

from cases import CasesTest, table
from command import CommandTest


def codes(owner):
    return [note["code"] for note in owner["notes"]]


def go_results(benchmarks):
    return "".join(f"Benchmark{name} 1000 {time + i / 10:.1f} ns/op {size} B/op 3 allocs/op\n"
                   for name, (time, size) in benchmarks.items() for i in range(6))


class Builds(CommandTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(1)
        (self.folder / "past").mkdir()

    noise = 0.02

    def build(self, machine=None, count=12, header="name,time_ms", **factors):
        """The machine differs by 10% from build to build, each benchmark by 2%, samples by 0.1%."""
        machine = machine or self.random.lognormvariate(0, 0.1)
        levels = {f"s{i}": 1 for i in range(count)} | factors
        levels = {name: 100 * machine * factor * self.random.lognormvariate(0, self.noise)
                  for name, factor in levels.items() if factor}
        return table(header, ((name, level * self.random.lognormvariate(0, 0.001))
                              for name, level in levels.items() for _ in range(8)))

    def record(self, builds):
        for number, text in enumerate(builds):
            self.write(f"past/{number}.csv", text)

    def judge(self, old, new, *options, history="past"):
        """`new` is one run, or a list of them."""
        runs = [self.write(f"new{i or ''}.csv", text)
                for i, text in enumerate([new] if isinstance(new, str) else new)]
        process = self.start("compare", self.write("old.csv", old), "--vs", *runs,
                             "--history", history, "--gate", "--format", "json", *options)
        out, errors = process.communicate(timeout=60)
        self.assertEqual(errors, "")
        found = json.loads(out)
        return found, {c["name"]: c for c in found["comparisons"]}


class History(Builds):
    def test_unchanged_builds_pass_and_a_slower_benchmark_is_found(self):
        self.record(self.build() for _ in range(15))
        false = [self.judge(self.build(), self.build())[0]["gate"] for _ in range(30)]
        self.assertLessEqual(false.count("miss"), 3)
        found, each = self.judge(self.build(1), self.build(0.85, s3=1.4))
        self.assertEqual([r["name"] for r in found["gate_reasons"]], ["s3"])
        self.assertAlmostEqual(found["machine"]["ratio"], 0.85, delta=0.03)
        self.assertAlmostEqual(each["s3"]["ratio"], 1.4, delta=0.08)
        self.assertAlmostEqual(each["s3"]["new"] / each["s3"]["expected"], each["s3"]["ratio"])
        self.assertFalse(each["s0"]["too_noisy"])

    def test_a_second_run_decides_what_one_leaves_unconfirmed(self):
        self.noise = 0.003
        self.record(self.build() for _ in range(15))
        old, slower = self.build(), [self.build(s3=1.13) for _ in range(2)]
        for runs, reasons, doubts in ((slower[:1], [], ["unconfirmed"]), (slower, ["worse"], []),
                                      ([self.build(s3=3), self.build()], [], [])):
            found, _ = self.judge(old, runs)
            self.assertEqual([[r["code"] for r in found[key] if r["name"] == "s3"]
                              for key in ("gate_reasons", "gate_doubts")], [reasons, doubts])

    def test_a_lucky_or_a_slow_old_build_decides_nothing(self):
        self.record(self.build() for _ in range(15))
        for factor in 0.6, 1.6:
            _, each = self.judge(self.build(s3=factor), [self.build(), self.build()])
            self.assertIn(each["s3"]["verdict"], ("same", "inconclusive"))
        self.write("old.csv", self.build(1, s3=0.5))
        self.write("new.csv", self.build(1))
        self.assertRegex(self.succeeds("compare", "old.csv", "new.csv", "--history", "past"),
                         r"unconfirmed: s3 looks [\d.]+ times slower")

    def test_what_could_have_gone_unseen_is_found_when_it_is_planted(self):
        self.record(self.build(3 if i in (4, 9) else None, s5=self.random.lognormvariate(0, 0.2))
                    for i in range(20))
        hits = []
        for name in ["s0", "s5"] * 10:
            old = self.build(s0=self.random.choice([1, 1.5]))
            least = self.judge(old, self.build())[1][name]["gate_detectable"]
            found, _ = self.judge(old, self.build(**{name: 1 + least}))
            hits.append(name in [r["name"] for r in found["gate_reasons"]])
        self.assertGreaterEqual(sum(hits), 14)

    def test_a_move_of_the_whole_suite_misses_only_beyond_the_history(self):
        self.record(self.build(0.9 + 0.05 * (i * 2 % 5)) for i in range(15))
        for machine, doubts in (1.05, []), (1.25, ["unconfirmed"]):
            found, _ = self.judge(self.build(1), self.build(machine))
            self.assertEqual((found["gate"], [d["code"] for d in found["gate_doubts"]]),
                             ("pass", doubts))
        found, each = self.judge(self.build(1), self.build(2.5))
        self.assertIn("The whole suite is", " ".join(r["message"] for r in found["gate_reasons"]))
        self.assertEqual({c["verdict"] for c in each.values()}, {"worse"})

    def test_what_could_have_gone_unseen_covers_a_move_of_the_whole_suite(self):
        self.record(self.build() for _ in range(30))
        old = self.build(machine=1)
        self.judge(old, self.build(machine=1))
        text = self.exits(0, "compare", "old.csv", "new.csv", "--history", "past", "--gate")
        said = re.search(r"whole suite of up to (\d+)%", " ".join(text.split()))
        size = int(said[1]) / 100
        for share, gate in (0.4, "pass"), (1, "miss"):
            self.judge(old, self.build(machine=1 + share * size))
            self.exits(int(gate == "miss"), "compare", "old.csv", "new.csv", "--history", "past",
                       "--gate")

    def test_the_machine_moves_rates_the_other_way(self):
        rates = {"header": "name,rate (MB/s)"}
        self.record(self.build(**rates) for _ in range(15))
        found, each = self.judge(self.build(1, **rates), self.build(1.15, s3=0.7, **rates))
        self.assertAlmostEqual(found["machine"]["ratio"], 1 / 1.15, delta=0.03)
        self.assertEqual([r["name"] for r in found["gate_reasons"]], ["s3"])

    def test_old_steps_spikes_gaps_and_names_do_not_spoil_it(self):
        self.record(self.build(s1=3 if i < 6 else 1, s2=9 if i == 4 else 1, s3=i % 3 > 0,
                               s4=i > 7, former=i <= 7) for i in range(14))
        _, each = self.judge(self.build(1, fresh=1), self.build(1, fresh=1))
        self.assertLess(max(c["detectable"] for c in each.values()), 0.25)
        self.assertEqual({name for name, c in each.items() if "borrowed_noise" in codes(c)},
                         {"fresh"})

    def test_a_spike_is_left_out_of_the_shortest_histories(self):
        for builds in range(5, 9):
            for spike in (0, 2, builds - 1):
                with self.subTest(builds=builds, spike=spike):
                    self.record(self.build(3 if i == spike else 1) for i in range(builds))
                    self.assertEqual(self.judge(self.build(1), self.build(1.5))[0]["gate"], "miss")
                    self.record(self.build(1, s0=3 if i == spike else 1) for i in range(builds))
                    found, _ = self.judge(self.build(1), self.build(1, s0=1.5))
                    self.assertIn("s0", [r["name"] for r in found["gate_reasons"]])

    def test_a_move_of_part_of_the_suite_is_not_the_machine(self):
        self.record(self.build(count=8) for _ in range(15))
        for factor, verdict, gate in [(1.25, "worse", "miss"), (0.8, "better", "pass")]:
            moved = {f"s{i}": factor for i in range(5)}
            found, each = self.judge(self.build(1, 8), self.build(1, 8, **moved))
            self.assertEqual({name: c["verdict"] for name, c in each.items()
                              if c["verdict"] in ("worse", "better")},
                             dict.fromkeys(moved, verdict))
            self.assertEqual(found["gate"], gate)

    def test_a_gain_of_the_others_is_no_loss(self):
        self.record(self.build() for _ in range(15))
        self.assertEqual(self.judge(self.build(1), self.build(0.5, s0=2))[0]["gate"], "pass")

    def test_the_history_of_another_suite_is_not_used(self):
        self.record(self.build().replace("\ns", "\nother") for _ in range(15))
        found, each = self.judge(self.build(1), self.build(1.6))
        self.assertEqual((found["gate"], found["machine"], each["s0"]["builds"]),
                         ("miss", None, None))
        for said in (found["notes"], found["gate_doubts"]):
            self.assertIn("none of the benchmarks", said[0]["message"])

    def test_builds_in_other_units_are_converted(self):
        spellings = [(1, "time_ms"), (1000, "time_us"), (0.001, "Time (s)")]
        for used in (spellings, spellings[1:2] * 3):
            self.record(self.build(scale, header=f"name,{metric}") for scale, metric in used * 4)
            _, each = self.judge(self.build(1), self.build(1))
            self.assertEqual({c["builds"] for c in each.values()}, {12})
            self.assertLess(max(c["detectable"] for c in each.values()), 0.25)
        self.record(self.build(1, header="name,cpu_ms") for _ in range(12))
        self.assertEqual(codes(self.judge(self.build(1), self.build(1))[0]), ["short_history"])

    def test_exact_metrics_do_not_set_what_could_have_gone_unseen(self):
        def build():
            return go_results({f"B{i}": (self.random.lognormvariate(7, 0.3), 64) for i in range(8)})

        self.record(build() for _ in range(10))
        text = self.succeeds("compare", self.write("old.txt", build()),
                             self.write("new.txt", build()), "--history", "past")
        self.assertRegex(" ".join(text.split()), r"in ns/op .* worse by up to \d{3}%")

    def test_a_noisy_benchmark_is_named(self):
        self.record(self.build(s5=self.random.lognormvariate(0, 0.3)) for _ in range(15))
        _, each = self.judge(self.build(), self.build())
        self.assertEqual([name for name, c in each.items() if c["too_noisy"]], ["s5"])
        text = " ".join(self.exits(0, "compare", "old.csv", "new.csv", "--history", "past").split())
        self.assertRegex(text, r"worse by up to \d{2,3}%\. .* could hide the most is s5\.")

    def test_a_history_that_cannot_serve_changes_nothing_and_says_so(self):
        old, new = self.build(), self.build()
        self.write("old.csv", old)
        self.write("new.csv", new)
        plain = json.loads(self.succeeds("compare", "old.csv", "new.csv", "--format", "json"))
        for builds, words in [(0, "0 builds"), (1, "samples of one build"), (4, "4 builds")]:
            self.record(self.build() for _ in range(builds))
            found, _ = self.judge(old, new)
            self.assertEqual((found["comparisons"], found["machine"]), (plain["comparisons"], None))
            self.assertIn(words, found["notes"][0]["message"])
        self.refuses("absent", "compare", "old.csv", "new.csv", "--history", "absent")
        self.refuses("give the old file and the new", "compare", "old.csv", "--history", "past")

    def test_one_file_of_dated_figures_is_a_history(self):
        self.write("nightly.csv", table("date,name,time_ms", (
            (f"2024-03-{day:02}", f"s{i}", self.random.lognormvariate(0, 0.05))
            for day in range(1, 21) for i in range(12))))
        _, each = self.judge(self.build(1), self.build(1), history="nightly.csv")
        self.assertEqual({c["builds"] for c in each.values()}, {20})

    def test_run_may_name_a_column_that_only_some_inputs_have(self):
        rows = [(f"c{build}", name, self.random.lognormvariate(4.6, 0.01))
                for build in range(12) for name in "ab"]
        self.write("past.csv", table("commit,name,time_ms", rows))
        self.record(table("name,time_ms", (row[1:] for row in rows[i:i + 2]))
                    for i in range(0, 24, 2))
        plain = self.write("plain.csv", table("name,time_ms", [("a", 100), ("b", 100)]))
        records = self.write("plain.json", '{"name":"a","time_ms":9}\n{"name":"b","time_ms":99}\n')
        runs = self.write("runs.csv", table("commit,name,time_ms", rows[:4]))
        for side, history in (plain, "past.csv"), (records, "past.csv"), (runs, "past"):
            found = json.loads(self.succeeds("compare", side, side, "--history", history,
                                             "--run", "commit", "--format", "json"))
            self.assertEqual([c["builds"] for c in found["comparisons"]], [12, 12])
        self.refuses("'comit' names no column", "compare", plain, plain, "--history", "past.csv",
                     "--run", "comit")

    def test_what_is_called_detectable_is_found_four_times_in_five(self):
        def suite(factor):
            return table("run,name,time_ms", ((run, i, factor * self.random.lognormvariate(0, 0.05))
                                              for i in range(300) for run in range(8)))

        def compare(factor):
            return json.loads(self.succeeds(
                "compare", self.write("old.csv", suite(1)), self.write("new.csv", suite(factor)),
                "--run", "run", "--by", "name", "--stat", "mean",
                "--format", "json"))["comparisons"]

        least = sum(c["detectable"] for c in compare(1)) / 300
        found = sum(c["verdict"] == "worse" for c in compare(1 + least)) / 300
        self.assertAlmostEqual(found, 0.8, delta=0.08)


class OneFigureABuild(Builds):
    def outcome(self, unit, past, runs):
        """The gate's verdict and codes. The last of `past` is also the old side."""
        def write(name, values):
            return self.write(name, table(f"build,name,{unit}", (
                (i, "a", value) for i, value in enumerate(values))))

        history = ("--history", write("past.csv", past)) if len(past) > 1 else ()
        out, _ = self.start("compare", write("old.csv", past[-1:]), write("new.csv", runs),
                            *history, "--run", "build", "--gate", "--format", "json"
                            ).communicate(timeout=60)
        found = json.loads(out)
        return found["gate"], [r["code"] for r in found["gate_reasons"] + found["gate_doubts"]]

    def test_a_count_that_only_the_code_moves_is_exact(self):
        for past in [5] * 9, [0] * 9, [9] * 8 + [5], [2] * 6 + [5] * 2:
            for runs in 1, 2:
                with self.subTest(past=past, runs=runs):
                    self.assertEqual(self.outcome("allocs/op", past, [6] * runs),
                                     ("miss", ["worse"]))
                    self.assertEqual(self.outcome("allocs/op", past, past[-1:] * runs),
                                     ("pass", []))

    def test_a_count_that_flickers_or_may_be_rounded_misses_only_by_much(self):
        for unit, past in ("allocs/op", [5, 5, 6] + [5] * 12), ("B/op", [5] * 15):
            self.assertEqual(self.outcome(unit, past, [6])[0], "pass")
            self.assertEqual(self.outcome(unit, past, [50, 51])[0], "miss")

    def test_a_rate_that_falls_to_zero_misses(self):
        past = [self.random.gauss(100, 2) for _ in range(12)]
        for runs in [0], [0, 0]:
            self.assertEqual(self.outcome("req/s", past, runs), ("miss", ["worse"]))

    def test_without_a_history_a_second_run_that_ties_keeps_the_doubt(self):
        for unit, old, new in ("allocs/op", 5, 50), ("allocs/op", 0, 7), ("req/s", 9, 0):
            for runs in 1, 2, 3:
                self.assertEqual(self.outcome(unit, [old], [new] * runs), ("pass", ["unconfirmed"]))


class RunNoise(Builds):
    noise = 0.003

    def compare(self, old, new, *options):
        files = [self.write(f"{side}{i}.csv", text) for side, texts in (("old", old), ("new", new))
                 for i, text in enumerate(texts)]
        files.insert(len(old), "--vs")
        process = self.start("compare", *files, "--gate", "--format", "json", *options)
        found = json.loads(process.communicate(timeout=60)[0])
        return [(r["code"], r["name"]) for r in found["gate_reasons"] + found["gate_doubts"]]

    def test_one_run_decides_only_a_large_change_and_a_second_a_smaller_one(self):
        old = [self.build(1)]
        self.assertEqual(self.compare(old, [self.build(1)]), [])
        self.assertEqual(self.compare(old, [self.build(1, s3=1.6)]), [("worse", "s3")])
        new = [self.build(1, s3=1.21) for _ in range(2)]
        self.assertEqual(self.compare(old, new[:1]), [("unconfirmed", "s3")])
        self.assertEqual(self.compare(old, new), [("worse", "s3")])
        self.assertIn(("worse", "s3"), self.compare(old, new[:1], "--run-noise", "0"))
        self.assertEqual(self.compare(old, new[:1], "--run-noise", "20%"), [])

    def test_work_that_vanished_is_a_doubt(self):
        self.assertEqual(self.compare([self.build(1)], [self.build(1, s3=0.001, s4=0.3)]),
                         [("too_good", "s3")])
        for old, new, doubts in (0, 0, 1), (2, 0.3, 1), (0.3, 0.3, 0), (20, 3, 0):
            found = self.compare(*([table("time_ns", [[time]] * 9)] for time in (old, new)))
            self.assertEqual(found, [("too_good", "time_ns")] * doubts)


class Statistics(Builds):
    def runs(self, name, levels, spread=0.01, busy=0, header="time_ms", label="a"):
        """On a busy machine, four samples in five take longer, by a factor for each run."""
        rows = []
        for run, level in enumerate(levels):
            load = 1 + busy * (run * 2 % 5)
            rows += [(label, run, level * self.random.lognormvariate(0, spread)
                      * (load if i % 5 else 1)) for i in range(100)]
        return self.write(name, table(f"name,run,{header}", rows + [("z", 0, 1)]))

    def compare(self, code, old, new, *options):
        found = json.loads(self.exits(code, "compare", old, new, "--run", "run", "--gate",
                                      "--format", "json", *options))
        return [c for c in found["comparisons"] if c["name"] != "z"]

    def test_each_of_a_list_is_compared(self):
        files = self.runs("a.csv", [100] * 5), self.runs("b.csv", [100] * 5, 0.08)
        self.compare(0, *files)
        self.assertEqual([(c["stat"], c["verdict"] == "worse")
                          for c in self.compare(1, *files, "--stat", "p50,sd,max")],
                         [("p50", False), ("sd", True), ("max", True)])
        self.assertIn("Worse: the sd of a is", self.succeeds(
            "compare", *files, "--run", "run", "--stat", "p50,sd"))
        self.refuses("--stat", "compare", *files, "--stat", "p50,often")
        self.refuses("--stat", "trend", *files, "--stat", "p50,sd")

    def test_more_spread_is_worse_in_a_rate_too(self):
        self.compare(1, self.runs("a.csv", [100] * 5, header="qps"),
                     self.runs("b.csv", [100] * 5, 0.08, header="qps"), "--stat", "sd")

    def test_an_odd_run_neither_hides_nor_invents_a_change(self):
        for odd in 0.5, 2:
            old = self.runs("a.csv", [100, 101, 100 * odd, 99, 100])
            (same,) = self.compare(0, old, self.runs("b.csv", [100, 101, 99, 100, 100]))
            self.assertEqual((same["verdict"], codes(same)), ("same", ["odd_run"]))
            self.compare(1, old, self.runs("b.csv", [120, 121, 119, 120, 120]))

    def test_the_fastest_samples_decide_on_a_busy_machine(self):
        old = self.runs("a.csv", [100] * 5, busy=0.6)
        self.compare(0, old, self.runs("b.csv", [100] * 5, busy=1))
        (slower,) = self.compare(1, old, self.runs("b.csv", [150] * 5, busy=0.6))
        self.assertIn("busy_machine", codes(slower))

    def test_a_benchmark_is_matched_across_a_change_of_name(self):
        files = self.runs("a.csv", [100] * 5), self.runs("b.csv", [150] * 5, label="b")
        self.assertEqual(self.compare(0, *files), [])
        self.compare(1, *files, "--rename", "a=b")
        self.refuses("OLD=NEW", "compare", *files, "--rename", "a")

    def test_a_change_in_an_assumed_direction_is_not_called_better(self):
        files = [self.write(f"{level}.csv", table("value,unit", (
            (level + i % 3, "zorks") for i in range(30)))) for level in (200, 100)]
        self.assertIn("Changed: value is 1.99 times lower.", self.succeeds("compare", *files))


class BusyMachine(Builds):
    def busy(self, name, work=1, median=1, load=1):
        """Other work stalls three samples in four, for longer in some runs than in others. The
        first benchmark may have more `work`, or a higher `median` over the same fastest samples."""
        shared, rows = self.random.uniform(0.5, 1.5), []
        for i in range(6):
            stalled = load * (1 + shared * self.random.uniform(0.5, 1.5)) * (1 if i else median)
            rows += [(f"s{i}", 10 * (1 if i else work) * (stalled if k % 4 else 1)
                      * self.random.uniform(1, 1.02)) for k in range(20)]
        return self.write(name, table("name,time_ms", rows))

    def test_the_fastest_samples_give_the_ratio_unless_the_median_moved_by_itself(self):
        old = [self.busy(f"past/{i}.csv") for i in range(30)][-1]

        def judged(code, **change):
            new = [self.busy(f"new{i}.csv", **change) for i in range(2)]
            return json.loads(self.exits(code, "compare", old, "--vs", *new, "--history", "past",
                                         "--gate", "--format", "json"))

        for _ in range(3):
            judged(0)
            slower = judged(1, work=1.25)["comparisons"][0]
            self.assertAlmostEqual(slower["ratio"], 1.25, delta=0.02)
            self.assertAlmostEqual(slower["new"] / slower["expected"], 1.25, delta=0.1)
        self.assertGreater(judged(1, median=5)["comparisons"][0]["ratio"], 3)
        doubts = judged(0, load=4)["gate_doubts"]
        self.assertIn("machine_is_slower", [doubt["values"]["kind"] for doubt in doubts])


class LargeSuites(Builds):
    def test_99_doublings_in_100_pass_the_correction_for_3000_comparisons(self):
        samples = [(i, 100 + self.random.expovariate(0.1)) for i in range(500) for _ in range(30)]
        self.write("old.csv", table("name,time_ms", samples))
        self.write("new.csv", table("name,time_ms", ((i, 2 * value) for i, value in samples)))
        found = json.loads(self.succeeds("compare", "old.csv", "new.csv", "--by", "name",
                                         "--run-noise", "0", "--format", "json"))["comparisons"]
        self.assertLessEqual(sum(c["p"] > 0.05 / 3000 for c in found), 5)


class Thresholds(Builds):
    def test_a_benchmark_may_have_its_own(self):
        self.record(self.build() for _ in range(15))
        old, new = self.build(1, **{"n=1": 1}), self.build(1, s1=1.5, **{"n=1": 1.5})
        found, each = self.judge(old, new, "--threshold", "n=1=80%", "--threshold", "5%",
                                 "--threshold", "typo=1%")
        self.assertEqual([r["name"] for r in found["gate_reasons"]], ["s1"])
        self.assertEqual((each["n=1"]["threshold"], each["s1"]["threshold"]), (0.8, 0.05))
        self.assertIn("'typo'", found["gate_doubts"][0]["message"])
        self.refuses("NAME=5%", "compare", "old.csv", "new.csv", "--threshold", "s1=5")

    def test_a_name_stands_for_the_main_metric_unless_another_is_named(self):
        self.write("old.txt", go_results({"A": (1000, 64), "B": (1000, 64)}))
        for given, expected in [
                (["BenchmarkA=50%"], [0.5, 0.02, 0.02, 0.02]),
                (["BenchmarkA:B/op=50%"], [0.02, 0.5, 0.02, 0.02]),
                (["B/op=50%"], [0.02, 0.5, 0.02, 0.5]),
                (["BenchmarkA:B/op=1%", "BenchmarkA=3%", "B/op=4%", "ns/op=5%"],
                 [0.03, 0.01, 0.05, 0.04])]:
            found = json.loads(self.succeeds("compare", "old.txt", "old.txt", "--format", "json",
                                             *(f"--threshold={each}" for each in given)))
            self.assertEqual([c["threshold"] for c in found["comparisons"]
                              if c["metric"] != "allocs/op"], expected)
            self.assertNotIn("unknown_parameter", codes(found))

    def test_so_may_a_metric_that_a_command_prints(self):
        found = json.loads(self.succeeds(
            "run", "echo score 100", "echo score 90", "--metric", "score=score ([0-9]+)",
            "--max-samples", "10", "--threshold", "score=20%", "--format", "json"))
        self.assertEqual({c["metric"]: c["threshold"] for c in found["comparisons"]},
                         {"time": 0.02, "score": 0.2})
        self.assertNotIn("unknown_parameter", codes(found))

    def test_so_may_a_history(self):
        self.record(self.build(1, s1=1.5 if i > 20 else 1) for i in range(30))
        files = [f"past/{i}.csv" for i in range(30)]
        self.exits(1, "trend", *files, "--gate")
        self.exits(0, "trend", *files, "--gate", "--threshold", "s1=60%")


class Comments(Builds):
    def comment(self, old, new, *options):
        return self.exits(1, "compare", self.write("old.csv", old), self.write("new.csv", new),
                          "--gate", "--threshold", "20%", "--format", "markdown", *options)

    def test_the_verdict_and_the_worse_come_first_and_the_rest_is_folded(self):
        text = self.comment(self.build(1), self.build(1, s7=2), "--label", "main", "--label", "<b>")
        shown, folded = text.split("<details>")
        self.assertTrue(shown.startswith("**Gate missed.**"))
        self.assertEqual((shown.count("\n| s"), folded.count("\n| s")), (1, 11))
        self.assertIn("| name | main | \\<b\\> |", shown)
        self.assertNotIn("cut to fit", text)
        self.refuses("once for the old side", "compare", "old.csv", *["--label", "x"] * 3)

    def test_any_suite_fits_a_comment_and_says_what_was_cut(self):
        long_names = {f"{i}" + "*é" * 2000: 1 for i in range(40)}
        for old, new in [(self.build(1, 1500), self.build(1, 1500, s1499=3)),
                         (self.build(1, 1500), self.build(3, 1500)),
                         (self.build(1, **long_names), self.build(3, **long_names))]:
            text = self.comment(old, new)
            self.assertLess(len(text.encode()), 65536)
            self.assertRegex(text, r"\*[\d,]+ more [\w ]+ were cut to fit a comment")
            self.assertEqual(text.count("<details>"), text.count("</details>"))
        self.assertIn("s5 and 11,994 more", self.comment(self.build(1, 12000), self.build(3, 3)))


class JUnit(CasesTest):
    def cases(self, status, *arguments):
        suite = ElementTree.fromstring(self.exits(status, *arguments, "--format", "junit"))[0]
        found = {case.get("name"): [part.tag for part in case if part.tag != "system-out"]
                 for case in suite.iter("testcase")}
        self.assertTrue(all(case.get("time") for case in (suite, *suite.iter("testcase"))))
        tags = sum(found.values(), [])
        self.assertEqual([int(suite.get(key)) for key in ("tests", "failures", "errors")],
                         [len(found), tags.count("failure"), tags.count("error")])
        return found

    def test_every_gate_has_a_case_for_each_verdict(self):
        self.assertEqual(self.cases(1, "compare", "old.csv", "new.csv", "--strict"),
                         {"a time_ms": ["failure"], "b time_ms": ["failure"], "c": ["error"]})
        self.assertEqual(self.cases(3, "check", "old.csv", "--ref", "a:p50<=1",
                                    "--ref", "a:p90<=99", "--ref", "z:p50<=1", "--match", "a|z"),
                         {"a time_ms p50": ["failure"], "a time_ms p90": [], "z p50": ["error"]})
        self.assertEqual(self.cases(1, "trend", "history.csv", "--gate"), {"time_ms": ["failure"]})
        self.assertEqual(self.cases(0, "trend", "history.csv"), {"time_ms": []})
        self.assertEqual(list(self.cases(3, "run", "false").values()), [["error"]])
        self.refuses("JUnit", "fit", "old.csv", "-o", "fit.xml")

    def test_without_a_gate_nothing_fails(self):
        self.assertEqual(sum(self.cases(0, "compare", "old.csv", "new.csv").values(), []), [])
        self.assertIn("It is worse",
                      self.exits(0, "compare", "old.csv", "new.csv", "--format", "junit"))

    def test_no_two_cases_share_a_name(self):
        refs = [word for bound in ("<=999", ">=0", "<=1") for word in ("--ref", "a:p50" + bound)]
        self.assertEqual(self.cases(1, "check", "old.csv", "--match", "a", *refs),
                         {"a time_ms p50": [], "a time_ms p50 (2)": [],
                          "a time_ms p50 (3)": ["failure"]})

    def test_names_stay_text(self):
        self.write("x.csv", table("name,time_ms", [("<a>&\x01\uffff]]>", 5), ("b", 6)]))
        self.assertEqual(self.cases(1, "check", "x.csv", "--ref", "max<=5.5"),
                         {"<a>&?\ufffd]]> time_ms max": [], "b time_ms max": ["failure"]})


if __name__ == "__main__":
    unittest.main()
