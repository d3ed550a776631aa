"""The answers to the questions of lecture 09."""

import numpy as np
import pytest

from lecturelib.datasets import two_bumps
from lecturelib.textbook import bootstrap

GRID = np.linspace(-3, 3, 121)


def measure(rng, n):
    x = rng.uniform(-3, 3, n)
    return x, two_bumps(x) + 0.3 * rng.standard_normal(n)


def powers(x, degree):
    return np.vander(x / 3, degree + 1)


def least_squares(X, y):
    return np.linalg.lstsq(X, y)[0]


def repeats(rng, n, degree, count=400):
    experiments = [measure(rng, n) for _ in range(count)]
    thetas = [least_squares(powers(x, degree), y) for x, y in experiments]
    return thetas @ powers(GRID, degree).T


def refits(x, y, degree, count):
    return bootstrap(powers(x, degree), y, least_squares, count) @ powers(GRID, degree).T


def band(curves):
    return np.percentile(curves, [2.5, 97.5], axis=0)


def test_q_line_with_more_rows():
    for n, variance in (200, 0.002), (800, 0.0005):
        lines = repeats(np.random.default_rng(0), n, 1)
        bias = lines.mean(axis=0) - two_bumps(GRID)
        assert np.mean(bias**2) == pytest.approx(0.063, abs=0.001)
        assert lines.var(axis=0).mean() == pytest.approx(variance, rel=0.25)


def test_q_variance_at_huge_penalty():
    x, y = measure(np.random.default_rng(0), (1000, 200))
    assert y.var() == pytest.approx(0.35, abs=0.005)
    assert two_bumps(x).var() == pytest.approx(0.26, abs=0.005)
    penalty = np.diag([1e9, 1e9, 1e9, 0])  # the last column is the intercept's
    designs = [powers(row, 3) for row in x]
    thetas = [np.linalg.solve(X.T @ X + penalty, X.T @ t) for X, t in zip(designs, y, strict=True)]
    assert np.var(thetas @ powers(GRID, 3).T, axis=0) == pytest.approx(0.35 / 200, rel=0.15)
    assert (y - two_bumps(x)).mean(axis=1).var() == pytest.approx(0.0005, rel=0.2)


def test_q_centre_of_refits():
    rng = np.random.default_rng(0)
    x, y = measure(rng, 200)
    own_fit = powers(GRID, 3) @ least_squares(powers(x, 3), y)
    centre = refits(x, y, 3, 500).mean(axis=0)
    for rival in two_bumps(GRID), repeats(rng, 200, 3).mean(axis=0):
        assert np.linalg.norm(centre - own_fit) < 0.2 * np.linalg.norm(centre - rival)


def test_q_band_of_wrong_model():
    for n, share, margin in (200, 0.5, 0.15), (20_000, 0.05, 0.04):
        low, high = band(refits(*measure(np.random.default_rng(0), n), 3, 60))
        held = (low < two_bumps(GRID)) & (two_bumps(GRID) < high)
        assert held.mean() == pytest.approx(share, abs=margin)


def band_width(x, y):
    """The mean width of the band of degree-8 fits, one to each row of x and y."""
    X = np.polynomial.legendre.legvander(x / 3, 8)
    thetas = np.linalg.solve(X.mT @ X, X.mT @ y[:, :, None])[:, :, 0]
    curves = thetas @ np.polynomial.legendre.legvander(GRID[::2] / 3, 8).T
    return np.ptp(band(curves), axis=0).mean()


def width_over_true_width(rng, n, data_sets):
    x, y = measure(rng, (2000, n))
    rows = rng.integers(n, size=(data_sets, 150, n))
    widths = [band_width(x[k, rows[k]], y[k, rows[k]]) for k in range(data_sets)]
    return np.median(widths) / band_width(x, y)


def test_q_band_from_few_rows():
    rng = np.random.default_rng(0)
    assert 2 < width_over_true_width(rng, 30, data_sets=101) < 8
    assert 0.9 < width_over_true_width(rng, 80, data_sets=31) < 1.4


def test_q_refits_around_zero():
    x, y = measure(np.random.default_rng(9), 200)
    rng = np.random.default_rng(0)
    rows, other_rows = rng.integers(200, size=(2, 300, 200))

    def slopes(x_rows, y_rows):
        return [np.polyfit(u, v, 1)[0] for u, v in zip(x[x_rows], y[y_rows], strict=True)]

    assert np.polyfit(x, y, 1)[0] == pytest.approx(0.28, abs=0.005)
    assert np.mean(slopes(rows, other_rows)) == pytest.approx(0, abs=0.005)
    assert np.std(slopes(rows, other_rows)) == pytest.approx(0.025, abs=0.004)
    assert np.mean(slopes(rows, rows)) == pytest.approx(0.28, abs=0.01)
    assert np.mean(slopes(rows[:, :50], rows[:, :50])) == pytest.approx(0.28, abs=0.01)
