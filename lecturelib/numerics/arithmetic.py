"""Means, lengths and spreads of columns that keep their digits at any size and offset."""

import math

import numpy as np

from lecturelib.base.types import EPS, Array

SAFE_NORMS = 1e-140, 1e140  # between these, no square that matters overflows or underflows
FAR_MEAN = 4  # a mean this many spreads from zero is rounded too coarsely to centre in one pass
MANY_ROUNDINGS = 100 * EPS  # the relative error of a fitted value whose terms partly cancel
FEW_ROUNDINGS = 4 * EPS  # the relative error of a number after a few operations
HALF_THE_DIGITS = 1e-8  # a part this small of a sum is taken for rounding


def column_norms(X: Array) -> Array:
    """Return the length of each column, even where its squares overflow or underflow."""
    norms: Array = np.sqrt(np.einsum("ij,ij->j", X, X))
    extreme = ~((norms > SAFE_NORMS[0]) & (norms < SAFE_NORMS[1]))
    if extreme.any():
        norms[extreme] = np.hypot.reduce(X[:, extreme], axis=0, initial=0)
    return norms


def length(vector: Array) -> float:
    """Return the length of one vector."""
    return float(column_norms(vector[:, None])[0])


def is_perfect(misfit: float, y_length: float) -> bool:
    """Say whether residuals of this length are what rounding leaves of an exact fit."""
    return misfit <= MANY_ROUNDINGS * y_length


def standard_deviations(samples: Array) -> Array:
    """Return the sample standard deviation of each column, or NaN if there is only one row."""
    _, _, norms = subtract_mean(samples)
    dof = len(samples) - 1
    return norms / math.sqrt(dof) if dof else np.full(len(norms), np.nan)


def within_rounding(differences: Array, values: Array) -> bool:
    """Say whether the differences are no larger than rounding errors in the values."""
    return bool(np.abs(differences).max() <= FEW_ROUNDINGS * np.abs(values).max())


def power_of_two(size: Array) -> Array:
    """Return the next power of two above each size. Dividing by it rounds nothing."""
    return np.ldexp(1.0, np.frexp(size)[1])


def subtract_mean(X: Array) -> tuple[Array, Array, Array]:
    """Return the centred columns, their means and their lengths."""
    mean = np.einsum("ij->j", X) / len(X)
    centred = X - mean
    norms = column_norms(centred)
    if (np.abs(mean) * np.sqrt(len(X)) > FAR_MEAN * norms).any():
        rest = np.einsum("ij->j", centred) / len(X)
        centred -= rest
        return centred, mean + rest, column_norms(centred)
    return centred, mean, norms
