"""Derivatives by central differences, with steps that suit any units and a parameter at zero."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lecturelib.base.types import EPS, Array

FIRST_STEP = 6e-6  # of the parameter: the cube root of EPS
ACCURATE = 1e-9  # the relative error of a derivative at which its step is good enough
USELESS = 0.1  # and at which it tells nothing
LARGEST_CHANGE = 1e3  # of a step from one try to the next
OVERSHOOT = 10  # a new step aims at an error this many times under ACCURATE
REAL_BEND = 4  # roundings: a second difference adds up those of four values
TRIES = 25  # of a step; enough to cross 70 decades

Function = Callable[[Array], Array]


class Derivatives(NamedTuple):
    """The Jacobian, the relative error of each of its columns, and the steps that gave them.

    A column that no step could find is zero. Its error is NaN if the function was never defined.
    """

    J: Array
    errors: Array
    steps: Array


@np.errstate(all="ignore")  # a trial step may overflow
def differentiate(
    function: Function, theta: Array, middle: Array, size: float, steps: Array | None = None
) -> Derivatives:
    """Differentiate at θ, where the function is `middle`, made from numbers of length `size`."""
    if steps is None:
        steps = FIRST_STEP * np.where(theta == 0, 1, np.abs(theta))
    rounding = 2 * EPS * size  # of a difference of two values
    found = [_partial(function, theta, middle, rounding, j, step) for j, step in enumerate(steps)]
    columns, errors, steps_taken = map(np.array, zip(*found, strict=True))
    return Derivatives(columns.T, errors, steps_taken)


def _partial(
    function: Function, theta: Array, middle: Array, rounding: float, j: int, step: float
) -> tuple[Array, float, float]:
    """Adjust the step until the function changes by far more than it rounds, yet hardly bends."""
    best, least_error, best_step = np.zeros(len(middle)), USELESS, step
    was_defined = False
    for _ in range(TRIES):
        up, down = theta.copy(), theta.copy()
        up[j] += step
        down[j] -= step
        rise, fall = function(up) - middle, middle - function(down)
        change, bending = rise + fall, rise - fall
        length, bend = np.linalg.norm(change), np.linalg.norm(bending)
        if not np.isfinite(length):
            step /= LARGEST_CHANGE
            continue
        was_defined = True
        from_rounding = rounding / length if length else np.inf
        from_bending = (bend / length) ** 2 if bend > REAL_BEND * rounding else 0.0
        error = from_rounding + from_bending
        if error < least_error:
            best = change / (up[j] - down[j])
            least_error, best_step = error, step
        elif least_error < USELESS:  # the last try was better
            break
        if error < ACCURATE:
            break
        if from_bending >= from_rounding:
            step /= min(np.sqrt(OVERSHOOT * from_bending / ACCURATE), LARGEST_CHANGE)
        else:
            step *= min(OVERSHOOT * from_rounding / ACCURATE, LARGEST_CHANGE)
    return best, least_error if was_defined else np.nan, best_step
