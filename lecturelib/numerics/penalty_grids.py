"""Default grids of penalties, and how deep cross-validation takes them."""

from collections.abc import Callable

import numpy as np

from lecturelib.base.types import EPS, Array

FEWEST = 100  # penalties in a grid
PER_DECADE = 8  # and at least so many for each factor of ten
FLAT = 1e-4  # errors that differ by less than this fraction will not change any further
WORTHWHILE = 0.99  # a deeper grid must bring the least error below this fraction
EXTRA_DECADES = 4, 8, 12  # how much deeper to look, in turn


def penalty_grid(largest: float, decades: float) -> Array:
    """Return penalties that fall from the largest, over so many factors of ten."""
    return largest * np.logspace(0, -decades, max(FEWEST, round(PER_DECADE * decades)))


def deepen(errors: Callable[[Array], Array], lams: Array) -> tuple[Array, Array]:
    """Return a grid and its errors, deepened until its lower end holds no more promise."""
    top = lams[0]
    decades = round(np.log10(top) - np.log10(lams[-1]))
    fold_mse = errors(lams)
    for extra in EXTRA_DECADES:
        mse = fold_mse.mean(axis=0)
        if _is_deep_enough(lams, mse):
            break
        deeper = penalty_grid(top, decades + extra)
        deeper_mse = errors(deeper)
        least_is_inside = mse.argmin() < len(mse) - 1
        if least_is_inside and deeper_mse.mean(axis=0).min() > WORTHWHILE * mse.min():
            break
        lams, fold_mse = deeper, deeper_mse
    return lams, fold_mse


def _is_deep_enough(lams: Array, mse: Array) -> bool:
    """Say whether the error has levelled off, or has passed its least and is rising."""
    last_two_decades = mse[lams <= 10**2 * lams[-1]]
    last_decade = last_two_decades[len(last_two_decades) // 2 :]
    flat = np.ptp(last_decade) <= FLAT * mse.min() + EPS * mse[0]
    rising = mse.min() < last_two_decades.min() and last_decade[-1] > last_decade[0]
    return bool(flat or rising)
