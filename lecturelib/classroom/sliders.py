"""Sliders for a figure that is drawn with plain matplotlib."""

import base64
import html
import inspect
import io
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from numbers import Integral, Real
from types import CodeType, FunctionType
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
from IPython.core.getipython import get_ipython
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from lecturelib.classroom.frames import Frames
from lecturelib.classroom.source import describe_error

CACHED_FRAMES = 128  # for each figure, at about 80 kB a frame
MAX_POSITIONS = 10_000

# A plain picture follows the widget for readers with no kernel; a live widget hides it.
STYLE = """<style>
.jp-OutputArea-child:has(.lecturelib-slider) + .jp-OutputArea-child { display: none }
.lecturelib-slider .noUi-handle { background: #0072B2 !important }
.lecturelib-slider .widget-slider { flex: 1 1 280px; max-width: 440px }
.lecturelib-slider .widget-label, .lecturelib-slider .widget-readout {
  font-size: 18px !important; width: auto; max-width: none; text-align: left }
.lecturelib-slider .widget-readout { min-width: 105px; order: 1 }
.lecturelib-slider .slider-container { order: 2; margin-right: 30px }
.lecturelib-slider pre { color: #b00020; white-space: pre-wrap }
</style>"""

live: dict[tuple[object, str], "Explorer"] = {}
"""The sliders on show, in the order they were made."""


def drag(ax: Axes, x: str, y: str) -> tuple[Axes, str, str]:
    """Tie the sliders named `x` and `y` to a position on `ax`; give the result to `explore`."""
    return ax, x, y


def show_figure(figure: Figure, description: str) -> None:
    """Show a finished figure, with a text alternative that says what it shows."""
    plt.close(figure)
    figure.savefig(file := io.BytesIO(), format="png")
    png = base64.b64encode(file.getvalue()).decode()
    display({"image/png": png, "text/plain": f"<Figure: {description}>"}, raw=True)


def explore(
    figure: Figure, /, *points: tuple[Axes, str, str], **choices: Any
) -> Callable[[FunctionType], "Explorer"]:
    """Decorate a function that draws on `figure`, and show it with a slider for each keyword.

    What is on the figure already is drawn once. The function is called on every move, and may
    add artists or update existing ones. A slider starts at the function's default value for its
    parameter, or else in the middle. The function keeps the notebook variables it was made with,
    so later cells are free to reuse names such as `ax` and `X`.

        fig, ax = plt.subplots()
        ax.plot(x, y, ".")

        @explore(fig, lam=np.logspace(-8, 2, 41))
        def fitted_curve(lam=1e-3):
            ax.plot(grid, ll.fit_ridge(X, y, lam).predict(X_grid))
    """

    def show(draw: FunctionType) -> Explorer:
        explorer = Explorer(figure, draw, choices)
        # Widgets live until they are closed, so running a cell again closes its earlier ones.
        cell, run = explorer.origin
        for key, old in list(live.items()):
            if key == (cell, draw.__name__) or (cell and key[0] == cell and old.origin[1] != run):
                live.pop(key).close()
        live[cell, draw.__name__] = explorer
        plain = f"Run this cell for a slider: {', '.join(c.description for c in explorer.controls)}"
        display(explorer.widget._repr_mimebundle_() | {"text/plain": plain}, raw=True)
        explorer.picture(explorer.start).save(still := io.BytesIO(), "png")
        png = base64.b64encode(still.getvalue()).decode()
        display({"image/png": png, "text/plain": f"<Figure: {draw.__name__}>"}, raw=True)
        return explorer

    return show


