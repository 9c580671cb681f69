#!/usr/bin/env python3
"""scale, capacity and trend, through the command."""
import datetime
import json
import unittest

from command import CommandTest

RAGGED = [(1024, 9), (4096, 44), (16384, 770), (65536, 4000)]
DEGENERATE = {
    "one": [(1, 5)],
    "two": [(1, 5), (2, 7)],
    "three": [(1, 5), (2, 7), (4, 8)],
    "equal sizes": [(3, 5 + i) for i in range(9)],
    "zeros": [(i, 0) for i in range(9)],
    "through zero": [(i, i) for i in range(-4, 9)],
    "constant": [(i, 7) for i in range(1, 12)],
    "huge": [(10.0**(3 * i), 10.0**(3 * i)) for i in range(10)],
    "tiny": [(10.0**(-9 * i), 10.0**(-30 * i)) for i in range(10)],
    "wild": [(i, 1e20 if i % 2 else 1e-20) for i in range(1, 12)],
}


class LawTest(CommandTest):
    def table(self, rows, header="n,time_ms"):
        lines = [header, *(",".join(map(str, row)) for row in rows)]
        return self.write("t.csv", "\n".join(lines) + "\n")

    def series(self, *arguments):
        (series,) = json.loads(self.succeeds(*arguments, "--format", "json"))["series"]
        series["codes"] = [note["code"] for note in series["notes"]]
        return series

    def curve(self, command, rows, *options):
        return self.series(command, self.table(rows), "--param", "n", *options)


class Scale(LawTest):
    def test_a_line_is_said_in_a_sentence(self):
        path = self.table((n, 2700 + 95 * n) for n in range(10, 90, 10))
        self.assertIn("2.70 s of overhead plus 95.0 ms an item.",
                      self.succeeds("scale", path, "--param", "n"))

    def test_numbered_names_keep_their_curves_apart(self):
        """A benchmark's own number is also one of the sizes, and so is that of its variant."""
        patterns = [f"b{i}/v{k}/{{n}}x{{n}}" for i in (3, 16, 17) for k in ("0.5", "0.25", "32")]
        rows = [(pattern.format(n=n), n, 5 * n) for pattern in patterns for n in (2, 4, 16, 32, 64)]
        for order in rows, sorted(rows, key=lambda row: row[1]):
            found = self.succeeds("scale", self.table(order, "name,n,time_ms"), "--by", "name",
                                  "--param", "n", "--format", "json")
            self.assertEqual([(s["name"], len(s["points"])) for s in json.loads(found)["series"]],
                             [(pattern, 5) for pattern in patterns])

    def test_a_poor_fit_is_owned_up_to(self):
        text = self.succeeds("scale", self.table(RAGGED), "--param", "n", "--predict", "1e6")
        self.assertIn("No law fits well", text)
        self.assertIn("n = 1000000 lies outside", text)

    def test_a_positive_cost_is_never_predicted_negative(self):
        (rough,) = self.curve("scale", RAGGED, "--predict", "1e6")["predictions"]
        self.assertTrue(0 <= rough["interval"][0] < rough["value"] < rough["interval"][1])
        falling = self.curve("scale", [(n, 100 - n) for n in range(1, 9)], "--predict", "500")
        self.assertIsNone(falling["predictions"][0]["value"])
        self.assertIn("no_interval", falling["codes"])

    def test_a_parabola_bends_and_has_a_negative_overhead(self):
        series = self.curve("scale", [(n, n * n) for n in range(1, 17)])
        self.assertEqual((series["best"], series["codes"]),
                         ("n^2", ["residual_pattern", "negative_overhead"]))

    def test_two_parameters(self):
        grid = [(r, c, 2 * r * c + 3 * r + 5 * c + 7) for r in (1, 4, 9) for c in (2, 5, 8)]
        series = self.series("scale", self.table(grid, "rows,cols,time_ms"), "--param", "rows",
                             "--param", "cols", "--predict", "5,6")
        for key, want in {"rows*cols": 2, "rows": 3, "cols": 5}.items():
            self.assertAlmostEqual(series["bilinear"]["terms"][key], want)
        self.assertAlmostEqual(series["predictions"][0]["value"], 112)

    def test_sizes_with_suffixes_are_points_of_one_curve(self):
        sizes = {"15": 15, "512": 512, "1kB": 1000, "4KiB": 4096, "10k": 10000, "1MB": 10**6}
        log = self.write("go", "".join(f"BenchmarkSum/n={name}/x-8 9 {7 + 2 * size} ns/op\n"
                                       for name, size in sizes.items()))
        series = self.series("scale", log, "--param", "n")
        self.assertEqual([point["size"] for point in series["points"]], list(sizes.values()))
        self.assertEqual((series["name"], series["best"]), ("BenchmarkSum/n={n}/x-8", "n"))

    def test_a_wide_axis_gives_each_tick_its_unit(self):
        path = self.table((10**k, 10**k / 1e4) for k in range(10))
        page = self.succeeds("scale", path, "--param", "n", "--format", "html")
        self.assertRegex(page, r"(?s)>1\d*M</text>.*>1\d* ms</text>.*>1\d* s</text>")
        self.assertNotRegex(page, r"e[-+]\d+</text>")

    def test_a_saved_scan_is_one_curve(self):
        self.succeeds("run", "--scan", "n=1,2,3", "--max-time", "0.1", "--save", "s.csv",
                      "true {n}")
        self.assertEqual([p["size"] for p in self.series("scale", "s.csv")["points"]], [1, 2, 3])


