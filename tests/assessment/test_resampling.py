import numpy as np
import pandas as pd
import pytest

import lecturelib as ll


def resamples(n, B, seed=0):
    return np.random.default_rng(seed).integers(n, size=(B, n))


def noisy_curve(n, low=-3, high=3):
    rng = np.random.default_rng(n)
    x = rng.uniform(low, high, n)
    return x, np.sin(x) + 0.1 * rng.normal(size=n)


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
    result = ll.bootstrap(x, y, B=600)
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


@pytest.mark.parametrize(
    ("x", "degrees"),
    [
        (noisy_curve(24)[0], range(1, 15)),
        (noisy_curve(8, -1, 1)[0], [20, 3, 7, 8]),
        (np.tile([0.0, 1.0, 2.0], 5), [1, 2, 3, 4]),
        (np.arange(2000.0, 2020.0), [1, 2, 3]),
        (1e-30 * noisy_curve(20)[0], [1, 2, 4]),
        (np.zeros(5), [1, 2]),
        (np.random.default_rng(0).random((25, 2)), [1, 2, 4, 5]),
    ],
)
def test_every_degree_equals_fit_ols_on_the_resample(x, degrees):
    y = noisy_curve(len(x))[1]
    result = ll.bias_variance(x, y, x, y, degree=degrees, B=25)
    for degree, predictions in zip(degrees, result.predictions, strict=True):
        X = ll.polynomial_features(x, degree)
        for rows, predicted in zip(resamples(len(x), 25), predictions, strict=True):
            expected = ll.fit_ols(X[rows], y[rows]).predict(X)
            assert np.abs(predicted - expected).max() < 1e-6 * np.abs(expected).max()


@pytest.mark.parametrize(("degree", "lam"), [(5, [1, 0, 1e-3]), ([4, 2], 0.5)])
def test_every_penalty_equals_fit_ridge_on_the_resample(degree, lam):
    x, y = noisy_curve(7)
    result = ll.bias_variance(x, y, x, np.sin(x), degree=degree, lam=lam, B=10)
    for i, (d, penalty) in enumerate(np.broadcast(degree, lam)):
        X = ll.polynomial_features(x, d)
        refits = ll.bootstrap(X, y, ll.fit_ridge, B=10, lam=penalty).predict(X)
        assert result.predictions[i] == pytest.approx(refits)
        assert result.error[i] == pytest.approx(np.mean((refits - np.sin(x)) ** 2))


@pytest.mark.parametrize("lam", [0, 1])
def test_split_of_the_sample_mean_has_a_closed_form(lam):
    x, y = noisy_curve(50)
    result = ll.bias_variance(x, y, [0, 1], [2, 3], degree=0, lam=lam, B=5000)
    assert result.variance == pytest.approx([y.var() / 50], rel=0.06)
    assert result.bias2 == pytest.approx([np.mean((y.mean() - [2, 3]) ** 2)], rel=0.01)
    assert result.table().rows == [(0, lam, *result.error, *result.bias2, *result.variance)]


def test_the_true_function_can_be_the_target():
    x, y = noisy_curve(30)
    by_function, by_values = (ll.bias_variance(x, y, x, f, degree=3) for f in (np.sin, np.sin(x)))
    assert by_function.bias2 == by_values.bias2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"B": 1}, "at least 2"),
        ({"B": 10**9}, "B=1000000000"),
        ({"degree": [1, 2], "lam": [1, 2]}, "one number for the other"),
        ({"degree": -1}, "degree"),
        ({"degree": 10**30}, "limit"),
        ({"lam": -1}, "lam"),
        ({"target": [1]}, "x_test has 2 rows but target has 1"),
        ({"x_test": pd.Series([1, 2]), "target": pd.Series([1, 2], [1, 0])}, "labelled"),
    ],
)
def test_refusals(changes, message):
    arguments = {"x": [1, 2, 3], "y": [1, 2, 4], "x_test": [1, 2], "target": [1, 2]}
    with pytest.raises(ValueError, match=message):
        ll.bias_variance(**arguments | changes)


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
