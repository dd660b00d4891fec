"""The cost as a function of β: what the solver asks of any model, and the two-class case."""

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from companion.arrays import Floats, require_same_index
from companion.fitting.design import Design
from companion.fitting.inputs import read_offset, read_outcome, read_weights
from companion.fitting.tables import Table
from companion.loss import MANY, RowTerms, rough_residuals, row_terms


class Point(NamedTuple):
    """The cost at β, its gradient, and its Hessian if that was asked for."""

    beta: Floats
    cost: float
    gradient: Floats
    hessian: Any


def part(values: Any, rows: Any) -> Any:
    """Some rows of an optional array."""
    return None if values is None else values[rows]


class Objective(ABC):
    """A cost summed over the rows of a design. `totals` counts the cases in each class."""

    design: Design
    totals: Floats
    offset: Floats | None = None

    @abstractmethod
    def on_block(
        self, rows: slice, block: Floats, beta: Floats, share: float, rough: bool
    ) -> tuple[float, Floats, Any]:
        """What one block adds to the cost, the gradient and the Hessian."""

    @abstractmethod
    def members(self, label: int, rows: slice) -> NDArray[np.bool_]:
        """Which of the rows hold a case of that class."""

    @abstractmethod
    def on(self, design: Design) -> Self:
        """The same cost on another design of the same rows."""

    def evaluate(self, beta: Floats, share: float = 1, rough: bool = False) -> Point:
        """One pass through the rows. It may keep only seven digits of each term, if it is `rough`.

        The Hessian comes from a `share` of the rows. With a share of 0 there is none.
        """
        return Point(beta, *self.design.total(self.on_block, beta, share, rough))

    def slope(self, beta: Floats) -> Floats:
        """A rough pass for the gradient alone."""
        return self.design.total(self.slope_on_block, beta)[0]

    def slope_on_block(self, rows: slice, block: Floats, beta: Floats) -> tuple[Floats]:
        """What one block adds to that."""
        return (self.on_block(rows, block, beta, 0, True)[1],)

    def start(self) -> Floats:
        """The best β that ignores the features. Half a case stands in for an empty class."""
        first, *others = [math.log(total or 0.5) for total in self.totals.tolist()]
        shift = first if self.offset is None else first + np.median(self.offset)
        beta = np.zeros(len(others) * self.design.width)
        beta[:: self.design.width] = [log - shift for log in others]
        return beta

    def at_start(self, share: float) -> Point:
        """A rough pass at `start`."""
        return self.evaluate(self.start(), share, rough=True)

    def first_step(self, step: Floats, gradient: Floats) -> Floats:
        """Newton's step from `start`, or a better one if the model knows of any."""
        return step

    def null_cost(self) -> float:
        """The least cost of a model with no features and no offset."""
        totals = self.totals.tolist()
        cases = sum(totals)
        return sum([count * math.log(cases / count) for count in totals if count > 0])

    def moves_less_than(self, limit: float, step: Floats, beta: Floats) -> bool:
        """Whether the step changes every row's log-odds by less than the limit."""
        design = self.design
        shape = (-1, design.width) if len(step) > design.width else step.shape

        def too_far(_: slice, block: Floats) -> tuple[int]:
            change = np.abs(design.scores(block, step.reshape(shape)))
            if change.max() <= limit:
                return (0,)
            # Log-odds in the millions have fewer decimals, and need fewer.
            z = np.abs(design.scores(block, beta.reshape(shape)))
            return (int(not (change <= limit + 1e-12 * z).all()),)

        return design.total(too_far) == (0,)


class Logistic(Objective):
    """J for two classes. y is boolean, or holds the share of class 1 in each row."""

    def __init__(
        self, design: Design, y: NDArray[Any], weights: Floats | None, offset: Floats | None
    ):
        self.design, self.y, self.weights, self.offset = design, y, weights, offset
        grouped = y.dtype != bool
        self.minority = np.minimum(y, 1 - y) if grouped else None
        mostly_one = y > 0.5 if grouped else y
        # 1 − 2y. Its precision is that of the rough passes.
        self.sign: Floats = 1.0 - 2.0 * mostly_one.astype(np.float32 if len(y) > MANY else float)
        if weights is None:
            ones = int(np.count_nonzero(y))
            self.totals = np.array([len(y) - ones, ones], dtype=np.float64)
        else:
            self.totals = np.array([weights @ (1 - y if grouped else ~y), weights @ y])

    def terms(self, rows: slice, scores: Floats, rough: bool = False) -> RowTerms:
        """The cost of some rows and its derivatives, from their log-odds before any offset."""
        z = scores if self.offset is None else scores + self.offset[rows]
        weights, minority = part(self.weights, rows), part(self.minority, rows)
        return row_terms(self.sign[rows], z, weights, minority, rough)

    def on_block(
        self, rows: slice, block: Floats, beta: Floats, share: float, rough: bool
    ) -> tuple[float, Floats, Any]:
        design = self.design
        cost, residual, curvature = self.terms(rows, design.scores(block, beta), rough)
        hessian = design.gram(block, curvature, share) if share else None
        return cost, design.sums(block, residual), hessian

    def slope_on_block(self, rows: slice, block: Floats, beta: Floats) -> tuple[Floats]:
        if self.minority is not None:
            return super().slope_on_block(rows, block, beta)
        minus_z = self.design.scores(block, -beta)
        if self.offset is not None:
            minus_z -= self.offset[rows]
        residual = rough_residuals(self.sign[rows], minus_z)
        if self.weights is not None:
            residual = residual * self.weights[rows]
        return (self.design.sums(block, residual),)

    def at_start(self, share: float) -> Point:
        """Every row starts with the same p, so this pass needs no exponentials."""
        if self.weights is not None or self.offset is not None:
            return super().at_start(share)
        design, p = self.design, self.totals.item(1) / self.design.rows

        def on_block(rows: slice, block: Floats) -> tuple[Floats, Floats]:
            return design.sums(block, p - self.y[rows]), design.plain_gram(block, share)

        gradient, gram = design.total(on_block)
        return Point(self.start(), self.null_cost(), gradient, p * (1 - p) * gram)

    def first_step(self, step: Floats, gradient: Floats) -> Floats:
        """Aim at the linear discriminant, which is the answer if each class is a normal cloud.

        From the start, Newton's step is a least-squares fit, which falls short by a factor 1 − R².
        """
        if self.offset is not None:
            return step
        zeros, ones = self.totals.tolist()
        explained = min(-float(step.dot(gradient)) / (zeros + ones), 0.8)
        step[0] -= explained * (zeros / ones - ones / zeros) / 2
        return step / (1 - explained)

    def members(self, label: int, rows: slice) -> NDArray[np.bool_]:
        y = self.y[rows]
        if y.dtype == bool:
            return y if label else ~y
        return y != 1 - label

    def on(self, design: Design) -> Self:
        return type(self)(design, self.y, self.weights, self.offset)


def read_problem(
    table: Table, X: Any, y: Any, weights: Any, offset: Any, positive: Any
) -> Logistic:
    """Check the caller's data, and give its cost. Rows of weight 0 are left out."""
    require_same_index(X=X, y=y, weights=weights, offset=offset)
    outcome = read_outcome(y, table.rows, positive, weighted=weights is not None)
    weights, offset = read_weights(weights, table.rows), read_offset(offset, table.rows)
    if weights is None or weights.all():
        return Logistic(Design(table), outcome, weights, offset)
    table.require_finite()
    kept = np.flatnonzero(weights)
    return Logistic(Design(table, kept), outcome[kept], weights[kept], part(offset, kept))
