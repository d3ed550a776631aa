"""How far a fitted line or curve misses its data, and which rows pull on it."""

import math
from collections.abc import Iterator

import numpy as np

from lecturelib.base.noise import Noise
from lecturelib.base.tables import Record, format_p, read_only
from lecturelib.base.types import Array
from lecturelib.numerics.arithmetic import is_perfect, length
from lecturelib.numerics.p_values import chi2_tail
from lecturelib.numerics.projections import leverages
from lecturelib.numerics.residuals import Axis, Residuals
from lecturelib.numerics.summary_notes import is_sorted_by, pattern_notes, size_notes


class GoodnessOfFit(Record):
    """Measures of the residuals. Each is worked out when it is asked for, not by the fit."""

    residuals: Array  # y − ŷ
    dof: int  # degrees of freedom: the rows, less the number of things that they determine
    notes: tuple[str, ...]
    _y: Array
    _columns: Array  # what the curve was fitted against
    _noise: Noise

    @property
    def sigma(self) -> Array | None:
        """The known standard deviation of each y."""
        return None if self._noise.sigma is None else read_only(self._noise.sigma)

    @property
    def chi2(self) -> float:
        """χ² = Σ (rᵢ/σᵢ)², or rᵀC⁻¹r for a covariance matrix C. It should be near `dof`."""
        if self.sigma is None:
            raise ValueError("χ² needs the error bars of y: fit again with sigma=...")
        return self._misfit() ** 2

    @property
    def chi2_p_value(self) -> float:
        """The chance of a χ² at least this large, if the model and `sigma` are right."""
        return chi2_tail(*self._chi2_test())

    @property
    def r2(self) -> float:
        """R², weighted if `sigma` is known, and taken about zero if a line has no intercept."""
        spread = self._spread()
        if is_perfect(spread, self._y_length()):  # a constant y leaves nothing to explain
            return float(self._is_perfect())
        return 1 - (self._misfit() / spread) ** 2

    @property
    def leverage(self) -> Array:
        """hᵢ, from 0 to 1: how far the fit at each row follows that row's own y."""
        return leverages(self._basis()) if self.dof else np.ones(len(self._y))

    @property
    def cook_distances(self) -> Array:
        """How far leaving out each row would move the estimates; about 1 is far. NaN if h = 1.

        It is the squared move, measured by `covariance`, per estimate.
        """
        h, pulls = self.leverage, self._noise.whiten(self.residuals)
        with np.errstate(divide="ignore", invalid="ignore"):
            distances = (pulls / self._unit() / (1 - h)) ** 2 * h / (len(h) - self.dof)
        return np.where(h < 1, distances, np.nan)

    def _misfit(self) -> float:
        return length(self._noise.whiten(self.residuals))

    def _y_length(self) -> float:
        return length(self._noise.whiten(self._y))

    def _is_perfect(self) -> bool:
        return is_perfect(self._misfit(), self._y_length())

    def _spread(self) -> float:
        """Return the misfit of the best constant."""
        ones = self._noise.whiten(np.ones(len(self._y)))
        ones = ones / length(ones)
        y = self._noise.whiten(self._y - self._y.mean())
        return length(y - ones * (ones @ y))

    def _unit(self) -> float:
        """Return the size that whitened noise has."""
        return self._estimated_noise() if self.sigma is None else 1.0

    def _estimated_noise(self) -> float:
        if self.dof == 0:
            raise ValueError(
                "The fit passes through every row, so nothing is left to estimate the noise "
                "from. Standard errors need more rows or fewer features, or a known sigma."
            )
        return self._misfit() / math.sqrt(self.dof)

    def _chi2_test(self) -> tuple[float, int]:
        return self.chi2, self.dof

    def _quality(self, robust: bool) -> str:
        """Return the part of a summary's heading that lines and curves share."""
        freedom = f"{self.dof} degrees of freedom"
        if self.sigma is None:
            quality = f"noise estimate {self._estimated_noise():.4g}, {freedom}"
        else:
            quality = f"χ² = {self.chi2:.4g}, {freedom}{format_p(self.chi2_p_value)}"
        return quality + (", robust errors" if robust else "")

    def _checks(self, robust: bool) -> Iterator[str]:
        if self.sigma is not None:
            yield from self._size_notes()
        if self.dof > 1 and not self._is_perfect():
            in_order = not is_sorted_by(self._y, self._columns)
            yield from pattern_notes(self._white(), self._axes(), in_order, robust)

    def _size_notes(self) -> Iterator[str]:
        return size_notes(*self._chi2_test(), counts=False)

    def _white(self) -> Residuals:
        """Return the residuals in the form that should be white noise of size 1."""
        weights = np.ones(len(self._y)) if self.sigma is None else self.sigma.min() / self.sigma
        e = self._noise.whiten(self.residuals) / (self._unit() or 1)
        return Residuals(e, self._basis(), weights, np.arange(len(e)))

    def _basis(self) -> Array:
        """Return orthonormal columns that span the whitened curves which the fit could reach."""
        raise NotImplementedError

    def _axes(self) -> list[Axis]:
        """Return what a pattern in the residuals might follow."""
        raise NotImplementedError
