"""Tell which artists a function has changed, and undo whatever it did to their figure.

matplotlib keeps a figure's state in attributes, lists, dicts and arrays. All of those are copied
and put back, so no list of setters has to keep up with it.
"""

import gc
import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache
from operator import is_not
from typing import Any

import numpy as np
from matplotlib import RcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase, RendererBase
from matplotlib.category import UnitData
from matplotlib.figure import Figure, FigureBase
from matplotlib.transforms import Affine2D, Bbox, TransformNode

PANELS = (FigureBase, Axes)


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
    """The places in which `figure` keeps its state, and the parts that each belongs to."""

    def __init__(self, figure: Figure) -> None:
        self.parts = set(parts(figure))
        for artist in (*self.parts, *all_axes(figure), *figure.subfigs, figure):
            artist.stale = False
        self._stores: dict[int, Any] = {}
        self._owners: dict[int, list[Artist]] = defaultdict(list)
        self._followers: dict[Artist, list[Artist]] = defaultdict(list)
        self._categories: set[Any] = set()
        borders = {id(part) for part in self.parts}
        common = self._walk(figure, None, borders)
        # The axes' own transforms change with the limits, which are not any one part's state.
        borders |= {id(item) for item in common if isinstance(item, (*PANELS, TransformNode))}
        for part in self.parts:
            self._walk(part, part, borders)
        stores = self._stores.values()
        self._dicts = [store for store in stores if isinstance(store, dict)]
        self._lists = [store for store in stores if isinstance(store, list)]
        self._sets = [store for store in stores if isinstance(store, set)]
        self._arrays = [store for store in stores if isinstance(store, np.ndarray)]

    @contextmanager
    def undoing(self) -> Iterator[Callable[[], set[Artist]]]:
        """Put the figure back on leaving. Yield a function that returns the parts changed."""
        # The copies would set off full collections, each of which stalls a drag by 0.1 s.
        collecting = gc.isenabled()
        gc.disable()
        dicts = [(store, store.copy()) for store in self._dicts]
        lists = [(store, store.copy()) for store in self._lists]
        sets = [(store, store.copy()) for store in self._sets]
        arrays = [(store, store.tobytes()) for store in self._arrays]

        def changed() -> set[Artist]:
            owners = self._owners
            stores = [
                *(a for a, b in dicts if id(a) in owners and _differ(a.values(), b.values())),
                *(a for a, b in lists if _differ(a, b)),
                *(a for a, b in arrays if a.tobytes() != b),
            ]
            found = {part for store in stores for part in owners.get(id(store), ())}
            return found.union(*(self._followers.get(part, ()) for part in found))

        try:
            yield changed
        finally:
            store: Any
            for store, content in (*dicts, *sets):
                store.clear()
                store.update(content)
            for store, items in lists:
                store[:] = items
            for array, data in arrays:
                if array.tobytes() != data:
                    array[...] = np.frombuffer(data, array.dtype).reshape(array.shape)
            for names in self._categories:  # an iterator numbers them, and cannot be wound back
                names._counter = itertools.count(len(names._mapping))
            for copies in (dicts, lists, sets, arrays):
                copies.clear()
            if collecting:
                gc.enable()

    def _walk(self, root: Artist, owner: Artist | None, borders: set[int]) -> list[object]:
        """Note every store that can be reached from `root`, and return all that was passed."""
        seen: dict[int, object] = {id(root): root}
        waiting: list[tuple[Any, bool]] = [(root, True)]
        while waiting:
            item, watched = waiting.pop()
            if isinstance(item, TransformNode):  # the other kinds hold only what they work out
                watched = type(item) in (Affine2D, Bbox)
            elif isinstance(item, UnitData):
                self._categories.add(item)
            stores, inside = _contents(item)
            for store in stores:
                self._stores[id(store)] = store
                if owner is not None and watched:
                    self._owners[id(store)].append(owner)
            for inner in inside:
                if not _holds_state(type(inner)) or id(inner) in seen:  # type: ignore[arg-type]
                    continue
                seen[id(inner)] = inner
                if id(inner) not in borders:
                    waiting.append((inner, watched))
                elif owner is not None and isinstance(inner, Artist) and inner in self.parts:
                    self._followers[inner].append(owner)  # as a note follows what it points at
        return list(seen.values())


def _differ(now: Collection[object], before: Collection[object]) -> bool:
    return len(now) != len(before) or any(map(is_not, now, before))


@cache
def _holds_state(kind: type) -> bool:
    if issubclass(kind, FigureCanvasBase | RendererBase | RcParams | type):
        return False
    homes = {base.__module__.partition(".")[0] for base in kind.__mro__}
    return issubclass(kind, dict | list | set | tuple | np.ndarray) or "matplotlib" in homes


def _contents(item: Any) -> tuple[list[Any], Collection[Any]]:
    """Return the stores that make up an object, and the objects in them."""
    if isinstance(item, np.ma.MaskedArray):
        return [vars(item)], [item.data, item.mask]
    if isinstance(item, np.ndarray):
        return [item] if item.flags.writeable and not item.dtype.hasobject else [], ()
    if isinstance(item, tuple):
        return [], item
    if isinstance(item, list | set):
        return [item], item
    store = item if isinstance(item, dict) else getattr(item, "__dict__", {})
    return [store], store.values()
