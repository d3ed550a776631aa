import numpy as np
import pytest

import lecturelib as ll
from lecturelib import textbook
from tests.textbook.sample import X, y

THREE_ROWS = np.array([[1.0, -1], [1, 0], [1, 2]])


@pytest.mark.parametrize("targets", [[0.2, 0.4, 0.6], [-1, 1, 1], [0, 1, 2], [0, 1, np.nan]])
def test_gradient_descent_points_other_targets_to_the_general_descent(targets):
    with pytest.raises(ValueError, match=r"0 or 1.*textbook\.descent"):
        textbook.gradient_descent(THREE_ROWS, targets, 0.1, 5)


@pytest.mark.parametrize(
    "targets", [[0, 1, 1], np.array([0.0, 1, 1]), np.array([False, True, True])]
)
def test_gradient_descent_takes_labels_of_any_type(targets):
    # At θ = 0 every π is 1/2, so the gradient is Xᵀ(1/2, −1/2, −1/2) = (−1/2, −3/2).
    assert textbook.gradient_descent(THREE_ROWS, targets, 0.1, 1) == pytest.approx(
        np.array([[0, 0], [0.05, 0.15]])
    )


def test_saturated_scores():
    assert textbook.log_loss(40, 1) == pytest.approx(4.248354255e-18, rel=1e-9, abs=0)
    assert textbook.log_loss(np.array([40, -1000]), np.array([0, 1])) == 1040
    assert textbook.logistic(np.array([-1e4, np.log(3), 1e4])) == pytest.approx([0, 0.75, 1])
    assert textbook.softmax(1e4 + np.log([[1, 3]])) == pytest.approx(np.array([[0.25, 0.75]]))


@pytest.mark.parametrize("lam", [0, 2])
def test_descent_and_newton_reach_the_logistic_fit(lam):
    labels = 1.0 * (y + 2 * np.cos(np.arange(40)) > 0)
    exact = ll.fit_logistic(X, labels, lam, fit_intercept=False).coef
    path = textbook.newton(X, labels, 10, lam)
    assert path.shape == (11, 4) and not path[0].any()
    assert path[-1] == pytest.approx(exact)
    assert textbook.gradient_descent(X, labels, 0.05, 2000, lam)[-1] == pytest.approx(exact)


def test_softmax_descent():
    labels = np.digitize(y, [-1, 1])
    exact = ll.fit_logistic(X, labels, 2, fit_intercept=False).coef
    assert textbook.softmax_descent(X, np.eye(3)[labels], 0.03, 500, 2)[-1] == pytest.approx(
        exact.T
    )
