"""The lasso on checked input: choose the penalties, walk the path, and read θ off it."""

import numpy as np

from lecturelib.base.arguments import check_size
from lecturelib.base.fits import LassoPath
from lecturelib.base.inputs import Features
from lecturelib.base.progress import progress
from lecturelib.base.types import Array
from lecturelib.numerics.active_set import DOT_ROUNDING
from lecturelib.numerics.arithmetic import column_norms
from lecturelib.numerics.centring import SQUARABLE_DECADES, Problem, centre
from lecturelib.numerics.factorise import compress, is_tall
from lecturelib.numerics.homotopy import TIE, interpolate
from lecturelib.numerics.identifiability import lost_to_rounding
from lecturelib.numerics.lasso_screening import screened
from lecturelib.numerics.least_squares import Solution, least_squares
from lecturelib.numerics.penalty_grids import penalty_grid

MIN_DECADES = 4  # that the default penalties span
NEAR = 3e-3  # of the residual's length: a fit this near least squares has 0.001% more error
NEAR_PERFECT = 1e-7  # of the length of y, for when least squares leaves no residual
SAME_FIT = 1e-9  # of the length of y: two fits this close differ by rounding along the path
SAME_NORM = 1.001  # ‖θ‖₁ of two solutions in this ratio may differ by rounding alone


class LassoSolver:
    """The lasso, in the form that cross-validation asks of a solver."""

    def __init__(self, features: Features, y: Array, fit_intercept: bool, standardize: bool):
        self.problem = centre(
            features, y, fit_intercept, standardize, share_copies=False, decades=SQUARABLE_DECADES
        )

    def default_lams(self) -> Array:
        """Return penalties that fall from λ_max, or from 1 if θ = 0 whatever λ is."""
        problem, n = self.problem, len(self.problem.y)
        top = np.abs(problem.y @ problem.X).max(initial=0)
        if not top:
            return penalty_grid(1.0, MIN_DECADES)
        if not is_tall(problem.X):
            # A column in smaller units enters at a λ that is smaller in proportion.
            return penalty_grid(top / n, MIN_DECADES + int(np.ptp(np.log10(problem.norms))))
        # No correlation exceeds nλ, so the fit is within nλ Σⱼ‖row j of X⁺‖ of least squares.
        ols = least_squares(problem)
        near = max(NEAR * np.linalg.norm(ols.residual), NEAR_PERFECT * np.linalg.norm(problem.y))
        decades = np.log10(top / near) + np.log10(column_norms(ols.uncertainty.slopes).sum())
        return penalty_grid(top / n, max(MIN_DECADES, np.ceil(decades)))

    def path(self, lams: Array) -> LassoPath:
        """Follow the path to the smallest λ, and read each θ off it."""
        problem, n = self.problem, len(self.problem.y)
        smallest = float(lams.min())
        check_size("lams", len(lams), len(problem.source))
        walk = screened(*compress(problem), n * smallest)
        ts, corners = zip(*progress(walk, "Knots"), strict=True)
        knots = np.array(ts) / n
        thetas = interpolate(lams, knots, corners)
        # Where two knots coincide, rounding can leave a trace of a coefficient that is zero.
        thetas[np.abs(thetas) * problem.norms < DOT_ROUNDING * np.linalg.norm(problem.y)] = 0
        coefs, intercepts = problem.spread(thetas), problem.intercepts(thetas)
        notes: tuple[str, ...] = ()
        if smallest == 0:
            ols = least_squares(problem)
            notes = lost_to_rounding(problem, ols.rank)
            if not _is_sparser_solution(problem, corners[-1], ols):
                coefs[lams == 0], intercepts[lams == 0] = ols.coef, ols.intercept
        distinct = knots < TIE * np.append(np.inf, knots[:-1])
        knots = knots[distinct & (knots > TIE * smallest)]
        names = problem.features.names
        return LassoPath(
            "Lasso", lams, coefs, intercepts, names, problem.fit_intercept, notes, knots
        )

    def leave_one_out(self, lams: Array) -> Array:
        """Return NaN for each row and λ: the lasso has no short cut past refitting."""
        return np.full((len(self.problem.y), len(lams)), np.nan)


def _is_sparser_solution(problem: Problem, theta: Array, ols: Solution) -> bool:
    """Say whether least squares has many solutions, and θ, the end of the path, is one of them."""
    excess = np.linalg.norm(problem.y - problem.X @ theta - ols.residual)
    ols_norm = np.abs(ols.coef[problem.kept] / problem.factor).sum()
    fits_as_well = excess <= SAME_FIT * np.linalg.norm(problem.y)
    is_no_longer = np.abs(theta).sum() <= SAME_NORM * ols_norm
    return bool(ols.rank < len(theta) and fits_as_well and is_no_longer)
