import numpy as np
import pytest
import statsmodels.api as sm

from lecturelib import textbook
from tests.textbook.sample import measurements

pytestmark = pytest.mark.parametrize("seed", range(5))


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
