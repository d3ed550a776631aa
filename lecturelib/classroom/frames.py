"""Redraw a figure quickly: keep a picture of what stands still, and paint the rest on top."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.spines import Spine
from matplotlib.text import Text
from PIL import Image

Setting = Mapping[str, Any]


class Frames:
    """The pictures of `figure` after `draw(**setting)`, which may add artists or change them.

    Axes without set limits are fitted to `start` and the `ends`, and then held still.
    """

    def __init__(
        self, figure: Figure, draw: Callable[..., object], start: Setting, ends: Iterable[Setting]
    ) -> None:
        plt.close(figure)  # or the notebook would show it a second time
        self._figure, self._draw = figure, draw
        self._canvas: Any = FigureCanvasAgg(figure)
        self._axes = figure.findobj(Axes)
        self._fixed = set(self._artists())
        self._changing: set[Artist] = set()
        self._hidden: set[Artist] | None = None
        colours = plt.rcParams["axes.prop_cycle"].by_key()["color"]
        self._next_colours = {ax: np.roll(colours, -len(ax.lines), axis=0) for ax in self._axes}

        for setting in ends:
            # A failure at one end is reported when the slider gets there.
            with suppress(Exception), self._drawn(setting):
                pass
        with self._drawn(start):
            figure.draw_without_rendering()
            figure.set_layout_engine("none")
            for ax in self._axes:
                ax.set_autoscale_on(False)
        self._changing = {artist for artist in self._changing if not isinstance(artist, Axis)}

    def picture(self, setting: Setting) -> Image.Image:
        """Return the frame for one value of each parameter."""
        with self._drawn(setting) as moving:
            # New limits or a 3D view move everything, so no background can be kept.
            if any(isinstance(a, Axis) for a in moving) or any(a.name == "3d" for a in self._axes):
                self._canvas.draw()
            else:
                self._paint(moving)
        size = self._canvas.get_width_height(physical=True)
        return Image.frombytes("RGB", size, self._canvas.buffer_rgba(), "raw", "RGBX")

    def _artists(self) -> list[Artist]:
        children = (a for parent in (*self._axes, self._figure) for a in parent.get_children())
        return [artist for artist in children if not isinstance(artist, Axes)]

    def _moving(self) -> list[Artist]:
        """Return the artists that are new in this frame, or have to be repainted in every one."""
        return [a for a in self._artists() if a in self._changing or a not in self._fixed]

    @contextmanager
    def _drawn(self, setting: Setting) -> Iterator[list[Artist]]:
        """Call the author's function, yield what it added or changed, then clear away the new."""
        for artist in self._fixed:
            artist.stale = False
        for ax in self._axes:
            ax.set_prop_cycle(color=self._next_colours[ax])  # the same colours in every frame
        containers = [len(ax.containers) for ax in self._axes]
        figures, panels = plt.get_fignums(), self._figure.axes
        try:
            self._draw(**setting)
            if plt.get_fignums() != figures or self._figure.axes != panels:
                raise ValueError(
                    "Make figures, axes and colour bars above @explore, and draw inside it with "
                    "ax.plot(...) rather than plt.plot(...)."
                )
            self._changing.update(artist for artist in self._fixed if artist.stale)
            yield self._moving()
        finally:
            for number in set(plt.get_fignums()) - set(figures):
                plt.close(number)
            for artist in set(self._artists()) - self._fixed:
                with suppress(NotImplementedError):  # ax.clear() makes titles that must stay
                    artist.remove()
            for ax, count in zip(self._axes, containers, strict=True):
                del ax.containers[count:]

    def _paint(self, moving: list[Artist]) -> None:
        # What belongs on top of a moving image or shaded area has to be repainted with it.
        areas = [artist for artist in moving if not isinstance(artist, Line2D | Text | Spine)]
        self._changing.update(
            artist
            for artist in self._fixed
            if not isinstance(artist, Axis | Legend)
            and artist.axes is not None
            and artist is not artist.axes.patch
            and any(artist.axes is area.axes and artist.zorder > area.zorder for area in areas)
        )
        moving = self._moving()
        if self._hidden != self._changing:
            self._keep_background(moving)
        self._canvas.restore_region(self._background)
        for artist in sorted(moving, key=Artist.get_zorder):
            self._figure.draw_artist(artist)
        for legend in self._legends:
            self._canvas.restore_region(legend)

    def _keep_background(self, moving: list[Artist]) -> None:
        # Invisible titles get misplaced and animated images get drawn, so each is hidden its way.
        images = [a for a in moving if isinstance(a, AxesImage) and a.get_visible()]
        plt.setp(moving, animated=True)
        plt.setp(images, visible=False)
        self._canvas.draw()
        plt.setp(moving, animated=False)
        plt.setp(images, visible=True)
        self._hidden = set(self._changing)
        self._background = self._canvas.copy_from_bbox(self._figure.bbox)
        self._legends = [
            self._canvas.copy_from_bbox(artist.get_window_extent().padded(1))
            for artist in self._fixed - self._changing
            if isinstance(artist, Legend)
        ]
