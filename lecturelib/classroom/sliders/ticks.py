"""Tell which ticks a frame gets hold of. They are most of a figure, and few frames need any."""

from collections import UserList
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from matplotlib.axis import Axis, Tick

Report = Callable[[Iterable[Tick]], object]


def tick_lists(axis: Axis) -> tuple[list[Tick], list[Tick]]:
    """Return the two lists through which matplotlib finds every tick of `axis`."""
    return axis.majorTicks, axis.minorTicks


@contextmanager
def reporting_ticks(axes: Sequence[Axis], report: Report) -> Iterator[None]:
    """Within this block, pass ticks to `report` before one of the `axes` gives them out."""
    lists = [(axis, *tick_lists(axis)) for axis in axes]
    for axis, major, minor in lists:
        vars(axis).update(majorTicks=Reported(major, report), minorTicks=Reported(minor, report))
    try:
        yield
    finally:
        for axis, major, minor in lists:
            vars(axis).update(majorTicks=major, minorTicks=minor)


class Reported(UserList[Tick]):
    """Stands in for a list of ticks. Indexing reports those it finds, and any other use all."""

    def __init__(self, ticks: Iterable[Tick], report: Report = lambda _: None) -> None:
        self._ticks, self._report = list(ticks), report

    @property
    def data(self) -> list[Tick]:  # type: ignore[override]
        """The list on which UserList's methods work."""
        self._report(self._ticks)
        return self._ticks

    def __len__(self) -> int:
        return len(self._ticks)

    def __getitem__(self, index: Any) -> Any:
        found = self._ticks[index]
        self._report(found if isinstance(index, slice) else [found])
        return found
