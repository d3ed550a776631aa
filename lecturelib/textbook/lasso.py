"""The lasso: lecture 05."""

import numpy as np

from lecturelib.textbook.types import Array


def soft_threshold(z: Array | float, lam: float) -> Array:
    """Move z towards zero by λ, and stop at zero."""
    return np.sign(z) * np.maximum(np.abs(z) - lam, 0.0)


def coordinate_descent(X: Array, y: Array, lam: float, sweeps: int) -> Array:
    """Lower ‖y − Xθ‖²/(2n) + λ‖θ‖₁ one coefficient at a time, from θ = 0."""
    n, p = X.shape
    theta = np.zeros(p)
    r = y - X @ theta
    mean_square = np.mean(X**2, axis=0)
    for _ in range(sweeps):
        for j in np.flatnonzero(mean_square):  # a column of zeros keeps θⱼ = 0
            r += X[:, j] * theta[j]  # the residual without feature j
            theta[j] = soft_threshold(X[:, j] @ r / n, lam) / mean_square[j]
            r -= X[:, j] * theta[j]
    return theta


def duality_gap(X: Array, y: Array, theta: Array, lam: float) -> float:
    """Bound how far the lasso cost at θ lies above its minimum, for λ > 0."""
    n = len(y)
    r = y - X @ theta
    cost = r @ r / (2 * n) + lam * np.abs(theta).sum()
    u = r * lam / max(lam, np.abs(X.T @ r).max() / n)  # so that every |Xᵀu|/n ≤ λ
    lower_bound = (u @ y - u @ u / 2) / n
    return float(cost - lower_bound)
