"""A fitted model of two classes: its predictions, and what can be inferred from it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.arrays import Floats, require_same_index
from companion.decision import classify
from companion.fitting import inference
from companion.fitting.estimate import Estimate
from companion.fitting.fitted import Fitted
from companion.fitting.inputs import read_offset, read_weights
from companion.fitting.objective import Objective, read_problem
from companion.fitting.summary import Summary, summarise
from companion.fitting.tables import Table
from companion.link import sigmoid, unchecked_sigmoid


class Model(Fitted):
    """What `fit` returns.

    Its methods match the columns of a DataFrame by name, and those of an array by position. A
    model that was fitted with an offset needs one to predict. Intervals come as DataFrames with
    the columns `estimate`, `lower` and `upper`.
    """

    def __init__(
        self, table: Table, estimate: Estimate, objective: Objective, positive: Any, **facts: Any
    ):
        super().__init__(table, estimate, objective, **facts)
        self._positive, self._has_offset = positive, objective.offset is not None

    def _read_with_offset(self, X: Any, offset: Any) -> tuple[Table, Floats | None]:
        if self._has_offset and offset is None:
            raise ValueError(
                "this model was fitted with an offset, so pass offset= for these rows too "
                "(offset=0 leaves it out)"
            )
        table = self._read(X)
        if offset is None:
            return table, None
        require_same_index(X=X, offset=offset)
        return table, read_offset(offset, table.rows)

    def _predict(self, X: Any, offset: Any, link: Callable[[Floats], Floats]) -> Floats:
        table, offset = self._read_with_offset(X, offset)
        result = np.empty(table.rows)

        def fill(rows: slice, z: Floats) -> None:
            result[rows] = link(z if offset is None else z + offset[rows])

        self._score(table, fill)
        return result

    def log_odds(self, X: Any, offset: Any = None) -> Floats:
        """The log-odds z of class 1, for each row of X."""
        return self._predict(X, offset, np.asarray)

    def probability(self, X: Any, offset: Any = None) -> Floats:
        """The probability of class 1, for each row of X."""
        return self._predict(X, offset, unchecked_sigmoid)

    def classify(self, X: Any, threshold: float = 0.5, offset: Any = None) -> NDArray[np.int_]:
        """1 for each row whose probability reaches the threshold, and 0 for the others."""
        return classify(self.probability(X, offset), threshold)

    def summary(self, level: float = 0.95) -> Summary:
        """The weights with their standard errors, tests and intervals, and the measures of fit."""
        return summarise(self, "Logistic regression", list(self.names), level, self._positive)

    def wald_intervals(self, level: float = 0.95) -> Any:
        """For each weight, θ ± 1.96 standard errors, or the multiple that suits `level`."""
        return inference.wald(self.theta, self.standard_errors, level, list(self.names))

    def odds_ratios(self, level: float = 0.95) -> Any:
        """For each feature, the factor by which one more unit multiplies the odds: exp(θ)."""
        with np.errstate(over="ignore"):
            return np.exp(self.wald_intervals(level).iloc[1:])

    def profile_intervals(
        self, X: Any, y: Any, weights: Any = None, offset: Any = None, level: float = 0.95
    ) -> Any:
        """For each weight, the values that a likelihood-ratio test would not reject.

        These are safer than Wald intervals when the sample is small or an effect is large. They
        need many refits, so pass the data that the model was fitted on. A Firth fit profiles its
        penalised likelihood.
        """
        intervals = self.wald_intervals(level)
        table = self._read(X)
        table.require_finite()
        with np.errstate(all="ignore"):
            objective = read_problem(table, X, y, weights, offset, self._positive)
            reach = inference.profile_reach(objective, self._estimate, self._firth, level)
        intervals[["lower", "upper"]] = self.theta[:, None] + reach * self.standard_errors[:, None]
        return intervals

    def probability_interval(self, X: Any, level: float = 0.95, offset: Any = None) -> Any:
        """Each row's probability, with an interval made on the log-odds scale."""
        root, z, table = self._root(), self.log_odds(X, offset), self._read(X)
        errors = np.empty(table.rows)
        for rows, block in table.blocks():
            errors[rows] = np.linalg.norm(self._estimate.units.features(block) @ root.T, axis=1)
        return sigmoid(inference.wald(z, errors, level, table.index))

    def marginal_effects(
        self, X: Any, weights: Any = None, offset: Any = None, level: float = 0.95
    ) -> Any:
        """For each feature, the change in probability per unit, averaged over the rows of X.

        For a column that holds only 0 and 1, it is the change from 0 to 1. Each column is varied
        alone, even if another is its square. The table also has a `standard_error` column.
        """
        root = self._theta_root()
        table = self._read(X)
        require_same_index(X=X, weights=weights, offset=offset)
        if not table.rows:
            raise ValueError("X has no rows to average over")
        z, counts = self.log_odds(X, offset), read_weights(weights, table.rows)
        effects, gradients = inference.average_effects(table, self.theta, z, counts)
        errors = np.linalg.norm(gradients @ root.T, axis=1)
        result = inference.wald(effects, errors, level, list(self.names[1:]))
        result.insert(1, "standard_error", errors)
        return result
