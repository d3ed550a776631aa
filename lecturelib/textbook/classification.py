"""Logistic and softmax regression: lectures 10 and 11."""

import numpy as np

from lecturelib.textbook.types import Array


def logistic(z: Array | float) -> Array:
    """Return g(z) = 1/(1 + e⁻ᶻ), as exp(−ln(1 + e⁻ᶻ)) so that nothing overflows."""
    return np.exp(-np.logaddexp(0.0, -z))


def log_loss(z: Array | float, y: Array | float) -> float:
    """Sum −y ln g(z) − (1 − y) ln(1 − g(z)) over scores z and labels y of 0 or 1."""
    loss_if_one = np.logaddexp(0.0, -z)  # −ln g(z) = ln(1 + e⁻ᶻ)
    loss_if_zero = np.logaddexp(0.0, z)
    return float(np.sum(y * loss_if_one + (1 - y) * loss_if_zero))


def gradient_descent(X: Array, y: Array, eta: float, steps: int, lam: float = 0.0) -> Array:
    """Descend the summed log-loss + (λ/2)‖θ‖² from θ = 0; return every iterate."""
    if not np.isin(y, [0, 1]).all():
        raise ValueError("y must be 0 or 1. For other targets, use textbook.descent.")
    theta = np.zeros(X.shape[1])
    path = [theta]
    for _ in range(steps):
        pi = logistic(X @ theta)
        gradient = X.T @ (pi - y) + lam * theta
        theta = theta - eta * gradient
        path.append(theta)
    return np.array(path)


def newton(X: Array, y: Array, steps: int, lam: float = 0.0) -> Array:
    """Take Newton steps on the summed log-loss + (λ/2)‖θ‖²; return every iterate."""
    p = X.shape[1]
    theta = np.zeros(p)
    path = [theta]
    for _ in range(steps):
        pi = logistic(X @ theta)
        gradient = X.T @ (pi - y) + lam * theta
        hessian = (X.T * (pi * (1 - pi))) @ X + lam * np.eye(p)  # XᵀWX + λI
        theta = theta - np.linalg.solve(hessian, gradient)
        path.append(theta)
    return np.array(path)


def softmax(Z: Array) -> Array:
    """Turn each row of scores into probabilities that sum to one."""
    weights = np.exp(Z - Z.max(axis=-1, keepdims=True))  # the shift stops overflow
    Pi: Array = weights / weights.sum(axis=-1, keepdims=True)
    return Pi


def softmax_descent(X: Array, Y: Array, eta: float, steps: int, lam: float = 0.0) -> Array:
    """Descend the cross-entropy + (λ/2)‖Θ‖² for one-hot Y; return every iterate."""
    Theta = np.zeros((X.shape[1], Y.shape[1]))
    path = [Theta]
    for _ in range(steps):
        Pi = softmax(X @ Theta)
        gradient = X.T @ (Pi - Y) + lam * Theta
        Theta = Theta - eta * gradient
        path.append(Theta)
    return np.array(path)
