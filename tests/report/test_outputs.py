#!/usr/bin/python3
"""CSV and Markdown, for every command."""
import csv
import html
import io
import json
import re
import subprocess
import unittest

from cases import DEGENERATE, ORDINARY, STATUSES, CasesTest

ROWS = {"compare": "comparisons", "check": "checks"}
HOSTILE = [
    "<script>alert(1)</script>", "a|b", "a\\|b", "**bold**", "_it_", "`code`", "~~gone~~",
    "[x](http://example.com)", "![x](y)", "www.example.com", "me@example.com", "@team", "see #12",
    "GH-12", ":tada:", "$x$", "&amp;", "1. first", "- item", "---", "> quote", "end\\", "=1+2",
    "+1+2", "-1+2", "x;=1+2", 'say "a, b"',
]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text), strict=True))


def rendered(markdown):
    extensions = ["-e", "table", "-e", "autolink", "-e", "strikethrough"]
    return subprocess.run(["cmark-gfm", "--unsafe", *extensions], input=markdown, check=True,
                          stdout=subprocess.PIPE, encoding="utf-8").stdout


class Outputs(CasesTest):
    def named(self, *names):
        text = io.StringIO()
        csv.writer(text).writerows([("name", "time_ms")] + [
            (name, 10 + i) for name in names for i in range(12)])
        return self.write("named.csv", text.getvalue())

    def test_the_extension_chooses_each_format_that_the_help_names(self):
        self.assertIn("text, json, csv, markdown or html", self.succeeds("fit", "--help"))
        self.refuses("text, json, csv, markdown or html", "fit", "a.csv", "--format", "pdf")
        for form, name in dict(text="r.txt", json="r.json", csv="r.csv", markdown="r.md",
                               html="r.html").items():
            self.succeeds("summary", "a.csv", "-o", name)
            self.assertEqual((self.folder / name).read_text(encoding="utf-8"),
                             self.succeeds("summary", "a.csv", "--format", form))

    def test_degenerate_input_gets_its_status_and_its_answer(self):
        for line, (_, answer) in DEGENERATE.items():
            with self.subTest(line):
                self.assertIn(answer, " ".join(self.report(line, "text").split()))

    def test_csv_has_a_row_an_item_with_the_figures_of_the_json(self):
        for line in STATUSES:
            if line.startswith("run"):
                continue
            text = self.report(line, "csv")
            items = json.loads(self.report(line, "json"))[ROWS.get(line.split()[0], "series")]
            if line.startswith("tail"):
                items = [rung | {"name": s["name"]} for s in items for rung in s["ladder"]]
            titles = text.splitlines()[0].split(",")
            self.assertEqual(len(titles), len(set(titles)), line)
            self.assertEqual(len(rows_of(text)), len(items), line)
            for row, item in zip(rows_of(text), items):
                self.assertNotIn(None, [*row, *row.values()], line)
                self.assertEqual(row["name"], item["name"])
                for key, value in (item | item.get("quantiles", {})).items():
                    if key in row and type(value) in (int, float):
                        self.assertEqual(float(row[key]), value, (line, key))
                    elif key in row and value is None:
                        self.assertEqual(row[key], "", (line, key))

    def test_no_csv_column_is_always_empty(self):
        filled, titles = set(), set()
        for line in ORDINARY:
            for row in rows_of(self.report(line, "csv")):
                titles |= set(row)
                filled |= {title for title, cell in row.items() if cell}
        self.assertEqual(titles - filled, {"parameters"})

    def test_csv_of_a_run_has_each_ratio_beside_its_command(self):
        rows = rows_of(self.succeeds("run", "seq {n}", "echo {n}", "--scan", "n=1,2",
                                     "--max-samples", "12", "--format", "csv"))
        self.assertEqual({(row["name"], row["parameters"], bool(row["ratio"])) for row in rows},
                         {("seq 1", "n=1", False), ("seq 2", "n=2", False),
                          ("echo 1", "n=1", True), ("echo 2", "n=2", True)})

    def test_csv_starts_no_formula(self):
        text = self.succeeds("summary", self.named(*HOSTILE, "\x1b[2J"), "--format", "csv")
        names = [row["name"] for row in rows_of(text)]
        self.assertEqual([name.replace("'", "") for name in names], HOSTILE + ["?[2J"])
        for name in names:
            self.assertNotRegex(name, r"(^|;)[=+@-]")

    def test_markdown_of_every_command_renders_whole(self):
        for line in ORDINARY:
            page = rendered(self.report(line, "markdown", "--details"))
            self.assertRegex(page, "<table>|<li>", line)
            self.assertNotRegex(page, r"\*\*|\|-|\\|<pre>", line)

    def test_markdown_keeps_names_as_text(self):
        allowed = {"h3", "p", "strong", "details", "summary", "ul", "li", "table", "thead", "tbody",
                   "tr", "th", "td"}
        for command in ("summary", "summary --details", "compare", "check", "trend"):
            page = rendered(self.succeeds(*command.split(), self.named(*HOSTILE),
                                          "--format", "markdown"))
            self.assertLessEqual(set(re.findall(r"<(\w+|!)", page)), allowed, command)
            shown = html.unescape(re.sub("<[^>]*>", "", page))
            self.assertNotRegex(shown, r"@\w|#\d|GH-\d|:\w+:|://|www\.")
            for name in HOSTILE:
                self.assertIn(name, shown.replace("\u2060", ""), command)


if __name__ == "__main__":
    unittest.main()
