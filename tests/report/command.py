"""What the tests of the command line share."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PDIST = os.path.abspath(os.environ.get("PDIST", "pdist"))
SAMPLES = "time_ms\n" + "".join(f"{10 + i * 37 % 101 / 10}\n" for i in range(200))
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
ENVIRONMENT["TERM"] = "xterm"


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "a.csv").write_text(SAMPLES)

    def start(self, *arguments, **changes):
        settings = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                        cwd=self.folder, env=ENVIRONMENT, encoding="utf-8")
        return subprocess.Popen([PDIST, *arguments], **(settings | changes))

    def succeeds(self, *arguments, **changes):
        process = self.start(*arguments, **changes)
        out, errors = process.communicate(timeout=60)
        self.assertEqual((process.returncode, errors), (0, ""))
        return out

    def refuses(self, words, *arguments, **changes):
        process = self.start(*arguments, **changes)
        out, errors = process.communicate(timeout=60)
        self.assertEqual((process.returncode, out or ""), (2, ""))
        self.assertRegex(errors, r"\Apdist: [^\x00-\x1f]+\n\Z")
        self.assertIn(words, errors)

    def exits(self, code, *arguments):
        process = self.start(*arguments)
        out, errors = process.communicate(timeout=60)
        self.assertEqual((process.returncode, errors), (code, ""), out)
        return out

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return name
