"""What a bootstrap resample cannot determine, although the data can."""

from functools import partial

import numpy as np

from lecturelib.base.inputs import Features
from lecturelib.base.types import Array, Indices, Mask
from lecturelib.numerics.arithmetic import HALF_THE_DIGITS, power_of_two
from lecturelib.numerics.centring import BLOCK, centre_columns
from lecturelib.numerics.factorise import orthogonal_factors
from lecturelib.numerics.identifiability import keeps_relations, row_span, undetermined_terms


class Blindness:
    """Finds, for a resample, a change of (θ₀, θ) that all rows would notice and it does not.

    The change is a generic one, so it moves whatever the resample fails to determine.
    """

    def __init__(self, features: Features, fit_intercept: bool) -> None:
        self._fit_intercept = fit_intercept
        self._unit = power_of_two(np.ptp(features.values, axis=0))
        self._features = features._replace(values=features.values / self._unit)
        basis = self._visible(self._features.values)
        generic = np.random.default_rng(0).uniform(1, 2, len(self._unit))
        self.rank = len(basis)
        self._probe = basis @ generic @ basis
        # Where all the rows leave a prediction open, so does every resample.
        whole = centre_columns(features, fit_intercept)
        span = row_span(whole, orthogonal_factors(whole)) if self.rank < len(generic) else None
        self.in_reach = partial(keeps_relations, whole.first_row_only(), span)
        self.undetermined = undetermined_terms(whole, span)

    def direction(self, rows: Indices) -> Array:
        """Return that change, or zeros if the resample sees all that the data do."""
        values = self._features.values[rows]
        basis = self._visible(values)
        if len(basis) >= self.rank:
            return np.zeros(len(self._unit) + 1)
        slopes = self._probe - basis @ self._probe @ basis
        slopes[np.abs(slopes) < HALF_THE_DIGITS * np.abs(slopes).max()] = 0
        level = _sum_or_zero(-values[0], slopes) if self._fit_intercept else 0
        return np.append(level, slopes / self._unit)

    def _visible(self, values: Array) -> Array:
        """Return orthonormal rows that span the changes of θ which alter the fit."""
        features = self._features._replace(values=values)
        problem = centre_columns(features, self._fit_intercept)
        return problem.spread(orthogonal_factors(problem).P.T)


def varying_columns(X: Array, rows: Indices, fit_intercept: bool) -> Mask:
    """Say which columns vary on these rows or, without an intercept, are not all zero."""
    level = fit_intercept * X[rows[0]]
    varies = (X[rows[:BLOCK]] != level).any(axis=0)  # the first rows settle most columns
    varies[~varies] = (X[np.ix_(rows, ~varies)] != level[~varies]).any(axis=0)
    return np.asarray(varies)


def moved_predictions(directions: Array, rows: Array) -> Mask:
    """Say, for each change of (θ₀, θ) and each row, whether its prediction changes."""
    with_ones = np.vstack([np.ones(len(rows)), rows.T])
    return np.asarray(_sum_or_zero(directions, with_ones) != 0)


def _sum_or_zero(a: Array, b: Array) -> Array:
    """Return a @ b, with zeros where the terms cancel."""
    total = a @ b
    return np.where(np.abs(total) > HALF_THE_DIGITS * (np.abs(a) @ np.abs(b)), total, 0)
