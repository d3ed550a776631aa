"""The pictures of a figure, each of which depends on the sliders' values alone."""

import itertools
import math
import time
import warnings
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from PIL import Image

from lecturelib.classroom.sliders.layout import Layout
from lecturelib.classroom.sliders.limits import Limits
from lecturelib.classroom.sliders.painter import Painter
from lecturelib.classroom.sliders.parts import all_axes, parts
from lecturelib.classroom.sliders.refusals import SliderError, watching
from lecturelib.classroom.sliders.snapshot import Snapshot
from lecturelib.classroom.sliders.variables import Variables
from lecturelib.classroom.sliders.wording import read_aloud, written_on

Position = Sequence[int]  # an index into each argument's values
MAX_CORNERS = 16
MAX_SURVEYED = 32  # further frames to look at, when the data's range turns out to move
# A cell that is run while a frame is drawn waits for it, so slower ones are not drawn ahead.
QUICK_SECONDS = 0.25


class Frame(NamedTuple):
    """A picture, and what the function wrote on it."""

    picture: Image.Image
    words: str


class Frames:
    """The pictures of `figure` after `draw`, with one of the `values` for each of its arguments.

    Every frame starts from the figure as it was given, and is undone once it is painted.
    """

    def __init__(
        self, figure: Figure, draw: Callable[..., object], values: Mapping[str, Sequence[Any]]
    ) -> None:
        plt.close(figure)  # or the notebook would show it a second time
        figure.stale_callback = None  # or interactive mode would draw it on every change
        self.figure = figure
        self._variables = Variables(figure, draw, values)
        self._painter = Painter(figure)
        self._layout = Layout(figure)
        self.limits = Limits(all_axes(figure))
        self._seconds: deque[float] = deque(maxlen=3)
        self._standing_words = written_on(figure)
        # Whether the painter's short cuts may be used. They cannot see 3D axes turn.
        self.trusted = all(ax.name != "3d" for ax in all_axes(figure))
        for part in parts(figure):
            if isinstance(part, Axis):  # made once here, or else in every frame that needs them
                part.get_major_ticks()
                part.get_minor_ticks()
        self._snapshot = Snapshot(figure)
        typical = self._survey(shape=[len(choices) for choices in values.values()])
        if typical is not None:
            with self._drawn(typical):
                lay_out = self._layout.measure(self._settle())
            lay_out()  # again, since undoing the frame has undone its margins too
            self._snapshot = Snapshot(figure)
        self._variables.detach()

    @property
    def quick(self) -> bool:
        """Whether frames may be drawn ahead. Painting is slow at first, so its best time counts."""
        return min(self._seconds) < QUICK_SECONDS

    def paint(self, position: Position, ratio: float = 1, in_full: bool = False) -> Frame:
        """Return a frame, at `ratio` times the pixels. `in_full` has matplotlib draw all of it."""
        with self.arranged(position, ratio) as unchanged:
            texts = written_on(self.figure)
            words = read_aloud(text for text in texts if text not in self._standing_words)
            if in_full or not self.trusted:
                return Frame(self._painter.in_full(), words)
            with suppress(Exception):  # if the fault is the frame's own, a full redraw raises it
                return Frame(self._painter.quickly(unchanged), words)
        frame = self.paint(position, ratio, in_full=True)
        self.trusted = False
        return frame

    def check(
        self, position: Position, agrees: Callable[[Image.Image], bool], ratio: float = 1
    ) -> Frame:
        """Return matplotlib's own frame. Unless a quick one `agrees`, give up the short cuts."""
        frame = self.paint(position, ratio, in_full=True)
        self.trusted &= agrees(frame.picture)
        return frame

    @contextmanager
    def arranged(self, position: Position, ratio: float = 1) -> Iterator[set[Artist]]:
        """Put a frame on the figure, ready to paint, and yield the parts that it left alone."""
        began = time.perf_counter()
        figure = self.figure
        if figure.stale:  # a later cell has drawn on it
            self._painter = Painter(figure)
            self._snapshot = Snapshot(figure)
        with self._drawn(position):
            unchanged = self._settle()
            self._layout.refit(unchanged)
            if ratio != 1 and not figure.images:  # figimage counts in pixels, and would shrink
                figure.set_dpi(figure.dpi * ratio)
            yield unchanged
        self._seconds.append(time.perf_counter() - began)

    @contextmanager
    def _drawn(self, position: Position) -> Iterator[None]:
        with self._variables.as_they_were(), self._snapshot.restored():
            with watching(self.figure, self._snapshot.parts), self.limits.following_if_read():
                self._variables.call(position)
            yield

    def _settle(self) -> set[Artist]:
        """Set the limits of the frame that is on the figure. Return the parts it left alone."""
        self.limits.hold(self._snapshot.parts)
        for ax in all_axes(self.figure):
            ax.get_xlim()  # settles any autoscaling that is due
            ax.xaxis.stale = ax.yaxis.stale = False  # new limits alone do not change an axis
        return self._snapshot.unchanged()

    def _survey(self, shape: Sequence[int]) -> Position | None:
        """Fit the limits to frames from all over `shape`. Return one with the usual lettering."""
        views: list[object] = []
        by_lettering: dict[Hashable, list[Position]] = {}

        def visit(position: Position) -> None:
            try:
                with warnings.catch_warnings(action="ignore"), self._drawn(position):
                    views.append(self.limits.include(self._snapshot.parts))
                    by_lettering.setdefault(self._layout.lettering(), []).append(position)
            except SliderError:
                raise
            except Exception:
                pass  # like a warning, it is reported when the reader gets to that frame

        middle = tuple(count // 2 for count in shape)
        corners = itertools.product(*((count - 1, 0) for count in shape))
        first = [middle, *itertools.islice(corners, MAX_CORNERS)]
        for position in dict.fromkeys(first):
            visit(position)
        if not views or any(view != views[0] for view in views):
            for position in _spread(shape):
                if position not in first:
                    visit(position)
        return max(by_lettering.values(), key=len)[0] if by_lettering else None


def _spread(shape: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Yield an even grid of about MAX_SURVEYED positions at most."""
    sizes = list(shape)
    while math.prod(sizes) > MAX_SURVEYED:
        largest = sizes.index(max(sizes))
        sizes[largest] = min(sizes[largest] - 1, MAX_SURVEYED)
    steps = (np.linspace(0, n - 1, size).round() for n, size in zip(shape, sizes, strict=True))
    return itertools.product(*(step.astype(int).tolist() for step in steps))
