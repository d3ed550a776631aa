"""Logistic fits with so many unknowns that the Hessian is never formed."""

import tracemalloc

import numpy as np
import pytest

from lecturelib import fit_logistic
from lecturelib.numerics import newton
from tests.models.test_logistic import gradient_size
from tests.oracles import assert_near, noisy_prototypes


@pytest.mark.parametrize("lam", [0, 1e-6, 1, 1e9])
@pytest.mark.parametrize(("classes", "p", "decades"), [(2, 70, 0), (4, 5, 0), (3, 70, 3)])
@pytest.mark.parametrize("intercept", [True, False])
def test_the_answer_is_that_of_the_exact_steps(classes, p, decades, lam, intercept, monkeypatch):
    X, y = noisy_prototypes(500, p, classes, noise=12)
    X *= np.logspace(-decades, decades, p)
    monkeypatch.setattr(newton, "WORTH_AVOIDING", np.inf)
    exact = fit_logistic(X, y, lam, fit_intercept=intercept)
    monkeypatch.setattr(newton, "MAX_UNKNOWNS", 0)
    monkeypatch.setattr(newton, "product_cost", lambda *shape: 1)
    assert_near(fit_logistic(X, y, lam, fit_intercept=intercept).coef, exact.coef, 1e-7)


def test_exact_steps_take_over_when_the_iteration_is_slow(monkeypatch):
    X, y = noisy_prototypes(300, 8, 3, noise=3)
    monkeypatch.setattr(newton, "WORTH_AVOIDING", -1)  # a budget of no products at all
    assert gradient_size(X, y, fit_logistic(X, y, 1), 1) < 1e-12


def test_ten_classes_of_images_are_fitted_in_little_memory_or_refused():
    X, y = noisy_prototypes(1800, 784, 10, noise=3)
    tracemalloc.start()
    fit = fit_logistic(X, y, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert gradient_size(X, y, fit, 1) < 1e-11 and peak < 5 * X.nbytes
    with pytest.raises(ValueError, match="separable"):
        fit_logistic(X[:300], y[:300])
