"""Choosing a few rows to stand for all. Nothing is random, so a fit needs no seed."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from companion.arrays import Floats


@lru_cache(maxsize=8)
def _draws(count: int) -> Floats:
    """Multiples of the golden ratio, less their whole parts: even, and in step with no pattern."""
    multiples = np.arange(count) * 0.6180339887498949
    return (multiples - np.floor(multiples)).astype(np.float32)


def spread_out(total: int, count: int) -> NDArray[np.intp]:
    """One position from each of `count` equal stretches."""
    count = min(count, total)
    return ((np.arange(count) + _draws(count)) * (total / count)).astype(np.intp)


def by_weight(block: Floats, weights: Floats, share: float) -> tuple[Floats, Floats]:
    """About that share of the rows, with new weights that make up for those left out.

    Every row that weighs `least` or more is taken. One that weighs a tenth of that has one chance
    in ten, and then counts for ten. So the rows that shape the Hessian are seldom missed.
    """
    least = float(weights.sum()) / (share * len(weights))
    (chosen,) = (weights > least * _draws(len(weights))).nonzero()
    # `take` is the quicker, but would first copy a block that is stored column by column.
    rows = block.take(chosen, axis=0) if block.flags.c_contiguous else block[chosen]
    return rows, np.maximum(weights.take(chosen), least, dtype=np.float64)
