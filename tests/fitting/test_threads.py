"""Threads change no answer, and leave the process as they found it."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from threadpoolctl import threadpool_info, threadpool_limits

from companion import SeparationError, fit
from companion.fitting.tables import row_blocks
from companion.fitting.threads import cores
from tests.fitting.problems import assert_is_the_maximum, simulated

X, Y = simulated(200_000, 6)


@pytest.fixture(autouse=True)
def _two_threads_before_and_after():
    with threadpool_limits(2, "blas"):
        before = threadpool_info(), threading.active_count()
        yield
        assert all(library in threadpool_info() for library in before[0])
        assert threading.active_count() == before[1]


@pytest.mark.parametrize("allowed", [1, 2, 3])
def test_each_block_is_done_once_by_as_many_threads_as_blas_had(allowed):
    blocks, all_here = list(range(10)), threading.Barrier(allowed, timeout=30)

    def work(run):
        all_here.wait()
        return run

    with threadpool_limits(allowed, "blas"), cores(10**7, 20) as share_out:
        runs = share_out(work, blocks)
    assert len(runs) == allowed
    assert [block for run in runs for block in run] == blocks


def test_a_fit_is_right_and_repeats_exactly():
    model = fit(X, Y)
    assert_is_the_maximum(model, X, Y)
    assert_array_equal(fit(X, Y).theta, model.theta)
    assert_allclose(model.probability(X), expit(model.theta[0] + X @ model.theta[1:]))


def test_fits_may_run_side_by_side():
    with ThreadPoolExecutor(4) as pool:
        for model in pool.map(lambda _: fit(X, Y), range(8)):
            assert_is_the_maximum(model, X, Y)


def test_an_overflow_in_the_other_thread_gives_no_warning():
    far, y = X.copy(), Y.copy()
    far[-1], y[-1] = 1e3 * np.sign(fit(X, Y).theta[1:]), True
    assert_is_the_maximum(fit(far, y), far, y)


def test_errors_reach_the_caller():
    with pytest.raises(SeparationError):
        fit(X, X[:, 0] > 0)
    spoilt = X.copy()
    spoilt[-2, 1] = np.nan
    with pytest.raises(ValueError, match=r"'x2'.* row 199998"):
        fit(X, Y).probability(spoilt)


def test_a_large_fit_works_with_numpy_alone():
    code = """
import sys
sys.modules.update(threadpoolctl=None, scipy=None, pandas=None)
import numpy as np, companion
x, y = np.tile([[0, 0, 0, 0, 1, 1, 1, 1], [0, 0, 0, 1, 0, 1, 1, 1]], 100_000)
print(companion.fit(x, y).probability([0, 1]))"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "[0.25 0.75]\n", result.stderr


@pytest.mark.parametrize("wait", ["", "begun.set(); main_thread().join()"])
def test_a_fit_may_outlive_the_main_thread(wait):
    code = f"""
from threading import Event, Thread, main_thread
import numpy as np, threadpoolctl
from companion.fitting.tables import row_blocks
from companion.fitting.threads import cores
threadpoolctl.threadpool_limits(2)
begun = Event()
def late():
    {wait}
    with cores(10**6, 20) as share_out:
        begun.set()
        main_thread().join()
        print(sum(share_out(sum, range(5))))
Thread(target=late).start()
begun.wait()"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "10\n", result.stderr


@pytest.mark.parametrize("columns", [1, 3, 20, 101, 255, 256])
@pytest.mark.parametrize("numbers", [2**20, 2**24, 2**25])
def test_every_thread_has_a_block(columns, numbers):
    rows = -(-numbers // columns)
    with threadpool_limits(8, "blas"), cores(rows, columns) as share_out:
        counts = share_out(len, row_blocks(rows, columns))
    assert len(counts) > 1
    assert min(counts) > 0
