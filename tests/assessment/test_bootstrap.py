import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest

import lecturelib as ll


def resamples(n, B, seed=0):
    return np.random.default_rng(seed).integers(n, size=(B, n))


@pytest.mark.parametrize(
    ("fit", "options"),
    [
        (ll.fit_ols, {}),
        (ll.fit_ridge, {"lam": 2, "standardize": True}),
        (ll.fit_lasso, {"lam": 0.1, "fit_intercept": False}),
    ],
)
def test_refits_are_fits_to_resamples_even_if_rank_deficient(fit, options):
    X, y = np.split(np.random.default_rng(0).normal(size=(6, 5)), [4], axis=1)
    result = ll.bootstrap(X, y, fit, B=20, seed=3, **options)
    expected = [fit(X[rows], y[rows], **options).predict(X) for rows in resamples(6, 20, 3)]
    assert result.predict(X) == pytest.approx(np.array(expected))


def test_standard_errors_match_the_sandwich_formula_under_uneven_noise():
    rng = np.random.default_rng(0)
    x = rng.normal(size=1000)
    y = 1 + 2 * x + np.abs(x) * rng.normal(size=1000)
    design = np.column_stack([np.ones(1000), x])
    theta = np.linalg.lstsq(design, y)[0]
    errors = np.linalg.norm(np.linalg.pinv(design) * (y - design @ theta), axis=1)
    result = ll.bootstrap(x, y, B=300)
    assert result.standard_errors() == pytest.approx(errors[1:], rel=0.1)
    assert result.standard_errors([0]) == pytest.approx(errors[:1], rel=0.1)
    for (low, high), j in (result.interval([0], level=0.68), 0), (result.interval(level=0.68), 1):
        assert (np.r_[low, high] - theta[j]) / errors[j] == pytest.approx([-1, 1], abs=0.2)
    expected = np.r_[theta[1], result.standard_errors(), *result.interval()]
    assert result.table().rows[1][1:] == pytest.approx(expected)


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame])
def test_single_precision_rounding_is_not_rank_in_a_resample(container):
    x = np.linspace(0.1, 1, 12)
    result = ll.bootstrap(container(np.float32(np.c_[x, 3 * x])), 10 * x, B=10)
    assert result.coefs == pytest.approx(np.tile([1, 3], (10, 1)), rel=1e-4)


def test_tables_keep_their_names_and_any_index():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 3)), list("ihgfedcba"))
    table.columns = ["mass", "age", "y"]
    result = ll.bootstrap(table[["mass", "age"]], table.y, B=5)
    assert result.predict(table[["age", "mass"]]) == pytest.approx(
        result.predict(table.values[:, :2])
    )
    assert "mass" in repr(result)


def test_a_level_in_per_cent_is_refused():
    with pytest.raises(ValueError, match="such as 0.95"):
        ll.bootstrap([1, 2, 3], [1, 2, 4], B=2).interval(level=95)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_standard_errors_scale_with_extreme_units(unit):
    x, y = np.arange(8.0), [0, 3, 4, 5, 8, 11, 12, 13]
    plain, scaled = (ll.bootstrap(X, y, B=20).standard_errors() for X in (x, x * unit))
    assert scaled * unit == pytest.approx(plain)


@pytest.mark.parametrize("fit", ["ridge", ll.ridge_path, ll.fit_logistic])
def test_fit_must_give_one_row_of_coefficients(fit):
    with pytest.raises(TypeError, match="fit must be a function"):
        ll.bootstrap(range(9), [0, 1, 2] * 3, fit)


@pytest.mark.parametrize("wrap", [list, lambda X: {"a": X[:, 0], "b": X[:, 1]}])
def test_single_precision_survives_resampling_in_lists_and_dicts(wrap):
    x = np.linspace(0.1, 2, 12)
    refits = ll.bootstrap(wrap(np.float32(x[:, None] * [1, 3])), 10 * x, B=5)
    assert refits.coefs == pytest.approx(np.tile([1, 3], (5, 1)), rel=1e-5)


def rare_dummy(rows=2):
    x, noise = np.random.default_rng(0).normal(size=(2, 60))
    dummy = 1.0 * (np.arange(60) < rows)
    return x, dummy, x + 10 * dummy + noise


def undetermined(result):
    table = result.to_frame()
    assert table.iloc[:, 1:].isna().nunique(axis=1).max() == 1  # all three columns or none
    return list(table.index[table["2.5%"].isna()])


@pytest.mark.parametrize(
    "fit",
    [ll.fit_ols, *(partial(f, lam=lam) for f in (ll.fit_ridge, ll.fit_lasso) for lam in (0, 0.01))],
)
def test_a_rare_dummy_gets_no_interval_and_the_others_keep_theirs(fit):
    x, dummy, y = rare_dummy()
    result = ll.bootstrap({"x": x, "rare": dummy}, y, fit, B=100)
    low, high = result.interval()
    assert undetermined(result) == ["rare"] and np.isnan(result.standard_errors()[1])
    assert low[0] < result.fit.coef[0] < high[0] and np.isnan([low[1], high[1]]).all()
    assert "cannot determine" in repr(result) and "summary()" in result._repr_html_()


