"""The algorithms as derived on the board, in the lectures' own letters.

They are for reading: they take float arrays, check nothing and fit no intercept (centre the data,
or add a column of ones). For your own data use the `fit_*` functions.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular

Array = NDArray[np.floating[Any]]
Solver = Callable[[Array, Array], Array]  # (X, y) -> θ


def normal_equations(X: Array, y: Array) -> Array:
    """Solve XᵀXθ = Xᵀy."""
    return np.linalg.solve(X.T @ X, X.T @ y)


def least_squares_qr(X: Array, y: Array) -> Array:
    """Factorise X = QR, then solve Rθ = Qᵀy by back substitution."""
    Q, R = np.linalg.qr(X)
    return solve_triangular(R, Q.T @ y)


def pseudoinverse(X: Array, cutoff: float = 1e-12) -> Array:
    """Return X⁺ = VΣ⁺Uᵀ, counting singular values up to cutoff × σ₁ as zero."""
    U, sigma, Vt = np.linalg.svd(X, full_matrices=False)
    keep = sigma > cutoff * sigma[0]
    X_plus: Array = (Vt[keep].T / sigma[keep]) @ U[:, keep].T
    return X_plus


def ridge(X: Array, y: Array, lam: float) -> Array:
    """Minimise ‖y − Xθ‖² + λ‖θ‖² by solving (XᵀX + λI)θ = Xᵀy."""
    p = X.shape[1]
    return np.linalg.solve(X.T @ X + lam * np.eye(p), X.T @ y)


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


def k_fold_errors(X: Array, y: Array, solve: Solver, k: int, seed: int = 0) -> Array:
    """Return the MSE on each of k shuffled folds; solve(X, y) fits the other rows."""
    rows = np.random.default_rng(seed).permutation(len(y))
    errors = []
    for held_out in np.array_split(rows, k):
        train = np.setdiff1d(rows, held_out)
        theta = solve(X[train], y[train])
        errors.append(np.mean((y[held_out] - X[held_out] @ theta) ** 2))
    return np.array(errors)


def ridge_leave_one_out(X: Array, y: Array, lam: float) -> float:
    """Return ridge's leave-one-out MSE from one fit: the mean of (rᵢ / (1 − Hᵢᵢ))²."""
    p = X.shape[1]
    H = X @ np.linalg.solve(X.T @ X + lam * np.eye(p), X.T)
    r = y - H @ y
    return float(np.mean((r / (1 - np.diag(H))) ** 2))


def bootstrap(X: Array, y: Array, solve: Solver, B: int, seed: int = 0) -> Array:
    """Refit θ = solve(X, y) to B resamples of the rows; return one θ per row."""
    rng = np.random.default_rng(seed)
    n = len(y)
    thetas = []
    for _ in range(B):
        rows = rng.integers(n, size=n)  # n rows, drawn with replacement
        thetas.append(solve(X[rows], y[rows]))
    return np.array(thetas)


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


def heat_bath_sweep(s: Array, K: Array, T: float, rng: np.random.Generator) -> Array:
    """Visit each spin in turn and flip it with probability 1/(1 + exp(ΔE/T))."""
    s = s.copy()
    for j in range(len(s)):
        delta_E = 2 * s[j] * (K[j] @ s)
        if rng.random() < logistic(-delta_E / T):
            s[j] = -s[j]
    return s
