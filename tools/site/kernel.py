"""Runs first in each notebook's kernel: figures get twice the pixels, and findings a box."""

from typing import Any

import matplotlib as mpl
from IPython.core.getipython import get_ipython
from IPython.display import HTML, display

from lecturelib.classroom import check
from lecturelib.classroom.exercises.sheets import find
from lecturelib.classroom.sliders import Explorer
from tools.site.findings import box
from tools.site.frames import described
from tools.site.pictures import DENSITY

DPI = 100  # in the notebooks


def prepare() -> None:
    """Change what the notebook's cells will show, and nothing that they compute."""
    # Before every cell, since `use_style` sets it back.
    get_ipython().events.register("pre_run_cell", lambda _: mpl.rc("figure", dpi=DENSITY * DPI))
    mark, show_at = check.number, Explorer.show_at

    def mark_or_ask(name: str, value: Any, *given: Any) -> None:
        if value is None:
            display(HTML(box(find(name), *given)))
        else:
            mark(name, value, *given)

    def show_and_keep(explorer: Explorer, **values: Any) -> None:
        show_at(explorer, **values)
        described[explorer].append(values)

    check.number, Explorer.show_at = mark_or_ask, show_and_keep
