"""How well scores fit labels: the likelihood, the cost J = −ℓ, and its derivatives.

Everything takes log-odds z, not probabilities: a probability rounds to 1 from z = 37 on, and
log(1 − p) is then lost. Costs are sums over the samples, never means.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion.arrays import Floats, as_labels, as_probabilities, as_scores, require_paired

MANY = 1000  # from this many rows on, the arithmetic takes longer than NumPy's calls to it


class RowTerms(NamedTuple):
    """The summed cost, with its first and second derivative in each row's log-odds."""

    cost: float  #: J, summed over the rows.
    residual: Floats  #: p − y for each row, times its weight.
    curvature: Floats  #: p(1 − p) for each row, times its weight.


def row_terms(
    sign: NDArray[Any],
    z: Floats,
    weights: Floats | None = None,
    minority: Floats | None = None,
    rough: bool = False,
) -> RowTerms:
    """J, p − y and p(1 − p): the one piece of arithmetic under every cost, gradient and Hessian.

    It checks nothing, and leaves NumPy's overflow warning for its caller to turn off.

    Args:
        sign: 1 − 2y, which is +1 for class 0 and −1 for class 1.
        z: Each row's log-odds.
        weights: How many cases each row stands for.
        minority: For a row that is a group, the share of it that is not in the class of `sign`.
        rough: Seven digits will do. Exponentials in single precision are four times as quick.
    """
    many = z.size > MANY
    # Working with the class that did not happen keeps p − y accurate when it is tiny.
    against = sign * (z.astype(np.float32) if rough and many else z)
    odds = np.exp(against)
    whole = odds + 1.0
    if many and weights is None and minority is None:
        # Logarithms are slow, so take one for each product of 16 rows.
        total = np.log(np.multiply.reduceat(whole.ravel(), np.arange(0, z.size, 16))).sum()
        if z.size / 100 < total < math.inf:  # adding 1 would have blurred smaller costs
            wrong = odds / whole
            return RowTerms(float(total), sign * wrong, wrong / whole)
    costs = np.log1p(odds)
    total = costs.sum()
    if total == math.inf:  # exp overflows beyond 709, where log(1 + exp(t)) is t to every digit
        if rough:
            return row_terms(sign, z, weights, minority)
        costs, odds = np.where(against > 700, against, costs), np.minimum(odds, 1e300)
        total, whole = costs.sum(), odds + 1.0
    wrong = odds / whole
    curvature = wrong / whole
    if minority is not None:
        costs, wrong = costs - minority * against, wrong - minority
        total = costs.sum()
    if weights is not None:
        total, wrong, curvature = (weights * costs).sum(), weights * wrong, weights * curvature
    return RowTerms(float(total), sign * wrong, curvature)


def rough_residuals(sign: Floats, minus_z: Floats) -> Floats:
    """p − y alone, in the precision of `sign`, for steps that need no more. It may overwrite −z."""
    terms = minus_z.astype(sign.dtype, copy=False)
    terms *= sign
    np.exp(terms, out=terms)
    terms += 1.0
    return np.divide(sign, terms, out=terms)


def weighted_gram(Phi: Floats, weights: Floats) -> Floats:
    """ΦᵀWΦ, where W is diagonal and holds `weights`, none of them negative."""
    # NumPy sees that AᵀA is symmetric, and computes only half of it.
    scaled = Phi.T * np.sqrt(weights)
    return scaled.dot(scaled.T)


def _terms(labels: Floats, z: ArrayLike) -> RowTerms:
    with np.errstate(under="ignore", over="ignore"):
        return row_terms(1 - 2 * labels, as_scores(z))


def cost(y: ArrayLike, z: ArrayLike) -> float:
    """The cost J: the sum of −log p where y = 1 and −log(1 − p) where y = 0, with p = σ(z).

    >>> cost([0, 1], [800, -800])
    1600.0
    """
    labels, scores = as_labels(y), as_scores(z)
    require_paired(y=y, z=z)
    return _terms(labels, scores).cost


def log_likelihood(y: ArrayLike, z: ArrayLike) -> float:
    """The log-likelihood ℓ = −J of labels y under log-odds z."""
    return -cost(y, z)


def likelihood(y: ArrayLike, z: ArrayLike) -> float:
    """The likelihood L: the probability of all the labels y, given their log-odds z.

    >>> likelihood([1, 0], [0, 0])
    0.25
    """
    return math.exp(log_likelihood(y, z))


def squared_error(y: ArrayLike, p: ArrayLike) -> float:
    """Half the sum of squared errors between labels y and probabilities p."""
    errors = as_labels(y), as_probabilities(p)
    require_paired(y=y, p=p)
    return float(np.sum((errors[0] - errors[1]) ** 2) / 2)


def gradient(Phi: Floats, y: Floats, theta: Floats) -> Floats:
    """The gradient of J: Φᵀ(p − y), where Φ is the design matrix."""
    z = Phi @ theta
    require_paired(y=y, z=z)
    return Phi.T @ _terms(as_labels(y), z).residual


def hessian(Phi: Floats, theta: Floats) -> Floats:
    """The Hessian of J: ΦᵀWΦ, where W is diagonal with entries p(1 − p)."""
    # The curvature is the same whatever the labels are.
    return weighted_gram(Phi, _terms(np.zeros(len(Phi)), Phi @ theta).curvature)
