#!/usr/bin/env python3
"""Jobs that share a stored file, and signals that stop them. Each step waits for an event."""
import fcntl
import json
import os
import resource
import signal
import subprocess
import unittest
from pathlib import Path

from command import ENVIRONMENT, SAMPLES, CommandTest

STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
# Loaded into the command, this sends it a signal when half of a file's bytes are written.
INTERRUPTER = r"""
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>
ssize_t write(int fd, const void *bytes, size_t size)
{
    if (fd <= 2 || size < 2)
        return syscall(SYS_write, fd, bytes, size);
    ssize_t written = syscall(SYS_write, fd, bytes, size / 2);
    kill(getpid(), atoi(getenv("STOP_WITH")));
    return written;
}
"""


def heed_signals():
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)


class StoredFileTest(CommandTest):
    def start(self, *arguments, **changes):
        job = super().start(*arguments, **({"preexec_fn": heed_signals} | changes))
        self.addCleanup(job.__exit__, None, None, None)
        self.addCleanup(job.kill)
        return job

    def ends(self, job, code=0):
        _, errors = job.communicate(timeout=60)
        self.assertEqual((job.returncode, errors), (code, ""))

    def together(self, calls):
        for job in [self.start(*call) for call in calls]:
            self.ends(job)

    def leaves(self, *names):
        self.assertCountEqual(os.listdir(self.folder), ["a.csv", *names])

    def entries(self, name="r.json"):
        references = json.loads((self.folder / name).read_text())["references"]
        return sorted((entry["system"], entry["name"]) for entry in references)

    def samples_in(self, name):
        return json.loads(self.succeeds("summary", name, "--format", "json"))["series"][0]["n"]

    def holder(self, *inputs, **changes):
        """A job that has the lock on all.pdsk, and the pipe from which it awaits samples."""
        os.mkfifo(self.folder / "pipe")
        job = self.start("sketch", *inputs, "pipe", "-o", "all.pdsk", **changes)
        pipe = self.enterContext(open(self.folder / "pipe", "w"))
        os.unlink(self.folder / "pipe")
        return job, pipe

    def waiter(self, *arguments):
        """A job that has come to wait for a lock."""
        job = self.start(*arguments)
        while not any("->" in line and str(job.pid) in line.split()
                      for line in Path("/proc/locks").read_text().splitlines()):
            self.assertIsNone(job.poll(), "the job did not wait")
            os.sched_yield()
        return job


class JobsAtOnce(StoredFileTest):
    SYSTEMS = [f"s{i}" for i in range(8)]

    def test_no_reference_and_no_row_of_the_log_is_lost(self):
        for reads in [], ["--refs", "r.json"]:  # first there is no file, and then there is
            self.together(["check", "a.csv", *reads, "--write-refs", "r.json", "--log", "log.csv",
                           "--system", f"{system}{len(reads)}"] for system in self.SYSTEMS)
        self.assertEqual(len(self.entries()), 16)
        self.assertEqual(len((self.folder / "log.csv").read_text().splitlines()), 17)
        self.leaves("r.json", "log.csv")

    def test_no_sample_is_lost_by_whatever_name_the_sketch_is_reached(self):
        (self.folder / "sub").mkdir()
        (self.folder / "sub/link.pdsk").symlink_to("../all.pdsk")
        self.succeeds("sketch", "a.csv", "-o", "sub/link.pdsk")
        self.together(["sketch", name, "a.csv", "-o", name]
                      for name in ["all.pdsk", "sub/link.pdsk", "sub/../all.pdsk"] * 3)
        self.assertEqual(self.samples_in("all.pdsk"), 2000)
        self.assertTrue((self.folder / "sub/link.pdsk").is_symlink())
        self.leaves("all.pdsk", "sub")

    def test_a_job_waits_for_the_one_that_is_making_the_file(self):
        first, pipe = self.holder()
        second = self.waiter("sketch", "all.pdsk", "a.csv", "-o", "all.pdsk")
        self.succeeds("sketch", "a.csv", "-o", "other.pdsk")
        pipe.write(SAMPLES)
        pipe.close()
        self.ends(first)
        self.ends(second)
        self.assertEqual(self.samples_in("all.pdsk"), 400)
        self.leaves("all.pdsk", "other.pdsk")

    def test_the_lock_of_a_killed_job_is_taken_over(self):
        first, _ = self.holder()
        second = self.waiter("sketch", "a.csv", "-o", "all.pdsk")
        first.kill()
        self.ends(second)
        self.leaves("all.pdsk")

    def test_a_job_that_awaits_samples_or_the_log_keeps_no_other_from_the_references(self):
        os.mkfifo(self.folder / "pipe")
        update = ["--write-refs", "r.json", "--system"]
        with open(self.folder / "log.csv", "w") as log:
            fcntl.lockf(log, fcntl.LOCK_EX)
            reading = self.start("check", "pipe", *update, "reading")
            with open(self.folder / "pipe", "w") as pipe:
                logging = self.waiter("check", "a.csv", "--log", "log.csv", *update, "logging")
                self.succeeds("check", "a.csv", *update, "free")
                pipe.write(SAMPLES)
        self.ends(reading)
        self.ends(logging)
        self.assertEqual([system for system, _ in self.entries()], ["free", "logging", "reading"])

    def test_a_failure_leaves_no_lock(self):
        def no_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9))

        self.refuses("absent", "sketch", "absent", "-o", "all.pdsk")
        self.refuses("r.json", "check", "a.csv", "--refs", "r.json", "--write-refs", "r.json")
        self.refuses("cannot write r.json", "check", "a.csv", "--write-refs", "r.json",
                     preexec_fn=no_room)
        self.leaves()

    def test_the_longest_name_can_be_locked(self):
        self.succeeds("sketch", "a.csv", "-o", "x" * 255)
        self.leaves("x" * 255)

    @unittest.skipIf(os.geteuid() == 0, "root may write anywhere")
    def test_a_read_only_folder_can_be_read_and_logged_to(self):
        self.succeeds("check", "a.csv", "--write-refs", "r.json", "--log", "log.csv")
        self.folder.chmod(0o555)
        self.addCleanup(self.folder.chmod, 0o755)
        self.succeeds("check", "a.csv", "--refs", "r.json", "--log", "log.csv")
        self.refuses("a new file in its folder", "check", "a.csv", "--write-refs", "r.json")


