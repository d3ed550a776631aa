"""Turn what the user gave into finite float64 numbers, or refuse it."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecturelib.base.advice import DUMMIES, NUMBERS, place, refuse_non_numbers
from lecturelib.base.types import Array

LARGEST_EXACT = 2**53  # float64 holds every integer up to this
NARROW = 1e-10  # differences that are a smaller share of such an integer keep under six digits


def as_numbers(values: Any, name: str) -> Array:
    """Convert to a float64 array of any shape that is not empty and holds only finite numbers."""
    if hasattr(values, "toarray"):
        raise TypeError(f"{name} is a sparse matrix; convert it with .toarray().")
    label = column_name(values)
    if label is not None and not name.startswith("column"):
        name = f"column {label!r} of {name}"
    if is_categorical(values):
        raise TypeError(
            f"{name} holds categories, not numbers. Give each its own column with {DUMMIES} "
            "If they are amounts, convert them with .astype(float), or in polars with "
            ".cast(pl.String).cast(pl.Float64)."
        )
    try:
        raw = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length; make them equal.") from None
    if raw.size == 0:
        raise ValueError(
            f"{name} is empty (shape {raw.shape}): it has no rows or no columns. If dropna() took "
            'every row, first remove blank columns with table.dropna(axis=1, how="all").'
        )
    if raw.dtype == object:
        kinds = set(map(type, raw.flat))
        if all(issubclass(kind, NUMBERS) for kind in kinds):
            raw = raw.astype(np.float64)
    check_complete(values if np.ma.isMaskedArray(values) else raw, name)
    if raw.dtype.kind not in "biuf":
        refuse_non_numbers(raw, name)
    if raw.dtype.kind in "iu" and raw.ndim:
        _check_digits(raw, name)
    return raw.astype(np.float64, copy=False)


def is_categorical(values: Any) -> bool:
    """Say whether a column or table of pandas, polars or Arrow has a type for categories."""
    if isinstance(values, np.ndarray):
        return False
    column_kind = getattr(values, "dtype", getattr(values, "type", None))  # Arrow says "type"
    kinds = getattr(values, "dtypes", ()) if column_kind is None else [column_kind]
    names = (str(kind).lower() for kind in kinds if not isinstance(kind, np.dtype))
    return any(name.startswith(("categor", "enum", "dictionary")) for name in names)


def column_name(values: Any) -> str | None:
    """Return the name of a Series, if it has one."""
    label = getattr(values, "name", None)
    return None if label is None or str(label) == "" else str(label)


def as_vector(values: Any, name: str) -> Array:
    """Convert to one finite number per row; a single column counts as a vector."""
    numbers = as_numbers(values, name)
    if not is_one_column(numbers):
        raise ValueError(
            f"{name} must be a single column, but its shape is {numbers.shape}. "
            "Pick one column or row, or flatten a grid with .ravel()."
        )
    return numbers.reshape(-1)


def is_one_column(values: NDArray[Any]) -> bool:
    """Say whether the shape is (), (n,) or (n, 1)."""
    return values.shape[1:] in ((), (1,))


def check_complete(values: Any, name: str) -> None:
    """Refuse missing, masked and infinite entries, among numbers or among text labels."""
    raw = np.asarray(values)
    if np.ma.is_masked(values):
        bad = np.ma.getmaskarray(values)
    elif raw.dtype.kind in "fmM":
        bad = ~np.isfinite(raw)
    elif raw.dtype.kind == "O":
        bad = np.vectorize(_is_missing, otypes=[bool])(raw)
    else:
        return
    if bad.any():
        raise ValueError(
            f"{name} has {bad.sum()} missing (NaN, masked) or infinite value(s)"
            f"{place(*np.argwhere(bad)[0])}. Drop those rows from X and y together, as "
            "table.dropna() does for missing values, or fill them in."
        )


def _check_digits(integers: NDArray[Any], name: str) -> None:
    """Refuse a column of integers whose differences float64 would round away."""
    low, high = integers.min(axis=0), integers.max(axis=0)
    size = np.abs(1.0 * high)  # in floats, which cannot overflow
    spread = 1.0 * high - low
    if np.any((size > LARGEST_EXACT) & (high > low) & (spread < NARROW * size)):
        raise ValueError(
            f"{name} holds integers that differ only in their last digits, which float64 cannot "
            "keep. Subtract a typical value from them first."
        )


def _is_missing(entry: Any) -> bool:
    # pandas' NA and NaT are recognised by name, so that pandas need not be imported.
    is_nan = isinstance(entry, float | np.floating) and math.isnan(entry)
    return is_nan or type(entry).__name__ in ("NoneType", "NAType", "NaTType")
