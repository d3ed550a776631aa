import itertools
import math
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, stats

import lecturelib as ll
from lecturelib.numerics.curve_solver import NotConverged
from tests.oracles import random_design


def decay(t, size, lifetime, background):
    return size * np.exp(-t / lifetime) + background


def decay_slopes(t, size, lifetime, background):
    fall = np.exp(-t / lifetime)
    return np.column_stack([fall, size * fall * t / lifetime**2, np.ones(len(t))])


def peak(x, height, centre, width):
    return height * np.exp(-0.5 * ((x - centre) / width) ** 2)


def line(x, a, b):
    return a + b * x


t = np.linspace(0, 10, 40)
noise = np.random.default_rng(3).normal(size=40)
y = decay(t, 10, 2, 0) + 0.1 * noise


@pytest.mark.parametrize("sigma", [None, 0.3, 1 + t, np.eye(40) + 0.5])
def test_a_line_is_the_same_as_by_least_squares(sigma):
    curve, plain = ll.fit_curve(line, t, y, [0, 0], sigma), ll.fit_ols(t, y, sigma)
    assert_allclose(curve.summary().to_frame(), plain.summary().to_frame(), rtol=1e-6)
    for name in "covariance", "residuals", "leverage", "cook_distances", "r2", "dof":
        assert_allclose(getattr(curve, name), getattr(plain, name), rtol=1e-6)
    assert_allclose(curve.interval([-3, 20]), plain.interval([-3, 20]), rtol=1e-6)
    assert_allclose(*(f.prediction_interval([1, 2], sigma=2) for f in (curve, plain)), rtol=1e-6)


@settings(max_examples=25)
@given(st.integers(-40, 40), st.integers(-40, 40), st.sampled_from([0, 1e-14, 1]))
def test_the_minimum_and_its_errors_in_any_units(x_decades, y_decades, background):
    units = 10.0 ** np.array([y_decades, x_decades, y_decades])
    start = units * [5, 1, background]
    fit = ll.fit_curve(decay, t * units[1], y * units[0], start, 0.1 * units[0])
    J = decay_slopes(t, *fit.coef / units) / 0.1
    covariance = np.linalg.inv(J.T @ J)
    assert_allclose(covariance @ J.T @ (fit.residuals / fit.sigma), 0, atol=1e-7)
    assert_allclose(fit.covariance / units / units[:, None], covariance, rtol=1e-6)
    margin = stats.norm.ppf(0.975) * 0.1 * np.sqrt(np.diag(J @ covariance @ J.T))
    assert_allclose(np.ptp(fit.interval(t * units[1]), axis=0) / units[0], 2 * margin, rtol=1e-6)


@pytest.mark.parametrize("origin", [-5, 1e6, 1.7e9])
def test_a_peak_at_zero_or_far_from_it(origin):
    heights = peak(t, 5, 5, 1) + 0.1 * noise
    near, far = (ll.fit_curve(peak, t + o, heights, [4, o + 5.4, 1.4]) for o in (0, origin))
    assert_allclose(far.coef - [0, origin, 0], near.coef, rtol=1e-5)
    assert_allclose(far.summary().standard_errors, near.summary().standard_errors, rtol=1e-4)


def test_exact_data_with_a_parameter_at_zero():
    fit = ll.fit_curve(decay, t, decay(t, 10, 2, 0), [5, 1, 1], 0.1)
    assert_allclose(fit.coef, [10, 2, 0], atol=1e-12)
    J = decay_slopes(t, 10, 2, 0) / 0.1
    assert_allclose(fit.covariance, np.linalg.inv(J.T @ J), rtol=1e-6)


def test_parameters_keep_their_names_and_x_its_columns():
    X, z = random_design(0, 30, 2)
    table = pd.DataFrame(X, columns=["u", "v"])
    fit = ll.fit_curve(lambda x, *b: b[0] + x @ b[1:], table, z, [0, 0, 0])
    assert fit.summary().terms == ("b1", "b2", "b3")
    assert_allclose(fit.predict(table[["v", "u"]]), ll.fit_ols(X, z).predict(X))
    named = ll.fit_curve(decay, t, y, {"lifetime": 1, "background": 0, "size": 5})
    assert named.to_frame().loc["lifetime", "estimate"] == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize("level", [-2, 1, 25])
def test_counts_against_statsmodels(level):
    x = np.linspace(0, 1, 300)
    counts = np.random.default_rng(0).poisson(np.exp(level + x))
    fit = ll.fit_curve(lambda x, a, b: np.exp(a + b * x), x, counts, [level + 1, 0], counts=True)
    peer = sm.GLM(counts, sm.add_constant(x), sm.families.Poisson()).fit(tol=1e-12, maxiter=20)
    assert_allclose((fit.coef - peer.params) / peer.bse, 0, atol=1e-5)
    assert_allclose(fit.covariance, peer.cov_params(), rtol=1e-5)
    assert fit.chi2 == pytest.approx(peer.pearson_chi2)
    if level > 1:
        assert fit.chi2_p_value == pytest.approx(stats.chi2.sf(fit.chi2, 298))


