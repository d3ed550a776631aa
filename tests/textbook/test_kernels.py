from functools import partial

import numpy as np
import pytest
from scipy import stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, Matern
from sklearn.kernel_ridge import KernelRidge

from lecturelib import textbook

KERNELS = [
    (partial(textbook.gaussian_kernel, length=0.7), RBF(0.7)),
    (partial(textbook.exponential_kernel, length=1.9), Matern(1.9, nu=0.5)),
]


def points(seed, p):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(15, p)), rng.normal(size=15), rng.normal(size=(6, p))


def test_distances_take_rows_or_plain_numbers():
    corners = np.array([[0.0, 0.0], [3.0, 4.0]])
    assert textbook.distances(corners, corners[:1]).tolist() == [[0], [5]]
    assert textbook.distances(np.array([1.0, 4.0]), np.array([2.0])).tolist() == [[1], [2]]


@pytest.mark.parametrize("p", [1, 2, 5])
@pytest.mark.parametrize(("kernel", "peer"), KERNELS)
def test_kernel_ridge_agrees_with_scikit_learn(kernel, peer, p):
    X, y, X_new = points(p, p)
    alpha = textbook.kernel_ridge(kernel(X, X), y, 0.3)
    expected = KernelRidge(alpha=0.3, kernel="precomputed").fit(peer(X), y).predict(peer(X_new, X))
    np.testing.assert_allclose(kernel(X_new, X) @ alpha, expected)


@pytest.mark.parametrize("p", [3, 40])
def test_kernel_ridge_with_dot_products_is_ridge(p):
    X, y, _ = points(0, p)
    alpha = textbook.kernel_ridge(X @ X.T, y, 2.0)
    np.testing.assert_allclose(X.T @ alpha, textbook.ridge(X, y, 2.0))


@pytest.mark.parametrize("p", [1, 2])
@pytest.mark.parametrize(("kernel", "peer"), KERNELS)
def test_gaussian_process_agrees_with_scikit_learn(kernel, peer, p):
    X, y, X_new = points(p, p)
    fitted = GaussianProcessRegressor(peer, alpha=0.4**2, optimizer=None).fit(X, y)
    mean, covariance = textbook.gp_posterior(kernel, X, y, 0.4, X_new)
    expected_mean, expected_covariance = fitted.predict(X_new, return_cov=True)
    np.testing.assert_allclose(mean, expected_mean)
    np.testing.assert_allclose(covariance, expected_covariance, atol=1e-12)
    evidence = textbook.gp_log_evidence(kernel(X, X), y, 0.4)
    assert evidence == pytest.approx(fitted.log_marginal_likelihood_value_)


@pytest.mark.parametrize("seed", range(5))
def test_evidence_is_the_product_of_one_step_forecasts(seed):
    X, y, _ = points(seed, 2)
    kernel, noise = KERNELS[0][0], 0.5
    total = stats.norm.logpdf(y[0], 0, np.hypot(1, noise))
    for i in range(1, len(y)):
        mean, variance = textbook.gp_posterior(kernel, X[:i], y[:i], noise, X[i : i + 1])
        total += stats.norm.logpdf(y[i], mean[0], np.sqrt(variance[0, 0] + noise**2))
    assert textbook.gp_log_evidence(kernel(X, X), y, noise) == pytest.approx(total)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kernel", [kernel for kernel, _ in KERNELS])
def test_with_no_noise_the_measured_heights_are_certain_and_no_variance_is_negative(kernel, seed):
    X, y, _ = points(seed, 2)
    mean, covariance = textbook.gp_posterior(kernel, X, y, 0.0, X)
    np.testing.assert_allclose(mean, y)
    np.testing.assert_allclose(np.sqrt(np.diag(covariance)), 0, atol=1e-7, equal_nan=False)
