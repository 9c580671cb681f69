#!/usr/bin/env python3
"""Pages as Chromium lays them out, on a phone and on a desk."""
import html
import json
import os
import re
import shutil
import subprocess
import unittest

from command import CommandTest

CHROMIUM = shutil.which("chromium")
WIDTHS = 320, 375, 1280
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--enable-logging=stderr", "--dump-dom"]

# The pages have no scripts, so one page holds them all in frames and measures them.
MEASURE = """<pre id="found"></pre><script>
const box = element => element.getBoundingClientRect();
const touch = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
function measure(plot) {
    const labels = [...plot.querySelectorAll("g text")].map(box);
    return {
        width: box(plot).width, height: box(plot).height, labels: labels.length,
        drawn: [...plot.querySelectorAll("path")].some(path => box(path).width > 20),
        crowded: labels.some((a, i) => a.left < 0 || labels.slice(0, i).some(b => touch(a, b))),
    };
}
onload = () => found.textContent = JSON.stringify(
    [...document.querySelectorAll("iframe")].map(({name, contentDocument: page}) => ({
        name, spills: page.documentElement.scrollWidth > page.documentElement.clientWidth,
        verdicts: [...page.querySelectorAll("td")].filter(cell => /^(worse|miss)/.test(
            cell.textContent)).map(cell => box(cell).right <= page.documentElement.clientWidth),
        plots: [...page.querySelectorAll("svg[role=img]")].map(measure),
    })));
</script>"""


@unittest.skipUnless(CHROMIUM, "chromium is not installed")
class Browser(CommandTest):
    def load(self, pages):
        frames = (f'<iframe name="{name}" width="{width}" srcdoc="{html.escape(page)}"></iframe>'
                  for name, page in pages.items() for width in WIDTHS)
        self.write("all.html", '<!DOCTYPE html><meta charset="utf-8">' + "".join(frames) + MEASURE)
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        done = subprocess.run([CHROMIUM, *FLAGS, *as_root, f"--user-data-dir={self.folder}/profile",
                               (self.folder / "all.html").as_uri()],
                              capture_output=True, encoding="utf-8", timeout=120)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual([line for line in done.stderr.splitlines() if ":CONSOLE" in line], [])
        return json.loads(re.search('<pre id="found">(.*?)</pre>', done.stdout)[1])

    def test_every_page_shows_its_plots(self):
        self.write("t.csv", "n,throughput\n" + "".join(
            f"{n},{9e4 * n / (1 + 0.03 * n + 1e-4 * n * n)}\n" for n in (1, 4, 16, 64, 128, 256)))
        commands = {  # the arguments, and the fewest plots
            "summary": (["a.csv"], 1),
            "fit": (["a.csv"], 5),
            "compare": (["a.csv", "a.csv"], 3),
            "run": (["--max-samples", "30", "true"], 1),
            "scale": (["t.csv", "--param", "n"], 1),
            "capacity": (["t.csv", "--param", "n"], 1),
            "trend": (["a.csv"], 1),
            "tail": (["a.csv"], 1),
            "explain": (["a.csv"], 1),
        }
        pages = self.load({name: self.succeeds(name, "--format", "html", *arguments)
                           for name, (arguments, _) in commands.items()})
        self.assertEqual(len(pages), len(commands) * len(WIDTHS))
        for page in pages:
            with self.subTest(page):
                self.assertFalse(page["spills"])
                self.assertGreaterEqual(len(page["plots"]), commands[page["name"]][1])
                for plot in page["plots"]:
                    self.assertTrue(plot["width"] > 150 and plot["height"] > 30)
                    self.assertTrue(plot["drawn"] and plot["labels"] > 1 and not plot["crowded"])

    def test_verdicts_stay_on_a_narrow_screen(self):
        for side, factor in ("old", 1), ("new", 2):
            self.write(f"{side}.csv", "name,time_ms\n" + "".join(
                f"the_benchmark_with_a_long_name_{k},{factor * (10 + i * 37 % 101 / 10)}\n"
                for k in range(3) for i in range(200)))
        commands = {"compare": ["old.csv", "new.csv", "--gate"],
                    "check": ["new.csv", "--ref", "p50<=1ns"]}
        pages = {name: self.exits(1, name, "--format", "html", "--by", "name", *arguments)
                 for name, arguments in commands.items()}
        for page in self.load(pages):
            with self.subTest(page["name"]):
                self.assertGreaterEqual(len(page["verdicts"]), 3)
                self.assertTrue(all(page["verdicts"]) and not page["spills"])


if __name__ == "__main__":
    unittest.main()
