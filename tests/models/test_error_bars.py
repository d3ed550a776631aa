"""Least squares with known error bars, and the intervals of every kind of fit."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import lecturelib as ll
from tests.oracles import assert_near, dependent_design, exact_ridge, exact_weighted, random_design

seeds = st.integers(0, 10**6)
both_routes = pytest.mark.parametrize("n", [25, 7000])
intercepts = pytest.mark.parametrize("intercept", [True, False])


def design(X, intercept):
    return sm.add_constant(X) if intercept else X


def assert_same_summary(summary, peer):
    assert_allclose(summary.estimates, peer.params, rtol=1e-8)
    assert_allclose(summary.standard_errors, peer.bse, rtol=1e-8)
    assert_allclose(summary.statistics, peer.tvalues, rtol=1e-8)
    assert_allclose(summary.p_values, peer.pvalues, rtol=1e-6, atol=1e-200)
    assert_allclose(np.c_[summary.lower, summary.upper], peer.conf_int(1 - summary.level))


@both_routes
@intercepts
def test_estimated_noise_against_statsmodels(n, intercept):
    X, y = random_design(0, n, 3)
    fit, peer = ll.fit_ols(X, y, fit_intercept=intercept), sm.OLS(y, design(X, intercept)).fit()
    assert_same_summary(fit.summary(0.9), peer)
    assert_allclose(fit.covariance, peer.cov_params(), rtol=1e-8)
    assert_near(fit.residuals, peer.resid, 1e-10)
    bands = peer.get_prediction(design(2 * X[:5], intercept))
    assert_allclose(np.transpose(fit.interval(2 * X[:5], 0.8)), bands.conf_int(alpha=0.2))
    assert_allclose(np.transpose(fit.prediction_interval(2 * X[:5])), bands.conf_int(obs=True))


@both_routes
@intercepts
def test_known_error_bars_against_statsmodels(n, intercept):
    X, y = random_design(0, n, 3)
    sigma = np.random.default_rng(0).uniform(0.6, 2, n)
    fit = ll.fit_ols(X, y, sigma=sigma, fit_intercept=intercept)
    peer = sm.WLS(y, design(X, intercept), sigma**-2).fit(cov_type="fixed scale")
    assert_same_summary(fit.summary(), peer)
    assert_allclose(fit.covariance, peer.cov_params(), rtol=1e-8)
    assert_near(fit.residuals, peer.resid, 1e-10)
    assert (fit.dof, fit.chi2) == (peer.df_resid, pytest.approx(peer.ssr))
    assert fit.chi2_p_value == pytest.approx(stats.chi2.sf(peer.ssr, peer.df_resid))
    curve = peer.get_prediction(design(X[:3], intercept))
    assert_allclose(np.transpose(fit.interval(X[:3])), curve.conf_int())
    new = stats.norm.interval(0.95, curve.predicted_mean, np.hypot(curve.se_mean, [1, 2, 3]))
    assert_allclose(fit.prediction_interval(X[:3], sigma=[1, 2, 3]), new)


@settings(max_examples=30)
@given(seeds, st.booleans(), st.sampled_from(["spread", "one precise", "one vague"]))
def test_every_digit_with_error_bars_a_million_apart(seed, intercept, kind):
    rng = np.random.default_rng(seed)
    x, first = rng.uniform(-9, -3, 30), np.arange(30) == rng.integers(30)
    decades = {"spread": rng.uniform(0, 6, 30), "one precise": 6 * ~first, "one vague": 6 * first}
    X, sigma = ll.polynomial_features(x, 7), 0.003 * 10.0 ** decades[kind]
    y = np.tanh(x + 6) + sigma * rng.normal(size=30)
    theta, covariance = exact_weighted(X, y, sigma, intercept)
    summary = ll.fit_ols(X, y, sigma, fit_intercept=intercept).summary()
    assert_allclose(summary.estimates, theta, rtol=1e-12)
    assert_allclose(summary.standard_errors, np.sqrt(covariance.diagonal()), rtol=1e-7)


@pytest.mark.parametrize("precise_rows", [1, 3000])
def test_many_rows_with_error_bars_a_million_apart(precise_rows):
    X, y = random_design(0, 5100, 4)
    sigma = np.where(np.arange(5100) < precise_rows, 1e-6, 1)
    # With the precise rows first, a plain QR is accurate.
    A, b = sm.add_constant(X) / sigma[:, None], y / sigma
    Q, R = np.linalg.qr(A)
    assert_near(ll.fit_ols(X, y, sigma).summary().estimates, np.linalg.solve(R, b @ Q), 1e-11)


@settings(max_examples=40)
@given(seeds, st.booleans())
def test_halving_an_error_bar_counts_the_row_four_times(seed, intercept):
    X, y = dependent_design(seed)
    sigma = np.random.default_rng(seed).choice([0.5, 1], len(y))
    rows = np.repeat(np.arange(len(y)), (sigma**-2).astype(int))
    fit = ll.fit_ols(X, y, sigma, fit_intercept=intercept)
    assert_near(fit.coef, exact_ridge(X[rows], y[rows], fit_intercept=intercept)[0], 1e-9)


@pytest.mark.parametrize("sigma", [1e-90, 0.5, 1e90])
def test_one_error_bar_for_all_rows(sigma):
    fit = ll.fit_ols([-1, 1], [1, 5], sigma)
    assert_allclose(fit.summary().standard_errors, sigma / np.sqrt(2))
    assert_allclose(fit.coef, [2])
    assert fit.dof == 0 and np.isnan(fit.chi2_p_value)
    assert_allclose(fit.prediction_interval([0]), fit.prediction_interval([0], sigma=sigma))


def test_a_band_far_from_the_origin_keeps_its_digits():
    x, y = np.arange(10.0), random_design(0, 10)[1]
    near, far = (np.ptp(ll.fit_ols(x + c, y).interval(x + c), axis=0) for c in (0, 1e9))
    assert_allclose(far, near, rtol=1e-6)


@pytest.mark.parametrize(
    ("sigma", "message"),
    [
        (0, "sigma must be positive"),
        ([1, -1, 1], "sigma must be positive.*row 1"),
        ([1, np.nan, 1], "sigma has 1 missing"),
        ([1, np.inf, 1], "sigma has 1 missing.*infinite"),
        ([1], "sigma has 1"),
        (np.ones((3, 2)), "sigma must be a single column"),
        (["1", "2", "3"], "sigma holds text"),
        (pd.Series([1, 2, 3])[::-1], "and sigma are labelled differently"),
    ],
)
def test_a_bad_sigma_is_refused_by_name(sigma, message):
    x, y = pd.Series([0, 1, 2]), pd.Series([1, 3, 4])
    for X, targets in (x, y.to_numpy()), (x.to_numpy(), y):
        with pytest.raises((TypeError, ValueError), match=message):
            ll.fit_ols(X, targets, sigma=sigma)
    with pytest.raises((TypeError, ValueError), match=message):
        ll.fit_ols(x, y).prediction_interval(x, sigma=sigma)


def test_what_needs_sigma_says_so():
    with pytest.raises(ValueError, match="sigma="):
        ll.fit_ols([0, 1, 2], [1, 3, 4]).chi2_p_value  # noqa: B018
    with pytest.raises(ValueError, match="sigma varied"):
        ll.fit_ols([0, 1, 2], [1, 3, 4], [1, 2, 1]).prediction_interval([1])


@intercepts
def test_logistic_summary_against_statsmodels(intercept):
    X, y = random_design(0, 200, 3)
    X, y = X * [1, 1e3, 1e-2], y + np.random.default_rng(1).logistic(size=200) > y.mean()
    peer = sm.Logit(y, design(X, intercept)).fit(disp=False, tol=1e-12)
    assert_same_summary(ll.fit_logistic(X, y, fit_intercept=intercept).summary(0.9), peer)


@pytest.mark.parametrize(("classes", "lam"), [(2, 1), (3, 0)])
def test_other_logistic_fits_have_no_summary(classes, lam):
    with pytest.raises(ValueError, match="two classes and lam=0"):
        ll.fit_logistic(range(12), np.arange(12) % classes, lam).summary()


@pytest.mark.parametrize("fit", [ll.fit_ols, ll.fit_logistic])
@pytest.mark.parametrize(("value", "intercept"), [(1, True), (0.1, True), (0, False)])
def test_a_constant_column_has_no_error_bar(fit, value, intercept):
    x, y = np.arange(12.0), np.arange(12) % 2
    summary = fit(np.c_[x, np.full(12, value)], y, fit_intercept=intercept).summary()
    table = summary.to_frame()
    assert table.loc["x2"].iloc[1:].isna().all() and "do not determine" in repr(summary)
    assert_allclose(table.drop("x2"), fit(x, y, fit_intercept=intercept).summary().to_frame())


def test_no_band_where_a_constant_column_takes_a_new_value():
    fit = ll.fit_ols([[0, 5], [1, 5], [2, 5]], [1, 3, 4])
    assert np.isnan(fit.interval([[1, 5], [1, 6]])[0]).tolist() == [False, True]


@pytest.mark.parametrize("fit", [ll.fit_ols, ll.fit_logistic])
def test_no_error_bar_when_there_was_nothing_to_fit(fit):
    assert np.isnan(fit([0, 0, 0], [0, 1, 1], fit_intercept=False).summary().standard_errors).all()


@both_routes
@intercepts
@pytest.mark.parametrize("sigma", [None, 0.5])
@pytest.mark.parametrize("mixture", [[1, 0], [2, 0], [1, -3]])
@pytest.mark.parametrize("units", [[1, 1, 1], [1e-6, 1e6, 1e-6]])
def test_a_band_only_where_columns_keep_their_relation(n, intercept, sigma, mixture, units):
    X, y = random_design(0, n, 2)
    new = np.random.default_rng(1).normal(size=(4, 2)) * 100
    fit = ll.fit_ols(np.c_[X, X @ mixture] * units, y, sigma, fit_intercept=intercept)
    band = np.array(fit.interval(np.c_[new, new @ mixture + [0, 0, 0, 1]] * units))
    plain = ll.fit_ols(X, y, sigma, fit_intercept=intercept)
    assert_allclose(band[:, :3], plain.interval(new[:3]), rtol=1e-6)
    assert np.isnan(band[:, 3]).all()


def test_no_band_between_the_points_of_an_underdetermined_curve():
    fit = ll.fit_ols(ll.polynomial_features([0, 1, 2], 4), [1, 2, 0], sigma=0.1)
    low, high = fit.interval(ll.polynomial_features([1, 1.5, 5], 4))
    assert_allclose([low[0], high[0]], stats.norm.interval(0.95, 2, 0.1))
    assert np.isnan([low[1:], high[1:]]).all()


@pytest.mark.parametrize(("x", "degree"), [(np.arange(1990, 2021), 7), (np.linspace(0, 1, 60), 30)])
def test_a_column_lost_to_rounding_leaves_the_band_at_the_data(x, degree):
    X = ll.polynomial_features(x, degree)
    fit = ll.fit_ols(X, np.sin(x))
    assert fit.rank < degree and np.isfinite(fit.interval(X)).all()


@pytest.mark.parametrize("sigma", ["error", True])
def test_a_name_or_a_switch_is_no_sigma(sigma):
    with pytest.raises(TypeError, match="error bars themselves"):
        ll.fit_ols({"error": [1, 2, 3]}, [1, 3, 4], sigma)


def test_logistic_summary_with_an_ill_conditioned_hessian():
    x = np.r_[np.linspace(-1, 1, 20), -1e3, 1e3]
    y = np.r_[np.arange(20) % 3 == 0, False, True] | (x > 0.3)
    fit, A = ll.fit_logistic(x, y), sm.add_constant(x)
    hessian = A.T * fit.predict_proba(x).prod(axis=1) @ A
    assert_allclose(fit.summary().standard_errors ** 2, np.linalg.inv(hessian).diagonal())


@intercepts
@pytest.mark.parametrize(("top", "degree"), [(1e3, 6), (1e6, 10)])
def test_relative_error_bars_over_many_decades(top, degree, intercept):
    X = ll.polynomial_features(np.geomspace(1, top, 25), degree)
    sigma = 0.01 * (1 + X.sum(axis=1))
    y = sigma * (100 + np.random.default_rng(0).normal(size=25))
    theta, covariance = exact_weighted(X, y, sigma, intercept)
    fit = ll.fit_ols(X, y, sigma, fit_intercept=intercept)
    assert_allclose(fit.summary().estimates, theta, rtol=1e-12)
    assert_allclose(fit.covariance, covariance, rtol=1e-6)
    for columns, noise in (X, np.diag(sigma**2)), (np.c_[X, 3 * X[:, 0]], sigma):
        assert ll.fit_ols(columns, y, noise, fit_intercept=intercept).chi2 == pytest.approx(
            fit.chi2
        )


def test_rows_that_hold_the_fit_do_not_hide_columns():
    X, y = random_design(0, 20, 4)
    held = np.arange(20) < 2
    sigma = np.where(held, 1e-16, 1)
    assert_allclose(ll.fit_ols(X, y, sigma).coef, exact_weighted(X, y, sigma)[0][1:], rtol=1e-9)
    with pytest.raises(ValueError, match="1e-10 of the usual sigma is enough"):
        ll.fit_ols(X, y, np.where(held, 1e-30, 1))


@settings(max_examples=60)
@given(seeds, st.booleans())
def test_a_term_has_an_error_bar_just_if_no_others_can_stand_in_for_it(seed, intercept):
    X, y = dependent_design(seed)
    rng = np.random.default_rng(seed)
    A = np.c_[np.ones((len(y), int(intercept))), X - intercept * X * (np.ptp(X, axis=0) == 0)]
    ranks = [np.linalg.matrix_rank(A * (np.arange(len(A.T)) != j)) for j in range(len(A.T))]
    units, sigma = 10 ** rng.uniform(-6, 6, len(X.T)), rng.uniform(0.1, 10, len(y))
    errors = ll.fit_ols(X * units, y, sigma, fit_intercept=intercept).summary().standard_errors
    assert (np.isnan(errors) == (ranks == np.linalg.matrix_rank(A))).all()


@pytest.mark.parametrize("fit", [ll.fit_ols, ll.fit_logistic])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_the_other_terms_keep_their_error_bars(fit, dtype):
    X, y = random_design(0, 80, 3)
    X, y = X.astype(dtype), y + np.random.default_rng(1).logistic(size=80) > y.mean()
    summary = fit(np.c_[X, X[:, 0] + X[:, 1]], y).summary()
    assert np.isnan(summary.p_values).tolist() == [False, True, True, False, True]
    assert_allclose(summary.p_values[[0, 3]], fit(X, y).summary().p_values[[0, 3]], rtol=1e-4)
    assert "do not determine" in summary.notes[0]


@both_routes
@intercepts
@pytest.mark.parametrize("weighted", [False, True])
def test_r2_influence_and_robust_errors_against_statsmodels(n, intercept, weighted):
    X, y = random_design(0, n, 3)
    sigma = np.random.default_rng(0).uniform(0.6, 2, n) if weighted else np.ones(n)
    fit = ll.fit_ols(X, y, sigma if weighted else None, fit_intercept=intercept)
    peer = sm.WLS(y, design(X, intercept), sigma**-2).fit()
    assert fit.r2 == pytest.approx(peer.rsquared)
    assert ("about zero" in fit.summary().title) != intercept
    assert (f"F = {peer.fvalue:.4g}" in fit.summary().title) != weighted
    whitened = sm.OLS(y / sigma, design(X, intercept) / sigma[:, None]).fit(
        cov_type="HC3", use_t=True
    )
    assert_same_summary(fit.summary(robust=True), whitened)
    influence = whitened.get_influence()
    assert_allclose(fit.leverage, influence.hat_matrix_diag)
    scale = peer.scale if weighted else 1  # statsmodels never takes sigma at its word
    assert_allclose(fit.cook_distances, influence.cooks_distance[0] * scale, rtol=1e-6)


def test_a_category_of_one_row_has_no_robust_error_and_no_cooks_distance():
    X, y = random_design(0, 20, 2)
    fit = ll.fit_ols(np.c_[X, np.arange(20) == 0], y)
    errors = fit.summary(robust=True).standard_errors
    assert_allclose(errors[:3], ll.fit_ols(X[1:], y[1:]).summary(robust=True).standard_errors)
    assert fit.leverage[0] == 1 and np.isnan([errors[3], fit.cook_distances[0]]).all()


def remembering(n):
    return 0.6 ** np.abs(np.subtract.outer(range(n), range(n)))


@intercepts
def test_a_covariance_matrix_against_statsmodels(intercept):
    X, y = random_design(0, 30, 3)
    sizes = np.linspace(1, 3, 30)
    C = remembering(30) * np.outer(sizes, sizes)
    fit = ll.fit_ols(X, y, sigma=C, fit_intercept=intercept)
    peer = sm.GLS(y, design(X, intercept), C).fit(cov_type="fixed scale")
    assert_same_summary(fit.summary(), peer)
    assert_allclose([fit.chi2, fit.r2, *fit.residuals], [peer.ssr, peer.rsquared, *peer.resid])
    curve = peer.get_prediction(design(X[:3], intercept), weights=1)
    assert_allclose(np.transpose(fit.interval(X[:3])), curve.conf_int())
    for refused in lambda: fit.summary(robust=True), lambda: ll.bootstrap(X, y, sigma=C):
        with pytest.raises(ValueError, match="covariance matrix"):
            refused()


@pytest.mark.parametrize(
    "C",
    [np.full((3, 3), 0.1), -np.eye(3), np.tri(3), 2 - np.eye(3), np.outer([1, 2, 7], [1, 2, 7])],
)
def test_a_matrix_that_is_no_covariance_is_refused(C):
    with pytest.raises(ValueError, match="symmetric and positive definite"):
        ll.fit_ols([0, 1, 2], [1, 3, 4], sigma=C)


@pytest.mark.parametrize("mend", ["robust", "matrix"])
def test_each_mend_restores_the_coverage(mend):
    x, rng = np.linspace(-1, 1, 60), np.random.default_rng(0)
    C = np.diag(x**8) if mend == "robust" else remembering(60)
    covered = []
    for y in rng.normal(size=(200, 60)) @ np.linalg.cholesky(C).T:
        plain = ll.fit_ols(x, y)
        mended = plain.summary(robust=True) if mend == "robust" else ll.fit_ols(x, y, C).summary()
        covered.append([plain.summary().p_values[1] > 0.05, mended.p_values[1] > 0.05])
    before, after = np.mean(covered, axis=0)
    assert before < 0.85 and 0.91 < after < 0.99


@pytest.mark.parametrize(("sigma", "bare"), [(0.4, 0.4), (0.4, 0.5), (0.9, 0.9), (0.4, [0.4])])
def test_an_error_bar_is_not_taken_for_a_level(sigma, bare):
    x, y = np.arange(6), [1, 3, 4, 8, 9, 11]
    for fit in ll.fit_ols(x, y, sigma), ll.fit_curve(lambda x, a: a * x, x, y, [1], sigma):
        for interval in fit.interval, fit.prediction_interval:
            with pytest.raises(ValueError, match="ambiguous.*level=.*sigma="):
                interval([5], bare)
            assert interval([5], 0.95) == interval([5], level=0.95) != interval([5], level=0.4)
    with pytest.raises(ValueError, match="ambiguous"):
        ll.fit_ols(x, y).prediction_interval([5], 0.4)