class Capacity(LawTest):
    SHARED = [(n, 100 + 900 / n) for n in (1, 2, 4, 8, 16)]

    def test_shared_work_follows_amdahl(self):
        series = self.curve("capacity", self.SHARED, "--fixed-work")
        for key, want in {"serial_fraction": 0.1, "limit": 10, "half_serial_load": 9}.items():
            self.assertAlmostEqual(series["amdahl"][key], want)
        self.assertAlmostEqual(series["points"][3]["karp_flatt"], 0.1)

    def test_falling_times_suggest_fixed_work(self):
        for command in "capacity", "scale":
            self.assertIn("--fixed-work",
                          self.succeeds(command, self.table(self.SHARED), "--param", "n"))

    def test_response_times_become_throughput(self):
        series = self.curve("capacity", [(n, 100 + n * (n - 1) / 4) for n in (1, 5, 10, 20, 40)])
        self.assertAlmostEqual(series["usl"]["gamma"], 10)
        self.assertAlmostEqual(series["usl"]["peak_load"], 20, places=4)

    def test_a_poor_fit_gives_no_answer(self):
        path = self.table((n, 100 if n % 2 else 400) for n in range(1, 12))
        self.assertIn("No law of scaling fits", self.succeeds("capacity", path, "--param", "n"))

    def test_groups_need_a_rate(self):
        self.refuses("--arrival", "capacity", self.table(RAGGED), "--param", "n", "--burst", "9")