@pytest.mark.parametrize("unit", [1, 1e9])
def test_other_ways_to_lose_a_coefficient(unit):
    x, rare, y = rare_dummy()
    half, z = (np.arange(60) >= 30) * 1.0, np.cos(np.arange(60))
    designs = [
        (("intercept", "x2"), np.c_[x, unit * (1 - rare)]),
        (("intercept", "x2", "x3"), np.c_[x, unit * half, 1 - half - rare]),  # a rare baseline
        (("x2", "x3"), np.c_[x, z, unit * (z + rare)]),
        (("intercept", "x2", "x3", "x4"), np.c_[x, half, 1 - half - rare, rare]),
        (("x2",), np.c_[x, np.full(60, unit)]),
        (("intercept", "x2", "x3"), np.c_[x, half, unit * (1 - half)]),
        (("x1", "x2", "x3"), np.c_[x, z, unit * (x + z), half]),
        (("x1", "x2"), np.c_[x, x, half]),
    ]
    for lost, X in designs:
        assert undetermined(ll.bootstrap(X, y, B=40)) == list(lost)


def test_only_predictions_that_need_the_lost_coefficient_are_lost():
    x, dummy, y = rare_dummy()
    for column, lost in (dummy, [False, True]), (1 - dummy, [True, False]):
        low, _ = ll.bootstrap(np.c_[x, column], y, B=40).interval([[0.3, 0], [0.3, 1]])
        assert np.isnan(low).tolist() == lost


@pytest.mark.parametrize("rare_value", [0, 1])
def test_a_curve_loses_what_the_same_linear_fit_loses(rare_value):
    _, dummy, y = rare_dummy()
    column = dummy if rare_value else 1 - dummy
    line = partial(ll.fit_curve, lambda x, a, b: a + b * x, start=[1, 1])
    curves, lines = (ll.bootstrap(column, y, fit, B=20) for fit in (line, ll.fit_ols))
    assert curves.to_frame().values == pytest.approx(lines.to_frame().values, nan_ok=True)
    errors = curves.standard_errors([0, 1])
    assert errors == pytest.approx(lines.standard_errors([0, 1]), nan_ok=True)
    assert np.flatnonzero(np.isnan(errors)).tolist() == [rare_value]


def test_the_columns_of_x_are_not_taken_for_a_curves_parameters():
    x, dummy, y = rare_dummy()
    plane = partial(ll.fit_curve, lambda X, slope, jump: jump * X[:, 0] + slope * X[:, 1])
    assert undetermined(ll.bootstrap(np.c_[dummy, x], y, plane, start=[1, 1], B=20)) == ["jump"]
    at_one_x = partial(ll.fit_curve, lambda x, slope: slope * x, start=[1])
    slopes = y[resamples(60, 20)].mean(axis=1) / 2
    errors = ll.bootstrap(np.full(60, 2), y, at_one_x, B=20).standard_errors()
    assert errors == pytest.approx([slopes.std(ddof=1)])


def test_a_curve_with_a_parameter_too_many_keeps_its_band():
    x, _, y = rare_dummy()
    product = partial(ll.fit_curve, lambda x, a, b: a * np.exp(b) * x, start=[1, 0.5])
    curves = ll.bootstrap(x, y, product, B=10)
    lines = ll.bootstrap(x, y, B=10, fit_intercept=False)
    assert undetermined(curves) == ["a", "b"]
    assert curves.standard_errors([1, 2]) == pytest.approx(lines.standard_errors([1, 2]))


def test_a_few_blind_resamples_are_left_out_of_the_error_bar():
    x, dummy, y = rare_dummy(rows=5)
    result = ll.bootstrap(np.c_[x, dummy], y, B=120, seed=1)
    sees = (resamples(60, 120, seed=1) < 5).any(axis=1)
    assert not sees.all()
    assert result.standard_errors()[1] == pytest.approx(result.coefs[sees, 1].std(ddof=1))


@pytest.mark.parametrize("fit", [ll.fit_ridge, ll.fit_lasso])
def test_penalised_fits_keep_their_intervals_on_wide_data(fit):
    X = np.random.default_rng(0).normal(size=(15, 40))
    result = ll.bootstrap(X, X[:, 0], fit, lam=0.1, B=20)
    assert undetermined(result) == [] and np.isfinite(result.interval(X)).all()


def test_an_intercept_that_was_not_fitted_gets_no_error_bar():
    assert list(ll.bootstrap(range(1, 9), range(8), B=5, fit_intercept=False).to_frame().index) == [
        "x1"
    ]


@pytest.mark.parametrize("wrap", [list, pd.Series, pd.Categorical, pd.DataFrame])
def test_text_labels_and_a_rare_class(wrap):
    x, yes = np.random.default_rng(0).normal(size=40), np.arange(40) < 2
    by_text, by_number = (
        ll.bootstrap(x, y, ll.fit_logistic, lam=1, B=30)
        for y in (wrap(np.where(yes, "yes", "no")), yes)
    )
    assert by_text.coefs == pytest.approx(by_number.coefs)
    assert by_text.redrawn > 0 and "drawn again" in repr(by_text)


