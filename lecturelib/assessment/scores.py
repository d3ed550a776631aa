"""How close predictions are to their targets."""

from typing import Any

import numpy as np

from lecturelib.base.inputs import check_same_rows
from lecturelib.base.numbers import as_vector
from lecturelib.base.types import Array
from lecturelib.numerics.arithmetic import within_rounding


def mse(y: Any, predicted: Any) -> float:
    """Return the mean squared error Σ(yᵢ − ŷᵢ)² / n.

    >>> mse([1, 2, 3, 4], [1, 2, 3, 6])
    1.0
    """
    _, residual = _targets_and_residual(y, predicted)
    return float(np.mean(residual**2))


def r2(y: Any, predicted: Any) -> float:
    """Return R² = 1 − Σ(yᵢ − ŷᵢ)² / Σ(yᵢ − ȳ)²: 1 is perfect, 0 is no better than the mean.

    A constant y leaves nothing to explain. As in scikit-learn, R² is then 1 for predictions
    that match it and 0 for any others.

    >>> r2([0, 2, 4], [0, 2, 2])
    0.5
    """
    targets, residual = _targets_and_residual(y, predicted)
    if within_rounding(targets - targets[0], targets):
        return float(within_rounding(residual, targets))
    deviation = targets - targets.mean()
    unit = np.abs(deviation).max()  # so that the squares neither overflow nor underflow
    return float(1 - np.sum((residual / unit) ** 2) / np.sum((deviation / unit) ** 2))


def _targets_and_residual(y: Any, predicted: Any) -> tuple[Array, Array]:
    targets, predictions = as_vector(y, "y"), as_vector(predicted, "predicted")
    check_same_rows(y, predicted, ("y", "predicted"))
    return targets, targets - predictions
