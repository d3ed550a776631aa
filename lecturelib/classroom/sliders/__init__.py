"""Sliders for a figure that is drawn with plain matplotlib."""

from lecturelib.classroom.sliders.dragging import drag
from lecturelib.classroom.sliders.explorer import Explorer, explore, live

__all__ = ["Explorer", "drag", "explore", "live"]
