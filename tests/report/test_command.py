#!/usr/bin/env python3
"""The command line as a user meets it: usage, output files and terminals."""
import json
import os
import pty
import re
import resource
import subprocess
import time
import unittest
from pathlib import Path

from command import ENVIRONMENT, SAMPLES, CommandTest

DOCS = Path(__file__).resolve().parents[2] / "docs"
MANUAL = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))


def drain(master):
    """What was written to a terminal whose other end is closed."""
    shown = b""
    with open(master, "rb", buffering=0) as terminal:
        try:
            while chunk := terminal.read(4096):
                shown += chunk
        except OSError:
            pass
    return shown.decode()


class Command(CommandTest):
    def test_an_option_that_replaces_another_gets_a_warning(self):
        self.write("b.csv", "name,x,y\na,1,2\nb,3,4\n")
        for option, first, last, remedy in (
                ("--column", "x", "y", "run pdist once for each column"),
                ("--match", "a", "b", "join the patterns with |"),
                ("--quantiles", "99", "75", "give one list, with commas")):
            start = ["summary", "b.csv", "--format", "json", "--column", "x"]
            if option == "--column":
                del start[-2:]
            process = self.start(*start, option, first, option, last)
            self.assertEqual(process.communicate(timeout=60), (
                self.succeeds(*start, option, last, option, last),
                f"pdist: warning: {option} '{last}' replaces '{first}'; "
                f"if you meant both, {remedy}\n"))
            self.assertEqual(process.returncode, 0)

    def test_bad_usage_gets_one_message(self):
        for line, words in {
            "": "no command",
            "fti a.csv": "did you mean 'fit'",
            "summarize a.csv": "did you mean 'summary'",
            "a.csv": "pdist fit a.csv",
            "\x1b[2J": "no command",
            "--format json fit": "a command comes before",
            "fit a.csv --colunm=1": "did you mean '--column'",
            "fit a.csv -z": "'-z'",
            "fit a.csv --alpha": "needs a value",
            "fit a.csv --alpha 7": "--alpha takes",
            "fit a.csv --details=yes": "takes no value",
            "fit a.csv --format yaml": "'yaml'",
            "fit a.csv --color maybe": "'maybe'",
            "fit a.csv -o out.xlsx": "--format",
            "summary a.csv --models normal": "summary does not take --models",
            "summary a.csv absent.csv": "absent.csv",
            "summary a.csv --format json -o a.csv": "also an input",
            "summary a.csv -o absent/out.json": "absent/out.json",
            "summary a.csv -o /dev/full": "No space",
        }.items():
            with self.subTest(line):
                self.refuses(words, *line.split())
        self.assertEqual(os.listdir(self.folder), ["a.csv"])
        self.assertEqual((self.folder / "a.csv").read_text(), SAMPLES)

    def test_help_fits_the_screen_and_agrees_with_the_manual(self):
        self.assertRegex(self.succeeds("--version"), r"\Apdist \d+\.\d+\.\d+\n\Z")
        overview = self.succeeds("--help")
        commands = re.findall(r"^  (\w+) .*\?$", overview, re.M)
        self.assertIn("fit", commands)
        for command in commands:
            text = self.succeeds(command, "--help")
            self.assertEqual(text, self.succeeds("help", command))
            self.assertLessEqual(max(map(len, (overview + text).splitlines())), 80)
            for option in re.findall(r"--[a-z-]+", text):
                self.assertTrue(option in MANUAL, option)

    def test_standard_input_is_read_like_a_file(self):
        for dash in ([], ["-"]):
            with open(self.folder / "a.csv") as samples:
                self.assertEqual(self.succeeds("summary", *dash, stdin=samples),
                                 self.succeeds("summary", "a.csv"))

    def test_a_file_is_replaced_through_its_link_and_keeps_its_mode(self):
        target = self.folder / "old"
        target.touch(0o600)
        (self.folder / "out.JSON").symlink_to("old")
        self.assertEqual(self.succeeds("summary", "a.csv", "-o", "out.JSON"), "")
        self.assertEqual(json.loads(target.read_text())["series"][0]["n"], 200)
        self.assertEqual(target.stat().st_mode & 0o777, 0o600)

    def test_a_failed_write_leaves_the_old_file(self):
        (self.folder / "out.json").write_text("old")
        self.refuses("out.json", "summary", "a.csv", "-o", "out.json",
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
        self.assertEqual((self.folder / "out.json").read_text(), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.csv", "out.json"])

    def test_standard_output_by_name(self):
        report = self.succeeds("summary", "a.csv")
        self.assertEqual(self.succeeds("summary", "a.csv", "-o", "/dev/stdout"), report)
        log = self.folder / "log"
        log.write_text("earlier\n")
        with open(log, "a") as appending:
            self.succeeds("summary", "a.csv", "-o", "/dev/stdout", stdout=appending)
        self.assertEqual(log.read_text(encoding="utf-8"), "earlier\n" + report)

    def test_a_closed_pipe_is_quiet_and_a_full_disk_is_not(self):
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "w") as closed, open("/dev/full", "w") as full:
            for arguments in (["summary", "a.csv"], ["--help"]):
                self.succeeds(*arguments, stdout=closed)
                self.refuses("No space", *arguments, stdout=full)

    def test_an_outlier_that_is_most_of_the_total_is_the_first_note(self):
        values = [100 + 50 * (i * 7 % 11 > 4) + i * 37 % 101 / 20 for i in range(900)]
        for outlier, first in ((1e6, "! 1 far outlier"), (1e4, "! 2 modes")):
            path = self.write("t", "".join(f"{value}\n" for value in values + [outlier]))
            text = self.succeeds("fit", path, "--models", "normal")
            self.assertTrue(text[text.index("\n! ") + 1:].startswith(first), text)
            self.assertIn("The normal model does not fit", text)
            (series,) = json.loads(self.succeeds("fit", path, "--format", "json"))["series"]
            self.assertGreaterEqual(series["intervals"]["mean"][0], 0)

    def open_terminal(self):
        if not os.path.exists("/dev/pts/ptmx"):
            self.skipTest("/dev/pts is not mounted")
        return pty.openpty()

    def test_a_terminal_is_not_silently_waited_on(self):
        master, terminal = self.open_terminal()
        self.refuses("no input", "fit", stdin=terminal)
        os.close(terminal)
        os.close(master)

    def test_colour(self):
        self.assertNotIn("\x1b", self.succeeds("summary", "a.csv"))
        self.assertIn("\x1b", self.succeeds("summary", "a.csv", "--color", "always"))
        for options, variables, coloured in [
            ([], {}, True),
            ([], {"NO_COLOR": "1"}, False),
            ([], {"TERM": "dumb"}, False),
            (["--color=never"], {}, False),
        ]:
            master, terminal = self.open_terminal()
            with self.start("summary", "a.csv", *options, stdout=terminal,
                            env=ENVIRONMENT | variables):
                os.close(terminal)
                self.assertEqual("\x1b" in drain(master), coloured)

    def test_progress_shows_on_slow_input_and_is_erased(self):
        for options, expected in ([], r"\A\r\w+\.\.\..*\r\x1b\[K\Z"), (["--quiet"], r"\A\Z"):
            master, terminal = self.open_terminal()
            process = self.start("fit", *options, stdin=subprocess.PIPE, stderr=terminal)
            os.close(terminal)
            # More than a pipe holds, so that pdist is reading before the pause starts.
            process.stdin.write(SAMPLES + "12.5\n" * 20000)
            time.sleep(0.6)
            process.communicate("11\n", timeout=60)
            self.assertEqual(process.returncode, 0)
            self.assertRegex(drain(master), expected)


if __name__ == "__main__":
    unittest.main()
