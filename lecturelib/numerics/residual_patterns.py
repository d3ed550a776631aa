"""Find a deciding row, a bend, a fan or like neighbours in the residuals.

A pattern must be both too strong for chance and large enough to matter.
"""

import math
from typing import NamedTuple

import numpy as np

from lecturelib.base.types import Array
from lecturelib.numerics.p_values import f_test
from lecturelib.numerics.projections import NOTHING_LEFT, leverages, new_directions, unfitted
from lecturelib.numerics.residuals import Axis, Residuals, within_one

RARE = 0.003  # the chance that one check fires on sound data; together they stay under 3%
RARE_DRIFT = RARE / 3  # it is a second chance for the check on neighbours to fire
MATTERS = 0.02  # a pattern must explain this share of the residuals' variance
DECISIVE = 1.0  # a Cook's distance, in units of the noise in the other rows
BLUNDER = 10  # standard deviations: a row this far off decides the error bars
BLUNDER_SHARE = 1 / 4  # provided that it holds this much of the squared error
LINE_TERMS = 2  # in a larger model, a row of leverage 1 is just a rare category
TINY_DOF = 8  # and so it is in a table with fewer degrees of freedom
NORMALISING_POWER = 2 / 3  # this power of a normal's size is nearly normal
TIED_PLACES = 9  # values that agree to so many places of their range differ by rounding
SHARE_PLACES = 6  # rounded so, the first of two equivalent axes is named on every machine
CERTAIN = 4  # standard deviations, at which a bound on them is enough


class _Trial(NamedTuple):
    """How well a pattern along one axis explains the residuals."""

    axis: Axis
    p_value: float
    share: float  # of the variance


def deciding_row(residuals: Residuals) -> int | None:
    """Find a row that the others contradict and that moves the fit, or the slope's only support."""
    e, freedom, dof = residuals.e, residuals.freedom, residuals.dof
    terms = residuals.Q.shape[1]
    if terms <= LINE_TERMS and dof >= TINY_DOF and freedom.min() == 0:
        return int(freedom.argmin())
    total = e @ e
    own = e**2 / np.where(freedom > 0, freedom, np.inf)  # what leaving out each row takes off it
    others = total - own
    variance = others / (dof - 1)  # of the noise, by the other rows
    moves_estimates = own * (1 - freedom) > DECISIVE * terms * freedom * variance
    moves_errors = (own > BLUNDER**2 * variance) & (own > BLUNDER_SHARE * total)
    decides = moves_estimates | moves_errors
    row = int(np.argmax(own * decides))
    _, p_value = f_test(own[row], 1, others[row], dof - 1)
    return row if decides[row] and p_value * len(e) < RARE else None


def bent_axis(residuals: Residuals, axes: list[Axis], dof: float) -> Axis | None:
    """Find the axis along which a cubic explains the residuals best, if it explains enough."""
    total = float(residuals.e @ residuals.e)
    trials = []
    for axis in axes:
        U = new_directions(residuals.cubic(axis), residuals.Q)
        added = U.shape[1]
        if not 0 < added < residuals.dof:
            continue
        rest = unfitted(residuals.e, U)
        left = float(rest @ rest)
        # Noise that is larger where the bend is steepest must not pass for a bend.
        pull = leverages(U)
        variances = rest**2 / np.maximum(residuals.freedom - pull, NOTHING_LEFT)
        left_at_bend = float(variances @ pull) / added * (residuals.dof - added)
        _, p_value = f_test(total - left, added, max(left, left_at_bend), dof - added)
        trials.append(_Trial(axis, p_value, (total - left) / total))
    return _strongest(trials)


def fanning_axis(residuals: Residuals, axes: list[Axis], dof: float) -> Axis | None:
    """Find the axis along which the size of the residuals changes most, if it changes enough."""
    trust = np.sqrt(residuals.freedom)  # rows that the fit follows count for less
    level = (trust / np.linalg.norm(trust))[:, None]
    sizes = np.abs(residuals.standardised()) ** NORMALISING_POWER
    sizes = trust * (sizes - np.average(sizes, weights=trust**2))
    total = float(sizes @ sizes)
    if not total > NOTHING_LEFT * residuals.dof:
        return None
    trials = []
    for axis in axes:
        ranks = _ranks(axis.values[residuals.rows])
        U = new_directions(np.array([trust * ranks, trust * ranks**2]).T, level)
        if added := U.shape[1]:
            explained = float(np.sum((sizes @ U) ** 2))
            _, p_value = f_test(explained, added, total - explained, dof - added - 1)
            trials.append(_Trial(axis, p_value, explained / total))
    return _strongest(trials)


def _ranks(values: Array) -> Array:
    """Return ranks scaled to within ±1. Tied values share their middle rank."""
    rounded = within_one(values).round(TIED_PLACES)
    _, places, ties = np.unique(rounded, return_inverse=True, return_counts=True)
    middles = ties.cumsum() - ties / 2
    return within_one(middles[places])


def _strongest(trials: list[_Trial]) -> Axis | None:
    """Pick the axis that explains most, allowing for the number of axes tried."""
    beyond_chance = [trial for trial in trials if trial.p_value * len(trials) < RARE]
    if not beyond_chance:
        return None
    best = max(beyond_chance, key=lambda trial: round(trial.share, SHARE_PLACES))
    return best.axis if best.share > MATTERS else None


def neighbour_correlation(residuals: Residuals) -> float | None:
    """Return the correlation of each residual with the next, if they are alike or drift."""
    e, dof = residuals.e, residuals.dof
    total = e @ e
    if dof < 2 or total < NOTHING_LEFT * dof:
        return None
    r = float(e[1:] @ e[:-1] / total)
    return r if _drifts(e, dof) or _is_correlated(r, residuals.Q, dof) else None


def _drifts(e: Array, dof: int) -> bool:
    """Test the means of √n runs. A slow drift hardly shows between neighbours, yet ruins errors."""
    starts = np.arange(0, len(e), math.isqrt(len(e)))
    runs, lengths = len(starts), np.diff(starts, append=len(e))
    explained = np.sum(np.add.reduceat(e, starts) ** 2 / lengths)
    total = e @ e
    _, p_value = f_test(explained, runs, total - explained, dof - runs)
    return bool(explained / total > runs / dof + MATTERS and p_value < RARE_DRIFT)


def _is_correlated(r: float, Q: Array, dof: int) -> bool:
    """Say whether a correlation between neighbours matters, and is beyond what a fit to Q makes."""
    n, terms = Q.shape
    if r < math.sqrt(MATTERS):
        return False
    if (r * dof - terms) / math.sqrt(n) > CERTAIN:
        return True
    # Durbin and Watson's exact mean and variance of r = eᵀAe / eᵀe; A averages the neighbours.
    AQ = np.zeros_like(Q)
    AQ[1:] += Q[:-1] / 2
    AQ[:-1] += Q[1:] / 2
    overlap = Q.T @ AQ
    mean = -overlap.trace() / dof
    mean_square = ((n - 1) / 2 - 2 * np.sum(AQ**2) + np.sum(overlap**2)) / dof
    variance = 2 * (mean_square - mean**2) / (dof + 2)
    z = (r - mean) / math.sqrt(max(variance, NOTHING_LEFT))
    return math.erfc(z / math.sqrt(2)) / 2 < RARE
