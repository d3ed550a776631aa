"""Hold still the axis limits that the author has left to matplotlib."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from lecturelib.classroom.sliders.restoring import standing_in

# True, yet not the True that ax.autoscale() and ax.clear() set: those ask for limits that follow.
AUTOMATIC = np.True_
# The methods that tell a function the limits, or the ticks between them, and of which axis.
AXES_READERS = {
    f"get_{name}{what}": name for name in "xy" for what in ("lim", "bound", "ticks", "ticklabels")
}
AXES_READERS |= {"axis": "xy", "_unstale_viewLim": "xy"}  # the second is behind ax.viewLim
AXIS_READERS = ["get_view_interval", "get_ticklocs", "get_majorticklocs", "get_ticklabels"]

View = tuple[float, float]
Scaled = tuple[Axes, str, str]  # an axis on one scale, as in (ax, "y", "log")


class Limits:
    """For each automatic axis and each scale it takes, limits that fit the frames seen."""

    def __init__(self, axes: Sequence[Axes]) -> None:
        self._held: dict[Scaled, View] = {}
        self._seen: dict[Axes, set[object]] = {ax: set() for ax in axes}
        self._readers = [stand_in for ax in axes for stand_in in _readers(ax)]
        self._automatic = [
            (ax, name)
            for ax in axes
            for name in "xyz"
            if hasattr(ax, f"{name}axis") and getattr(ax, f"get_autoscale{name}_on")()
        ]
        for ax, name in self._automatic:
            getattr(ax, f"set_autoscale{name}_on")(AUTOMATIC)

    def following_if_read(self) -> AbstractContextManager[None]:
        """Leave to matplotlib any limits that are read in this block, since they are built on."""
        return standing_in(*self._readers)

    def include(self, fixed: set[Artist]) -> dict[Scaled, View]:
        """Make room for the frame that is on the figure, and return its own limits."""
        automatic = list(self._views(fixed))
        views = {key: view for key, view, has_data in automatic if has_data}
        held = {(ax, name) for (ax, name, _), _, _ in automatic}
        for ax, seen in self._seen.items():
            own = [getattr(ax, f"get_{name}lim")() for name in "xy" if (ax, name) not in held]
            seen.add((ax.get_xscale(), ax.get_yscale(), *own))
        for key, view in views.items():
            self._held[key] = _union(view, self._held.get(key, view))
        return views

    def are_steady(self, ax: Axes) -> bool:
        """Tell whether the frames included so far all get the same scales and limits on `ax`."""
        return len(self._seen.get(ax, ())) <= 1

    def hold(self, fixed: set[Artist]) -> None:
        """Set the limits, wider for this one frame if its data would not fit."""
        for key, view, has_data in list(self._views(fixed)):
            if key in self._held:
                ax, name, _ = key
                wanted = _union(view, self._held[key]) if has_data else self._held[key]
                if wanted != view:
                    getattr(ax, f"set_{name}lim")(wanted, auto=None)

    def _views(self, fixed: set[Artist]) -> Iterator[tuple[Scaled, View, bool]]:
        """Yield each axis that this frame leaves automatic, its limits, and if it has any data."""
        for ax, name in self._automatic:
            is_automatic = getattr(ax, f"get_autoscale{name}_on")() is AUTOMATIC
            if is_automatic and fixed.issuperset(ax.images):  # a new image fills its axes
                axis = getattr(ax, f"{name}axis")
                has_data = ax.has_data() and bool(np.isfinite(axis.get_data_interval()).all())
                view = getattr(ax, f"get_{name}lim")()
                yield (ax, name, axis.get_scale()), view, has_data


def _readers(ax: Axes) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Yield stand-ins for the methods by which the limits of `ax` can be read."""
    for method, names in AXES_READERS.items():
        if hasattr(ax, method):
            yield vars(ax), {method: partial(_read, ax, names, getattr(ax, method))}
    for name, axis in ("x", ax.xaxis), ("y", ax.yaxis):
        readers = {
            method: partial(_read, ax, name, getattr(axis, method)) for method in AXIS_READERS
        }
        yield vars(axis), readers


def _read(ax: Axes, names: str, method: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Call `method`. If it is the author who reads the limits, let them follow this frame."""
    caller = sys._getframe(1)
    while caller.f_code.co_name in ("viewLim", "getp") and caller.f_back:  # they only pass it on
        caller = caller.f_back
    module = caller.f_globals.get("__name__", "")
    if not arguments and not module.startswith(("matplotlib", "mpl_toolkits")):
        for name in names:
            for other in getattr(ax, f"get_shared_{name}_axes")().get_siblings(ax):
                if getattr(other, f"get_autoscale{name}_on")():
                    getattr(other, f"set_autoscale{name}_on")(True)
    return method(*arguments, **options)


def _union(view: View, other: View) -> View:
    """Return limits that cover both, and run the way that `view` does."""
    low, high = min(*view, *other), max(*view, *other)
    return (low, high) if view[0] <= view[1] else (high, low)
