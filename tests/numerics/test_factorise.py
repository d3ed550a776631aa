"""The rank, seen through the public functions."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lecturelib as ll
from lecturelib.numerics.factorise import lapack


@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame])
def test_float32_rounding_is_not_rank(wrap):
    X = wrap(np.float32([[0.1, 0.3], [0.2, 0.6], [0.7, 2.1]]))
    assert_allclose(ll.fit_ols(X, [1, 2, 3], fit_intercept=False).coef, [13 / 27, 13 / 9], 1e-6)
    assert_allclose(ll.pinv(X) @ [1, 2, 3], [13 / 27, 13 / 9], 1e-6)
    for fit in ll.fit_ridge, ll.fit_lasso:
        assert np.abs(fit(X, [1, 2, 3], 0, fit_intercept=False).coef).max() < 2


def test_each_column_of_a_table_keeps_its_own_precision():
    a, b, wiggle = np.random.default_rng(0).normal(size=(3, 50))
    table = pd.DataFrame({"a": a, "a32": np.float32(a), "b": b, "near b": b + 1e-10 * wiggle})
    assert ll.fit_ols(table, wiggle).rank == 3


@given(
    st.integers(0, 10**6),
    st.sampled_from([30, 3000]),
    st.integers(1, 10),
    st.sampled_from(["plain", "units", "offsets", "float32"]),
)
def test_rank_of_a_rounded_product(seed, n, rank, kind):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, rank)) @ rng.normal(size=(rank, 12))
    X = {
        "plain": X,
        "units": X * 10.0 ** rng.integers(-12, 12, 12),
        "offsets": X + 10.0 ** rng.integers(0, 9, 12),
        "float32": np.float32(X),
    }[kind]
    assert ll.fit_ols(X, rng.normal(size=n)).rank == rank


@pytest.mark.parametrize("n", [20, 1500, 6000, 50_000])
def test_a_full_set_of_dummies_is_dependent_however_many_rows(n):
    """Sums of many equal numbers have rounding errors that add up instead of cancelling."""
    for seed in range(10):
        rng = np.random.default_rng(seed)
        groups = np.sort(np.append(np.arange(4), rng.integers(4, size=n)))
        dummies = groups[:, None] == np.arange(4)
        X = np.column_stack([dummies, rng.random() * dummies[:, 0]])
        assert ll.fit_ols(X, np.zeros(len(X))).rank == 3  # this y needs no refining


def test_one_temperature_on_three_scales_is_one_feature():
    celsius = np.arange(200) / 10
    X = np.column_stack([celsius, 1.8 * celsius + 32, celsius + 273.15])
    assert_allclose(ll.fit_ols(X, 5.24 * celsius).coef, [1, 1.8, 1], rtol=1e-12)


def test_an_svd_that_did_not_converge_is_not_used(monkeypatch):
    jacobi = lapack.dgejsv
    monkeypatch.setattr(lapack, "dgejsv", lambda *a, **k: (*jacobi(*a, **k)[:-1], 1))
    with pytest.raises(np.linalg.LinAlgError, match="did not converge"):
        ll.fit_ridge([[1e6, 0], [0, 1], [0, 0]], [1, 2, 3], 1)
