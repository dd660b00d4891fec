"""Dependent columns, which are refused, and nearly dependent ones, which are untangled.

Forming ΦᵀΦ loses twice as many digits as Φ itself does, and cannot tell the two apart. A QR
factorisation can.
"""

from collections.abc import Iterable

import numpy as np

from companion.arrays import Floats
from companion.fitting.design import Design
from companion.fitting.errors import CollinearityError, listed
from companion.fitting.units import Units

DEPENDENT = 1e-11  # a combination of columns that cancels to this share of their size is zero


def typical_units(design: Design) -> Units:
    """Each column's median, and its median distance from that: units that no outlier can sway."""
    centre, scale = np.zeros(design.width - 1), np.ones(design.width - 1)
    for j in range(design.width - 1):
        column = design.column(j)
        centre[j] = np.partition(column, len(column) // 2)[len(column) // 2]
        distance = np.abs(column - centre[j])
        if (differs := distance > 4 * np.spacing(abs(centre[j]))).any():
            scale[j] = np.quantile(distance[differs], 0.5, method="lower")
    return Units(centre, scale)


def levelled(block: Floats) -> Floats:
    """Rows scaled to one size. That changes neither the rank nor the side that a row is on."""
    return block / np.abs(block).max(axis=1, keepdims=True)


def triangle(blocks: Iterable[Floats], width: int) -> Floats:
    """The R of a QR factorisation of the stacked blocks."""
    R = np.zeros((width, width))
    for block in blocks:
        R = np.asarray(np.linalg.qr(np.vstack([R, block]), mode="r"))
    return R


def untangled(design: Design, R: Floats) -> Design:
    """The design in units in which its columns are at right angles. The constant stays first."""
    mixing = np.linalg.inv(R / R[0, 0])
    if design.units.mixing is not None:
        mixing = design.units.mixing @ mixing
    return design.in_units(design.units._replace(mixing=mixing))


def _dependences(design: Design) -> tuple[Floats, Floats, Floats]:
    """R, the lengths of its columns, and the combinations of the columns so scaled that cancel."""
    table, (centre, scale, _) = design.table, design.units
    R = triangle((levelled(block) for _, block in design.full_blocks()), design.width)
    lengths = np.linalg.norm(R, axis=0)
    lengths[lengths == 0] = 1
    _, sizes, directions = np.linalg.svd(R / lengths)
    # The stored numbers are themselves rounded, by an amount that centring does not reduce.
    types = [table.column(j).dtype for j in range(table.columns)]
    precision = np.array([np.finfo(t if t == np.float32 else float).eps for t in types])
    rounding = np.append(0, precision * (1 + np.abs(centre / scale) * lengths[0] / lengths[1:]))
    return R, lengths, directions[sizes <= np.maximum(DEPENDENT, np.abs(directions) @ rounding)]


def shortest_alike(design: Design, theta: Floats) -> Floats:
    """For each row of `theta`, the θ with the same log-odds that a ridge likes best."""
    design = design.in_units(typical_units(design))
    _, lengths, null = _dependences(design)
    if not len(null):
        return theta
    # Give each dependence a row of its own, so that rounding in one cannot swamp another.
    for k in range(len(null)):
        pivot = np.abs(null[k]).argmax()
        own = null[k] / null[k, pivot]
        null -= np.outer(null[:, pivot], own)
        null[k] = own
    free = design.units.theta(np.where(np.abs(null) > 1e-9, null, 0) / lengths)
    free /= np.abs(free[:, 1:]).max(axis=1, keepdims=True)
    return theta - np.linalg.lstsq(free[:, 1:].T, theta[:, 1:].T)[0].T @ free


def require_independent(design: Design) -> Floats:
    """Raise CollinearityError if some column is a combination of others. Otherwise return R."""
    if design.rows < design.width:
        raise CollinearityError(
            f"there are {design.width} weights to find from only {design.rows} rows, so many θ fit "
            "equally well. Use fewer columns, or pass l2= or l1=."
        )
    R, _, null = _dependences(design)
    if not len(null):
        return R
    involved = np.linalg.norm(null, axis=0)[1:]
    names = [design.table.names[j] for j in np.flatnonzero(involved > 1e-5 * involved.max())]
    if len(names) == len(null):
        problem = f"X is constant in {listed(names)}, and the model already has an intercept"
        remedy = "Drop " + ("that column" if len(names) == 1 else "those columns")
    else:
        problem = f"the columns {listed(names)} are dependent: one can be worked out from the rest"
        remedy = f"Drop {len(null)} of them (of a category's 0/1 columns, leave one out)"
    raise CollinearityError(f"{problem}, so many θ fit equally well. {remedy}, or pass l2=.")
