"""Cheap steps to the edge of the minimum, so that Newton's method needs only one exact step.

A Hessian costs about nd² operations, and a gradient only nd. So long steps take their Hessians from
a sample of the rows, and short steps reuse the last one. If this goes badly, it costs only time.
"""

import math
from functools import partial

from companion.arrays import Floats
from companion.fitting.design import Design
from companion.fitting.objective import Objective, Point
from companion.fitting.penalties import NO_PENALTY, Penalty
from companion.fitting.solver import TOLERANCE, line_search, newton

SHORT = 1.0  # a step that changes no log-odds by more than this leaves the Hessian much as it was
MOST_LONG_STEPS = 15


def minimise(
    objective: Objective,
    penalty: Penalty = NO_PENALTY,
    tolerance: float = TOLERANCE,
    patience: int = 300,
) -> Point:
    """The minimum of the cost plus the penalty, from scratch."""

    def solve(share: float) -> Point:
        beta, arrived = _long_steps(objective, penalty, tolerance, share)
        if share < 1 and not arrived:  # the sample misled, so use every row
            beta, _ = _long_steps(objective, penalty, tolerance, 1, beta)
        return newton(objective, beta, penalty, tolerance, patience)

    if objective.design.is_small:
        return solve(1)
    with objective.design.on_all_cores():
        return solve(_share_to_sample(objective.design))


def _share_to_sample(design: Design) -> float:
    """A Hessian from m rows is out by about √(width / m), and each step gains that factor."""
    sample = min(max(design.rows / 16, 200 * design.width), design.rows / 3)
    is_enough = sample >= 20 * design.width and sample * design.rarest >= 50
    return sample / design.rows if is_enough else 1


def _long_steps(
    objective: Objective,
    penalty: Penalty,
    tolerance: float,
    share: float,
    beta: Floats | None = None,
) -> tuple[Floats, bool]:
    """Newton's method on rough sums. Give the β that it reached, and whether that seems the end."""
    evaluate = partial(objective.evaluate, share=share, rough=True)
    point = objective.at_start(share) if beta is None else evaluate(beta)
    for number in range(MOST_LONG_STEPS):
        # A missing value spoils these, and the caller will locate it.
        if not math.isfinite(point.cost + point.gradient.sum()):
            break
        inverse = penalty.inverse(point.hessian)
        step = penalty.step(point.beta, point.gradient, point.hessian, inverse)
        if beta is None and number == 0:
            step = objective.first_step(step, point.gradient)
        elif objective.design.size_of(step) < SHORT:
            return _short_steps(objective, penalty, tolerance, point, step, inverse)
        # If a sample's step overshoots, the sample is at fault, and a shorter step is no cure.
        tries = 1 if share < 1 else 20
        if (following := line_search(evaluate, penalty, point, step, 1e-6, tries)) is None:
            break
        point = following
    return point.beta, False


def _short_steps(
    objective: Objective,
    penalty: Penalty,
    tolerance: float,
    point: Point,
    step: Floats,
    inverse: Floats | None,
) -> tuple[Floats, bool]:
    """Go on with gradients alone, for as long as each step is under half of the one before."""
    design, (beta, _, gradient, hessian) = objective.design, point
    size, shrinkage, correcting = design.size_of(step), 1.0, not design.is_small
    while size * shrinkage > tolerance / 2:  # the likely size of the step after this one
        beta = beta + step
        last_gradient, gradient = gradient, objective.slope(beta)
        if correcting and inverse is not None:
            inverse = _corrected(inverse, step, penalty.with_ridge(gradient - last_gradient, step))
        step = penalty.step(beta, gradient, hessian, inverse)
        last_size, size = size, design.size_of(step)
        shrinkage = size / last_size
        if not shrinkage < 0.5:
            return beta, False
        correcting |= shrinkage > 0.05  # on a small table, a correction costs as much as a step
    return beta + step, True


def _corrected(inverse: Floats, step: Floats, change: Floats) -> Floats:
    """The BFGS update: a small change to H⁻¹ that makes it explain the change in the gradient."""
    expected, curve = inverse.dot(change), step.dot(change)
    if not curve > 0:
        return inverse
    stretch = (1 + change.dot(expected) / curve) / 2
    half = step[:, None] * ((stretch * step - expected) / curve)
    return inverse + half + half.T
