"""The cheap steps: they should leave Newton's method one exact pass, and never alter its answer."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

from companion import fit, fit_softmax
from companion.fitting import approach
from companion.fitting.objective import Objective
from companion.fitting.sampling import by_weight, spread_out
from companion.loss import rough_residuals, row_terms
from tests.fitting.problems import assert_is_the_maximum, simulated


@pytest.fixture
def exact_passes(monkeypatch):
    passes, evaluate = [], Objective.evaluate

    def counted(self, beta, share=1, rough=False):
        passes.extend([] if rough else [beta])
        return evaluate(self, beta, share, rough)

    monkeypatch.setattr(Objective, "evaluate", counted)
    return passes


KINDS = {
    "plain": lambda x: x,
    "years": lambda x: np.round(2010 + 5 * x),
    "skewed": np.exp,
    "rare category": lambda x: x > 2.5,
}


@pytest.mark.parametrize("rows", [3_000, 100_000])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("intercept", [0, -3])
def test_one_exact_pass_is_enough(exact_passes, rows, kind, intercept):
    X, y = simulated(rows, 8, intercept=intercept)
    X[:, 0] = KINDS[kind](X[:, 0])
    y[X[:, 0].argmax()], y[np.argsort(X[:, 0])[-2]] = True, False
    assert_is_the_maximum(fit(X, y), X, y)
    assert len(exact_passes) == 1


@pytest.mark.parametrize("options", [{"l2": 30}, {"l1": 30}, {"weights": np.arange(100_000) % 3}])
def test_so_it_is_with_options(exact_passes, options):
    fit(*simulated(100_000, 8), **options)
    assert len(exact_passes) == 1


def test_so_it_is_with_three_classes(exact_passes):
    X, y = simulated(100_000, 8)
    fit_softmax(X, y + (np.arange(len(y)) % 5 == 0).astype(int))
    assert len(exact_passes) == 1


def test_a_sample_that_sees_two_equal_columns_is_given_up(exact_passes):
    X, y = simulated(200_000, 3)
    few = np.arange(7, len(X), 16_000)
    X[:, 2] = X[:, 1]
    X[few, 2] += 1
    assert_is_the_maximum(fit(X, y), X, y)
    assert len(exact_passes) <= 2


def test_a_bad_approach_cannot_change_the_answer(monkeypatch):
    X, y = simulated(500, 3)
    monkeypatch.setattr(approach, "_long_steps", lambda *_: (np.array([9.0, -20, 5, 30]), True))
    assert_is_the_maximum(fit(X, y), X, y)


def test_the_corrected_inverse_is_that_of_the_textbook_update():
    rng = np.random.default_rng(0)
    guess, truth = (np.cov(rng.normal(size=(4, 30))) for _ in range(2))
    step = rng.normal(size=4)
    change, expected = truth @ step, guess @ step
    updated = guess + np.outer(change, change) / (step @ change)
    updated -= np.outer(expected, expected) / (step @ expected)
    assert_allclose(approach._corrected(np.linalg.inv(guess), step, change), np.linalg.inv(updated))


def test_a_sample_by_weight_stands_for_all_the_rows():
    rng = np.random.default_rng(0)
    X, weights = rng.normal(1, 1, (50_000, 2)), rng.lognormal(0, 2, 50_000)
    rows, counts = by_weight(X, weights, 0.1)
    assert len(rows) < 5_500
    assert counts.max() == weights.max()
    assert_allclose((rows.T * counts) @ rows, (X.T * weights) @ X, rtol=0.05)


@pytest.mark.parametrize("total", [1, 255, 257, 10**9])
def test_spread_out_positions_are_in_range_and_in_order(total):
    positions = spread_out(total, 256)
    assert len(positions) == min(total, 256)
    assert 0 <= positions[0] <= positions[-1] < total
    assert (np.diff(positions) >= 0).all()


@pytest.mark.parametrize("reach", [5, 60, 900])
def test_rough_terms_keep_about_seven_digits(reach):
    z, y = np.linspace(-reach, reach, 4_000), np.arange(4_000) % 2
    sign = (1 - 2 * y).astype(np.float32)
    with np.errstate(all="ignore"):
        rough, residuals = row_terms(sign, z, rough=True), rough_residuals(sign, -z)
    assert rough.cost == pytest.approx(np.logaddexp(0, sign * z).sum(), rel=1e-6)
    for found in rough.residual, residuals:
        assert_allclose(found, expit(z) - y, atol=3e-7)


def test_no_step_is_tried_once_a_value_is_missing(monkeypatch):
    X, y = simulated(100_000, 3)
    X[7, 1] = np.nan
    monkeypatch.setattr(approach, "line_search", lambda *_: pytest.fail("a step was tried"))
    with pytest.raises(ValueError, match=r"'x2'.* row 7"):
        fit(X, y)
