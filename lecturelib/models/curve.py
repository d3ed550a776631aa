"""Any curve: a nonlinear fit is linear regression, repeated."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecturelib.base.arguments import check_size
from lecturelib.base.curve_model import Curve, check_counts, check_curve
from lecturelib.base.inputs import Features, check_data
from lecturelib.base.new_rows import match_features
from lecturelib.base.noise import Noise, check_noise, check_sigma
from lecturelib.base.tables import Table
from lecturelib.base.types import Array, Names
from lecturelib.models.error_bars import ErrorBars
from lecturelib.numerics.curve_costs import fit_counts, fit_errors_in_x, fit_errors_in_y, slopes_at
from lecturelib.numerics.poisson_residuals import pooled_chi2, quantile_residuals
from lecturelib.numerics.projections import unfitted
from lecturelib.numerics.residuals import Axis, Residuals, column_axes
from lecturelib.numerics.summary_notes import size_notes
from lecturelib.numerics.uncertainty import Uncertainty


@dataclass(frozen=True, repr=False, eq=False)
class CurveFit(ErrorBars):
    """A fitted curve ŷ = model(x, *coef); `names` are the parameters' names.

    Its error bars take the model to be linear in the parameters over the width of those bars.
    `sigma` is the one given, or √ŷ for counts, or the effective one for errors in x.
    """

    title: str
    coef: Array
    names: tuple[str, ...]
    counts: bool
    notes: tuple[str, ...]
    residuals: Array
    dof: int
    _curve: Curve
    _x_names: Names
    _y: Array
    _columns: Array  # x, moved onto the curve if it has errors
    _noise: Noise
    _uncertainty: Uncertainty
    _Q: Array

    def predict(self, x: Any) -> Array:
        """Return the model at the fitted parameters, for each row of x."""
        return self._curve.at(self._match(x).values).checked(self.coef)

    def table(self) -> Table:
        """Return the parameters as a table."""
        return Table.of(self.title, {"term": self.names, "estimate": self.coef}, self.notes)

    def _predict_each(self, x: Any, coefs: Array) -> Array:
        curve = self._curve.at(self._match(x).values)
        check_size("Predicting with every fit", len(coefs), len(curve.x))
        return np.array([curve(coef) for coef in coefs])

    def _heading(self, robust: bool) -> str:
        heading = f"{self.title}, {self._quality(robust)}"
        if self.counts and self._chi2_test()[1] < self.dof:
            return f"{heading}\nThe test of χ² pools sparse bins"
        return heading if self.sigma is not None else f"{heading}\nR² = {self.r2:.4g}"

    def _match(self, X: Any) -> Features:
        return match_features(X, self._x_names, self._columns.shape[1])

    def _tangent(self, rows: Features) -> tuple[Array, Array]:
        curve = self._curve.at(rows.values)
        return curve.checked(self.coef), slopes_at(curve, self.coef).J

    def _basis(self) -> Array:
        return self._Q

    def _axes(self) -> list[Axis]:
        x = self._columns
        numbered = [f"x[:, {j}]" for j in range(x.shape[1])]
        unnamed = numbered if len(numbered) > 1 else ["x"]
        fitted = Axis("the fitted values", self._curve.at(x)(self.coef))
        return [*column_axes(x, self._x_names or unnamed, x[0]), fitted]

    def _chi2_test(self) -> tuple[float, int]:
        if not self.counts or self.sigma is None:
            return super()._chi2_test()
        chi2, bins = pooled_chi2(self._y, self.sigma**2)
        return chi2, bins - self._Q.shape[1]

    def _size_notes(self) -> Iterator[str]:
        return size_notes(*self._chi2_test(), counts=self.counts)

    def _white(self) -> Residuals:
        if not self.counts or self.sigma is None:
            return super()._white()
        e = unfitted(quantile_residuals(self._y, self.sigma**2), self._Q)
        return Residuals(e, self._Q, np.ones(len(e)), np.arange(len(e)))


def fit_curve(
    model: Any,
    x: Any,
    y: Any,
    start: Any,
    sigma: Any = None,
    sigma_x: Any = None,
    counts: bool = False,
) -> CurveFit:
    """Fit `model(x, a, b, ...)` to y, from the parameters `start`. It finds a minimum near them.

    The model gets x as an array with one row for each y. `sigma` is as in `fit_ols`, and is taken
    at its word. `sigma_x` holds the error bars of x, and adds (slope × sigma_x)² to each σ².
    With `counts`, y holds Poisson counts, empty bins included, and the likelihood is maximised.

    >>> fit_curve(lambda t, size, rate: size * 2 ** (-rate * t), [0, 1, 2], [8, 2, 0.5], [5, 1])
    Curve fit
    term  estimate
    size         8
    rate         2
    """
    features, targets = check_data(x, y)
    curve, theta = check_curve(model, features.values, start)
    noise = check_noise(sigma, features, y)
    if counts:
        check_counts(targets, curve(theta), has_error_bars=not (sigma is None and sigma_x is None))
        found = fit_counts(curve, targets, theta)
    elif sigma_x is not None:
        errors_x = check_sigma(sigma_x, features, y, "sigma_x")
        found = fit_errors_in_x(curve, targets, theta, noise, errors_x)
    else:
        found = fit_errors_in_y(curve, targets, theta, noise)
    return CurveFit(
        title="Poisson fit" if counts else "Curve fit",
        coef=found.theta,
        names=curve.names,
        counts=bool(counts),
        notes=found.notes,
        residuals=targets - curve(found.theta),
        dof=len(targets) - found.tangent.rank,
        _curve=curve,
        _x_names=features.names,
        _y=targets.copy(),
        _columns=found.x,
        _noise=found.noise,
        _uncertainty=found.tangent.uncertainty,
        _Q=found.Q,
    )
