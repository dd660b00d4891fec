"""What `fit` and its model accept, and what they say about the rest."""

import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from companion import CollinearityError, SeparationError, fit, fit_softmax
from companion.fitting import ConvergenceError, approach, likelihood_ratio_test, solver
from tests.fitting.problems import simulated

X, Y = simulated(80, 2)
TABLE = pd.DataFrame(X, columns=["age", "dose"], index=range(100, 180))
LABELS = pd.Series(Y, index=TABLE.index)


def spoilt(column, value, kind=float):
    table = TABLE.astype({column: kind})
    table.loc[107, column] = value
    return table


@pytest.mark.parametrize(
    ("features", "labels"),
    [
        (X.tolist(), Y.tolist()),
        (np.asfortranarray(X), Y[:, None]),
        (TABLE, LABELS.astype("Int64")),
        (TABLE.astype("Float64"), LABELS.astype("boolean")),
        (TABLE.astype(object), LABELS.to_frame()),
        (X[::-1], Y[::-1].astype(np.float32)),
    ],
)
def test_containers(features, labels):
    assert_allclose(fit(features, labels).theta, fit(X, Y).theta)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": spoilt("dose", np.nan)}, r"'dose' of X has a missing.*row 107 \(position 7\)"),
        ({"X": spoilt("dose", pd.NA, "Float64")}, "'dose' of X has a missing.*row 107"),
        ({"X": spoilt("age", np.inf)}, "'age' of X has an infinite.*row 107"),
        ({"X": spoilt("age", "old", object)}, "'age' of X holds text.*get_dummies"),
        ({"X": TABLE.assign(ward=pd.Categorical(Y))}, "'ward' of X holds categories"),
        ({"X": TABLE.assign(day=pd.Timestamp("2027"))}, "'day' of X holds dates"),
        ({"X": TABLE.set_axis(["a", "a"], axis=1)}, "more than one column called 'a'"),
        ({"X": np.ma.masked_greater(X, 2)}, "a missing value"),
        ({"X": X + 1j}, "real numbers"),
        ({"X": [[1, 2], [3]]}, "same length"),
        ({"X": np.zeros((0, 2)), "y": []}, "no rows"),
        ({"y": LABELS.sample(frac=1, random_state=0)}, "different indexes"),
        ({"weights": pd.Series(np.ones(80))}, "different indexes"),
        ({"y": Y[1:]}, "80 rows"),
        ({"y": np.where(Y, 1, np.nan)}, "y has a missing"),
        ({"y": np.arange(80) % 3}, "fit_softmax"),
        ({"y": Y / 2}, "weights="),
        ({"positive": "yes"}, "not in y"),
        ({"weights": -np.ones(80)}, "must not be negative"),
        ({"weights": np.zeros(80)}, "all the weights are 0"),
        ({"offset": np.full(80, np.inf)}, "offset has an infinite"),
        ({"l2": -1}, "0 or more"),
        ({"l1": np.nan}, "0 or more"),
        ({"l2": 1, "firth": True}, "one kind of penalty"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        fit(**{"X": TABLE, "y": LABELS, **arguments})


def test_data_with_no_answer():
    with pytest.raises(SeparationError, match="every case is in class 1"):
        fit(X, np.ones(80), l2=1)
    with pytest.raises(CollinearityError, match="constant in 'site'"):
        fit(TABLE.assign(site=0.1), Y)
    with pytest.raises(CollinearityError, match="only 3 rows"):
        fit(np.eye(3), [0, 1, 1])
    with pytest.raises(ValueError, match="limit is 10,000"):
        fit_softmax(np.arange(6000), np.arange(6000))


def test_a_row_of_weight_zero_cannot_hide_separation():
    with pytest.raises(SeparationError):
        fit([1, 2, 3, 4, 5], [0, 0, 1, 1, 0], weights=[1, 1, 1, 1, 0])


@pytest.mark.parametrize("options", [{}, {"l2": 1}, {"firth": True}])
def test_an_unconverged_fit_is_not_returned(monkeypatch, options):
    for module in (approach, solver):
        monkeypatch.setattr(module, "line_search", lambda *_: None)
    with pytest.raises(ConvergenceError):
        fit(X, Y, **options)


def test_a_model_keeps_nothing_of_x_and_can_be_saved():
    features = X.copy()
    model = fit(features, Y)
    before = repr(model.summary()), model.probability_interval(X).to_dict()
    features[:] = 0
    for copy in (model, pickle.loads(pickle.dumps(model))):
        assert (repr(copy.summary()), copy.probability_interval(X).to_dict()) == before


def test_prediction_checks_its_input():
    model = fit(TABLE, LABELS)
    assert model.names == ("intercept", "age", "dose")
    assert_allclose(model.probability(TABLE.assign(note="a")), model.probability(X))
    assert_allclose(model.probability(TABLE.iloc[3]), model.probability(X[3:4]))
    for features, message in [
        (TABLE[["age"]], "lacks 'dose'"),
        ([1, 2], r"\[\[a, b\]\]"),
        (spoilt("age", np.nan), "row 107"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.probability(features)
    with pytest.raises(ValueError, match="offset="):
        fit(X, Y, offset=X[:, 0] ** 2).probability(X)
    with pytest.raises(ValueError, match="same X, y"):
        model.profile_intervals(X[::-1], Y)


@pytest.mark.parametrize("options", [{"l2": 1}, {"l1": 1}])
def test_a_penalised_fit_offers_no_classical_errors(options):
    model = fit(X, Y, **options)
    assert list(model.summary().to_frame()) == ["weight"]
    for ask in (lambda: model.standard_errors, lambda: model.aic, model.odds_ratios):
        with pytest.raises(ValueError, match="no classical standard errors"):
            ask()


def test_a_likelihood_ratio_needs_comparable_models():
    small, large = fit(X[:, :1], Y), fit(X, Y)
    for pair, message in [
        ((large, small), "smaller model comes first"),
        ((fit(X[1:, :1], Y[1:]), large), "different cases"),
        ((small, fit(X, Y, l2=1)), "no penalty"),
    ]:
        with pytest.raises(ValueError, match=message):
            likelihood_ratio_test(*pair)


def test_a_column_name_stays_text_in_the_summary():
    summary = fit(TABLE.rename(columns={"age": "<b>age</b>"}), Y).summary()
    assert "<b>" not in summary._repr_html_() and "<b>age</b>" in repr(summary)


def test_weights_too_large_to_sum_are_refused():
    with pytest.raises(ValueError, match="weights must be at most"):
        fit([0, 1], [0.3, 0.6], weights=[1e306] * 2)


def test_a_ridge_on_dependent_columns_needs_no_scipy(monkeypatch):
    for name in ["scipy", *(name for name in sys.modules if name.startswith("scipy."))]:
        monkeypatch.setitem(sys.modules, name, None)
    theta = fit(X[:, :1] * [1e8, 3e8], Y, l2=1).theta
    assert theta[2] / theta[1] == pytest.approx(3)
