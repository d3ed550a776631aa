"""Photograph lecture 05's slider in JupyterLab for the README: `python -m tools.readme_picture`."""

import tempfile
from pathlib import Path

from tools.browser import jupyterlab
from tools.refresh import NOTEBOOKS, ROOT

with tempfile.TemporaryDirectory() as folder, jupyterlab(Path(folder)) as lab:
    lab.page.set_viewport_size({"width": 1400, "height": 900})
    lab.open(NOTEBOOKS[5].name)
    lab.run_all()
    (figure,) = [
        f
        for f in lab.sliders()
        if f.locator(".widget-slider .widget-label").all_text_contents() == ["λ", "n"]
    ]
    lab.scroll_to(figure)
    width = figure.locator("img").bounding_box()["width"]
    lab.page.screenshot(
        path=ROOT / "docs" / "ising-slider.png", clip=figure.bounding_box() | {"width": width}
    )
