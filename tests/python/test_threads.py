import multiprocessing
import signal
import threading

import numpy as np
import pytest
import riemetric as rm
from riemetric._native import core
from threadpoolctl import threadpool_info, threadpool_limits

IMAGE = np.zeros((128, 48, 3), np.uint8)


def test_threadpoolctl_limits_and_restores():
    before = core.thread_count()
    with threadpool_limits(before + 1):
        assert core.thread_count() == before + 1
    assert core.thread_count() == before


def test_blas_gets_its_threads_back(rng):
    before = threadpool_info()
    rm.XQDA().fit(rng.normal(size=(300, 400)), np.arange(300) // 2)
    assert threadpool_info() == before


def test_a_signal_from_another_thread_cancels_a_call(interruptible):
    """The timer's thread runs only if the call has released the GIL."""
    rows = np.zeros((4000, 4921), np.float32)
    options = rm.GOG(color_spaces="nrng", image_size=(512, 192)).recipe().parts
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        core.describe([IMAGE] * len(rows), options, rows)
    assert not rows[-1].any()


def describe_some():
    rm.GOG().describe([IMAGE] * 8)


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_forked_child_does_not_hang():
    describe_some()
    child = multiprocessing.get_context("fork").Process(target=describe_some, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
