"""All that goes with `fit`, beside its peers, and how it scales: `make bench-fit-features`."""

import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.special import logsumexp
from sklearn import metrics as their_metrics
from sklearn.linear_model import LogisticRegression

from benchmarks import peers
from benchmarks.fit import problem, summed_cost, whole_fit
from benchmarks.timing import describe_machine, interleaved, milliseconds
from companion import fit, fit_softmax, metrics

type Call = Callable[[], object]
type Race = tuple[str, Call, Mapping[str, Call]]


def after_fitting(X: np.ndarray, y: np.ndarray) -> Iterator[Race]:
    model, theirs = fit(X, y), LogisticRegression().fit(X, y)
    logit, z = sm.Logit(y, peers.with_ones(X)).fit(disp=False), model.log_odds(X)
    rivals = {
        "scikit-learn": partial(theirs.predict_proba, X),
        "statsmodels": lambda: logit.predict(peers.with_ones(X)),
    }
    yield "Prediction", partial(model.probability, X), rivals
    rivals = {"scikit-learn": partial(their_metrics.roc_auc_score, y, z)}
    yield "AUC", partial(metrics.roc_auc, y, z), rivals


def from_a_data_frame(X: np.ndarray, y: np.ndarray) -> Iterator[Race]:
    table, labels = pd.DataFrame(X).add_prefix("x"), pd.Series(y)
    solvers = peers.unpenalised(table, labels)
    rivals = peers.tuned(solvers, partial(summed_cost, X, y), fit(X, y).theta)
    yield "DataFrame", partial(whole_fit, table, labels), dict(rivals)


def mixed_columns(X: np.ndarray, y: np.ndarray) -> Iterator[Race]:
    """Less tidy than normal columns: a year, a skewed amount, and categories down to 2%."""
    mixed = X.copy()
    mixed[:, 0], mixed[:, 1] = np.round(2010 + 5 * X[:, 0]), 1000 * np.exp(X[:, 1])
    mixed[:, 2::2] = X[:, 2::2] > np.linspace(0, 2, X[:, 2::2].shape[1])
    cost = partial(summed_cost, mixed, y)
    rivals = peers.tuned(peers.unpenalised(mixed, y), cost, fit(mixed, y).theta)
    yield "Mixed columns", partial(whole_fit, mixed, y), dict(rivals)


def penalised(X: np.ndarray, y: np.ndarray) -> Iterator[Race]:
    strength = np.sqrt(len(y)) / 2

    def race(name: str, l1: float, l2: float, solvers: list[str]) -> Race:
        def cost(theta: np.ndarray) -> float:
            return (
                summed_cost(X, y, theta)
                + l1 * abs(theta[1:]).sum()
                + l2 / 2 * theta[1:] @ theta[1:]
            )

        mix = {"l1_ratio": l1 / strength}
        rivals = {"glum": partial(peers.glum, X, y, alpha=strength / len(y), **mix)}
        for solver in solvers:
            rival = partial(peers.scikit_learn, X, y, solver, alpha=strength, **mix)
            # liblinear penalises its intercept, unless that is given a large column.
            rivals[f"scikit-learn {solver}"] = partial(rival, intercept_scaling=100)
        ours = partial(fit, X, y, l1=l1, l2=l2)
        return name, ours, dict(peers.tuned(rivals, cost, ours().theta))

    yield race("Ridge", 0, strength, ["lbfgs", "newton-cholesky"])
    yield race("Lasso", strength, 0, ["liblinear", "saga"])


def four_classes(X: np.ndarray, _: np.ndarray) -> Iterator[Race]:
    rng = np.random.default_rng(1)
    scores = X @ rng.normal(size=(X.shape[1], 4)) / np.sqrt(X.shape[1])
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)

    def cost(theta: np.ndarray) -> float:
        z = theta[:, 0] + X @ theta[:, 1:].T
        return (logsumexp(z, axis=1) - z[np.arange(len(y)), y]).sum()

    solvers = {
        f"scikit-learn {solver}": partial(peers.scikit_learn, X, y, solver)
        for solver in ("lbfgs", "newton-cholesky")
    }
    theta = np.vstack([np.zeros(X.shape[1] + 1), fit_softmax(X, y).theta])
    yield "Softmax", partial(fit_softmax, X, y), dict(peers.tuned(solvers, cost, theta))


def importing(module: str) -> Call:
    return partial(subprocess.run, [sys.executable, "-c", f"import {module}"], check=True)


def report(size: str, name: str, ours: Call, rivals: Mapping[str, Call]) -> None:
    times = interleaved({"ours": ours, **rivals})
    own, fastest = times.pop("ours"), min(times, key=times.__getitem__)
    print(
        f"| {name} | {size} | {milliseconds(own)} | {fastest} | {milliseconds(times[fastest])} "
        f"| {times[fastest] / own:.1f} |",
        flush=True,
    )


def main() -> None:
    describe_machine("numpy", "scikit-learn", "statsmodels", "glum")
    print("| Task | Size | Ours, ms | Fastest peer | Its time, ms | Ratio |")
    print("|---|---|---:|---|---:|---:|")
    for races in (after_fitting, from_a_data_frame, mixed_columns, penalised, four_classes):
        for rows, columns in [(500, 5), (300_000, 30)]:
            for race in races(*problem(rows, columns, "correlated")):
                report(f"{rows:,} × {columns}", *race)
    modules = ("sklearn.linear_model", "statsmodels.discrete.discrete_model", "glum")
    report("", "Import", importing("companion"), {name: importing(name) for name in modules})

    print("\n| Rows of 20 columns | `fit`, ms | Per row, ns |\n|---:|---:|---:|")
    for rows in (100_000, 1_000_000, 10_000_000):
        taken = interleaved({"": partial(whole_fit, *problem(rows, 20, "independent"))})[""]
        print(f"| {rows:,} | {milliseconds(taken)} | {1e9 * taken / rows:.0f} |")


if __name__ == "__main__":
    main()
