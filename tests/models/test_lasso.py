import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso

import lecturelib as ll
from lecturelib.numerics import lasso_screening
from tests.oracles import (
    assert_near,
    dependent_design,
    duality_gap,
    ising_design,
    monomial_design,
    random_design,
)

seeds = st.integers(0, 10**6)


def degenerate_design(seed):
    """Return data with ties and with equal, negated, constant and nearly equal columns."""
    rng = np.random.default_rng(seed)
    n, p = rng.integers(4, 30), rng.integers(4, 50)
    X = [rng.normal(size=(n, p)), *(rng.choice([low, 1.0], (n, p)) for low in (-1, 0))][seed % 3]
    for i, j, k in rng.integers(p, size=(rng.integers(8), 3)):
        near = X[:, j] + 10.0 ** -rng.integers(3, 16) * rng.normal(size=n)
        options = X[:, j], -X[:, j], np.full(n, 0.1), near, near, (X[:, j] + X[:, k]) / 2
        X[:, i] = options[rng.integers(len(options))]
    return X, [rng.normal(size=n), rng.integers(-2, 3, n), X[:, :3].sum(axis=1)][rng.integers(3)]


def test_the_intercept_is_free():
    fit = ll.fit_lasso([-1, 0, 1], [98, 100, 102], 1)
    assert_allclose([fit.intercept, *fit.coef], [100, 0.5])


def test_tied_columns_enter_together():
    path = ll.lasso_path([[1, 0], [0, 1], [-1, 0], [0, -1]], [1, 1, -1, -1], [0.1])
    assert_allclose(path.coefs, [[0.8, 0.8]])
    assert_allclose(path.knots, [0.5])


@pytest.mark.parametrize(("lam", "weight"), [(0.1, 1.85), (0, 2)])
@pytest.mark.parametrize(("sign", "shift"), [(1, 0), (-1, 0), (1, 7)])
def test_the_first_of_identical_columns_gets_the_weight(lam, weight, sign, shift):
    x = np.array([-1, 0, 1])
    fit = ll.fit_lasso(np.column_stack([x, sign * x + shift]), 2 * x, lam)
    assert_allclose(fit.coef, [weight, 0])


def test_lam_is_scikit_learns():
    X, y = random_design(0)
    assert_near(ll.fit_lasso(X, y, 0.3).coef, Lasso(0.3, tol=1e-14).fit(X, y).coef_, 1e-10)


def test_the_diabetes_path_has_the_published_knots():
    X, y = load_diabetes(return_X_y=True)
    knots = ll.lasso_path(X, y).knots
    published = [949.4, 889.3, 452.9, 316.1, 130.1, 88.78, 68.96, 19.98, 5.48, 5.09, 2.18, 1.31]
    assert_allclose(len(y) * knots, published, rtol=2e-3)
    sizes = np.count_nonzero(ll.lasso_path(X, y, knots).coefs, axis=1)
    assert sizes.tolist() == [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9]
    assert_allclose(ll.lasso_path(X, y, [100 / len(y)]).knots, knots[:5])


@pytest.mark.parametrize(
    "design",
    [
        lambda: monomial_design(100, 20),
        lambda: ising_design(150)[:2],
        lambda: ising_design(100, noise=1)[:2],
        lambda: random_design(0, 1000, 40),
    ],
    ids=["monomials", "Ising", "noisy Ising", "tall"],
)
def test_the_duality_gap_is_closed_along_the_path(design):
    X, y = design()
    path = ll.lasso_path(X, y, ll.lasso_path(X, y).lams[0] * np.logspace(0, -4, 100))
    assert not path.coefs[0].any() and path.coefs[1].any()
    assert duality_gap(X, y, path.lams, path.coefs) < 1e-10


@settings(max_examples=300)
@given(seeds, st.booleans())
@example(303, True)
@example(1582, False)
def test_the_duality_gap_is_closed_on_degenerate_problems(seed, intercept):
    X, y = degenerate_design(seed)
    lams = np.logspace(0, -4, 30)
    path = ll.lasso_path(X, y, lams, fit_intercept=intercept)
    # Rounding θ to float64 opens a gap too: 1.2e-10 for the exact solution of seed 303.
    columns, target = (X - X.mean(axis=0), y - y.mean()) if intercept else (X, y)
    size = np.abs(path.coefs).sum(axis=1).max() ** 2 * (columns**2).sum(axis=0).max()
    rounding = np.finfo(float).eps * size / (target @ target / 2 or 1)
    assert duality_gap(X, y, lams, path.coefs, intercept) < 1e-12 + 10 * rounding


