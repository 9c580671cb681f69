"""Keywords, turned into the options of the command line."""
import datetime
import difflib
import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any, Union

from ._columns import column_of, is_from
from ._library import Context, Error

Option = Union[None, bool, int, float, str, "os.PathLike[str]", datetime.timedelta, Iterable[Any]]

READING = ("from column by param count buckets where match extract keep-failed skip-bad unit "
           "higher-is-better lower-is-better memory-limit threads ")
REPORTING = READING + "run time skip quantile-type alpha seed details "
GATING = REPORTING + "stat threshold strict ignore-failures allow-negative "
# The library takes any option for any analysis. One that would do nothing must be refused here.
OPTIONS = {command: names.split() for command, names in {
    "summary": REPORTING + "pool stream quantiles",
    "fit": REPORTING + "pool stream quantiles resolution models tolerance precision replicates",
    "tail": REPORTING + "pool stream quantiles horizon interval",
    "explain": REPORTING + "pool",
    "compare": GATING + "pool stream paired gate label",
    "check": GATING + "pool stream quantiles resolution tolerance replicates ref slo refs system "
                      "shape sanity baseline",
    "scale": REPORTING + "pool stream stat predict",
    "capacity": REPORTING + "pool stream stat fixed-work no-pauses arrival burst",
    "trend": GATING + "gate recent",
    "sketch": READING,
}.items()}

SWITCHES = ("keep-failed skip-bad higher-is-better lower-is-better details strict ignore-failures "
            "allow-negative pool stream paired gate baseline fixed-work no-pauses").split()
REPEATED = "by param where ref slo label threshold predict".split()
JOINED = "quantiles", "models"

# What the command does with its report is left to the caller.
INSTEAD = {
    "format": "call render(format) on the result",
    "output": "write the result's render(format) to the file",
    "log": "append the result's render('perflog') to the file",
    "write-refs": "give baseline=True, and write the result's render('references') to the file",
}


def spell(name: str, value: object) -> str:
    if isinstance(value, (str, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds()!r}s"
    if is_from("numpy", value, "timedelta64"):  # it would pass for an integer, and lose its unit
        span = column_of([value])
        return f"{span.cells[0]}{span.unit}"
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return str(int(value))
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return repr(float(value)).removesuffix(".0")
    raise Error(f"{keyword_of(name)} cannot be {value!r:.60}; give text or a number")


def is_collection(value: object) -> bool:
    return (isinstance(value, Iterable) and not isinstance(value, (str, bytes))
            and getattr(value, "ndim", 1) > 0)


def items_of(name: str, collection: Iterable[Any]) -> list[Any]:
    """An empty list of references would pass any gate, and one of values would choose every row."""
    items = list(collection)
    if not items:
        raise Error(f"{keyword_of(name)} has an empty list; give an item, or None for no option")
    return items


def spell_cell(name: str, value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else spell(name, value)


def spell_all(name: str, value: Any) -> list[str]:
    """The values that the option would be given, one after another."""
    if name in SWITCHES:
        if is_collection(value) or value not in (True, False):
            raise Error(f"{keyword_of(name)} takes True or False, not {value!r:.60}")
        return ["true"] if value else []
    if isinstance(value, Mapping) and name in ("where", "threshold"):
        return [f"{key}={spell_cell(name, item)}" for key, items in value.items()
                for item in (items_of(name, items) if is_collection(items) else [items])]
    if not is_collection(value) or isinstance(value, Mapping):
        return [spell(name, value)]
    if name in JOINED:
        return [",".join(spell(name, item) for item in items_of(name, value))]
    if name not in REPEATED:
        raise Error(f"{keyword_of(name)} takes one value, not several")
    # A point of two parameters is a pair.
    return [",".join(spell(name, part) for part in item)
            if name == "predict" and is_collection(item) else spell(name, item)
            for item in items_of(name, value)]


def keyword_of(name: str) -> str:
    return "from_" if name == "from" else name.replace("-", "_")


def name_of(command: str, keyword: str) -> str:
    name = keyword.removesuffix("_").replace("_", "-")
    if name in OPTIONS[command]:
        return name
    near = difflib.get_close_matches(name, OPTIONS[command], 1)
    remedy = (INSTEAD[name] if name in INSTEAD and command != "sketch"
              else f"did you mean '{keyword_of(near[0])}'?" if near
              else f"see 'pdist {command} --help'")
    raise Error(f"{command} does not take '{keyword}'; {remedy}")


def context_for(command: str, options: Mapping[str, Option], **presets: str) -> Context:
    """A context as the command would set it up. An option that is None is not given."""
    context = Context()
    for keyword, preset in presets.items():
        context.set(keyword.replace("_", "-"), preset)
    for keyword, value in options.items():
        name = name_of(command, keyword)
        for text in [] if value is None else spell_all(name, value):
            if (name, text) == ("stat", "all") and command != "scale":
                raise Error("only scale takes --stat all; give min, mean or a percentile")
            context.set(name, text)
    return context
