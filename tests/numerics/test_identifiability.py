from functools import partial

import numpy as np
import pytest

import lecturelib as ll

FITS = [ll.fit_ols, *(partial(fit, lam=0) for fit in (ll.fit_ridge, ll.fit_lasso))]


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize(("first", "degree", "lost"), [(1990, 6, "x⁶"), (1.7e9, 2, "x²")])
def test_rank_lost_to_an_offset_is_named_with_its_mend(fit, first, degree, lost):
    x = first + np.arange(31.0)
    far, centred = (ll.polynomial_features(v, degree, as_frame=True) for v in (x, x - x.mean()))
    (note,) = fit(far, np.sin(x / 3)).notes
    assert f"Lost to rounding: {lost}," in note and "centre x" in note
    assert fit(centred, np.sin(x / 3)).notes == ()


def test_the_note_reaches_every_table():
    X, y = ll.polynomial_features(np.arange(1990, 2021), 6), np.arange(31) % 2
    fit = ll.fit_ols(X, y)
    for result in fit, fit.summary(), ll.ridge_cv(X, y, [0]), ll.fit_logistic(X, y):
        assert "Lost to rounding" in repr(result) and "Lost to rounding" in result._repr_html_()


def test_true_dependence_is_not_blamed_on_rounding():
    year, celsius = np.arange(1990.0, 2021), np.cos(np.arange(31))
    dummies = year[:, None] % 3 == np.arange(3)
    for X in np.c_[year, 2024 - year], np.c_[celsius, celsius + 273.15], dummies:
        fit = ll.fit_ols(X, year)
        assert fit.rank < X.shape[1] and fit.notes == ()
