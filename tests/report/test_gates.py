#!/usr/bin/env python3
"""compare and check as CI meets them: exit codes, references and the perflog."""
import json
import random
import resource
import unittest
from pathlib import Path

from command import CommandTest

STORED = Path(__file__).resolve().parents[1] / "stored"


def table(header="name,time_ms", **levels):
    return header + "\n" + "".join(f"{name},{level * (1 + i * 37 % 101 / 5000)}\n"
                                   for name, level in levels.items() for i in range(101))


class Gates(CommandTest):
    def result(self, code, *arguments):
        return json.loads(self.exits(code, *arguments, "--format", "json"))

    def statuses(self, code, *arguments):
        return [(c["name"], c["status"]) for c in self.result(code, "check", *arguments)["checks"]]

    def references(self, *entries):
        return self.write("refs.json", json.dumps({"pdist_references": 1, "references": entries}))

    def test_a_missed_check_gives_its_figure_and_its_bound(self):
        samples = self.write("s.csv", table(a=10))

        def reason(*arguments):
            found = self.result(1, "check", samples, *arguments)
            return found["checks"][0], found["gate_reasons"][0]["values"]
        check, values = reason("--ref", "p50<=0.005s")
        self.assertEqual([values[key] for key in ("kind", "stat", "value", "bound", "unit")],
                         ["figure_past_bound", "p50", 10.1, 5, "ms"])
        self.assertIsNone(check["reason_values"])
        check, values = reason("--slo", "50%<5ms")
        self.assertEqual([values[key] for key in ("kind", "bad", "budget_used", "bound")],
                         ["objective_missed", 101, 2, 5])
        self.assertEqual(check["reason_values"]["kind"], values["why"])

    def test_series_match_by_identity_across_units(self):
        old = self.write("old.csv", table(a=10, b=20, gone=1))
        new = self.write("new.csv", table("name,time_ms", b=10, a=40, fresh=1))
        found = self.result(0, "compare", old, new)
        self.assertEqual([(c["name"], c["verdict"]) for c in found["comparisons"]],
                         [("a", "worse"), ("b", "better")])
        self.assertAlmostEqual(found["geometric_means"][0]["ratio"], 2 ** 0.5)
        self.assertEqual([(s["name"], s["side"]) for s in found["unmatched"]],
                         [("gone", "old"), ("fresh", "new")])
        self.assertNotIn("gate", found)
        text = self.exits(1, "compare", old, new, "--gate")
        for words in ("4.00 times slower", "2.00 times faster", "Only in the old: gone", "missed"):
            self.assertIn(words, text)
        seconds = self.write("s.csv", table("name,time_s", a=0.01))
        self.assertIn("is the same", self.exits(0, "compare", old, seconds, "--match", "^a",
                                                "--gate", "--run-noise", "0"))
        self.refuses("MB/s", "compare", "a.csv", self.write("r.csv", table("name,r (MB/s)", a=1)))

    def test_each_benchmark_gets_the_control_that_fits_it_in_any_order(self):
        def sized(path, rows, unit="ms"):
            return self.write(path, f"name,n,time_{unit}\n" + "".join(
                f"{name},{n},{level * (1 + (i - 10) / 1000)}\n"
                for name, n, level in rows for i in range(21)))

        suite = sized("suite.csv", [("f", 1, 500), ("f", 100, 900), ("g", 1, 700)])
        line = ("compare", suite, suite, "--by", "name", "--param", "n", "--strict", "--control")
        cases = {(1, 100, 7): [("f", 1, 1), ("f", 100, 100), ("g", 1, 7)],
                 (1, 100, 1): [("empty", 1, 1), ("empty", 100, 100)],
                 (3, 3, 7): [("f", 5, 3), ("g", 5, 7)],
                 (3, 3, 3): [("empty", 5, 3)]}
        for overheads, rows in cases.items():
            for order in rows, rows[::-1]:
                found = self.result(0, *line, sized("control.csv", order))["comparisons"]
                self.assertEqual(tuple(c["overhead"] for c in found), overheads)
        found = self.result(0, *line, sized("control.csv", [("empty", 5, 3000)], "us"))
        self.assertAlmostEqual(found["comparisons"][0]["old"], 497)

        found = self.result(3, *line, sized("control.csv", [("empty", 1, 1), ("empty", 5, 3)]))
        self.assertEqual([any(note["code"] == "control_guessed" for note in c["notes"])
                          for c in found["comparisons"]], [False, True, False])
        self.assertIn("f n=100, so its overhead is a guess", self.exits(3, *line, "control.csv"))

    def test_files_are_runs_and_one_file_compares_with_its_first(self):
        names = [self.write(f"{i}.csv", table(a=10 + i % 3 + 20 * (i > 2))) for i in range(7)]
        found = self.result(1, "compare", *names[:3], "--gate", "--vs", *names[3:])
        self.assertEqual([s["runs"] for s in found["comparisons"][0]["samples"].values()], [3, 4])
        found = self.result(0, "compare", self.write("all.csv", table(a=1, b=2, c=3)))
        self.assertEqual([round(c["ratio"], 9) for c in found["comparisons"]], [2, 3])
        for words, line in {"--vs between": names[:3], "after it": [names[0], "--vs"],
                            "only one series": names[:1],
                            "--paired": [names[0], "a.csv", "--paired"]}.items():
            self.refuses(words, "compare", *line)

    def test_an_unknown_parameter_is_named_below_a_list_of_series(self):
        log = self.write("go.txt", "BenchmarkA 1 2 ns/op\nBenchmarkB 1 3 ns/op\n")
        for line in (["summary", log], ["compare", log, log]):
            self.assertIn("'sizw'", self.exits(0, *line, "--param", "sizw"))

    def test_pool_joins_the_files_of_workers_or_says_that_it_cannot(self):
        workers = [self.write(f"{i}.csv", table(a=10, b=20)) for i in range(3)]
        found = self.result(0, "compare", "--pool", *workers)["comparisons"]
        self.assertEqual([round(c["ratio"], 9) for c in found], [2])
        self.assertEqual([s["runs"] for s in found[0]["samples"].values()], [3, 3])
        for sides in (workers[:2], [*workers[:2], "--vs", workers[2]]):
            out, errors = self.start("compare", "--pool", *sides).communicate(timeout=60)
            self.assertIn("--pool changes nothing here", errors)
            self.assertEqual(out, self.exits(0, "compare", *sides))

    def test_a_benchmark_that_now_only_fails_makes_the_gate_invalid(self):
        def log(name, failing):
            return self.write(name, "timeStamp,elapsed,label,responseCode,success\n" + "".join(
                f"{1700000000000 + i},{100 + i * 7 % 11},{label},200,"
                f"{str(label not in failing).lower()}\n" for i in range(100) for label in "ab"))
        good, bad = log("good.jtl", ""), log("bad.jtl", "b")
        self.assertIn("sample of b is valid", " ".join(
            self.exits(3, "compare", good, bad, "--gate").split()))
        self.exits(0, "compare", bad, good, "--gate")
        self.exits(0, "compare", bad, bad, "--gate")

    def test_ties_on_a_coarse_clock_are_not_the_same(self):
        files = [self.write(f"{share}.csv", "time_ms\n" + "".join(
            f"{1 + (i * 37 % 101 < share)}\n" for i in range(500))) for share in (10, 35)]
        for design in ([], ["--paired"]):
            found = self.result(0, "compare", *files, "--gate", *design)
            self.assertEqual(found["comparisons"][0]["verdict"], "inconclusive")
        self.assertIn("could be worse by", self.exits(0, "compare", *files, "--paired"))

    def test_one_paired_run_is_told_how_many_more_pairs_would_decide(self):
        files = [self.write(f"{step}.csv", "time_ms\n" + "".join(
            f"{100 + i * step % 41}\n" for i in range(41))) for step in (11, 17)]
        self.assertIn("times as many pairs",
                      " ".join(self.exits(0, "compare", *files, "--paired").split()))

    def test_paired_extremes_keep_their_level_and_find_a_change(self):
        rng = random.Random(1)
        old, same, slower = (self.write(f"{k}.csv", "name,time_ms\n" + "".join(
            f"s{i // 100},{factor * (rng.gauss(100, 3) + rng.expovariate(0.1))}\n"
            for i in range(20000))) for k, factor in enumerate((1, 1, 1.5)))
        for stat in ("min", "p1", "p99", "p99.9"):
            false, found = (sum(c["verdict"] in ("worse", "better") for c in self.result(
                0, "compare", old, new, "--paired", "--stat", stat, "--threshold", "0"
            )["comparisons"]) for new in (same, slower))
            self.assertLess(false, 20, stat)
            self.assertGreater(found, 180, stat)

    def test_a_stated_mean_bounds_the_spread_in_a_wide_bucket(self):
        def scrape(mean):
            return self.write(f"{mean}.prom", "# TYPE t_seconds histogram\n" + "".join(
                f't_seconds_bucket{{le="{edge}"}} 5000\n' for edge in (5, "+Inf"))
                + f"t_seconds_sum {5000 * mean}\nt_seconds_count 5000\n")
        for new, code in ((0.2, 1), (0.021, 0)):
            self.exits(code, "compare", scrape(0.02), scrape(new), "--stat", "mean", "--gate")
        # The widest case has every sample at 0 or at 5 s.
        self.assertAlmostEqual(self.result(0, "summary", scrape(0.02))["series"][0]["sd"],
                               (0.02 * 4.98 * 5000 / 4999) ** 0.5, 6)

    def test_doubt_is_told_truly_and_a_stricter_level_needs_more_runs(self):
        def runs(name, level, step):
            return [self.write(f"{name}{i}.csv", table(a=level + i * step)) for i in range(5)]
        noisy = [*runs("o", 100, 5), "--vs", *runs("n", 105, 5)]
        more = [self.result(0, "compare", *noisy, "--alpha", alpha)["comparisons"][0]["more_runs"]
                for alpha in ("0.05", "0.001")]
        self.assertGreater(more[1], 2 * more[0])
        self.assertIn("may be noise", self.exits(0, "compare", *noisy))
        text = self.exits(0, "compare", *runs("o", 100, 0.3), "--vs", *runs("n", 101.8, 0.3))
        self.assertIn("either side of the 2%", " ".join(text.split()))

    def test_a_gate_tells_doubt_and_emptiness_from_a_miss(self):
        one, two, empty = self.write("1", "1\n"), self.write("2", "2\n"), self.write("0", "")
        self.assertIn("Run it again", self.exits(0, "compare", one, two, "--gate"))
        self.exits(3, "compare", one, two, "--strict")
        self.exits(3, "compare", one, empty, "--gate")
        self.refuses("no data rows", "compare", one, empty)

    def test_a_strict_gate_misses_a_benchmark_that_is_gone_but_not_a_new_one(self):
        def table(names):
            rows = "".join(f"{name},{1000 + i % 7}\n" for name in names for i in range(200))
            return self.write(names, "name,time\n" + rows)
        self.exits(0, "compare", table("abc"), table("ab"), "--gate")
        self.exits(0, "compare", table("ab"), table("abc"), "--strict")
        self.assertIn("lacks c", self.exits(3, "compare", table("abc"), table("ab"), "--strict"))

    def test_a_go_benchmark_that_fails_or_panics_makes_the_gate_invalid(self):
        def results(name):
            return "".join(f"Benchmark{name}-8 100 {1000 + i} ns/op\n" for i in range(6))
        old = self.write("old", results("A") + results("B"))
        for end, name in (("--- FAIL: BenchmarkB\n", "BenchmarkB"), ("panic: oh\n", "panic")):
            new = self.write("new", results("A") + end)
            self.assertIn(f"No new sample of {name}", self.exits(3, "compare", old, new, "--gate"))
            self.exits(3, "check", new)

    def test_a_lone_metric_matches_however_it_is_spelled(self):
        def table(header, scale):
            rows = "".join(f"{name},{scale * (100 + i % 3)}\n" for name in "ab" for i in range(99))
            return self.write(str(scale), f"name,{header}\n{rows}")
        self.exits(0, "compare", table("time_ms", 1), table("Time (us)", 1000), "--strict")
        self.exits(1, "compare", table("time_ms", 1), table("Time (us)", 2000), "--gate")

    def test_a_named_bound_lifts_a_general_one_only_on_its_own_side(self):
        path = self.write("t", "name,time\na,100\nb,150\n")
        self.exits(1, "check", path, "--ref", "p50<=110", "--ref", "b:p50>=1")
        self.exits(0, "check", path, "--ref", "p50<=110", "--ref", "b:p50<=160")

    def test_references_that_apply_to_nothing_are_noted(self):
        refs = self.write("r", '{"pdist_references": 1, "references": [{"system": "ci", '
                               '"at_most": 1}]}')
        self.assertIn("No entry of r", self.exits(0, "check", "a.csv", "--refs", refs))
        self.assertNotIn("No entry", self.exits(1, "check", "a.csv", "--refs", refs, "--system=ci"))

    def test_a_threshold_is_a_fraction_or_has_its_percent_sign(self):
        old, new = (self.write(str(at), f"{at}\n{at + 1}\n" * 30) for at in (1000, 1100))
        for threshold, code in (("5%", 1), ("0.05", 1), ("15%", 0), ("500%", 0)):
            self.exits(code, "compare", old, new, "--gate", "--threshold", threshold)
        self.refuses("0.05 or 5%", "compare", old, new, "--gate", "--threshold", "5")

    def test_failures_are_counted_in_the_open(self):
        def log(every):
            rows = "".join(f"{1700000000000 + i},{9 + i % 5},{'ab'[i % 2]},{i % every != 1}\n"
                           for i in range(200))
            return self.write(str(every), "timeStamp,elapsed,label,success\n" + rows)
        self.assertIn("worse: 50% of attempts fail, up from 0%",
                      self.exits(0, "compare", log(1), log(4)))
        self.assertIn("150 samples, 50 failed", self.exits(0, "summary", log(4)))

    def test_a_k6_error_is_a_failure_in_csv_and_json_alike(self):
        table = "metric_name,timestamp,metric_value,error\n" + "".join(
            f"http_req_duration,1700000000,{value},{error}\n"
            for value, error in ((5, ""), (0, "refused")))
        lines = "".join(json.dumps({"type": "Point", "metric": "http_req_duration", "data": {
            "time": "2024-03-01T12:00:00Z", "value": value, "tags": tags}}) + "\n"
            for value, tags in ((5, {}), (0, {"error": "refused"})))
        for text in (table, lines):
            (series,) = self.result(0, "summary", self.write("k6", text), "--from", "k6")["series"]
            self.assertEqual((series["n"], series["failed"]), (1, 1))

    def test_the_gate_is_first_in_every_format(self):
        same = self.write("same.csv", table(a=10))
        line = ["compare", same, same, "--gate", "--format"]
        self.assertTrue(self.exits(0, *line, "text").startswith("Gate passed. "))
        self.assertTrue(self.exits(0, *line, "markdown").startswith("**Gate passed.**"))
        self.assertRegex(self.exits(0, *line, "html"), r"<body>\n<p>[^\n]*Gate passed.*\n<h1")

    def test_bounds_are_as_in_reframe(self):
        for value, reference, code in [
                (75, "p50=100,-0.25,0.5", 0), (74.9, "p50=100,-0.25,0.5", 1),
                (110, "mean=100,None,0.1", 0), (0.3, "max=0.1,None,2", 0),
                (-98, "min=-100,-0.01,0.02", 0), (-97, "min=-100,-0.01,0.02", 1),
                (5, "p99.9=0,-2,5", 0), (-3, "P50=0,-2,5", 1), (1500, "p50=1.5,0,0,s", 0),
                (1500, "p95<=1.4s", 1), (1500, "value:p95>=1.4 s", 0), (1, "n>=3", 1),
                (1, "sd<=1us", 0), (1, "other:p50<=9", 3)]:
            with self.subTest(reference):
                name = self.write("v", f"{value}\n{value}\n")
                self.exits(code, "check", name, "--unit", "ms", "--ref", reference)
        for reference, words in {"p50=5": "--ref takes", "p50=5,0.1,0.2": "fractions",
                                 "top=5,0,0": "STAT is", "p50<=1MB": "unit of that kind"}.items():
            self.refuses(words, "check", "a.csv", "--ref", reference)
        self.assertIn("P: time_ms p50: 15 ms (r:14, l:-0.1, u:None) pass",
                      self.exits(0, "check", "a.csv", "--ref", "p50=14,-0.1,None"))

    def test_the_most_specific_reference_applies(self):
        data = self.write("d.csv", table(a=10, b=10))
        refs = self.references({"at_most": 1}, {"name": "b", "at_most": 99},
                               {"system": "big", "at_most": 99},
                               {"system": "big:gpu", "name": "b", "at_most": 1},
                               {"system": "other", "name": "absent", "at_most": 1})
        for system, a, b in [("small", "miss", "pass"), ("big:cpu", "pass", "pass"),
                             ("big:gpu", "pass", "miss")]:
            self.assertEqual(self.statuses(int("miss" in (a, b)), data, "--refs", refs,
                                           "--system", system), [("a", a), ("b", b)])
        self.exits(0, "check", data, "--refs", refs, "--ref", "p50<=50")
        self.exits(3, "check", data, "--refs", refs, "--system", "other")
        self.refuses("'uper'", "check", data, "--refs", self.references({"value": 1, "uper": 1}))
        self.refuses("r.json:2:", "check", data, "--refs", self.write("r.json", "{\n]"))

    def test_a_baseline_becomes_references_and_keeps_other_systems(self):
        base, slow = self.write("b.csv", table(a=10)), self.write("s.csv", table(a=12))
        self.exits(0, "check", base, "--write-refs", "r.json", "--system", "one")
        update = ["--refs", "r.json", "--write-refs", "r.json", "--system"]
        self.exits(0, "check", slow, *update, "two")
        self.exits(1, "check", slow, "--refs", "r.json", "--system", "one")
        self.exits(1, "check", slow, *update, "one")
        self.exits(0, "check", slow, "--refs", "r.json", "--system", "one")
        self.assertEqual(len(json.loads((self.folder / "r.json").read_text())["references"]), 2)

    def test_invalid_is_not_slow(self):
        options = ["--extract", r"t=(\d+)", "--sanity", "^Done$", "--ref", "p50<=5"]
        padding = "x\n" * 262143
        for text, code in {"t=1\r\nDone\r\n": 0, "t=9\nDone": 1, "t=9\nNot Done\n": 3, "Done\n": 3,
                           "": 3, padding + "Done\nt=1\n": 0}.items():
            self.exits(code, "check", self.write("log", text), *options)
        failed = self.write("f.jtl", "timeStamp,elapsed,label,success\n1700000000000,5,a,false\n")
        self.assertIn("Every sample failed", self.exits(3, "check", failed, "--write-refs", "r"))
        self.assertFalse((self.folder / "r").exists())

    def test_a_missed_shape_says_how(self):
        self.assertIn("The tail is shorter",
                      self.exits(1, "check", "a.csv", "--shape", "exponential"))
        self.exits(0, "check", "a.csv", "--shape", "beta")
        self.exits(3, "check", self.write("two", "1\n2\n"), "--shape", "beta")

    def test_the_perflog_takes_jobs_at_once_and_any_name(self):
        name = '=a,"b"\n%41 é'
        data = self.write("n.csv", 'name,rate (MB/s)\n"' + name.replace('"', '""') + '",7\n')
        jobs = [self.start("check", data, "--log", "log", "--ref", "p50>=1", "--ref", "p50<=9")
                for _ in range(24)]
        for job in jobs:
            self.assertEqual((job.communicate()[1], job.returncode), ("", 0))
        series, = self.result(0, "summary", "log")["series"]
        self.assertEqual([series[key] for key in ("name", "n", "unit", "higher_is_better")],
                         [name, 24, "MB/s", True])
        self.assertNotIn(",=", (self.folder / "log").read_text(encoding="utf-8"))
        self.refuses("not a pdist perflog", "check", data, "--log", "a.csv")

    def test_the_perflog_survives_a_death_at_any_byte(self):
        self.exits(0, "check", "a.csv", "--log", "log")
        whole = (self.folder / "log").read_text()
        for cut in range(0, len(whole) - 1, 3):
            self.write("log", whole[:cut])
            self.exits(0, "check", "a.csv", "--log", "log")
            series, = self.result(0, "summary", "log")["series"]
            self.assertEqual((series["n"], series["mean"]), (1, 15), cut)
            self.assertEqual("truncated_row" in [note["code"] for note in series["notes"]],
                             cut > whole.index("\n") + 1)
        self.write("log", whole)
        limit = (len(whole) + 9,) * 2
        self.refuses("cannot append", "check", "a.csv", "--log", "log",
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
        self.assertEqual((self.folder / "log").read_text(), whole)

    def test_stored_files_of_version_1_open(self):
        series = self.result(0, "summary", STORED / "perflog-1.csv")["series"]
        self.assertEqual([(s["name"], s["parameters"], s["n"], s["max"]) for s in series],
                         [("a", {"stat": "p50", "system": "ci:x"}, 2, 12)])
        for level, code in ((10.5, 0), (12, 1)):
            self.exits(code, "check", self.write("d.csv", table(a=level)), "--system", "ci:x",
                       "--refs", STORED / "references-1.json")


if __name__ == "__main__":
    unittest.main()
