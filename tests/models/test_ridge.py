import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

import lecturelib as ll
from tests.oracles import assert_near, dependent_design, exact_ridge, monomial_design, random_design

seeds = st.integers(0, 10**6)


def test_the_intercept_is_free():
    fit = ll.fit_ridge([-1, 0, 1], [98, 100, 102], 1)
    assert_allclose([fit.intercept, *fit.coef], [100, 4 / 3])


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("shape", [(30, 5), (5, 30), (400, 60), (60, 400)])
def test_it_minimises_the_stated_cost_with_scikit_learns_lam(shape, intercept):
    X, y = random_design(0, *shape)
    X[:, 1] = X[:, 0]
    fit = ll.fit_ridge(X, y, 3, fit_intercept=intercept)
    assert_near((y - fit.predict(X)) @ X, 3 * fit.coef, 1e-9)
    assert_near(fit.coef, Ridge(3, fit_intercept=intercept).fit(X, y).coef_, 1e-10)


@pytest.mark.parametrize(("n", "degree"), [(100, 20), (60, 25), (15, 20)])
@pytest.mark.parametrize("lam", [1e-13, 1e-7])
def test_monomials_against_exact_arithmetic(n, degree, lam):
    X, y = monomial_design(n, degree)
    assert_near(ll.fit_ridge(X, y, lam).coef, exact_ridge(X, y, lam)[0], 1e-7)


@pytest.mark.parametrize(("width", "degree"), [(2, 15), (2, 20), (10, 15)])
@pytest.mark.parametrize("intercept", [True, False])
def test_monomials_too_large_for_the_penalty_to_tame_keep_three_digits(width, degree, intercept):
    X, y = monomial_design(100, degree)
    X = np.column_stack([X * float(width) ** np.arange(1, degree + 1), width * X[:, 0]])
    fit = ll.fit_ridge(X, y, 1e-13, fit_intercept=intercept)
    assert_near(fit.coef, exact_ridge(X, y, 1e-13, intercept)[0], 1e-3)


def test_powers_of_the_year_against_exact_arithmetic():
    X, y = monomial_design(40, 6)
    X *= 2000.0 ** np.arange(1, 7)
    assert_allclose(ll.fit_ridge(X, y, 1).coef, exact_ridge(X, y, 1)[0], rtol=1e-8)


@given(seeds, st.booleans(), st.sampled_from([0, 30]), st.integers(-13, 5))
def test_dependent_columns_in_mixed_units_against_exact_arithmetic(seed, intercept, octaves, power):
    X, y = dependent_design(seed)
    X *= 2.0 ** np.random.default_rng(seed).integers(-octaves, octaves + 1, X.shape[1])
    fit = ll.fit_ridge(X, y, 10.0**power, fit_intercept=intercept)
    assert_near(fit.coef, exact_ridge(X, y, 10.0**power, intercept)[0], 1e-9)


def test_no_penalty_is_least_squares_to_the_last_digit():
    X, y = monomial_design(50, 12)
    assert ll.fit_ridge(X, y, 0).coef.tolist() == ll.fit_ols(X, y).coef.tolist()


@given(seeds, st.lists(st.sampled_from([0, 1e-6, 0.3, 50]), min_size=1, max_size=6))
def test_the_path_is_the_single_fits_in_the_order_given(seed, lams):
    X, y = dependent_design(seed)
    path = ll.ridge_path(X, y, lams)
    assert path.lams.tolist() == lams
    single = {lam: ll.fit_ridge(X, y, lam).predict(X) for lam in set(lams)}
    assert_near(path.predict(X), [single[lam] for lam in lams], 1e-12)


@pytest.mark.parametrize("unit", [1e-8, 1, 1e8])
def test_the_default_path_runs_from_nearly_zero_to_nearly_least_squares(unit):
    X, y = random_design(0)
    coefs, ols = ll.ridge_path(unit * X, y).coefs, ll.fit_ols(unit * X, y).coef
    assert np.abs(coefs[0]).max() < 2e-3 * np.abs(ols).max()
    assert_near(coefs[-1], ols, 2e-3)
