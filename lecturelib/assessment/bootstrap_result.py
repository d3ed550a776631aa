"""The record of a bootstrap: error bars and intervals, from the spread of its refits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lecturelib.base.arguments import check_level, check_not_a_level
from lecturelib.base.fits import LinearFit, fitted_terms, predict_each
from lecturelib.base.new_rows import match_columns
from lecturelib.base.progress import progress
from lecturelib.base.summary import UNDETERMINED
from lecturelib.base.tables import Record, Table
from lecturelib.base.types import Array, Mask
from lecturelib.models.curve import CurveFit
from lecturelib.numerics.arithmetic import standard_deviations
from lecturelib.numerics.blind_resamples import moved_predictions

TOO_MANY = 0.01  # if a larger share of the resamples cannot determine a number, it gets no interval
PIECE = 1_000_000  # predictions that are held at once


@dataclass(frozen=True, repr=False, eq=False)
class Bootstrap(Record):
    """The `fit` to all rows, and its B refits: `coefs` (B, p) and `intercepts` (B,).

    A resample that misses every row of a rare category says nothing about its coefficient. A few
    such resamples are left out of its error bar. If there are many, the error bar is NaN.
    """

    fit: LinearFit | CurveFit
    coefs: Array
    intercepts: Array
    undetermined: Mask  # (B, 1 + p): which of (θ₀, θ) each resample cannot determine
    redrawn: int  # resamples that held only one class
    _blind: Array  # (B, 1 + p): a change of (θ₀, θ) that each resample cannot see
    _in_reach: Callable[[Array], Mask] | None  # without a penalty: rows that the data can predict
    _open_curves: dict[int, CurveFit]  # by resample: the curves with a parameter left open

    def predict(self, X: Any) -> Array:
        """Return predictions of shape (B, n), one row for each refit."""
        if isinstance(self.fit, CurveFit):
            return self.fit._predict_each(X, self.coefs)
        return predict_each(X, self.coefs, self.intercepts, self.fit.names)

    def standard_errors(self, X: Any = None) -> Array:
        """Return the standard error of each coefficient or, given X, of each prediction.

        Entry j belongs to `coef[j]`. In a `summary()`, by contrast, the intercept comes first.
        """
        return np.hstack([_describe(standard_deviations, *piece) for piece in self._pieces(X)])

    def interval(self, X: Any = None, *, level: float = 0.95) -> tuple[Array, Array]:
        """Return (low, high) percentiles of each coefficient or, given X, of each prediction.

        The interval of a prediction is for the fitted curve; a new y scatters by the noise too.
        """
        check_not_a_level(X)
        check_level(level)
        low, high = np.hstack([_percentiles(*piece, level) for piece in self._pieces(X)])
        return low, high

    def table(self) -> Table:
        """Return the estimates, standard errors and 95% percentile intervals as a table."""
        terms, estimates = fitted_terms(self.fit)
        shown = slice(-len(terms), None)  # without θ₀, if it was not fitted
        thetas = np.column_stack([self.intercepts, self.coefs])[:, shown]
        undetermined = self.undetermined[:, shown]
        low, high = _percentiles(thetas, undetermined, level=0.95)
        columns = {
            "term": terms,
            "estimate": estimates,
            "standard error": _describe(standard_deviations, thetas, undetermined),
            "2.5%": low,
            "97.5%": high,
        }
        return Table.of(f"Bootstrap with {len(self.coefs)} resamples", columns, self._notes())

    def _pieces(self, X: Any) -> Iterator[tuple[Array, Mask]]:
        """Yield the refits' coefficients or predictions, and which of them are undetermined."""
        if X is None:
            yield self.coefs, self.undetermined[:, 1:]
            return
        if isinstance(self.fit, CurveFit):
            curves = self.predict(X)
            undetermined = ~np.isfinite(curves)
            points = self.fit._match(X)
            for b, refit in self._open_curves.items():
                _, slopes = refit._tangent(points)
                undetermined[b] |= np.isnan(refit._uncertainty.at(slopes))
            yield curves, undetermined
            return
        rows = match_columns(X, self.fit.names, len(self.fit.coef))
        size = max(PIECE // len(self.coefs), 1)
        for first in progress(range(0, len(rows), size), "Pieces"):
            piece = rows[first : first + size]
            undetermined = moved_predictions(self._blind, piece)
            if self._in_reach:
                undetermined |= ~self._in_reach(piece)
            yield self.predict(piece), undetermined

    def _notes(self) -> list[str]:
        notes = list(getattr(self.fit, "notes", ()))
        shares = self.undetermined.mean(axis=0)
        if (shares == 1).any():
            notes.append(UNDETERMINED)
        share = shares[shares < 1].max(initial=0)
        if share > TOO_MANY:
            notes.append(
                f"nan: up to {share:.0%} of the resamples cannot determine such a coefficient, "
                "because too few rows set its column apart. Use summary() of an unpenalised fit, "
                "as in fit_ols(X, y).summary()."
            )
        if self.redrawn:
            notes.append(f"{self.redrawn} resample(s) held only one class, and were drawn again.")
        return notes


def _describe(statistic: Callable[[Array], Array], samples: Array, undetermined: Mask) -> Array:
    """Return a statistic of each column, from the refits that determine it, or NaN."""
    result = statistic(samples)
    for j in np.flatnonzero(undetermined.any(axis=0)):
        lost = undetermined[:, j]
        result[j] = np.nan if lost.mean() > TOO_MANY else statistic(samples[~lost, j, None])[0]
    return result


def _percentiles(samples: Array, undetermined: Mask, level: float) -> tuple[Array, Array]:
    """Return the two ends of each column's central interval."""
    low = partial(np.quantile, q=(1 - level) / 2, axis=0)
    high = partial(np.quantile, q=(1 + level) / 2, axis=0)
    return _describe(low, samples, undetermined), _describe(high, samples, undetermined)
