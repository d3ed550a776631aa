"""The answers to lecture 02's questions, and the numbers in their replies."""

import numpy as np
from pytest import approx

import lecturelib as ll

PENALTIES = np.logspace(-4, 2, 121)


def lamps():
    """The lecture's powers, and the readings of its first experiment."""
    rng = np.random.default_rng(0)
    X = rng.uniform(1, 10, (30, 1)) + 0.03 * rng.standard_normal((30, 2))
    return X, X @ [3, 2] + rng.standard_normal((30, 10_000))[:, 0]


def estimator(X, lam=0):
    """The matrix that turns readings into coefficients."""
    return np.linalg.solve(X.T @ X + lam * np.eye(2), X.T)


def squared_errors(X, truth, lam=0, noise=1):
    """The mean squared error of each coefficient."""
    weights = estimator(X, lam)
    return (weights @ X @ truth - truth) ** 2 + noise**2 * np.sum(weights**2, axis=1)


def test_q_two_lamps_prediction():
    weights = estimator(lamps()[0])
    each_lamp = np.linalg.norm(weights, axis=1)
    assert each_lamp == approx(4, abs=0.5)
    assert np.linalg.norm([5, 5] @ weights) == approx(0.1, abs=0.05)
    assert np.linalg.norm(5 * each_lamp) == approx(30, abs=1)
    assert np.sum(5 * each_lamp) == approx(40, abs=5)


def test_q_ridge_on_lamps():
    X, y = lamps()
    assert estimator(X) @ y == approx([-2.9, 7.8], abs=0.05)
    assert estimator(X, 1) @ y == approx([2.3, 2.6], abs=0.05)
    assert np.sum(estimator(X, 1) @ y) == approx(4.9, abs=0.05)


def test_q_unlike_lamps():
    X, _ = lamps()
    assert [round(squared_errors(X, [10, 0], lam).sum()) for lam in (0, 1)] == [37, 47]
    errors = [squared_errors(X, [10, 0], lam).sum() for lam in PENALTIES]
    best = PENALTIES[np.argmin(errors)]
    assert (round(min(errors)), round(best, 2)) == (21, 0.02)
    assert [1, -1] @ estimator(X, best) @ X @ [10, 0] / 10 == approx(0.58, abs=0.01)
    assert squared_errors(X, [3, 2], 1).sum() == approx(0.5, abs=0.05)


def test_q_tell_lamps_apart():
    def error(design, **remedy):
        return np.sqrt(squared_errors(design, [5, 0], **remedy).mean())

    X, _ = lamps()
    assert round(error(X)) == 4
    assert min(error(X, lam=lam) for lam in PENALTIES) == approx(2.2, abs=0.05)
    assert error(X, noise=0.1) == approx(0.4, abs=0.05)
    assert error(np.vstack([X, [7, 0]])) == approx(0.15, abs=0.01)
    assert error(np.tile(X, (20, 1))) == approx(1.0, abs=0.1)
    assert 10_000 * np.mean((X[:, 0] - X[:, 1]) ** 2) < 7**2


def test_q_small_correlations():
    shares = np.random.default_rng(0).dirichlet(np.ones(10), 20_000)
    correlations = np.corrcoef(shares.T)
    assert correlations[np.triu_indices(10, 1)] == approx(-1 / 9, abs=0.03)
    assert np.linalg.eigvalsh(correlations)[0] == approx(0, abs=1e-12)
    assert np.linalg.eigvalsh([[1, 0.2], [0.2, 1]])[0] == approx(0.8)
    assert np.linalg.eigvalsh(1.2 * np.eye(10) - 0.2)[0] == approx(-0.8)


def test_q_no_valley():
    rng = np.random.default_rng(1)
    x = rng.uniform(-1, 1, 200)
    y = np.sin(6 * x) + 0.1 * rng.standard_normal(200)

    def errors(lams, degree=16, n=25):
        """The training and the validation MSE at each λ."""
        X = ll.polynomial_features(x, degree)
        misses = (ll.ridge_path(X[:n], y[:n], lams).predict(X) - y) ** 2
        return misses[:, :n].mean(axis=1), misses[:, 100:].mean(axis=1)

    grid = np.arange(1, 101)
    training, validation = errors(grid)
    assert validation.argmin() == 0
    assert (training[0], validation[0]) == approx((0.23, 0.38), abs=0.005)
    assert errors(grid, degree=24)[1].min() == approx(0.38, abs=0.005)
    assert errors([0])[1][0] > 500
    assert errors(grid, n=50)[1].min() == approx(0.34, abs=0.005)
    assert errors([1e-5])[1][0] == approx(0.011, abs=0.0005)
