import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import lecturelib as ll
from tests.oracles import random_design

X, y = random_design(0, 30, 4)
y = y - X[:, 2:] @ ll.fit_ols(X, y).coef[2:] * 0.8


@pytest.mark.parametrize("intercept", [True, False])
def test_the_f_test_against_statsmodels(intercept):
    small = X[:, :2] @ [[1, 1], [1, -1]]  # other columns, with the same curves
    peer = sm.OLS(y, sm.add_constant(small) if intercept else small).fit()
    F, p, added = sm.OLS(y, sm.add_constant(X)).fit().compare_f_test(peer)
    big = ll.fit_ols(np.c_[X, X[:, 2] + X[:, 3]], y)  # a dependent column adds nothing
    test = ll.compare(ll.fit_ols(small, y, fit_intercept=intercept), big)
    assert (test.F, test.p_value, test.added) == pytest.approx((F, p, added))


@pytest.mark.parametrize("sigma", [1 + X[:, 0] ** 2, np.eye(30) + 1])
def test_a_known_sigma_tests_the_fall_in_chi_squared(sigma):
    small, big = ll.fit_ols(X[:, :2], y, sigma), ll.fit_ols(X, y, sigma)
    test, fall = ll.compare(small, big), small.chi2 - big.chi2
    assert (test.F, test.p_value) == pytest.approx((fall / 2, stats.chi2.sf(fall, 2)))


def test_badly_conditioned_polynomials_are_nested():
    powers = ll.polynomial_features(np.arange(1990.0, 2020), 4)
    near = ll.polynomial_features(np.arange(-15.0, 15), 4)
    far, near = (ll.compare(ll.fit_ols(P[:, :3], y), ll.fit_ols(P, y)) for P in (powers, near))
    assert far.p_value == pytest.approx(near.p_value, rel=1e-4)


@pytest.mark.parametrize(
    ("small", "message"),
    [
        (ll.fit_ols(X[:, 3], y), "not nested"),
        (ll.fit_ols(X[:, :3], y), "not nested"),
        (ll.fit_ols(X, y), "not nested"),
        (ll.fit_ols(X[1:, 0], y[1:]), "same rows"),
        (ll.fit_ols(X[:, 0], 2 * y), "same rows"),
        (ll.fit_ols(X[:, 0], y, sigma=1), "same rows"),
        (ll.fit_ridge(X[:, 0], y, 1), "two results of fit_ols"),
    ],
)
def test_other_pairs_are_refused(small, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ll.compare(small, ll.fit_ols(X[:, :3], y))
