"""Compare a student's result with the expected one, whatever container it comes in."""

from collections.abc import Collection, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


@dataclass(frozen=True)
class Tolerance:
    """How close two numbers must be: `relative` times the expected one, plus `absolute`."""

    relative: float
    absolute: float
    any_overflow: bool = False

    def agree(self, actual: Any, expected: Any) -> bool:
        """Compare numbers within the tolerance, containers part by part, and the rest exactly."""
        if isinstance(actual, BaseException) or isinstance(expected, BaseException):
            return type(actual) is type(expected)
        if isinstance(expected, Mapping):
            return (
                isinstance(actual, Mapping)
                and actual.keys() == expected.keys()
                and all(self.agree(actual[key], value) for key, value in expected.items())
            )
        if _labels_shuffled(actual, expected):
            return False
        got, wanted = _numbers(actual), _numbers(expected)
        if wanted is not None and not isinstance(expected, tuple):
            return got is not None and self._close(np.squeeze(got), np.squeeze(wanted))
        mine, theirs = _parts(actual), _parts(expected)
        if mine is None or theirs is None:
            return mine is theirs and (actual == expected) in (True, np.True_)
        return len(mine) == len(theirs) and all(map(self.agree, mine, theirs))

    def fail_alike(self, actual: Any, mistaken: Any) -> bool:
        """Compare with a known mistake, whose overflow is inf or NaN depending on the method."""
        return replace(self, any_overflow=True).agree(actual, mistaken)

    def _close(self, got: NDArray[Any], wanted: NDArray[Any]) -> bool:
        if got.shape != wanted.shape:
            return False
        if self.any_overflow and not np.isfinite(wanted).all():
            return not np.isfinite(got).all()
        return np.allclose(got, wanted, self.relative, self.absolute, equal_nan=True)


def shape_clash(actual: Any, expected: Any) -> Iterator[str]:
    """Name both shapes of each result whose shape is not the expected one."""
    if isinstance(expected, tuple):
        parts = _parts(actual) or [actual]
        if len(parts) != len(expected):
            yield f"Return {len(expected)} results; yours has {len(parts)}."
        else:
            for pair in zip(parts, expected, strict=True):
                yield from shape_clash(*pair)
        return
    got, wanted = _numbers(actual), _numbers(expected)
    if got is not None and wanted is not None and np.squeeze(got).shape != np.squeeze(wanted).shape:
        yield f"The shape should be {wanted.shape}, and yours is {got.shape}."


def shown(value: Any) -> str:
    """Write a value briefly, and the same way on every version of NumPy."""
    if isinstance(value, tuple | list):
        parts = ", ".join(map(shown, value))
        return f"[{parts}]" if isinstance(value, list) else f"({parts})"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{shown(key)}: {shown(part)}" for key, part in value.items()) + "}"
    if isinstance(value, np.ndarray | np.generic | float):
        text = np.array2string(np.asarray(value), precision=6, threshold=60, separator=", ")
        return text if np.ndim(value) < 2 else "\n    " + text.replace("\n", "\n    ")
    return getattr(value, "__name__", None) or repr(value)


def _labels_shuffled(actual: Any, expected: Any) -> bool:
    """Tell whether two tables put the same names on different rows or columns."""
    if not all(isinstance(table, pd.Series | pd.DataFrame) for table in (actual, expected)):
        return False
    pairs = zip(actual.axes, expected.axes, strict=False)
    names = ([[name for name in axis if isinstance(name, str)] for axis in pair] for pair in pairs)
    return any(mine != theirs and sorted(mine) == sorted(theirs) for mine, theirs in names)


def _numbers(value: Any) -> NDArray[Any] | None:
    """Return an array of the numbers in `value`, or None if it is ragged or holds other things."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        return None
    numeric = array.dtype.kind in "biufc" or all(isinstance(v, Number) for v in array.flat)
    return array.astype(complex) if numeric else None


def _parts(value: Any) -> list[Any] | None:
    """Return the items of an ordered container (of a table, its rows), or None."""
    if hasattr(value, "__array__"):
        return list(np.asarray(value)) if np.ndim(value) else None
    ordered = isinstance(value, Collection) and not isinstance(value, str | bytes | Set | Mapping)
    return list(value) if ordered else None
