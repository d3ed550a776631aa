"""The optimisers of lecture 14, against exact results and scikit-learn."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, LogisticRegression, SGDRegressor
from sklearn.neural_network import MLPRegressor

from lecturelib import textbook

METHODS = [
    textbook.descent,
    textbook.momentum,
    textbook.nesterov,
    textbook.adagrad,
    textbook.rmsprop,
    textbook.adam,
]
seeded = settings(max_examples=10, derandomize=True, deadline=None)
seeds = st.integers(0, 10**6)


def problem(seed, n=30, p=4):
    rng = np.random.default_rng(seed)
    X, y = rng.standard_normal((n, p)), rng.standard_normal(n)
    return X, y, lambda theta, rows=...: X[rows].T @ (X[rows] @ theta - y[rows]) / len(y[rows])


@pytest.mark.parametrize("method", [*METHODS, lambda *given: textbook.proximal_descent(*given, 1)])
def test_the_path_begins_at_the_start_which_may_be_integers_and_is_left_alone(method):
    start = np.array([[3, -2], [1, 5]])
    path = method(lambda theta: theta, start, 0.1, 4)
    assert path.shape == (5, 2, 2)
    assert path[0].tolist() == start.tolist() == [[3, -2], [1, 5]]
    assert np.array_equal(path, method(lambda theta: theta, start.astype(float), 0.1, 4))


@seeded
@given(seeds)
def test_descent_multiplies_the_error_by_a_power_of_one_matrix(seed):
    X, y, gradient = problem(seed)
    best, start = np.linalg.lstsq(X, y)[0], np.ones(4)
    power = np.linalg.matrix_power(np.eye(4) - 0.2 * X.T @ X / 30, 12)
    assert textbook.descent(gradient, start, 0.2, 12)[-1] == pytest.approx(
        best + power @ (start - best)
    )


@seeded
@given(seeds)
def test_descent_from_zero_finds_the_least_norm(seed):
    X, y, gradient = problem(seed, n=5, p=40)
    path = textbook.descent(gradient, np.zeros(40), 5 / np.linalg.norm(X, 2) ** 2, 400)
    assert path[-1] == pytest.approx(np.linalg.pinv(X) @ y)


def test_steps_of_one_over_k_give_the_running_mean():
    values, k = np.array([4.0, 8.0, -3.0, 7.0]), np.arange(1, 5)
    stream = iter(values)
    path = textbook.descent(lambda theta: theta - next(stream), np.array([99.0]), 1 / k, 4)
    assert path[1:, 0] == pytest.approx(np.cumsum(values) / k)


@pytest.mark.parametrize(
    "method, beta", [(textbook.momentum, 0.9**2), (textbook.nesterov, (10 - 1) / (10 + 1))]
)
def test_critical_damping_has_the_double_root_one_minus_one_over_root_kappa(method, beta):
    k = np.arange(61)
    path = method(lambda theta: theta / 100, np.ones(1), 1.0, 60, beta)
    assert path[:, 0] == pytest.approx((1 + k / 10) * 0.9**k)


@pytest.mark.parametrize(
    "method, options",
    [
        (textbook.descent, {"solver": "sgd", "momentum": 0.0}),
        (textbook.momentum, {"solver": "sgd", "nesterovs_momentum": False}),
        (textbook.nesterov, {"solver": "sgd", "nesterovs_momentum": True}),
        (textbook.adam, {"solver": "adam", "epsilon": 1e-12}),
    ],
)
def test_twenty_steps_are_those_of_a_scikit_learn_network_with_no_hidden_layer(method, options):
    X, y, _ = problem(1)
    design = np.column_stack([X, np.ones(30)])

    def gradient(theta):
        return design.T @ (design @ theta - y) / 30

    network = MLPRegressor(hidden_layer_sizes=(), alpha=0, learning_rate_init=0.05, **options)
    network.partial_fit(X, y)  # only to make the weights, which are then set to the start
    network.coefs_[0][:], network.intercepts_[0][:] = 1, 1
    with pytest.warns(ConvergenceWarning):
        network.set_params(warm_start=True, max_iter=20, n_iter_no_change=99).fit(X, y)

    before, last = method(gradient, np.ones(5), 0.05, 20)[-2:]
    look_ahead = 0.9 * (last - before) * (method is textbook.nesterov)  # which it stores with θ
    theirs = np.append(network.coefs_[0], network.intercepts_[0])
    assert last + look_ahead == pytest.approx(theirs, abs=1e-6)


def test_one_row_at_a_time_is_scikit_learns_stochastic_descent():
    X, y, gradient = problem(2)
    rows, etas = itertools.cycle(range(30)), 0.01 / np.arange(1, 91) ** 0.25
    path = textbook.descent(lambda theta: gradient(theta, [next(rows)]), np.zeros(4), etas, 90)
    theirs = SGDRegressor(penalty=None, fit_intercept=False, shuffle=False, max_iter=3, tol=None)
    assert path[-1] == pytest.approx(theirs.fit(X, y).coef_)


def test_a_mini_batch_has_the_full_gradient_as_mean_and_one_bth_of_a_rows_variance():
    X, y, gradient = problem(3)
    theta = np.ones(4)
    noisy = textbook.mini_batch(gradient, 30, 5)
    draws = np.array([noisy(theta) for _ in range(4000)])
    variance = np.var(X * (X @ theta - y)[:, None], axis=0) / 5
    assert np.all(np.abs(draws.mean(axis=0) - gradient(theta)) < 4 * np.sqrt(variance / 4000))
    assert draws.var(axis=0) == pytest.approx(variance, rel=0.1)
    assert np.array_equal(textbook.mini_batch(gradient, 30, 5)(theta), draws[0])
    assert not np.array_equal(textbook.mini_batch(gradient, 30, 5, seed=1)(theta), draws[0])


def test_adaptive_steps_on_a_constant_slope():
    slope, k = np.array([300.0, -0.5]), np.arange(1, 9)
    lengths = {
        textbook.adagrad: 1 / np.sqrt(k),
        textbook.rmsprop: 1 / np.sqrt(1 - 0.99**k),
        textbook.adam: np.ones(8),
    }
    for method, length in lengths.items():
        path = method(lambda theta: slope, np.zeros(2), 0.1, 8)
        assert np.diff(path, axis=0) == pytest.approx(-0.1 * np.outer(length, np.sign(slope)))


@pytest.mark.parametrize("method", METHODS)
def test_any_gradient_will_do(method):
    X, y, _ = problem(4)

    def gradient(theta):
        return X.T @ (textbook.logistic(X @ theta) - (y > 0)) + theta

    theirs = LogisticRegression(fit_intercept=False, tol=1e-10).fit(X, y > 0).coef_[0]
    # With a fixed η, RMSprop ends by hopping across the minimum in steps of about η.
    eta, margin = (0.002, 0.002) if method is textbook.rmsprop else (0.05, 1e-5)
    assert method(gradient, np.zeros(4), eta, 1500)[-1] == pytest.approx(theirs, abs=margin)


@seeded
@given(seeds, st.floats(0.02, 0.3))
def test_proximal_descent_finds_the_lasso_with_its_exact_zeros(seed, lam):
    X, y, gradient = problem(seed, p=6)
    path = textbook.proximal_descent(gradient, np.ones(6), 30 / np.linalg.norm(X, 2) ** 2, 500, lam)
    theirs = Lasso(alpha=lam, fit_intercept=False, tol=1e-13).fit(X, y).coef_
    assert path[-1] == pytest.approx(theirs, abs=1e-8)
    assert np.array_equal(path[-1] == 0, theirs == 0)


@pytest.mark.parametrize("method", [*METHODS, lambda *given: textbook.proximal_descent(*given, 1)])
def test_an_array_of_step_sizes_is_a_schedule_even_if_it_is_as_long_as_theta(method):
    start = np.array([3.0, -2.0, 5.0])
    one_step = method(lambda theta: theta, start, 0.1, 1)[-1]
    late = method(lambda theta: theta, start, np.array([0, 0, 0.1]), 3)
    early = method(lambda theta: theta, start, np.array([0.1, 0, 0]), 3)
    assert np.array_equal(late[2], start) and np.all(late[3] != start)
    assert np.array_equal(early[1], one_step)
    with pytest.raises(ValueError, match="broadcast"):
        method(lambda theta: theta, start, np.full(3, 0.1), 5)
