"""Firth's cost, J − ½ log det H, which has a minimum even when the classes are separated."""

import math

import numpy as np

from companion.arrays import Floats
from companion.fitting.objective import Logistic, Point
from companion.loss import weighted_gram

# The Hessian below is an upper bound, so errors shrink by a steady factor instead of squaring.
TOLERANCE = 1e-9
PATIENCE = 5000


class Firth:
    """The same as adding h/2 successes and h/2 failures to each row, where h is its leverage."""

    def __init__(self, plain: Logistic):
        self.plain, self.moves_less_than = plain, plain.moves_less_than

    def evaluate(self, beta: Floats, share: float = 1) -> Point:
        """Two passes: one for H, and one for the leverages that it gives."""
        plain = self.plain
        _, cost, gradient, hessian = plain.evaluate(beta)
        try:
            root = np.linalg.cholesky(hessian)
        except np.linalg.LinAlgError:
            return Point(beta, math.inf, gradient, hessian)
        inverse_root = np.linalg.inv(root)
        for rows, Phi in plain.design.full_blocks():
            z = Phi @ beta
            leverage = plain.terms(rows, z).curvature
            leverage *= np.square(inverse_root @ Phi.T).sum(axis=0)
            lean = np.tanh((z if plain.offset is None else z + plain.offset[rows]) / 2) / 2  # p − ½
            gradient += (leverage * lean) @ Phi
            hessian += weighted_gram(Phi, leverage * (0.25 - lean**2))
        return Point(beta, cost - np.log(root.diagonal()).sum(), gradient, hessian)
