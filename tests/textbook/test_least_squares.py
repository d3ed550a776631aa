import numpy as np
import pytest

import lecturelib as ll
from lecturelib import textbook
from tests.textbook.sample import X, y


@pytest.mark.parametrize("solve", [textbook.normal_equations, textbook.least_squares_qr])
def test_least_squares(solve):
    assert solve(X, y) == pytest.approx(ll.fit_ols(X, y, fit_intercept=False).coef)


def test_pseudoinverse_and_its_cutoff():
    singular = np.column_stack([X, X[:, 0] + X[:, 1]])
    for A in singular, singular.T, np.zeros((2, 3)):
        assert textbook.pseudoinverse(A) == pytest.approx(ll.pinv(A))
    assert textbook.pseudoinverse(np.diag([100, 1.0]), 0.1) == pytest.approx(np.diag([0.01, 0]))


def test_ridge():
    assert textbook.ridge(X, y, 3) == pytest.approx(ll.fit_ridge(X, y, 3, fit_intercept=False).coef)
