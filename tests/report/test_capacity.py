#!/usr/bin/env python3
"""capacity on logs of simulated users, whose true throughput is users / (response + pause)."""
import datetime
import json
import random
import unittest

from command import CommandTest

EPOCH = 1700000000
LOADS = 1, 2, 4, 8, 16, 32
PLATEAU = "u,ops_per_s\n" + "".join(f"{u},{min(100 * u, 1600)}\n"
                                    for u in (1, 2, 4, 8, 12, 16, 24, 32, 48, 64))


def response(users):
    return 0.02 + users * users / 4000


def truth(users, pause=1.0):
    return users / (response(users) + pause)


def simulate(loads=LOADS, hold=40, pause=1.0, start=0, idle=0, labels=("home",), in_step=False,
             fails=lambda users, i: False):
    """Rows of (start, duration, label, users, success). A user pauses after each round of labels,
    and a failure takes 2 s."""
    chance, rows = random.Random(1), []
    for users in loads:
        for _ in range(users):
            at, i = start + (0 if in_step else chance.uniform(0, pause + response(users))), 0
            while at < start + hold:
                for label in labels:
                    failed = fails(users, i)
                    rows.append((EPOCH + at, 2 if failed else response(users), label, users,
                                 not failed))
                    at, i = at + rows[-1][1], i + 1
                at += pause * (1 if in_step else chance.uniform(0.9, 1.1))
        start += hold + idle
    return sorted(rows)


def jtl(rows, stamp=lambda at, took: round(at * 1000)):
    return "timeStamp,elapsed,label,allThreads,success\n" + "".join(
        f"{stamp(at, took)},{took * 1000:.3f},{label},{users},{str(success).lower()}\n"
        for at, took, label, users, success in rows)


def spelled(at, form="%Y-%m-%dT%H:%M:%S.%fZ"):
    return datetime.datetime.fromtimestamp(at, datetime.timezone.utc).strftime(form)


def plain(rows):
    return "timestamp,users,latency_s\n" + "".join(
        f"{spelled(at)},{users},{took}\n" for at, took, _, users, _ in rows)


class CapacityTest(CommandTest):
    def curves(self, texts, *options, param="allThreads"):
        texts = [texts] if isinstance(texts, str) else texts
        self.call = ["capacity", *(self.write(f"{i}.log", text) for i, text in enumerate(texts)),
                     "--param", param, *map(str, options)]
        curves = json.loads(self.succeeds(*self.call, "--format", "json"))["series"]
        return [c | {"codes": [note["code"] for note in c["notes"]]} for c in curves]

    def curve(self, *arguments, **more):
        (curve,) = self.curves(*arguments, **more)
        return curve

    def says(self, words):
        self.assertIn(words, " ".join(self.succeeds(*self.call).split()))

    def follows(self, curve, want=truth, basis="counted", tolerance=0.05, loads=LOADS):
        self.assertEqual(curve["throughput_basis"], basis)
        self.assertEqual([point["load"] for point in curve["points"]], list(loads))
        for point in curve["points"]:
            self.assertAlmostEqual(point["throughput"] / want(point["load"]), 1, delta=tolerance,
                                   msg=point)


