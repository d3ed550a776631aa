"""The covariance of a fit, kept as a square root so that no variance is a difference of squares."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lecturelib.base.arguments import check_size
from lecturelib.base.types import Array
from lecturelib.numerics.arithmetic import HALF_THE_DIGITS, column_norms
from lecturelib.numerics.centring import Problem
from lecturelib.numerics.identifiability import keeps_relations, undetermined_terms
from lecturelib.numerics.projections import leverages


@dataclass(frozen=True)
class Uncertainty:
    """The errors of the curve level + (x − mean)ᵀθ, as mixtures of k independent unit errors."""

    level: Array  # (k,)
    slopes: Array  # (k, columns of the centred problem)
    problem: Problem  # cut to its first row
    span: Array | None  # from `row_span`

    @classmethod
    def of(cls, problem: Problem, level: Array, slopes: Array, span: Array | None = None) -> Self:
        """Keep what maps the centred problem back to the user's columns, and let the data go."""
        if not len(level):  # nothing was fitted, but NaN needs a row to stand in
            level, slopes = np.zeros(1), np.zeros((1, slopes.shape[1]))
        return cls(level, slopes, problem.first_row_only(), span)

    def times(self, factor: float) -> Self:
        """Return the uncertainty for noise that is `factor` times as large."""
        return replace(self, level=self.level * factor, slopes=self.slopes * factor)

    def standard_errors(self) -> Array:
        """Return those of (θ₀, θ), or of θ if no intercept was fitted."""
        return column_norms(self._root())

    def covariance(self) -> Array:
        """Return the covariance matrix, in the order of `standard_errors`."""
        root = self._root()
        check_size("The covariance", root.shape[1], root.shape[1])
        return root.T @ root

    def sandwich(self, Q: Array, residuals: Array) -> Array:
        """Return the standard errors HC3, from the whitened basis and residuals."""
        if not Q.size:  # nothing was fitted
            return self.standard_errors()
        influence = Q @ self._root()
        freedom = 1 - leverages(Q)
        left_out = residuals / np.where(freedom > 0, freedom, np.inf)
        # A row of leverage 1 has no residual to tell the size of its noise.
        unknown = column_norms(influence[freedom == 0]) > HALF_THE_DIGITS * column_norms(influence)
        return np.where(unknown, np.nan, column_norms(influence * left_out[:, None]))

    def curves(self, X: Array) -> Array:
        """Return the curve that each unit error adds, at the rows of the centred problem."""
        curves = X @ self.slopes.T
        curves += self.level
        return curves

    def at(self, rows: Array) -> Array:
        """Return the standard error of the fitted curve at each row, or NaN if undetermined."""
        mean = np.append(self.problem.mean, 0)[self.problem.source]
        slopes = self.problem.spread(self.slopes)
        errors = column_norms(self.level[:, None] + slopes @ (rows - mean).T)
        return np.where(keeps_relations(self.problem, self.span, rows), errors, np.nan)

    def _root(self) -> Array:
        problem = self.problem
        root = problem.spread(self.slopes)
        intercept = self.level - self.slopes @ (problem.mean * problem.factor)
        root = np.column_stack([intercept, root])
        root[:, undetermined_terms(problem, self.span)] = np.nan
        return root if problem.fit_intercept else root[:, 1:]
