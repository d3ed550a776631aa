"""Ridge's leave-one-out residuals rᵢ / (1 − Hᵢᵢ), without refitting.

Numerator and denominator are each the least-squares value plus what the penalty adds, which
avoids subtracting nearly equal numbers when λ is small. The slack of row i is 1 − Hᵢᵢ at λ = 0.
"""

import numpy as np

from lecturelib.base.types import Array
from lecturelib.numerics.arithmetic import column_norms
from lecturelib.numerics.centring import Problem

SMALL_SLACK = 1e-3  # subtracting Hᵢᵢ from 1 has cost three digits, so measure it instead
DOUBTFUL_SLACK = 1e-14  # even a measured slack has then lost half its digits
NO_SLACK = 1e-22  # the square of rounding errors: least squares fits this row perfectly
FAINT = 1e-5  # rounding in U swamps a perfect row with less part in the weighted directions


def left_out_residuals(problem: Problem, U: Array, weights: Array, lams: Array) -> Array:
    """Return a residual for each row and λ, or NaN for a row at the mercy of rounding.

    `weights` holds 1 / (σ² + λ), with a row for each σ.
    """
    residual, slack = _unpenalised(problem, U)
    # The penalty leaves the fraction λ / (σ² + λ) of each direction unfitted. For a row that
    # least squares fits perfectly, λ cancels from the ratio, which so holds at λ = 0 too.
    weighted_y = weights * (problem.y @ U)[:, None]
    errors, divisors = U @ weighted_y, U**2 @ weights
    perfect = slack < NO_SLACK
    for ratio_part, unpenalised in (errors, residual), (divisors, slack):
        ratio_part *= np.where(perfect[:, None], 1, lams)
        ratio_part += np.where(perfect, 0, unpenalised)[:, None]
    doubtful = slack < DOUBTFUL_SLACK
    doubtful[perfect] = (np.abs(U[perfect]) @ weights < FAINT * weights.sum(axis=0)).any(axis=1)
    divisors[doubtful] = np.nan
    return errors / divisors


def _unpenalised(problem: Problem, U: Array) -> tuple[Array, Array]:
    """Return rᵢ and 1 − Hᵢᵢ at λ = 0."""
    n, intercept = len(U), problem.fit_intercept
    if U.shape[1] == n - intercept:
        return np.zeros(n), np.zeros(n)

    def unreachable(vectors: Array) -> Array:
        for _ in range(2):  # the second pass removes the first's rounding
            vectors = vectors - U @ (U.T @ vectors) - intercept * vectors.mean(axis=0)
        return vectors

    residual = unreachable(problem.y)
    slack = 1 - intercept / n - column_norms(U.T) ** 2
    close = np.flatnonzero(slack < SMALL_SLACK)
    unit_vectors = (np.arange(n)[:, None] == close).astype(float)
    parts = unreachable(unit_vectors)
    residual[close] = residual @ parts
    slack[close] = column_norms(parts) ** 2
    return residual, slack
