"""Tell which artists a function has changed, and undo whatever it did to their figure.

matplotlib keeps a figure's state in attributes, lists, dicts and arrays. All of those are copied
and put back, so no list of setters has to keep up with it.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from matplotlib import RcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import FigureCanvasBase, RendererBase
from matplotlib.category import UnitData
from matplotlib.figure import Figure, FigureBase
from matplotlib.transforms import Affine2D, Bbox, TransformNode

from lecturelib.classroom.sliders.stores import Copies
from lecturelib.classroom.sliders.ticks import reporting_ticks, tick_lists

PANELS = (FigureBase, Axes)
Group = tuple[Copies, frozenset[Artist]]  # some stores, and the parts that they belong to


def parts(panel: Artist) -> Iterator[Artist]:
    """Yield all that is drawn in a figure or axes: lines, titles, legends, each axis as a whole."""
    for child in panel.get_children():
        if isinstance(child, PANELS):
            yield from parts(child)
        else:
            yield child


def all_axes(panel: Artist) -> list[Axes]:
    """Return the axes of a figure, insets included."""
    inner = [child for child in panel.get_children() if isinstance(child, PANELS)]
    return [panel] * isinstance(panel, Axes) + [ax for child in inner for ax in all_axes(child)]  # type: ignore[return-value]


class Snapshot:
    """The places in which `figure` keeps its state, and the parts that each belongs to.

    `held` has the ids of the objects that a function can get at without asking an artist.
    """

    def __init__(self, figure: Figure, held: Container[int]) -> None:
        self.parts = set(parts(figure))
        for artist in (*self.parts, *all_axes(figure), *figure.subfigs, figure):
            artist.stale = False
        self._axis_parts = [part for part in self.parts if isinstance(part, Axis)]
        self._stores: dict[int, Any] = {}
        self._roots: dict[int, set[Artist]] = defaultdict(set)
        self._owners: dict[int, set[Artist]] = defaultdict(set)
        self._followers: dict[Artist, set[Artist]] = defaultdict(set)
        self._categories: set[Any] = set()
        lists = [(axis, ticks) for axis in self._axis_parts for ticks in tick_lists(axis)]
        borders = {id(part) for part in self.parts} | {id(ticks) for _, ticks in lists}
        common = self._walk(figure, None, borders)
        # The axes' own transforms change with the limits, which are not any one part's state.
        borders |= {id(item) for item in common if isinstance(item, (*PANELS, TransformNode))}
        for part in self.parts:
            self._walk(part, part, borders)
        out_of_reach: set[Artist] = set()
        for axis, ticks in lists:
            for tick in ticks:
                if not any(id(item) in held for item in self._walk(tick, axis, borders)):
                    out_of_reach.add(tick)
        self._groups = self._grouped(out_of_reach)

    @contextmanager
    def undoing(self) -> Iterator[Callable[[], set[Artist]]]:
        """Put the figure back on leaving. Yield a function that returns the parts changed."""
        noted: dict[Copies, frozenset[Artist]] = {}

        def note(ticks: Iterable[Artist | None]) -> None:
            for tick in ticks:
                for copies, owners in self._groups.get(tick, ()):
                    if copies not in noted:
                        copies.note()  # afresh, since a cell may change what it shares with them
                        noted[copies] = owners

        def changed() -> set[Artist]:
            found: set[Artist] = set()
            for copies, owners in noted.items():
                if not owners <= found and copies.differ():
                    found |= owners
            return found.union(*(self._followers.get(part, ()) for part in found))

        with reporting_ticks(self._axis_parts, note):
            note([None])
            try:
                yield changed
            finally:
                for copies in noted:
                    if copies.differ():
                        copies.put_back()
                for names in self._categories:  # an iterator numbers them, and cannot be wound back
                    names._counter = itertools.count(len(names._mapping))

    def _walk(self, root: Artist, owner: Artist | None, borders: set[int]) -> list[object]:
        """Note every store from `root` up to the `borders`, and return the objects with stores."""
        seen: dict[int, object] = {id(root): root}
        waiting: list[tuple[Any, bool]] = [(root, True)]
        found = []
        while waiting:
            item, watched = waiting.pop()
            if isinstance(item, TransformNode):  # the other kinds hold only what they work out
                watched = type(item) in (Affine2D, Bbox)
            elif isinstance(item, UnitData):
                self._categories.add(item)
            store, inside = _contents(item)
            if store is not None:
                found.append(item)
                self._stores[id(store)] = store
                self._roots[id(store)].add(root)
                if owner is not None and watched:
                    self._owners[id(store)].add(owner)
            for inner in inside:
                if not _holds_state(type(inner)) or id(inner) in seen:  # type: ignore[arg-type]
                    continue
                seen[id(inner)] = inner
                if id(inner) not in borders:
                    waiting.append((inner, watched))
                elif owner is not None and isinstance(inner, Artist) and inner in self.parts:
                    self._followers[inner].add(owner)  # as a note follows what it points at
        return found

    def _grouped(self, out_of_reach: set[Artist]) -> dict[Artist | None, list[Group]]:
        """List stores under the ticks that alone lead to them, and all the others under None."""
        alike = defaultdict(list)
        for address, store in self._stores.items():
            alike[frozenset(self._roots[address]), frozenset(self._owners[address])].append(store)
        groups: dict[Artist | None, list[Group]] = defaultdict(list)
        for (roots, owners), stores in alike.items():
            group = Copies(stores), owners
            for tick in roots if roots <= out_of_reach else [None]:
                groups[tick].append(group)
        return groups


@cache
def _holds_state(kind: type) -> bool:
    if issubclass(kind, FigureCanvasBase | RendererBase | RcParams | type):
        return False
    homes = {base.__module__.partition(".")[0] for base in kind.__mro__}
    return issubclass(kind, dict | list | set | tuple | np.ndarray) or "matplotlib" in homes


def _contents(item: Any) -> tuple[Any, Collection[Any]]:
    """Return the store that makes up an object, or None, and the objects in it."""
    if isinstance(item, np.ma.MaskedArray):
        return vars(item), [item.data, item.mask]
    if isinstance(item, np.ndarray):
        return item if item.flags.writeable and not item.dtype.hasobject else None, ()
    if isinstance(item, tuple):
        return None, item
    if isinstance(item, list | set):
        return item, item
    store = item if isinstance(item, dict) else getattr(item, "__dict__", {})
    return store, store.values()
