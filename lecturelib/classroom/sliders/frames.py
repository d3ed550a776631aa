"""The pictures of a figure, each of which depends on the sliders' values alone."""

import itertools
import math
import warnings
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from contextlib import contextmanager

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from PIL import Image

from lecturelib.classroom.sliders.layout import Layout
from lecturelib.classroom.sliders.limits import Limits
from lecturelib.classroom.sliders.painter import Painter
from lecturelib.classroom.sliders.refusals import DrawingError, watching
from lecturelib.classroom.sliders.snapshot import Snapshot, all_axes, parts

Position = tuple[int, ...]
MAX_CORNERS = 16
MAX_SURVEYED = 32  # further frames to look at, when the data's range turns out to move


class Frames:
    """The pictures of `figure` after `draw(position)`, for positions within `shape`.

    Every frame starts from the figure as it was given, and is undone once it is painted.
    `held` has the ids of the objects that `draw` can get at without asking an artist.
    """

    def __init__(
        self,
        figure: Figure,
        draw: Callable[[Position], object],
        shape: Sequence[int],
        held: Container[int],
    ) -> None:
        plt.close(figure)  # or the notebook would show it a second time
        figure.stale_callback = None  # or interactive mode would draw it on every change
        self._figure, self._draw, self._held = figure, draw, held
        self._painter = Painter(figure)
        self._limits, self._layout = Limits(all_axes(figure)), Layout(figure)
        for part in parts(figure):
            if isinstance(part, Axis):  # made once here, or else in every frame that needs them
                part.get_major_ticks(), part.get_minor_ticks()
        self._snapshot = Snapshot(figure, held)
        if (typical := self._survey(shape)) is not None:
            with self._settled(typical) as unchanged:
                lay_out = self._layout.measure(unchanged)
            lay_out()
            figure.stale = False

    def picture(self, position: Position, ratio: float = 1, check: bool = True) -> Image.Image:
        """Return one frame, with `ratio` pixels to each of the figure's own."""
        with self.arranged(position, ratio) as unchanged:
            return self._painter.quickly(unchanged, check)

    def picture_in_full(self, position: Position) -> Image.Image:
        """Return the same frame as `picture`, by no short cut."""
        with self.arranged(position):
            return self._painter.in_full()

    @contextmanager
    def arranged(self, position: Position, ratio: float = 1) -> Iterator[set[Artist]]:
        """Put a frame on the figure, ready to paint, and yield the parts that it left alone."""
        figure = self._figure
        if figure.stale:  # a later cell has drawn on it
            self._snapshot, self._painter = Snapshot(figure, self._held), Painter(figure)
        with self._settled(position) as unchanged:
            self._layout.refit(unchanged)
            if ratio != 1 and not figure.images:  # figimage counts in pixels, and would shrink
                figure.set_dpi(figure.dpi * ratio)
            yield unchanged

    def holds_still(self, ax: Axes) -> bool:
        """Tell whether `ax` had the same scales and limits in all the frames surveyed."""
        return self._limits.hold_still(ax)

    @contextmanager
    def _settled(self, position: Position) -> Iterator[set[Artist]]:
        """Draw a frame and set its limits. Yield the parts that it left alone."""
        fixed = self._snapshot.parts
        with self._drawn(position) as find_changed:
            self._limits.hold(fixed)
            for ax in all_axes(self._figure):
                ax.get_xlim()  # settles any autoscaling that is due
                ax.xaxis.stale = ax.yaxis.stale = False  # new limits alone do not change an axis
            yield fixed - find_changed()

    @contextmanager
    def _drawn(self, position: Position) -> Iterator[Callable[[], set[Artist]]]:
        with self._snapshot.undoing() as find_changed:
            with watching(self._figure, self._snapshot.parts):
                self._draw(position)
            yield find_changed

    def _survey(self, shape: Sequence[int]) -> Position | None:
        """Fit the limits to frames from all over `shape`. Return one with the usual lettering."""
        views: list[object] = []
        kinds: dict[Hashable, list[Position]] = {}

        def visit(position: Position) -> None:
            try:
                with warnings.catch_warnings(action="ignore"), self._drawn(position):
                    views.append(self._limits.include(self._snapshot.parts))
                    kinds.setdefault(self._layout.lettering(), []).append(position)
            except DrawingError:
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
