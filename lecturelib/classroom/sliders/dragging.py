"""Tie two sliders to a point that the reader drags on the picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lecturelib.classroom.sliders.controls import Parameter
from lecturelib.classroom.sliders.frames import Frames
from lecturelib.classroom.sliders.parts import all_axes
from lecturelib.classroom.sliders.refusals import SliderError


@dataclass(frozen=True)
class Point:
    """The names of the sliders that give a point's position on `ax`."""

    ax: Axes
    x: str
    y: str

    def check(self, figure: Figure, parameters: Sequence[Parameter]) -> None:
        """Refuse a point that cannot be dragged on `figure`."""
        if self.ax not in all_axes(figure) or self.ax.name != "rectilinear":
            raise SliderError("drag needs plain x and y axes, on the figure given to explore.")
        sliders = [p.name for p in parameters if all(isinstance(v, Real) for v in p.values)]
        if self.x == self.y or not {self.x, self.y} <= set(sliders):
            raise SliderError(
                f"drag needs the names of two sliders over numbers, and got {self.x!r} and "
                f"{self.y!r}. This figure has: {', '.join(sliders) or 'none'}."
            )

    def places(self, frames: Frames, parameters: Sequence[Parameter]) -> dict[str, Any]:
        """Say where the axes and each slider's values lie, in fractions from the top left."""
        if not frames.limits.are_steady(self.ax):
            raise SliderError(
                "drag needs axes whose scales and limits are the same in every frame. Set them "
                "above @explore, and again after any ax.clear()."
            )
        with frames.arranged([parameter.start for parameter in parameters]):
            self.ax.apply_aspect()
            to_picture: Any = (self.ax.transData - frames.figure.transFigure).frozen()
            corner = self.ax.viewLim.get_points()[0].copy()
            box = self.ax.bbox.transformed(frames.figure.transFigure.inverted())
        names = [parameter.name for parameter in parameters]
        controls = [names.index(self.x), names.index(self.y)]
        places = []
        for axis, control in enumerate(controls):
            values = parameters[control].values
            data = np.tile(corner, (len(values), 1))
            data[:, axis] = values
            along = np.nan_to_num(to_picture.transform(data)[:, axis]).clip(-1, 2)
            if axis == 1:  # a page counts from the top
                along = 1 - along
            places.append(along.round(5).tolist())
        outline = np.round([box.x0, 1 - box.y1, box.width, box.height], 5).tolist()
        return {"controls": controls, "places": places, "box": outline}


def drag(ax: Axes, x: str, y: str) -> Point:
    """Let the reader set the sliders named `x` and `y` by dragging on `ax`.

    Give the result to `explore`, after the figure, and draw the point in the function.
    """
    return Point(ax, x, y)
