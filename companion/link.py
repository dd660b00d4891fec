"""Three scales for one chance: probability, odds and log-odds."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from companion.arrays import Floats, as_probabilities, as_scores, shaped_like


def odds(p: ArrayLike) -> Any:
    """The odds in favour of an event of probability p: p / (1 − p).

    >>> odds(0.75)
    3.0
    >>> odds([0, 0.5, 1])
    array([ 0.,  1., inf])
    """
    probability = as_probabilities(p)
    with np.errstate(divide="ignore"):  # a certain event has infinite odds
        return shaped_like(p, probability / (1 - probability))


def logit(p: ArrayLike) -> Any:
    """The log-odds of an event of probability p: log(p / (1 − p)). The inverse of `sigmoid`.

    >>> logit([0, 0.5, 1])
    array([-inf,   0.,  inf])

    Near p = ½ the odds are so close to 1 that rounding them loses digits of their log:

    >>> p = 0.5 + 1e-9
    >>> print(f"{np.log(p / (1 - p)):.10e} {logit(p):.10e}")
    3.9999998789e-09 3.9999998869e-09
    """
    probability = as_probabilities(p)
    with np.errstate(divide="ignore"):  # the ends, p = 0 and p = 1, are infinite
        in_the_tails = np.log(probability / (1 - probability))
        # The same function, written through 2p − 1, which is exact from p = ¼ up.
        in_the_middle = 2 * np.arctanh(2 * probability - 1)
    return shaped_like(p, np.where(probability < 0.25, in_the_tails, in_the_middle))


def sigmoid(z: ArrayLike) -> Any:
    """The probability whose log-odds are z: 1 / (1 + exp(−z)). The inverse of `logit`.

    >>> sigmoid(0)
    0.5

    Typed as written, the formula overflows far to the left. This function does not:

    >>> import math
    >>> 1 / (1 + math.exp(800))
    Traceback (most recent call last):
    OverflowError: math range error
    >>> sigmoid([-800, 800])
    array([0., 1.])
    """
    score = as_scores(z)
    with np.errstate(under="ignore"):  # 0 is the nearest float to exp(−800)
        return shaped_like(z, unchecked_sigmoid(score))


def unchecked_sigmoid(z: Floats) -> Floats:
    """The arithmetic of `sigmoid`, for a caller that has checked z and turned off underflow."""
    small = np.exp(-np.abs(z))  # at most 1, so it cannot overflow
    # For z < 0 this is exp(z) / (1 + exp(z)), the other form of the same function.
    top = np.maximum(small, z >= 0.0)  # 1 or `small`, and quicker than np.where
    return top / (1.0 + small)
