"""Tell which artists a function has changed, and undo whatever it did to their figure.

matplotlib keeps a figure's state in attributes, lists, dicts and arrays. All of those are copied
and put back, so no list of setters has to keep up with it.
"""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

import numpy as np
from matplotlib import RcParams
from matplotlib.artist import Artist
from matplotlib.backend_bases import FigureCanvasBase, RendererBase
from matplotlib.category import UnitData
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, Bbox, TransformNode

from lecturelib.classroom.sliders.parts import PANELS, all_axes, parts
from lecturelib.classroom.sliders.restoring import Copies

CONTAINERS = (dict, list, set, tuple, np.ndarray, WeakKeyDictionary, WeakSet)


class Snapshot:
    """The state of `figure`, filed under the part that leads to it and whether that owns it.

    A store is a dict, list, set or array. A part has changed if a store that it owns has.
    """

    def __init__(self, figure: Figure) -> None:
        self.parts = set(parts(figure))
        for artist in (*self.parts, *all_axes(figure), *figure.subfigs, figure):
            artist.stale = False
        self._followers: dict[Artist, set[Artist]] = defaultdict(set)
        stores: dict[tuple[Artist, bool], list[Any]] = defaultdict(list)
        borders = {id(part) for part in self.parts}
        for root in (figure, *self.parts):
            for item, store, is_own in self._walk(root, borders):
                stores[root, is_own].append(store)
                # The axes' own transforms change with the limits, which are no one part's state.
                if root is figure and isinstance(item, (*PANELS, TransformNode)):
                    borders.add(id(item))
        self._copies = {key: Copies(found) for key, found in stores.items()}

    def unchanged(self) -> set[Artist]:
        """Return the parts that are as they were, and are placed by none that is not."""
        changed = {part for part in self.parts if self._copies[part, True].differ()}
        return self.parts.difference(changed, *(self._followers[part] for part in changed))

    @contextmanager
    def restored(self) -> Iterator[None]:
        """Run this block on the figure as it was, and then undo all that the block did."""
        # A later cell may have changed an array that the figure shares. It gets that change back.
        changed = [copies for copies in self._copies.values() if copies.differ()]
        since = [Copies(copies.stores) for copies in changed]
        for copies in changed:
            copies.put_back()
        try:
            yield
        finally:
            for copies in (*self._copies.values(), *since):
                copies.put_back()

    def _walk(self, root: Artist, borders: set[int]) -> Iterator[tuple[object, Any, bool]]:
        """Yield each object from `root` up to the `borders`, its store, and if `root` owns that."""
        seen: dict[int, object] = {id(root): root}
        waiting: list[tuple[Any, bool]] = [(root, True)]
        while waiting:
            item, is_own = waiting.pop()
            if isinstance(item, TransformNode):  # the other kinds hold only what they work out
                is_own = type(item) in (Affine2D, Bbox)
            elif isinstance(item, UnitData):  # its own counter of categories cannot be wound back
                vars(item)["_counter"] = map(len, itertools.repeat(vars(item)["_mapping"]))
            store, inside = _contents(item)
            if store is not None:
                yield item, store, is_own
            for inner in inside:
                if not _holds_state(type(inner)) or id(inner) in seen:  # type: ignore[arg-type]
                    continue
                seen[id(inner)] = inner
                if id(inner) not in borders:
                    waiting.append((inner, is_own))
                elif isinstance(inner, Artist):
                    self._followers[inner].add(root)  # as a note follows what it points at


@cache
def _holds_state(kind: type) -> bool:
    if issubclass(kind, FigureCanvasBase | RendererBase | RcParams | type):
        return False
    homes = {base.__module__.partition(".")[0] for base in kind.__mro__}
    return issubclass(kind, CONTAINERS) or "matplotlib" in homes


def _contents(item: Any) -> tuple[Any, Collection[Any]]:
    """Return the store that makes up an object, or None, and the objects in it."""
    if isinstance(item, np.ma.MaskedArray):
        return vars(item), [item.data, item.mask]
    if isinstance(item, np.ndarray):
        can_put_back = item.flags.writeable and not item.dtype.hasobject
        return (item if can_put_back else None), ()
    if isinstance(item, tuple):
        return None, item
    if isinstance(item, (list, set)):
        return item, item
    store = item if isinstance(item, dict) else getattr(item, "__dict__", {})
    return store, store.values()
