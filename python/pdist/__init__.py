"""Statistics for performance measurements: the answers of the pdist command, from Python.

    result = pdist.fit(samples, unit="ms")

There is a function for each command but `run`, with the command's options as keywords.
"""
from ._commands import capacity, check, compare, explain, fit, scale, sketch, summary, tail, trend
from ._library import Error, version
from ._model import Model
from ._result import Result

__all__ = ["Error", "Model", "Result", "capacity", "check", "compare", "explain", "fit", "scale",
           "sketch", "summary", "tail", "trend"]
__version__ = version()
