import numpy as np
import pytest
import statsmodels.api as sm
from scipy import linalg, optimize

from lecturelib import textbook
from tests.textbook.sample import measurements


@pytest.mark.parametrize("seed", range(3))
def test_generalised_least_squares_agrees_with_statsmodels(seed):
    X, y, sigma = measurements(seed)
    covariance = np.outer(sigma, sigma) * linalg.toeplitz(0.6 ** np.arange(len(y)))
    peer = sm.GLS(y, X, sigma=covariance).fit()
    theta, theta_covariance, chi2 = textbook.generalised_least_squares(X, y, covariance)
    np.testing.assert_allclose(theta, peer.params)
    np.testing.assert_allclose(theta_covariance, peer.normalized_cov_params)
    assert chi2 == pytest.approx(peer.ssr)


def test_block_bootstrap_takes_runs_of_rows_and_each_row_equally_often():
    rows = np.arange(10.0)
    resamples = textbook.block_bootstrap(rows[:, None], rows, lambda X, y: y, block=4, B=4000)
    within_runs = np.delete(np.diff(resamples) % 10, [3, 7], axis=1)
    assert resamples.shape == (4000, 10) and np.all(within_runs == 1)
    np.testing.assert_allclose(np.bincount(resamples.astype(int).ravel()), 4000, rtol=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_total_least_squares_minimises_the_perpendicular_distances(seed):
    x, noise = np.random.default_rng(seed).normal(size=(2, 30))
    y = 1 + 2 * x + noise
    peer = optimize.least_squares(lambda t: (y - t[0] - t[1] * x) / np.hypot(1, t[1]), [0, 1])
    np.testing.assert_allclose(textbook.total_least_squares(x, y), peer.x, rtol=1e-4)


def test_york_line_gives_the_published_fit_to_pearsons_points():
    x = np.array([0, 0.9, 1.8, 2.6, 3.3, 4.4, 5.2, 6.1, 6.5, 7.4])
    y = np.array([5.9, 5.4, 4.4, 4.6, 3.5, 3.7, 2.8, 2.8, 2.4, 1.5])
    x_weights = np.array([1000, 1000, 500, 800, 200, 80, 60, 20, 1.8, 1])
    y_weights = np.array([1, 1.8, 4, 8, 20, 20, 70, 70, 100, 500])
    theta, covariance, chi2 = textbook.york_line(x, y, x_weights**-0.5, y_weights**-0.5)
    assert theta == pytest.approx([5.4799, -0.4805], abs=1e-4)
    assert np.sqrt(np.diag(covariance)) == pytest.approx([0.2950, 0.0580], abs=1e-4)
    assert chi2 == pytest.approx(11.866, abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_york_line_is_the_same_line_with_the_axes_swapped_and_in_other_units(seed):
    rng = np.random.default_rng(seed)
    x_true, (sigma_x, sigma_y) = rng.normal(size=30), rng.uniform(0.1, 0.6, (2, 30))
    x, y = rng.normal(x_true, sigma_x), rng.normal(1 + 2 * x_true, sigma_y)
    (intercept, slope), _, chi2 = textbook.york_line(x, y, sigma_x, sigma_y)
    swapped, _, swapped_chi2 = textbook.york_line(100 * y, x, 100 * sigma_y, sigma_x)
    assert swapped == pytest.approx([-intercept / slope, 0.01 / slope])
    assert swapped_chi2 == pytest.approx(chi2)
