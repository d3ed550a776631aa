"""Ordinary least squares, its error bars, and the pseudoinverse."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecturelib.base.arguments import check_not_a_level
from lecturelib.base.fits import LinearFit
from lecturelib.base.inputs import Features, check_data, check_features, check_sigma
from lecturelib.base.matching import match_features
from lecturelib.base.summary import Summary, critical_value, summarise
from lecturelib.base.types import Array
from lecturelib.numerics.arithmetic import column_norms
from lecturelib.numerics.centring import centre
from lecturelib.numerics.covariance import Uncertainty
from lecturelib.numerics.identifiability import lost_to_rounding
from lecturelib.numerics.least_squares import least_squares, pseudoinverse


@dataclass(frozen=True, repr=False, eq=False)
class OLSFit(LinearFit):
    """A least-squares fit. Its error bars assume the right model and independent noise."""

    residuals: Array  # y − ŷ
    sigma: Array | None  # the known standard deviation of each y
    rank: int  # of X, centred if there is an intercept
    dof: int  # degrees of freedom: the rows, less the rank and the intercept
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
        noise = self._estimated_noise() if self.sigma is None else None
        quality = f"χ² = {self.chi2:.4g}" if noise is None else f"noise estimate {noise:.4g}"
        title = f"Least squares, {quality}, {self.dof} degrees of freedom"
        errors = self._errors().standard_errors()
        return summarise(self, title, errors, level, self.rank, self.dof, noise)

    def interval(self, X: Any, level: float = 0.95) -> tuple[Array, Array]:
        """Return (low, high) for the fitted curve at each row of X, or NaN if undetermined."""
        return self._band(self._rows(X), level, noise=0)

    def prediction_interval(
        self, X: Any, level: float = 0.95, sigma: Any = None
    ) -> tuple[Array, Array]:
        """Return (low, high) for a new measurement at each row of X, with error bar `sigma`.

        By default that is the noise of the fitted data, if it was the same on every row.
        """
        rows = self._rows(X)
        if sigma is not None:
            return self._band(rows, level, check_sigma(sigma, rows))
        if self.sigma is None:
            return self._band(rows, level, self._estimated_noise())
        if np.ptp(self.sigma) > 0:
            raise ValueError("The fit's sigma varied, so give that of the new points: sigma=...")
        return self._band(rows, level, self.sigma[0])

    def _rows(self, X: Any) -> Features:
        check_not_a_level(X)
        return match_features(X, self.names, len(self.coef))

    def _band(self, rows: Features, level: float, noise: float | Array) -> tuple[Array, Array]:
        # The curve's error and a new point's noise are independent, so their squares add.
        errors = np.hypot(self._errors().at(rows.values), noise)
        margin = critical_value(level, self.dof if self.sigma is None else None) * errors
        curve = rows.values @ self.coef + self.intercept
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
    return OLSFit(
        title=f"Least squares, rank {rank} of {len(coef)}",
        coef=coef,
        intercept=intercept,
        names=features.names,
        lam=0.0,
        fit_intercept=fit_intercept,
        notes=lost_to_rounding(problem, rank),
        residuals=residuals,
        sigma=sigma,
        rank=rank,
        dof=len(targets) - rank - fit_intercept,
        _uncertainty=uncertainty,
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
    return pseudoinverse(centre(features, np.zeros(len(features.values)), fit_intercept=False))
