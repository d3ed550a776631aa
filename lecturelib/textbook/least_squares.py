"""Least squares and ridge: lectures 01 to 04."""

import numpy as np
from scipy.linalg import solve_triangular

from lecturelib.textbook.types import Array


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
