"""Fingerprint a file, so that an edit can be told from running and saving it."""

import hashlib
import json
from typing import Any

DAMAGED = (ValueError, LookupError, TypeError, AttributeError)  # what reading bad JSON raises
OURS = "lecturelib"  # in the metadata of a cell that the command wrote: the cell's mark

Cell = dict[str, Any]


class Edition:
    """One version of a file. Its digest follows every byte, and its fingerprint only edits."""

    def __init__(self, name: str, content: bytes) -> None:
        self.content = content
        self.digest = _hash(content)
        self.cells = _cells_of(content) if name.endswith(".ipynb") else []
        self.marks = [mark(cell) for cell in self.cells]
        if self.cells:
            self.fingerprint = _hash_of_json([_written(cell) for cell in self.cells])
        elif name.endswith(".py"):
            self.fingerprint = _hash(content.replace(b"\r\n", b"\n"))
        else:
            self.fingerprint = self.digest


def mark(cell: Cell) -> str:
    """Return a short fingerprint of one cell."""
    return _hash_of_json(_written(cell))[:8]


def _cells_of(notebook: bytes) -> list[Cell]:
    """Return the cells that a person wrote. A damaged notebook has none."""
    try:
        written = filter(_written, json.loads(notebook)["cells"])
        return [cell for cell in written if cell.get("metadata", {}).get(OURS) != mark(cell)]
    except DAMAGED:
        return []


def _written(cell: Cell) -> list[Any]:
    """Return what a person put into a cell: nothing, for the one that Shift+Enter appends."""
    source = "".join(cell["source"])
    metadata = cell.get("metadata", {})
    slide = metadata.get("slideshow", {}).get("slide_type")
    extras = [extra or None for extra in (slide, metadata.get("tags"), cell.get("attachments"))]
    return [cell["cell_type"], source, *extras] if source.strip() or any(extras) else []


def _hash_of_json(value: Any) -> str:
    return _hash(json.dumps(value, sort_keys=True).encode())


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
