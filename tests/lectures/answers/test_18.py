"""The answers to lecture 18's questions, the numbers in their replies, and its unexecuted code."""

import functools
import re

import numpy as np
import statsmodels.api as sm
from pytest import approx
from scipy import linalg, optimize, signal

import lecturelib as ll
from lecturelib.datasets import black_holes, global_temperatures
from tests.lectures.course import cells
from tools.refresh import COURSE


def run_block(cell_id, **names):
    """Run the Python block of a Markdown cell, and return the names that it leaves."""
    lecture = cells(COURSE / "18_dependent_errors.ipynb")
    (source,) = [cell.source for cell in lecture if cell.id == cell_id]
    (code,) = re.findall(r"^```python\n(.*?)^```$", source, re.S | re.M)
    exec(code, names)
    return names


def climate():
    table = global_temperatures().query("year >= 1970")
    return (table.year + (table.month - 0.5) / 12 - 2000).to_numpy() / 10, table.anomaly.to_numpy()


def slope_error(x, y):
    return ll.fit_ols(x, y).summary().standard_errors[1]


def test_q_copied_rows():
    x, y = np.random.default_rng(0).standard_normal((2, 100))
    assert slope_error(x.repeat(4), y.repeat(4)) == approx(slope_error(x, y) / 2, rel=0.01)


def test_q_whitened_scatter():
    X = np.vander(np.arange(648) / 120, 2)
    covariance = 0.146**2 * linalg.toeplitz(0.65 ** np.arange(648))
    weights = np.linalg.pinv(X)[0]
    plain = np.sqrt(weights @ covariance @ weights)
    whitened = np.sqrt(np.linalg.inv(X.T @ np.linalg.solve(covariance, X))[0, 0])
    reported = 0.146 * np.linalg.norm(weights)
    assert (reported, plain, whitened) == approx((0.004, 0.008, 0.008), abs=4e-4)
    assert 0.99 < whitened / plain < 1


def test_q_fast_period():
    def true_over_reported(period):
        phase = 2 * np.pi * np.arange(-3000, 3000) / period
        derivatives = [np.ones(6000), np.cos(phase), np.sin(phase), phase * np.sin(phase)]
        weights = np.linalg.pinv(np.transpose(derivatives))[-1]
        spread = signal.fftconvolve(weights, 0.95 ** np.abs(np.arange(-500, 501)), "same")
        return np.sqrt(weights @ spread / (weights @ weights))

    assert true_over_reported(400) == approx(6, abs=0.2)
    assert 1 / true_over_reported(4) == approx(4, abs=0.5)
    assert 1 / true_over_reported(2.01) == approx(6, abs=0.3)


def test_q_random_walks():
    def share_significant(steps, walks):
        y = np.random.default_rng(0).standard_normal((walks, steps)).cumsum(axis=1)
        t = np.arange(steps) - (steps - 1) / 2
        r2 = (y @ t) ** 2 / (t @ t) / (steps * y.var(axis=1))
        return np.mean((steps - 2) * r2 / (1 - r2) > 1.98**2)

    assert share_significant(100, 5000) == approx(0.87, abs=0.015)
    assert share_significant(10_000, 300) == approx(0.99, abs=0.015)


def test_q_noisy_x():
    x, error = np.random.default_rng(0).standard_normal((2, 100_000))
    assert ll.fit_ols(x + 0.5 * error, 2 * x).coef[0] == approx(1.6, abs=0.01)


def test_q_returning_memory():
    month = np.arange(360)
    angle = 2 * np.pi * month / 12
    lake = 9 + 0.003 * month - 4 * np.cos(angle) + np.random.default_rng(0).standard_normal(360)
    line = ll.fit_ols(month, lake)
    seasons = ll.fit_ols(np.column_stack([month, np.cos(angle), np.sin(angle)]), lake)
    assert sm.tsa.acf(line.residuals)[[1, 6, 12]] == approx([0.8, -0.9, 0.9], abs=0.05)
    assert abs(sm.tsa.acf(seasons.residuals)[1]) < 2 / np.sqrt(360)
    assert seasons.summary().standard_errors[1] / slope_error(month, lake) == approx(1 / 3, rel=0.1)


def test_the_fits_without_our_package_agree_with_ours():
    decades, anomaly = climate()
    holes = black_holes()
    table = {
        "log_speed": np.log10(holes.sigma / 200).to_numpy(),
        "log_mass": np.log10(holes.mass).to_numpy(),
        "speed_error": np.log10(holes.sigma_high / holes.sigma_low).to_numpy() / 2,
        "mass_error": np.log10(holes.mass_high / holes.mass_low).to_numpy() / 2,
    }
    theirs = run_block(
        "elsewhere", np=np, optimize=optimize, decades=decades, anomaly=anomaly, **table
    )
    refits = ll.bootstrap(decades, anomaly, block=24, B=300)
    assert theirs["trend"].params[1] == approx(refits.fit.coef[0])
    assert theirs["trend"].bse[1] == approx(refits.standard_errors()[0], rel=0.15)
    x, y, sigma_x, sigma_y = table.values()
    ours = ll.fit_curve(lambda x, a, b: a + b * x, x, y, [8, 5], np.hypot(sigma_y, 0.38), sigma_x)
    assert theirs["york"].x == approx(ours.coef, rel=1e-4)
    assert theirs["york_errors"] == approx(ours.summary().standard_errors, rel=1e-4)


def test_the_recipes_call_for_a_curve_is_the_textbooks_block_bootstrap():
    def line(t, intercept, slope):
        return intercept + slope * t

    t, y = climate()
    refits = ll.bootstrap(t, y, functools.partial(ll.fit_curve, line), start=[0, 0], block=24, B=40)
    board = ll.textbook.block_bootstrap(np.vander(t, 2), y, ll.textbook.normal_equations, 24, 500)
    assert refits.standard_errors()[1] == approx(board[:, 0].std(), rel=0.3)


def test_the_traps_of_other_libraries():
    x, y, sigma = np.random.default_rng(0).uniform(1, 2, (3, 12))
    X, known = np.vander(x, 2), ll.fit_ols(x, y, sigma).covariance[1, 1]
    as_variances = sm.GLS(y, X, sigma=sigma**2)
    assert as_variances.fit(cov_type="fixed scale").bse[0] ** 2 == approx(known)
    assert as_variances.fit().bse[0] ** 2 < known / 2
    for given in (sigma, np.diag(sigma**2)):
        fit = functools.partial(optimize.curve_fit, lambda x, a, b: a * x + b, x, y, sigma=given)
        assert fit(absolute_sigma=True)[1][0, 0] == approx(known, rel=1e-4)
        assert fit()[1][0, 0] < known / 2
