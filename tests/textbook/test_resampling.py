from functools import partial

import numpy as np
import pytest

import lecturelib as ll
from lecturelib import textbook
from tests.textbook.sample import X, y


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ones", [True, False])
def test_refits_centre_on_the_fit_and_scatter_as_the_formula_says(seed, ones):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(12, 4))  # so few rows that leaving out n / (n - p) would show
    if ones:
        X[:, 0] = 1
    y = 5 + rng.normal(size=12)
    theta = np.linalg.lstsq(X, y)[0]
    variance = np.var(y - X @ theta) * 12 / (12 - 4)
    errors = np.sqrt(variance * np.diag(np.linalg.inv(X.T @ X)))

    refits = textbook.residual_bootstrap(X, y, textbook.normal_equations, 2000, seed)

    assert refits.std(axis=0) == pytest.approx(errors, rel=0.07)
    assert np.all(np.abs(refits.mean(axis=0) - theta) < 4 * errors / np.sqrt(2000))


def test_leave_one_out_three_ways():
    by_hand = textbook.k_fold_errors(X, y, partial(textbook.ridge, lam=2), k=40).mean()
    assert textbook.ridge_leave_one_out(X, y, 2) == pytest.approx(by_hand)
    assert ll.ridge_cv(X, y, [2], folds="loo", fit_intercept=False).mse == pytest.approx([by_hand])


def test_folds_are_shuffled():
    ones, ordered = np.ones((100, 1)), np.arange(100.0)
    errors = textbook.k_fold_errors(ones, ordered, textbook.normal_equations, k=2)
    assert errors == pytest.approx([ordered.var()] * 2, rel=0.3)  # unshuffled: over three times


def test_bootstrap():
    expected = ll.bootstrap(X, y, B=5, seed=1, fit_intercept=False).coefs
    assert textbook.bootstrap(X, y, textbook.normal_equations, 5, 1) == pytest.approx(expected)
