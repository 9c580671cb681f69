"""The manual's console blocks: each line after "$ " is a command, and the rest is what it prints.

Run as a program, this rewrites the blocks with what $PDIST prints now.
"""
import os
import re
import subprocess
import tempfile
from pathlib import Path

from command import ENVIRONMENT, PDIST

TOP = Path(__file__).resolve().parents[2]
PAGES = [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))]
BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.M | re.S)
SHOW_STATUS = "echo $?"


def transcript(block, folder):
    """A block's commands with their output. One may fail only where the block shows its status."""
    commands = re.findall(r"^\$ (.*)", block, re.M)
    environment = ENVIRONMENT | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    text, status = "", 0
    for command, following in zip(commands, [*commands[1:], None]):
        done = subprocess.run(["bash", "-c", f"(exit {status}); {command}"], cwd=folder,
                              env=environment, stdin=subprocess.DEVNULL, capture_output=True,
                              encoding="utf-8", timeout=120)
        status = done.returncode
        if "pdist: " in done.stderr or (status and following != SHOW_STATUS):
            raise AssertionError(f"{command} exited with {status}: {done.stderr}")
        text += f"$ {command}\n{done.stdout}"
    return text


def refreshed(text):
    """A page's text, with today's output in its console blocks."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "data").symlink_to(TOP / "data")
        Path(folder, "pdist").symlink_to(PDIST)
        return BLOCK.sub(lambda block: transcript(block[0], folder), text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(refreshed(page.read_text(encoding="utf-8")), encoding="utf-8")
