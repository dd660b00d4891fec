"""Ridge and lasso penalties, and the step to the bottom of a bowl that has them added."""

import math
from typing import NamedTuple

import numpy as np

from companion.arrays import Floats
from companion.fitting.errors import ConvergenceError, not_reached


class Penalty(NamedTuple):
    """½ βᵀ·ridge·β + lasso·|β|. Either part may be absent."""

    ridge: Floats | None = None
    lasso: Floats | None = None

    def at(self, beta: Floats) -> float:
        """What the penalty adds to the cost."""
        total = 0.0 if self.ridge is None else float(beta.dot(self.ridge).dot(beta)) / 2
        return total if self.lasso is None else total + float(self.lasso.dot(np.abs(beta)))

    def with_ridge(self, gradient: Floats, beta: Floats) -> Floats:
        """A gradient with the ridge's added."""
        return gradient if self.ridge is None else gradient + self.ridge.dot(beta)

    def inverse(self, hessian: Floats) -> Floats | None:
        """The inverse of the Hessian with the ridge's added, if a step can be made from that."""
        if self.lasso is not None:
            return None
        try:
            return np.linalg.inv(hessian if self.ridge is None else hessian + self.ridge)
        except np.linalg.LinAlgError:
            return None

    def step(
        self, beta: Floats, gradient: Floats, hessian: Floats, inverse: Floats | None = None
    ) -> Floats:
        """Newton's step for the cost plus the penalty. With an `inverse` it is quick but rough."""
        gradient = self.with_ridge(gradient, beta)
        if inverse is not None:
            return -inverse.dot(gradient)
        if self.ridge is not None:
            hessian = hessian + self.ridge
        try:
            if self.lasso is None:
                return _downhill(gradient, hessian)
            return _lasso_minimum(beta, gradient, _damped(hessian, gradient), self.lasso) - beta
        except np.linalg.LinAlgError:
            raise not_reached() from None


NO_PENALTY = Penalty()


def elastic_net(l2: float, l1: float, scale: Floats) -> Penalty:
    """(l2/2)·Σθⱼ² + l1·Σ|θⱼ|, written for β = θ·scale. The intercept goes free."""
    per_unit = np.append(0, np.minimum(1 / scale, 1e140))
    ridge = np.diag(np.minimum(l2 * per_unit**2, 1e300)) if l2 else None
    return Penalty(ridge, l1 * per_unit if l1 else None)


def _damped(hessian: Floats, gradient: Floats) -> Floats:
    """A Hessian that can be inverted. It changes the steps, but not the point where they stop."""
    least = 1e-100 * (np.abs(gradient).max() or 1)  # in proportion, for weights may be tiny
    return hessian + np.diag(1e-11 * np.abs(hessian.diagonal()) + least)


def _downhill(gradient: Floats, hessian: Floats) -> Floats:
    try:
        step = np.linalg.solve(hessian, gradient)
        if 0 <= step.dot(gradient) < math.inf:
            return -step
    except np.linalg.LinAlgError:
        pass
    return -np.linalg.solve(_damped(hessian, gradient), gradient)


def _lasso_minimum(start: Floats, gradient: Floats, hessian: Floats, lasso: Floats) -> Floats:
    """The exact minimum of a bowl plus lasso·|β|.

    Once the signs are known, |β| is linear and one solve finds the minimum. So guess the signs, and
    mend the guess: a weight that reaches zero stops there, and one that is pulled harder than the
    penalty holds it is let go.
    """
    beta, signs, free = start.copy(), np.sign(start), lasso == 0
    for _ in range(100 + 50 * len(beta)):
        moving = np.flatnonzero(free | (signs != 0))
        slope = gradient + hessian @ (beta - start) + lasso * signs
        move = -np.linalg.solve(hessian[np.ix_(moving, moving)], slope[moving])
        crosses = ~free[moving] & (signs[moving] * (beta[moving] + move) < 0)
        if crosses.any():
            reach = -beta[moving[crosses]] / move[crosses]
            beta[moving] += reach.min() * move
            stopped = moving[crosses][reach == reach.min()]
            beta[stopped] = signs[stopped] = 0
            continue
        beta[moving] += move
        pull = -(gradient + hessian @ (beta - start))
        released = ~free & (signs == 0) & (np.abs(pull) > lasso * (1 + 1e-9))
        if not released.any():
            return beta
        signs[released] = np.sign(pull[released])
    raise ConvergenceError("the lasso did not settle on a set of weights: try a larger l1")
