"""Ordinary least squares, its error bars, and the pseudoinverse."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecturelib.centring import centre, column_norms
from lecturelib.covariance import Uncertainty
from lecturelib.inputs import Array, check_data, check_features, check_sigma, match_columns
from lecturelib.least_squares import least_squares, pseudoinverse
from lecturelib.results import LinearFit, term_labels
from lecturelib.summary import Summary, critical_value


@dataclass(frozen=True, repr=False, eq=False)
class OLSFit(LinearFit):
    """A least-squares fit. Its error bars assume the right model and independent noise."""

    residuals: Array  # y − ŷ
    sigma: Array | None  # the known standard deviation of each y
    rank: int  # of X, centred if there is an intercept
    dof: int  # degrees of freedom: the rows, less the rank and the intercept
    fit_intercept: bool
    _uncertainty: Uncertainty  # for the known σ, or else for σ = 1

    @property
    def chi2(self) -> float:
        """χ² = Σ (rᵢ/σᵢ)², which should be near `dof`."""
        if self.sigma is None:
            raise ValueError("χ² needs the error bars of y: fit_ols(X, y, sigma=...).")
        return float(np.sum((self.residuals / self.sigma) ** 2))

    @property
    def chi2_p_value(self) -> float:
        """The chance of a χ² at least this large, if the model and `sigma` are right."""
        from scipy.special import chdtrc  # too slow to load with the package

        chi2 = self.chi2
        return float(chdtrc(self.dof, chi2)) if self.dof else math.nan

    @property
    def covariance(self) -> Array:
        """The covariance matrix of (θ₀, θ), in the order of `summary()`."""
        return self._errors().covariance()

    def summary(self, level: float = 0.95) -> Summary:
        """Return each coefficient's standard error, p-value and confidence interval."""
        shown = slice(0 if self.fit_intercept else 1, None)
        terms = term_labels(self.names, len(self.coef))[shown]
        estimates = np.append(self.intercept, self.coef)[shown]
        noise = self._estimated_noise() if self.sigma is None else None
        quality = f"χ² = {self.chi2:.4g}" if noise is None else f"noise estimate {noise:.4g}"
        title = f"Least squares, {quality}, {self.dof} degrees of freedom"
        if self.rank < len(self.coef):
            title += " (dependent columns: the intervals are for the least-norm coefficients)"
        errors = self._errors().standard_errors()
        return Summary(title, terms, estimates, errors, level, self.dof, noise, self.notes)

    def interval(self, X: Any, level: float = 0.95) -> tuple[Array, Array]:
        """Return (low, high) for the fitted curve at each row of X."""
        return self._band(match_columns(X, self.names, len(self.coef)), level, noise=0)

    def prediction_interval(
        self, X: Any, level: float = 0.95, sigma: Any = None
    ) -> tuple[Array, Array]:
        """Return (low, high) for a new measurement at each row of X, with error bar `sigma`.

        By default that is the noise of the fitted data, if it was the same on every row.
        """
        rows = match_columns(X, self.names, len(self.coef))
        if sigma is not None:
            return self._band(rows, level, check_sigma(sigma, check_features(rows)))
        if self.sigma is None:
            return self._band(rows, level, self._estimated_noise())
        if np.ptp(self.sigma) > 0:
            raise ValueError("The fit's sigma varied, so give that of the new points: sigma=...")
        return self._band(rows, level, self.sigma[0])

    def _band(self, rows: Array, level: float, noise: float | Array) -> tuple[Array, Array]:
        # The curve's error and a new point's noise are independent, so their squares add.
        errors = np.hypot(self._errors().at(rows), noise)
        margin = critical_value(level, self.dof if self.sigma is None else None) * errors
        curve = rows @ self.coef + self.intercept
        return curve - margin, curve + margin

    def _errors(self) -> Uncertainty:
        return self._uncertainty.times(self._estimated_noise() if self.sigma is None else 1)

    def _estimated_noise(self) -> float:
        if self.dof == 0:
            raise ValueError(
                "The fit passes through every row, so nothing is left to estimate the noise "
                "from. Standard errors need more rows or fewer features, or a known sigma."
            )
        return float(column_norms(self.residuals[:, None])[0]) / math.sqrt(self.dof)


def fit_ols(X: Any, y: Any, sigma: Any = None, *, fit_intercept: bool = True) -> OLSFit:
    """Minimise ‖y − θ₀ − Xθ‖². If several θ do so, return the one of least norm ‖θ‖₂.

    `sigma` is the known standard deviation of y: one number, or one for each row. The fit then
    minimises χ² = Σ (rᵢ/σᵢ)², and its error bars come from `sigma`, not from the residuals r.

    >>> fit_ols([0, 1, 2, 3], [1, 3, 5, 7])
    Least squares, rank 1 of 1
    term       coefficient
    intercept            1
    x1                   2
    """
    features, targets = check_data(X, y)
    sigma = None if sigma is None else check_sigma(sigma, features, y)
    problem = centre(features, targets, fit_intercept)
    coef, intercept, residuals, rank, uncertainty = least_squares(problem, sigma)
    title = f"Least squares, rank {rank} of {len(coef)}"
    dof = len(targets) - rank - fit_intercept
    line = title, coef, intercept, features.names
    return OLSFit(*line, residuals, sigma, rank, dof, fit_intercept, uncertainty)


def pinv(X: Any) -> Array:
    """Return the pseudoinverse X⁺, of shape (p, n): X⁺y is the least-norm least-squares solution.

    There is no cutoff to choose. A column counts as dependent when the others reproduce it to
    within its own rounding error, whatever its units.

    >>> pinv([[1, 2], [2, 4]]).round(12)
    array([[0.04, 0.08],
           [0.08, 0.16]])
    """
    features = check_features(X)
    return pseudoinverse(centre(features, np.zeros(len(features.values)), fit_intercept=False))
