"""The span of orthonormal columns Q: its leverages, and what other columns add to it."""

import numpy as np

from lecturelib.base.types import Array

NOTHING_LEFT = 1e-9  # this share of a squared length is rounding
SAME_SPAN = 1e-3  # rounding can turn the basis of badly conditioned columns this far


def leverages(Q: Array) -> Array:
    """Return the diagonal of the hat matrix QQᵀ."""
    leverage: Array = np.einsum("ij,ij->i", Q, Q)
    return np.where(leverage > 1 - NOTHING_LEFT, 1.0, leverage)


def unfitted(values: Array, Q: Array) -> Array:
    """Return what a least-squares fit to Q leaves of a vector, or of each column."""
    return values - Q @ (Q.T @ values)


def new_directions(Z: Array, Q: Array) -> Array:
    """Return orthonormal columns that span what Z adds to Q."""
    rest = unfitted(Z, Q)
    squares, vectors = np.linalg.eigh(rest.T @ rest)
    new = squares > NOTHING_LEFT * np.einsum("ij,ij->", Z, Z)
    return np.asarray(rest @ (vectors[:, new] / np.sqrt(squares[new])))


def is_within(small: Array, big: Array) -> bool:
    """Say whether one set of orthonormal columns lies in the span of another."""
    return bool(np.linalg.norm(unfitted(small, big)) < SAME_SPAN)
