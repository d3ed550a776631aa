"""The pictures of a figure, each of which depends on the sliders' values alone."""

import itertools
import math
import warnings
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from PIL import Image

from lecturelib.classroom.sliders.layout import Layout
from lecturelib.classroom.sliders.limits import Limits
from lecturelib.classroom.sliders.painter import Painter
from lecturelib.classroom.sliders.refusals import SliderError, watching
from lecturelib.classroom.sliders.snapshot import Snapshot, all_axes, parts
from lecturelib.classroom.sliders.wording import read_aloud, written_on

Position = tuple[int, ...]
MAX_CORNERS = 16
MAX_SURVEYED = 32  # further frames to look at, when the data's range turns out to move


class Frames:
    """The pictures of `figure` after `draw(position)`, for positions within `shape`.

    Every frame starts from the figure as it was given, and is undone once it is painted.
    """

    def __init__(
        self, figure: Figure, draw: Callable[[Position], object], shape: Sequence[int]
    ) -> None:
        plt.close(figure)  # or the notebook would show it a second time
        figure.stale_callback = None  # or interactive mode would draw it on every change
        self._figure, self._draw = figure, draw
        self._painter = Painter(figure)
        self._layout = Layout(figure)
        self.limits = Limits(all_axes(figure))
        self._standing_words = written_on(figure)
        # Whether the painter's short cuts may be used. 3D axes paint as they sort, so have none.
        self.trusted = all(ax.name != "3d" for ax in all_axes(figure))
        for part in parts(figure):
            if isinstance(part, Axis):  # made once here, or else in every frame that needs them
                part.get_major_ticks(), part.get_minor_ticks()
        self._snapshot = Snapshot(figure)
        if (typical := self._survey(shape)) is not None:
            with self._drawn(typical):
                lay_out = self._layout.measure(self._settle())
            lay_out()
            figure.stale = False

    def paint(
        self, position: Position, ratio: float = 1, in_full: bool = False
    ) -> tuple[Image.Image, str]:
        """Return a frame, with `ratio` pixels to each of the figure's own, and what it writes."""
        by_short_cuts = self.trusted and not in_full
        with self.arranged(position, ratio) as unchanged:
            words = read_aloud(w for w in written_on(self._figure) if w not in self._standing_words)
            if not by_short_cuts:
                return self._painter.in_full(), words
            try:
                return self._painter.quickly(unchanged), words
            except Exception:
                pass  # if the fault is the frame's own, the full redraw raises it again
        frame = self.paint(position, ratio, in_full=True)
        self.trusted = False
        return frame

    @contextmanager
    def arranged(self, position: Position, ratio: float = 1) -> Iterator[set[Artist]]:
        """Put a frame on the figure, ready to paint, and yield the parts that it left alone."""
        figure = self._figure
        if figure.stale:  # a later cell has drawn on it
            self._snapshot = Snapshot(figure)
            self._painter = Painter(figure)
        self._snapshot.note()  # afresh, since a cell may change an array that the figure shares
        with self._drawn(position):
            unchanged = self._settle()
            self._layout.refit(unchanged)
            if ratio != 1 and not figure.images:  # figimage counts in pixels, and would shrink
                figure.set_dpi(figure.dpi * ratio)
            yield unchanged

    @contextmanager
    def _drawn(self, position: Position) -> Iterator[None]:
        try:
            with watching(self._figure, self._snapshot.parts), self.limits.following_if_read():
                self._draw(position)
            yield
        finally:
            self._snapshot.put_back()

    def _settle(self) -> set[Artist]:
        """Set the limits of the frame that is on the figure. Return the parts it left alone."""
        self.limits.hold(self._snapshot.parts)
        for ax in all_axes(self._figure):
            ax.get_xlim()  # settles any autoscaling that is due
            ax.xaxis.stale = ax.yaxis.stale = False  # new limits alone do not change an axis
        return self._snapshot.unchanged()

    def _survey(self, shape: Sequence[int]) -> Position | None:
        """Fit the limits to frames from all over `shape`. Return one with the usual lettering."""
        views: list[object] = []
        kinds: dict[Hashable, list[Position]] = {}

        def visit(position: Position) -> None:
            try:
                with warnings.catch_warnings(action="ignore"), self._drawn(position):
                    views.append(self.limits.include(self._snapshot.parts))
                    kinds.setdefault(self._layout.lettering(), []).append(position)
            except SliderError:
                raise
            except Exception:
                pass  # like a warning, it is reported when the reader gets to that frame

        corners = itertools.product(*((count - 1, 0) for count in shape))
        first = [tuple(count // 2 for count in shape), *itertools.islice(corners, MAX_CORNERS)]
        for position in dict.fromkeys(first):
            visit(position)
        if not views or any(view != views[0] for view in views):
            for position in _spread(shape):
                if position not in first:
                    visit(position)
        return max(kinds.values(), key=len)[0] if kinds else None


def _spread(shape: Sequence[int]) -> Iterator[Position]:
    """Yield an even grid of about MAX_SURVEYED positions at most."""
    sizes = list(shape)
    while math.prod(sizes) > MAX_SURVEYED:
        largest = sizes.index(max(sizes))
        sizes[largest] = min(sizes[largest] - 1, MAX_SURVEYED)
    steps = (np.linspace(0, n - 1, size).round() for n, size in zip(shape, sizes, strict=True))
    return itertools.product(*(step.astype(int).tolist() for step in steps))
