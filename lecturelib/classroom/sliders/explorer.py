"""`explore`: a figure, the function that draws on it, and the controls for that function."""

import html
import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from IPython.core.getipython import get_ipython
from matplotlib.figure import Figure
from PIL import Image

from lecturelib.classroom.errors import code_of
from lecturelib.classroom.sliders.controls import NO_DEFAULT, parameter
from lecturelib.classroom.sliders.dragging import Point
from lecturelib.classroom.sliders.frames import Frame, Frames, Position
from lecturelib.classroom.sliders.refusals import SliderError
from lecturelib.classroom.sliders.widget import Panel, asset
from lecturelib.classroom.stills import show_still

live: dict[int, "Explorer"] = {}
"""The sliders on show, in the order they were made."""


def explore(
    figure: Figure, /, *points: Point, **choices: Any
) -> Callable[[Callable[..., object]], "Explorer"]:
    """Decorate a function that draws on `figure`, and show it with a control for each keyword.

    Numbers make a slider, True or False a checkbox, and strings or a dict a choice by name. Each
    starts at the function's default. `drag(ax, "x", "y")` lets the reader drag two sliders' point.

    The function is called for every frame, on the figure as it is now, and may add artists or
    change them. Its docstring is the text alternative. It keeps the notebook's variables as they
    are now, whatever later cells do to them.

        @explore(fig, lam=np.logspace(-8, 2, 41))
        def fitted_curve(lam=1e-3):
            "The ridge fit flattens as λ grows."
            ax.plot(grid, ll.fit_ridge(X, y, lam).predict(X_grid))
    """
    if not isinstance(figure, Figure) or not all(isinstance(point, Point) for point in points):
        raise SliderError("explore takes the figure, then any drag(...), then values by keyword.")
    if not choices:
        raise SliderError("explore needs values by keyword, as in explore(fig, k=range(10)).")

    def show(draw: Callable[..., object]) -> Explorer:
        explorer = Explorer(figure, draw, choices, points)
        # Widgets live until they are closed, so running a cell again closes its earlier ones.
        for key, old in list(live.items()):
            if old.cell == explorer.cell and old.run != explorer.run:
                live.pop(key).close()
        live[id(explorer)] = explorer
        explorer.show()
        return explorer

    return show


class Explorer:
    """A figure with its controls. A position holds an index for each control."""

    def __init__(
        self,
        figure: Figure,
        draw: Callable[..., object],
        choices: Mapping[str, Any],
        points: Sequence[Point] = (),
    ) -> None:
        self.draw = draw
        self.cell, self.run = _running_cell(draw)
        self.name: str = getattr(draw, "__name__", "figure")
        docstring = inspect.getdoc(draw) if inspect.isroutine(draw) else None
        self.description = " ".join((docstring or self.name.replace("_", " ")).split())
        signature = inspect.signature(draw)
        signature.bind(**choices)  # raises if the keywords do not fit the function
        defaults = {name: argument.default for name, argument in signature.parameters.items()}
        self.parameters = [
            parameter(name, given, defaults.get(name, NO_DEFAULT))
            for name, given in choices.items()
        ]
        self.shape = tuple(len(p.values) for p in self.parameters)
        self.start = tuple(p.start for p in self.parameters)
        for point in points:
            point.check(figure, self.parameters)

        self.frames = Frames(figure, draw, {p.name: p.values for p in self.parameters})
        self.first = self._first_frame()
        self.still = self.first.picture
        self.points = [point.places(self.frames, self.parameters) for point in points]
        self._panel = Panel(self)
        self.controls = self._panel.controls
        self.widget = self._panel.box

    def picture(self, position: Position, ratio: float = 1) -> Image.Image:
        """Draw the frame with each control at the given index, at `ratio` times the pixels."""
        return self.frames.paint(position, ratio).picture

    def alt(self, frame: Frame) -> str:
        """Return a frame's text alternative: the description, and what the frame writes."""
        return self.description + (f" The figure reads: {frame.words}" if frame.words else "")

    def caption(self, position: Position) -> str:
        """Say which values a frame shows."""
        pairs = zip(self.parameters, position, strict=True)
        return ", ".join(f"{p.symbol} = {p.labels[index]}" for p, index in pairs)

    def show(self) -> None:
        """Display the widget, and then a still for readers with no kernel, which it hides."""
        self._panel.show()
        opening = f'<div class="lecturelib-still" data-figure="{html.escape(self.name)}">'
        closing = f"<style>{asset('still.css')}</style></div>"
        self._show_still(self.first, self.start, opening, closing)

    def show_at(self, **values: Any) -> None:
        """Display one more frame as a still. A control that is not named stays at its start."""
        starts = {p.name: p.start for p in self.parameters}
        if unknown := [name for name in values if name not in starts]:
            raise SliderError(f"{self.name} has no control {unknown[0]}, only {', '.join(starts)}.")
        chosen = {p.name: p.index_of(values[p.name]) for p in self.parameters if p.name in values}
        position = list((starts | chosen).values())
        frame = self.frames.paint(position, in_full=True)
        self._show_still(frame, position, "<div>", "</div>")

    def close(self) -> None:
        """Release the widgets, and with them the frames that the browser holds."""
        self._panel.close()

    def _show_still(self, frame: Frame, position: Position, opening: str, closing: str) -> None:
        caption = self.caption(position)
        below = f"<div>Shown at {html.escape(caption)}.</div>"
        text = f"<Figure at {caption}: {self.description}>"
        show_still(frame.picture, self.alt(frame), text, around=(opening, below + closing))

    def _first_frame(self) -> Frame:
        """Draw the first frame quickly and in full, which tests the short cuts and the function."""
        try:
            quick = self.picture(self.start)
        except Exception as error:
            for advice in filter(None, (p.advice for p in self.parameters)):
                error.add_note(advice)
            raise
        first = self.frames.check(self.start, lambda own: own == quick)
        if first.picture != quick and first.picture != self.picture(self.start):
            warnings.warn(
                f"{self.name} draws two different pictures for the same values. Draw random "
                "numbers above @explore, and change no list or array inside it.",
                stacklevel=4,
            )
        return first


def _running_cell(draw: Callable[..., object]) -> tuple[object, object]:
    """Identify the cell that is running, by its id or else by its text, and this run of it."""
    request = getattr(get_ipython(), "parent_header", None)
    if not request:  # outside a kernel, a second run compiles the same function anew
        return code_of(draw) or object(), id(code_of(draw))
    about = request.get("metadata", {})
    cell = about.get("cellId") or about.get("colab", {}).get("cell_id")
    return cell or request.get("content", {}).get("code"), request.get("msg_id")
