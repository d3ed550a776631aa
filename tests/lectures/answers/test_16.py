"""The answers to lecture 16's questions, and the numbers in their replies."""

from functools import partial

import numpy as np
import pytest

from lecturelib.datasets import mauna_loa_co2
from lecturelib.textbook import (
    distances,
    exponential_kernel,
    gaussian_kernel,
    gp_log_evidence,
    gp_posterior,
    ridge,
)


def test_q_wide_ridge():
    rng = np.random.default_rng(0)
    fits = ridge(rng.standard_normal((10, 500)), rng.standard_normal((10, 600)), 2.0)
    assert np.linalg.matrix_rank(fits, tol=1e-8) == 10


def test_q_two_heights():
    kernel = partial(exponential_kernel, length=-1 / np.log(0.8))
    mean, variance = gp_posterior(kernel, np.zeros(1), np.array([1.5]), 0, np.ones(1))
    assert (mean.item(), variance.item() ** 0.5) == pytest.approx((1.2, 0.6))


def test_q_outlier():
    x, kernel = np.arange(9) / 2, partial(gaussian_kernel, length=1)
    before = gp_posterior(kernel, x, np.sin(x), 0.1, x[4:5])
    after = gp_posterior(kernel, x, np.sin(x) + 10 * (x == 2), 0.1, x[4:5])
    assert after[0] > before[0] + 3 and after[1] == before[1]


@pytest.mark.parametrize("size", [0.3, 1, 3])
def test_q_ripple(size):
    t = np.arange(80) / 8
    y = 3 * np.sin(t / 3) + 0.5 * np.sin(2 * np.pi * t)
    slow = 9 * gaussian_kernel(t, t, 3)
    yearly = size * np.exp(-2 * np.sin(np.pi * distances(t, t)) ** 2)
    assert gp_log_evidence(slow + yearly, y, 0.1) > gp_log_evidence(slow * yearly, y, 0.1) + 10
    assert np.linalg.eigvalsh(np.maximum(slow, yearly))[0] < -0.01


def test_q_blame_the_pull():
    def kernel(A, B):
        d = distances(A, B)
        seasons = 2.4**2 * np.exp(-(d**2) / (2 * 90**2) - 2 * (np.sin(np.pi * d) / 1.3) ** 2)
        wandering = 0.66**2 * (1 + d**2 / (2 * 0.78 * 1.2**2)) ** -0.78
        weather = 0.18**2 * gaussian_kernel(A, B, 0.134)
        parabola = 20**2 * (1 + np.outer(A - 1980, B - 1980) / 20**2) ** 2
        return 66**2 * gaussian_kernel(A, B, 67) + parabola + seasons + wandering + weather

    record = mauna_loa_co2()
    t, ppm = (record.year + (record.month - 1) / 12).to_numpy(), record.co2_ppm.to_numpy()
    mean, _ = gp_posterior(kernel, t, ppm - ppm.mean(), 0.19, 2020 + np.arange(12) / 12)
    assert ppm.mean() + mean.mean() == pytest.approx(402, abs=0.5)
    assert np.polynomial.Polynomial.fit(t, ppm, 2)(2020.5) == pytest.approx(411, abs=0.5)

    annual = record.groupby("year").co2_ppm.mean()
    decades = annual.diff(10) / 10
    assert decades[[1970, 1990, 2000]].tolist() == pytest.approx([0.9, 1.5, 1.5], abs=0.06)
    assert decades.max() < (414 - annual[2001]) / 19 == pytest.approx(2.3, abs=0.05)


def test_q_cold_snap():
    hours = np.r_[0:20:0.5, 27:48:0.5]
    kelvin = 290 + 3 * np.sin(2 * np.pi * hours / 24)

    def dip(shape=gaussian_kernel, length=3, noise=0.3, level=0):
        def kernel(A, B):
            return 3**2 * shape(A, B, length)

        mean, _ = gp_posterior(kernel, hours, kelvin - level, noise, np.array([23.25]))
        return 290 + 3 * np.sin(2 * np.pi * 23.25 / 24) - level - mean.item()

    assert abs(dip(level=kelvin.mean())) < 0.5 and dip() > 10
    assert min(dip(length=2), dip(noise=1), dip(shape=exponential_kernel)) > 1.3 * dip()
