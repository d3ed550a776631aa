"""Compare a student's result with the expected one, whatever container it comes in."""

from collections.abc import Collection, Iterator, Mapping, Set
from dataclasses import dataclass, fields, is_dataclass, replace
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

ROUNDING = 1e-9  # a share of a number that is put down to rounding
INTEGER = int | np.integer | np.bool_


@dataclass(frozen=True)
class Tolerance:
    """How close two results must be, in whatever units they are."""

    relative: float
    margin: float
    peers: tuple[Any, ...] = ()  # the same part of the answer in every case
    size_of_zero: float = 0.0  # for a part that is exactly zero, and so has no size of its own
    any_overflow: bool = False  # a known mistake overflows to inf or NaN, depending on the method

    def for_answers(self, answers: list[Any]) -> "Tolerance":
        """Learn the usual sizes from the answers to all the cases."""
        smallest = min(filter(None, _sizes(tuple(answers))), default=0.0)
        return replace(self, peers=tuple(answers), size_of_zero=smallest)

    def agree(self, actual: Any, expected: Any) -> bool:
        """Compare numbers within the tolerance, containers part by part, and the rest exactly."""
        return next(self.clashes(actual, expected), None) is None

    def clashes(self, actual: Any, expected: Any) -> Iterator[str]:
        """Yield a sentence for each part that differs, or "" where the values speak for it."""
        got, wanted = _numbers(actual), _numbers(expected)
        if isinstance(expected, BaseException):
            if type(actual) is not type(expected):
                yield ""
        elif clash := _form_clash(actual, expected, got, wanted):
            yield clash
        elif (theirs := _parts(expected)) is not None:
            yield from self._clashes_by_part(_parts_like(actual, expected), theirs)
        elif wanted is None:
            if not _equal(actual, expected):
                yield ""
        elif got is None or not self._close(got.ravel(), wanted.ravel()):
            yield ""

    def _clashes_by_part(self, mine: list[Any] | None, theirs: list[Any]) -> Iterator[str]:
        if mine is None or len(mine) != len(theirs):
            yield ""
            return
        other_cases = [_parts(peer) or [] for peer in self.peers]
        for index, part in enumerate(mine):
            peers = tuple(case[index] for case in other_cases if index < len(case))
            yield from replace(self, peers=peers).clashes(part, theirs[index])

    def _close(self, got: NDArray[Any], wanted: NDArray[Any]) -> bool:
        if _whole(got) and _whole(wanted):
            return bool(np.all(abs(got.astype(object) - wanted.astype(object)) <= self.margin))
        try:
            allowance = self._allowance(wanted) + self.margin
            got, wanted = got.astype(complex), wanted.astype(complex)
        except OverflowError:  # one of them is an integer that no float can equal
            return False
        if self.any_overflow and not np.isfinite(wanted).all():
            return not np.isfinite(got).all()
        return bool(np.isclose(got, wanted, rtol=0, atol=allowance, equal_nan=True).all())

    def _allowance(self, wanted: NDArray[Any]) -> Any:
        entries = _magnitudes(wanted)
        size = entries.max(initial=0) or self.size_of_zero
        if _whole(wanted):
            return min(ROUNDING * max(size, 1), 0.01)  # for an integer worked out in floats
        # An iteration errs as much in a small entry as in a large one. Allow for that, up to 1%.
        largest = max([size, *_sizes(self.peers)])
        noise = np.minimum(self.relative / 10 * largest, entries / 100)
        noise[entries <= ROUNDING * size] = self.relative / 10 * size  # a zero has no 1%
        return np.maximum(self.relative * entries, noise)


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


