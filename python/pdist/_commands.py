"""A function for each command. Each sets the library up as src/cli/answers.c does."""
from ctypes import c_void_p

from ._inputs import Samples, inputs_of, read
from ._library import Context, Handle, lib
from ._options import Option, context_for
from ._result import Result


def analyse(context: Context, function: str, *data: Handle | None) -> Handle:
    result = c_void_p()
    context.call(function, *data, result)
    return Handle(result.value, lib.pdist_result_free)


def answer(command: str, samples: tuple[Samples, ...], options: dict[str, Option],
           **presets: str) -> Result:
    context = context_for(command, options, **presets)
    inputs = inputs_of(samples, "samples")
    function = "describe" if command == "summary" else command
    handle = context.interruptibly(lambda: analyse(context, function, read(context, inputs)))
    return Result(handle, bool(options.get("details")))


def summary(*samples: Samples, **options: Option) -> Result:
    """What are the numbers? The minimum, exact quantiles, mean and variance of each series."""
    return answer("summary", samples, options)


def fit(*samples: Samples, **options: Option) -> Result:
    """What shape is the noise? Fits and tests models; Result.model gives one to evaluate."""
    return answer("fit", samples, options)


def tail(*samples: Samples, **options: Option) -> Result:
    """How slow are the slowest? The percentiles from p50 to p99.999, with their intervals."""
    return answer("tail", samples, options, time="auto")


def explain(*samples: Samples, **options: Option) -> Result:
    """Why is it slow? Stalls, their rhythm, phases, and the columns that mark slow samples."""
    return answer("explain", samples, options, fields="true")


def check(*samples: Samples, **options: Option) -> Result:
    """Does it meet its `ref`, `slo` or `shape`? Result.gate has the verdict; a miss is no Error."""
    return answer("check", samples, options, gate="true")


def scale(*samples: Samples, **options: Option) -> Result:
    """How does time grow with the size of the job, which is in the column `param`?"""
    return answer("scale", samples, options, pool="true")


def capacity(*samples: Samples, **options: Option) -> Result:
    """How does throughput grow with the load, which is in the column `param`?"""
    return answer("capacity", samples, options, pool="true", find_times="true")


def trend(*samples: Samples, **options: Option) -> Result:
    """When did this history change? One input has a build a row; of several, each is a build."""
    return answer("trend", samples, options, time="auto")


def compare(old: Samples, new: Samples | None = None, *, control: Samples | None = None,
            history: Samples | None = None, **options: Option) -> Result:
    """Is `new` worse than `old`? With gate=True, Result.gate has the verdict.

    A side may be a list of inputs, which are its runs. Without `new`, each series of `old` is
    compared with the first. `control` is an empty benchmark whose cost is subtracted, and `history`
    holds earlier builds.
    """
    context = context_for("compare", options, pool="true")
    olds = inputs_of([old], "samples" if new is None else "old")
    news = None if new is None else inputs_of([new], "new")
    controls = None if control is None else inputs_of([control], "control")
    builds = None if history is None else inputs_of([history], "build", folders=True)

    def read_history() -> Handle | None:
        """As trend reads."""
        if builds is None:
            return None
        guesses_time = options.get("time") is None
        context.set("pool", "false")
        if guesses_time:
            context.set("time", "auto")
        data = read(context, builds)
        if guesses_time:
            context.set("time", None)
        context.set("pool", "true")
        return data

    def work() -> Handle:
        sides = read(context, olds), None if news is None else read(context, news)
        past, overhead = read_history(), None
        if controls is not None:
            context.set("match", None)  # the control has a name of its own
            overhead = read(context, controls)
        return analyse(context, "compare_with_history", *sides, overhead, past)

    return Result(context.interruptibly(work), bool(options.get("details")))


def sketch(*samples: Samples, **options: Option) -> bytes:
    """The bytes of a .pdsk file. Every function takes them as samples, and this one merges them."""
    context = context_for("sketch", options, pool="true", stream="true")
    inputs = inputs_of(samples, "samples")
    return context.interruptibly(
        lambda: context.take_bytes("export_sketches", read(context, inputs), sized=True))
