"""`fit`: logistic regression for two classes."""

import math
from typing import Any

import numpy as np

from companion.arrays import Floats
from companion.fitting.design import Design
from companion.fitting.errors import SeparationError
from companion.fitting.estimate import bias_reduced, maximum_likelihood
from companion.fitting.inputs import read_strength
from companion.fitting.model import Model
from companion.fitting.objective import Logistic, read_problem
from companion.fitting.tables import Table, read_table
from companion.fitting.wide import shrunk


def fit(
    X: Any,
    y: Any,
    weights: Any = None,
    offset: Any = None,
    l2: float = 0.0,
    l1: float = 0.0,
    firth: bool = False,
    positive: Any = None,
) -> Model:
    """Fit a logistic regression, by maximum likelihood unless you ask for a penalty.

    It adds the intercept θ₀ and minimises J(θ) + (l2/2)·Σθⱼ² + l1·Σ abs(θⱼ), where J is the summed
    cost and the sums leave out θ₀. The penalties apply in your units, so standardise first.

    Args:
        X: One row for each case and one column for each feature: an array, a list or a DataFrame.
            One dimension means one feature.
        y: Booleans, or 0 and 1. For a row that is a group, the share of it in class 1.
        weights: How many cases each row stands for. With shares, the number of trials.
        offset: A known amount to add to each row's log-odds.
        l2: The strength of the ridge penalty. It is scikit-learn's alpha, or 1/C.
        l1: The strength of the lasso penalty. With `l2` as well, this is the elastic net.
        firth: Use Firth's penalty, which gives finite weights on separated data.
        positive: The label that counts as class 1, if the labels are not 0 and 1.

    Raises:
        SeparationError: A boundary splits the classes, so no finite θ is best.
        CollinearityError: Some column is a combination of others, so no single θ is best.
        ConvergenceError: The minimum was not reached.
        ValueError: Something is wrong with the input. The message says what, and where.

    One of four cases is in class 1 at x = 0, and three of four at x = 1:

    >>> model = fit([0, 0, 0, 0, 1, 1, 1, 1], [0, 0, 0, 1, 0, 1, 1, 1])
    >>> model.theta.round(4)
    array([-1.0986,  2.1972])
    >>> model.probability([0, 1])
    array([0.25, 0.75])
    """
    l2, l1 = read_strength(l2, "l2"), read_strength(l1, "l1")
    if firth and (l2 or l1):
        raise ValueError("choose one kind of penalty: firth=True, or l2= and l1=")
    # A trial step may overflow. The solver tests for that, and the warning would only confuse.
    with np.errstate(all="ignore"):
        table = read_table(X)
        objective = read_problem(table, X, y, weights, offset, positive)
        if not (firth or all(objective.totals.tolist())):
            table.require_finite()
            raise SeparationError(
                f"every case is in class {objective.totals.argmax()}, so the intercept grows for "
                "ever, even with l2=. Check y, or pass firth=True."
            )
        if firth:
            estimate = bias_reduced(objective)
        else:
            estimate = shrunk(objective, l2, l1) if l2 or l1 else maximum_likelihood(objective)
        saturated, arrangements = _grouping_terms(objective)
        return Model(
            table,
            estimate,
            objective,
            null_cost=_null_cost(objective),
            saturated_cost=saturated,
            arrangements=arrangements,
            l2=l2,
            l1=l1,
            firth=bool(firth),
            positive=positive,
        )


def _null_cost(objective: Logistic) -> float:
    """The least cost with an intercept alone. The offset stays in."""
    if objective.offset is None or not objective.totals.all():
        return objective.null_cost()
    rows = objective.design.rows
    return maximum_likelihood(objective.on(Design(Table(np.empty((rows, 0)), rows, None)))).cost


def _grouping_terms(objective: Logistic) -> tuple[float, float]:
    """The cost of predicting each group's own share, and the log of the binomial coefficients."""
    if objective.minority is None or objective.weights is None:
        return 0.0, 0.0
    mixed = objective.minority > 0
    share, trials = objective.minority[mixed], objective.weights[mixed]
    saturated = -trials @ (share * np.log(share) + (1 - share) * np.log1p(-share))
    few = trials * share
    return float(saturated), _log_factorials(trials) - _log_factorials(np.append(few, trials - few))


def _log_factorials(counts: Floats) -> float:
    values, repeats = np.unique(counts, return_counts=True)
    return float(repeats @ [math.lgamma(value + 1) for value in values.tolist()])
