"""Iterative refinement, which wins back the digits that a least-squares solver loses.

The solution θ and its residual r satisfy r + Aθ = y and Aᵀ(r/σ²) = 0, with A the user's own
columns and a column of ones. We measure, in about twice the usual precision, how far both
equations are from holding, solve for a correction, and repeat (Björck, BIT 7, 1967).
"""

import numpy as np

from lecturelib.base.noise import Noise
from lecturelib.base.types import EPS, Array
from lecturelib.numerics.arithmetic import power_of_two
from lecturelib.numerics.centring import Problem
from lecturelib.numerics.factorise import Factors, graded_qr, substitute
from lecturelib.numerics.projections import unfitted

MAX_STEPS = 10  # two or three are usual
SPLITTER = 2**27 + 1  # cuts the 53 bits of a float64 in half
FRACTION_BITS = 52  # those after the leading one


class Basis:
    """Orthonormal columns Q that span the fitted curves, once they are whitened."""

    def __init__(self, problem: Problem, factors: Factors, noise: Noise) -> None:
        self.sigma, self._factors = noise.sigma, factors
        self._first = int(problem.fit_intercept)  # the place of the first slope
        scale = problem.row_scale()
        self._height = np.sum(scale**-2) ** -0.5
        level = (self._height / scale)[:, None][:, : self._first]
        # Rounding leaves the weakest columns of Q slightly off centre, which slows refinement.
        self.Q = np.column_stack([level, unfitted(factors.Q, level)])
        self._R: Array | None = None  # of a second QR, for what the problem has not yet whitened
        if noise.root is not None or (noise.sigma is not None and problem.divisors is None):
            self.Q, self._R, self._order = graded_qr(noise.whiten(self.Q * scale[:, None]))

    def coefficients(self, z: Array) -> tuple[Array, Array]:
        """Return the level and the slopes of the centred problem that give the curve Qz."""
        if self._R is not None:
            z = substitute(self._R, z)[np.argsort(self._order)]
        level = z[: self._first].sum(axis=0) * self._height
        return level, self._factors.solve(z[self._first :])

    def transposed(self, level: float, slopes: Array) -> Array:
        """Apply the transpose of the linear map `coefficients`."""
        z = self._factors.solve_transposed(slopes)
        if self._first:
            z = np.append(level * self._height, z)
        return z if self._R is None else substitute(self._R, z[self._order], transposed=True)


def refine(problem: Problem, basis: Basis) -> tuple[Array, float, Array]:
    """Return the least-squares coefficients, intercept and residual for the user's own data."""
    # Powers of two bring the rows and columns to size without rounding anything. What is left
    # of σ is m, between 1 and 2. The unknown s is the scaled residual, divided by m².
    sigma = np.ones(len(problem.y)) if basis.sigma is None else basis.sigma
    row_unit = power_of_two(sigma) / 2
    y, m = problem.targets / row_unit, sigma / row_unit
    A = np.column_stack([np.ones(len(y)), problem.features.values[:, problem.kept]])
    A /= row_unit[:, None]
    unit = power_of_two(np.abs(A).max(axis=0))
    bits = (FRACTION_BITS - max(A.shape).bit_length()) // 2  # so that sums of products are exact
    slices = _slices(A / unit, bits)

    def correction(misfit: Array, overlap: Array) -> tuple[Array, Array]:
        """Solve m² δs + A δθ = misfit and Aᵀδs = −overlap, through the centred factors."""
        centred_overlap = (overlap[1:] - problem.mean * overlap[0]) * problem.factor
        projection = misfit / m @ basis.Q + basis.transposed(overlap[0], centred_overlap)
        level, slopes = basis.coefficients(projection)
        slopes = slopes * problem.factor
        step = np.concatenate([[level - problem.mean @ slopes], slopes])
        return step * unit, (misfit / m - basis.Q @ projection) / m

    theta, s = correction(problem.y * problem.row_scale() / row_unit, np.zeros(len(unit)))
    theta[0] += problem.y_mean * unit[0]
    before, previous_size = (theta, s), np.inf
    for _ in range(MAX_STEPS):
        minus_residual = [-s] if basis.sigma is None else _times_square(-s, m)
        minus_fitted = _slices(-theta, bits) @ slices.mT
        misfit = _sum(np.vstack([y, *minus_residual, *minus_fitted]))
        overlap = _sum(np.concatenate(_slices(s, bits) @ slices)) * unit
        step, s_step = correction(misfit, overlap)
        size = np.abs(step).max()
        if size > 2 * previous_size:  # the last step led away from the solution
            theta, s = before
            break
        before = theta, s
        theta, s = theta + step, s + s_step
        if size > previous_size / 2 or (np.abs(step) <= EPS * np.abs(theta)).all():
            break
        previous_size = size
    theta = theta / unit
    return problem.place(theta[1:]), float(theta[0]), s * m * sigma


def _times_square(s: Array, m: Array) -> list[Array]:
    """Return terms whose sum is m²s in twice the usual precision."""
    product, error = _product(m, s)
    return [*_product(m, product), m * error]


def _product(a: Array, b: Array) -> tuple[Array, Array]:
    """Return ab and its rounding error, from halves whose products are exact (Dekker)."""
    a1, b1 = (v * SPLITTER - (v * SPLITTER - v) for v in (a, b))
    a2, b2 = a - a1, b - b1
    return a * b, a1 * b1 - a * b + a1 * b2 + a2 * b1 + a2 * b2


def _slices(values: Array, bits: int) -> Array:
    """Split into three arrays with that exact sum: the leading bits, the next bits, the rest.

    The first two are so short that matrix products of them involve no rounding at all.
    """
    # Adding a large number and taking it away again rounds to a multiple of its last bit.
    large = power_of_two(np.abs(values).max()) * 1.5 * 2.0 ** (FRACTION_BITS - bits)
    slices = np.empty((3, *values.shape))
    slices[0] = (values + large) - large
    rest = values - slices[0]
    large = large / 2.0**bits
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
