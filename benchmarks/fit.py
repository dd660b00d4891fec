"""`fit`, with its checks and standard errors, beside its peers: `make bench`."""

import statistics
import sys
import tracemalloc
from functools import partial

import numpy as np
from scipy.special import expit

from benchmarks import peers
from benchmarks.timing import describe_machine, interleaved, milliseconds
from companion import fit

SIZES = [(200, 3), (2_000, 10), (20_000, 20), (1_000_000, 20), (100_000, 200)]
KINDS = ["independent", "correlated", "badly scaled", "rare class"]


def problem(rows: int, columns: int, kind: str, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng([seed, rows, KINDS.index(kind)])
    X = rng.standard_normal((rows, columns))
    if kind == "correlated":  # 0.9 between neighbouring columns
        places = np.arange(columns)
        X = X @ np.linalg.cholesky(0.9 ** np.abs(places - places[:, None])).T
    z = X @ rng.standard_normal(columns)
    z *= 1.5 / z.std()
    if kind == "rare class":  # about 1%, or 8% of the smallest table
        z -= 5.6 if rows > 200 else 3.2
    if kind == "badly scaled":
        X = (X + rng.uniform(-10, 10, columns)) * np.geomspace(1e-3, 1e3, columns)
    return X, (rng.random(rows) < expit(z)).astype(float)


def summed_cost(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    return np.logaddexp(0, (1 - 2 * y) * (theta[0] + X @ theta[1:])).sum()


def whole_fit(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return fit(X, y).standard_errors


def extra_memory(X: np.ndarray, y: np.ndarray) -> float:
    tracemalloc.start()
    whole_fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / X.nbytes


def main(seed: int = 0) -> None:
    describe_machine("numpy", "scikit-learn", "statsmodels", "glum")
    print(
        "| Size | Data | `fit`, ms | Fastest peer | Its time, ms | Ratio "
        "| XᵀX alone, ms | Extra memory ÷ X |\n|---|---|---:|---|---:|---:|---:|---:|"
    )
    ratios = []
    for (rows, columns), kind in ((size, kind) for size in SIZES for kind in KINDS):
        X, y = problem(rows, columns, kind, seed)
        rivals = peers.tuned(peers.unpenalised(X, y), partial(summed_cost, X, y), fit(X, y).theta)
        # Exact standard errors need a product of this size, and no peer here computes them.
        own = {"ours": partial(whole_fit, X, y), "gram": partial(np.dot, X.T, X)}
        times = interleaved({**own, **dict(rivals)})
        ours, gram = times.pop("ours"), times.pop("gram")
        fastest = min(times, key=times.__getitem__)
        ratios.append(times[fastest] / ours)
        if_large = f"{milliseconds(gram)} | {extra_memory(X, y):.2f}" if X.size > 10**7 else "|"
        print(
            f"| {rows:,} × {columns} | {kind} | {milliseconds(ours)} | {fastest} "
            f"| {milliseconds(times[fastest])} | {ratios[-1]:.1f} | {if_large} |",
            flush=True,
        )
    print(
        f"\nLeast ratio {min(ratios):.1f}, geometric mean {statistics.geometric_mean(ratios):.1f}"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
