from functools import partial

import numpy as np
import pytest

import lecturelib as ll
from lecturelib import textbook

rng = np.random.default_rng(0)
X = rng.normal(size=(40, 4))
y = X @ [1, -2, 0, 0.5] + rng.normal(size=40)


@pytest.mark.parametrize("solve", [textbook.normal_equations, textbook.least_squares_qr])
def test_least_squares(solve):
    assert solve(X, y) == pytest.approx(ll.fit_ols(X, y, fit_intercept=False).coef)


def test_pseudoinverse_and_its_cutoff():
    singular = np.column_stack([X, X[:, 0] + X[:, 1]])
    for A in singular, singular.T, np.zeros((2, 3)):
        assert textbook.pseudoinverse(A) == pytest.approx(ll.pinv(A))
    assert textbook.pseudoinverse(np.diag([100, 1.0]), 0.1) == pytest.approx(np.diag([0.01, 0]))


def test_ridge():
    assert textbook.ridge(X, y, 3) == pytest.approx(ll.fit_ridge(X, y, 3, fit_intercept=False).coef)


def test_soft_threshold():
    assert textbook.soft_threshold(np.array([-3, -1, 0.5, 2]), 1).tolist() == [-2, 0, 0, 1]


def test_coordinate_descent_closes_the_duality_gap():
    A = np.column_stack([X, np.zeros(40)])
    exact = ll.fit_lasso(A, y, 0.3, fit_intercept=False).coef

    def cost(theta):
        return np.mean((y - A @ theta) ** 2) / 2 + 0.3 * np.abs(theta).sum()

    for sweeps in range(4):
        theta = textbook.coordinate_descent(A, y, 0.3, sweeps)
        assert textbook.duality_gap(A, y, theta, 0.3) >= cost(theta) - cost(exact) > 0
    assert textbook.coordinate_descent(A, y, 0.3, 100) == pytest.approx(exact)
    assert textbook.duality_gap(A, y, exact, 0.3) == pytest.approx(0, abs=1e-13)


def test_leave_one_out_three_ways():
    by_hand = textbook.k_fold_errors(X, y, partial(textbook.ridge, lam=2), k=40).mean()
    assert textbook.ridge_leave_one_out(X, y, 2) == pytest.approx(by_hand)
    assert ll.ridge_cv(X, y, [2], folds="loo", fit_intercept=False).mse == pytest.approx([by_hand])


def test_folds_are_shuffled():
    ones, ordered = np.ones((100, 1)), np.arange(100.0)
    errors = textbook.k_fold_errors(ones, ordered, textbook.normal_equations, k=2)
    assert errors == pytest.approx([ordered.var()] * 2, rel=0.3)  # unshuffled: over three times


def test_bootstrap():
    expected = ll.bootstrap(X, y, B=5, seed=1, fit_intercept=False).coefs
    assert textbook.bootstrap(X, y, textbook.normal_equations, 5, 1) == pytest.approx(expected)


def test_saturated_scores():
    assert textbook.log_loss(40, 1) == pytest.approx(4.248354255e-18, rel=1e-9, abs=0)
    assert textbook.log_loss(np.array([40, -1000]), np.array([0, 1])) == 1040
    assert textbook.logistic(np.array([-1e4, np.log(3), 1e4])) == pytest.approx([0, 0.75, 1])
    assert textbook.softmax(1e4 + np.log([[1, 3]])) == pytest.approx(np.array([[0.25, 0.75]]))


@pytest.mark.parametrize("lam", [0, 2])
def test_descent_and_newton_reach_the_logistic_fit(lam):
    labels = 1.0 * (y + 2 * np.cos(np.arange(40)) > 0)
    exact = ll.fit_logistic(X, labels, lam, fit_intercept=False).coef
    path = textbook.newton(X, labels, 10, lam)
    assert path.shape == (11, 4) and not path[0].any()
    assert path[-1] == pytest.approx(exact)
    assert textbook.gradient_descent(X, labels, 0.05, 2000, lam)[-1] == pytest.approx(exact)


def test_softmax_descent():
    labels = np.digitize(y, [-1, 1])
    exact = ll.fit_logistic(X, labels, 2, fit_intercept=False).coef
    assert textbook.softmax_descent(X, np.eye(3)[labels], 0.03, 500, 2)[-1] == pytest.approx(
        exact.T
    )


def test_heat_bath_gives_the_exact_correlation():
    K, stream, states = ll.ising.ring_bonds(5), np.random.default_rng(0), [np.ones(5)]
    for _ in range(5000):
        states.append(textbook.heat_bath_sweep(states[-1], K, 2.0, stream))
    correlation = -ll.ising.ring_energies(states).mean() / 5
    assert correlation == pytest.approx(ll.ising.ring_correlation(5, 2.0), abs=0.03)