class Explorer:
    """A figure, the sliders that drive it, and the frames drawn so far."""

    def __init__(self, figure: Figure, draw: FunctionType, choices: dict[str, Iterable[Any]]):
        self.name = draw.__name__
        self.origin = _running_cell()
        self._choices = {name: _positions(name, values) for name, values in choices.items()}
        self.shape = tuple(len(values) for values in self._choices.values())
        labels = [
            [f"= {key}" for key in given] if isinstance(given, dict) else _labels(values)
            for given, values in zip(choices.values(), self._choices.values(), strict=True)
        ]
        signature = inspect.signature(draw)
        defaults = {name: parameter.default for name, parameter in signature.parameters.items()}
        defaults = {n: v for n, v in choices.items() if isinstance(v, bool)} | {
            n: v for n, v in defaults.items() if v is not inspect.Parameter.empty
        }
        self.start = tuple(_nearest(v, defaults.get(name)) for name, v in self._choices.items())
        start = self._setting(self.start)
        ends = [start | {name: v[end]} for name, v in self._choices.items() for end in (0, -1)]
        self._draw = _with_own_globals(draw)
        self._frames = Frames(figure, self._draw, start, ends)
        self._jpeg = lru_cache(CACHED_FRAMES)(lambda position: jpeg(self.picture(position)))

        self.controls = [
            ipywidgets.SelectionSlider(options=options, index=index, description=_symbol(name))
            for name, options, index in zip(choices, labels, self.start, strict=True)
        ]
        self.image = ipywidgets.Image(value=self._jpeg(self.start), format="jpeg")
        self.image.layout.width = f"{figure.bbox.width:.0f}px"
        self.error = ipywidgets.HTML(layout={"display": "none"})
        row = ipywidgets.HBox(self.controls, layout={"flex_flow": "row wrap"})
        style = ipywidgets.HTML(STYLE, layout={"display": "none"})
        self.widget = ipywidgets.VBox([style, row, self.error, self.image])
        self.widget.add_class("lecturelib-slider")
        for control in self.controls:
            control.observe(self._moved, "index")

    def picture(self, position: Sequence[int]) -> Image.Image:
        """Draw the frame with each slider at the given index."""
        return self._frames.picture(self._setting(position))

    def close(self) -> None:
        """Release the widgets and the cached frames."""
        self._jpeg.cache_clear()
        for widget in (*self.controls, *self.widget.children, self.widget):
            widget.layout.close()
            if hasattr(widget, "style"):
                widget.style.close()
            widget.close()

    def _setting(self, position: Sequence[int]) -> dict[str, Any]:
        return {name: v[i] for (name, v), i in zip(self._choices.items(), position, strict=True)}

    def _moved(self, _change: object) -> None:
        message = ""
        try:
            self.image.value = self._jpeg(tuple(control.index for control in self.controls))
        except Exception as error:  # ipywidgets would send it to a log that nobody has open
            text = html.escape(describe_error(error, self._draw))
            message = f"<pre>Drawing failed. {text}</pre>"
        self.error.value = message
        self.error.layout.display = None if message else "none"


def jpeg(picture: Image.Image) -> bytes:
    """Encode a frame. JPEG takes a fifth of PNG's time, and at this quality text stays sharp."""
    picture.save(file := io.BytesIO(), "jpeg", quality=92, subsampling=0)
    return file.getvalue()


def _running_cell() -> tuple[object, object]:
    """Identify the cell that is running, and this run of it, where the front end tells us."""
    request = getattr(get_ipython(), "parent_header", {})
    return request.get("metadata", {}).get("cellId"), request.get("msg_id")


def _with_own_globals(function: FunctionType) -> FunctionType:
    """Copy a function, and the notebook's functions it calls, with their variables as of now."""
    notebook = function.__globals__
    kept = {"__name__": notebook.get("__name__")}

    def keep_names(code: CodeType) -> None:
        for name in set(code.co_names) & notebook.keys() - kept.keys():
            kept[name] = value = notebook[name]
            if isinstance(value, FunctionType) and value.__globals__ is notebook:
                kept[name] = copy(value)
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                keep_names(constant)

    def copy(original: FunctionType) -> FunctionType:
        keep_names(original.__code__)
        twin = FunctionType(
            original.__code__, kept, None, original.__defaults__, original.__closure__
        )
        twin.__kwdefaults__ = original.__kwdefaults__
        return twin

    return copy(function)


def _positions(name: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, bool):
        return [False, True]
    if isinstance(values, dict):
        values = values.values()
    positions = [value for value, _ in zip(values, range(MAX_POSITIONS + 1), strict=False)]
    if not 2 <= len(positions) <= MAX_POSITIONS:
        raise ValueError(f"The slider {name} needs from 2 to {MAX_POSITIONS:,} values.")
    return positions


def _nearest(values: list[Any], wanted: Any) -> int:
    if isinstance(wanted, Real):
        return min(range(len(values)), key=lambda index: abs(values[index] - wanted))
    return values.index(wanted) if wanted in values else len(values) // 2


def _symbol(name: str) -> str:
    """Spell a parameter as on the board: lam is λ, theta_0 is θ₀ and n_states is "n states"."""
    words = []
    for word in name.split("_"):
        with_subscripts = word.translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
        try:
            words.append(" " + unicodedata.lookup(f"greek small letter {word}"))
        except KeyError:
            words.append(
                with_subscripts if word.isdigit() else " λ" if word == "lam" else f" {word}"
            )
    return "".join(words).strip()


def _labels(values: list[Any]) -> list[str]:
    """Write each value with the fewest digits that still tell them all apart."""
    if all(isinstance(value, Integral) or not isinstance(value, Real) for value in values):
        return [f"= {value}" for value in values]
    # linspace can miss zero by a rounding error, which is no reason to switch to exponents.
    evenly_spaced = abs(values[1] - values[0] - values[-1] + values[-2]) < 1e-9 * abs(
        values[1] - values[0]
    )
    sizes = [abs(value) for value in values if value]
    kind = "e" if not evenly_spaced and max(sizes) >= 1000 * min(sizes) else "f"
    for digits in range(1 if kind == "e" else 2, 17):
        labels = [f"= {value:z.{digits}{kind}}" for value in values]
        if len(set(labels)) == len(set(values)):
            break
    return labels
