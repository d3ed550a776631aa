from pathlib import Path

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.linear_model import LogisticRegression

from lecturelib import fit_logistic

x8, y8 = np.repeat([0, 1], 4), np.array([0, 0, 0, 1, 0, 1, 1, 1])  # odds 1/3 and 3
LN3, LN9 = np.log(3), np.log(9)


def gradient_size(X, y, fit, lam, fit_intercept=True):
    """The largest entry of the documented objective's gradient, relative to its column."""
    errors = (fit.predict_proba(X) - (y[:, None] == fit.classes)).T
    coef = np.atleast_2d(fit.coef)
    gradient = errors[-len(coef) :] @ (X - fit_intercept * X.mean(axis=0)) + lam * coef
    size = np.abs(gradient) / (np.abs(X).sum(axis=0) + 1e-300)
    return max(size.max(), fit_intercept * np.abs(errors.mean(axis=1)).max())


def test_unpenalised_fit_gives_the_log_odds():
    fit = fit_logistic(x8, y8)
    assert (fit.intercept, *fit.coef) == pytest.approx([-LN3, LN9], rel=1e-12)
    assert fit.predict_proba([0, 1]) == pytest.approx(np.array([[3, 1], [1, 3]]) / 4)
    assert fit.predict_proba([-1e6, 1e6]).tolist() == [[1, 0], [0, 1]]


def test_three_classes_reproduce_their_frequencies():
    fit = fit_logistic(np.repeat([0, 1], 6), list("aaabbc" + "abbccc"))
    assert fit.predict_proba([0, 1]) == pytest.approx(np.array([[3, 2, 1], [1, 2, 3]]) / 6)
    assert fit.predict([0, 1]).tolist() == ["a", "c"]
    assert fit.table().header == ["term", "class a", "class b", "class c"]


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("name", ["breast_cancer", "wine", "iris"])
def test_unscaled_real_data_agree_with_scikit_learn(name, fit_intercept):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    fit = fit_logistic(X, y, 2.0, fit_intercept=fit_intercept)
    unit = np.sqrt(2)  # the peer's default penalty of 1 on X / √λ is a penalty of λ on X
    peer = LogisticRegression(fit_intercept=fit_intercept, solver="newton-cholesky", tol=1e-10)
    peer.fit(X / unit, y)
    assert fit.coef == pytest.approx(peer.coef_.squeeze() / unit, abs=1e-6)
    assert fit.predict_proba(X) == pytest.approx(peer.predict_proba(X / unit), abs=1e-6)


def test_digits_are_fitted_with_a_penalty_and_refused_without():
    # scikit-learn 1.9.0's load_digits uses a NumPy feature that 2.5 deprecates, so read its file.
    table = np.loadtxt(Path(datasets.__file__).parent / "data" / "digits.csv.gz", delimiter=",")
    X, y = table[:, :-1], table[:, -1].astype(int)
    assert gradient_size(X, y, fit_logistic(X, y, 1), 1) < 1e-12
    with pytest.raises(ValueError, match="separable"):
        fit_logistic(X, y)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.integers(0, 10**6), st.integers(2, 4), st.integers(-14, 14), st.booleans())
def test_gradient_vanishes_on_awkward_designs(seed, classes, exponent, fit_intercept):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(classes, 30), rng.integers(1, 12)
    X = rng.integers(-2, 3, (n, p)) * 10.0 ** rng.integers(-5, 6, p)
    X = np.column_stack([X, X[:, 0], X[:, 0] - X[:, -1], np.full(n, 0.1)])
    y, lam = np.arange(n) % classes, 10.0**exponent
    fit = fit_logistic(X, y, lam, fit_intercept=fit_intercept)
    assert gradient_size(X, y, fit, lam, fit_intercept) < 1e-8


@pytest.mark.parametrize("lam", [1e-300, 1e-30, 1e-8, 1, 1e30, 1e300])
def test_any_penalty_on_separable_classes(lam):
    # The optimum solves λθ = 2/(1 + exp(θ)).
    (theta,) = fit_logistic([-1, 1], [0, 1], lam).coef
    assert float(2 / (1 + mpmath.exp(theta)) / theta / lam) == pytest.approx(1, rel=1e-9)


