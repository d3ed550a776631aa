import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import (
    KFold,
    LeaveOneOut,
    RepeatedKFold,
    ShuffleSplit,
    TimeSeriesSplit,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lecturelib as ll
from lecturelib.datasets import franke
from tests.oracles import assert_near, dependent_design, exact_ridge, monomial_design, random_design

both = pytest.mark.parametrize("cv", [ll.ridge_cv, ll.lasso_cv])


def assert_leave_one_out_is_refitting(X, y, lams, tolerance=1e-8, **options):
    refits = [
        ll.ridge_path(np.delete(X, i, axis=0), np.delete(y, i), lams, **options).predict(X[[i]])
        for i in range(len(y))
    ]
    result = ll.ridge_cv(X, y, lams, folds="loo", **options)
    assert_near(result.fold_mse, (np.hstack(refits) - y).T ** 2, tolerance)


@pytest.mark.parametrize("folds", ["loo", "LOO", 4, LeaveOneOut()])
def test_leave_one_out_on_integers_and_at_zero(folds):
    result = ll.ridge_cv([0, 1, 2, 3], [0, 1, 1, 3], [1, 0], folds=folds)
    assert_allclose(result.mse, [0.924644, 0.742630], atol=5e-7)


@given(st.integers(0, 10**6), st.booleans(), st.sampled_from([0, 10]))
def test_leave_one_out_with_dependent_columns(seed, intercept, octaves):
    X, y = dependent_design(seed)
    X *= 2.0 ** np.random.default_rng(seed).integers(-octaves, octaves + 1, X.shape[1])
    X, y = np.vstack([X, X[:1] + X[-1:]]), np.append(y, 1)
    assert_leave_one_out_is_refitting(X, y, [0, 1e-9, 1], 1e-7, fit_intercept=intercept)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("shape", [(20, 4), (10, 30), (11, 10), (30, 700)])
def test_leave_one_out_tall_and_wide(shape, standardize):
    X, y = random_design(0, *shape)
    assert_leave_one_out_is_refitting(X, y, [0, 1e-12, 1, 1e6], standardize=standardize)


@pytest.mark.parametrize("others", [0, 1e-5])
def test_leave_one_out_with_a_row_that_decides_its_own_fit(others):
    X, y = random_design(0, 15, 3)
    X[1:, 0] *= others
    assert_leave_one_out_is_refitting(X, y, [0, 1e-12, 1e-6, 1])


def test_leave_one_out_on_monomials():
    assert_leave_one_out_is_refitting(*monomial_design(30, 12), [0, 1e-13, 1e-6], 1e-6)


@pytest.mark.parametrize("splitter", [KFold(4), TimeSeriesSplit(3)])
@pytest.mark.parametrize(("cv", "model"), [(ll.ridge_cv, Ridge), (ll.lasso_cv, Lasso)])
def test_scaling_happens_inside_each_fold(cv, model, splitter):
    X, y = random_design(0, 31)
    X, lams = X * [1, 10, 100, 0.1, 1], [0.3, 0.01, 2, 0.3]
    pipelines = (make_pipeline(StandardScaler(), model(lam, tol=1e-13)) for lam in lams)
    scores = [
        cross_val_score(p, X, y, cv=splitter, scoring="neg_mean_squared_error") for p in pipelines
    ]
    for folds in splitter, list(splitter.split(X)):
        assert_allclose(
            cv(X, y, lams, folds=folds, standardize=True).fold_mse, -np.transpose(scores)
        )


@pytest.mark.parametrize(("cv", "fit"), [(ll.ridge_cv, ll.fit_ridge), (ll.lasso_cv, ll.fit_lasso)])
def test_the_two_choices_follow_their_definitions(cv, fit):
    X, y = random_design(1, 40, 15)
    result = cv(X, y, np.random.default_rng(0).permutation(np.logspace(-3, 2, 60)))
    assert_allclose(result.mse, result.fold_mse.mean(axis=0))
    assert_allclose(result.mse_se, result.fold_mse.std(axis=0, ddof=1) / np.sqrt(5))
    best = result.mse.argmin()
    within = result.mse <= result.mse[best] + result.mse_se[best]
    assert result.lams[best] == result.best_lam < result.one_se_lam == result.lams[within].max()
    assert_allclose(result.fit.coef, fit(X, y, result.best_lam).coef)
    assert f"{result.one_se_lam:.4g}" in repr(result)


@both
def test_sorted_rows_are_shuffled_reproducibly(cv):
    x = np.linspace(-1, 1, 100)
    first, again, other = (cv(x, x**3, [0], seed=seed).mse[0] for seed in (0, 0, 1))
    assert first == again != other
    assert first < cv(x, x**3, [0], folds=KFold(5)).mse[0] / 1.5


@both
@pytest.mark.parametrize("kind", ["surface", "clean surface", "mixed units", "low noise"])
def test_the_default_grid_reaches_the_minimum(cv, kind):
    rng = np.random.default_rng(0)
    points, noise = rng.random((200, 2)), rng.normal(size=200)
    X, y = {
        "surface": (ll.polynomial_features(points, 7), franke(*points.T) + 0.05 * noise),
        "clean surface": (ll.polynomial_features(points, 7), franke(*points.T)),
        "mixed units": (points * [1e7, 1e-5], points.sum(axis=1) + 0.1 * noise),
        "low noise": (points, points.sum(axis=1) + 1e-7 * noise),
    }[kind]
    assert cv(X, y).mse.min() < 1.02 * cv(X, y, np.logspace(-22, 20, 400)).mse.min()


@both
@pytest.mark.parametrize(
    ("folds", "message"),
    [
        (5, "more than the 4 rows"),
        (1, "at least 2"),
        (2.5, "whole number"),
        (None, "whole number"),
        ("ten", "loo"),
        ([], "empty"),
        ([0, 0, 1, 1], "pairs"),
        ([([0, 1], [9])], "below 4"),
        ([(np.arange(4), np.arange(0))], "one test row"),
    ],
)
def test_bad_folds_are_refused(cv, folds, message):
    with pytest.raises((TypeError, ValueError), match=message):
        cv([0, 1, 2, 3], [0, 1, 1, 3], folds=folds)


@both
def test_one_row_cannot_be_cross_validated(cv):
    with pytest.raises(ValueError, match="at least 2 rows"):
        cv([1], [1], folds="loo")


@pytest.mark.parametrize("spread", [1e3, 1e5, 1e9])
def test_leave_one_out_of_a_lone_category_in_mixed_units(spread):
    X, y = random_design(0, 10, 3)
    X, lams = np.column_stack([X / [1, spread, 1], spread * (np.arange(10) == 0)]), [0, 1e-8, 1]
    fits = [exact_ridge(X[1:], y[1:], lam) for lam in lams]
    exact = [(X[0] @ coef + intercept - y[0]) ** 2 for coef, intercept in fits]
    assert_allclose(ll.ridge_cv(X, y, lams, folds="loo").fold_mse[0], exact, rtol=1e-9)


@pytest.mark.parametrize("cv", [ll.ridge_cv, ll.lasso_cv])
@pytest.mark.parametrize("x_unit", [1e-100, 1e100])
@pytest.mark.parametrize("y_unit", [1e-100, 1e99])
def test_errors_scale_with_the_units_up_to_the_limits(cv, x_unit, y_unit):
    X, y = random_design(0)
    plain, scaled = cv(X, y), cv(X * x_unit, y * y_unit)
    assert_allclose(scaled.mse / y_unit**2, plain.mse)
    assert_allclose(scaled.mse_se / y_unit**2, plain.mse_se)


@pytest.mark.parametrize(("first", "degree"), [(1960, 3), (1960, 4), (300, 5)])
def test_the_default_grid_crosses_the_plateaus_of_powers_of_the_year(first, degree):
    t = np.arange(61.0)
    X = ll.polynomial_features(first + t, degree)
    y = np.sin(t / 12) + 0.1 * np.random.default_rng(0).normal(size=61)
    assert (
        ll.lasso_cv(X, y).mse.min() < 1.02 * ll.lasso_cv(X, y, np.logspace(-16, 14, 400)).mse.min()
    )


@both
def test_a_single_split_has_no_standard_error(cv):
    result = cv(*random_design(0), folds=[(range(20), range(20, 30))])
    assert np.isnan(result.mse_se).all() and result.one_se_lam == result.best_lam
    assert "one split" in repr(result)


def shuffled_table(labels=range(30)):
    X, y = random_design(0, 30, 1)
    table = pd.DataFrame({"x": X[:, 0], "y": y, "group": np.arange(30) // 10}, labels)
    return table.sample(frac=1, random_state=0)


@pytest.mark.parametrize("labels", [range(30), range(5, 65, 2), [f"r{i}" for i in range(30)]])
def test_every_clear_way_to_give_folds_gives_the_same(labels):
    table = shuffled_table(labels)
    masks = [(table.group != g, table.group == g) for g in range(3)]
    numbers = [tuple(map(np.flatnonzero, pair)) for pair in masks]
    expected = ll.ridge_cv(table.x.to_numpy(), table.y.to_numpy(), [1], folds=numbers).fold_mse
    indexes = [(table.index[train], table.index[test]) for train, test in masks]
    for folds in masks, numbers, indexes, np.array(masks).tolist():
        for X in table[["x"]], table.x.to_numpy():
            assert_allclose(ll.ridge_cv(X, table.y, [1], folds=folds).fold_mse, expected)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda mask: mask.index[mask].tolist(), "positions or a shuffled table's labels"),
        (lambda mask: mask.index[mask] + 30, "must name one row"),
        (lambda mask: mask.sort_index(), "labelled differently"),
        (lambda mask: mask.astype(int), r"astype\(bool\)"),
        (lambda mask: mask.to_numpy(float), "row numbers"),
        (lambda mask: mask.to_numpy()[1:], "masks with 30"),
        (lambda mask: mask | (mask.index == 0), "both train and test"),
        (lambda mask: [-1] if mask.sum() == 10 else range(30), "row 29 in both train and test"),
    ],
)
def test_folds_that_could_mean_other_rows_are_refused(write, message):
    table = shuffled_table()
    folds = [(write(table.group != 0), write(table.group == 0))]
    with pytest.raises(ValueError, match=message):
        ll.ridge_cv(table[["x"]], table.y, [1], folds=folds)


def test_repeats_add_no_data():
    X, y = random_design(0, 40, 2)
    for splitter in RepeatedKFold(n_repeats=20), ShuffleSplit(100, test_size=0.2):
        splitter.random_state = 0
        result = ll.ridge_cv(X, y, [1], folds=splitter)
        assert_allclose(result.mse_se, result.fold_mse.std(ddof=1) / np.sqrt(5))
    assert np.isnan(ll.ridge_cv(X, y, [1], folds=[(range(30), range(30, 40))] * 9).mse_se)
