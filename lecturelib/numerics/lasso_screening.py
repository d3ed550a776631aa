"""A short cut for the lasso on very wide data: watch the columns near entering, check the rest."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from lecturelib.base.types import Array, Indices
from lecturelib.numerics.active_set import ActiveSet
from lecturelib.numerics.homotopy import Knot, homotopy

LARGE = 1_000_000  # entries of X; a smaller one stays in the cache and gains nothing
WIDE = 3  # columns for each row; with fewer, too many must be watched
STRIDE = 32  # knots between two checks
SPARE = 256  # inactive columns to watch


def screened(X: Array, y: Array, last: float) -> Iterator[Knot]:
    """Yield every knot, from the one where θ = 0 to the first with t ≤ last."""
    active = ActiveSet(X, y)
    theta, c = np.zeros(X.shape[1]), y @ X
    t = float(np.abs(c).max(initial=0))
    yield t, theta
    if X.size < LARGE or X.shape[1] < WIDE * len(X):
        yield from homotopy(active, t, theta, c, lambda v: v.dot(X), last)
        return

    priority = np.abs(c)
    while t > last:
        priority[active.columns] = np.inf
        count = np.isinf(priority).sum() + SPARE
        watched = np.argsort(-priority, kind="stable")[:count]
        rows = X.T[watched]
        correlate = partial(_correlate, rows, watched, len(c))
        trial = active.copy()
        stride = homotopy(trial, t, theta, correlate(y - theta[watched] @ rows), correlate, last)
        knots = list(islice(stride, STRIDE))
        ts = np.array([t for t, _ in knots])
        thetas = np.array([theta[watched] for _, theta in knots])
        correlations = (y - thetas @ rows) @ X
        missed = (np.abs(correlations) > ts[:, None] + active.rounding).any(axis=0)
        missed[watched] = False
        if missed.any():
            priority[missed] = np.inf  # they should have entered, so take the stride again
            continue
        yield from knots
        priority = np.abs(2 * correlations[-1] - c)  # expect each to move as far again
        active, c = trial, correlations[-1]
        t, theta = knots[-1]


def _correlate(rows: Array, watched: Indices, p: int, v: Array) -> Array:
    """Return Xᵀv for the watched columns, and zero for the others, which keeps them out."""
    c = np.zeros(p)
    c[watched] = rows @ v
    return c
