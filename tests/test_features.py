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
        ([np.ones(400), np.ones(400)], 5, "400 column"),
        ([1, np.nan], 2, "x has 1 missing"),
    ],
)
def test_refusals(x, degree, message):
    with pytest.raises(ValueError, match=message):
        polynomial_features(x, degree)
