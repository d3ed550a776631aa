"""The answers to lecture 14's questions, and the numbers in their replies."""

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.textbook import adagrad, descent, mini_batch, momentum


def gradient_of(X, y):
    return lambda theta, rows=...: X[rows].T @ (X[rows] @ theta - y[rows]) / len(y[rows])


def safe_step(X):
    return len(X) / np.linalg.norm(X, 2) ** 2


def steps_until(errors, share):
    return np.flatnonzero(np.abs(errors) > share * np.abs(errors[0]))[-1] + 1


def excess_from_the_minimum(eta, b, steps):
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((500, 10)), rng.standard_normal(500)
    best = np.linalg.lstsq(X, y)[0]
    errors = descent(mini_batch(gradient_of(X, y), 500, b), best, eta, steps) - best
    return np.sum(errors @ (X.T @ X / 500) * errors, axis=1) / 2


def test_q_runaway():
    across, along = descent(lambda error: [1.9, 0.1] * error, np.ones(2), 1.07, 100)[-1]
    assert abs(across) > 10 and abs(along) < 0.1


def test_q_more_rows():
    rng, needed = np.random.default_rng(0), []
    for n in (500, 50_000):
        X = rng.standard_normal((n, 2)) @ [[1, 1], [0, 0.12]]
        hessian = X.T @ X / n
        path = descent(hessian.dot, np.array([1.0, -1.0]), 2 / np.trace(hessian), 2000)
        needed.append(steps_until(np.linalg.norm(path, axis=1), 1e-3))
    assert needed == pytest.approx([1000, 1000], rel=0.2)


def test_q_millimetres():
    for unit, expected in (1, 1), (10, 100):
        X = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]) * [unit, 1]
        path = descent(gradient_of(X, np.zeros(4)), np.ones(2), safe_step(X), 200)
        assert steps_until(path[:, 1], 1 / np.e) == expected


def test_q_round_bowl():
    errors = momentum(lambda error: error, np.ones(1), 1.0, 300, 0.9)[:, 0]
    assert errors[:3] == pytest.approx([1, 0, -0.9])
    assert steps_until(errors, 0.01) == pytest.approx(90, abs=3)
    assert steps_until(0.9 ** np.arange(300), 0.01) == pytest.approx(45, abs=1)


def test_q_two_starts():
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((30, 78)), rng.standard_normal(30)
    starts = np.zeros(78), rng.standard_normal(78)
    first, second = (descent(gradient_of(X, y), start, safe_step(X), 600)[-1] for start in starts)
    assert X @ first == pytest.approx(y) and X @ second == pytest.approx(y)
    assert np.linalg.norm(first - second) > 5


def test_q_start_at_minimum():
    excess = excess_from_the_minimum(0.05, 4, 2000)
    assert excess[0] == 0 and excess[100:].min() > 1e-3
    assert excess[1000:].mean() == pytest.approx(excess[100:1000].mean(), rel=0.2)


def test_q_lower_floor():
    before = excess_from_the_minimum(0.04, 4, 2000)[200:].mean()
    after = excess_from_the_minimum(0.02, 8, 2000)[200:].mean()
    assert 0.012 * after / before == pytest.approx(0.003, rel=0.15)


def test_q_rotate():
    def steps(method, turn):
        hessian = turn * [1, 0.01] @ turn.T
        path = method(hessian.dot, turn @ [-1.25, 3], 1.0, 500)
        return steps_until(np.sum(path @ hessian * path, axis=1), 1e-4)

    upright, tilted = np.eye(2), np.array([[1, -1], [1, 1]]) / np.sqrt(2)
    assert steps(descent, tilted) == steps(descent, upright)
    assert steps(adagrad, tilted) > 20 * steps(adagrad, upright)


def test_q_sign_steps():
    spins = np.random.default_rng(0).choice([-1.0, 1.0], (300, 40))
    first, second = np.triu_indices(40, 1)
    X, y = spins[:, first] * spins[:, second], ll.ising.ring_energies(spins)
    smooth = gradient_of(X, y)
    path = descent(lambda t: smooth(t) + 0.05 * np.sign(t), np.zeros(780), safe_step(X), 600)
    assert np.count_nonzero(path[-1]) == 780
    assert np.count_nonzero(ll.fit_lasso(X, y, 0.05, fit_intercept=False).coef) == 44


def test_q_stalled_run():
    rng = np.random.default_rng(5)
    X = rng.standard_normal((500, 2)) * [1, 0.003]
    y = X @ [3, 300] + 0.3 * rng.standard_normal(500)
    least = ll.mse(y, X @ np.linalg.lstsq(X, y)[0])

    def times_the_least(X, b=16, start=(0.0, 0.0)):
        gradient = mini_batch(gradient_of(X, y), 500, b)
        theta = descent(gradient, np.array(start), np.repeat([0.02, 0.002], 400), 800)[-1]
        return ll.mse(y, X @ theta) / least

    assert np.linalg.cond(X) ** 2 == pytest.approx(1e5, rel=0.3)
    assert times_the_least(X) > 10 and times_the_least(X, b=128) > 10
    assert times_the_least(X, start=rng.standard_normal(2)) > 10
    assert times_the_least(X / X.std(axis=0)) < 1.01
