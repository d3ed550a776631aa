"""The bootstrap: what refitting to resampled rows says about a fit's uncertainty."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecturelib.assessment.bootstrap_refits import TOO_MANY, Resampler, describe, percentiles
from lecturelib.base.arguments import check_count, check_level, check_not_a_level, check_size
from lecturelib.base.fits import LinearFit, fitted_terms, predict_each
from lecturelib.base.new_rows import match_columns
from lecturelib.base.progress import progress
from lecturelib.base.summary import UNDETERMINED
from lecturelib.base.tables import Record, Table
from lecturelib.base.types import Array, Mask, Seed
from lecturelib.models.curve import CurveFit
from lecturelib.models.ols import fit_ols
from lecturelib.numerics.arithmetic import standard_deviations
from lecturelib.numerics.identifiability import moved_predictions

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

    def predict(self, X: Any) -> Array:
        """Return predictions of shape (B, n), one row for each refit."""
        if isinstance(self.fit, CurveFit):
            return self.fit._predict_each(X, self.coefs)
        return predict_each(X, self.coefs, self.intercepts, self.fit.names)

    def standard_errors(self, X: Any = None) -> Array:
        """Return the standard error of each coefficient or, given X, of each prediction.

        Entry j belongs to `coef[j]`. In a `summary()`, by contrast, the intercept comes first.
        """
        return np.hstack([describe(standard_deviations, *piece) for piece in self._pieces(X)])

    def interval(self, X: Any = None, *, level: float = 0.95) -> tuple[Array, Array]:
        """Return (low, high) percentiles of each coefficient or, given X, of each prediction.

        The interval of a prediction is for the fitted curve; a new y scatters by the noise too.
        """
        check_not_a_level(X)
        check_level(level)
        low, high = np.hstack([percentiles(*piece, level) for piece in self._pieces(X)])
        return low, high

    def table(self) -> Table:
        """Return the estimates, standard errors and 95% percentile intervals as a table."""
        terms, estimates = fitted_terms(self.fit)
        shown = slice(-len(terms), None)
        thetas = np.column_stack([self.intercepts, self.coefs])
        samples = thetas[:, shown], self.undetermined[:, shown]
        errors, ends = describe(standard_deviations, *samples), percentiles(*samples, 0.95)
        rows = list(zip(terms, estimates, errors, *ends, strict=True))
        header = ["term", "estimate", "standard error", "2.5%", "97.5%"]
        return Table(f"Bootstrap with {len(self.coefs)} resamples", header, rows, self._notes())

    def _pieces(self, X: Any) -> Iterator[tuple[Array, Mask]]:
        """Yield the refits' coefficients or predictions, and which of them are undetermined."""
        if X is None:
            yield self.coefs, self.undetermined[:, 1:]
            return
        if isinstance(self.fit, CurveFit):
            curves = self.predict(X)
            yield curves, ~np.isfinite(curves)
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
        if (share := shares[shares < 1].max(initial=0)) > TOO_MANY:
            notes.append(
                f"nan: up to {share:.0%} of the resamples cannot determine such a coefficient, "
                "because too few rows set its column apart. Use summary() of an unpenalised fit, "
                "as in fit_ols(X, y).summary()."
            )
        if self.redrawn:
            notes.append(f"{self.redrawn} resample(s) held only one class, and were drawn again.")
        return notes


def bootstrap(
    X: Any,
    y: Any,
    fit: Callable[..., Any] = fit_ols,
    *,
    B: int = 1000,
    block: int = 1,
    seed: Seed = 0,
    **options: Any,
) -> Bootstrap:
    """Call `fit(X, y, **options)` on B resamples of the rows, drawn with replacement.

    `fit` is any `fit_*` function, as in `bootstrap(X, y, fit_ridge, lam=1)`, or for a curve
    `partial(fit_curve, model)`; `fit_logistic` must have two classes. `sigma` follows its row.
    Where neighbours share their noise, `block` resamples runs of rows, which should outlast it.
    The spread of a penalised fit shows its variance but not its bias.

    >>> low, high = bootstrap(range(8), [0, 3, 4, 5, 8, 11, 12, 13], B=200).interval()
    >>> bool(low[0] < 2 < high[0])
    True
    """
    B, rng = check_count(B, "B", 2), np.random.default_rng(seed)
    data = Resampler(X, y, fit, options)
    if (block := check_count(block, "block")) > max(len(data.y) // 2, 1):
        raise ValueError(
            f"block={block} is over half of the {len(data.y)} rows; use a shorter one."
        )
    shape = B, 1 + len(data.whole.coef)
    check_size(f"B={B}", *shape)
    thetas, blind, constant = np.empty(shape), np.empty(shape), np.zeros(shape, bool)
    for b in progress(range(B), "Refits"):
        rows = data.draw(rng, block)
        refit = data.refit(rows)
        thetas[b, 0], thetas[b, 1:] = getattr(refit, "intercept", 0), refit.coef
        blind[b], constant[b, 1:] = data.blind_direction(rows, refit), data.constant_columns(rows)
    undetermined = constant | (blind != 0)
    undetermined |= data.never_determined()
    in_reach = data.blindness.in_reach if data.blindness else None
    coefs, intercepts = thetas[:, 1:], thetas[:, 0]
    return Bootstrap(data.whole, coefs, intercepts, undetermined, data.redrawn, blind, in_reach)
