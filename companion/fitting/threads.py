"""Sharing the blocks of a large table among the processor's cores.

NumPy's matrix library, BLAS, shares out each product itself, but gains little on a narrow block,
and nothing on the exponentials. So each core gets its own blocks, and BLAS is held to one thread.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache, partial
from importlib.util import find_spec
from threading import Lock, main_thread
from typing import Any

type Work = Callable[[Sequence[slice]], Any]
type Sharer = Callable[[Work, Sequence[slice]], list[Any]]

FEWEST_NUMBERS = 2**20  # on a smaller table, waking a thread costs more than it saves
MOST_COLUMNS = 256  # BLAS shares out wider products well
MOST_THREADS = 4  # they have to take turns at the Python between NumPy's calls

_holding_blas = Lock()  # its limit applies to the whole process, so one caller at a time may set it


def alone(work: Work, blocks: Sequence[slice]) -> list[Any]:
    """Do all the work in the calling thread."""
    return [work(blocks)]


def _together(pool: Any, count: int, work: Work, blocks: Sequence[slice]) -> list[Any]:
    """Give each thread one run of the blocks, and list the results in order."""
    first, *rest = (
        blocks[k * len(blocks) // count : (k + 1) * len(blocks) // count] for k in range(count)
    )
    try:
        # The context carries np.errstate to the other threads.
        others = [pool.submit(copy_context().run, work, run) for run in rest]
    except RuntimeError:  # a pool takes no work once the main thread has ended
        return alone(work, blocks)
    return [work(first), *(other.result() for other in others)]


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def cores(rows: int, columns: int) -> Iterator[Sharer]:
    """The quickest way to work through a table of that shape, for as long as this lasts.

    It takes no more threads than BLAS was allowed, so OMP_NUM_THREADS=1 turns them off.
    """
    worthwhile = rows * columns >= FEWEST_NUMBERS and columns <= MOST_COLUMNS
    # Assignments and the page's own Python come with NumPy alone.
    possible = worthwhile and find_spec("threadpoolctl") and main_thread().is_alive()
    if not (possible and _holding_blas.acquire(blocking=False)):
        yield alone
        return
    try:
        from concurrent.futures import ThreadPoolExecutor

        allowed = min((library["num_threads"] for library in _blas().info()), default=1)
        # Each thread holds copies of a block, and these must stay a small part of the table.
        count = min(allowed, MOST_THREADS, 2 + rows * columns // (16 * FEWEST_NUMBERS))
        with _blas().limit(limits=1), ThreadPoolExecutor(count) as pool:
            yield partial(_together, pool, count)
    finally:
        _holding_blas.release()
