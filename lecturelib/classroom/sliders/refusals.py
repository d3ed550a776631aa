"""Refuse what a slider cannot show truthfully, and say what to change."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.colorbar import Colorbar
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure

from lecturelib.classroom.sliders.parts import all_axes, parts
from lecturelib.classroom.sliders.restoring import standing_in

FOR_CONTOURS = (
    "For contours, make the bar's axes above @explore, as in cax = ax.inset_axes([1.03, 0, 0.04, "
    "1]), and inside it call fig.colorbar(contours, cax=cax). Or give all frames the same levels=."
)
FOR_OTHERS = (
    "Draw them with norm=bar.norm, where bar = fig.colorbar(...), or call "
    "bar.update_normal(points) on what you drew, to make the bar follow."
)


class SliderError(ValueError, TypeError):
    """The author asks for something that a slider cannot show truthfully."""

    def _render_traceback_(self) -> list[str]:
        """Have IPython show the message alone."""
        return [f"{type(self).__name__}: {self}"]


@contextmanager
def watching(figure: Figure, fixed: set[Artist]) -> Iterator[None]:
    """Check what is drawn inside this block, on a figure that had the parts `fixed` before."""
    axes = figure.axes
    size = figure.bbox.bounds
    with standing_in((vars(plt), {"figure": _refuse_pyplot, "gcf": _refuse_pyplot})):
        yield
    if figure.axes != axes:
        raise SliderError(
            "Make axes above @explore, and colour bars too, unless you give them axes with cax=."
        )
    if figure.bbox.bounds != size:
        raise SliderError("Set the figure's size above @explore: all its frames have one size.")
    bars = [bar for ax in all_axes(figure) if (bar := getattr(ax, "_colorbar", None))]
    if bars:
        for part in set(parts(figure)) - fixed:
            if hasattr(part, "get_cmap"):
                _check_colours(part, bars)


def _refuse_pyplot(*_: object, **__: object) -> NoReturn:
    raise SliderError(
        "The function uses pyplot's current figure. Make the figure above @explore, and draw on "
        "its axes: ax.plot(...) for plt.plot(...), and ax.hist(values) for pandas' values.hist()."
    )


def _check_colours(part: Any, bars: list[Colorbar]) -> None:
    """Refuse new colours that a bar seems to explain, but on another scale than the bar's."""
    values = part.get_array()
    if values is None or values.ndim == 3 or not values.size:  # the colours are given outright
        return
    bars = [bar for bar in bars if bar.cmap.name == part.get_cmap().name]
    bars = [bar for bar in bars if getattr(bar.mappable, "axes", None) in (None, part.axes)]
    part.autoscale_None()
    if bars and not any(_same_scale(part, bar) for bar in bars):
        raise SliderError(
            "The colour bar shows another scale than the colours drawn inside @explore. "
            + (FOR_CONTOURS if isinstance(part, ContourSet) else FOR_OTHERS)
        )


def _same_scale(part: Any, bar: Any) -> bool:
    in_bands = isinstance(part, ContourSet) and bar.boundaries is not None
    if in_bands and not np.isin(part.levels, bar.boundaries).all():
        return False
    return bool(part.get_clim() == (bar.norm.vmin, bar.norm.vmax))
