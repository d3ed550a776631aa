"""Ordinary least squares and the pseudoinverse."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lecturelib.centring import Problem, centre, column_norms
from lecturelib.factorise import gram_inverse_root, is_tall, orthogonal_factors
from lecturelib.inputs import Array, check_data, check_features, check_level
from lecturelib.refinement import refine
from lecturelib.results import LinearFit, Record, Table, term_labels
from lecturelib.threads import without_contention


@dataclass(frozen=True, repr=False, eq=False)
class Summary(Record):
    """Estimates with standard errors and confidence intervals; a fitted intercept comes first."""

    title: str
    terms: tuple[str, ...]
    estimates: Array
    standard_errors: Array
    lower: Array
    upper: Array
    level: float
    noise_std: float  # the estimate of σ_ε
    dof: int  # degrees of freedom left in the residual

    def table(self) -> Table:
        """Return one row for each term."""
        percent = f"{100 * self.level:g}%"
        header = ["term", "estimate", "standard error", f"{percent} lower", f"{percent} upper"]
        columns = self.terms, self.estimates, self.standard_errors, self.lower, self.upper
        return Table(self.title, header, list(zip(*columns, strict=True)))


@dataclass(frozen=True, repr=False, eq=False)
class OLSFit(LinearFit):
    """A least-squares fit. `rank` is that of X, centred if there is an intercept."""

    rank: int
    fit_intercept: bool
    dof: int  # rows, less the rank and the intercept
    residual_norm: float
    sensitivity: Array  # standard errors of (θ₀, θ) if the noise had σ_ε = 1

    def summary(self, level: float = 0.95) -> Summary:
        """Return standard errors and t intervals, for independent noise of constant variance."""
        from scipy.special import stdtrit  # slow to import, and needed only here

        check_level(level)
        if self.dof == 0:
            raise ValueError(
                "The fit passes through every row, so nothing is left to estimate the noise "
                "from. Standard errors need more rows or fewer features."
            )
        noise_std = self.residual_norm / self.dof**0.5
        shown = slice(0 if self.fit_intercept else 1, None)
        terms = term_labels(self.names, len(self.coef))[shown]
        estimates = np.append(self.intercept, self.coef)[shown]
        errors = noise_std * self.sensitivity[shown]
        margin = stdtrit(self.dof, (1 + level) / 2) * errors
        title = f"Least squares, noise estimate {noise_std:.4g}, {self.dof} degrees of freedom"
        if self.rank < len(self.coef):
            title += " (dependent columns: the intervals are for the least-norm coefficients)"
        interval = estimates - margin, estimates + margin
        return Summary(title, terms, estimates, errors, *interval, level, noise_std, self.dof)


class Solution(NamedTuple):
    """A least-squares solution in the user's columns and units."""

    coef: Array
    intercept: float
    residual: Array
    rank: int
    root: Array  # W with WWᵀ = (XᵀX)⁺ for the centred problem; no columns if the fit is perfect


def fit_ols(X: Any, y: Any, *, fit_intercept: bool = True) -> OLSFit:
    """Minimise ‖y − θ₀ − Xθ‖². If several θ do so, return the one of least norm ‖θ‖₂.

    >>> fit_ols([0, 1, 2, 3], [1, 3, 5, 7])
    Least squares, rank 1 of 1
    term       coefficient
    intercept            1
    x1                   2
    """
    features, targets = check_data(X, y)
    problem = centre(features, targets, fit_intercept)
    coef, intercept, residual, rank, root = least_squares(problem)
    n = len(targets)
    # θ₀ = ȳ − x̄ᵀθ, and ȳ, with variance σ_ε²/n, is uncorrelated with θ.
    roots = np.column_stack([(problem.mean * problem.factor) @ root, problem.spread(root.T)])
    sensitivity = column_norms(roots)
    sensitivity[0] = np.hypot(sensitivity[0], n**-0.5) if fit_intercept else 0
    return OLSFit(
        title=f"Least squares, rank {rank} of {len(coef)}",
        coef=coef,
        intercept=intercept,
        names=features.names,
        rank=rank,
        fit_intercept=fit_intercept,
        dof=n - rank - fit_intercept,
        residual_norm=float(column_norms(residual[:, None])[0]),
        sensitivity=sensitivity,
    )


def pinv(X: Any) -> Array:
    """Return the pseudoinverse X⁺, of shape (p, n): X⁺y is the least-norm least-squares solution.

    There is no cutoff to choose. A column counts as dependent when the others reproduce it to
    within its own rounding error, whatever its units.

    >>> pinv([[1, 2], [2, 4]]).round(12)
    array([[0.04, 0.08],
           [0.08, 0.16]])
    """
    features = check_features(X)
    return _pseudoinverse(centre(features, np.zeros(len(features.values)), fit_intercept=False))


@without_contention
def _pseudoinverse(problem: Problem) -> Array:
    factors = orthogonal_factors(problem)
    return problem.spread(factors.solve(factors.Q.T).T).T


@without_contention
def least_squares(problem: Problem) -> Solution:
    """Solve by Cholesky where that is safe, and otherwise by QR with refinement."""
    X, y = problem.X, problem.y
    W = gram_inverse_root(problem)
    if W is None:
        factors = orthogonal_factors(problem)
        coef, intercept, residual = refine(problem, factors)
        rank = len(factors.R)
        return Solution(coef, intercept, residual, rank, factors.solve(np.eye(rank)))

    theta, residual = np.zeros(X.shape[1]), y
    for _ in range(2):  # the second pass fits what rounding left in the residual of the first
        theta += W @ (residual @ X @ W) if is_tall(X) else W @ (residual @ W) @ X
        residual = y - X @ theta
    root = W if is_tall(X) else np.empty((X.shape[1], 0))
    intercept = float(problem.intercepts(theta))
    return Solution(problem.spread(theta), intercept, residual, problem.max_rank, root)