def test_a_separable_resample_is_named_as_one():
    with pytest.raises(ValueError, match="a resample of them was separable.*lam=1"):
        ll.bootstrap(range(12), [0, 0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1], ll.fit_logistic)


def test_sigma_follows_its_row():
    x, y, sigma = np.random.default_rng(0).uniform(0.1, 2, (3, 15))
    expected = [ll.fit_ols(x[rows], y[rows], sigma[rows]).coef for rows in resamples(15, 5)]
    for options in {"sigma": pd.Series(sigma)}, {"fit": partial(ll.fit_ols, sigma=sigma)}:
        assert ll.bootstrap(x, y, B=5, **options).coefs == pytest.approx(np.array(expected))
    with pytest.raises(ValueError, match="sigma must follow its rows"):
        ll.bootstrap(x, y, lambda X, y: ll.fit_ols(X, y, sigma))


def test_a_function_may_build_its_own_columns_and_error_bars():
    def quadratic(x, y):
        return ll.fit_ols(ll.polynomial_features(x, 2), y, sigma=np.sqrt(y))

    x = np.arange(1.0, 20)
    assert ll.bootstrap(x, x**2, quadratic, B=5).coefs == pytest.approx(np.tile([0, 1], (5, 1)))


@pytest.mark.parametrize("level", [0.9, np.float64(0.68), 95])
def test_a_level_is_not_taken_for_a_point(level):
    result = ll.bootstrap(range(9), np.arange(9) ** 2, B=5)
    for interval in result.interval, result.fit.interval, result.fit.prediction_interval:
        with pytest.raises(ValueError, match="a level or a point.*level=0"):
            interval(level)
        assert np.array_equal(interval(2.5), interval([2.5]))


def test_memory_does_not_grow_with_resamples_times_rows():
    x = np.random.default_rng(0).normal(size=25_000)

    def peak(B):
        tracemalloc.start()
        ll.bootstrap(x, x, B=B)
        ll.bias_variance(x, x, [0], [0], B=B)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(100) < peak(20) + x.nbytes


def test_a_constant_column_is_not_sent_to_a_summary_that_cannot_help():
    shown = repr(ll.bootstrap(np.c_[np.ones(20), range(20)], np.sin(range(20)), B=10))
    assert "constant column" in shown and "summary()" not in shown


def test_three_classes_are_named_as_the_cause():
    with pytest.raises(TypeError, match="y has 3 classes"):
        ll.bootstrap(range(9), [0, 1, 2] * 3, ll.fit_logistic, lam=1)


@pytest.mark.parametrize(("slope", "level"), [(0, 5), (1, 0), (1.8, 32)])
def test_no_interval_at_a_row_that_breaks_a_relation_between_columns(slope, level):
    x, y = np.arange(20.0), np.sin(range(20))
    refits = ll.bootstrap(np.c_[x, slope * x + level], y, B=20)
    band = np.array(refits.interval([[3, slope * 3 + level], [3, 7]]))
    assert band[:, :1] == pytest.approx(np.array(ll.bootstrap(x, y, B=20).interval([3])))
    assert np.isnan(band[:, 1]).all()


def test_a_band_at_many_rows_is_found_in_pieces():
    refits, rows = ll.bootstrap(range(9), np.sin(range(9)), B=100), np.linspace(0, 9, 100_000)
    tracemalloc.start()
    low, high = refits.interval(rows)
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size < 100 * rows.nbytes / 2
    few = np.quantile(refits.predict(rows[::9999]), [0.025, 0.975], axis=0)
    assert np.array([low, high])[:, ::9999] == pytest.approx(few)


def test_blocks_are_runs_that_wrap_round():
    drawn = []

    def watched(x, y):
        drawn.append(np.ravel(x))
        return ll.fit_ols(x, y)

    ll.bootstrap(np.arange(10), np.sin(range(10)), watched, B=20, block=4)
    steps = np.diff(drawn[1:]) % 10
    assert (np.delete(steps, [3, 7], axis=1) == 1).all() and (steps[:, [3, 7]] != 1).any()


def test_blocks_find_the_error_of_a_trend_in_correlated_noise():
    x, rng = np.linspace(-1, 1, 600), np.random.default_rng(0)
    C = 0.6 ** np.abs(np.subtract.outer(range(600), range(600)))
    true_error = np.sqrt(x @ C @ x) / (x @ x)
    series = rng.normal(size=(6, 600)) @ np.linalg.cholesky(C).T
    for block, share in (1, 0.5), (24, 1):
        errors = [ll.bootstrap(x, y, B=40, block=block).standard_errors() for y in series]
        assert np.mean(errors) / true_error == pytest.approx(share, rel=0.2)


@pytest.mark.parametrize("block", [0, 2.5, 6])
def test_a_block_that_cannot_be_resampled_is_refused(block):
    with pytest.raises(ValueError, match="block"):
        ll.bootstrap(range(10), range(10), block=block)