class TheLogsOwnTimes(CapacityTest):
    def test_however_the_loads_were_visited(self):
        for name, rows in {"once": simulate(), "up and down": simulate(LOADS + LOADS[::-1]),
                           "with breaks": simulate(idle=15), "in step": simulate(in_step=True),
                           "two tests a day apart": simulate() + simulate(LOADS[::-1], start=86400),
                           "out of order": simulate()[::-1]}.items():
            with self.subTest(name):
                curve = self.curve(jtl(rows))
                self.follows(curve)
                self.assertAlmostEqual(curve["pause"], 1, delta=0.03)

    def test_however_the_rows_were_stamped(self):
        for name, stamp in {"at the end": lambda at, took: round((at + took) * 1000),
                            "to the second": lambda at, _: int(at) * 1000,
                            "as dates": lambda at, _: spelled(at, "%Y/%m/%d %H:%M:%S")}.items():
            with self.subTest(name):
                self.follows(self.curve(jtl(simulate(), stamp)))

    def test_in_every_kind_of_log(self):
        rows = simulate()
        xml = "".join(f'<httpSample t="{took * 1000}" ts="{at * 1000:.0f}" lb="a" na="{users}"/>\n'
                      for at, took, _, users, _ in rows)
        k6 = "".join(json.dumps({"metric": metric, "type": "Point", "data": {
            "time": spelled(at), "value": took * 1000, "tags": {"users": str(users)}}}) + "\n"
            for at, took, _, users, _ in rows
            for metric in ("http_req_duration", "http_req_waiting"))
        self.follows(self.curve(plain(rows), param="users"))
        self.follows(self.curve(f'<?xml version="1.0"?>\n<testResults>\n{xml}</testResults>\n'))
        for curve in self.curves(k6, param="users"):
            self.follows(curve)

    def test_files_pool(self):
        for name, tests in {
                "a load each": [simulate([n], start=50 * i) for i, n in enumerate(LOADS)],
                "repeats": [simulate(), simulate(LOADS[::-1], start=270)],
                "side by side": [simulate(), simulate()],
                "a load each, side by side": [simulate([n]) for n in LOADS]}.items():
            with self.subTest(name):
                curve = self.curve([jtl(rows) for rows in tests])
                self.follows(curve)
                self.assertEqual("overlapping_files" in curve["codes"], "side" in name)

    def test_labels_share_the_users(self):
        rows = simulate(hold=100, labels=["list"] * 3 + ["buy"])
        for curve, each in zip(self.curves(jtl(rows)), (3, 1), strict=True):
            self.follows(curve, lambda n: each * n / (4 * response(n) + 1))

    def test_labels_with_users_of_their_own_do_not(self):
        for other in (simulate(labels=["b"], start=3600), simulate(LOADS[::-1], labels=["b"])):
            for curve in self.curves(jtl(sorted(simulate() + other))):
                self.follows(curve)

    def test_a_brief_load_is_inferred_and_is_never_the_best(self):
        rows = simulate()
        curve = self.curve(jtl(rows + [(rows[-1][0] + i / 1000, response(n), "home", n, True)
                                       for i, n in enumerate((50, 31, 3), 1)]))
        self.follows(curve, loads=sorted(LOADS + (3, 31, 50)))
        self.assertEqual([p["load"] for p in curve["points"] if p["seconds"] is None], [3, 31, 50])
        self.assertEqual(curve["best_load"], 32)
        self.says("3 of the 9 loads had too few requests to time")

    def test_a_last_load_of_a_few_rounds_in_step_is_not_overstated(self):
        rows = simulate(pause=0, hold=10)
        for rounds in 1, 2, 3, 6:
            last = [(EPOCH + 60 + k * response(64) + i / 1000, response(64), "home", 64, True)
                    for k in range(rounds) for i in range(64)]
            self.follows(self.curve(jtl(rows + last)), lambda n: truth(n, 0), loads=LOADS + (64,))

    def test_failures_take_time_and_are_no_throughput(self):
        def answers(users, pause):
            return truth(users, pause) if users < 32 else 32 / (response(32) + 2 + 2 * pause)

        log = jtl(simulate(hold=100, fails=lambda users, i: users == 32 and i % 2))
        self.follows(self.curve(log, "--no-pauses"), lambda n: answers(n, 0), "no_pauses")
        curve = self.curve(log)
        self.follows(curve, lambda n: answers(n, 1))
        self.assertEqual(curve["failing_load"], 32)
        self.says("At a load of 32, 49% of the attempts failed. → Find out why they fail")
        self.follows(self.curve(log, "--keep-failed"), lambda n: answers(n, 1) * (1 + n // 32))

    def test_a_load_at_which_all_fail_has_no_throughput(self):
        last = self.curve(jtl(simulate(fails=lambda users, _: users == 32)))["points"][-1]
        self.assertEqual((last["load"], last["throughput"], last["failed_share"]), (32, 0, 1))


class WithoutTimes(CapacityTest):
    def assumes_no_pauses(self, words, *arguments, **more):
        self.follows(self.curve(*arguments, **more), lambda n: truth(n, 0), "no_pauses", 1e-9)
        self.says("too high if users pause")
        self.says(words)

    def test_the_assumption_is_said_with_its_reason(self):
        rows = simulate(hold=25)
        self.assumes_no_pauses("--no-pauses", jtl(rows), "--no-pauses")
        for stamp in "soon", "", "01/02/2024 10:00", 12:
            self.assumes_no_pauses("No time stamps", jtl(rows, lambda *_: stamp))
        spoilt = jtl(rows, lambda at, _: "soon" if at == rows[-9][0] else round(at * 1000))
        self.assumes_no_pauses("missing or unreadable", spoilt)
        self.refuses("'soon' is no date", *self.call, "--time", "auto")

    def test_a_monitors_rows_are_not_taken_for_requests(self):
        for repeats in 1, 100:
            rows = [(EPOCH + 10 * i, response(n), "", n, True)
                    for i, n in enumerate(sorted(LOADS * repeats))]
            self.assumes_no_pauses("do not come faster", plain(rows), param="users")
        self.follows(self.curve(plain(rows), "--time", "auto", param="users"), lambda _: 0.1)


class Promises(CapacityTest):
    def test_a_rate_above_all_measurements_is_extrapolated(self):
        for rate, state, words in ((1400, "stationary", "it settles"),
                                   (1600, "stationary", "it settles"),
                                   (1650, "extrapolated", "is not known to keep up"),
                                   (2500, "collapse", "it collapses")):
            arrival = self.curve(PLATEAU, "--arrival", rate, param="u")["arrival"]
            self.assertEqual((arrival["state"], arrival["state_if_even"]), (state, state))
            self.says(words)

    def test_nothing_is_forecast_without_a_law(self):
        for rates in (100, 900, 150, 1200, 200, 1500), (100, 200):
            table = "u,ops_per_s\n" + "".join(f"{2 ** i},{x}\n" for i, x in enumerate(rates))
            self.assertIsNone(self.curve(table, "--arrival", 150, param="u")["arrival"])
            self.says("no telling whether it keeps up with arrivals at 150")

    def test_so_is_a_group_larger_than_any_that_waited(self):
        arrival = self.curve(jtl(simulate()), "--arrival", 5, "--burst", 20)["arrival"]
        self.assertEqual((arrival["state"], arrival["state_if_even"], arrival["response_time"]),
                         ("extrapolated", "stationary", None))
        self.says("no load had that many waiting at once")

    def test_a_peak_says_what_it_rests_on(self):
        def law(*loads):  # peaks at 20
            return "u,ops_per_s\n" + "".join(f"{u},{u / (1 + u * (u - 1) / 400)}\n" for u in loads)

        for table, basis in ((law(1, 5, 10, 20, 40), "measured"), (law(1, 5, 10, 40, 80), "fitted"),
                             (law(1, 2, 4, 8, 12), "extrapolated"),
                             (law(30, 40, 50, 60, 80), "extrapolated")):
            self.assertEqual(self.curve(table, param="u")["usl"]["peak_basis"], basis)
            self.says("Throughput peaks at" if basis == "measured" else f"the {basis} peak")
            self.says("Measure around" if basis == "extrapolated" else "Keep the load below")

    def test_a_plateau_is_not_called_a_peak(self):
        self.assertEqual(self.curve(PLATEAU, param="u")["usl"]["peak_basis"], "fitted")
        self.says("levels off from a load of 16, and reaches 1600")

    def test_the_response_time_leaves_out_the_pauses(self):
        arrival = self.curve(jtl(simulate()), "--arrival", truth(16))["arrival"]
        for key, want in {"users": 16, "response_time": response(16),
                          "in_flight": truth(16) * response(16)}.items():
            self.assertAlmostEqual(arrival[key] / want, 1, delta=0.05, msg=key)


if __name__ == "__main__":
    unittest.main()
