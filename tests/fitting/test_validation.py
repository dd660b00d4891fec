import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from companion import fit
from companion.fitting import cross_validate, folds, split
from tests.fitting.problems import simulated

X, Y = simulated(200, 3, intercept=-2)


def test_a_split_is_seeded_and_keeps_the_share_of_each_class():
    train, test = split(Y, 0.25, seed=1)
    assert sorted([*train, *test]) == list(range(200))
    assert abs(Y[test].sum() - Y.sum() / 4) <= 0.5
    assert_array_equal(test, split(Y, 0.25, seed=1)[1])
    assert set(test) != set(split(Y, 0.25, seed=2)[1])


def test_folds_test_each_row_once_and_share_out_a_rare_class():
    tests = [test for _, test in folds(Y, 7)]
    assert sorted(np.concatenate(tests)) == list(range(200))
    assert np.ptp([Y[test].sum() for test in tests]) <= 1


def test_cross_validation_agrees_with_scikit_learn():
    peer = LogisticRegression(tol=1e-12, solver="newton-cg")
    # Its default strength is 1, and dividing X by √2 doubles that.
    theirs = cross_val_predict(peer, X / np.sqrt(2), Y, cv=folds(Y), method="decision_function")
    assert_allclose(cross_validate(pd.DataFrame(X), Y, l2=2), theirs, atol=1e-6)


def test_weights_and_offsets_follow_their_rows():
    weights, offset = 1 + np.arange(200) % 3, np.sin(np.arange(200))
    train, test = folds(Y)[2]
    model = fit(X[train], Y[train], weights[train], offset[train])
    held_out = cross_validate(X, Y, weights=weights, offset=offset)
    assert_allclose(held_out[test], model.log_odds(X[test], offset[test]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: split(Y, 25), "between 0 and 1"),
        (lambda: split(np.arange(50)), "too few rows in each class"),
        (lambda: split([0, 1, np.nan, 1]), "missing value"),
        (lambda: folds(Y, 1), "from 2 to 200"),
        (lambda: cross_validate(X, Y[1:]), "200 rows"),
        (lambda: cross_validate(pd.DataFrame(X), pd.Series(Y)[::-1]), "different indexes"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_many_half_precision_labels_give_no_warning():
    labels = np.arange(140_000) % 2
    np.testing.assert_equal(list(folds(labels.astype(np.float16))), list(folds(labels)))
