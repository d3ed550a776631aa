"""Ask the residuals whether a fit's error bars can be believed.

A note needs a pattern that is both too strong for chance and large enough to matter.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lecturelib.base.types import Array, Indices, Mask

RARE = 0.003  # the chance that one check fires on sound data; together they stay under 3%
MATTERS = 0.02  # a pattern must explain this share of the residuals' variance
WRONG_SIZE = 1.1  # error bars that are off by less than this factor are good enough
DECISIVE = 1.0  # a Cook's distance, in units of the noise in the other rows
BLUNDER = 10  # standard deviations: a row this far off decides the error bars, if rows are few
ENOUGH_ROWS = 3000  # a sample of this size shows any bend or fan that matters
CERTAIN = 4  # standard deviations, at which a bound on them is enough
FEWEST_INDEPENDENT = 5  # however alike neighbours are, a series is worth this many rows
TIED = 9  # values that agree to so many places of their range differ by rounding
MAX_AXES = 50  # each axis costs about as much as a column of the fit does
SAME_SPAN = 1e-3  # rounding can turn the basis of badly conditioned columns this far
NOTHING_NEW = 1e-9  # a direction with this share of a squared length left is rounding


class Axis(NamedTuple):
    """Something to plot the residuals against."""

    name: str
    values: Array
    origin: float = 0.0  # what a centred column lacks of the user's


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
        return self.e / np.sqrt(np.maximum(self.freedom, NOTHING_NEW))

    def without(self, U: Array) -> Self:
        """Return what is left if the orthonormal columns U, from `new_directions`, are fitted."""
        return replace(self, e=self.e - U @ (self.e @ U), Q=np.hstack([self.Q, U]))

    def sample(self) -> Self:
        """Return the residuals of a fit to enough of the rows."""
        size = max(ENOUGH_ROWS, 10 * self.Q.shape[1])
        if len(self.e) <= size:
            return self
        rows = np.sort(np.random.default_rng(0).choice(len(self.e), size, replace=False))
        unfitted = replace(
            self, e=self.e[rows], Q=self.Q[rows, :0], weights=self.weights[rows], rows=rows
        )
        return unfitted.without(new_directions(self.Q[rows], unfitted.Q))

    def bends(self, axis: Axis) -> Array:
        """Return the directions that a cubic along this axis would add to the fit."""
        z = _centred(axis.values[self.rows])
        powers = np.array([self.weights, self.weights * z, self.weights * z * z])
        return new_directions(np.vstack([powers, powers[2] * z]).T, self.Q)


def leverages(Q: Array) -> Array:
    """Return the diagonal of the hat matrix QQᵀ."""
    leverage: Array = np.einsum("ij,ij->i", Q, Q)
    return np.where(leverage > 1 - NOTHING_NEW, 1.0, leverage)


def new_directions(Z: Array, Q: Array) -> Array:
    """Return orthonormal columns that span what Z adds to the orthonormal columns Q."""
    rest = Z - Q @ (Q.T @ Z)
    squares, vectors = np.linalg.eigh(rest.T @ rest)
    new = squares > NOTHING_NEW * np.einsum("ij,ij->", Z, Z)
    return np.asarray(rest @ (vectors[:, new] / np.sqrt(squares[new])))


def is_within(small: Array, big: Array) -> bool:
    """Say whether one set of orthonormal columns lies in the span of another."""
    return bool(np.linalg.norm(small - big @ (big.T @ small)) < SAME_SPAN)


def column_axes(columns: Array, names: Sequence[str], first_row: Array) -> list[Axis]:
    """Return the columns as axes, unless they are so many that only the fitted values will do."""
    if len(names) > MAX_AXES:
        return []
    return list(map(Axis, names, columns.T, first_row - columns[0]))


def f_test(explained: float, added: int, left: float, dof: float) -> tuple[float, float]:
    """Return F and its p-value, for `added` columns that explain this much of a sum of squares."""
    from scipy.special import fdtrc  # too slow to load with the package

    if not (added and dof > 0 and explained + left > 0):
        return math.nan, math.nan
    F = max(explained, 0) / added / (left / dof) if left > 0 else math.inf
    return F, float(fdtrc(added, dof, F))


def chi2_tail(chi2: float, dof: int) -> float:
    """Return the chance of a χ² at least this large."""
    from scipy.special import chdtrc  # too slow to load with the package

    return float(chdtrc(dof, max(chi2, 0))) if dof > 0 else math.nan


def size_notes(chi2: float, dof: int, counts: bool) -> Iterator[str]:
    """Say so if χ² is too large or too small for its degrees of freedom."""
    p = chi2_tail(chi2, dof)
    # A few counts give χ² a longer tail than it should have.
    rare = RARE / 10 if counts else RARE / 2
    if not min(p, 1 - p) < rare or WRONG_SIZE**-2 < chi2 / dof < WRONG_SIZE**2:
        return
    finding = (
        f"χ² is implausibly {'large' if chi2 > dof else 'small'}: the residuals are "
        f"{math.sqrt(chi2 / dof):.2f} times the size that "
    )
    if counts:
        yield finding + "counting gives, so check the model, and that y is raw counts (lecture 19)."
    elif chi2 > dof:
        yield finding + "sigma says, so mend the model or the error bars (lecture 13)."
    else:
        yield finding + "sigma says, so look for error bars too large or shared (lecture 13)."


def pattern_notes(
    residuals: Residuals, axes: list[Axis], in_order: bool, robust: bool
) -> Iterator[str]:
    """Look for each fault in turn, and remove it, so that it does not pass for the next."""
    if (row := deciding_row(residuals)) is not None:
        yield (
            f"One row decides the fit: check row {row} (counting from 0), and report the fit "
            "with it and without it (lecture 17)."
        )
        alone = 1.0 * (residuals.rows == row)
        residuals = residuals.without(new_directions(alone[:, None], residuals.Q))
    if residuals.dof < 2 or not residuals.e.any():
        return
    sample = residuals.sample()
    axis = bent_axis(sample, axes, sample.dof)
    straightened = residuals if axis is None else residuals.without(residuals.bends(axis))
    r = _neighbour_correlation(straightened) if in_order else None
    # Slow noise makes bends and fans by chance, as if there were fewer rows.
    worth = 1 if r is None else (1 - r) / (1 + r)
    independent = min(sample.dof, max(worth * residuals.dof, FEWEST_INDEPENDENT))
    if axis and (r is None or bent_axis(sample, [axis], independent)):
        yield (
            f"The residuals curve along {axis.name}: the model misses something, so try a "
            "logarithm or a further term, such as a square or an interaction (lecture 17)."
        )
    if r is not None:
        yield (
            f"Neighbouring residuals are alike (correlation {r:.2f}), taking the rows to be in "
            "the order of measurement: if the model is right, its error bars are too small, so "
            "give sigma a covariance matrix or resample in blocks (lecture 18)."
        )
    sample = sample if axis is None else straightened.sample()
    if not robust and (axis := fanning_axis(sample, axes, min(independent, sample.dof))):
        yield (
            f"The spread of the residuals changes along {axis.name}: use summary(robust=True), "
            "or give each row its own sigma (lecture 17)."
        )


def deciding_row(residuals: Residuals) -> int | None:
    """Find a row that the others contradict and that moves the fit, or the slope's only support."""
    freedom, k, dof = residuals.freedom, residuals.Q.shape[1], residuals.dof
    # In a larger model or a tiny table, a row of leverage 1 is just a rare category.
    if k <= 2 and dof >= 8 and freedom.min() == 0:
        return int(freedom.argmin())
    squares = residuals.e**2 / np.where(freedom > 0, freedom, np.inf)
    others = residuals.e @ residuals.e - squares  # the sum of squares without each row
    moves = squares * (1 - freedom) * (dof - 1) > DECISIVE * k * freedom * others
    moves |= (squares * (dof - 1) > BLUNDER**2 * others) & (3 * squares > others)
    row = int(np.argmax(squares * moves))
    p = f_test(squares[row], 1, others[row], dof - 1)[1]
    return row if moves[row] and p * len(squares) < RARE else None


