"""Ridge regression. One SVD of X serves every penalty."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecturelib.centring import centre, column_norms
from lecturelib.factorise import SMALL, spectrum
from lecturelib.inputs import EPS, Array, Features, check_data, check_lam, check_lams, check_size
from lecturelib.least_squares import least_squares
from lecturelib.progress import progress
from lecturelib.results import LinearFit, Path

MAX_CONDITION = 2e7  # of a penalised problem; beyond it the SVD may keep under seven digits


def fit_ridge(
    X: Any, y: Any, lam: float, *, fit_intercept: bool = True, standardize: bool = False
) -> LinearFit:
    """Minimise ‖y − θ₀ − Xθ‖² + λ‖θ‖₂², as scikit-learn's `Ridge(alpha=lam)` does.

    With `standardize`, the penalty applies to the coefficients of columns scaled to unit
    standard deviation. They are still reported in the original units.

    >>> fit_ridge([-1, 0, 1], [98, 100, 102], lam=1)
    Ridge, λ = 1
    term       coefficient
    intercept          100
    x1               1.333
    """
    lams = np.array([check_lam(lam)])
    return RidgeSolver(*check_data(X, y), fit_intercept, standardize).path(lams).fit_at(0)


def ridge_path(
    X: Any, y: Any, lams: Any = None, *, fit_intercept: bool = True, standardize: bool = False
) -> Path:
    """Minimise ‖y − θ₀ − Xθ‖² + λ‖θ‖₂² for each λ in `lams`, in the order given.

    By default λ falls from where θ is nearly zero to where it is nearly the least-squares fit.

    >>> ridge_path([-1, 0, 1], [-2, 0, 2], lams=[0, 2, 6]).coefs.round(12)
    array([[2. ],
           [1. ],
           [0.5]])
    """
    lams = None if lams is None else check_lams(lams)
    solver = RidgeSolver(*check_data(X, y), fit_intercept, standardize)
    return solver.path(solver.default_lams() if lams is None else lams)


class RidgeSolver:
    """Ridge on checked input."""

    def __init__(self, features: Features, y: Array, fit_intercept: bool, standardize: bool):
        self.problem = centre(features, y, fit_intercept, standardize, decades=100)
        self.svd = spectrum(self.problem)

    def default_lams(self) -> Array:
        """Return penalties that reach a thousandfold past σ² at both ends, to powers of ten."""
        exponents = 2 * np.log10(self.svd.sigma) if len(self.svd.sigma) else np.zeros(1)
        top, bottom = np.ceil(exponents.max() - 1e-6) + 3, np.floor(exponents.min() + 1e-6) - 3
        return penalty_grid(10.0**top, top - bottom)

    def path(self, lams: Array, refine: bool = True) -> Path:
        """Return θ = V diag(σ / (σ² + λ)) Uᵀy for each λ, refined where digits are at risk."""
        problem, svd = self.problem, self.svd
        check_size("lams", len(lams), len(problem.source))
        thetas = svd.combine(svd.project(problem.y) * self._filters(lams))
        coefs, intercepts = problem.spread(thetas), problem.intercepts(thetas)
        if not lams.all():
            coefs[lams == 0], intercepts[lams == 0], *_ = least_squares(problem)
        for i in progress(self._at_risk(lams), "Refining") if refine else ():
            if (solution := self._solve_stacked(lams[i])) is not None:
                coefs[i], intercepts[i] = problem.place(solution[1:]), solution[0]
        return Path("Ridge", lams, coefs, intercepts, problem.features.names)

    def leave_one_out(self, lams: Array) -> tuple[Array, NDArray[np.bool_]]:
        """Return the error on row i of the fit to all other rows, rᵢ / (1 − Hᵢᵢ), for each λ.

        Numerator and denominator are each the least-squares value plus what the penalty adds,
        which avoids subtracting nearly equal numbers when λ is small. Also return which rows
        are still at the mercy of rounding, and need a real refit.
        """
        U = self.svd.left_vectors()
        residual, slack = self._unpenalised(U)
        # The penalty leaves the fraction λ / (σ² + λ) of each direction unfitted. For a row that
        # least squares fits perfectly, λ cancels from the ratio, which so holds at λ = 0 too.
        weights = (self._filters(lams) / self.svd.sigma).T
        weighted_y = weights * (self.problem.y @ U)[:, None]
        errors, divisors, perfect = U @ weighted_y, U**2 @ weights, slack < 1e-22
        for ratio_part, unpenalised in (errors, residual), (divisors, slack):
            ratio_part *= np.where(perfect[:, None], 1, lams)
            ratio_part += np.where(perfect, 0, unpenalised)[:, None]
        # Rounding in U swamps a perfect row with almost no part in the most weighted directions.
        doubtful = slack < 1e-14
        doubtful[perfect] = (np.abs(U[perfect]) @ weights < 1e-5 * weights.sum(axis=0)).any(axis=1)
        return errors / divisors, doubtful

    def _at_risk(self, lams: Array) -> list[int]:
        """Return the places of the λ > 0 that leave the problem badly conditioned."""
        (n, p), sigma = self.problem.X.shape, self.svd.sigma
        if p * p > max(n * p, SMALL) or self.svd.V is None:
            return []  # √λ I would dwarf a wide X
        lengths = column_norms(self.problem.norms[:, None] * self.svd.V)
        condition = (lengths / np.hypot(sigma, np.sqrt(lams)[:, None])).max(axis=1, initial=0)
        return [int(i) for i in np.flatnonzero((condition > MAX_CONDITION) & (lams > 0))]

    def _solve_stacked(self, lam: float) -> Array | None:
        """Return (θ₀, θ) by least squares on X with √λ I below it, unless that loses rank."""
        problem, (n, p) = self.problem, self.problem.X.shape
        ones, X = np.full((n, 1), problem.fit_intercept), problem.features.values[:, problem.kept]
        A = np.block([[ones, X], [np.zeros((p, 1)), np.diag(np.sqrt(lam) / problem.factor)]])
        targets = np.append(problem.targets, np.zeros(p))
        stacked = centre(Features(A, None, np.full(p + 1, EPS)), targets, fit_intercept=False)
        solution = least_squares(stacked)
        return solution.coef if solution.rank == p + problem.fit_intercept else None

    def _unpenalised(self, U: Array) -> tuple[Array, Array]:
        """Return rᵢ and 1 − Hᵢᵢ at λ = 0."""
        n, intercept = len(U), self.problem.fit_intercept
        if U.shape[1] == n - intercept:
            return np.zeros(n), np.zeros(n)

        def unreachable(vectors: Array) -> Array:
            for _ in range(2):
                vectors = vectors - U @ (U.T @ vectors) - intercept * vectors.mean(axis=0)
            return vectors

        residual, slack = unreachable(self.problem.y), 1 - intercept / n - column_norms(U.T) ** 2
        close = np.flatnonzero(slack < 1e-3)  # the subtraction has cost digits, so measure instead
        parts = unreachable((np.arange(n)[:, None] == close).astype(float))
        residual[close], slack[close] = residual @ parts, column_norms(parts) ** 2
        return residual, slack

    def _filters(self, lams: Array) -> Array:
        """Return σ / (σ² + λ) with one row for each λ, without squaring a huge or tiny σ."""
        root: Array = np.hypot(self.svd.sigma, np.sqrt(lams)[:, None])
        return self.svd.sigma / root / root


def penalty_grid(largest: float, decades: float) -> Array:
    """Return at least 100 falling penalties, and at least 8 for each factor of ten."""
    return largest * np.logspace(0, -decades, max(100, round(8 * decades)))
