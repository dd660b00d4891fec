"""The caller's X, read a block of rows at a time so that it is never copied whole."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.arrays import Floats, as_floats, is_pandas
from companion.fitting.errors import listed

type Rows = slice | NDArray[np.intp]
BLOCK = 2**18  # numbers in a block: two megabytes, which stays in the processor's cache


def row_blocks(rows: int, columns: int) -> list[slice]:
    """Cut the rows into blocks. A wide table needs tall ones for matrix products to be quick."""
    fitting = min(BLOCK // (columns + 1), 65536)
    height = max(fitting, 2560)
    if rows <= max(height, 2 * fitting):  # too few to share among threads
        return [slice(0, rows)]
    count = 2 * math.ceil(rows / height / 2)  # so that two threads share them evenly
    return [slice(k * rows // count, (k + 1) * rows // count) for k in range(count)]


@lru_cache
def _numbered(columns: int) -> tuple[str, ...]:
    return tuple(f"x{j + 1}" for j in range(columns))


class Table:
    """Numeric columns with names. `source` is one 2-D array, or a list of columns."""

    def __init__(self, source: Any, rows: int, names: Sequence[str] | None, index: Any = None):
        self.source, self.rows, self.index = source, rows, index
        self.columns = len(source) if isinstance(source, list) else source.shape[1]
        self.named = names is not None
        self.names = tuple(names) if names else _numbered(self.columns)

    def take(self, rows: Rows) -> Floats:
        """Those rows as float64: a view, if they are already stored in that way."""
        if isinstance(self.source, list):
            return np.array([column[rows] for column in self.source], dtype=np.float64).T
        block = self.source[rows]
        if block.dtype == float and (block.flags.forc or min(block.strides) == 8):
            return block
        return block.astype(np.float64)

    def column(self, j: int) -> Any:
        """One column, in the type in which it is stored."""
        return self.source[j] if isinstance(self.source, list) else self.source[:, j]

    def blocks(self) -> Iterator[tuple[slice, Floats]]:
        """Each block of rows, with its position."""
        return ((rows, self.take(rows)) for rows in row_blocks(self.rows, self.columns))

    def require_finite(self) -> None:
        """Name the first missing or infinite value."""
        for rows, block in self.blocks():
            if not np.isfinite(block).all():
                i, j = np.argwhere(~np.isfinite(block))[0]
                where = row_name(rows.start + i, self.index)
                raise not_finite(f"column {self.names[j]!r} of X", block[i, j], where)


def row_name(position: int, index: Any) -> str:
    """A row as its owner knows it: by its label in a pandas index, or else by its position."""
    label = int(position) if index is None else index[position : position + 1].tolist()[0]
    return f"row {label!r}" + ("" if label == position else f" (position {position})")


def not_finite(what: str, value: float, where: str) -> ValueError:
    """The error for one missing or infinite value."""
    kind = "a missing value (NaN)" if np.isnan(value) else "an infinite value"
    return ValueError(f"{what} has {kind} in {where}. Drop such rows, or fill them in.")


def as_array(values: Any) -> NDArray[Any]:
    """A NumPy array in which pandas' NA and masked entries have become NaN."""
    if type(values) is np.ndarray:
        return values
    if is_pandas(values):
        array = values.to_numpy()
        return values.to_numpy(object, na_value=np.nan) if array.dtype == object else array
    if hasattr(values, "filled"):
        return values.astype(np.float64).filled(np.nan)
    return np.asarray(values)


def read_table(X: Any, names: Sequence[str] | None = None) -> Table:
    """Read an array, list, Series or DataFrame. With `names`, pick those columns of a DataFrame."""
    if is_pandas(X):
        return _read_pandas(X, names)
    if hasattr(X, "toarray"):
        raise ValueError("X is a sparse matrix: pass X.toarray()")
    try:
        array = as_array(X)
    except ValueError:
        raise ValueError("the rows of X must all have the same length") from None
    if array.ndim > 2:
        raise ValueError(f"X must be a table of rows and columns, but has shape {array.shape}")
    if array.ndim < 2:
        array = array.reshape(-1, 1)
    if array.dtype.kind in "biuf" or not array.size:
        return Table(array, len(array), None)
    # One word in a list turns all its numbers into text, so go back to the original.
    cells = np.asarray(X, dtype=object).reshape(array.shape) if array.dtype.kind == "U" else array
    return Table([_numbers(c, f"x{j + 1}") for j, c in enumerate(cells.T)], len(array), None)


def _read_pandas(X: Any, wanted: Sequence[str] | None) -> Table:
    if X.ndim == 1:
        if wanted and len(wanted) > 1 and set(wanted) <= set(map(str, X.index)):
            return _read_pandas(X.to_frame().T, wanted)  # one row, as from table.iloc[0]
        name = "x1" if X.name is None else str(X.name)
        if X.name is None or not wanted or wanted[0] == name:
            column = _pandas_column(X, name)[:, None]
            return Table(column, len(X), None if X.name is None else [name], X.index)
        X = X.to_frame()
    names = [str(name) for name in X.columns.tolist()]
    if len(set(names)) < len(names):
        repeated = [n for n, count in Counter(names).items() if count > 1 and n in (wanted or [n])]
        if repeated:
            raise ValueError(f"X has more than one column called {listed(repeated)}: rename them")
    if wanted is not None and names != list(wanted):
        position = {name: j for j, name in enumerate(names)}
        if missing := [name for name in wanted if name not in position]:
            raise ValueError(
                f"X lacks {listed(missing)}, which the model was fitted on. It has "
                f"{listed(names) or 'no columns'}. To match by position, pass X.to_numpy()."
            )
        columns = [_pandas_column(X.iloc[:, position[name]], name) for name in wanted]
        return Table(columns or np.empty((len(X), 0)), len(X), wanted, X.index)
    types = set(X.dtypes.tolist())
    if all(isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in types):
        if len(X) * len(names) <= BLOCK:
            return Table(X.to_numpy(None if len(types) == 1 else float), len(X), names, X.index)
        # pandas hands out the same memory twice only if it holds the table as one array.
        if np.may_share_memory(X.iloc[:1].to_numpy(), X.iloc[:1].to_numpy()):
            return Table(X.to_numpy(), len(X), names, X.index)
    columns = [_pandas_column(c, name) for name, (_, c) in zip(names, X.items(), strict=True)]
    return Table(columns, len(X), names, X.index)


def _pandas_column(column: Any, name: str) -> NDArray[Any]:
    if column.dtype.name == "category":
        raise _needs_encoding(name, "categories")
    return _numbers(as_array(column), name)


def _numbers(values: NDArray[Any], name: str) -> NDArray[Any]:
    if values.dtype.kind in "biuf":
        return values
    if values.dtype.kind in "mM":
        raise ValueError(
            f"column {name!r} of X holds dates or durations. Turn them into numbers, such as "
            "days since the first: (dates - dates.min()).dt.days"
        )
    if (text := next((v for v in values if isinstance(v, str | bytes)), None)) is not None:
        raise _needs_encoding(name, f"text, such as {str(text)!r}")
    return as_floats(values, f"column {name!r} of X")


def _needs_encoding(name: str, content: str) -> ValueError:
    return ValueError(
        f"column {name!r} of X holds {content}, and the model needs numbers. Give each category "
        f"but one a 0/1 column of its own: pd.get_dummies(X, columns=[{name!r}], drop_first=True). "
        "If the values are meant as numbers, convert them with pd.to_numeric."
    )
