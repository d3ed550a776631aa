"""Check the labels of a classifier."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecturelib.base.advice import NUMBERS
from lecturelib.base.numbers import check_complete, is_one_column
from lecturelib.base.types import Array, Indices

MANY_CLASSES = 20  # more different numbers than this are measurements, unless they repeat
ROWS_PER_CLASS = 3  # this often, on average


def check_labels(y: Any) -> tuple[NDArray[Any], Indices]:
    """Return the sorted classes, and the position among them of each row's label."""
    # In a list of text, NumPy would turn a NaN into the label "nan".
    check_complete(y if hasattr(y, "dtype") else np.array(y, dtype=object), "y")
    values = np.asarray(y)
    if values.ndim == 0 or not is_one_column(values):
        raise ValueError(
            f"y must be one column of labels, but its shape is {values.shape}. "
            "Turn one-hot columns into labels with argmax(axis=1)."
        )
    try:
        classes, labels = np.unique(values.ravel(), return_inverse=True)
    except TypeError:
        raise TypeError("y mixes kinds of label; convert them with .astype(str).") from None
    if len(classes) < 2:
        raise ValueError(f"y has at most one class, {classes.tolist()}; it needs two or more.")
    if all(isinstance(label, NUMBERS) for label in classes):
        _refuse_measurements(classes.astype(float), len(labels))
    return classes, labels


def _refuse_measurements(classes: Array, n: int) -> None:
    """Refuse numbers that stand for amounts, each of which would become a class of its own."""
    count = len(classes)
    fractional = (classes % 1).any()
    proportions = fractional and classes[0] >= 0 and classes[-1] <= 1
    too_many = count > MANY_CLASSES and n < ROWS_PER_CLASS * count
    consecutive = (np.diff(classes) == 1).all()
    seldom_repeated = n < 2 * count and not consecutive
    measurements = too_many or (count > 2 and (fractional or seldom_repeated))
    if proportions or measurements:
        raise ValueError(
            f"y has {count} different values in {n} rows, such as {classes[count // 2]:g}, so it "
            "looks like a proportion or a measurement, not like classes. For proportions, give "
            "each trial its own row, with y = 0 or 1 (np.repeat helps). For a measurement, use "
            "fit_ols, or a threshold such as y > 0. If they really are labels, pass y.astype(str)."
        )
