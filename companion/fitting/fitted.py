"""What every fitted model has, whatever its number of classes. It keeps no reference to X."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from companion.arrays import Floats
from companion.fitting.errors import listed
from companion.fitting.estimate import Estimate
from companion.fitting.objective import Objective
from companion.fitting.tables import Table, read_table, row_blocks
from companion.fitting.threads import cores


class Fitted:
    """The weights of a fitted model, their uncertainty, and how well they fit."""

    theta: Floats
    """The weights, intercept first. A softmax model has a row for each class after the first."""
    names: tuple[str, ...]
    """The name of each weight, which is "intercept" and then the columns of X."""
    cases: float
    """The number of rows, or the sum of their weights."""
    log_likelihood: float
    """ℓ at θ, with no penalty. As in R, grouped counts include their binomial coefficients."""
    deviance: float
    """Twice the gap in ℓ between this model and one that predicts each row's own y.

    For 0/1 rows this is 2J. Grouping the rows changes it, but not the gap between two models.
    """
    null_deviance: float
    """The deviance of a model with only an intercept, and the offset if there is one."""

    def __init__(
        self,
        table: Table,
        estimate: Estimate,
        objective: Objective,
        null_cost: float,
        saturated_cost: float = 0.0,
        arrangements: float = 0.0,
        l2: float = 0.0,
        l1: float = 0.0,
        firth: bool = False,
    ):
        self._estimate, self._named, self._totals = estimate, table.named, objective.totals
        self._l2, self._l1, self._firth = l2, l1, firth
        self.names = ("intercept", *table.names)
        self.theta = estimate.units.theta(estimate.beta.reshape(self._shape()))
        self.cases = sum(objective.totals.tolist())
        self.log_likelihood = arrangements - estimate.cost
        self.deviance = max(2 * (estimate.cost - saturated_cost), 0.0)
        self.null_deviance = max(2 * (null_cost - saturated_cost), 0.0)

    def _shape(self) -> tuple[int, ...]:
        return (len(self.names),)

    def _root(self) -> Floats:
        if self._estimate.root is None:
            raise ValueError(
                "a ridge or lasso fit has no classical standard errors, intervals, tests or AIC: "
                "the penalty biases the weights on purpose. Refit without it, or with firth=True, "
                "or judge the model by cross-validation."
            )
        return self._estimate.root

    def _theta_root(self) -> Floats:
        root = self._root()
        return self._estimate.units.theta(root.reshape(len(root), *self._shape()))

    @property
    def covariance(self) -> Floats:
        """The covariance matrix of the weights, which is the inverse of the Hessian of J."""
        root = self._theta_root().reshape(-1, self.theta.size)
        return root.T @ root

    @property
    def standard_errors(self) -> Floats:
        """The standard error of each weight, laid out like `theta`. Not for ridge or lasso."""
        return np.hypot.reduce(self._theta_root(), axis=0)  # squares could overflow

    @property
    def aic(self) -> float:
        """Akaike's criterion, 2 × (number of weights) − 2ℓ. Lower is better."""
        return 2 * len(self._root()) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        """Like `aic`, but each weight is charged log(cases) instead of 2."""
        return math.log(self.cases) * len(self._root()) - 2 * self.log_likelihood

    def _method(self) -> str:
        if self._firth:
            return "Firth's penalty"
        strengths = [f"{n}={v:g}" for n, v in (("l2", self._l2), ("l1", self._l1)) if v]
        kind = "elastic net" if len(strengths) == 2 else "ridge" if self._l2 else "lasso"
        return f"{kind} ({', '.join(strengths)})" if strengths else "maximum likelihood"

    def _read(self, X: Any) -> Table:
        features = self.names[1:]
        table = read_table(X, features if self._named else None)
        if table.columns != len(features):
            hint = " Write a single case as a list of one row: [[a, b]]." * (np.ndim(X) < 2)
            raise ValueError(
                f"the model has {len(features)} features ({listed(features)}), "
                f"but X has {table.columns}.{hint}"
            )
        return table

    def _score(self, table: Table, use: Callable[[slice, Floats], None]) -> None:
        """Hand θᵀφ to `use`, a block of rows at a time."""

        def work(cuts: Sequence[slice]) -> None:
            for rows in cuts:
                z = self.theta[..., 1:] @ table.take(rows).T
                z += self.theta[..., :1]
                # A bad value in X spoils the sum, so X needs no pass of its own.
                if not math.isfinite(z.sum()):
                    table.require_finite()
                    raise ValueError("X holds numbers so large that the log-odds overflow")
                use(rows, z)

        cuts = row_blocks(table.rows, table.columns)
        with np.errstate(all="ignore"):
            if len(cuts) == 1:
                work(cuts)
            else:
                with cores(table.rows, table.columns) as share_out:
                    share_out(work, cuts)

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}: {self.theta.size} weights by {self._method()}, "
            f"deviance {self.deviance:.6g}. See .summary()>"
        )
