"""A fit's residuals in the form that should be white noise, and the axes to plot them against."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lecturelib.base.types import Array, Indices
from lecturelib.numerics.projections import NOTHING_LEFT, leverages, new_directions, unfitted

ENOUGH_ROWS = 3000  # a sample of this size shows any bend or fan that matters
ROWS_PER_COLUMN = 10  # in a sample, so that a large model does not use it up
MAX_AXES = 50  # each axis costs about as much as a column of the fit does


class Axis(NamedTuple):
    """Something to plot the residuals against."""

    name: str
    values: Array
    origin: float = 0.0  # what a centred column lacks of the user's


def column_axes(columns: Array, names: Sequence[str], first_row: Array) -> list[Axis]:
    """Return the columns as axes, unless they are so many that only the fitted values will do."""
    if len(names) > MAX_AXES:
        return []
    origins = first_row - columns[0]
    return list(map(Axis, names, columns.T, origins))


@dataclass(frozen=True)
class Residuals:
    """Residuals `e` that should be white noise, less its part along the orthonormal columns Q."""

    e: Array
    Q: Array
    weights: Array  # what each row was multiplied by
    rows: Indices  # their positions in the data

    @property
    def dof(self) -> int:
        """The degrees of freedom that are left."""
        return len(self.e) - len(self.Q.T)

    @cached_property
    def freedom(self) -> Array:
        """1 − h: the share of each row's noise that stays in its residual."""
        return 1 - leverages(self.Q)

    def standardised(self) -> Array:
        """Return e / √(1 − h), which has the same variance in every row."""
        return self.e / np.sqrt(np.maximum(self.freedom, NOTHING_LEFT))

    def after_fitting(self, columns: Array) -> Self:
        """Return what is left if these columns join the fit."""
        U = new_directions(columns, self.Q)
        return replace(self, e=unfitted(self.e, U), Q=np.hstack([self.Q, U]))

    def sample(self) -> Self:
        """Return the residuals of a fit to enough of the rows."""
        size = max(ENOUGH_ROWS, ROWS_PER_COLUMN * self.Q.shape[1])
        if len(self.e) <= size:
            return self
        rows = np.sort(np.random.default_rng(0).choice(len(self.e), size, replace=False))
        no_columns = np.empty((size, 0))
        chosen = replace(self, e=self.e[rows], Q=no_columns, weights=self.weights[rows], rows=rows)
        return chosen.after_fitting(self.Q[rows])

    def cubic(self, axis: Axis) -> Array:
        """Return the four weighted columns of a cubic along this axis."""
        z = within_one(axis.values[self.rows])
        linear = self.weights * z
        square = linear * z
        return np.array([self.weights, linear, square, square * z]).T


def within_one(values: Array) -> Array:
    """Centre, and scale to within ±1. A constant becomes zero."""
    if not np.ptp(values):
        return np.zeros(len(values))
    centred = values - values.mean()
    return np.asarray(centred / np.abs(centred).max())
