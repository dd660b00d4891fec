"""The design matrix Φ, and the sums over its rows that a fit needs."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any

import numpy as np

from companion.arrays import Floats
from companion.fitting.sampling import by_weight, spread_out
from companion.fitting.tables import BLOCK, Rows, Table, row_blocks
from companion.fitting.threads import Sharer, alone, cores
from companion.fitting.units import Units, standardised
from companion.loss import weighted_gram

type Terms = tuple[Any, ...]


class Design:
    """Φ for the rows `kept` of a table (by default all).

    A small Φ is made once and held, and a large one is made a block at a time. If its columns need
    no scaling, the blocks are `bare`: they lack the constant column, which the three products below
    supply. If the columns need no centring either, the blocks are views of X.
    """

    def __init__(self, table: Table, kept: Any = None, units: Units | None = None):
        self.table, self.kept = table, kept
        self.rows = table.rows if kept is None else len(kept)
        self.width = table.columns + 1
        self.is_small = self.rows * self.width <= BLOCK
        self.bare = False
        self.rarest = 1.0  # the least share of rows in which a column leaves its usual value
        if self.is_small:
            X = self.take(slice(None))
            self.units, self._held = (units, units.features(X)) if units else standardised(X)
        else:
            self._cuts = row_blocks(self.rows, self.width)
            self._share_out: Sharer = alone
            self.units = units or self._units_from_a_sample()

    def _units_from_a_sample(self) -> Units:
        (centre, scale, _), Phi = standardised(self.take(spread_out(self.rows, 256)))
        departures = (Phi != 0.0).sum(axis=0).tolist()
        self.rarest = min(departures) / len(Phi)
        for j, count in enumerate(departures[1:]):
            if not count:  # a column that looks constant may be a rare indicator
                scale[j] = np.abs(self.column(j) - centre[j]).max() or 1
        off_centre = (np.abs(centre) / scale).max(initial=0)
        self.bare = bool(off_centre < 1e8 and ((scale > 1e-8) & (scale < 1e8)).all())
        if not self.bare:
            return Units(centre, scale)
        self._shifted = bool(off_centre > 8)
        shift = centre * self._shifted
        self._middle, self._reach = np.append(1, centre - shift), np.append(0, scale)
        return Units(shift, np.ones(len(scale)))

    def take(self, rows: Rows) -> Floats:
        """Some rows of X, in the caller's units."""
        return self.table.take(rows if self.kept is None else self.kept[rows])

    def column(self, j: int) -> Floats:
        """One column of X, in the caller's units."""
        column = self.table.column(j)
        return np.asarray(column if self.kept is None else column[self.kept], dtype=np.float64)

    def in_units(self, units: Units) -> "Design":
        """The same rows in other units."""
        pairs: Any = zip(units, self.units, strict=True)
        is_same = all(np.array_equal(new, old) for new, old in pairs)
        return self if is_same else Design(self.table, self.kept, units)

    def full_blocks(self) -> Iterable[tuple[slice, Floats]]:
        """Each block of Φ with its position, the constant column included."""
        if self.is_small:
            return [(slice(0, self.rows), self._held)]
        return ((rows, self.units.features(self.take(rows))) for rows in self._cuts)

    def _block(self, rows: slice) -> Floats:
        X = self.take(rows)
        if not self.bare:
            return self.units.features(X)
        return X - self.units.centre if self._shifted else X

    def total(self, work: Callable[..., Terms], *arguments: Any) -> Terms:
        """One pass: add up work(rows, block, *arguments) over the blocks, term by term."""
        if self.is_small:
            return work(slice(None), self._held, *arguments)

        def subtotal(cuts: Sequence[slice]) -> Terms:
            return reduce(_added, (work(rows, self._block(rows), *arguments) for rows in cuts))

        return reduce(_added, self._share_out(subtotal, self._cuts))

    @contextmanager
    def on_all_cores(self) -> Iterator[None]:
        """While this lasts, each pass through a large design is shared among threads."""
        try:
            with cores(self.rows, self.width) as self._share_out:
                yield
        finally:
            self._share_out = alone

    def size_of(self, step: Floats) -> float:
        """Roughly the most that a step in β changes any row's log-odds."""
        if not self.bare:
            return math.sqrt(step.dot(step))
        each = step.reshape(-1, self.width)
        shift, tilt = each.dot(self._middle), (each * self._reach).ravel()
        return math.sqrt(shift.dot(shift) + tilt.dot(tilt))

    def scores(self, block: Floats, beta: Floats) -> Floats:
        """Φβ, for one β or for each row of several."""
        if not self.bare:
            return beta.dot(block.T)
        z = beta[..., 1:] @ block.T
        z += beta[..., :1]
        return z

    def sums(self, block: Floats, values: Floats) -> Floats:
        """Φᵀv, for one v or for each row of several."""
        if not self.bare:
            return values.dot(block)
        values = values.astype(np.float64, copy=False)
        # Here dot lets other threads run and @ does not, but dot would copy a block that has gaps.
        products = values.dot(block) if block.flags.forc else values @ block
        return np.concatenate([values.sum(axis=-1, keepdims=True), products], axis=-1)

    def gram(self, block: Floats, weights: Floats, share: float = 1) -> Floats:
        """ΦᵀWΦ, or an estimate of it from about that share of the rows."""
        if share < 1:
            block, weights = by_weight(block, weights, share)
        gram = weighted_gram(block, weights)
        return _bordered(gram, self.sums(block, weights)) if self.bare else gram

    def plain_gram(self, block: Floats, share: float) -> Floats:
        """The same with no weights, which spares a pass over the block."""
        few = block if share == 1 and block.flags.forc else block[:: int(1 / share)].copy("K")
        gram = few.T.dot(few)
        if self.bare:
            gram = _bordered(gram, self.sums(few, np.ones(len(few))))
        return gram if few is block else gram * (len(block) / len(few))


def _bordered(gram: Floats, sums: Floats) -> Floats:
    """Add the row and the column that belong to the constant."""
    whole = np.empty((len(sums), len(sums)))
    whole[0] = whole[:, 0] = sums
    whole[1:, 1:] = gram
    return whole


def _added(total: Terms, more: Terms) -> Terms:
    return tuple(a if b is None else operator.iadd(a, b) for a, b in zip(total, more, strict=True))
