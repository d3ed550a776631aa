"""The table of estimates with their error bars, for lines, curves and logistic fits."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lecturelib.base.arguments import check_level
from lecturelib.base.tables import PValue, Record, Table
from lecturelib.base.types import Array

UNDETERMINED = (
    "nan: the data do not determine this term, since it has no effect of its own or others can "
    "stand in for it. Drop a constant column, a repeated one, one of a full set of dummies or a "
    "parameter too many; for a curve, also try another start."
)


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
    _cautions: tuple[str, ...] = ()  # the fit's own notes
    _checks: Callable[[], Iterable[str]] = tuple  # gives the notes on the residuals

    def __post_init__(self) -> None:
        super().__post_init__()
        check_level(self.level)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What speaks against these error bars; empty if nothing. Worked out on first use."""
        undetermined = (UNDETERMINED,) if np.isnan(self.standard_errors).any() else ()
        return *self._cautions, *undetermined, *self._checks()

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
        one_side = ndtr(tail) if self.noise_std is None else stdtr(self.dof, tail)
        return np.asarray(2 * one_side)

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
            "p-value": map(PValue, self.p_values),
            f"{100 * self.level:g}% lower": self.lower,
            f"{100 * self.level:g}% upper": self.upper,
        }
        return Table.of(self.title, columns, self.notes)

    def _margins(self) -> Array:
        dof = None if self.noise_std is None else self.dof
        return critical_value(self.level, dof) * self.standard_errors


def critical_value(level: float, dof: int | None) -> float:
    """Return how many standard errors an interval reaches: by Student's t, or normal if no dof."""
    from scipy.special import ndtri, stdtrit  # too slow to load with the package

    check_level(level)
    tail = (1 - level) / 2
    return -float(ndtri(tail) if dof is None else stdtrit(dof, tail))