def test_the_mean_of_counts_with_empty_bins():
    counts = [0, 0, 1, 0, 0, 0, 2, 0, 0, 0]
    fit = ll.fit_curve(lambda x, rate: rate + 0 * x, range(10), counts, [1], counts=True)
    assert_allclose([*fit.coef, *fit.covariance[0]], [0.3, 0.03], rtol=1e-6)
    with pytest.raises(ValueError, match="keep the empty bins.*counts=True"):
        ll.fit_ols(range(10), counts, sigma=np.sqrt(counts))


def test_a_background_that_is_held_at_zero_counts_gets_a_note_and_a_real_error_bar():
    counts = np.random.default_rng(0).poisson(decay(t, 20, 1, 0))
    fit = ll.fit_curve(decay, t, counts, [5, 1, 1], counts=True)

    def cost(theta):  # with the background that makes the last bin expect nothing
        mu = (decay(t, *theta, 0) - decay(t[-1], *theta, 0))[:-1]
        return -stats.poisson.logpmf(counts[:-1], mu).sum()

    best = optimize.minimize(cost, [20, 1], method="Nelder-Mead", options={"xatol": 1e-6})
    assert_allclose(fit.coef[:2], best.x, rtol=1e-3)
    assert "falls to zero" in fit.notes[0] and fit.summary().standard_errors[2] > 0.01


@pytest.mark.parametrize("background", [0, 0.5])
@pytest.mark.parametrize("seed", [30, 56, 59, 96, 223, 309, 367, 381, 488, 598])
def test_sparse_counts_reach_the_maximum_where_the_curve_touches_zero(seed, background):
    """With these seeds the first search stalls, at a place that depends on rounding."""
    times = np.arange(80) + 0.5
    counts = np.random.default_rng(seed).poisson(decay(times, 6, 12, 0))
    fit = ll.fit_curve(decay, times, counts, [counts[:3].mean(), 10, background], counts=True)

    def cost(theta):
        mu = (decay(times, *theta, 0) - decay(times[-1], *theta, 0))[:-1]
        return -stats.poisson.logpmf(counts[:-1], mu).sum()

    best = optimize.minimize(cost, [6, 12], method="Nelder-Mead", options={"xatol": 1e-6})
    assert_allclose(fit.coef[:2], best.x, rtol=1e-4)
    assert "falls to zero" in fit.notes[0]


@pytest.mark.parametrize("seed", [2, 3, 7])
def test_a_line_through_zero_counts_has_its_exact_slope_and_its_note_with_many_bins(seed):
    x = np.linspace(0, 1, 20_000)
    counts = np.random.default_rng(seed).poisson(x)
    fit = ll.fit_curve(lambda x, a, b: a * x + b, x, counts, [0.8, 0.1], counts=True)
    slope = counts.sum() / x.sum()
    assert np.sum(counts[1:] / (slope * x[1:])) < len(x)  # a higher level would be less likely
    assert_allclose(fit.coef, [slope, 0], atol=1e-6)
    assert "falls to zero" in fit.notes[0]


@pytest.mark.parametrize("seed", [0, 4, 7, 140, 392])
def test_counts_with_a_kink_are_fitted_better_than_by_the_truth(seed):
    """With these seeds the searches with fractions of a count fail, or end in a worse valley."""

    def threshold(t, rise, onset, background):
        return background + rise * np.maximum(t - onset, 0)

    times = np.arange(80.0)
    truth = threshold(times, 0.2, 40, 0.5)
    counts = np.random.default_rng(seed).poisson(truth)
    fit = ll.fit_curve(threshold, times, counts, [0.1, 35, 1], counts=True)
    fitted, true = stats.poisson.logpmf(counts, [fit.predict(times), truth]).sum(axis=1)
    assert fitted > true


def test_a_fault_of_the_model_is_not_taken_for_a_stalled_search():
    calls = itertools.count()

    def drops_a_row_once(t, rate):
        return np.full(len(t) - (next(calls) == 5), rate)

    with pytest.raises(ValueError, match=r"\(39,\)"):
        ll.fit_curve(drops_a_row_once, t, np.arange(40) % 3, [5], counts=True)


def test_a_failure_to_converge_is_its_own_kind_of_value_error():
    with pytest.raises(ValueError, match="did not converge") as raised:
        ll.fit_curve(peak, t, y, [1, 100, 1])
    assert raised.type is NotConverged


def test_yorks_line_through_pearsons_points():
    """The standard test of a fit with errors in both coordinates, with York's weights."""
    x = [0, 0.9, 1.8, 2.6, 3.3, 4.4, 5.2, 6.1, 6.5, 7.4]
    y = [5.9, 5.4, 4.4, 4.6, 3.5, 3.7, 2.8, 2.8, 2.4, 1.5]
    sigma_x = np.array([1000, 1000, 500, 800, 200, 80, 60, 20, 1.8, 1]) ** -0.5
    sigma_y = np.array([1, 1.8, 4, 8, 20, 20, 70, 70, 100, 500]) ** -0.5
    for start in [0, 0], [0, 100]:
        fit = ll.fit_curve(line, x, y, start, sigma_y, sigma_x)
        assert_allclose(fit.coef, [5.47991, -0.480533], rtol=2e-6)
        assert_allclose(fit.summary().standard_errors, [0.29497, 0.057985], rtol=2e-5)
        assert fit.chi2 == pytest.approx(11.8664, abs=1e-4)
    exact_x = ll.fit_curve(line, x, y, [0, 0], sigma_y, 0)
    assert_allclose(exact_x.coef, ll.fit_ols(x, y, sigma_y).summary().estimates)


