"""Read a result, whatever container it comes in: its numbers, parts and labels, or as text."""

from collections.abc import Collection, Mapping, Set
from dataclasses import fields, is_dataclass
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

INTEGER = int | np.integer | np.bool_


def numbers_in(value: Any) -> NDArray[Any] | None:
    """Return an array of the numbers in `value`, or None if it is ragged or holds other things."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        return None
    numeric = array.dtype.kind in "biufc" or all(isinstance(v, Number) for v in array.flat)
    return array if numeric else None


def one_number(value: Any) -> float | None:
    """Return the one real number that `value` holds, as an int if it has an integer type."""
    array = numbers_in(value)
    if array is None or array.size != 1 or np.iscomplexobj(array):
        return None
    return int(array.item()) if is_whole(array) else float(array.item())


def is_whole(array: NDArray[Any]) -> bool:
    """Tell whether every entry has an integer or boolean type."""
    return array.dtype.kind in "biu" or all(isinstance(entry, INTEGER) for entry in array.flat)


def parts_of(expected: Any) -> list[Any] | None:
    """Split an answer into parts that may differ in units or type. An array of numbers is one."""
    if (named := _by_name(expected)) is not None:
        return list(named.values())
    if isinstance(expected, pd.DataFrame):
        return [column.to_numpy() for _, column in expected.items()]
    if isinstance(expected, list) and all(isinstance(item, float) for item in expected):
        return None
    if isinstance(expected, tuple | list) or numbers_in(expected) is None:
        return items_of(expected)
    return None


def parts_like(actual: Any, expected: Any) -> list[Any] | None:
    """Split a result as `expected` is split, if it can be."""
    if (wanted := _by_name(expected)) is not None:
        got = _by_name(actual)
        if got is None or got.keys() != wanted.keys():
            return None
        return [got[name] for name in wanted]
    if isinstance(expected, pd.DataFrame):
        table = np.asarray(actual, dtype=object)
        return list(table.T) if table.ndim == 2 else None
    return items_of(actual)


def items_of(value: Any) -> list[Any] | None:
    """Return the items of an ordered container (of a table, its rows), or None."""
    if hasattr(value, "__array__"):
        return list(np.asarray(value)) if np.ndim(value) else None
    ordered = isinstance(value, Collection) and not isinstance(value, str | bytes | Set | Mapping)
    return list(value) if ordered else None


def labels_of(value: Any) -> list[list[Any]]:
    """Return the labels on each axis. Where pandas has only numbered the places, there are none."""
    if isinstance(value, tuple):
        return [list(getattr(value, "_fields", ()))]
    axes = value.axes if isinstance(value, pd.Series | pd.DataFrame) else []
    return [[] if axis.equals(pd.RangeIndex(len(axis))) else list(axis) for axis in axes]


def shown(value: Any) -> str:
    """Write a value briefly, and the same way on every version of NumPy."""
    if isinstance(value, tuple | list):
        parts = ", ".join(map(shown, value))
        return f"[{parts}]" if isinstance(value, list) else f"({parts})"
    if isinstance(value, Mapping):
        parts = ", ".join(f"{shown(key)}: {shown(part)}" for key, part in value.items())
        return "{" + parts + "}"
    if isinstance(value, np.ndarray | np.generic | float):
        text = np.array2string(np.asarray(value), precision=6, threshold=60, separator=", ")
        return text if np.ndim(value) < 2 else f"\n{text}".replace("\n", "\n    ")
    return getattr(value, "__name__", None) or repr(value)


def _by_name(value: Any) -> Mapping[Any, Any] | None:
    if is_dataclass(type(value)):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return value if isinstance(value, Mapping) else None