def bent_axis(residuals: Residuals, axes: list[Axis], dof: float) -> Axis | None:
    """Find the axis along which a cubic explains the residuals best, if it explains enough."""
    e, freedom, found = residuals.e, residuals.freedom, []
    for axis in axes:
        U = residuals.bends(axis)
        if not 0 < (added := U.shape[1]) < residuals.dof:
            continue
        rest = e - U @ (e @ U)
        # Noise that is larger where the bend is steepest must not pass for a bend.
        variances = rest**2 / np.maximum(freedom - leverages(U), NOTHING_NEW)
        local = float(variances @ leverages(U)) / added * (residuals.dof - added)
        total, left = float(e @ e), float(rest @ rest)
        p = f_test(total - left, added, max(left, local), dof - added)[1]
        found.append((p, (total - left) / total, axis))
    return _strongest(found)


def fanning_axis(residuals: Residuals, axes: list[Axis], dof: float) -> Axis | None:
    """Find the axis along which the size of the residuals changes most, if it changes enough."""
    # This power of a normal's size is nearly normal. Rows that the fit follows count for less.
    sizes, trust = np.abs(residuals.standardised()) ** (2 / 3), np.sqrt(residuals.freedom)
    level = (trust / np.linalg.norm(trust))[:, None]
    sizes = trust * (sizes - np.average(sizes, weights=trust**2))
    total, found = float(sizes @ sizes), []
    for axis in axes:
        values = _centred(axis.values[residuals.rows]).round(TIED)
        _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
        ranks = _centred((ties.cumsum() - ties / 2)[places])
        U = new_directions(np.array([trust * ranks, trust * ranks**2]).T, level)
        if U.size and total > NOTHING_NEW * residuals.dof:
            explained = float(np.sum((sizes @ U) ** 2))
            p = f_test(explained, U.shape[1], total - explained, dof - U.shape[1] - 1)[1]
            found.append((p, explained / total, axis))
    return _strongest(found)


