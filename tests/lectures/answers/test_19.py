"""The answers to lecture 19's questions, the numbers in their replies, and its statsmodels call."""

import re

import numpy as np
from pytest import approx
from scipy.optimize import curve_fit

import lecturelib as ll
from tests.lectures.course import cells
from tools.refresh import COURSE


def decay(t, a, tau, b=0):
    return a * np.exp(-t / tau) + b


def slopes(t, a, tau):
    return np.column_stack([decay(t, 1, tau), decay(t, a, tau) * t / tau**2, np.ones(len(t))])


def test_q_linear_in_disguise():
    t = np.linspace(0, 9, 50)
    y = 2 * np.sin(t + 0.7) + 1 + np.random.default_rng(0).normal(0, 0.3, 50)
    sine, cosine, b = np.linalg.lstsq(np.column_stack([np.sin(t), np.cos(t), np.ones(50)]), y)[0]
    searched = curve_fit(lambda t, a, c, b: a * np.sin(t + c) + b, t, y, [2, 0.7, 1])[0]
    assert [np.hypot(sine, cosine), np.arctan2(cosine, sine), b] == approx(searched, rel=1e-5)
    # As c varies, only the right model stays within two fixed columns.
    c = np.linspace(0.5, 2, 5)[:, None]
    families = np.exp(-c * t), np.sin(t + c), np.sin(c * t), np.exp(-((t + c) ** 2))
    assert [np.linalg.matrix_rank(family, tol=1e-8) for family in families] == [5, 2, 5, 5]


def test_q_shorter_step():
    t, rng = np.linspace(0, 4, 30), np.random.default_rng(0)
    y, overshoots = decay(t, 50, 1, 3) + rng.normal(size=30), 0
    for theta in rng.uniform([10, 2, 0], [100, 4, 5], (50, 3)):
        r, J = y - decay(t, *theta), slopes(t, *theta[:2])
        step = np.linalg.lstsq(J, r)[0]
        with np.errstate(over="ignore"):
            overshoots += np.sum((y - decay(t, *theta + step)) ** 2) > r @ r
        change = np.sum((y - decay(t, *theta + 1e-6 * step)) ** 2) - r @ r
        assert change / 1e-6 == approx(-2 * np.sum((J @ step) ** 2), rel=0.01)
    assert overshoots > 10


def test_q_root_n_weights():
    counts = np.random.default_rng(0).poisson(20, 10_000)
    rate = np.average(counts, weights=1 / counts)
    assert rate == approx(19, abs=0.15)
    assert (20 - rate) * np.sqrt(np.sum(1 / counts)) > 20


def test_q_line_through_logs():
    t = np.arange(60) + 0.5
    experiments = np.random.default_rng(0).poisson(decay(t, 20, 10), (300, 60))

    def typical(end):
        kept = (experiments > 0) & (t < end)
        pairs = zip(experiments, kept, strict=True)
        return np.median([-1 / np.polyfit(t[k], np.log(y[k]), 1)[0] for y, k in pairs])

    assert typical(60) == approx(15, abs=0.6)
    assert typical(20) == approx(10, abs=0.5)
    assert np.mean(decay(t, 20, 10) < 1) == 0.5


def test_q_frequency_grid():
    def share_fitted(spacing, duration=1000):
        """The share of a wave that is fitted by a trial half a spacing away."""
        t = np.arange(0, duration, 0.04)
        wave, phase = np.sin(2 * np.pi * 3 * t + 1), 2 * np.pi * (3 + spacing / 2) * t
        cost = np.linalg.lstsq(np.column_stack([np.sin(phase), np.cos(phase)]), wave)[1].item()
        return 1 - cost / (wave @ wave)

    assert max(map(share_fitted, [0.5, 0.05, 0.005])) < 0.02
    assert (share_fitted(0.0005), share_fitted(0.05, duration=10)) == approx((0.81, 0.81), abs=0.02)


def test_q_lopsided_lifetime():
    t = np.linspace(0, 1.5, 30)
    y, J = decay(t, 100, 2, 10), slopes(t, 100, 2)
    assert 2 * np.sqrt(np.linalg.inv(J.T @ J)[1, 1]) == approx(0.5, abs=0.05)
    rises = [np.linalg.lstsq(slopes(t, 1, tau)[:, ::2], y)[1].item() / 2**2 for tau in (1, 3)]
    assert rises == approx([17, 2], abs=0.3)


def test_q_free_starting_time():
    t = np.linspace(0, 10, 400)
    assert decay(t - 1, 100 * np.exp(-1 / 2), 2, 10) == approx(decay(t, 100, 2, 10))
    J = ll.textbook.jacobian(lambda at: decay(t - at[3], *at[:3]), np.array([100.0, 2, 10, 1]))
    assert np.linalg.matrix_rank(J, tol=1e-4) == 3
    assert np.linalg.matrix_rank(J[:, [0, 1, 2]], tol=1e-4) == 3  # with t₀ held
    longer = ll.textbook.jacobian(
        lambda at: decay(10 * t - at[3], *at[:3]), np.array([100.0, 2, 10, 1])
    )
    assert np.linalg.matrix_rank(longer, tol=1e-4) == 3


def test_the_statsmodels_call_agrees_with_our_fit():
    sources = {cell.id: cell.source for cell in cells(COURSE / "19_curves_and_counts.ipynb")}
    (block,) = re.findall(r"```python\n(.*?)```", sources["elsewhere"], re.S)
    exec(f"{sources['trial-data']}\n{block}", names := {"np": np, "decay": decay})
    ours = ll.fit_curve(decay, names["seconds"], names["experiments"][0], [20, 10], counts=True)
    assert names["lifetime"] == approx(ours.coef[1], rel=1e-5)
    assert names["lifetime_error"] == approx(np.sqrt(ours.covariance[1, 1]), rel=1e-4)
