"""The examples of docs/python.md run, one after another, and its pytest gate passes and fails."""
import re

import pytest
from support import TOP, noise, requests

BLOCKS = re.findall(r"```python\n(.*?)```", (TOP / "docs/python.md").read_text(), re.S)


def test_every_example_runs():
    assert len(BLOCKS) >= 5
    requests().to_csv("requests.csv", index=False)
    names = {}
    for block in BLOCKS:
        exec(block, names)


@pytest.mark.parametrize("slowdown", [1, 1.5])
def test_the_gate_fails_only_for_a_slowdown(slowdown):
    names = {}
    exec(next(block for block in BLOCKS if "def test_" in block), names)
    assert names["seconds"](names["new_sort"]) > 0
    times = iter(noise(10_000).tolist())
    names["seconds"] = lambda f: next(times) * (slowdown if f is names["new_sort"] else 1)
    if slowdown == 1:
        names["test_the_new_sort_is_no_slower"]()
    else:
        with pytest.raises(AssertionError, match="worse|slower"):
            names["test_the_new_sort_is_no_slower"]()
