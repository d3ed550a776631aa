"""The site's front page: a live slider, and the README's list of lectures and credits."""

import re
from pathlib import Path

from nbformat import NotebookNode

from tools.browser import CHROMIUM
from tools.refresh import ROOT

ON_COLAB = """**With only a browser,** download a lecture's *Notebook for Colab* from its page.
Open it in Google Colab with **File ▸ Upload notebook**, and run all its cells.

**On your own computer,** with Python 3.11 or later:

```sh
pip install {wheel}
lecturelib
```"""
FROM_A_CLONE = """In a clone of the course's repository, with Python 3.11 or later:

```sh
pip install uv && uv run lecturelib
```"""
BOOK = ', or download <a href="handouts/lecturelib.pdf">the whole course as a PDF</a>'
MORE = "\n\nThat opens [your own copy](docs/your-copy.md) of the course in JupyterLab."


def front_page(start_page: NotebookNode, wheel: str | None) -> str:
    """Return the page's Markdown, with the start page's slider and the `wheel`'s address."""
    (cell,) = (cell for cell in start_page.cells if cell.id == "slider")
    slider = cell.outputs[-1].data["text/html"].replace("../frames/", "frames/")
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    sections = {part.split("\n")[0]: part for part in re.split(r"^(?=## )", readme, flags=re.M)}
    template = Path(__file__).with_suffix(".md").read_text(encoding="utf-8")
    return template.format(
        slider=f"````{{raw}} html\n{slider}\n````",
        book=BOOK if CHROMIUM else "",
        lectures=sections["## The lectures"],
        routes=(ON_COLAB.format(wheel=wheel) if wheel else FROM_A_CLONE) + MORE,
        credits=sections["## Credits"],
    )
