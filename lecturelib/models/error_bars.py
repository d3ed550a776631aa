"""What a fitted line and a fitted curve both say about their own uncertainty."""

from functools import partial
from typing import Any

import numpy as np

from lecturelib.base.arguments import check_not_a_level, level_or_sigma
from lecturelib.base.fits import fitted_terms
from lecturelib.base.inputs import Features
from lecturelib.base.noise import check_sigma
from lecturelib.base.summary import Summary, critical_value
from lecturelib.base.types import Array
from lecturelib.models.goodness_of_fit import GoodnessOfFit
from lecturelib.numerics.uncertainty import Uncertainty


class ErrorBars(GoodnessOfFit):
    """Error bars that assume the right model, and noise that is independent or as `sigma` says."""

    _uncertainty: Uncertainty  # for the known σ, or else for σ = 1

    @property
    def covariance(self) -> Array:
        """The covariance matrix of the estimates, in the order of `summary()`."""
        return self._errors().covariance()

    def summary(self, level: float = 0.95, *, robust: bool = False) -> Summary:
        """Return each term's standard error, p-value and interval, and `notes` against them.

        A fitted intercept comes first, so `standard_errors[1]` then belongs to `coef[0]`.
        `robust` gives the sandwich errors HC3, which allow for noise of unequal size.
        """
        noise = self._estimated_noise() if robust or self.sigma is None else None
        errors = self._robust_errors() if robust else self._errors().standard_errors()
        terms, estimates = fitted_terms(self)
        return Summary(
            title=self._heading(robust),
            terms=terms,
            estimates=estimates,
            standard_errors=errors,
            level=level,
            dof=self.dof,
            noise_std=noise,
            _cautions=self.notes,
            _checks=partial(self._checks, robust),
        )

    @level_or_sigma
    def interval(self, X: Any, level: float = 0.95) -> tuple[Array, Array]:
        """Return (low, high) for the fitted curve at each row of X, or NaN if undetermined."""
        check_not_a_level(X)
        return self._band(self._match(X), level, noise=0)

    @level_or_sigma
    def prediction_interval(
        self, X: Any, level: float = 0.95, sigma: Any = None
    ) -> tuple[Array, Array]:
        """Return (low, high) for a new measurement at each row of X, with error bar `sigma`.

        By default that is the noise of the fitted data, if it was the same on every row.
        """
        check_not_a_level(X)
        rows = self._match(X)
        if sigma is not None:
            return self._band(rows, level, check_sigma(sigma, rows))
        if self.sigma is None:
            return self._band(rows, level, self._estimated_noise())
        if np.ptp(self.sigma) > 0 or self._noise.root is not None:
            raise ValueError(
                "The fit's sigma varied or was a matrix, so give that of the new points: sigma=..."
            )
        return self._band(rows, level, self.sigma[0])

    def _band(self, rows: Features, level: float, noise: float | Array) -> tuple[Array, Array]:
        curve, slopes = self._tangent(rows)
        # The curve's error and a new point's noise are independent, so their squares add.
        errors = np.hypot(self._errors().at(slopes), noise)
        margin = critical_value(level, self.dof if self.sigma is None else None) * errors
        return curve - margin, curve + margin

    def _errors(self) -> Uncertainty:
        return self._uncertainty.times(self._unit())

    def _robust_errors(self) -> Array:
        if self._noise.root is not None:
            raise ValueError(
                "robust=True takes the rows to be independent, and a covariance matrix as sigma "
                "says that they are not. Use one or the other."
            )
        return self._uncertainty.sandwich(self._basis(), self._noise.whiten(self.residuals))

    def _heading(self, robust: bool) -> str:
        raise NotImplementedError

    def _match(self, X: Any) -> Features:
        """Check new rows."""
        raise NotImplementedError

    def _tangent(self, rows: Features) -> tuple[Array, Array]:
        """Return the curve at these rows, and its derivatives by the coefficients."""
        raise NotImplementedError
