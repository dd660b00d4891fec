"""Intervals, tests and marginal effects. pandas and SciPy are loaded only when one is asked for."""

import math
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from companion.arrays import Floats
from companion.fitting import firth
from companion.fitting.estimate import Estimate
from companion.fitting.fitted import Fitted
from companion.fitting.objective import Logistic, Point
from companion.fitting.solver import TOLERANCE, newton
from companion.fitting.tables import Table
from companion.link import sigmoid


def critical_value(level: float) -> float:
    """How many standard errors an interval spans on each side: 1.96 for a level of 0.95."""
    from statistics import NormalDist

    if not isinstance(level, Real) or not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1 (write 95% as 0.95), but got {level!r}")
    return -NormalDist().inv_cdf((1 - level) / 2)


def wald(estimate: Floats, errors: Floats, level: float, index: Any) -> Any:
    """A table of estimates, each with a symmetric interval."""
    import pandas as pd

    reach = critical_value(level) * errors
    columns = {"estimate": estimate, "lower": estimate - reach, "upper": estimate + reach}
    return pd.DataFrame(columns, index=index)


class LikelihoodRatio(NamedTuple):
    """The result of `likelihood_ratio_test`."""

    statistic: float
    """The drop in deviance."""
    df: int
    """The number of extra weights."""
    p_value: float
    """The chance of a drop as large, if the extra weights are really zero."""


def likelihood_ratio_test(smaller: Fitted, larger: Fitted) -> LikelihoodRatio:
    """Test whether a model fits better than a special case of it, by more than chance would give.

    Both must be maximum-likelihood fits to the same cases. That one is a special case of the other
    is for you to ensure: the models do not keep their columns.
    """
    from scipy.special import chdtrc

    if any(model._firth or model._estimate.root is None for model in (smaller, larger)):
        raise ValueError("a likelihood-ratio test needs two fits with no penalty")
    totals = smaller._totals, larger._totals
    if len(totals[0]) != len(totals[1]) or not np.allclose(*totals, rtol=1e-10, atol=0):
        raise ValueError(
            "the models were fitted to different cases: their counts in each class are "
            f"{totals[0].tolist()} and {totals[1].tolist()}. Were rows dropped from one?"
        )
    df = larger.theta.size - smaller.theta.size
    if df < 1:
        raise ValueError(
            f"the smaller model comes first, but the first has {smaller.theta.size} weights "
            f"and the second {larger.theta.size}"
        )
    statistic = 2 * (smaller._estimate.cost - larger._estimate.cost)
    if statistic < -1e-9 * larger._estimate.cost:
        raise ValueError("the larger model fits worse, so the smaller is not a special case of it")
    statistic = max(statistic, 0.0)
    return LikelihoodRatio(statistic, df, float(chdtrc(df, statistic)))


class _Slice:
    """A cost with one weight held fixed: β = origin + basis·u, as a function of u."""

    def __init__(self, whole: Any, origin: Floats, basis: Floats):
        self.whole, self.origin, self.basis = whole, origin, basis

    def evaluate(self, u: Floats) -> Point:
        _, cost, gradient, hessian = self.whole.evaluate(self.origin + self.basis @ u)
        return Point(u, cost, gradient @ self.basis, self.basis.T @ hessian @ self.basis)

    def moves_less_than(self, limit: float, step: Floats, u: Floats) -> bool:
        return self.whole.moves_less_than(limit, self.basis @ step, self.origin + self.basis @ u)


def profile_reach(objective: Logistic, estimate: Estimate, penalised: bool, level: float) -> Floats:
    """For each weight, how many standard errors below and above it the profile interval ends."""
    from scipy.linalg import null_space
    from scipy.optimize import brentq

    units, beta, fitted_cost, root = estimate
    assert root is not None
    objective = objective.on(objective.design.in_units(units))
    if not math.isclose(objective.evaluate(beta, 0).cost, fitted_cost, rel_tol=1e-8):
        raise ValueError("pass the same X, y, weights and offset that the model was fitted on")
    whole = firth.Firth(objective) if penalised else objective
    least, critical = whole.evaluate(beta, 0).cost, critical_value(level)

    def end(along: Floats, basis: Floats) -> float:
        solved = {0.0: np.zeros(basis.shape[1])}

        def excess(t: float) -> float:
            origin = beta + t * along
            if basis.size:
                start = solved[min(solved, key=lambda known: abs(known - t))]
                cut = _Slice(whole, origin, basis)
                point = newton(cut, start, tolerance=TOLERANCE, patience=firth.PATIENCE)
                solved[t] = point.beta
            else:
                point = whole.evaluate(origin, 0)
            # The square root is nearly a straight line in t, so the search takes few refits.
            return math.sqrt(max(2 * (point.cost - least), 0)) - critical

        near, far = 0.0, critical / 2
        while excess(far) < 0:
            near, far = far, 1.5 * far
        return brentq(excess, near, far, xtol=1e-9)

    reach = []
    for loading in units.theta(root).T:
        # In these coordinates the covariance is the identity, and the weight is one direction.
        direction = loading / np.hypot.reduce(np.abs(loading))
        along, basis = direction @ root, root.T @ null_space(direction[None, :])
        reach.append([-end(-along, basis), end(along, basis)])
    return np.array(reach)


def average_effects(
    table: Table, theta: Floats, z: Floats, weights: Floats | None
) -> tuple[Floats, Floats]:
    """Each feature's average effect on p, and the gradient of that in θ, for the delta method."""
    share = np.full(len(z), 1 / len(z)) if weights is None else weights / weights.sum()
    is_indicator = [np.isin(table.column(j), (0, 1)).all() for j in range(table.columns)]
    effects, gradients = np.zeros(table.columns), np.zeros((table.columns, len(theta)))
    for rows, block in table.blocks():
        Phi = np.column_stack([np.ones(len(block)), block])
        p = sigmoid(z[rows])
        slope = share[rows] * p * sigmoid(-z[rows])
        bend = (slope * (1 - 2 * p)) @ Phi
        for j, weight in enumerate(theta[1:]):
            if not is_indicator[j]:
                effects[j] += weight * slope.sum()
                gradients[j] += weight * bend
                gradients[j, j + 1] += slope.sum()
                continue
            off = z[rows] - weight * block[:, j]
            p_off, p_on = sigmoid(off), sigmoid(off + weight)
            slope_on = share[rows] * p_on * (1 - p_on)
            change = (slope_on - share[rows] * p_off * (1 - p_off)) @ Phi
            change[j + 1] = slope_on.sum()
            effects[j] += share[rows] @ (p_on - p_off)
            gradients[j] += change
    return effects, gradients
