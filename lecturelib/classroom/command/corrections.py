"""Open a notebook's new edition with a cell that says what has changed."""

import json
import textwrap

from lecturelib.classroom.command.editions import OURS, Cell, Edition, mark


def with_notice(latest: Edition, edited: Edition, origin: set[str]) -> bytes:
    """List the cells that are neither in the student's copy, nor in the edition it came from.

    `origin` holds the marks of that edition's cells, and is empty if they are not known.
    """
    if not latest.cells:
        return latest.content
    notebook = json.loads(latest.content)
    changes = []
    corrected = set(latest.marks) - origin - set(edited.marks)
    old_lines = {line for cell in edited.cells for line in _lines(cell)}
    for number, cell in enumerate(notebook["cells"], start=2):  # the notice is cell 1
        if mark(cell) in corrected:
            changes.append(f"Cell {number}: {_quote(cell, old_lines)}")
    left_out = origin - set(latest.marks)
    new_ids = {cell.get("id") for cell in latest.cells}
    for cell in edited.cells:
        if mark(cell) in left_out and cell.get("id") not in new_ids:
            changes.append(f"Removed: {_quote(cell, set())}")

    cause = "have changed" if origin else "differ from yours, by a correction or by your own edits"
    notice = _notice(cause, changes)
    if "id" in latest.cells[0]:  # notebooks older than format 4.5 allow none
        notice["id"] = "new-edition"
    notebook["cells"].insert(0, notice)
    return json.dumps(notebook, indent=1).encode() + b"\n"


def _notice(cause: str, changes: list[str]) -> Cell:
    listing = textwrap.indent("\n".join(changes), "    ")  # as code, so that no quote is rendered
    text = (
        "**This is a new edition.** Your own copy is beside it, untouched.\n\n"
        f"<details{' open' if len(changes) < 20 else ''}>"
        f"<summary>Cells that {cause}: {len(changes)}</summary>\n\n"
        f"{listing}\n\n</details>"
    )
    notice: Cell = {"cell_type": "markdown", "source": text}
    notice["metadata"] = {"slideshow": {"slide_type": "skip"}}
    notice["metadata"][OURS] = mark(notice)
    return notice


def _lines(cell: Cell) -> list[str]:
    return "".join(cell["source"]).strip().splitlines() or [""]


def _quote(cell: Cell, old_lines: set[str]) -> str:
    """Return the first line that is new, for the student to search for."""
    lines = _lines(cell)
    new_lines = [line for line in lines if line not in old_lines] or lines
    return new_lines[0].strip()[:200]
