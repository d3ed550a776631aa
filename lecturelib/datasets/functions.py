"""Known curves and surfaces, from which the lectures make data."""

from typing import Any

import numpy as np

from lecturelib.base.numbers import as_numbers
from lecturelib.base.types import Array


def two_bumps(x: Any) -> Array:
    """Return f(x) = exp(−x²) + 1.5 exp(−(x − 2)²)."""
    points = as_numbers(x, "x")
    return np.exp(-(points**2)) + 1.5 * np.exp(-((points - 2) ** 2))


def runge(x: Any) -> Array:
    """Return Runge's function 1/(1 + 25x²), which polynomials fit badly near x = ±1."""
    return 1 / (1 + 25 * as_numbers(x, "x") ** 2)


def franke(x: Any, y: Any) -> Array:
    """Return Franke's surface, two peaks and a dip on the unit square; x and y broadcast."""
    u, v = 9 * as_numbers(x, "x"), 9 * as_numbers(y, "y")
    return (
        0.75 * np.exp(-((u - 2) ** 2 + (v - 2) ** 2) / 4)
        + 0.75 * np.exp(-((u + 1) ** 2) / 49 - (v + 1) / 10)
        + 0.5 * np.exp(-((u - 7) ** 2 + (v - 3) ** 2) / 4)
        - 0.2 * np.exp(-((u - 4) ** 2) - (v - 7) ** 2)
    )
