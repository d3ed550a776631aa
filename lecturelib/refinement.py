"""Iterative refinement, which wins back the digits that a least-squares solver loses.

The solution θ and its residual r satisfy r + Aθ = y and Aᵀr = 0, with A the user's own columns
and a column of ones. We measure, in about twice the usual precision, how far both equations are
from holding, solve for a correction, and repeat (Björck, BIT 7, 1967).
"""

import numpy as np

from lecturelib.centring import Problem
from lecturelib.factorise import Factors
from lecturelib.inputs import EPS, Array

MAX_STEPS = 10


def refine(problem: Problem, factors: Factors) -> tuple[Array, float, Array]:
    """Return the least-squares coefficients, intercept and residual for the user's own data."""
    y, Q = problem.targets, factors.Q
    A = np.column_stack([np.ones(len(y)), problem.features.values[:, problem.kept]])
    # Powers of two bring every column to the same size without rounding anything.
    unit = _power_of_two(np.abs(A).max(axis=0))
    bits = (52 - max(A.shape).bit_length()) // 2
    slices = _slices(A / unit, bits)

    def correction(misfit: Array, overlap: Array) -> tuple[Array, Array]:
        """Solve δr + A δθ = misfit and Aᵀδr = −overlap, through the centred factors."""
        level = (misfit.sum() + overlap[0]) / len(y) if problem.fit_intercept else 0.0
        centred_overlap = (overlap[1:] - problem.mean * overlap[0]) * problem.factor
        projection = (misfit - level) @ Q + factors.solve_transposed(centred_overlap)
        slopes = factors.solve(projection) * problem.factor
        step = np.concatenate([[level - problem.mean @ slopes], slopes])
        return step * unit, misfit - level - Q @ projection

    theta, residual = correction(problem.y, np.zeros(len(unit)))
    theta[0] += problem.y_mean * unit[0]
    before, previous_size = (theta, residual), np.inf
    for _ in range(MAX_STEPS):
        misfit = _sum(np.vstack([y, -residual, *(_slices(-theta, bits) @ slices.mT)]))
        overlap = _sum(np.vstack([*(_slices(residual, bits) @ slices)])) * unit
        step, residual_step = correction(misfit, overlap)
        size = np.abs(step).max()
        if size > 2 * previous_size:  # the last step led away from the solution
            theta, residual = before
            break
        before = theta, residual
        theta, residual = theta + step, residual + residual_step
        if size > previous_size / 2 or (np.abs(step) <= EPS * np.abs(theta)).all():
            break
        previous_size = size
    theta = theta / unit
    return problem.place(theta[1:]), float(theta[0]), residual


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