def _strongest(found: list[tuple[float, float, Axis]]) -> Axis | None:
    """Pick from (p-value, share explained, axis), allowing for the number of axes tried."""
    serious = [(share, axis) for p, share, axis in found if p * len(found) < RARE]
    # Rounded, so that the first of two equivalent axes is named on every machine.
    share, axis = max(serious, key=lambda pair: round(pair[0], 6), default=(0, None))
    return axis if share > MATTERS else None


def _neighbour_correlation(residuals: Residuals) -> float | None:
    """Return the correlation of each residual with the next, if they are alike or drift."""
    e, Q, dof, n = residuals.e, residuals.Q, residuals.dof, len(residuals.e)
    if dof < 2 or (total := e @ e) < NOTHING_NEW * dof:
        return None
    r = float(e[1:] @ e[:-1] / total)

    # A faint but slow drift hardly shows between neighbours, yet ruins the error of a trend.
    starts = np.arange(0, n, math.isqrt(n))
    drift = np.sum(np.add.reduceat(e, starts) ** 2 / np.diff(starts, append=n))
    if drift / total > len(starts) / dof + MATTERS and (
        f_test(drift, len(starts), total - drift, dof - len(starts))[1] < RARE / 3
    ):
        return r
    if r < math.sqrt(MATTERS):
        return None

    if (r * dof - Q.shape[1]) / math.sqrt(n) > CERTAIN:
        return r

    # Durbin and Watson's exact mean and variance of r = eᵀAe / eᵀe; A averages the neighbours.
    AQ = np.zeros_like(Q)
    AQ[1:] += Q[:-1] / 2
    AQ[:-1] += Q[1:] / 2
    overlap = Q.T @ AQ
    mean = -overlap.trace() / dof
    mean_square = ((n - 1) / 2 - 2 * np.sum(AQ**2) + np.sum(overlap**2)) / dof
    deviation = math.sqrt(max(2 * (mean_square - mean**2) / (dof + 2), NOTHING_NEW))
    return r if math.erfc((r - mean) / deviation / math.sqrt(2)) / 2 < RARE else None


def is_sorted_by(y: Array, columns: Array) -> bool:
    """Say whether only y explains the order of the rows. Times of events rise with their number."""

    def steadily(steps: Array) -> Mask:
        return np.asarray((steps > 0).all(axis=0) | (steps < 0).all(axis=0))

    steps = np.diff(y)
    return bool(steadily(steps[steps != 0]) and not steadily(np.diff(columns, axis=0)).any())


def _centred(values: Array) -> Array:
    """Shift and scale to within ±1; a constant becomes zero."""
    shifted = values - values.mean()
    return np.asarray(shifted / np.abs(shifted).max() if np.ptp(values) else 0 * values)
