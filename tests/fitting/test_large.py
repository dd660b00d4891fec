"""A million rows, arranged so that any sample of them misleads."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from companion import CollinearityError, SeparationError, fit, fit_softmax
from tests.fitting.problems import assert_is_the_maximum, simulated

ROWS = 1_000_000
FEW = [17, 333_334, 700_001, 999_998]


@pytest.fixture
def data():
    return simulated(ROWS, 4)


def with_rare_category(X, y, outcomes):
    X[:, 3] = 0
    X[FEW, 3], y[FEW] = 1, outcomes
    return X, y


@pytest.mark.parametrize("key", ["as drawn", "label", "feature", "alternating"])
def test_row_order(data, key):
    X, y = data
    order = {
        "as drawn": np.arange(ROWS),
        "label": np.argsort(y),
        "feature": np.argsort(X[:, 0]),
        "alternating": np.argsort(y).reshape(32, -1).T.ravel(),
    }[key]
    assert_is_the_maximum(fit(X[order], y[order]), X, y)


def test_a_class_of_four(data):
    X, y = data[0], np.isin(np.arange(ROWS), FEW)
    assert_is_the_maximum(fit(X, y), X, y)


def test_a_category_of_four(data):
    X, y = with_rare_category(*data, [1, 1, 1, 0])
    assert_is_the_maximum(fit(X, y), X, y)


def test_a_category_of_four_that_agree_is_separation(data):
    with pytest.raises(SeparationError, match="by 'x4'"):
        fit(*with_rare_category(*data, True))


def test_separation_by_a_combination_and_its_undoing_by_one_row(data):
    X, _ = data
    y = X[:, 0] + X[:, 2] > 0.3
    with pytest.raises(SeparationError, match="'x1' and 'x3'"):
        fit(X, y)
    y[FEW[1]] ^= True
    assert_is_the_maximum(fit(X, y), X, y)


def test_dependent_columns_and_their_undoing_by_four_rows(data):
    X, y = data
    X[:, 3] = X[:, 0] - 2 * X[:, 1]
    with pytest.raises(CollinearityError, match="'x1', 'x2' and 'x4'"):
        fit(X, y)
    X[FEW, 3] += 1
    y[FEW] = [0, 1, 0, 1]
    model = fit(X, y)
    plain = fit(*with_rare_category(X.copy(), y, y[FEW]))
    assert model.theta[4] == pytest.approx(plain.theta[4], rel=1e-6)
    assert model.standard_errors[4] == pytest.approx(plain.standard_errors[4], rel=1e-6)


@pytest.mark.parametrize(("value", "kind"), [(np.nan, "a missing"), (-np.inf, "an infinite")])
@pytest.mark.parametrize("options", [{}, {"l2": 1}, {"l1": 1}, {"firth": True}])
def test_one_bad_value_is_located(data, value, kind, options):
    X, y = data
    X[FEW[2], 1] = value
    with pytest.raises(ValueError, match=f"'x2' of X has {kind}.* row 700001"):
        fit(X, y, **options)


def test_offsets_and_uneven_weights(data):
    X, _ = data
    rng = np.random.default_rng(1)
    offset, weights = rng.normal(8, 3, ROWS), rng.lognormal(0, 2, ROWS)
    y = rng.random(ROWS) < expit(offset - 9 + X[:, 0])
    assert_is_the_maximum(fit(X, y, weights, offset), X, y, weights, offset)


def test_timestamps_and_tiny_units(data):
    X, y = data
    scale = np.array([3600, 1e-9, 1, 1e12])
    plain, awkward = fit(X, y), fit(X * scale + [1.7e9, 0, 2020, 0], y)
    np.testing.assert_allclose(awkward.theta[1:] * scale, plain.theta[1:], rtol=1e-8)
    np.testing.assert_allclose(awkward.standard_errors[1:] * scale, plain.standard_errors[1:], 1e-6)


def test_softmax_finds_a_separated_class_of_four(data):
    X, y = with_rare_category(*data, True)
    labels = np.where(X[:, 3] == 1, 2, y)
    with pytest.raises(SeparationError, match=r"class 2 is separated.*'x4'"):
        fit_softmax(X, labels)


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, np.float32, pd.DataFrame])
def test_extra_memory_is_under_half_of_x(form):
    X, y = simulated(500_000, 20)
    X = form(X)
    tracemalloc.start()
    fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < np.asarray(X).nbytes / 2


@pytest.mark.parametrize("rows", [200, 150_000])
@pytest.mark.parametrize("outlier", [1e30, 1e160])
@pytest.mark.parametrize("options", [{}, {"l2": 1}])
def test_an_outlier_on_its_own_side_changes_nothing(rows, outlier, options):
    X, y = simulated(rows, 2)
    without = fit(X[1:], y[1:], **options).theta
    X[0, 0], y[0] = outlier, without[1] > 0
    np.testing.assert_allclose(fit(X, y, **options).theta, without, rtol=1e-6)