@pytest.mark.parametrize(("scale", "offset"), [(1e-19, 0), (1e150, 0), (1, 1e9), (-3, 2000)])
def test_units_and_offsets_change_nothing(scale, offset):
    assert fit_logistic(scale * x8 + offset, y8).coef * scale == pytest.approx([LN9], rel=1e-10)


def test_dependent_columns_get_the_least_norm():
    X = np.column_stack([x8, x8, 2 * x8, np.full(8, 0.1)])
    assert fit_logistic(X, y8).coef == pytest.approx(LN9 * np.array([1, 1, 2, 0]) / 6)


@pytest.mark.parametrize("lam", [0, 1])
def test_nothing_to_fit(lam):
    assert fit_logistic([5] * 4, [0, 1, 1, 1], lam).intercept == pytest.approx(LN3)
    assert fit_logistic([0] * 4, [0, 1, 1, 1], lam, fit_intercept=False).coef.tolist() == [0]


def test_standardize_reports_the_original_units():
    X, y = datasets.load_wine(return_X_y=True)
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    fit, scaled = fit_logistic(X, y, 3, standardize=True), fit_logistic(Z, y, 3)
    assert fit.coef * X.std(axis=0) == pytest.approx(scaled.coef)
    assert fit.predict_proba(X) == pytest.approx(scaled.predict_proba(Z))


@pytest.mark.parametrize(
    "y",
    [
        y8 == 1,
        2 * y8.astype(np.int8) - 1,
        y8 + 0.5,
        y8[:, None],
        np.array(["benign", "malignant"])[y8].tolist(),
        pd.Series(y8, dtype="Int64"),
        pd.Series(y8 == 1, dtype="boolean"),
        pd.Series(y8).astype("string"),
        pd.Series(y8).astype("category"),
        pd.DataFrame({"y": y8}),
    ],
)
def test_any_labels(y):
    fit = fit_logistic(x8, y)
    assert fit.coef == pytest.approx([LN9])
    assert fit.predict([0, 1]).tolist() == np.ravel(y)[[0, -1]].tolist()


def test_columns_are_matched_by_name():
    X, y = datasets.load_iris(return_X_y=True, as_frame=True)
    fit = fit_logistic(X, y, 1)
    assert fit.predict_proba(X.iloc[:, ::-1]) == pytest.approx(fit.predict_proba(X.to_numpy()))
    assert "petal width (cm)" in repr(fit)


@pytest.mark.parametrize(
    ("X", "y", "lam", "message"),
    [
        ([1, 2], [1, 1], 1, "one class"),
        ([1, 2, 3], ["a", "b", np.nan], 1, "y has 1 missing"),
        ([1, 2, 3], pd.Series(["a", "b", None], dtype="category"), 1, "y has 1 missing"),
        ([1, 2, 3], np.ma.masked_equal([0, 1, 9], 9), 1, "y has 1 missing"),
        ([1, 2, 3], pd.Series(["a", "b", 1]), 1, "mixes"),
        ([1, 2], np.eye(2), 1, "one-hot"),
        ([1, 2, 3], [0, 1], 1, "3 rows but y has 2"),
        (pd.Series([1, 2]), pd.Series([0, 1], index=[1, 0]), 1, "labelled differently"),
        ([1, 2], [0, 1], -1, "lam"),
        (range(6), [0, 0.2, 0.4, 0.6, 0.8, 1], 1, "proportion.*own row"),
        (range(30), np.tile([0, 0.5, 1], 10), 1, "proportion"),
        (range(4), [0.2, 0.2, 0.8, 0.8], 1, "proportion"),
        (range(6), [0, 20, 40, 60, 80, 100], 1, "proportion"),
        (range(9), pd.Series([0, 33.3, 66.7] * 3, dtype=object), 1, "proportion"),
        (range(50), np.linspace(0, 1, 50), 1, "measurement"),
        (*datasets.load_diabetes(return_X_y=True), 1, "measurement"),
        (range(20_000), np.arange(20_000).astype(str), 1, "20000 classes"),
    ],
)
def test_refusals(X, y, lam, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fit_logistic(X, y, lam)
