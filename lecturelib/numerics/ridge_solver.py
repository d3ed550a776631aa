"""Ridge on checked input, from one SVD."""

import numpy as np

from lecturelib.base.arguments import check_size
from lecturelib.base.fits import Path
from lecturelib.base.inputs import Features
from lecturelib.base.types import Array
from lecturelib.numerics.centring import SQUARABLE_DECADES, centre
from lecturelib.numerics.factorise import spectrum
from lecturelib.numerics.identifiability import lost_to_rounding
from lecturelib.numerics.least_squares import least_squares
from lecturelib.numerics.leave_one_out import left_out_residuals
from lecturelib.numerics.penalty_grids import penalty_grid

MARGIN = 3  # decades by which the default penalties pass σ² at both ends
NUDGE = 1e-6  # keeps a σ² that is a power of ten from being rounded to either side


class RidgeSolver:
    """Ridge, in the form that cross-validation asks of a solver."""

    def __init__(self, features: Features, y: Array, fit_intercept: bool, standardize: bool):
        self.problem = centre(features, y, fit_intercept, standardize, decades=SQUARABLE_DECADES)
        self.svd, self._standardize = spectrum(self.problem), standardize

    def default_lams(self) -> Array:
        """Return penalties from where θ is nearly zero to where it is nearly least squares."""
        exponents = 2 * np.log10(self.svd.sigma) if len(self.svd.sigma) else np.zeros(1)
        top = np.ceil(exponents.max() - NUDGE) + MARGIN
        bottom = np.floor(exponents.min() + NUDGE) - MARGIN
        return penalty_grid(10.0**top, top - bottom)

    def path(self, lams: Array) -> Path:
        """Return θ = V diag(σ / (σ² + λ)) Uᵀy for each λ."""
        problem, svd = self.problem, self.svd
        check_size("lams", len(lams), len(problem.source))
        thetas = svd.combine(svd.project(problem.y) * self._filters(lams))
        coefs, intercepts = problem.spread(thetas), problem.intercepts(thetas)
        if not lams.all():
            ols = least_squares(problem)
            coefs[lams == 0], intercepts[lams == 0] = ols.coef, ols.intercept
        # A stronger penalty would remove a direction lost to rounding anyway.
        is_weak = np.sqrt(lams.min()) < svd.sigma.min(initial=np.inf)
        notes = lost_to_rounding(problem, len(svd.sigma)) if is_weak else ()
        return Path(
            "Ridge", lams, coefs, intercepts, problem.features.names, problem.fit_intercept, notes
        )

    def leave_one_out(self, lams: Array) -> Array:
        """Return the residual of each row (left out) at each λ, or NaN where it takes a refit."""
        if self._standardize:  # the scaling changes with the row that is left out
            return np.full((len(self.problem.y), len(lams)), np.nan)
        weights = (self._filters(lams) / self.svd.sigma).T
        return left_out_residuals(self.problem, self.svd.left_vectors(), weights, lams)

    def _filters(self, lams: Array) -> Array:
        """Return σ / (σ² + λ) with one row for each λ, without squaring a huge or tiny σ."""
        root: Array = np.hypot(self.svd.sigma, np.sqrt(lams)[:, None])
        return self.svd.sigma / root / root
