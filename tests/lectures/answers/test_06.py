"""The answers to lecture 06's questions, and the numbers in their replies."""

import numpy as np
from pytest import approx
from sklearn.preprocessing import RobustScaler, StandardScaler

import lecturelib as ll

AIR = np.linspace(1, 4, 40)[:, None]
CELSIUS = 85 - 6 * AIR[:, 0]


def two_features():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((30, 2))
    return X, X @ [2, -1] + rng.standard_normal(30)


def test_q_metres_least_squares():
    X, y = two_features()
    before, after = ll.fit_ols(X, y), ll.fit_ols(X / [1000, 1], y)
    assert after.coef == approx(before.coef * [1000, 1])
    assert after.predict(X / [1000, 1]) == approx(before.predict(X))


def test_q_metres_penalty():
    X, y = two_features()
    lam, in_metres = 1e-4, X / [1000, 1]
    colleagues = np.linalg.solve(X.T @ X + lam * np.diag([1e6, 1]), X.T @ y)
    assert in_metres @ ll.textbook.ridge(in_metres, y, lam) == approx(X @ colleagues)


def test_q_typo_robust_scaling():
    typed = np.vstack([AIR, [25]])
    scaler = RobustScaler().fit(typed)
    fit = ll.fit_ridge(scaler.transform(typed), np.append(CELSIUS, 70), 1)
    assert fit.coef[0] / scaler.scale_[0] == approx(-0.4, abs=0.05)
    squares = (typed[:, 0] - typed.mean()) ** 2
    assert squares[-1] > 0.9 * squares.sum()


def test_q_kelvin_intercept():
    kelvin = CELSIUS + 273.15
    _, slope = ll.textbook.ridge(np.column_stack([np.ones(40), AIR]), kelvin, 1)
    assert slope == approx(17, abs=1)
    assert ll.fit_ols(AIR, kelvin).intercept == approx(358, abs=0.5)


def test_q_own_statistics():
    scaler, slow = StandardScaler().fit(AIR), np.linspace(1, 1.6, 40)[:, None]
    fit = ll.fit_ols(scaler.transform(AIR), CELSIUS)
    assert fit.predict(scaler.transform(slow)).mean() == approx(77, abs=0.5)
    assert fit.predict(StandardScaler().fit_transform(slow)).mean() == approx(70)


def test_q_selection_leak():
    rng, scores = np.random.default_rng(1), []
    for _ in range(6):
        X, y = rng.standard_normal((100, 5000)), rng.standard_normal(100)
        correlations = np.abs(X.T @ (y - y.mean())) / (100 * X.std(axis=0) * y.std())
        kept = np.argsort(correlations)[-20:]
        assert correlations[kept].mean() == approx(0.3, abs=0.03)
        assert np.mean(correlations[kept] ** 2) == approx(0.1, abs=0.025)
        fit = ll.fit_ridge(X[:70, kept], y[:70], 10)
        scores.append(ll.r2(y[70:], fit.predict(X[70:, kept])))
    assert np.mean(scores) == approx(0.5, abs=0.15)


def test_q_always_too_cold():
    theta = ll.textbook.ridge(AIR - AIR.mean(), CELSIUS - CELSIUS.mean(), 0.01)
    assert CELSIUS.mean() + AIR @ theta == approx(CELSIUS - 15, abs=0.05)
    assert CELSIUS.mean() + (AIR - AIR.mean()) @ theta == approx(CELSIUS, abs=0.05)
