"""Ridge and lasso fits, which avoid a d × d Hessian when there are more columns than rows."""

from collections.abc import Callable

import numpy as np

from companion.arrays import Floats
from companion.fitting.design import Design
from companion.fitting.estimate import Estimate, penalised, require_room
from companion.fitting.objective import Logistic, Objective
from companion.fitting.penalties import Penalty, elastic_net
from companion.fitting.tables import Table
from companion.fitting.units import Units


def shrunk(objective: Objective, l2: float, l1: float, coupling: Floats | None = None) -> Estimate:
    """The penalised fit. With several rows of weights, `coupling` says how the ridge joins them."""

    def fit_to(cost: Objective) -> Estimate:
        require_room((len(cost.totals) - 1) * cost.design.width)
        penalty = elastic_net(l2, l1, cost.design.units.scale)
        if coupling is not None and penalty.ridge is not None:
            penalty = Penalty(np.kron(coupling, penalty.ridge))
        return penalised(cost, penalty)

    design = objective.design
    if design.width <= design.rows:
        return fit_to(objective)
    design.table.require_finite()
    X = design.take(slice(None)) - design.units.centre

    def fit_columns(columns: Floats) -> tuple[Floats, float]:
        fitted = fit_to(objective.on(Design(Table(columns, len(columns), None))))
        return fitted.units.theta(fitted.beta.reshape(-1, columns.shape[1] + 1)), fitted.cost

    if l1 and isinstance(objective, Logistic):
        theta, cost = _by_growing(objective, X, l1, fit_columns)
    else:
        # The ridge is the same after any rotation, and one of them leaves only n columns in use.
        rotation, R = np.linalg.qr(X.T)
        theta, cost = fit_columns(R.T)
        theta = np.column_stack([theta[:, 0], theta[:, 1:] @ rotation.T])
    return Estimate(Units(design.units.centre, np.ones(X.shape[1])), theta.ravel(), cost, None)


def _by_growing(
    objective: Logistic, X: Floats, l1: float, fit_columns: Callable[[Floats], tuple[Floats, float]]
) -> tuple[Floats, float]:
    """Fit a few columns, then add those whose gradient the lasso could not hold at zero."""
    chosen = np.zeros(0, dtype=np.intp)
    while True:
        (weights,), cost = fit_columns(X[:, chosen])
        z = weights[0] + X[:, chosen] @ weights[1:]
        pull = np.abs(objective.terms(slice(None), z).residual @ X)
        pull[chosen] = 0
        strongest = np.argsort(-pull)[: max(20, np.count_nonzero(weights))]
        if not len(joining := strongest[pull[strongest] > l1 * (1 + 1e-9)]):
            theta = np.zeros(X.shape[1] + 1)
            theta[0], theta[chosen + 1] = weights[0], weights[1:]
            return theta, cost
        chosen = np.append(chosen, joining)
