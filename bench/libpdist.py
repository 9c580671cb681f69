"""The built library, called on NumPy arrays, so that simulations spend no time on text."""
import ctypes
import json
import os
from pathlib import Path
from typing import Any, Iterable

import numpy as np
import numpy.typing as npt

Values = npt.NDArray[np.float64]
Tree = dict[str, Any]

_BUILT = Path(__file__).resolve().parent.parent / "build" / ".libs" / "libpdist.so"
_library = ctypes.CDLL(os.environ.get("LIBPDIST", str(_BUILT)))
_library.pdist_context_new.restype = ctypes.c_void_p
_library.pdist_data_new.restype = ctypes.c_void_p
_library.pdist_error_message.restype = ctypes.c_char_p


def analyse(function: str, *sides: Iterable[Values] | str | None, **options: object) -> Tree:
    """Calls an analysis on one set of data a side, each with a series per array.

    The rows of a two-dimensional array are the runs of its series. A string is a file's text.
    """
    context = ctypes.c_void_p(_library.pdist_context_new())

    def call(name: str, *arguments: object) -> None:
        if getattr(_library, name)(context, *arguments) != 0:
            raise RuntimeError(_library.pdist_error_message(context).decode())

    options["pool"] = "true"
    for name, value in options.items():
        call("pdist_set_option", name.encode(), str(value).encode())
    handles = [ctypes.c_void_p(None if s is None else _library.pdist_data_new()) for s in sides]
    for data, side in zip(handles, sides):
        if isinstance(side, str):
            table = side.encode()
            call("pdist_read_memory", data, table, ctypes.c_size_t(len(table)), b"table")
            continue
        for index, series in enumerate(side or []):
            for run in np.atleast_2d(np.ascontiguousarray(series, dtype=np.float64)):
                call("pdist_add_values", data, f"s{index}".encode(),
                     ctypes.c_void_p(run.ctypes.data), ctypes.c_size_t(len(run)))
    result, text = ctypes.c_void_p(), ctypes.c_char_p()
    call(function, *handles, ctypes.byref(result))
    call("pdist_render", result, b"json", ctypes.byref(text))
    tree: Tree = json.loads(text.value or b"")
    _library.pdist_text_free(text)
    _library.pdist_result_free(result)
    for data in handles:
        _library.pdist_data_free(data)
    _library.pdist_context_free(context)
    return tree
