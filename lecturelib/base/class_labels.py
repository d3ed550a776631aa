"""Check the labels of a classifier."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecturelib.base.advice import NUMBERS
from lecturelib.base.numbers import check_complete
from lecturelib.base.types import Array, Indices


def check_labels(y: Any) -> tuple[NDArray[Any], Indices]:
    """Return the sorted classes, and the position among them of each row's label."""
    # In a list of text, NumPy would turn a NaN into the label "nan".
    check_complete(y if hasattr(y, "dtype") else np.array(y, dtype=object), "y")
    values = np.asarray(y)
    if values.ndim == 0 or values.shape[1:] not in ((), (1,)):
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
    fractional, count = bool((classes % 1).any()), len(classes)
    proportions = fractional and classes[0] >= 0 and classes[-1] <= 1
    seldom_repeated = count > n / 2 and (np.diff(classes) != 1).any()
    if proportions or count > max(n / 3, 20) or (count > 2 and (fractional or seldom_repeated)):
        raise ValueError(
            f"y has {count} different values in {n} rows, such as {classes[count // 2]:g}, so it "
            "looks like a proportion or a measurement, not like classes. For proportions, give "
            "each trial its own row, with y = 0 or 1 (np.repeat helps). For a measurement, use "
            "fit_ols, or a threshold such as y > 0. If they really are labels, pass y.astype(str)."
        )