class Trend(LawTest):
    def history(self, *levels):
        values = [level + i * 7 % 5 / 10 for level, count in levels for i in range(count)]
        return self.table(([value] for value in values), "time_ms")

    def test_the_gate(self):
        for code, levels, options in (
                (1, [(100, 40), (120, 6)], []),
                (1, [(100, 40), (120, 3)], []),
                (0, [(100, 40), (150, 1)], []),
                (1, [(100, 40), (150, 2)], []),
                (0, [(100, 40), (120, 6), (100, 1)], []),
                (3, [(100, 40), (120, 6), (100, 1)], ["--strict"]),
                (0, [(100, 40), (120, 6), (100, 2)], ["--strict"]),
                (1, [(100, 50), (50, 10), (100, 8)], []),
                (0, [(100, 40), (80, 6)], []),
                (1, [(100, 40), (80, 6)], ["--higher-is-better"]),
                (0, [(100, 40), (120, 30)], []),
                (1, [(100, 40), (120, 30)], ["--recent", "30"]),
                (0, [(100, 40), (120, 6)], ["--threshold", "0.3"]),
                (0, [(100, 40), (120, 6), (100, 6)], []),
                (3, [(100, 5)], [])):
            with self.subTest(levels=levels, options=options):
                self.exits(code, "trend", self.history(*levels), "--gate", *options)

    def test_a_step_is_provisional_until_it_fails_the_gate(self):
        for since in range(1, 7):
            series = self.series("trend", self.history((100, 40), (109, since)))
            (change,) = series["changes"]
            self.assertEqual((change["index"], change["provisional"], series["unconfirmed"]),
                             (40, since == 1, since == 1))

    def test_dates_order_the_builds_in_any_spelling(self):
        for spelling in "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%Y/%m/%d":
            rows = [(datetime.date(2024, 3, day).strftime(spelling), 10 if day < 15 else 13)
                    for day in range(30, 0, -1)]
            series = self.series("trend", self.table(rows, "day,time_ms"), "--time", "day")
            self.assertEqual([(c["at"], c["ratio"]) for c in series["changes"]],
                             [("2024-03-15", 1.3)], spelling)

    def test_a_change_has_its_date_and_a_spike_is_counted(self):
        rows = [(f"2024-01-{day:02}", f"c{day}",
                 9000 if day == 5 else 100 + day % 3 + 30 * (day > 20))
                for day in range(1, 32)] + [("2024-02-01", f"d{i}", 131) for i in range(30)]
        text = self.succeeds("trend", self.table(rows, "date,commit,time_ms"), "--run", "commit")
        self.assertRegex(text, r"21 +2024-01-21 +c21")
        self.assertIn("+1 off the plot", text)

    def test_numbered_files_are_taken_by_number(self):
        names = [self.write(f"build{i}", f"{100 + i % 3 + 30 * (i > 30)}\n") for i in range(1, 41)]
        self.assertIn("build31", self.exits(1, "trend", *sorted(names), "--gate"))
        self.exits(0, "trend", *reversed(names), "--gate")

    def test_a_history_whose_latest_build_is_broken_is_invalid(self):
        for broken, code in ((28, 3), (20, 0)):
            rows = [(f"2024-02-{day:02}", "NA" if day == broken else 100 + day % 3)
                    for day in range(28, 0, -1)]
            self.exits(code, "trend", self.table(rows, "date,time_ms"), "--gate")
            files = [self.write(day, f"{value}\n") for day, value in reversed(rows)]
            self.exits(code, "trend", *files, "--gate")

    def test_runs_and_files_label_the_builds(self):
        builds = {f"c{i}": [(10 if i < 8 else 13) + k for k in range(3)] for i in range(14)}
        path = self.table(((c, v) for c in builds for v in builds[c]), "commit,time_ms")
        files = [self.write(c, "time_ms\n" + "".join(f"{v}\n" for v in builds[c])) for c in builds]
        for arguments in [path, "--run", "commit"], files:
            (change,) = self.series("trend", *arguments)["changes"]
            self.assertEqual((change["at"], change["before"], change["after"]), ("c8", 11, 14))


class Degenerate(LawTest):
    def test_reports_hold_only_numbers(self):
        for name, rows in DEGENERATE.items():
            for command in (["scale", "--param", "n", "--predict", "20"],
                            ["capacity", "--param", "n", "--arrival", "5", "--burst", "3"],
                            ["trend"]):
                with self.subTest(name=name, command=command[0]):
                    text = self.succeeds(*command, self.table(rows), "--column", "time_ms",
                                         "--details")
                    self.assertNotRegex(text, r"(?i)\b(nan|inf|null)\b")

    def test_too_few_points_are_noted(self):
        for command in "scale", "capacity":
            for name in "one", "two", "equal sizes":
                self.assertIn("too_few_samples", self.curve(command, DEGENERATE[name])["codes"])


if __name__ == "__main__":
    unittest.main()
