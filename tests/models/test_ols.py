import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import lecturelib as ll
from tests.oracles import (
    assert_near,
    dependent_design,
    exact_ridge,
    ising_design,
    monomial_design,
    random_design,
)

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize("unit", [1e-200, 1e-19, 1, 1e19, 1e200])
def test_a_column_of_any_size_is_fitted(unit):
    assert_allclose(ll.fit_ols(np.array([1, 2, 3]) * unit, [2, 4, 6]).coef, [2 / unit], rtol=1e-14)


@pytest.mark.parametrize("offset", [1e3, 1e9, -1e12, 1e15])
def test_a_large_offset_costs_no_digits(offset):
    fit = ll.fit_ols(offset + np.arange(4), [1, 3, 5, 7])
    assert_allclose([fit.intercept, *fit.coef], [1 - 2 * offset, 2], rtol=1e-14)


def test_mixed_units():
    fit = ll.fit_ols([[1e7, 0], [0, 1], [-1e7, 0], [0, -1]], [1, 2, -1, -2])
    assert_allclose(fit.coef, [1e-7, 2], rtol=1e-15)


def test_the_condition_number_is_not_squared():
    fit = ll.fit_ols([[1, 0], [0, 1e-9], [0, 0]], [1, 1e-9, 0], fit_intercept=False)
    assert_allclose(fit.coef, [1, 1], rtol=1e-15)


@pytest.mark.parametrize(("factor", "expected"), [(2, [1, 2]), (1, [2.5, 2.5]), (-1, [2.5, -2.5])])
def test_least_norm_in_the_users_units(factor, expected):
    x = np.array([-1, 0, 1])
    fit = ll.fit_ols(np.column_stack([x, factor * x]), 5 * x)
    assert_allclose(fit.coef, expected, rtol=1e-14)
    assert fit.rank == 1


@given(seeds, st.booleans(), st.sampled_from([0, 10, 30]))
def test_dependent_columns_in_mixed_units_against_exact_arithmetic(seed, intercept, octaves):
    X, y = dependent_design(seed)
    X *= 2.0 ** np.random.default_rng(seed).integers(-octaves, octaves + 1, X.shape[1])
    coef, constant = exact_ridge(X, y, fit_intercept=intercept)
    fit = ll.fit_ols(X, y, fit_intercept=intercept)
    assert_near(fit.coef, coef, 1e-9)
    assert_near(fit.predict(X), X @ coef + constant, 1e-8)


def test_a_tiny_column_beside_huge_dependent_ones():
    (a, b), y = random_design(0, p=2)[0].T, random_design(1)[1]
    slopes = ll.fit_ols(np.column_stack([a, b]), y).coef
    fit = ll.fit_ols(np.column_stack([1e10 * a, 3e10 * a, 1e-10 * b]), y)
    assert_allclose(fit.coef, [1e-11 * slopes[0], 3e-11 * slopes[0], 1e10 * slopes[1]], rtol=1e-12)


@pytest.mark.parametrize("noise", [0, 1e3, 1e7])
@pytest.mark.parametrize("order", range(3))
def test_every_digit_of_a_quintic_with_a_large_residual(noise, order):
    """A sixth difference is orthogonal to every quintic, so the exact coefficients stay 1."""
    X = np.arange(21.0)[:, None] ** np.arange(1, 6)
    y = 1 + X.sum(axis=1) + noise * np.tile([1, -6, 15, -20, 15, -6, 1], 3)
    rows = np.random.default_rng(order).permutation(21)
    assert_allclose(ll.fit_ols(X[rows], y[rows]).summary().estimates, 1, rtol=1e-14)


def test_every_digit_of_a_degree_ten_fit_far_from_the_origin():
    rng = np.random.default_rng(0)
    x = rng.uniform(-9, -3, 82)
    X, y = x[:, None] ** np.arange(1, 11), np.tanh(x + 6) + 0.01 * rng.normal(size=82)
    assert_allclose(ll.fit_ols(X, y).coef, exact_ridge(X, y)[0], rtol=1e-12)


