"""The ways in which data can have no answer."""

from collections.abc import Iterable


class SeparationError(ValueError):
    """A boundary splits the classes without error, so the likelihood has no maximum."""


class CollinearityError(ValueError):
    """Some column is a combination of the others, so many θ fit equally well."""


class ConvergenceError(ValueError):
    """The solver did not reach the minimum. Its last θ is not an answer, and is not returned."""


def not_reached() -> ConvergenceError:
    """The error for a solver that has run out of steps, or of directions to step in."""
    return ConvergenceError(
        "the solver did not reach the minimum. The classes may be all but separated, or the "
        "weights or offsets may span too many orders of magnitude. A larger l2= usually helps."
    )


def listed(items: Iterable[object], most: int = 12) -> str:
    """Names for a message: 'a', 'b' and 'c'."""
    shown = [repr(item) for item in items]
    if len(shown) > most:
        shown[most:] = [f"{len(shown) - most} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
