"""Move the pictures out of a page into files, which load when they come into view."""

import base64
import re
from pathlib import Path

from nbformat import NotebookNode
from PIL import Image

from tools.site.pictures import DENSITY

INLINE = re.compile(r'src="data:image/webp;base64,([^"]+)"')


def file_stills(notebook: NotebookNode, folder: Path, address: str) -> None:
    """Write each still to `folder`, which the page knows as `address`."""
    folder.mkdir(parents=True)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    for number, output in enumerate(outputs):
        markup = output.get("data", {}).get("text/html", "")
        if inline := INLINE.search(markup):
            file = folder / f"{number}.webp"
            file.write_bytes(base64.b64decode(inline[1]))
            with Image.open(file) as picture:
                width, height = (side // DENSITY for side in picture.size)
            filed = f'src="{address}/{file.name}" loading="lazy" width="{width}" height="{height}"'
            output.data = {"text/html": markup.replace(inline[0], filed)}
