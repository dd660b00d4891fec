"""The units that the solver works in, and the way back to the caller's.

Years or timestamps are nearly parallel to the constant column, and 1e200 cannot be squared. So
each column is centred and scaled. The weights in those units are called β, and the caller's θ.
"""

from typing import NamedTuple

import numpy as np

from companion.arrays import Floats


class Units(NamedTuple):
    """A row x becomes [1, (x − centre) / scale], times `mixing` if there is one."""

    centre: Floats
    scale: Floats
    mixing: Floats | None = None

    def features(self, block: Floats) -> Floats:
        """Rows of X as rows of Φ."""
        Phi = _transposed_with_ones(block)
        Phi[1:] -= self.centre[:, None]
        Phi[1:] /= self.scale[:, None]
        return (Phi if self.mixing is None else self.mixing.T @ Phi).T

    def theta(self, beta: Floats) -> Floats:
        """The caller's weights, for one β or for each row of several."""
        theta = beta.copy() if self.mixing is None else beta @ self.mixing.T
        slopes = theta[..., 1:]
        slopes /= self.scale
        theta.T[0] -= slopes.dot(self.centre).T
        return theta


def standardised(X: Floats) -> tuple[Units, Floats]:
    """Units that put each column of X between −1 and 1, and Φ in those units."""
    Phi = _transposed_with_ones(X)
    columns = Phi[1:]
    # A median, unlike a mean, ignores an outlier, and leaves the zeros of a rare indicator alone.
    few = columns[:, :: len(X) // 16 + 1].copy()
    few.sort()
    centre = few[:, few.shape[1] // 2, None]
    columns -= centre
    scale = np.abs(columns).max(axis=1, keepdims=True)
    scale[scale == 0.0] = 1.0
    columns /= scale
    return Units(centre[:, 0], scale[:, 0]), Phi.T


def _transposed_with_ones(X: Floats) -> Floats:
    """NumPy is quickest along long runs of memory, so each column of X is stored as a row."""
    Phi = np.empty((X.shape[1] + 1, len(X)))
    Phi[0], Phi[1:] = 1.0, X.T
    return Phi
