"""The answers to lecture 01's questions, and the numbers in their replies."""

import numpy as np
from pytest import approx
from scipy import stats

from lecturelib.datasets import binding_energies


def with_ones(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


def fit(X, y):
    return np.linalg.lstsq(X, y)[0]


def residuals(X, y):
    return y - X @ fit(X, y)


def experiments(loads, repeats=20_000):
    """The spring's design, its true lengths, and noisy lengths with a column for each repeat."""
    X = with_ones(loads)
    true = X @ [[5.0], [1.5]]
    return X, true, true + np.random.default_rng(0).normal(0, 0.5, (len(loads), repeats))


def test_q_cost_of_truth():
    X, true, Y = experiments(np.linspace(0, 4, 9))
    cost_of_truth = np.sum((Y - true) ** 2, axis=0)
    cost_of_fit = np.sum(residuals(X, Y) ** 2, axis=0)
    assert not np.any(cost_of_truth < cost_of_fit)
    assert np.mean(fit(X, Y)[1] > 1.5) == approx(0.5, abs=0.02)


def test_q_far_misreading():
    error = np.append(np.zeros(9), 5.0)
    left_over = residuals(with_ones(np.append(np.linspace(0, 4, 9), 10)), error)[-1]
    assert left_over == approx(1, abs=0.1)
    assert 1 - left_over / 5 == approx(0.81, abs=0.005)
    assert (error - error.mean())[-1] == approx(4.5)


def test_q_where_to_measure():
    def scatter(loads):
        weights = np.linalg.pinv(with_ones(loads))[1]  # the slope is a weighted sum of readings
        return np.linalg.norm(weights)

    rivals = np.linspace(0, 4, 10), np.repeat([0, 4], [1, 9]), np.repeat([0, 2, 4], [3, 4, 3])
    best = scatter(np.repeat([0, 4], 5))
    assert [scatter(loads) / best for loads in rivals] == approx([1.6, 1.7, 1.3], abs=0.05)


def test_q_more_readings():
    lengths = {}
    for n in (10, 40):
        X, _, Y = experiments(np.linspace(0, 4, n), repeats=10_000)
        noise = np.linalg.norm(residuals(X, Y), axis=0) / np.sqrt(n - 2)
        margin = stats.t.ppf(0.975, n - 2) * noise * np.sqrt(np.linalg.inv(X.T @ X)[1, 1])
        assert np.mean(np.abs(fit(X, Y)[1] - 1.5) > margin) == approx(0.05, abs=0.007)
        lengths[n] = margin.mean()
    assert lengths[40] / lengths[10] == approx(0.5, abs=0.03)


def test_q_second_feature():
    nuclei = binding_energies()
    Z, N, B = nuclei[nuclei["Z"].between(20, 50)][["Z", "N", "B"]].to_numpy().T
    assert round(fit(with_ones(Z), B)[1]) == 21
    _, per_proton, per_neutron = fit(with_ones(Z, N), B)
    assert round(per_proton) == 8
    assert per_neutron > 0


def test_q_arched_residuals():
    celsius = np.linspace(0, 400, 40)
    exact = 100 + 0.39 * celsius - 5.8e-5 * celsius**2
    noises = np.random.default_rng(1).normal(0, 0.2, (10, 40))
    ohms, line = exact + noises[0], with_ones(celsius)
    assert 1 - residuals(line, ohms).var() / ohms.var() == approx(0.9997, abs=5e-5)
    assert residuals(line, exact)[[0, 20, -1]] == approx([-1.5, 0.8, -1.5], abs=0.05)

    assert residuals(with_ones(celsius, celsius**2), ohms).std() == approx(0.2, abs=0.03)
    assert residuals(line[2:-2], ohms[2:-2]).std() > 0.5
    assert residuals(line, exact + noises.mean(axis=0)).std() > 0.5
    assert residuals(with_ones(celsius - 200), ohms) == approx(residuals(line, ohms))
