"""Least squares, with or without error bars: Cholesky where that is safe, else QR, refined."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lecturelib.base.noise import Noise
from lecturelib.base.types import Array
from lecturelib.numerics.arithmetic import column_norms
from lecturelib.numerics.centring import Problem, weigh
from lecturelib.numerics.factorise import Factors, gram_inverse_root, is_tall, orthogonal_factors
from lecturelib.numerics.identifiability import row_span
from lecturelib.numerics.refinement import Basis, refine
from lecturelib.numerics.threads import without_contention
from lecturelib.numerics.uncertainty import Uncertainty

UNKNOWN = Noise()
PINNED = 1e-18  # the rounding of two rows with σ this much smaller swamps all the other rows


class Solution(NamedTuple):
    """A least-squares solution in the user's columns and units."""

    coef: Array
    intercept: float
    residual: Array
    rank: int
    uncertainty: Uncertainty  # for the given σ, or else for σ = 1
    Q: Array | None = None  # spans the whitened curves; None where `uncertainty.curves` is accurate


@without_contention
def least_squares(problem: Problem, noise: Noise = UNKNOWN) -> Solution:
    """Minimise χ², or Σ rᵢ²; of several solutions, return the one of least norm."""
    if noise.sigma is None:
        return _by_gram(problem) or _by_qr(problem, orthogonal_factors(problem), noise)
    unit = 2.0 ** np.floor(np.log2(noise.sigma.min()))  # so that weighting cannot overflow
    sigma = noise.sigma / unit
    solution = _by_weighted_gram(problem, sigma) if noise.root is None else None
    if solution is None:
        problem, factors = _clearest_factors(problem, sigma)
        solution = _by_qr(problem, factors, Noise(sigma, noise.root))
    return solution._replace(uncertainty=solution.uncertainty.times(unit))


@without_contention
def pseudoinverse(problem: Problem) -> Array:
    """Return X⁺ for a problem without an intercept."""
    factors = orthogonal_factors(problem)
    return problem.spread(factors.solve(factors.Q.T).T).T


def _clearest_factors(problem: Problem, sigma: Array) -> tuple[Problem, Factors]:
    """Factorise the weighted rows, unless a few very precise ones hide columns among the rest."""
    weighted = weigh(problem, sigma)
    factors = orthogonal_factors(weighted)
    if factors.rank == problem.max_rank:
        return weighted, factors
    plain = orthogonal_factors(problem)
    if plain.rank <= factors.rank:
        return weighted, factors
    if np.sum(sigma < PINNED * np.median(sigma)) > 1:
        raise ValueError(
            f"Several rows have a sigma under {PINNED} of the usual one, which float64 "
            "cannot fit. To hold the fit at a row, 1e-10 of the usual sigma is enough."
        )
    return problem, plain


def _by_qr(problem: Problem, factors: Factors, noise: Noise) -> Solution:
    basis = Basis(problem, factors, noise)
    level, slopes = basis.coefficients(np.eye(basis.Q.shape[1]))
    uncertainty = Uncertainty.of(problem, level, slopes.T, row_span(problem, factors))
    if noise.root is None:
        coef, intercept, residual = refine(problem, basis)
    else:  # refinement needs each row's own equation, and correlations mix the rows
        scale = problem.row_scale()
        shift, theta = basis.coefficients(noise.whiten(problem.y * scale) @ basis.Q)
        coef = problem.spread(theta)
        intercept = float(problem.intercepts(theta) + shift)
        residual = (problem.y - problem.X @ theta) * scale - shift
    return Solution(coef, intercept, residual, factors.rank, uncertainty, basis.Q)


def _by_gram(problem: Problem) -> Solution | None:
    X, y = problem.X, problem.y
    if (W := gram_inverse_root(problem)) is None:
        return None
    theta, residual = np.zeros(X.shape[1]), y
    for _ in range(2):  # the second pass fits what rounding left in the residual of the first
        theta += W @ (residual @ X @ W) if is_tall(X) else W @ (residual @ W) @ X
        residual = y - X @ theta
    # ȳ has variance 1/n, and is uncorrelated with θ. A wide fit is perfect, and has no error bars.
    first = int(problem.fit_intercept)
    slopes = np.zeros((first, len(theta)))
    if is_tall(X):
        slopes = np.vstack([slopes, W.T])
    level = np.zeros(len(slopes))
    level[:first] = 1 / np.sqrt(len(y))
    intercept = float(problem.intercepts(theta))
    uncertainty = Uncertainty.of(problem, level, slopes)
    return Solution(problem.spread(theta), intercept, residual, problem.max_rank, uncertainty)


def _by_weighted_gram(problem: Problem, sigma: Array) -> Solution | None:
    """Divide each row by its σ. The intercept's column, now 1/σ, is then one like the others."""
    X, y = problem.X, problem.y
    first = int(problem.fit_intercept)  # the place of the first slope
    A = np.column_stack([np.ones((len(y), first)), X])
    A /= sigma[:, None]
    noise = np.append(np.zeros(first), problem.noise)  # an upper bound, since σ ≥ 1
    whitened = replace(problem, X=A, norms=column_norms(A), noise=noise, fit_intercept=False)
    if not is_tall(A) or (W := gram_inverse_root(whitened)) is None:
        return None
    theta, residual = np.zeros(len(W)), y
    for _ in range(2):  # as in `_by_gram`
        theta += W @ (residual / sigma @ A @ W)
        level, slopes = theta[:first].sum(), theta[first:]
        residual = y - level - X @ slopes
    intercept = float(problem.intercepts(slopes) + level)
    uncertainty = Uncertainty.of(problem, W[:first].sum(axis=0), W[first:].T)
    return Solution(problem.spread(slopes), intercept, residual, X.shape[1], uncertainty)