def _form_clash(
    actual: Any, expected: Any, got: NDArray[Any] | None, wanted: NDArray[Any] | None
) -> str | None:
    """Name a wrong count of results, a wrong shape or wrong labels."""
    if isinstance(expected, tuple):
        count = len(_items(actual) or [actual]) if expected else 0
        if count != len(expected):
            return f"Return {len(expected)} results; yours has {count}."
    elif got is not None and wanted is not None:
        both_one_number = got.size == wanted.size == 1
        if got.shape != wanted.shape and not both_one_number:
            return f"The shape should be {wanted.shape}, and yours is {got.shape}."
    for mine, theirs in zip(_labels(actual), _labels(expected), strict=False):
        if mine and theirs and mine != theirs:
            return f"The labels should be {shown(theirs)}, and yours are {shown(mine)}."
    return None


def _labels(value: Any) -> list[list[Any] | None]:
    """Return the labels on each axis, or None where pandas has only numbered the places."""
    if isinstance(value, tuple):
        return [list(getattr(value, "_fields", ()))]
    axes = value.axes if isinstance(value, pd.Series | pd.DataFrame) else []
    return [None if axis.equals(pd.RangeIndex(len(axis))) else list(axis) for axis in axes]


def _parts(expected: Any) -> list[Any] | None:
    """Split an answer into parts that may differ in units or type. An array of numbers is one."""
    if (named := _by_name(expected)) is not None:
        return list(named.values())
    if isinstance(expected, pd.DataFrame):
        return [column.to_numpy() for _, column in expected.items()]
    if isinstance(expected, list) and all(isinstance(item, float) for item in expected):
        return None
    if isinstance(expected, tuple | list) or _numbers(expected) is None:
        return _items(expected)
    return None


def _parts_like(actual: Any, expected: Any) -> list[Any] | None:
    """Split a result as `expected` is split, if it can be."""
    if (theirs := _by_name(expected)) is not None:
        mine = _by_name(actual)
        if mine is None or mine.keys() != theirs.keys():
            return None
        return [mine[name] for name in theirs]
    if isinstance(expected, pd.DataFrame):
        table = np.asarray(actual, dtype=object)
        return list(table.T) if table.ndim == 2 else None
    return _items(actual)


def _by_name(value: Any) -> Mapping[Any, Any] | None:
    if is_dataclass(type(value)):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return value if isinstance(value, Mapping) else None


def _items(value: Any) -> list[Any] | None:
    """Return the items of an ordered container (of a table, its rows), or None."""
    if hasattr(value, "__array__"):
        return list(np.asarray(value)) if np.ndim(value) else None
    ordered = isinstance(value, Collection) and not isinstance(value, str | bytes | Set | Mapping)
    return list(value) if ordered else None


def _equal(actual: Any, expected: Any) -> bool:
    """Ask only the expected value, since the other might claim to equal anything."""
    actual = actual.item() if isinstance(actual, np.generic) else actual
    expected = expected.item() if isinstance(expected, np.generic) else expected
    actual = set(actual) if isinstance(actual, Set) else actual
    kind: Any = type(expected)
    return kind.__eq__(expected, actual) is True


def one_number(value: Any) -> float | None:
    """Return the one real number that `value` holds, as an int if it has an integer type."""
    array = _numbers(value)
    if array is None or array.size != 1 or np.iscomplexobj(array):
        return None
    return int(array.item()) if _whole(array) else float(array.item())


def _numbers(value: Any) -> NDArray[Any] | None:
    """Return an array of the numbers in `value`, or None if it is ragged or holds other things."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        return None
    numeric = array.dtype.kind in "biufc" or all(isinstance(v, Number) for v in array.flat)
    return array if numeric else None


def _whole(array: NDArray[Any]) -> bool:
    return array.dtype.kind in "biu" or all(isinstance(entry, INTEGER) for entry in array.flat)


def _magnitudes(array: NDArray[Any]) -> NDArray[np.float64]:
    return np.asarray(np.nan_to_num(abs(array.astype(complex)), posinf=0))


def _sizes(expected: Any) -> Iterator[float]:
    if (parts := _parts(expected)) is not None:
        for part in parts:
            yield from _sizes(part)
    elif (numbers := _numbers(expected)) is not None and not _whole(numbers):
        yield _magnitudes(numbers).max()
