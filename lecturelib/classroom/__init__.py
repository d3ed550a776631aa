"""What the notebooks need beside the solvers: sliders, plots, source display and exercises."""

from lecturelib.classroom.exercises import check, exercise, finding
from lecturelib.classroom.plots import draw_cost_contours, draw_couplings, draw_path, use_style
from lecturelib.classroom.residuals import draw_residuals
from lecturelib.classroom.sliders import drag, explore
from lecturelib.classroom.source import show_source
from lecturelib.classroom.stills import show_figure

__all__ = [
    "check",
    "drag",
    "draw_cost_contours",
    "draw_couplings",
    "draw_path",
    "draw_residuals",
    "exercise",
    "explore",
    "finding",
    "show_figure",
    "show_source",
    "use_style",
]
