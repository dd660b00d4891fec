"""From a cost to an answer that can be trusted, or to the reason why there is none.

Most fits vouch for themselves. On separated data, every Newton step moves some row's log-odds by
at least 1, so a tiny step rules separation out; and a Hessian that is far from singular rules out
dependent columns. Only a fit that fails one of these tests pays for the slower ones.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from companion.arrays import Floats
from companion.fitting import firth
from companion.fitting.approach import minimise
from companion.fitting.collinearity import (
    require_independent,
    shortest_alike,
    triangle,
    typical_units,
    untangled,
)
from companion.fitting.design import Design
from companion.fitting.errors import ConvergenceError
from companion.fitting.objective import Logistic, Objective, Point
from companion.fitting.penalties import NO_PENALTY, Penalty
from companion.fitting.separation import require_overlap
from companion.fitting.solver import newton
from companion.fitting.tables import Table
from companion.fitting.units import Units

MOST_WEIGHTS = 10_000  # the Hessian of this many takes 800 MB
MOST_INFLATION = 1e8  # inverting H loses this factor of accuracy, which leaves 8 digits of 16


class Estimate(NamedTuple):
    """β in its units, the plain cost there, and a `root` such that rootᵀ·root is β's covariance."""

    units: Units
    beta: Floats
    cost: float
    root: Floats | None


def require_room(weights: int) -> None:
    """Refuse a Hessian that would exhaust the memory."""
    if weights > MOST_WEIGHTS:
        raise ValueError(
            f"this model has {weights:,} weights, and the limit is {MOST_WEIGHTS:,}. "
            "Is an identifier or a measurement being treated as a category?"
        )


def _inverse_root(hessian: Floats) -> Floats | None:
    """Invert the Hessian, unless it is too near singular for that to mean anything."""
    try:
        # An upper triangle is inverted with no swapping of rows, so its scale does not matter.
        root = np.linalg.inv(np.linalg.cholesky(hessian, upper=True)).T
    except np.linalg.LinAlgError:
        return None
    return root if (root * root * hessian.diagonal()).max() < MOST_INFLATION else None


def _with_covariance(objective: Objective, point: Point) -> Estimate:
    if (root := _inverse_root(point.hessian)) is not None:
        return Estimate(objective.design.units, point.beta, point.cost, root)
    raise ConvergenceError(
        "the rows that decide this fit leave some combination of the weights all but undetermined. "
        "The classes may be very nearly separated. Pass l2= to settle it."
    )


def maximum_likelihood(objective: Objective, classes: Sequence[Any] | None = None) -> Estimate:
    """The unpenalised fit."""
    design = objective.design
    # A column that varies only in its last digit is constant, but looks fine once it is scaled.
    centre, scale, _ = design.units
    varies = all(s > 1e-14 * abs(c) for c, s in zip(centre.tolist(), scale.tolist(), strict=True))
    if varies and design.rows >= design.width:
        require_room((len(objective.totals) - 1) * design.width)
        with suppress(ConvergenceError):
            return _with_covariance(objective, minimise(objective, patience=15))
    plain, objective, tangled = _examined(objective)
    require_overlap(plain, classes)
    if tangled:  # a boundary may lie in the sliver between two nearly equal columns
        require_overlap(objective, classes)
    point = newton(objective, _past_outliers(objective, NO_PENALTY))
    if isinstance(objective, Logistic):
        with suppress(ConvergenceError):
            return _with_covariance(objective, point)
        objective, point = _reweighted(objective, point)
    return _with_covariance(objective, point)


def _examined(objective: Any) -> tuple[Any, Any, bool]:
    """Check X. Give the cost in typical units, in untangled ones, and whether it needed them."""
    objective.design.table.require_finite()
    design = objective.design.in_units(typical_units(objective.design))
    R = require_independent(design)
    tangled = np.linalg.cond(R / np.linalg.norm(R, axis=0)) > 1e3
    plain = objective.on(design)
    return plain, objective.on(untangled(design, R)) if tangled else plain, tangled


def _careful_start(objective: Objective) -> Floats:
    """Large offsets flatten the cost. If the columns can cancel them, start from there."""
    start, offset, design = objective.start(), objective.offset, objective.design
    if offset is None:
        return start
    stacked = (np.column_stack([Phi, offset[rows]]) for rows, Phi in design.full_blocks())
    R = triangle(stacked, design.width + 1)
    cancelling = -np.linalg.lstsq(R[:, :-1], R[:, -1])[0]
    return min(start, cancelling, key=lambda beta: objective.evaluate(beta, 0).cost)


def _past_outliers(objective: Objective, penalty: Penalty) -> Floats:
    """Newton moves a far outlier's log-odds by only 1 a step, so start with it drawn in."""
    design, start = objective.design, _careful_start(objective)
    centre, scale, _ = typical_units(design)
    low, high = centre - 1e4 * scale, centre + 1e4 * scale
    columns = (design.column(j) for j in range(design.width - 1))
    if all(a <= x.min() and x.max() <= b for x, a, b in zip(columns, low, high, strict=True)):
        return start
    table = Table(design.take(slice(None)).clip(low, high), design.rows, None)
    try:
        tame = minimise(objective.on(Design(table, None, design.units)), penalty, patience=30).beta
    except ConvergenceError:
        return start
    return min(start, tame, key=lambda beta: objective.evaluate(beta, 0).cost + penalty.at(beta))


def _reweighted(objective: Logistic, point: Point) -> tuple[Logistic, Point]:
    """Untangle the columns as the rows that carry weight at the minimum see them, and refit."""
    design = objective.design
    weighted = (
        Phi * np.sqrt(objective.terms(rows, Phi @ point.beta).curvature[:, None])
        for rows, Phi in design.full_blocks()
    )
    R = triangle(weighted, design.width)
    if not np.linalg.cond(R) < 1e12:
        return objective, point
    objective = objective.on(untangled(design, R))
    return objective, newton(objective, R @ point.beta / R[0, 0])


def penalised(objective: Objective, penalty: Penalty) -> Estimate:
    """A ridge or lasso fit. A minimum always exists, and no standard errors need a fresh H."""
    try:
        point = minimise(objective, penalty, tolerance=1e-5)
    except ConvergenceError:
        objective.design.table.require_finite()
        point = newton(objective, _past_outliers(objective, penalty), penalty, patience=1000)
    design = objective.design
    if penalty.lasso is None and _inverse_root(point.hessian + penalty.ridge) is None:
        # Among huge dependent columns, the ridge's preference is lost in the Hessian's rounding.
        theta = shortest_alike(design, design.units.theta(point.beta.reshape(-1, design.width)))
        as_given = Units(np.zeros(design.width - 1), np.ones(design.width - 1))
        return Estimate(as_given, theta.ravel(), point.cost, None)
    return Estimate(design.units, point.beta, point.cost, None)


def bias_reduced(objective: Logistic) -> Estimate:
    """Firth's fit. Its covariance is the inverse of the plain Hessian."""
    require_room(objective.design.width)
    _, objective, _ = _examined(objective)
    cost = firth.Firth(objective)
    point = newton(
        cost, _careful_start(objective), tolerance=firth.TOLERANCE, patience=firth.PATIENCE
    )
    return _with_covariance(objective, objective.evaluate(point.beta))
