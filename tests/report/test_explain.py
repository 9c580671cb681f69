#!/usr/bin/env python3
"""explain, on logs into which known faults were planted, and on logs without any."""
import json
import random
import re
import shlex
import unittest

from cases import table
from command import CommandTest

EPOCH = 1700000000


def kinds(series, key="phases"):
    return [item["kind"] for item in series[key]]


def named(series):
    return [{c["field"]: c.get("value", "above" if "above" in c else "below")
             for c in factor["conditions"]} for factor in series["factors"]]


class Explaining(CommandTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(1)

    def noise(self, count, memory=0.0):
        """From 100 up, with a mean of 110. Each value repeats the last with this chance."""
        values = [110.0]
        for _ in range(count):
            fresh = 100 + self.random.expovariate(0.1)
            values.append(values[-1] if self.random.random() < memory else fresh)
        return [value + self.random.random() for value in values[1:]]

    def run_on(self, command, header, rows, *options):
        name = self.write("x.csv", table(header, rows))
        return json.loads(self.succeeds(command, name, *options, "--format", "json"))["series"]

    def each(self, samples, command="explain", *options):
        rows = ((f"s{i}", value) for i, values in enumerate(samples) for value in values)
        return self.run_on(command, "name,time_ms", rows, *options)

    def one(self, header, rows, *options):
        return self.run_on("explain", header, rows, "--column", "time_ms", *options)[0]


class Stalls(Explaining):
    def service(self):
        """Requests of 5 ms or so, 200 a second, which wait out a pause of 0.3 s every 2 s."""
        at, requests = 0.5, []
        while at < 20.5:
            at += self.random.expovariate(200)
            wait = max(0.3 - at % 2, 0)
            requests.append((at, wait + 0.004 + self.random.expovariate(1000)))
        return sorted(requests, key=sum)

    def test_requests_caught_in_one_pause_are_one_stall_whichever_end_is_stamped(self):
        requests = self.service()
        for is_end in (0, 1):
            found = self.one("timestamp,time_ms", ((EPOCH + at + is_end * took, 1000 * took)
                                                   for at, took in requests))
            self.assertEqual((found["stalls"]["count"], found["period"]["unit"]), (10, "s"))
            self.assertAlmostEqual(found["period"]["every"], 2, delta=0.01)
            self.assertAlmostEqual(found["stalls"]["share_of_time"], 0.15, delta=0.015)
            worst = found["stalls"]["worst"][0]
            self.assertLess((worst["at"] - EPOCH) % 2, 0.02)
            self.assertGreater(worst["samples"], 20)
            self.assertIn("It stalls every 2.00 s", found["findings"][0]["message"])
            values = found["findings"][0]["values"]
            self.assertEqual([values[key] for key in ("kind", "count", "every", "worst")],
                             ["periodic_stalls", 10, found["period"]["every"], worst["value"]])

    def test_rows_in_another_order_give_the_same_stalls(self):
        rows = [(EPOCH + at, 1000 * took) for at, took in self.service()]
        self.random.shuffle(rows)
        found = self.one("timestamp,time_ms", rows)
        self.assertEqual((found["stalls"]["count"], kinds(found)), (10, ["steady"]))
        self.assertIn("reordered", [note["code"] for note in found["notes"]])

    def test_a_beat_shows_through_jitter_missed_beats_and_spikes(self):
        def beating(period, height):
            values, at = self.noise(6000), 0
            for _ in range(30):
                values[self.random.randrange(6000)] += 900
            while (at := at + period + self.random.randint(-1, 1)) < 6000:
                values[at] += height * (self.random.random() < 0.85)
            return values

        plans = [(period, height) for period in (31, 97, 165) for height in (60, 900)]
        for (period, _), found in zip(plans, self.each([beating(*plan) for plan in plans])):
            self.assertAlmostEqual(found["period"]["every"], period, delta=0.02 * period)
            self.assertEqual(found["period"]["unit"], "samples")

    def test_the_rhythm_of_the_greatest_stalls_is_the_one_reported(self):
        values = [v + 400 * (i % 17 == 9) + 9000 * (i % 500 == 250)
                  for i, v in enumerate(self.noise(8000))]
        found = self.each([values])[0]
        self.assertEqual(found["period"]["every"], 500)
        self.assertRegex(found["findings"][0]["message"], r"typically for 9\.\d\d s")

    def test_an_echo_after_each_beat_is_not_the_period(self):
        values = [v + 900 * (i % 140 in (7, 27)) for i, v in enumerate(self.noise(6000))]
        self.assertEqual(self.each([values])[0]["period"]["every"], 140)

    def test_common_stalls_do_not_hide_each_other(self):
        values = [v + 300 * ((i + 30) ** 2 % 997 < 70) for i, v in enumerate(self.noise(900))]
        stalls = self.each([values])[0]["stalls"]
        self.assertAlmostEqual(stalls["share_of_time"],
                               sum(v for v in values if v > 400) / sum(values), 2)

    def test_a_sender_on_a_clock_lends_no_rhythm_to_random_stalls(self):
        rows = [(EPOCH + i // 10 + i % 10 / 1e4, value / 100 + 30 * (self.random.random() < 0.06))
                for i, value in enumerate(self.noise(4000))]
        found = self.one("timestamp,time_ms", rows)
        self.assertGreater(found["stalls"]["count"], 100)
        self.assertIsNone(found["period"])

    def test_stalls_that_show_only_as_timeouts_count(self):
        rows = [(1000 * EPOCH + 200 * i, 150 if i % 50 == 25 else round(value / 20), "a",
                 i % 50 != 25) for i, value in enumerate(self.noise(1000))]
        found = self.run_on("explain", "timeStamp,elapsed,label,success", rows)[0]
        self.assertEqual((found["stalls"]["count"], found["period"]["every"]), (20, 10))

    def test_stamps_in_whole_seconds_keep_a_beat_between_them(self):
        rows = [(EPOCH + i // 100, value / 10 + 300 * (i % 250 == 200))
                for i, value in enumerate(self.noise(6000))]
        found = self.one("timestamp,time_ms", rows, "--skip", "1000")
        self.assertAlmostEqual(found["period"]["every"], 2.5, 2)
        self.assertEqual(found["phases"][0]["seconds"], 10)

    def test_stamps_in_whole_seconds_lend_no_rhythm_to_random_stalls(self):
        def log(fails):
            """Stamped at the start, and in the order of the ends."""
            rows = [(i / 100, self.random.uniform(300, 900) if self.random.random() < 0.006
                     else value / 10) for i, value in enumerate(self.noise(8000))]
            return [(1000 * (EPOCH + int(at)), round(took, 2), "a", not (fails and took > 99))
                    for at, took in sorted(rows, key=lambda row: row[0] + row[1] / 1000)]

        for name, rows in {"slow": log(False), "timeouts": log(True),
                           "by value": sorted(log(False), key=lambda row: row[1])}.items():
            found = self.run_on("explain", "timeStamp,elapsed,label,success", rows)[0]
            self.assertEqual((found["period"], kinds(found, "findings")), (None, ["stalls"]), name)

    def test_the_start_of_each_run_is_no_stall(self):
        rows = [(i // 400, v + 5000 * (i % 400 < 2)) for i, v in enumerate(self.noise(4000))]
        found = self.one("run,time_ms", rows, "--run", "run")
        self.assertEqual((kinds(found, "findings"), found["period"]), (["warmup"], None))
        self.assertIn("10 of the 10 runs start slower", found["findings"][0]["message"])

    def test_one_long_pause_is_a_stall_and_no_phase(self):
        found = self.each([[v + 4000 * (3000 <= i < 3150) for i, v in enumerate(self.noise(6000))]])
        self.assertEqual((kinds(found[0]), found[0]["stalls"]["worst"][0]["samples"]),
                         (["steady"], 150))

    def test_the_stalls_of_a_rate_are_its_dips(self):
        rates = [1000 - value - 700 * (i % 100 == 50) for i, value in enumerate(self.noise(2000))]
        found = self.run_on("explain", "rate (MB/s)", ([rate] for rate in rates))[0]
        self.assertEqual((found["stalls"]["count"], found["period"]["every"]), (20, 100))
        self.assertEqual(found["stalls"]["worst"][0]["value"], min(rates))

    def test_the_intervals_of_a_histogram_give_times(self):
        rows = [(EPOCH + second, edge, count) for second in range(120)
                for edge, count in [(1, 500), (2, 300), (3, 150), (4, 50), (900, second % 10 == 3)]]
        found = self.one("timestamp,time_ms,n", ((t, v, int(n)) for t, v, n in rows),
                         "--count", "n")
        self.assertEqual((found["stalls"]["count"], found["period"]["every"]), (12, 10))
        self.assertEqual(found["phases"][-1]["to"], found["n"] - 1)


class Phases(Explaining):
    def shaped(self, shape, count=3000):
        return [value + shape(i / count) for i, value in enumerate(self.noise(count, 0.3))]

    def test_each_shape_is_told_from_the_others(self):
        shapes = [(lambda t: 20 * (t >= 0.6), ["steady"] * 2),
                  (lambda t: 5000 * (t >= 0.613), ["steady"] * 2),
                  (lambda t: 30 * (0.4 <= t < 0.7), ["steady"] * 3),
                  (lambda t: 30 * t, ["drift"]),
                  (lambda t: 3000 * (t + t * t), ["drift"]),
                  (lambda t: 400 * (t < 0.02), ["warmup", "steady"])]
        found = self.each([self.shaped(shape) for shape, _ in shapes])
        self.assertEqual([kinds(series) for series in found], [want for _, want in shapes])
        self.assertAlmostEqual(found[0]["phases"][1]["from"], 1800, delta=15)
        self.assertEqual(found[1]["phases"][1]["from"], 1839)
        drift = found[3]["phases"][0]
        self.assertAlmostEqual(drift["last"] - drift["first"], 28, delta=4)
        for series in found:
            ends = [-1] + [phase["to"] for phase in series["phases"]]
            self.assertEqual([p["from"] - 1 for p in series["phases"]] + [2999], ends)
            self.assertEqual(series["stalls"]["count"], 0)

    def test_a_level_that_comes_and_goes_is_a_cycle(self):
        for shape in (lambda t: 30 * (t * 10 % 1 < 0.3), lambda t: 60 * (t * 10 % 1)):
            cycle = self.each([self.shaped(shape)])[0]["cycle"]
            self.assertAlmostEqual(cycle["every"], 300, delta=5)
            self.assertGreater(cycle["high"] - cycle["low"], 25)

    def test_an_episode_is_told_by_its_bad_start_and_its_end(self):
        rates = [1000 - value for value in self.shaped(lambda t: 600 * (0.4 <= t < 0.6))]
        found = self.run_on("explain", "rate (MB/s)", ([rate] for rate in rates))[0]
        self.assertRegex(found["findings"][0]["message"],
                         "steps down from .* at sample 1,200, and is back at sample 1,800")

    def test_fit_leads_with_a_step_and_calls_only_true_modes_modes(self):
        step = self.shaped(lambda t: 200 * (t >= 0.5))
        both = [value + 70 * (self.random.random() < 0.4) for value in step]
        found = self.each([step, both], "fit", "--models", "normal", "--replicates", "9")
        self.assertEqual([(s["notes"][0]["code"], s["modes"]) for s in found],
                         [("drift", 1), ("drift", 2)])
        report = self.succeeds("fit", "x.csv", "--match", "s0", "--replicates", "9")
        self.assertRegex(report.splitlines()[1], r"the median steps up by 1\d\d%")
        self.assertRegex(report, r"The level steps up from 1\d\d ms to 3\d\d ms")

    def test_the_shares_of_modes_are_of_all_samples_though_the_level_steps(self):
        values = [v + 100 * (i % 5 < 2) + 200 * (i >= 3000) for i, v in enumerate(self.noise(4000))]
        shares = [mode["share"] for mode in self.each([values], "fit")[0]["mode_locations"]]
        self.assertEqual([round(share, 2) for share in shares], [0.45, 0.55])

    def test_it_says_whether_latency_follows_the_load(self):
        loads = [1 + i // 100 for i in range(3000)]
        for slope in (0, 2):
            found = self.one("users,time_ms", ((load, value + slope * load)
                                               for load, value in zip(loads, self.noise(3000))))
            self.assertEqual((found["load"]["field"], found["load"]["follows"]),
                             ("users", slope > 0))
        self.assertEqual((sorted(kinds(found, "findings")), found["factors"]),
                         (["drift", "load"], []))


class Factors(Explaining):
    HEADER = "row,path,tenant,agent,user,bytes,time_ms"

    def requests(self, extra, count=6000, paths=("home", "item", "search", "cart")):
        """The agent goes along with the tenant, and the row with the order."""
        for row, value in enumerate(self.noise(count, 0.4)):
            path, big = self.random.choice(paths), self.random.random() < 0.3
            agent, size = big ^ (self.random.random() < 0.2), self.random.randrange(10**6)
            yield (row, path, "big" if big else "small", "app" if agent else "web",
                   f"u{self.random.randrange(1500)}", size, value + extra(path, big, size))

    def test_the_cause_is_named_and_its_companions_are_not(self):
        for extra, want in [
            (lambda path, big, size: 0, []),
            (lambda path, big, size: 60 * big, [{"tenant": "big"}]),
            (lambda path, big, size: 60 * (big and path == "cart"),
             [{"tenant": "big", "path": "cart"}]),
            (lambda path, big, size: 60 * (size > 850000), [{"bytes": "above"}]),
            (lambda path, big, size: size / 10000, [{"bytes": "above"}]),
            (lambda path, big, size: 60 * (size < 100000), [{"bytes": "below"}]),
            (lambda path, big, size: 900 * (path == "item") + 40 * (path == "cart"),
             [{"path": "item"}, {"path": "cart"}]),
        ]:
            found = self.one(self.HEADER, self.requests(extra))
            self.assertEqual(named(found), want)
            self.assertLess(found["stalls"]["count"], 2)

    def test_the_advice_selects_exactly_the_factor_through_a_shell(self):
        odd = "it's $(a) <b>"
        for extra in (lambda path, big, size: 60 * (path == odd),
                      lambda path, big, size: 60 * (size > 800000)):
            found = self.one(self.HEADER, self.requests(extra, paths=("a", "b", "c", odd)))
            values, condition = found["findings"][0]["values"], found["factors"][0]["conditions"][0]
            self.assertEqual({key: values[key + "_1"] for key in condition}, condition)
            options = shlex.split(found["findings"][0]["options"])
            alone = json.loads(self.succeeds("summary", "x.csv", "--column", "time_ms", *options,
                                             "--format", "json"))["series"][0]
            self.assertEqual(alone["n"], round(6000 * found["factors"][0]["share_of_samples"]))
        self.refuses("takes a number", "summary", "x.csv", "--where", "bytes>many")

    def test_a_slow_majority_is_named_against_the_fast_few(self):
        found = self.one(self.HEADER, self.requests(lambda path, big, size: 400 * (path != "home")))
        self.assertEqual(sorted(f["path"] for f in named(found)), ["cart", "item", "search"])
        self.assertTrue(all(4 < factor["ratio"] < 5 for factor in found["factors"]))

    def test_a_part_of_the_timing_is_no_factor(self):
        for part in "db_ms", "upstream_response_time", "queryDuration", "backend_latency":
            found = self.one(part + ",time_ms", ((v - 90, v) for v in self.noise(1000)))
            self.assertEqual(found["factors"], [], part)

    def test_a_factor_is_found_however_the_export_was_sorted(self):
        for slow, zones in ("a", "abcdefgh"), ("e", "abcdefgh"), ("c", "abcdefghijklmnopqrst"):
            rows = [(zone, value + 100 * (zone == slow)) for value in self.noise(2000)
                    for zone in self.random.choice(zones)]
            for key in lambda row: row[0], lambda row: row[1], lambda row: -row[1]:
                found = self.one("zone,time_ms", sorted(rows, key=key))
                self.assertEqual((named(found), kinds(found, "findings")),
                                 ([{"zone": slow}], ["factor"]))

    def test_groups_that_only_share_in_a_drift_or_a_warm_up_are_no_factor(self):
        for shape, kind in (lambda i: i / 50, "drift"), (lambda i: 100 * (i < 60), "warmup"):
            found = self.one("part,time_ms", (("abcdefgh"[i // 250], value + shape(i))
                                              for i, value in enumerate(self.noise(2000))))
            self.assertEqual(kinds(found, "findings"), [kind])

    def test_a_factor_that_leaves_the_median_is_not_called_slower(self):
        found = self.one("path,time_ms", (
            ("ab"[i % 2], 10 + 5 * (self.random.random() < (0.3, 0.02)[i % 2]))
            for i in range(2000)))
        self.assertRegex(found["findings"][0]["message"], "more often slow.*median is no slower")

    def test_a_session_that_meets_one_of_many_bursts_is_no_factor(self):
        values = self.noise(6000)
        for start in self.random.sample(range(0, 6000, 60), 10):
            values[start:start + 60] = [value + 100 for value in values[start:start + 60]]
        found = self.one("session,time_ms", ((f"s{i // 60}", v) for i, v in enumerate(values)))
        self.assertEqual(found["factors"], [])

    def test_the_largest_effect_comes_first(self):
        for height, want in [(3000, ["factor", "stalls"]), (10**6, ["stalls", "factor"])]:
            rows = [row[:-1] + (row[-1] + height * (row[0] == 777),)
                    for row in self.requests(lambda path, big, size: 60 * big)]
            self.assertEqual(kinds(self.one(self.HEADER, rows), "findings"), want)


class Reports(Explaining):
    def test_clean_samples_get_no_story(self):
        found = self.each([self.noise(count, memory) for count in (40, 300, 2000)
                           for memory in (0, 0.7) for _ in range(15)])
        self.assertLessEqual(sum(bool(series["findings"]) for series in found), 6)

    def test_it_says_what_it_could_not_look_for(self):
        self.write("x.csv", table("time_ms", ([value] for value in self.noise(500))))
        text = " ".join(self.succeeds("explain", "x.csv").split())
        self.assertIn("Nothing was found: no stalls, rhythm, warm-up, step or drift.", text)
        self.assertIn("Record when each sample was taken", text)
        self.assertIn("no other columns or tags", text)
        self.write("x.csv", table("time_ms", ([value] for value in sorted(self.noise(500)))))
        text = " ".join(self.succeeds("explain", "x.csv").split())
        self.assertIn("This input cannot show why it is slow", text)
        self.assertIn("Save them in the order measured", text)

    def test_a_timeout_is_drawn_at_its_own_height(self):
        rows = [(1000 * EPOCH + 200 * i, 31000 if i == 500 else round(value), "a", i != 500)
                for i, value in enumerate(self.noise(1000))]
        self.write("x.csv", table("timeStamp,elapsed,label,success", rows))
        self.assertRegex(self.succeeds("explain", "x.csv"), r"● +31\.0+ s\n")

    def test_stalls_have_one_share_in_the_overview_and_in_their_section(self):
        self.each([[v + 300 * (i % 17 == 0) for i, v in enumerate(self.noise(999))]] * 2)
        text = " ".join(self.succeeds("explain", "x.csv").split())
        self.assertEqual(len(set(re.findall(r"(?:stalls|took) (\d+)%", text))), 1, text)

    def test_the_heat_map_marks_the_findings(self):
        values = [v + 50 * (i >= 1010) + 900 * (i == 510) for i, v in enumerate(self.noise(2000))]
        self.write("x.csv", table("time_ms", ([value] for value in values)))
        top = next(line for line in self.succeeds("explain", "x.csv").splitlines() if "●" in line)
        self.assertEqual((top.index("●") - 2, top.index("┆") - 2), (15, 30))
        page = self.succeeds("explain", "x.csv", "--format", "html")
        for layer in ("heat", "rules", "markers"):
            self.assertRegex(page, f'preserveAspectRatio="none"[^>]*><path class="{layer}')


if __name__ == "__main__":
    unittest.main()
