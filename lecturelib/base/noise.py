"""The known noise of y: an error bar for each row, or a covariance matrix."""

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from lecturelib.base.advice import place
from lecturelib.base.arguments import check_range
from lecturelib.base.inputs import Features, check_same_rows
from lecturelib.base.numbers import as_numbers, as_vector, is_one_column
from lecturelib.base.types import EPS, Array

SYMMETRIC = 1e-6  # two correlations this close are the same, as in single precision
ROUNDINGS = 10  # a row whose own share of its variance is within so many roundings has none


class Noise(NamedTuple):
    """Noise whose covariance is diag(σ) LLᵀ diag(σ), with L = `root`. None stands for 1."""

    sigma: Array | None = None
    root: Array | None = None  # Cholesky's factor of the correlations between rows

    def whiten(self, values: Array) -> Array:
        """Transform a vector or columns as it takes to make the noise independent and of size 1."""
        if self.sigma is not None:
            values = (values.T / self.sigma).T
        if self.root is not None:
            values = np.asarray(solve_triangular(self.root, values, lower=True, check_finite=False))
        return values


def check_noise(sigma: Any, features: Features, y: Any) -> Noise:
    """Accept no sigma, one error bar, one for each row, or an n × n covariance matrix."""
    if sigma is None:
        return Noise()
    if np.isscalar(sigma):
        return Noise(check_sigma(sigma, features, y))
    matrix = as_numbers(sigma, "sigma")
    if is_one_column(matrix):
        return Noise(check_sigma(sigma, features, y))
    n = len(features.values)
    if matrix.shape != (n, n):
        raise ValueError(
            f"sigma must be a single column of {n} error bars or a {n} × {n} covariance matrix, "
            f"but its shape is {matrix.shape}."
        )
    check_same_rows(features, sigma, ("X", "sigma"))
    check_same_rows(y, sigma, ("y", "sigma"))
    return _factorise(matrix)


def check_sigma(sigma: Any, features: Features, y: Any = None, name: str = "sigma") -> Array:
    """Return one error bar for each row, from one number or a column. Only x may be exact."""
    if isinstance(sigma, str | bool):
        raise TypeError(
            f"{name} must be the error bars themselves, not {sigma!r}: one number, or a column "
            'such as table["error"].'
        )
    values = as_vector(sigma, name)
    if np.ndim(sigma):
        check_same_rows(features, sigma, ("X", name))
        if y is not None:
            check_same_rows(y, sigma, ("y", name))
    may_be_zero = name == "sigma_x"
    bad = np.flatnonzero(values < 0 if may_be_zero else values <= 0)
    if bad.size:
        where = place(bad[0]) if np.ndim(sigma) else ""
        raise ValueError(
            f"{name} must be positive, but it is {values[bad[0]]:g}{where}. "
            "It is a standard deviation: give each measurement its real error bar. "
            "If y holds counts, keep the empty bins, and fit with "
            "fit_curve(model, x, y, start, counts=True) in place of sigma = √y."
        )
    check_range(values, name)
    return np.broadcast_to(values, len(features.values)).copy()


def _factorise(covariance: Array) -> Noise:
    refusal = ValueError(
        "A matrix given as sigma is the covariance of y, so it must be symmetric and positive "
        "definite, and this one is not. Its diagonal holds the variances σ². If it describes only "
        "an error that the rows share, add each row's own: np.diag(own_errors**2)."
    )
    if (covariance.diagonal() <= 0).any():
        raise refusal
    sigma = np.sqrt(covariance.diagonal())
    check_range(sigma, "sigma")
    correlations = covariance / sigma / sigma[:, None]
    if np.abs(correlations - correlations.T).max() > SYMMETRIC:
        raise refusal
    try:
        # SciPy's, as in `whiten`: its threads and NumPy's hinder each other when they take turns.
        root = np.asarray(cholesky(correlations, lower=True, check_finite=False), np.float64)
    except np.linalg.LinAlgError:
        raise refusal from None
    if root.diagonal().min() ** 2 < ROUNDINGS * len(root) * EPS:  # singular but for rounding
        raise refusal
    return Noise(sigma, root)