def test_a_perfect_fit_stays_perfect_among_nearly_dependent_columns():
    for seed in range(20):
        X = np.random.default_rng(seed).random((25, 1)) ** np.arange(1, 23)
        X[:, 7] = X[:, 20] + 3
        y = X[:, :3].sum(axis=1)
        assert_near(ll.fit_ols(X, y, fit_intercept=False).predict(X), y, 1e-9)


def test_ising_couplings_from_many_states():
    X, y, couplings = ising_design(2000)
    fit = ll.fit_ols(X, y)
    assert fit.rank == 780
    assert_near(fit.coef, couplings, 1e-12)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("shape", [(400, 60), (60, 400), (150, 150), (151, 150)])
def test_large_problems_against_the_svd(shape, intercept):
    X, y = random_design(0, *shape)
    truth = np.linalg.pinv(X - intercept * X.mean(axis=0), rtol=1e-10) @ (y - intercept * y.mean())
    fit = ll.fit_ols(X, y, fit_intercept=intercept)
    assert_near(fit.coef, truth, 1e-10)
    assert fit.rank == min(shape[0] - intercept, shape[1])


@given(seeds)
def test_units_and_a_shift_of_y_change_only_what_they_should(seed):
    X, y = random_design(seed)
    units = 10.0 ** np.random.default_rng(seed).uniform(-30, 30, 5)
    fit, other = ll.fit_ols(X, y), ll.fit_ols(X * units, y + 100)
    assert_near(other.coef * units, fit.coef, 1e-12)
    assert other.intercept == pytest.approx(fit.intercept + 100, rel=1e-12)


@pytest.mark.parametrize("n", [12, 9000])
@pytest.mark.parametrize("intercept", [True, False])
def test_summary_follows_the_textbook_formulas(n, intercept):
    X, y = random_design(0, n, 3)
    A = np.column_stack([np.ones(n), X]) if intercept else X
    inverse, dof = np.linalg.inv(A.T @ A), n - A.shape[1]
    theta = inverse @ A.T @ y
    errors = np.sqrt(np.sum((y - A @ theta) ** 2) / dof * inverse.diagonal())
    summary = ll.fit_ols(X, y, fit_intercept=intercept).summary(level=0.9)
    assert_allclose(summary.standard_errors, errors, rtol=1e-10)
    assert_allclose([summary.lower, summary.upper], stats.t.interval(0.9, dof, theta, errors))
    assert ("intercept" in summary.terms) == intercept
    assert "90% lower" in repr(summary)


def test_standard_errors_ignore_a_shift_of_y():
    X, y = random_design(0)
    y = np.round(y)
    near, far = (ll.fit_ols(X, y + shift).summary().standard_errors for shift in (0, 1e12))
    assert_allclose(far, near, rtol=1e-10)


def test_summary_says_when_it_cannot_mean_the_usual_thing():
    assert "do not determine" in repr(ll.fit_ols([[1, 1], [2, 2], [4, 4]], [1, 2, 3]).summary())
    with pytest.raises(ValueError, match="more rows or fewer features"):
        ll.fit_ols([1, 2], [1, 3]).summary()
    with pytest.raises(ValueError, match="level"):
        ll.fit_ols([1, 2, 3], [1, 3, 4]).summary(95)


@given(seeds)
def test_pinv_meets_the_penrose_conditions(seed):
    X, _ = dependent_design(seed)
    inverse = ll.pinv(X)
    assert_near(X @ inverse @ X, X, 1e-11)
    assert_near(inverse @ X @ inverse, inverse, 1e-11)
    assert_near((X @ inverse).T, X @ inverse, 1e-11)
    assert_near((inverse @ X).T, inverse @ X, 1e-11)


def test_pinv_has_no_cutoff_to_get_wrong():
    assert_allclose(ll.pinv(np.diag([1e20, 1e-20, 0])), np.diag([1e-20, 1e20, 0]))
    assert ll.pinv(np.zeros((3, 2))).tolist() == [[0, 0, 0], [0, 0, 0]]
    X, y, couplings = ising_design(300, L=12)
    assert_near(ll.pinv(X) @ y, couplings, 1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_every_digit_of_degree_fourteen(seed):
    X, y = monomial_design(100, 14, seed=seed)
    assert_near(ll.fit_ols(X, y).coef, exact_ridge(X, y)[0], 2e-15)
