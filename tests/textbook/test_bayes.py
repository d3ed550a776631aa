import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import BayesianRidge, Ridge

from lecturelib import textbook

SHAPES = [(30, 1), (30, 6), (20, 50)]


def problem(n, p, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p)) / np.arange(1, p + 1)
    return X, X @ rng.normal(3, 1, p) + rng.normal(size=n)


def test_posterior_and_evidence_agree_with_integration_on_a_grid():
    X, y = problem(5, 2)
    noise, tau, axis = 0.8, 1.5, np.linspace(-12, 12, 241)
    thetas = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    prior = stats.norm.pdf(thetas, 0, tau).prod(axis=1)
    joint = prior * stats.norm.pdf(y, thetas @ X.T, noise).prod(axis=1)
    m, S = textbook.gaussian_posterior(X, y, noise, tau)
    np.testing.assert_allclose(m, np.average(thetas, axis=0, weights=joint))
    np.testing.assert_allclose(S, np.cov(thetas.T, aweights=joint, ddof=0))
    assert textbook.log_evidence(X, y, noise, tau) == pytest.approx(np.log(joint.sum() * 0.1**2))


@pytest.mark.parametrize("shape", SHAPES)
def test_posterior_mean_is_ridge(shape):
    X, y = problem(*shape)
    expected = Ridge(alpha=0.7**2 / 2**2, fit_intercept=False).fit(X, y).coef_
    np.testing.assert_allclose(textbook.gaussian_posterior(X, y, 0.7, 2)[0], expected)


@pytest.mark.parametrize("shape", SHAPES)
def test_evidence_is_the_density_of_y(shape):
    X, y = problem(*shape)
    expected = stats.multivariate_normal(cov=2**2 * X @ X.T + 0.7**2 * np.eye(len(y))).logpdf(y)
    assert textbook.log_evidence(X, y, 0.7, 2) == pytest.approx(expected)


@pytest.mark.parametrize("units", [1e-6, 1, 1e6])
@pytest.mark.parametrize("shape", SHAPES)
def test_evidence_peaks_where_bayesian_ridge_says_in_any_units(shape, units):
    X, y = problem(*shape)
    flat = {"alpha_1": 0, "alpha_2": 0, "lambda_1": 0, "lambda_2": 0}
    peer = BayesianRidge(fit_intercept=False, tol=1e-12, **flat).fit(X, y)
    noise, tau = textbook.maximise_evidence(units * X, y)
    assert (noise, units * tau) == pytest.approx((peer.alpha_**-0.5, peer.lambda_**-0.5), rel=1e-4)


def test_features_that_explain_nothing_get_a_prior_of_no_width():
    X, y = np.ones((4, 1)), np.array([1.0, -1.0, 2.0, -2.0])
    noise, tau = textbook.maximise_evidence(X, y)
    assert noise == pytest.approx(np.std(y)) and 0 < tau < 1e-6


def test_zeros_leave_nothing_to_explain_or_nothing_to_explain_with():
    X, y = problem(10, 2)
    assert textbook.maximise_evidence(X, 0 * y) == (0, 0)
    assert textbook.maximise_evidence(0 * X, y) == pytest.approx((np.sqrt(np.mean(y**2)), 0))


def test_a_constant_that_is_fitted_exactly_has_no_noise():
    assert textbook.maximise_evidence(np.ones((4, 1)), np.full(4, 3.0)) == pytest.approx((0, 3))
