"""Ordinary least squares, its error bars, and the pseudoinverse."""

from dataclasses import dataclass
from typing import Any

from lecturelib.base.fits import LinearFit, term_labels
from lecturelib.base.inputs import Features, check_data, check_features
from lecturelib.base.new_rows import match_features
from lecturelib.base.noise import Noise, check_noise
from lecturelib.base.tables import format_p
from lecturelib.base.types import Array
from lecturelib.models.error_bars import ErrorBars
from lecturelib.numerics.centring import centre, centre_columns
from lecturelib.numerics.identifiability import lost_to_rounding
from lecturelib.numerics.least_squares import least_squares, pseudoinverse
from lecturelib.numerics.p_values import f_test
from lecturelib.numerics.residuals import Axis, column_axes
from lecturelib.numerics.uncertainty import Uncertainty


@dataclass(frozen=True, repr=False, eq=False)
class OLSFit(LinearFit, ErrorBars):
    """A least-squares fit. For its leverages and its checks it keeps a copy of X and y."""

    residuals: Array
    rank: int  # of X, centred if there is an intercept
    dof: int
    _y: Array
    _columns: Array  # those of the centred problem
    _noise: Noise
    _uncertainty: Uncertainty
    _Q: Array | None  # None if the columns give it accurately

    def _heading(self, robust: bool) -> str:
        weighted = "" if self.sigma is None else "Weighted "
        about = "" if self.fit_intercept else " about zero"
        heading = f"Least squares, {self._quality(robust)}\n{weighted}R²{about} = {self.r2:.4g}"
        if self.sigma is not None or robust or not self.rank or self._is_perfect():
            return heading
        left = self._misfit() ** 2
        F, p = f_test(self._spread() ** 2 - left, self.rank, left, self.dof)
        return f"{heading}, F = {F:.4g}{format_p(p)}"

    def _spread(self) -> float:
        return super()._spread() if self.fit_intercept else self._y_length()

    def _match(self, X: Any) -> Features:
        return match_features(X, self.names, len(self.coef))

    def _tangent(self, rows: Features) -> tuple[Array, Array]:
        return rows.values @ self.coef + self.intercept, rows.values

    def _basis(self) -> Array:
        if self._Q is not None:
            return self._Q
        return self._noise.whiten(self._uncertainty.curves(self._columns))

    def _axes(self) -> list[Axis]:
        problem = self._uncertainty.problem
        labels = term_labels(self.names, len(self.coef))
        # The solver merged the copies of a column into one longer column.
        columns = self._columns / problem.factor if (problem.factor != 1).any() else self._columns
        first_row = problem.features.values[0, problem.kept]
        axes = column_axes(columns, [labels[1 + j] for j in problem.kept], first_row)
        if len(axes) == 1:
            return axes
        # Not y − r, whose rounding would rank equal values by their residuals.
        fitted = columns @ (self.coef / problem.share)[problem.kept]
        origin = self._y[0] - self.residuals[0] - fitted[0]
        return [*axes, Axis("the fitted values", fitted, origin)]


def fit_ols(X: Any, y: Any, sigma: Any = None, *, fit_intercept: bool = True) -> OLSFit:
    """Minimise ‖y − θ₀ − Xθ‖². If several θ do so, return the one of least norm ‖θ‖₂.

    `sigma` is the known standard deviation of y: one number, or one for each row. The fit then
    minimises χ² = Σ (rᵢ/σᵢ)², and its error bars come from `sigma`, not from the residuals r.
    For noise that the rows share, `sigma` is their n × n covariance matrix C, and χ² = rᵀC⁻¹r.

    >>> fit_ols([0, 1, 2, 3], [1, 3, 5, 7])
    Least squares, rank 1 of 1
    term       coefficient
    intercept            1
    x1                   2
    """
    features, targets = check_data(X, y)
    noise = check_noise(sigma, features, y)
    problem = centre(features, targets, fit_intercept)
    coef, intercept, residuals, rank, uncertainty, Q = least_squares(problem, noise)
    # The user may change X later. Centring has usually made a copy already.
    columns = problem.X.copy("K") if problem.X is features.values else problem.X
    return OLSFit(
        title=f"Least squares, rank {rank} of {len(coef)}",
        coef=coef,
        intercept=intercept,
        names=features.names,
        lam=0.0,
        fit_intercept=fit_intercept,
        notes=lost_to_rounding(problem, rank),
        residuals=residuals,
        rank=rank,
        dof=len(targets) - rank - fit_intercept,
        _y=targets.copy(),
        _columns=columns,
        _noise=noise,
        _uncertainty=uncertainty,
        _Q=Q,
    )


def pinv(X: Any) -> Array:
    """Return the pseudoinverse X⁺, of shape (p, n): X⁺y is the least-norm least-squares solution.

    There is no cutoff to choose. A column counts as dependent when the others reproduce it to
    within its own rounding error, whatever its units.

    >>> pinv([[1, 2], [2, 4]]).round(12)
    array([[0.04, 0.08],
           [0.08, 0.16]])
    """
    return pseudoinverse(centre_columns(check_features(X), fit_intercept=False))
