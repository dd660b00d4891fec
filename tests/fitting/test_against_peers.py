"""Generated problems against statsmodels and scikit-learn, and against first principles."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from companion import CollinearityError, SeparationError, fit, fit_softmax
from companion.fitting import likelihood_ratio_test
from tests.fitting.problems import assert_is_the_maximum, simulated

SIZES = [(40, 1), (300, 5), (5_000, 12), (40_000, 6)]


@pytest.mark.parametrize(("rows", "columns"), SIZES)
def test_grouped_counts_with_an_offset(rows, columns):
    rng = np.random.default_rng(rows)
    X = rng.normal(size=(rows, columns)) @ rng.normal(size=(columns, columns)) + 3
    trials, offset = rng.integers(1, 9, rows), rng.normal(size=rows)
    ones = rng.binomial(trials, expit(offset + (X[:, 0] - 3) / 3))
    counts, family = np.column_stack([ones, trials - ones]), sm.families.Binomial()
    peer = sm.GLM(counts, sm.add_constant(X), family, offset=offset).fit(tol=1e-13)
    model = fit(X, ones / trials, trials, offset)
    assert_allclose(model.theta, peer.params, rtol=1e-7)
    assert_allclose(model.standard_errors, peer.bse, rtol=1e-6)
    assert_allclose(
        [model.deviance, model.null_deviance, model.aic],
        [peer.deviance, peer.null_deviance, peer.aic],
    )


@pytest.mark.parametrize(("rows", "columns"), SIZES[1:])
def test_inference(rows, columns):
    X, y = simulated(rows, columns)
    X[:, 0] = X[:, 0] > 0.5
    model, peer = fit(X, y), sm.Logit(y, sm.add_constant(X)).fit(disp=False, tol=1e-13)
    effects, theirs = model.marginal_effects(X), peer.get_margeff(dummy=True)
    assert_allclose(effects["estimate"], theirs.margeff, rtol=1e-7)
    assert_allclose(effects["standard_error"], theirs.margeff_se, rtol=1e-5)
    assert_allclose(
        model.odds_ratios(0.9)[["lower", "upper"]], np.exp(peer.conf_int(0.1)[1:]), 1e-6
    )
    band = sm.GLM(y, sm.add_constant(X), sm.families.Binomial()).fit(tol=1e-13).get_prediction()
    assert_allclose(model.probability_interval(X)[["lower", "upper"]], band.conf_int(), rtol=1e-6)
    test = likelihood_ratio_test(fit(X[:, :0], y), model)
    assert_allclose(test, [peer.llr, columns, peer.llr_pvalue], rtol=1e-4)
    assert_allclose(model.bic, peer.bic)


@pytest.mark.parametrize(("rows", "columns"), [*SIZES, (30, 200)])
@pytest.mark.parametrize(("l2", "l1"), [(2, 0), (0, 2), (0.5, 1)])
def test_a_penalised_fit_meets_the_conditions_for_a_minimum(rows, columns, l2, l1):
    X, y = simulated(rows, columns)
    X = X * np.geomspace(0.1, 30, columns) + 5
    theta = fit(X, y, l2=l2, l1=l1).theta
    residual = expit(theta[0] + X @ theta[1:]) - y
    pull, kept = X.T @ residual + l2 * theta[1:], theta[1:] != 0
    assert abs(residual.sum()) < 1e-6
    assert_allclose(pull[kept], -l1 * np.sign(theta[1:][kept]), atol=1e-5)
    assert (np.abs(pull[~kept]) <= l1 + 1e-6).all()


@pytest.mark.parametrize("rows", [200, 30_000])
def test_softmax(rows):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 3))
    y = np.argmax(X @ rng.normal(size=(3, 4)) + rng.gumbel(size=(rows, 4)), axis=1)
    model, peer = fit_softmax(X, y), sm.MNLogit(y, sm.add_constant(X)).fit(disp=False, tol=1e-13)
    assert_allclose(model.theta, peer.params.T, rtol=1e-7)
    assert_allclose(model.standard_errors, peer.bse.T, rtol=1e-6)
    # Its default strength is 1, and dividing X by 3 multiplies that by 9.
    ridge = LogisticRegression(tol=1e-12, solver="newton-cg").fit(X / 3, y)
    assert_allclose(fit_softmax(X, y, l2=9).probability(X), ridge.predict_proba(X / 3), rtol=1e-5)


def test_two_classes_give_the_logistic_fit():
    X, y = simulated(300, 3)
    assert_allclose(fit_softmax(X, y).theta[0], fit(X, y).theta)
    assert_allclose(fit_softmax(X, y, l2=4).theta[0], fit(X, y, l2=2).theta, rtol=1e-6)


def overlaps(Phi, y):
    """Stiemke's theorem: the maximum exists if positive weights can balance the signed rows."""
    signed = Phi.T * np.where(y, 1, -1)
    return linprog(
        np.zeros(len(y)), A_eq=signed, b_eq=np.zeros(len(signed)), bounds=(1, None)
    ).success


@settings(max_examples=400)
@given(st.integers(0, 2**32 - 1), st.integers(3, 24), st.integers(1, 4), st.integers(2, 5))
def test_every_small_table_is_fitted_or_refused_for_the_true_reason(seed, rows, columns, levels):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, levels, (rows, columns)), rng.random(rows) < 0.5
    y[:2] = True, False
    Phi = np.column_stack([np.ones(rows), X])
    if np.linalg.matrix_rank(Phi) <= columns:
        with pytest.raises(CollinearityError):
            fit(X, y)
    elif overlaps(Phi, y):
        assert_is_the_maximum(fit(X, y), X, y)
    else:
        with pytest.raises(SeparationError):
            fit(X, y)


@given(arrays(int, 60, elements=st.integers(1, 4)), st.permutations(range(60)))
def test_weights_repeat_rows_and_order_is_nothing(counts, order):
    X, y = simulated(60, 2)
    weighted = fit(X[order], y[order], counts[order])
    repeated = fit(np.repeat(X, counts, axis=0), np.repeat(y, counts))
    assert_allclose(weighted.theta, repeated.theta, atol=1e-10)
    assert_allclose(weighted.standard_errors, repeated.standard_errors, rtol=1e-6)


@pytest.mark.parametrize("unit", [1, 1e4, 1e6, 1e8, 1e12])
def test_a_ridge_shares_a_weight_among_dependent_columns_in_any_unit(unit):
    X, y = simulated(200, 2)
    x, group = X[:, :1] * unit, X[:, 1] > 0
    # Rotating (x, x, 3x) leaves one column of length √11·x, and (g, 1 − g) one of √2·g.
    rotated = fit(np.column_stack([np.sqrt(11) * x, np.sqrt(2) * group]), y, l2=1)
    model = fit(np.column_stack([x, x, 3 * x, group, ~group]), y, l2=1)
    assert_allclose(model.theta[1:4], rotated.theta[1] * np.array([1, 1, 3]) / np.sqrt(11), 1e-6)
    assert_allclose(model.theta[4:], rotated.theta[2] * np.array([1, -1]) / np.sqrt(2), 1e-6)


@pytest.mark.parametrize("factor", [1e-200, 1e-40, 1e40, 1e200])
@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize("rows", [200, 100_000])
def test_scaling_the_weights_and_the_penalty_together_changes_nothing(factor, penalty, rows):
    X, y = simulated(rows, 3)
    scaled = fit(X, y, np.full(rows, factor), **{penalty: 2 * factor})
    assert_allclose(scaled.theta, fit(X, y, **{penalty: 2}).theta, rtol=1e-6)
