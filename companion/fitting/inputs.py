"""Checks on everything but X: the labels, weights, offsets and options."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.arrays import Floats, as_floats, is_pandas, require
from companion.fitting.errors import listed
from companion.fitting.tables import as_array, not_finite, row_name


def _row(values: Any, position: Any) -> str:
    return row_name(int(position), values.index if is_pandas(values) else None)


def one_per_row(values: Any, name: str, rows: int) -> NDArray[Any]:
    """A flat array of the right length. A single column counts as flat."""
    array = as_array(values)
    if array.shape not in ((rows,), (rows, 1)):
        raise ValueError(
            f"X has {rows} rows, so {name} must hold {rows} values, but has shape {array.shape}"
        )
    return array.reshape(rows)


def _finite_per_row(values: Any, name: str, rows: int) -> Floats:
    numbers = as_floats(one_per_row(values, name, rows), name)
    if not (finite := np.isfinite(numbers)).all():
        raise not_finite(name, numbers[finite.argmin()], _row(values, finite.argmin()))
    return numbers


def read_weights(weights: Any, rows: int) -> Floats | None:
    """How many cases each row stands for."""
    if weights is None:
        return None
    numbers = _finite_per_row(weights, "weights", rows)
    require(numbers >= 0, numbers, "weights must not be negative")
    require(numbers <= 1e290, numbers, "weights must be at most 1e290, or their sums overflow")
    if not numbers.any():
        raise ValueError("all the weights are 0, so there is nothing to fit")
    return numbers


def read_offset(offset: Any, rows: int) -> Floats | None:
    """A known part of each row's log-odds. One number serves for every row."""
    if offset is None:
        return None
    each = np.broadcast_to(offset, rows) if np.ndim(offset) == 0 else offset
    return _finite_per_row(each, "offset", rows)


def read_labels(y: Any, rows: int) -> NDArray[Any]:
    """Labels of any type, none of them missing."""
    if not rows:
        raise ValueError("X has no rows, so there is nothing to fit")
    labels = one_per_row(y, "y", rows)
    if labels.dtype.kind == "U" and not isinstance(y, np.ndarray):
        labels = np.asarray(y, dtype=object).reshape(rows)  # or a NaN among words becomes "nan"
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        return _finite_per_row(y, "y", rows)
    if labels.dtype == object:
        missing = (labels != labels) | np.equal(labels, np.array(None))
        if missing.any():
            raise not_finite("y", math.nan, _row(y, missing.argmax()))
    return labels


def classes_and_codes(labels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The distinct labels in sorted order, and each row's position among them."""
    try:
        # Sorting a million Python strings is slow, and a set leaves only a few to sort.
        distinct = np.array(list(set(labels)), dtype=object) if labels.dtype == object else labels
        classes = np.unique(distinct)
    except TypeError:
        raise ValueError("y mixes labels of different types, such as text and numbers") from None
    return classes, np.searchsorted(classes, labels)


def read_outcome(y: Any, rows: int, positive: Any, weighted: bool) -> NDArray[Any]:
    """Booleans for single cases, or floats from 0 to 1 if some row is a group with a share."""
    labels = read_labels(y, rows)
    if positive is None:
        if labels.dtype == object and all(isinstance(v, Real | np.bool_) for v in labels):
            labels = labels.astype(np.float64)
        if labels.dtype.kind in "biuf":
            ones = labels == 1
            if np.count_nonzero(ones) == np.count_nonzero(labels != 0):
                return ones
            if labels.min() >= 0 and labels.max() <= 1:
                if weighted:
                    return labels.astype(np.float64, copy=False)
                raise ValueError(
                    "y holds shares between 0 and 1: pass each row's number of trials as weights="
                )
    classes, codes = classes_and_codes(labels)
    found = classes.tolist()
    if len(found) > 2:
        raise ValueError(
            f"y must have two classes, but holds {listed(found, 6)}. For more classes use "
            "fit_softmax. For counts of successes pass y=successes / trials, weights=trials."
        )
    if positive is None:
        raise ValueError(
            f"y holds {listed(found)}, not 0 and 1. Say which label is class 1, "
            f"as in positive={found[-1]!r}."
        )
    if positive not in found:
        raise ValueError(f"positive={positive!r} is not in y, which holds {listed(found)}")
    return codes == found.index(positive)


def read_strength(value: Any, name: str) -> float:
    """The strength of a penalty."""
    if not isinstance(value, (float, Real)) or not 0 <= float(value) < math.inf:
        raise ValueError(f"{name} must be a finite number, 0 or more, but got {value!r}")
    return float(value)
