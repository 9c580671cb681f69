"""One build's measurements, written as each tool would write them."""
import json
from dataclasses import dataclass
from typing import Callable

# For each benchmark its attempts: a time in ms, and whether it succeeded.
Build = dict[str, list[tuple[float, bool]]]


def table(build: Build) -> str:
    return "name,time_ms\n" + "".join(
        f"{name},{time:.4f}\n" for name, rows in build.items() for time, _ in rows)


def rate_table(build: Build) -> str:
    return "name,qps\n" + "".join(
        f"{name},{1e5 / time:.3f}\n" for name, rows in build.items() for time, _ in rows)


def jmeter(build: Build) -> str:
    return "elapsed,label,responseCode,success\n" + "".join(
        f"{time:.0f},{name},{200 if good else 504},{str(good).lower()}\n"
        for name, rows in build.items() for time, good in rows)


def k6(build: Build) -> str:
    return "".join(json.dumps({"metric": "http_req_duration", "type": "Point", "data": {
        "time": "2024-03-01T12:00:00Z", "value": round(time, 4),
        "tags": {"name": name, "expected_response": str(good).lower()}}})
        + "\n" for name, rows in build.items() for time, good in rows)


def go(build: Build) -> str:
    return "".join(f"Benchmark{name}-2\t10\t{time * 1e6:.0f} ns/op\n"
                   for name, rows in build.items() for time, _ in rows)


def go_rate(build: Build) -> str:
    return "".join(f"Benchmark{name}-2\t10\t{1e5 / time:.3f} Mpps\n"
                   for name, rows in build.items() for time, _ in rows)


def hyperfine(build: Build) -> str:
    return json.dumps({"results": [
        {"command": name, "mean": sum(time for time, _ in rows) / 1000 / len(rows),
         "times": [round(time / 1000, 7) for time, _ in rows],
         "exit_codes": [0 if good else 1 for _, good in rows]} for name, rows in build.items()]})


def jmh_as(mode: str, unit: str, score: Callable[[float], float]) -> Callable[[Build], str]:
    return lambda build: json.dumps([
        {"benchmark": name, "mode": mode, "primaryMetric": {
            "scoreUnit": unit, "rawData": [[round(score(time), 5) for time, _ in rows]]}}
        for name, rows in build.items()])


@dataclass(frozen=True)
class Format:
    name: str
    write: Callable[[Build], str]
    write_rate: Callable[[Build], str] | None = None  # None where the tool reports only times
    has_failures: bool = False
    flags: tuple[str, ...] = ()
    sketched: bool = False  # the file goes through `pdist sketch` first


FORMATS = [
    Format("CSV", table, rate_table),
    Format("JMeter", jmeter, has_failures=True),
    Format("k6", k6, has_failures=True, flags=("--by", "name")),
    Format("Go", go, go_rate),
    Format("hyperfine", hyperfine, has_failures=True),
    Format("JMH", jmh_as("avgt", "ms/op", float), jmh_as("thrpt", "ops/s", lambda t: 1000 / t)),
    Format("sketch", jmeter, rate_table, has_failures=True, sketched=True),
]
