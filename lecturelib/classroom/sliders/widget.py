"""The live figure: ipywidgets' controls, and a picture that asks the kernel for its frames."""

import asyncio
import threading
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import display
from PIL import Image

from lecturelib.classroom.errors import describe_error
from lecturelib.classroom.sliders.frames import Frame
from lecturelib.classroom.stills import encode

if TYPE_CHECKING:
    from lecturelib.classroom.sliders.explorer import Explorer

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
MAX_RATIO = 2
NOT_LIVE = "To move the figure, run all the cells: Run > Run All Cells."  # as in still.css


@cache
def asset(name: str) -> str:
    """Return the text of a script or style sheet that lies beside this file."""
    return (files("lecturelib.classroom.sliders") / name).read_text(encoding="utf-8")


class Picture(anywidget.AnyWidget):
    """The browser's side of this is widget.js."""

    _esm = asset("grips.js") + asset("player.js") + asset("widget.js")
    _css = asset("player.css") + asset("widget.css")
    figure = traitlets.Dict().tag(sync=True)
    first_frame = traitlets.Dict().tag(sync=True)


class Panel:
    """The widgets of one explorer."""

    def __init__(self, explorer: "Explorer") -> None:
        self._explorer = explorer
        self._thread = threading.current_thread()
        self._loop = _running_loop()
        self.controls = [parameter.control() for parameter in explorer.parameters]
        # Frames travel by way of this plain widget. An anywidget hears nothing, for good, if the
        # page stalls for two seconds while it loads.
        self._row = ipywidgets.HBox(self.controls, layout={"flex_flow": "row wrap"})
        self._row.on_msg(self._requested)
        figure = {
            "name": explorer.name,
            "size": explorer.still.size,
            "channel": self._row.model_id,
            "controls": [control.model_id for control in self.controls],
            "shape": explorer.shape,
            "start": explorer.start,
            "points": explorer.points,
            "quick": explorer.frames.quick,
        }
        self.picture = Picture(figure=figure, first_frame=self._for_browser(explorer.first))
        self.box = ipywidgets.VBox([self._row, self.picture])
        self.box.add_class("lecturelib-slider")

    def show(self) -> None:
        """Display the widgets, in a form that ipywidgets 7 and 8 share."""
        view = {"version_major": 2, "version_minor": 0, "model_id": self.box.model_id}
        # anywidget has switched on Colab's custom widget manager, and this names it for the view.
        _, metadata = self.picture._repr_mimebundle_() or ({}, {})
        display({WIDGET_VIEW: view, "text/plain": NOT_LIVE}, metadata=metadata, raw=True)

    def close(self) -> None:
        """Release the widgets, here and in the browser."""
        self._row.on_msg(self._requested, remove=True)
        for widget in (*self.controls, *self.box.children, self.box):
            widget.layout.close()
            if hasattr(widget, "style"):
                widget.style.close()
            widget.close()

    def _requested(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        if self._loop and threading.current_thread() is not self._thread:
            # Some front ends use a subshell. matplotlib must not run beside a running cell.
            self._loop.call_soon_threadsafe(self._answer, request)
        else:
            self._answer(request)

    def _answer(self, request: dict[str, Any]) -> None:
        """Send a frame. A request that brings the one on show has it checked by a full redraw."""
        frames = self._explorer.frames
        position = request["position"]
        shown = request.get("shown")
        ratio = min(max(request["ratio"], 1), MAX_RATIO)
        try:
            if shown:
                frame = frames.check(position, lambda own: _address(own) == shown, ratio)
            else:
                frame = frames.paint(position, ratio)
            sent = self._for_browser(frame) | {"unchecked": frames.trusted and not shown}
        except Exception as error:  # ipywidgets would send it to a log that nobody has open
            sent = {"error": f"Drawing failed. {describe_error(error, self._explorer.draw)}"}
        self._row.send(
            {"id": request["id"], "frame": sent, "quick": frames.quick, "trusted": frames.trusted}
        )

    def _for_browser(self, frame: Frame) -> dict[str, Any]:
        alt = self._explorer.alt(frame)
        return {"url": _address(frame.picture), "words": frame.words, "alt": alt}


def _address(picture: Image.Image) -> str:
    """Return a frame as a data address, which a browser paints at once and a blob's does not."""
    # JPEG takes a fifth of PNG's time, and at this quality text stays sharp.
    return "data:image/jpeg;base64," + encode(picture, "jpeg", quality=92, subsampling=0)


def _running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:  # outside a kernel
        return None
