"""Centring and scaling, which every solver shares."""

import tracemalloc
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lecturelib as ll
from lecturelib.base.inputs import check_features
from lecturelib.numerics.centring import centre
from tests.oracles import assert_near, random_design

PENALISED = {
    "ridge": partial(ll.fit_ridge, lam=0.5),
    "ridge at 0": partial(ll.fit_ridge, lam=0),
    "lasso": partial(ll.fit_lasso, lam=0.05),
    "lasso at 0": partial(ll.fit_lasso, lam=0),
    "ridge_cv": lambda X, y, **options: ll.ridge_cv(X, y, folds="loo", **options).fit,
    "lasso_cv": lambda X, y, **options: ll.lasso_cv(X, y, folds="loo", **options).fit,
}
FITS = {"ols": ll.fit_ols} | PENALISED
penalised = pytest.mark.parametrize("fit", PENALISED.values(), ids=PENALISED)
every_fit = pytest.mark.parametrize("fit", FITS.values(), ids=FITS)


@penalised
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("constant", [[0.1], [0.3, 0.1 + 0.2], [0], [1e9 / 7], [1e-30]])
def test_a_constant_column_changes_nothing(fit, standardize, constant):
    X, y = random_design(0, 9, 2)
    padded = fit(np.column_stack([np.resize(constant, 9), X]), y, standardize=standardize)
    assert padded.coef[0] == 0
    assert_near(padded.coef[1:], fit(X, y, standardize=standardize).coef, 1e-12)


@every_fit
@pytest.mark.parametrize("shape", [(7, 2), (4, 9)])
def test_constant_y_and_constant_x_leave_only_the_intercept(fit, shape):
    X, y = random_design(0, *shape)
    for result, mean in (fit(X, np.full(len(y), 0.1)), 0.1), (fit(0 * X + 0.1, y), y.mean()):
        assert not result.coef.any()
        assert result.intercept == pytest.approx(mean, rel=1e-14)


@pytest.mark.parametrize("name", ["ols", "ridge", "ridge at 0", "lasso", "lasso at 0"])
def test_one_row(name):
    assert FITS[name]([[1, 2]], [5]).predict([[7, 7]]).tolist() == [5]
    through_origin = FITS[name]([[10, 20]], [5], fit_intercept=False)
    assert through_origin.predict([10, 20]) == pytest.approx([5], rel=0.01)


@every_fit
@given(seed=st.integers(0, 10**6), p=st.sampled_from([3, 12]))
def test_row_order_and_offsets_do_not_change_the_slopes(fit, seed, p):
    X, y = random_design(seed, 6, p)
    X, y = np.round(X * 1024) / 1024, np.round(y * 1024) / 1024  # so that the shifts are exact
    rows = np.random.default_rng(seed).permutation(6)
    assert_near(fit(X[rows] + 2.0**20, y[rows] + 2.0**30).coef, fit(X, y).coef, 1e-6)


@pytest.mark.parametrize("fit", [ll.fit_ridge, ll.fit_lasso])
@given(seed=st.integers(0, 10**6), intercept=st.booleans(), p=st.sampled_from([4, 20]))
def test_standardize_is_scaling_by_hand_in_any_units(fit, seed, intercept, p):
    X, y = random_design(seed, 10, p)
    by_hand = fit(X / X.std(axis=0), y, 0.1, fit_intercept=intercept)
    X = X * 10.0 ** np.random.default_rng(seed).uniform(-20, 20, p)
    result = fit(X, y, 0.1, fit_intercept=intercept, standardize=True)
    assert_near(result.coef * X.std(axis=0), by_hand.coef, 1e-9)
    assert result.intercept == pytest.approx(by_hand.intercept, abs=1e-9)


def test_without_an_intercept_a_column_of_ones_is_a_feature():
    fit = ll.fit_ridge(
        [[1, 0], [1, 1], [1, 2]], [5, 7, 9], 0, fit_intercept=False, standardize=True
    )
    assert_allclose(fit.coef, [5, 2])


def test_columns_that_only_hash_alike_are_not_merged():
    X = np.array([[1e20, 1e20], [1, 0], [0, 1]])
    assert len(centre(check_features(X), np.zeros(3), fit_intercept=False).kept) == 2


@pytest.mark.parametrize("solve", [ll.fit_ols, ll.lasso_path, ll.lasso_cv, PENALISED["ridge_cv"]])
@pytest.mark.parametrize("dependent", [True, False])
def test_memory_grows_in_proportion_to_the_rows(solve, dependent):
    def peak(n):
        X, y = random_design(0, n, 20)
        X[:, 0] = X[:, 1] + X[:, 2] if dependent else X[:, 0]
        tracemalloc.start()
        solve(X, y)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(15_000) < 15 * peak(1_500)
