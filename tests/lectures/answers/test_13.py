"""The answers to lecture 13's questions, and the numbers in their replies."""

import numpy as np
from pytest import approx
from scipy import stats

import lecturelib as ll
from lecturelib.datasets import hubble_galaxies, neutron_lifetimes


def least_chi2(X, noise):
    """The least χ² for each column of whitened noise."""
    return np.linalg.lstsq(X, noise)[1]


def test_q_two_balances():
    def error(share):
        return np.hypot(10 * share, 20 * (1 - share))

    shares = np.linspace(0, 1, 101)
    best = shares[error(shares).argmin()]
    assert 100 * best + 130 * (1 - best) == approx(106)
    assert error(np.array([best, 2 / 3, 1 / 2])) == approx([8.9, 9.4, 11.2], abs=0.05)
    assert (100 * 0.2 + 130 * 0.8, error(0.2)) == approx((124, 16.1), abs=0.05)


def test_q_expected_chi2():
    noise = np.random.default_rng(0).standard_normal((10, 20_000))
    assert least_chi2(np.vander(np.arange(10), 2), noise).mean() == approx(8, abs=0.1)
    X = np.vander(np.arange(10), 2)
    misses = np.roll(noise, 1, axis=1) - X @ np.linalg.lstsq(X, noise)[0]
    assert np.sum(misses**2, axis=0).mean() == approx(12, abs=0.15)


def test_q_honest_p_values():
    noise = np.random.default_rng(0).standard_normal((10, 20_000))
    p_values = stats.chi2.sf(least_chi2(np.vander(np.arange(10), 2), noise), 8)
    assert np.histogram(p_values, 10, (0, 1))[0] == approx(2000, rel=0.07)
    assert 1000 * np.mean(p_values > 0.8) == approx(200, abs=10)


def test_q_longer_bars():
    x, y, sigma = np.random.default_rng(0).uniform(1, 2, (3, 12))
    short, long = (
        ll.fit_ols(np.vander(x, 2) / bars[:, None], y / bars, fit_intercept=False).covariance
        for bars in (sigma, 10 * sigma)
    )
    assert long == approx(short)


def test_q_error_of_the_line():
    celsius = np.linspace(0, 100, 11)
    sigma = 0.2 + 1.3 * (celsius / 100) ** 2
    noise = np.random.default_rng(0).normal(0, sigma, (20_000, 11))
    slope, intercept = np.polyfit(celsius, noise.T, 1, w=1 / sigma)
    errors = np.std([intercept, 30 * slope, intercept + 30 * slope], axis=1)
    assert errors == approx([0.15, 0.16, 0.12], abs=0.006)
    assert np.corrcoef(intercept, slope)[0, 1] == approx(-0.7, abs=0.05)


def test_q_next_galaxy():
    galaxies = hubble_galaxies()
    fit = ll.fit_ols(galaxies.r_Mpc, galaxies.v_kms)
    noise = fit.summary().noise_std
    assert np.ptp(fit.prediction_interval([galaxies.r_Mpc.mean()])) / 2 == approx(490, abs=5)
    assert stats.t.ppf(0.975, 598) * noise * np.sqrt(1 + 1 / 600) == approx(460, abs=5)
    assert (noise, 1.96 * noise / np.sqrt(600)) == approx((230, 20), abs=3)


def test_q_tiny_chi2():
    current = np.linspace(1, 20, 20)
    readings = 0.47 * current + np.random.default_rng(2).normal(0, 0.1, (25, 20))
    means, bars = readings.mean(axis=0), readings.std(axis=0, ddof=1)
    mended = ll.fit_ols(current, means, bars / 5)
    assert ll.fit_ols(current, means, bars).chi2 == approx(1, abs=0.05)
    assert 0.05 < mended.chi2_p_value < 0.95
    assert ll.fit_ols(current, means + 3, bars / 5).chi2 == approx(mended.chi2)
    assert stats.chi2.cdf(1, 18) < 1e-8


def test_a_column_for_the_shared_trap_does_nearly_as_well_as_one_for_magnetic_traps():
    bottles = neutron_lifetimes().query("method == 'bottle'")
    shared = bottles.experiment.isin(["Pattie 2018", "Musedinovic 2025"])
    assert ll.fit_ols(shared, bottles.lifetime_s, bottles.sigma_s).chi2 == approx(9.0, abs=0.05)
    assert np.average(shared, weights=bottles.sigma_s**-2) == approx(0.75, abs=0.005)
