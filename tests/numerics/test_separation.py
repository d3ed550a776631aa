"""Separation: refused exactly when the likelihood has no maximum."""

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_iris

from lecturelib import fit_logistic
from tests.models.test_logistic import gradient_size


def refused(X, y, **options):
    try:
        fit_logistic(X, y, **options)
    except ValueError as error:
        assert "separable" in str(error) and "lam > 0" in str(error)
        return True
    return False


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-12, 0), (0.1, 1e6)])
@pytest.mark.parametrize("x", [[1, 2, 3, 4], [1, 2, 2, 3]])
def test_complete_and_quasi_complete_separation(x, scale, offset):
    assert refused(scale * np.array(x) + offset, [0, 0, 1, 1])


def test_real_data_that_are_separable():
    assert refused(*load_breast_cancer(return_X_y=True))
    X, y = load_iris(return_X_y=True)
    assert refused(X, y)  # one species stands apart
    assert not refused(X[y > 0], y[y > 0])


@pytest.mark.parametrize("classes", [2, 3])
def test_a_rare_category_with_one_outcome(classes):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(2000, 4)), np.arange(2000) % classes
    assert refused(np.column_stack([X, np.arange(2000) == 0]), y)
    assert not refused(np.column_stack([X, np.arange(2000) < classes]), y)


def test_without_an_intercept_the_boundary_passes_through_the_origin():
    assert not refused([1, 2, 3, 4], [0, 0, 1, 1], fit_intercept=False)
    assert refused([-1, 0, 0, 4], [0, 0, 1, 1], fit_intercept=False)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.tuples(*[st.integers(-2, 2)] * 2, st.sampled_from([-1, 1])), max_size=12))
def test_points_in_the_plane_against_exact_geometry(points):
    points = np.array([(0, 0, 1), (1, 0, -1), (0, 1, 1), *points])
    X, y = points[:, :2], points[:, 2]
    signed = np.column_stack([X, np.ones_like(y)]) * y[:, None]
    # If any line separates the classes, one that passes through two of the points does.
    margins = np.cross(signed[:, None], signed) @ signed.T  # for each pair, and each point
    separates = (margins.min(axis=-1) >= 0) & (margins.max(axis=-1) > 0)
    assert refused(X, y) == separates.any()


@pytest.mark.parametrize("overlap", [1e-2, 1e-6, 1e-10])
def test_classes_that_barely_overlap_are_fitted(overlap):
    def slope(theta):
        return 1 / (1 + mpmath.exp(theta)) - overlap / (1 + mpmath.exp(-theta * overlap))

    with mpmath.workdps(40):
        exact = float(mpmath.findroot(slope, np.log(2 / overlap)))
    fit = fit_logistic([-1, overlap, -overlap, 1], [0, 0, 1, 1])
    assert fit.coef == pytest.approx([exact], rel=1e-6)


def test_confident_predictions_are_not_separation():
    x = np.r_[np.linspace(-1000, 1000, 5000), 1, -1][:, None]
    y = np.r_[x[:-2, 0] > 0, False, True]
    assert gradient_size(x, y, fit_logistic(x, y), 0) < 1e-14


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("lam", [0, 1])
@pytest.mark.parametrize("outlier", [99_999, 999_999_999])
def test_a_far_row_on_its_right_side_changes_nothing(outlier, lam, classes):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 3))
    y = np.argmax(X[:, :1] * np.arange(classes) + rng.gumbel(size=(200, classes)), axis=1)
    fit = fit_logistic(np.r_[X, [[outlier, 0, 0]]], np.r_[y, classes - 1], lam)
    assert fit.coef == pytest.approx(fit_logistic(X, y, lam).coef, abs=1e-6)


@pytest.mark.parametrize("lam", [0, 1])
@pytest.mark.parametrize("outliers", [[1e11], [-1e14], [1e7, 1e14], [1e40] * 5])
def test_outliers_that_would_blur_the_other_rows_are_refused(outliers, lam):
    x = np.r_[outliers, np.random.default_rng(0).normal(size=40)]
    with pytest.raises(ValueError, match="'dose' of X has an outlier"):
        fit_logistic({"constant": np.ones(len(x)), "dose": x}, np.arange(len(x)) % 2, lam)


@pytest.mark.parametrize("lam", [0, 1e-12])
def test_high_powers_dummies_and_rounded_zeros_are_not_outliers(lam):
    rng = np.random.default_rng(0)
    x, y, month = rng.random(600), rng.integers(2, size=600), np.arange(600)
    X = np.column_stack([x**40, month < 20, np.sin(np.pi * month / 2)])
    assert gradient_size(X, y, fit_logistic(X, y, lam), lam) < 1e-10


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.integers(3, 4), st.integers(1, 4))
def test_several_classes_against_a_linear_program(seed, classes, p):
    rng = np.random.default_rng(seed)
    X = rng.integers(-2, 3, (rng.integers(classes, 12 * p), p))
    y = np.argmax(X @ rng.normal(size=(p, classes)) + rng.gumbel(size=(len(X), classes)), axis=1)
    y[:classes] = range(classes)
    leads = np.eye(classes)[y, None, :] - np.eye(classes)
    margins = np.einsum("irk,ij->irkj", leads, np.c_[X, np.ones(len(X))]).reshape(
        -1, classes * (p + 1)
    )
    best = linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1))
    assert refused(X, y) == (best.fun < -1e-3)
