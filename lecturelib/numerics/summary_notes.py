"""The sentences beneath a summary, which say why its error bars may not be believed."""

import math
from collections.abc import Iterator

import numpy as np

from lecturelib.base.types import Array, Mask
from lecturelib.numerics.p_values import chi2_tail
from lecturelib.numerics.residual_patterns import (
    RARE,
    bent_axis,
    deciding_row,
    fanning_axis,
    neighbour_correlation,
)
from lecturelib.numerics.residuals import Axis, Residuals

RARE_CHI2 = RARE / 2  # for each of its two tails
RARE_CHI2_OF_COUNTS = RARE / 10  # a few counts give χ² a longer tail than it should have
WRONG_SIZE = 1.1  # error bars that are off by less than this factor are good enough
FEWEST_INDEPENDENT = 5  # however alike neighbours are, a series is worth this many rows


def size_notes(chi2: float, dof: int, counts: bool) -> Iterator[str]:
    """Say so if χ² is too large or too small for its degrees of freedom."""
    p = chi2_tail(chi2, dof)
    rare = RARE_CHI2_OF_COUNTS if counts else RARE_CHI2
    if not min(p, 1 - p) < rare:  # also if p is NaN
        return
    ratio = math.sqrt(chi2 / dof)
    if 1 / WRONG_SIZE < ratio < WRONG_SIZE:
        return
    size = "large" if chi2 > dof else "small"
    finding = f"χ² is implausibly {size}: the residuals are {ratio:.2f} times the size that "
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
        its_own_column = (residuals.rows == row).astype(float)[:, None]
        residuals = residuals.after_fitting(its_own_column)
    if residuals.dof < 2 or not residuals.e.any():
        return

    sample = residuals.sample()
    bend = bent_axis(sample, axes, sample.dof)
    straightened = residuals.after_fitting(residuals.cubic(bend)) if bend else residuals
    r = neighbour_correlation(straightened) if in_order else None
    independent: float = sample.dof
    if r is not None:  # slow noise makes bends and fans by chance, as if there were fewer rows
        worth = (1 - r) / (1 + r) * residuals.dof
        independent = min(sample.dof, max(worth, FEWEST_INDEPENDENT))
    if bend and (r is None or bent_axis(sample, [bend], independent)):
        yield (
            f"The residuals curve along {bend.name}: the model misses something, so try a "
            "logarithm or a further term, such as a square or an interaction (lecture 17)."
        )
    if r is not None:
        yield (
            f"Neighbouring residuals are alike (correlation {r:.2f}), taking the rows to be in "
            "the order of measurement: if the model is right, its error bars are probably too "
            "small, so give sigma a covariance matrix or resample in blocks (lecture 18)."
        )

    if robust:
        return
    if bend:
        sample = straightened.sample()
    if fan := fanning_axis(sample, axes, min(independent, sample.dof)):
        yield (
            f"The spread of the residuals changes along {fan.name}: use summary(robust=True), "
            "or give each row its own sigma (lecture 17)."
        )


def is_sorted_by(y: Array, columns: Array) -> bool:
    """Say whether only y explains the order of the rows. Times of events rise with their number."""
    steps = np.diff(y)
    if not _one_way(steps[steps != 0]):
        return False
    return not _one_way(np.diff(columns, axis=0)).any()


def _one_way(steps: Array) -> Mask:
    """Say, for each column, whether all steps rise or all fall."""
    return np.asarray((steps > 0).all(axis=0) | (steps < 0).all(axis=0))
