"""Refuse what a slider cannot show truthfully, and say what to change."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.artist import Artist
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure

from lecturelib.classroom.sliders.snapshot import all_axes, parts


class DrawingError(ValueError):
    """The author's function does something that a slider cannot show truthfully."""


@contextmanager
def watching(figure: Figure, fixed: set[Artist]) -> Iterator[None]:
    """Check what is drawn inside this block, on a figure that had the parts `fixed` before."""
    figures, panels, size = plt.get_fignums(), figure.axes, figure.bbox.bounds
    try:
        yield
    finally:
        strays = set(plt.get_fignums()) - set(figures)
        for number in strays:
            plt.close(number)
    if strays or figure.axes != panels:
        raise DrawingError(
            "Make figures, axes and colour bars above @explore, and draw inside it with "
            "ax.plot(...) rather than plt.plot(...)."
        )
    if figure.bbox.bounds != size:
        raise DrawingError("Set the figure's size above @explore: all its frames have one size.")
    _check_colour_bars(figure, fixed)


def _check_colour_bars(figure: Figure, fixed: set[Artist]) -> None:
    """Refuse new colours that a bar seems to explain, but on another scale than the bar's."""
    bars = [bar for ax in all_axes(figure) if (bar := getattr(ax, "_colorbar", None))]
    new: list[Any] = [p for p in parts(figure) if p not in fixed] if bars else []
    for part in new:
        if not isinstance(part, ScalarMappable) and not hasattr(part, "colorizer"):
            continue
        values, home = part.get_array(), getattr(part, "axes", None)
        if values is None or values.ndim == 3 or not values.size:  # the colours are given outright
            continue
        ranges = [
            (bar.norm.vmin, bar.norm.vmax)
            for bar in bars
            if bar.cmap.name == part.get_cmap().name
            and getattr(bar.mappable, "axes", None) in (None, home)
        ]
        part.autoscale_None()
        if ranges and part.get_clim() not in ranges:
            raise DrawingError(
                "The colour bar shows another range than the colours drawn inside @explore. Draw "
                "them with norm=bar.norm, where bar = fig.colorbar(...), or call "
                "bar.update_normal(points) on what you drew, to make the bar follow."
            )
