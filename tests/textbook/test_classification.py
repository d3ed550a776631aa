import numpy as np
import pytest

from lecturelib import textbook

X = np.array([[1.0, -1], [1, 0], [1, 2]])


@pytest.mark.parametrize("y", [[0.2, 0.4, 0.6], [-1, 1, 1], [0, 1, 2], [0, 1, np.nan]])
def test_gradient_descent_points_other_targets_to_the_general_descent(y):
    with pytest.raises(ValueError, match=r"0 or 1.*textbook\.descent"):
        textbook.gradient_descent(X, y, 0.1, 5)


@pytest.mark.parametrize("y", [[0, 1, 1], np.array([0.0, 1, 1]), np.array([False, True, True])])
def test_gradient_descent_takes_labels_of_any_type(y):
    # At θ = 0 every π is 1/2, so the gradient is Xᵀ(1/2, −1/2, −1/2) = (−1/2, −3/2).
    assert textbook.gradient_descent(X, y, 0.1, 1) == pytest.approx(
        np.array([[0, 0], [0.05, 0.15]])
    )
