"""A fit to measurements with error bars: lecture 13. X holds its own column of ones."""

import numpy as np

from lecturelib.textbook.least_squares import normal_equations
from lecturelib.textbook.types import Array


def chi_squared_fit(X: Array, y: Array, sigma: Array) -> tuple[Array, Array, float]:
    """Minimise χ² = Σ((yᵢ − xᵢᵀθ)/σᵢ)². Return θ, its covariance, and the least χ²."""
    X_white, y_white = X / sigma[:, None], y / sigma
    theta = normal_equations(X_white, y_white)
    z = y_white - X_white @ theta
    return theta, np.linalg.inv(X_white.T @ X_white), float(z @ z)
