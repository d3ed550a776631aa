"""Paint what matplotlib would, pixel for pixel, without working out again what has not changed.

matplotlib decides the order. A part that has not changed is played back from a recording of its
calls to the renderer, and where it lands on the same pixels as before, the result is copied.
These short cuts rest on matplotlib's habits, so `Frames.check` holds them to a full redraw.
"""

from collections.abc import Callable, Sequence
from copy import copy, deepcopy
from functools import cache, lru_cache, partial
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from numpy.typing import NDArray
from PIL import Image

from lecturelib.classroom.sliders.parts import all_axes, parts
from lecturelib.classroom.sliders.restoring import standing_in
from lecturelib.classroom.stills import on_white

Stroke = Callable[[RendererAgg], object]
STROKES = [
    "draw_path",
    "draw_markers",
    "draw_path_collection",
    "draw_quad_mesh",
    "draw_gouraud_triangles",
    "draw_image",
    "draw_text",
    "draw_tex",
]
# Places between the limits. The middle alone would not do: a symmetric scale never moves it.
PROBES = np.array([[0.93, 0.07], [0.47, 0.53], [0.21, 0.79]])
KEPT_LAYERS = 24  # each holds two copies of the pixels that it covers


class Painter:
    """Turns the present state of `figure` into a picture."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self._canvas: Any = FigureCanvasAgg(figure)
        self._geometry: object = None
        self._outlines: dict[Axis, object] = {}
        self._tape = cache(lambda part: _record(part, self._canvas.get_renderer()))
        self._layer = lru_cache(KEPT_LAYERS)(self._join)

    def in_full(self) -> Image.Image:
        """Let matplotlib draw everything."""
        self._canvas.draw()
        return self._picture()

    def quickly(self, unchanged: set[Artist]) -> Image.Image:
        """Draw all but the `unchanged` parts afresh."""
        renderer = self._canvas.get_renderer()
        unchanged = {part for part in unchanged if not _dodges_the_data(part)}
        order = self._order(unchanged, renderer)
        # Only now has matplotlib placed every axes, and given secondary ones their limits.
        axes = all_axes(self._figure) + [part for part in order if hasattr(part, "xaxis")]
        geometry = self._figure.bbox.bounds, [_geometry(ax) for ax in axes]
        if geometry != self._geometry:
            self._geometry = geometry
            self._outlines.clear()
            self._tape.cache_clear()
            self._layer.cache_clear()
            order = self._order(unchanged, renderer)
        renderer.clear()
        for (is_unchanged, _), run in groupby(order, lambda part: (part in unchanged, part.axes)):
            if is_unchanged:
                self._layer(*run)(renderer)
            else:
                for part in run:
                    part.draw(renderer)
        return self._picture()

    def _order(self, unchanged: set[Artist], renderer: RendererAgg) -> list[Artist]:
        """Let matplotlib go through the figure, with each part only noting its turn."""
        order: list[Artist] = []
        stand_ins = []
        for part in parts(self._figure):
            methods: dict[str, Any] = {"draw": lambda _, part=part: order.append(part)}
            if isinstance(part, Axis) and part in unchanged:  # a title asks, to keep clear of it
                methods["get_tightbbox"] = partial(self._outline, part)
            stand_ins.append((vars(part), methods))
        with standing_in(*stand_ins):
            self._figure.draw(renderer)
        return order

    def _outline(self, axis: Axis, renderer: RendererAgg) -> object:
        # Measuring also places the axis's "1e6", and a title has to see that done.
        if axis not in self._outlines:
            outline = type(axis).get_tightbbox(axis, renderer)
            if axis.get_offset_text().get_text():
                return outline
            self._outlines[axis] = outline
        return self._outlines[axis]

    def _join(self, *run: Artist) -> "Layer":
        return Layer([stroke for part in run for stroke in self._tape(part)])

    def _picture(self) -> Image.Image:
        pixels = self._canvas.buffer_rgba()
        height, width, _ = pixels.shape
        picture = Image.frombuffer("RGBA", (width, height), pixels, "raw", "RGBA", 0, 1)
        return picture.convert("RGB") if _is_opaque(self._figure) else on_white(picture)


class Layer:
    """Strokes that remember the pixels they last fell on, and what those became."""

    def __init__(self, strokes: Sequence[Stroke]) -> None:
        self._strokes = strokes
        self._is_new = True
        self._region: tuple[slice, slice] | None = None
        self._before = self._after = np.empty(0, np.uint32)

    def __call__(self, renderer: RendererAgg) -> None:
        if self._is_new:  # most of the cost of remembering is wasted on a layer that is used once
            self._is_new = False
            self._play(renderer)
            return
        self._region = self._region or self._extent(renderer)
        pixels = _pixels(renderer)[self._region]
        if np.array_equal(pixels, self._before):
            pixels[...] = self._after
        else:
            before = pixels.copy()
            self._play(renderer)
            self._before = before
            self._after = pixels.copy()

    def _play(self, renderer: RendererAgg) -> None:
        for stroke in self._strokes:
            stroke(renderer)

    def _extent(self, renderer: RendererAgg) -> tuple[slice, slice]:
        """Find the rows and columns that the strokes touch, by playing them on a clear canvas."""
        pixels = _pixels(renderer)
        kept = pixels.copy()
        pixels[...] = 0
        self._play(renderer)
        rows = np.flatnonzero(pixels.max(axis=1))
        columns = np.flatnonzero(pixels.max(axis=0))
        pixels[...] = kept
        if not rows.size:
            return slice(0), slice(0)
        return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def _record(part: Artist, renderer: RendererAgg) -> list[Stroke]:
    """Return the calls that `part` makes to the renderer, without making them."""
    tape: list[Stroke] = []

    def note(name: str, style: Any, *arguments: Any, **options: Any) -> None:
        pen = renderer.new_gc()
        vars(pen).update(vars(style))
        frozen = [_frozen(argument) for argument in arguments]

        def stroke(renderer: RendererAgg) -> None:
            getattr(renderer, name)(pen, *frozen, **options)

        tape.append(Layer([stroke]) if name == "draw_text" else stroke)  # lettering is slow

    with standing_in((vars(renderer), {name: partial(note, name) for name in STROKES})):
        part.draw(renderer)
    return tape


def _frozen(value: Any) -> Any:
    """Copy an argument that its artist may go on to change, as a spine does its path."""
    if isinstance(value, Transform):
        return value.frozen()
    return deepcopy(value) if isinstance(value, Path | FontProperties | np.ndarray) else value


def _dodges_the_data(part: Artist) -> bool:
    return isinstance(part, Legend) and not getattr(part, "_loc", 0)  # 0 stands for "best"


def _pixels(renderer: Any) -> NDArray[np.uint32]:
    return np.asarray(renderer.buffer_rgba()).view(np.uint32)[..., 0]


def _is_opaque(figure: Figure) -> bool:
    return figure.get_frameon() and np.asarray(figure.patch.get_facecolor())[3] == 1


def _geometry(ax: Any) -> object:
    """Return where on the canvas the data of `ax` fall, and what its ticks say."""
    probes = ax.transData.transform(PROBES @ ax.viewLim.get_points()).tobytes()
    turns = [own.to_values() for own in vars(ax).values() if isinstance(own, Affine2D)]  # if polar
    return ax.viewLim.bounds, ax.bbox.bounds, probes, turns, _ticks(ax.xaxis), _ticks(ax.yaxis)


def _ticks(axis: Any) -> object:
    places = axis.get_majorticklocs()
    formatter = copy(axis.get_major_formatter())  # use changes it, which would have to be undone
    return list(places), formatter.format_ticks(places)
