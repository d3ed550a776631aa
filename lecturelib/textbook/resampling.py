"""Cross-validation and the bootstrap: lectures 08 and 09."""

import numpy as np

from lecturelib.textbook.types import Array, Solver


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
    """Return ridge's leave-one-out MSE from one fit: the mean of (rᵢ / (1 − hᵢ))²."""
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


def residual_bootstrap(X: Array, y: Array, solve: Solver, B: int, seed: int = 0) -> Array:
    """Keep X, and refit B times to the fitted values plus resampled residuals."""
    rng = np.random.default_rng(seed)
    n, p = X.shape
    fitted = X @ solve(X, y)
    r = y - fitted
    noise = (r - r.mean()) * np.sqrt(n / (n - p))  # the fit absorbed part of the noise
    return np.array([solve(X, fitted + rng.choice(noise, size=n)) for _ in range(B)])
