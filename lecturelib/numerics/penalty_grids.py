"""Default grids of penalties, and how deep cross-validation takes them."""

from collections.abc import Callable

import numpy as np

from lecturelib.base.types import EPS, Array

FLAT = 1e-4  # errors that differ by less than this fraction will not change any further
WORTHWHILE = 0.99  # a deeper grid must bring the least error below this fraction
EXTRA_DECADES = 4, 8, 12  # how much deeper to look, in turn


def penalty_grid(largest: float, decades: float) -> Array:
    """Return at least 100 falling penalties, and at least 8 for each factor of ten."""
    return largest * np.logspace(0, -decades, max(100, round(8 * decades)))


def deepen(errors: Callable[[Array], Array], lams: Array) -> tuple[Array, Array]:
    """Return a grid and its errors, deepened until its lower end holds no more promise."""
    top, decades = lams[0], round(np.log10(lams[0]) - np.log10(lams[-1]))
    fold_mse = errors(lams)
    for extra in EXTRA_DECADES:
        mse = fold_mse.mean(axis=0)
        end = mse[lams <= 100 * lams[-1]]  # the last two decades
        flat = np.ptp(end[len(end) // 2 :]) <= FLAT * mse.min() + EPS * mse[0]
        if flat or (mse.min() < end.min() and end[-1] > end[len(end) // 2]):
            break
        deeper = penalty_grid(top, decades + extra)
        deeper_mse = errors(deeper)
        if mse.argmin() < len(mse) - 1 and deeper_mse.mean(axis=0).min() > WORTHWHILE * mse.min():
            break  # the minimum was inside the grid after all
        lams, fold_mse = deeper, deeper_mse
    return lams, fold_mse
