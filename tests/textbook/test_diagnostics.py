import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, special

from lecturelib import textbook
from tests.textbook.sample import measurements

pytestmark = pytest.mark.parametrize("seed", range(5))


@pytest.mark.parametrize("shape", [(25,), (25, 3)])
def test_f_test_agrees_with_statsmodels(seed, shape):
    X, y, _ = measurements(seed)
    extra = np.random.default_rng(seed + 100).normal(size=shape)
    expected = sm.OLS(y, np.column_stack([X, extra])).fit().compare_f_test(sm.OLS(y, X).fit())
    assert textbook.f_test(X, extra, y) == pytest.approx(expected[:2])


def test_cook_distances_agree_with_statsmodels(seed):
    X, y, _ = measurements(seed)
    expected = sm.OLS(y, X).fit().get_influence().cooks_distance[0]
    np.testing.assert_allclose(textbook.cook_distances(X, y), expected)


def test_cook_distance_is_undefined_for_a_row_that_sets_the_slope_alone(seed):
    X = np.column_stack([np.ones(11), [8] * 10 + [19]])  # Anscombe's fourth set
    D = textbook.cook_distances(X, np.random.default_rng(seed).normal(size=11))
    assert np.isnan(D).tolist() == [False] * 10 + [True]


@pytest.mark.parametrize("c", [0.8, 1.345])
def test_huber_fit_minimises_hubers_loss(seed, c):
    X, y, sigma = measurements(seed)
    theta = textbook.huber_fit(X, y, sigma, c)
    assert np.max(np.abs(y - X @ theta) / sigma) > c
    peer = optimize.minimize(
        lambda t: special.huber(c, (y - X @ t) / sigma).sum(), np.zeros(X.shape[1]), tol=1e-8
    )
    np.testing.assert_allclose(theta, peer.x, atol=1e-5)


def test_huber_fit_takes_points_that_lie_exactly_on_the_line(seed):
    X, _, sigma = measurements(seed)
    assert not textbook.huber_fit(X, np.zeros(len(X)), sigma).any()


def test_f_test_counts_only_the_dummies_that_add_something_in_any_units(seed):
    X, y, _ = measurements(seed)
    X, dummies = np.column_stack([np.ones(25), X]), np.eye(3)[np.arange(25) % 3]
    expected = sm.OLS(y, np.c_[X, dummies[:, 1:]]).fit().compare_f_test(sm.OLS(y, X).fit())
    assert textbook.f_test(X, dummies, y) == pytest.approx(expected[:2])
    assert textbook.f_test(X, 1e-20 * np.c_[dummies, 0 * y], y) == pytest.approx(expected[:2])


def test_cook_distances_of_many_rows_are_the_shifts_when_a_row_is_left_out(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(200_000, 2)), rng.normal(size=200_000)  # H would take 320 GB
    theta, (cost,), *_ = np.linalg.lstsq(X, y)
    shift = X @ (theta - np.linalg.lstsq(X[1:], y[1:])[0])
    expected = shift @ shift / (2 * cost / (len(y) - 2))
    assert textbook.cook_distances(X, y)[0] == pytest.approx(expected, rel=1e-5)


def test_sandwich_covariance_is_hc3(seed):
    X, y, _ = measurements(seed)
    np.testing.assert_allclose(textbook.sandwich_covariance(X, y), sm.OLS(y, X).fit().cov_HC3)


def test_huber_fit_does_not_care_how_wild_an_outlier_is(seed):
    X, y, sigma = measurements(seed)
    mild, wild = (textbook.huber_fit(X, np.r_[first, y[1:]], sigma) for first in (1e3, 1e20))
    np.testing.assert_allclose(wild, mild, atol=1e-3)
