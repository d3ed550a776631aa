import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, special

from lecturelib import textbook

pytestmark = pytest.mark.parametrize("seed", range(5))


def measurements(seed):
    rng = np.random.default_rng(seed)
    X, sigma = rng.normal(size=(25, seed + 1)), rng.uniform(0.2, 3, 25)
    return X, X.sum(axis=1) + sigma * rng.standard_t(2, 25), sigma


def test_chi_squared_fit_agrees_with_statsmodels(seed):
    X, y, sigma = measurements(seed)
    peer = sm.WLS(y, X, weights=sigma**-2).fit()
    theta, covariance, chi2 = textbook.chi_squared_fit(X, y, sigma)
    np.testing.assert_allclose(theta, peer.params)
    np.testing.assert_allclose(covariance, peer.normalized_cov_params)
    assert chi2 == pytest.approx(peer.ssr)


def test_longer_error_bars_give_a_larger_covariance(seed):
    X, y, sigma = measurements(seed)
    _, covariance, chi2 = textbook.chi_squared_fit(X, y, sigma)
    _, wider, smaller = textbook.chi_squared_fit(X, y, 10 * sigma)
    np.testing.assert_allclose(wider, 100 * covariance)
    assert smaller == pytest.approx(chi2 / 100)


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
