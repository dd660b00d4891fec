"""What chapter 8 says, held to what its cells compute."""

import numpy as np
import pytest
import statsmodels.api as sm
import sympy
from pytest import approx
from scipy.optimize import brentq

from companion import cost, sigmoid
from companion.fitting import newton_steps


@pytest.fixture(scope="module")
def ns(chapter):
    return chapter("08-newton")


@pytest.fixture(scope="module")
def peer(ns):
    return sm.Logit(ns.y, ns.Phi).fit(disp=False, tol=1e-14)


def test_the_hessian_of_one_sample():
    theta, phi = sympy.Matrix(sympy.symbols("t:2")), sympy.Matrix(sympy.symbols("f:2"))
    z = phi.dot(theta)
    p = 1 / (1 + sympy.exp(-z))
    J = sympy.log(1 + sympy.exp(z)) - sympy.Symbol("y") * z
    assert sympy.simplify(sympy.hessian(J, theta) - p * (1 - p) * phi * phi.T).is_zero_matrix


def test_the_bottom_of_the_bowl_and_its_promised_fall():
    a, b, c = sympy.symbols("a b c")
    H = sympy.Matrix([[a, b], [b, c]])
    slopes, delta = sympy.Matrix(sympy.symbols("g:2")), sympy.Matrix(sympy.symbols("d:2"))
    rise = slopes.dot(delta) + delta.dot(H * delta) / 2
    assert sympy.expand(rise.diff(delta) - slopes - H * delta).is_zero_matrix
    step = -H.inv() * slopes
    assert sympy.simplify(rise.subs(zip(delta, step, strict=True)) - slopes.dot(step) / 2) == 0


def test_the_hessian_matches_differences_and_statsmodels(ns, peer):
    assert ns.hessian(ns.Phi, ns.point) == approx(np.array(ns.measured))
    assert ns.hessian(ns.Phi, ns.point) == approx(-peer.model.hessian(ns.point))


def test_about_six_steps_fit_the_raw_radius(ns):
    best = sm.Logit(ns.y, ns.design_matrix(ns.radius)).fit(disp=False).params
    assert newton_steps(ns.radius, ns.y, 6).thetas[-1] == approx(best, rel=1e-5)


def test_newton_squares_its_error_and_descent_scales_it(ns, peer):
    newton, descent = (
        np.linalg.norm(path.thetas - peer.params, axis=1) for path in (ns.newton, ns.descent)
    )
    assert ns.theta == approx(peer.params)
    assert newton[4:] / newton[3:-1] ** 2 == approx(0.25, abs=0.1)
    assert descent[11:] / descent[10:-1] == approx(0.81, abs=0.01)
    assert np.all(descent[1:4] < newton[1:4])
    assert np.all(newton[5:] < descent[5:8] / 10)


def test_a_step_is_a_weighted_least_squares_fit(ns):
    assert np.array(ns.irls) == approx(ns.newton.thetas)
    assert sm.WLS(ns.working, ns.Phi, ns.w).fit().params == approx(ns.theta)


def test_the_tangent_reaches_the_label_at_the_working_response(ns):
    assert ns.p + ns.w * (ns.working - ns.z) == approx(ns.y, abs=1e-9)


def test_doubtful_tumours_supply_most_of_the_curvature(ns):
    doubtful = np.abs(ns.p - 0.5) < 0.4
    assert doubtful.mean() < 0.5 < ns.w[doubtful].sum() / ns.w.sum()


def test_units_and_mixing_change_no_step(ns):
    for run in ns.runs.values():
        assert run.costs == approx(ns.newton.costs[:6])
    pair = ns.tumours[["mean_radius", "mean_texture"]].to_numpy()
    mixed = pair @ [[1, 1], [1, 1.01]]
    assert newton_steps(mixed, ns.y, 5).costs == approx(newton_steps(pair, ns.y, 5).costs)


def test_the_full_step_overshoots_and_half_of_it_does_not(ns):
    assert ns.start[1] / ns.theta[1] == approx(2, abs=0.25)
    assert np.all(np.diff(ns.wild.costs) > 0)
    step = ns.newton_step(ns.Phi, ns.y, ns.start)
    assert ns.gradient(ns.Phi, ns.y, ns.start) @ step < 0
    assert cost(ns.y, ns.Phi @ (ns.start + step / 2)) < ns.wild.costs[0]
    assert np.median(sigmoid(ns.Phi @ ns.start) * sigmoid(-ns.Phi @ ns.start)) < 0.01


@pytest.mark.parametrize("steepness", [0, 4, 8, 12])
def test_the_line_search_arrives_from_every_start(ns, peer, steepness):
    start = np.array([0.0, steepness])
    assert ns.newton_fit(ns.Phi, ns.y, start) == approx(peer.params)
    assert np.all(np.diff(newton_steps(ns.x, ns.y, 8, start).costs) <= 0)


def test_the_exercise_on_the_point_of_no_return(ns):
    def run(start):
        thetas = [np.array([start])]
        for _ in range(3):
            thetas.append(thetas[-1] + ns.newton_step(np.ones((2, 1)), [0, 1], thetas[-1]))
        return np.ravel(thetas[1:])

    assert run(2.0) == approx([-1.63, 0.82, -0.09], abs=0.005)
    assert run(2.3) == approx([-2.64, 4.31, -33.00], abs=0.005)
    assert brentq(lambda start: run(start)[0] + start, 2, 2.3) == approx(2.18, abs=0.005)


def test_the_subset_gets_stuck_and_the_mixed_steps_add_about_two_digits_each(ns):
    assert np.abs(ns.gradient(ns.few, ns.few_labels, ns.subset)).max() < 1e-8
    assert np.abs(ns.subset - ns.best).max() > 0.01
    assert np.abs(ns.mixed - ns.best).max() < 1e-9
    theta, errors = ns.best + 0.001, []
    for _ in range(4):
        errors.append(np.abs(theta - ns.best).max())
        theta = theta - np.linalg.solve(ns.H, ns.gradient(ns.big, ns.labels, theta))
    assert -np.diff(np.log10(errors)).mean() == approx(2, abs=0.5)
