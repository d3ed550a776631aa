"""Sliders for a figure that is drawn with plain matplotlib."""

from lecturelib.classroom.sliders.explorer import Explorer, explore, live
from lecturelib.classroom.sliders.points import drag

__all__ = ["Explorer", "drag", "explore", "live"]
