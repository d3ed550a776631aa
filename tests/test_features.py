from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.preprocessing import PolynomialFeatures

from lecturelib import polynomial_features


@pytest.mark.parametrize("dtype", [np.int16, np.uint16, np.int32, np.int64, np.float32, object])
def test_powers_do_not_overflow_the_type_of_x(dtype):
    years = [2000, 2010, 2020]
    X = polynomial_features(np.array(years, dtype), 6)
    assert X.dtype == np.float64
    exact = [[float(Fraction(year) ** d) for d in range(1, 7)] for year in years]
    np.testing.assert_allclose(X, exact, rtol=3e-16)


@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(st.integers(1, 5), st.integers(1, 6))
def test_monomials_match_scikit_learn_and_are_nested(variables, degree):
    x = np.random.default_rng(degree).normal(size=(7, variables))
    X = polynomial_features(x, degree)
    np.testing.assert_allclose(X, PolynomialFeatures(degree, include_bias=False).fit_transform(x))
    np.testing.assert_array_equal(polynomial_features(x, degree + 1)[:, : X.shape[1]], X)


@pytest.mark.parametrize("x", [(2, 3), range(2, 4), [[2], [3]], pd.Series([2, 3], dtype="Int8")])
def test_one_variable_in_any_container(x):
    assert polynomial_features(x, 2.0).tolist() == [[2, 4], [3, 9]]


@pytest.mark.parametrize(
    ("x", "degree", "message"),
    [
        ([1, 2], 10**9, "degree=1000000000 needs"),
        (np.ones((1000, 40)), 10, "degree=10 needs"),
        ([1, 2], 0, "at least 1"),
        ([1, 2], 2.5, "whole number"),
        ([1, 2000], 100, "too large for float64"),
        ([[1, 2000]], 100, "too large for float64"),
        ([1e-200, 2e-200], 2, "too small for float64"),
        ((np.ones(400), np.ones(400)), 2, "400 columns.*column_stack"),
        ((np.ones(2), np.ones(2)), 2, "column_stack"),
        ([pd.Series(range(9))] * 3, 2, "column_stack"),
        ([list(range(40))] * 2, 2, "column_stack"),
        ([1, np.nan], 2, "x has 1 missing"),
    ],
)
def test_refusals(x, degree, message):
    with pytest.raises(ValueError, match=message):
        polynomial_features(x, degree)


def test_rows_that_are_typed_out_are_rows():
    assert polynomial_features([(1, 2, 3), (4, 5, 6)], 1).tolist() == [[1, 2, 3], [4, 5, 6]]


def test_named_terms_say_what_each_column_holds():
    table = pd.DataFrame({"a": [2, 1], "b": [3, 1], "c": [5, 1]}, index=["first", "second"])
    X = polynomial_features(table, 3, as_frame=True)
    assert list(X.index) == ["first", "second"] and X.columns.is_unique
    for term, value in X.loc["first"].items():
        formula = term.replace("·", "*").replace("²", "**2").replace("³", "**3")
        assert eval(formula, {"a": 2, "b": 3, "c": 5}) == value
    assert list(polynomial_features([1], 10, as_frame=True))[-2:] == ["x⁹", "x¹⁰"]
    assert list(polynomial_features([[1, 2]], 2, as_frame=True))[2:4] == ["x1²", "x1·x2"]
