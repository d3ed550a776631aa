"""The answers to lecture 08's questions, and the numbers in their replies."""

import numpy as np
from pytest import approx

from lecturelib.datasets import two_bumps
from lecturelib.textbook import k_fold_errors, least_squares_qr, ridge_leave_one_out

GRID = 3 * np.cos(np.pi * (np.arange(100) + 0.5) / 100)


def measure(seed):
    rng = np.random.default_rng(seed)
    x = np.sort(3 * np.cos(rng.uniform(0, np.pi, 60)))
    return x, two_bumps(x) + 0.2 * rng.standard_normal(60)


def powers(x, degree=8):
    return np.vander(x / 3, degree + 1, increasing=True)


def true_error(theta):
    """Coefficients after the ninth belong to columns of noise with variance 1."""
    return np.mean((powers(GRID) @ theta[:9] - two_bumps(GRID)) ** 2) + theta[9:] @ theta[9:] + 0.04


def block_error(X, y, blocks):
    """Cross-validate with the rows of each block held out together."""
    misses = [
        y[held] - X[held] @ least_squares_qr(X[~held], y[~held])
        for held in blocks == np.unique(blocks)[:, None]
    ]
    return np.mean(np.concatenate(misses) ** 2)


def test_q_right_model_training_error():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((60, 15))
    noise, fresh = 0.2 * rng.standard_normal((2, 60, 1000))
    absorbed = X @ np.linalg.lstsq(X, noise)[0]
    assert np.mean((noise - absorbed) ** 2) == approx(0.030, abs=0.001)
    assert np.mean((fresh - absorbed) ** 2) == approx(0.050, abs=0.001)


def test_q_cv_tracks_truth():
    estimates, truths = [], []
    for x, y in map(measure, range(200)):
        estimates.append(k_fold_errors(powers(x), y, least_squares_qr, 5).mean())
        truths.append(true_error(least_squares_qr(powers(x), y)))
    assert np.corrcoef(estimates, truths)[0, 1] == approx(0, abs=0.2)
    assert np.mean(estimates) == approx(np.mean(truths), rel=0.15)


def test_q_unshuffled_folds():
    for x, y in map(measure, range(5)):
        designs = [powers(x, degree) for degree in range(1, 11)]
        in_blocks = np.array([block_error(X, y, np.arange(60) // 12) for X in designs])
        shuffled = np.array([k_fold_errors(X, y, least_squares_qr, 5).mean() for X in designs])
        assert all(in_blocks > shuffled)
        assert in_blocks.argmin() < shuffled.argmin()


def test_q_left_out_miss():
    X, y = np.array([[1.0], [2.0]]), np.array([1.0, 2.5])
    fitted, raised = (X[1] @ least_squares_qr(X, targets) for targets in (y, np.add(y, [0, 1])))
    assert (raised - fitted, y[1] - fitted) == approx((0.8, 0.1))
    assert y[1] - X[1] @ least_squares_qr(X[:1], y[:1]) == approx(0.5)


def test_q_junk_columns():
    for seed in range(4):
        x, y = measure(seed)
        junk = list(np.random.default_rng([seed, 1]).standard_normal((50, 60)))
        plain = X = powers(x)
        for _ in range(5):
            scores = [ridge_leave_one_out(np.column_stack([X, extra]), y, 0) for extra in junk]
            X = np.column_stack([X, junk.pop(np.argmin(scores))])
        assert min(scores) < 0.9 * ridge_leave_one_out(plain, y, 0)
        assert true_error(least_squares_qr(X, y)) > 1.2 * true_error(least_squares_qr(plain, y))


def test_q_cv_below_noise():
    x, y = np.tile(measure(1), 5)
    X = powers(x, 24)
    assert k_fold_errors(X, y, least_squares_qr, 5).mean() == approx(0.023, abs=0.001)
    assert block_error(X, y, np.arange(300) % 5) > 0.04  # copies are 60 rows apart
