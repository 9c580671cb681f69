#!/usr/bin/env python3
"""What a log does not show: failures that it cannot record, and load that was never sent."""
import json
import unittest

from command import CommandTest

NONE, SOME = "Failures are not recorded", "Not all failures are recorded"
AB = (
    "starttime\tseconds\tctime\tdtime\tttime\twait\nMon Jan 01 00:00:00"
    " 2024\t1704067200\t0\t3\t3\t3\n"
)


def hey(omitted=(), workers=4, rounds=50):
    """Each request takes 10 ms, but one that is omitted took 100 ms."""
    rows = []
    for _ in range(workers):
        at = 0
        for i in range(rounds):
            rows += [] if i in omitted else [f"0.0100,0,0,0,0,0,200,{at:.4f}\n"]
            at += 0.1 if i in omitted else 0.01
    return (
        "response-time,DNS+dialup,DNS,Request-write,Response-delay,"
        "Response-read,status-code,offset\n"
        + "".join(rows)
    )


def k6_json(points):
    return "".join(
        json.dumps({"metric": metric, "type": "Point", "data": {"value": value, "tags": tags}})
        + "\n"
        for metric, value, tags in points
    )


def k6_csv(points):
    return "metric_name,timestamp,metric_value,error,expected_response,name\n" + "".join(
        f"{metric},1700000000,{value},,{tags.get('expected_response', '')},{tags.get('name', '')}\n"
        for metric, value, tags in points
    )


class Unrecorded(CommandTest):
    def series(self, *arguments):
        return json.loads(self.succeeds("summary", *arguments, "--format", "json"))["series"]

    def said(self, code, *arguments):
        return [
            [note["message"] for note in s["notes"] if note["code"] == code]
            for s in self.series(*arguments)
        ]

    def records(self, *arguments):
        return [message.split(":")[0] for message in self.said("failures_unknown", *arguments)[0]]

    def test_each_format_says_how_far_it_records_failures(self):
        for text, expected in (
            (AB, [NONE]),
            (hey(), [SOME]),
            ("timeStamp,elapsed,label\n1700000000000,5,a\n", [NONE]),
            ("timeStamp,elapsed,label,success\n1700000000000,5,a,true\n", []),
            ('<testResults><httpSample t="5" lb="a"/></testResults>\n', [NONE]),
            ('<testResults><httpSample t="5" lb="a" s="true"/></testResults>\n', []),
            ('{"results": [{"command": "a", "times": [1]}]}', [NONE]),
            ('{"results": [{"command": "a", "times": [1], "exit_codes": [0]}]}', []),
            ("metric_name,timestamp,metric_value,error\nhttp_req_duration,1700000000,5,\n", [SOME]),
            (k6_json([("http_req_duration", 5, {})]), [SOME]),
            (k6_json([("http_req_duration", 5, {"expected_response": "true"})]), []),
            ("time_ms\n5\n", []),
        ):
            with self.subTest(text[:60]):
                self.assertEqual(self.records(self.write("in", text)), expected)
                self.succeeds("sketch", "in", "-o", "in.pdsk")
                self.assertEqual(self.records("in.pdsk"), expected)
        self.assertEqual(
            self.records(self.write("in", "1, 500, 0, 4096\n"), "--from", "fio"), [NONE]
        )

    def test_pooled_files_say_it_once(self):
        files = self.write("plain", "ttime\n3\n"), self.write("one", AB), self.write("two", AB)
        self.assertEqual(self.records(*files, "--pool", "--unit", "ms"), [NONE])

    def test_gaps_between_heys_requests_are_a_sign(self):
        # Until the last tenth starts, each worker has 39 requests of 10 ms and 6 gaps of 100 ms.
        [[_, sign]] = self.said("failures_unknown", self.write("in", hey(omitted=range(10, 16))))
        self.assertRegex(sign, r"up to 4 requests under way at once, yet none for 6[01]")

    def test_dropped_iterations_are_noted_whatever_is_selected(self):
        sent = [
            (metric, 5, {"expected_response": "true", "name": name})
            for metric in ("http_req_duration", "http_req_waiting")
            for name in "ab"
        ]
        for form in k6_csv, k6_json:
            self.assertEqual(self.said("dropped_load", self.write("in", form(sent))), [[], []])
            self.write(
                "in", form(sent + [("dropped_iterations", 1, {}), ("dropped_iterations", 6, {})])
            )
            for options in (
                "",
                "--column http_req_waiting",
                "--match waiting",
                "--where name=b",
                "--by name",
                "--stream",
            ):
                with self.subTest(form=form.__name__, options=options):
                    said = self.said("dropped_load", "in", *options.split())
                    self.assertEqual(
                        {tuple(m[:23] for m in each) for each in said},
                        {("k6 dropped 7 iterations",)},
                    )

    def test_dropped_iterations_lead_and_a_request_counts_once(self):
        sent = [(metric, 5 + i, {"expected_response": "true" if i % 2 else "false"})
                for metric in ("http_req_duration", "http_req_waiting") for i in range(8)]
        self.write("in", k6_json(
            sent + [("iteration_duration", 9, {})] * 8 + [("dropped_iterations", 3, {})]))
        for options in ([], ["--column", "http_req_duration"]):
            opening = " ".join(self.succeeds("summary", "in", *options).splitlines()[:5])
            self.assertRegex(opening, r"^50% of the attempts .*k6 dropped 3 iterations")

    def test_a_plain_table_may_mark_its_failures(self):
        for heading, good, bad, failed in (
            ("success", "true", "FALSE", 1),
            ("OK", "1", "0", 1),
            ("failed", "no", "yes", 1),
            ("Status Code", "200", "503", 1),
            ("status", "ok", "timeout", 1),
            ("result", "PASS", "FAIL", 1),
            ("exit_code", "0", "-9", 1),
            ("status", "0", "1", 0),
            ("error", "0.25", "1", 0),
            ("failed", "7", "1", 0),
            ("result", "200", "503", 0),
        ):
            with self.subTest(heading=heading, bad=bad):
                self.write("in", f"elapsed,label,{heading}\n5,a,{good}\n900,a,{bad}\n6,a,{good}\n")
                self.assertEqual(
                    [(s["n"], s["failed"]) for s in self.series("in")], [(3 - failed, failed)]
                )
                for options in ("--from", "table"), ("--keep-failed",), ("--by", heading):
                    self.assertEqual(sum(s["n"] for s in self.series("in", *options)), 3)


if __name__ == "__main__":
    unittest.main()
