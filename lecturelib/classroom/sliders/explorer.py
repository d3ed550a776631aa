"""`explore`: a figure, the function that draws on it, and the controls for that function."""

import html
import inspect
import time
import warnings
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from IPython.core.getipython import get_ipython
from matplotlib.figure import Figure
from PIL import Image

from lecturelib.classroom.sliders.controls import NO_DEFAULT, parameter
from lecturelib.classroom.sliders.frames import Frames, Position
from lecturelib.classroom.sliders.points import Point
from lecturelib.classroom.sliders.variables import Variables
from lecturelib.classroom.sliders.widget import Panel, asset
from lecturelib.classroom.stills import show_still

# A cell that is run while a frame is drawn waits for it, so slower ones are not drawn ahead.
QUICK_SECONDS = 0.25

live: dict[tuple[object, str], "Explorer"] = {}
"""The sliders on show, in the order they were made."""


def explore(
    figure: Figure, /, *points: Point, **choices: Any
) -> Callable[[Callable[..., object]], "Explorer"]:
    """Decorate a function that draws on `figure`, and show it with a control for each keyword.

    Numbers make a slider, True or False a checkbox, and strings or a dict a choice by name. Each
    starts at the function's default. `drag(ax, "x", "y")` lets the reader drag two sliders' point.

    The function is called for every frame, on the figure as it is now, and may add artists or
    change them. Its docstring is the text alternative. It keeps the notebook variables it was made
    with, so later cells are free to reuse names such as `ax` and `X`.

        fig, ax = plt.subplots()
        ax.plot(x, y, ".")

        @explore(fig, lam=np.logspace(-8, 2, 41))
        def fitted_curve(lam=1e-3):
            "The ridge fit flattens as λ grows."
            ax.plot(grid, ll.fit_ridge(X, y, lam).predict(X_grid))
    """
    if not isinstance(figure, Figure) or not all(isinstance(point, Point) for point in points):
        raise TypeError("explore takes the figure, then any drag(...), then values by keyword.")
    if not choices:
        raise TypeError("explore needs values by keyword, as in explore(fig, k=range(10)).")

    def show(draw: Callable[..., object]) -> Explorer:
        explorer = Explorer(figure, draw, choices, points)
        # Widgets live until they are closed, so running a cell again closes its earlier ones.
        cell, run = explorer.origin
        for key, old in list(live.items()):
            if key == (cell, explorer.name) or (cell and key[0] == cell and old.origin[1] != run):
                live.pop(key).close()
        live[cell, explorer.name] = explorer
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
        self.draw, self.origin = draw, _running_cell()
        self.name: str = getattr(draw, "__name__", "figure")
        written = inspect.getdoc(draw) if inspect.isroutine(draw) else None
        self.description = " ".join((written or self.name.replace("_", " ")).split())
        signature = inspect.signature(draw)
        signature.bind(**choices)
        defaults = {name: argument.default for name, argument in signature.parameters.items()}
        self.parameters = [parameter(k, v, defaults.get(k, NO_DEFAULT)) for k, v in choices.items()]
        self.shape = tuple(len(p.values) for p in self.parameters)
        self.start = tuple(p.start for p in self.parameters)
        for point in points:
            point.check(figure, self.parameters)

        self._function_seconds = 0.0
        self._frame_seconds: deque[float] = deque(maxlen=3)
        notebook = getattr(inspect.unwrap(getattr(draw, "func", draw)), "__globals__", {})
        self._variables = Variables(notebook, draw, figure, [p.values for p in self.parameters])
        self._frames = Frames(figure, self._call, self.shape, self._variables.held)
        if not all(self._frames.holds_still(point.ax) for point in points):
            raise ValueError(
                "drag needs axes whose scales and limits are the same in every frame. Set them "
                "above @explore, and again after any ax.clear()."
            )
        self.still = self._first_picture()
        self.points = []
        if points:
            with self._variables.as_they_were(), self._frames.arranged(self.start):
                for point in points:
                    point.ax.apply_aspect()
                    self.points.append(point.places(figure, self.parameters))
        self._panel = Panel(self)
        self.controls, self.widget = self._panel.controls, self._panel.box

    @property
    def quick(self) -> bool:
        """Whether frames may be drawn ahead. Painting is slow at first, so its best time counts."""
        return max(self._function_seconds, min(self._frame_seconds)) < QUICK_SECONDS

    def picture(self, position: Sequence[int], ratio: float = 1, check: bool = True) -> Image.Image:
        """Draw the frame with each control at the given index, at `ratio` times the pixels."""
        began = time.perf_counter()
        with self._variables.as_they_were():
            picture = self._frames.picture(tuple(position), ratio, check)
        self._frame_seconds.append(time.perf_counter() - began)
        return picture

    def picture_in_full(self, position: Sequence[int]) -> Image.Image:
        """Draw the same frame slowly, with nothing kept from earlier ones."""
        with self._variables.as_they_were():
            return self._frames.picture_in_full(tuple(position))

    def caption(self, position: Sequence[int]) -> str:
        """Say which values a frame shows."""
        pairs = zip(self.parameters, position, strict=True)
        return ", ".join(f"{p.symbol} = {p.labels[index]}" for p, index in pairs)

    def show(self) -> None:
        """Display the widget, and then a still for readers with no kernel, which it hides."""
        self._panel.show()
        caption = self.caption(self.start)
        around = (
            f'<div class="lecturelib-still" data-figure="{html.escape(self.name)}">{{}}'
            f"<div>Shown at {html.escape(caption)}.</div><style>{asset('still.css')}</style></div>"
        )
        show_still(self.still, self.description, around, f" at {caption}")

    def show_at(self, **values: Any) -> None:
        """Display one more frame as a still. A control that is not named stays at its start."""
        inspect.signature(self.draw).bind_partial(**values)
        position = [
            p.index_of(values[p.name]) if p.name in values else p.start for p in self.parameters
        ]
        caption = self.caption(position)
        around = f"<div>{{}}<div>Shown at {html.escape(caption)}.</div></div>"
        show_still(self.picture_in_full(position), self.description, around, f" at {caption}")

    def close(self) -> None:
        """Release the widgets, and with them the frames that the browser holds."""
        self._panel.close()

    def _call(self, position: Position) -> None:
        pairs = zip(self.parameters, position, strict=True)
        setting, began = {p.name: p.values[index] for p, index in pairs}, time.perf_counter()
        self.draw(**setting)
        self._function_seconds = time.perf_counter() - began

    def _first_picture(self) -> Image.Image:
        try:
            first = self.picture(self.start, check=False)
            self._rehearse()
            again = self.picture(self.start, check=False)
        except Exception as error:
            for advice in filter(None, (p.advice for p in self.parameters)):
                error.add_note(advice)
            raise
        if first != again:
            warnings.warn(
                f"{self.name} draws two different pictures for the same values. Draw random "
                "numbers above @explore, and change no list or array inside it.",
                stacklevel=4,
            )
        return first

    def _rehearse(self) -> None:
        """Draw a frame next to the first, so that no key waits for the painter to check itself."""
        steps = zip(self.start, self.shape, strict=True)
        # An error or a warning is reported when the reader gets to that frame.
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            self.picture([index + 1 if index + 1 < count else index - 1 for index, count in steps])


def _running_cell() -> tuple[object, object]:
    """Identify the cell that is running, and this run of it, where the front end tells us."""
    request = getattr(get_ipython(), "parent_header", {})
    return request.get("metadata", {}).get("cellId"), request.get("msg_id")
