"""Softmax regression: one score for each class, with the first class's held at zero."""

from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion.arrays import Floats, as_scores, require, require_same_index, shaped_like
from companion.fitting.design import Design
from companion.fitting.estimate import Estimate, maximum_likelihood, require_room
from companion.fitting.fitted import Fitted
from companion.fitting.inputs import classes_and_codes, read_labels, read_strength
from companion.fitting.objective import Objective
from companion.fitting.summary import Summary, summarise
from companion.fitting.tables import Table, read_table
from companion.fitting.wide import shrunk
from companion.loss import MANY


def _normalised(z: Floats, axis: int) -> tuple[Floats, Floats]:
    """Softmax and log-sum-exp. With the greatest score taken off, no exponential can overflow."""
    with np.errstate(under="ignore", over="ignore"):
        greatest = z.max(axis=axis, keepdims=True)
        powers = np.exp(z - greatest)
        total = powers.sum(axis=axis, keepdims=True)
        powers /= total
    return powers, (greatest + np.log(total)).squeeze(axis)


def _as_class_scores(z: ArrayLike) -> Floats:
    scores = as_scores(z)
    if not scores.ndim or not scores.shape[-1]:
        raise ValueError(f"z must hold one score for each class, but has shape {scores.shape}")
    greatest = scores.max(axis=-1)
    require(np.isfinite(greatest), greatest, "the greatest score of each case must be finite")
    return scores


def softmax(z: ArrayLike) -> Any:
    """Turn scores into probabilities that sum to 1: exp(zₖ) / Σ exp(zⱼ), along the last axis.

    >>> softmax([1000, 1001, 1002]).round(4)
    array([0.09  , 0.2447, 0.6652])
    """
    return shaped_like(z, _normalised(_as_class_scores(z), -1)[0])


def log_sum_exp(z: ArrayLike) -> Any:
    """log Σ exp(zⱼ) along the last axis, without overflow.

    >>> print(log_sum_exp([1000, 1000]).round(4))
    1000.6931
    """
    return _normalised(_as_class_scores(z), -1)[1][()]


def _with_baseline(z: Floats) -> Floats:
    return np.concatenate([np.zeros((1, z.shape[1])), z])


class _Multinomial(Objective):
    """The cross-entropy. Arrays have a row for each class, so sums over classes are quick."""

    def __init__(self, design: Design, codes: Any, count: int):
        self.design, self.codes = design, codes
        self.totals = np.bincount(codes, minlength=count).astype(np.float64)

    def on_block(
        self, rows: slice, block: Floats, beta: Floats, share: float, rough: bool
    ) -> tuple[float, Floats, Any]:
        design = self.design
        z = _with_baseline(design.scores(block, beta.reshape(-1, design.width)))
        own = self.codes[rows] * len(block) + np.arange(len(block))
        z -= z.take(own)
        p, costs = _normalised(z.astype(np.float32) if rough and len(block) > MANY else z, 0)
        hessian = self._hessian(block, p, share) if share else None
        # For the row's own class, p − 1 is minus the other probabilities, which do not round.
        p.put(own, 0)
        p.put(own, -p.sum(axis=0))
        return float(costs.sum()), design.sums(block, p[1:]).ravel(), hessian

    def _hessian(self, block: Floats, p: Floats, share: float) -> Floats:
        """Each pair of classes adds a two-class Hessian, with pₐ·pᵦ for p(1 − p)."""
        count, width = len(p), self.design.width
        hessian = np.zeros((count, width, count, width))
        for a, b in combinations(range(count), 2):
            gram = self.design.gram(block, p[a] * p[b], share)
            hessian[a, :, a] += gram
            hessian[b, :, b] += gram
            hessian[a, :, b] = hessian[b, :, a] = -gram
        return hessian[1:, :, 1:].reshape((count - 1) * width, -1)

    def members(self, label: int, rows: slice) -> NDArray[np.bool_]:
        return self.codes[rows] == label

    def on(self, design: Design) -> Self:
        return type(self)(design, self.codes, len(self.totals))


class SoftmaxModel(Fitted):
    """What `fit_softmax` returns. Row k of `theta` compares class k + 1 with the first class."""

    classes: NDArray[Any]
    """The labels, in sorted order."""

    def __init__(
        self, table: Table, estimate: Estimate, objective: Objective, classes: Any, l2: float
    ):
        self.classes = classes
        super().__init__(table, estimate, objective, objective.null_cost(), l2=l2)

    def _shape(self) -> tuple[int, ...]:
        return (len(self.classes) - 1, len(self.names))

    def log_odds(self, X: Any) -> Floats:
        """For each row of X, the log-odds of each class against the first, whose own are 0."""
        table = self._read(X)
        z = np.zeros((len(self.classes), table.rows))

        def fill(rows: slice, scores: Floats) -> None:
            z[1:, rows] = scores

        self._score(table, fill)
        return z.T

    def probability(self, X: Any) -> Floats:
        """For each row of X, the probability of each class, in the order of `classes`."""
        return _normalised(self.log_odds(X).T, 0)[0].T

    def classify(self, X: Any) -> NDArray[Any]:
        """The most probable label for each row of X. A tie goes to the earlier class."""
        return self.classes[self.log_odds(X).argmax(axis=1)]

    def summary(self, level: float = 0.95) -> Summary:
        """The weights with their standard errors, tests and intervals, and the measures of fit."""
        names = [f"{label}: {name}" for label in self.classes[1:] for name in self.names]
        return summarise(self, f"Softmax regression against {self.classes[0]}", names, level, None)


def fit_softmax(X: Any, y: Any, l2: float = 0.0) -> SoftmaxModel:
    """Fit a softmax (multinomial logistic) regression, for any number of classes.

    Args:
        X: The features, as for `fit`.
        y: One label for each row. The first in sorted order is the baseline.
        l2: The strength of the ridge penalty, as in scikit-learn. It measures each class's weights
            from the mean of all the classes', so the choice of baseline changes no prediction.
            With two classes it therefore equals `fit` with half the strength.

    It raises the same errors as `fit`.

    >>> model = fit_softmax([0, 0, 0, 0, 1, 1, 1, 1], list("aabcabcc"))
    >>> model.probability([0])
    array([[0.5 , 0.25, 0.25]])
    """
    l2, table = read_strength(l2, "l2"), read_table(X)
    require_same_index(X=X, y=y)
    with np.errstate(all="ignore"):  # a trial step may overflow, and the solver tests for that
        classes, codes = classes_and_codes(read_labels(y, table.rows))
        count = len(classes)
        if count < 2:
            raise ValueError(f"y needs two classes or more, but holds only {classes.tolist()[0]!r}")
        if classes.dtype.kind == "f" and (classes % 1).any():
            raise ValueError("y holds fractions, but must hold the label of each row's class")
        require_room((count - 1) * min(table.columns + 1, table.rows))
        objective = _Multinomial(Design(table), codes, count)
        if l2:
            estimate = shrunk(objective, l2, 0.0, coupling=np.eye(count - 1) - 1 / count)
        else:
            estimate = maximum_likelihood(objective, classes.tolist())
        return SoftmaxModel(table, estimate, objective, classes, l2)
