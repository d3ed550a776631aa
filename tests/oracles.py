"""Independent truth for the linear solvers, shared by the tests and the benchmarks."""

import mpmath
import numpy as np


def exact_ridge(X, y, lam=0.0, fit_intercept=True):
    """Return (coef, intercept) from the normal equations in 200-digit arithmetic.

    At λ = 0 a penalty of 1e-100 stands in, which picks the solution of least norm.
    """
    with mpmath.workdps(200):
        to_exact = np.vectorize(lambda value: mpmath.mpf(float(value)), otypes=[object])
        X, y = to_exact(X), to_exact(y)
        x_mean, y_mean = (fit_intercept * values.sum(axis=0) / len(y) for values in (X, y))
        X, y = X - x_mean, y - y_mean
        penalty = mpmath.mpf(float(lam) or "1e-100") * mpmath.eye(X.shape[1])
        solution = mpmath.lu_solve(mpmath.matrix((X.T @ X).tolist()) + penalty, list(X.T @ y))
        coef = np.array(list(solution))
        return coef.astype(float), float(y_mean - x_mean @ coef)


def exact_weighted(X, y, sigma, fit_intercept=True):
    """Return (θ₀, θ) or θ, and its covariance, for independent columns, in 200-digit arithmetic."""
    with mpmath.workdps(200):
        to_exact = np.vectorize(lambda value: mpmath.mpf(float(value)), otypes=[object])
        A = np.column_stack([np.ones((len(y), int(fit_intercept))), X])
        A, y = to_exact(A) / to_exact(sigma)[:, None], to_exact(y) / to_exact(sigma)
        covariance = np.array((mpmath.matrix((A.T @ A).tolist()) ** -1).tolist())
        return (covariance @ (A.T @ y)).astype(float), covariance.astype(float)


def duality_gap(X, y, lams, coefs, fit_intercept=True):
    """Return the lasso's largest duality gap on a path, relative to the objective at θ = 0."""
    X, y = np.asarray(X, float), np.asarray(y, float)
    if fit_intercept:
        X, y = X - X.mean(axis=0), y - y.mean()
    t, coefs = len(y) * np.atleast_1d(lams), np.atleast_2d(coefs)
    residuals = y - coefs @ X.T
    primal = (residuals**2).sum(axis=1) / 2 + t * np.abs(coefs).sum(axis=1)
    feasible = residuals * (t / np.maximum(t, np.abs(residuals @ X).max(axis=1)))[:, None]
    dual = feasible @ y - (feasible**2).sum(axis=1) / 2
    return (primal - dual).max() / (y @ y / 2 or 1)


def ising_design(n, noise=0.0, L=40):
    """Return all products of two spins on a ring, the energies, and the least-norm couplings."""
    rng = np.random.default_rng(12)
    spins = rng.choice([-1.0, 1.0], (n, L))
    X = (spins[:, :, None] * spins[:, None, :]).reshape(n, -1)
    bonds = np.roll(np.eye(L), 1, axis=1)
    couplings = -(bonds + bonds.T).ravel() / 2
    return X, X @ couplings + noise * rng.normal(size=n), couplings


def monomial_design(n, degree, noise=0.1, seed=0):
    """Return powers of x in (0, 1), and noisy values of a smooth curve."""
    rng = np.random.default_rng(seed)
    x = rng.random(n)
    y = np.exp(-(x**2)) + 1.5 * np.exp(-((x - 2) ** 2)) + noise * rng.normal(size=n)
    return x[:, None] ** np.arange(1, degree + 1), y


def random_design(seed, n=30, p=5):
    """Return a well-conditioned X with non-zero means, and noisy targets."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p)) + rng.normal(size=p)
    return X, X @ rng.normal(size=p) + 3 + rng.normal(size=n)


def noisy_prototypes(n, p, classes, noise):
    """Return rows that scatter round one random prototype for each class, and their labels."""
    rng, labels = np.random.default_rng(0), np.arange(n) % classes
    return rng.normal(size=(classes, p))[labels] + noise * rng.normal(size=(n, p)), labels


def dependent_design(seed):
    """Return small whole numbers with copied, negated, constant and combined columns."""
    rng = np.random.default_rng(seed)
    n, p = rng.integers(1, 12), rng.integers(1, 8)
    X = rng.integers(-9, 10, (n, p)).astype(float)
    for i, j, k in rng.integers(p, size=(rng.integers(4), 3)):
        options = X[:, j], -X[:, j], np.full(n, 3), X[:, j] + 2 * X[:, k], X[:, j] + 5
        X[:, i] = options[rng.integers(len(options))]
    return X, rng.normal(size=n)


def assert_near(values, truth, tolerance):
    """Require agreement to a fraction of the largest true value."""
    np.testing.assert_allclose(values, truth, rtol=0, atol=tolerance * np.abs(truth).max() + 1e-30)