def sparse_decay(rng):
    counts = rng.poisson(decay(t, 15, 2, 0))
    return ll.fit_curve(partial(decay, background=0), t, counts, [10, 1], counts=True)


def errors_in_both(rng):
    x, y = t + rng.normal(size=40), 2 * t + rng.normal(size=40)
    return ll.fit_curve(line, x, y, [0, 1], 1, 1)


@pytest.mark.parametrize("make", [sparse_decay, errors_in_both])
def test_the_second_parameter_scatters_about_the_truth_by_its_error_bar(make):
    fits = [make(np.random.default_rng(seed)).summary() for seed in range(80)]
    misses = np.array([(fit.estimates[1] - 2) / fit.standard_errors[1] for fit in fits])
    assert abs(misses.mean()) < 0.3 and 0.8 < misses.std() < 1.2


@pytest.mark.parametrize(
    ("model", "lost"),
    [
        (lambda t, a, b, k: a * b * np.exp(-t / k), [True, True, False]),
        (lambda t, a, b, k: a * np.exp(b - t / k), [True, True, False]),
        (lambda t, a, unused, k: a * np.exp(-t / k), [False, True, False]),
    ],
)
def test_a_parameter_that_the_data_do_not_determine(model, lost):
    fit = ll.fit_curve(model, t, y, [1, 2, 1])
    plain = ll.fit_curve(partial(decay, background=0), t, y, [1, 1])
    summary = fit.summary()
    assert np.isnan(summary.standard_errors).tolist() == lost and "nan" in summary.notes[0]
    assert summary.standard_errors[2] == pytest.approx(plain.summary().standard_errors[1])
    assert_allclose(fit.interval([1, 20]), plain.interval([1, 20]), rtol=1e-5)


@pytest.mark.parametrize(
    ("model", "start", "options", "message"),
    [
        (lambda t, a: math.exp(a * t), [1], {}, "model raised TypeError.*np.exp"),
        (lambda t, a: None, [1], {}, "return statement"),
        (lambda t, a: np.log(a * t), [1], {}, "NaN or infinity at start.*row 0"),
        (lambda t, a: a * t[1:], [1], {}, r"shape \(40,\).*shape \(39,\)"),
        (lambda t, a: a * 1j * t, [1], {}, "real number.*complex"),
        (t, [1], {}, "must be the model"),
        (decay, [1, 1], {}, "start has 2.*size, lifetime, background"),
        (decay, [1, np.nan, 1], {}, "start has 1 missing"),
        (peak, [1, 100, 1], {}, "did not converge"),
        (lambda t, a, b: np.sqrt(a) * t + b, [1, 1], {}, "did not converge"),
        (line, [1, 1], {"counts": True}, "whole numbers"),
        (line, [1, 1], {"counts": True, "y": -np.ones(40)}, "not negative"),
        (line, [1, 1], {"counts": True, "sigma": 1}, "not both"),
        (line, [1, -1], {"counts": True, "y": np.ones(40)}, "must be positive, but at start"),
        (line, [1, 1], {"sigma_x": 1}, "sigma_x needs.*sigma"),
        (line, [1, 1], {"sigma": 1, "sigma_x": -1}, "sigma_x must be positive"),
        (lambda t, a: a * np.sqrt(t), [1], {"sigma": 1, "sigma_x": 1}, "NaN just beside"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_its_cause(model, start, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ll.fit_curve(model, t, start=start, **{"y": y} | options)


def test_a_curve_can_be_bootstrapped():
    options = {"B": 5, "block": 4, "sigma": 1 + t}
    curves = ll.bootstrap(t, y, partial(ll.fit_curve, line), start=[0, 0], **options)
    lines = ll.bootstrap(t, y, **options)
    assert_allclose(curves.to_frame(), lines.to_frame(), rtol=1e-6)
    assert_allclose(curves.interval([1, 2]), lines.interval([1, 2]), rtol=1e-6)
    assert list(curves.to_frame().index) == ["a", "b"]


def test_nothing_takes_memory_for_every_pair_of_rows():
    x = np.linspace(0, 1, 20_000)
    y = x + np.random.default_rng(0).normal(size=len(x))
    ll.fit_curve(line, t, t, [1, 1]).summary().table()  # loads SciPy
    tracemalloc.start()
    for fit in ll.fit_curve(line, x, y, [1, 1], 1, 0.01), ll.fit_ols(x, y):
        results = fit.summary(robust=True).notes, fit.cook_distances, fit.interval(x)
    ll.compare(ll.fit_ols(0 * x, y), fit)
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert results[0] == () and size < 100 * x.nbytes
