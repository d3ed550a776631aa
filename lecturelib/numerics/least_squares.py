"""Least squares, with or without error bars: Cholesky where that is safe, else QR, refined."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lecturelib.base.types import Array
from lecturelib.numerics.arithmetic import column_norms
from lecturelib.numerics.centring import Problem
from lecturelib.numerics.covariance import Uncertainty
from lecturelib.numerics.factorise import gram_inverse_root, is_tall, orthogonal_factors
from lecturelib.numerics.identifiability import row_span
from lecturelib.numerics.refinement import Basis, refine
from lecturelib.numerics.threads import without_contention


class Solution(NamedTuple):
    """A least-squares solution in the user's columns and units."""

    coef: Array
    intercept: float
    residual: Array
    rank: int
    uncertainty: Uncertainty  # for the given σ, or else for σ = 1


@without_contention
def least_squares(problem: Problem, sigma: Array | None = None) -> Solution:
    """Minimise Σ (rᵢ/σᵢ)², or Σ rᵢ²; of several solutions, return the one of least norm."""
    if sigma is None:
        return _by_gram(problem) or _by_qr(problem, None)
    unit = 2.0 ** np.floor(np.log2(sigma.min()))  # so that weighting cannot overflow
    solution = _by_weighted_gram(problem, sigma / unit) or _by_qr(problem, sigma / unit)
    return solution._replace(uncertainty=solution.uncertainty.times(unit))


@without_contention
def pseudoinverse(problem: Problem) -> Array:
    """Return X⁺ for a problem without an intercept."""
    factors = orthogonal_factors(problem)
    return problem.spread(factors.solve(factors.Q.T).T).T


def _by_qr(problem: Problem, sigma: Array | None) -> Solution:
    factors = orthogonal_factors(problem)
    basis = Basis(problem, factors, sigma)
    level, slopes = basis.coefficients(np.eye(basis.Q.shape[1]))
    uncertainty = Uncertainty.of(problem, level, slopes.T, row_span(problem, factors))
    return Solution(*refine(problem, basis), len(factors.R), uncertainty)


def _by_gram(problem: Problem) -> Solution | None:
    X, y = problem.X, problem.y
    if (W := gram_inverse_root(problem)) is None:
        return None
    theta, residual = np.zeros(X.shape[1]), y
    for _ in range(2):  # the second pass fits what rounding left in the residual of the first
        theta += W @ (residual @ X @ W) if is_tall(X) else W @ (residual @ W) @ X
        residual = y - X @ theta
    # ȳ has variance 1/n, and is uncorrelated with θ. A wide fit is perfect, and has no error bars.
    slopes = np.vstack([np.zeros(len(theta)), *([W.T] if is_tall(X) else [])])
    level = np.zeros(len(slopes))
    level[0] = problem.fit_intercept / np.sqrt(len(y))
    intercept = float(problem.intercepts(theta))
    uncertainty = Uncertainty.of(problem, level, slopes)
    return Solution(problem.spread(theta), intercept, residual, problem.max_rank, uncertainty)


def _by_weighted_gram(problem: Problem, sigma: Array) -> Solution | None:
    """Divide each row by its σ. The intercept's column, now 1/σ, is then one like the others."""
    X, y, first = problem.X, problem.y, int(problem.fit_intercept)
    A = np.column_stack([np.ones((len(y), first)), X])
    A /= sigma[:, None]
    noise = np.append(np.zeros(first), problem.noise)  # an upper bound, since σ ≥ 1
    whitened = replace(problem, X=A, norms=column_norms(A), noise=noise, fit_intercept=False)
    if not is_tall(A) or (W := gram_inverse_root(whitened)) is None:
        return None
    theta, residual = np.zeros(len(W)), y
    for _ in range(2):
        theta += W @ (residual / sigma @ A @ W)
        residual = y - theta[:first].sum() - X @ theta[first:]
    intercept = float(problem.intercepts(theta[first:]) + theta[:first].sum())
    uncertainty = Uncertainty.of(problem, W[:first].sum(axis=0), W[first:].T)
    return Solution(problem.spread(theta[first:]), intercept, residual, X.shape[1], uncertainty)
