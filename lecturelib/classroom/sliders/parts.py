"""List what a figure is made of."""

from collections.abc import Iterator

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase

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
    found = [panel] if isinstance(panel, Axes) else []
    for child in panel.get_children():
        if isinstance(child, PANELS):
            found += all_axes(child)
    return found
