"""The answers to lecture 05's questions, and the numbers in their replies."""

import numpy as np
from pytest import approx
from scipy.stats import norm

import lecturelib as ll


def signs(n, p):
    return np.random.default_rng(0).choice([-1.0, 1.0], (n, p))


def test_q_lasso_shrinks():
    X = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])
    y = X @ [4, 2]
    assert ll.fit_lasso(X, y, 1).coef == approx([3, 1])
    assert ll.fit_lasso(X, y, 2).coef == approx([2, 0])
    assert ll.fit_ridge(X, y, 4 / 3).coef == approx([3, 1.5])


def test_q_lasso_residual():
    X = signs(50, 2)
    y = X @ [0.6, 5.5]
    lasso, ridge = ll.fit_lasso(X, y, 0.5), ll.fit_ridge(X, y, 0.5)
    assert 0 < 10 * lasso.coef[0] < lasso.coef[1]
    assert X.T @ (y - lasso.predict(X)) == approx([25, 25])
    assert X.T @ (y - ridge.predict(X)) == approx(0.5 * ridge.coef)


def test_q_lasso_twins():
    X = np.array([[1.0, 1], [-1, -1], [1, 1], [-1, -1]])
    y = 1.4 * X[:, 0] + np.sqrt(1.04) * np.array([1, 1, -1, -1])

    def cost(theta):
        return ll.mse(y, X @ theta) / 2 + 0.4 * np.abs(theta).sum()

    theta = ll.fit_lasso(X, y, 0.4).coef
    assert sorted(theta) == approx([0, 1])
    assert [cost(theta), cost(np.array([0.5, 0.5]))] == approx([1, 1])


def test_q_more_candidates():
    X, truth = signs(340, 7800), 1.0 * (np.arange(7800) < 40)
    for n, p, recovered in (220, 780, True), (220, 7800, False), (340, 7800, True):
        estimate = ll.fit_lasso(X[:n, :p], X[:n] @ truth, 0.01).coef
        assert (np.abs(estimate - truth[:p]).max() < 0.1) == recovered

    tau = np.linspace(0, 5, 501)
    mean_square = 2 * ((1 + tau**2) * norm.sf(tau) - tau * norm.pdf(tau))
    thresholds = [min(40 * (1 + tau**2) + (p - 40) * mean_square) for p in (780, 7800, 78_000)]
    assert thresholds == approx([170, 280, 280 + 130], abs=12)


def test_q_best_lasso_keeps():
    X, truth = signs(400, 780), 1.0 * (np.arange(780) < 40)
    y = X @ truth + np.random.default_rng(1).standard_normal(400)
    coefs = ll.lasso_path(X, y, np.geomspace(0.02, 0.5, 15)).coefs
    best = np.argmin(np.sum((coefs - truth) ** 2, axis=1))
    assert 0 < best < 14
    assert coefs[best][:40].all()
    assert np.count_nonzero(coefs[best]) == approx(170, abs=35)


def test_q_lasso_falls_again():
    states = signs(80, 16)
    j, k = np.triu_indices(16, 1)
    Z, y = states[:, j] * states[:, k], ll.ising.ring_energies(states)
    assert np.count_nonzero(ll.textbook.coordinate_descent(Z, y, 1e-4, sweeps=50)) == 120
    minimum = ll.fit_lasso(Z, y, 1e-4, fit_intercept=False).coef
    assert minimum == approx(-ll.ising.ring_bonds(16)[j, k], abs=1e-3)
