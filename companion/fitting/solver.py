"""Newton's method with a line search. Only its exact step, on all the rows, can end a fit."""

import math
from typing import Any

import numpy as np

from companion.arrays import Floats
from companion.fitting.errors import not_reached
from companion.fitting.objective import Point
from companion.fitting.penalties import NO_PENALTY, Penalty

# A fit ends on a Newton step that moves no row's log-odds by more than this. Errors square, so θ is
# then right to about 12 digits. The Hessian is one step old, and right to at least 6.
TOLERANCE = 1e-6


def newton(
    objective: Any,
    beta: Floats,
    penalty: Penalty = NO_PENALTY,
    tolerance: float = TOLERANCE,
    patience: int = 300,
) -> Point:
    """Step from β to the minimum, or raise ConvergenceError after `patience` steps."""
    point = objective.evaluate(beta)
    for _ in range(patience):
        if point is None or not math.isfinite(point.cost):
            break
        beta, cost, gradient, hessian = point
        step = penalty.step(beta, gradient, hessian)
        curve = float(step.dot(hessian).dot(step))
        # curve / H₀₀ is the mean square of the changes in the log-odds, and needs no pass.
        promising = abs(curve) <= tolerance**2 * hessian.item(0)
        if promising and objective.moves_less_than(tolerance, step, beta):
            cost += float(gradient.dot(step)) + curve / 2
            return Point(beta + step, cost, np.zeros(0), hessian)
        point = line_search(objective.evaluate, penalty, point, step)
    raise not_reached()


def line_search(
    evaluate: Any,
    penalty: Penalty,
    point: Point,
    step: Floats,
    rounding: float = 1e-11,
    tries: int = 60,
) -> Point | None:
    """Shorten the step until it does not raise the cost by more than rounding could."""
    before = point.cost + penalty.at(point.beta)
    for _ in range(tries):
        trial = evaluate(point.beta + step)
        after = trial.cost + penalty.at(trial.beta)
        if after <= before + rounding * abs(before):
            return trial
        # Far out, the cost grows in proportion to the step, and halving would take too long.
        step = step * (before / after if 0 < 2 * before < after < math.inf else 0.5)
    return None
