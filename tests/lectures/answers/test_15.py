"""The answers to lecture 15's questions, and the numbers in their replies."""

import numpy as np
import pytest
from numpy.polynomial.legendre import legvander
from scipy import stats

from lecturelib.datasets import hubble_galaxies, two_bumps
from lecturelib.textbook import (
    gaussian_posterior,
    log_evidence,
    maximise_evidence,
    ridge,
    soft_threshold,
)

DIRECT = np.ones((1, 1))  # one measurement of one coefficient


def test_q_one_point():
    mean, _ = gaussian_posterior(np.ones((1, 2)), np.array([2.0]), noise=1e-3, tau=1)
    assert mean == pytest.approx([1, 1], rel=1e-4)


def test_q_combine():
    mean, variance = gaussian_posterior(DIRECT, np.array([10.0]), noise=4, tau=3)
    assert (mean.item(), variance.item() ** 0.5) == pytest.approx((3.6, 2.4))


def test_q_noisier_instrument():
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((8, 3)), rng.standard_normal(8)
    assert gaussian_posterior(X, y, noise=0.5, tau=0.5)[0] == pytest.approx(ridge(X, y, 1))
    assert gaussian_posterior(X, y, noise=1.0, tau=0.5)[0] == pytest.approx(ridge(X, y, 4))


def test_q_unlikely_truth():
    half = 1.96 * np.sqrt(1 / 2)
    ends = 2 * (3 + np.array([-half, half]))
    assert ends[0] == pytest.approx(3.23, abs=0.005)
    assert np.diff(stats.norm.cdf(ends, loc=3)) == pytest.approx(0.41, abs=0.005)


def test_q_wider_prior():
    first, second = (log_evidence(DIRECT, np.array([3.0]), 1, tau) for tau in (10, 100))
    assert np.exp(first - second) == pytest.approx(10, rel=0.06)


@pytest.mark.parametrize("seed", [4, 5, 6])
def test_q_fading_terms(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-2, 4, 30)
    y = two_bumps(x) + 0.15 * rng.standard_normal(30)
    designs = [legvander((x - 1) / 3, d) * 0.8 ** np.arange(d + 1) for d in (16, 28, 32, 40)]
    assert np.ptp([log_evidence(X, y, *maximise_evidence(X, y, 20)) for X in designs]) < 0.1


def test_q_lasso_zero():
    theta = np.linspace(-10, 10, 4000)
    density = stats.norm.pdf(1.2, theta) * stats.laplace.pdf(theta, scale=0.7)
    assert soft_threshold(np.array(1.2), 1 / 0.7) == 0
    assert density[theta > 0].sum() / density.sum() == pytest.approx(0.76, abs=0.005)
    assert stats.norm.cdf(1.2) == pytest.approx(0.88, abs=0.005)


def test_q_confident_miss():
    galaxies = hubble_galaxies()
    X, y = galaxies[["r_Mpc"]].to_numpy(), galaxies.v_kms.to_numpy()

    def slope(noise, tau):
        return gaussian_posterior(X, y, noise, tau)[0].item()

    best = slope(230, np.inf)
    assert (best, np.std(y - best * X[:, 0], ddof=1)) == pytest.approx((420, 230), rel=0.02)
    assert slope(460, 30) < slope(230, 30) == pytest.approx(best / 3, rel=0.02)
    assert slope(230, 15) < slope(230, 30)
    assert slope(230, 400) == pytest.approx(best, rel=0.02)
    assert log_evidence(X, y, 230, 400) - log_evidence(X, y, 230, 30) == pytest.approx(30, abs=2)
