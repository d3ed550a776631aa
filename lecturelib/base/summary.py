"""The table of estimates with their error bars, which least squares and logistic fits share."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lecturelib.base.arguments import check_level
from lecturelib.base.fits import term_labels
from lecturelib.base.tables import Record, Table
from lecturelib.base.types import Array


@dataclass(frozen=True, repr=False, eq=False)
class Summary(Record):
    """Estimates with standard errors, tests and intervals; a fitted intercept comes first.

    NaN marks what the data do not determine.
    """

    title: str
    terms: tuple[str, ...]
    estimates: Array
    standard_errors: Array
    level: float
    dof: int  # degrees of freedom left in the residual
    noise_std: float | None = None  # σ_ε, if it was estimated; that calls for Student's t
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_level(self.level)

    @property
    def statistics(self) -> Array:
        """How many standard errors each estimate lies from zero: t, or z if the noise is known."""
        with np.errstate(divide="ignore", invalid="ignore"):  # a perfect fit has errors of zero
            return self.estimates / self.standard_errors

    @property
    def p_values(self) -> Array:
        """The chance of a statistic at least so far from zero, if the true coefficient is zero."""
        from scipy.special import ndtr, stdtr  # too slow to load with the package

        tail = -np.abs(self.statistics)
        return np.asarray(2 * (ndtr(tail) if self.noise_std is None else stdtr(self.dof, tail)))

    @property
    def lower(self) -> Array:
        """The lower end of each confidence interval."""
        return self.estimates - self._margins()

    @property
    def upper(self) -> Array:
        """The upper end of each confidence interval."""
        return self.estimates + self._margins()

    def table(self) -> Table:
        """Return one row for each term."""
        columns = {
            "term": self.terms,
            "estimate": self.estimates,
            "standard error": self.standard_errors,
            "z" if self.noise_std is None else "t": self.statistics,
            "p-value": self.p_values,
            f"{100 * self.level:g}% lower": self.lower,
            f"{100 * self.level:g}% upper": self.upper,
        }
        notes = self.notes
        if np.isnan(self.standard_errors).any():
            notes += ("nan: the column is constant, so the data do not determine its coefficient.",)
        return Table.of(self.title, columns, notes)

    def _margins(self) -> Array:
        dof = None if self.noise_std is None else self.dof
        return critical_value(self.level, dof) * self.standard_errors


def summarise(
    fit: Any,
    title: str,
    errors: Array,
    level: float,
    rank: int,
    dof: int,
    noise: float | None = None,
) -> Summary:
    """Put the standard errors beside the terms and estimates of a least-squares or logistic fit."""
    shown = slice(0 if fit.fit_intercept else 1, None)
    terms = term_labels(fit.names, len(fit.coef))[shown]
    estimates = np.append(fit.intercept, fit.coef)[shown]
    if rank < len(fit.coef):
        title += " (dependent columns: the intervals are for the least-norm coefficients)"
    return Summary(title, terms, estimates, errors, level, dof, noise, fit.notes)


def critical_value(level: float, dof: int | None) -> float:
    """Return how many standard errors an interval reaches: by Student's t, or normal if no dof."""
    from scipy.special import ndtri, stdtrit  # too slow to load with the package

    check_level(level)
    tail = (1 - level) / 2
    return -float(ndtri(tail) if dof is None else stdtrit(dof, tail))
