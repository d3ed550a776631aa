import numpy as np
import pytest

import lecturelib as ll
from lecturelib import textbook
from tests.textbook.sample import X, y


def test_soft_threshold():
    assert textbook.soft_threshold(np.array([-3, -1, 0.5, 2]), 1).tolist() == [-2, 0, 0, 1]


def test_coordinate_descent_closes_the_duality_gap():
    A = np.column_stack([X, np.zeros(40)])
    exact = ll.fit_lasso(A, y, 0.3, fit_intercept=False).coef

    def cost(theta):
        return np.mean((y - A @ theta) ** 2) / 2 + 0.3 * np.abs(theta).sum()

    for sweeps in range(4):
        theta = textbook.coordinate_descent(A, y, 0.3, sweeps)
        assert textbook.duality_gap(A, y, theta, 0.3) >= cost(theta) - cost(exact) > 0
    assert textbook.coordinate_descent(A, y, 0.3, 100) == pytest.approx(exact)
    assert textbook.duality_gap(A, y, exact, 0.3) == pytest.approx(0, abs=1e-13)