class WritingReferencesAfresh(StoredFileTest):
    def test_only_the_own_system_starts_afresh(self):
        other = self.write("b.csv", "wall_ms\n1\n2\n")
        for data, system in ("a.csv", "one"), ("a.csv", "two"), (other, "one"):
            self.succeeds("check", data, "--write-refs", "r.json", "--system", system)
        self.assertEqual(self.entries(), [("one", "wall_ms"), ("two", "time_ms")])

    def test_the_old_figures_are_no_gate(self):
        for data in "a.csv", self.write("slow.csv", "time_ms\n900\n"):
            self.succeeds("check", data, "--write-refs", "r.json")
        self.assertEqual(self.entries(), [(None, "time_ms")])

    def test_damaged_references_are_kept_and_other_files_replaced(self):
        for text in '{"pdist_references": 2, "references": []}', '{"pdist_references": 1, "ref':
            self.refuses("r.json", "check", "a.csv", "--write-refs", self.write("r.json", text))
            self.assertEqual((self.folder / "r.json").read_text(), text)
        for text in "", "{}", "notes":
            self.succeeds("check", "a.csv", "--write-refs", self.write("r.json", text))
            self.assertEqual(len(self.entries()), 1)


class Signals(StoredFileTest):
    def test_a_signal_in_the_midst_of_a_write_leaves_the_whole_file_and_no_other(self):
        subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", self.folder / "stop.so"],
                       input=INTERRUPTER, text=True, check=True)
        preload = {"LD_PRELOAD": str(self.folder / "stop.so"),
                   "ASAN_OPTIONS": "verify_asan_link_order=0"}
        for writes, reads in (("summary a.csv --format csv -o", "summary --column mean"),
                              ("sketch a.csv -o", "summary"),
                              ("check a.csv --write-refs", "check a.csv --refs"),
                              ("check a.csv --log", "summary"),
                              ("run true --max-samples 3 --save", "summary")):
            for number in STOP_SIGNALS:
                with self.subTest(writes=writes, signal=number):
                    environment = ENVIRONMENT | preload | {"STOP_WITH": str(int(number))}
                    self.ends(self.start(*writes.split(), "out", env=environment), -number)
                    self.leaves("stop.so", "out")
                    self.assertNotIn("truncated",
                                     self.succeeds(*reads.split(), "out", "--format", "json"))
                    os.unlink(self.folder / "out")

    def test_a_stopped_holder_leaves_the_old_file_and_no_lock(self):
        self.succeeds("sketch", "a.csv", "-o", "all.pdsk")
        for number in STOP_SIGNALS:
            job, _ = self.holder("all.pdsk", "a.csv")
            job.send_signal(number)
            self.ends(job, -number)
            self.leaves("all.pdsk")
        self.assertEqual(self.samples_in("all.pdsk"), 200)

    def test_a_stopped_waiter_leaves_the_lock_to_its_holder(self):
        self.holder()
        for number in STOP_SIGNALS:
            job = self.waiter("sketch", "a.csv", "-o", "all.pdsk")
            job.send_signal(number)
            self.ends(job, -number)
        self.leaves(".all.pdsk.pdist-lock")

    def test_the_wait_for_a_log_can_be_stopped(self):
        with open(self.folder / "log.csv", "w") as log:
            fcntl.lockf(log, fcntl.LOCK_EX)
            job = self.waiter("check", "a.csv", "--log", "log.csv")
            job.send_signal(signal.SIGINT)
            self.ends(job, -signal.SIGINT)

    def test_an_ignored_signal_stays_ignored(self):
        job, pipe = self.holder(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        job.send_signal(signal.SIGHUP)
        pipe.write(SAMPLES)
        pipe.close()
        self.ends(job)
        self.leaves("all.pdsk")


if __name__ == "__main__":
    unittest.main()
