"""Iterative refinement, which wins back the digits that a least-squares solver loses.

The solution θ and its residual r satisfy r + Aθ = y and Aᵀr = 0, with A the user's own columns
and a column of ones. We measure, in about twice the usual precision, how far both equations are
from holding, solve for a correction, and repeat (Björck, BIT 7, 1967).
"""

import numpy as np

from lecturelib.centring import Problem
from lecturelib.inputs import EPS, Array

MAX_STEPS = 10


def refine(problem: Problem, X: Array, y: Array, W: Array, Q: Array) -> tuple[Array, float, Array]:
    """Return the coefficients, intercept and residual for the uncentred data X and y.

    WQᵀ is the pseudoinverse of `problem.X`. The coefficients belong to the columns
    `problem.kept` of X.
    """
    A = np.column_stack([np.ones(len(y)), X[:, problem.kept]])
    W = W * problem.factor[:, None]
    W = np.vstack([-problem.mean @ W, W])
    if problem.fit_intercept:  # put back the direction that centring took out
        height = 1 / np.sqrt(len(y))
        W = np.column_stack([height * np.eye(len(W), 1), W])
        Q = np.column_stack([np.full(len(y), height), Q])

    # Powers of two bring every column to the same size without rounding anything.
    unit = _power_of_two(np.abs(A).max(axis=0))
    W *= unit[:, None]
    bits = (52 - max(A.shape).bit_length()) // 2
    slices = _slices(A / unit, bits)

    projection = problem.y @ Q
    theta, residual = W @ projection, problem.y - Q @ projection
    theta[0] += problem.y_mean * unit[0]
    previous = np.inf
    for _ in range(MAX_STEPS):
        misfit = _sum(np.vstack([y, -residual, *(_slices(-theta, bits) @ slices.mT)]))
        overlap = _sum(np.vstack([*(_slices(residual, bits) @ slices)]))
        projection = misfit @ Q + overlap @ W
        step = W @ projection
        size = np.abs(step).max()
        if size > previous / 2:
            break
        theta, residual, previous = theta + step, residual + misfit - Q @ projection, size
        if (np.abs(step) <= EPS * np.abs(theta)).all():
            break
    theta /= unit
    return theta[1:], float(theta[0]), residual


def _power_of_two(size: Array) -> Array:
    return np.ldexp(1.0, np.frexp(size)[1])


def _slices(values: Array, bits: int) -> Array:
    """Split into three arrays with that exact sum: the leading bits, the next bits, the rest.

    The first two are so short that matrix products of them involve no rounding at all.
    """
    # Adding a large number and taking it away again rounds to a multiple of its last bit.
    large = _power_of_two(np.abs(values).max()) * 1.5 * 2.0 ** (52 - bits)
    slices = np.empty((3, *values.shape))
    slices[0] = (values + large) - large
    rest, large = values - slices[0], large / 2.0**bits
    slices[1] = (rest + large) - large
    slices[2] = rest - slices[1]
    return slices


def _sum(terms: Array) -> Array:
    """Add the rows, then add the rounding error of every addition (Knuth's two-sum)."""
    totals = np.cumsum(terms, axis=0)
    before, after = totals[:-1], totals[1:]
    added = after - before
    errors = (before - (after - added)) + (terms[1:] - added)
    total: Array = totals[-1] + errors.sum(axis=0)
    return total
