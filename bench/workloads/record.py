#!/usr/bin/env python3
"""Records real timings in C, Python, Node and Java, as CSV: record.py > timings.csv

Needs cc, node and a JDK. Run it while the machine is busy, for noise worth studying.
"""
import hashlib
import json
import os
import random
import re
import sqlite3
import subprocess
import tempfile
import threading
import time
import zlib
from pathlib import Path
from typing import Callable

HERE = Path(__file__).resolve().parent


def run_thread() -> None:
    thread = threading.Thread()
    thread.start()
    thread.join()


def record_python() -> None:
    keys = [random.random() for _ in range(100)]
    text = json.dumps(keys)
    database = sqlite3.connect(":memory:")
    database.execute("create table t (key real primary key)")
    workloads: dict[str, tuple[Callable[[], object], int]] = {
        "sort": (lambda: sorted(keys), 20000),
        "parse": (lambda: json.loads(text), 5000),
        "regex": (lambda: re.findall(r"\d+7", text[:300]), 5000),
        "dict": (lambda: {key: [key] for key in keys}, 10000),
        "hash": (lambda: hashlib.sha256(text.encode()).digest(), 20000),
        "deflate": (lambda: zlib.compress(text.encode()), 3000),
        "insert": (lambda: database.execute("insert into t values (?)", [random.random()]), 20000),
        "listdir": (lambda: os.listdir(HERE), 10000),
        "read": (Path(__file__).read_text, 5000),
        "random": (lambda: os.urandom(256), 20000),
        "thread": (run_thread, 2000),
        "spawn": (lambda: subprocess.run(["true"], check=True), 1000),
    }
    for name, (work, count) in workloads.items():
        times = []
        for _ in range(count):
            start = time.perf_counter_ns()
            work()
            times.append(time.perf_counter_ns() - start)
        print(*(f"python/{name},{t}" for t in times), sep="\n")


def record_program(language: str, *command: str | Path) -> None:
    for line in subprocess.check_output(command, text=True).splitlines():
        name, *times = line.split()
        print(*(f"{language}/{name},{t}" for t in times), sep="\n")


if __name__ == "__main__":
    print("name,time_ns")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cc", "-O2", "-o", f"{folder}/native", HERE / "native.c"], check=True)
        record_program("c", f"{folder}/native")
        subprocess.run(["javac", "-d", folder, HERE / "Jvm.java"], check=True)
        record_program("java", "java", "-cp", folder, "Jvm")
    record_program("node", "node", HERE / "node.js")
    record_python()
