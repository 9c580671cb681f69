"""Long calls leave the interpreter free, and can be stopped."""
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import first, noise

import pdist


def workers():
    return [thread for thread in threading.enumerate() if thread.name == "pdist"]


def test_ctrl_c_stops_the_work_itself():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer can fire only if the call has released the GIL. The fit would take many minutes.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            pdist.fit(noise(5000), replicates=1_000_000)
    finally:
        signal.signal(signal.SIGINT, before)
    for worker in workers():
        worker.join(30)
    assert not workers()
    assert first(pdist.summary([1, 2, 3]))["mean"] == 2


def test_a_read_that_waits_lets_another_thread_write():
    os.mkfifo("pipe")
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(pdist.summary, "pipe")
        with open("pipe", "w") as pipe:
            pipe.write("1\n2\n3\n")
        assert first(result.result())["mean"] == 2


def test_threads_get_the_answers_that_one_would():
    def work(seed):
        return pdist.fit(noise(seed=seed), models="exponential").to_dict()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == list(map(work, range(8)))
