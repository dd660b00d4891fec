"""Deciding whether the classes are separated, and by which columns.

They are if some change in the weights helps at least one row and harms none, for the cost then
falls along it for ever. Looking for such a direction is a linear programme.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.arrays import Floats
from companion.fitting.collinearity import levelled
from companion.fitting.errors import ConvergenceError, SeparationError, listed
from companion.fitting.objective import Objective
from companion.fitting.tables import row_blocks

# Margins, as shares of a column's typical spread.
HARMED = -1e-9
HELPED = 1e-6


def require_overlap(objective: Objective, classes: Sequence[Any] | None) -> None:
    """Raise SeparationError if the classes are separated. Two unnamed classes are `None`."""
    columns, apart = _by_single_columns(objective)
    how = "by " if len(columns) == 1 else "by each of "
    if not columns:
        programme = _Programme(objective)
        if (found := programme.solve(np.arange(objective.design.width - 1))) is None:
            return
        columns, apart = programme.simplified(*found)
        how = "by " if len(columns) == 1 else "by a combination of "
    how += listed(objective.design.table.names[j] for j in columns)
    if classes is None:
        who, remedy = "the classes are separated", "l2= (ridge) or firth=True"
    else:
        label = int(apart.sum(axis=1).argmax())
        others = [classes[k] for k in np.flatnonzero(apart[label]).tolist()]
        who = f"class {classes[label]!r} is separated from {listed(others)}"
        remedy = "l2= (ridge)"
    raise SeparationError(
        f"{who} {how}: some boundary leaves no row on its wrong side, so the weights grow for ever "
        "and the likelihood has no maximum. If a column gives the outcome away, drop it; if it "
        f"marks a rare category, merge that with another. Otherwise pass {remedy}."
    )


def _by_single_columns(objective: Objective) -> tuple[list[int], NDArray[np.bool_]]:
    """The commonest case, which needs no programme: a threshold on one column cuts off a class."""
    count = len(objective.totals)
    low = np.full((count, objective.design.width - 1), np.inf)
    high = -low
    for rows in row_blocks(objective.design.rows, objective.design.width):
        block = objective.design.take(rows)
        for k in range(count):
            own = block[objective.members(k, rows)]
            low[k] = np.minimum(low[k], own.min(axis=0, initial=np.inf))
            high[k] = np.maximum(high[k], own.max(axis=0, initial=-np.inf))
    apart, cuts = np.zeros((count, count), dtype=bool), []
    for k in range(count):
        rest = np.arange(count) != k
        above, below = low[k] >= high[rest].max(axis=0), high[k] <= low[rest].min(axis=0)
        # A class that lies wholly on the threshold, as this one may, is not parted from it.
        apart[k] = rest & (above & (high[k] > low) | below & (low[k] < high)).any(axis=1)
        cuts.append(np.flatnonzero(above | below).tolist())
    return cuts[apart.sum(axis=1).argmax()], apart


class _Programme:
    """Maximise the sum of all margins, with none negative and every weight from −1 to 1.

    A margin is a row's score for its own class less its score for another. Few rows end up on the
    boundary, so the programme starts with none, and takes in those that its answers harm.
    """

    def __init__(self, objective: Objective):
        self.objective, self.count = objective, len(objective.totals)
        self.shape = (self.count - 1, objective.design.width)
        sums = np.zeros((self.count, objective.design.width))
        for rows, block in objective.design.full_blocks():
            sums += self._membership(rows) @ levelled(block)
        self.gain = (self.count * sums - sums.sum(axis=0))[1:].ravel()
        self.constraints = np.zeros((0, self.gain.size))

    def _membership(self, rows: slice) -> NDArray[np.bool_]:
        return np.array([self.objective.members(k, rows) for k in range(self.count)])

    def solve(self, columns: Any) -> tuple[Floats, NDArray[np.bool_]] | None:
        """A separating direction in those columns, and the pairs of classes that it parts."""
        from scipy.optimize import linprog

        limit = np.zeros(self.shape)
        limit[:, 0] = limit[:, 1:][:, columns] = 1
        for _ in range(200):
            # The factor takes the solver's own tolerance, 1e-7, below ours.
            result = linprog(
                -self.gain,
                A_ub=-1e3 * self.constraints,
                b_ub=np.zeros(len(self.constraints)),
                bounds=np.column_stack([-limit.ravel(), limit.ravel()]),
            )
            if not result.success:
                break
            if -result.fun < HELPED:
                return None
            direction = result.x.reshape(self.shape)
            harmed, apart = self._try(direction)
            if not len(harmed):
                return (direction, apart | apart.T) if apart.any() else None
            self.constraints = np.vstack([self.constraints, harmed])
        raise ConvergenceError("the classes are too nearly separated to tell: pass l2=")

    def _try(self, direction: Floats) -> tuple[Floats, NDArray[np.bool_]]:
        """The constraints that a direction breaks worst, and the pairs of classes that it helps."""
        most, classes = 20 + 3 * self.gain.size, np.eye(self.count)[:, 1:]
        worst, constraints = np.zeros(0), self.constraints[:0]
        apart = np.zeros((self.count, self.count), dtype=bool)
        for rows, block in self.objective.design.full_blocks():
            own, row = np.nonzero(self._membership(rows))
            Phi = levelled(block)[row]
            scores = Phi @ (classes @ direction).T
            margins = scores[np.arange(len(own)), own, None] - scores
            helped, other = np.nonzero(margins > HELPED)
            apart[own[helped], other] = True
            i, other = np.nonzero(margins < (worst[-1] if len(worst) == most else HARMED))
            broken = (classes[own[i]] - classes[other])[:, :, None] * Phi[i, None, :]
            constraints = np.vstack([constraints, broken.reshape(len(i), self.gain.size)])
            # Rows with equal margins are mostly copies, and one of them is enough.
            worst, first = np.unique(np.append(worst, margins[i, other]), return_index=True)
            worst, constraints = worst[:most], constraints[first[:most]]
        return constraints, apart

    def simplified(self, direction: Floats, apart: Any) -> tuple[list[int], NDArray[np.bool_]]:
        """Leave out columns that the separation does not need, so that the message names few."""
        mixing = self.objective.design.units.mixing
        size = np.abs(direction if mixing is None else direction @ mixing.T).max(axis=0)[1:]
        columns = [int(j) for j in np.argsort(-size) if size[j] > 1e-6 * size.max()]
        if mixing is None:
            while len(columns) > 8 and (found := self.solve(columns[: len(columns) // 2])):
                columns, apart = columns[: len(columns) // 2], found[1]
            for j in columns[::-1] if len(columns) <= 16 else []:
                if found := self.solve(fewer := [k for k in columns if k != j]):
                    columns, apart = fewer, found[1]
        return sorted(columns), apart