@given(seeds, st.sampled_from([5, 25]))
def test_the_optimality_conditions_hold_for_each_column_in_mixed_units(seed, p):
    X, y = random_design(seed, 15, p)
    X = (X - X.mean(axis=0)) * 10.0 ** np.random.default_rng(seed).uniform(-8, 8, p)
    path = ll.lasso_path(X, y, np.logspace(8, -12, 21))
    c, t = (y - path.predict(X)) @ X, len(y) * path.lams[:, None]
    excess = np.where(path.coefs == 0, np.abs(c) - t, np.abs(c - t * np.sign(path.coefs)))
    assert (excess < 1e-10 * np.linalg.norm(X, axis=0) * np.linalg.norm(y)).all()


@given(seeds)
def test_no_penalty_fits_as_least_squares_does(seed):
    X, y = dependent_design(seed)
    assert_near(ll.fit_lasso(X, y, 0).predict(X), ll.fit_ols(X, y).predict(X), 1e-10)


def test_no_penalty_is_least_squares_on_monomials_and_sparse_on_wide_data():
    X, y = monomial_design(100, 16)
    assert_near(ll.fit_lasso(X, y, 0).coef, ll.fit_ols(X, y).coef, 1e-10)
    X, y, couplings = ising_design(300)
    J = ll.fit_lasso(X, y, 0).coef.reshape(40, 40)
    assert_near((J + J.T).ravel(), 2 * couplings, 1e-12)
    assert np.count_nonzero(J) == 40


@given(seeds, st.lists(st.sampled_from([0, 1e-6, 0.3, 500]), min_size=1, max_size=6))
def test_the_path_is_the_single_fits_in_the_order_given(seed, lams):
    X, y = dependent_design(seed)
    path = ll.lasso_path(X, y, lams)
    assert path.lams.tolist() == lams
    single = {lam: ll.fit_lasso(X, y, lam).coef for lam in set(lams)}
    assert_near(path.coefs, [single[lam] for lam in lams], 1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_watching_few_columns_finds_the_same_path(seed, monkeypatch):
    X, y = random_design(seed, 40, 300)
    X = np.sign(X) if seed % 2 else X
    plain = ll.lasso_path(X, y)
    monkeypatch.setattr(lasso_screening, "LARGE", 0)
    monkeypatch.setattr(lasso_screening, "SPARE", 3)  # so few that most strides must be taken again
    watched = ll.lasso_path(X, y)
    assert duality_gap(X, y, watched.lams, watched.coefs) < 1e-10
    assert_near(watched.predict(X), plain.predict(X), 1e-9)


@pytest.mark.parametrize("noise", [0, 1e-5, 1])
@pytest.mark.parametrize("units", [[4e5, 1, 1], [1, 1e-9, 1e9], [1, 1, 1]])
def test_the_default_path_ends_at_least_squares_in_any_units(units, noise):
    X, scatter = np.split(np.random.default_rng(0).normal(1, 1, (200, 4)), [3], axis=1)
    X, y = X * units, X @ [1, 2, 3] + noise * scatter[:, 0]
    path = ll.lasso_path(X, y)
    assert not path.coefs[0].any()
    assert_allclose(path.coefs[-1], ll.fit_ols(X, y).coef, rtol=3e-3)


def test_the_default_path_ends_at_least_squares_on_correlated_columns():
    X, y = monomial_design(100, 12)
    least = ll.mse(y, ll.fit_ols(X, y).predict(X))
    assert ll.mse(y, ll.lasso_path(X, y).predict(X)[-1]) < (1 + 1e-5) * least


def test_the_default_path_on_wide_data_looks_past_one_huge_column():
    X = np.random.default_rng(0).normal(size=(30, 60))
    y, X[:, 0] = X[:, :3].sum(axis=1), 1e7 * X[:, 0]
    assert_allclose(ll.lasso_path(X, y).coefs[-1, :3], [1e-7, 1, 1], rtol=1e-2)
