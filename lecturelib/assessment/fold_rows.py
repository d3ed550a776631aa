"""Read one side of a fold: row numbers, a mask, or a table's labels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecturelib.base.inputs import row_labels
from lecturelib.base.types import Indices

BY_POSITION = "For row numbers, call table.reset_index(drop=True) before you make X, y and folds."


def row_numbers(rows: Any, n: int, labels: Any) -> Indices:
    """Return the positions of these among n rows, whose pandas labels are `labels`, or None."""
    if isinstance(rows, slice):
        return np.arange(n)[rows]
    values = np.asarray(rows)
    if values.dtype == bool and values.shape == (n,):
        _check_mask_labels(row_labels(rows), labels)
        return np.flatnonzero(values)
    is_index = hasattr(rows, "get_indexer")
    if is_index and labels is not None:
        if not (labels.is_unique and rows.isin(labels).all()):
            raise ValueError(f"Each label in folds must name one row of the data. {BY_POSITION}")
        return np.asarray(labels.get_indexer(rows), np.intp)
    numbers = _check_numbers(values, n)
    # Splitters count the rows upwards. Numbers in another order may be a shuffled table's labels.
    is_unsorted = (np.diff(numbers) < 0).any()
    if is_unsorted and (is_index or _name_other_rows(numbers, labels)):
        raise ValueError(
            "The numbers in folds could be positions or a shuffled table's labels. For labels, "
            f"pass X as a table, and parts of X.index as they are. {BY_POSITION}"
        )
    return numbers


def _check_mask_labels(mask_labels: Any, labels: Any) -> None:
    if labels is not None and mask_labels is not None and list(mask_labels) != list(labels):
        raise ValueError(
            "A mask in folds is labelled differently from the rows of the data. "
            "Pair them by label with mask.loc[X.index], or by position with .to_numpy()."
        )


def _check_numbers(values: NDArray[Any], n: int) -> Indices:
    """Return row numbers from 0 to n − 1; negative ones count from the end."""
    is_whole = values.dtype.kind in "iu" or not values.size
    if values.ndim != 1 or not is_whole or ((values < -n) | (values >= n)).any():
        raise ValueError(
            f"folds must give (train, test) pairs of row numbers below {n}, of masks with {n} "
            "entries, or of parts of the table's index."
        )
    numbers = values.astype(np.intp) % n
    if n > 2 and len(numbers) == n and numbers.max() <= 1:
        raise ValueError("folds has a mask of 0 and 1; convert it with .astype(bool).")
    return numbers


def _name_other_rows(numbers: Indices, labels: Any) -> bool:
    """Say whether these row numbers are all labels too, but not of the same rows."""
    if labels is None or labels.inferred_type != "integer":
        return False
    return bool(np.isin(numbers, labels).all() and (labels[numbers] != numbers).any())
