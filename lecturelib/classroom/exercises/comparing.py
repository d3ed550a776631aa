"""Decide whether a student's result agrees with the expected one."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecturelib.classroom.exercises import values

ROUNDING = 1e-9  # a share of a number that is put down to rounding
UNEXPLAINED = ""  # a clash that needs no sentence, since both values are shown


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
        peers = tuple(answers)
        smallest = min((size for size in _sizes(peers) if size > 0), default=0.0)
        return replace(self, peers=peers, size_of_zero=smallest)

    def agree(self, actual: Any, expected: Any) -> bool:
        """Compare numbers within the tolerance, containers part by part, and the rest exactly."""
        return next(self.clashes(actual, expected), None) is None

    def clashes(self, actual: Any, expected: Any) -> Iterator[str]:
        """Yield a sentence, or UNEXPLAINED, for each part that differs."""
        if isinstance(expected, BaseException):
            if type(actual) is not type(expected):
                yield UNEXPLAINED
        elif clash := _shape_clash(actual, expected) or _label_clash(actual, expected):
            yield clash
        elif (parts := values.parts_of(expected)) is not None:
            yield from self._clashes_by_part(values.parts_like(actual, expected), parts)
        elif not self._agree_as_one_part(actual, expected):
            yield UNEXPLAINED

    def _clashes_by_part(self, got: list[Any] | None, wanted: list[Any]) -> Iterator[str]:
        if got is None or len(got) != len(wanted):
            yield UNEXPLAINED
            return
        other_cases = [values.parts_of(peer) or [] for peer in self.peers]
        for index, part in enumerate(got):
            peers = tuple(case[index] for case in other_cases if index < len(case))
            yield from replace(self, peers=peers).clashes(part, wanted[index])

    def _agree_as_one_part(self, actual: Any, expected: Any) -> bool:
        got, wanted = values.numbers_in(actual), values.numbers_in(expected)
        if wanted is None:
            return _equal(actual, expected)
        return got is not None and self._close(got.ravel(), wanted.ravel())

    def _close(self, got: NDArray[Any], wanted: NDArray[Any]) -> bool:
        if values.is_whole(got) and values.is_whole(wanted):
            difference = got.astype(object) - wanted.astype(object)  # Python's ints never overflow
            return bool(np.all(abs(difference) <= self.margin))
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
        if values.is_whole(wanted):
            return min(ROUNDING * max(size, 1), 0.01)  # for an integer worked out in floats
        # An iteration errs as much in a small entry as in a large one. Allow for that, up to 1%.
        largest = max([size, *_sizes(self.peers)])
        noise = np.minimum(self.relative / 10 * largest, entries / 100)
        # A zero has no 1%. Nothing tells one such as r cos(π/2) from a tiny entry in other units.
        zeros = entries <= ROUNDING * size
        noise[zeros] = self.relative / 10 * size
        return np.maximum(self.relative * entries, noise)


def _shape_clash(actual: Any, expected: Any) -> str | None:
    if isinstance(expected, tuple):
        count = len(values.items_of(actual) or [actual])
        if expected and count != len(expected):
            return f"Return {len(expected)} results; yours has {count}."
        return None
    got, wanted = values.numbers_in(actual), values.numbers_in(expected)
    if got is None or wanted is None:
        return None
    if got.shape == wanted.shape or got.size == wanted.size == 1:
        return None
    return f"The shape should be {wanted.shape}, and yours is {got.shape}."


def _label_clash(actual: Any, expected: Any) -> str | None:
    for got, wanted in zip(values.labels_of(actual), values.labels_of(expected), strict=False):
        if got and wanted and got != wanted:
            return (
                f"The labels should be {values.shown(wanted)}, and yours are {values.shown(got)}."
            )
    return None


def _equal(actual: Any, expected: Any) -> bool:
    """Ask only the expected value, since the other might claim to equal anything."""
    actual = actual.item() if isinstance(actual, np.generic) else actual
    expected = expected.item() if isinstance(expected, np.generic) else expected
    actual = set(actual) if isinstance(actual, Set) else actual
    kind: Any = type(expected)
    return kind.__eq__(expected, actual) is True


def _magnitudes(array: NDArray[Any]) -> NDArray[np.float64]:
    magnitudes = abs(array.astype(complex))
    return np.where(np.isfinite(magnitudes), magnitudes, 0)


def _sizes(expected: Any) -> Iterator[float]:
    """Yield the largest magnitude in each part that holds floats."""
    if (parts := values.parts_of(expected)) is not None:
        for part in parts:
            yield from _sizes(part)
    elif (numbers := values.numbers_in(expected)) is not None and not values.is_whole(numbers):
        yield _magnitudes(numbers).max()
